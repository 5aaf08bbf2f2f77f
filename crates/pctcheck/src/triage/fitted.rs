//! The model of one subject, which grows by a departure for each answer that it does not predict.

use std::collections::HashMap;

use super::shrink;
use crate::Result;
use crate::fit::Fitting;
use crate::fit::evidence::{Evidence, LONGEST_SWEPT, Observed, Oracle};
use crate::inputs::{Depth, sweeps};
use crate::model::action::Action;
use crate::model::symbol::{EDGE, Symbols};
use crate::model::{Departure, Extent, MAX_DEPARTURES, Model, Reference, classes};

/// How many departures are searched for in one run.
const MOST_FITS: usize = 48;
/// How many of those searches go to choices before any fault is fitted.
const MOST_CHOICES: usize = 6;
/// With this many patches in the model, no more is searched for where a fault applies already.
const MOST_PATCHES: usize = 4;
/// How many inputs of each quick sweep are asked before the first search.
const SAMPLE_OF_A_SWEEP: usize = 1500;

/// A departure, and the answers that show it.
pub struct Part {
    pub departure: Departure,
    /// The answer that it was fitted to.
    pub witness: Observed,
    /// The shortest wrong answer that no other departure has a hand in. Without one, it is a choice.
    pub example: Option<Observed>,
    is_stopgap: bool,
    /// Whether another fault applied to its witness already.
    is_beside_a_fault: bool,
}

pub struct Fitted {
    pub reference: Reference,
    pub parts: Vec<Part>,
    evidence: Evidence,
    fits: usize,
    /// The smallest inputs that nothing was found for, each with the size of the model at the time.
    failures: HashMap<Vec<u8>, usize>,
}

fn model<'a>(reference: &'a Reference, parts: &'a [Part]) -> Model<'a> {
    Model { reference, departures: parts.iter().map(|part| &part.departure).collect() }
}

impl Fitted {
    pub fn new(reference: Reference) -> Self {
        Self {
            reference,
            parts: Vec::new(),
            evidence: Evidence::default(),
            fits: 0,
            failures: HashMap::new(),
        }
    }

