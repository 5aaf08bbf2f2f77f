use pctcheck::Result;

use crate::{Exit, output};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// What check, survey, diff and fuzz print with --format json
    Report,
    /// A baseline file
    Baseline,
    /// A file of vectors
    Vectors,
    /// pctcheck.toml
    Config,
    /// What identify prints with --format json
    Identify,
    /// What list prints with --format json
    List,
}

/// Print the JSON Schema of a file or an output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pctcheck schema report > report.schema.json")]
pub struct Args {
    /// Which schema
    #[arg(ignore_case = true)]
    name: Name,
}

pub fn run(args: Args) -> Result<Exit> {
    output::print(match args.name {
        Name::Report => pctcheck::report::SCHEMA,
        Name::Baseline => pctcheck::baseline::SCHEMA,
        Name::Vectors => pctcheck::vectors::SCHEMA,
        Name::Config => include_str!("../../schemas/config.json"),
        Name::Identify => include_str!("../../schemas/identify.json"),
        Name::List => include_str!("../../schemas/list.json"),
    })?;
    Ok(Exit::Clean)
}
