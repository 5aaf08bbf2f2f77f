//! The report as JSON.

use pctcheck::Report;
use pctcheck::files::{Version, to_json};
use schemars::JsonSchema;
use serde::Serialize;

use crate::measure::Measurements;
use crate::run::{NotRun, Orphan, Run};

/// What pctcheck check, survey, diff and fuzz print
#[derive(Serialize, JsonSchema)]
pub struct Document<'a> {
    version: Version,
    /// The release of the corpus.
    corpus: &'a str,
    results: Vec<&'a Report>,
    not_run: &'a [NotRun],
    orphans: &'a [Orphan],
    /// Sentences for a person.
    notes: &'a [String],
    /// Cases of the user's files that are about something else.
    left_out: usize,
    /// Only in a survey.
    #[serde(skip_serializing_if = "Option::is_none")]
    measurements: Option<&'a Measurements>,
}

pub fn render(run: &Run, measurements: Option<&Measurements>) -> String {
    let (corpus, results) = (pctcheck::vectors::CORPUS_VERSION, run.reports().collect());
    to_json(
        &Document {
            version: Version,
            corpus,
            results,
            not_run: &run.not_run,
            orphans: &run.orphans,
            notes: &run.advice,
            left_out: run.left_out,
            measurements,
        },
        4,
    )
}
