//! Finding, starting, awaiting and signalling programs.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

pub const PCTCHECK: &str = env!("CARGO_BIN_EXE_pctcheck");

pub fn pctcheck() -> Command {
    Command::new(PCTCHECK)
}

/// Where `program` is. Without it the test is skipped, unless skips are forbidden.
pub fn need(program: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(["/usr/sbin".into()]);
    let found = folders.map(|folder| folder.join(program)).find(|path| path.is_file());
    if found.is_none() {
        skip(&format!("{program} is missing"));
    }
    found
}

pub use super::skip::skip;

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(180), "it never happened that {what}");
        thread::sleep(Duration::from_millis(50));
    }
}

pub fn signal(name: &str, ids: &[u32]) {
    let mut kill = Command::new("sh");
    kill.args(["-c", "kill -s $0 \"$@\"", name]).args(ids.iter().map(u32::to_string));
    kill.stderr(Stdio::null()).status().unwrap();
}
