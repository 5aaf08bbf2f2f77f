//! Asking a baseline's stored inputs again, which tells what it accepts in this release's terms.

use std::collections::BTreeMap;

use super::entry::{Accepted, Entry, Pinned, VERDICTS};
use crate::examiner::{Case, Examiner};
use crate::report::{Change, ChangeKind, Example, Finding, VECTOR_CAUSE};
use crate::triage::{Culprit, Culprits, Sighting, Triage, UNSTABLE, WITNESSES};
use crate::value::Value;
use crate::{Level, Result};

/// How far an accepted cause reaches.
#[derive(Debug, Clone, Default)]
struct Scope {
    culprits: Culprits,
    /// Only each culprit's most ordinary stand-in was stored, as in the first revision.
    by_stand_in: bool,
    /// Not even all of those were.
    unbounded: bool,
}

impl Scope {
    fn covers(&self, sighting: &Sighting) -> bool {
        let stand_in = || sighting.stand_in.is_none_or(|stand_in| self.culprits.covers(stand_in));
        let is_ascii = sighting.culprit.ascii().is_some();
        self.culprits.covers(sighting.culprit)
            || !is_ascii && (self.unbounded || self.by_stand_in && stand_in())
    }
}

/// What became of one stored input of an accepted finding.
#[derive(Debug, Clone)]
pub(crate) struct Outcome {
    /// The cause that it is stored under.
    pub stored_cause: String,
    pub input: Value,
    /// If it still fails, its cause and its answer today.
    pub failure: Option<(String, Value)>,
}

/// What a subject's entry accepts, and which stored answers have changed.
#[derive(Debug, Default)]
pub struct Replay {
    causes: BTreeMap<String, Scope>,
    /// The findings of the stored inputs, which a run's own inputs need not reach.
    findings: Vec<Finding>,
    pub(super) changes: Vec<Change>,
    pub(super) outcomes: Vec<Outcome>,
}

impl Entry {
    /// Asks its stored inputs again, and traces those that are wrong into `triage`.
    pub(crate) fn replay(&self, examiner: &mut Examiner, triage: &mut Triage) -> Result<Replay> {
        let mut replay = Replay::default();
        for finding in &self.findings {
            if finding.cause == UNSTABLE {
                // Its answers are not the same twice, so there is nothing to compare.
                replay.causes.entry(UNSTABLE.into()).or_default();
            } else {
                self.replay_finding(finding, examiner, triage, &mut replay)?;
            }
        }
        let mut changed = Vec::new();
        for pinned in self.choices.iter().flat_map(|choice| &choice.cases) {
            let Some(case) = ask(examiner, pinned)? else { continue };
            match severity(examiner, pinned, &case) {
                Some(level) => changed.push((level, pinned.beside(case.answer))),
                // A verdict has become stricter since.
                None if case.is_wrong() => {
                    let culprit = Culprit::of(examiner, &case);
                    let cause = trace(examiner, triage, case)?;
                    cause.into_iter().for_each(|cause| replay.accept(cause, culprit, |_| {}));
                }
                None => {}
            }
        }
        let summary = "it no longer makes a choice that the baseline pins";
        replay.changes.extend(change(ChangeKind::Choice, summary.into(), changed));
        let traced = triage.findings(examiner);
        let is_stored = |finding: &Finding| {
            replay
                .outcomes
                .iter()
                .filter_map(|outcome| outcome.failure.as_ref())
                .any(|it| it.0 == finding.cause)
        };
        replay.findings.splice(..0, traced.into_iter().filter(is_stored).collect::<Vec<_>>());
        Ok(replay)
    }

    fn replay_finding(
        &self,
        finding: &Accepted,
        examiner: &mut Examiner,
        triage: &mut Triage,
        replay: &mut Replay,
    ) -> Result<()> {
        let widen = |scope: &mut Scope| {
            finding.characters.bytes().for_each(|byte| scope.culprits.add(Culprit::Ascii(byte)));
            scope.by_stand_in = self.verdicts < VERDICTS;
            scope.unbounded |= scope.by_stand_in && finding.cases.len() >= WITNESSES;
        };
        let (mut changed, mut still_fails) = (Vec::new(), false);
        for pinned in &finding.cases {
            let mut failure = None;
            if let Some(case) = ask(examiner, pinned)? {
                let (example, severity) = (examiner.example(&case), severity(examiner, pinned, &case));
                let culprit = case.is_wrong().then(|| Culprit::of(examiner, &case)).flatten();
                // Only the user's own vector objects to such an answer.
                let fails_vector = finding.cause.starts_with(VECTOR_CAUSE) && severity != Some(Level::Must);
                if case.is_wrong() || fails_vector {
                    // Where a hang sets in depends on the machine, so tracing it again would give another input.
                    let traceable = case.is_wrong() && finding.max_length.is_none();
                    let traced = if traceable { trace(examiner, triage, case)? } else { None };
                    if traced.is_none() && !fails_vector {
                        replay.findings.push(finding.as_stored(examiner, example.clone()));
                    }
                    let cause = traced.unwrap_or_else(|| finding.cause.clone());
                    if severity != Some(Level::Must) {
                        replay.accept(finding.cause.clone(), culprit, widen);
                        replay.accept(cause.clone(), culprit, widen);
                    }
                    failure = Some((cause, example.actual.clone()));
                }
                changed.extend(severity.map(|level| (level, pinned.beside(example.actual))));
            }
            still_fails |= failure.is_some();
            replay.outcomes.push(Outcome {
                stored_cause: finding.cause.clone(),
                input: pinned.input.clone(),
                failure,
            });
        }
        let (kind, what) = if still_fails {
            (ChangeKind::Answer, "answers differently now")
        } else {
            (ChangeKind::Stale, "is gone")
        };
        replay.changes.extend(change(
            kind,
            format!("the accepted finding \"{}\" {what}", finding.summary),
            changed,
        ));
        Ok(())
    }

