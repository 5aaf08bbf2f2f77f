//! Exit status 0 means that everything was checked and nothing changed.

use serde_json::json;

use super::{BASELINE, CALL, QUICK};
use crate::support::Project;

const SEGMENT: &str = "rfc3986/path-segment";
/// Another choice on long inputs only, which no quick sweep has.
const CHANGED_WHEN_LONG: &str = "x => x.length > 100 ? E(x).replaceAll('%2B', '+') : E(x)";

#[test]
fn a_renamed_moved_or_removed_subject_fails_until_an_update_removes_its_entry() {
    let other = ("other", "ecma/escape", "escape(x)");
    for subjects in
        [&[("g", SEGMENT, CALL), other][..], &[("f", "rfc3986/query", CALL), other], &[other], &[]]
    {
        let Some(project) = Project::around(SEGMENT, "E") else { return };
        project.declare(&[("f", SEGMENT, CALL), other]);
        project.accept(QUICK);
        project.declare(subjects);
        for format in ["text", "junit", "github", "markdown"] {
            project.check(format, &[]).fails(&["which is no subject of this project"]);
        }
        project.check("json", &["--level", "must"]).fails(&[r#""subject": "f""#]);
        project.accept(QUICK);
        let entries = project.baseline()["subjects"].as_array().unwrap().clone();
        assert_eq!(entries.len(), subjects.len());
        assert!(entries.iter().all(|entry| entry["profile"] != SEGMENT || entry["subject"] == "g"));
        assert_eq!(project.check("text", &[]).status, if subjects.is_empty() { 2 } else { 0 });
    }
}

#[test]
fn a_subject_without_an_entry_fails_in_check_and_in_fuzz() {
    let Some(project) = Project::around(SEGMENT, "E") else { return };
    project.accept(QUICK);
    project.declare(&[("f", SEGMENT, CALL), ("new", SEGMENT, CALL)]);
    project.check("text", &["f"]).passes();
    project.check("text", &["new"]).fails(&["no entry for new"]);
    project.run(&["fuzz", "--cases", "100"]).fails(&["no entry for new"]);
    project.node("ecma/escape", "escape(x)", &["--baseline", BASELINE]).fails(&["no entry"]);
    // An expression that is only tried out in the project's folder has nothing to do with its baseline.
    assert!(project.node("ecma/escape", "escape(x)", &[]).passes().stdout.contains("does not apply"));

    let Some(project) = Project::with("node") else { return };
    project.node("ecma/escape", "escape(x)", &["--update-baseline"]).passes();
    project.node("ecma/escape", "escape(x + '')", &[]).fails(&["no entry"]);
}

#[test]
fn a_sweep_without_a_digest_fails() {
    let Some(project) = Project::around(SEGMENT, "E") else { return };
    project.accept(QUICK);
    project.run(&["check"]).fails(&["no digest of the sweeps", "offsets"]);
    project.accept(&[]);
    project.run(&["check"]).passes();
}

#[test]
fn a_quick_update_leaves_long_inputs_pinned_and_no_unchanged_input_is_shown() {
    let Some(project) = Project::around(SEGMENT, "E") else { return };
    project.accept(&[]);
    project.accept(QUICK);
    project.run(&["check"]).passes();
    project.define(CHANGED_WHEN_LONG);
    let changes = &project.run(&["check", "--format", "json"]).fails(&["not located"]).result()["changes"];
    assert_eq!(
        (&changes[0]["kind"], &changes[0]["examples"], &changes[1]),
        (&json!("sweep"), &json!([]), &json!(null))
    );
}

#[test]
fn accepting_state_leaves_every_answer_pinned() {
    let stateful = |encode: &str| format!("(re => x => re.test(x) ? {encode} : x)(/[^a-z]/g)");
    let Some(project) = Project::around(SEGMENT, &stateful("E(x)")) else { return };
    project.accept(QUICK);
    assert_eq!(project.baseline()["subjects"][0]["findings"][0]["cause"], "depends-on-earlier-calls");
    for jobs in ["1", "3"] {
        project.check("text", &["--jobs", jobs]).passes();
    }
    project.run(&["fuzz", "--seed", "1", "--cases", "3000"]).passes();
    for changed in
        [stateful("E(x).replaceAll('%2F', '/')"), stateful("E(x).replaceAll('%24', '$$')"), "E".into()]
    {
        project.define(&changed);
        project.check("text", &[]).fails(&["answers changed"]);
    }
}

#[test]
fn answers_that_never_repeat_cannot_be_accepted() {
    let Some(project) = Project::around(SEGMENT, "x => Math.random() < 0.1 ? x : E(x)") else { return };
    project.check("text", &["--update-baseline"]).fails(&["no baseline can pin them"]);
    assert!(!project.path().join(BASELINE).exists());
}

#[test]
fn an_accepted_cause_does_not_cover_other_characters() {
    let dropping = |class: &str| format!("x => E(x.replace(/[{class}]/g, ''))");
    for accepted in ["\\u2028", "é", "\\u65e5"] {
        let Some(project) = Project::around("ecma/encodeURIComponent", &dropping(accepted)) else { return };
        project.accept(&[]);
        let fuzz = || project.run(&["fuzz", "--seed", "1", "--cases", "200000", "--format", "json"]);
        fuzz().passes();
        project.define(&dropping(&format!("{accepted}\\u4e10-\\u4eff")));
        let outcome = fuzz();
        let input: char = outcome.fails(&[]).findings("input")[0].as_str().unwrap().parse().unwrap();
        assert!(('\u{4E10}'..='\u{4EFF}').contains(&input), "{}", outcome.stdout);
        project.accept(&[]);
        fuzz().passes();
    }
}

#[test]
fn level_must_passes_a_new_should_and_nothing_else() {
    // The baseline holds a `must`, a choice and an error.
    let encoder = |more: &str| format!("x => E(x).replaceAll('%7C', '|'){more}");
    let Some(project) = Project::around(SEGMENT, &encoder("")) else { return };
    project.accept(QUICK);
    let (tilde, lower_case) = (".replaceAll('~', '%7E')", ".replace(/%../g, escape => escape.toLowerCase())");
    for should in [tilde, lower_case] {
        project.define(&encoder(should));
        project.check("text", &["--level", "must"]).passes();
        assert!(!project.check("junit", &["--level", "must"]).stdout.contains("<failure"));
        project.check("text", &[]).fails(&["should"]);
    }
    project.define(&encoder(&format!("{tilde}.replaceAll('%24%26', '$$&')")));
    project.check("text", &["--level", "must"]).fails(&["answers changed"]);

    project.define(&encoder(tilde));
    project.accept(QUICK);
    project.define(&encoder(&format!("{tilde}{lower_case}")));
    project.check("text", &["--level", "must"]).passes();
}

#[test]
fn a_link_to_nothing_is_no_missing_file() {
    for (name, arguments) in [
        (BASELINE, &["check"][..]),
        (BASELINE, &["check", "--update-baseline"]),
        (BASELINE, &["fuzz"]),
        ("pctcheck-fuzz/state.json", &["fuzz"]),
        ("src/pctcheck.toml", &["check"]),
    ] {
        let Some(project) = Project::around(SEGMENT, "E") else { return };
        let link = project.path().join(name);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        pctcheck::os::symlink("gone.json", &link).unwrap();
        let folder = if name.starts_with("src") { "src" } else { "." };
        project.run_in(folder, arguments).refuses(&[
            name.trim_start_matches("src/"),
            "it is a link",
            "gone.json",
        ]);
        assert!(link.is_symlink());
    }
}

#[test]
fn a_contract_that_withholds_nearly_everything_is_refused() {
    let Some(project) = Project::with("node") else { return };
    let punctuation: String = (' '..='~').filter(|c| !c.is_alphanumeric()).collect();
    for (profile, expression, key, value) in [
        (SEGMENT, "x", "max-length", "1"),
        (SEGMENT, "x", "structure", &punctuation),
        ("rfc3986/decode-utf8", "x", "structure", "%"),
        ("rfc3986/decode-utf8", "x", "max-length", "2"),
        ("whatwg/form-decode", "x.replaceAll('+', ' ')", "structure", "%"),
        ("whatwg/form-parse", "new URLSearchParams(x)", "max-pairs", "0"),
        ("whatwg/form-parse", "new URLSearchParams(x)", "structure", "="),
    ] {
        project
            .node(profile, expression, &[&format!("--{key}={value}")])
            .refuses(&[&format!("`{key}` withholds")]);
    }
    project.node("rfc3986/decode-utf8", "decodeURI(x)", &["--structure", ";/?:@&=+$,#"]).passes();
}

#[test]
fn every_wrong_answer_is_traced_even_where_only_the_longest_inputs_fail() {
    let Some(project) =
        Project::around(SEGMENT, "x => x.length > 60000 && /[^x]/.test(x) ? E(x) + 'q' : E(x)")
    else {
        return;
    };
    assert_eq!(project.run(&["check", "--format", "json"]).fails(&[]).result()["untraced"], 0);
}
