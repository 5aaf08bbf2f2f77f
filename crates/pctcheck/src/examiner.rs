//! A running subject together with its profile: asks, and judges the answers.

use crate::finding::Example;
use crate::language::is_stack_overflow;
use crate::subject::Session;
use crate::value::show;
use crate::value::{Strings, Value};
use crate::{Error, Level, Profile, Result, Subject, Verdict};

/// No runtime has a stack so small that fewer bytes fill it.
const LEAST_OVERFLOW: usize = 128;

/// One input, its settled answer and the verdict.
#[derive(Debug, Clone)]
pub struct Case {
    /// The input. Pairs are flat.
    pub input: Vec<u8>,
    /// What the subject answered.
    pub answer: Value,
    /// What the profile says of that.
    pub verdict: Verdict,
}

impl Case {
    /// Whether the answer departs from the profile.
    pub fn is_wrong(&self) -> bool {
        matches!(self.verdict, Verdict::Wrong(_))
    }

    /// Whether it is a stack overflow that its length may explain, and not endless recursion.
    pub(crate) fn fills_the_stack(&self) -> bool {
        self.input.len() >= LEAST_OVERFLOW
            && matches!(&self.answer, Value::Error(text) | Value::Fault(text) if is_stack_overflow(text))
    }
}

/// A subject that has started and passed on plain letters.
pub struct Examiner {
    pub(crate) session: Box<dyn Session>,
    /// What it judges by.
    pub profile: Profile,
    /// What the subject's strings can hold.
    pub strings: Strings,
    /// Whether its answers are known to depend on earlier calls.
    pub(crate) has_state: bool,
}

impl Examiner {
    /// Starts `subject`. Fails if it is not set up right.
    pub fn start(subject: &Subject) -> Result<Self> {
        subject.profile.require_room()?;
        let session = subject.start_judged().map_err(|error| subject.languages.with_hint(error))?;
        let profile = subject.profile.clone().in_languages(subject.languages.narrowed_by(session.version()));
        let profile = profile.limited_to(session.longest_input());
        let mut examiner = Self { strings: session.strings(), session, profile, has_state: false };
        examiner.try_plain_letters()?;
        Ok(examiner)
    }

    fn try_plain_letters(&mut self) -> Result<()> {
        let frame = self.profile.frame();
        let inputs = [&b"abc"[..], b"x"].map(|letters| frame.value(letters));
        let Some(case) = self.ask(inputs.into_iter().find(|input| self.admits(input)))?.pop() else {
            return Err(Error::new("its contract withholds even plain letters, so no case can run"));
        };
        let (expected, actual) = self.sides(&case);
        let unusable = |side: &Value| matches!(side, Value::Error(_) | Value::Fault(_) | Value::Other(_));
        // Escaping every letter is a real departure, and no sign of a wrong call.
        let is_escaped = expected.data().zip(actual.data()).is_some_and(|(a, b)| *pct_codec::decode(b) == *a);
        let wrong = case.verdict == Verdict::Wrong(Level::Must) && !is_escaped;
        let shown = if unusable(&actual) || !unusable(&expected) { &actual } else { &expected };
        if !wrong && !unusable(shown) {
            return Ok(());
        }
        let is_uncalled = matches!(shown, Value::Other(kind) if kind == "function");
        let (input, shown) = (show::value(&self.value(&case.input)), show::value(shown));
        let instead = if unusable(&expected) || expected == actual {
            String::new()
        } else {
            format!(", not {}", show::value(&expected))
        };
        let error = self.profile.languages().with_hint(Error::new(format!(
            "it fails on plain letters, so it is not set up right: {input} gives {shown}{instead}"
        )));
        Err(match () {
            () if is_uncalled => error.hint("the expression must call the function on `x`"),
            () if error.hint.is_some() || instead.is_empty() => error,
            () => {
                error.hint("check the expression and the profile; `pctcheck identify` names the nearest one")
            }
        })
    }

    /// Whether `input` is one that the subject is asked.
    pub fn admits(&self, input: &[u8]) -> bool {
        self.profile.covers(input, self.strings) && !self.profile.withholds(input)
    }

