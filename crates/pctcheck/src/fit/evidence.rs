//! The answers that a model is held to.

use std::collections::HashMap;
use std::sync::Arc;

use crate::examiner::Case;
use crate::inputs::Sweep;
use crate::model::{Bits, Model, Prediction};
use crate::token::{Family, significant};
use crate::value::Value;
use crate::{Level, Profile, Result, Verdict};

/// The longest input that is kept from a sweep, in bytes.
const LONGEST_SWEPT: usize = 40;
/// How many right answers, and how many others, stand for all when departures are compared.
const SAMPLE: usize = 500;
const MOST_DECISIVE: usize = 800;
/// How many answers to questions of its own are remembered, which keeps a long run's memory flat.
const MOST_ASKED: usize = 1 << 17;

/// An input and what the function under test made of it.
#[derive(Debug)]
pub struct Observation {
    pub input: Vec<u8>,
    pub answer: Value,
    /// In a comparison, the answer that it is held against.
    first: Option<Value>,
    /// How wrong that is, if it is.
    pub level: Option<Level>,
    is_canonical: bool,
    /// Whether it is allowed, and no departure is fitted to it. Over HTTP such are many, and each search is dear.
    pub is_left_open: bool,
}

pub type Observed = Arc<Observation>;

impl Observation {
    pub fn of(profile: &Profile, case: Case) -> Observed {
        let (first, answer) = match case.answer {
            Value::List(mut both) if profile.is_comparison() && both.len() == 2 => {
                let second = both.swap_remove(1);
                (both.pop(), second)
            }
            answer => (None, answer),
        };
        let level = if let Verdict::Wrong(level) = case.verdict { Some(level) } else { None };
        let is_left_open = level.is_none() && profile.leaves_open(&case.input, &answer);
        Arc::new(Self {
            input: case.input,
            answer,
            first,
            level,
            is_canonical: case.verdict == Verdict::Right,
            is_left_open,
        })
    }

    /// The case that it was made of.
    pub fn case(&self) -> Case {
        let beside = |first: &Value| Value::List(vec![first.clone(), self.answer.clone()]);
        let answer = self.first.as_ref().map_or_else(|| self.answer.clone(), beside);
        let verdict = self
            .level
            .map_or(if self.is_canonical { Verdict::Right } else { Verdict::Allowed }, Verdict::Wrong);
        Case { input: self.input.clone(), answer, verdict }
    }

    /// Whether it shows anything. An open answer to several tokens may be due to any of them.
    pub fn is_telling(&self, profile: &Profile) -> bool {
        let is_one_thing = || match &significant(&profile.syntax().tokens(&self.input))[..] {
            // `%+1` has a plus too.
            [only] if only.class.family() == Family::Malformed => {
                self.input[only.span.clone()][1..].iter().all(u8::is_ascii_alphanumeric)
            }
            tokens => tokens.len() <= 1,
        };
        !self.is_left_open || is_one_thing()
    }

    /// Whether it is allowed, and not the canonical answer.
    pub fn is_choice(&self) -> bool {
        self.level.is_none() && !self.is_canonical
    }

    /// The departures that make its answer, if `prediction` has that. The reference alone makes no wrong answer.
    fn makers(&self, prediction: &Prediction, model: &Model<'_>) -> Option<Bits> {
        let makers = model.makers_of(prediction, &self.answer).filter(|&it| it != 0 || self.level.is_none());
        // An open answer speaks only against a departure that claims it.
        makers.or((self.is_left_open && prediction.applied == 0).then_some(0))
    }

    /// The departures of `model` that account for it, unless it comes as a surprise.
    pub fn account_in(&self, model: &Model<'_>) -> Option<Bits> {
        let prediction = model.predict(&self.input);
        let unexplained =
            (prediction.unexplained != 0).then_some(prediction.applied | prediction.unexplained);
        self.makers(&prediction, model).or(unexplained)
    }

    pub fn is_surprise_to(&self, model: &Model<'_>) -> bool {
        self.account_in(model).is_none()
    }

    /// Whether `model` gives its answer, or rightly says that it cannot.
    pub fn is_predicted_by(&self, model: &Model<'_>) -> bool {
        let prediction = model.predict(&self.input);
        self.makers(&prediction, model).is_some() == (prediction.unexplained == 0)
    }
}

/// Whoever can put further questions to the function.
pub trait Oracle {
    /// The observations of those `inputs` that can be asked safely, in any order.
    fn observe(&mut self, inputs: Vec<Vec<u8>>) -> Result<Vec<Observed>>;

    /// Whether it has been asked so much that no further search should start.
    fn is_spent(&self) -> bool;
}

#[derive(Default)]
pub struct Evidence {
    /// Answers from all over the quick sweeps.
    pub swept: Vec<Observed>,
    sample: Vec<Observed>,
    /// The answers that settled earlier departures. A later one must not undo those.
    pub decisive: Vec<Observed>,
    asked: HashMap<Vec<u8>, Option<Observed>>,
}

impl Evidence {
    /// The observation of each of `inputs` that has one. No short input is asked twice.
    pub fn ask(&mut self, oracle: &mut dyn Oracle, inputs: &[Vec<u8>]) -> Result<Vec<Option<Observed>>> {
        if self.asked.len() > MOST_ASKED {
            self.asked.clear();
        }
        let mut new = Vec::new();
        for input in inputs {
            if !self.asked.contains_key(input) {
                self.asked.insert(input.clone(), None);
                new.push(input.clone());
            }
        }
        for observed in oracle.observe(new)? {
            self.asked.insert(observed.input.clone(), Some(observed));
        }
        let answers = inputs.iter().map(|input| self.asked[input].clone()).collect();
        inputs
            .iter()
            .filter(|input| input.len() > 4 * LONGEST_SWEPT)
            .for_each(|long| _ = self.asked.remove(long));
        Ok(answers)
    }

    /// Asks up to `count` short inputs of each of `sweeps`.
    pub fn gather(&mut self, oracle: &mut dyn Oracle, sweeps: Vec<Sweep>, count: usize) -> Result<()> {
        // A fixed step would keep in time with the sweeps' own periods.
        let mut random = fastrand::Rng::with_seed(1);
        let mut inputs = Vec::new();
        for sweep in sweeps {
            inputs.extend(
                random.choose_multiple(0..sweep.len, count).into_iter().map(|index| sweep.input(index)),
            );
        }
        inputs.retain(|input| input.len() <= LONGEST_SWEPT);
        self.swept = oracle.observe(inputs)?;
        for is_canonical in [true, false] {
            let alike = self.swept.iter().filter(|it| it.is_canonical == is_canonical);
            self.sample.extend(random.choose_multiple(alike, SAMPLE).into_iter().cloned());
        }
        Ok(())
    }

    pub fn keep_decisive(&mut self, answers: impl IntoIterator<Item = Observed>) {
        let room = MOST_DECISIVE.saturating_sub(self.decisive.len());
        self.decisive.extend(answers.into_iter().filter(|it| it.input.len() < 1 << 12).take(room));
    }

    /// An even sample of the sweeps' answers, and the decisive ones.
    pub fn sample(&self) -> impl Iterator<Item = &Observed> + Clone {
        self.decisive.iter().chain(&self.sample)
    }
}
