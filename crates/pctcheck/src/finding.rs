//! Findings and choices: what a check says of a subject.

use serde::Serialize;

use crate::profile::Level;
use crate::subject::Step;
use crate::value::Value;

/// The cause of answers that depend on earlier calls.
pub(crate) const UNSTABLE: &str = "depends-on-earlier-calls";
/// What the cause of a finding starts with that only a user's own vector objects to. The vector's id follows.
pub(crate) const VECTOR_CAUSE: &str = "vector:";
/// The causes that only very large inputs show. A baseline accepts each by its id, and stores no input.
pub(crate) const SIZE_CAUSES: [&str; 5] =
    [OVERFLOW, "fails-at-size", "wrong-at-size", "rejects-at-size", QUADRATIC];
pub(crate) const OVERFLOW: &str = "stack-overflow";
pub(crate) const QUADRATIC: &str = "quadratic-time";
/// How many inputs stand for a finding or a change, where not each character needs its own.
pub(crate) const WITNESSES: usize = 4;

/// An input with two answers to it.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Example {
    /// What the function was given.
    pub input: Value,
    /// The canonical answer, or in a change the one that the baseline holds.
    pub expected: Value,
    /// What the function answered.
    pub actual: Value,
}

/// One cause of wrong answers.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Finding {
    /// Its stable id.
    pub cause: String,
    /// How firm the broken rule is.
    pub level: Level,
    /// What the function does, in words.
    pub summary: String,
    /// The clause that it breaks. Empty where there is no standard.
    pub clause: String,
    /// A hint at the fix. May be empty.
    pub hint: String,
    /// Its smallest input.
    #[serde(flatten)]
    pub example: Example,
    /// More of them. A finding about several characters has one for each.
    pub more: Vec<Example>,
    /// What goes over HTTP for that input.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exchange: Vec<Step>,
    /// The places of its departures in the model.
    #[serde(skip)]
    pub(crate) parts: Vec<usize>,
    /// For a hang on long inputs, the length past which none was sent.
    #[serde(skip)]
    pub(crate) max_length: Option<usize>,
    /// Whether the baseline holds it.
    pub known: bool,
}

impl Finding {
    /// A new one without a hint. There is at least one example.
    pub(crate) fn new(
        cause: String,
        level: Level,
        summary: String,
        clause: String,
        mut examples: Vec<Example>,
    ) -> Self {
        let (example, (hint, parts)) = (examples.remove(0), Default::default());
        Self {
            cause,
            level,
            summary,
            clause,
            hint,
            example,
            more: examples,
            exchange: Vec::new(),
            parts,
            max_length: None,
            known: false,
        }
    }

    /// A stack overflow at this `size`, which is the end of a sentence.
    pub(crate) fn overflow(size: &str, example: Example) -> Self {
        let summary = format!("overflows the stack {size}");
        let hint = "look for recursion, or for a list that is spread into the arguments of a call".into();
        Self { hint, ..Self::new(OVERFLOW.into(), Level::Must, summary, String::new(), vec![example]) }
    }

    /// Whether its input alone shows it, whatever calls came before.
    pub fn shows_in_one_call(&self) -> bool {
        self.cause != UNSTABLE
    }

    /// Whether only a very large input shows it.
    pub fn is_about_size(&self) -> bool {
        SIZE_CAUSES.contains(&&*self.cause)
    }

    /// All its examples, the smallest first.
    pub fn examples(&self) -> impl Iterator<Item = &Example> {
        std::iter::once(&self.example).chain(&self.more)
    }
}

/// What a subject does where the standard allows several answers.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Choice {
    /// The behaviour and the topic in one phrase.
    pub summary: String,
    /// What it does, such as `rejects`.
    pub behaviour: &'static str,
    /// What it does that to.
    pub topic: String,
    /// The broader topic, which stands for all its parts where they are treated alike.
    #[serde(skip)]
    pub kind: String,
    /// The smallest input that shows it.
    pub input: Value,
    /// The answer to that.
    pub actual: Value,
}

/// What became of one stored input of an accepted finding.
#[derive(Debug, Clone)]
pub(crate) struct Outcome {
    /// The cause that it is stored under.
    pub stored_cause: String,
    pub input: Value,
    /// If it still fails, its cause and its answer today.
    pub failure: Option<(String, Value)>,
}
