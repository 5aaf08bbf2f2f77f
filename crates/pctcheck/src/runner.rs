//! Runs sweeps against one subject, on several copies of it at once.

use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use crate::digest::Digests;
use crate::examiner::{Case, Examiner};
use crate::inputs::Sweep;
use crate::subject::Copies;
use crate::triage::{Care, Hazards, Masked, Triage};
use crate::{Result, Subject, Value, Verdict};

/// A sweep is run and triaged in segments of at most this many bytes and inputs, which bounds memory.
const SEGMENT_BYTES: usize = 5 << 19;
const SEGMENT_INPUTS: usize = 80_000;
/// What a call costs on top of its input's bytes.
const CALL_BYTES: usize = 72;
/// Until the sweeps add up to this many bytes, a second copy of the subject is not worth its start.
const WORTH_SHARING: usize = 2 << 20;
/// A subject that is still at work after this long is worth further copies, however small its sweeps.
const SLOW: Duration = Duration::from_millis(300);

/// What a sweep, or a part of one, came to.
#[derive(Debug, Default)]
pub struct Tally {
    /// How many inputs were judged.
    pub cases: usize,
    /// How many the subject's contract withheld.
    pub withheld: usize,
    pub(crate) digests: Digests,
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.cases += other.cases;
        self.withheld += other.withheld;
        self.digests.add(other.digests);
    }
}

type Gather = Box<dyn FnOnce() -> Vec<Vec<u8>> + Send>;

/// One subject under examination.
pub struct Runner<'a> {
    pub(crate) subject: &'a Subject,
    jobs: usize,
    /// The copy that triage asks.
    pub examiner: Examiner,
    others: Vec<Examiner>,
    /// The causes found so far.
    pub triage: Triage,
    /// Whether digests are taken, which only a baseline needs.
    pub(crate) takes_digests: bool,
    /// The subject's own words, which are gathered while the first sweeps run.
    words: Arc<LazyLock<Vec<Vec<u8>>, Gather>>,
    weight_so_far: usize,
    started: Instant,
}

impl<'a> Runner<'a> {
    /// Starts `subject`. Up to `jobs` copies of it will run at once.
    pub fn start(subject: &'a Subject, jobs: usize) -> Result<Self> {
        let (examiner, own) = (Examiner::start(subject)?, subject.clone());
        let words = Arc::new(LazyLock::new(Box::new(move || own.words()) as Gather));
        if jobs > 1 && subject.source.is_some() {
            let words = words.clone();
            thread::spawn(move || _ = LazyLock::force(&words));
        }
        let mut triage = Triage::new(subject, &examiner, Care::Thorough);
        triage.fitted.use_cores(jobs);
        Ok(Self {
            words,
            subject,
            jobs: if subject.copies == Copies::Never { 1 } else { jobs },
            triage,
            examiner,
            others: Vec::new(),
            takes_digests: false,
            weight_so_far: 0,
            started: Instant::now(),
        })
    }

    /// The subject's dictionary and the literals of its source.
    pub(crate) fn words(&self) -> &[Vec<u8>] {
        &self.words
    }

    /// From now on runs one copy, so that each call has the same calls before it on any machine.
    pub(crate) fn use_one_copy(&mut self) {
        self.jobs = 1;
        self.others.clear();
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
        work: impl Fn(usize, usize, &mut Examiner, &Hazards) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (hazards, copies, work) = (self.triage.hazards(), 1 + self.others.len(), &work);
        thread::scope(|scope| {
            let others = (1..).zip(&mut self.others);
            let threads: Vec<_> =
                others.map(|(copy, other)| scope.spawn(move || work(copy, copies, other, hazards))).collect();
            let own = work(0, copies, &mut self.examiner, hazards);
            let joined = threads.into_iter().map(|thread| thread.join().expect("judging does not panic"));
            std::iter::once(own).chain(joined).collect()
        })
    }

