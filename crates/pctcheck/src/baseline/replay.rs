//! Asking a baseline's stored inputs again, which tells what it accepts in this release's terms.

use std::collections::BTreeSet;

use super::entry::{Accepted, Entry, Pinned, VERDICTS};
use crate::error::Result;
use crate::examiner::{Case, Examiner};
use crate::finding::{Example, Finding, OVERFLOW, Outcome, SIZE_CAUSES, UNSTABLE, VECTOR_CAUSE, WITNESSES};
use crate::profile::Level;
use crate::report::{Change, ChangeKind};
use crate::triage::Triage;
use crate::value::Value;

/// What a subject's entry accepts besides its model, and which stored answers have changed.
#[derive(Debug, Default)]
pub struct Replay {
    /// The accepted causes that triage knows nothing of: state, size, the user's vectors, and hangs on long inputs.
    causes: BTreeSet<String>,
    /// Those of them that still fail, and that a run's own inputs need not reach.
    findings: Vec<Finding>,
    pub(super) changes: Vec<Change>,
    pub(super) outcomes: Vec<Outcome>,
}

/// A stored input, with its case today unless the contract now withholds it.
struct Asked<'a> {
    pinned: &'a Pinned,
    case: Option<Case>,
    /// How much it matters that the answer has changed, if it has.
    severity: Option<Level>,
}

impl Entry {
    /// Makes `triage` start from its model.
    pub(crate) fn seed(&self, examiner: &mut Examiner, triage: &mut Triage) -> Result<()> {
        let cases = |cause: &str| {
            let own = self.findings.iter().filter(|finding| finding.cause == cause);
            own.flat_map(|finding| &finding.cases).map(|case| &case.input).collect()
        };
        triage.start_from(examiner, &self.departures, cases)
    }

    /// Asks its stored inputs again, and has `triage` explain them.
    pub(crate) fn replay(&self, examiner: &mut Examiner, triage: &mut Triage) -> Result<Replay> {
        // Answers that depend on earlier calls are not the same twice, so there is nothing to compare.
        let findings = Vec::from_iter(self.findings.iter().filter(|finding| finding.cause != UNSTABLE));
        let asked =
            findings.iter().map(|finding| ask_all(examiner, &finding.cases)).collect::<Result<Vec<_>>>()?;
        let choices = ask_all(examiner, self.choices.iter().flat_map(|choice| &choice.cases))?;

        // A choice is wrong now if a verdict has become stricter. A finding's input that is right now narrows the model.
        let is_wrong = |it: &&Asked<'_>| it.case.as_ref().is_some_and(Case::is_wrong);
        let all = || asked.iter().flatten().chain(choices.iter().filter(is_wrong));
        let cases = |it: &Asked<'_>| it.case.clone().filter(|case| !case.answer.is_fatal());
        let has_model = !self.departures.is_empty();
        triage.explain(examiner, all().filter(|it| has_model || is_wrong(it)).filter_map(cases).collect())?;
        if self.verdicts < VERDICTS && !has_model {
            let unchanged = all().filter(is_wrong).filter(|it| it.severity != Some(Level::Must));
            triage.accept_causes_of(&Vec::from_iter(unchanged.filter_map(cases)));
        }

        let mut replay = Replay::default();
        replay.causes.extend(self.accepts_state().then(|| UNSTABLE.into()));
        replay.causes.extend(SIZE_CAUSES.into_iter().filter(|cause| self.accepts(cause)).map(String::from));
        let today = triage.findings(examiner);
        let mut crashes = Vec::new();
        for (finding, asked) in findings.into_iter().zip(&asked) {
            crashes.extend(replay.take_in(finding, asked, examiner, triage, &today)?);
        }
        crashes.iter().for_each(|cause| triage.crashes.accept(cause));
        let summary = "it no longer makes a choice that the baseline pins";
        replay.changes.extend(change(examiner, ChangeKind::Choice, summary.into(), &choices));
        Ok(replay)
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
    examiner.session.shorten_timeout(pinned.actual.is_hang());
    let case = examiner.ask_alone(input);
    examiner.session.shorten_timeout(false);
    case
}

fn ask_all<'a>(
    examiner: &mut Examiner,
    cases: impl IntoIterator<Item = &'a Pinned>,
) -> Result<Vec<Asked<'a>>> {
    let one = |pinned| {
        let case = ask(examiner, pinned)?;
        Ok(Asked { pinned, severity: case.as_ref().and_then(|case| severity(examiner, pinned, case)), case })
    };
    cases.into_iter().map(one).collect()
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

