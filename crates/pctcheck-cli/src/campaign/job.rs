//! What each task does, and the files that a worker needs for it.
//!
//! A user's text reaches a worker only inside `job.json`, so no shell and no replacement string ever sees it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use pctcheck::baseline::Baseline;
use pctcheck::files::{self, io_error};
use pctcheck::os::symlink;
use pctcheck::{Error, Result};
use serde::{Deserialize, Serialize};

use super::folder::create;
use crate::select::{Accepted, Selected, Selection};

pub const JOB: &str = "job.json";
pub const BASELINE: &str = "baseline.json";
pub const TARGET: &str = "target";
pub const DICTIONARY: &str = "dictionary";
pub const SEEDS: &str = "seeds";
const PROJECT: &str = "project";

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub version: u32,
    pub seed: u64,
    pub limits: Limits,
    pub fuzzer: Fuzzer,
    /// Where the fuzzer runs, from the campaign's folder on the worker.
    pub folder: PathBuf,
}

/// The limits of one task.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub seconds: Option<u64>,
    pub cases: Option<u64>,
    pub max_len: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fuzzer {
    /// `pctcheck fuzz`, with the arguments that select its subjects and the project's file.
    Subjects {
        arguments: Vec<String>,
        config: PathBuf,
    },
    Libfuzzer,
}

/// The arguments that make the same selection, but for `--config`.
fn selecting(selection: &Selection) -> Vec<String> {
    let name = selection.name.iter().map(|name| format!("--name={name}"));
    name.chain(selection.declaration.flags()).chain(["--".into()]).chain(selection.names.clone()).collect()
}

/// A folder that is copied to each worker. The user's files are links in it, which rsync follows.
pub struct Stage(pub PathBuf);

impl Stage {
    pub fn link(&self, name: impl AsRef<Path>, source: &Path) -> Result<()> {
        let link = self.0.join(name);
        create(link.parent().unwrap_or(&self.0))?;
        symlink(real(source)?, &link).map_err(|error| io_error(&link, &error))
    }

    pub fn write(&self, name: &str, value: &impl Serialize) -> Result<()> {
        files::write_atomically(&self.0.join(name), files::to_json(value, 2))
    }

    /// Stages `paths` as they lie to each other and to the current folder. Returns where each then is, and
    /// the current folder.
    pub fn project(&self, paths: &[PathBuf]) -> Result<(Vec<PathBuf>, PathBuf)> {
        let here = real(Path::new("."))?;
        let places = paths.iter().map(|path| place(path)).collect::<Result<Vec<_>>>()?;
        let root = here.ancestors().find(|root| places.iter().all(|place| place.starts_with(root)));
        let root = root.unwrap_or(Path::new("/"));
        let staged = |place: &Path| Path::new(PROJECT).join(place.strip_prefix(root).unwrap_or(place));
        let mut linked: Option<&Path> = None;
        // In order, what is inside a folder comes right after it. A link there would land in the user's files.
        for (place, path) in places.iter().zip(paths).collect::<BTreeMap<_, _>>() {
            if !linked.is_some_and(|folder| place.starts_with(folder)) {
                self.link(staged(place).components().collect::<PathBuf>(), path)?;
                linked = Some(place);
            }
        }
        create(&self.0.join(staged(&here)))?;
        Ok((places.iter().map(|place| staged(place)).collect(), staged(&here)))
    }

    /// Stages the subjects' project and baseline. Returns the fuzzer and its folder.
    pub fn subjects(
        &self,
        selection: &Selection,
        selected: &Selected,
        accepted: Option<&Accepted>,
        shipped: &[PathBuf],
    ) -> Result<(Fuzzer, PathBuf)> {
        let mut baseline = Baseline::default();
        let entries = selected.subjects.iter().filter_map(|subject| accepted?.entry(subject));
        let entries: BTreeMap<_, _> =
            entries.map(|entry| ((&entry.subject, &entry.profile), entry)).collect();
        baseline.subjects.extend(entries.into_values().cloned());
        self.write(BASELINE, &baseline)?;
        let own = selected.config.as_ref().map(|config| config.path.clone());
        let (places, folder) = self.project(&[own.as_slice(), shipped].concat())?;
        let config = if own.is_some() {
            places[0].clone()
        } else {
            // Or the worker would take one from a folder above.
            files::write_atomically(&self.0.join("empty.toml"), "")?;
            "empty.toml".into()
        };
        Ok((Fuzzer::Subjects { arguments: selecting(selection), config }, folder))
    }
}

pub fn real(path: &Path) -> Result<PathBuf> {
    fs::canonicalize(path).map_err(|error| io_error(path, &error))
}

/// Where `path` is. A link keeps its own name, which is the one that the subject uses.
fn place(path: &Path) -> Result<PathBuf> {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => Ok(real(&Path::new(".").join(parent))?.join(name)),
        _ => real(path),
    }
}

pub fn own_binary() -> Result<PathBuf> {
    env::current_exe().map_err(|error| Error::new(format!("cannot find pctcheck's own binary: {error}")))
}
