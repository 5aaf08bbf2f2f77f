use std::path::PathBuf;

use pctcheck::report::show;
use pctcheck::vectors::{self, Loaded};
use pctcheck::{Error, Level, Result, Subject};

use crate::format::Format;
use crate::run::{Effort, Run};
use crate::select::{Accepted, Selected, Selection};
use crate::{Exit, output};

#[derive(Clone, Copy, clap::ValueEnum)]
enum LevelArg {
    Must,
    Should,
}

/// Check functions against their profiles
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck check --profile whatwg/form-parse --node \"require('qs').parse(x)\"
  pctcheck check --profile rfc3986/unreserved --python \"quote(x, safe='')\" --setup \"from urllib.parse import quote\"
  pctcheck check --profile rfc3986/decode-utf8 --rust \"urlencoding::decode(x)\" --crate urlencoding@2.1.3
  pctcheck check --update-baseline    # every subject of pctcheck.toml")]
pub struct Args {
    /// The findings and choices that are accepted [default: pctcheck-baseline.json, if there is one]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept all that this run finds, and write the baseline
    #[arg(long)]
    update_baseline: bool,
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
    effort: Effort,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> Result<Exit> {
    let declaration = &args.selection.declaration;
    if declaration.has_code() && declaration.profile.is_none() {
        return Err(suggest_profile(&args.selection)?);
    }
    let selected = args.selection.resolve(None)?;
    let mut accepted = selected.baseline(args.baseline.as_deref(), args.update_baseline)?;
    let project_vectors = selected.config.iter().flat_map(|config| config.vectors.clone());
    let loaded = vectors::load(&project_vectors.chain(args.vectors.clone()).collect::<Vec<_>>())?;

    let mut run = Run::check(selected.subjects.clone(), &args.effort, &loaded.vectors, accepted.as_ref());
    run.level = if matches!(args.level, LevelArg::Must) { Level::Must } else { Level::Should };
    if let Some(config) = &selected.config {
        run.locations.extend(
            config
                .subjects
                .iter()
                .map(|declared| (declared.name.clone(), config.path.clone(), declared.line)),
        );
    }
    run.left_out = loaded.left_out;
    if !args.vectors.is_empty() {
        run.advice.push(describe_vectors(&loaded, &selected.subjects));
    }
    match &mut accepted {
        Some(accepted) if args.update_baseline => update(accepted, &selected, &mut run)?,
        Some(accepted) => advise(accepted, &selected, &mut run),
        None => {}
    }
    args.format.print(&run)?;
    Ok(run.exit())
}

fn suggest_profile(selection: &Selection) -> Result<Error> {
    let identity = super::identify::identity(selection)?;
    Ok(Error::new("--profile is missing").hint(format!(
        "the nearest is {}. Add --profile {}, or see `pctcheck identify` for the whole declaration",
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

fn is_orphan(name: &str, selected: &Selected) -> bool {
    let builtin = || pctcheck_subjects::all().iter().any(|subject| subject.name == name);
    selected.whole_project && selected.subjects.iter().all(|subject| subject.name != name) && !builtin()
}

fn update(accepted: &mut Accepted, selected: &Selected, run: &mut Run) -> Result<()> {
    let path = accepted.path.display();
    if !run.not_run.is_empty() || run.reports().any(|report| report.incomplete.is_some()) {
        output::note(format!("{path} was not written, because the run is incomplete"));
        return Ok(());
    }
    if selected.whole_project {
        let declared = |name: &str, profile: &str| {
            selected
                .subjects
                .iter()
                .any(|subject| subject.name == name && subject.profile.id().eq_ignore_ascii_case(profile))
        };
        let named = |name: &str| selected.subjects.iter().any(|subject| subject.name == name);
        // An entry under a subject's former profile can never match again.
        accepted
            .baseline
            .subjects
            .retain(|entry| declared(&entry.subject, &entry.profile) || !named(&entry.subject));
    }
    run.results.iter_mut().for_each(|(_, report)| accepted.baseline.accept(report, accepted.unnamed));
    accepted.baseline.save(&accepted.path)?;
    output::note(format!("wrote {path}"));
    Ok(())
}

fn advise(accepted: &Accepted, selected: &Selected, run: &mut Run) {
    let path = accepted.path.display();
    for entry in accepted.baseline.subjects.iter().filter(|entry| is_orphan(&entry.subject, selected)) {
        run.advice
            .push(format!("{path} has an entry for {}, which is no subject of this project.", entry.subject));
    }
    for subject in selected.subjects.iter().filter(|subject| accepted.entry(subject).is_none()) {
        run.advice.push(format!("{path} has no entry for {} under {}.", subject.name, subject.profile.id()));
    }
    if run.exit() == Exit::Findings {
        run.advice.push(format!("If this is meant, run again with --update-baseline and commit {path}."));
    }
}
