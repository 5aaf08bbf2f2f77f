//! The `pctcheck` command.

mod accepted;
mod bugs;
mod campaign;
mod cmd;
mod explain;
mod format;
mod init;
mod measure;
mod one_input;
mod output;
mod pipe;
mod progress;
mod run;
mod select;
mod visible;

use std::process::ExitCode;

use clap::Parser;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit status, which is the same in every format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    /// Nothing new.
    Clean = 0,
    /// A new finding, or a baseline that no longer matches.
    Findings = 1,
    /// The run could not be done.
    Trouble = 2,
}

/// Finds where a percent-encoding function departs from RFC 3986, WHATWG URL or ECMAScript.
#[derive(Parser)]
#[command(
    name = "pctcheck",
    version = format!("{} (corpus {})", env!("CARGO_PKG_VERSION"), pctcheck::vectors::CORPUS_VERSION),
    after_help = "Example:\n  pctcheck check --profile rfc3986/unreserved --node 'encodeURIComponent(x)'\n\n\
                  Exit status: 0 nothing new, 1 a new finding or a baseline that no longer matches, \
                  2 the run could not be done."
)]
struct Cli {
    #[command(subcommand)]
    verb: cmd::Verb,
}

fn main() -> ExitCode {
    let exit = Cli::parse().verb.run().unwrap_or_else(|error| {
        output::error(&error);
        Exit::Trouble
    });
    ExitCode::from(exit as u8)
}
