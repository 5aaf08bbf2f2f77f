//! Baselines: the findings and choices that a project has accepted, and digests of all other answers.

mod compare;
mod entry;
mod replay;
mod update;

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::entry::Entry;
pub(crate) use self::replay::Replay;
use crate::files::{self, FORMAT_VERSION};
use crate::{Error, Report, Result};

/// A baseline file.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    #[cfg_attr(feature = "schema", schemars(with = "files::Version"))]
    version: u32,
    /// One entry for each subject, sorted.
    pub subjects: Vec<Entry>,
}

impl Default for Baseline {
    fn default() -> Self {
        Self { schema: None, version: FORMAT_VERSION, subjects: Vec::new() }
    }
}

impl Baseline {
    /// Parses the text of the file at `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let baseline: Self = files::parse_json(path, text)?;
        let mut seen = BTreeSet::new();
        match baseline
            .subjects
            .iter()
            .find(|entry| !seen.insert((&entry.subject, entry.profile.to_lowercase())))
        {
            Some(twice) => {
                let quoted = serde_json::Value::from(&*twice.subject).to_string();
                let line = files::line_of(text.as_bytes(), text.rfind(&quoted).unwrap_or(0));
                Err(files::error_at(path, line, format!("the subject {quoted} has two entries")))
            }
            None => Ok(baseline),
        }
    }

    /// Reads a baseline that must exist, or that will be created when `updating`.
    pub fn load(path: &Path, updating: bool) -> Result<Self> {
        match files::read_if_present(path)? {
            Some(text) => Self::parse(path, &text),
            None if updating => Ok(Self::default()),
            None => Err(Error::new("there is no such baseline")
                .at(path.display())
                .hint("--update-baseline writes it")),
        }
    }

    /// Applies `change` to the file as it is by now, so that updates which run at once lose nothing.
    pub fn update<T>(path: &Path, change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let _alone = files::lock(path)?;
        let mut baseline = Self::load(path, true)?;
        let outcome = change(&mut baseline);
        files::write_atomically(path, files::to_json(&baseline, 6))?;
        Ok(outcome)
    }

    /// The entry of a subject. An `unnamed` one is known only by its code, which may be edited, so it
    /// also has the one entry of its profile.
    pub fn entry(&self, subject: &str, profile: &str, unnamed: bool) -> Option<&Entry> {
        let mut alike = self.subjects.iter().filter(|entry| entry.profile.eq_ignore_ascii_case(profile));
        let named = alike.clone().find(|entry| entry.subject == subject);
        named.or_else(|| alike.next().filter(|_| unnamed && alike.next().is_none()))
    }

    /// Accepts all that `report` shows, and keeps what its run did not look at. The new entry replaces the
    /// subject's own, or else the `former` one, which had another name or profile.
    pub fn accept(&mut self, report: &mut Report, former: Option<&Entry>, declared_in: &str) {
        let find =
            |subject: &str, profile: &str| self.subjects.iter().position(|entry| entry.is(subject, profile));
        let place = find(&report.subject, report.profile)
            .or_else(|| former.and_then(|former| find(&former.subject, &former.profile)));
        let old = place.map(|at| self.subjects.remove(at));
        self.subjects.push(Entry::updated(old.as_ref(), report, declared_in));
        self.subjects.sort_by(|a, b| (&a.subject, &a.profile).cmp(&(&b.subject, &b.profile)));
        report.changes.clear();
        report.findings.iter_mut().for_each(|finding| finding.known = true);
    }
}
