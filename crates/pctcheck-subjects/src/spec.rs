//! A subject as a user describes it, on the command line or in pctcheck.toml.

use std::path::PathBuf;
use std::sync::Arc;

use pctcheck::subject::Launch;
use pctcheck::{Error, Profile, Result, Subject};

use crate::one_liner;

/// Where a function is and how to call it.
#[derive(Debug, Clone, Default)]
pub struct Spec {
    /// A JavaScript expression over `x`.
    pub node: Option<String>,
    /// A Python expression over `x`.
    pub python: Option<String>,
    /// A Rust expression over `x`.
    pub rust: Option<String>,
    /// A command that speaks the adapter protocol, with a shell's quoting and nothing else of a shell.
    pub exec: Option<String>,
    /// Code that runs before the expression.
    pub setup: String,
    /// The crates that a Rust expression uses: each a path or `name@version`.
    pub crates: Vec<String>,
    /// Features of the first crate.
    pub features: Vec<String>,
    /// Whether `x` is bytes rather than text.
    pub bytes: bool,
    /// Where it runs and what its paths are relative to, if not the current folder.
    pub folder: Option<PathBuf>,
}

impl Spec {
    /// The languages and code that are given. A usable spec has one.
    pub fn given(&self) -> Vec<(&'static str, &str)> {
        let all =
            [("node", &self.node), ("python", &self.python), ("rust", &self.rust), ("exec", &self.exec)];
        all.into_iter().filter_map(|(language, code)| Some((language, code.as_deref()?))).collect()
    }

    /// The subject, named after its code unless it has a `name`.
    pub fn subject(&self, name: Option<&str>, profile: Profile) -> Result<Subject> {
        let [(language, code)] = self.given()[..] else {
            return Err(Error::new("a subject needs exactly one of node, python, rust and exec"));
        };
        if self.expression().is_empty() {
            return Err(Error::new(format!("`{language}` is empty")));
        }
        if language != "rust" && !(self.crates.is_empty() && self.features.is_empty()) {
            return Err(Error::new("crate and features go with rust"));
        }
        if language == "exec" && (self.bytes || !self.setup.is_empty()) {
            return Err(Error::new("setup and bytes go with node, python or rust, not with exec"));
        }
        let (spec, line) = (self.clone(), code.to_owned());
        let mut subject =
            Subject::program(name.unwrap_or(code), language, profile, move |takes| match language {
                "node" => Ok(one_liner::node(&spec)),
                "python" => Ok(one_liner::python(&spec)),
                "rust" => one_liner::rust(&spec, takes),
                _ => spec.command(&line),
            });
        subject.version =
            self.crates.iter().filter(|name| name.contains('@')).cloned().collect::<Vec<_>>().join(", ");
        subject.source = Some(Arc::new(self.clone()));
        Ok(subject)
    }

    /// The expression of a one-liner, without a semicolon that would make it a statement.
    pub(crate) fn expression(&self) -> &str {
        self.given().first().map_or("", |(_, code)| code.trim().trim_end_matches(';'))
    }

    fn command(&self, line: &str) -> Result<Launch> {
        let words =
            shlex::split(line).ok_or_else(|| Error::new("the command has a quote that is not closed"))?;
        let mut launch = Launch { folder: self.folder.clone(), ..Launch::new(&words) };
        if let (Some(folder), Some(program)) =
            (&self.folder, words.first().filter(|program| program.contains('/')))
        {
            launch.command[0] = folder.join(program).into();
        }
        Ok(launch)
    }
}
