//! Baselines: the findings and choices that a project has accepted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::examiner::Examiner;
use crate::files::{self, FORMAT_VERSION};
use crate::profile::Contract;
use crate::report::{Change, ChangeKind, Example, Report};
use crate::triage::Triage;
use crate::value::Value;
use crate::{Level, Result};

/// The JSON Schema of a baseline file.
pub const SCHEMA: &str = include_str!("../schemas/baseline.json");

/// A baseline file.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    version: u32,
    /// One entry for each subject, sorted.
    pub subjects: Vec<Entry>,
}

/// What is accepted of one subject.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The subject's name.
    pub subject: String,
    /// Its profile.
    pub profile: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    charset: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    contract: Contract,
    #[serde(default)]
    findings: Vec<Accepted>,
    #[serde(default)]
    choices: Vec<Chosen>,
    /// The digest of the answers to each sweep.
    #[serde(default)]
    sweeps: BTreeMap<String, String>,
}

fn is_default(contract: &Contract) -> bool {
    *contract == Contract::default()
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Accepted {
    cause: String,
    level: Level,
    summary: String,
    /// The ASCII characters that each set it off alone.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    characters: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    cases: Vec<Pinned>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Chosen {
    choice: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    cases: Vec<Pinned>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pinned {
    input: Value,
    actual: Value,
}

impl Pinned {
    fn new(input: &Value, actual: &Value) -> Self {
        Self { input: input.clone(), actual: actual.pinned() }
    }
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
        match (path.exists(), updating) {
            (true, _) => Self::parse(path, &files::read(path)?),
            (false, true) => Ok(Self::default()),
            (false, false) => Err(crate::Error::new("there is no such baseline")
                .at(path.display())
                .hint("--update-baseline writes it")),
        }
    }

    /// Writes it, atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        files::write_atomically(path, files::to_json(self, 6))
    }

    fn position(&self, subject: &str, profile: &str, unnamed: bool) -> Option<usize> {
        let alike: Vec<_> = (0..self.subjects.len())
            .filter(|&at| self.subjects[at].profile.eq_ignore_ascii_case(profile))
            .collect();
        let named = alike.iter().copied().find(|&at| self.subjects[at].subject == subject);
        named.or(alike.first().copied().filter(|_| unnamed && alike.len() == 1))
    }

    /// The entry of a subject. An `unnamed` one is known only by its code, which may be edited, so it
    /// also has the one entry of its profile.
    pub fn entry(&self, subject: &str, profile: &str, unnamed: bool) -> Option<&Entry> {
        self.position(subject, profile, unnamed).map(|at| &self.subjects[at])
    }

    /// Accepts all that `report` shows, in place of the subject's entry, whose reasons stay.
    pub fn accept(&mut self, report: &mut Report, unnamed: bool) {
        let old = self.position(&report.subject, report.profile, unnamed).map(|at| self.subjects.remove(at));
        self.subjects.push(Entry::of(report, old.as_ref()));
        self.subjects.sort_by(|a, b| (&a.subject, &a.profile).cmp(&(&b.subject, &b.profile)));
        report.changes.clear();
        report.findings.iter_mut().for_each(|finding| finding.known = true);
    }
}

impl Entry {
    fn of(report: &Report, old: Option<&Self>) -> Self {
        let (old_findings, old_choices) = old.map_or((&[][..], &[][..]), |old| (&old.findings, &old.choices));
        let mut findings: Vec<_> = (report.findings.iter())
            .map(|finding| {
                let cases: Vec<_> =
                    finding.examples().map(|example| Pinned::new(&example.input, &example.actual)).collect();
                // A later release may name the same cause differently.
                let shares_input = |old: &&Accepted| {
                    old.cases.iter().any(|old| cases.iter().any(|new| new.input == old.input))
                };
                let old = old_findings
                    .iter()
                    .find(|old| old.cause == finding.cause)
                    .or_else(|| old_findings.iter().find(shares_input));
                let (cause, summary) = (finding.cause.clone(), finding.summary.clone());
                Accepted {
                    cause,
                    level: finding.level,
                    summary,
                    characters: finding.members.keys().copied().map(char::from).collect(),
                    reason: old.and_then(|old| old.reason.clone()),
                    cases,
                }
            })
            .collect();
        findings.sort_by(|a, b| a.cause.cmp(&b.cause));
        let choices = report.choices.chunk_by(|a, b| a.behaviour == b.behaviour).map(|alike| Chosen {
            choice: alike[0].behaviour.into(),
            reason: old_choices
                .iter()
                .find(|old| old.choice == alike[0].behaviour)
                .and_then(|old| old.reason.clone()),
            cases: alike.iter().map(|choice| Pinned::new(&choice.input, &choice.actual)).collect(),
        });
        Self {
            subject: report.subject.clone(),
            profile: report.profile.into(),
            charset: report.charset.map(Into::into),
            contract: report.contract.clone(),
            findings,
            choices: choices.collect(),
            sweeps: report
                .sweeps
                .iter()
                .map(|(name, tally)| (name.to_string(), format!("{:016x}", tally.digest)))
                .collect(),
        }
    }

