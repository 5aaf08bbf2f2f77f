use std::path::PathBuf;

use pctcheck::report::show;
use pctcheck::{Error, Options, Result, vectors};
use pctcheck_subjects::{REFERENCE, missing_runtime};

use crate::format::{Format, folder};
use crate::run::{Effort, NotRun, Run};
use crate::{Exit, output};

/// Check every built-in subject that can run here
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pctcheck survey --out reports\n  pctcheck survey --language rust,python --depth quick"
)]
pub struct Args {
    /// Only these languages
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    language: Vec<String>,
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
    let mut languages: Vec<_> = subjects.iter().map(|subject| subject.language.clone()).collect();
    languages.dedup();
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
