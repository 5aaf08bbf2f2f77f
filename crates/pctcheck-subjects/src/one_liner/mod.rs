//! Adapters made from one expression over `x`.

pub mod cargo;

use std::ffi::OsString;

use pctcheck::Result;
use pctcheck::subject::Launch;
use pctcheck::value::{ANSWER_SOURCE, Takes};

use crate::Spec;

fn launch(command: impl IntoIterator<Item = impl Into<OsString>>, spec: &Spec) -> Launch {
    Launch { folder: spec.folder.clone(), private_channel: true, ..Launch::new(command) }
}

/// Whether JavaScript `code` has an import statement.
pub fn has_imports(code: &str) -> bool {
    code.split(['\n', ';'])
        .filter_map(|statement| statement.trim_start().strip_prefix("import"))
        .any(|rest| rest.starts_with([' ', '{', '*', '"', '\'']) && !rest.trim_start().starts_with('('))
}

pub fn node(spec: &Spec) -> Launch {
    let adapter = include_str!("../../adapters/node.js").trim_end().trim_end_matches(';');
    let (setup, expression) = (&spec.setup, spec.expression());
    let awaits = if expression.contains("await") { "async " } else { "" };
    let serve = format!("pctcheckServe({awaits}(x) => (\n{expression}\n), {});", spec.bytes);
    // Only a module can have import statements, and only a script lets a one-liner be sloppy.
    if has_imports(setup) {
        let source = format!(
            "import {{ createRequire as pctcheckRequire }} from 'node:module';\n\
             globalThis.require = pctcheckRequire(process.cwd() + '/');\n\
             const pctcheckServe = (\n{adapter}\n)(globalThis.require);\n{setup}\n;{serve}"
        );
        return launch(["node", "--input-type=module", "--eval", &source], spec);
    }
    let source = format!("(async (pctcheckServe) => {{\n{setup}\n;{serve}\n}})((\n{adapter}\n)(require));");
    launch(["node", "--eval", &source], spec)
}

pub fn python(spec: &Spec) -> Launch {
    let strings = if spec.bytes { "bytes" } else { "codepoints" };
    launch(
        ["python3", "-c", include_str!("../../adapters/python.py"), strings, &spec.setup, spec.expression()],
        spec,
    )
}

/// What a Rust adapter calls its strings, the type of `x`, and how the adapter makes an `x` of its `input`.
pub fn rust_input(spec: &Spec, takes: Takes) -> (&'static str, &'static str, &'static str) {
    match (takes, spec.bytes) {
        (Takes::Pairs, _) => ("utf8", "&[(&str, &str)]", "&input.pairs()"),
        (Takes::Text, true) => ("bytes", "&[u8]", "input.bytes()"),
        (Takes::Text, false) => ("utf8", "&str", "input.text()"),
    }
}

pub fn rust(spec: &Spec, takes: Takes) -> Result<Launch> {
    let (_, parameter, _) = rust_input(spec, takes);
    let binary = rust_adapter(spec, takes)?.build().map_err(|error| {
        error.hint(format!("the expression is the body of a function whose `x` is a {parameter}"))
    })?;
    Ok(launch([binary], spec))
}

pub fn rust_adapter(spec: &Spec, takes: Takes) -> Result<cargo::Package> {
    let (strings, parameter, argument) = rust_input(spec, takes);
    let (setup, expression) = (spec.setup.trim(), spec.expression());
    let semicolon = if setup.is_empty() { "" } else { ";" };
    let main = format!(
        "#![allow(warnings)]\nmod adapter;\n#[path = \".\"]\nmod value {{\n    pub mod answer;\n}}\n\n\
         fn subject(x: {parameter}) -> value::answer::Value {{\n{setup}{semicolon}\nanswer!(\n{expression}\n)\n}}\n\n\
         fn main() {{\n    adapter::serve(\"{strings}\", |input| subject({argument}));\n}}\n"
    );
    let sources = [
        ("main.rs", &*main),
        ("adapter.rs", include_str!("../../adapters/rust.rs")),
        ("answer.rs", ANSWER_SOURCE),
    ];
    cargo::Project::of(spec)?.package(&sources)
}
