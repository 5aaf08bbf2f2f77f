//! What a check found, in the form that every report format starts from.

pub mod text;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::digest::Digests;
use crate::examiner::Examiner;
use crate::finding::Outcome;
pub use crate::finding::{Choice, Example, Finding};
use crate::profile::{Contract, Level};
use crate::subject::{Claim, Subject};
use crate::triage::{Stored, Triage};
pub use crate::value::show;

/// Words quoted for a POSIX shell.
pub fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
}

/// One way in which a subject no longer matches its baseline.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Change {
    /// What kind of entry no longer matches.
    pub kind: ChangeKind,
    /// `should` if it comes only from new findings of that level.
    pub level: Level,
    /// What happened, in words.
    pub summary: String,
    /// Inputs that show it.
    pub examples: Vec<Example>,
}

/// What kind of baseline entry no longer matches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    /// An accepted finding's input has another answer.
    Answer,
    /// An accepted finding is fixed.
    Stale,
    /// A pinned choice has another answer.
    Choice,
    /// A sweep's digest differs. Any examples are inputs that an accepted finding has spread to.
    Sweep,
    /// The contract or the charset differs.
    Contract,
    /// The baseline has no entry for the subject, or no digest of a sweep.
    Unpinned,
}

impl Change {
    /// One that fails a gate at any level, and has no examples.
    pub fn new(kind: ChangeKind, summary: impl Into<String>) -> Self {
        Self { kind, level: Level::Must, summary: summary.into(), examples: Vec::new() }
    }

    /// What to call the `expected` side of its examples.
    pub fn expected_label(&self) -> &'static str {
        if self.kind == ChangeKind::Sweep { "expected" } else { "baseline" }
    }
}

/// The outcome for one subject.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    /// The subject's name.
    pub subject: String,
    /// Its language.
    pub language: String,
    /// Its release and its runtime's.
    pub subject_version: String,
    /// The id of its profile.
    pub profile: &'static str,
    /// The standard and its revision. Empty where there is none.
    pub standard: String,
    /// Its legacy charset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charset: Option<&'static str>,
    /// Its own contract.
    pub contract: Contract,
    /// Whether findings are faults or only differences.
    pub claim: Claim,
    /// For `diff`, the names of the subjects on the expected and the actual side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compared: Option<[String; 2]>,
    /// A command line that checks it again.
    pub reproduce: String,
    /// How many inputs were judged, not counting those of shrinking.
    pub cases: usize,
    /// How many of those came from the user's vectors.
    pub own_vectors: usize,
    /// How many inputs its contract withheld.
    pub withheld: usize,
    /// How many wrong answers were not traced to a cause, because there were too many kinds.
    pub untraced: usize,
    /// Why the run shows less than it should. It is then no pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<String>,
    /// How long it took.
    pub seconds: f64,
    /// Its findings, those that corrupt ordinary data first.
    pub findings: Vec<Finding>,
    /// Its choices, sorted by behaviour.
    pub choices: Vec<Choice>,
    /// How it departs from its baseline.
    pub changes: Vec<Change>,
    /// Another profile that it matches exactly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<&'static str>,
    #[serde(skip)]
    pub(crate) sweeps: BTreeMap<&'static str, Digests>,
    /// For an update, what became of the stored inputs of the subject's old entry.
    #[serde(skip)]
    pub(crate) outcomes: Vec<Outcome>,
    /// Whether very large inputs were sent.
    #[serde(skip)]
    pub(crate) has_tried_sizes: bool,
    /// For an update, its model.
    #[serde(skip)]
    pub(crate) departures: Vec<Stored>,
}

impl Report {
    /// An empty report on a subject that has started.
    pub fn new(subject: &Subject, examiner: &Examiner) -> Self {
        let versions = [&*subject.version, examiner.session.version()];
        let (name, revision) = subject.profile.standard().citation();
        let compared =
            <[&Subject; 2]>::try_from(subject.parts()).ok().map(|both| both.map(|part| part.name.clone()));
        let mut words = vec!["pctcheck", if compared.is_some() { "diff" } else { "check" }];
        match &subject.arguments[..] {
            [] => words.extend(subject.parts().iter().map(|part| &*part.name)),
            arguments => words.extend(arguments.iter().map(String::as_str)),
        }
        Self {
            subject: subject.name.clone(),
            language: subject.language.clone(),
            subject_version: versions
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(", "),
            profile: subject.profile.id(),
            standard: if name.is_empty() { String::new() } else { format!("{name} ({revision})") },
            charset: subject.profile.charset().map(|charset| charset.name()),
            contract: subject.profile.contract().clone(),
            claim: subject.claim,
            reproduce: command_line(words),
            compared,
            cases: 0,
            own_vectors: 0,
            withheld: 0,
            untraced: 0,
            has_tried_sizes: false,
            incomplete: None,
            seconds: 0.0,
            findings: Vec::new(),
            choices: Vec::new(),
            changes: Vec::new(),
            matches: None,
            sweeps: BTreeMap::new(),
            outcomes: Vec::new(),
            departures: Vec::new(),
        }
    }

