//! Judging one input, with no sweeps and no baseline.

use std::time::Instant;

use crate::examiner::Examiner;
use crate::report::{Finding, Report, show};
use crate::triage::{Care, Triage};
use crate::value::{Takes, Value};
use crate::{Error, Result, Subject, Verdict};

/// Judges the answer of `subject` to `input`. If that is not wrong, a sentence says what it was.
pub fn check_input(subject: &Subject, input: &Value) -> Result<(Report, Option<String>)> {
    judge(subject, input).map_err(|error| error.at(&subject.name))
}

fn judge(subject: &Subject, given: &Value) -> Result<(Report, Option<String>)> {
    let started = Instant::now();
    let mut examiner = Examiner::start(subject)?;
    let input = examiner.input(given).ok_or_else(|| why_not_asked(&examiner, given))?;
    let case = examiner.ask([input])?.pop().expect("an admitted input is asked");
    let example = examiner.example(&case);
    let mut report = Report { cases: 1, ..Report::new(subject, &examiner) };
    let [input, expected, actual] = [&example.input, &example.expected, &example.actual].map(show::value);
    let remark = match case.verdict {
        Verdict::Right => Some(format!("{input} gives {actual}, which is right.")),
        Verdict::Wrong(level) => {
            let mut triage = Triage::new(subject, &examiner, Care::Instant);
            // Tracing a crash or a hang takes many restarts.
            if !case.answer.is_fatal() {
                triage.explain(&mut examiner, vec![case])?;
            }
            report.findings = triage.findings(&examiner);
            for finding in &mut report.findings {
                finding.more = vec![std::mem::replace(&mut finding.example, example.clone())];
            }
            if report.findings.is_empty() {
                let (summary, clause) = ("gives no right answer to this input", examiner.profile.clause());
                report.findings.push(Finding::new(
                    "input".into(),
                    level,
                    summary.into(),
                    clause,
                    vec![example],
                ));
            }
            None
        }
        _ => {
            Some(format!("{input} gives {actual}, which the profile allows. The usual answer is {expected}."))
        }
    };
    report.add_exchanges(&mut examiner)?;
    report.seconds = started.elapsed().as_secs_f64();
    Ok((report, remark))
}

fn why_not_asked(examiner: &Examiner, given: &Value) -> Error {
    let (profile, shown) = (&examiner.profile, show::value(given));
    Error::new(match examiner.strings.input(profile.takes(), given) {
        Some(input) if profile.withholds(&input) => format!("its contract withholds the input {shown}"),
        Some(_) => format!("{} does not cover the input {shown}", profile.id()),
        None if profile.takes() == Takes::Pairs && given.as_pairs().is_none() => {
            format!(r#"it takes pairs, such as [["k", "v"]], and not {shown}"#)
        }
        None => format!("its strings cannot hold the input {shown}"),
    })
}
