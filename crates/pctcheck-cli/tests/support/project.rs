//! A folder with a pctcheck.toml, in which the binary runs.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{Outcome, need, pctcheck};

/// Text that means something in HTML, XML, Markdown and workflow commands.
pub const MARKUP: &str =
    "<img src=x onerror=alert(1)></script>]]>`a`|\\|@octocat *b* [c](d) ::error::,%0A ##[error]";

/// The same as plain text shows it, where a CI runner could be reading.
pub fn inert_markup() -> String {
    MARKUP.replace("##[", "##\\x5B")
}

pub struct Project(tempfile::TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A project of JavaScript subjects, each a name, a profile and an expression. Each takes three lines.
    pub fn of(subjects: &[(&str, &str, &str)]) -> Option<Self> {
        need("node")?;
        let project = Self::empty();
        project.declare(subjects);
        Some(project)
    }

    /// A project whose encoder has markup in its name, and answers `!` with markup and control characters.
    pub fn with_markup() -> Option<Self> {
        let answer = serde_json::to_string(&format!("{MARKUP}\n::error::x\0\u{1B}[31m\u{FFFF}")).unwrap();
        let encoder = format!("encodeURIComponent(x).replaceAll('!', {answer} + '\\ud800')");
        let decoder = format!("decodeURIComponent(x).replaceAll('+', {answer})");
        let broken = format!("{{toString() {{ throw new Error({answer}) }}}} + x");
        Self::of(&[
            (MARKUP, "ecma/encodeURIComponent", &encoder),
            (&format!("decoder {MARKUP}"), "ecma/decodeURIComponent", &decoder),
            (&format!("broken {MARKUP}"), "ecma/encodeURIComponent", &broken),
        ])
    }

    pub fn declare(&self, subjects: &[(&str, &str, &str)]) {
        let quoted = |text: &str| serde_json::to_string(text).unwrap();
        let section = |(name, profile, code): &(&str, &str, &str)| {
            format!("[subjects.{}]\nprofile = {}\nnode = {}\n", quoted(name), quoted(profile), quoted(code))
        };
        fs::write(self.path().join("pctcheck.toml"), subjects.iter().map(section).collect::<String>())
            .unwrap();
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// pctcheck in `folder` of the project, which stands for a workflow's checkout.
    pub fn command(&self, folder: &str, arguments: &[&str]) -> Command {
        let folder = self.path().join(folder);
        fs::create_dir_all(&folder).unwrap();
        let mut command = pctcheck();
        command.args(arguments).current_dir(folder).env("GITHUB_WORKSPACE", self.path());
        command
    }

    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(folder, arguments))
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.run_in(".", arguments)
    }

    /// A quick check of all its subjects.
    pub fn check(&self, format: &str, more: &[&str]) -> Outcome {
        self.run(&[&["check", "--depth", "quick", "--format", format], more].concat())
    }
}

/// Leaves `! ' ( ) *` raw, which is a `must`.
pub const LEAVES_MARKS: (&str, &str, &str) = ("marks", "rfc3986/unreserved", "encodeURIComponent(x)");

/// Escapes `~`, which is only a `should`.
pub const ESCAPES_TILDE: (&str, &str, &str) =
    ("tilde", "rfc3986/query-value", "encodeURIComponent(x).replaceAll('~', '%7E')");
