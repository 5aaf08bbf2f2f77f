//! One whole check: vectors, sweeps, choices and the baseline.

use std::time::Instant;

use crate::alphabet;
use crate::baseline::{Entry, Replay};
use crate::examiner::Case;
use crate::finding::{Example, Finding, VECTOR_CAUSE, WITNESSES};
use crate::inputs::{Depth, Sweep, literals, sweeps};
use crate::profile::Standard;
use crate::report::Report;
use crate::runner::Runner;
use crate::triage::Care;
use crate::value::Value;
use crate::vectors::{self, Vector};
use crate::{Result, Subject, choices, growth, nearest};

/// How often an update runs the sweeps again.
const MOST_REHEARSALS: usize = 6;

/// How to check.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// How much to cover.
    pub depth: Depth,
    /// How many copies of the subject may run at once.
    pub jobs: usize,
    /// The user's own vectors, of any profiles.
    pub vectors: &'a [Vector],
    /// What the project has accepted of this subject.
    pub baseline: Option<&'a Entry>,
    /// Whether the report is for [`Baseline::accept`](crate::baseline::Baseline::accept), in place of that entry.
    pub updating: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { depth: Depth::Default, jobs: default_jobs(), vectors: &[], baseline: None, updating: false }
    }
}

/// One copy of a subject for each core, up to the number that a check can keep busy.
pub fn default_jobs() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(4))
}

/// Checks `subject` against its profile.
pub fn check(subject: &Subject, options: Options<'_>) -> Result<Report> {
    let run = |jobs| {
        let mut runner = Runner::start(subject, jobs)?;
        Ok((check_running(&mut runner, options)?.0, runner.triage.is_unstable()))
    };
    let outcome = match run(options.jobs) {
        // Later checks will run one copy, and must see what this one accepts.
        Ok((_, true)) if options.updating && options.jobs > 1 => run(1),
        outcome => outcome,
    };
    outcome.map(|(report, _)| report).map_err(|error: crate::Error| error.at(&subject.name))
}

/// Checks a subject that has started, and leaves it running. Also returns what its baseline accepts.
pub(crate) fn check_running(runner: &mut Runner<'_>, options: Options<'_>) -> Result<(Report, Replay)> {
    let started = Instant::now();
    let mut report = Report::new(runner.subject, &runner.examiner);
    runner.takes_digests = options.baseline.is_some() || options.updating;
    runner.triage.fitted.is_pinned = true;
    let is_frugal = options.depth == Depth::Small || runner.subject.profile.hop().is_some();
    if is_frugal {
        runner.triage.fitted.care = Care::Frugal;
    }
    if let Some(entry) = options.baseline {
        prepare_for(entry, runner, options.updating)?;
    }
    let first_limit = runner.triage.crashes.length_limit;
    let mut all = vec![builtin_vectors(runner)];
    all.extend(sweeps(&runner.subject.profile, options.depth));
    let own_findings = run_all(runner, &mut all, options.vectors, &mut report)?;
    let disturbed = runner.examiner.has_state || runner.triage.crashes.length_limit != first_limit;
    if runner.takes_digests && disturbed && report.incomplete.is_none() {
        retake_digests(runner, &all, options.updating, &mut report)?;
    }
    let mut replay = Replay::default();
    if let Some(entry) = options.baseline {
        replay = entry.replay(&mut runner.examiner, &mut runner.triage)?;
        if !options.updating {
            entry.accept_unlisted(&replay, runner, &all, &report)?;
        }
    }
    report.findings = runner.triage.findings(&runner.examiner);
    if options.updating && report.incomplete.is_none() && !runner.examiner.has_state {
        rehearse(runner, &all, &replay, &mut report.findings)?;
    }
    report.findings.extend(own_findings);
    replay.complete(&mut report.findings);
    report.departures = runner.triage.stored(&runner.examiner, &report.findings);
    report.note_gaps(&runner.triage);
    match options.baseline {
        Some(entry) if options.updating => entry.carry_over(&mut replay, options.vectors, &mut report),
        Some(entry) => entry.hold_against(&mut replay, &mut report),
        None => {}
    }
    if !is_frugal {
        report.matches = nearest::exact_match(&mut runner.examiner, &report)?;
    }
    report.has_tried_sizes = options.depth > Depth::Quick && !is_frugal && report.incomplete.is_none();
    if report.has_tried_sizes {
        for mut finding in growth::findings(runner, options.updating)? {
            // It says more than an overflow that a sweep has met.
            report.findings.retain(|other| other.cause != finding.cause);
            finding.known = replay.accepts(&finding.cause);
            let place = report.findings.iter().position(|other| other.level < finding.level);
            report.findings.insert(place.unwrap_or(report.findings.len()), finding);
        }
    }
    report.add_exchanges(&mut runner.examiner)?;
    runner.triage.fitted.is_pinned = false;
    report.seconds = started.elapsed().as_secs_f64();
    Ok((report, replay))
}

