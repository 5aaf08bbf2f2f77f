//! Very large inputs: a full stack, a hidden limit, and quadratic time.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::support::Project;

const PROFILE: &str = "ecma/encodeURIComponent";
const QUADRATIC: &str = "x => { let sum = 0; for (let i = (x.length >> 5) ** 2; i > 0; i--) sum = Math.imul(sum, 3) ^ i; E.sum = sum; return E(x) }";

#[test]
fn a_stack_overflow_is_one_finding_with_its_size() {
    let function = "x => String.fromCharCode(...Buffer.from(E(x)))";
    let Some(project) = Project::around(PROFILE, function) else { return };
    let outcome = project.run(&["check", "--format=json"]);
    assert_eq!(outcome.findings("cause"), ["stack-overflow"]);
    outcome.fails(&["overflows the stack from about "]);
    project.accept(&[]);
    assert!(project.read(super::BASELINE).len() < 10_000);
    project.run(&["check"]).passes();
}

#[test]
fn a_limit_is_given_exactly_unless_it_is_declared() {
    let Some(project) = Project::around(PROFILE, "x => E(x.slice(0, 500000))") else { return };
    project.run(&["check"]).fails(&["gives a wrong answer from 500,001 spaces"]);
    project.run(&["check", "--max-length=500000"]).passes();
    project.define("x => { if (x.length > 100000) throw new URIError('too long'); return E(x) }");
    project.run(&["check"]).fails(&["should  rejects its input from 100,001 spaces", "--max-length"]);
}

#[test]
fn quadratic_time_is_a_should_that_only_an_update_with_large_inputs_removes() {
    let Some(project) = Project::around(PROFILE, QUADRATIC) else { return };
    project.run(&["check"]).fails(&["should  takes quadratic time", "ms of CPU"]);
    project.accept(&[]);
    let accepted = project.read(super::BASELINE);
    project.define("E");
    project.run(&["check"]).passes();
    project.accept(super::QUICK);
    assert_eq!(project.read(super::BASELINE), accepted);
    project.accept(&[]);
    assert!(!project.read(super::BASELINE).contains("quadratic-time"));
}

#[test]
fn a_loaded_machine_changes_no_verdict() {
    // It sleeps for quadratic time, as a process does that waits for a core.
    let waits = "x => (x.length > 1e5 && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, (x.length / 2 ** 20) ** 2 * 300), E(x))";
    let Some(project) = Project::around(PROFILE, waits) else { return };
    let is_done = AtomicBool::new(false);
    let statuses = std::thread::scope(|scope| {
        for _ in 0..2 * std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::black_box(vec![1u8; 1 << 22]);
                }
            });
        }
        let statuses = [waits, "E", QUADRATIC].map(|function| {
            project.define(function);
            project.run(&["check"]).status
        });
        is_done.store(true, Ordering::Relaxed);
        statuses
    });
    assert_eq!(statuses, [0, 0, 1]);
}

#[test]
fn an_overflow_that_an_earlier_release_accepted_stays_known_and_keeps_its_reason() {
    let Some(project) = Project::around(PROFILE, "x => String.fromCharCode(...Buffer.from(E(x)))") else {
        return;
    };
    project.accept(super::QUICK);
    project.edit_entry(|entry| {
        let case = json!({"input": "x".repeat(400_000), "actual": {"fault": "RangeError"}});
        entry["findings"] = json!([{"cause": "faults-on-long-input", "level": "must", "summary": "", "reason": "known", "cases": [case]}]);
    });
    project.run(&["check", "--depth=quick"]).passes();
    project.accept(&[]);
    let findings = &project.baseline()["subjects"][0]["findings"];
    assert_eq!((&findings[0]["cause"], &findings[0]["reason"]), (&json!("stack-overflow"), &json!("known")));
    assert!(findings[1].is_null());
}
