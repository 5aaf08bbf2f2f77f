//! Subjects that take their time.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::QUICK;
use crate::support::{Project, eventually, signal};

const PROFILE: &str = "ecma/encodeURIComponent";

/// A correct function that sleeps for so many `milliseconds` on each call.
fn napping(milliseconds: f64) -> Option<Project> {
    let nap = format!("Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, {milliseconds})");
    Project::around(PROFILE, &format!("(require('fs').writeFileSync('started', ''), x => ({nap}, E(x)))"))
}

#[test]
fn a_long_check_says_how_long_and_how_to_be_done_sooner() {
    let Some(project) = napping(100.0) else { return };
    let mut child = project.command(".", &["check"]).stderr(Stdio::piped()).spawn().unwrap();
    let lines: Vec<_> =
        BufReader::new(child.stderr.take().unwrap()).lines().take(2).map(Result::unwrap).collect();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(lines[0].contains("% about ") && lines[0].ends_with(" left: f"), "{lines:?}");
    assert!(lines[1].starts_with("hint: --depth quick asks"), "{lines:?}");
}

#[test]
fn the_opening_check_does_not_use_up_the_time_to_fuzz() {
    let Some(project) = napping(0.3) else { return };
    let outcome = project.run(&["fuzz", "--time=1s", "--format=json"]);
    assert!(outcome.passes().result()["cases"].as_u64() > Some(0));
}

#[test]
fn a_run_without_a_case_is_no_pass() {
    let Some(project) = Project::around(PROFILE, "E") else { return };
    let outcome = project.run(&["fuzz", "--time=0s"]);
    assert!(
        outcome.status == 2 && outcome.stdout.contains("before any generated input"),
        "{}",
        outcome.stdout
    );
}

#[test]
fn ctrl_c_ends_the_opening_check() {
    let Some(project) = napping(100.0) else { return };
    let mut child =
        project.command(".", &["fuzz"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the subject started", || project.path().join("started").exists());
    signal("INT", &[child.id()]);
    eventually("it ended", || child.try_wait().unwrap().is_some());
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn exponential_time_has_a_hint_and_can_be_accepted() {
    let backtracking = |encode: &str| format!("x => (/^(\\w+\\s?)*$/.test(x), {encode})");
    let Some(project) = Project::around(PROFILE, &backtracking("E(x)")) else { return };
    let found = project.run(&["check", "--timeout=1", "--format=json"]);
    assert!(found.fails(&["--max-length"]).result()["incomplete"].is_null());
    assert!(found.findings("cause").iter().all(|cause| cause.as_str().unwrap().starts_with("hangs-on")));
    project.accept(&["--timeout=1"]);
    project.run(&["check", "--timeout=1"]).passes();
    project.check("text", &["--timeout=1"]).passes();
    project.define(&backtracking("E(x).replaceAll('%2F', '/')"));
    project.check("text", &["--timeout=1"]).fails(&["leaves / unescaped"]);
    project.define("E");
    project.run(&[&["check", "--timeout=1"], QUICK].concat()).fails(&["is gone"]);
}
