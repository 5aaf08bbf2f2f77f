//! A subject as users declare it. The flags and the keys of pctcheck.toml are the same.

mod code;

use std::path::{Path, PathBuf};
use std::time::Duration;

use pctcheck::inputs::dictionary;
use pctcheck::profile::{Pattern, Via};
use pctcheck::{Contract, Error, Profile, Result, Subject};
use pctcheck_subjects::Spec;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

pub use self::code::Code;

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", default, rename_all = "kebab-case")]
#[schemars(rename = "Declaration", !default)]
pub struct Declaration {
    /// The profile to judge by (see `pctcheck list profiles`)
    #[arg(long, short, value_name = "P")]
    pub profile: Option<String>,
    /// A legacy charset, for whatwg/special-query and the WHATWG form encoders
    #[arg(long, value_name = "LABEL")]
    pub charset: Option<String>,

    #[command(flatten)]
    #[serde(skip)]
    pub code: Code,
    /// Code that runs before the expression, such as imports
    #[arg(long, value_name = "CODE", requires = "code", help_heading = "Subject")]
    pub setup: Option<String>,
    /// The command that runs or builds it, such as .venv/bin/python or firefox
    #[arg(long, value_name = "COMMAND", requires = "code", help_heading = "Subject")]
    pub interpreter: Option<String>,
    /// A variable for its build and its run
    #[arg(long, value_name = "NAME=VALUE", requires = "code", help_heading = "Subject")]
    #[serde(deserialize_with = "variables")]
    #[schemars(with = "Option<Variables>")]
    pub env: Vec<String>,
    /// Where it runs, and what its code's paths are relative to
    #[arg(long, value_name = "DIR", requires = "code", help_heading = "Subject")]
    pub folder: Option<PathBuf>,
    /// For an http/ profile, the path and query with {} where the input goes, such as '/p/{}'
    #[arg(long, value_name = "TEMPLATE", requires = "code", help_heading = "Subject")]
    pub route: Option<String>,
    /// Give `x` as bytes, invalid UTF-8 too
    #[arg(long, requires = "code", help_heading = "Subject")]
    #[schemars(default)]
    pub bytes: bool,
    /// A file of words that it may treat specially: one on each line, as it is or in libFuzzer's syntax
    #[arg(long, value_name = "FILE", help_heading = "Subject")]
    pub dict: Option<PathBuf>,
    /// Seconds after which a short input counts as a hang [default: 3]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Subject")]
    pub timeout: Option<f64>,

    /// Further characters that it leaves raw
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, help_heading = "Its own contract")]
    pub keeps: Option<String>,
    /// Further characters that it escapes
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, help_heading = "Its own contract")]
    pub escapes: Option<String>,
    /// Characters whose escapes it does not decode
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, help_heading = "Its own contract")]
    pub leaves_escaped: Option<String>,
    /// Further characters whose escapes it decodes, such as '[!*]'
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = "Its own contract")]
    pub decodes: Option<Pattern>,
    /// It rejects each input in which this is found, such as '^$'
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = "Its own contract")]
    pub rejects: Option<Pattern>,
    /// The error classes that it rejects with; any other is a fault
    #[arg(long, value_name = "CLASS", value_delimiter = ',', help_heading = "Its own contract")]
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "Option<OneOrMany>")]
    pub rejects_with: Vec<String>,
    /// Characters that are structure to it; inputs with them are withheld
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, help_heading = "Its own contract")]
    pub structure: Option<String>,
    /// Characters that it trims, such as '\s'; inputs with them at an end are withheld
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = "Its own contract")]
    pub trims: Option<Pattern>,
    /// Names that it ignores, such as '__proto__|constructor'; they are withheld
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = "Its own contract")]
    pub ignores: Option<Pattern>,
    /// Its longest input, in bytes
    #[arg(long, value_name = "N", help_heading = "Its own contract")]
    pub max_length: Option<usize>,
    /// Its largest number of pairs
    #[arg(long, value_name = "N", help_heading = "Its own contract")]
    pub max_pairs: Option<usize>,
    /// It has one value for each name
    #[arg(long, help_heading = "Its own contract")]
    #[schemars(default)]
    pub unique_names: bool,
    /// The expression puts `x` in a whole URL: url-path, url-query or url-fragment. With whole-url, `x` and the answer are whole URLs
    #[arg(long, value_name = "PART", value_parser = via, help_heading = "Its own contract")]
    pub via: Option<Via>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl From<OneOrMany> for Vec<String> {
    fn from(given: OneOrMany) -> Self {
        match given {
            OneOrMany::One(one) => vec![one],
            OneOrMany::Many(many) => many,
        }
    }
}

