//! Which errors are a function's way of rejecting an input, and which are faults.

use super::operation::Operation;
use super::{Profile, Standard, structure};
use crate::value::Value;

impl Profile {
    /// Puts a subject's raw answer into the form that is judged, shown and stored.
    pub fn settle(&self, answer: &mut Value) {
        self.flatten(answer);
        self.classify(answer);
    }

    /// The same for one function's answer in a comparison.
    pub(crate) fn settle_side(&self, answer: &mut Value) {
        let mut both = Value::List(vec![std::mem::replace(answer, Value::Null)]);
        self.settle(&mut both);
        *answer = self.each_side(&mut both)[0].clone();
    }

    /// Writes the pairs of a parser or of a map in one way, whatever their container was.
    pub(crate) fn flatten(&self, answer: &mut Value) {
        for answer in self.each_side(answer) {
            if matches!((&answer, &self.operation), (Value::Map(_), _) | (_, Operation::ParseForm(_))) {
                structure::flatten_pairs(answer);
            }
        }
    }

    /// Makes a rejection of a missing result, and a fault of an error that is not meant.
    pub(crate) fn classify(&self, answer: &mut Value) {
        for answer in self.each_side(answer) {
            if let Some(name) = answer.as_nothing() {
                *answer = Value::Error(name.into());
            } else if answer.error_class().is_some_and(|class| !self.means(class))
                && let Value::Error(text) = answer
            {
                *answer = Value::Fault(std::mem::take(text));
            }
        }
    }

    /// The two answers of a comparison, or else the one answer.
    pub(crate) fn each_side<'a>(&self, answer: &'a mut Value) -> &'a mut [Value] {
        match (self.compares, answer) {
            (true, Value::List(both)) => both,
            (_, one) => std::slice::from_mut(one),
        }
    }

    /// The class that the standard's own API throws for bad input.
    fn standard_error(&self) -> Option<&'static str> {
        match (self.definition.standard, &self.operation) {
            (Standard::Ecma, _) => Some("URIError"),
            (_, Operation::SetHost) => Some("TypeError"),
            _ => None,
        }
    }

    /// Whether the subject means to raise errors of this class.
    fn means(&self, class: &str) -> bool {
        if self.contract.rejects_with.is_empty() {
            self.standard_error() == Some(class) || !self.languages.is_mistake(class)
        } else {
            self.contract.declares_error(class)
        }
    }

    /// Whether `answer` rejects with another class than ECMA-262 prescribes. Only JavaScript has that class.
    pub(super) fn rejects_with_wrong_class(&self, answer: &Value) -> bool {
        self.definition.standard == Standard::Ecma
            && self.languages.has_uri_error()
            && matches!(answer, Value::Error(_))
            && answer.error_class().is_some_and(|class| {
                self.standard_error() != Some(class) && !self.contract.declares_error(class)
            })
    }
}
