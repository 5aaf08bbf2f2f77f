use std::path::PathBuf;

use pctcheck::report::show;
use pctcheck::vectors::{self, Loaded};
use pctcheck::{Error, Level, Options, Result, Subject};
use pctcheck_parsers::config::Declared;

use crate::Exit;
use crate::accepted::Accepted;
use crate::format::Format;
use crate::one_input::OneInput;
use crate::run::{Effort, Run};
use crate::select::{Selected, Selection};

#[derive(Clone, Copy, clap::ValueEnum)]
enum LevelArg {
    Must,
    Should,
}

impl From<LevelArg> for Level {
    fn from(level: LevelArg) -> Self {
        if matches!(level, LevelArg::Must) { Self::Must } else { Self::Should }
    }
}

/// Check functions against their profiles
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck check --profile whatwg/form-parse --node \"require('qs').parse(x)\"
  pctcheck check --profile rfc3986/unreserved --python \"quote(x, safe='')\" --setup \"from urllib.parse import quote\"
  pctcheck check --profile rfc3986/decode-utf8 --rust \"urlencoding::decode(x)\" --crate urlencoding@2.1.3
  pctcheck check encode --input 'a b'  # one input, while you edit
  pctcheck check --update-baseline     # every subject of pctcheck.toml")]
pub struct Args {
    /// The findings and choices that are accepted [default: pctcheck-baseline.json, if there is one]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept all that this run finds, and write the baseline
    #[arg(long)]
    update_baseline: bool,
    /// Check as if there were no baseline
    #[arg(long, conflicts_with_all = ["baseline", "update_baseline"])]
    no_baseline: bool,
    /// Show the findings that the baseline accepts in full
    #[arg(long)]
    show_known: bool,
    /// The lowest level that fails the run
    #[arg(long, default_value = "should", ignore_case = true)]
    level: LevelArg,
    /// Further vectors: a file or a folder, in pctcheck's format or web-platform-tests'
    #[arg(long, value_name = "PATH")]
    vectors: Vec<PathBuf>,
    /// The report's format
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    one_input: OneInput,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> Result<Exit> {
    let declaration = &args.selection.declaration;
    if declaration.has_code() && declaration.profile.is_none() {
        return Err(suggest_profile(&args.selection)?);
    }
    let selected = args.selection.resolve_if_any(None)?;
    let mut run = if args.one_input.is_given() {
        selected.require_some()?;
        Run { level: args.level.into(), ..args.one_input.check(selected.subjects.clone()) }
    } else {
        check_all(&args, &selected)?
    };
    run.shows_known = args.show_known;
    if let Some(config) = &selected.config {
        let location = |declared: &Declared| (declared.name.clone(), config.path.clone(), declared.line);
        run.locations.extend(config.subjects.iter().map(location));
    }
    args.format.print(&run)?;
    Ok(run.exit())
}

fn check_all(args: &Args, selected: &Selected) -> Result<Run> {
    let accepted = match args.no_baseline {
        true => None,
        false => Accepted::find(selected, args.baseline.as_deref(), args.update_baseline)?,
    };
    // A project's last subject leaves an entry behind too.
    if accepted.as_ref().is_none_or(|accepted| accepted.orphans().next().is_none()) {
        selected.require_some()?;
    }
    let project_vectors = selected.config.iter().flat_map(|config| config.vectors.clone());
    let loaded = vectors::load(&project_vectors.chain(args.vectors.clone()).collect::<Vec<_>>())?;

    let updating = args.update_baseline;
    let options = |subject: &Subject| {
        let entry = if updating { Accepted::former_entry } else { Accepted::entry };
        let baseline = accepted.as_ref().and_then(|accepted| entry(accepted, subject));
        Options { vectors: &loaded.vectors, baseline, updating, ..Options::default() }
    };
    let mut run = Run::check(selected.subjects.clone(), &args.effort, options);
    run.level = args.level.into();
    run.left_out = loaded.left_out;
    if !args.vectors.is_empty() {
        run.advice.push(describe_vectors(&loaded, &selected.subjects));
    }
    match &accepted {
        Some(accepted) if updating => accepted.update(&mut run)?,
        Some(accepted) => {
            accepted.audit(&mut run);
            accepted.advise(&mut run);
        }
        None => {}
    }
    Ok(run)
}

fn suggest_profile(selection: &Selection) -> Result<Error> {
    let identity = super::identify::identity(selection)?;
    Ok(Error::new("--profile is missing").hint(format!(
        "the nearest is {}. Add --profile {}, or see `pctcheck identify` for how it differs",
        identity.summary, identity.profile
    )))
}

fn describe_vectors(loaded: &Loaded, subjects: &[Subject]) -> String {
    let applying = loaded
        .vectors
        .iter()
        .filter(|vector| subjects.iter().any(|subject| vector.applies_to(&subject.profile)))
        .count();
    format!(
        "Of your vectors, {applying} apply and {} are for other profiles; {} left out as being about something else.",
        loaded.vectors.len() - applying,
        show::count(loaded.left_out, "case")
    )
}
