//! Reading users' vector files, in pctcheck's format and in that of web-platform-tests.

use std::fs;
use std::path::Path;

use pctcheck::vectors::{self, Loaded, VectorFile};
use serde_json::{Value as Json, json};

fn parse(text: &str) -> pctcheck::Result<Loaded> {
    vectors::parse(Path::new("own.json"), text)
}

/// A file whose second vector, on line 3, has these changes.
fn file_with(changes: Json) -> String {
    let first = json!({"id": "first", "profile": "whatwg/path", "input": "first", "expected": "first",
                       "level": "must", "source": {"name": "RFC 3986", "section": "2"}, "why": "Letters."});
    let mut second = first.clone();
    second["id"] = json!("second");
    second.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    format!("{{\"version\": 1, \"vectors\": [\n{first},\n{second}\n]}}\n")
}

/// Each vector as `[profile, charset, input, expected]`, and the number of cases left out.
fn read(file: Json) -> (Json, usize) {
    let loaded = parse(&file.to_string()).unwrap();
    let rows = loaded.vectors.iter().map(|v| json!([v.profile, v.charset, v.input, v.expected]));
    (rows.collect(), loaded.left_out)
}

#[test]
fn a_bad_file_gets_its_line_and_the_cause() {
    let many: serde_json::Map<_, _> = (0..41).map(|number| (number.to_string(), json!("a"))).collect();
    for (text, line, cause) in [
        (file_with(json!({"id": "first"})), 3, "its id is used twice"),
        (file_with(json!({"profile": "whatwg/pth"})), 3, "did you mean whatwg/path?"),
        (file_with(json!({"level": "may"})), 3, "unknown variant `may`"),
        (file_with(json!({"expect": "a"})), 3, "unknown field `expect`"),
        (file_with(json!({"source": {"name": "RFC 3986"}})), 3, "missing field `section`"),
        (file_with(json!({"input": {"hex": "f"}})), 3, "two hex digits"),
        (file_with(json!({"input": [["a", "b"]]})), 3, "must be text or bytes"),
        (file_with(json!({"profile": "whatwg/form-serialize"})), 3, "must be a list of pairs"),
        (file_with(json!({"profile": "whatwg/host"})), 3, "outside what whatwg/host judges"),
        (file_with(json!({"charset": "big5"})), 3, "takes no charset"),
        (file_with(json!({})).replace("},\n", "}\n"), 3, "expected `,` or `]`"),
        ("\n{\"version\": 2, \"cases\": []}".into(), 2, "newer than this pctcheck"),
        ("\n{\"version\": 1}".into(), 2, "missing field `vectors`"),
        (json!([{"input": "a", "output": many}]).to_string(), 1, "at most 40 outputs"),
        ("".into(), 1, "EOF"),
        ("\n\n7".into(), 3, "invalid type"),
        ("[\n{\"id\": \"a\", \"input\": \"a\", \"expected\": \"a\"}]".into(), 2, "\"vectors\": [...]"),
        ("[\"comment\",\n{\"input\": \"a\",\n\"output\": [[\"a\", 1]]}]".into(), 3, "invalid type"),
        ("[\n{\"input\": \"a\", \"output\": {\"klingon\": \"a\"}}]".into(), 2, "no charset named `klingon`"),
        ("{\"hash\": [\n\n{\"href\": \"x:\", \"expected\": {}}]}".into(), 3, "missing field `new_value`"),
    ] {
        let error = parse(&text).unwrap_err().to_string();
        assert!(error.starts_with(&format!("own.json:{line}: ")) && error.contains(cause), "{text}\n{error}");
    }
}

#[test]
fn line_ends_a_bom_and_letter_case_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let variant = file_with(json!({"profile": "WHATWG/Path", "level": "MUST"})).replace('\n', "\r\n\r\n");
    fs::write(folder.path().join("OWN.JSON"), format!("\u{FEFF}{variant}")).unwrap();
    fs::write(folder.path().join("notes.md"), "Not a vector file.").unwrap();
    let loaded = vectors::load(&[folder.path().into()]).unwrap();
    assert_eq!(json!(loaded.vectors), json!(parse(&file_with(json!({}))).unwrap().vectors));
}

#[test]
fn an_export_reads_back_unchanged() {
    let export = VectorFile::export(vectors::builtin());
    assert_eq!(json!(parse(&export.to_json()).unwrap().vectors), json!(export.vectors));
}

#[test]
fn lists_of_web_platform_tests_are_told_apart_by_shape() {
    let cases = json!([
        "A comment.",
        {"input": "é", "output": {"utf-8": "%C3%A9", "windows-1252": "%E9"}},
        {"input": "k=+", "output": [["k", " "]]},
        {"operation": "serialize", "input": [["k", " "]], "output": "k=+"},
        {"operation": "parse-then-serialize", "input": "k", "output": "k="},
        {"input": "https://example.test", "base": null, "href": "https://example.test/"},
        {"input": "é.test", "output": "xn--9ca.test"},
        {"input": "a b", "output": null},
    ]);
    let vectors = json!([
        ["whatwg/fragment", null, "é", "%C3%A9"],
        ["whatwg/special-query", "windows-1252", "é", "%E9"],
        ["whatwg/form-parse", null, "k=+", [["k", " "]]],
        ["whatwg/form-serialize", null, [["k", " "]], "k=+"],
    ]);
    assert_eq!(read(cases), (vectors, 4));
}

#[test]
fn a_lone_surrogate_in_a_case_that_is_left_out_is_no_error() {
    assert_eq!(parse(r#"[{"input": "x:\uD800", "base": null}]"#).unwrap().left_out, 1);
}

#[test]
fn a_setter_case_applies_when_its_url_behaves_like_the_profiles() {
    let setter = |attribute: &str, href: &str, value: &str, expected: &str| {
        let case = json!({"href": href, "new_value": value, "expected": {attribute: expected}});
        read(json!({"comment": ["A comment."], attribute: [case]}))
    };
    let applies = |profile: &str, input: &str, expected: &str| (json!([[profile, null, input, expected]]), 0);
    assert_eq!(setter("username", "x://h", "@", "%40"), applies("whatwg/set-username", "@", "%40"));
    assert_eq!(setter("password", "ws://h", "@", "%40"), applies("whatwg/userinfo", "@", "%40"));
    assert_eq!(setter("pathname", "ws://h", "a/..", "/"), applies("whatwg/set-pathname", "a/..", "/"));
    assert_eq!(setter("pathname", "x:/", "\t/\\ ", "/\\%20"), applies("whatwg/path", "\\ ", "\\%20"));
    assert_eq!(setter("search", "file:///", "'", "?%27"), applies("whatwg/set-search", "'", "?%27"));
    assert_eq!(setter("search", "x:a", "?'\n", "?'"), applies("whatwg/query", "'", "'"));
    assert_eq!(setter("hash", "x:a", "`", "#%60"), applies("whatwg/set-hash", "`", "#%60"));
    for (attribute, href, value, expected) in [
        ("username", "x:///", "a", ""),
        ("password", "file://h/", "a", ""),
        ("pathname", "x:opaque", "a", "opaque"),
        ("pathname", "x:/", "a/%2e", "/a/"),
        ("pathname", "x://h/a", "", ""),
        ("pathname", "file:///", "C|", "/C:"),
        ("port", "ws://h", "81", "81"),
    ] {
        assert_eq!(setter(attribute, href, value, expected), (json!([]), 1), "{attribute} of {href}");
    }
}