    /// Runs a sweep and leaves its wrong answers with triage. `None` means that the subject crashed or hung too often.
    pub fn run(&mut self, sweep: &Sweep) -> Result<Option<Tally>> {
        self.weight_so_far += (CALL_BYTES + longest_input(sweep)) * sweep.len;
        let is_worth_copies = match self.subject.copies {
            Copies::Freely => self.weight_so_far > WORTH_SHARING || self.started.elapsed() > SLOW,
            _ => self.started.elapsed() > 20 * SLOW,
        };
        if is_worth_copies {
            self.start_copies()?;
        }
        let mut tally = Tally::default();
        for segment in segments(sweep) {
            let Some((part, wrong)) = self.run_segment(sweep, &segment)? else { return Ok(None) };
            tally.add(part);
            self.triage.defer(&mut self.examiner, wrong)?;
        }
        Ok(Some(tally))
    }

    /// The digests of a sweep that one copy answers in order, from a fresh start and with no call in between.
    /// Even answers that depend on earlier calls repeat then. `None` means a crash or a hang.
    pub(crate) fn run_undisturbed(&mut self, sweep: &Sweep) -> Result<Option<Digests>> {
        self.examiner.session.reset();
        let mut digests = Digests::default();
        for segment in segments(sweep) {
            let (tally, wrong) = run_share(&mut self.examiner, self.triage.hazards(), sweep, segment, true)?;
            if wrong.iter().any(|(_, case)| case.answer.is_fatal()) {
                return Ok(None);
            }
            digests.add(tally.digests);
        }
        Ok(Some(digests))
    }

    /// Runs `sweeps` again, and takes the causes of their wrong answers for accepted.
    pub(crate) fn accept_causes_in<'s>(&mut self, sweeps: impl Iterator<Item = &'s Sweep>) -> Result<()> {
        for sweep in sweeps {
            for segment in segments(sweep) {
                let wrong = self.run_segment(sweep, &segment)?.map(|(_, wrong)| wrong);
                self.triage.accept_causes_of(&wrong.unwrap_or_default());
            }
        }
        Ok(())
    }

    fn run_segment(&mut self, sweep: &Sweep, segment: &Range<usize>) -> Result<Option<(Tally, Vec<Case>)>> {
        let takes_digests = self.takes_digests && sweep.frozen;
        while !self.triage.is_out_of_restarts() {
            let shares = self.on_every_copy(|copy, copies, examiner, hazards| {
                run_share(examiner, hazards, sweep, segment.clone().skip(copy).step_by(copies), takes_digests)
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
                Some(at) => {
                    self.triage.crashes.trace(&mut self.examiner, wrong.swap_remove(at).1).map(drop)?
                }
                None => return Ok(Some((tally, wrong.into_iter().map(|(_, case)| case).collect()))),
            }
        }
        Ok(None)
    }
}

/// The length of the longest of a few inputs from all over `sweep`.
fn longest_input(sweep: &Sweep) -> usize {
    let samples = (1..=8).filter_map(|eighth| (sweep.len * eighth / 8).checked_sub(1));
    samples.map(|index| sweep.input(index).len()).max().unwrap_or(0)
}

fn segments(sweep: &Sweep) -> impl Iterator<Item = Range<usize>> {
    let step = (SEGMENT_BYTES / longest_input(sweep).max(1)).clamp(1, SEGMENT_INPUTS);
    (0..sweep.len).step_by(step).map(move |start| start..sweep.len.min(start + step))
}

/// Judges the inputs of `sweep` at `indices`. Returns each wrong case with its index.
fn run_share(
    examiner: &mut Examiner,
    hazards: &Hazards,
    sweep: &Sweep,
    indices: impl Iterator<Item = usize>,
    takes_digests: bool,
) -> Result<(Tally, Vec<(usize, Case)>)> {
    let mut tally = Tally::default();
    let (mut inputs, mut numbers) = (Vec::new(), Vec::new());
    for index in indices {
        let input = sweep.input(index);
        let input = match hazards.mask(&input) {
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
    let (mut wrong, profile) = (Vec::new(), examiner.profile.clone());
    let digest = |at: usize, answer: &Value| {
        if takes_digests {
            tally.digests.add(Digests::of(&profile, numbers[at], answer));
        }
    };
    examiner.examine_raw(&inputs, digest, |at, answer, verdict| {
        tally.cases += 1;
        if matches!(verdict, Verdict::Wrong(_)) {
            wrong.push((numbers[at], Case { input: inputs[at].clone(), answer, verdict }));
        }
    })?;
    Ok((tally, wrong))
}
