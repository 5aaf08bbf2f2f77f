use std::path::Path;

use pctcheck::files::{self, FORMAT_VERSION, to_json};
use pctcheck::identify::{Identity, identify};
use pctcheck::report::show;
use pctcheck::report::text::Text;
use pctcheck::{Error, Result};
use serde::Serialize;

use crate::config::{self, Config};
use crate::declaration::Declaration;
use crate::format::PlainFormat;
use crate::select::Selection;
use crate::{Exit, output};

/// Name the profile that a function is nearest to, and exactly how it differs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck identify --python \"quote_plus(x)\" --setup \"from urllib.parse import quote_plus\"
  pctcheck identify --node \"require('.').encode(x)\" --name encode --save")]
pub struct Args {
    /// Add the declaration to pctcheck.toml in the current folder, under --name
    #[arg(long, requires = "name")]
    save: bool,
    /// The report's format
    #[arg(long, default_value = "text", ignore_case = true)]
    format: PlainFormat,
    #[command(flatten)]
    selection: Selection,
}

/// What the selected function is. Without a profile it is given text, and if that fails, pairs.
pub fn identity(selection: &Selection) -> Result<Identity> {
    let attempt = |profile: &str| identify(selection.resolve(Some(profile))?.only()?);
    attempt("property/no-crash").or_else(|error| attempt("common/form-serialize").map_err(|_| error))
}

pub fn run(args: Args) -> Result<Exit> {
    let identity = identity(&args.selection)?;
    let given = |set: &String| Some(set.clone()).filter(|set| !set.is_empty());
    let declaration = Declaration {
        profile: Some(identity.profile.into()),
        keeps: given(&identity.contract.keeps),
        escapes: given(&identity.contract.escapes),
        leaves_escaped: given(&identity.contract.leaves_escaped),
        ..args.selection.declaration.clone()
    };
    let own_name = Some(&*identity.subject).filter(|_| !declaration.has_code());
    let name = args.selection.name.as_deref().or(own_name).unwrap_or("my-function");
    let table = |key: &str, value: toml::Table| toml::Table::from_iter([(key.into(), value.into())]);
    let section = table("subjects", table(name, declaration.table())).to_string();
    if args.save {
        save(args.selection.config.as_deref().unwrap_or(Path::new(config::FILE_NAME)), name, &section)?;
    }
    output::print(match args.format {
        PlainFormat::Text => text(&identity, &section, &declaration, args.save),
        PlainFormat::Json => {
            #[derive(Serialize)]
            struct Document<'a> {
                version: u32,
                #[serde(flatten)]
                identity: &'a Identity,
                declaration: &'a str,
                flags: Vec<String>,
            }
            to_json(
                &Document {
                    version: FORMAT_VERSION,
                    identity: &identity,
                    declaration: &section,
                    flags: declaration.flags(),
                },
                2,
            )
        }
    })?;
    Ok(Exit::Clean)
}

fn save(path: &Path, name: &str, section: &str) -> Result<()> {
    let old = if path.exists() { files::read(path)? } else { format!("version = {FORMAT_VERSION}\n") };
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
    if !identity.also_conforms_to.is_empty() {
        parts.push(format!("It also meets {}.\n", identity.also_conforms_to.join(", ")));
    }
    if saved {
        parts.push("Next, `pctcheck check --update-baseline` accepts what it does today.\n".into());
    } else {
        parts.push(format!("For {}:\n\n{}\n", config::FILE_NAME, show::lines(section)));
        let flags = declaration.without_code().flags();
        parts.push(format!(
            "Or as flags: {}\n",
            show::text(&pctcheck::report::command_line(flags.iter().map(String::as_str)))
        ));
    }
    parts.join("\n")
}
