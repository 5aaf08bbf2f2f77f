use pctcheck::{Result, files};
use pctcheck_subjects::RUNTIMES;
use serde_json::{Value, json};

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

/// The schema of pctcheck.toml, with the keys of each runtime.
fn config() -> String {
    let mut schema: Value =
        serde_json::from_str(include_str!("../../schemas/config.json")).expect("it is JSON");
    let subject = &mut schema["$defs"]["declaration"];
    // It may have no runtime's key and inherit one, but never has two.
    let keys = Vec::from_iter(RUNTIMES.iter().map(|runtime| json!({"required": [runtime.about().key]})));
    subject["oneOf"] = keys.iter().cloned().chain([json!({"not": {"anyOf": keys}})]).collect();
    for about in RUNTIMES.iter().map(|runtime| runtime.about()) {
        subject["properties"][about.key] = json!({"description": about.help, "type": "string"});
        for setting in about.settings {
            subject["properties"][setting.key] = json!({"description": setting.help, "type": ["string", "array"], "items": {"type": "string"}});
        }
    }
    files::to_json(&schema, 4)
}

pub fn run(args: Args) -> Result<Exit> {
    let config = config();
    output::print(match args.name {
        Name::Report => pctcheck::report::SCHEMA,
        Name::Baseline => pctcheck::baseline::SCHEMA,
        Name::Vectors => pctcheck::vectors::SCHEMA,
        Name::Config => &config,
        Name::Identify => include_str!("../../schemas/identify.json"),
        Name::List => include_str!("../../schemas/list.json"),
    })?;
    Ok(Exit::Clean)
}
