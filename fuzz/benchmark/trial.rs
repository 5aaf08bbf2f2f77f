//! The CPU time from a fuzzer's start, with no corpus, to its first report.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// A trial that has reported nothing after this much CPU time counts as this much.
pub const CAP_SECONDS: f64 = 10.0;

/// Seconds, unless it reached the cap.
pub type Trial = Option<f64>;

pub fn of_target(target: &Path, fault: &str, seed: u32) -> Trial {
    let mut command = Command::new(target);
    command.arg(format!("-seed={seed}")).env(crate::chosen::VARIABLE, fault).env("RUST_BACKTRACE", "0");
    // The panic's message is complete by then.
    run(&mut command, "ERROR: libFuzzer: deadly signal")
}

pub fn of_pctcheck(pctcheck: &Path, profile: &str, subject: &[&str], seed: u32) -> Trial {
    let command = |verb| {
        let mut command = Command::new(pctcheck);
        command
            .args([verb, "--bytes", "--profile", profile])
            .args(subject)
            .env("PYTHONDONTWRITEBYTECODE", "1");
        command
    };
    // Compiling is not timed, as it is not for the libFuzzer targets.
    crate::succeed(command("check").args(["--input", "x"]));
    run(command("fuzz").args(["--jobs", "1", "--seed", &seed.to_string()]), "found: ")
}

/// Runs `command` until a line of its standard error has `report`.
fn run(command: &mut Command, report: &'static str) -> Trial {
    let folder = tempfile::tempdir().unwrap();
    let mut child =
        command.current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (log, id, (sender, reported)) = (BufReader::new(child.stderr.take().unwrap()), child.id(), channel());
    std::thread::spawn(move || {
        let mut lines = log.split(b'\n').map_while(Result::ok);
        lines
            .any(|line| String::from_utf8_lossy(&line).contains(report))
            .then(|| sender.send(cpu_seconds(id)))
    });
    let trial = loop {
        match reported.recv_timeout(Duration::from_millis(200)) {
            Ok(seconds) => break Some(seconds).filter(|&seconds| seconds < CAP_SECONDS),
            Err(RecvTimeoutError::Timeout) if cpu_seconds(id) > CAP_SECONDS => break None,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => panic!("{command:?} ended with no report"),
        }
    };
    child.kill().and_then(|()| child.wait()).unwrap();
    trial
}

/// The CPU time of a process and of all that it has started, whether that has ended or not.
fn cpu_seconds(id: u32) -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let read = |path: &Path| fs::read_to_string(path).unwrap_or_default();
    let (process, mut clock) = (Path::new("/proc").join(id.to_string()), 0);
    let mut own = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: plain system calls, which write only to `clock` and `own`.
    _ = unsafe {
        libc::clock_getcpuclockid(id.cast_signed(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut own) == 0
    };
    // After the name come the state and ten more fields, two times of its own, and two of its ended children.
    let status = read(&process.join("stat"));
    let ended = status.rsplit(") ").take(1).flat_map(|rest| rest.split(' ').skip(13).take(2));
    let threads = fs::read_dir(process.join("task")).into_iter().flatten().flatten();
    let running: String = threads.map(|thread| read(&thread.path().join("children"))).collect();
    own.tv_sec as f64
        + own.tv_nsec as f64 / 1e9
        + ended.map(|ticks| ticks.parse::<f64>().unwrap() / TICKS_PER_SECOND).sum::<f64>()
        + running.split_whitespace().map(|child| cpu_seconds(child.parse().unwrap())).sum::<f64>()
}
