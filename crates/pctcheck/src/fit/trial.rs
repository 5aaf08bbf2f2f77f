//! The answers that candidates are compared on.

use std::rc::Rc;

use super::evidence::Observed;
use crate::model::symbol::Symbol;
use crate::model::{Departure, Model};

/// How many mended predictions it takes to make up for a broken one.
const BREAKING: usize = 3;

/// Observations, split by whether a model predicts them.
#[derive(Default)]
pub struct Trial {
    pub missed: Vec<Entry>,
    pub predicted: Vec<Entry>,
}

#[derive(Clone)]
pub struct Entry {
    pub observed: Observed,
    /// How many answers it counts as.
    weight: usize,
    /// All that its text has at some stage of the model. Most candidates need something else, and are not run.
    symbols: Rc<[Symbol]>,
}

/// A model, and the departures in which it differs from that of a trial.
pub struct Variant<'a> {
    pub model: Model<'a>,
    pub changed: [&'a Departure; 2],
}

impl Entry {
    pub fn is_touched_by(&self, variant: &Variant<'_>) -> bool {
        variant.changed.iter().any(|departure| {
            let mut row = departure.rule().into_iter().flat_map(|rule| &rule.condition.row);
            row.all(|set| self.symbols.iter().any(|&symbol| set.contains(symbol)))
        })
    }
}

impl Trial {
    pub fn add(
        &mut self,
        model: &Model<'_>,
        observations: impl IntoIterator<Item = Observed>,
        weight: usize,
    ) {
        for observed in observations {
            let pieces = model.sites(&observed.input).into_iter().flat_map(|site| site.pieces);
            let mut symbols = Vec::from_iter(pieces.map(|piece| piece.symbol));
            symbols.sort_unstable();
            symbols.dedup();
            let side = if observed.is_predicted_by(model) { &mut self.predicted } else { &mut self.missed };
            side.push(Entry { observed, weight, symbols: symbols.into() });
        }
    }

    /// The missed ones that `variant` predicts.
    pub fn mended_by<'a>(&'a self, variant: &'a Variant<'_>) -> impl Iterator<Item = &'a Entry> {
        self.missed
            .iter()
            .filter(|it| it.is_touched_by(variant) && it.observed.is_predicted_by(&variant.model))
    }

    /// The predicted ones that `variant` misses.
    pub fn broken_by<'a>(&'a self, variant: &'a Variant<'_>) -> impl Iterator<Item = &'a Entry> {
        self.predicted
            .iter()
            .filter(|it| it.is_touched_by(variant) && !it.observed.is_predicted_by(&variant.model))
    }

    pub fn mended(&self, variant: &Variant<'_>) -> usize {
        self.mended_by(variant).map(|it| it.weight).sum()
    }

    pub fn broken(&self, variant: &Variant<'_>) -> usize {
        self.broken_by(variant).map(|it| it.weight).sum()
    }

    /// What `variant` gains.
    pub fn gain(&self, variant: &Variant<'_>) -> isize {
        self.gain_from(isize::MIN, variant).unwrap_or(isize::MIN)
    }

    /// The same, if it is at least `least`. Most variants fall short, which a few answers are enough to show.
    pub fn gain_from(&self, least: isize, variant: &Variant<'_>) -> Option<isize> {
        let touched = Vec::from_iter(self.missed.iter().filter(|it| it.is_touched_by(variant)));
        let mut most = touched.iter().map(|it| it.weight).sum::<usize>().cast_signed();
        let loss = |entry: Option<&Entry>, factor: usize| match entry {
            Some(it) if !it.observed.is_predicted_by(&variant.model) => factor * it.weight,
            _ => 0,
        };
        // The heaviest come last, and either side may be the one that tells.
        let mut missed = touched.into_iter().rev();
        let mut predicted = self.predicted.iter().rev().filter(|it| it.is_touched_by(variant));
        while most >= least {
            match (missed.next(), predicted.next()) {
                (None, None) => return Some(most),
                (missed, predicted) => most -= (loss(missed, 1) + loss(predicted, BREAKING)).cast_signed(),
            }
        }
        None
    }
}
