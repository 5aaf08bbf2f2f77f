//! Fitting a departure to a counterexample: an input on which the model and the function disagree.
//!
//! 1. List the departures that put the counterexample right ([`candidates`]).
//! 2. Ask the function where each applies ([`position`]) and to which other symbols ([`members`]).
//! 3. Keep the one that mends the most predictions and breaks the fewest. Of equals, keep the simplest.

use std::cmp::Reverse;

use super::candidates::{self, Candidate, is_padding};
use super::cores::Cores;
use super::evidence::{Evidence, Observed, Oracle};
use super::members::Substitutions;
use super::trial::{Entry, Trial};
use super::{places, position};
use crate::Result;
use crate::model::action::Action;
use crate::model::condition::Condition;
use crate::model::list::ListChange;
use crate::model::symbol::EDGE;
use crate::model::{Departure, Extent, Model, Rule, Site, classes};
use crate::token::significant;
use crate::value::wtf8;

/// How many candidates have their position looked into, and how many of those their sets.
const FINALISTS: [usize; 2] = [32, 12];

/// How many texts of a witness, one for each field and stage, candidates are read from.
const MOST_SITES: usize = 32;

/// How many of the sample's answers each of the witness's rearrangements counts as.
const NEAR_WEIGHT: usize = 8;

/// The search for one departure.
pub struct Fitting<'a> {
    pub(super) model: Model<'a>,
    pub(super) evidence: &'a mut Evidence,
    pub(super) oracle: &'a mut dyn Oracle,
    pub(super) cores: Cores,
    pub(super) witness: Observed,
    pub(super) sites: Vec<Site>,
    pub(super) substitutions: Substitutions,
    /// The witness's rearrangements.
    pub(super) near: Trial,
    /// Those, and a sample of all other answers.
    pub(super) far: Trial,
}

/// A departure that was found.
pub struct Fit {
    pub candidate: Candidate,
    /// How many more predictions it makes right.
    pub gain: isize,
    /// Whether some answer is known on which it applies and should not.
    pub has_exceptions: bool,
}

/// Whether `other` counts for a departure that is fitted to `witness`. What becomes of a lone surrogate is mostly
/// a choice, which a further departure can take care of.
fn bears_on(witness: &Observed, other: &Observed) -> bool {
    other.level.is_some() || !wtf8::has_surrogate(&other.input) || wtf8::has_surrogate(&witness.input)
}

impl<'a> Fitting<'a> {
    pub fn start(
        model: Model<'a>,
        evidence: &'a mut Evidence,
        oracle: &'a mut dyn Oracle,
        cores: Cores,
        witness: Observed,
    ) -> Result<Self> {
        let inputs = position::rearrangements(model.reference.profile.syntax(), &witness.input);
        let mut inputs: Vec<_> = inputs.into_iter().filter(|input| input.len() < 1 << 15).collect();
        inputs.sort();
        inputs.dedup();
        let mut observed: Vec<_> = evidence.ask(oracle, &inputs)?.into_iter().flatten().collect();
        observed.push(witness.clone());
        let (mut near, mut far) = (Trial::default(), Trial::default());
        near.add(&model, observed.iter().cloned(), 1);
        far.add(&model, evidence.sample().filter(|it| bears_on(&witness, it)).cloned(), 1);
        // Where many tokens meet, so do faults that are not known yet, and a wrong departure may mend those by chance.
        far.missed.retain(|it| {
            significant(&model.reference.profile.syntax().tokens(&it.observed.input)).len() <= 3
        });
        far.add(&model, observed, NEAR_WEIGHT);
        let mut sites = model.sites(&witness.input);
        // Among very many pairs, the middle ones are only there to be counted.
        if sites.len() > MOST_SITES {
            sites.drain(MOST_SITES / 2..sites.len() - MOST_SITES / 2);
        }
        Ok(Self {
            model,
            evidence,
            oracle,
            cores,
            witness,
            sites,
            substitutions: Substitutions::new(),
            near,
            far,
        })
    }

    /// Makes `answers` weigh as much as several of the witness's rearrangements.
    pub fn hold_to(&mut self, answers: [&Observed; 2]) {
        self.near.add(&self.model, answers.map(Observed::clone), 1);
        self.far.add(&self.model, answers.map(Observed::clone), 4 * NEAR_WEIGHT);
    }