    pub fn model(&self) -> Model<'_> {
        model(&self.reference, &self.parts)
    }

    /// Whether the model predicts the wrong answer `observed`, which then may become an example.
    pub fn accounts_for(&mut self, observed: &Observed) -> bool {
        let prediction = self.model().predict(&observed.input);
        if !self.reference.agrees(&prediction.answer, &observed.answer) || prediction.applied == 0 {
            return false;
        }
        let applied =
            Vec::from_iter((0..self.parts.len()).filter(|index| prediction.applied >> index & 1 == 1));
        if applied.iter().all(|&index| self.parts[index].example.is_none()) {
            self.parts[applied[applied.len() - 1]].example = Some(observed.clone());
        }
        true
    }

    /// Grows the model until it predicts `observed`. Otherwise returns the smallest answer that it still misses.
    pub fn learn(&mut self, oracle: &mut dyn Oracle, observed: &Observed) -> Result<Option<Observed>> {
        self.gather_evidence(oracle, observed)?;
        for _ in 0..6 {
            if self.accounts_for(observed) {
                return Ok(None);
            }
            // A choice is fitted first, so that it is not taken for a part of the fault.
            let smallest = self.shrink(oracle, observed.clone(), false)?;
            if self.grow(oracle, &smallest)? {
                continue;
            }
            let wrong = self.shrink(oracle, observed.clone(), true)?;
            if !self.grow(oracle, &wrong)? {
                return Ok(Some(wrong));
            }
        }
        Ok((!self.accounts_for(observed)).then(|| observed.clone()))
    }

    fn gather_evidence(&mut self, oracle: &mut dyn Oracle, observed: &Observed) -> Result<()> {
        if self.evidence.swept.is_empty() {
            let mut random = fastrand::Rng::with_seed(1);
            let mut inputs = Vec::new();
            for sweep in sweeps(&self.reference.profile, Depth::Quick) {
                let indices = random.choose_multiple(0..sweep.len, SAMPLE_OF_A_SWEEP);
                inputs.extend(indices.into_iter().map(|index| sweep.input(index)));
            }
            inputs.retain(|input| input.len() <= LONGEST_SWEPT);
            self.evidence.swept = oracle.observe(inputs)?;
            self.fit_choices(oracle)?;
        }
        if self.evidence.has_room() && observed.input.len() <= LONGEST_SWEPT {
            self.evidence.swept.push(observed.clone());
        }
        Ok(())
    }

    /// Fits the allowed answers first. Otherwise a fault's departure would gain by taking them in.
    fn fit_choices(&mut self, oracle: &mut dyn Oracle) -> Result<()> {
        let mut allowed = Vec::from_iter(self.evidence.swept.iter().filter(|it| it.level.is_none()).cloned());
        allowed.sort_by_key(|it| it.input.len());
        for observed in allowed {
            if self.fits < MOST_CHOICES && !observed.is_predicted_by(&self.model()) {
                let smallest = self.shrink(oracle, observed, false)?;
                self.grow(oracle, &smallest)?;
            }
        }
        Ok(())
    }

    /// The smallest input within that of `observed` whose answer the model misses too.
    fn shrink(
        &mut self,
        oracle: &mut dyn Oracle,
        mut observed: Observed,
        only_wrong: bool,
    ) -> Result<Observed> {
        let (syntax, model) = (self.reference.profile.syntax(), model(&self.reference, &self.parts));
        let mut width = syntax.tokens(&observed.input).len().div_ceil(2);
        'smaller: loop {
            let step = if observed.input.len() > 1000 { 1 } else { 16 };
            for inputs in shrink::candidates(syntax, &observed.input, width.max(1)).chunks(step) {
                let is_missed =
                    |it: &Observed| (it.level.is_some() || !only_wrong) && !it.is_predicted_by(&model);
                if let Some(smaller) =
                    self.evidence.ask(oracle, inputs)?.into_iter().flatten().find(is_missed)
                {
                    observed = smaller;
                    width = width.min(syntax.tokens(&observed.input).len().div_ceil(2));
                    continue 'smaller;
                }
            }
            if width <= 1 {
                return Ok(observed);
            }
            width = width.div_ceil(2);
        }
    }

    /// Mends a departure or adds one, so that the model predicts `witness`. Says whether that could be done.
    fn grow(&mut self, oracle: &mut dyn Oracle, witness: &Observed) -> Result<bool> {
        let is_hopeless = self.failures.get(&witness.input) == Some(&self.parts.len());
        let patches = self.parts.iter().filter(|part| part.is_weak()).count();
        if is_hopeless
            || patches >= MOST_PATCHES && self.has_fault_in(&witness.input)
            || self.fits == MOST_FITS
            || self.parts.len() + 1 >= MAX_DEPARTURES
        {
            return Ok(false);
        }
        self.fits += 1;
        let mut fitting =
            Fitting::start(model(&self.reference, &self.parts), &mut self.evidence, oracle, witness.clone())?;
        let repair = fitting.repair(|_| true);
        let fit = fitting.best()?;
        match (repair, fit) {
            (Some(repair), fit)
                if fit.as_ref().is_none_or(|fit| 2 * repair.gain >= fit.gain || fit.is_stopgap) =>
            {
                let part = Part { departure: repair.departure, ..self.parts.remove(repair.index) };
                self.parts.insert(repair.place, part);
                self.evidence.decisive.push(witness.clone());
            }
            (_, Some(fit)) => {
                let place = if fit.candidate.is_first { 0 } else { self.parts.len() };
                let (departure, example) = (fit.candidate.departure, witness.level.map(|_| witness.clone()));
                let (is_stopgap, is_beside_a_fault) = (fit.is_stopgap, self.has_fault_in(&witness.input));
                self.parts.insert(
                    place,
                    Part { departure, witness: witness.clone(), example, is_stopgap, is_beside_a_fault },
                );
            }
            _ => {
                self.failures.insert(witness.input.clone(), self.parts.len());
                return Ok(false);
            }
        }
        self.simplify();
        Ok(true)
    }

    /// Drops each departure without which all that settled the model is still predicted.
    fn simplify(&mut self) {
        for index in (0..self.parts.len()).rev() {
            let (whole, rest) = (self.model(), self.model().without(index));
            let is_kept = |it: &Observed| it.is_predicted_by(&rest) || !it.is_predicted_by(&whole);
            if self.parts[index].witness.is_predicted_by(&rest) && self.evidence.decisive.iter().all(is_kept)
            {
                self.parts.remove(index);
            }
        }
    }

    /// Whether a departure that shows in wrong answers applies to `input`.
    pub fn has_fault_in(&self, input: &[u8]) -> bool {
        let applied = self.model().predict(input).applied;
        self.parts.iter().enumerate().any(|(index, part)| applied >> index & 1 == 1 && part.example.is_some())
    }

    /// Whether `part` would give a wrong answer to its example if all other faults were fixed.
    fn is_wrong_alone(&self, part: &Part) -> bool {
        let Reference { profile, strings, .. } = &self.reference;
        let is_kept = |other: &&Part| other.example.is_none() || std::ptr::eq(*other, part);
        let departures = self.parts.iter().filter(is_kept).map(|part| &part.departure).collect();
        let alone = Model { reference: &self.reference, departures };
        let is_wrong = |it: &Observed| {
            profile.judge(&it.input, *strings, &alone.predict(&it.input).answer) > crate::Verdict::Allowed
        };
        part.example.iter().any(is_wrong)
    }

    /// The departures that show in wrong answers, grouped by cause.
    pub fn causes(&self) -> Vec<Vec<&Part>> {
        let mut faults: Vec<_> =
            self.parts.iter().enumerate().filter(|(_, part)| part.example.is_some()).collect();
        let wrong_alone: Vec<_> =
            faults.iter().copied().filter(|(_, part)| self.is_wrong_alone(part)).collect();
        // Choices that are wrong only together must still give a finding.
        if !wrong_alone.is_empty() {
            faults = wrong_alone;
        }
        faults.sort_by_key(|(_, part)| (part.is_weak(), part.witness.input.len()));
        let mut causes: Vec<Vec<(usize, &Part)>> = Vec::new();
        for (index, part) in faults {
            let applied = self.model().predict(&part.witness.input).applied;
            let belongs = |&(other_index, other): &(usize, &Part)| {
                let patches = part.is_weak() && applied >> other_index & 1 == 1 && !other.is_hex_case();
                patches || part.is_like(other)
            };
            match causes.iter_mut().find(|cause| cause.iter().any(belongs)) {
                Some(cause) => cause.push((index, part)),
                None => causes.push(vec![(index, part)]),
            }
        }
        causes.into_iter().map(|cause| cause.into_iter().map(|(_, part)| part).collect()).collect()
    }
}

