use std::path::PathBuf;

use pctcheck::files::{FORMAT_VERSION, to_json};
use pctcheck::profile::PROFILES;
use pctcheck::report::show;
use pctcheck::{Profile, Result, Subject, vectors};
use serde_json::{Value, json};

use crate::config::Config;
use crate::format::PlainFormat;
use crate::{Exit, output};

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    Profiles,
    Subjects,
    Vectors,
    Causes,
}

/// List profiles, subjects, vectors or named causes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pctcheck list profiles\n  pctcheck list vectors --profile whatwg/form-parse"
)]
pub struct Args {
    /// What to list
    #[arg(ignore_case = true)]
    what: What,
    /// Only those of this profile
    #[arg(long, short, value_name = "P")]
    profile: Option<String>,
    /// List the vectors of this file or folder instead of the built-in ones
    #[arg(long, value_name = "PATH")]
    vectors: Vec<PathBuf>,
    /// The project's file [default: the nearest pctcheck.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The list's format
    #[arg(long, default_value = "text", ignore_case = true)]
    format: PlainFormat,
}

pub fn run(args: Args) -> Result<Exit> {
    let (key, columns, mut items): (_, &[&str], _) = match args.what {
        What::Profiles => ("profiles", &["id", "clause", "about"], profiles()),
        What::Subjects => ("subjects", &["name", "profile", "version", "missing"], subjects(&args)?),
        What::Vectors => ("vectors", &["id", "level", "why"], own_or_builtin_vectors(&args.vectors)?),
        What::Causes => ("causes", &["id", "summary"], causes()),
    };
    if let Some(profile) = args.profile.as_deref().map(Profile::named).transpose()? {
        items.retain(|item| item["profile"] == profile.id() || item["id"] == profile.id());
    }
    output::print(match args.format {
        PlainFormat::Json => to_json(&json!({"version": FORMAT_VERSION, key: items}), 2),
        PlainFormat::Text => {
            let row = |item: &Value| {
                columns.iter().map(|column| show::text(item[column].as_str().unwrap_or_default())).collect()
            };
            output::table(&items.iter().map(row).collect::<Vec<_>>())
        }
    })?;
    Ok(Exit::Clean)
}

fn profiles() -> Vec<Value> {
    let describe = |profile: Profile| {
        let ((standard, revision), about) = (profile.standard().citation(), profile.definition().about);
        json!({"id": profile.id(), "standard": standard, "revision": revision, "clause": profile.clause(), "about": about})
    };
    PROFILES.iter().map(Profile::from).map(describe).collect()
}

fn subjects(args: &Args) -> Result<Vec<Value>> {
    let describe = |subject: &Subject, missing: Option<String>| {
        let missing = missing.map(|how| format!("cannot run here: {how}"));
        json!({"name": subject.name, "language": subject.language, "profile": subject.profile.id(),
               "claim": subject.claim, "version": subject.version, "missing": missing})
    };
    let mut items = Vec::new();
    if let Some(config) = Config::find(args.config.as_deref())? {
        for declared in &config.subjects {
            items.push(describe(&config.subject(declared, Some("property/no-crash"))?, None));
        }
    }
    items.extend(
        pctcheck_subjects::all()
            .iter()
            .map(|subject| describe(subject, pctcheck_subjects::missing_runtime(subject))),
    );
    Ok(items)
}

fn own_or_builtin_vectors(paths: &[PathBuf]) -> Result<Vec<Value>> {
    let vectors = if paths.is_empty() { vectors::builtin() } else { vectors::load(paths)?.vectors };
    Ok(vectors.iter().map(|vector| json!(vector)).collect())
}

fn causes() -> Vec<Value> {
    let describe = |(id, summary): (&str, &str)| json!({"id": id, "summary": summary});
    pctcheck::named_causes().map(describe).collect()
}
