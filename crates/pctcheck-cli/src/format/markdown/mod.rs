//! The report as Markdown, for a code host or a job summary.

mod inert;
pub mod issue;
mod measured;

use pctcheck::Report;
use pctcheck::profile::clause_links;
use pctcheck::report::{Example, Finding, show};
use pctcheck::subject::Claim;

use self::inert::{block, code, prose, table};
use super::text::outcome;
use super::{alike, verdict};
use crate::measure::Measurements;
use crate::run::{NotRun, Run};

/// How the summary of a survey starts.
pub const SURVEY_TITLE: &str = "# Percent-encoding survey by pctcheck";

pub fn render(run: &Run) -> String {
    let mut out = format!("## pctcheck: {}\n\n", verdict(run));
    out += &subjects(run.reports());
    out += &troubles("Not run", &run.not_run);
    out.extend(
        run.reports().filter(|report| has_details(report)).map(|report| details(report, run.shows_known)),
    );
    out += &notes(run);
    out.trim_end().to_owned() + "\n"
}

/// The summary of a survey. `in_folder` says that the page and the data lie beside it.
pub fn survey(run: &Run, measurements: &Measurements, in_folder: bool) -> String {
    let (version, corpus) = (env!("CARGO_PKG_VERSION"), pctcheck::vectors::CORPUS_VERSION);
    let mut out = format!("{SURVEY_TITLE}\n\nVersion {version}, corpus {corpus}: {}.\n\n", verdict(run));
    out += "A *finding* departs from the standard that a function claims. A *difference* departs from the \
            nearest profile, which the function does not claim. It is not judged, and may or may not be a bug.\n\n";
    if in_folder {
        out += "[index.html](index.html) has every finding with its diff, clause and command; open it in a \
                browser. [survey.json](survey.json) has the data.\n\n";
    }
    out += &bugs(run);
    out += &troubles("Not run", &run.not_run);
    out += &measured::render(measurements);
    out += "## Results\n\n";
    out += &notes(run);
    out += &subjects(run.reports());
    for report in run.reports().filter(|report| !report.findings.is_empty()) {
        out += &format!("### {}\n\n", code(&report.subject));
        let rows = report.findings.iter().map(|finding| {
            let words = [report.label(finding), prose(&finding.summary), clause(finding)];
            [words, cells(&finding.example)].concat()
        });
        out += &table(&["Level", "What it does", "Clause", "Input", "Expected", "Actual"], rows);
    }
    out.trim_end().to_owned() + "\n"
}

fn bugs(run: &Run) -> String {
    let entries = run.bugs.iter().map(|bug| {
        let seen = prose(&bug.seen_with);
        let outcome =
            format!("This prints {}, and should print {}.", code(&bug.prints), code(&bug.should_print));
        let heading = format!("### {} {}", code(&bug.subject), prose(&bug.does));
        format!("{heading}\n\n{}{outcome} Seen with {seen}.\n\n", block(bug.language, &bug.lines))
    });
    let heading = format!("## Confirmed bugs\n\n{}\n\n", crate::bugs::INTRODUCTION);
    if run.bugs.is_empty() { String::new() } else { heading + &entries.collect::<String>() }
}

fn notes(run: &Run) -> String {
    run.notes().iter().map(|note| format!("**Note:** {}\n\n", prose(note))).collect()
}

fn subjects<'a>(reports: impl Iterator<Item = &'a Report>) -> String {
    let row = |report: &Report| {
        let known = report.findings.iter().filter(|finding| finding.known).count();
        let remarks = [
            Some(outcome(report)),
            (known > 0).then(|| format!("{known} of them known")),
            (!report.changes.is_empty()).then(|| "**the baseline no longer matches**".into()),
            report.incomplete.as_ref().map(|_| "**incomplete**".into()),
        ];
        let profile = if report.compared.is_some() { "" } else { report.profile };
        let result = remarks.into_iter().flatten().collect::<Vec<_>>().join("; ");
        vec![code(&report.subject), prose(&report.subject_version), profile.into(), result]
    };
    let rows: Vec<_> = reports.map(row).collect();
    if rows.is_empty() { String::new() } else { table(&["Subject", "Version", "Profile", "Result"], rows) }
}

