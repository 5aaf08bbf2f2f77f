//! `pctcheck export`, and the examples of docs/vectors.md.

use std::fs;
use std::path::Path;
use std::process::Command;

use pctcheck::vectors;
use serde_json::{Value, json};

use crate::support::{Outcome, Project, need};

/// The first code block whose fence ends in `mark`.
fn example(mark: &str) -> String {
    let doc =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/vectors.md")).unwrap();
    let lines = doc
        .lines()
        .skip_while(|line| !(line.starts_with("```") && line.ends_with(mark)))
        .skip(1)
        .take_while(|line| *line != "```");
    lines.collect::<Vec<_>>().join("\n")
}

/// The runner passes as it stands, and names `failing_id` once `call` is replaced by `faulty_call`.
fn run_example(file: &str, command: &[&str], [call, faulty_call]: [&str; 2], failing_id: &str) {
    let Some(project) = need(command[0]).map(|_| Project::empty()) else { return };
    project.run(&["export", "--out", "vectors.json"]).passes();
    let run = |code: &str| {
        project.write(file, code);
        let outcome =
            Outcome::of(Command::new(command[0]).args(&command[1..]).arg(file).current_dir(project.path()));
        (outcome.status == 0, outcome.stdout)
    };
    let code = example(&format!("file={file}"));
    let (passed, report) = run(&code);
    assert!(passed, "{report}");
    let (passed, report) = run(&code.replace(call, faulty_call));
    assert!(!passed && report.contains(failing_id), "{report}");
}

#[test]
fn the_javascript_runner_tells_right_from_wrong() {
    let calls = [": encodeURIComponent,", ": (x) => encodeURIComponent(x.replace(/\\p{Cs}/gu, '')),"];
    let failing = "✖ ecma/encodeURIComponent/high-surrogate-at-end";
    run_example("vectors.test.js", &["node", "--test-reporter=spec"], calls, failing);
}

#[test]
fn the_python_runner_tells_right_from_wrong() {
    let failing = "FAILED test_vectors.py::test_vector[rfc3986/path-segment/slash]";
    run_example("test_vectors.py", &["pytest"], ["safe=\"\"", "safe=\"/\""], failing);
}

#[test]
fn the_example_file_loads() {
    assert_eq!(vectors::parse(Path::new("docs/vectors.md"), &example("json")).unwrap().vectors.len(), 1);
}

#[test]
fn an_export_holds_each_chosen_profile_once_with_the_schema_and_version() {
    let file = Project::empty().run(&["export", "-p", "WHATWG/Path,ecma/escape", "-p", "whatwg/path"]).json();
    assert_eq!(file["vectors"], json!(["ecma/escape", "whatwg/path"].map(vectors::builtin_for).concat()));
    assert_eq!(file["corpus"], vectors::CORPUS_VERSION);
    assert_eq!(file["schema"], serde_json::from_str::<Value>(vectors::SCHEMA).unwrap());
}

#[test]
fn a_bad_profile_is_an_error_and_leaves_the_old_export_alone() {
    let project = Project::empty();
    project.write("old.json", "old");
    for (profile, cause) in
        [("whatwg/pth", "did you mean whatwg/path?"), ("property/no-crash", "has no vectors")]
    {
        project.run(&["export", "--profile", profile, "--out", "old.json"]).refuses(&[cause]);
        assert_eq!(project.read("old.json"), "old");
    }
}
