//! `--format issue` gives reports whose programs show the bug without pctcheck.

use std::process::Command;

use super::manual::blocks;
use crate::support::MARKUP;
use crate::support::{Outcome, Project};

/// The report, and what the program of its first finding prints.
fn report_and_output(project: &Project, arguments: &[&str]) -> (String, String) {
    let report = project.run(&[&["check", "--format=issue"], arguments].concat()).fails(&[]).stdout.clone();
    let (language, program) = blocks(&report).swap_remove(0);
    let (file, words) = match &*language {
        "cjs" => ("bug.cjs", &["node", "bug.cjs"][..]),
        "mjs" => ("bug.mjs", &["node", "bug.mjs"][..]),
        "python" => ("bug.py", &["python3", "bug.py"][..]),
        "rust" => ("examples/bug.rs", &["cargo", "run", "--quiet", "--target-dir=out", "--example=bug"][..]),
        _ => panic!("no program in {report}"),
    };
    assert!(!program.contains("pctcheck") && program.len() < 600, "{program}");
    project.write(file, &program);
    let outcome = Outcome::of(Command::new(words[0]).args(&words[1..]).current_dir(project.path()));
    (report, outcome.stdout + &outcome.stderr)
}

#[test]
fn a_javascript_report_has_the_version_the_clause_and_a_program() {
    let Some(project) = Project::with("node") else { return };
    project.write("node_modules/@a/lib/package.json", r#"{"name": "@a/lib", "version": "4.5.6"}"#);
    project.write("node_modules/@a/lib/index.js", "module.exports = async (x) => encodeURIComponent(x);");
    for (setup, call) in [
        ("", "require('@a/lib')(x) // why not"),
        ("const x = require('@a/lib/index.js'), f = x", "await f(x);"),
        ("import f from '@a/lib'", "require('fs') && f(x)"),
    ] {
        let flags = ["--depth=quick", "-p", "rfc3986/unreserved", "--setup", setup, "--node", call];
        let (report, output) = report_and_output(&project, &flags);
        assert_eq!(output, "'!'\n", "{report}");
        assert!(report.contains("Possible fix: escape them\n") && !report.contains("--keeps"), "{report}");
        for part in
            ["@a/lib", "4.5.6", "node ", "(https://www.rfc-editor.org/rfc/rfc3986#section-2.3)", "%21"]
        {
            assert!(report.contains(part), "no {part:?} in {report}");
        }
    }
}

#[test]
fn a_program_gets_exactly_the_input() {
    let Some(project) = Project::with("node").and(Project::with("python3")) else { return };
    let long = format!(r#""a{}b""#, "é".repeat(5000));
    let [node, python] = [
        "x == 'abc' ? x : 'is ' + Buffer.from(x).toString('hex').slice(-14) + x.length",
        "x if len(x) == 3 else 'is %s%d' % ((x if bytes is type(x) else x.encode()).hex()[-14:], len(x))",
    ];
    for (flag, call, input, more, printed) in [
        ("--node", node, r#""\"\\\u0000😀""#, None, "'is 225c00f09f98805'"),
        ("--node", node, &*long, None, "'is c3a9c3a9c3a9625002'"),
        ("--node", node, r#"{"hex": "ff00"}"#, Some("--bytes"), "'is ff002'"),
        ("--python", python, r#""\"\\\u0000😀""#, None, "'is 225c00f09f98804'"),
        ("--python", python, &*long, None, "'is c3a9c3a9c3a9625002'"),
        ("--python", python, r#"{"hex": "ff00"}"#, Some("--bytes"), "'is ff002'"),
        ("--node", "x == 'abc' ? x : x + x", r#"{"utf16": [55357]}"#, None, r"'\ud83d\ud83d'"),
        ("--python", "x if x == 'abc' else x + x", r#"{"utf16": [55357]}"#, None, r"'\ud83d\ud83d'"),
    ] {
        let flags =
            [&["-p", "rfc3986/unreserved", flag, call, "--input-json", input], more.as_slice()].concat();
        assert_eq!(report_and_output(&project, &flags).1.trim_end(), printed);
    }
}

#[test]
fn programs_show_pairs_errors_and_a_second_application() {
    let Some(project) = Project::with("python3") else { return };
    project.write("mine.py", "from urllib.parse import *");
    project.write("mine-1.2.dist-info/METADATA", "Name: mine\nVersion: 1.2\n");
    project.write("mine-1.2.dist-info/RECORD", "mine.py,,\n");
    for (profile, call, input, printed) in [
        ("whatwg/form-serialize", "urlencode(x)", r#"[["k", "~"], ["", ""]]"#, "'k=~&='"),
        ("whatwg/form-parse", "iter(parse_qsl(x))", "k=v&x", "[('k', 'v')]"),
        ("whatwg/decode-utf8", "unquote(x, errors='strict')", "%FF", "UnicodeDecodeError"),
        ("property/idempotent", "quote(x)", " ", "'%2520'"),
    ] {
        let flags = ["-p", profile, "--setup", "from mine import *", "--python", call, "--input", input];
        let (report, output) = report_and_output(&project, &flags);
        assert!(
            output.contains(printed) && report.contains("Seen with mine 1.2, python 3"),
            "{output}{report}"
        );
    }
}

#[test]
fn a_rust_program_prints_each_usual_type_of_result() {
    let project = Project::empty();
    project
        .write("Cargo.toml", "[package]\nname = 'mine'\nversion = '0.3.1'\nedition = '2021'\n[workspace]\n");
    project.write("src/lib.rs", "pub fn f(x: &str) -> String { x.into() }");
    let long = format!("é{}", "x".repeat(40));
    for (call, input, printed) in [
        ("f(x)", &*long, format!("{long:?}")),
        ("Ok::<_, ()>(f(x))", "a b", r#"Ok("a b")"#.into()),
        ("f(x).into_bytes().into_iter()", " ", "[32]".into()),
    ] {
        let flags = [
            "-p",
            "rfc3986/unreserved",
            "--crate=.",
            "--setup=use mine::f",
            "--rust",
            call,
            "--input",
            input,
        ];
        let (report, output) = report_and_output(&project, &flags);
        assert!(output.trim_end() == printed && report.contains("Seen with mine 0.3.1"), "{output}{report}");
    }
}

#[test]
fn a_subjects_text_stays_text() {
    let Some(project) = Project::with_markup() else { return };
    let report = project.check("issue", &[]).stdout;
    let is_markup = |event: &pulldown_cmark::Event| {
        use pulldown_cmark::Event::{Html, InlineHtml, Text};
        matches!(event, Html(_) | InlineHtml(_)) || matches!(event, Text(text) if &**text == "c")
    };
    assert!(report.contains(&MARKUP[..20]) && !report.contains("##[") && !report.contains('\u{1B}'));
    let events = pulldown_cmark::Parser::new_ext(&report, pulldown_cmark::Options::ENABLE_TABLES);
    assert_eq!(events.into_iter().find(is_markup), None);
}
