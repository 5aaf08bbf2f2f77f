use pctcheck::{Error, Options, Result};

use crate::Exit;
use crate::format::Format;
use crate::run::{Effort, Run};
use crate::select::Selection;

/// Run subjects against the first one, with no standard in between
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck diff python/quote_plus go/QueryEscape
  pctcheck diff node/encodeURIComponent --python \"quote(x, safe='')\" --setup \"from urllib.parse import quote\"")]
pub struct Args {
    /// The report's format
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> Result<Exit> {
    // The first subject's profile only says what kind of input to make.
    let selected = args.selection.resolve(Some("property/no-crash"))?;
    let [first, others @ ..] = &selected.subjects[..] else { unreachable!("a selection is never empty") };
    if others.is_empty() || selected.whole_project {
        return Err(Error::new("diff needs two subjects or more")
            .hint("name them, from pctcheck.toml or `pctcheck list subjects`"));
    }
    let compare = |other: &pctcheck::Subject| {
        let mut pair = first.clone().against(other.clone())?;
        pair.arguments = [&first.arguments[..1], &other.arguments].concat();
        Ok(pair)
    };
    let run =
        Run::check(others.iter().map(compare).collect::<Result<_>>()?, &args.effort, |_| Options::default());
    args.format.print(&run)?;
    Ok(run.exit())
}
