//! The answers that candidates are compared on.

use std::cmp::Reverse;
use std::sync::Arc;

use super::evidence::Observed;
use crate::model::symbol::Symbol;
use crate::model::{Departure, Model, Rule, Scope};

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
    symbols: Arc<[Symbol]>,
    /// The scope of its first field, which tells the part of a whole URL that it is about.
    scope: Scope,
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
            let is_elsewhere =
                |rule: &Rule| matches!(rule.scope, Scope::Within(_)) && !self.scope.is_in(rule.scope);
            !departure.rule().is_some_and(is_elsewhere)
                && row.all(|set| self.symbols.iter().any(|&symbol| set.contains(symbol)))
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
            let sites = model.sites(&observed.input);
            let scope = sites.first().map_or(Scope::Everywhere, |site| site.field.scope);
            let pieces = sites.into_iter().flat_map(|site| site.pieces);
            let mut symbols = Vec::from_iter(pieces.map(|piece| piece.symbol));
            symbols.sort_unstable();
            symbols.dedup();
            let side = if observed.is_predicted_by(model) { &mut self.predicted } else { &mut self.missed };
            side.push(Entry { observed, weight, symbols: symbols.into(), scope });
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
        self.mended(variant).cast_signed() - (BREAKING * self.broken(variant)).cast_signed()
    }

    /// How `variant` does on each answer.
    pub fn record_of(&self, variant: &Variant<'_>) -> Record<'_> {
        let missed = self.missed.iter().map(|entry| Stake { entry, was_predicted: false });
        let predicted = self.predicted.iter().map(|entry| Stake { entry, was_predicted: true });
        let (mut won, lost): (Vec<_>, Vec<_>) = missed.chain(predicted).partition(|it| it.is_won_by(variant));
        won.sort_by_key(|it| Reverse(it.worth()));
        let gain = won.iter().filter(|it| !it.was_predicted).map(Stake::worth).sum::<isize>()
            - lost.iter().filter(|it| it.was_predicted).map(Stake::worth).sum::<isize>();
        Record { gain, won, lost }
    }
}

struct Stake<'a> {
    entry: &'a Entry,
    /// By the trial's own model.
    was_predicted: bool,
}

impl Stake<'_> {
    fn worth(&self) -> isize {
        (self.entry.weight * if self.was_predicted { BREAKING } else { 1 }).cast_signed()
    }

    fn is_won_by(&self, variant: &Variant<'_>) -> bool {
        match self.entry.is_touched_by(variant) {
            true => self.entry.observed.is_predicted_by(&variant.model),
            false => self.was_predicted,
        }
    }
}

/// The answers that one variant predicts, and the others.
pub struct Record<'a> {
    pub gain: isize,
    won: Vec<Stake<'a>>,
    lost: Vec<Stake<'a>>,
}

impl Record<'_> {
    /// Whether `rival` gains at least `least`. Most rivals win back nothing, which the few lost answers show.
    pub fn is_reached_by(&self, rival: &Variant<'_>, least: isize) -> bool {
        let mut most =
            self.gain + self.lost.iter().filter(|it| it.is_won_by(rival)).map(Stake::worth).sum::<isize>();
        most >= least
            && self.won.iter().filter(|it| !it.is_won_by(rival)).all(|it| {
                most -= it.worth();
                most >= least
            })
    }
}
