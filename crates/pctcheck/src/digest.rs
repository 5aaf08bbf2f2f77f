//! Digests of a sweep's answers. Baselines store them, so nothing here may change, or depend on a verdict.

use crate::Profile;
use crate::value::Value;

/// The format hashes an error whose class ends in one of these as it does a fault.
#[rustfmt::skip]
const HASHED_AS_FAULTS: &[&str] = &[
    "TypeError", "RangeError", "ReferenceError", "InternalError", "IndexError", "KeyError", "AttributeError",
    "NameError", "UnboundLocalError", "AssertionError", "ZeroDivisionError", "OverflowError", "RecursionError",
    "MemoryError", "SystemError", "ImportError", "ModuleNotFoundError", "StopIteration", "SystemExit",
    "NoMethodError", "SystemStackError", "StackOverflowError", "NullPointerException", "NullReferenceException",
    "OutOfBoundsException", "OutOfRangeException", "ClassCastException",
];

/// Sums of a hash of each answer and its input's number, so that the order of asking does not matter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Digests {
    /// Of the answers as they are.
    pub exact: u64,
    /// Of the answers with all that is only a `should` put right.
    pub without_shoulds: u64,
}

impl Digests {
    /// Those of the answer to a sweep's input `number`. The answer is flattened, and not yet classified.
    pub fn of(profile: &Profile, number: usize, answer: &Value) -> Self {
        let seed = (number as u64) << 8;
        let exact = if answer.data().is_some() {
            answer.digest(seed)
        } else {
            let mut hashed = answer.clone();
            profile.each_side(&mut hashed).iter_mut().for_each(|side| as_hashed(profile, side));
            hashed.digest(seed)
        };
        Self { exact, without_shoulds: profile.without_shoulds(answer).map_or(exact, |it| it.digest(seed)) }
    }

    /// Adds the digests of more answers.
    pub fn add(&mut self, other: Self) {
        self.exact = self.exact.wrapping_add(other.exact);
        self.without_shoulds = self.without_shoulds.wrapping_add(other.without_shoulds);
    }
}

fn as_hashed(profile: &Profile, answer: &mut Value) {
    let contract = profile.contract();
    let is_fault = |class: &str| match contract.rejects_with[..] {
        [] => HASHED_AS_FAULTS.iter().any(|ending| class.ends_with(ending)),
        _ => !contract.declares_error(class),
    };
    match answer {
        Value::Null => *answer = Value::Error("null".into()),
        Value::Error(_) => {
            if let Some(class) = answer.error_class().filter(|class| is_fault(class)) {
                *answer = Value::Fault(class.into());
            }
        }
        _ => {}
    }
}

/// A digest as a baseline writes it.
pub fn hex(digest: u64) -> String {
    format!("{digest:016x}")
}
