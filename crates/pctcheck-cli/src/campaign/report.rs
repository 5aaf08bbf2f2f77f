//! One report of all that the tasks found in subjects.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use pctcheck::examiner::Examiner;
use pctcheck::{Result, Subject};

use crate::Exit;
use crate::format::Format;
use crate::fuzzing::{Folder, Plan, fuzz};
use crate::run::Run;
use crate::select::Accepted;

/// Replays the findings in `campaign` on this machine, which groups them anew, and prints the report.
pub fn print(
    subjects: &[Subject],
    accepted: Option<&Accepted>,
    campaign: &Path,
    cases: &BTreeMap<String, u64>,
    format: Format,
) -> Result<Exit> {
    let (mut folder, interrupted) = (Folder::open(campaign)?, AtomicBool::new(false));
    let plan =
        Plan { time: None, cases: Some(0), seed: None, jobs: 1, max_len: 64, interrupted: &interrupted };
    let (mut run, mut elsewhere) = (Run::new(Vec::new(), Vec::new()), folder.saved_vectors()?);
    for subject in subjects {
        let outcome =
            fuzz(subject, accepted.and_then(|accepted| accepted.entry(subject)), &mut folder, &plan)?;
        let mut report = outcome.failure.map_or(Ok(outcome.report), Err)?;
        report.cases = cases.get(&subject.name).map_or(0, |&cases| cases as usize);
        run.results.push((subject.clone(), report));

        let mut examiner = Examiner::start(subject)?;
        elsewhere.retain(|vector| {
            let input = examiner.input(&vector.input).filter(|_| vector.applies_to(&subject.profile));
            !examiner.ask(input).is_ok_and(|cases| cases.iter().any(|case| case.is_wrong()))
        });
    }
    // A worker may have another release of the runtime, and what only that gets wrong must not vanish.
    let lines =
        elsewhere.iter().map(|vector| format!("{} failed on a worker, but does not here.", vector.id));
    run.advice.extend(lines);
    format.print(&run)?;
    Ok(run.exit().max(if elsewhere.is_empty() { Exit::Clean } else { Exit::Findings }))
}
