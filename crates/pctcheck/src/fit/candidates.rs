//! Every departure that puts one counterexample right, each with as narrow a condition as can be.

use std::ops::Range;

use super::actions::{rules_for, whole_departures};
use super::evidence::Observation;
use super::trial::Variant;
use crate::model::action::Action;
use crate::model::condition::{Condition, Elsewhere, Side};
use crate::model::list::ListChange;
use crate::model::symbol::{EDGE, Piece, Symbol, Symbols};
use crate::model::{Departure, Extent, Model, Rule, Site, Stage, classes};

/// With more pieces that matter, a text is taken as one word.
const MOST_PIECES: usize = 5;
/// A longer text can only have been cut.
const LONGEST_WORD: usize = 24;

const MANY_PAIRS: usize = 16;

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
    // Each prediction for a long list is slow, and a limit says all there is to say.
    let is_limit = |(it, _): &(Departure, _)| {
        matches!(it, Departure::List(ListChange::KeepFirst(MANY_PAIRS..)))
            && witness.is_predicted_by(&model.with(it, true))
    };
    let has_limit = proposed.iter().any(is_limit);
    proposed.retain(|it| !has_limit || is_limit(it));
    for (index, site) in sites.iter().enumerate().filter(|_| !has_limit) {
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
pub fn is_read_later(model: &Model<'_>, site: &Site, row: &Range<usize>) -> bool {
    let is_high = |piece: &Piece| classes::HIGH_ESCAPES.contains(piece.symbol);
    model.reference.has_utf8_stage()
        && site.stage < Stage::Utf8
        && site.pieces[row.clone()].iter().any(is_high)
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
    // Over HTTP a lone byte is left open, so nothing would speak against a rule about bytes.
    let is_one_byte = |row: &Range<usize>| row.len() == 1 && model.reference.profile.hop().is_none();
    let all = all.filter(|row| is_one_byte(row) || !is_read_later(model, site, row));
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
