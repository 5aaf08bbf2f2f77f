//! The survey's functions outside this process. Each is an ordinary one-liner.

use std::sync::OnceLock;

use pctcheck::Subject;

use crate::promise::Promise;
use crate::{RUNTIMES, Runtime, Spec};

/// A function's name, what its documentation promises, and its call as an expression over `x`.
pub type Function = (&'static str, Promise, &'static str);

/// Functions that are called in the same way.
pub struct Library {
    /// What the names of its subjects start with, and what reports give as their language.
    group: &'static str,
    /// How to get it.
    install: &'static str,
    /// Adds all but the call to a spec.
    prepare: fn(&mut Spec),
    functions: fn() -> Vec<Function>,
    is_installed: OnceLock<bool>,
}

impl Library {
    pub const fn new(
        group: &'static str,
        install: &'static str,
        prepare: fn(&mut Spec),
        functions: fn() -> Vec<Function>,
    ) -> Self {
        Self { group, install, prepare, functions, is_installed: OnceLock::new() }
    }

    fn spec(&self, runtime: &'static dyn Runtime, call: &str) -> Spec {
        let mut spec = Spec { ignores_the_project: true, ..Spec::new(runtime, call) };
        (self.prepare)(&mut spec);
        spec
    }
}

fn libraries() -> impl Iterator<Item = (&'static dyn Runtime, &'static Library)> {
    RUNTIMES.iter().flat_map(|&runtime| runtime.builtin().iter().map(move |library| (runtime, library)))
}

pub fn subjects() -> impl Iterator<Item = Subject> {
    libraries().flat_map(|(runtime, library)| {
        (library.functions)().into_iter().map(move |(function, promise, call)| {
            let (name, spec) = (format!("{}/{function}", library.group), library.spec(runtime, call));
            let mut subject =
                promise.subject(|profile| spec.subject(Some(&name), profile).expect("it has a call"));
            subject.language = library.group.into();
            subject
        })
    })
}

/// How to get what the subject with this `name` needs, if this machine lacks it.
pub fn missing(name: &str) -> Option<&'static str> {
    let (group, function) = name.split_once('/')?;
    let has_it =
        |library: &Library| library.group == group && (library.functions)().iter().any(|it| it.0 == function);
    let (runtime, library) = libraries().find(|(_, library)| has_it(library))?;
    let is_installed = library.is_installed.get_or_init(|| runtime.is_installed(&library.spec(runtime, "")));
    (!is_installed).then_some(library.install)
}

/// What the survey sets up for `runtime`, if that is only the language's own URL library.
pub fn usual_setup(runtime: &'static dyn Runtime) -> String {
    let mut specs = runtime.builtin().iter().map(|library| library.spec(runtime, ""));
    specs.find(|spec| spec.settings.is_empty()).map(|spec| spec.setup).unwrap_or_default()
}
