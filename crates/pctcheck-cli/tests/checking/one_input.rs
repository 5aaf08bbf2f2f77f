//! `--input` judges one input, and `--show-known` shows what a baseline accepts.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::support::{Outcome, Project};

fn says(outcome: &Outcome, phrase: &str) {
    assert!(outcome.passes().stdout.contains(phrase), "no {phrase:?} in {}", outcome.stdout);
}

#[test]
fn only_the_given_input_is_judged_whatever_the_baseline_holds() {
    let Some(project) = Project::around("rfc3986/unreserved", "x => E(x).replaceAll('%2F', '/')") else {
        return;
    };
    project.accept(super::QUICK);
    says(&project.run(&["check", "--input", "-a b\r\n"]), r"-a b\r\n gives -a%20b%0D%0A, which is right.");
    says(&project.run(&["check", "--input", ""]), "(1 case");
    project.run(&["check", "--input", "a b/c"]).fails(&["* / unescaped", "a%20b%2Fc", "a%20b/c"]);
    let outcome = project.run(&["check", "--format=json", "--input", "x*y"]);
    assert_eq!(
        (outcome.findings("input"), outcome.result()["cases"].clone()),
        (vec![json!("x*y")], json!(1))
    );
    project.run(&["check", "--input=a", "--update-baseline"]).refuses(&["cannot be used with"]);
}

#[test]
fn any_input_of_a_report_can_be_given() {
    let Some(project) = Project::with("node") else { return };
    let check = |profile, call, more: &[&str]| {
        project.run(&[&["check", "-p", profile, "--node", call], more].concat())
    };
    let escape = |more| check("ecma/escape", "escape(x.replace('\\0', ''))", more);
    escape(&["--input-json", r#""a\u0000""#]).fails(&["a%00"]);
    says(&escape(&["--input-json", r#"{"utf16": [55357]}"#]), "gives %uD83D, which is right");
    says(&escape(&["--input", r"\x00"]), "gives %5Cx00, which is right");
    escape(&["--input-json", "a"]).refuses(&["not JSON", "column 1"]);
    escape(&["--input-json", r#"{"hex": "ff"}"#]).refuses(&[r"cannot hold the input \xFF"]);
    escape(&["--input=a&b", "--structure=&"]).refuses(&["withholds the input a&b"]);

    let serialize =
        |input| check("whatwg/form-serialize", "new URLSearchParams(x).toString()", &["--input", input]);
    says(&serialize(r#"[["k", "a b"]]"#), "gives k=a+b, which is right");
    serialize("k=v").refuses(&["it takes pairs"]);
    serialize(r#""k=v""#).refuses(&["it takes pairs"]);

    let allowed = check("rfc3986/decode-utf8", "decodeURIComponent(x)", &["--input=%"]);
    says(&allowed, "which the profile allows");
    check("ecma/escape", "x == '!' ? process.exit(3) : escape(x)", &["--input=!"]).fails(&["fault", "%21"]);

    let mut raw = project.command(".", &["check", "urlencoding/encode_binary", "--input"]);
    says(&Outcome::of(raw.arg(OsStr::from_bytes(b"\xFF"))), r"\xFF gives %FF");
}

#[test]
fn a_known_finding_is_shown_in_full_on_request_and_still_passes() {
    let Some(project) = Project::around("rfc3986/unreserved", "E") else { return };
    project.accept(super::QUICK);
    for format in ["text", "markdown"] {
        assert!(!project.check(format, &[]).passes().stdout.contains("%21"));
        let shown = project.check(format, &["--show-known"]);
        ["known must", "%21", "RFC 3986"].into_iter().for_each(|phrase| says(&shown, phrase));
    }
}