    /// The best departure with an action, unless that would only be a piece of something that no action describes.
    pub fn explained(&mut self) -> Result<Option<Fit>> {
        let mut finalists = Vec::new();
        for placed in self.placed(candidates::all(&self.model, &self.witness, &self.sites)) {
            let (wide, is_stopgap) = self.widen(placed.clone(), false)?;
            finalists.extend((!is_stopgap).then_some((wide, placed)));
        }
        let substituted = self.substitutions.iter().collect::<std::collections::BTreeMap<_, _>>();
        let substituted = substituted.into_values().flatten().map(|it| &it.observed);
        self.far.add(&self.model, substituted.filter(|it| bears_on(&self.witness, it)).cloned(), 1);

        // What a candidate mends is quick to count, and bounds its gain.
        let (model, far) = (&self.model, &self.far);
        let mended = self.cores.map(&finalists, |(wide, _)| far.mended(&wide.variant_of(model)));
        let mut finalists = Vec::from_iter(
            mended.into_iter().zip(finalists).map(|(mended, (wide, placed))| (mended, wide, placed)),
        );
        finalists.sort_by_key(|(mended, wide, _)| (Reverse(*mended), wide.departure.complexity()));
        let mut best: Option<(position::Merit, Candidate, Candidate)> = None;
        let mut refined = 0;
        for (mended, wide, placed) in finalists {
            if best.as_ref().is_some_and(|(merit, ..)| merit.0 > mended.cast_signed()) {
                break;
            }
            let mut outcome = (position::merit(&self.model, &self.far, &wide), wide);
            if outcome.0.0 < mended.cast_signed() && refined < 3 {
                refined += 1;
                outcome = self.with_exceptions(outcome.1);
            }
            if outcome.0.0 <= 0 {
                outcome = (position::merit(&self.model, &self.far, &placed), placed.clone());
            }
            // It says nothing of the order, so it gains on the answers of other faults too.
            if outcome.1.departure == Departure::List(ListChange::AnyOrder) {
                outcome.0.0 -= outcome.0.0 / 4;
            }
            // One that needs no other departure to make the witness's answer is the plainer story.
            let with = outcome.1.added_to(&self.model);
            let helpers =
                places(with.predict(&self.witness.input).applied).map(|place| with.departures[place]);
            outcome.0.1 -= 8 * helpers
                .filter(|it| !it.keeps_the_data() || **it == outcome.1.departure)
                .count()
                .cast_signed();
            if best.as_ref().is_none_or(|(merit, ..)| outcome.0 > *merit) && !self.is_ad_hoc(&outcome.1) {
                best = Some((outcome.0, outcome.1, placed));
            }
        }
        let Some(((gain, _), mut candidate, placed)) = best.filter(|(merit, ..)| merit.0 > 0) else {
            return Ok(None);
        };
        let thorough = self.widen(placed, true)?.0;
        // Exceptions may have changed the condition's shape, and then its sets stay as they are.
        if position::merit(&self.model, &self.far, &thorough).0 >= gain {
            candidate = thorough;
        }
        Ok(Some(self.settle(candidate, gain)))
    }

    /// Whether `candidate` only restates the witness: it breaks or asks for much, or most of the witness's kin stay missed.
    fn is_ad_hoc(&self, candidate: &Candidate) -> bool {
        let with = candidate.variant_of(&self.model);
        let broken = self.far.broken(&with);
        // A choice need not be predicted, so only a plain one is worth having.
        let is_choice = self.witness.level.is_none();
        if broken > 0 && (is_choice || 12 * broken > self.far.mended(&with)) {
            return true;
        }
        let Some(Rule { condition, action, extent, .. }) = candidate.departure.rule() else { return false };
        // Where nothing comes before the row, these only drop it.
        if (*extent == Extent::Head || *action == Action::Write(b"&".into()))
            && condition.before.contains(EDGE)
            && condition.before.len() < 3
        {
            return true;
        }
        let asks = condition.complexity() - condition.row.len().saturating_sub(1);
        let is_word = condition.is_word();
        // Padding is whatever did not matter, and a row that starts with any character only counts them.
        match &condition.row[..] {
            [only] if asks > 0 && only.only().is_some_and(is_padding) => return true,
            [first, _, ..] if first.complement().len() < 0x100 => return true,
            _ => {}
        }
        // An escape that does nothing by itself only makes the condition of another hold.
        let [reference, alone] = [vec![], vec![&candidate.departure]].map(|departures| {
            Model { departures, reference: self.model.reference }.predict(&self.witness.input).answer
        });
        if reference == alone
            && (asks > 0 || condition.symbols().within(&classes::ASCII).len() > 9)
            && *action == Action::Escape
        {
            return true;
        }
        let mended = self.near.mended(&with);
        let is_narrow = action.has_constant() && (asks > 0 || condition.row.len() > 1) || asks > 1;
        match is_word {
            true => 2 * mended < self.near.missed.len(),
            false => asks > 2 || is_choice && is_narrow || is_narrow && 4 * mended < self.near.missed.len(),
        }
    }