fn troubles(label: &str, not_run: &[NotRun]) -> String {
    let parts = alike(not_run).into_iter().map(|trouble| {
        let names: Vec<_> = trouble.subjects.into_iter().map(code).collect();
        format!("**{label}:** {}\n\n{}", names.join(", "), block("text", &trouble.why))
    });
    parts.collect()
}

fn has_details(report: &Report) -> bool {
    !(report.findings.is_empty() && report.changes.is_empty() && report.choices.is_empty())
        || report.incomplete.is_some()
}

fn details(report: &Report, shows_known: bool) -> String {
    let mut out = format!("### {}\n\n", code(&report.subject));
    let against = match report.claim {
        _ if report.compared.is_some() => "Compared".into(),
        Claim::Conforms => format!("Checked against {}", report.profile),
        Claim::Nearest => format!("Compared with its nearest profile, {},", report.profile),
    };
    out += &format!("{against} on {}.", show::count(report.cases, "case"));
    out.extend(report.matches.map(|profile| format!(" It matches {profile} exactly.")));
    out.extend(report.incomplete.iter().map(|why| format!(" **Incomplete:** {}.", prose(why))));
    out += "\n\n";
    let (in_full, in_short) = report.findings_in_full_and_short(shows_known);
    out.extend(in_full.into_iter().map(|it| finding(report, it)));
    for change in &report.changes {
        out += &format!("**changed:** {}\n\n", prose(&change.summary));
        out += &examples(&change.examples, [change.expected_label(), "actual"]);
    }
    let known = in_short.into_iter().map(|it| ("Known", it.summary.clone()));
    let choices = report.choice_lines().into_iter().map(|line| ("Choice", line));
    let list: String =
        known.chain(choices).map(|(label, line)| format!("- {label}: {}\n", prose(&line))).collect();
    out + &list + if list.is_empty() { "" } else { "\n" } + &block("sh", &report.reproduce)
}

fn finding(report: &Report, finding: &Finding) -> String {
    let mut out = format!("**{}:** {}", report.heading_label(finding), prose(&finding.summary));
    if !finding.clause.is_empty() {
        out += &format!(" ({})", clause(finding));
    }
    out += "\n\n";
    out += &examples(std::slice::from_ref(&finding.example), report.sides(finding));
    out += &exchange(finding);
    out.extend(report.hint(finding).map(|hint| format!("Hint: {}\n\n", prose(hint))));
    out
}

fn clause(finding: &Finding) -> String {
    let cited = |(text, link): (&str, Option<String>)| {
        link.map_or_else(|| prose(text), |it| format!("[{text}]({it})"))
    };
    Vec::from_iter(clause_links(&finding.clause).into_iter().map(cited)).join(", ")
}

fn exchange(finding: &Finding) -> String {
    let lines =
        Vec::from_iter(finding.exchange.iter().map(|step| format!("{:8}  {}", step.label, step.shown())));
    if lines.is_empty() { String::new() } else { block("text", &lines.join("\n")) }
}

fn examples(examples: &[Example], [left, right]: [&str; 2]) -> String {
    if examples.is_empty() {
        return String::new();
    }
    table(&["input", left, right].map(prose), examples.iter().map(|example| cells(example).into()))
}

/// Long answers are cut around their first difference.
fn cells(example: &Example) -> [String; 3] {
    let sides = show::diff(&example.expected, &example.actual);
    let [expected, actual] = sides.map(|side| side.into_iter().map(|(_, text)| text).collect::<String>());
    [show::value(&example.input), expected, actual].map(|cell| code(&cell))
}
