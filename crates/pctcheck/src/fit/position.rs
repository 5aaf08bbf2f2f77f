//! Finding out where a departure applies: at an end, beside what, how often, and in which fields.

use super::candidates::{Candidate, is_padding};
use super::cores::Cores;
use super::evidence::Observation;
use super::trial::{Record, Trial};
use crate::alphabet::escaped;
use crate::model::action::Action;
use crate::model::condition::{Condition, Elsewhere, Side};
use crate::model::symbol::{EDGE, Symbols};
use crate::model::{Departure, Extent, Model, Rule, Scope, Stage, classes};
use crate::profile::Layout;
use crate::token::{Class, Syntax};
use crate::value::pairs;

/// The inputs that have the witness's tokens in other places, in other numbers and in other fields.
pub fn rearrangements(syntax: Syntax, input: &[u8]) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    let tokens = syntax.tokens(input);
    let splice =
        |span: std::ops::Range<usize>, text: &[u8]| [&input[..span.start], text, &input[span.end..]].concat();
    for (at, token) in
        tokens.iter().enumerate().filter(|(_, it)| !it.class.is_neutral() && tokens.len() <= 12)
    {
        let own = &input[token.span.clone()];
        let mut texts = vec![
            Vec::new(),
            b"x".into(),
            [own, b"x"].concat(),
            [b"x", own].concat(),
            own.repeat(2),
            own.repeat(3),
        ];
        texts.extend([
            [b"x", own, b"x"].concat(),
            [b"x", own, own, b"x"].concat(),
            escaped(own),
            pct_codec::decode(own).into(),
        ]);
        all.extend(texts.iter().map(|text| splice(token.span.clone(), text)));
        if let Some(next) = tokens.get(at + 1).filter(|next| next.class != Class::Separator) {
            all.push(splice(token.span.start..next.span.end, &[&input[next.span.clone()], own].concat()));
        }
    }
    // A limit counts bytes, characters or units, before or after the conversion.
    if let Some(run) = input.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).filter(|run| run.len() > 4) {
        let start = run.as_ptr().addr() - input.as_ptr().addr();
        for text in ["x", "é", "😀", "%41"].into_iter().filter(|_| run.len() < 1 << 13) {
            let counts = [run.len() / 2 + 1, run.len() - 1, run.len() + 1];
            all.extend(counts.map(|count| splice(start..start + run.len(), text.repeat(count).as_bytes())));
        }
    }
    // Letters, and more ordinary data, around each whole field.
    let patterns = [
        "x@", "@x", "x@x", "@@", "@@@", "@@x", "x@@", "@x@", "x@x@x", "@xx", "xx@xx", "@%41", "%41@", "@é",
        "é@", "@ x", "x!@", "@<", "@%3C",
    ];
    let filled =
        |pattern: &str, field: &[u8]| pattern.split('@').map(str::as_bytes).collect::<Vec<_>>().join(field);
    let Some((and, equals)) = syntax.separators else {
        let (envelope, text) = (syntax.envelope, syntax.envelope.text_span(input));
        all.extend(patterns.map(|pattern| splice(text.clone(), &filled(pattern, &input[text.clone()]))));
        let others = (0..envelope.wrappings().len()).filter(|_| envelope.has_settings());
        all.extend(others.map(|number| envelope.wrap(number, &input[text.clone()])));
        return all;
    };
    let mut start = 0;
    for piece in input.split(|&byte| byte == and).take(3) {
        let (name, value) = pairs::halves(piece, equals);
        let value_start = start + name.len() + 1;
        for (field, start) in [(name, start), (value.unwrap_or_default(), value_start)] {
            if field.iter().any(|&byte| !is_padding(byte.into())) {
                all.extend(
                    patterns.map(|pattern| splice(start..start + field.len(), &filled(pattern, field))),
                );
            }
        }
        if let Some(value) = value {
            let swapped =
                ["@", "x@x"].map(|pattern| [filled(pattern, value), filled(pattern, name)].join(&equals));
            all.extend(swapped.map(|swapped| splice(start..start + piece.len(), &swapped)));
        }
        start += piece.len() + 1;
    }
    let [first, last] = [b"xv", b"xx"].map(|name| [&name[..], b"v"].join(&equals));
    all.extend([&[&first, input][..], &[input, &last], &[&first, input, &last]].map(|row| row.join(&and)));
    all
}

