//! Measured answers, short enough for the cell of a table.

use pctcheck::Value;
use pctcheck::report::show;
use serde::Serialize;

use crate::measure::decoders::{Answers, Question};
use crate::measure::trips::Trip;

#[derive(PartialEq, Serialize)]
pub struct Glance {
    /// `value` where `text` is data, and else a word for what happened.
    pub kind: &'static str,
    pub text: String,
}

impl Glance {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Error(_) => Self { kind: "rejected", text: "rejected".into() },
            Value::Fault(class) => Self { kind: "fault", text: format!("fault: {}", show::text(class)) },
            _ => Self { kind: "value", text: show::value(value) },
        }
    }
}

/// A row of the decoder table.
pub fn answers(questions: &[Question], answers: &Answers) -> Vec<Glance> {
    let cell = |(question, answer): (&Question, &Option<Value>)| match answer {
        None => Glance { kind: "unasked", text: "not asked".into() },
        Some(answer) if answer.data() == Some(question.input.as_bytes()) => {
            Glance { kind: "kept", text: "kept".into() }
        }
        Some(answer) => Glance::of(answer),
    };
    questions.iter().zip(&answers.answers).map(cell).collect()
}

/// The value that a trip corrupts, its encoding and what comes back.
pub fn steps(trip: &Trip) -> Vec<Glance> {
    let Trip::Corrupted { input, encoded, decoded } = trip else { return Vec::new() };
    [input, encoded].into_iter().chain(decoded).map(Glance::of).collect()
}
