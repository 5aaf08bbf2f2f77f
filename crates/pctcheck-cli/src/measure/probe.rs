//! Asking any subject about single values, whether it works on text or on pairs.

use pctcheck::examiner::Examiner;
use pctcheck::value::{Strings, Takes, pairs};
use pctcheck::{Profile, Result, Subject, Value};

/// After this many crashes and hangs, a subject is asked no more.
const MOST_RESTARTS: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub enum Reply {
    Answer(Value),
    /// Its contract excludes the input, or its strings cannot hold it.
    Withheld,
    /// It had crashed or hung too often.
    Unasked,
}

impl Reply {
    pub fn answer(&self) -> Option<&Value> {
        if let Self::Answer(value) = self { Some(value) } else { None }
    }
}

pub struct Probe {
    examiner: Examiner,
    restarts: usize,
}

impl Probe {
    pub fn start(subject: &Subject) -> Result<Self> {
        Ok(Self { examiner: Examiner::start(subject)?, restarts: 0 })
    }

    /// One reply for each value.
    pub fn ask(&mut self, values: &[impl AsRef<[u8]>]) -> Result<Vec<Reply>> {
        let (profile, strings) = (self.examiner.profile.clone(), self.examiner.strings);
        let framed = values.iter().map(|value| profile.frame().value(value.as_ref()));
        let (places, inputs): (Vec<_>, Vec<_>) =
            framed.enumerate().filter(|(_, input)| self.examiner.admits(input)).unzip();
        let mut answers = Vec::new();
        while answers.len() < inputs.len() && self.restarts < MOST_RESTARTS {
            self.examiner.examine(&inputs[answers.len()..], |_, answer, _| {
                self.restarts += usize::from(answer.is_fatal());
                answers.push(unframed(&profile, strings, answer));
            })?;
        }
        let (mut replies, mut answers) = (vec![Reply::Withheld; values.len()], answers.into_iter());
        for place in places {
            replies[place] = answers.next().map_or(Reply::Unasked, Reply::Answer);
        }
        Ok(replies)
    }
}

/// What `profile` itself makes of one value, if that is text or bytes.
pub fn canonical(profile: &Profile, value: &str) -> Option<Vec<u8>> {
    let answer = profile.answer(&profile.frame().value(value.as_bytes()), Strings::Utf8);
    unframed(profile, Strings::Utf8, answer).data().map(Vec::from)
}

/// An answer without the name that the frame added. All rejections are made alike, since every language
/// has its own words for them.
fn unframed(profile: &Profile, strings: Strings, answer: Value) -> Value {
    if let Some([(_, value)]) = answer.as_pairs().as_deref() {
        let kind = if strings == Strings::Bytes { Value::Bytes } else { Value::Text };
        return kind(value.to_vec()).pinned();
    }
    match answer {
        Value::Error(_) => Value::Error("rejected".into()),
        Value::Text(query) | Value::Bytes(query) if profile.takes() == Takes::Pairs => {
            Value::Text(pairs::halves(&query, b'=').1.unwrap_or(&query).into())
        }
        other => other.pinned(),
    }
}
