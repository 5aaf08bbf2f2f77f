//! A library outside this process: whether it is installed, and how its functions become subjects.

use std::path::Path;
use std::sync::OnceLock;

use pctcheck::subject::{Launch, Spec, build};
use pctcheck::{Error, Result, Subject};

use crate::promise::Promise;

/// The line of an adapter that is replaced by its table of functions.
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

pub struct Compiler {
    /// A command whose output names the toolchain. If it fails or prints nothing, the runtime is incomplete.
    probe: fn() -> Launch,
    /// The command that builds the adapter in the current folder.
    build: fn() -> Result<Launch>,
    toolchain: OnceLock<Option<String>>,
}

impl Compiler {
    pub const fn new(probe: fn() -> Launch, build: fn() -> Result<Launch>) -> Self {
        Self { probe, build, toolchain: OnceLock::new() }
    }

    fn toolchain(&self) -> Option<&str> {
        let probe = || build::run(&(self.probe)()).ok().filter(|output| !output.trim().is_empty());
        self.toolchain.get_or_init(probe).as_deref()
    }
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
            Harness::Adapter(Adapter { compiler: Some(compiler), .. }) => compiler.toolchain().is_some(),
            _ => true,
        };
        let present = self.programs.iter().all(|program| which::which(program).is_ok()) && complete();
        (!present).then(|| self.install.into())
    }

    fn prepare(&self, adapter: &Adapter, function: &str) -> Result<Launch> {
        if let Some(how) = self.missing() {
            return Err(Error::new("its runtime is missing").hint(how));
        }
        let source = self.source(adapter);
        let mut files = adapter.files.to_vec();
        files[0].1 = &source;
        let toolchain = adapter.compiler.and_then(Compiler::toolchain).unwrap_or_default();
        let folder = build::cached(self.language, toolchain, &files, |folder| match adapter.compiler {
            Some(compiler) => {
                build::run(&Launch { folder: Some(folder.into()), ..(compiler.build)()? }).map(drop)
            }
            None => Ok(()),
        })?;
        let mut launch = (adapter.launch)(&folder);
        launch.command.push(function.into());
        Ok(launch)
    }

    fn source(&self, adapter: &Adapter) -> String {
        let entries = (self.functions)().into_iter().map(|(name, _, call)| (adapter.entry)(name, call));
        let table = Vec::from_iter(entries).join("\n");
        let lines = adapter.files[0].1.lines();
        Vec::from_iter(lines.map(|line| if line.ends_with(TABLE_MARKER) { &table } else { line })).join("\n")
    }
}
