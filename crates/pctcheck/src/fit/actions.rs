//! The actions that are worth trying on a counterexample, some with constants that are read from its answer.

use std::ops::Range;

use super::candidates::{is_padding, is_read_later, rule_at};
use super::evidence::Observation;
use crate::alphabet::escaped;
use crate::envelope::Setting;
use crate::model::action::{Action, ON_A_FIELD, ON_A_MATCH, Unit, has_a_bad_escape};
use crate::model::condition::Condition;
use crate::model::list::{ListChange, WITHOUT_A_PARAMETER};
use crate::model::symbol::MALFORMED;
use crate::model::{Departure, Extent, Model, Rule, Scope, Site, Stage};
use crate::profile::{Hop, Layout, Role};
use crate::value::wtf8::REPLACEMENT;
use crate::value::{Value, pairs};

/// Stands for a constant that is yet to be read from the answer.
const UNKNOWN: &[u8] = b"zqmzq";

/// The departures that have no condition.
pub fn whole_departures(model: &Model<'_>, witness: &Observation, sites: &[Site]) -> Vec<Departure> {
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
            (is_bad && (!model.reference.encodes() || model.reference.profile.hop() == Some(Hop::ClientUrl)))
                .then(|| Condition { bad_escape: true, ..Condition::default() }),
        ];
        for condition in conditions.into_iter().flatten() {
            let rule = |action: &Action| rule_at(site, condition.clone(), Extent::Field, action.clone());
            let written = constants(model, witness, &rule(&Action::Drop));
            actions.extend(written.iter().filter_map(|constant| wrapping(constant, &site.text)));
            // As a choice, rejecting all bad input would keep any fault in reading UTF-8 from being reached.
            let is_fault = (condition.bad_escape || matches!(site.field.scope, Scope::Within(_)))
                && witness.level.is_some();
            let class = witness.answer.error_class().filter(|_| is_fault).map(String::from);
            let fails = if let Value::Error(_) = witness.answer { Action::Reject } else { Action::Fail };
            all.extend(actions.iter().chain(&class.map(fails)).map(|action| Departure::Text(rule(action))));
        }
    }
    all
}

/// Whether the text of `site` is an encoder's own output.
fn is_encoded(model: &Model<'_>, site: &Site) -> bool {
    model.reference.encodes() && site.stage >= Stage::After
}

fn field_actions(model: &Model<'_>, site: &Site, witness: &Observation) -> Vec<Action> {
    let (profile, mut actions) = (&model.reference.profile, ON_A_FIELD.to_vec());
    if let (Value::Error(_), Some(class)) = (&witness.answer, witness.answer.error_class()) {
        actions.push(Action::DecodeOrReject(class.into()));
    }
    let stands_in = matches!(site.stage, Stage::Convert | Stage::Utf8);
    actions.retain(|action| match action {
        Action::OnlyPlusConverted => stands_in && profile.is_form(),
        Action::Unconverted => stands_in,
        Action::Drop => true,
        Action::LowerCaseHex if site.stage == Stage::Convert => model.reference.encodes(),
        Action::UnescapeAsJavaScript if site.stage == Stage::Utf8 => false,
        Action::UnescapeAsJavaScript => !(is_encoded(model, site) || stands_in && profile.is_form()),
        Action::BytesAsLatin1 | Action::Low7Bits => site.stage != Stage::Convert,
        Action::Decode if stands_in => site.field.scope == Scope::Within(Setting::Latin1),
        // In place of the conversion, the others would take several faults for one.
        _ if stands_in => false,
        // So would these, where all that they do is read a `+`.
        Action::DecodeAsForm | Action::DecodeAsFormIfValid
            if !profile.is_form() && profile.role() == Role::Decodes =>
        {
            false
        }
        Action::DecodeAsForm | Action::DecodeAsFormIfValid | Action::ConvertAgain
            if !site.text.contains(&b'%') && !model.reference.encodes() =>
        {
            false
        }
        // That is all that a function which is applied twice can do.
        Action::ConvertAgain => site.stage == Stage::After && !profile.applies_twice(),
        _ => !(action.decodes() && is_encoded(model, site)),
    });
    // A proxy may send on just what it has decoded.
    if site.stage == Stage::Convert && profile.hop().is_some_and(Hop::forwards) {
        actions.retain(|action| *action != Action::UnescapeAsJavaScript);
        actions.push(Action::Unescape);
    }
    actions
}

/// The rules with this `condition`, which `row` of `site` meets.
pub fn rules_for(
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
    // These find their own places in a field.
    let is_unconditional = |action: &Action| {
        action.decodes() && !model.reference.encodes()
            || *action == Action::LowerCaseHex && site.stage == Stage::Convert
    };
    let actions = field_actions(model, site, witness).into_iter().filter(|action| !is_unconditional(action));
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
