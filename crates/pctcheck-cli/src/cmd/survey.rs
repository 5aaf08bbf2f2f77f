use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pctcheck::report::show;
use pctcheck::subject::Claim;
use pctcheck::{Error, Options, Result, Subject, files, vectors};
use pctcheck_parsers::config::Config;
use pctcheck_subjects::{REFERENCE, missing_runtime};
use rayon::prelude::*;

use crate::format::{Format, folder};
use crate::run::{Effort, NotRun, Run};
use crate::{Exit, bugs, output};

/// Check every built-in subject that can run here
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pctcheck survey --out reports\n  pctcheck survey --language rust,python --depth quick"
)]
pub struct Args {
    /// Only these languages
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    language: Vec<String>,
    /// Also survey the subjects of this pctcheck.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Lead with the bugs in this file, each confirmed by running its lines
    #[arg(long, value_name = "FILE")]
    bugs: Option<PathBuf>,
    /// Also write index.html, survey.json and README.md to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The report's format
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    effort: Effort,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut subjects = pctcheck_subjects::all();
    // Held against itself, the reference could not fail. The vectors test it instead.
    subjects.retain(|subject| !subject.name.starts_with(REFERENCE));
    subjects.extend(args.config.as_deref().map(third_parties).transpose()?.into_iter().flatten());
    let bugs = args.bugs.as_deref().map(bugs::load).transpose()?;
    let languages = Vec::from_iter(BTreeSet::from_iter(subjects.iter().map(|it| it.language.clone())));
    let wanted: Vec<_> = args.language.iter().map(|language| language.to_lowercase()).collect();
    if let Some(unknown) = wanted.iter().find(|language| !languages.contains(language)) {
        return Err(Error::new(format!("there is no language named `{unknown}`"))
            .hint(format!("there are {}", languages.join(", "))));
    }
    args.out.as_deref().map(folder::prepare).transpose()?;
    let mut missing = Vec::new();
    subjects.retain(|subject| wanted.is_empty() || wanted.contains(&subject.language));
    subjects.retain(|subject| {
        let how = missing_runtime(subject);
        missing.extend(
            how.iter().map(|how| NotRun::new(subject, Error::new("its runtime is missing").hint(how))),
        );
        how.is_none()
    });
    let mut run = Run::check(subjects, &args.effort, |_| Options::default());
    run.is_survey = true;
    run.not_run.extend(missing);
    let (reference_passes, statement) = try_reference();
    run.advice.push(statement);
    if let Some((bugs, path)) = bugs.zip(args.bugs) {
        bugs::confirm(bugs, &path, &mut run);
    }
    args.format.print(&run)?;
    // A run of nothing must not replace an earlier survey.
    if let Some(out) = args.out.filter(|_| !run.results.is_empty()) {
        folder::write(&out, &run)?;
        output::note(format!("wrote {}, survey.json and README.md", out.join("index.html").display()));
    }
    // A survey describes third parties. Only our own codec can fail it.
    Ok(if run.results.is_empty() {
        Exit::Trouble
    } else if reference_passes {
        Exit::Clean
    } else {
        Exit::Findings
    })
}

/// The subjects of a file. Their profiles are the surveyor's choice and not their claim.
fn third_parties(path: &Path) -> Result<Vec<Subject>> {
    let config = Config::parse(path, &files::read(path)?)?;
    let describe = |declared| {
        let mut subject = config.subject(declared, None)?;
        subject.claim = Claim::Nearest;
        subject.version = subject
            .source
            .iter()
            .flat_map(|it| it.libraries(&subject.profile))
            .collect::<Vec<_>>()
            .join(", ");
        Ok(subject)
    };
    config.subjects.par_iter().map(describe).collect()
}

/// Whether the reference codec meets every built-in vector, and a sentence that says so.
fn try_reference() -> (bool, String) {
    let all = vectors::builtin();
    let failed = all.iter().filter(|vector| !vector.is_met_by_reference().unwrap_or(false));
    let failed: Vec<_> = failed.map(|vector| &*vector.id).collect();
    let statement = match failed.is_empty() {
        true => format!(
            "Expected answers come from the reference codec, which passes all {}. Those were written from the standards.",
            show::count(all.len(), "vector")
        ),
        false => format!("The reference codec fails these vectors: {}.", failed.join(", ")),
    };
    (failed.is_empty(), statement)
}
