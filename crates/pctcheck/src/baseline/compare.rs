//! Holding a finished check against its entry in the baseline.

use super::digest::hex;
use super::entry::{Entry, VERDICTS};
use super::replay::{Outcome, Replay};
use crate::inputs::Sweep;
use crate::report::{Change, ChangeKind, Report, VECTOR_CAUSE};
use crate::runner::Runner;
use crate::triage::{Sighting, Triage, UNSTABLE};
use crate::vectors::Vector;
use crate::{Level, Result};

impl Entry {
    /// Prepares `report` to replace this entry: adds the findings and outcomes of its stored inputs.
    pub(crate) fn carry_over(
        &self,
        runner: &mut Runner<'_>,
        vectors: &[Vector],
        report: &mut Report,
    ) -> Result<()> {
        let examiner = &mut runner.examiner;
        let mut replay = self.replay(examiner, &mut Triage::new(examiner))?;
        replay.complete(&mut report.findings);
        // A vector that ran is among the findings if it still fails.
        let ran = |id: &str| vectors.iter().any(|vector| vector.id == id);
        for outcome in &mut replay.outcomes {
            outcome.failure.take_if(|(cause, _)| cause.strip_prefix(VECTOR_CAUSE).is_some_and(ran));
        }
        if shows_state(report) || self.is_covered_by(report) {
            let cases = self.findings.iter().filter(|it| it.cause == UNSTABLE).flat_map(|it| &it.cases);
            let outcome = |input| Outcome { stored_cause: UNSTABLE.into(), input, failure: None };
            replay.outcomes.extend(cases.map(|case| outcome(case.input.clone())));
        }
        report.outcomes = replay.outcomes;
        Ok(())
    }

    /// Marks the findings of `report` that it holds, and records how the subject has changed.
    pub(crate) fn hold_against(
        &self,
        runner: &mut Runner<'_>,
        sweeps: &[Sweep],
        report: &mut Report,
    ) -> Result<Replay> {
        let examiner = &mut runner.examiner;
        let mut replay = self.replay(examiner, &mut Triage::new(examiner))?;
        let mut changes = Vec::new();
        if self.contract != report.contract || self.charset.as_deref() != report.charset {
            let summary = "the baseline was written under another contract or charset";
            changes.push(Change::new(ChangeKind::Contract, summary));
        }
        changes.append(&mut replay.changes);
        if self.accepts_state() && !shows_state(report) && self.is_covered_by(report) {
            changes.push(Change::new(ChangeKind::Stale, "its answers no longer depend on earlier calls"));
        }
        let changed_sweeps = self.changed_sweeps(&replay, report);
        let is_unlisted = report.findings.iter().any(|finding| !replay.holds(finding));
        if self.verdicts < VERDICTS && is_unlisted && changes.is_empty() && changed_sweeps.is_none() {
            let pinned = sweeps.iter().filter(|sweep| self.sweeps.contains_key(sweep.name));
            replay.accept_all(&runner.findings_of(pinned)?);
        }
        changes.extend(changed_sweeps);
        changes.extend(self.unpinned_sweeps(report));
        replay.mark(&mut report.findings);
        // Hex case is a choice in some profiles, and a fixed `should` is news too.
        if report.new_findings(Level::Should).all(|finding| finding.level == Level::Must) {
            changes.iter_mut().for_each(|change| change.level = Level::Must);
        }
        report.changes = changes;
        Ok(replay)
    }

    /// One change for all sweeps whose digest differs.
    fn changed_sweeps(&self, replay: &Replay, report: &Report) -> Option<Change> {
        let (mut names, mut level) = (Vec::new(), Level::Should);
        for (&name, digests) in &report.sweeps {
            let Some(exact) = self.sweeps.get(name) else { continue };
            if !exact.eq_ignore_ascii_case(&hex(digests.exact)) {
                names.push(name);
                let without_shoulds = self.sweeps_without_shoulds.get(name).unwrap_or(exact);
                if !without_shoulds.eq_ignore_ascii_case(&hex(digests.without_shoulds)) {
                    level = Level::Must;
                }
            }
        }
        // A digest does not say which answer changed. But every ASCII character was tried for the baseline,
        // so one that an accepted finding did not list is new.
        let spread = report.findings.iter().filter_map(|finding| replay.spread(finding)).flatten();
        let is_new = |sighting: &&Sighting| names.contains(&"bytes") && sighting.culprit.ascii().is_some();
        let examples: Vec<_> =
            spread.filter(is_new).take(3).map(|sighting| sighting.example.clone()).collect();
        let place = if examples.is_empty() { "; the inputs are not located" } else { "" };
        let summary = format!("answers changed in {}{place}", listed(&names)?);
        Some(Change { kind: ChangeKind::Sweep, level, summary, examples })
    }

    /// One change for all sweeps that ran and have no digest, since nothing shows that they are unchanged.
    fn unpinned_sweeps(&self, report: &Report) -> Option<Change> {
        let names: Vec<_> =
            report.sweeps.keys().copied().filter(|name| !self.sweeps.contains_key(*name)).collect();
        let summary = format!("the baseline has no digest of {}; update it at this depth", listed(&names)?);
        Some(Change::new(ChangeKind::Unpinned, summary))
    }
}

fn shows_state(report: &Report) -> bool {
    report.findings.iter().any(|finding| finding.cause == UNSTABLE)
}

fn listed(sweeps: &[&str]) -> Option<String> {
    match sweeps {
        [] => None,
        [name] => Some(format!("the sweep {name}")),
        _ => Some(format!("the sweeps {}", sweeps.join(", "))),
    }
}
