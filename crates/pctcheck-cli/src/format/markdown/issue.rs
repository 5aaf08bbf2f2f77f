//! A bug report for each finding, for someone who has never heard of pctcheck.

use pctcheck::report::Finding;
use pctcheck::subject::Claim;
use pctcheck::{Level, Report, Subject};

use super::inert::{block, code, prose};
use super::{clause, examples, exchange, notes, troubles};
use crate::format::verdict;
use crate::run::Run;

pub fn render(run: &Run) -> String {
    let mut issues = Vec::new();
    for (subject, report) in run.results.iter().filter(|(_, report)| !report.findings.is_empty()) {
        let versions = versions(subject, report);
        issues.extend(report.findings.iter().map(|finding| issue(subject, report, finding, &versions)));
    }
    // What is not for the tracker comes last, where it is easy to leave out.
    issues.push(format!(
        "pctcheck: {}.\n\n{}{}",
        verdict(run),
        troubles("Not run", &run.not_run),
        notes(run)
    ));
    issues.join("---\n\n").trim_end().to_owned() + "\n"
}

/// Trackers take about this many bytes in a report, and a long list of distinct pairs would be more.
const LONGEST_PROGRAM: usize = 60_000;

/// The libraries' releases, then the runtime's.
fn versions(subject: &Subject, report: &Report) -> Vec<String> {
    let mut versions =
        Vec::from_iter(subject.source.iter().flat_map(|source| source.libraries(&subject.profile)));
    // A release that was found replaces the one that was asked for, which may be a range.
    let asked_for = if versions.is_empty() { "" } else { &subject.version };
    let rest = report.subject_version.trim_start_matches(asked_for).trim_start_matches(", ");
    versions.extend((!rest.is_empty()).then(|| rest.into()));
    versions
}

fn issue(subject: &Subject, report: &Report, finding: &Finding, versions: &[String]) -> String {
    let mut out = format!("## {} {}\n\n", code(&report.subject), prose(&finding.summary));
    if !versions.is_empty() {
        out += &format!("Seen with {}.\n\n", prose(&versions.join(", ")));
    }
    let source = subject.source.as_ref().filter(|_| finding.shows_in_one_call());
    let program = source.and_then(|source| source.program(&subject.profile, &finding.example.input));
    if let Some(program) = program.filter(|program| program.text.len() <= LONGEST_PROGRAM) {
        out += &block(program.language, &program.text);
    }
    out += &examples(&Vec::from_iter(finding.examples().cloned()), report.sides(finding));
    out += &exchange(finding);
    out += &rule(report, finding);
    // Advice on pctcheck's flags is for its user, and not for the library's author.
    let fix =
        report.hint(finding).and_then(|hint| hint.split("; ").next()).filter(|fix| !fix.contains(" --"));
    out.extend(fix.map(|hint| format!("Possible fix: {}\n\n", prose(hint))));
    out + "Found by pctcheck, with this command:\n\n" + &block("sh", &report.reproduce)
}

/// Where the expected answer comes from.
fn rule(report: &Report, finding: &Finding) -> String {
    if report.compared.is_some() || finding.is_about_size() && finding.clause.is_empty() {
        return String::new();
    }
    let clause = if finding.clause.is_empty() { String::new() } else { format!(" See {}.", clause(finding)) };
    let standing = match (report.claim, finding.level) {
        (Claim::Nearest, _) => "is the nearest to it; the function does not claim it",
        (_, Level::Must) => "does not allow this",
        (_, Level::Should) => "advises against this",
    };
    format!("The profile {} {standing}.{clause}\n\n", code(report.profile))
}
