//! Every departure that puts one counterexample right, each with as narrow a condition as can be.

use std::ops::Range;

use super::evidence::Observation;
use super::trial::Variant;
use crate::alphabet::escaped;
use crate::model::action::{Action, ON_A_FIELD, ON_A_MATCH, Unit, has_a_bad_escape};
use crate::model::condition::{Condition, Elsewhere, Side};
use crate::model::list::{ListChange, WITHOUT_A_PARAMETER};
use crate::model::symbol::{EDGE, MALFORMED, Piece, Symbol, Symbols};
use crate::model::{Departure, Extent, Model, Rule, Site, Stage, classes};
use crate::profile::{Layout, Role};
use crate::value::wtf8::REPLACEMENT;
use crate::value::{Value, pairs};

/// With more pieces that matter, a text is taken as one word.
const MOST_PIECES: usize = 5;
/// A longer text can only have been cut.
const LONGEST_WORD: usize = 24;
/// Stands for a constant that is yet to be read from the answer.
const UNKNOWN: &[u8] = b"zqmzq";

/// A departure that may be the one.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub departure: Departure,
    /// Whether it goes before the model's other departures, or after them.
    pub is_first: bool,
    /// The site of the counterexample that its condition was read from, and the pieces of its row there.
    pub origin: Option<(usize, Range<usize>)>,
}

impl Candidate {
    pub fn added_to<'a>(&'a self, model: &Model<'a>) -> Model<'a> {
        model.with(&self.departure, self.is_first)
    }

    pub fn variant_of<'a>(&'a self, model: &Model<'a>) -> Variant<'a> {
        Variant { model: self.added_to(model), changed: [&self.departure; 2] }
    }

    /// The same with `change` made to its rule.
    pub fn changed(&self, change: impl FnOnce(&mut Rule)) -> Self {
        let mut changed = self.clone();
        if let Departure::Text(rule) = &mut changed.departure {
            change(rule);
        }
        changed
    }
}

/// Whether shrinking put it in place of something that did not matter.
pub fn is_padding(symbol: Symbol) -> bool {
    matches!(u8::try_from(symbol), Ok(b'x' | b'k' | b'v'))
}

/// The places of the pieces that are neither padding nor a part of another, as the digits of `%41` are.
pub fn telling(pieces: &[Piece]) -> Vec<usize> {
    let mut reach = 0;
    let is_telling = |&at: &usize| {
        let is_own = pieces[at].start >= reach;
        reach = reach.max(pieces[at].reach);
        is_own && !is_padding(pieces[at].symbol)
    };
    (0..pieces.len()).filter(is_telling).collect()
}

/// The candidates that make `model` predict `witness`, whose `sites` are given.
pub fn all(model: &Model<'_>, witness: &Observation, sites: &[Site]) -> Vec<Candidate> {
    let mut proposed: Vec<_> =
        whole_departures(model, witness, sites).into_iter().map(|it| (it, None)).collect();
    for (index, site) in sites.iter().enumerate() {
        let narrow = rows(model, site).into_iter().map(|row| (narrowest(site, &row), row));
        for (condition, row) in narrow.chain(each_of_a_family(site)) {
            let rules = rules_for(model, witness, site, &row, &condition).into_iter();
            proposed.extend(rules.map(|rule| (Departure::Text(rule), Some((index, row.clone())))));
        }
    }
    let mut fitting: Vec<Candidate> = Vec::new();
    for (departure, origin) in proposed {
        let stage = |departure: &Departure| departure.rule().map(|rule| rule.stage);
        let has_rival = model.departures.iter().any(|other| stage(other) == stage(&departure));
        let mut places = [true, false].into_iter().take(1 + usize::from(has_rival));
        if let Some(is_first) =
            places.find(|&is_first| witness.is_predicted_by(&model.with(&departure, is_first)))
            && fitting.iter().all(|other| other.departure != departure)
        {
            fitting.push(Candidate { departure, is_first, origin });
        }
    }
    fitting
}

