//! What a model is without any departure: a profile's own conversion, or in a comparison the first function.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::profile::{Layout, Role};
use crate::subject::Session;
use crate::value::{Strings, Value};
use crate::{Profile, Subject};

/// After this many crashes and hangs, the first function of a comparison is asked no more.
const MOST_RESTARTS: usize = 3;
/// How many of its answers are remembered.
const MEMORY: usize = 1 << 16;

pub struct Reference {
    pub profile: Profile,
    /// The same for one name, value or segment.
    pub field: Profile,
    pub strings: Strings,
    pub layout: Layout,
    function: Option<Mutex<Function>>,
}

struct Function {
    subject: Subject,
    /// It starts with the first question.
    session: Option<Box<dyn Session>>,
    answers: HashMap<Vec<u8>, Value>,
    restarts: usize,
}

impl Function {
    /// If it breaks down, the check hears of that from its own copy.
    fn call(&mut self, input: &[u8]) -> Option<Value> {
        let mut answer = None;
        if self.restarts < MOST_RESTARTS {
            self.session = self.session.take().or_else(|| self.subject.start().ok());
            let call =
                |session: &mut Box<dyn Session>| session.call(&[input.into()], &mut |it| answer = Some(it));
            self.session.as_mut().map(call);
            self.restarts += usize::from(answer.as_ref().is_none_or(Value::is_fatal));
        }
        answer
    }
}

impl Reference {
    /// That of `profile`, or in a comparison the `first` function as a whole.
    pub fn new(profile: &Profile, strings: Strings, first: &Subject) -> Self {
        let function = profile.is_comparison().then(|| {
            Mutex::new(Function {
                subject: first.clone(),
                session: None,
                answers: HashMap::new(),
                restarts: 0,
            })
        });
        let layout = if function.is_some() && profile.layout() == Layout::Path {
            Layout::OneField
        } else {
            profile.layout()
        };
        Self { profile: profile.clone(), field: profile.of_one_field(), strings, layout, function }
    }

    /// Whether it is a function that can only be given whole inputs.
    pub fn is_a_function(&self) -> bool {
        self.function.is_some()
    }

    pub fn encodes(&self) -> bool {
        self.profile.role() == Role::Encodes
    }

    /// Whether it unescapes to bytes and then reads those as UTF-8.
    pub fn has_utf8_stage(&self) -> bool {
        self.function.is_none() && self.field.decodes_to_text()
    }

    pub fn convert(&self, field: &[u8]) -> Value {
        let Some(function) = &self.function else { return self.field.answer(field, self.strings) };
        let function = &mut *function.lock().expect("no holder panics");
        if let Some(known) = function.answers.get(field) {
            return known.clone();
        }
        let may_ask = self.strings.holds(self.profile.takes(), field) && !self.profile.withholds(field);
        let mut answer =
            may_ask.then(|| function.call(field)).flatten().unwrap_or(Value::Other("unasked".into()));
        self.profile.settle_side(&mut answer);
        if function.answers.len() >= MEMORY {
            function.answers.clear();
        }
        function.answers.extend((field.len() < 100).then(|| (field.to_vec(), answer.clone())));
        answer
    }

    /// Whether a model's answer is the one that the function gave, as far as the profile looks at it.
    pub fn agrees(&self, predicted: &Value, actual: &Value) -> bool {
        match (predicted, actual) {
            (Value::Fault(_), _) | (_, Value::Fault(_)) => predicted == actual,
            _ if self.profile.allows_any_answer() => true,
            (Value::Error(_), Value::Error(_)) if self.profile.is_comparison() => true,
            (Value::List(_) | Value::Map(_), Value::List(_) | Value::Map(_)) if predicted != actual => {
                let (Some(mut ours), Some(mut theirs)) = (predicted.as_pairs(), actual.as_pairs()) else {
                    return false;
                };
                if matches!(predicted, Value::Map(_)) || matches!(actual, Value::Map(_)) {
                    [&mut ours, &mut theirs].into_iter().for_each(|pairs| pairs.sort_by_key(|pair| pair.0));
                }
                ours == theirs
            }
            _ => predicted == actual,
        }
    }
}
