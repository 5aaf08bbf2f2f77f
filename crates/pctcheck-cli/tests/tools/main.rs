//! `encode`, `decode` and `explain`, run as users run them.

mod explain;
mod options;
mod pipes;
mod profiles;
#[cfg(target_os = "linux")]
#[path = "../../../pctcheck/tests/support/skip.rs"]
mod skip;
#[cfg(target_os = "linux")]
mod terminal;

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Child, Command, Output, Stdio};
use std::thread;

const PCTCHECK: &str = env!("CARGO_BIN_EXE_pctcheck");

fn start(arguments: &[impl AsRef<OsStr>]) -> Child {
    let mut command = Command::new(PCTCHECK);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn run(arguments: &[impl AsRef<OsStr>], input: impl AsRef<[u8]>) -> Output {
    let (mut child, input) = (start(arguments), input.as_ref());
    let mut stdin = child.stdin.take().unwrap();
    thread::scope(|scope| {
        // A run that fails stops reading.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    })
}

/// What a run prints, which must succeed and say nothing else.
fn printed(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let output = run(arguments, input);
    assert_eq!(
        (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
        (Some(0), ""),
        "{arguments:?}"
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Asserts that a run exits with 2 and says each of `phrases`. Returns what it printed until then.
fn fails(arguments: &[&str], input: impl AsRef<[u8]>, phrases: &[&str]) -> Vec<u8> {
    let output = run(arguments, input);
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{arguments:?}: {error}");
    phrases
        .iter()
        .for_each(|phrase| assert!(error.contains(phrase), "{arguments:?}: no {phrase:?} in {error}"));
    output.stdout
}