/// The candidates that say where the answer departs, and not how.
pub fn unexplained(model: &Model<'_>, witness: &Observation, sites: &[Site]) -> Vec<Candidate> {
    let mut all = Vec::new();
    for (index, site) in
        sites.iter().enumerate().filter(|(_, it)| !matches!(it.stage, Stage::Convert | Stage::Output))
    {
        let telling = telling(&site.pieces);
        let is_fit = |row: &Range<usize>| {
            [row.start, row.end - 1].iter().all(|at| telling.contains(at)) && !is_read_later(model, site, row)
        };
        for row in rows(model, site).into_iter().filter(is_fit) {
            let rule = rule_at(site, narrowest(site, &row), Extent::Match, Action::Unexplained);
            all.push(Candidate {
                departure: Departure::Text(rule),
                is_first: false,
                origin: Some((index, row)),
            });
        }
    }
    all.retain(|candidate| witness.is_predicted_by(&candidate.added_to(model)));
    all
}

/// Whether `row` has escaped bytes that make more sense at the stage which reads them as UTF-8.
fn is_read_later(model: &Model<'_>, site: &Site, row: &Range<usize>) -> bool {
    let is_high = |piece: &Piece| classes::HIGH_ESCAPES.contains(piece.symbol);
    model.reference.has_utf8_stage()
        && site.stage < Stage::Utf8
        && site.pieces[row.clone()].iter().any(is_high)
}

/// The departures that have no condition.
fn whole_departures(model: &Model<'_>, witness: &Observation, sites: &[Site]) -> Vec<Departure> {
    let mut all = Vec::new();
    let of_class =
        if let Value::Error(_) = witness.answer { Departure::ErrorClass } else { Departure::FaultClass };
    all.extend(witness.answer.error_class().map(|class| of_class(class.into())));
    if model.reference.layout != Layout::OneField || witness.answer.items().is_some() {
        let count = model
            .predict(&witness.input)
            .answer
            .items()
            .map_or_else(|| pairs::split(&witness.input).count(), <[_]>::len);
        let mut changes = WITHOUT_A_PARAMETER.to_vec();
        changes.extend((count > 1).then(|| ListChange::KeepFirst(count - 1)));
        changes.extend([",", ", ", ";", " ", "|", ""].map(|joint| ListChange::JoinValues(joint.into())));
        let unknown = Departure::List(ListChange::JoinWith(UNKNOWN.into()));
        changes.extend(read_unknown(&model.with(&unknown, true), witness).map(ListChange::JoinWith));
        all.extend(changes.into_iter().map(Departure::List));
    }
    for site in sites {
        let mut actions = field_actions(model, site, witness);
        // Shrinking leaves one unit more than the function keeps, or one character of several units.
        for unit in [Unit::Utf16, Unit::Characters, Unit::Bytes] {
            let count = unit.count(&site.text);
            actions.extend((count.saturating_sub(4).max(4)..count).map(|kept| Action::Cut(kept, unit)));
        }
        let is_bad =
            site.stage == Stage::Utf8 || site.stage == Stage::Convert && has_a_bad_escape(&site.text);
        let conditions = [
            Some(Condition::default()),
            site.field.is_repeated.then(|| Condition { repeated_name: true, ..Condition::default() }),
            (is_bad && !model.reference.encodes())
                .then(|| Condition { bad_escape: true, ..Condition::default() }),
        ];
        for condition in conditions.into_iter().flatten() {
            let rule = |action: &Action| rule_at(site, condition.clone(), Extent::Field, action.clone());
            let written = constants(model, witness, &rule(&Action::Drop));
            actions.extend(written.iter().filter_map(|constant| wrapping(constant, &site.text)));
            all.extend(actions.iter().map(|action| Departure::Text(rule(action))));
        }
    }
    all
}

/// Whether the text of `site` is an encoder's own output.
fn is_encoded(model: &Model<'_>, site: &Site) -> bool {
    model.reference.encodes() && site.stage >= Stage::After
}

