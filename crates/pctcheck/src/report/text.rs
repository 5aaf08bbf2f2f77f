//! The report for a terminal or a failing test.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Change, Example, Finding, Report, show};
use crate::Level;
use crate::subject::Claim;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

/// The column in which a finding's clause starts.
const CLAUSE_COLUMN: usize = 54;

/// Writes reports as text.
#[derive(Debug, Default)]
pub struct Text {
    colour: bool,
    shows_known: bool,
    out: String,
}

impl Text {
    /// A writer that uses `colour` or not.
    pub fn new(colour: bool) -> Self {
        Self { colour, ..Self::default() }
    }

    /// The same writer, which may show known findings as fully as new ones.
    pub fn showing_known(self, shows_known: bool) -> Self {
        Self { shows_known, ..self }
    }

    /// All that was written.
    pub fn finish(self) -> String {
        self.out
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.into() }
    }

    fn line(&mut self, line: impl AsRef<str>) {
        let _ = writeln!(self.out, "{}", line.as_ref().trim_end());
    }

    /// Writes one subject's whole report.
    pub fn report(&mut self, report: &Report) -> &mut Self {
        self.heading(report);
        let (in_full, in_short) = report.findings_in_full_and_short(self.shows_known);
        for finding in in_full {
            self.line("");
            self.finding(report, finding);
        }
        if let Some(profile) = report.matches {
            self.line(format!("      This function matches {profile} exactly."));
        }
        for change in &report.changes {
            self.line("");
            self.change(change);
        }
        let known = in_short.into_iter().map(|finding| ("known ", finding.summary.clone()));
        let choices = report.choice_lines().into_iter().map(|line| ("choice", line));
        for (index, (label, line)) in known.chain(choices).enumerate() {
            let gap = if index == 0 { "\n" } else { "" };
            self.line(format!("{gap}{}  {}", self.paint(DIM, label), show::text(&line)));
        }
        self.line("");
        self.closing(report);
        self
    }

    /// Writes the line that says which subject follows.
    pub fn heading(&mut self, report: &Report) -> &mut Self {
        let version = if report.subject_version.is_empty() {
            String::new()
        } else {
            format!(" ({})", report.subject_version)
        };
        let charset = report.charset.map_or(String::new(), |charset| format!(" in {charset}"));
        let against = match report.claim {
            _ if report.compared.is_some() => String::new(),
            Claim::Conforms => format!(" against {}{charset}", report.profile),
            Claim::Nearest => format!(" against its nearest profile, {}{charset}", report.profile),
        };
        self.line(format!(
            "{}{}{against}",
            self.paint(BOLD, &show::text(&report.subject)),
            show::text(&version)
        ));
        self
    }

    /// Writes one finding of `report`.
    pub fn finding(&mut self, report: &Report, finding: &Finding) -> &mut Self {
        let labels = report.sides(finding).map(show::text);
        self.labelled_finding(&report.heading_label(finding), finding, labels.each_ref().map(String::as_str))
    }

    /// Writes a finding under `label`, with these names for its two sides.
    pub fn labelled_finding(&mut self, label: &str, finding: &Finding, sides: [&str; 2]) -> &mut Self {
        let style = if label == "must" { RED } else { YELLOW };
        let summary = show::text(&finding.summary);
        let padding = " ".repeat(CLAUSE_COLUMN.saturating_sub(label.len() + 2 + summary.width()).max(2));
        let clause = self.paint(DIM, &show::text(&finding.clause));
        self.line(format!("{}  {}{padding}{clause}", self.paint(style, label), self.paint(BOLD, &summary)));
        self.example(&finding.example, sides);
        for step in &finding.exchange {
            self.line(format!("      {:8}  {}", step.label, step.shown()));
        }
        if !finding.hint.is_empty() && !label.ends_with("differs") {
            self.line(format!("      hint      {}", show::text(&finding.hint)));
        }
        self
    }

    /// Writes one departure from a baseline.
    pub fn change(&mut self, change: &Change) -> &mut Self {
        self.line(format!(
            "{}  {}",
            self.paint(RED, "changed"),
            self.paint(BOLD, &show::text(&change.summary))
        ));
        for example in &change.examples {
            self.example(example, [change.expected_label(), "actual"]);
        }
        self
    }

    /// Writes an input and two answers to it, with the parts that differ marked.
    pub fn example(&mut self, example: &Example, labels: [&str; 2]) -> &mut Self {
        let width = labels.iter().map(|label| label.width()).max().unwrap_or(0).max(8);
        let pad = |label: &str| format!("      {label}{}  ", " ".repeat(width - label.width()));
        self.line(format!("{}{}", pad("input"), show::value(&example.input)));
        let sides = show::diff(&example.expected, &example.actual);
        for ((label, side), style) in labels.iter().zip(&sides).zip([GREEN, RED]) {
            let paint = |(differs, text): &(bool, String)| {
                if *differs { self.paint(style.underline(), text) } else { text.clone() }
            };
            self.line(format!("{}{}", pad(label), side.iter().map(paint).collect::<String>()));
            let partly = side.iter().any(|(differs, _)| *differs) && side.iter().any(|(differs, _)| !differs);
            if partly && !self.colour {
                let marks =
                    side.iter().map(|(differs, text)| if *differs { "^" } else { " " }.repeat(text.width()));
                self.line(format!("{}{}", pad(""), marks.collect::<String>()));
            }
        }
        self
    }

    fn closing(&mut self, report: &Report) {
        let new = report.new_findings(Level::Should).count();
        let known = report.findings.len() - new;
        let noun = if report.claim == Claim::Nearest { "difference" } else { "finding" };
        let verdict = match (new, known) {
            (0, 0) => format!("no {noun}s"),
            (0, _) => format!("no new {noun}s, {known} known"),
            (_, 0) => show::count(new, noun),
            _ => format!("{}, {known} known", show::count(new, &format!("new {noun}"))),
        };
        let verdict = if report.changes.is_empty() {
            verdict
        } else {
            format!("{verdict}; the baseline no longer matches")
        };
        let fails = report.fails(Level::Should) || report.incomplete.is_some();
        let verdict = self.paint(if fails { RED } else { GREEN }, &verdict);
        let counted = |number: usize, what: &str| {
            if number == 0 { String::new() } else { format!(", {} {what}", show::count(number, "case")) }
        };
        let rest = counted(report.own_vectors, "from your vectors")
            + &counted(report.withheld, &format!("withheld {}", report.why_withheld()));
        self.line(format!(
            "{verdict} ({}{rest}, {:.1} s)",
            show::count(report.cases, "case"),
            report.seconds
        ));
        if let Some(why) = &report.incomplete {
            self.line(format!("Incomplete: {why}."));
        }
    }
}
