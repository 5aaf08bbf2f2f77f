//! Making a subject's new entry of a check and of its old entry. What the check did not look at stays.

use super::entry::{Accepted, Chosen, Entry, Pinned, VERDICTS};
use crate::digest::hex;
use crate::finding::{Finding, Outcome, SIZE_CAUSES, WITNESSES};
use crate::report::Report;

impl Entry {
    pub(super) fn updated(old: Option<&Self>, report: &Report, declared_in: &str) -> Self {
        let choices = report.choices.chunk_by(|a, b| a.behaviour == b.behaviour).map(|alike| Chosen {
            choice: alike[0].behaviour.into(),
            reason: None,
            cases: alike.iter().map(|choice| Pinned::new(&choice.input, &choice.actual)).collect(),
        });
        let mut new = Self {
            subject: report.subject.clone(),
            profile: report.profile.into(),
            declared_in: Some(declared_in.into()),
            charset: report.charset.map(Into::into),
            contract: report.contract.clone(),
            verdicts: VERDICTS,
            findings: report.findings.iter().map(Accepted::of).collect(),
            choices: choices.collect(),
            departures: report.departures.clone(),
            sweeps: Default::default(),
            sweeps_without_shoulds: Default::default(),
        };
        for (&name, digests) in &report.sweeps {
            new.sweeps.insert(name.into(), hex(digests.exact));
            if digests.without_shoulds != digests.exact {
                new.sweeps_without_shoulds.insert(name.into(), hex(digests.without_shoulds));
            }
        }
        if let Some(old) = old {
            // A finding that has not changed keeps its inputs, so that the file does not change either.
            let is_unchanged = |own: &Accepted| {
                let is_own = |it: &&Outcome| it.stored_cause == own.cause;
                report.findings.iter().any(|finding| finding.cause == own.cause && finding.known)
                    && report
                        .outcomes
                        .iter()
                        .filter(is_own)
                        .any(|it| it.failure.as_ref().is_some_and(|it| it.0 == own.cause))
            };
            new.findings.iter_mut().filter(|own| is_unchanged(own)).for_each(|own| own.cases.clear());
            old.findings.iter().for_each(|finding| new.keep_finding(finding, report));
            old.choices.iter().for_each(|choice| new.keep_reason_of_choice(choice));
            new.keep_digests(old);
        }
        new.findings.sort_by(|a, b| a.cause.cmp(&b.cause));
        new
    }

    /// Keeps the inputs of `old` that still fail or were not asked, and gives its reason to where they are now.
    fn keep_finding(&mut self, old: &Accepted, report: &Report) {
        // Its summary has measurements, which would change the file with each update.
        if SIZE_CAUSES.contains(&&*old.cause) && (self.accepts(&old.cause) || !report.has_tried_sizes) {
            self.findings.retain(|finding| finding.cause != old.cause);
            return self.findings.push(old.clone());
        }
        let mut heirs = vec![&old.cause];
        for pinned in &old.cases {
            let asked =
                report.outcomes.iter().find(|it| it.stored_cause == old.cause && it.input == pinned.input);
            let (cause, case) = match asked.map(|outcome| &outcome.failure) {
                None => (&old.cause, pinned.clone()),
                Some(Some((cause, actual))) => (cause, Pinned::new(&pinned.input, actual)),
                Some(None) => continue,
            };
            let place = |cause: &String| self.findings.iter().position(|finding| finding.cause == *cause);
            let holder =
                self.findings.iter().position(|it| it.cause == old.cause && has_input(&it.cases, pinned));
            let at = holder.or(place(cause)).or(place(&old.cause)).unwrap_or_else(|| {
                self.findings.push(Accepted { cases: Vec::new(), ..old.clone() });
                self.findings.len() - 1
            });
            if !has_input(&self.findings[at].cases, &case) {
                self.findings[at].cases.push(case);
            }
            heirs.extend((self.findings[at].cause == *cause).then_some(cause));
        }
        let mut heirs = self.findings.iter_mut().filter(|finding| heirs.contains(&&finding.cause)).peekable();
        if heirs.peek().is_some() {
            heirs.for_each(|heir| add_reason(&mut heir.reason, &old.reason));
        } else {
            self.keep_reason_of_unchanged(&old.cases, &old.reason);
        }
    }

    fn keep_reason_of_choice(&mut self, old: &Chosen) {
        if let Some(same) = self.choices.iter_mut().find(|choice| choice.choice == old.choice) {
            add_reason(&mut same.reason, &old.reason);
        }
        self.keep_reason_of_unchanged(&old.cases, &old.reason);
    }

    /// A verdict may turn a finding into a choice, or a choice into a finding. Its reason goes with it.
    fn keep_reason_of_unchanged(&mut self, old: &[Pinned], reason: &Option<String>) {
        let findings = self.findings.iter_mut().map(|finding| (&finding.cases, &mut finding.reason));
        for (cases, own) in
            findings.chain(self.choices.iter_mut().map(|choice| (&choice.cases, &mut choice.reason)))
        {
            if cases.iter().any(|new| old.iter().any(|old| old.input == new.input && old.is(&new.actual))) {
                add_reason(own, reason);
            }
        }
    }

    /// Keeps the digests of sweeps that did not run, unless those sweeps would now have other inputs.
    fn keep_digests(&mut self, old: &Self) {
        let inputs = |entry: &Self| {
            (entry.profile.to_lowercase(), entry.contract.input_limits(), entry.length_limit())
        };
        if inputs(old) != inputs(self) {
            return;
        }
        for (name, digest) in &old.sweeps {
            if !self.sweeps.contains_key(name) {
                self.sweeps.insert(name.clone(), digest.clone());
                let without_shoulds = old.sweeps_without_shoulds.get(name).cloned();
                self.sweeps_without_shoulds.extend(without_shoulds.map(|digest| (name.clone(), digest)));
                // What today's verdicts find in that sweep is not listed.
                self.verdicts = self.verdicts.min(old.verdicts);
            }
        }
    }
}

impl Accepted {
    fn of(finding: &Finding) -> Self {
        let cases = finding
            .examples()
            .take(if finding.is_about_size() { 0 } else { WITNESSES })
            .map(|it| Pinned::new(&it.input, &it.actual))
            .collect();
        Self {
            cause: finding.cause.clone(),
            level: finding.level,
            summary: finding.summary.clone(),
            _characters: String::new(),
            max_length: finding.max_length,
            reason: None,
            cases,
        }
    }
}

fn has_input(cases: &[Pinned], case: &Pinned) -> bool {
    cases.iter().any(|other| other.input == case.input)
}

/// Where two accepted findings turn out to be one, it has both reasons.
fn add_reason(reason: &mut Option<String>, other: &Option<String>) {
    match (reason.as_mut(), other) {
        (None, _) => reason.clone_from(other),
        (Some(own), Some(other)) if !own.contains(other) => *own = format!("{own}; {other}"),
        _ => {}
    }
}
