//! The one line that says what a cause is.

use crate::finding::Example;
use crate::fit::Fitted;
use crate::fit::evidence::Observed;
use crate::model::action::Action;
use crate::model::symbol::Symbols;
use crate::model::{Departure, Extent, Rule, Scope, classes, nouns, words};
use crate::outline::Outline;
use crate::profile::{Miss, Profile};
use crate::token::{Class, Gap};
use crate::value::{Value, show};

/// The `departures` of the `told` parts in words, or else what their plainest answer shows.
pub fn headline(
    fitted: &Fitted,
    told: &[usize],
    departures: &[Departure],
    plainest: &Observed,
    example: &Example,
) -> String {
    let lead = &fitted.parts[told[0]];
    let has_exceptions = told.iter().any(|&place| fitted.parts[place].has_exceptions);
    // A constant with exceptions only restates its witness.
    let is_vague = has_exceptions && lead.departure.has_constant() && lead.departure.complexity() >= 8
        || lead.departure.is_unexplained() && (has_exceptions || told.len() > 1);
    match words::describe(departures, has_exceptions, &fitted.reference) {
        Some(words) if !is_vague || lead.needs_length() => match company(fitted, &lead.departure, plainest) {
            Some(company) => format!("{words}, which shows beside {company}"),
            None => words,
        },
        _ => {
            let summary = plain_summary(example, &fitted.outline(plainest), &fitted.reference.profile);
            match lead.departure.rule().map(|rule| rule.scope) {
                Some(Scope::Within(setting)) => format!("{summary} {}", setting.words()),
                _ => summary,
            }
        }
    }
}

/// What else `plainest` needs to go wrong. To drop a tab is right in a path, but too late for `\t/`.
fn company(fitted: &Fitted, departure: &Departure, plainest: &Observed) -> Option<String> {
    let Rule { stage, condition, .. } = departure.rule().filter(|rule| {
        rule.extent == Extent::Match
            && rule.action != Action::Unexplained
            && rule.condition.row.len() == 1
            && !rule.condition.bad_escape
    })?;
    let mut sites = fitted.model().sites(&plainest.input).into_iter().filter(|site| site.stage == *stage);
    let site = sites.find(|site| !condition.matches(&site.pieces).is_empty())?;
    let symbols: Symbols = site.pieces.iter().map(|piece| piece.symbol).collect();
    let named =
        if words::fits(departure, &fitted.reference) { condition.mentioned() } else { condition.symbols() };
    let others = symbols.without(&named).without(&classes::LETTERS).without(&classes::DIGITS);
    let reference = &fitted.reference;
    (!others.is_empty() && fitted.outline(plainest).classes.len() > 1)
        .then(|| nouns::of_symbols(&others, reference.reading(*stage), reference.layout))
}

/// All that one example shows, for a cause that no short sentence describes.
fn plain_summary(example: &Example, outline: &Outline, profile: &Profile) -> String {
    let miss = profile.hop().and(example.actual.error_class()).and_then(Miss::of).map(Miss::words);
    let verb = match (&example.expected, &example.actual) {
        _ if let Some(verb) = miss.as_ref().and_then(|words| words.strip_suffix(" {}")) => verb,
        (_, Value::Fault(_)) => "fails on",
        (Value::Error(_), Value::Error(_)) => "gives another error for",
        (_, Value::Error(_)) => "rejects",
        (Value::Error(_), _) => "accepts",
        _ if profile.is_comparison() => "gives another answer for",
        _ => "gives a wrong answer for",
    };
    let noun = outline.noun().1.replace("{}", &show::characters(outline.member()));
    match outline.classes[..] {
        _ if outline.is_long => format!("{verb} some long inputs"),
        [Class::Gap(Gap::EmptyInput)] => format!("{verb} {noun}"),
        [Class::Ascii(mark)] if !outline.letters.is_empty() => {
            let [mark, letters] =
                [&[mark], &outline.letters[..]].map(|it| show::characters(it.iter().copied()));
            format!("{verb} some inputs that have {mark} together with {letters}")
        }
        _ => format!("{verb} some inputs that have {noun}"),
    }
}