/// Each rule that differs from `rule` in one point of its position, the more general ones first.
pub fn neighbours(rule: &Rule, layout: Layout) -> Vec<Rule> {
    let mut all = Vec::new();
    let mut add = |change: &dyn Fn(&mut Rule)| {
        let mut changed = rule.clone();
        change(&mut changed);
        all.extend((changed != *rule).then_some(changed));
    };
    let (edge, condition) = (Symbols::one(EDGE), &rule.condition);
    if matches!(layout, Layout::Parser | Layout::Serializer) {
        for scope in [
            Scope::Everywhere,
            Scope::Names,
            Scope::Values,
            Scope::FirstPair,
            Scope::LastPair,
            Scope::AllButTheLastPair,
        ] {
            add(&|rule| rule.scope = scope);
        }
        for (scope, min_pairs) in
            [(Scope::FirstPair, 2), (Scope::LastPair, 2), (rule.scope, 2), (rule.scope, 0)]
        {
            add(&|rule| (rule.scope, rule.condition.min_pairs) = (scope, min_pairs));
        }
    }
    if let Scope::Within(setting) = rule.scope {
        add(&|rule| rule.scope = Scope::Everywhere);
        add(&|rule| rule.scope = Scope::Within(setting.broadly()));
    }
    add(&|rule| rule.condition.bad_escape = false);
    if condition.row.is_empty() {
        return all;
    }
    let bad_input = classes::PERCENT.union(&classes::NOT_UTF8);
    if !condition.symbols().overlaps(&bad_input) && condition.mentioned().overlaps(&bad_input) {
        let in_a_bad_field =
            Condition { bad_escape: true, ..Condition::default() }.with_row(condition.row.clone());
        add(&|rule| rule.condition = in_a_bad_field.clone());
        let escape = Elsewhere { side: Side::Either, symbols: classes::ESCAPES.clone(), present: true };
        add(&|rule| rule.condition = Condition { elsewhere: vec![escape.clone()], ..in_a_bad_field.clone() });
    }
    let end = if rule.action == Action::Unexplained { Side::Either } else { Side::End };
    add(&|rule| (rule.condition.before, rule.condition.after) = (Symbols::all(), Symbols::all()));
    for side in [Side::Earlier, Side::Later] {
        let own = if side == Side::Earlier { &condition.before } else { &condition.after };
        let set = |rule: &mut Rule, symbols: Symbols| {
            *if side == Side::Earlier { &mut rule.condition.before } else { &mut rule.condition.after } =
                symbols;
        };
        let pair_edge = (rule.stage == Stage::Input && layout == Layout::Parser)
            .then(|| edge.union(&Symbols::one(b'&'.into())));
        for symbols in
            [Symbols::all(), edge.complement(), edge.clone(), own.union(&edge)].into_iter().chain(pair_edge)
        {
            add(&|rule| set(rule, symbols.clone()));
        }
        for side in
            [Side::Either, side, end].into_iter().filter(|_| !own.contains(EDGE) && *own != edge.complement())
        {
            add(&|rule| {
                set(rule, Symbols::all());
                rule.condition.elsewhere.push(Elsewhere { side, symbols: own.clone(), present: true });
            });
        }
    }
    add(&|rule| rule.condition.at_either_end = false);
    for at in 0..condition.elsewhere.len() {
        add(&|rule| _ = rule.condition.elsewhere.remove(at));
        add(&|rule| rule.condition.elsewhere[at].side = Side::Either);
        add(&|rule| rule.condition.elsewhere[at].side = end);
    }
    for is_run in [false, true].into_iter().take(if condition.row.len() == 1 { 2 } else { 1 }) {
        add(&|rule| rule.condition.is_run = is_run);
        for (at_either_end, first_only) in [(true, false), (false, true), (false, false)] {
            add(&|rule| {
                let condition = &mut rule.condition;
                (condition.before, condition.after) = (Symbols::all(), Symbols::all());
                (condition.is_run, condition.at_either_end, condition.first_only) =
                    (is_run, at_either_end, first_only);
            });
        }
    }
    all
}

/// How good a candidate is: its gain, then its simplicity.
pub type Merit = (isize, isize);

pub fn merit(model: &Model<'_>, trial: &Trial, candidate: &Candidate) -> Merit {
    (trial.gain(&candidate.variant_of(model)), -simplicity(&candidate.departure))
}

fn simplicity(departure: &Departure) -> isize {
    let condition = departure.rule().map(|rule| &rule.condition);
    let sided = condition.map_or(0, |it| {
        it.elsewhere.iter().filter(|it| it.side != Side::Either).count() + usize::from(it.is_run)
    });
    (4 * departure.complexity() + sided).cast_signed()
}

