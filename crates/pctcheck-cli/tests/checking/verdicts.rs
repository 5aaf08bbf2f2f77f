//! A verdict is as strict as the clause that it cites.

use serde_json::{Value, json};

use crate::support::{Outcome, Project};

/// Escapes all but the unreserved characters.
const STRICT: &str =
    "encodeURIComponent(x).replace(/[!'()*]/g, c => '%' + c.charCodeAt().toString(16).toUpperCase())";

/// `decodeURIComponent`, with another way to end on bad input.
fn decoder(otherwise: &str) -> String {
    format!("(() => {{ try {{ return decodeURIComponent(x) }} catch {{ {otherwise} }} }})()")
}

/// The level, the input and the clause of each finding.
fn cited(outcome: &Outcome) -> Value {
    let findings = outcome.result()["findings"].as_array().unwrap().clone();
    findings.iter().map(|finding| json!([finding["level"], finding["input"], finding["clause"]])).collect()
}

fn choices(outcome: &Outcome) -> Vec<Value> {
    outcome.passes().result()["choices"]
        .as_array()
        .unwrap()
        .iter()
        .map(|choice| choice["summary"].clone())
        .collect()
}

#[test]
fn a_whole_path_keeps_its_slashes() {
    let Some(project) = Project::with("node") else { return };
    assert_eq!(
        cited(&project.node("rfc3986/path", "encodeURIComponent(x)", &[])),
        json!([["must", "/", "RFC 3986 §3.3"]])
    );
    project.node("rfc3986/path", "x.split('/').map(encodeURIComponent).join('/')", &[]).passes();
}

#[test]
fn an_iri_keeps_bytes_that_are_not_utf8_escaped() {
    let Some(project) = Project::with("python3") else { return };
    let setup = "import re; from urllib.parse import *
def fit(c):
    return c.isalnum() and c < '\\ud800' or c in '-._~' or '\\U00010300' <= c <= '\\U0001031e'
def to_iri(x, errors):
    def convert(run):
        text = unquote_to_bytes(run[0]).decode('utf-8', errors)
        return ''.join(c if fit(c) or errors == 'replace' and c == '\\ufffd' and '%EF%BF%BD' not in run[0].upper() \\
            else quote(c, safe='', errors='surrogateescape') for c in text)
    try:
        return re.sub('(%[0-9a-fA-F]{2})+', convert, x)
    except UnicodeDecodeError:
        return x";
    let check = |errors: &str| {
        let call = format!("to_iri(x, '{errors}')");
        project.check("json", &["-p", "rfc3987/to-iri", "--python", &call, "--setup", setup])
    };
    check("surrogateescape").passes();
    assert_eq!(cited(&check("replace"))[0], json!(["must", "%80", "RFC 3987 §3.2"]));
    assert_eq!(cited(&check("strict"))[0], json!(["must", "%80%41", "RFC 3987 §3.2"]));
}

#[test]
fn a_type_error_is_how_the_url_api_rejects_a_host() {
    let Some(project) = Project::with("node") else { return };
    let throwing = |class: &str, also: &str| {
        format!(
            "(() => {{ try {{ {also}; return new URL('https://' + x + '/').hostname }} catch {{ throw new {class}('Invalid URL') }} }})()"
        )
    };
    project.node("whatwg/host", &throwing("TypeError", ""), &[]).passes();
    let too_strict = project.node("whatwg/host", &throwing("TypeError", "if (x.includes('_')) throw 0"), &[]);
    assert_eq!(too_strict.findings("input"), ["_.test"]);
    project.node("whatwg/host", &throwing("RangeError", ""), &[]).fails(&["fails with RangeError"]);
}

#[test]
fn a_mistake_is_told_by_its_whole_class_name_in_its_own_language() {
    let Some(project) = Project::with("node").and(Project::with("python3")).and(Project::with("php")) else {
        return;
    };
    let profile = "rfc3986/decode-utf8";
    for (class, status) in
        [("InvalidHostNameError", 0), ("MediaTypeError", 0), ("Error", 0), ("TypeError", 1)]
    {
        let expression = decoder(&format!("throw Object.assign(new Error(), {{name: '{class}'}})"));
        assert_eq!(project.node(profile, &expression, &[]).status, status, "{class}");
    }
    for (class, status) in [("InvalidHostNameError", 0), ("NameError", 1)] {
        let expression = format!(
            "(_ for _ in ()).throw(type('{class}', (Exception,), {{}})) if '%zz' in x else unquote(x)"
        );
        assert_eq!(project.python(profile, &expression, &[]).status, status, "{class}");
    }
    for (class, status) in [("InvalidArgumentException", 0), ("Error", 1)] {
        let call = format!("str_contains($x, '%zz') ? throw new {class}('bad') : rawurldecode($x)");
        project.write("adapter.php", project.run(&["adapter", "php", &call]).stdout);
        let outcome = project.check("text", &["-p", "rfc3986/decode", "--exec", "php -n adapter.php mine"]);
        assert_eq!(outcome.status, status, "{class}: {}{}", outcome.stdout, outcome.stderr);
    }
}

