//! The bugs that a survey leads with. Each is confirmed by running its lines, which do not use pctcheck.

use std::path::Path;
use std::process::{Command, Stdio};

use pctcheck::files::{self, error_at, line_of};
use pctcheck::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::run::Run;

pub const INTRODUCTION: &str = "Worst first. Each block was run on its own when this survey was made, and printed what is said below it.";

/// A subject's language, its name in a code block, and the command that runs some lines of it.
const RUNNERS: [(&str, &str, &[&str]); 3] = [
    ("node", "js", &["node", "--input-type=module", "--eval"]),
    ("python", "python", &["python3", "-c"]),
    ("ruby", "ruby", &["ruby", "-e"]),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    bugs: Vec<Bug>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all(deserialize = "kebab-case"))]
pub struct Bug {
    pub subject: String,
    /// What the function does wrong, to follow its name.
    pub does: String,
    pub lines: String,
    pub prints: String,
    pub should_print: String,
    #[serde(skip_deserializing)]
    pub language: &'static str,
    #[serde(skip_deserializing)]
    pub seen_with: String,
}

/// The bugs of the file at `path`, as yet unconfirmed.
pub fn load(path: &Path) -> Result<Vec<Bug>> {
    let text = files::read(path)?.replace("\r\n", "\n");
    let line = |error: &toml::de::Error| line_of(text.as_bytes(), error.span().map_or(0, |span| span.start));
    let file: File = toml::from_str(&text).map_err(|error| error_at(path, line(&error), error.message()))?;
    Ok(file.bugs)
}

/// Adds to `run` each of `bugs` that it can confirm, and a note for each other. The lines run beside `path`.
pub fn confirm(bugs: Vec<Bug>, path: &Path, run: &mut Run) {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    for mut bug in bugs {
        bug.lines = bug.lines.trim().into();
        match bug.confirm(&folder, run) {
            Ok(()) => run.bugs.push(bug),
            Err(why) => run.advice.push(format!("Not confirmed: {} {}, since {why}.", bug.subject, bug.does)),
        }
    }
}

impl Bug {
    fn confirm(&mut self, folder: &Path, run: &Run) -> Result<()> {
        let report =
            run.reports().find(|report| report.subject == self.subject && !report.findings.is_empty());
        let report = report.ok_or_else(|| Error::new("the survey has no finding for that subject"))?;
        let runner = RUNNERS.iter().find(|(language, ..)| *language == report.language);
        let (_, language, command) =
            runner.ok_or_else(|| Error::new("lines in its language cannot be run"))?;
        let mut program = Command::new(command[0]);
        program.args(&command[1..]).arg(&self.lines).current_dir(folder).stdin(Stdio::null());
        let output = program.output().map_err(|error| Error::new(format!("{}: {error}", command[0])))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        if printed.trim_end() != self.prints || self.prints == self.should_print {
            return Err(Error::new(format!("its lines print \"{}\"", printed.trim_end())));
        }
        (self.language, self.seen_with) = (language, report.subject_version.clone());
        Ok(())
    }
}