/// Takes the best of the `steps` from `candidate` for as long as one is better and predicts the witness.
pub fn climb(
    model: &Model<'_>,
    trial: &Trial,
    witness: &Observation,
    cores: Cores,
    mut candidate: Candidate,
    steps: impl Fn(&Candidate) -> Vec<Candidate>,
) -> (Merit, Candidate) {
    let mut record = trial.record_of(&candidate.variant_of(model));
    let mut best = (record.gain, -simplicity(&candidate.departure));
    for _ in 0..6 {
        let before = best;
        let beats = |step: &Candidate, record: &Record<'_>, best: Merit| {
            let is_no_plainer = -simplicity(&step.departure) <= best.1;
            record.is_reached_by(&step.variant_of(model), best.0 + isize::from(is_no_plainer))
        };
        // Few steps beat even the start, and those can be picked out side by side.
        let steps = steps(&candidate);
        let is_rival = cores.map(&steps, |step| {
            witness.is_predicted_by(&step.added_to(model)) && (cores.0 == 1 || beats(step, &record, best))
        });
        for (step, _) in steps.into_iter().zip(is_rival).filter(|(_, is_rival)| *is_rival) {
            if beats(&step, &record, best) {
                record = trial.record_of(&step.variant_of(model));
                (best, candidate) = ((record.gain, -simplicity(&step.departure)), step);
            }
        }
        if best == before {
            break;
        }
    }
    (best, candidate)
}

/// The candidates one step from `candidate`, in its position or in its place among the other departures.
pub fn moves(model: &Model<'_>, candidate: &Candidate) -> Vec<Candidate> {
    let rules =
        candidate.departure.rule().map(|rule| neighbours(rule, model.reference.layout)).unwrap_or_default();
    let moved = (!model.departures.is_empty() && !candidate.departure.is_unexplained())
        .then(|| Candidate { is_first: !candidate.is_first, ..candidate.clone() });
    rules.into_iter().map(|rule| candidate.changed(|own| *own = rule)).chain(moved).collect()
}

/// The candidates that spare the shortest answer which `candidate` breaks, by something that its input has.
pub fn exceptions(model: &Model<'_>, trial: &Trial, candidate: &Candidate) -> Vec<Candidate> {
    let with = candidate.variant_of(model);
    let (Some(rule), Some(broken)) = (
        candidate.departure.rule(),
        trial.broken_by(&with).map(|it| &it.observed).min_by_key(|it| it.input.len()),
    ) else {
        return Vec::new();
    };
    let sites = model.sites(&broken.input);
    let pieces = sites
        .iter()
        .filter(|site| site.stage == rule.stage && site.field.is_in(rule.scope))
        .flat_map(|site| &site.pieces);
    let mut all = moves(model, candidate);
    if rule.extent == Extent::Field && !rule.condition.row.is_empty() {
        // A shortcut for text that has nothing but safe characters.
        let mended = trial.mended_by(&with);
        let sites = mended
            .flat_map(|it| model.sites(&it.observed.input))
            .filter(|site| site.stage == rule.stage && site.field.is_in(rule.scope));
        let seen: Symbols = sites.flat_map(|site| site.pieces).map(|piece| piece.symbol).collect();
        let whole = [&classes::LETTERS, &classes::DIGITS, &classes::ESCAPES]
            .into_iter()
            .filter(|class| class.overlaps(&seen));
        let symbols = whole.fold(seen.clone(), |safe, class| safe.union(class)).complement();
        let absent = Elsewhere { side: Side::Either, symbols, present: false };
        all.push(candidate.changed(|rule| rule.condition.elsewhere = vec![absent]));
    }
    for symbol in pieces.map(|piece| piece.symbol).take(6).filter(|_| !rule.condition.row.is_empty()) {
        for symbols in [classes::family(symbol), Symbols::one(symbol)] {
            all.push(
                candidate.changed(|rule| rule.condition.before = rule.condition.before.without(&symbols)),
            );
            all.push(candidate.changed(|rule| rule.condition.after = rule.condition.after.without(&symbols)));
            for side in [Side::Either, Side::Earlier] {
                let absent = Elsewhere { side, symbols: symbols.clone(), present: false };
                all.push(candidate.changed(|rule| rule.condition.elsewhere.push(absent)));
            }
        }
    }
    all
}

/// `departure` without each of the exceptions that it has.
pub fn without_an_exception(departure: &Departure) -> Vec<Departure> {
    let Some(rule) = departure.rule() else { return Vec::new() };
    let (condition, mut all) = (&rule.condition, Vec::new());
    for at in (0..condition.elsewhere.len()).filter(|&at| !condition.elsewhere[at].present) {
        let mut plainer = condition.clone();
        plainer.elsewhere.remove(at);
        all.push(plainer);
    }
    let is_exception = |set: &Symbols| !set.is_all() && set.contains(EDGE) && set.len() > 0x1000;
    all.extend(
        is_exception(&condition.before).then(|| Condition { before: Symbols::all(), ..condition.clone() }),
    );
    all.extend(
        is_exception(&condition.after).then(|| Condition { after: Symbols::all(), ..condition.clone() }),
    );
    all.into_iter().map(|condition| Departure::Text(Rule { condition, ..rule.clone() })).collect()
}
