//! One whole check: vectors, sweeps, choices and the baseline.

use std::time::Instant;

use crate::baseline::Entry;
use crate::examiner::Case;
use crate::inputs::{Depth, Frame, Sweep, alphabet, sweeps};
use crate::profile::Standard;
use crate::report::{Example, Finding, Report};
use crate::runner::Runner;
use crate::value::Value;
use crate::vectors::{self, Vector};
use crate::{Result, Subject, choices, identify};

/// How far a check has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    /// The sweep that is running.
    pub sweep: &'static str,
    /// Inputs done, in all sweeps.
    pub done: usize,
    /// Inputs in all sweeps.
    pub total: usize,
}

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
    /// Hears how far the check has come.
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { depth: Depth::Default, jobs: default_jobs(), vectors: &[], baseline: None, progress: &|_| {} }
    }
}

/// One copy of a subject for each core, up to the number that a check can keep busy.
pub fn default_jobs() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(4))
}

/// Checks `subject` against its profile.
pub fn check(subject: &Subject, options: Options<'_>) -> Result<Report> {
    let report =
        Runner::start(subject, options.jobs).and_then(|mut runner| check_running(&mut runner, options));
    report.map_err(|error| error.at(&subject.name))
}

/// Checks a subject that has started, and leaves it running.
pub fn check_running(runner: &mut Runner<'_>, options: Options<'_>) -> Result<Report> {
    let subject = runner.subject;
    let started = Instant::now();
    let mut report = Report::new(subject, &runner.examiner);
    let mut all = vec![builtin_vectors(runner)];
    all.extend(sweeps(&subject.profile, options.depth));
    let total = all.iter().map(|sweep| sweep.len).sum();
    let done = std::cell::Cell::new(0);
    let mut first_answers = Vec::new();
    let mut own_findings = Vec::new();
    for (index, sweep) in all.iter().enumerate() {
        let advance = |more: usize| {
            done.set(done.get() + more);
            (options.progress)(Progress { sweep: sweep.name, done: done.get(), total });
        };
        let Some(tally) = runner.run(sweep, &advance)? else {
            report.incomplete =
                Some(format!("it crashed or hung so often that the run ended in the sweep {}", sweep.name));
            break;
        };
        report.cases += tally.cases;
        report.withheld += tally.withheld;
        if sweep.frozen {
            report.sweeps.insert(sweep.name, tally);
        }
        if index == 0 {
            first_answers = probe_for_state(runner, Vec::new())?;
            own_findings = run_own_vectors(runner, options.vectors, &mut report)?;
        }
    }
    probe_for_state(runner, first_answers)?;
    let Runner { examiner, triage, .. } = runner;
    let answers = triage.ask(examiner, choices::questions(&subject.profile))?;
    report.choices = choices::choices(examiner, &answers);
    triage.explain(examiner, answers.into_iter().filter(Case::is_wrong).collect())?;
    triage.merge_into_simpler(examiner);
    triage.confirm(examiner)?;
    if triage.is_unstable() {
        // Such answers would not come again, so a baseline must not pin them.
        report.sweeps.clear();
        report.choices.clear();
    }
    report.untraced = triage.untraced;
    report.findings = triage.findings(examiner);
    report.findings.extend(own_findings);
    if let Some(baseline) = options.baseline {
        baseline.hold_against(examiner, &mut report)?;
    }
    report.matches = identify::exact_match(examiner, &report)?;
    report.seconds = started.elapsed().as_secs_f64();
    Ok(report)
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
    let frame = Frame::of(&examiner.profile);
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
    triage.explain(examiner, wrong)?;
    Ok(findings)
}

fn vector_finding(vector: &Vector, actual: Value) -> Finding {
    Finding {
        cause: format!("vector:{}", vector.id),
        level: vector.level,
        summary: format!("fails the vector {}", vector.id),
        clause: vector.source.to_string(),
        hint: vector.why.clone(),
        example: Example { input: vector.input.clone(), expected: vector.expected.clone(), actual },
        more: Vec::new(),
        members: Default::default(),
        known: false,
    }
}
