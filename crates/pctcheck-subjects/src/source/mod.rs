//! What a bug report needs of a one-liner: the libraries that it calls, and a program that calls it.

mod literal;

use pctcheck::subject::{Launch, Program, Source, build};
use pctcheck::{Profile, Value};

use self::literal::Syntax;
use crate::Spec;
use crate::one_liner::{self, cargo};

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

impl Source for Spec {
    fn libraries(&self, profile: &Profile) -> Vec<String> {
        let code = format!("{}\n{}", self.setup, self.expression());
        let lines = |command: [&str; 5]| {
            let output = build::run(&Launch { folder: self.folder.clone(), ..Launch::new(command) })?;
            Ok(output.lines().map(String::from).collect())
        };
        let found = match self.given().first() {
            Some(("node", _)) => lines(["node", "--eval", include_str!("libraries.js"), "--", &code]),
            Some(("python", _)) => {
                lines(["python3", "-c", include_str!("libraries.py"), &self.setup, self.expression()])
            }
            Some(("rust", _)) => {
                one_liner::rust_adapter(self, profile.takes()).and_then(|package| package.dependencies())
            }
            _ => Ok(Vec::new()),
        };
        found.unwrap_or_default()
    }

    fn literals(&self, profile: &Profile) -> Vec<String> {
        crate::literals::of(self, profile)
    }

    fn program(&self, profile: &Profile, input: &Value) -> Option<Program> {
        let (language, lines) = match self.given().first()?.0 {
            "node" => self.javascript(profile, input),
            "python" => ("python", self.python(profile, input)),
            "rust" => ("rust", self.rust(profile, input)?),
            _ => return None,
        };
        Some(Program { language, text: joined(&lines) })
    }
}

fn joined(lines: &[String]) -> String {
    lines
        .iter()
        .map(|line| line.trim_matches('\n'))
        .filter(|line| !line.trim().is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

impl Spec {
    fn javascript(&self, profile: &Profile, input: &Value) -> (&'static str, Vec<String>) {
        let is_module = one_liner::has_imports(&self.setup) || self.setup.contains("await");
        let mut lines = Vec::new();
        if is_module && [&*self.setup, self.expression()].iter().any(|code| code.contains("require")) {
            lines.push("import { createRequire } from \"node:module\";".into());
            lines.push("const require = createRequire(import.meta.url);".into());
        }
        let call = format!("await ({})", ended(self.expression(), "//"));
        lines.extend([
            statement(&self.setup),
            "(async () => {".into(),
            format!("  let x = {};", literal::of(input, Syntax::JavaScript, self.bytes)),
            if profile.applies_twice() { format!("  x = {call};") } else { String::new() },
            format!("  console.dir({call}, {{ maxArrayLength: null, maxStringLength: null }});"),
            "})();".into(),
        ]);
        (if is_module { "mjs" } else { "cjs" }, lines)
    }

    fn python(&self, profile: &Profile, input: &Value) -> Vec<String> {
        let call = format!("({})", ended(self.expression(), "#"));
        vec![
            self.setup.clone(),
            format!("x = {}", literal::of(input, Syntax::Python, self.bytes)),
            if profile.applies_twice() { format!("x = {call}") } else { String::new() },
            format!("answer = {call}"),
            "print(ascii(list(answer) if hasattr(answer, \"__next__\") else answer))".into(),
        ]
    }

    /// A result's type is not known here, so the compiler picks how to print it.
    fn rust(&self, profile: &Profile, input: &Value) -> Option<Vec<String>> {
        let (_, parameter, _) = one_liner::rust_input(self, profile.takes());
        let expression = ended(self.expression(), "//");
        let lines = |view: &str, input: &str| {
            let again = format!("    let x: {parameter} = &({expression}).to_string();");
            vec![
                "fn main() {".into(),
                format!("    let x: {parameter} = {input};"),
                format!("    {}", statement(&self.setup)),
                if profile.applies_twice() { again } else { String::new() },
                format!("    let answer = {expression};"),
                format!("    println!(\"{{:?}}\", {view});"),
                "}".into(),
            ]
        };
        let project = cargo::Project::of(self).ok()?;
        // With one input for all findings, they share each view's package in the cache.
        let compiles = |view: &&&str| {
            let main = joined(&lines(view, "Default::default()"));
            project.package(&[("main.rs", &main)]).and_then(|package| package.build()).is_ok()
        };
        Some(lines(RUST_VIEWS.iter().find(compiles)?, &literal::of(input, Syntax::Rust, self.bytes)))
    }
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
