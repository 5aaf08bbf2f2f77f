//! Fuzzing one subject, in rounds.
//!
//! Within a round the cores take numbered chunks, and their outcomes are merged in the order of those numbers.
//! So a seed gives the same run on any number of cores.

mod chunk;
mod corpus;
mod folder;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use pctcheck::baseline::Entry;
use pctcheck::examiner::Case;
use pctcheck::inputs::Depth;
use pctcheck::report::{Finding, show};
use pctcheck::runner::Runner;
use pctcheck::{Error, Options, Report, Result, Subject, Value};

use self::chunk::{CHUNK, Harvest, Round};
use self::corpus::Corpus;
pub use self::folder::Folder;
use self::folder::Position;
use crate::progress::Meter;

/// The most chunks in a round: about a tenth of a second in this process, and a few seconds at worst behind an adapter.
const ROUND_CHUNKS: [u64; 2] = [32, 256];
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

pub struct Plan<'a> {
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    pub seed: Option<u64>,
    pub jobs: usize,
    pub max_len: usize,
    pub interrupted: &'a AtomicBool,
}

pub struct Outcome {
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
    plan: &'a Plan<'a>,
    report: Report,
    corpus: Corpus,
    accepted: BTreeSet<String>,
    /// The input that is saved for each new cause.
    saved: BTreeMap<String, Value>,
    position: Position,
    /// How many inputs this run has made.
    made: u64,
    started: Instant,
    meter: Meter,
}

/// Fuzzes `subject`, passing over what `baseline` accepts.
pub fn fuzz(
    subject: &Subject,
    baseline: Option<&Entry>,
    folder: &mut Folder,
    plan: &Plan<'_>,
) -> Result<Outcome> {
    let mut runner = Runner::start(subject, plan.jobs)?;
    let started = Instant::now();
    // A quick check first gives each plain cause its plain trigger, and tells whether the baseline still matches.
    let mut report = pctcheck::check_running(
        &mut runner,
        Options { depth: Depth::Quick, baseline, ..Options::default() },
    )?;
    (report.cases, report.withheld, report.matches) = (0, 0, None);
    let replayed =
        baseline.map(|entry| entry.replay(&mut runner.examiner, &mut runner.triage)).transpose()?;

    let exact = plan.seed.is_some() && plan.cases.is_some();
    let stored =
        folder.position(subject).filter(|stored| !exact && plan.seed.is_none_or(|seed| seed == stored.seed));
    let position =
        stored.unwrap_or(Position { seed: plan.seed.unwrap_or_else(|| fastrand::u32(..).into()), chunk: 0 });
    let (entries, vectors) = (if exact { Vec::new() } else { folder.entries()? }, folder.saved_vectors()?);
    let stands_alone = exact || stored.is_none() && entries.is_empty() && vectors.is_empty();
    let applying = vectors.iter().filter(|vector| vector.applies_to(&subject.profile));
    let earlier: Vec<_> = applying.filter_map(|vector| runner.examiner.input(&vector.input)).collect();

    let (corpus, saved, meter) = (Corpus::new(), BTreeMap::new(), Meter::new());
    let accepted = replayed.map(|(accepted, _)| accepted).unwrap_or_default();
    let mut fuzzer = Fuzzer {
        subject,
        runner,
        folder,
        plan,
        report,
        corpus,
        accepted,
        saved,
        position,
        made: 0,
        started,
        meter,
    };
    // Earlier findings change what is masked, so a run that must repeat exactly replays them last.
    let (before, after) = if exact { (Vec::new(), earlier) } else { (earlier, Vec::new()) };
    let ran =
        fuzzer.resume(before, &entries).and_then(|()| fuzzer.run()).and_then(|()| fuzzer.resume(after, &[]));
    let findings = fuzzer.findings();
    let Fuzzer { mut report, made, runner, .. } = fuzzer;
    (report.findings, report.untraced, report.seconds) =
        (findings, runner.triage.untraced, started.elapsed().as_secs_f64());
    if runner.triage.is_out_of_restarts() {
        report.incomplete = Some("it crashed or hung so often that the run ended early".into());
    }
    let repeat =
        (stands_alone && !exact && made > 0).then(|| format!("--seed {} --cases {made}", position.seed));
    Ok(Outcome { report, repeat, failure: ran.err() })
}

