//! Fuzzing one subject, in rounds.
//!
//! Within a round the cores take numbered chunks, and their outcomes are merged in the order of those numbers.
//! So a seed gives the same run on any number of cores.

mod brake;
mod chunk;
mod corpus;
mod folder;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::baseline::{Entry, Replay};
use crate::examiner::Case;
use crate::finding::Finding;
use crate::inputs::Depth;
use crate::runner::Runner;
use crate::{Error, Options, Report, Result, Subject, Value};

use self::brake::{Brake, Phase};
use self::chunk::{CHUNK, Judged, Round};
use self::corpus::Corpus;
pub use self::folder::Folder;
use self::folder::Position;
use crate::check::check_running;

/// The most chunks in a round: about a tenth of a second in this process, and a few seconds at worst behind an adapter.
const ROUND_CHUNKS: [u64; 2] = [32, 256];
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// How to fuzz. With neither `time` nor `cases`, only `interrupted` ends the run.
pub struct Plan {
    /// How long to go on after the opening check.
    pub time: Option<Duration>,
    /// How many inputs to make.
    pub cases: Option<u64>,
    /// In place of the folder's seed, or of a random one.
    pub seed: Option<u64>,
    /// How many copies of the subject run at once.
    pub jobs: usize,
    /// The longest input, in bytes.
    pub max_len: usize,
    /// Set this to end the run with a report.
    pub interrupted: &'static AtomicBool,
}

/// Hears how a run is getting on.
pub trait Progress: Send + Sync {
    /// The opening check has had this many more answers.
    fn opening(&self, answers: usize);
    /// There is a new cause.
    fn found(&self, finding: &Finding);
    /// A round has ended.
    fn advanced(&self, status: Status);
}

/// How far a run has come.
pub struct Status {
    /// The part of its time or of its cases that is used.
    pub fraction: f64,
    /// How long it has been generating inputs.
    pub seconds: f64,
    /// How many were judged.
    pub cases: usize,
    /// How many different behaviours they drew.
    pub behaviours: usize,
    /// How many causes are new.
    pub findings: usize,
}

/// What a run came to.
pub struct Outcome {
    /// Its findings and its counts.
    pub report: Report,
    /// The flags that repeat the run, unless it built on an earlier one.
    pub repeat: Option<String>,
    /// What ended it early. The report holds all that was found until then.
    pub failure: Option<Error>,
}

struct Fuzzer<'a> {
    subject: &'a Subject,
    runner: Runner<'a>,
    folder: &'a mut Folder,
    plan: &'a Plan,
    brake: &'a Brake,
    report: Report,
    corpus: Corpus,
    words: Vec<Vec<u8>>,
    accepted: Replay,
    /// The input that is saved for each new cause.
    saved: BTreeMap<String, Value>,
    position: Position,
    /// Whether the folder's record of the position is this run's to keep.
    keeps_position: bool,
    /// Whether every chunk was finished, so that a seed and a count repeat the run.
    is_repeatable: bool,
    /// How many inputs this run has made.
    made: u64,
    /// When the opening check ended.
    started: Instant,
    progress: &'a dyn Progress,
}

