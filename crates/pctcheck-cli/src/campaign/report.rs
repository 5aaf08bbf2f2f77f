//! One report of all that the tasks found in subjects.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use pctcheck::examiner::Examiner;
use pctcheck::fuzzing::{Folder, Plan, fuzz};
use pctcheck::{Result, Subject, vectors};

use super::folder::{self, FINDINGS};
use crate::Exit;
use crate::accepted::Accepted;
use crate::format::Format;
use crate::progress::FuzzMeter;
use crate::run::Run;

/// The files of those findings in `campaign` that no subject shows on this machine.
pub fn passing_here(subjects: &[Subject], campaign: &Path) -> Result<Vec<PathBuf>> {
    let mut passing = Vec::new();
    for path in folder::list(&campaign.join(FINDINGS))?.into_values() {
        passing.push((vectors::load(std::slice::from_ref(&path))?.vectors, path));
    }
    for subject in subjects {
        let mut examiner = Examiner::start(subject)?;
        passing.retain(|(vectors, _)| {
            let own = vectors.iter().filter(|vector| vector.applies_to(&subject.profile));
            let inputs: Vec<_> = own.filter_map(|vector| examiner.input(&vector.input)).collect();
            !examiner.ask(inputs).is_ok_and(|cases| cases.iter().any(|case| case.is_wrong()))
        });
    }
    Ok(passing.into_iter().map(|(_, path)| path).collect())
}

/// Replays the findings in `campaign` on this machine, which groups them anew, and prints the report.
pub fn print(
    subjects: &[Subject],
    accepted: Option<&Accepted<'_>>,
    campaign: &Path,
    cases: &BTreeMap<String, u64>,
    notes: Vec<String>,
    format: Format,
) -> Result<Exit> {
    static NEVER: AtomicBool = AtomicBool::new(false);
    // A worker may have another release of the runtime, and what only that gets wrong must not vanish.
    let elsewhere = passing_here(subjects, campaign)?;
    let plan = Plan { time: None, cases: Some(0), seed: None, jobs: 1, max_len: 64, interrupted: &NEVER };
    let (mut folder, mut run) = (Folder::open(campaign)?, Run::new(Vec::new(), Vec::new()));
    for subject in subjects {
        let entry = accepted.and_then(|accepted| accepted.entry(subject));
        let outcome = fuzz(subject, entry, &mut folder, &plan, &FuzzMeter::of(subject))?;
        let mut report = outcome.failure.map_or(Ok(outcome.report), Err)?;
        report.cases = cases.get(&subject.name).map_or(0, |&cases| cases as usize);
        if report.cases == 0 {
            report.incomplete.get_or_insert("no task judged a case of it".into());
        }
        run.results.push((subject.clone(), report));
    }
    accepted.iter().for_each(|accepted| accepted.audit(&mut run));
    let lines =
        elsewhere.iter().map(|path| format!("{} failed on a worker, but does not here.", path.display()));
    run.advice.extend(lines.chain(notes));
    format.print(&run)?;
    Ok(run.exit().max(if elsewhere.is_empty() { Exit::Clean } else { Exit::Findings }))
}