fn field_actions(model: &Model<'_>, site: &Site, witness: &Observation) -> Vec<Action> {
    let mut actions = ON_A_FIELD.to_vec();
    actions.retain(|action| match action {
        Action::OnlyPlusConverted if !model.reference.profile.is_form() => false,
        Action::Unconverted | Action::OnlyPlusConverted => matches!(site.stage, Stage::Convert | Stage::Utf8),
        // Without a `%`, all that they could do is read a `+`.
        Action::DecodeAsForm | Action::DecodeAsFormIfValid | Action::ConvertAgain
            if !site.text.contains(&b'%') && !model.reference.encodes() =>
        {
            false
        }
        Action::Decode | Action::DecodeAsForm | Action::DecodeIfValid | Action::DecodeAsFormIfValid => {
            site.stage <= Stage::Before
                || matches!(model.reference.profile.role(), Role::Decodes | Role::Property)
        }
        // That is all that a function which is applied twice can do.
        Action::ConvertAgain => site.stage == Stage::After && !model.reference.profile.applies_twice(),
        Action::Drop => true,
        Action::LowerCaseHex if site.stage == Stage::Convert => model.reference.encodes(),
        Action::UnescapeAsJavaScript => !is_encoded(model, site),
        Action::BytesAsLatin1 | Action::Low7Bits => site.stage != Stage::Convert,
        // In place of the conversion, the others would take several faults for one.
        _ => !matches!(site.stage, Stage::Convert | Stage::Utf8),
    });
    if let (Value::Error(_), Some(class)) = (&witness.answer, witness.answer.error_class()) {
        actions.push(Action::DecodeOrReject(class.into()));
    }
    actions
}

/// The stretches of a site that could be a rule's row.
fn rows(model: &Model<'_>, site: &Site) -> Vec<Range<usize>> {
    let (telling, count) = (telling(&site.pieces), site.pieces.len());
    let (Some(&first), Some(&last)) = (telling.first(), telling.last()) else { return Vec::new() };
    let longest = if site.stage == Stage::Output { 0 } else { MOST_PIECES + 1 };
    if count > LONGEST_WORD || telling.len() > MOST_PIECES || last - first > MOST_PIECES {
        let kinds: Symbols = site.pieces.iter().map(|piece| piece.symbol).collect();
        let is_word =
            count <= LONGEST_WORD && kinds.len() > 2 && kinds.is_subset(&classes::ASCII) && longest > 0;
        return Vec::from_iter(is_word.then_some(0..count));
    }
    let near = first.saturating_sub(1)..count.min(last + 4);
    let all = near.clone().flat_map(|start| (start + 1..=near.end).map(move |end| start..end));
    let touches = |row: &Range<usize>| telling.iter().any(|at| row.contains(at)) || row.len() == 1;
    let all = all.filter(|row| row.len() == 1 || !is_read_later(model, site, row));
    all.filter(|row| touches(row) && (row.len() <= 3 || *row == (first..last + 1) && row.len() <= longest))
        .collect()
}

/// Where a site has several symbols of one family, such as `%c3%a9`, the condition that each of them meets.
fn each_of_a_family(site: &Site) -> Option<(Condition, Range<usize>)> {
    let telling = telling(&site.pieces);
    let symbols: Symbols = telling.iter().map(|&at| site.pieces[at].symbol).collect();
    let first = *telling.first().filter(|_| telling.len() <= MOST_PIECES && symbols.len() > 1)?;
    let is_one_family = symbols.is_subset(&classes::family(site.pieces[first].symbol));
    is_one_family.then(|| (Condition::default().with_row(vec![symbols]), first..first + 1))
}

pub fn rule_at(site: &Site, condition: Condition, extent: Extent, action: Action) -> Rule {
    Rule { stage: site.stage, scope: site.field.scope, condition, extent, action }
}

