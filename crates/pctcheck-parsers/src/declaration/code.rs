//! The flags and keys that come from the registry of runtimes.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command};
use pctcheck::{Error, Result};
use pctcheck_subjects::{RUNTIMES, Spec};
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::{Declaration, one_or_many};

/// What is given for the key of a runtime, and for its settings.
#[derive(Debug, Clone, Default)]
pub struct Code {
    expressions: BTreeMap<&'static str, String>,
    settings: BTreeMap<&'static str, Vec<String>>,
}

fn runtime_keys() -> impl Iterator<Item = &'static str> {
    RUNTIMES.iter().map(|runtime| runtime.about().key)
}

fn setting_keys() -> impl Iterator<Item = &'static str> {
    RUNTIMES.iter().flat_map(|runtime| runtime.about().settings).map(|setting| setting.key)
}

impl Code {
    /// An `expression` for the runtime with this `key`.
    pub fn of(key: &'static str, expression: &str) -> Self {
        Self { expressions: [(key, expression.into())].into(), ..Self::default() }
    }

    pub fn is_given(&self) -> bool {
        !self.expressions.is_empty()
    }

    /// The one runtime that it names, with its code and settings.
    pub fn spec(&self) -> Result<Spec> {
        let [(key, code)] = Vec::from_iter(&self.expressions)[..] else {
            let keys = Vec::from_iter(runtime_keys()).join(", ");
            return Err(Error::new(format!("a subject needs exactly one of {keys}")));
        };
        for about in RUNTIMES.iter().map(|runtime| runtime.about()).filter(|about| about.key != *key) {
            if let Some(foreign) = about.settings.iter().find(|it| self.settings.contains_key(it.key)) {
                return Err(Error::new(format!("{} goes with {}, not with {key}", foreign.key, about.key)));
            }
        }
        Ok(Spec { settings: self.settings.clone(), ..Spec::new(pctcheck_subjects::runtime(key)?, code) })
    }

    /// Its keys in pctcheck.toml.
    pub fn entries(&self) -> impl Iterator<Item = (String, toml::Value)> {
        let expressions = self.expressions.iter().map(|(key, code)| (key.to_string(), code.clone().into()));
        expressions.chain(self.settings.iter().map(|(key, values)| (key.to_string(), values.clone().into())))
    }
}

impl clap::Args for Code {
    fn augment_args(command: Command) -> Command {
        let flag =
            |key, help| Arg::new(key).long(key).help(help).allow_hyphen_values(true).help_heading("Subject");
        let abouts = || RUNTIMES.iter().map(|runtime| runtime.about());
        let expressions = abouts().map(|about| {
            flag(about.key, about.help).value_name(if about.language.is_some() { "EXPR" } else { "COMMAND" })
        });
        let settings = abouts().flat_map(|about| {
            let settings = about.settings.iter();
            settings.map(move |it| {
                flag(it.key, it.help).value_name(it.value_name).action(ArgAction::Append).requires(about.key)
            })
        });
        command.args(expressions.chain(settings)).group(ArgGroup::new("code").args(runtime_keys()))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Code {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            expressions: runtime_keys()
                .filter_map(|key| Some((key, matches.get_one::<String>(key)?.clone())))
                .collect(),
            settings: setting_keys()
                .filter_map(|key| Some((key, matches.get_many(key)?.cloned().collect())))
                .collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|code| *self = code)
    }
}

// With serde's `flatten`, an error would lose its line and a misspelt key would pass. So the registry's keys are
// taken out of the table on its way to the derived code.
impl<'de> Deserialize<'de> for Declaration {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Section)
    }
}

struct Section;

impl<'de> Visitor<'de> for Section {
    type Value = Declaration;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table that describes a subject")
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Declaration, A::Error> {
        let mut code = Code::default();
        let rest =
            Declaration::deserialize(MapAccessDeserializer::new(OtherKeys { table, code: &mut code }))?;
        Ok(Declaration { code, ..rest })
    }
}

struct OtherKeys<'a, A> {
    table: A,
    code: &'a mut Code,
}

/// A key that a subject can have.
struct Key(&'static str);

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        static KEYS: OnceLock<Vec<String>> = OnceLock::new();
        let keys = KEYS.get_or_init(|| {
            let command = <Declaration as clap::Args>::augment_args(Command::new(""));
            command.get_arguments().filter_map(Arg::get_long).map(String::from).collect()
        });
        let name = String::deserialize(input)?;
        let unknown =
            || de::Error::custom(format!("unknown field `{name}`, expected one of `{}`", keys.join("`, `")));
        keys.iter().find(|key| **key == name).map(|key| Self(key)).ok_or_else(unknown)
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Strings(#[serde(deserialize_with = "one_or_many")] Vec<String>);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for OtherKeys<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(Key(key)) = self.table.next_key()? {
            if runtime_keys().any(|own| own == key) {
                self.code.expressions.insert(key, self.table.next_value()?);
            } else if setting_keys().any(|own| own == key) {
                let Strings(values) = self.table.next_value()?;
                self.code.settings.extend((!values.is_empty()).then_some((key, values)));
            } else {
                return seed.deserialize(StrDeserializer::new(key)).map(Some);
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.table.next_value_seed(seed)
    }
}
