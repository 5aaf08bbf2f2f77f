//! Adapters made from one expression over `x`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Launch, Spec, build};
use crate::value::Takes;
use crate::{Error, Result};

fn launch(command: impl IntoIterator<Item = impl Into<OsString>>, spec: &Spec) -> Launch {
    Launch { folder: spec.folder.clone(), private_channel: true, ..Launch::new(command) }
}

pub fn node(expression: &str, spec: &Spec) -> Launch {
    let adapter = include_str!("../../adapters/node.js").trim_end().trim_end_matches(';');
    let setup = &spec.setup;
    let awaits = if expression.contains("await") { "async " } else { "" };
    let serve = format!("pctcheckServe({awaits}(x) => (\n{expression}\n), {});", spec.bytes);
    // Only a module can have import statements, and only a script lets a one-liner be sloppy.
    let imports = setup
        .split(['\n', ';'])
        .filter_map(|statement| statement.trim_start().strip_prefix("import"))
        .any(|rest| rest.starts_with([' ', '{', '*', '"', '\'']) && !rest.trim_start().starts_with('('));
    if imports {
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

pub fn python(expression: &str, spec: &Spec) -> Launch {
    let strings = if spec.bytes { "bytes" } else { "codepoints" };
    launch(
        ["python3", "-c", include_str!("../../adapters/python.py"), strings, &spec.setup, expression],
        spec,
    )
}

pub fn rust(expression: &str, spec: &Spec, takes: Takes) -> Result<Launch> {
    let (strings, parameter, argument) = match (takes, spec.bytes) {
        (Takes::Pairs, _) => ("utf8", "&[(&str, &str)]", "&input.pairs()"),
        (Takes::Text, true) => ("bytes", "&[u8]", "input.bytes()"),
        (Takes::Text, false) => ("utf8", "&str", "input.text()"),
    };
    let setup = spec.setup.trim();
    let semicolon = if setup.is_empty() { "" } else { ";" };
    let main = format!(
        "#![allow(warnings)]\nmod adapter;\n#[path = \".\"]\nmod value {{\n    pub mod answer;\n}}\n\n\
         fn subject(x: {parameter}) -> value::answer::Value {{\n{setup}{semicolon}\nanswer!(\n{expression}\n)\n}}\n\n\
         fn main() {{\n    adapter::serve(\"{strings}\", |input| subject({argument}));\n}}\n"
    );
    let base = spec.folder.as_deref().unwrap_or(Path::new("."));
    let dependencies =
        spec.crates.iter().map(|given| Dependency::parse(given, base)).collect::<Result<Vec<_>>>()?;
    let key = format!("{dependencies:?}{:?}{main}", spec.features);
    // Projects share one target folder, so that a crate is compiled once. Their binaries need distinct names.
    let name = format!("adapter-{:016x}", xxhash_rust::xxh3::xxh3_64(key.as_bytes()));
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2021\"\n\n[[bin]]\nname = \"{name}\"\npath = \"main.rs\"\n\n[workspace]\n"
    );
    let files = [
        ("Cargo.toml", &*manifest),
        ("main.rs", &*main),
        ("adapter.rs", include_str!("../../adapters/rust.rs")),
        ("answer.rs", include_str!("../value/answer.rs")),
    ];
    let project = build::cached("rust", &key, &files, |project| {
        dependencies.iter().enumerate().try_for_each(|(index, dependency)| {
            dependency.add_to(project, if index == 0 { &spec.features } else { &[] })
        })
    })?;
    // Built every time, because a crate at a path may have changed.
    let target = build::cache_root()?.join("rust-target");
    cargo(&project, ["build".into(), "--release".into(), "--target-dir".into(), target.clone().into()])
        .map_err(|error| {
            error.hint(format!("the expression is the body of a function whose `x` is a {parameter}"))
        })?;
    Ok(launch([target.join("release").join(name)], spec))
}

fn cargo(project: &Path, arguments: impl IntoIterator<Item = OsString>) -> Result<()> {
    let command = ["cargo", "--quiet", "--color=never"].map(OsString::from).into_iter().chain(arguments);
    build::run(&Launch { folder: Some(project.into()), ..Launch::new(command) }).map(drop)
}

#[derive(Debug)]
enum Dependency {
    Path(PathBuf),
    Registry { name: String, version: Option<String> },
}

impl Dependency {
    fn parse(given: &str, base: &Path) -> Result<Self> {
        let path = base.join(given);
        if path.join("Cargo.toml").is_file() {
            return path
                .canonicalize()
                .map(Self::Path)
                .map_err(|error| crate::files::io_error(&path, &error));
        }
        let (name, version) =
            given.split_once('@').map_or((given, None), |(name, version)| (name, Some(version)));
        if !name.starts_with(char::is_alphabetic) || name.contains(['/', '\\', '.']) {
            return Err(Error::new(format!("{} has no Cargo.toml", path.display()))
                .hint("a crate is the folder of a package, or name@version"));
        }
        Ok(Self::Registry {
            name: name.into(),
            version: version.map(|version| version.trim_start_matches('=').into()),
        })
    }

    fn add_to(&self, project: &Path, features: &[String]) -> Result<()> {
        let source: OsString = match self {
            Self::Path(path) => ["--path=".as_ref(), path.as_os_str()].into_iter().collect(),
            Self::Registry { name, version: Some(version) } => format!("{name}@{version}").into(),
            Self::Registry { name, version: None } => name.into(),
        };
        let features = features.iter().map(|feature| format!("--features={feature}").into());
        cargo(project, ["add".into(), source].into_iter().chain(features))?;
        match self {
            // Unlike an `=` requirement, this also reaches a release that was yanked for its bug.
            Self::Registry { name, version: Some(version) } => {
                cargo(project, ["update".into(), name.into(), format!("--precise={version}").into()])
            }
            _ => Ok(()),
        }
    }
}
