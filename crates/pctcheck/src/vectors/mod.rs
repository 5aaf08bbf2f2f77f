//! Vectors: written cases, built in or from a user's files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

pub use pctcheck_vectors::{CORPUS_VERSION, SCHEMA};
use serde::{Deserialize, Deserializer, Serialize};

use crate::files::{self, FORMAT_VERSION};
use crate::value::{Takes, Value};
use crate::{Error, Level, Profile, Result};

/// One written case.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vector {
    /// Its permanent id.
    pub id: String,
    /// The id of its profile.
    #[serde(deserialize_with = "known_profile")]
    pub profile: String,
    /// The legacy charset that it is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub charset: Option<String>,
    /// What the function is given.
    pub input: Value,
    /// The canonical answer.
    pub expected: Value,
    /// Other right answers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed: Vec<Value>,
    /// Whether the profile allows no answers beyond those.
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub exhaustive: bool,
    /// A realistic wrong answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Value>,
    /// How firm the rule is.
    pub level: Level,
    /// The id of the rule that it tests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The kind of shipped bug that it catches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Where the expected answer comes from.
    pub source: Source,
    /// Why it matters.
    pub why: String,
}

/// A citation.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// The document.
    pub name: String,
    /// The place in it.
    pub section: String,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.section.starts_with(|c: char| c.is_ascii_digit()) { "§" } else { "" };
        write!(f, "{} {sign}{}", self.name, self.section)
    }
}

fn yes() -> bool {
    true
}

fn known_profile<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let profile = Profile::named(&String::deserialize(input)?);
    let describe = |error: Error| format!("{} ({})", error.message, error.hint.unwrap_or_default());
    profile.map(|profile| profile.id().into()).map_err(|error| serde::de::Error::custom(describe(error)))
}

impl Vector {
    /// The profile that it is for, in its charset.
    pub fn full_profile(&self) -> Result<Profile> {
        let profile = Profile::named(&self.profile)?;
        self.charset.iter().try_fold(profile, |profile, label| profile.with_charset(label))
    }

    /// Whether it is for this profile and charset.
    pub fn applies_to(&self, profile: &Profile) -> bool {
        self.profile == profile.id()
            && self.full_profile().is_ok_and(|own| own.charset() == profile.charset())
    }

    /// Whether it lists `answer`. Any rejection counts as any other.
    pub fn accepts(&self, answer: &Value) -> bool {
        let same = |listed: &Value| {
            matches!((listed, answer), (Value::Error(_), Value::Error(_))) || listed == answer
        };
        same(&self.expected) || self.allowed.iter().any(same)
    }

    fn validate(&self) -> Result<()> {
        match self.full_profile()?.takes() {
            Takes::Text if self.input.data().is_none() => Err(Error::new("its input must be text or bytes")),
            Takes::Pairs if self.input.as_pairs().is_none() => {
                Err(Error::new("its input must be a list of pairs"))
            }
            _ => Ok(()),
        }
    }
}

/// A vector file.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VectorFile {
    /// Where its JSON Schema is.
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// The format version.
    pub version: u32,
    /// The release of the corpus that it was exported from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corpus: Option<String>,
    /// The vectors.
    pub vectors: Vec<Vector>,
}

impl VectorFile {
    /// A file of these vectors.
    pub fn new(vectors: Vec<Vector>) -> Self {
        Self { schema: None, version: FORMAT_VERSION, corpus: None, vectors }
    }

    /// Its JSON, one vector to a line.
    pub fn to_json(&self) -> String {
        files::to_json(self, 2)
    }
}

/// The vectors of a user's files.
#[derive(Debug, Default)]
pub struct Loaded {
    /// The vectors.
    pub vectors: Vec<Vector>,
    /// How many cases of other suites' files are about something else.
    pub left_out: usize,
}

/// Parses the text of the vector file at `path`.
pub fn parse(path: &Path, text: &str) -> Result<Loaded> {
    let file: VectorFile = files::parse_json(path, text)?;
    let mut seen = HashMap::new();
    for vector in &file.vectors {
        let twice = seen.insert(&vector.id, ()).map(|()| Error::new("its id is used twice"));
        if let Some(error) = twice.or(vector.validate().err()) {
            let quoted = serde_json::Value::from(&*vector.id).to_string();
            let line = files::line_of(text.as_bytes(), text.rfind(&quoted).unwrap_or(0));
            return Err(error.at(format_args!("{}:{line}: vector {quoted}", path.display())));
        }
    }
    Ok(Loaded { vectors: file.vectors, left_out: 0 })
}

/// Reads vector files, and the `.json` files in folders.
pub fn load(paths: &[PathBuf]) -> Result<Loaded> {
    let mut all = Loaded::default();
    for path in paths {
        let loaded =
            if path.is_dir() { load(&json_files(path)?)? } else { parse(path, &files::read(path)?)? };
        all.vectors.extend(loaded.vectors);
        all.left_out += loaded.left_out;
    }
    Ok(all)
}

fn json_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|error| files::io_error(folder, &error))?;
    paths.retain(|path| {
        path.is_file() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"))
    });
    paths.sort();
    if paths.is_empty() {
        Err(Error::new("this folder has no .json file").at(folder.display()))
    } else {
        Ok(paths)
    }
}

fn embedded(wanted: impl Fn(&str) -> bool) -> Vec<Vector> {
    let files = pctcheck_vectors::FILES.iter().filter(|(profile, _)| wanted(profile));
    files
        .flat_map(|(name, text)| parse(Path::new(name), text).expect("the tests lint these files").vectors)
        .collect()
}

/// Every built-in vector.
pub fn builtin() -> Vec<Vector> {
    embedded(|_| true)
}

/// The built-in vectors of one profile.
pub fn builtin_for(profile: &str) -> Vec<Vector> {
    embedded(|own| own == profile)
}
