//! The report as JSON. Its schema is `pctcheck::report::SCHEMA`.

use pctcheck::Report;
use pctcheck::files::{FORMAT_VERSION, to_json};
use serde::Serialize;

use crate::measure::Measurements;
use crate::run::{NotRun, Orphan, Run};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    corpus: &'a str,
    results: Vec<&'a Report>,
    not_run: &'a [NotRun],
    orphans: &'a [Orphan],
    notes: &'a [String],
    left_out: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    measurements: Option<&'a Measurements>,
}

pub fn render(run: &Run, measurements: Option<&Measurements>) -> String {
    let (corpus, results) = (pctcheck::vectors::CORPUS_VERSION, run.reports().collect());
    to_json(
        &Document {
            version: FORMAT_VERSION,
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
