//! Holding a finished check against its entry in the baseline.

use super::entry::{Entry, VERDICTS};
use super::replay::Replay;
use crate::digest::hex;
use crate::error::Result;
use crate::finding::{Example, Outcome, UNSTABLE, VECTOR_CAUSE};
use crate::inputs::Sweep;
use crate::profile::Level;
use crate::report::{Change, ChangeKind, Report};
use crate::runner::Runner;
use crate::vectors::Vector;

impl Entry {
    /// Prepares `report` to replace this entry: adds the outcomes of its stored inputs.
    pub(crate) fn carry_over(&self, replay: &mut Replay, vectors: &[Vector], report: &mut Report) {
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
        report.outcomes = std::mem::take(&mut replay.outcomes);
    }

    /// Records in `report` how the subject has changed.
    pub(crate) fn hold_against(&self, replay: &mut Replay, report: &mut Report) {
        let mut changes = Vec::new();
        if self.contract != report.contract || self.charset.as_deref() != report.charset {
            let summary = "the baseline was written under another contract or charset";
            changes.push(Change::new(ChangeKind::Contract, summary));
        }
        changes.append(&mut replay.changes);
        if self.accepts_state() && !shows_state(report) && self.is_covered_by(report) {
            changes.push(Change::new(ChangeKind::Stale, "its answers no longer depend on earlier calls"));
        }
        changes.extend(self.changed_sweeps(report));
        changes.extend(self.unpinned_sweeps(report));
        // Hex case is a choice in some profiles, and a fixed `should` is news too.
        if report.new_findings(Level::Should).all(|finding| finding.level == Level::Must) {
            changes.iter_mut().for_each(|change| change.level = Level::Must);
        }
        report.changes = changes;
    }

    /// Accepts the causes that its digests pin, where it could not list them: it is of an earlier revision, or
    /// the subject's answers depend on earlier calls.
    pub(crate) fn accept_unlisted(
        &self,
        replay: &Replay,
        runner: &mut Runner<'_>,
        sweeps: &[Sweep],
        report: &Report,
    ) -> Result<()> {
        let is_unlisted =
            || runner.triage.findings(&runner.examiner).iter().any(|it| !it.known && !it.parts.is_empty());
        let is_unchanged = replay.changes.is_empty() && self.changed_sweeps(report).is_none();
        if (self.verdicts < VERDICTS || self.accepts_state()) && is_unchanged && is_unlisted() {
            runner.accept_causes_in(sweeps.iter().filter(|sweep| self.sweeps.contains_key(sweep.name)))?;
        }
        Ok(())
    }

    /// One change for all sweeps whose digest differs.
    fn changed_sweeps(&self, report: &Report) -> Option<Change> {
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
        // so one that its model does not predict is new.
        let is_one_character = |example: &&Example| example.input.size() <= 3 && names.contains(&"bytes");
        let spread = report
            .findings
            .iter()
            .filter(|it| !it.known && self.findings.iter().any(|own| own.cause == it.cause));
        let is_unlisted = |example: &&Example| {
            !self.findings.iter().flat_map(|it| &it.cases).any(|it| it.input == example.input)
        };
        let spread = spread.map(|finding| &finding.example).filter(|_| !self.departures.is_empty());
        let examples: Vec<_> = spread.filter(is_one_character).filter(is_unlisted).cloned().collect();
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
