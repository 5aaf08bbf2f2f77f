use pctcheck::baseline::Baseline;
use pctcheck::{Result, files};
use pctcheck_parsers::config;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, schema_for};

use crate::{Exit, explain, format, output};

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
    /// What explain prints with --format json
    Explain,
    /// What explain --lines prints with --format json
    ExplainLines,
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
    let schema = match args.name {
        Name::Report => of_output::<format::json::Document>(),
        Name::Baseline => schema_for!(Baseline),
        Name::Vectors => return output::print(pctcheck::vectors::SCHEMA).map(|()| Exit::Clean),
        Name::Config => config::schema(),
        Name::Identify => of_output::<super::identify::Document>(),
        Name::List => of_output::<super::list::Document>(),
        Name::Explain => of_output::<explain::json::Document>(),
        Name::ExplainLines => of_output::<explain::tally::Summary>(),
    };
    output::print(files::to_json(&schema, 4)).map(|()| Exit::Clean)
}

fn of_output<T: JsonSchema>() -> Schema {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>()
}
