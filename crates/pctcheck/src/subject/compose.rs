//! Sessions that answer with two results side by side, the expected one first.

use super::{Session, Subject};
use crate::value::{Strings, Takes, Value};
use crate::{Profile, Result};

fn answers(session: &mut dyn Session, inputs: &[Vec<u8>]) -> Result<Vec<Value>> {
    let mut answers = Vec::with_capacity(inputs.len());
    session.call(inputs, &mut |answer| answers.push(answer))?;
    Ok(answers)
}

/// Passes on two answers, or the fatal one alone. Returns whether the session can go on.
fn side_by_side(first: Value, second: Value, each: &mut dyn FnMut(Value)) -> bool {
    let fatal = [&first, &second].into_iter().find(|answer| answer.is_fatal()).cloned();
    let alive = fatal.is_none();
    each(fatal.unwrap_or_else(|| Value::List(vec![first, second])));
    alive
}

/// Two subjects, given the same inputs.
pub struct Both {
    sessions: [Box<dyn Session>; 2],
    second_profile: Profile,
}

impl Both {
    pub fn start(first: &Subject, second: &Subject) -> Result<Self> {
        let start = |subject: &Subject| subject.start().map_err(|error| error.at(&subject.name));
        Ok(Self { sessions: [start(first)?, start(second)?], second_profile: second.profile.clone() })
    }
}

impl Session for Both {
    fn strings(&self) -> Strings {
        match (self.sessions[0].strings(), self.sessions[1].strings()) {
            (first, second) if first == second => first,
            (Strings::Utf16 | Strings::CodePoints, Strings::Utf16 | Strings::CodePoints) => {
                Strings::CodePoints
            }
            _ => Strings::Utf8,
        }
    }

    fn call(&mut self, inputs: &[Vec<u8>], each: &mut dyn FnMut(Value)) -> Result<()> {
        let firsts = answers(&mut *self.sessions[0], inputs)?;
        let seconds = answers(&mut *self.sessions[1], &inputs[..firsts.len()])?;
        for ((input, first), second) in inputs.iter().zip(firsts).zip(seconds) {
            // The first subject's contract has already filtered the inputs.
            let excused = self.second_profile.withholds(input) && !second.is_fatal();
            let second = if excused { first.clone() } else { second };
            if !side_by_side(first, second, each) {
                break;
            }
        }
        Ok(())
    }

    fn longest_input(&self) -> Option<usize> {
        self.sessions.iter().filter_map(|session| session.longest_input()).min()
    }

    fn reset(&mut self) {
        self.sessions.iter_mut().for_each(|session| session.reset());
    }

    fn shorten_timeout(&mut self, is_impatient: bool) {
        self.sessions.iter_mut().for_each(|session| session.shorten_timeout(is_impatient));
    }
}

/// A function, applied to an input and then to its own answer.
pub struct Twice(pub Box<dyn Session>);

impl Session for Twice {
    fn strings(&self) -> Strings {
        self.0.strings()
    }

    fn version(&self) -> &str {
        self.0.version()
    }

    fn call(&mut self, inputs: &[Vec<u8>], each: &mut dyn FnMut(Value)) -> Result<()> {
        let strings = self.strings();
        let firsts = answers(&mut *self.0, inputs)?;
        let again: Vec<_> = firsts.iter().map(|first| strings.input(Takes::Text, first)).collect();
        let mut seconds =
            answers(&mut *self.0, &again.iter().flatten().cloned().collect::<Vec<_>>())?.into_iter();
        for (first, again) in firsts.into_iter().zip(again) {
            let (first, second) = match (&first, again) {
                (_, Some(_)) => (first, seconds.next().expect("only a fatal answer ends the answers early")),
                (Value::Other(_) | Value::List(_) | Value::Map(_), None) if first.as_nothing().is_none() => {
                    (Value::Other("text".into()), first)
                }
                (_, None) => (first.clone(), first),
            };
            if !side_by_side(first, second, each) {
                break;
            }
        }
        Ok(())
    }

    fn reset(&mut self) {
        self.0.reset();
    }

    fn shorten_timeout(&mut self, is_impatient: bool) {
        self.0.shorten_timeout(is_impatient);
    }
}