pub fn one_or_many<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    OneOrMany::deserialize(input).map(Vec::from)
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a table of strings, or strings as NAME=VALUE")]
enum Variables {
    Table(std::collections::BTreeMap<String, String>),
    Assignments(OneOrMany),
}

fn variables<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Ok(match Variables::deserialize(input)? {
        Variables::Table(table) => table.iter().map(|(name, value)| format!("{name}={value}")).collect(),
        Variables::Assignments(assignments) => assignments.into(),
    })
}

/// `text` as a TOML string on one line.
pub fn basic_string(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

fn via(text: &str) -> Result<Via, serde::de::value::Error> {
    Via::deserialize(serde::de::value::StrDeserializer::new(&text.to_lowercase()))
}

fn seconds(text: &str) -> Result<f64, std::num::ParseFloatError> {
    text.trim_end_matches('s').parse()
}

impl Declaration {
    fn spec(&self, base: Option<&Path>) -> Result<Spec> {
        Ok(Spec {
            setup: self.setup.clone().unwrap_or_default(),
            bytes: self.bytes,
            interpreter: self.interpreter.clone(),
            env: self.env.clone(),
            route: self.route.clone(),
            folder: [base, self.folder.as_deref()]
                .into_iter()
                .flatten()
                .map(PathBuf::from)
                .reduce(|a, b| a.join(b)),
            ..self.code.spec()?
        })
    }

    /// Whether it says how to call a function.
    pub fn has_code(&self) -> bool {
        self.code.is_given()
    }

    /// The part that can also adjust a named subject.
    pub fn without_code(&self) -> Self {
        let (code, setup, bytes, interpreter, env, folder, route) = Default::default();
        Self { code, setup, bytes, interpreter, env, folder, route, ..self.clone() }
    }

    /// Its own keys, and those of `other` that it lacks. Variables add up.
    pub fn or(&self, other: &Self) -> Self {
        let mut table = other.table();
        table.extend(self.table());
        let keys: Self = table.try_into().expect("each key came from a declaration");
        Self { env: [&other.env[..], &self.env].concat(), ..keys }
    }

    /// The subject that it declares, judged by `fallback` if it names no profile.
    pub fn subject(
        &self,
        name: Option<&str>,
        folder: Option<&Path>,
        fallback: Option<&str>,
    ) -> Result<Subject> {
        let id = self.profile.as_deref().or(fallback).ok_or_else(|| {
            Error::new("it has no profile").hint("`pctcheck identify` names the nearest one")
        })?;
        let dict = self.dict.as_ref().map(|path| folder.map_or(path.clone(), |folder| folder.join(path)));
        Self { dict, ..self.clone() }.adjust(self.spec(folder)?.subject(name, Profile::named(id)?)?)
    }

    /// `subject` with the profile, contract, dictionary and timeout that are declared here in place of its own.
    pub fn adjust(&self, mut subject: Subject) -> Result<Subject> {
        if let Some(profile) = self.profile.as_deref().map(Profile::named).transpose()?
            && profile.id() != subject.profile.id()
        {
            if profile.hop().is_some() || subject.profile.hop().is_some() {
                return Err(Error::new(format!(
                    "it is set up for {}, and {} needs another setup",
                    subject.profile.id(),
                    profile.id()
                )));
            }
            // What a library declares about one profile's set says nothing about another's.
            subject.profile = profile.with_contract(subject.profile.contract().input_limits())?;
        }
        if let Some(label) = &self.charset {
            subject.profile = subject.profile.with_charset(label)?;
        }
        let own = subject.profile.contract().clone();
        let contract = Contract {
            keeps: self.keeps.clone().unwrap_or(own.keeps),
            escapes: self.escapes.clone().unwrap_or(own.escapes),
            leaves_escaped: self.leaves_escaped.clone().unwrap_or(own.leaves_escaped),
            rejects_with: if self.rejects_with.is_empty() {
                own.rejects_with
            } else {
                self.rejects_with.clone()
            },
            // No flag can hold the NUL that a C string cannot.
            structure: match &self.structure {
                Some(given) if own.structure == "\0" && !given.contains('\0') => format!("{given}\0"),
                given => given.clone().unwrap_or(own.structure),
            },
            decodes: self.decodes.clone().or(own.decodes),
            rejects: self.rejects.clone().or(own.rejects),
            trims: self.trims.clone().or(own.trims),
            ignores: self.ignores.clone().or(own.ignores),
            max_length: self.max_length.or(own.max_length),
            max_pairs: self.max_pairs.or(own.max_pairs),
            unique_names: self.unique_names || own.unique_names,
            via: self.via.or(own.via),
        };
        subject.profile = subject.profile.with_contract(contract)?;
        if let Some(path) = &self.dict {
            subject.dictionary = dictionary::read(path)?;
        }
        match self.timeout {
            Some(seconds @ 0.01..=3600.0) => subject.timeout = Duration::from_secs_f64(seconds),
            Some(seconds) => {
                return Err(Error::new(format!("a timeout is from 0.01 to 3600 seconds, not {seconds}")));
            }
            None => {}
        }
        Ok(subject)
    }

    /// Its section of pctcheck.toml.
    pub fn section(&self, name: &str) -> String {
        format!("[subjects.{}]\n{}", name.to_toml_key(), self.lines())
    }

    /// Its keys as TOML. Each string is on one line, where a change of line ends cannot alter it.
    pub fn lines(&self) -> String {
        fn written(value: &toml::Value) -> String {
            match value {
                toml::Value::String(text) => basic_string(text),
                toml::Value::Array(items) => {
                    format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", "))
                }
                other => other.to_string(),
            }
        }
        self.table().iter().map(|(key, value)| format!("{key} = {}\n", written(value))).collect()
    }

    /// The keys that are set.
    fn table(&self) -> toml::Table {
        struct Derived<'a>(&'a Declaration);
        impl Serialize for Derived<'_> {
            fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
                Declaration::serialize(self.0, output)
            }
        }
        let own = toml::Table::try_from(Derived(self)).expect("a declaration is a table");
        let first =
            ["profile", "charset"].into_iter().filter_map(|key| Some((key.into(), own.get(key)?.clone())));
        let mut table = toml::Table::from_iter(first.chain(self.code.entries()));
        table.extend(own);
        table.retain(|_, value| {
            value.as_bool() != Some(false) && value.as_array().is_none_or(|list| !list.is_empty())
        });
        table
    }

    /// The flags that declare the same.
    pub fn flags(&self) -> Vec<String> {
        fn flags(key: &str, value: &toml::Value) -> Vec<String> {
            match value {
                toml::Value::Boolean(_) => vec![format!("--{key}")],
                toml::Value::Array(items) => items.iter().flat_map(|item| flags(key, item)).collect(),
                toml::Value::String(text) => vec![format!("--{key}"), text.clone()],
                other => vec![format!("--{key}"), other.to_string()],
            }
        }
        self.table().iter().flat_map(|(key, value)| flags(key, value)).collect()
    }
}