impl Part {
    /// Whether it is likely a patch on something that no action describes.
    fn is_weak(&self) -> bool {
        let is_patch = |rule: &crate::model::Rule| {
            let (condition, has_constant) =
                (&rule.condition, matches!(rule.action, Action::Write(_) | Action::Wrap(..)));
            let is_one_of_many =
                condition.row.iter().any(|set| set.overlaps(&classes::NON_ASCII) && set.len() < 16);
            let is_anchored = [&condition.before, &condition.after].contains(&&Symbols::one(EDGE));
            let parts = condition.complexity() - usize::from(is_anchored);
            parts > 1 || parts > 0 && self.is_beside_a_fault || has_constant && (parts > 0 || is_one_of_many)
        };
        self.is_stopgap || self.departure.rule().is_some_and(is_patch)
    }

    fn is_hex_case(&self) -> bool {
        self.departure
            .rule()
            .is_some_and(|rule| matches!(rule.action, Action::LowerCaseHex | Action::EscapeInLowerCase))
    }

    /// Whether one line of code would likely make both.
    fn is_like(&self, other: &Self) -> bool {
        let (own, theirs) = match (&self.departure, &other.departure) {
            (Departure::Text(own), Departure::Text(theirs)) => (own, theirs),
            (Departure::List(own), Departure::List(theirs)) => {
                return own.only_reorders() && theirs.only_reorders();
            }
            _ => return false,
        };
        let symbols = |rule: &crate::model::Rule| {
            rule.condition.row.iter().fold(Symbols::default(), |all, set| all.union(set))
        };
        let (a, b) = (symbols(own), symbols(theirs));
        let bad_input = classes::MALFORMED_ESCAPES.union(&classes::NOT_UTF8).union(&classes::HIGH_ESCAPES);
        let are_words = own.condition.row.len() > 3 && theirs.condition.row.len() > 3;
        let acts_alike = own.action == theirs.action && own.extent == theirs.extent;
        // One action on one token, in two places that are each stated, is two lines of code.
        let same_line = acts_alike && (self.is_weak() || other.is_weak() || own.extent != Extent::Match);
        let is_fallback = |rule: &crate::model::Rule, set: &Symbols| {
            let gives_up = matches!(
                rule.action,
                Action::Unconverted | Action::DecodeIfValid | Action::OnlyPlusConverted
            );
            (gives_up || acts_alike) && rule.extent == Extent::Field && set.overlaps(&bad_input)
        };
        let falls_back = is_fallback(own, &a) && is_fallback(theirs, &b);
        let is_distinctive = !matches!(
            own.action,
            Action::Drop
                | Action::Keep
                | Action::Escape
                | Action::Write(_)
                | Action::Reject(_)
                | Action::Fail(_)
        );
        let are_characters =
            [&a, &b].iter().all(|set| set.is_subset(&classes::NON_ASCII.union(&classes::SURROGATES)));
        let share_a_family = a.ranges().any(|range| classes::family(*range.start()).overlaps(&b));
        are_words
            || falls_back
            || same_line && a.overlaps(&b)
            || acts_alike && is_distinctive && are_characters
            || self.is_weak() && share_a_family
    }
}
