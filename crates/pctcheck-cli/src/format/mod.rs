//! Report formats. A new one is a file here and a line in [`Format`].

mod json;
mod text;

use pctcheck::Result;

use crate::output;
use crate::run::Run;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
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
        })
    }

    /// Prints `run`. What a gate could not run also goes to standard error, whatever the format.
    pub fn print(self, run: &Run) -> Result<()> {
        output::print(self.render(run)?)?;
        run.not_run.iter().filter(|_| !run.is_survey).for_each(|not_run| output::error(&not_run.error()));
        Ok(())
    }
}
