//! A project that release 0.1.0 made stays green for all that its baseline pins. Its files must never change.

use std::process::Command;

use super::{BASELINE, QUICK};
use crate::support::{Project, need};

fn released() -> Option<Project> {
    let project = Project::with("node").and(Project::with("python3"))?;
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/checking/released-project/.");
    assert!(Command::new("cp").args(["-R", source]).arg(project.path()).status().unwrap().success());
    Some(project)
}

#[test]
fn its_gate_passes_before_and_after_updates_and_keeps_its_reason() {
    let Some(project) = released() else { return };
    project.run(&["check", "--vectors", "pctcheck-fuzz"]).passes();
    project.check("text", &[]).passes();
    project.accept(QUICK);
    project.run(&["check"]).passes();
    project.accept(&[]);
    project.check("text", &[]).passes();
    assert_eq!(project.read(BASELINE).matches("browsers do the same").count(), 1);
}

#[test]
fn its_gate_still_fails_on_a_change() {
    let Some(project) = released() else { return };
    let config = project.read("pctcheck.toml");
    project.write(
        "pctcheck.toml",
        config.replace("catch { return null }", "catch { return x == '%4' ? x : null }"),
    );
    project.check("text", &["null"]).fails(&["answers changed"]);
    project.write("pctcheck.toml", config.replace("[subjects.null]", "[subjects.renamed]"));
    project.check("text", &[]).fails(&["an entry for null"]);
}

#[test]
fn its_fuzzing_folder_resumes() {
    let Some(project) = released() else { return };
    project.run(&["fuzz", "component", "null", "escapes-slash", "--cases", "3000"]).passes();
    let state: serde_json::Value = serde_json::from_str(&project.read("pctcheck-fuzz/state.json")).unwrap();
    assert_eq!(state["subjects"]["component-eba2ad5f"], serde_json::json!({"seed": 1, "chunk": 4}));
}

#[test]
fn its_finished_campaign_reports_without_a_worker() {
    let (Some(project), Some(_), Some(_), Some(_)) =
        (released(), need("parallel"), need("rsync"), need("ssh"))
    else {
        return;
    };
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    project.write("hosts", format!("127.0.0.1:{port}"));
    let outcome =
        project.run(&["campaign", "marks", "--hosts=hosts", "--cases=20", "--rounds=2", "--format=json"]);
    assert_eq!(outcome.passes().result()["cases"], 40);
    assert!(outcome.stdout.contains("does not say which code it fuzzed"), "{}", outcome.stdout);
}
