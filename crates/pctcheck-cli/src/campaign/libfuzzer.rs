//! A built libFuzzer target as a campaign's fuzzer.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use pctcheck::files::{self, FORMAT_VERSION, io_error};
use pctcheck::fuzz_target::HEADLINE;
use pctcheck::report::show;
use pctcheck::{Error, Result, Value};
use serde::Serialize;

use super::folder::{self, CORPUS, FINDINGS};
use super::job::{self, Job, Limits, real};
use super::remote::tail;
use crate::Exit;
use crate::format::Format;

/// libFuzzer stops at a crash. A task with time left starts it again, this often at most.
const RESTARTS: u32 = 20;
const TIMEOUT: &str = "-timeout=20";

/// Whether the target succeeded, and its log.
fn run(command: &mut Command) -> Result<(bool, String)> {
    let output = command.env("RUST_BACKTRACE", "0").stdin(Stdio::null()).stdout(Stdio::null()).output();
    let output = output.map_err(|error| io_error(Path::new(command.get_program()), &error))?;
    Ok((output.status.success(), String::from_utf8_lossy(&output.stderr).into_owned()))
}

/// Fails unless `target` runs here and is libFuzzer's.
pub fn require_target(target: &Path) -> Result<()> {
    match run(Command::new(target).arg("-help=1"))? {
        (_, log) if log.contains("max_total_time") => Ok(()),
        (_, log) => Err(Error::new(format!("it does not run as a libFuzzer target{}", tail(&log)))
            .at(target.display())
            .hint("`cargo fuzz build` makes one")),
    }
}

/// Fuzzes with `out`'s corpus, saves the smallest input of each kind of crash there, and returns the executions.
pub fn fuzz(job: &Job, seed: u64, out: &Path) -> Result<u64> {
    let Limits { seconds, cases, max_len } = job.limits;
    let (started, artifact, mut executions) = (Instant::now(), out.join("artifact"), 0);
    let shipped = |name: &str| real(Path::new(name)).ok();
    let flag = |name: &str, path: &Path| [name.as_ref(), path.as_os_str()].join("=".as_ref());
    for restart in 0..RESTARTS {
        let left = seconds.map(|seconds| seconds.saturating_sub(started.elapsed().as_secs()));
        let cases_left = cases.map(|cases| cases.saturating_sub(executions));
        if left == Some(0) || cases_left == Some(0) {
            break;
        }
        let mut command = Command::new(real(Path::new(job::TARGET))?);
        // To libFuzzer, the seed 0 means a random one.
        let seed = (seed as u32).wrapping_add(restart).max(1);
        command.args([TIMEOUT, "-print_final_stats=1", "-verbosity=0", &format!("-seed={seed}")]);
        command.args(left.map(|left| format!("-max_total_time={}", left.min(i32::MAX as u64))));
        command.args(cases_left.map(|cases| format!("-runs={}", cases.min(i32::MAX as u64))));
        command.args(max_len.map(|max_len| format!("-max_len={max_len}")));
        command.args(shipped(job::DICTIONARY).map(|dictionary| flag("-dict", &dictionary)));
        command.arg(flag("-exact_artifact_path", &artifact)).arg(out.join(CORPUS)).args(shipped(job::SEEDS));
        let (clean, log) = run(command.current_dir(&job.folder))?;
        let count = log.lines().find_map(|line| line.strip_prefix("stat::number_of_executed_units:"));
        executions += count.and_then(|count| count.trim().parse().ok()).unwrap_or(0);
        if clean {
            break;
        }
        let input =
            fs::read(&artifact).map_err(|_| Error::new(format!("the target failed:{}", tail(&log))))?;
        _ = fs::remove_file(&artifact);
        let kind = Value::Text(signature(&log).into()).digest(0);
        folder::keep_smaller(&out.join(FINDINGS).join(format!("crash-{kind:016x}")), &input)?;
    }
    Ok(executions)
}

/// The lines of a log from the first that tells of the failure.
fn failure(log: &str) -> impl Iterator<Item = &str> {
    let signs = [" panicked at ", "Assertion", "ERROR: ", "runtime error: "];
    log.lines().skip_while(move |line| !signs.iter().any(|sign| line.contains(sign)))
}

