//! A library's own contract, the property profiles, `identify` and `diff`.

use serde_json::{Value, json};

use crate::support::Project;

#[test]
fn declared_sets_are_accepted_and_enforced() {
    let Some(project) = Project::with("python3") else { return };
    project.python("rfc3986/unreserved", "quote(x, safe='/:')", &["--keeps", "/:"]).passes();
    assert_eq!(
        project.python("rfc3986/path", "quote(x, safe='/')", &["--keeps", "/:"]).findings("input"),
        [":"]
    );
    assert_eq!(
        project.python("rfc3986/path", "quote(x, safe='/:')", &["--escapes", ":"]).findings("input"),
        [":"]
    );
    assert_eq!(
        project.python("whatwg/decode-utf8", "unquote(x)", &["--leaves-escaped", "/"]).findings("input"),
        ["%2F"]
    );
    project.python("whatwg/decode-utf8", "unquote(x)", &["--keeps", "/"]).refuses(&["has none"]);
}

#[test]
fn an_undeclared_type_error_is_a_fault() {
    let Some(project) = Project::with("node") else { return };
    let decode = "(() => { try { return decodeURIComponent(x) } catch { throw new TypeError('bad') } })()";
    assert_eq!(
        project.node("rfc3986/decode-utf8", decode, &[]).findings("actual")[0],
        json!({"fault": "TypeError: bad"})
    );
    project.node("rfc3986/decode-utf8", decode, &["--rejects-with", "TypeError"]).passes();
    assert_eq!(
        project.node("rfc3986/decode-utf8", "decodeURIComponent(x)", &["--rejects-with", "TypeError"]).status,
        1
    );
}

#[test]
fn narrowed_inputs_are_withheld_and_counted() {
    let Some(project) = Project::with("node") else { return };
    let narrowed: [(&str, &str, &[&str]); 5] = [
        (
            "whatwg/special-query",
            "new URL('https://example.test/?' + x).search.slice(1)",
            &["--via", "url-query"],
        ),
        ("whatwg/set-hash", "new URL('https://example.test/#' + x).hash", &["--via", "url-fragment"]),
        ("ecma/unescape", "unescape(x).replace('[', '')", &["--structure", "["]),
        ("ecma/escape", "escape(x.slice(0, 20))", &["--max-length", "20"]),
        ("whatwg/form-serialize", "new URLSearchParams(x.slice(0, 2)).toString()", &["--max-pairs", "2"]),
    ];
    for (profile, expression, contract) in narrowed {
        assert_eq!(project.node(profile, expression, &[]).status, 1, "{expression}");
        assert!(project.node(profile, expression, contract).passes().result()["withheld"].as_u64() > Some(0));
    }
}

#[test]
fn properties_need_no_standard() {
    let Some(project) = Project::with("python3") else { return };
    let inputs =
        |profile: &str, code| project.python(&format!("property/{profile}"), code, &[]).findings("input");
    assert_eq!(inputs("round-trip", "unquote(quote(x))"), [""; 0]);
    assert_eq!(inputs("round-trip", "unquote(quote_plus(x))"), [" "]);
    assert_eq!(inputs("idempotent", "quote(x, safe='%')"), [""; 0]);
    assert_eq!(inputs("idempotent", "quote(x)"), [" "]);
    assert_eq!(inputs("no-crash", "unquote(x, errors='strict')"), [""; 0]);
    assert_eq!(inputs("no-crash", "x[x.index('%') + 1] if '%' in x else x"), ["%"]);
}

#[test]
fn identify_names_the_nearest_profile_and_the_difference() {
    let Some(project) = Project::with("python3").and(Project::with("node")) else { return };
    let setup = ["--setup", "from urllib.parse import *"];
    let summary = |arguments: &[&str]| {
        let outcome = project.run(&[&["identify", "--format", "json"], arguments].concat());
        serde_json::from_str::<Value>(&outcome.passes().stdout).unwrap()["summary"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let python = |code| summary(&[&["--python", code][..], &setup].concat());
    assert_eq!(python("quote_plus(x)"), "common/form-encode, within the choices that it allows");
    assert_eq!(python("quote(x, safe='')"), "rfc3986/unreserved, exactly");
    assert_eq!(python("urlencode(x)"), "common/form-serialize, within the choices that it allows");
    assert_eq!(python("parse_qsl(x)"), "whatwg/form-parse, except that it drops a pair that has no value");
    for name in ["encodeURIComponent", "encodeURI", "decodeURIComponent", "decodeURI", "escape", "unescape"] {
        assert_eq!(summary(&["--node", &format!("{name}(x)")]), format!("ecma/{name}, exactly"));
    }
    project.run(&["check", "--node", "encodeURI(x)"]).refuses(&["--profile ecma/encodeURI"]);
}

#[test]
fn diff_groups_the_differences_between_subjects() {
    let Some(project) = Project::with("python3").and(Project::with("node")) else { return };
    project.write("pctcheck.toml", "[subjects.old]\nnode = 'encodeURIComponent(x)'\n[subjects.new]\nnode = \"encodeURIComponent(x).replace(/%20/g, '+')\"");
    let diff =
        |names: &[&str]| project.run(&[&["diff", "--depth", "quick", "--format", "json"], names].concat());
    diff(&["old", "node/encodeURIComponent"]).passes();
    let outcome = diff(&["old", "new"]);
    assert_eq!(
        (outcome.status, outcome.findings("expected"), outcome.findings("actual")),
        (1, vec![json!("%20")], vec![json!("+")])
    );
    assert_eq!(diff(&["old", "python/quote"]).findings("input"), ["!", "/"]);
    diff(&["old"]).refuses(&["two subjects"]);
}
