//! What each task does, and the files that a worker needs for it.
//!
//! A user's text reaches a worker only inside `job.json`, so no shell and no replacement string ever sees it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use pctcheck::baseline::Baseline;
use pctcheck::files::io_error;
use pctcheck::{Error, Result};
use serde::{Deserialize, Serialize};

use super::stage::Stage;
use crate::accepted::Accepted;
use crate::select::{Selected, Selection};

pub const JOB: &str = "job.json";
pub const BASELINE: &str = "baseline.json";
pub const TARGET: &str = "target";
pub const DICTIONARY: &str = "dictionary";
pub const SEEDS: &str = "seeds";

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

/// Stages the subjects' project and baseline. Returns the fuzzer and its folder.
pub fn stage_subjects(
    stage: &mut Stage,
    selection: &Selection,
    selected: &Selected,
    accepted: Option<&Accepted<'_>>,
    shipped: &[PathBuf],
) -> Result<(Fuzzer, PathBuf)> {
    let mut baseline = Baseline::default();
    let entries = selected.subjects.iter().filter_map(|subject| accepted?.entry(subject));
    let entries: BTreeMap<_, _> = entries.map(|entry| ((&entry.subject, &entry.profile), entry)).collect();
    baseline.subjects.extend(entries.into_values().cloned());
    stage.write_json(BASELINE, &baseline)?;
    let own = selected.config.as_ref().map(|config| config.path.clone());
    let declared = selected.config.iter().flat_map(|config| {
        config.subjects.iter().filter_map(|it| Some(config.folder.join(it.declaration.dict.as_ref()?)))
    });
    let dictionaries = Vec::from_iter(declared.chain(selection.declaration.dict.clone()));
    let (places, folder) = stage.project(&[own.as_slice(), shipped, &dictionaries].concat())?;
    let config = if own.is_some() {
        places[0].clone()
    } else {
        // Or the worker would take one from a folder above.
        stage.write("empty.toml", "")?;
        "empty.toml".into()
    };
    let mut selection = selection.clone();
    if let (Some(dictionary), Some(place)) = (&mut selection.declaration.dict, places.last()) {
        *dictionary = pathdiff::diff_paths(place, &folder).unwrap_or_default();
    }
    let arguments = selecting(&selection);
    arguments
        .iter()
        .chain(selected.subjects.iter().map(|subject| &subject.version))
        .for_each(|part| stage.note(part));
    Ok((Fuzzer::Subjects { arguments, config }, folder))
}

pub fn real(path: &Path) -> Result<PathBuf> {
    fs::canonicalize(path).map_err(|error| io_error(path, &error))
}

pub fn own_binary() -> Result<PathBuf> {
    env::current_exe().map_err(|error| Error::new(format!("cannot find pctcheck's own binary: {error}")))
}
