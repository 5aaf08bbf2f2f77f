//! From many wrong answers to few findings: a model is fitted to them, and crashes are traced one by one.

mod crashes;
mod findings;
mod hazard;
mod headline;
mod named;
mod stored;

pub(crate) use self::crashes::Crashes;
pub use self::hazard::{Hazards, Masked};
pub use self::named::named_causes;
pub(crate) use self::stored::Stored;
use crate::error::Result;
use crate::examiner::{Case, Examiner};
pub use crate::fit::Care;
use crate::fit::evidence::{Observation, Observed, Oracle};
use crate::fit::{Fitted, Standing, places};
use crate::model::Reference;
use crate::subject::Subject;
use crate::value::Value;

/// What the questions about one batch of wrong answers may cost. Any that are left then make the check incomplete.
/// It is counted in bytes of input, never in seconds, so that runs repeat exactly.
const BUDGET: usize = 1 << 30;
/// What a call costs on top of its input's bytes.
const CALL_COST: usize = 400;
/// Wrong answers wait for shorter ones until they have this many bytes, which bounds memory.
const MOST_DEFERRED: usize = 16 << 20;

/// The causes found so far in one subject.
pub struct Triage {
    pub(crate) fitted: Fitted,
    pub(crate) crashes: Crashes,
    /// The crashes that fitting ran into. They stay apart until the sweeps are done, whose inputs would change.
    met: Option<Crashes>,
    deferred: Vec<Case>,
    deferred_bytes: usize,
    budget: usize,
    /// A case, and the other answer that the same input got at another time.
    unstable: Option<(Case, Value)>,
    /// The shortest long input that has filled the stack. Where that starts varies, so no model is fitted to it.
    overflow: Option<Case>,
    /// How many wrong answers the budget left unexplained.
    pub untraced: usize,
}

/// Puts the questions of fitting to a subject, around what is known to kill it.
struct Questioner<'a> {
    examiner: &'a mut Examiner,
    hazards: &'a Hazards,
    met: &'a mut Crashes,
    budget: usize,
}

impl Oracle for Questioner<'_> {
    fn observe(&mut self, mut inputs: Vec<Vec<u8>>) -> Result<Vec<Observed>> {
        inputs.retain(|input| self.hazards.spares(input));
        self.budget = self.budget.saturating_sub(inputs.iter().map(|input| CALL_COST + input.len()).sum());
        let cases = self.met.ask(self.examiner, inputs)?;
        Ok(cases
            .into_iter()
            .filter(|case| !case.fills_the_stack())
            .map(|case| Observation::of(&self.examiner.profile, case))
            .filter(|observed| observed.is_telling(&self.examiner.profile))
            .collect())
    }

    fn is_spent(&self) -> bool {
        self.budget == 0 || self.met.is_out_of_restarts()
    }
}

impl Triage {
    /// No causes yet of `subject`, which `examiner` runs.
    pub fn new(subject: &Subject, examiner: &Examiner, care: Care) -> Self {
        let reference = Reference::new(&examiner.profile, examiner.strings, subject.parts()[0]);
        Self {
            fitted: Fitted::new(reference, care),
            crashes: Crashes::new(Hazards::new(examiner.profile.syntax())),
            met: None,
            deferred: Vec::new(),
            deferred_bytes: 0,
            budget: BUDGET,
            unstable: None,
            overflow: None,
            untraced: 0,
        }
    }

    /// What is known to kill or hang the subject.
    pub fn hazards(&self) -> &Hazards {
        &self.crashes.hazards
    }

    /// A number that changes whenever the findings do.
    pub fn revision(&self) -> usize {
        self.fitted.revision
            + self.crashes.traced
            + usize::from(self.is_unstable())
            + usize::from(self.overflow.is_some())
    }

    /// Whether the subject has crashed or hung so often that the run must end.
    pub fn is_out_of_restarts(&self) -> bool {
        self.crashes.is_out_of_restarts()
    }

    /// Whether some answer has depended on earlier calls.
    pub fn is_unstable(&self) -> bool {
        self.unstable.is_some() || !self.crashes.unstable.is_empty()
    }

    /// Records that the input of `case` also got another answer.
    pub(crate) fn note_unstable(&mut self, case: Case, other: Value) {
        if self.unstable.as_ref().is_none_or(|(known, _)| case.input.len() < known.input.len()) {
            self.unstable = Some((case, other));
        }
    }

    /// The cases of those `inputs` that are not known to be fatal. One that proves fatal is traced at once.
    pub fn ask(&mut self, examiner: &mut Examiner, inputs: Vec<Vec<u8>>) -> Result<Vec<Case>> {
        self.crashes.ask(examiner, inputs)
    }