/// What two crashes of one cause have in common: pctcheck's cause, or the place of the failure.
fn signature(log: &str) -> &str {
    let first = |pick: fn(&str) -> Option<&str>| failure(log).find_map(pick);
    first(|line| line.strip_prefix(HEADLINE))
        .or_else(|| first(|line| Some(line.split_once(" panicked at ")?.1.trim_end_matches(':'))))
        .or_else(|| first(|line| line.find("Assertion").map(|at| &line[at..])))
        .or_else(|| first(|line| line.strip_prefix("SUMMARY: ")?.split(" (").next()))
        .unwrap_or("crash")
}

#[derive(Serialize)]
struct Crash {
    file: PathBuf,
    /// `None` where this machine's run of the input does not fail.
    cause: Option<String>,
    log: String,
}

/// Runs each finding of `campaign` again.
fn replay(target: &Path, campaign: &Path) -> Result<Vec<Crash>> {
    let mut crashes = Vec::new();
    for file in folder::list(&campaign.join(FINDINGS))?.into_values() {
        let (clean, log) = run(Command::new(target).arg(TIMEOUT).arg(real(&file)?))?;
        let told = failure(&log).take_while(|line| !line.starts_with("note: run with")).take(30);
        let (cause, log) = ((!clean).then(|| signature(&log).into()), told.collect::<Vec<_>>().join("\n"));
        crashes.push(Crash { file, cause, log });
    }
    Ok(crashes)
}

/// The files of those findings in `campaign` that `target` does not fail on here.
pub fn passing_here(target: &Path, campaign: &Path) -> Result<Vec<PathBuf>> {
    Ok(replay(target, campaign)?
        .into_iter()
        .filter(|crash| crash.cause.is_none())
        .map(|crash| crash.file)
        .collect())
}

/// Prints what the target says of each finding of `campaign`.
pub fn report(
    target: &Path,
    campaign: &Path,
    cases: u64,
    mut notes: Vec<String>,
    format: Format,
) -> Result<Exit> {
    let crashes = replay(target, campaign)?;
    notes.extend((cases == 0).then(|| "Incomplete: no task ran a case.".into()));
    format.print_rendered(&if format == Format::Json {
        let target = target.display().to_string();
        let report = serde_json::json!({"version": FORMAT_VERSION, "target": target, "cases": cases, "crashes": crashes, "notes": notes});
        files::to_json(&report, 3)
    } else {
        let describe = |Crash { file, cause, log }: &Crash| {
            let log: String = show::lines(log).lines().map(|line| format!("    | {line}\n")).collect();
            let cause = cause.as_deref().unwrap_or("failed on a worker, but does not here");
            format!("crash {}\n      {}\n{log}\n", show::text(cause), show::text(&file.display().to_string()))
        };
        format!(
            "{}{}\n{}",
            crashes.iter().map(describe).collect::<String>(),
            show::count(crashes.len(), "finding"),
            notes.iter().map(|note| format!("\n{}\n", show::text(note))).collect::<String>()
        )
    })?;
    Ok(match () {
        () if !crashes.is_empty() => Exit::Findings,
        () if cases == 0 => Exit::Trouble,
        () => Exit::Clean,
    })
}

#[cfg(test)]
mod tests {
    use super::signature;

    #[test]
    fn a_signature_leaves_out_what_varies() {
        let end = "==7== ERROR: libFuzzer: deadly signal\nSUMMARY: libFuzzer: deadly signal\n";
        for (log, expected) in [
            ("thread '<unnamed>' (41) panicked at src/a.rs:3:5:\nleft: 1", "src/a.rs:3:5"),
            ("thread '<unnamed>' panicked at t.rs:1:1:\npctcheck: f(x): a-cause\ninput !", "f(x): a-cause"),
            ("target: a.c:9: f: Assertion `n < 4' failed.", "Assertion `n < 4' failed."),
            (
                "==9== ERROR: libFuzzer: oom\nSUMMARY: libFuzzer: out-of-memory (malloc(5))",
                "libFuzzer: out-of-memory",
            ),
            ("INFO: Seed: 1", "libFuzzer: deadly signal"),
        ] {
            assert_eq!(signature(&format!("{log}\n{end}")), expected);
        }
    }
}
