use std::path::Path;

use pctcheck::files::{self, FORMAT_VERSION, to_json};
use pctcheck::identify::{Identity, Look, identify};
use pctcheck::profile::PROFILES;
use pctcheck::report::text::Text;
use pctcheck::report::{command_line, show};
use pctcheck::{Error, Result};
use pctcheck_parsers::config::{self, Config};
use pctcheck_parsers::declaration::Declaration;
use schemars::JsonSchema;
use serde::Serialize;

use crate::format::{Format, PlainFormat};
use crate::select::Selection;
use crate::{Exit, output};

/// Name the profile that a function is nearest to, and exactly how it differs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck identify --python \"quote_plus(x)\" --setup \"from urllib.parse import quote_plus\"
  pctcheck identify --node \"require('.').encode(x)\" --name encode --save")]
pub struct Args {
    /// Add it to pctcheck.toml in the current folder, under --name, with its profile and the flags given here
    #[arg(long, requires = "name")]
    save: bool,
    /// The report's format
    #[arg(long, default_value = "text", ignore_case = true)]
    format: PlainFormat,
    #[command(flatten)]
    selection: Selection,
}

/// What the selected function is. Without a profile it is given text, and if that fails, each other kind of input.
pub fn identity(selection: &Selection) -> Result<Identity> {
    let given = &selection.declaration;
    // These fit only some profiles, so they narrow the candidates.
    let neutral = Declaration {
        keeps: None,
        escapes: None,
        leaves_escaped: None,
        decodes: None,
        charset: None,
        ..given.clone()
    };
    let neutral = Selection { declaration: neutral, ..selection.clone() };
    let attempt = |fallback: &str| {
        let selected = neutral.resolve(Some(fallback))?;
        let subject = selected.only()?;
        let under = |id: &str| {
            let declaration = Declaration { profile: Some(id.into()), ..given.without_code() };
            declaration.adjust(subject.clone()).map(|adjusted| adjusted.profile)
        };
        let candidates = match &given.profile {
            Some(id) => vec![under(id)?],
            None => PROFILES.iter().filter_map(|profile| under(profile.id).ok()).collect(),
        };
        identify(subject, selection.name.as_deref().unwrap_or_default(), candidates, Look::Close)
    };
    let others = ["common/form-serialize", "rfc8187/decode", "whatwg/data-url"];
    attempt("property/no-crash")
        .or_else(|error| others.into_iter().find_map(|id| attempt(id).ok()).ok_or(error))
}

/// What pctcheck identify prints
#[derive(Serialize, JsonSchema)]
pub struct Document<'a> {
    version: files::Version,
    #[serde(flatten)]
    identity: &'a Identity,
    /// A section for pctcheck.toml.
    declaration: &'a str,
    /// The same as flags.
    flags: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let path = args.selection.config.as_deref().unwrap_or(Path::new(config::FILE_NAME));
    let mut selection = args.selection.clone();
    // It is identified as it will be checked.
    if let (true, Some(name), Some(text)) = (args.save, &selection.name, files::read_if_present(path)?) {
        selection.declaration = Config::parse(path, &text)?.completed(name, selection.declaration);
    }
    let identity = identity(&selection)?;
    let declaration =
        Declaration { profile: Some(identity.profile.into()), ..args.selection.declaration.clone() };
    let own_name = (!declaration.has_code()).then_some(&*identity.subject);
    let name = args.selection.name.as_deref().or(own_name).unwrap_or("my-function");
    let section = declaration.section(name);
    if args.save {
        save(path, name, &section)?;
    }
    match args.format {
        PlainFormat::Text => {
            Format::Text.print_rendered(&text(&identity, &section, &declaration, args.save))?
        }
        PlainFormat::Json => {
            Format::Json.print_rendered(&to_json(
                &Document {
                    version: files::Version,
                    identity: &identity,
                    declaration: &section,
                    flags: declaration.flags(),
                },
                2,
            ))?;
        }
    }
    Ok(Exit::Clean)
}

fn save(path: &Path, name: &str, section: &str) -> Result<()> {
    let _alone = files::lock(path)?;
    let old = files::read_if_present(path)?.unwrap_or_else(|| format!("version = {FORMAT_VERSION}\n"));
    if let Some(taken) = Config::parse(path, &old)?.subjects.iter().find(|declared| declared.name == name) {
        return Err(files::error_at(path, taken.line, format!("there is a subject `{name}` already"))
            .hint("choose another --name"));
    }
    let new = format!("{}\n\n{section}", old.trim_end());
    Config::parse(path, &new).map_err(|error: Error| error.hint("add the declaration yourself"))?;
    files::write_atomically(path, new)?;
    output::note(format!("added `{name}` to {}", path.display()));
    Ok(())
}

fn text(identity: &Identity, section: &str, declaration: &Declaration, saved: bool) -> String {
    let mut parts =
        vec![format!("{} is {}.\n", show::text(&identity.subject), show::text(&identity.summary))];
    for finding in &identity.findings {
        let mut text = Text::new(output::colour());
        text.labelled_finding(&finding.level.to_string(), finding, ["expected", "actual"]);
        parts.push(text.finish());
    }
    for suggestion in &identity.suggestions {
        let flag = show::text(&command_line([&*format!("--{}", suggestion.key), &suggestion.characters]));
        let means: String = suggestion.means.iter().map(|sentence| format!("  {sentence}\n")).collect();
        parts.push(format!(
            "Only if its documentation promises this, declare {flag}. That would mean:\n{means}"
        ));
    }
    if !identity.runners_up.is_empty() {
        parts.push(format!("Next nearest: {}.\n", identity.runners_up.join(", ")));
    }
    if !identity.also_conforms_to.is_empty() {
        parts.push(format!("It also meets {}.\n", identity.also_conforms_to.join(", ")));
    }
    if saved {
        parts.push("Next, `pctcheck check --update-baseline` accepts what it does today.\n".into());
    } else {
        parts.push(format!("For {}:\n\n{}\n", config::FILE_NAME, show::lines(section)));
        let flags = declaration.without_code().flags();
        parts.push(format!("Or as flags: {}\n", show::text(&command_line(flags.iter().map(String::as_str)))));
    }
    parts.join("\n")
}