    /// The length past which no input is sent, if an accepted hang on long inputs is still there.
    pub(crate) fn lasting_length_limit(&self, examiner: &mut Examiner) -> Result<Option<usize>> {
        for pinned in self.findings.iter().filter(|it| it.max_length.is_some()).flat_map(|it| &it.cases) {
            if ask(examiner, pinned)?.is_some_and(|case| case.answer.is_hang()) {
                return Ok(self.length_limit());
            }
        }
        Ok(None)
    }
}

/// Today's case for a stored input, unless the contract now withholds it.
fn ask(examiner: &mut Examiner, pinned: &Pinned) -> Result<Option<Case>> {
    let Some(input) = examiner.input(&pinned.input) else { return Ok(None) };
    // With less patience, a faster machine does not take a slow answer for a fix.
    examiner.session.hurry(pinned.actual.is_hang());
    let case = examiner.ask_alone(input);
    examiner.session.hurry(false);
    case
}

fn trace(examiner: &mut Examiner, triage: &mut Triage, case: Case) -> Result<Option<String>> {
    // Shrinking cannot tell what earlier calls add.
    if examiner.has_state {
        return Ok(None);
    }
    triage.renew_budget();
    triage.trace(examiner, case)
}

/// How much it matters that `case` has another answer than the stored one, if it has.
fn severity(examiner: &Examiner, pinned: &Pinned, case: &Case) -> Option<Level> {
    let actual = examiner.sides(case).1;
    let mended = |answer: &Value| examiner.profile.without_shoulds(answer).unwrap_or_else(|| answer.clone());
    match () {
        () if pinned.is(&actual) => None,
        () if case.is_wrong() && mended(&actual) == mended(&pinned.actual) => Some(Level::Should),
        () => Some(Level::Must),
    }
}

fn change(kind: ChangeKind, summary: String, mut changed: Vec<(Level, Example)>) -> Option<Change> {
    changed.sort_by_key(|(level, _)| std::cmp::Reverse(*level));
    let level = changed.first()?.0;
    let examples = changed.into_iter().take(WITNESSES).map(|(_, example)| example).collect();
    Some(Change { kind, level, summary, examples })
}

impl Accepted {
    fn as_stored(&self, examiner: &Examiner, example: Example) -> Finding {
        let (cause, summary) = (self.cause.clone(), self.summary.clone());
        let finding = Finding::new(cause, self.level, summary, examiner.profile.clause(), example);
        Finding { max_length: self.max_length, ..finding }
    }
}

impl Replay {
    fn accept(&mut self, cause: String, culprit: Option<Culprit>, widen: impl Fn(&mut Scope)) {
        let scope = self.causes.entry(cause).or_default();
        culprit.into_iter().for_each(|culprit| scope.culprits.add(culprit));
        widen(scope);
    }

    /// Also accepts these findings, as far as they reach.
    pub(super) fn accept_all(&mut self, findings: &[Finding]) {
        for finding in findings {
            let scope = self.causes.entry(finding.cause.clone()).or_default();
            finding.sightings.iter().for_each(|sighting| scope.culprits.add(sighting.culprit));
        }
    }

    /// Where `finding` has spread: its characters and kinds that are not accepted, if its cause is.
    pub(super) fn spread<'a>(&self, finding: &'a Finding) -> Option<Vec<&'a Sighting>> {
        let scope = self.causes.get(&finding.cause)?;
        Some(finding.sightings.iter().filter(|sighting| !scope.covers(sighting)).collect())
    }

    /// Whether the baseline holds all of `finding`.
    pub(super) fn holds(&self, finding: &Finding) -> bool {
        self.spread(finding).is_some_and(|spread| spread.is_empty())
    }

    /// Adds the findings that only stored inputs reach.
    pub(super) fn complete(&self, findings: &mut Vec<Finding>) {
        for stored in &self.findings {
            let is_reached = |outcome: &Outcome| {
                outcome.failure.as_ref().is_some_and(|(cause, _)| *cause == stored.cause)
                    && findings
                        .iter()
                        .any(|found| [&stored.cause, &outcome.stored_cause].contains(&&found.cause))
            };
            if !self.outcomes.iter().any(is_reached) {
                // It was judged when its input was asked, and shrinking that input adds nothing to accept.
                findings.push(Finding { sightings: Vec::new(), ..stored.clone() });
            }
        }
    }

    /// Completes `findings`, and marks those that the baseline holds. One that has spread shows where.
    pub fn mark(&self, findings: &mut Vec<Finding>) {
        self.complete(findings);
        for finding in findings {
            finding.known = self.holds(finding);
            if let Some(example) =
                self.spread(finding).and_then(|spread| Some(spread.first()?.example.clone()))
            {
                let smallest = std::mem::replace(&mut finding.example, example);
                finding.more.insert(0, smallest);
                finding.more.retain(|other| other.input != finding.example.input);
            }
        }
    }
}