#[test]
fn a_lone_surrogate_has_one_answer_only_in_whatwgs_api() {
    let Some(project) = Project::with("node") else { return };
    assert!(
        choices(&project.node("whatwg/component", "encodeURIComponent(x)", &[]))
            .contains(&json!("rejects a lone surrogate"))
    );
    let passing_on = "x.split('&').filter(Boolean).map(piece => piece.match(/^([^=]*)=?(.*)$/s).slice(1).map(part => \
                      part.replaceAll('+', ' ').replace(/(%[0-9a-f]{2})+/gi, run => Buffer.from(run.replaceAll('%', ''), 'hex'))))";
    project.node("whatwg/form-parse", passing_on, &[]).passes();
    let grouping = "x.split('&').map(it => it.split('=')).reduce((map, [k, v]) => map.set(k, [...map.get(k) ?? [], v]), new Map)";
    let repeats = json!({"utf16": Vec::from_iter("?=a&?=b&?=a".bytes().map(|it| if it == b'?' { 0xDE00 } else { u16::from(it) }))});
    project
        .run(&["check", "-p", "whatwg/form-parse", "--node", grouping, "--input-json", &repeats.to_string()])
        .passes();
    let dropping = project.node("whatwg/component", "encodeURIComponent(x.replace(/\\p{Cs}/gu, ''))", &[]);
    assert_eq!(cited(&dropping), json!([["must", {"utf16": [0xD83D]}, ""]]));

    let strict = |text: &str, call: &str| format!("(encodeURI({text}), {call})");
    let setter = strict("x", "Object.assign(new URL('https://example.test/'), {username: x}).username");
    for (profile, expression) in [
        ("whatwg/set-username", setter),
        ("whatwg/form-serialize", strict("x.join()", "new URLSearchParams(x).toString()")),
    ] {
        assert_eq!(
            project.node(profile, &expression, &[]).findings("cause"),
            ["lone-surrogate"],
            "{profile}"
        );
    }
}

#[test]
fn a_host_may_be_lower_cased_and_its_escapes_must_be_utf8() {
    let Some(project) = Project::with("node").and(Project::with("python3")) else { return };
    let profile = "rfc3986/reg-name";
    let lower = project.run(&[
        "check",
        "--format=json",
        "-p",
        profile,
        "--node",
        "encodeURIComponent(x.toLowerCase())",
    ]);
    assert!(choices(&lower).contains(&json!("lower-cases capital letters")));
    project.node(profile, "encodeURIComponent(x.toUpperCase())", &[]).refuses(&["plain letters"]);
    let bytes = project.python(profile, "quote(x, safe='')", &["--bytes"]);
    assert_eq!(cited(&bytes), json!([["must", {"hex": "80"}, "RFC 3986 §3.2.2"]]));
}

#[test]
fn undefined_is_a_rejection_as_null_is() {
    let Some(project) = Project::with("node") else { return };
    let [undefined, null] =
        ["", "return null"].map(|end| choices(&project.node("rfc3986/decode-utf8", &decoder(end), &[])));
    assert!(undefined == null && null.contains(&json!("rejects a malformed escape")), "{undefined:?}");
    project.node("property/idempotent", "x.includes('%') ? undefined : x", &[]).passes();
}

#[test]
fn ecmascript_rejects_with_uri_error() {
    let Some(project) = Project::with("node") else { return };
    let profile = "ecma/decodeURIComponent";
    for (end, class) in
        [("return null", "null"), ("", "undefined"), ("throw new SyntaxError()", "SyntaxError")]
    {
        let outcome = project.node(profile, &decoder(end), &[]);
        assert_eq!(
            cited(outcome.fails(&["URIError"])),
            json!([["must", "%", "ECMA-262 §19.2.6"]]),
            "{class}"
        );
        project.node(profile, &decoder(end), &["--rejects-with", class]).passes();
    }
}

#[test]
fn a_raw_question_mark_is_outside_a_paths_grammar() {
    let Some(project) = Project::with("python3") else { return };
    let split =
        |bad: &str| format!("[part if set(x) & set('{bad}') else unquote(part) for part in x.split('/')]");
    project.python("rfc3986/path-split", &split("? "), &[]).passes();
    project.python("rfc3986/path-split", &split(";"), &[]).fails(&[]);
}

#[test]
fn each_character_has_the_clause_that_applies_to_it() {
    let Some(project) = Project::with("node") else { return };
    for (profile, escape, raw, clause) in [
        ("rfc3986/unreserved", "%21", "!", "RFC 3986 §2.3"),
        ("rfc3986/unreserved", "%20", " ", "RFC 3986 §2.1"),
        ("rfc3986/unreserved", "%C3%A9", "é", "RFC 3986 §2.1"),
        ("rfc3986/unreserved", "%25", "%", "RFC 3986 §2.4"),
        ("rfc3986/query-value", "%20", " ", "RFC 3986 §2.1"),
        ("rfc3986/query-value", "%26", "&", "RFC 3986 §2.2, §3.4"),
    ] {
        let outcome = project.node(profile, &format!("{STRICT}.replaceAll('{escape}', '{raw}')"), &[]);
        assert_eq!(cited(&outcome), json!([["must", raw, clause]]));
    }
}
