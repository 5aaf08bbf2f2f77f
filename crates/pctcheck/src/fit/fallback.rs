//! The last resort: marking the inputs that are like a counterexample as unexplained, without a question.

use std::cmp::Reverse;

use super::candidates::telling;
use super::evidence::Observed;
use super::{Fitted, Part};
use crate::model::action::Action;
use crate::model::classes::{self, rarity};
use crate::model::condition::{Condition, Elsewhere, Side};
use crate::model::symbol::{Symbol, Symbols};
use crate::model::{Departure, Extent, Rule, Scope, Site, Stage};
use crate::outline::Outline;
use crate::token::Family;

/// From this many unexplained departures on, each takes in whole families, and then only one of them.
const COARSER_FROM: [usize; 2] = [10, 24];

fn symbols(site: &Site) -> Vec<Symbol> {
    let mut all = Vec::from_iter(telling(&site.pieces).into_iter().map(|at| site.pieces[at].symbol));
    all.sort_by_key(|&symbol| Reverse(rarity(symbol)));
    all
}

/// What `site` has that is out of the ordinary. The more are `marked` already, the less it asks for.
fn condition(site: &Site, outline: &Outline, marked: usize) -> Condition {
    let set = |symbol| match rarity(symbol) {
        0 if marked < COARSER_FROM[1] => Symbols::one(symbol),
        _ if marked < COARSER_FROM[0] && !outline.is_long => classes::branch(symbol),
        _ => classes::family(symbol),
    };
    let mut sets = Vec::<Symbols>::new();
    for symbol in symbols(site) {
        if sets.len() < if marked < COARSER_FROM[1] { 3 } else { 1 }
            && !sets.iter().any(|set| set.contains(symbol))
        {
            sets.push(set(symbol));
        }
    }
    let needs_length = outline.is_long && site.pieces.len() > 5 || sets.is_empty() && outline.pairs < 2;
    let elsewhere = |symbols| Elsewhere { side: Side::Either, symbols, present: true };
    Condition {
        elsewhere: sets.drain(sets.len().min(1)..).map(elsewhere).collect(),
        row: sets,
        min_length: if needs_length { site.text.len() } else { 0 },
        min_pairs: if site.field.pairs > 1 { site.field.pairs } else { 0 },
        repeated_name: site.field.is_repeated,
        ..Condition::default()
    }
}

impl Fitted {
    pub(super) fn mark_unexplained(&mut self, witness: &Observed) {
        let (model, outline, explained) = (self.model(), self.outline(witness), self.explained());
        let mut sites = model.sites(&witness.input);
        // Escapes from %80 up tell valid text from invalid only when they are read as UTF-8.
        let has_bytes = self.reference.has_utf8_stage() && outline.has_a(Family::BadUtf8);
        let telling_stage = if has_bytes { Stage::Utf8 } else { Stage::Before };
        sites.sort_by_cached_key(|site| {
            (
                site.stage != telling_stage,
                Reverse((symbols(site).first().map(|&it| rarity(it)), site.text.len())),
            )
        });
        let at = |site: &Site, condition| {
            let scope =
                if let Scope::Within(_) = site.field.scope { site.field.scope } else { Scope::Everywhere };
            let (stage, extent, action) = (site.stage, Extent::Match, Action::Unexplained);
            Departure::Text(Rule { stage, scope, condition, extent, action })
        };
        let alike =
            sites.iter().map(|site| at(site, condition(site, &outline, self.parts.len() - explained)));
        let mut all = alike.chain(sites.iter().map(|site| at(site, Condition::default())));
        let Some(departure) = all.find(|it| !witness.is_surprise_to(&model.with(it, false))) else { return };
        // The same with a lower limit takes the place of the other.
        let is_superseded = |part: &Part| {
            let Some((old, new)) = part.departure.rule().zip(departure.rule()) else { return false };
            let Condition { min_length, min_pairs, .. } = new.condition;
            (old.stage, old.scope, Condition { min_length, min_pairs, ..old.condition.clone() })
                == (new.stage, new.scope, new.condition.clone())
                && min_length <= old.condition.min_length
                && min_pairs <= old.condition.min_pairs
        };
        match (explained..self.parts.len()).find(|&place| is_superseded(&self.parts[place])) {
            Some(place) => {
                self.parts[place].witness = witness.clone();
                self.parts[place].examples.clear();
                self.change(place, departure, witness);
            }
            None => self.add(Part { has_exceptions: true, ..Part::new(departure, witness) }, false),
        }
    }
}
