//! Runs sweeps against one subject, on several copies of it at once.

use std::ops::Range;
use std::thread;

use crate::examiner::{Case, Examiner};
use crate::inputs::Sweep;
use crate::triage::{Masked, Triage, Triggers};
use crate::{Result, Subject, Verdict};

/// A sweep is run and triaged in segments of at most this many bytes and inputs, which bounds memory.
const SEGMENT_BYTES: usize = 5 << 19;
const SEGMENT_INPUTS: usize = 80_000;
/// What a call costs on top of its input's bytes.
const CALL_BYTES: usize = 72;
/// Until the sweeps add up to this many bytes, a second copy of the subject is not worth its start.
const WORTH_SHARING: usize = 2 << 20;

/// What a sweep, or a part of one, came to.
#[derive(Debug, Default)]
pub struct Tally {
    /// How many inputs were judged.
    pub cases: usize,
    /// How many the subject's contract withheld.
    pub withheld: usize,
    /// The sum of a hash of each input and its answer, so that the order of asking does not matter.
    pub digest: u64,
    /// The smallest inputs whose answer was not the canonical one, wrong ones first.
    pub departures: Vec<Case>,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.cases += other.cases;
        self.withheld += other.withheld;
        self.digest = self.digest.wrapping_add(other.digest);
        self.departures.extend(other.departures);
        self.departures.sort_by(|a, b| {
            (!a.is_wrong(), a.input.len(), &a.input).cmp(&(!b.is_wrong(), b.input.len(), &b.input))
        });
        self.departures.dedup_by(|a, b| a.input == b.input);
        self.departures.truncate(8);
    }
}

/// One subject under examination.
pub struct Runner<'a> {
    pub(crate) subject: &'a Subject,
    jobs: usize,
    /// The copy that triage asks.
    pub examiner: Examiner,
    others: Vec<Examiner>,
    /// The causes found so far.
    pub triage: Triage,
    weight_so_far: usize,
}

impl<'a> Runner<'a> {
    /// Starts `subject`. Up to `jobs` copies of it will run at once.
    pub fn start(subject: &'a Subject, jobs: usize) -> Result<Self> {
        let examiner = Examiner::start(subject)?;
        Ok(Self {
            subject,
            jobs,
            triage: Triage::new(&examiner),
            examiner,
            others: Vec::new(),
            weight_so_far: 0,
        })
    }

    /// Starts the further copies of the subject, unless they are running.
    pub fn start_copies(&mut self) -> Result<()> {
        while self.others.len() + 1 < self.jobs {
            self.others.push(Examiner::start(self.subject)?);
        }
        Ok(())
    }

    /// Does `work` on each running copy at once. It is given the copy's number and how many there are.
    pub fn on_every_copy<T: Send>(
        &mut self,
        work: impl Fn(usize, usize, &mut Examiner, &Triggers) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (triggers, copies, work) = (self.triage.triggers(), 1 + self.others.len(), &work);
        thread::scope(|scope| {
            let others = (1..).zip(&mut self.others);
            let threads: Vec<_> = others
                .map(|(copy, other)| scope.spawn(move || work(copy, copies, other, triggers)))
                .collect();
            let own = work(0, copies, &mut self.examiner, triggers);
            let joined = threads.into_iter().map(|thread| thread.join().expect("judging does not panic"));
            std::iter::once(own).chain(joined).collect()
        })
    }

    /// Runs a sweep and traces its wrong answers. `advance` hears how many more inputs are done.
    /// `None` means that the subject crashed or hung too often.
    pub fn run(&mut self, sweep: &Sweep, advance: &dyn Fn(usize)) -> Result<Option<Tally>> {
        self.triage.renew_budget();
        let samples = (1..=8).filter_map(|eighth| (sweep.len * eighth / 8).checked_sub(1));
        let longest = samples.map(|index| sweep.input(index).len()).max().unwrap_or(0);
        self.weight_so_far += (CALL_BYTES + longest) * sweep.len;
        if self.weight_so_far > WORTH_SHARING {
            self.start_copies()?;
        }
        let step = (SEGMENT_BYTES / longest.max(1)).clamp(1, SEGMENT_INPUTS);
        let mut tally = Tally::default();
        for start in (0..sweep.len).step_by(step) {
            let segment = start..sweep.len.min(start + step);
            let Some((part, wrong)) = self.run_segment(sweep, &segment)? else { return Ok(None) };
            tally.add(part);
            if sweep.packed {
                self.triage.explain_packed(&mut self.examiner, wrong)?;
            } else {
                self.triage.explain(&mut self.examiner, wrong)?;
            }
            advance(segment.len());
        }
        Ok(Some(tally))
    }

    fn run_segment(&mut self, sweep: &Sweep, segment: &Range<usize>) -> Result<Option<(Tally, Vec<Case>)>> {
        while !self.triage.is_out_of_restarts() {
            let shares = self.on_every_copy(|copy, copies, examiner, triggers| {
                run_share(examiner, triggers, sweep, segment.clone().skip(copy).step_by(copies))
            })?;
            let (mut tally, mut wrong) = (Tally::default(), Vec::new());
            for (part, cases) in shares {
                tally.add(part);
                wrong.extend(cases);
            }
            // In the sweep's order, the outcome is the same for any number of copies.
            wrong.sort_by_key(|(index, _)| *index);
            match wrong.iter().position(|(_, case)| case.answer.is_fatal()) {
                // Once its trigger is known, the segment runs again without it.
                Some(at) => self.triage.trace(&mut self.examiner, wrong.swap_remove(at).1).map(drop)?,
                None => return Ok(Some((tally, wrong.into_iter().map(|(_, case)| case).collect()))),
            }
        }
        Ok(None)
    }
}

/// Judges the inputs of `sweep` at `indices`. Returns each wrong case with its index.
fn run_share(
    examiner: &mut Examiner,
    triggers: &Triggers,
    sweep: &Sweep,
    indices: impl Iterator<Item = usize>,
) -> Result<(Tally, Vec<(usize, Case)>)> {
    let mut tally = Tally::default();
    let (mut inputs, mut numbers) = (Vec::new(), Vec::new());
    let hazards = triggers.has_hazards();
    for index in indices {
        let input = sweep.input(index);
        let input = match if hazards { triggers.defuse(&input) } else { Masked::Untouched } {
            Masked::Untouched => input,
            Masked::Cleaned(cleaned) => cleaned,
            Masked::Nothing => continue,
        };
        if !examiner.profile.covers(&input, examiner.strings) {
            continue;
        }
        if examiner.profile.withholds(&input) {
            tally.withheld += 1;
        } else {
            inputs.push(input);
            numbers.push(index);
        }
    }
    let (mut wrong, mut allowed) = (Vec::new(), Vec::<Case>::new());
    examiner.examine(&inputs, |at, answer, verdict| {
        tally.cases += 1;
        tally.digest = tally.digest.wrapping_add(answer.digest((numbers[at] as u64) << 8));
        let case = |answer| Case { input: inputs[at].clone(), answer, verdict };
        match verdict {
            Verdict::Right => {}
            Verdict::Allowed if allowed.len() < 8 => allowed.push(case(answer)),
            Verdict::Allowed => {}
            Verdict::Wrong(_) => wrong.push((numbers[at], case(answer))),
        }
    })?;
    let mut smallest: Vec<_> = wrong.iter().map(|(_, case)| case).collect();
    smallest.sort_by_key(|case| (case.input.len(), &case.input));
    tally.departures = smallest.into_iter().take(8).cloned().chain(allowed).collect();
    Ok((tally, wrong))
}
