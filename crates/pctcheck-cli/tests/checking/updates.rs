//! An update loses nothing that it did not look at.

use std::process::Stdio;

use serde_json::json;

use super::{BASELINE, CALL, QUICK};
use crate::support::Project;

const PROFILE: &str = "ecma/encodeURIComponent";
const REASON: &str = "the old clients need it";

fn causes(project: &Project) -> Vec<serde_json::Value> {
    project.baseline()["subjects"][0]["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["cause"].clone())
        .collect()
}

fn vector(input: &str, expected: &str) -> String {
    let source = json!({"name": "ours", "section": "1"});
    let vector = json!({"id": "own", "profile": PROFILE, "input": input, "expected": expected, "level": "must", "source": source, "why": "So."});
    json!({"version": 1, "vectors": [vector]}).to_string()
}

#[test]
fn a_finding_and_its_reason_stay_while_its_input_fails() {
    for (function, first_run, vectors) in [
        (
            "x => E(x.replace('needle', ''))",
            &["--depth=quick", "--vectors=v.json"][..],
            vector("needle", "needle"),
        ),
        ("x => E(x.replace('\\u4e10', ''))", &[], String::new()),
        ("E", &["--depth=quick", "--vectors=v.json"], vector("!", "%21")),
    ] {
        let Some(project) = Project::around(PROFILE, function) else { return };
        project.write("v.json", vectors);
        project.accept(first_run);
        project.edit_entry(|entry| entry["findings"][0]["reason"] = json!(REASON));
        let (before, accepted) = (project.baseline(), causes(&project));
        assert_eq!(accepted.len(), 1, "{function}");
        project.accept(QUICK);
        assert_eq!(project.baseline(), before, "{function}");
        project.run(&[&["check"], first_run].concat()).passes();

        project.declare(&[("renamed", PROFILE, CALL)]);
        project.accept(QUICK);
        assert_eq!((causes(&project), project.read(BASELINE).matches(REASON).count()), (accepted, 1));

        project.define("x => E(x).replaceAll('!', '%21')");
        project.accept(QUICK);
        assert_eq!(causes(&project), ["escapes-too-much"], "{function}");
    }
}

#[test]
fn updates_at_once_keep_each_others_entries() {
    let names = ["a", "b", "c", "d"];
    let Some(project) = Project::of(&names.map(|name| (name, PROFILE, "encodeURIComponent(x)"))) else {
        return;
    };
    let start = |verb: &[&str], name| {
        project.command(".", verb).arg(name).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let all_at_once = |verb: &[&str]| {
        for mut child in names.map(|name| start(verb, name)) {
            assert!(child.wait().unwrap().success(), "{verb:?}");
        }
    };
    all_at_once(&["check", "--depth=quick", "--update-baseline"]);
    assert_eq!(project.baseline()["subjects"].as_array().unwrap().len(), names.len());
    all_at_once(&["fuzz", "--cases=2000"]);
    assert_eq!(project.read("pctcheck-fuzz/state.json").matches("seed").count(), names.len());
    project.write("more.toml", "");
    all_at_once(&["identify", "--node=escape(x)", "--save", "--config=more.toml", "--name"]);
    assert_eq!(project.read("more.toml").matches("[subjects.").count(), names.len());
}

#[test]
fn entries_of_other_files_and_of_flags_stay() {
    let Some(project) = Project::around(PROFILE, "E") else { return };
    project.write(
        "web/pctcheck.toml",
        format!("baseline = '../{BASELINE}'\n[subjects.web]\nprofile = 'ecma/escape'\nnode = 'escape(x)'"),
    );
    project.accept(&["--depth=quick", "--config=web/pctcheck.toml"]);
    project.node("ecma/encodeURI", "encodeURI(x)", &["--name=flags", "--update-baseline"]).passes();
    project.accept(QUICK);
    // An expression does not take over the entry of the project's subject.
    project.node(PROFILE, "encodeURIComponent(x)", &["--baseline", BASELINE, "--update-baseline"]).passes();
    let names: Vec<_> =
        project.baseline()["subjects"].as_array().unwrap().iter().map(|it| it["subject"].clone()).collect();
    assert_eq!(names, ["encodeURIComponent(x)", "f", "flags", "web"]);
    assert!(project.check("text", &[]).passes().stdout.contains("Not checked: web"));
    project.run_in("web", &["check", "--depth=quick"]).passes();
}
