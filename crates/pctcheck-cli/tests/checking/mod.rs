//! `check`, `identify`, `diff` and `fuzz`, run as users run them.

mod baselines;
mod canonical;
mod causes;
mod contracts;
mod faults;
mod files;
mod fuzz;
mod gate;
mod gate_property;
mod http;
mod http_trouble;
mod identify;
mod init;
mod issue_reports;
mod languages;
mod literals;
mod manual;
mod one_input;
mod one_liners;
mod released;
mod rust_projects;
mod shared_keys;
mod sizes;
mod slow;
mod updates;
mod verdicts;
mod wrapped;

use serde_json::Value;

use crate::support::{Outcome, Project, need};

const BASELINE: &str = "pctcheck-baseline.json";
const CALL: &str = "require('./i.js').f(x)";
const QUICK: &[&str] = &["--depth", "quick"];

impl Project {
    /// An empty project, if `program` is installed.
    fn with(program: &str) -> Option<Self> {
        need(program).map(|_| Self::empty())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        pctcheck::files::write_atomically(&self.path().join(name), contents).unwrap();
    }

    /// A project whose one subject, `f`, is a JavaScript `function` under `profile`.
    fn around(profile: &str, function: &str) -> Option<Self> {
        let project = Self::of(&[("f", profile, CALL)])?;
        project.define(function);
        Some(project)
    }

    /// Makes `function` the one that [`CALL`] calls. `E` is encodeURIComponent.
    fn define(&self, function: &str) {
        self.write("i.js", format!("const E = encodeURIComponent; exports.f = {function}"));
    }

    #[track_caller]
    fn accept(&self, more: &[&str]) {
        self.run(&[&["check", "--update-baseline"], more].concat()).passes();
    }

    fn baseline(&self) -> Value {
        serde_json::from_str(&self.read(BASELINE)).unwrap()
    }

    /// Edits the first entry of the baseline.
    fn edit_entry(&self, change: impl FnOnce(&mut Value)) {
        let mut baseline = self.baseline();
        change(&mut baseline["subjects"][0]);
        self.write(BASELINE, baseline.to_string());
    }

    /// A quick check of a JavaScript expression, as JSON.
    fn node(&self, profile: &str, expression: &str, more: &[&str]) -> Outcome {
        self.check("json", &[&["--profile", profile, "--node", expression], more].concat())
    }

    /// The same for a Python expression, which can use urllib.parse.
    fn python(&self, profile: &str, expression: &str, more: &[&str]) -> Outcome {
        let setup = "import os, sys, time; from urllib.parse import *";
        self.check(
            "json",
            &[&["--profile", profile, "--python", expression, "--setup", setup], more].concat(),
        )
    }
}
