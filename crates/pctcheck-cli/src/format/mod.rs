//! Report formats. A new one is a file here and a line in [`Format`].

mod github;
mod json;
mod junit;
mod markdown;
mod notice;
mod text;

use pctcheck::report::show;
use pctcheck::subject::Claim;
use pctcheck::{Level, Report, Result};

use crate::output;
use crate::run::Run;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
    Markdown,
    Github,
}

/// The formats of verbs that describe something other than a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum PlainFormat {
    Text,
    Json,
}

impl Format {
    pub fn render(self, run: &Run) -> Result<String> {
        Ok(match self {
            Self::Text => text::render(run, output::colour()),
            Self::Json => json::render(run),
            Self::Junit => junit::render(run)?,
            Self::Markdown => markdown::render(run),
            Self::Github => github::render(run),
        })
    }

    /// Prints `run`. What a gate could not run also goes to standard error, whatever the format.
    pub fn print(self, run: &Run) -> Result<()> {
        output::print(self.render(run)?)?;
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
        counted(total(&|it| it.changes.len()), "change", " from the baseline"),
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
