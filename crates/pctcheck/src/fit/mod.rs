//! The model of one subject, which grows by a departure for each answer that it does not predict.
//!
//! 1. Shrink that answer's input against the model, to a counterexample.
//! 2. [`revise`] the model: mend a departure that it has ([`scattered`], [`repair`]), or [`search`] for another.
//! 3. Failing that, mark where the answers are unexplained ([`fallback`]), and look for faults [`hidden`] there.
//! 4. Group the departures into [`causes`].

mod actions;
mod candidates;
pub mod causes;
mod cores;
pub mod evidence;
mod fallback;
mod hidden;
mod kinship;
mod members;
mod part;
mod position;
mod repair;
mod revise;
mod scattered;
mod search;
mod sets;
#[cfg(test)]
mod tests;
mod trial;

use std::collections::HashSet;

use self::cores::Cores;
use self::evidence::{Evidence, Observed, Oracle};
pub use self::part::{Part, Standing};
use crate::error::Result;
use crate::inputs::{Depth, sweeps};
use crate::model::action::Action;
use crate::model::{Bits, Departure, MAX_DEPARTURES, Model, Reference, Rule, Scope};
use crate::outline::Outline;
use crate::shrink;
use crate::token::{Class, Family, significant};

/// How many searches go to wrong answers in one run, and how many to answers that are allowed.
const MOST_SEARCHES: [usize; 2] = [60, 14];
/// How many of the latter come before any fault is fitted.
const EARLY_CHOICES: usize = 6;
/// With this many patches about one family of tokens, a counterexample with several tokens gets no search.
/// With twice as many, none does.
const MOST_PATCHES: usize = 4;
/// How often the model may grow for one answer.
const MOST_STEPS: usize = 40;
/// How often one batch of answers is gone through.
const MOST_ROUNDS: usize = 6;
/// How many answers the first function of a comparison is asked about at once.
const BATCH: usize = 2048;
/// After this many answers that did not come again, the rest of a batch is left.
const MOST_UNSTABLE: usize = 40;

/// In haste, a counterexample with more tokens gets no search. That takes seconds in instrumented code, and
/// mostly restates the input.
const MOST_HASTY_TOKENS: usize = 2;

/// How much work goes into an explanation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Care {
    /// Each departure is held against a sample of all quick sweeps.
    Thorough,
    /// The same with the small sweeps, since each call is dear.
    Frugal,
    /// Against few answers besides those near its counterexample.
    Instant,
    /// The same, and only one cause of each batch is wanted.
    Hasty,
}

pub struct Fitted {
    pub reference: Reference,
    /// In the order in which they run. The unexplained ones come last.
    pub parts: Vec<Part>,
    evidence: Evidence,
    pub care: Care,
    cores: Cores,
    /// Whether the quick sweeps have been sampled, as they are before the first search.
    has_sampled: bool,
    searches: [usize; 2],
    /// How many searches may go to wrong answers. Further faults are then marked as unexplained.
    pub most_searches: usize,
    /// The allowed answers that no departure was found for.
    unfitted_choices: HashSet<Vec<u8>>,
    /// The kinds of token whose unexplained answer has had a search of its own.
    searched_alone: HashSet<Class>,
    /// Whether digests pin the answers that a baseline leaves unexplained, so that nothing new can hide there.
    pub is_pinned: bool,
    /// It rises whenever the model, or what counts as a fault in it, changes.
    pub revision: usize,
}

/// What a batch of answers leaves over.
#[derive(Default)]
pub struct Leftover {
    /// How many wrong answers the model could not take in.
    pub untraced: usize,
    /// Two answers to the same input.
    pub unstable: Vec<[Observed; 2]>,
}

fn model_of<'a>(reference: &'a Reference, parts: &'a [Part]) -> Model<'a> {
    Model { reference, departures: parts.iter().map(|part| &part.departure).collect() }
}

/// The places that `bits` has.
pub fn places(bits: Bits) -> impl DoubleEndedIterator<Item = usize> + Clone {
    (0..(Bits::BITS - bits.leading_zeros()) as usize).filter(move |place| bits >> place & 1 == 1)
}

impl Fitted {
    /// The reference alone.
    pub fn new(reference: Reference, care: Care) -> Self {
        let (parts, evidence, searches, unfitted_choices, searched_alone, revision) = Default::default();
        Self {
            is_pinned: false,
            most_searches: MOST_SEARCHES[0],
            reference,
            parts,
            evidence,
            care,
            cores: Cores(1),
            has_sampled: false,
            searches,
            unfitted_choices,
            searched_alone,
            revision,
        }
    }