    /// Leaves these wrong answers for [`Self::explain`], which does best with the shortest of all first.
    pub(crate) fn defer(&mut self, examiner: &mut Examiner, wrong: Vec<Case>) -> Result<()> {
        self.deferred_bytes +=
            wrong.iter().map(|case| 128 + case.input.len() + case.answer.size()).sum::<usize>();
        self.deferred.extend(wrong);
        if self.deferred_bytes > MOST_DEFERRED { self.fit_deferred(examiner) } else { Ok(()) }
    }

    fn fit_deferred(&mut self, examiner: &mut Examiner) -> Result<()> {
        self.deferred_bytes = 0;
        let overflows = self.deferred.extract_if(.., |case| case.fills_the_stack());
        self.overflow = self.overflow.take().into_iter().chain(overflows).min_by_key(|case| case.input.len());
        let answers = self.deferred.drain(..).map(|case| Observation::of(&examiner.profile, case)).collect();
        let met = self.met.get_or_insert_with(|| Crashes::new(self.crashes.hazards.clone()));
        let mut questioner =
            Questioner { examiner, hazards: &self.crashes.hazards, met, budget: self.budget };
        let leftover = self.fitted.learn(&mut questioner, answers)?;
        self.untraced += leftover.untraced;
        for [first, second] in leftover.unstable {
            self.note_unstable(first.case(), second.case().answer);
        }
        Ok(())
    }

    /// Finds the causes of these answers, and of those that were deferred.
    pub fn explain(&mut self, examiner: &mut Examiner, cases: Vec<Case>) -> Result<()> {
        let (mut fatal, others): (Vec<_>, Vec<_>) =
            cases.into_iter().partition(|case| case.answer.is_fatal());
        fatal.sort_by_key(|case| case.input.len());
        self.trace_unknown(examiner, fatal)?;
        self.deferred.extend(others);
        self.fit_deferred(examiner)?;
        let met = self.met.take().map(|met| met.witnesses().cloned().collect());
        self.trace_unknown(examiner, met.unwrap_or_default())
    }

    fn trace_unknown(&mut self, examiner: &mut Examiner, fatal: Vec<Case>) -> Result<()> {
        for case in fatal {
            if self.hazards().spares(&case.input) && !self.is_out_of_restarts() {
                self.crashes.trace(examiner, case)?;
            }
        }
        Ok(())
    }

    /// The places of the departures that account for `case`.
    pub(crate) fn account_of(&self, case: &Case) -> Vec<usize> {
        let observed = Observation::of(&self.fitted.reference.profile, case.clone());
        places(observed.account_in(&self.fitted.model()).unwrap_or(0)).collect()
    }

    /// Takes the causes of these wrong answers for accepted, as far as they are known by now.
    pub(crate) fn accept_causes_of(&mut self, wrong: &[Case]) {
        let seen: std::collections::HashSet<_> =
            wrong.iter().flat_map(|case| self.account_of(case)).collect();
        let mut unseen = self.fitted.causes();
        unseen.retain(|cause| !cause.iter().any(|place| seen.contains(place)));
        for (place, part) in self.fitted.parts.iter_mut().enumerate() {
            if !unseen.iter().any(|cause| cause.contains(&place)) {
                part.standing = Standing::Accepted;
            }
        }
    }

    /// Drops each departure that a fresh start of the subject does not show: its answers came from earlier calls.
    pub fn confirm(&mut self, examiner: &mut Examiner) -> Result<()> {
        let mut is_first = true;
        for place in (0..self.fitted.parts.len()).rev() {
            let Some(witness) = self.fitted.parts[place].examples.first().map(|it| it.case()) else {
                continue;
            };
            if std::mem::take(&mut is_first) || self.is_unstable() {
                examiner.session.reset();
            }
            let again = examiner.ask([witness.input.clone(), witness.input.clone()])?;
            if let Some(other) = again.into_iter().find(|again| again.answer != witness.answer) {
                self.note_unstable(witness, other.answer);
                self.fitted.parts.remove(place);
            }
        }
        if self.is_unstable() {
            examiner.has_state = true;
            self.fitted.parts.iter_mut().for_each(|part| part.examples.truncate(1));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Report;

    #[test]
    fn a_wrong_answer_that_the_budget_leaves_untraced_makes_the_report_incomplete() {
        let subject = crate::subject!("rfc3986/unreserved", |x| x.to_owned());
        let mut examiner = Examiner::start(&subject).unwrap();
        let mut triage = Triage { budget: 0, ..Triage::new(&subject, &examiner, Care::Instant) };
        let mut report = Report::new(&subject, &examiner);
        let wrong = examiner.ask([b"a b".into()]).unwrap();
        triage.explain(&mut examiner, wrong).unwrap();
        report.note_gaps(&triage);
        assert!(triage.findings(&examiner).is_empty());
        assert!(report.untraced == 1 && report.incomplete.unwrap().contains("1 more answer"));
    }
}
