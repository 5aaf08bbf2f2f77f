//! The pctcheck.toml that `init` writes.

use pctcheck::files::FORMAT_VERSION;
use pctcheck_parsers::declaration::{Code, Declaration, basic_string};

use super::{Codec, Package, setup};

const HEADING: &str = "\
# The functions that `pctcheck check` judges. Each profile is the nearest to what the function does:
# if its documentation promises another, change it. `pctcheck list profiles` shows them all.
";

pub fn config_text(package: &Package<'_>, codecs: &[Codec]) -> String {
    let shared = Declaration {
        interpreter: package.spec.interpreter.clone(),
        env: package.spec.env.clone(),
        ..Declaration::default()
    };
    let setup = match &setup(codecs.iter().map(|it| (&it.export, &it.shape)))[..] {
        lines @ [_, _, ..] => toml::Value::from(lines.join("\n") + "\n").to_string(),
        lines => toml::Value::from(lines.concat()).to_string(),
    };
    let section = |codec: &Codec| {
        let declaration = Declaration {
            profile: Some(codec.identity.profile.into()),
            code: Code::of(package.spec.runtime.about().key, &codec.shape.call.expression),
            via: codec.shape.via,
            ..Declaration::default()
        };
        let suggestions = codec.identity.suggestions.iter().map(|it| {
            format!(
                "# Only if its documentation promises it: {} = {}\n",
                it.key,
                basic_string(&it.characters)
            )
        });
        format!("\n{}{}", declaration.section(&codec.name), String::from_iter(suggestions))
    };
    format!(
        "{HEADING}version = {FORMAT_VERSION}\n\n# For every subject.\n[defaults]\nsetup = {setup}\n{}{}",
        shared.lines(),
        String::from_iter(codecs.iter().map(section))
    )
}