    /// Lets a search use this many cores. The first function of a comparison is asked in one order, by one.
    pub fn use_cores(&mut self, count: usize) {
        self.cores = Cores(if self.reference.is_a_function() { 1 } else { count });
    }

    /// Goes back to the reference alone. What the subject has answered stays known.
    pub fn forget(&mut self) {
        self.parts.clear();
        self.evidence.decisive.clear();
        (self.searches, self.unfitted_choices, self.searched_alone) = Default::default();
    }

    pub fn model(&self) -> Model<'_> {
        model_of(&self.reference, &self.parts)
    }

    /// How many of the parts have an action.
    fn explained(&self) -> usize {
        self.parts.partition_point(|part| !part.departure.is_unexplained())
    }

    pub fn outline(&self, observed: &Observed) -> Outline {
        Outline::of(&self.reference.profile, self.reference.strings, &observed.input)
    }

    /// Grows the model until it accounts for each of `answers`, the plainest input first.
    pub fn learn(&mut self, oracle: &mut dyn Oracle, mut answers: Vec<Observed>) -> Result<Leftover> {
        let started = self.revision;
        let mut leftover = Leftover::default();
        answers.sort_by_key(|it| it.input.len());
        if let (Care::Hasty, Some(first)) = (self.care, answers.first()) {
            let witness = self.counterexample(oracle, first, true)?;
            return self.learn_one(oracle, &witness, &mut leftover).map(|()| leftover);
        }
        let short = answers.partition_point(|it| it.input.len() <= 40);
        answers[..short].sort_by_cached_key(|it| self.outline(it).rarest > Family::Gap);
        // A later departure may undo what an earlier one predicted, so each answer is held against the last model.
        let mut held_against = vec![None; answers.len()];
        for round in 1..=MOST_ROUNDS {
            let before = self.revision;
            self.learn_each(oracle, &answers, &mut held_against, &mut leftover)?;
            if round <= 2 && leftover.unstable.is_empty() {
                self.look_behind_unexplained(oracle, &answers, &mut leftover)?;
            }
            if self.revision == before || round == MOST_ROUNDS || !leftover.unstable.is_empty() {
                break;
            } else if round == 1 {
                self.forget_early_guesses(started);
            }
            leftover.untraced = 0;
        }
        Ok(leftover)
    }

    /// A fault that was still unknown may be all that kept an earlier one from being explained well.
    fn forget_early_guesses(&mut self, since: usize) {
        // Until a change of order is known, a fault may seem to be in one pair alone.
        let is_about_one_pair = |part: &Part| {
            part.departure.rule().is_some_and(|rule| {
                matches!(rule.scope, Scope::FirstPair | Scope::LastPair | Scope::AllButTheLastPair)
            })
        };
        let is_guess = |at| self.is_patch(at) || self.does_too_much(at) || is_about_one_pair(&self.parts[at]);
        let is_guess = Vec::from_iter((0..self.parts.len()).map(is_guess));
        let sound = self.parts.iter().zip(&is_guess).filter(|(_, is_guess)| !**is_guess);
        let latest = sound.map(|(part, _)| part.revision).max().unwrap_or(0);
        let is_new = Vec::from_iter(
            self.parts
                .iter()
                .zip(is_guess)
                .map(|(it, is_guess)| is_guess && it.id.is_none() && it.revision > since),
        );
        // The later ones go too: they build on those, or would take in their inputs before a second search.
        if self.parts.iter().zip(&is_new).any(|(part, is_new)| *is_new && part.revision < latest) {
            let mut is_new = is_new.into_iter();
            self.parts.retain(|_| is_new.next() == Some(false));
            self.revision += 1;
        }
    }

    /// Whether a plainer action would do at `place`, now that another departure does the rest.
    fn does_too_much(&self, place: usize) -> bool {
        let part = &self.parts[place];
        let Some(rule) = part.departure.rule().filter(|rule| rule.action.complexity() > 0) else {
            return false;
        };
        [Action::Drop, Action::Keep, Action::Escape].into_iter().any(|action| {
            let plainer = Departure::Text(Rule { action, ..rule.clone() });
            let model = self.model_with(place, &plainer);
            part.examples.iter().all(|it| it.is_predicted_by(&model)) && part.is_fault()
        })
    }

    /// `held_against` has the revision that last accounted for each of `answers`.
    fn learn_each(
        &mut self,
        oracle: &mut dyn Oracle,
        answers: &[Observed],
        held_against: &mut [Option<usize>],
        leftover: &mut Leftover,
    ) -> Result<()> {
        for (answers, held_against) in answers.chunks(BATCH).zip(held_against.chunks_mut(BATCH)) {
            let is_due = |at: &usize| held_against[*at] != Some(self.revision);
            let due = (0..answers.len()).filter(is_due).map(|at| &answers[at]);
            self.reference.look_ahead(|| due.for_each(|it| _ = self.model().predict(&it.input)));
            for (observed, held_against) in answers.iter().zip(held_against) {
                if leftover.unstable.len() >= MOST_UNSTABLE || *held_against == Some(self.revision) {
                    continue;
                } else if self.take_in(observed) {
                    *held_against = Some(self.revision);
                } else {
                    self.learn_one(oracle, observed, leftover)?;
                }
            }
        }
        Ok(())
    }

    /// If the model accounts for `observed`, makes it an example where one is wanted, and says so.
    fn take_in(&mut self, observed: &Observed) -> bool {
        let Some(applied) = observed.account_in(&self.model()) else { return false };
        if observed.level.is_none() {
            return true;
        }
        places(applied).for_each(|place| self.parts[place].reach += 1);
        let mut faults = places(applied).filter(|&place| self.parts[place].is_fault());
        let worst = faults.clone().filter_map(|place| self.parts[place].level()).max();
        match (faults.next(), faults.next(), places(applied).next_back()) {
            (Some(only), None, _) if worst >= observed.level => {
                self.parts[only].add_example(observed, &self.reference)
            }
            (.., Some(last)) if worst < observed.level => {
                // What was a choice or a `should` so far is worse here.
                let choice = places(applied).rfind(|&place| !self.parts[place].is_fault());
                self.revision += 1;
                self.parts[choice.unwrap_or(last)].spread_to(observed);
            }
            _ => {}
        }
        applied != 0
    }

    fn learn_one(
        &mut self,
        oracle: &mut dyn Oracle,
        observed: &Observed,
        leftover: &mut Leftover,
    ) -> Result<()> {
        let mut repeats = |oracle: &mut dyn Oracle, it: &Observed| -> Result<bool> {
            let other = oracle
                .observe(vec![it.input.clone(); 2])?
                .into_iter()
                .find(|again| again.answer != it.answer);
            leftover.unstable.extend(other.clone().map(|other| [it.clone(), other]));
            Ok(other.is_none())
        };
        if oracle.is_spent() || self.parts.len() + 1 >= MAX_DEPARTURES {
            leftover.untraced += usize::from(observed.level.is_some());
            return Ok(());
        }
        if !repeats(oracle, observed)? {
            return Ok(());
        }
        self.gather_evidence(oracle)?;
        self.learn_scattered_sets(oracle, observed)?;
        for step in 0..=MOST_STEPS {
            if self.take_in(observed) || self.parts.len() + 1 >= MAX_DEPARTURES {
                break;
            }
            // A choice is fitted first, so that it is not taken for a part of the fault.
            let mut witness = self.counterexample(oracle, observed, false)?;
            if witness.level.is_none() && self.fit_choice(oracle, &witness)? {
                continue;
            } else if observed.level.is_none() {
                return Ok(());
            } else if witness.level.is_none() {
                witness = self.counterexample(oracle, observed, true)?;
            }
            if !repeats(oracle, &witness)? {
                return Ok(());
            } else if step + 1 >= MOST_STEPS {
                self.mark_unexplained(observed);
            } else if self.toggle_member(&witness) {
                self.learn_scattered_sets(oracle, observed)?;
            } else if !(self.is_worth_a_search(&witness) && self.search(oracle, &witness)?) {
                self.mark_unexplained(&witness);
            }
        }
        leftover.untraced += usize::from(observed.level.is_some() && !self.take_in(observed));
        Ok(())
    }

    /// Asks the sample, and fits its allowed answers. Otherwise a fault's departure would gain by taking those in.
    fn gather_evidence(&mut self, oracle: &mut dyn Oracle) -> Result<()> {
        if std::mem::replace(&mut self.has_sampled, true) {
            return Ok(());
        }
        let (depth, of_each_sweep) = match self.care {
            Care::Thorough => (Depth::Quick, 1000),
            Care::Frugal => (Depth::Small, 100),
            Care::Instant | Care::Hasty => (Depth::Quick, 30),
        };
        self.evidence.gather(oracle, sweeps(&self.reference.profile, depth), of_each_sweep)?;
        let mut allowed = Vec::from_iter(self.evidence.swept.drain(..).filter(|it| it.is_choice()));
        allowed.sort_by_key(|it| it.input.len());
        let mut tries = 4 * EARLY_CHOICES;
        for observed in allowed {
            if tries > 0 && self.searches[1] < EARLY_CHOICES && observed.is_surprise_to(&self.model()) {
                tries -= 1;
                let witness = self.counterexample(oracle, &observed, false)?;
                _ = witness.level.is_none() && self.fit_choice(oracle, &witness)?;
            }
        }
        Ok(())
    }

    /// The smallest and most ordinary input that `observed` leads to, whose answer surprises the model too.
    fn counterexample(
        &mut self,
        oracle: &mut dyn Oracle,
        observed: &Observed,
        only_wrong: bool,
    ) -> Result<Observed> {
        let (syntax, model) = (self.reference.profile.syntax(), model_of(&self.reference, &self.parts));
        let is_wanted = |it: &Observed| (it.level.is_some() || !only_wrong) && it.is_surprise_to(&model);
        let mut first = |inputs: Vec<Vec<u8>>| -> Result<Option<Observed>> {
            let step = if inputs.first().is_some_and(|input| input.len() > 1000) { 1 } else { 16 };
            for inputs in inputs.chunks(step) {
                if let Some(found) = self.evidence.ask(oracle, inputs)?.into_iter().flatten().find(is_wanted)
                {
                    return Ok(Some(found));
                }
            }
            Ok(None)
        };
        let mut witness = shrink::smallest(syntax, observed.clone(), |it| &it.input, &mut first)?;
        for place in 0..4 {
            let (input, tokens) = (&witness.input, syntax.tokens(&witness.input));
            let Some(token) = significant(&tokens).into_iter().nth(place).filter(|_| tokens.len() < 12)
            else {
                break;
            };
            let texts = shrink::stand_ins(token.class, &input[token.span.clone()], true);
            let plainer = texts.iter().map(|text| shrink::replacing(input, &tokens, &token, text));
            if let Some(plainer) = first(plainer.collect())? {
                witness = shrink::smallest(syntax, plainer, |it| &it.input, &mut first)?;
            }
        }
        Ok(witness)
    }

    fn fit_choice(&mut self, oracle: &mut dyn Oracle, witness: &Observed) -> Result<bool> {
        if witness.is_left_open {
            return Ok(false);
        } else if self.toggle_member(witness) {
            return Ok(true);
        }
        let is_new = self.searches[1] < MOST_SEARCHES[1] && !self.unfitted_choices.contains(&witness.input);
        let is_fitted = is_new && self.search(oracle, witness)?;
        self.unfitted_choices.extend((is_new && !is_fitted).then(|| witness.input.clone()));
        Ok(is_fitted)
    }

    fn is_worth_a_search(&self, witness: &Observed) -> bool {
        let (outline, unexplained) = (self.outline(witness), &self.parts[self.explained()..]);
        let is_hopeless = match outline.is_long {
            true => unexplained.iter().any(Part::needs_length),
            false => {
                let is_akin = |&place: &usize| {
                    self.outline(&self.parts[place].witness).rarest == outline.rarest && self.is_patch(place)
                };
                let is_single = outline.classes.len() + outline.letters.len() <= 1;
                (0..self.parts.len()).filter(is_akin).count() >= MOST_PATCHES << usize::from(is_single)
            }
        };
        let is_slow = outline.is_long || outline.classes.len() + outline.letters.len() > MOST_HASTY_TOKENS;
        self.searches[0] < self.most_searches && !is_hopeless && !(is_slow && self.care == Care::Hasty)
    }

    /// Adds `part` before or after the others of its kind.
    pub fn add(&mut self, part: Part, is_first: bool) {
        self.revision += 1;
        let place = match (part.departure.is_unexplained(), is_first) {
            (true, _) => self.parts.len(),
            (false, true) => 0,
            (false, false) => self.explained(),
        };
        self.parts.insert(place, Part { revision: self.revision, ..part });
    }

    /// Gives the part at `place` another departure, which `witness` called for.
    fn change(&mut self, place: usize, departure: Departure, witness: &Observed) {
        self.revision += 1;
        self.evidence.keep_decisive([witness.clone()]);
        let part = &mut self.parts[place];
        (part.departure, part.revision) = (departure, self.revision);
        if witness.level.is_some() && part.is_fault() {
            part.spread_to(witness);
        }
    }
}
