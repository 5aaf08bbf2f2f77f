//! Mending a departure that the model has already, which is a better explanation than a further one.

use super::candidates::telling;
use super::members::{MOST_STRETCHES, Slot};
use super::{Fitting, position};
use crate::model::classes::{self, NON_ASCII};
use crate::model::symbol::Symbols;
use crate::model::{Departure, Rule, Stage};

/// A departure in place of the one at `index`.
pub struct Repair {
    pub index: usize,
    pub departure: Departure,
    /// Where it goes among the others.
    pub place: usize,
    pub gain: isize,
}

impl Fitting<'_> {
    /// The best small change of one departure that is `open` to it: another place, stage or position.
    pub fn repair(&self, open: impl Fn(usize) -> bool) -> Option<Repair> {
        let mut best: Option<Repair> = None;
        let count = self.model.departures.len();
        for (index, &old) in self.model.departures.iter().enumerate().filter(|(index, _)| open(*index)) {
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
                let others = position::neighbours(rule, self.model.reference.layout)
                    .into_iter()
                    .chain(self.with_more_symbols(rule));
                changes.extend(others.map(|rule| (Departure::Text(rule), index)));
            }
            for (departure, place) in changes {
                let mut model = self.model.without(index);
                model.departures.insert(place, &departure);
                if self.witness.is_predicted_by(&model)
                    && self.near.broken_by(&model).chain(self.far.broken_by(&model)).next().is_none()
                {
                    let gain = self.far.mended_by(&model).cast_signed();
                    if best.as_ref().is_none_or(|best| gain > best.gain) {
                        best = Some(Repair { index, departure, place, gain });
                    }
                }
            }
        }
        best
    }

    /// `rule` with one of the witness's symbols, or its family, in one more of its sets.
    fn with_more_symbols(&self, rule: &Rule) -> Vec<Rule> {
        let sites = self.sites.iter().filter(|site| site.stage == rule.stage && site.pieces.len() < 12);
        let symbols: Vec<_> = sites
            .flat_map(|site| telling(&site.pieces).into_iter().map(|at| site.pieces[at].symbol))
            .collect();
        let mut all = Vec::new();
        for slot in Slot::all_of(rule) {
            let own = slot.of(&mut rule.clone()).clone();
            let is_white_space = own.within(&classes::WHITE_SPACE).len() > 3;
            for &symbol in &symbols {
                let family = classes::family(symbol);
                let belongs =
                    family.overlaps(&own) || is_white_space && classes::WHITE_SPACE.contains(symbol);
                if belongs || slot != Slot::Row(0) {
                    let is_scattered = own.within(&NON_ASCII).ranges().count() > MOST_STRETCHES;
                    let more = [Symbols::one(symbol), classes::WHITE_SPACE.within(&NON_ASCII), family];
                    let wanted = [true, is_white_space, is_scattered || !NON_ASCII.contains(symbol)];
                    for more in
                        more.iter().zip(wanted).filter(|(_, wanted)| *wanted).map(|(more, _)| more).rev()
                    {
                        let mut wider = rule.clone();
                        *slot.of(&mut wider) = own.union(more);
                        all.push(wider);
                    }
                }
            }
        }
        all
    }
}
