//! What pctcheck needs to know of one way to run a function: a language, a browser or a command.

use pctcheck::subject::{Launch, Program};
use pctcheck::value::Takes;
use pctcheck::{Language, Profile, Result, Subject, Value};

use crate::Spec;
use crate::builtin::Library;
use crate::exports::Packages;
use crate::spec::first_installed;

/// The words for a runtime on the command line and in pctcheck.toml.
pub struct About {
    /// The flag and the key that hold the code.
    pub key: &'static str,
    /// What that code is.
    pub help: &'static str,
    /// The usual names of the program that runs or builds it. The first that is on PATH is taken.
    pub programs: &'static [&'static str],
    /// The flags and keys that only it has.
    pub settings: &'static [Setting],
    /// How its errors are read. Without one, as the adapter's greeting says.
    pub language: Option<&'static Language>,
}

/// A flag and a key that holds any number of strings.
pub struct Setting {
    /// Its name.
    pub key: &'static str,
    /// What help calls its value.
    pub value_name: &'static str,
    /// What it is for.
    pub help: &'static str,
}

/// One way to run a function.
pub trait Runtime: Sync {
    /// Its flags and its errors.
    fn about(&self) -> &'static About;

    /// The program that runs or builds a subject which names no interpreter.
    fn usual_program(&self) -> String {
        first_installed(self.about().programs).into()
    }

    /// Builds the adapter of `spec` if need be, and says how to start it.
    fn launch(&self, spec: &Spec, takes: Takes) -> Result<Launch>;

    /// Whether what it launches is a server, and no adapter.
    fn is_a_server(&self) -> bool {
        false
    }

    /// `spec` as an HTTP client: its result is awaited and dropped, and `url` is the variable UPSTREAM.
    fn as_client(&self, spec: &Spec) -> Spec {
        spec.clone()
    }

    /// The source of that adapter, if it is one file that `--exec` can run.
    fn adapter(&self, _spec: &Spec, _takes: Takes) -> Option<String> {
        None
    }

    /// Fits the `subject` of `spec` to what it can do, or refuses it.
    fn adjust(&self, _spec: &Spec, subject: Subject) -> Result<Subject> {
        Ok(subject)
    }

    /// Its libraries in the survey.
    fn builtin(&self) -> &'static [Library] {
        &[]
    }

    /// How `pctcheck init` finds its functions, if it can.
    fn packages(&self) -> Option<&'static dyn Packages> {
        None
    }

    /// Whether this machine has all that `spec` needs.
    fn is_installed(&self, spec: &Spec) -> bool {
        spec.tool().is_ok_and(|tool| which::which(&tool.command[0]).is_ok())
    }

    /// See [`Source::libraries`](pctcheck::subject::Source::libraries).
    fn libraries(&self, _spec: &Spec, _profile: &Profile) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// See [`Source::literals`](pctcheck::subject::Source::literals).
    fn literals(&self, _spec: &Spec, _profile: &Profile) -> Vec<String> {
        Vec::new()
    }

    /// See [`Source::program`](pctcheck::subject::Source::program).
    fn program(&self, _spec: &Spec, _profile: &Profile, _input: &Value) -> Option<Program> {
        None
    }
}
