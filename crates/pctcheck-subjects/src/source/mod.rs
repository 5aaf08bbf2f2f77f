//! Programs for a bug report, which make a one-liner's call without pctcheck. The scripts here name its libraries.

mod literal;

use pctcheck::subject::Program;
use pctcheck::{Profile, Value};

use self::literal::Syntax;
use crate::runtimes::{node, rust};
use crate::{Spec, cargo};

/// Ways to make a Rust `answer` into something whose `Debug` form shows its content, the most telling first.
const RUST_VIEWS: &[&str] = &[
    "ToString::to_string(&answer)",
    "Result::map(answer, |it| it.to_string())",
    "Option::map(answer, |it| it.to_string())",
    "Result::map(answer, Vec::from_iter)",
    "Option::map(answer, Vec::from_iter)",
    "Vec::from_iter(answer)",
    "answer",
];

fn joined(lines: &[String]) -> String {
    lines
        .iter()
        .map(|line| line.trim_matches('\n'))
        .filter(|line| !line.trim().is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn javascript(spec: &Spec, profile: &Profile, input: &Value) -> Program {
    let is_module = node::has_imports(&spec.setup) || spec.setup.contains("await");
    let mut lines = Vec::new();
    if is_module && [&*spec.setup, spec.expression()].iter().any(|code| code.contains("require")) {
        lines.push("import { createRequire } from \"node:module\";".into());
        lines.push("const require = createRequire(import.meta.url);".into());
    }
    let call = format!("await ({})", ended(spec.expression(), "//"));
    lines.extend([
        statement(&spec.setup),
        "(async () => {".into(),
        format!("  let x = {};", literal::of(input, Syntax::JavaScript, spec.bytes)),
        if profile.applies_twice() { format!("  x = {call};") } else { String::new() },
        format!("  console.dir({call}, {{ maxArrayLength: null, maxStringLength: null }});"),
        "})();".into(),
    ]);
    Program { language: if is_module { "mjs" } else { "cjs" }, text: joined(&lines) }
}

pub fn python(spec: &Spec, profile: &Profile, input: &Value) -> Program {
    let call = format!("({})", ended(spec.expression(), "#"));
    let lines = [
        spec.setup.clone(),
        format!("x = {}", literal::of(input, Syntax::Python, spec.bytes)),
        if profile.applies_twice() { format!("x = {call}") } else { String::new() },
        format!("answer = {call}"),
        "print(ascii(list(answer) if hasattr(answer, \"__next__\") else answer))".into(),
    ];
    Program { language: "python", text: joined(&lines) }
}

/// A result's type is not known here, so the compiler picks how to print it.
pub fn rust(spec: &Spec, profile: &Profile, input: &Value) -> Option<Program> {
    let (_, parameter, _) = rust::input(spec, profile.takes());
    let expression = ended(spec.expression(), "//");
    let lines = |view: &str, input: &str| {
        let again = format!("    let x: {parameter} = &({expression}).to_string();");
        vec![
            "fn main() {".into(),
            format!("    let x: {parameter} = {input};"),
            format!("    {}", statement(&spec.setup)),
            if profile.applies_twice() { again } else { String::new() },
            format!("    let answer = {expression};"),
            format!("    println!(\"{{:?}}\", {view});"),
            "}".into(),
        ]
    };
    let project = cargo::Project::of(spec).ok()?;
    // With one input for all findings, they share each view's package in the cache.
    let compiles = |view: &&&str| {
        let main = joined(&lines(view, "Default::default()"));
        project.package(&[("main.rs", &main)]).and_then(|package| package.build()).is_ok()
    };
    let lines = lines(RUST_VIEWS.iter().find(compiles)?, &literal::of(input, Syntax::Rust, spec.bytes));
    Some(Program { language: "rust", text: joined(&lines) })
}

/// `code` with a line end after it, if a `comment` in it could swallow what follows.
fn ended(code: &str, comment: &str) -> String {
    format!("{code}{}", if code.contains(comment) { "\n" } else { "" })
}

/// JavaScript or Rust `code` with the semicolon that parts it from what follows.
fn statement(code: &str) -> String {
    match code.trim().trim_end_matches(';') {
        "" => String::new(),
        code => ended(code, "//") + ";",
    }
}