/// Fuzzes `subject`, passing over what `baseline` accepts.
pub fn fuzz(
    subject: &Subject,
    baseline: Option<&Entry>,
    folder: &mut Folder,
    plan: &Plan,
    progress: &Arc<dyn Progress>,
) -> Result<Outcome> {
    let started = Instant::now();
    let brake = Brake::new(plan.interrupted, Phase::Opening(progress.clone()));
    let heard = brake.clone();
    let subject = &subject.watched(Arc::new(move |answers| heard.allows(answers)));
    let mut runner = Runner::start(subject, plan.jobs)?;
    // A quick check first fits the model to plain inputs, and tells whether the baseline still matches.
    let options = Options { depth: Depth::Quick, baseline, ..Options::default() };
    let (mut report, accepted) = check_running(&mut runner, options)?;
    (report.cases, report.withheld, report.matches) = (0, 0, None);

    let exact = plan.seed.is_some() && plan.cases.is_some();
    // Beside another run of the same subject, it takes a seed of its own and so does other work.
    let claim = folder.claim(subject)?;
    let stored = folder.position(subject)?.filter(|_| claim.is_some() && !exact);
    let stored = stored.filter(|stored| plan.seed.is_none_or(|seed| seed == stored.seed));
    let position =
        stored.unwrap_or(Position { seed: plan.seed.unwrap_or_else(|| fastrand::u32(..).into()), chunk: 0 });
    let (entries, vectors) = (if exact { Vec::new() } else { folder.entries()? }, folder.saved_vectors()?);
    let stands_alone = exact || stored.is_none() && entries.is_empty() && vectors.is_empty();
    let applying = vectors.iter().filter(|vector| vector.applies_to(&subject.profile));
    let earlier: Vec<_> = applying.filter_map(|vector| runner.examiner.input(&vector.input)).collect();

    let (corpus, saved) = (Corpus::new(), BTreeMap::new());
    let mut fuzzer = Fuzzer {
        subject,
        words: runner.words().into(),
        runner,
        folder,
        plan,
        brake: &brake,
        report,
        corpus,
        accepted,
        saved,
        position,
        keeps_position: claim.is_some(),
        is_repeatable: stands_alone && !exact,
        made: 0,
        started,
        progress: &**progress,
    };
    // Earlier crashes change what is masked, so a run that must repeat exactly replays them last.
    let (before, after) = if exact { (Vec::new(), earlier) } else { (earlier, Vec::new()) };
    let ran =
        fuzzer.resume(before, &entries).and_then(|()| fuzzer.run()).and_then(|()| fuzzer.resume(after, &[]));
    brake.enter(Phase::Tracing);
    let findings = fuzzer.findings()?;
    let Fuzzer { mut report, made, mut runner, is_repeatable, .. } = fuzzer;
    (report.findings, report.seconds) = (findings, started.elapsed().as_secs_f64());
    report.note_gaps(&runner.triage);
    let ran = ran.and(report.add_exchanges(&mut runner.examiner));
    if report.cases == 0 && plan.cases != Some(0) {
        report.incomplete.get_or_insert("it ended before any generated input was judged".into());
    }
    let repeat = (is_repeatable && made > 0).then(|| format!("--seed {} --cases {made}", position.seed));
    Ok(Outcome { report, repeat, failure: ran.err() })
}

