use clap::CommandFactory;
use pctcheck::Result;
use pctcheck::profile::PROFILES;

use crate::{Cli, Exit, output};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  pctcheck completions bash > ~/.local/share/bash-completion/completions/pctcheck"
)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Exit> {
    let with_profiles = |arg: clap::Arg| match arg.get_long() {
        Some("profile") => arg.value_parser(PROFILES.iter().map(|profile| profile.id).collect::<Vec<_>>()),
        _ => arg,
    };
    let mut command = Cli::command().mut_subcommands(|verb| verb.mut_args(with_profiles));
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "pctcheck", &mut script);
    output::print(script)?;
    Ok(Exit::Clean)
}
