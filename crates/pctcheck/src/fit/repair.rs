//! Mending a departure that the model has already, which is a better explanation than a further one.

use super::candidates::telling;
use super::members::Slot;
use super::position;
use super::search::Fitting;
use super::sets::{family_under, misses_lower_case};
use super::trial::Variant;
use crate::model::classes;
use crate::model::symbol::Symbols;
use crate::model::{Departure, Extent, Rule, Stage};

/// A departure in place of the one at `index`.
pub struct Repair {
    pub index: usize,
    pub departure: Departure,
    /// Where it goes among the others.
    pub place: usize,
    pub gain: isize,
    /// Whether it leaves none of the witness's rearrangements missed, so that no other departure could do better.
    pub is_complete: bool,
}

impl Fitting<'_> {
    /// The best small change of one departure: another place, stage or position.
    /// Only one that is `alike` may take in more symbols.
    pub fn repair(&self, is_alike: impl Fn(usize) -> bool) -> Option<Repair> {
        let mut best: Option<Repair> = None;
        let count = self.model.departures.len();
        for (index, &old) in self.model.departures.iter().enumerate() {
            let mut changes: Vec<_> = [0, count - 1]
                .into_iter()
                .filter(|&place| place != index)
                .map(|place| (old.clone(), place))
                .collect();
            if let Some(rule) = old.rule() {
                let stages = [Stage::Input, Stage::Before, Stage::Convert, Stage::Utf8, Stage::After];
                let restaged = stages
                    .into_iter()
                    .filter(|&stage| stage != rule.stage)
                    .map(|stage| Rule { stage, ..rule.clone() });
                changes.extend(
                    restaged
                        .flat_map(|rule| [0, count - 1].map(|place| (Departure::Text(rule.clone()), place))),
                );
                if rule.extent == Extent::Claimed {
                    changes.push((
                        Departure::Text(Rule { extent: Extent::TwoMoreBytes, ..rule.clone() }),
                        index,
                    ));
                }
                let others = position::neighbours(rule, self.model.reference.layout)
                    .into_iter()
                    .chain(self.with_other_symbols(rule, is_alike(index)));
                changes.extend(others.map(|rule| (Departure::Text(rule), index)));
            }
            for (departure, place) in changes {
                let mut model = self.model.without(index);
                model.departures.insert(place, &departure);
                let variant = Variant { model, changed: [old, &departure] };
                if self.witness.is_predicted_by(&variant.model)
                    && self.near.broken_by(&variant).chain(self.far.broken_by(&variant)).next().is_none()
                {
                    let gain = self.far.mended(&variant).cast_signed();
                    if best.as_ref().is_none_or(|best| gain > best.gain) {
                        let is_complete = self.near.mended(&variant) == self.near.missed.len();
                        best = Some(Repair { index, departure, place, gain, is_complete });
                    }
                }
            }
        }
        best
    }

    /// `rule` with one of the witness's symbols, or its family, added to one of its sets or taken from it.
    fn with_other_symbols(&self, rule: &Rule, may_grow: bool) -> Vec<Rule> {
        let sites = self.sites.iter().filter(|site| site.stage == rule.stage && site.pieces.len() < 12);
        let symbols: Vec<_> = sites
            .flat_map(|site| telling(&site.pieces).into_iter().map(|at| site.pieces[at].symbol))
            .collect();
        let mut all = Vec::new();
        for slot in Slot::all_of(rule) {
            let own = slot.of(&mut rule.clone()).clone();
            for &symbol in &symbols {
                let (family, one) = (family_under(&rule.action, symbol), Symbols::one(symbol));
                let sets = match own.contains(symbol) {
                    true => vec![own.without(&one)],
                    false if slot != Slot::Row(0) => vec![own.union(&one), own.union(&family)],
                    false if misses_lower_case(&own) && !classes::LOWER_CASE_ESCAPES.contains(symbol) => {
                        Vec::new()
                    }
                    false => Vec::from_iter((may_grow && family.overlaps(&own)).then(|| own.union(&one))),
                };
                for set in sets.into_iter().filter(|set| !set.is_empty()) {
                    let mut changed = rule.clone();
                    *slot.of(&mut changed) = set;
                    all.push(changed);
                }
            }
        }
        all
    }
}
