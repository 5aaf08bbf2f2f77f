//! A subject as a user describes it, on the command line or in pctcheck.toml.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pctcheck::files::io_error;
use pctcheck::subject::{Channel, Launch, Program, Source};
use pctcheck::value::Takes;
use pctcheck::{Error, Profile, Result, Subject, Value};

use crate::{RUNTIMES, Runtime, builtin, http};

/// Where a function is and how to call it.
#[derive(Clone)]
pub struct Spec {
    /// What runs it.
    pub runtime: &'static dyn Runtime,
    /// An expression over `x`, or a command.
    pub code: String,
    /// Code that runs before the expression.
    pub setup: String,
    /// Whether `x` is bytes rather than text.
    pub bytes: bool,
    /// A command in place of the runtime's usual program.
    pub interpreter: Option<String>,
    /// Further variables, each as `NAME=VALUE`.
    pub env: Vec<String>,
    /// Where it runs and what its paths are relative to, if not the current folder.
    pub folder: Option<PathBuf>,
    /// Under an http/ profile, the target with `{}` for the input.
    pub route: Option<String>,
    /// The values of the runtime's own settings.
    pub settings: BTreeMap<&'static str, Vec<String>>,
    /// Whether the modules and dependencies of a project in its folder are left out.
    pub ignores_the_project: bool,
}

/// The words of a command with a shell's quoting, and nothing else of a shell.
pub fn words(line: &str) -> Result<Vec<String>> {
    shlex::split(line).ok_or_else(|| Error::new(format!("`{line}` has a quote that is not closed")))
}

impl Spec {
    /// `code` with nothing else.
    pub fn new(runtime: &'static dyn Runtime, code: &str) -> Self {
        let (setup, bytes, interpreter, env, folder, settings, ignores_the_project) = Default::default();
        Self {
            runtime,
            code: code.into(),
            setup,
            bytes,
            interpreter,
            env,
            folder,
            route: None,
            settings,
            ignores_the_project,
        }
    }

    /// The subject, named after its code unless it has a `name`.
    pub fn subject(&self, name: Option<&str>, profile: Profile) -> Result<Subject> {
        let (about, spec) = (self.runtime.about(), self.clone());
        if self.expression().is_empty() {
            return Err(Error::new(format!("`{}` is empty", about.key)));
        }
        if profile.hop().is_some() || self.runtime.is_a_server() || self.route.is_some() {
            return http::subject(self, name.unwrap_or(&self.code), profile);
        }
        let mut subject = Subject::program(name.unwrap_or(&self.code), about.key, profile, move |takes| {
            spec.absolute_folder().and_then(|_| spec.runtime.launch(&spec, takes))
        });
        let any = || RUNTIMES.iter().filter_map(|runtime| runtime.about().language).collect();
        subject.languages = about.language.map_or_else(any, |language| [language].into_iter().collect());
        let releases = self.settings.values().flatten().filter(|it| it.contains('@'));
        subject.version = Vec::from_iter(releases.map(String::as_str)).join(", ");
        subject.source = Some(Arc::new(self.clone()));
        self.runtime.adjust(self, subject)
    }

    /// The source of its adapter, for `--exec`. Without a setup, that imports the language's own URL library.
    pub fn adapter(&self, takes: Takes) -> Option<String> {
        let setup =
            if self.setup.is_empty() { builtin::usual_setup(self.runtime) } else { self.setup.clone() };
        self.runtime.adapter(&Self { setup, ..self.clone() }, takes)
    }

    /// The expression of a one-liner, without a semicolon that would make it a statement.
    pub(crate) fn expression(&self) -> &str {
        self.code.trim().trim_end_matches(';')
    }

    pub(crate) fn setting(&self, key: &str) -> &[String] {
        self.settings.get(key).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn absolute_folder(&self) -> Result<PathBuf> {
        let folder = self.folder.as_deref().unwrap_or(Path::new("."));
        folder.read_dir().and_then(|_| std::path::absolute(folder)).map_err(|error| io_error(folder, &error))
    }

    /// The project's file with this name, in its folder or the nearest one above.
    pub(crate) fn nearest(&self, name: &str) -> Option<PathBuf> {
        let folder =
            self.absolute_folder().ok().filter(|_| !self.ignores_the_project)?.canonicalize().ok()?;
        folder.ancestors().map(|folder| folder.join(name)).find(|path| path.exists())
    }

    /// The value of a variable as its program will see it.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        let own = self.env.iter().rev().find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
        own.map(String::from).or_else(|| std::env::var(name).ok()).filter(|value| !value.is_empty())
    }

    /// `command`, in its folder and with its environment.
    pub(crate) fn run(&self, command: Vec<String>) -> Result<Launch> {
        let variable = |given: &String| match given.split_once('=') {
            Some((name, value)) if !name.is_empty() => Ok((name.into(), value.into())),
            _ => Err(Error::new(format!("`{given}` in env is not NAME=VALUE"))),
        };
        let env = self.env.iter().map(variable).collect::<Result<_>>()?;
        let mut launch = Launch { folder: self.folder.clone(), env, ..Launch::new(&command) };
        match command.first() {
            // A compiler may run in yet another folder.
            Some(program)
                if program.contains('/') && (self.folder.is_some() || self.interpreter.is_some()) =>
            {
                launch.command[0] = self.absolute_folder()?.join(program).into()
            }
            Some(_) => {}
            None => return Err(Error::new("the command is empty")),
        }
        Ok(launch)
    }

    /// Its interpreter, or the runtime's usual program.
    pub(crate) fn tool(&self) -> Result<Launch> {
        let usual = || vec![self.runtime.usual_program()];
        self.run(self.interpreter.as_deref().map_or_else(|| Ok(usual()), words)?)
    }

    /// The same on the private channel. An interpreter may be a wrapper, which would not pass that on.
    pub(crate) fn private_tool(&self) -> Result<Launch> {
        let channel = if self.interpreter.is_none() { Channel::Private } else { Channel::Standard };
        Ok(Launch { channel, ..self.tool()? })
    }

    /// A program that was built for it.
    pub(crate) fn built(&self, program: PathBuf) -> Result<Launch> {
        Ok(Launch { command: vec![program.into()], ..self.tool()? })
    }
}

/// The first of `programs` that is on PATH, or else the first.
pub fn first_installed<'a>(programs: &[&'a str]) -> &'a str {
    programs.iter().find(|program| which::which(program).is_ok()).or(programs.first()).unwrap_or(&"")
}

impl Source for Spec {
    fn libraries(&self, profile: &Profile) -> Vec<String> {
        self.runtime.libraries(self, profile).unwrap_or_default()
    }

    fn code(&self) -> String {
        format!("{}\n{}", self.setup, self.code).trim().into()
    }

    fn literals(&self, profile: &Profile) -> Vec<String> {
        self.runtime.literals(self, profile)
    }

    fn program(&self, profile: &Profile, input: &Value) -> Option<Program> {
        self.runtime.program(self, profile, input)
    }
}
