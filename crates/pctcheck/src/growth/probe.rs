//! Sending one shape of input at growing sizes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::shape::Shape;
use crate::examiner::{Case, Examiner};
use crate::triage::Hazards;
use crate::{Result, Value, Verdict};

/// Each size is this many times the one before.
const STEP: usize = 8;
/// How many sizes there are. Slow quadratic time shows between the first two, before it costs many seconds.
const SIZES: u32 = 4;
/// How often quadratic time is measured again.
const CONFIRMATIONS: usize = 3;
/// After an answer that took this long, no larger input is sent.
const LONG_ENOUGH: Duration = Duration::from_millis(250);

/// A count, and the CPU time that it took.
pub type Timing = (usize, Duration);

/// What counts as quadratic time.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The least CPU time of the larger input.
    pub time: Duration,
    /// How many times that is of the time one step before. Linear time gives 8, and quadratic time 64.
    pub growth: u32,
}

impl Limits {
    /// Whether two times are worth measuring again. The shorter one may yet fall.
    fn are_near(self, [small, large]: [Duration; 2]) -> bool {
        large >= self.time.max(small * self.growth / 2)
    }
}

pub enum Outcome {
    Fine,
    /// The largest count that is known to pass, and one that does not with its case.
    Wrong(usize, usize, Case),
    /// The times at two sizes, and the case of the larger.
    Quadratic([Timing; 2], Case),
}

pub struct Probe<'a> {
    pub examiner: &'a mut Examiner,
    pub hazards: &'a Hazards,
    pub shape: Shape,
}

impl Probe<'_> {
    /// The case for `count` and its CPU time, unless that input must not be sent.
    pub fn ask(&mut self, count: usize) -> Result<Option<(Case, Duration)>> {
        let Examiner { session, profile, strings, .. } = &mut *self.examiner;
        let inputs = [self.shape.input(profile, count)];
        if count == 0
            || !profile.covers(&inputs[0], *strings)
            || profile.withholds(&inputs[0])
            || !self.hazards.spares(&inputs[0])
        {
            return Ok(None);
        }
        let (before, mut answer) = (session.cpu_time(), Value::Null);
        session.call(&inputs, &mut |given| answer = given)?;
        let time = session.cpu_time().zip(before).map(|(after, before)| after.saturating_sub(before));
        let [input] = inputs;
        profile.settle(&mut answer);
        let verdict = match self.shape {
            Shape::BadRun(_) if answer.error_class().is_none() => Verdict::Allowed,
            _ => profile.judge(&input, *strings, &answer),
        };
        Ok(Some((Case { input, answer, verdict }, time.unwrap_or_default())))
    }

    /// Goes up to the largest size. Quadratic time is confirmed for one shape only.
    pub fn climb(&mut self, limits: Limits, is_known_slow: &AtomicBool) -> Result<Outcome> {
        let most = self.shape.most(&self.examiner.profile);
        let (mut passed, mut last) = (0, None);
        for count in (0..SIZES).rev().map(|steps| most / STEP.pow(steps)).filter(|&count| count > 0) {
            let Some((case, time)) = self.ask(count)? else { break };
            if case.is_wrong() && case.answer.error_class().is_some() {
                return Ok(Outcome::Wrong(passed, count, case));
            }
            if let Some((smaller, earlier)) = last
                && limits.are_near([earlier, time])
                && !is_known_slow.load(Ordering::Relaxed)
                && let Some(timings) = self.confirm([smaller, count], limits)?
            {
                is_known_slow.store(true, Ordering::Relaxed);
                return Ok(Outcome::Quadratic(timings, case));
            }
            let is_last = count == most || time > LONG_ENOUGH;
            if is_last {
                return Ok(if case.is_wrong() { Outcome::Wrong(passed, count, case) } else { Outcome::Fine });
            }
            passed = if case.is_wrong() { passed } else { count };
            last = Some((count, time));
        }
        Ok(Outcome::Fine)
    }

    /// The least times for both `counts`, if each further try shows them to be quadratic. A busy machine,
    /// a compiler or a garbage collector only ever adds time, and seldom to the same call each time.
    fn confirm(&mut self, counts: [usize; 2], limits: Limits) -> Result<Option<[Timing; 2]>> {
        let mut least = [Duration::MAX; 2];
        for _ in 0..CONFIRMATIONS {
            // The smaller input is cheap, and the more easily disturbed.
            for at in [0, 0, 1, 0] {
                let (count, least) = (counts[at], &mut least[at]);
                let Some((_, time)) = self.ask(count)?.filter(|(case, _)| !case.answer.is_fatal()) else {
                    return Ok(None);
                };
                *least = time.min(*least);
            }
            if !limits.are_near(least) {
                return Ok(None);
            } else if least[1] > 8 * LONG_ENOUGH {
                // A disturbance is a small part of so long a call.
                break;
            }
        }
        Ok((least[1] >= least[0] * limits.growth).then(|| [0, 1].map(|at| (counts[at], least[at]))))
    }
}
