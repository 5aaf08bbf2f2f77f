use pctcheck::{Error, Options, Result, Subject};

use crate::Exit;
use crate::format::Format;
use crate::run::{Effort, Run};
use crate::select::{Selection, within_group};

/// Run subjects against the first one, with no standard in between
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck diff python/quote_plus go/QueryEscape
  pctcheck diff old new    # old/encode against new/encode, and so on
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
    if selected.subjects.len() < 2 || selected.whole_project {
        return Err(Error::new("diff needs two subjects or more")
            .hint("name them, from pctcheck.toml or `pctcheck list subjects`"));
    }
    let groups = Vec::from_iter(args.selection.names.iter().map(|name| members(name, &selected.subjects)));
    let (pairs, unpaired) = match &groups[..] {
        [first, others @ ..] if !others.is_empty() && groups.iter().all(|group| !group.is_empty()) => {
            if args.selection.declaration.has_code() {
                return Err(Error::new("groups cannot be compared with one function"));
            }
            pair_by_name(first, others)
        }
        _ => {
            (selected.subjects[1..].iter().map(|other| [&selected.subjects[0], other]).collect(), Vec::new())
        }
    };
    if pairs.is_empty() {
        return Err(Error::new("the groups have no name in common").hint("name two of their subjects"));
    }
    let compare = |[first, other]: [&Subject; 2]| {
        let mut pair = first.clone().against(other.clone())?;
        pair.arguments = [&first.arguments[..1], &other.arguments].concat();
        Ok(pair)
    };
    let mut run = Run::check(pairs.into_iter().map(compare).collect::<Result<_>>()?, &args.effort, |_| {
        Options::default()
    });
    if !unpaired.is_empty() {
        run.advice.push(format!("Not compared, for lack of a namesake: {}.", unpaired.join(", ")));
    }
    args.format.print(&run)?;
    Ok(run.exit())
}

/// Subjects, each by the rest of its name.
type Group<'a> = Vec<(&'a str, &'a Subject)>;

/// Those of `subjects` that `name` stands for as a group.
fn members<'a>(name: &str, subjects: &'a [Subject]) -> Group<'a> {
    subjects.iter().filter_map(|subject| Some((within_group(name, &subject.name)?, subject))).collect()
}

/// Each subject of `others` with its namesake in `first`, and the names of the subjects that have none.
fn pair_by_name<'a>(first: &Group<'a>, others: &[Group<'a>]) -> (Vec<[&'a Subject; 2]>, Vec<&'a str>) {
    let namesake = |group: &Group<'a>, name: &str| group.iter().find(|it| it.0 == name).map(|it| it.1);
    let pairs = Vec::from_iter(
        others.iter().flatten().filter_map(|&(name, other)| Some([namesake(first, name)?, other])),
    );
    let names = first.iter().chain(others.iter().flatten()).map(|(_, subject)| &*subject.name);
    let unpaired = names.filter(|name| pairs.iter().flatten().all(|it| it.name != *name)).collect();
    (pairs, unpaired)
}
