//! The report for a terminal.

use pctcheck::report::show;
use pctcheck::report::text::Text;
use pctcheck::subject::Claim;
use pctcheck::{Level, Report};

use crate::output::table;
use crate::run::Run;

pub fn render(run: &Run, colour: bool) -> String {
    let whole = |report: &Report| {
        let mut text = Text::new(colour).showing_known(run.shows_known);
        text.report(report);
        text.finish()
    };
    let mut parts: Vec<_> =
        run.reports().filter(|report| !run.is_survey || !report.findings.is_empty()).map(whole).collect();
    if run.is_survey {
        parts.push(matrix(run));
        parts.extend(not_run(run));
    }
    parts.extend(run.notes().iter().map(|note| show::text(note) + "\n"));
    parts.join("\n")
}

/// A few words on what a report found.
pub fn outcome(report: &Report) -> String {
    let count = |level: Level| report.findings.iter().filter(|finding| finding.level == level).count();
    let levels = [Level::Must, Level::Should].into_iter().filter(|&level| count(level) > 0);
    match report.claim {
        _ if report.findings.is_empty() && report.incomplete.is_some() => "no findings so far".into(),
        _ if report.findings.is_empty() => "ok".into(),
        Claim::Nearest => show::count(report.findings.len(), "difference"),
        Claim::Conforms => {
            levels.map(|level| format!("{} {level}", count(level))).collect::<Vec<_>>().join(", ")
        }
    }
}

fn matrix(run: &Run) -> String {
    let mut rows = vec![["SUBJECT", "VERSION", "PROFILE", "RESULT"].map(String::from).to_vec()];
    let row = |report: &Report| {
        vec![
            show::text(&report.subject),
            show::text(&report.subject_version),
            report.profile.into(),
            outcome(report),
        ]
    };
    rows.extend(run.reports().map(row));
    table(&rows)
}

fn not_run(run: &Run) -> Option<String> {
    let alike = run.not_run.chunk_by(|a, b| (&a.language, &a.reason) == (&b.language, &b.reason));
    let lines = alike.map(|alike| {
        let first = &alike[0];
        let who = if alike.len() == 1 {
            first.subject.clone()
        } else {
            format!("{} ({})", first.language, show::count(alike.len(), "subject"))
        };
        let hint = first.hint.as_ref().map_or(String::new(), |hint| format!("; {hint}"));
        show::lines(&format!("not run  {who}: {}{hint}", first.reason)) + "\n"
    });
    Some(lines.collect::<String>()).filter(|text| !text.is_empty())
}
