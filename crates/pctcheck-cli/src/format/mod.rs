//! Report formats. A new one is a file here and a line in [`Format`].

pub mod folder;
mod github;
mod glance;
mod html;
pub mod json;
mod junit;
mod markdown;
mod notice;
mod text;
mod words;

use pctcheck::report::show;
use pctcheck::subject::Claim;
use pctcheck::{Error, Level, Report, Result};

use crate::measure::Measurements;
use crate::output;
use crate::run::{NotRun, Run};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
    Markdown,
    Issue,
    Github,
    Html,
}

/// The formats of verbs that describe something other than a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum PlainFormat {
    Text,
    Json,
}

impl Format {
    fn render(self, run: &Run) -> Result<String> {
        Ok(match self {
            Self::Text => text::render(run, output::colour()),
            Self::Json => json::render(run, run.is_survey.then(|| Measurements::of(run)).as_ref()),
            Self::Junit => junit::render(run)?,
            Self::Markdown if run.is_survey => markdown::survey(run, &Measurements::of(run), false),
            Self::Markdown => markdown::render(run),
            Self::Issue => markdown::issue::render(run),
            Self::Github => github::render(run),
            Self::Html => html::render(run, &Measurements::of(run))?,
        })
    }

    /// Prints a document of this format, so that a CI runner takes no subject's text in it for a command.
    pub fn print_rendered(self, document: &str) -> Result<()> {
        output::print(match self {
            Self::Text | Self::Markdown | Self::Issue => output::inert(document),
            Self::Github => output::without_commands(document, output::BRACKET_IN_TEXT),
            Self::Json => output::without_commands(document, output::BRACKET_IN_JSON),
            Self::Junit | Self::Html => output::without_commands(document, output::BRACKET_IN_MARKUP),
        })
    }

    /// Prints `run`. What a gate could not run also goes to standard error, whatever the format.
    pub fn print(self, run: &Run) -> Result<()> {
        self.print_rendered(&self.render(run)?)?;
        run.not_run.iter().filter(|_| !run.is_survey).for_each(|not_run| output::error(&not_run.error()));
        Ok(())
    }
}

/// The whole run in a few words, none of them a subject's own.
fn verdict(run: &Run) -> String {
    let total = |count: &dyn Fn(&Report) -> usize| run.reports().map(count).sum::<usize>();
    let new = |claim| total(&|it| it.new_findings(run.level).filter(|_| it.claim == claim).count());
    let counted = |number: usize, noun, rest| (number > 0).then(|| show::count(number, noun) + rest);
    let failing: Vec<_> = [
        counted(new(Claim::Conforms), "finding", ""),
        counted(new(Claim::Nearest), "difference", ""),
        counted(
            total(&|it| it.changes.iter().filter(|it| it.level >= run.level).count()) + run.orphans.len(),
            "change",
            " from the baseline",
        ),
        counted(total(&|it| it.incomplete.iter().count()), "check", " incomplete"),
        counted(run.not_run.len(), "subject", " not run"),
    ]
    .into_iter()
    .flatten()
    .collect();
    let outcome = match total(&|it| it.findings.len()) {
        _ if !failing.is_empty() => failing.join(", "),
        0 => "no findings".into(),
        _ if run.level == Level::Must => "nothing new at level must".into(),
        _ => "nothing new".into(),
    };
    format!("{outcome} ({} checked)", show::count(run.results.len(), "subject"))
}

/// Subjects that did not run, for one and the same reason.
#[derive(serde::Serialize)]
struct Trouble<'a> {
    subjects: Vec<&'a str>,
    why: String,
}

fn alike(not_run: &[NotRun]) -> Vec<Trouble<'_>> {
    let runs = not_run.chunk_by(|a, b| (&a.reason, &a.hint) == (&b.reason, &b.hint));
    runs.map(|alike| Trouble {
        subjects: alike.iter().map(|not_run| &*not_run.subject).collect(),
        why: Error { message: alike[0].reason.clone(), hint: alike[0].hint.clone() }.to_string(),
    })
    .collect()
}
