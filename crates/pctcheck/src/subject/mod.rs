//! Subjects: functions under test, in this process or behind an adapter.

mod adapter;
pub mod build;
mod compose;
mod launch;
mod process;
mod protocol;
mod running;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::Serialize;

pub use self::launch::{Bridge, Channel, Launch};
pub use self::protocol::parse_reply;
pub use self::running::Running;
use crate::value::answer::catching_panics;
use crate::value::{IntoValue, Strings, Takes, Value, pairs, wtf8};
use crate::{Error, Languages, Profile, Result};

/// How long one short input may take before it counts as a hang.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(3);

/// How long a subject with this `timeout` may take to start, and to load what it needs for its first answer.
pub fn start_patience(timeout: Duration) -> Duration {
    (5 * timeout).max(Duration::from_secs(15))
}

/// Hears how many more answers a subject has given, and says whether to go on asking. If not, the call ends
/// with an error.
pub type Watch = Arc<dyn Fn(usize) -> bool + Send + Sync>;

/// How a subject stands to its profile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    /// Its documentation claims the profile, so a finding is a fault.
    Conforms,
    /// Its documentation names no standard or documents the difference, so a finding is only a difference.
    Nearest,
}

/// What can be told of a function from the code that calls it.
pub trait Source: Send + Sync {
    /// The libraries that the code names, each with the version that a check under `profile` runs, if that can be found.
    fn libraries(&self, profile: &Profile) -> Vec<String>;

    /// The setup and the expression.
    fn code(&self) -> String;

    /// The literals of the code that it calls, and samples of its regular expressions. The likeliest come first.
    fn literals(&self, profile: &Profile) -> Vec<String>;

    /// A program that needs no pctcheck, and prints the answer to `input` that `profile` judges.
    fn program(&self, profile: &Profile, input: &Value) -> Option<Program>;
}

/// A few lines of code.
pub struct Program {
    /// Its language, as a Markdown code block names it.
    pub language: &'static str,
    /// The lines.
    pub text: String,
}

/// One line of an exchange over HTTP.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Step {
    /// What it is, such as `request` or `status`.
    pub label: &'static str,
    /// The line.
    pub text: String,
}

impl Step {
    /// Its text, safe for a terminal. A command keeps its backslashes.
    pub fn shown(&self) -> String {
        crate::value::show::lines(&self.text).replace('\n', "\\n")
    }
}

/// When further copies of a subject are started.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Copies {
    /// As soon as there is work for them.
    Freely,
    /// Only in a long run, because a start takes about a second.
    Reluctantly,
    /// Never: two could get in each other's way.
    Never,
}

/// One function under test, with the profile that it claims.
#[derive(Clone)]
pub struct Subject {
    /// The name in reports and baselines.
    pub name: String,
    /// Its language, in lower case.
    pub language: String,
    /// What its errors are read by. Of several, its adapter's greeting may name one.
    pub languages: Languages,
    /// The library's release. Reports add what the adapter says of its runtime.
    pub version: String,
    /// What it is judged by.
    pub profile: Profile,
    /// How it stands to the profile.
    pub claim: Claim,
    /// How long one short input may take.
    pub timeout: Duration,
    /// When further copies of it are started.
    pub copies: Copies,
    /// The arguments of `pctcheck check` that select it. Empty means its name.
    pub arguments: Vec<String>,
    /// The code that calls it, where that is known.
    pub source: Option<Arc<dyn Source>>,
    /// Words that the function may treat specially, besides the literals of its source.
    pub dictionary: Vec<Vec<u8>>,
    target: Target,
    watch: Watch,
}

type Function = Arc<dyn Fn(&[u8]) -> Value + Send + Sync>;
type Start = Arc<dyn Fn(&Subject) -> Result<Box<dyn Session>> + Send + Sync>;

#[derive(Clone)]
enum Target {
    Function(Takes, Strings, Function),
    Outside(Start),
    Both(Arc<(Subject, Subject)>),
}

/// A running subject.
pub trait Session: Send {
    /// What its strings can hold.
    fn strings(&self) -> Strings;

    /// What its adapter says of itself.
    fn version(&self) -> &str {
        ""
    }

