//! The decoder table: what each decoder does with the inputs on which decoders disagree.

use pctcheck::profile::Role;
use pctcheck::{Subject, Value};
use schemars::JsonSchema;
use serde::Serialize;

use super::probe::canonical;
use super::{Asker, Group, grouped};

const QUESTIONS: &[Question] = &[
    Question { input: "+", about: "plus" },
    Question { input: "%", about: "stray %" },
    Question { input: "%zz", about: "not hex" },
    Question { input: "%+9", about: "signed" },
    Question { input: "%41%", about: "good, then stray" },
    Question { input: "%u00E9", about: "legacy %u" },
    Question { input: "%c3%a9", about: "lower case" },
    Question { input: "%FF", about: "not UTF-8" },
    Question { input: "%E2%82", about: "cut short" },
    Question { input: "%ED%A0%80", about: "surrogate" },
    Question { input: "%2B", about: "escaped plus" },
    Question { input: "%2520", about: "escaped twice" },
    Question { input: "%00", about: "NUL" },
];

#[derive(Debug, Serialize, JsonSchema)]
pub struct Question {
    pub input: &'static str,
    pub about: &'static str,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Decoders")]
pub struct Table {
    pub inputs: &'static [Question],
    pub groups: Vec<Group<Answers>>,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Answers {
    /// One for each input, unless it was not asked.
    pub answers: Vec<Option<Value>>,
}

/// Whether its profile gives back one value, as opposed to a host or a list of segments.
pub(super) fn is_decoder(subject: &Subject) -> bool {
    subject.profile.role() == Role::Decodes && canonical(&subject.profile, "%41").is_some_and(|it| it == b"A")
}

pub(super) fn measure(asker: &mut Asker, subjects: &[&Subject]) -> Table {
    let inputs: Vec<_> = QUESTIONS.iter().map(|question| question.input).collect();
    let answers = asker.each(subjects.iter().copied().filter(|subject| is_decoder(subject)), |probe| {
        Ok(Answers { answers: probe.ask(&inputs)?.iter().map(|reply| reply.answer().cloned()).collect() })
    });
    Table { inputs: QUESTIONS, groups: grouped(answers) }
}
