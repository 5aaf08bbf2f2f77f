//! A library outside this process: whether it is installed, and how its functions become subjects.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::OnceLock;

use pctcheck::subject::{Launch, build};
use pctcheck::{Error, Result, Subject};

use crate::Spec;
use crate::promise::Promise;

/// The end of the comment line in an adapter that is replaced by its table of functions.
const TABLE_MARKER: &str = "FUNCTIONS";

/// A function's name, what its documentation promises, and its call as an expression over `x`.
pub type Function = (&'static str, Promise, &'static str);

/// One library of one language.
pub struct Runtime {
    /// The language, which also starts the names of its subjects.
    pub language: &'static str,
    /// The programs that must be on PATH.
    pub programs: &'static [&'static str],
    /// How to get it.
    pub install: &'static str,
    pub functions: fn() -> Vec<Function>,
    pub harness: Harness,
}

/// How a runtime's functions are called.
pub enum Harness {
    /// By the library's own adapter for this expression.
    OneLiner(fn(&str) -> Spec),
    /// By an adapter of this crate, which takes the function's name as its argument.
    Adapter(&'static Adapter),
}

pub struct Adapter {
    /// Its file's name and text, then those of any other file that the build needs.
    pub files: &'static [(&'static str, &'static str)],
    /// An entry of its table of functions, from a name and a call.
    pub entry: fn(&str, &str) -> String,
    /// How it is compiled, if it is.
    pub compiler: Option<&'static Compiler>,
    /// How to start it, given its folder.
    pub launch: fn(&Path) -> Launch,
}

impl Adapter {
    /// Its source for these functions, each a name and a call.
    pub fn source<'a>(&self, functions: impl Iterator<Item = (&'a str, &'a str)>) -> String {
        let table = Vec::from_iter(functions.map(|(name, call)| (self.entry)(name, call))).join("\n");
        let lines = self.files[0].1.lines();
        Vec::from_iter(lines.map(|line| if line.ends_with(TABLE_MARKER) { &table } else { line })).join("\n")
    }
}

pub struct Compiler {
    /// Commands whose output names the toolchain, so that a new one builds afresh.
    probes: fn() -> Vec<Launch>,
    /// The command that builds the adapter in the current folder, given the probes' output.
    build: fn(&str) -> Result<Launch>,
    /// Whether only the probes can tell that all of it is installed.
    comes_in_parts: bool,
    toolchain: OnceLock<Result<String>>,
}

impl Compiler {
    pub const fn new(probes: fn() -> Vec<Launch>, build: fn(&str) -> Result<Launch>) -> Self {
        Self { probes, build, comes_in_parts: false, toolchain: OnceLock::new() }
    }

    /// One whose programs can be there without its headers or its SDK. A probe then fails or prints nothing.
    pub const fn in_parts(probes: fn() -> Vec<Launch>, build: fn(&str) -> Result<Launch>) -> Self {
        Self { probes, build, comes_in_parts: true, toolchain: OnceLock::new() }
    }

    fn toolchain(&self) -> Result<String> {
        self.toolchain.get_or_init(|| (self.probes)().iter().map(build::run).collect()).clone()
    }

    fn lacks_a_part(&self) -> bool {
        self.comes_in_parts && !self.toolchain().is_ok_and(|output| !output.trim().is_empty())
    }
}

/// `launch` with further environment variables.
pub fn with_env(launch: Launch, variables: &[(&str, &str)]) -> Launch {
    Launch { env: variables.iter().map(|&(name, value)| (name.into(), value.into())).collect(), ..launch }
}

/// A program and its first arguments, then a path.
pub fn with_path(words: &[&str], path: &Path) -> Launch {
    Launch::new(words.iter().map(OsStr::new).chain([path.as_os_str()]))
}

impl Runtime {
    pub fn subjects(&'static self) -> impl Iterator<Item = Subject> {
        (self.functions)().into_iter().map(move |(function, promise, call)| {
            let name = format!("{}/{function}", self.language);
            promise.subject(|profile| match self.harness {
                Harness::OneLiner(spec) => {
                    spec(call).subject(Some(&name), profile).expect("the spec has one expression")
                }
                Harness::Adapter(adapter) => {
                    Subject::program(name, self.language, profile, move |_| self.prepare(adapter, function))
                }
            })
        })
    }

    /// Whether `subject` is one of its subjects.
    pub fn runs(&self, subject: &Subject) -> bool {
        subject.name.split_once('/').is_some_and(|(language, name)| {
            language == self.language && (self.functions)().iter().any(|function| function.0 == name)
        })
    }

    /// How to get it, if this machine lacks it.
    pub fn missing(&self) -> Option<String> {
        let complete = || match self.harness {
            Harness::Adapter(Adapter { compiler: Some(compiler), .. }) => !compiler.lacks_a_part(),
            _ => true,
        };
        let present = self.programs.iter().all(|program| which::which(program).is_ok()) && complete();
        (!present).then(|| self.install.into())
    }

    fn prepare(&self, adapter: &Adapter, function: &str) -> Result<Launch> {
        if let Some(how) = self.missing() {
            return Err(Error::new("its runtime is missing").hint(how));
        }
        let source = adapter.source((self.functions)().into_iter().map(|(name, _, call)| (name, call)));
        let mut files = adapter.files.to_vec();
        files[0].1 = &source;
        let toolchain = adapter.compiler.map(Compiler::toolchain).transpose()?.unwrap_or_default();
        let folder = build::cached(self.language, &toolchain, &files, |folder| match adapter.compiler {
            Some(compiler) => {
                build::run(&Launch { folder: Some(folder.into()), ..(compiler.build)(&toolchain)? }).map(drop)
            }
            None => Ok(()),
        })?;
        let mut launch = (adapter.launch)(&folder);
        launch.command.push(function.into());
        Ok(launch)
    }
}