    /// The best departure that says only where the answers are not as predicted.
    pub fn unexplained(&mut self) -> Result<Option<Fit>> {
        let Some(placed) =
            self.placed(candidates::unexplained(&self.model, &self.witness, &self.sites)).into_iter().next()
        else {
            return Ok(None);
        };
        let wide = self.widen(placed, true)?.0;
        let ((gain, _), candidate) = self.with_exceptions(wide);
        Ok(Some(self.settle(candidate, gain)))
    }

    /// The most promising of `candidates`, each in the position that suits the witness's rearrangements best.
    fn placed(&self, candidates: Vec<Candidate>) -> Vec<Candidate> {
        let (model, witness, near) = (&self.model, &*self.witness, &self.near);
        let promise = |candidate: &Candidate| {
            let anywhere = candidate.changed(|rule| {
                rule.condition = Condition { row: rule.condition.row.clone(), ..Default::default() };
            });
            let mended = [candidate, &anywhere].map(|it| near.mended(&it.variant_of(model)));
            (Reverse(mended[0].max(mended[1])), anywhere.departure.complexity())
        };
        let (conditional, whole): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|it| it.origin.is_some());
        let mut promising =
            Vec::from_iter(self.cores.map(&conditional, promise).into_iter().zip(conditional));
        promising.sort_by_key(|(promise, _)| *promise);
        promising.truncate(FINALISTS[0]);
        let place = |candidate: &Candidate| {
            position::climb(model, near, witness, Cores(1), candidate.clone(), |it| {
                position::moves(model, it)
            })
        };
        let mut placed = self.cores.map(&promising, |(_, candidate)| place(candidate));
        placed.sort_by_key(|(merit, _)| Reverse(*merit));
        // Of two that differ in their extent, the rearrangements decide. Elsewhere, one may gain by chance.
        let mut kept: Vec<(position::Merit, Candidate)> = Vec::new();
        for (merit, candidate) in placed {
            let deed =
                |it: &Candidate| (it.origin.clone(), it.departure.rule().map(|rule| rule.action.clone()));
            let outdoes = |(better, other): &(position::Merit, Candidate)| {
                other.departure == candidate.departure
                    || better.0 > merit.0 && deed(other) == deed(&candidate)
            };
            kept.extend((!kept.iter().any(outdoes)).then_some((merit, candidate)));
        }
        let mut placed = kept;
        placed.truncate(FINALISTS[1]);
        self.cores.map(&whole, place).into_iter().chain(placed).map(|(_, candidate)| candidate).collect()
    }

    /// `candidate` with the exceptions that keep it from breaking predictions.
    fn with_exceptions(&self, candidate: Candidate) -> (position::Merit, Candidate) {
        // Narrowing it changes nothing where it does not apply.
        let with = candidate.variant_of(&self.model);
        let bit = 1 << if candidate.is_first { 0 } else { self.model.departures.len() };
        let applies = |it: &&Entry| {
            it.is_touched_by(&with) && with.model.predict(&it.observed.input).applied & bit != 0
        };
        let touched = |all: &[Entry]| all.iter().rev().filter(applies).take(300).cloned().collect();
        let trial = Trial { missed: touched(&self.far.missed), predicted: touched(&self.far.predicted) };
        let steps = |candidate: &Candidate| position::exceptions(&self.model, &trial, candidate);
        let (_, narrowed) =
            position::climb(&self.model, &trial, &self.witness, self.cores, candidate.clone(), steps);
        let (model, far, both) = (&self.model, &self.far, [narrowed, candidate]);
        let merits = self.cores.map(&both, |it| position::merit(model, far, it));
        merits.into_iter().zip(both).max_by_key(|(merit, _)| *merit).expect("there are two")
    }

    /// Keeps some answers that only `candidate` predicts, so that no later departure undoes it unnoticed.
    fn settle(&mut self, candidate: Candidate, gain: isize) -> Fit {
        let with = candidate.variant_of(&self.model);
        let mended = self.near.mended_by(&with).map(|it| &it.observed).take(24);
        self.evidence.keep_decisive([&self.witness].into_iter().chain(mended).cloned());
        let has_exceptions = self.far.broken_by(&with).next().is_some();
        Fit { candidate, gain, has_exceptions }
    }
}
