//! Vectors: written cases, built in or from a user's files.

mod text;
mod wpt;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

pub use pctcheck_vectors::{CORPUS_VERSION, SCHEMA};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use self::text::{Fields, FileText};
use crate::files::{self, FORMAT_VERSION};
use crate::value::{Strings, Takes, Value};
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
    #[serde(deserialize_with = "level_in_any_case")]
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

fn is_alike(listed: &Value, answer: &Value) -> bool {
    matches!((listed, answer), (Value::Error(_), Value::Error(_))) || listed == answer
}

fn yes() -> bool {
    true
}

fn known_profile<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let profile = Profile::named(&String::deserialize(input)?);
    let describe = |error: Error| format!("{} ({})", error.message, error.hint.unwrap_or_default());
    profile.map(|profile| profile.id().into()).map_err(|error| serde::de::Error::custom(describe(error)))
}

fn level_in_any_case<'de, D: Deserializer<'de>>(input: D) -> Result<Level, D::Error> {
    Level::deserialize(String::deserialize(input)?.to_ascii_lowercase().into_deserializer())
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
        std::iter::once(&self.expected).chain(&self.allowed).any(|listed| is_alike(listed, answer))
    }

    /// Whether the reference codec gives its expected answer.
    pub fn is_met_by_reference(&self) -> Result<bool> {
        let (strings, input) = self.case()?;
        Ok(is_alike(&self.expected, &self.full_profile()?.answer(&input, strings)))
    }

    /// The kind of strings that its answers hold for, and its input as the profile takes it.
    pub fn case(&self) -> Result<(Strings, Vec<u8>)> {
        let profile = self.full_profile()?;
        let covered = [Strings::Utf8, Strings::Utf16, Strings::Bytes].into_iter().find_map(|strings| {
            let input = strings.input(profile.takes(), &self.input)?;
            profile.covers(&input, strings).then_some((strings, input))
        });
        covered.ok_or_else(|| match profile.takes() {
            Takes::Pairs => Error::new("its input must be a list of pairs of text"),
            Takes::Text if self.input.data().is_none() => Error::new("its input must be text or bytes"),
            Takes::Text => Error::new(format!("its input is outside what {} judges", self.profile)),
        })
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
    /// The JSON Schema itself, which makes an export complete in one file.
    #[serde(rename = "schema", default, skip_serializing_if = "Option::is_none")]
    pub embedded_schema: Option<serde_json::Value>,
    /// The vectors.
    pub vectors: Vec<Vector>,
}

impl VectorFile {
    /// A file of these vectors.
    pub fn new(vectors: Vec<Vector>) -> Self {
        Self { schema: None, version: FORMAT_VERSION, corpus: None, embedded_schema: None, vectors }
    }

    /// A file of these built-in vectors, with their schema and the release of the corpus.
    pub fn export(vectors: Vec<Vector>) -> Self {
        let schema = serde_json::from_str(SCHEMA).expect("the tests lint the schema");
        Self { corpus: Some(CORPUS_VERSION.into()), embedded_schema: Some(schema), ..Self::new(vectors) }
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

impl Loaded {
    /// Takes the vector that `piece` of a file stands for, if it can be run, or counts the piece as left out.
    fn add(&mut self, file: FileText<'_>, piece: &RawValue, vector: Option<Vector>) -> Result<()> {
        let Some(vector) = vector else {
            self.left_out += 1;
            return Ok(());
        };
        if let Err(Error { message, hint }) = vector.case() {
            return Err(Error { hint, ..file.error(piece, format!("vector `{}`: {message}", vector.id)) });
        }
        self.vectors.push(vector);
        Ok(())
    }
}

/// Parses the text of the file at `path`: pctcheck's vectors, or data of web-platform-tests.
pub fn parse(path: &Path, text: &str) -> Result<Loaded> {
    let file = FileText { path, text };
    let whole: &RawValue = serde_json::from_str(text)
        .map_err(|error| files::json_error(path, 1, &error).hint("the file must be valid JSON"))?;
    if whole.get().starts_with('[') {
        return wpt::list(file, file.read(whole)?);
    }
    let fields: Fields<'_> = file.read(whole)?;
    if wpt::is_setters(&fields) {
        return wpt::setters(file, &fields);
    }
    let VectorFile { vectors, .. } = files::parse_json(path, text)?;
    let pieces: Vec<&RawValue> = file.read(fields["vectors"])?;
    let (mut loaded, mut ids) = (Loaded::default(), HashSet::new());
    for (vector, piece) in vectors.into_iter().zip(pieces) {
        if !ids.insert(vector.id.clone()) {
            return Err(file.error(piece, format!("vector `{}`: its id is used twice", vector.id)));
        }
        loaded.add(file, piece, Some(vector))?;
    }
    Ok(loaded)
}

/// Reads vector files, and those in folders.
pub fn load(paths: &[PathBuf]) -> Result<Loaded> {
    let mut all = Loaded::default();
    for given in paths {
        // A fuzzing run's folder keeps its vectors apart from its other files, and may have none.
        let findings = Some(given.join("findings")).filter(|findings| findings.is_dir());
        let found = if given.is_dir() {
            json_files(findings.as_ref().unwrap_or(given))?
        } else {
            vec![given.clone()]
        };
        if found.is_empty() && findings.is_none() && !given.ends_with("findings") {
            return Err(Error::new("this folder has no .json file").at(given.display()));
        }
        for path in found {
            let loaded = parse(&path, &files::read(&path)?)?;
            all.vectors.extend(loaded.vectors);
            all.left_out += loaded.left_out;
        }
    }
    Ok(all)
}

/// The `.json` files in and below `folder`, without the two that describe the built-in corpus.
fn json_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| files::io_error(folder, &error))?.flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        if name.starts_with('.') || ["schema.json", "rules.json"].contains(&&*name) {
            continue;
        }
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            paths.extend(json_files(&path)?);
        } else if name.ends_with(".json") {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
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