/// Makes the run ask what the one that wrote `entry` asked.
fn prepare_for(entry: &Entry, runner: &mut Runner<'_>, updating: bool) -> Result<()> {
    if entry.accepts_state() {
        runner.use_one_copy();
        runner.examiner.has_state = true;
    }
    runner.triage.crashes.goes_up_to_hangs = entry.pins_up_to_a_hang() && !updating;
    if let Some(bytes) = entry.lasting_length_limit(&mut runner.examiner)? {
        runner.triage.crashes.limit_length(bytes);
    }
    entry.seed(&mut runner.examiner, &mut runner.triage)
}

/// Runs `sweeps`, the user's `vectors` and the questions about choices, and explains the wrong answers.
/// The subject's own words become one more sweep. Returns the findings that only those vectors give.
fn run_all(
    runner: &mut Runner<'_>,
    sweeps: &mut Vec<Sweep>,
    vectors: &[Vector],
    report: &mut Report,
) -> Result<Vec<Finding>> {
    let (mut first_answers, mut own_findings) = (Vec::new(), Vec::new());
    for (index, sweep) in sweeps.iter().enumerate() {
        if run_sweep(runner, sweep, report)? && index == 0 {
            first_answers = probe_for_state(runner, Vec::new())?;
            own_findings = run_own_vectors(runner, vectors, report)?;
        }
    }
    let words =
        literals(runner.examiner.profile.frame(), runner.words(), runner.triage.fitted.care == Care::Frugal);
    run_sweep(runner, &words, report)?;
    sweeps.push(words);
    probe_for_state(runner, first_answers)?;
    let Runner { examiner, triage, .. } = runner;
    let answers = triage.ask(examiner, choices::questions(&examiner.profile, triage.fitted.care))?;
    let choices = choices::choices(examiner, &answers);
    triage.explain(examiner, answers.into_iter().filter(Case::is_wrong).collect())?;
    triage.confirm(examiner)?;
    for choice in choices {
        if !examiner.has_state || examiner.answers_alone(&choice.input, &choice.actual)? {
            report.choices.push(choice);
        }
    }
    report.note_gaps(triage);
    Ok(own_findings)
}

/// Runs `sweep` and counts it in `report`. Says whether it ran to its end.
fn run_sweep(runner: &mut Runner<'_>, sweep: &Sweep, report: &mut Report) -> Result<bool> {
    let Some(tally) = runner.run(sweep)? else { return Ok(false) };
    report.cases += tally.cases;
    report.withheld += tally.withheld;
    if sweep.frozen {
        report.sweeps.insert(sweep.name, tally.digests);
    }
    Ok(true)
}

/// Does what the next check will do, starting from the model as it is stored, until that finds nothing new.
fn rehearse(
    runner: &mut Runner<'_>,
    sweeps: &[Sweep],
    replay: &Replay,
    findings: &mut Vec<Finding>,
) -> Result<()> {
    for _ in 0..MOST_REHEARSALS {
        let stored = runner.triage.stored(&runner.examiner, findings);
        if stored.is_empty() {
            break;
        }
        let examples = |cause: &str| {
            let own = findings.iter().filter(|finding| finding.cause == cause);
            own.flat_map(|finding| finding.examples().take(WITNESSES)).map(|example| &example.input).collect()
        };
        runner.triage.start_from(&mut runner.examiner, &stored, examples)?;
        let before = runner.triage.revision();
        sweeps.iter().try_for_each(|sweep| runner.run(sweep).map(drop))?;
        let Runner { examiner, triage, .. } = runner;
        let pinned = findings.iter().flat_map(Finding::examples).map(|it| &it.input).chain(replay.inputs());
        let inputs = pinned
            .filter_map(|input| examiner.input(input))
            .chain(choices::questions(&examiner.profile, triage.fitted.care))
            .collect();
        let answers = triage.ask(examiner, inputs)?;
        triage.explain(examiner, answers.into_iter().filter(Case::is_wrong).collect())?;
        let is_settled = triage.revision() == before && triage.fitted.parts.len() == stored.len();
        let was_known = |cause: &str| findings.iter().any(|finding| finding.cause == cause && finding.known);
        let mut anew = triage.findings(examiner);
        anew.iter_mut().for_each(|finding| finding.known &= was_known(&finding.cause));
        *findings = anew;
        if is_settled {
            break;
        }
    }
    Ok(())
}

