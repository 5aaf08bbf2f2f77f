//! Rust. A mistake in it panics, so an error that a function returns is always meant.

use pctcheck::subject::{Channel, Launch, Program};
use pctcheck::value::{ANSWER_SOURCE, Takes};
use pctcheck::{Language, Profile, Result, Value};

use crate::{About, Runtime, Setting, Spec, cargo, literals, source};

pub struct Rust;

impl Runtime for Rust {
    fn about(&self) -> &'static About {
        &About {
            key: "rust",
            help: "A Rust expression over `x`, a &str",
            programs: &["cargo"],
            settings: &[
                Setting {
                    key: "crate",
                    value_name: "SPEC",
                    help: "A crate for --rust: a path, or name@version",
                },
                Setting { key: "features", value_name: "LIST", help: "Features of the first crate" },
            ],
            language: Some(&Language { names: &["rust"], ..Language::PLAIN }),
        }
    }

    fn launch(&self, spec: &Spec, takes: Takes) -> Result<Launch> {
        let (_, parameter, _) = input(spec, takes);
        let binary = package(spec, takes)?.build().map_err(|error| {
            error.hint(format!("the expression is the body of a function whose `x` is a {parameter}"))
        })?;
        Ok(Launch { channel: Channel::Private, ..spec.built(binary)? })
    }

    fn libraries(&self, spec: &Spec, profile: &Profile) -> Result<Vec<String>> {
        package(spec, profile.takes())?.dependencies()
    }

    fn literals(&self, spec: &Spec, profile: &Profile) -> Vec<String> {
        literals::of_rust(spec, profile)
    }

    fn program(&self, spec: &Spec, profile: &Profile, input: &Value) -> Option<Program> {
        source::rust(spec, profile, input)
    }
}

/// What the adapter calls its strings, the type of `x`, and how the adapter makes an `x` of its `input`.
pub fn input(spec: &Spec, takes: Takes) -> (&'static str, &'static str, &'static str) {
    match (takes, spec.bytes) {
        (Takes::Pairs, _) => ("utf8", "&[(&str, &str)]", "&input.pairs()"),
        (Takes::Text, true) => ("bytes", "&[u8]", "input.bytes()"),
        (Takes::Text, false) => ("utf8", "&str", "input.text()"),
    }
}

pub fn package(spec: &Spec, takes: Takes) -> Result<cargo::Package> {
    let (strings, parameter, argument) = input(spec, takes);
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