/// The condition that `row` of `site` meets, with all else there that might matter.
fn narrowest(site: &Site, row: &Range<usize>) -> Condition {
    let symbol =
        |at: Option<usize>| Symbols::one(at.and_then(|at| site.pieces.get(at)).map_or(EDGE, |it| it.symbol));
    let others = telling(&site.pieces).into_iter().filter(|at| at + 1 < row.start || *at > row.end);
    let elsewhere = |at: usize| {
        let side = if at < row.start { Side::Earlier } else { Side::Later };
        Elsewhere { side, symbols: symbol(Some(at)), present: true }
    };
    Condition {
        row: row.clone().map(|at| symbol(Some(at))).collect(),
        before: symbol(row.start.checked_sub(1)),
        after: symbol(Some(row.end)),
        elsewhere: others.map(elsewhere).collect(),
        ..Condition::default()
    }
}

fn rules_for(
    model: &Model<'_>,
    witness: &Observation,
    site: &Site,
    row: &Range<usize>,
    condition: &Condition,
) -> Vec<Rule> {
    let rule = |extent, action| rule_at(site, condition.clone(), extent, action);
    let (first, last) = (site.pieces[row.start], site.pieces[row.end - 1]);
    let class = witness.answer.error_class().unwrap_or_default().to_owned();
    // A prefix that the reference adds to any other input is no part of what becomes of the empty one.
    if site.text.is_empty()
        && model.reference.layout == Layout::OneField
        && site.stage != Stage::After
        && class.is_empty()
    {
        return Vec::new();
    }
    let mut rules = Vec::new();
    match witness.answer {
        Value::Error(_) => rules.push(rule(Extent::Match, Action::Reject(class))),
        Value::Fault(_) => return vec![rule(Extent::Match, Action::Fail(class))],
        _ => {}
    }
    let is_ascii = site.text[first.start..last.end].is_ascii();
    let claims = last.symbol >= MALFORMED || last.claimed_end(&site.text) != last.end;
    let cuts_a_character = last.claimed_end(&site.text) > last.start + 3 && site.stage == Stage::Convert;
    let claims = claims && first.end > first.start;
    let is_bad = claims && last.symbol >= MALFORMED && matches!(site.stage, Stage::Convert | Stage::Utf8);
    let extents = [
        (Extent::Match, true),
        (Extent::Claimed, claims),
        (Extent::TwoMoreBytes, claims && cuts_a_character),
        (Extent::OneMoreByte, is_bad && row.len() == 1 && last.end < site.text.len()),
    ];
    for (extent, _) in extents.into_iter().filter(|(_, is_possible)| *is_possible) {
        let suits = |action: &&Action| match action {
            Action::EscapeLowByte
            | Action::EscapeCodeUnits
            | Action::EscapeHalves
            | Action::EscapeAsJavaScript
            | Action::DecodeUnchecked
            | Action::BytesAsLatin1
            | Action::Low7Bits => !is_ascii,
            Action::UnescapeAsJavaScript | Action::UnescapeLeadingDigits => !is_encoded(model, site),
            Action::Low16Bits | Action::LowByte => row.len() == 1 && !is_ascii,
            Action::EscapePercent => row.len() == 1 && first.end == first.start + 3,
            _ => true,
        };
        // Where one of these does no more here than a plainer action, nothing speaks for it.
        let text = &site.text
            [first.start..if extent == Extent::Match { last.end } else { last.claimed_end(&site.text) }];
        let adds_something = |action: &&Action| {
            let differs_from = |plainer: Action| action.apply(text, text) != plainer.apply(text, text);
            match action {
                Action::Unescape | Action::LowerCase | Action::UpperCase => differs_from(Action::Keep),
                Action::UnescapeAsJavaScript | Action::UnescapeLeadingDigits => {
                    differs_from(Action::Keep) && differs_from(Action::Unescape)
                }
                Action::EscapeInLowerCase | Action::EscapeUnpadded | Action::EscapeAsJavaScript => {
                    differs_from(Action::Escape) && differs_from(Action::Keep)
                }
                _ => true,
            }
        };
        rules.extend(
            ON_A_MATCH.iter().filter(suits).filter(adds_something).map(|action| rule(extent, action.clone())),
        );
        let mut written = constants(model, witness, &rule(extent, Action::Drop));
        rules.extend(
            written
                .iter()
                .filter_map(|it| wrapping(it, &site.text[first.start..last.end]))
                .map(|it| rule(extent, it)),
        );
        // Padding in a constant has come from the input.
        let is_copied =
            |text: &[u8]| text.iter().any(|byte| is_padding((*byte).into()) && witness.input.contains(byte));
        written.retain(|text| {
            (text == REPLACEMENT || !is_read_later(model, site, row)) && (row.len() > 3 || !is_copied(text))
        });
        if site.stage == Stage::Input {
            written.extend([&b"&"[..], b"=", b"/"].map(Vec::from));
        }
        rules.extend(
            written
                .into_iter()
                .filter(|it| !it.is_empty() && it != text)
                .map(|it| rule(extent, Action::Write(it))),
        );
    }
    // These look at the whole field themselves.
    let tests_the_field = |action: &Action| {
        matches!(
            action,
            Action::DecodeIfValid
                | Action::DecodeAsFormIfValid
                | Action::DecodeOrReject(_)
                | Action::LowerCaseHex
        ) && site.stage == Stage::Convert
    };
    let actions = field_actions(model, site, witness).into_iter().filter(|action| !tests_the_field(action));
    rules.extend(actions.map(|action| rule(Extent::Field, action)));
    rules.extend([Extent::Rest, Extent::Head].map(|extent| rule(extent, Action::Drop)));
    rules.push(rule(Extent::Rest, Action::Keep));
    if model.reference.layout != Layout::OneField && !matches!(site.stage, Stage::Input | Stage::Output) {
        rules.extend(
            [Extent::Pair, Extent::LaterPairs, Extent::Value].map(|extent| rule(extent, Action::Drop)),
        );
    }
    rules
}

