//! The report as Markdown, for a code host or a job summary.

mod inert;

use pctcheck::Report;
use pctcheck::report::{Example, Finding, show};
use pctcheck::subject::Claim;

use self::inert::{block, code, prose, table};
use super::text::outcome;
use super::verdict;
use crate::run::Run;

pub fn render(run: &Run) -> String {
    let mut out = format!("## pctcheck: {}\n\n", verdict(run));
    out += &subjects(run.reports());
    out += &not_run(run);
    out.extend(run.reports().filter(|report| has_details(report)).map(details));
    out.extend(run.advice.iter().map(|advice| format!("**Note:** {}\n\n", prose(advice))));
    out.trim_end().to_owned() + "\n"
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

fn not_run(run: &Run) -> String {
    let alike = run.not_run.chunk_by(|a, b| (&a.reason, &a.hint) == (&b.reason, &b.hint));
    let parts = alike.map(|alike| {
        let names: Vec<_> = alike.iter().map(|not_run| code(&not_run.subject)).collect();
        let error = pctcheck::Error { message: alike[0].reason.clone(), hint: alike[0].hint.clone() };
        format!("**Not run:** {}\n\n{}", names.join(", "), block("text", &error.to_string()))
    });
    parts.collect()
}

fn has_details(report: &Report) -> bool {
    !(report.findings.is_empty() && report.changes.is_empty() && report.choices.is_empty())
        || report.incomplete.is_some()
}

fn details(report: &Report) -> String {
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
    out.extend(report.findings.iter().filter(|finding| !finding.known).map(|it| finding(report, it)));
    for change in &report.changes {
        out += &format!("**changed:** {}\n\n", prose(&change.summary));
        out += &examples(&change.examples, [change.expected_label(), "actual"]);
    }
    let known =
        report.findings.iter().filter(|finding| finding.known).map(|it| ("Known", it.summary.clone()));
    let choices = report.choice_lines().into_iter().map(|line| ("Choice", line));
    let list: String =
        known.chain(choices).map(|(label, line)| format!("- {label}: {}\n", prose(&line))).collect();
    out + &list + if list.is_empty() { "" } else { "\n" } + &block("sh", &report.reproduce)
}

fn finding(report: &Report, finding: &Finding) -> String {
    let mut out = format!("**{}:** {}", report.label(finding), prose(&finding.summary));
    if !finding.clause.is_empty() {
        out += &format!(" ({})", prose(&finding.clause));
    }
    out += "\n\n";
    out += &examples(std::slice::from_ref(&finding.example), report.sides(finding));
    out.extend(report.hint(finding).map(|hint| format!("Hint: {}\n\n", prose(hint))));
    out
}

fn examples(examples: &[Example], [left, right]: [&str; 2]) -> String {
    let row = |example: &Example| {
        let sides = show::diff(&example.expected, &example.actual);
        let [expected, actual] = sides.map(|side| side.into_iter().map(|(_, text)| text).collect::<String>());
        [show::value(&example.input), expected, actual].map(|cell| code(&cell)).into()
    };
    if examples.is_empty() {
        return String::new();
    }
    table(&["input", left, right].map(prose), examples.iter().map(row))
}