impl Fuzzer<'_> {
    /// Takes up the findings and the corpus of earlier runs.
    fn resume(&mut self, findings: Vec<Vec<u8>>, entries: &[Vec<u8>]) -> Result<()> {
        let Runner { examiner, triage, .. } = &mut self.runner;
        let mut cases = triage.ask(examiner, findings)?;
        cases.retain(Case::is_wrong);
        triage.explain(examiner, cases)?;
        let round = Round { corpus: &self.corpus, triggers: triage.triggers(), seed: 0, max_len: 0 };
        for (behaviour, entropy) in round.judge(examiner, entries.iter().map(Vec::as_slice), 64)?.novel {
            self.corpus.add(behaviour, &entropy);
        }
        self.save_new_findings()
    }

    fn run(&mut self) -> Result<()> {
        let largest = ROUND_CHUNKS[usize::from(self.subject.is_in_process())];
        let (mut chunks, mut last_saved) = (2, Instant::now());
        while self.plan.cases.is_none_or(|cases| self.made < cases)
            && !self.runner.triage.is_out_of_restarts()
        {
            let inputs = (chunks * CHUNK).min(self.plan.cases.map_or(u64::MAX, |cases| cases - self.made));
            let harvests = self.round(inputs)?;
            if harvests.is_empty() {
                break;
            }
            self.position.chunk += harvests.len() as u64;
            self.made += inputs.min(harvests.len() as u64 * CHUNK);
            self.merge(harvests)?;
            if last_saved.elapsed() > SAVE_INTERVAL {
                self.folder.save_position(self.subject, self.position)?;
                last_saved = Instant::now();
            }
            chunks = largest.min(2 * chunks);
            self.show_progress();
        }
        self.folder.save_position(self.subject, self.position)
    }

    /// Runs the chunks of the next `inputs` inputs on all cores, or as many as there is time for.
    fn round(&mut self, inputs: u64) -> Result<Vec<Harvest>> {
        let (next, corpus) = (AtomicU64::new(0), &self.corpus);
        let (plan, position, started) = (self.plan, self.position, self.started);
        let out_of_time = || {
            plan.interrupted.load(Ordering::Relaxed) || plan.time.is_some_and(|time| started.elapsed() > time)
        };
        self.runner.start_copies()?;
        let shares = self.runner.on_every_copy(|_, _, examiner, triggers| {
            let round = Round { corpus, triggers, seed: position.seed, max_len: plan.max_len };
            let mut harvests = Vec::new();
            while !out_of_time() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(count @ 1..) = inputs.checked_sub(index * CHUNK) else { break };
                harvests
                    .push((index, round.run(examiner, position.chunk + index, count.min(CHUNK) as usize)?));
            }
            Ok(harvests)
        })?;
        let mut harvests: Vec<_> = shares.into_iter().flatten().collect();
        harvests.sort_by_key(|(index, _)| *index);
        Ok(harvests.into_iter().map(|(_, harvest)| harvest).collect())
    }

    fn merge(&mut self, harvests: Vec<Harvest>) -> Result<()> {
        let (mut wrong, mut novel) = (Vec::new(), Vec::new());
        for harvest in harvests {
            self.report.cases += harvest.cases;
            self.report.withheld += harvest.withheld;
            wrong.extend(harvest.wrong);
            novel.extend(harvest.novel);
        }
        if !wrong.is_empty() {
            self.runner.triage.renew_budget();
            self.runner.triage.explain(&mut self.runner.examiner, wrong)?;
            self.save_new_findings()?;
        }
        novel.retain(|(behaviour, entropy)| self.corpus.add(*behaviour, entropy));
        novel.iter().try_for_each(|(_, entropy)| self.folder.save_entry(entropy))
    }

    fn findings(&mut self) -> Vec<Finding> {
        self.runner.triage.merge_into_simpler(&self.runner.examiner);
        let mut findings = self.runner.triage.findings(&self.runner.examiner);
        findings.iter_mut().for_each(|finding| finding.known = self.accepted.contains(&finding.cause));
        findings
    }

    fn save_new_findings(&mut self) -> Result<()> {
        for finding in self.findings().iter().filter(|finding| !finding.known) {
            let before = self.saved.insert(finding.cause.clone(), finding.example.input.clone());
            if before.as_ref() != Some(&finding.example.input) {
                self.folder.save_finding(self.subject, finding)?;
            }
            if before.is_none() {
                self.meter.note(&format!(
                    "found: {} ({})",
                    show::text(&finding.summary),
                    show::value(&finding.example.input)
                ));
            }
        }
        Ok(())
    }

    fn show_progress(&self) {
        let seconds = self.started.elapsed().as_secs_f64();
        let by_time = self.plan.time.map_or(0.0, |time| seconds / time.as_secs_f64());
        let by_cases = self.plan.cases.map_or(0.0, |cases| self.made as f64 / cases as f64);
        let (cases, rate) = (self.report.cases, (self.report.cases as f64 / seconds) as usize);
        let counts =
            [(cases, "case"), (self.corpus.behaviours, "behaviour"), (self.saved.len(), "new finding")];
        let [cases, behaviours, findings] = counts.map(|(number, noun)| show::count(number, noun));
        let doing = format!(
            "{cases}, {}/s, {behaviours}, {findings}: {}",
            show::count(rate, "case"),
            self.subject.name
        );
        self.meter.show(by_time.max(by_cases).min(1.0), &doing);
    }
}
