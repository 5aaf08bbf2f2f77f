//! What only very large inputs show: a full stack, a hidden limit, or time that grows quadratically.

mod probe;
mod shape;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use self::probe::{Limits, Outcome, Probe, Timing};
use self::shape::Shape;
use crate::envelope::Envelope;
use crate::examiner::{Case, Examiner};
use crate::finding::{Finding, OVERFLOW, QUADRATIC, SIZE_CAUSES};
use crate::runner::Runner;
use crate::value::Fatality;
use crate::{Level, Result, Value};

/// What a check calls quadratic, and what an update does. A function near the first limits is thus in the
/// baseline, and cannot make a gate flaky.
const QUADRATIC_FROM: [Limits; 2] = [
    Limits { time: Duration::from_millis(160), growth: 32 },
    Limits { time: Duration::from_millis(30), growth: 22 },
];
/// The size at which a stack is full varies from run to run, so it is only looked for to this many parts.
const ROUGHLY: usize = 32;

/// The findings of very large inputs, but for what the causes that are known by now account for.
pub fn findings(runner: &mut Runner<'_>, is_update: bool) -> Result<Vec<Finding>> {
    let profile = &runner.examiner.profile;
    if profile.is_comparison() || profile.syntax().envelope == Envelope::Host || runner.triage.is_unstable() {
        return Ok(Vec::new());
    }
    let (shapes, next, is_known_slow) = (Shape::all(profile), AtomicUsize::new(0), AtomicBool::new(false));
    let shares = runner.on_every_copy(|_, _, examiner, hazards| {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let climb = |number: usize| {
            let mut probe = Probe { examiner, hazards, shape: shapes[number] };
            Ok((number, probe.climb(QUADRATIC_FROM[usize::from(is_update)], &is_known_slow)?))
        };
        numbers.take_while(|&number| number < shapes.len()).map(climb).collect::<Result<Vec<_>>>()
    })?;
    let mut outcomes = Vec::from_iter(shares.into_iter().flatten());
    outcomes.sort_by_key(|(number, _)| *number);

    let Runner { examiner, triage, .. } = runner;
    let is_news = |case: &Case| {
        case.is_wrong()
            && (case.answer.is_fatal() || case.fills_the_stack() || triage.account_of(case).is_empty())
    };
    let mut findings: Vec<Finding> = Vec::new();
    for (number, outcome) in outcomes {
        let is_first = |cause: &str| findings.iter().all(|finding| finding.cause != cause);
        let mut probe = Probe { examiner, hazards: triage.hazards(), shape: shapes[number] };
        match outcome {
            Outcome::Wrong(passed, count, case) if is_first(kind(&case).0) && is_news(&case) => {
                findings.push(from_its_start(&mut probe, passed, (count, case), is_news)?);
            }
            Outcome::Quadratic(timings, case) if is_first(QUADRATIC) => {
                findings.push(quadratic(examiner, shapes[number], timings, &case));
            }
            _ => {}
        }
    }
    Ok(findings)
}

/// The cause of a wrong answer to a large input, its level and its verb. No standard sets or forbids a limit.
fn kind(case: &Case) -> (&'static str, Level, &'static str) {
    let [overflow, fails, wrong, rejects, _] = SIZE_CAUSES;
    match &case.answer {
        _ if case.fills_the_stack() => (overflow, Level::Must, "overflows the stack"),
        Value::Fault(_) if case.answer.is_hang() => (fails, Level::Must, "hangs"),
        Value::Fault(_) if case.answer.fatality() == Some(Fatality::Crash) => (fails, Level::Must, "crashes"),
        Value::Fault(_) => (fails, Level::Must, "fails"),
        Value::Error(_) => (rejects, Level::Should, "rejects its input"),
        _ => (wrong, Level::Must, "gives a wrong answer"),
    }
}

/// The finding for a `wrong` count and its case, with the size at which that starts.
fn from_its_start(
    probe: &mut Probe<'_>,
    mut passed: usize,
    wrong: (usize, Case),
    is_news: impl Fn(&Case) -> bool,
) -> Result<Finding> {
    let (mut count, mut case) = wrong;
    let (cause, level, verb) = kind(&case);
    let is_rough = matches!(case.answer, Value::Fault(_)) || cause == OVERFLOW;
    // Each further hang would cost the whole timeout.
    while count - passed > 1 && !(is_rough && (count - passed) * ROUGHLY <= count) && !case.answer.is_hang() {
        let middle = passed.midpoint(count);
        match probe.ask(middle)?.filter(|(other, _)| is_news(other) && kind(other).2 == verb) {
            Some((smaller, _)) => (count, case) = (middle, smaller),
            None => passed = middle,
        }
    }
    let size = match () {
        () if case.answer.is_hang() => format!("on {}", probe.shape.words(count)),
        () if is_rough => {
            // An input right at the edge might pass another time.
            case = probe
                .ask(count + count / 4)?
                .map(|it| it.0)
                .filter(|it| kind(it).2 == verb && it.is_wrong())
                .unwrap_or(case);
            let unit = 10usize.pow(count.ilog10().saturating_sub(1));
            format!("from about {}", probe.shape.words(count / unit * unit))
        }
        () => format!("from {}", probe.shape.words(count)),
    };
    let examiner = &probe.examiner;
    let (hint, clause) = match &case.answer {
        _ if cause == OVERFLOW => return Ok(Finding::overflow(&size, examiner.example(&case))),
        Value::Error(_) => (
            "if its documentation gives that limit, declare it with --max-length or --max-pairs",
            String::new(),
        ),
        Value::Fault(_) => ("", String::new()),
        _ => ("", examiner.profile.clause()),
    };
    let finding =
        Finding::new(cause.into(), level, format!("{verb} {size}"), clause, vec![examiner.example(&case)]);
    Ok(Finding { hint: hint.into(), ..finding })
}

fn quadratic(examiner: &Examiner, shape: Shape, [small, large]: [Timing; 2], case: &Case) -> Finding {
    let summary = format!(
        "takes quadratic time: {} ms of CPU for {}, and {:.1} ms for an eighth of that",
        large.1.as_millis(),
        shape.words(large.0),
        small.1.as_secs_f64() * 1000.0
    );
    Finding::new(QUADRATIC.into(), Level::Should, summary, String::new(), vec![examiner.example(case)])
}
