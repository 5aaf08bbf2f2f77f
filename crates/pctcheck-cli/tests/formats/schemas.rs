use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{ESCAPES_TILDE, LEAVES_MARKS, Project, assert_valid, schema, validate};

#[test]
fn reports_and_baselines() {
    let Some(project) = Project::of(&[LEAVES_MARKS, ESCAPES_TILDE]) else { return };
    assert_valid("report", &project.check("json", &["--update-baseline", "--max-length", "99"]).stdout);
    assert_valid("baseline", &project.read("pctcheck-baseline.json"));
    assert_valid(
        "report",
        &project.run(&["diff", "marks", "tilde", "--depth=quick", "--format=json"]).stdout,
    );
    assert_valid("report", &project.run(&["fuzz", "marks", "--time=1s", "--format=json"]).stdout);

    project.declare(&[(LEAVES_MARKS.0, LEAVES_MARKS.1, ESCAPES_TILDE.2)]);
    let changed = project.check("json", &[]).stdout;
    assert!(changed.contains("\"kind\""));
    assert_valid("report", &changed);
    assert_valid("report", &Project::with_markup().unwrap().check("json", &[]).stdout);
}

#[test]
fn identities_and_lists() {
    let Some(project) = Project::of(&[ESCAPES_TILDE]) else { return };
    assert_valid("identify", &project.run(&["identify", "tilde", "--format=json"]).stdout);
    for what in ["profiles", "subjects", "vectors", "causes"] {
        assert_valid("list", &project.run(&["list", what, "--format=json"]).stdout);
    }
    assert_valid("vectors", &project.run(&["list", "vectors", "--format=json"]).stdout);
}

#[test]
fn the_config_has_the_keys_that_pctcheck_reads() {
    let project = Project::empty();
    let config = schema("config");
    for (table, described) in [("", &config), ("[subjects.a]\n", &config["$defs"]["Declaration"])] {
        std::fs::write(project.path().join("pctcheck.toml"), format!("{table}misspelt = 1\n")).unwrap();
        let error = project.run(&["check"]).stderr;
        let read: BTreeSet<_> =
            error.split_once("expected").unwrap().1.split('`').skip(1).step_by(2).collect();
        assert_eq!(read, described["properties"].as_object().unwrap().keys().map(|key| &**key).collect());
    }
    let subject =
        json!({"rust": "f(x)", "crate": ".", "rejects-with": ["E"], "via": "url-path", "timeout": 1});
    assert_valid("config", &json!({"version": 1, "subjects": {"a": subject}}).to_string());
    assert!(validate("config", &json!({"subjects": {"a": {"node": "x", "python": "x"}}})).is_err());
}