/// What `rule` may write in place of its own action, going by the witness's answer.
fn constants(model: &Model<'_>, witness: &Observation, rule: &Rule) -> Vec<Vec<u8>> {
    let unknown = Departure::Text(Rule { action: Action::Write(UNKNOWN.into()), ..rule.clone() });
    let Some(seen) = read_unknown(&model.with(&unknown, true), witness) else { return Vec::new() };
    // What is written before the conversion shows in its converted form.
    let mut all = match rule.stage {
        Stage::Input | Stage::Before if model.reference.encodes() => {
            vec![pct_codec::decode(&seen).into(), pct_codec::form::decode(&seen).into_owned().into()]
        }
        Stage::Input | Stage::Before => vec![seen.clone(), escaped(&seen)],
        _ => vec![seen],
    };
    all.dedup();
    all
}

/// What stands in the witness's answer where the model's has [`UNKNOWN`].
fn read_unknown(model: &Model<'_>, witness: &Observation) -> Option<Vec<u8>> {
    let (predicted, actual) = (flat(&model.predict(&witness.input).answer)?, flat(&witness.answer)?);
    let at = predicted.windows(UNKNOWN.len()).position(|window| window == UNKNOWN)?;
    let times = predicted.windows(UNKNOWN.len()).filter(|window| *window == UNKNOWN).count();
    let length = (actual.len() + times * UNKNOWN.len()).checked_sub(predicted.len())? / times;
    actual.strip_prefix(&predicted[..at])?.get(..length).filter(|_| length <= 64).map(Vec::from)
}

fn flat(answer: &Value) -> Option<Vec<u8>> {
    let items = || Some(answer.items()?.iter().map(flat).collect::<Option<Vec<_>>>()?.join(&pairs::AND));
    answer.data().map(Vec::from).or_else(items)
}

/// The action that makes `constant` by adding to `text`, if one does.
fn wrapping(constant: &[u8], text: &[u8]) -> Option<Action> {
    let fits = !text.is_empty() && constant.len() > text.len();
    let at = fits.then(|| constant.windows(text.len()).rposition(|window| window == text))??;
    Some(Action::Wrap(constant[..at].into(), constant[at + text.len()..].into()))
}