/// Takes the digests again where they would not repeat: answers depend on earlier calls, or the first sweeps
/// ran before the length of inputs was limited.
fn retake_digests(
    runner: &mut Runner<'_>,
    sweeps: &[Sweep],
    updating: bool,
    report: &mut Report,
) -> Result<()> {
    for sweep in sweeps.iter().filter(|sweep| sweep.frozen) {
        let digests = runner.run_undisturbed(sweep)?;
        let repeats = !(updating && runner.examiner.has_state) || runner.run_undisturbed(sweep)? == digests;
        let Some(digests) = digests.filter(|_| repeats) else {
            report.sweeps.clear();
            report.incomplete = Some(format!(
                "its answers to the sweep {} do not repeat even from a fresh start, so no baseline can pin them",
                sweep.name
            ));
            break;
        };
        report.sweeps.insert(sweep.name, digests);
    }
    Ok(())
}

/// The inputs of the built-in vectors. The tests hold the profile to their expected answers, so it judges them.
fn builtin_vectors(runner: &Runner<'_>) -> Sweep {
    let (profile, strings) = (&runner.examiner.profile, runner.examiner.strings);
    let vectors = vectors::builtin_for(profile.id());
    let mut inputs: Vec<_> =
        vectors.iter().filter_map(|vector| strings.input(profile.takes(), &vector.input)).collect();
    inputs.sort_by_key(Vec::len);
    Sweep::listed("vectors", inputs)
}

/// Asks the same inputs in other orders, and compares with `earlier` answers to them. Returns the answers.
fn probe_for_state(runner: &mut Runner<'_>, earlier: Vec<Case>) -> Result<Vec<Case>> {
    let Runner { examiner, triage, .. } = runner;
    let frame = examiner.profile.frame();
    let inputs: Vec<_> = alphabet::tokens().iter().map(|token| frame.value(token)).collect();
    let doubled = inputs.iter().rev().flat_map(|input| [input.clone(), input.clone()]);
    let mut cases = earlier;
    cases.extend(triage.ask(examiner, inputs.iter().cloned().chain(doubled).collect())?);
    cases.sort_by(|a, b| a.input.cmp(&b.input));
    for pair in
        cases.windows(2).filter(|pair| pair[0].input == pair[1].input && pair[0].answer != pair[1].answer)
    {
        triage.note_unstable(pair[0].clone(), pair[1].answer.clone());
    }
    Ok(cases)
}

/// Runs the user's vectors. Returns a finding for each that fails where the profile itself has no objection.
fn run_own_vectors(runner: &mut Runner<'_>, vectors: &[Vector], report: &mut Report) -> Result<Vec<Finding>> {
    let Runner { examiner, triage, .. } = runner;
    let mut own: Vec<_> = vectors.iter().filter(|vector| vector.applies_to(&examiner.profile)).collect();
    own.retain(|vector| examiner.input(&vector.input).is_some());
    let inputs: Vec<_> = own.iter().filter_map(|vector| examiner.input(&vector.input)).collect();
    let cases = triage.ask(examiner, inputs.clone())?;
    report.cases += cases.len();
    report.own_vectors = own.len();
    let by_input: std::collections::HashMap<_, _> = cases.iter().map(|case| (&case.input, case)).collect();
    let (mut wrong, mut findings) = (Vec::new(), Vec::new());
    for (vector, input) in own.iter().zip(&inputs) {
        let Some(&case) = by_input.get(input).filter(|case| !vector.accepts(&case.answer)) else { continue };
        // Where a vector only restates the standard, the profile knows better what else is allowed.
        let plain = crate::Profile::from(examiner.profile.definition());
        let restates = plain.judge(input, examiner.strings, &vector.expected) <= crate::Verdict::Allowed;
        let exact = matches!(plain.standard(), Standard::Whatwg | Standard::Ecma);
        if case.is_wrong() {
            wrong.push(case.clone());
        } else if !(restates && (exact || !vector.exhaustive) || vector.charset.is_some() && exact) {
            findings.push(vector_finding(vector, case.answer.clone()));
        }
    }
    triage.defer(examiner, wrong)?;
    Ok(findings)
}

fn vector_finding(vector: &Vector, actual: Value) -> Finding {
    let (cause, summary) =
        (format!("{VECTOR_CAUSE}{}", vector.id), format!("fails the vector {}", vector.id));
    let example = Example { input: vector.input.clone(), expected: vector.expected.clone(), actual };
    let finding = Finding::new(cause, vector.level, summary, vector.source.to_string(), vec![example]);
    Finding { hint: vector.why.clone(), ..finding }
}