    /// Passes the answer to each input to `each`, in order. Stops after an answer that [`Value::is_fatal`].
    fn call(&mut self, inputs: &[Vec<u8>], each: &mut dyn FnMut(Value)) -> Result<()>;

    /// A clock that runs while it computes, if there is one. It may start anew after a crash.
    fn cpu_time(&self) -> Option<Duration> {
        None
    }

    /// The most bytes that it was found to take in an input. Longer ones are withheld.
    fn longest_input(&self) -> Option<usize> {
        None
    }

    /// What goes over the wire for `input`, if it is reached over HTTP. One that `is_fatal` is not sent again.
    fn exchange(&mut self, _input: &[u8], _is_fatal: bool) -> Result<Vec<Step>> {
        Ok(Vec::new())
    }

    /// Makes it forget earlier calls, where that can be done.
    fn reset(&mut self) {}

    /// While `is_impatient`, it gives up on an answer much sooner.
    fn shorten_timeout(&mut self, _is_impatient: bool) {}
}

impl Subject {
    fn new(name: impl Into<String>, language: &str, profile: Profile, target: Target) -> Self {
        Self {
            name: name.into(),
            language: language.into(),
            languages: Languages::default(),
            version: String::new(),
            profile,
            claim: Claim::Conforms,
            timeout: DEFAULT_TIMEOUT,
            copies: Copies::Freely,
            arguments: Vec::new(),
            source: None,
            dictionary: Vec::new(),
            target,
            watch: Arc::new(|_| true),
        }
    }

    /// A Rust function of text. Where its result borrows or is an iterator, wrap it in [`answer!`](crate::answer).
    pub fn text<R: IntoValue>(
        name: impl Into<String>,
        profile: Profile,
        function: impl Fn(&str) -> R + Send + Sync + 'static,
    ) -> Self {
        let call = move |input: &[u8]| function(as_text(input)).into_value();
        Self::new(name, "rust", profile, Target::Function(Takes::Text, Strings::Utf8, Arc::new(call)))
    }

    /// A Rust function of bytes.
    pub fn bytes<R: IntoValue>(
        name: impl Into<String>,
        profile: Profile,
        function: impl Fn(&[u8]) -> R + Send + Sync + 'static,
    ) -> Self {
        let call = move |input: &[u8]| function(input).into_value();
        Self::new(name, "rust", profile, Target::Function(Takes::Text, Strings::Bytes, Arc::new(call)))
    }

    /// A Rust function of names and values.
    pub fn pairs<R: IntoValue>(
        name: impl Into<String>,
        profile: Profile,
        function: impl Fn(&[(&str, &str)]) -> R + Send + Sync + 'static,
    ) -> Self {
        let call = move |input: &[u8]| {
            let pairs: Vec<_> =
                pairs::split(input).map(|(name, value)| (as_text(name), as_text(value))).collect();
            function(&pairs).into_value()
        };
        Self::new(name, "rust", profile, Target::Function(Takes::Pairs, Strings::Utf8, Arc::new(call)))
    }

    /// The reference codec under `profile`.
    pub fn reference(name: impl Into<String>, profile: Profile, strings: Strings) -> Self {
        let oracle = profile.clone();
        let target =
            Target::Function(profile.takes(), strings, Arc::new(move |input| oracle.answer(input, strings)));
        Self::new(name, "rust", profile, target)
    }

    /// A program that speaks the adapter protocol. `prepare` builds it if need be, once, and says how to start it.
    pub fn program(
        name: impl Into<String>,
        language: &str,
        profile: Profile,
        prepare: impl Fn(Takes) -> Result<Launch> + Send + Sync + 'static,
    ) -> Self {
        let prepared = [OnceLock::new(), OnceLock::new()];
        Self::outside(name, language, profile, move |subject| {
            let takes = subject.profile.takes();
            let launch = prepared[takes as usize].get_or_init(|| prepare(takes)).clone()?;
            Ok(Box::new(adapter::Adapter::start(launch, takes, subject.timeout, subject.watch.clone())?))
        })
    }