impl Fuzzer<'_> {
    /// Takes up the findings and the corpus of earlier runs.
    fn resume(&mut self, findings: Vec<Vec<u8>>, entries: &[Vec<u8>]) -> Result<()> {
        let Runner { examiner, triage, .. } = &mut self.runner;
        let mut cases = triage.ask(examiner, findings)?;
        cases.retain(Case::is_wrong);
        triage.explain(examiner, cases)?;
        let round = Round {
            corpus: &self.corpus,
            words: &self.words,
            hazards: triage.hazards(),
            brake: self.brake,
            seed: 0,
            max_len: self.plan.max_len,
        };
        for (behaviour, entropy) in round.judge_entropies(examiner, entries.iter().map(Vec::as_slice))?.novel
        {
            self.corpus.add(behaviour, &entropy);
        }
        self.save_new_findings()
    }

    fn run(&mut self) -> Result<()> {
        let largest = ROUND_CHUNKS[usize::from(self.subject.is_in_process())];
        self.runner.start_copies()?;
        self.started = Instant::now();
        let (mut chunks, mut last_saved) = (2, self.started);
        while self.plan.cases.is_none_or(|cases| self.made < cases)
            && !self.runner.triage.is_out_of_restarts()
        {
            let inputs = (chunks * CHUNK).min(self.plan.cases.map_or(u64::MAX, |cases| cases - self.made));
            self.brake
                .enter(Phase::Generating(self.plan.time.and_then(|time| self.started.checked_add(time))));
            let batch = self.round(inputs)?;
            self.brake.enter(Phase::Tracing);
            if batch.is_empty() {
                break;
            }
            self.position.chunk += batch.len() as u64;
            self.made += inputs.min(batch.len() as u64 * CHUNK);
            self.merge(batch)?;
            if last_saved.elapsed() > SAVE_INTERVAL {
                self.save_position()?;
                last_saved = Instant::now();
            }
            chunks = largest.min(2 * chunks);
            self.show_progress();
        }
        self.save_position()
    }

    fn save_position(&self) -> Result<()> {
        if self.keeps_position { self.folder.save_position(self.subject, self.position) } else { Ok(()) }
    }

    /// Runs the chunks of the next `inputs` inputs on all cores, or as many as there is time for.
    fn round(&mut self, inputs: u64) -> Result<Vec<Judged>> {
        let (next, corpus, words) = (AtomicU64::new(0), &self.corpus, &self.words);
        let (plan, position, brake) = (self.plan, self.position, self.brake);
        let shares = self.runner.on_every_copy(|_, _, examiner, hazards| {
            let round = Round { corpus, words, hazards, brake, seed: position.seed, max_len: plan.max_len };
            let mut batch = Vec::new();
            while !brake.is_on() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(count @ 1..) = inputs.checked_sub(index * CHUNK) else { break };
                batch.push((index, round.run(examiner, position.chunk + index, count.min(CHUNK) as usize)?));
            }
            Ok(batch)
        })?;
        let mut batch: Vec<_> = shares.into_iter().flatten().collect();
        batch.sort_by_key(|(index, _)| *index);
        Ok(batch.into_iter().map(|(_, judged)| judged).collect())
    }

    fn merge(&mut self, batch: Vec<Judged>) -> Result<()> {
        let (mut wrong, mut novel) = (Vec::new(), Vec::new());
        for judged in batch {
            self.report.cases += judged.cases;
            self.report.withheld += judged.withheld;
            self.is_repeatable &= !judged.is_cut_short;
            wrong.extend(judged.wrong);
            novel.extend(judged.novel);
        }
        // The shortest is explained alone, so that its cause is told and saved without waiting for the others.
        wrong.sort_by_key(|case| case.input.len());
        let others = wrong.split_off(wrong.len().min(1));
        for cases in [wrong, others].into_iter().filter(|cases| !cases.is_empty()) {
            let before = self.runner.triage.revision();
            self.runner.triage.explain(&mut self.runner.examiner, cases)?;
            if self.runner.triage.revision() != before {
                self.save_new_findings()?;
            }
        }
        novel.retain(|(behaviour, entropy)| self.corpus.add(*behaviour, entropy));
        novel.iter().try_for_each(|(_, entropy)| self.folder.save_entry(entropy))
    }

    fn findings(&mut self) -> Result<Vec<Finding>> {
        let Runner { examiner, triage, .. } = &mut self.runner;
        if triage.is_unstable() {
            triage.confirm(examiner)?;
        }
        let mut findings = triage.findings(examiner);
        self.accepted.complete(&mut findings);
        Ok(findings)
    }

    fn save_new_findings(&mut self) -> Result<()> {
        for finding in self.findings()?.iter().filter(|finding| !finding.known) {
            let before = self.saved.insert(finding.cause.clone(), finding.example.input.clone());
            if before.as_ref() != Some(&finding.example.input) {
                self.folder.save_finding(self.subject, finding)?;
            }
            if before.is_none() {
                self.progress.found(finding);
            }
        }
        Ok(())
    }

    fn show_progress(&self) {
        let seconds = self.started.elapsed().as_secs_f64();
        let by_time = self.plan.time.map_or(0.0, |time| seconds / time.as_secs_f64());
        let by_cases = self.plan.cases.map_or(0.0, |cases| self.made as f64 / cases as f64);
        self.progress.advanced(Status {
            fraction: by_time.max(by_cases).min(1.0),
            seconds,
            cases: self.report.cases,
            behaviours: self.corpus.behaviours,
            findings: self.saved.len(),
        });
    }
}
