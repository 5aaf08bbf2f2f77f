//! What a model is without any departure: a profile's own conversion, or in a comparison the first function.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Mutex;

use crate::alphabet::escaped;
use crate::profile::{DECLARED_REJECTION, Layout, Role};
use crate::subject::Session;
use crate::value::{Strings, Value};
use crate::{Profile, Subject};

/// After this many crashes and hangs, the first function of a comparison is asked no more.
const MOST_RESTARTS: usize = 3;
/// How many bytes of its answers are remembered.
const MEMORY: usize = 8 << 20;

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
    bytes: usize,
    /// While the reference looks ahead, the inputs that it will ask about.
    wanted: Option<Vec<Vec<u8>>>,
    restarts: usize,
}

impl Function {
    /// Asks about `inputs`, and remembers the answers. If it breaks down, the check hears of that from its own copy.
    fn ask(&mut self, inputs: &[Vec<u8>], profile: &Profile) {
        if self.bytes > MEMORY {
            (self.answers, self.bytes) = Default::default();
        }
        let mut answers = Vec::new();
        if self.restarts < MOST_RESTARTS {
            self.session = self.session.take().or_else(|| self.subject.start().ok());
            self.session.as_mut().map(|session| session.call(inputs, &mut |it| answers.push(it)));
            self.restarts += usize::from(answers.last().is_none_or(Value::is_fatal));
        }
        for (input, mut answer) in inputs.iter().zip(answers) {
            profile.settle_side(&mut answer);
            self.bytes += 100 + input.len() + answer.size();
            self.answers.insert(input.clone(), answer);
        }
    }
}

impl Reference {
    /// That of `profile`, or in a comparison the `first` function as a whole.
    pub fn new(profile: &Profile, strings: Strings, first: &Subject) -> Self {
        let function = profile.is_comparison().then(|| {
            let (session, answers, bytes, wanted, restarts) = Default::default();
            Mutex::new(Function { subject: first.clone(), session, answers, bytes, wanted, restarts })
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
        let may_ask = self.strings.holds(self.profile.takes(), field) && !self.profile.withholds(field);
        match &mut function.wanted {
            _ if !may_ask || function.answers.contains_key(field) => {}
            Some(wanted) => wanted.push(field.into()),
            None => function.ask(&[field.into()], &self.profile),
        }
        function.answers.get(field).cloned().unwrap_or_else(|| Value::Other("unasked".into()))
    }

    /// What becomes of plain `letters`, which an encoder's contract may have escaped.
    pub fn written<'a>(&self, letters: &'a [u8]) -> Cow<'a, [u8]> {
        let escapes = self.profile.contract().escapes.as_bytes();
        if escapes.iter().any(|byte| letters.contains(byte)) && !self.is_a_function() {
            let one = |byte: &u8| if escapes.contains(byte) { escaped([*byte]) } else { vec![*byte] };
            return letters.iter().flat_map(one).collect();
        }
        letters.into()
    }

    /// If it is a function, asks it in one batch about all that `predictions` will need.
    pub fn look_ahead(&self, predictions: impl FnOnce()) {
        let Some(function) = &self.function else { return };
        let function = || function.lock().expect("no holder panics");
        function().wanted = Some(Vec::new());
        predictions();
        let wanted = function().wanted.take().filter(|wanted| !wanted.is_empty());
        wanted.into_iter().for_each(|wanted| function().ask(&wanted, &self.profile));
    }

    /// Whether a model's answer is the one that the function gave, as far as the profile looks at it.
    pub fn agrees(&self, predicted: &Value, actual: &Value) -> bool {
        match (predicted, actual) {
            (Value::Fault(_), _) | (_, Value::Fault(_)) => predicted == actual,
            _ if self.profile.allows_any_answer() => true,
            (Value::Error(class), Value::Error(_))
                if self.profile.is_comparison() || class == DECLARED_REJECTION =>
            {
                true
            }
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
