//! A fuzzing run's folder: findings as vectors, the corpus, and where to resume.
//!
//! Findings and corpus entries have the same names on any machine, so folders merge by copying.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::files::{self, FORMAT_VERSION, io_error};
use crate::finding::Finding;
use crate::profile::Role;
use crate::vectors::{self, Source, Vector, VectorFile};
use crate::{Result, Subject, Value};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::corpus::{MAX_ENTRIES, MAX_ENTROPY};

/// Where a subject's run goes on.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    pub seed: u64,
    /// The number of the next chunk of inputs.
    pub chunk: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct State {
    version: u32,
    subjects: BTreeMap<String, Position>,
}

/// Where a run keeps its results.
pub struct Folder {
    root: PathBuf,
    corpus_files: usize,
}

/// A name for a subject that is safe in any file system.
fn key(subject: &Subject) -> String {
    let words: Vec<_> =
        subject.name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let readable: String = words.join("-").to_lowercase().chars().take(40).collect();
    format!(
        "{readable}-{:08x}",
        xxh3_64(format!("{} {}", subject.name, subject.profile.id()).as_bytes()) as u32
    )
}

/// The files of `folder`, without the temporary ones that a killed run may leave.
fn finished_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| io_error(folder, &error))?;
    let visible = entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    Ok(paths)
}

impl Folder {
    /// Opens the folder at `root`, and creates it if need be.
    pub fn open(root: &Path) -> Result<Self> {
        let mut folder = Self { root: root.into(), corpus_files: 0 };
        folder.state()?;
        for part in [folder.findings(), folder.corpus()] {
            fs::create_dir_all(&part).map_err(|error| io_error(&part, &error))?;
        }
        folder.corpus_files = finished_files(&folder.corpus())?.len();
        Ok(folder)
    }

    /// The folder of its findings.
    pub fn findings(&self) -> PathBuf {
        self.root.join("findings")
    }

    fn corpus(&self) -> PathBuf {
        self.root.join("corpus")
    }

    fn state_file(&self) -> PathBuf {
        self.root.join("state.json")
    }

    fn state(&self) -> Result<State> {
        match files::read_if_present(&self.state_file())? {
            Some(text) => files::parse_json(&self.state_file(), &text),
            None => Ok(State { version: FORMAT_VERSION, subjects: BTreeMap::new() }),
        }
    }

    /// The right to go on from a subject's position while the result lives, unless another run has it.
    pub(super) fn claim(&self, subject: &Subject) -> Result<Option<fs::File>> {
        let path = self.root.join(format!(".{}.lock", key(subject)));
        let lock = fs::File::create(&path).map_err(|error| io_error(&path, &error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => Err(io_error(&path, &error)),
        }
    }

    pub(super) fn position(&self, subject: &Subject) -> Result<Option<Position>> {
        Ok(self.state()?.subjects.get(&key(subject)).copied())
    }

    /// Other runs may be saving their own subjects' positions meanwhile.
    pub(super) fn save_position(&self, subject: &Subject, position: Position) -> Result<()> {
        let _alone = files::lock(&self.state_file())?;
        let mut state = self.state()?;
        state.subjects.insert(key(subject), position);
        files::write_atomically(&self.state_file(), files::to_json(&state, 2))
    }

    pub(super) fn saved_vectors(&self) -> Result<Vec<Vector>> {
        Ok(vectors::load(&[self.findings()])?.vectors)
    }

    pub(super) fn save_finding(&self, subject: &Subject, finding: &Finding) -> Result<()> {
        let (profile, example) = (&subject.profile, &finding.example);
        let name = format!("{}--{}", key(subject), finding.cause);
        let (standard, section) = (profile.standard().citation().0, profile.definition().section);
        let source = if standard.is_empty() {
            ("pctcheck", profile.id())
        } else {
            (standard, section.trim_start_matches('§'))
        };
        let vector = Vector {
            id: format!("fuzz/{name}"),
            profile: profile.id().into(),
            charset: profile.charset().map(|charset| charset.name().into()),
            input: example.input.clone(),
            expected: if profile.role() == Role::Property {
                example.input.clone()
            } else {
                example.expected.clone()
            },
            allowed: Vec::new(),
            exhaustive: false,
            counterexample: Some(example.actual.clone())
                .filter(|actual| matches!(actual, Value::Text(_) | Value::Bytes(_))),
            level: finding.level,
            rule: None,
            kind: None,
            source: Source { name: source.0.into(), section: source.1.into() },
            why: format!("Found by fuzzing: a function {}.", finding.summary),
        };
        files::write_atomically(
            &self.findings().join(name + ".json"),
            VectorFile::new(vec![vector]).to_json(),
        )
    }

    /// The stored corpus. Any bytes are a valid entry, so one that a crash cut short does no harm.
    pub(super) fn entries(&self) -> Result<Vec<Vec<u8>>> {
        let read = |path: &PathBuf| {
            let mut entropy = Vec::new();
            let file =
                fs::File::open(path).and_then(|file| file.take(MAX_ENTROPY as u64).read_to_end(&mut entropy));
            file.map(|_| entropy).map_err(|error| io_error(path, &error))
        };
        finished_files(&self.corpus())?.iter().take(8 * MAX_ENTRIES).map(read).collect()
    }

    pub(super) fn save_entry(&mut self, entropy: &[u8]) -> Result<()> {
        if self.corpus_files >= 2 * MAX_ENTRIES {
            return Ok(());
        }
        self.corpus_files += 1;
        let path = self.corpus().join(format!("{:016x}", xxh3_64(entropy)));
        fs::write(&path, entropy).map_err(|error| io_error(&path, &error))
    }
}
