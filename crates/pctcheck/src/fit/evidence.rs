//! The answers that a model is held to.

use std::collections::HashMap;
use std::sync::Arc;

use crate::examiner::Case;
use crate::model::Model;
use crate::value::Value;
use crate::{Level, Profile, Result, Verdict};

/// How many cases of the sweeps are kept. The first sweeps have the plainest inputs.
const MOST_SWEPT: usize = 40_000;
/// The longest input that is kept from a sweep, in bytes.
pub const LONGEST_SWEPT: usize = 40;
/// How many right answers, and how many others, stand for all when departures are compared.
const SAMPLE: usize = 700;
/// How many answers to questions of its own are remembered, which keeps a long run's memory flat.
const MOST_ASKED: usize = 1 << 17;

/// An input and what the function under test made of it.
#[derive(Debug)]
pub struct Observation {
    pub input: Vec<u8>,
    pub answer: Value,
    /// How wrong that is, if it is.
    pub level: Option<Level>,
    is_canonical: bool,
}

pub type Observed = Arc<Observation>;

impl Observation {
    pub fn of(profile: &Profile, case: Case) -> Observed {
        let answer = match case.answer {
            Value::List(mut both) if profile.is_comparison() && both.len() == 2 => both.swap_remove(1),
            answer => answer,
        };
        let level = if let Verdict::Wrong(level) = case.verdict { Some(level) } else { None };
        Arc::new(Self { input: case.input, answer, level, is_canonical: case.verdict == Verdict::Right })
    }

    pub fn is_predicted_by(&self, model: &Model<'_>) -> bool {
        model.predicts(&self.input, &self.answer)
    }
}

/// Whoever can put further questions to the function.
pub trait Oracle {
    /// The observations of those `inputs` that can be asked safely, in any order.
    fn observe(&mut self, inputs: Vec<Vec<u8>>) -> Result<Vec<Observed>>;
}

#[derive(Default)]
pub struct Evidence {
    pub swept: Vec<Observed>,
    /// The answers that settled earlier departures. A later one must not undo those.
    pub decisive: Vec<Observed>,
    asked: HashMap<Vec<u8>, Option<Observed>>,
}

impl Evidence {
    pub fn has_room(&self) -> bool {
        self.swept.len() < MOST_SWEPT
    }

    /// The observation of each of `inputs` that has one. No input is asked twice.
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
        Ok(inputs.iter().map(|input| self.asked[input].clone()).collect())
    }

    /// An even sample of the sweeps' answers, and the decisive ones.
    pub fn sample(&self) -> Vec<Observed> {
        let mut sample = self.decisive.clone();
        for is_canonical in [true, false] {
            let alike: Vec<_> = self.swept.iter().filter(|it| it.is_canonical == is_canonical).collect();
            // A fixed step would keep in time with the sweeps' own periods.
            sample.extend(fastrand::Rng::with_seed(1).choose_multiple(alike, SAMPLE).into_iter().cloned());
        }
        sample
    }
}

/// Observations, split by whether a model predicts them.
#[derive(Default)]
pub struct Trial {
    pub missed: Vec<Observed>,
    pub predicted: Vec<Observed>,
}

impl Trial {
    pub fn add(&mut self, model: &Model<'_>, observations: impl IntoIterator<Item = Observed>) {
        for observed in observations {
            if observed.is_predicted_by(model) { &mut self.predicted } else { &mut self.missed }
                .push(observed);
        }
    }

    /// How many of the missed ones `other` predicts.
    pub fn mended_by(&self, other: &Model<'_>) -> usize {
        self.missed.iter().filter(|observed| observed.is_predicted_by(other)).count()
    }

    /// The predicted ones that `other` misses.
    pub fn broken_by<'a>(&'a self, other: &'a Model<'_>) -> impl Iterator<Item = &'a Observed> {
        self.predicted.iter().filter(|observed| !observed.is_predicted_by(other))
    }

    /// What `other` gains. To break a prediction weighs more than to mend one.
    pub fn gain(&self, other: &Model<'_>) -> isize {
        self.mended_by(other).cast_signed() - 3 * self.broken_by(other).count().cast_signed()
    }
}
