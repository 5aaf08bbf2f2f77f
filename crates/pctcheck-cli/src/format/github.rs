//! The report as GitHub Actions annotations.
//!
//! A runner reads at most one command from a line, so a subject's text is only ever written inside one.

use std::path::{Path, PathBuf};
use std::{env, fs};

use pctcheck::report::show;

use super::notice::{self, Notice, Standing};
use crate::run::Run;

pub fn render(run: &Run) -> String {
    let mut out = String::new();
    for report in run.reports() {
        let notices = notice::of_report(report, run.level);
        out.extend(notices.iter().filter_map(|notice| annotation(run, &report.subject, notice)));
    }
    for not_run in &run.not_run {
        out.extend(annotation(run, &not_run.subject, &notice::of_not_run(not_run)));
    }
    out.extend(run.advice.iter().map(|advice| format!("::notice::{}\n", message(&show::text(advice)))));
    out + &format!("pctcheck: {}\n", super::verdict(run))
}

fn annotation(run: &Run, subject: &str, notice: &Notice) -> Option<String> {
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
    Some(format!("::{command} {place}title={title}::{}\n", message(&notice.details)))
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
