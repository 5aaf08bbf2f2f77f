//! pctcheck.toml, which names a project's subjects.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use pctcheck::files::{self, error_at, line_of};
use pctcheck::{Error, Result, Subject};
use pctcheck_subjects::RUNTIMES;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::json;
use toml::Spanned;

use crate::declaration::{Declaration, OneOrMany, one_or_many};

pub const FILE_NAME: &str = "pctcheck.toml";
/// Parsing TOML takes many times its size in memory.
const MAX_BYTES: usize = 4 << 20;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "pctcheck.toml")]
struct File {
    #[serde(rename = "version")]
    #[schemars(with = "Option<files::Version>")]
    _version: Option<u64>,
    /// The baseline's path, from this file.
    baseline: Option<PathBuf>,
    /// Files or folders of further vectors.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany")]
    vectors: Vec<String>,
    /// Keys for each subject that lacks them.
    defaults: Option<Declaration>,
    /// The same for the subjects whose names start with a group's name and a slash.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Declaration>")]
    groups: BTreeMap<Spanned<String>, Declaration>,
    /// The project's subjects, by name.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Declaration>")]
    subjects: BTreeMap<Spanned<String>, Declaration>,
}

/// The schema of the file, with the keys of each runtime.
pub fn schema() -> Schema {
    let mut schema = schemars::schema_for!(File);
    let many = schemars::schema_for!(OneOrMany).remove("anyOf");
    let subject = schema.pointer_mut("/$defs/Declaration").expect("the file has declarations");
    // It may have no runtime's key and inherit one, but never has two.
    let keys = Vec::from_iter(RUNTIMES.iter().map(|runtime| json!({"required": [runtime.about().key]})));
    subject["oneOf"] = keys.iter().cloned().chain([json!({"not": {"anyOf": keys}})]).collect();
    subject["additionalProperties"] = false.into();
    for about in RUNTIMES.iter().map(|runtime| runtime.about()) {
        subject["properties"][about.key] = json!({"description": about.help, "type": "string"});
        for setting in about.settings {
            subject["properties"][setting.key] = json!({"description": setting.help, "anyOf": many});
        }
    }
    schema
}

/// A subject of the project.
pub struct Declared {
    pub name: String,
    /// The line that names it.
    pub line: usize,
    /// Its own keys, and those that it inherits.
    pub declaration: Declaration,
}

/// A project's pctcheck.toml, with its paths resolved.
pub struct Config {
    pub path: PathBuf,
    /// The folder that its subjects run in.
    pub folder: PathBuf,
    pub baseline: Option<PathBuf>,
    pub vectors: Vec<PathBuf>,
    /// In the order of the file.
    pub subjects: Vec<Declared>,
    /// The keys for all subjects whose names have some start, the shortest start first.
    shared: Vec<(String, Declaration)>,
}

impl Config {
    /// The `given` file, or else the nearest one from the current folder upward.
    pub fn find(given: Option<&Path>) -> Result<Option<Self>> {
        let depth = env::current_dir().map_or(1, |folder| folder.ancestors().count());
        let nearest = || {
            (0..depth)
                .map(|up| Path::new(&"../".repeat(up)).join(FILE_NAME))
                .find(|path| files::is_present(path))
        };
        given
            .map(Into::into)
            .or_else(nearest)
            .map(|path| Self::parse(&path, &files::read(&path)?))
            .transpose()
    }

    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: Spanned<u64>,
        }
        if text.len() > MAX_BYTES {
            return Err(
                Error::new(format!("larger than the limit of {} MiB", MAX_BYTES >> 20)).at(path.display())
            );
        }
        // A checkout with CRLF must not change the strings that span lines.
        let text = &text.replace("\r\n", "\n");
        let line = |offset: usize| line_of(text.as_bytes(), offset);
        // The version goes first: a newer format's keys must not be reported as misspelt.
        if let Ok(Header { version }) = toml::from_str(text) {
            files::require_version(path, line(version.span().start), *version.get_ref())?;
        }
        let file: File = toml::from_str(text).map_err(|error| {
            error_at(path, line(error.span().map_or(0, |span| span.start)), error.message())
        })?;
        let base = path.parent().unwrap_or(Path::new(""));
        let mut config = Self {
            path: path.into(),
            folder: std::path::absolute(base.join(".")).map_err(|error| files::io_error(path, &error))?,
            baseline: file.baseline.map(|baseline| base.join(baseline)),
            vectors: file.vectors.iter().map(|vectors| base.join(vectors)).collect(),
            subjects: Vec::new(),
            shared: Vec::from_iter(file.defaults.map(|defaults| (String::new(), defaults))),
        };
        for (group, keys) in file.groups {
            let start = format!("{group}/");
            let first = file.subjects.range(Spanned::new(0..0, start.clone())..).next();
            if !first.is_some_and(|(name, _)| name.get_ref().starts_with(&start)) {
                return Err(error_at(
                    path,
                    line(group.span().start),
                    format!("the group `{group}` has no subject"),
                )
                .hint(format!("its subjects have names such as \"{start}encode\"")));
            }
            config.shared.push((start, keys));
        }
        let mut subjects: Vec<_> = file.subjects.into_iter().collect();
        subjects.sort_by_key(|(name, _)| name.span().start);
        let (mut counted, mut lines) = (0, 1);
        for (name, own) in subjects {
            let start = name.span().start;
            lines += line_of(&text.as_bytes()[counted..], start - counted) - 1;
            counted = start;
            let declaration = config.completed(name.get_ref(), own);
            config.subjects.push(Declared { name: name.into_inner(), line: lines, declaration });
        }
        Ok(config)
    }

    /// The keys of a subject with this `name`: its `own`, then those of its groups, then the defaults.
    pub fn completed(&self, name: &str, own: Declaration) -> Declaration {
        let inherited = self.shared.iter().rev().filter(|(start, _)| name.starts_with(start));
        inherited.fold(own, |nearer, (_, further)| nearer.or(further))
    }

    /// One of its subjects, judged by `fallback` if it names no profile.
    pub fn subject(&self, declared: &Declared, fallback: Option<&str>) -> Result<Subject> {
        let locate = |error: Error| {
            error.at(format_args!("{}:{}: subject `{}`", self.path.display(), declared.line, declared.name))
        };
        declared.declaration.subject(Some(&declared.name), Some(&self.folder), fallback).map_err(locate)
    }
}