    /// The findings of at least `level` that no baseline holds.
    pub fn new_findings(&self, level: Level) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| !finding.known && finding.level >= level)
    }

    /// Whether it fails a gate at `level`.
    pub fn fails(&self, level: Level) -> bool {
        self.changes.iter().any(|change| change.level >= level) || self.new_findings(level).next().is_some()
    }

    /// Records that the baseline in use has no entry for the subject.
    pub fn note_missing_entry(&mut self) {
        let summary = format!("the baseline has no entry for {} under {}", self.subject, self.profile);
        self.changes.push(Change::new(ChangeKind::Unpinned, summary));
    }

    /// Records what `triage` had to leave undone, which could hide a new cause.
    pub(crate) fn note_gaps(&mut self, triage: &Triage) {
        self.untraced = triage.untraced;
        if triage.is_out_of_restarts() {
            self.incomplete = Some("it crashed, hung or flooded so often that the run ended early".into());
        } else if triage.untraced > 0 {
            self.incomplete = Some(format!(
                "it is wrong in too many ways to trace {} to a cause; fix some findings, or narrow its contract",
                show::count(triage.untraced, "more answer")
            ));
        }
    }

    /// Gives each finding of a subject that is reached over HTTP its exchange.
    pub(crate) fn add_exchanges(&mut self, examiner: &mut Examiner) -> crate::Result<()> {
        for Finding { example, exchange, .. } in &mut self.findings {
            if let Some(input) = examiner.input(&example.input) {
                *exchange = examiner.session.exchange(&input, example.actual.is_fatal())?;
            }
        }
        Ok(())
    }

    /// Why inputs were withheld, as the end of a sentence. Without a contract, it is a limit that was found.
    pub fn why_withheld(&self) -> &'static str {
        if self.contract == Contract::default() { "as too long for it" } else { "by its contract" }
    }

    /// The word that stands before a finding: its level, or that it is only a difference.
    pub fn label(&self, finding: &Finding) -> String {
        if self.claim == Claim::Nearest { "differs".into() } else { finding.level.to_string() }
    }

    /// The same, and whether the baseline holds it.
    pub fn heading_label(&self, finding: &Finding) -> String {
        format!("{}{}", if finding.known { "known " } else { "" }, self.label(finding))
    }

    /// The findings to show with their examples, and the known ones that get only a line.
    pub fn findings_in_full_and_short(&self, shows_known: bool) -> (Vec<&Finding>, Vec<&Finding>) {
        self.findings.iter().partition(|finding| shows_known || !finding.known)
    }

    /// What to call the expected and the actual side of a finding's examples.
    pub fn sides(&self, finding: &Finding) -> [&str; 2] {
        match &self.compared {
            Some([first, second]) => [first, second],
            None if !finding.shows_in_one_call() => ["once", "then"],
            None => ["expected", "actual"],
        }
    }

    /// A finding's hint at the fix. A mere difference needs no fix.
    pub fn hint<'a>(&self, finding: &'a Finding) -> Option<&'a str> {
        Some(&*finding.hint).filter(|hint| !hint.is_empty() && self.claim == Claim::Conforms)
    }

    /// Its choices as sentences, one for each behaviour.
    pub fn choice_lines(&self) -> Vec<String> {
        let is_uniform = |one: &Choice| {
            let mut alike = self.choices.iter().filter(|other| other.kind == one.kind);
            alike.clone().count() > 1 && alike.all(|other| other.behaviour == one.behaviour)
        };
        let line = |alike: &[Choice]| {
            let topics =
                alike.iter().map(|choice| if is_uniform(choice) { &*choice.kind } else { &*choice.topic });
            let (marks, words): (Vec<_>, Vec<_>) = BTreeSet::from_iter(topics)
                .into_iter()
                .partition(|topic| topic.len() == 1 || topic.len() == 3 && topic.starts_with('%'));
            let marks = marks.join(" ");
            let topics: Vec<_> =
                Some(&*marks).filter(|marks| !marks.is_empty()).into_iter().chain(words).collect();
            format!("{} {}", alike[0].behaviour, topics.join("; "))
        };
        self.choices.chunk_by(|a, b| a.behaviour == b.behaviour).map(line).collect()
    }
}
