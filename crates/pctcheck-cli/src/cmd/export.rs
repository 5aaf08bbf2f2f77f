use std::path::PathBuf;

use pctcheck::vectors::{self, VectorFile};
use pctcheck::{Error, Profile, Result, files};

use crate::{Exit, output};

/// Write vectors as one JSON file, for a project's own tests
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pctcheck export --profile rfc3986/unreserved --out vectors.json\n  \
                        pctcheck export --profile whatwg/form-parse,whatwg/form-serialize")]
pub struct Args {
    /// Only the vectors of these profiles [default: all]
    #[arg(long, short, value_name = "P", value_delimiter = ',')]
    profile: Vec<String>,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let chosen: Vec<_> = args.profile.iter().map(|id| Ok(Profile::named(id)?.id())).collect::<Result<_>>()?;
    let mut vectors = vectors::builtin();
    vectors.retain(|vector| chosen.is_empty() || chosen.contains(&&*vector.profile));
    if let Some(id) = chosen.iter().find(|&id| vectors.iter().all(|vector| vector.profile != *id)) {
        return Err(Error::new(format!("{id} has no vectors, because it has no fixed answers")));
    }
    let json = VectorFile::export(vectors).to_json();
    match &args.out {
        Some(path) => files::write_atomically(path, json)?,
        None => output::print(json)?,
    }
    Ok(Exit::Clean)
}
