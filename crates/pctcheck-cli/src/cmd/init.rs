use std::path::Path;

use clap::{Arg, ArgMatches, Command};
use pctcheck::identify::Identity;
use pctcheck::report::text::Text;
use pctcheck::report::{command_line, show};
use pctcheck::{Error, Result, files};
use pctcheck_parsers::config::FILE_NAME;
use pctcheck_subjects::exports::Packages;
use pctcheck_subjects::{RUNTIMES, Runtime, Spec};

use crate::format::Format;
use crate::init::{self, Codec, Package};
use crate::{Exit, output};

/// How many findings of one function are shown.
const MOST_FINDINGS: usize = 4;

/// Find the URL codecs of a package, write pctcheck.toml, and show their findings
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck init                      # the package in the current folder
  pctcheck init --node qs            # an installed package
  pctcheck init --python urllib.parse")]
pub struct Args {
    #[command(flatten)]
    installed: Installed,
    /// The command that runs it, such as .venv/bin/python
    #[arg(long, value_name = "COMMAND")]
    interpreter: Option<String>,
}

/// A package that is given by the flag of its runtime.
struct Installed(Option<(&'static str, String)>);

fn runtimes() -> impl Iterator<Item = (&'static dyn Runtime, &'static dyn Packages)> {
    RUNTIMES.iter().filter_map(|runtime| Some((*runtime, runtime.packages()?)))
}

impl clap::Args for Installed {
    fn augment_args(command: Command) -> Command {
        command.args(runtimes().map(|(runtime, packages)| {
            let flag = Arg::new(runtime.about().key).long(runtime.about().key).group("package");
            let flag = flag.value_parser(clap::builder::NonEmptyStringValueParser::new());
            flag.value_name(packages.value_name()).help("An installed one, in place of the current folder's")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Installed {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut keys = runtimes().map(|(runtime, _)| runtime.about().key);
        Ok(Self(keys.find_map(|key| Some((key, matches.get_one::<String>(key)?.clone())))))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|installed| *self = installed)
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let path = Path::new(FILE_NAME);
    refuse_to_overwrite(path)?;
    let empty_folder = tempfile::tempdir().map_err(|error| files::io_error(&std::env::temp_dir(), &error))?;
    let package = open(&args, empty_folder.path())?;
    let (codecs, skipped) = package.codecs(|candidates| {
        let names: String = candidates.iter().map(|it| format!("  {}\n", show::text(&it.callee))).collect();
        let count = show::count(candidates.len(), "function");
        Format::Text.print_rendered(&format!(
            "Calling {count} whose names suggest a URL codec, in an empty folder:\n{names}\n"
        ))
    })?;
    let mut parts = Vec::from_iter(codecs.iter().map(describe));
    let line = |(what, why): &(String, String)| format!("  {}: {}\n", show::text(what), show::text(why));
    parts.extend(
        (!skipped.is_empty()).then(|| format!("Skipped:\n{}", String::from_iter(skipped.iter().map(line)))),
    );
    if codecs.is_empty() {
        parts.push(format!(
            "No percent codec was found, so {FILE_NAME} is not written. `pctcheck identify --save` adds any function.\n"
        ));
    } else {
        let _alone = files::lock(path)?;
        refuse_to_overwrite(path)?;
        files::write_atomically(path, init::config_text(&package, &codecs))?;
        parts.push(format!(
            "Wrote {FILE_NAME} with {}. The findings above are those of a quick check.\n\
             Next, `pctcheck check --update-baseline` accepts what they do today.\n",
            show::count(codecs.len(), "subject")
        ));
    }
    Format::Text.print_rendered(&parts.join("\n"))?;
    Ok(Exit::Clean)
}

fn refuse_to_overwrite(path: &Path) -> Result<()> {
    if !files::is_present(path) {
        return Ok(());
    }
    Err(Error::new(format!("there is a {FILE_NAME} here already, and init never overwrites one"))
        .hint("`pctcheck check` checks it, and `pctcheck identify --save` adds a function"))
}

/// The package that `args` name, or the current folder's. A folder may have a package.json only for its tools.
fn open<'a>(args: &Args, empty_folder: &'a Path) -> Result<Package<'a>> {
    let mut first = None;
    for (runtime, packages) in runtimes() {
        let (name, env) = match (&args.installed.0, packages.project()) {
            (Some((key, name)), _) if *key == runtime.about().key => (&**name, Vec::new()),
            (None, Some(env)) => ("", env),
            _ => continue,
        };
        let spec = Spec { env, interpreter: args.interpreter.clone(), ..Spec::new(runtime, name) };
        match Package::open(packages, spec, empty_folder) {
            Ok(package) if package.has_candidates() => return Ok(package),
            Err(error) if name.is_empty() => {
                let hint = "build the package and install its dependencies first, or name an installed one with --node or --python";
                first = first.or(Some(Err(error.hint(hint))));
            }
            outcome => first = first.or(Some(outcome)),
        }
    }
    first.unwrap_or_else(|| {
        Err(Error::new("the current folder has no package.json and no Python code")
            .hint("name an installed package with --node or --python. For other languages, use `pctcheck identify --save`"))
    })
}

fn describe(codec: &Codec) -> String {
    let Identity { findings, summary, profile, .. } = &codec.identity;
    let mut text = Text::new(output::colour());
    for finding in findings.iter().take(MOST_FINDINGS) {
        text.labelled_finding(&finding.level.to_string(), finding, ["expected", "actual"]);
    }
    let on_urls = if codec.shape.via.is_some() { ", on whole URLs," } else { "" };
    // A brief look does not tell many causes apart well enough to count them.
    let summary = if findings.len() > MOST_FINDINGS {
        format!(
            "nearest to {profile}. `{}` shows more than these findings",
            command_line(["pctcheck", "check", &codec.name])
        )
    } else {
        summary.clone()
    };
    format!("{}{on_urls} is {}.\n{}", show::text(&codec.name), show::text(&summary), text.finish())
}
