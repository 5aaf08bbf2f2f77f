//! What a baseline stores of one subject.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Level;
use crate::finding::{Example, UNSTABLE};
use crate::profile::Contract;
use crate::report::Report;
use crate::triage::Stored;
use crate::value::Value;

/// Raise it when a verdict gets stricter or causes are told apart anew. An entry of an earlier revision then
/// also accepts the findings that its digests pin but that it could not list.
pub(super) const VERDICTS: u32 = 3;

/// What is accepted of one subject.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Entry {
    /// The subject's name.
    pub subject: String,
    /// Its profile.
    pub profile: String,
    /// Where the subject comes from: the path of a pctcheck.toml from the baseline's folder, or a few words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declared_in: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) charset: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) contract: Contract,
    /// The revision of the verdicts that listed its findings.
    #[serde(default = "first_revision")]
    pub(super) verdicts: u32,
    #[serde(default)]
    pub(super) findings: Vec<Accepted>,
    #[serde(default)]
    pub(super) choices: Vec<Chosen>,
    /// The model that predicts the accepted wrong answers. The first revisions stored none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<serde_json::Map<String, serde_json::Value>>"))]
    pub(super) departures: Vec<Stored>,
    /// The digest of the answers to each sweep.
    #[serde(default)]
    pub(super) sweeps: BTreeMap<String, String>,
    /// The same with all that is only a `should` put right, where that gives another digest.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) sweeps_without_shoulds: BTreeMap<String, String>,
}

fn is_default(contract: &Contract) -> bool {
    *contract == Contract::default()
}

fn first_revision() -> u32 {
    1
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Accepted {
    pub cause: String,
    pub level: Level,
    pub summary: String,
    /// The first revisions listed them. Digests and the model say as much.
    #[serde(default, skip_serializing, rename = "characters")]
    pub _characters: String,
    /// For a hang on long inputs, the length past which none is sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub cases: Vec<Pinned>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Chosen {
    pub choice: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub cases: Vec<Pinned>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Pinned {
    #[serde(with = "crate::stored_value")]
    #[cfg_attr(feature = "schema", schemars(with = "crate::stored_value::StoredValue"))]
    pub input: Value,
    #[serde(with = "crate::stored_value")]
    #[cfg_attr(feature = "schema", schemars(with = "crate::stored_value::StoredValue"))]
    pub actual: Value,
}

impl Entry {
    /// Whether it is the entry of this subject under this profile.
    pub fn is(&self, subject: &str, profile: &str) -> bool {
        self.subject == subject && self.profile.eq_ignore_ascii_case(profile)
    }

    /// Whether it accepts that answers depend on earlier calls.
    pub(crate) fn accepts_state(&self) -> bool {
        self.accepts(UNSTABLE)
    }

    /// Whether it has a finding with this `cause`.
    pub(super) fn accepts(&self, cause: &str) -> bool {
        self.findings.iter().any(|finding| finding.cause == cause)
    }

    /// Whether its digests cover inputs right up to the length at which the subject hangs, as the first
    /// revision's do.
    pub(crate) fn pins_up_to_a_hang(&self) -> bool {
        self.verdicts == first_revision()
            && self.length_limit().is_none()
            && self.findings.iter().flat_map(|finding| &finding.cases).any(|case| case.actual.is_hang())
    }

    pub(super) fn length_limit(&self) -> Option<usize> {
        self.findings.iter().filter_map(|finding| finding.max_length).min()
    }

    /// Whether the run of `report` went through every sweep that it pins.
    pub(super) fn is_covered_by(&self, report: &Report) -> bool {
        self.sweeps.keys().all(|name| report.sweeps.contains_key(&**name))
    }
}

impl Pinned {
    pub fn new(input: &Value, actual: &Value) -> Self {
        Self { input: input.clone(), actual: actual.pinned() }
    }

    /// The stored answer beside today's.
    pub fn beside(&self, actual: Value) -> Example {
        Example { input: self.input.clone(), expected: self.actual.clone(), actual }
    }

    /// Whether `answer` is the stored one. That an error is a fault or a rejection is a verdict, and no change.
    pub fn is(&self, answer: &Value) -> bool {
        let class = |value: &Value| value.error_class().or(value.as_nothing()).map(String::from);
        self.actual == *answer || class(answer).is_some() && class(answer) == class(&self.actual)
    }
}