fn change(examiner: &Examiner, kind: ChangeKind, summary: String, asked: &[Asked<'_>]) -> Option<Change> {
    let changed =
        |it: &Asked<'_>| Some((it.severity?, it.pinned.beside(examiner.sides(it.case.as_ref()?).1)));
    let mut changed: Vec<(Level, Example)> = asked.iter().filter_map(changed).collect();
    changed.sort_by_key(|(level, _)| std::cmp::Reverse(*level));
    let level = changed.first()?.0;
    let examples = changed.into_iter().take(WITNESSES).map(|(_, example)| example).collect();
    Some(Change { kind, level, summary, examples })
}

impl Replay {
    /// Records what became of the inputs of `finding`. Returns the causes of those that crash as they did.
    fn take_in(
        &mut self,
        finding: &Accepted,
        asked: &[Asked<'_>],
        examiner: &mut Examiner,
        triage: &mut Triage,
        today: &[Finding],
    ) -> Result<Vec<String>> {
        let (mut crashes, mut still_fails) = (Vec::new(), false);
        for Asked { pinned, case, severity } in asked {
            let is_unchanged = *severity != Some(Level::Must);
            // Only the user's own vector objects to such an answer.
            let fails_vector = finding.cause.starts_with(VECTOR_CAUSE) && is_unchanged;
            let mut failure = None;
            // The first revisions stored the input of a stack overflow, under a cause of their own.
            if let Some(case) = case.as_ref().filter(|case| case.fills_the_stack() && is_unchanged) {
                self.causes.insert(OVERFLOW.into());
                failure = Some((OVERFLOW.into(), examiner.sides(case).1));
            } else if let Some(case) = case.as_ref().filter(|case| case.is_wrong() || fails_vector) {
                let cause = match case.answer.is_fatal() {
                    // Where a hang sets in depends on the machine, so tracing it again would give another input.
                    true if finding.max_length.is_some() => None,
                    true => triage.crashes.cause_of(examiner, case)?,
                    false if !case.is_wrong() => None,
                    false => {
                        let places = triage.account_of(case);
                        let own =
                            today.iter().filter(|it| it.parts.iter().any(|place| places.contains(place)));
                        own.min_by_key(|it| it.cause != finding.cause).map(|it| it.cause.clone())
                    }
                };
                crashes.extend(cause.clone().filter(|_| case.answer.is_fatal() && is_unchanged));
                if cause.is_none() {
                    self.causes.extend(is_unchanged.then(|| finding.cause.clone()));
                    self.findings.extend((!fails_vector).then(|| finding.as_stored(examiner, case)));
                }
                failure = Some((cause.unwrap_or_else(|| finding.cause.clone()), examiner.sides(case).1));
            }
            still_fails |= failure.is_some();
            self.outcomes.push(Outcome {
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
        let summary = format!("the accepted finding \"{}\" {what}", finding.summary);
        self.changes.extend(change(examiner, kind, summary, asked));
        Ok(crashes)
    }

    /// Whether it accepts a `cause` that triage knows nothing of.
    pub fn accepts(&self, cause: &str) -> bool {
        self.causes.contains(cause)
    }

    /// The stored inputs of findings.
    pub fn inputs(&self) -> impl Iterator<Item = &Value> {
        self.outcomes.iter().map(|outcome| &outcome.input)
    }

    /// Adds the findings that only stored inputs reach, and marks those as known that triage cannot.
    pub fn complete(&self, findings: &mut Vec<Finding>) {
        for stored in &self.findings {
            if findings.iter().all(|found| found.cause != stored.cause) {
                findings.push(stored.clone());
            }
        }
        for finding in findings.iter_mut().filter(|finding| finding.parts.is_empty()) {
            finding.known |= self.accepts(&finding.cause);
        }
    }
}

impl Accepted {
    fn as_stored(&self, examiner: &Examiner, case: &Case) -> Finding {
        let (cause, summary) = (self.cause.clone(), self.summary.clone());
        let finding =
            Finding::new(cause, self.level, summary, examiner.profile.clause(), vec![examiner.example(case)]);
        Finding { max_length: self.max_length, ..finding }
    }
}
