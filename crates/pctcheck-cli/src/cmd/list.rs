use std::path::PathBuf;

use pctcheck::files::{Version, to_json};
use pctcheck::profile::PROFILES;
use pctcheck::report::show;
use pctcheck::subject::Claim;
use pctcheck::vectors::Vector;
use pctcheck::{Profile, Result, Subject, vectors};
use pctcheck_parsers::config::Config;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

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

/// What pctcheck list prints
#[derive(Serialize, JsonSchema)]
pub struct Document {
    version: Version,
    #[serde(flatten)]
    list: List,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum List {
    Profiles(Vec<ListedProfile>),
    Subjects(Vec<ListedSubject>),
    /// Each as the vectors' schema describes it.
    Vectors(#[schemars(with = "Vec<Map<String, Value>>")] Vec<Vector>),
    Causes(Vec<Cause>),
}

#[derive(Serialize, JsonSchema)]
struct ListedProfile {
    id: &'static str,
    standard: &'static str,
    revision: &'static str,
    clause: String,
    about: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct ListedSubject {
    name: String,
    language: String,
    profile: &'static str,
    claim: Claim,
    version: String,
    /// Why it cannot run here.
    missing: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Cause {
    id: &'static str,
    summary: &'static str,
}

pub fn run(args: Args) -> Result<Exit> {
    let only = args.profile.as_deref().map(Profile::named).transpose()?;
    let is_wanted = |profile: &str| only.as_ref().is_none_or(|only| only.id() == profile);
    let list = match args.what {
        What::Profiles => List::Profiles(profiles().filter(|it| is_wanted(it.id)).collect()),
        What::Subjects => {
            List::Subjects(subjects(&args)?.into_iter().filter(|it| is_wanted(it.profile)).collect())
        }
        What::Vectors => {
            let own = &args.vectors;
            let all = if own.is_empty() { vectors::builtin() } else { vectors::load(own)?.vectors };
            List::Vectors(all.into_iter().filter(|it| is_wanted(&it.profile)).collect())
        }
        What::Causes => {
            List::Causes(pctcheck::named_causes().map(|(id, summary)| Cause { id, summary }).collect())
        }
    };
    output::print(match args.format {
        PlainFormat::Json => to_json(&Document { version: Version, list }, 2),
        PlainFormat::Text => output::table(&list.rows()),
    })?;
    Ok(Exit::Clean)
}

impl List {
    fn rows(&self) -> Vec<Vec<String>> {
        let row = |cells: &[&str]| cells.iter().map(|cell| show::text(cell)).collect();
        let subject = |it: &ListedSubject| {
            row(&[&it.name, it.profile, &it.version, it.missing.as_deref().unwrap_or("")])
        };
        match self {
            Self::Profiles(all) => all.iter().map(|it| row(&[it.id, &it.clause, it.about])).collect(),
            Self::Subjects(all) => all.iter().map(subject).collect(),
            Self::Vectors(all) => {
                all.iter().map(|it| row(&[&it.id, &it.level.to_string(), &it.why])).collect()
            }
            Self::Causes(all) => all.iter().map(|it| row(&[it.id, it.summary])).collect(),
        }
    }
}

fn profiles() -> impl Iterator<Item = ListedProfile> {
    PROFILES.iter().map(Profile::from).map(|profile| {
        let ((standard, revision), about) = (profile.standard().citation(), profile.definition().about);
        ListedProfile { id: profile.id(), standard, revision, clause: profile.clause(), about }
    })
}

fn subjects(args: &Args) -> Result<Vec<ListedSubject>> {
    let describe = |subject: Subject, missing: Option<String>| ListedSubject {
        profile: subject.profile.id(),
        name: subject.name,
        language: subject.language,
        claim: subject.claim,
        version: subject.version,
        missing: missing.map(|how| format!("cannot run here: {how}")),
    };
    let mut items = Vec::new();
    if let Some(config) = Config::find(args.config.as_deref())? {
        for declared in &config.subjects {
            items.push(describe(config.subject(declared, Some("property/no-crash"))?, None));
        }
    }
    for subject in pctcheck_subjects::all() {
        let missing = pctcheck_subjects::missing_runtime(&subject);
        items.push(describe(subject, missing));
    }
    Ok(items)
}