    /// Replays the stored findings into `triage`. Returns the accepted causes, as stored and as this release
    /// names them, and how the answers have changed.
    pub fn replay(
        &self,
        examiner: &mut Examiner,
        triage: &mut Triage,
    ) -> Result<(BTreeSet<String>, Vec<Change>)> {
        let (mut accepted, mut changes) = (BTreeSet::new(), Vec::new());
        for finding in &self.findings {
            accepted.insert(finding.cause.clone());
            // Its answers are not the same twice, so there is nothing to compare.
            let cases = if finding.cause == crate::triage::UNSTABLE { &[][..] } else { &finding.cases };
            let (mut changed, mut still_wrong) = (Vec::new(), false);
            for pinned in cases {
                let Some(case) = examiner.ask(examiner.input(&pinned.input))?.pop() else { continue };
                still_wrong |= case.is_wrong();
                if examiner.sides(&case).1 != pinned.actual {
                    changed.push(pinned.now(examiner.sides(&case).1));
                } else if case.is_wrong() {
                    triage.renew_budget();
                    accepted.extend(triage.trace(examiner, case)?);
                }
            }
            if !changed.is_empty() {
                let (kind, what) = if still_wrong {
                    (ChangeKind::Answer, "answers differently now")
                } else {
                    (ChangeKind::Stale, "is gone")
                };
                let summary = format!("the accepted finding \"{}\" {what}", finding.summary);
                changes.push(Change { kind, summary, examples: changed });
            }
        }
        Ok((accepted, changes))
    }

    /// Marks the findings of `report` that it holds, and records how the subject has changed.
    pub(crate) fn hold_against(&self, examiner: &mut Examiner, report: &mut Report) -> Result<()> {
        if self.contract != report.contract || self.charset.as_deref() != report.charset {
            let summary = "the baseline was written under another contract or charset".into();
            report.changes.push(Change { kind: ChangeKind::Contract, summary, examples: Vec::new() });
        }
        let (accepted, changes) = self.replay(examiner, &mut Triage::new(examiner))?;
        report.changes.extend(changes);
        report.findings.iter_mut().for_each(|finding| finding.known = accepted.contains(&finding.cause));
        let is_unstable = |cause: &str| cause == crate::triage::UNSTABLE;
        if accepted.iter().any(|cause| is_unstable(cause))
            && !report.findings.iter().any(|finding| is_unstable(&finding.cause))
        {
            let summary = "its answers no longer depend on earlier calls".into();
            report.changes.push(Change { kind: ChangeKind::Stale, summary, examples: Vec::new() });
        }
        let mut other_choices = Vec::new();
        for pinned in self.choices.iter().flat_map(|choice| &choice.cases) {
            let case = examiner.ask(examiner.input(&pinned.input))?.pop();
            other_choices
                .extend(case.filter(|case| case.answer != pinned.actual).map(|case| pinned.now(case.answer)));
        }
        if !other_choices.is_empty() {
            other_choices.truncate(4);
            let summary = "it no longer makes a choice that the baseline pins".into();
            report.changes.push(Change { kind: ChangeKind::Choice, summary, examples: other_choices });
        }
        let explained = !report.changes.is_empty()
            || report.findings.iter().any(|finding| !finding.known && finding.level == Level::Must);
        report.changes.extend(self.changed_sweeps(examiner, report, explained));
        Ok(())
    }

    /// One change for all sweeps whose digest differs. Unless it is `explained`, it shows where to look.
    fn changed_sweeps(&self, examiner: &Examiner, report: &Report, explained: bool) -> Option<Change> {
        let differs = |name: &str, digest: u64| {
            self.sweeps.get(name).is_some_and(|old| !old.eq_ignore_ascii_case(&format!("{digest:016x}")))
        };
        let changed: Vec<_> =
            report.sweeps.iter().filter(|(name, tally)| differs(name, tally.digest)).collect();
        let names: Vec<_> = changed.iter().map(|(name, _)| **name).collect();
        let mut summary = match &names[..] {
            [] => return None,
            [name] => format!("answers changed in the sweep {name}"),
            _ => format!("answers changed in the sweeps {}", names.join(", ")),
        };
        let stored = |input: &Value| {
            self.findings.iter().flat_map(|finding| &finding.cases).any(|case| case.input == *input)
        };
        let mut examples = Vec::new();
        for (old, new) in
            self.findings.iter().flat_map(|old| report.findings.iter().map(move |new| (old, new)))
        {
            if old.cause == new.cause && old.summary != new.summary {
                summary += &format!("; \"{}\" is now \"{}\"", old.summary, new.summary);
                let added =
                    new.members.iter().filter(|(member, _)| !old.characters.as_bytes().contains(member));
                examples.extend(added.take(3).map(|(_, example)| example.clone()));
            }
        }
        if examples.is_empty() && !explained {
            let mut departures: Vec<_> = changed.iter().flat_map(|(_, tally)| &tally.departures).collect();
            departures.sort_by_key(|case| {
                (stored(&examiner.value(&case.input)), !case.is_wrong(), case.input.len(), &case.input)
            });
            departures.dedup_by_key(|case| &case.input);
            examples.extend(departures.into_iter().take(3).map(|case| examiner.example(case)));
        }
        Some(Change { kind: ChangeKind::Sweep, summary, examples })
    }
}

impl Pinned {
    /// The stored answer beside today's.
    fn now(&self, actual: Value) -> Example {
        Example { input: self.input.clone(), expected: self.actual.clone(), actual }
    }
}