    /// Anything outside this process that can `start` a session. That session heeds the subject's [`Self::watch`].
    pub fn outside(
        name: impl Into<String>,
        language: &str,
        profile: Profile,
        start: impl Fn(&Self) -> Result<Box<dyn Session>> + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, language, profile, Target::Outside(Arc::new(start)))
    }

    /// What hears of its answers.
    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    /// `other` held against this subject, with no standard in between.
    pub fn against(self, other: Self) -> Result<Self> {
        if self.profile.takes() != other.profile.takes() {
            return Err(Error::new(format!("only one of {} and {} takes pairs", self.name, other.name)));
        }
        if self.profile.hop() != other.profile.hop() {
            return Err(Error::new(format!(
                "{} and {} are not reached in the same way",
                self.name, other.name
            ))
            .hint("give both the same http/ profile"));
        }
        let name = format!("{} against {}", other.name, self.name);
        let (language, profile) = (other.language.clone(), self.profile.clone().comparing());
        Ok(Self {
            claim: Claim::Nearest,
            copies: if other.copies == Copies::Never { other.copies } else { self.copies },
            languages: self.languages.iter().chain(other.languages.iter()).collect(),
            ..Self::new(name, &language, profile, Target::Both(Arc::new((self, other))))
        })
    }

    /// The same subject, whose answers `watch` hears of several times a second.
    pub fn watched(&self, watch: Watch) -> Self {
        let target = match &self.target {
            Target::Both(both) => {
                let first = watch.clone();
                Target::Both(Arc::new((
                    both.0.watched(Arc::new(move |_| first(0))),
                    both.1.watched(watch.clone()),
                )))
            }
            target => target.clone(),
        };
        Self { target, watch, ..self.clone() }
    }

    /// Its dictionary and the literals of its source.
    pub(crate) fn words(&self) -> Vec<Vec<u8>> {
        let of_one = |part: &Self| {
            let literals = part.source.iter().flat_map(|source| source.literals(&self.profile));
            Vec::from_iter(part.dictionary.iter().cloned().chain(literals.map(String::into_bytes)))
        };
        self.parts().into_iter().flat_map(of_one).collect()
    }

    /// Whether it runs in this process.
    pub fn is_in_process(&self) -> bool {
        self.parts().iter().all(|part| matches!(part.target, Target::Function(..)))
    }

    /// The subjects that a comparison is made of, or else this one.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match &self.target {
            Target::Both(both) => vec![&both.0, &both.1],
            _ => vec![self],
        }
    }

    /// Starts the function itself.
    pub fn start(&self) -> Result<Box<dyn Session>> {
        let takes = self.profile.takes();
        Ok(match &self.target {
            Target::Function(own, strings, function) if *own == takes => {
                Box::new(InProcess(*strings, function.clone(), self.watch.clone()))
            }
            Target::Function(own, ..) => {
                let own = if *own == Takes::Pairs { "pairs" } else { "one string" };
                return Err(Error::new(format!("it takes {own}, which {} does not give", self.profile.id())));
            }
            Target::Outside(start) => start(self)?,
            Target::Both(both) => Box::new(compose::Both::start(&both.0, &both.1)?),
        })
    }

    /// Starts what its profile judges.
    pub(crate) fn start_judged(&self) -> Result<Box<dyn Session>> {
        let session = self.start()?;
        let twice = self.profile.applies_twice() && !matches!(self.target, Target::Both(_));
        Ok(if twice { Box::new(compose::Twice(session)) } else { session })
    }
}

fn as_text(input: &[u8]) -> &str {
    wtf8::as_utf8(input).expect("a subject gets only what its strings hold")
}

struct InProcess(Strings, Function, Watch);

impl Session for InProcess {
    fn strings(&self) -> Strings {
        self.0
    }

    fn call(&mut self, inputs: &[Vec<u8>], each: &mut dyn FnMut(Value)) -> Result<()> {
        for input in inputs {
            each(catching_panics(|| (self.1)(input)));
        }
        heed(&self.2, inputs.len())
    }

    fn cpu_time(&self) -> Option<Duration> {
        crate::os::cpu_time(None)
    }
}

/// Tells `watch` of so many more answers, and fails if the run is to stop.
pub fn heed(watch: &Watch, answers: usize) -> Result<()> {
    if watch(answers) { Ok(()) } else { Err(Error::new("it was interrupted")) }
}
