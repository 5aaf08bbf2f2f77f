//! Each subject's report, as the page shows it.

use std::collections::HashSet;

use pctcheck::profile::clause_links;
use pctcheck::report::{Example, Finding, show};
use pctcheck::subject::Claim;
use pctcheck::{Report, Subject};
use serde::Serialize;

use crate::format::text::outcome;
use crate::run::Run;

#[derive(Serialize)]
pub struct Card<'a> {
    pub id: String,
    pub report: &'a Report,
    /// The worst that is to be said of it: ok, differs, should, must, changed or incomplete.
    pub state: String,
    outcome: String,
    /// What its profile means.
    about: &'static str,
    code: String,
    /// Further names that a reader may search for.
    aliases: &'static str,
    cases: String,
    why_withheld: &'static str,
    findings: Vec<Entry<'a>>,
    choices: Vec<[String; 3]>,
}

/// A finding, or a departure from the baseline.
#[derive(Serialize)]
struct Entry<'a> {
    id: String,
    label: String,
    known: bool,
    summary: &'a str,
    clause: Vec<(&'a str, Option<String>)>,
    hint: Option<&'a str>,
    sides: [&'a str; 2],
    examples: Vec<Shown>,
    exchange: Vec<(&'a str, String)>,
}

#[derive(Serialize)]
struct Shown {
    input: String,
    sides: [show::Marked; 2],
}

impl From<&Example> for Shown {
    fn from(example: &Example) -> Self {
        Self { input: show::value(&example.input), sides: show::diff(&example.expected, &example.actual) }
    }
}

/// Makes the page's link targets. They come from names and causes, so a link outlives the survey.
#[derive(Default)]
struct Ids(HashSet<String>);

impl Ids {
    fn make(&mut self, prefix: &str, name: &str) -> String {
        // With `~` for `%`, the id reads the same whether or not a browser decodes the fragment.
        const SET: pct_codec::EncodeSet = pct_codec::sets::UNRESERVED.keep(b"/").escape(b"~");
        let mut id = format!("{prefix}{}", pct_codec::encode(name, &SET).replace('%', "~"));
        while !self.0.insert(id.clone()) {
            id.push('+');
        }
        id
    }
}

pub fn all(run: &Run) -> Vec<Card<'_>> {
    let mut ids = Ids::default();
    run.results.iter().map(|(subject, report)| card(subject, report, &mut ids)).collect()
}

fn card<'a>(subject: &Subject, report: &'a Report, ids: &mut Ids) -> Card<'a> {
    let id = ids.make("/", &report.subject);
    let prefix = format!("{id}:");
    let finding = |finding: &'a Finding| Entry {
        id: ids.make(&prefix, &finding.cause),
        label: report.label(finding),
        known: finding.known,
        summary: &finding.summary,
        clause: clause_links(&finding.clause),
        hint: report.hint(finding),
        sides: report.sides(finding),
        examples: finding.examples().map(Shown::from).collect(),
        exchange: finding.exchange.iter().map(|step| (step.label, step.shown())).collect(),
    };
    let mut findings: Vec<_> = report.findings.iter().map(finding).collect();
    findings.extend(report.changes.iter().enumerate().map(|(index, change)| Entry {
        id: ids.make(&prefix, &format!("change-{}", index + 1)),
        label: "changed".into(),
        known: false,
        summary: &change.summary,
        clause: Vec::new(),
        hint: None,
        sides: [change.expected_label(), "actual"],
        examples: change.examples.iter().map(Shown::from).collect(),
        exchange: Vec::new(),
    }));
    let choices =
        report.choices.iter().map(|it| [it.summary.clone(), show::value(&it.input), show::value(&it.actual)]);
    Card {
        id,
        report,
        state: state(report),
        outcome: outcome(report),
        about: subject.profile.definition().about,
        code: subject.source.as_ref().map(|source| source.code()).unwrap_or_default(),
        aliases: aliases(&report.language),
        cases: show::count(report.cases, "case"),
        why_withheld: report.why_withheld(),
        findings,
        choices: choices.collect(),
    }
}

fn aliases(language: &str) -> &'static str {
    match language {
        "node" => "javascript typescript node.js nodejs npm",
        "chromium" => "javascript browser chrome",
        "firefox" => "javascript browser",
        "dotnet" => ".net c# csharp",
        "go" => "golang",
        "java" => "jvm jdk",
        _ => "",
    }
}

fn state(report: &Report) -> String {
    match report.findings.iter().map(|finding| finding.level).max() {
        _ if !report.changes.is_empty() => "changed".into(),
        None if report.incomplete.is_some() => "incomplete".into(),
        None => "ok".into(),
        Some(_) if report.claim == Claim::Nearest => "differs".into(),
        Some(level) => level.to_string(),
    }
}