    /// Passes the index, answer and verdict of each admitted input to `each`. Stops after a fatal answer.
    pub fn examine(&mut self, inputs: &[Vec<u8>], each: impl FnMut(usize, Value, Verdict)) -> Result<()> {
        self.examine_raw(inputs, |_, _| {}, each)
    }

    /// The same, and `raw` sees each answer before it is classified.
    pub(crate) fn examine_raw(
        &mut self,
        inputs: &[Vec<u8>],
        mut raw: impl FnMut(usize, &Value),
        mut each: impl FnMut(usize, Value, Verdict),
    ) -> Result<()> {
        let mut index = 0;
        self.session.call(inputs, &mut |mut answer| {
            self.profile.flatten(&mut answer);
            raw(index, &answer);
            self.profile.classify(&mut answer);
            let verdict = self.profile.judge(&inputs[index], self.strings, &answer);
            each(index, answer, verdict);
            index += 1;
        })
    }

    /// The case of one input, from a fresh start if answers depend on earlier calls.
    pub(crate) fn ask_alone(&mut self, input: Vec<u8>) -> Result<Option<Case>> {
        if self.has_state {
            self.session.reset();
        }
        Ok(self.ask([input])?.pop())
    }

    /// Whether `input`, asked alone, gets `answer`.
    pub(crate) fn answers_alone(&mut self, input: &Value, answer: &Value) -> Result<bool> {
        let Some(input) = self.input(input) else { return Ok(false) };
        Ok(self.ask_alone(input)?.is_some_and(|case| self.sides(&case).1 == *answer))
    }

    /// The cases of those `inputs` that it admits, up to the first fatal one.
    pub fn ask(&mut self, inputs: impl IntoIterator<Item = Vec<u8>>) -> Result<Vec<Case>> {
        let inputs: Vec<_> = inputs.into_iter().filter(|input| self.admits(input)).collect();
        let mut outcomes = Vec::with_capacity(inputs.len());
        self.examine(&inputs, |_, answer, verdict| outcomes.push((answer, verdict)))?;
        Ok(inputs
            .into_iter()
            .zip(outcomes)
            .map(|(input, (answer, verdict))| Case { input, answer, verdict })
            .collect())
    }

    /// The wrong cases among those `inputs` that it admits. The reference runs first and the subject last, and
    /// the usual answer costs one comparison.
    pub(crate) fn wrong_among(&mut self, mut inputs: Vec<Vec<u8>>) -> Result<Vec<Case>> {
        inputs.retain(|input| self.admits(input));
        let Self { session, profile, strings, .. } = self;
        let usual = Vec::from_iter(inputs.iter().map(|input| profile.answer(input, *strings)));
        let (mut asked, mut wrong) = (inputs.iter().zip(usual), Vec::new());
        session.call(&inputs, &mut |mut answer| {
            if let Some((input, _)) = asked.next().filter(|(_, usual)| *usual != answer) {
                profile.settle(&mut answer);
                let verdict = profile.judge(input, *strings, &answer);
                wrong.extend(Some(Case { input: input.clone(), answer, verdict }).filter(Case::is_wrong));
            }
        })?;
        Ok(wrong)
    }

    /// `input` as the value that reports show.
    pub fn value(&self, input: &[u8]) -> Value {
        self.strings.value(self.profile.takes(), input)
    }

    /// The input that a stored value stands for, if it is one that the subject is asked.
    pub fn input(&self, value: &Value) -> Option<Vec<u8>> {
        self.strings.input(self.profile.takes(), value).filter(|input| self.admits(input))
    }

    /// A case as reports show it.
    pub fn example(&self, case: &Case) -> Example {
        let (expected, actual) = self.sides(case);
        Example { input: self.value(&case.input), expected, actual }
    }

    /// The expected and the actual answer of a case.
    pub fn sides(&self, case: &Case) -> (Value, Value) {
        self.profile.sides(&case.input, self.strings, &case.answer)
    }
}
