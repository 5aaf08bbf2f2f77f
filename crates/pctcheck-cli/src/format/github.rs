//! The report as GitHub Actions annotations.
//!
//! A runner reads at most one command from a line, so a subject's text is only ever written inside one.

use std::path::{Path, PathBuf};
use std::{env, fs};

use pctcheck::report::show;

use super::notice::{self, Notice, Standing};
use crate::run::Run;

/// GitHub shows this many annotations of one kind for a step, and drops the others.
const MOST_OF_A_KIND: usize = 10;

struct Annotation {
    command: &'static str,
    /// Its file, line and title, ready to be written.
    properties: String,
    message: String,
}

pub fn render(run: &Run) -> String {
    let reports = run
        .reports()
        .flat_map(|it| notice::of_report(it, run.level).into_iter().map(|notice| (&it.subject, notice)));
    let orphans = run.orphans.iter().map(|it| (&it.subject, notice::of_orphan(it)));
    let not_run = run.not_run.iter().map(|it| (&it.subject, notice::of_not_run(it)));
    let notices = reports.chain(orphans).chain(not_run);
    let advice = |text: &String| Annotation {
        command: "notice",
        properties: String::new(),
        message: show::text(text),
    };
    let annotations = notices.filter_map(|(subject, notice)| annotation(run, subject, notice));
    let line = |it: &Annotation| format!("::{}{}::{}\n", it.command, it.properties, message(&it.message));
    let lines: String =
        folded(annotations.chain(run.advice.iter().map(advice)).collect()).iter().map(line).collect();
    lines + &format!("pctcheck: {}\n", super::verdict(run))
}

/// `all`, where the last annotation of a kind that GitHub shows also holds those that it would drop.
fn folded(mut all: Vec<Annotation>) -> Vec<Annotation> {
    for command in ["error", "warning", "notice"] {
        let places: Vec<_> = (0..all.len()).filter(|&at| all[at].command == command).collect();
        if places.len() > MOST_OF_A_KIND {
            let rest = all.extract_if(places[MOST_OF_A_KIND - 1].., |it| it.command == command);
            let messages: Vec<_> = rest.map(|it| it.message).collect();
            let properties = format!(" title={} more", messages.len());
            all.push(Annotation { command, properties, message: messages.join("\n\n") });
        }
    }
    all
}

fn annotation(run: &Run, subject: &str, notice: Notice) -> Option<Annotation> {
    let command = match notice.standing {
        Standing::Known => return None,
        Standing::Fails | Standing::Trouble if !run.is_survey => "error",
        _ => "warning",
    };
    let place =
        run.locations.iter().find(|(name, ..)| name == subject).map_or(String::new(), |(_, path, line)| {
            format!("file={},line={line},", property(&in_workspace(path).to_string_lossy()))
        });
    let title = property(&format!("{}: {}", show::text(subject), notice.summary));
    Some(Annotation { command, properties: format!(" {place}title={title}"), message: notice.details })
}

/// GitHub takes a path from the root of the checkout, whatever folder the step runs in.
fn in_workspace(path: &Path) -> PathBuf {
    let from_root = || {
        let root = fs::canonicalize(env::var_os("GITHUB_WORKSPACE")?).ok()?;
        Some(fs::canonicalize(path).ok()?.strip_prefix(root).ok()?.to_owned())
    };
    from_root().unwrap_or_else(|| path.into())
}

fn message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
