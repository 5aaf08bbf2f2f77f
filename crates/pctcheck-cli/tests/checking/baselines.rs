//! After `--update-baseline`, a changed answer to a swept input fails.

use serde_json::{Value, json};

use super::BASELINE;
use crate::support::{Outcome, Project};

const PROFILE: &str = "rfc3986/unreserved";
const ORIGINAL: &str = "encodeURIComponent(x)";
const GATE: &[&str] = &["--baseline", "b.json"];
const UPDATE: &[&str] = &["--baseline", "b.json", "--update-baseline"];

fn accepted() -> Option<Project> {
    let project = Project::with("node")?;
    project.node(PROFILE, ORIGINAL, UPDATE).passes();
    Some(project)
}

fn edit(project: &Project, change: impl FnOnce(&mut Value)) {
    let mut baseline: Value = serde_json::from_str(&project.read("b.json")).unwrap();
    change(&mut baseline["subjects"][0]);
    project.write("b.json", baseline.to_string());
}

/// The first change of a run that must fail.
fn change(outcome: Outcome) -> Value {
    assert_eq!(outcome.status, 1, "{}", outcome.stdout);
    outcome.result()["changes"][0].clone()
}

#[test]
fn the_same_behaviour_passes_on_any_number_of_cores_and_writes_the_same_file() {
    let Some(project) = accepted() else { return };
    assert_eq!(project.node(PROFILE, ORIGINAL, GATE).passes().findings("known"), [true]);
    let deeper =
        |jobs| project.run(&[&["check", "-p", PROFILE, "--node", ORIGINAL, "--jobs", jobs], UPDATE].concat());
    deeper("1").passes();
    let first = project.read("b.json");
    deeper("3").passes();
    assert_eq!(project.read("b.json"), first);
    assert!(first.len() < 3000);
}

#[test]
fn a_new_bug_a_worse_one_another_choice_and_a_fix_each_fail() {
    let Some(project) = accepted() else { return };
    let check = |expression: &str| project.node(PROFILE, expression, GATE);
    let new = check("encodeURIComponent(x).replaceAll('%20', '+')");
    assert_eq!(
        (new.status, new.findings("input"), new.findings("known")),
        (1, vec![json!(" "), json!("!")], vec![json!(false), json!(true)])
    );

    let worse = change(check("encodeURIComponent(x).replaceAll('%7C', '|')"));
    assert_eq!((&worse["kind"], &worse["examples"][0]["input"]), (&json!("sweep"), &json!("|")), "{worse}");
    assert_eq!(change(check("encodeURIComponent(x.toWellFormed())"))["kind"], "choice");
    let fixed = change(check(
        "encodeURIComponent(x).replace(/[!'()*]/g, c => '%' + c.charCodeAt().toString(16).toUpperCase())",
    ));
    assert_eq!(
        (&fixed["kind"], &fixed["examples"][0]),
        (&json!("stale"), &json!({"input": "!", "expected": "!", "actual": "%21"}))
    );
}

#[test]
fn an_errors_class_is_pinned_and_its_text_is_not() {
    let Some(project) = accepted() else { return };
    let throwing =
        |error: &str| format!("x.isWellFormed() ? encodeURIComponent(x) : (() => {{ throw {error} }})()");
    project.node(PROFILE, &throwing("new URIError('at ' + Date.now())"), GATE).passes();
    assert_eq!(change(project.node(PROFILE, &throwing("new SyntaxError('')"), GATE))["kind"], "choice");
}

#[test]
fn a_reason_survives_updates() {
    let Some(project) = accepted() else { return };
    edit(&project, |entry| entry["findings"][0]["reason"] = json!("matches the browser"));
    project.node(PROFILE, "encodeURIComponent(x).replaceAll('%20', '+')", UPDATE).passes();
    assert_eq!(project.read("b.json").matches("matches the browser").count(), 1);
}

#[test]
fn another_releases_sweeps_and_names_do_not_fail_what_was_accepted() {
    let Some(project) = accepted() else { return };
    edit(&project, |entry| {
        entry["sweeps"]["of-another-release"] = json!("00");
        entry["findings"][0]["cause"] = json!("an-earlier-name");
    });
    project.node(PROFILE, ORIGINAL, GATE).passes();
}

#[test]
fn level_must_lets_a_should_pass() {
    let Some(project) = Project::with("node") else { return };
    let check = |level| {
        project.node("rfc3986/query", "encodeURIComponent(x).replaceAll('~', '%7E')", &["--level", level])
    };
    assert_eq!((check("should").status, check("must").status), (1, 0));
}

#[test]
fn a_project_goes_from_nothing_to_a_gate_in_three_commands() {
    let Some(project) = Project::with("node") else { return };
    project.write("index.js", "exports.encode = (x) => encodeURIComponent(x).replaceAll('%2F', '/');");
    project
        .run(&["identify", "--node", "require('./index.js').encode(x)", "--name", "encode", "--save"])
        .passes();
    project.check("text", &["--update-baseline"]).passes();
    project.run_in("src", &["check", "--depth", "quick"]).passes();
    project.write("index.js", "exports.encode = encodeURIComponent;");
    assert_eq!(change(project.check("json", &[]))["examples"][0]["input"], "/");
}

#[test]
fn a_long_input_takes_a_short_line_and_the_baseline_can_be_ignored() {
    let Some(project) = Project::around("ecma/encodeURIComponent", "x => E(x.slice(0, 60000))") else {
        return;
    };
    project.accept(&[]);
    let stored = project.read(BASELINE);
    assert!(stored.contains("\"runs\"") && stored.lines().all(|line| line.len() < 1000));
    crate::support::assert_valid("baseline", &stored);
    project.run(&["check"]).passes();
    project.run(&["check", "--no-baseline"]).fails(&["60,000"]);
}
