//! `encode`, `decode` and `explain`, run as users run them.

mod explain;
mod logs;
mod options;
mod pipes;
mod profiles;
#[cfg(target_os = "linux")]
mod terminal;

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Child, Output, Stdio};
use std::thread;

use crate::support::{Outcome, pctcheck};

fn start(arguments: &[impl AsRef<OsStr>]) -> Child {
    let mut command = pctcheck();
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
    let Outcome { status, stdout, stderr } = run(arguments, input).into();
    assert_eq!((status, &*stderr), (0, ""), "{arguments:?}");
    stdout
}

/// Asserts that a run exits with 2 and says each of `phrases`. Returns what it printed until then.
#[track_caller]
fn fails(arguments: &[&str], input: impl AsRef<[u8]>, phrases: &[&str]) -> Vec<u8> {
    let mut output = run(arguments, input);
    let printed = std::mem::take(&mut output.stdout);
    Outcome::from(output).refuses(phrases);
    printed
}
