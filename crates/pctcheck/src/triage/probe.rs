//! Asking a subject follow-up questions, within a budget and around what is known to kill it.

use super::Mark;
use super::trigger::{Masked, Triggers};
use crate::Result;
use crate::examiner::{Case, Examiner};
use crate::fit::evidence::{Observation, Observed, Oracle};

/// What a call costs on top of its input's bytes.
pub const CALL_COST: usize = 400;

/// What triage may still spend. It is counted in calls and bytes, never in seconds, so that runs repeat exactly.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// What the sweep's wrong answers have cost so far.
    pub spent: usize,
    /// Each crash takes one, and each hang more, since it takes longer.
    pub restarts: usize,
}

impl Budget {
    /// The cost that one sweep's wrong answers may take. Any that are left then make the check incomplete.
    pub const COST: usize = 512 << 20;
    /// The cost up to which inputs that pack many tokens are also taken apart.
    pub const UNPACKING: usize = 16 << 20;

    pub fn charge_restart(&mut self, case: &Case) {
        self.restarts = self.restarts.saturating_sub(if case.answer.is_hang() { 5 } else { 1 });
    }
}

pub struct Probe<'a> {
    pub examiner: &'a mut Examiner,
    pub triggers: &'a Triggers,
    pub budget: &'a mut Budget,
    /// Fatal cases met on the way, which need their own triage.
    pub accidents: &'a mut Vec<Case>,
}

impl Probe<'_> {
    /// Asks in small steps until `stop` is true of a case. Returns the cases up to that one.
    fn until(
        &mut self,
        inputs: Vec<Vec<u8>>,
        step: usize,
        stop: impl Fn(&Examiner, &Case) -> bool,
    ) -> Result<Vec<Case>> {
        let safe = |input: &Vec<u8>| {
            self.examiner.admits(input) && matches!(self.triggers.defuse(input), Masked::Untouched)
        };
        let inputs: Vec<_> = inputs.into_iter().filter(safe).collect();
        let mut cases: Vec<Case> = Vec::with_capacity(inputs.len());
        while cases.len() < inputs.len() && self.budget.restarts > 0 {
            let next = inputs[cases.len()..].iter().take(step).cloned();
            for case in self.examiner.ask(next)? {
                let (stops, fatal) = (stop(self.examiner, &case), case.answer.is_fatal());
                if fatal {
                    self.budget.charge_restart(&case);
                    self.accidents.extend((!stops).then(|| case.clone()));
                }
                cases.push(case);
                if stops {
                    return Ok(cases);
                }
            }
        }
        Ok(cases)
    }

    /// The cases of all `inputs` that are safe to ask.
    pub fn all(&mut self, inputs: Vec<Vec<u8>>) -> Result<Vec<Case>> {
        self.until(inputs, usize::MAX, |_, _| false)
    }

    /// The first of `inputs` whose answer is wrong with a mark that is `wanted`.
    pub fn first(&mut self, inputs: Vec<Vec<u8>>, wanted: impl Fn(Mark) -> bool) -> Result<Option<Case>> {
        let fits = |examiner: &Examiner, case: &Case| case.is_wrong() && wanted(Mark::of(examiner, case));
        let step = if inputs.first().is_some_and(|input| input.len() > 1000) { 1 } else { 8 };
        let mut cases = self.until(inputs, step, fits)?;
        let cost: usize = cases.iter().map(|case| CALL_COST + case.input.len()).sum();
        self.budget.spent += cost;
        Ok(cases.pop().filter(|case| fits(self.examiner, case)))
    }
}

impl Oracle for Probe<'_> {
    fn observe(&mut self, inputs: Vec<Vec<u8>>) -> Result<Vec<Observed>> {
        let cases = self.all(inputs)?.into_iter().filter(|case| !case.answer.is_fatal());
        Ok(cases.map(|case| Observation::of(&self.examiner.profile, case)).collect())
    }
}
