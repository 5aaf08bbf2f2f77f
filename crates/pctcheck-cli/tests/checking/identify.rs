//! Only a person declares a contract.

use serde_json::Value;

use crate::support::Project;

fn save(project: &Project, expression: &str, more: &[&str]) -> String {
    project
        .run(&[&["identify", "--name=f", "--save", "--node", expression], more].concat())
        .passes()
        .stdout
        .clone()
}

#[test]
fn what_it_infers_is_a_suggestion_and_stays_a_finding() {
    let raw = |escapes: &str| format!("encodeURIComponent(x).replace(/{escapes}/g, decodeURIComponent)");
    let forgets_digits = "x.replace(/%(4[1-9A-F]|5[0-9AF]|6[1-9A-F]|7[0-9AE]|2[DE])/gi, unescape)";
    for (expression, meaning) in [
        (&*raw("%25"), "`%` raw is read as the start of an escape"),
        (&raw("%23|%26"), "`&` raw breaks a query value"),
        (&raw("%26|%2B"), "`+` raw in a query value comes back as a space"),
        (&raw("%0D|%0A"), "`\\n \\r` raw ends a request line"),
        (forgets_digits, "`0-9` stays escaped"),
    ] {
        let Some(project) = Project::with("node") else { return };
        let said = save(&project, expression, &[]);
        assert!(said.contains(meaning) && said.contains("Only if its documentation promises"), "{said}");
        let saved = project.read("pctcheck.toml");
        let keys: Vec<_> = saved.lines().filter_map(|line| Some(line.split_once(" = ")?.0)).collect();
        assert_eq!(keys, ["version", "profile", "node"]);
        assert!(!project.check("json", &[]).fails(&[]).findings("input").is_empty());

        let json = project.run(&["identify", "f", "--format=json"]).stdout;
        let json: Value = serde_json::from_str(&json).unwrap();
        assert!(json["contract"] == serde_json::json!({}) && json["suggestions"][0].is_object(), "{json}");
    }
}

#[test]
fn the_profile_and_the_flags_that_it_is_given_are_saved() {
    let keeps_slash = "encodeURIComponent(x).replace(/%2F|%26/g, decodeURIComponent)";
    for (flags, profile, finding) in [
        (&["--keeps=/"][..], "ecma/encodeURIComponent", "leaves & unescaped"),
        (&["--keeps=/", "-p", "rfc3986/unreserved"], "rfc3986/unreserved", "leaves ! & ' ( ) * unescaped"),
    ] {
        let Some(project) = Project::with("node") else { return };
        assert!(save(&project, keeps_slash, flags).contains(finding));
        let saved = project.read("pctcheck.toml");
        assert!(
            saved.contains(&format!("profile = \"{profile}\"")) && saved.contains("keeps = \"/\"\n"),
            "{saved}"
        );
        assert_eq!(project.check("json", &[]).findings("summary"), [finding]);
    }
}

#[test]
fn line_ends_do_not_change_a_contract() {
    let Some(project) = Project::with("node") else { return };
    save(&project, "encodeURIComponent(x).replaceAll('%0A', '\\n')", &["--keeps=\n"]);
    let saved = project.read("pctcheck.toml");
    assert!(saved.contains(r#"keeps = "\n""#), "{saved}");
    for text in [saved.clone(), saved.replace(r#""\n""#, "\"\"\"\n\n\"\"\"")] {
        project.write("pctcheck.toml", text.replace('\n', "\r\n"));
        assert_eq!(project.check("json", &[]).passes().result()["contract"]["keeps"], "\n");
    }
}

#[test]
fn the_profile_is_the_one_that_needs_the_smallest_model() {
    let Some(project) = Project::with("node") else { return };
    let strict = "encodeURIComponent(x).replace(/['()*]/g, c => '%' + c.charCodeAt(0).toString(16))";
    for (expression, profile) in [
        ("decodeURIComponent(x.replaceAll('+', ' '))", "common/form-decode"),
        (&format!("`UTF-8''` + {strict}"), "rfc8187/value"),
        ("encodeURI(x).replace(/[#?&+]/g, encodeURIComponent).replaceAll('%7C', '|')", "rfc3986/path"),
        (
            "x.map(([k, v]) => encodeURIComponent(k) + '=' + encodeURIComponent(v).replaceAll('%3D', '=')).join('&')",
            "common/form-serialize",
        ),
        ("encodeURIComponent(x.trim().normalize())", "ecma/encodeURIComponent"),
    ] {
        let json = project.run(&["identify", "--format=json", "--node", expression]).passes().stdout.clone();
        let json: Value = serde_json::from_str(&json).unwrap();
        assert_eq!(json["profile"], profile, "{expression}");
        assert_eq!(json["runners_up"].as_array().unwrap().is_empty(), json["exact"] == true, "{json}");
    }
    for expression in ["x.trim()", "x.replaceAll('<', '&lt;')"] {
        project.run(&["identify", "--node", expression]).refuses(&["no percent codec"]);
    }
}
