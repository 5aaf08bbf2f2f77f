//! The campaign's folder: its state, and the union of what all tasks found.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

use pctcheck::files::{self, FORMAT_VERSION, io_error};
use pctcheck::{Error, Result};
use pctcheck_parsers::parcel::Parcel;
use serde::{Deserialize, Serialize};

pub const FINDINGS: &str = "findings";
pub const CORPUS: &str = "corpus";
/// Where findings go that changed code no longer shows.
const FIXED: &str = "fixed";
const STATE: &str = "campaign.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    version: u32,
    /// The name of its folder on workers, in hex.
    pub id: u32,
    pub seed: u64,
    /// What it fuzzes.
    targets: Vec<String>,
    /// How many tasks each round has that was begun. Tasks are numbered from 1, across rounds.
    rounds: Vec<u32>,
    /// The fingerprint of the code that it fuzzes.
    #[serde(default)]
    pub code: Option<String>,
    /// How many of the rounds fuzzed other code, and no longer count.
    #[serde(default)]
    outdated_rounds: usize,
    /// The hosts that may have shipped files.
    #[serde(default)]
    pub holders: BTreeSet<String>,
}

/// The record that a task's parcel is merged.
#[derive(Serialize, Deserialize)]
struct Receipt {
    version: u32,
    seed: u64,
    cases: BTreeMap<String, u64>,
    findings: Vec<String>,
}

pub struct Folder {
    pub path: PathBuf,
    pub state: State,
    _lock: File,
}

/// The seed of one task. Within a campaign no two are alike, even in the 32 bits that libFuzzer takes.
pub fn task_seed(campaign: u64, task: u32) -> u64 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    campaign.wrapping_mul(ODD).wrapping_add(task.into()).wrapping_mul(ODD)
}

/// The visible, regular files of a folder by their names. A folder that is not there has none.
pub fn list(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    if !folder.exists() {
        return Ok(BTreeMap::new());
    }
    let entries = fs::read_dir(folder).map_err(|error| io_error(folder, &error))?.flatten();
    let named = entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path())));
    Ok(named.filter(|(name, path)| !name.starts_with('.') && path.is_file()).collect())
}

pub fn total(cases: &BTreeMap<String, u64>) -> u64 {
    cases.values().fold(0, |sum, &count| sum.saturating_add(count))
}

pub fn create(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| io_error(folder, &error))
}

/// Writes `data`, unless the file holds something shorter or earlier in order.
pub fn keep_smaller(path: &Path, data: &[u8]) -> Result<()> {
    let stays = fs::read(path).is_ok_and(|old| (old.len(), &*old) <= (data.len(), data));
    if stays { Ok(()) } else { files::write_atomically(path, data) }
}

impl Folder {
    /// Begins a campaign in `path`, or resumes the one that is there.
    pub fn open(path: &Path, targets: Vec<String>, seed: Option<u64>) -> Result<Self> {
        create(path)?;
        let lock = File::create(path.join("campaign.lock")).map_err(|error| io_error(path, &error))?;
        lock.try_lock().map_err(|_| Error::new("another campaign is running here").at(path.display()))?;
        let file = path.join(STATE);
        let state = if let Some(text) = files::read_if_present(&file)? {
            files::parse_json(&file, &text)?
        } else {
            let (id, seed) = (fastrand::u32(..), seed.unwrap_or_else(|| fastrand::u32(..).into()));
            State { version: FORMAT_VERSION, id, seed, targets: targets.clone(), ..State::default() }
        };
        let other =
            |what: String| Error::new(what).at(path.display()).hint("choose another folder with --out");
        if state.targets != targets {
            return Err(other(format!("the campaign here fuzzes {}", state.targets.join(", "))));
        }
        if seed.is_some_and(|seed| seed != state.seed) {
            return Err(other(format!("the campaign here has the seed {}", state.seed)));
        }
        [FINDINGS, CORPUS].iter().try_for_each(|part| create(&path.join(part)))?;
        let folder = Self { path: path.into(), state, _lock: lock };
        folder.save()?;
        Ok(folder)
    }

    pub fn save(&self) -> Result<()> {
        files::write_atomically(&self.path.join(STATE), files::to_json(&self.state, 1))
    }

    /// The number of the first task of a round of today's code, counted from 0.
    fn first_task(&self, round: usize) -> u32 {
        let before = self.state.rounds.iter().take(self.state.outdated_rounds.saturating_add(round));
        before.fold(1, |sum, &count| sum.saturating_add(count))
    }

    /// The tasks of such a round, if it was begun.
    pub fn tasks(&self, round: usize) -> Option<Range<u32>> {
        let is_begun = self.state.outdated_rounds.saturating_add(round) < self.state.rounds.len();
        is_begun.then(|| self.first_task(round)..self.first_task(round + 1))
    }

    /// Makes the rounds begin anew, and sets aside the findings that are `fixed`. The corpus stays.
    pub fn start_over(&mut self, fixed: &[PathBuf]) -> Result<()> {
        for path in fixed {
            let aside = self.path.join(FIXED).join(self.state.rounds.len().to_string());
            create(&aside)?;
            fs::rename(path, aside.join(path.file_name().unwrap_or_default()))
                .map_err(|error| io_error(path, &error))?;
        }
        self.state.outdated_rounds = self.state.rounds.len();
        Ok(())
    }

    pub fn begin_round(&mut self, tasks: u32) -> Result<()> {
        self.state.rounds.push(tasks);
        self.save()
    }

    fn receipt(&self, task: u32) -> PathBuf {
        self.path.join(format!("tasks/{task}.json"))
    }

    pub fn is_done(&self, task: u32) -> bool {
        self.receipt(task).exists()
    }

    /// Adds a parcel's files, and returns the names of its new findings. Doing so again changes nothing, and
    /// the order of parcels does not matter, because of two files with one name the smaller stays.
    pub fn merge(&self, parcel: &Parcel) -> Result<Vec<String>> {
        let is_new = |name: &&String| !self.path.join(FINDINGS).join(name).exists();
        let new = parcel.findings.keys().filter(is_new).cloned().collect();
        for (part, items) in [(FINDINGS, &parcel.findings), (CORPUS, &parcel.corpus)] {
            for (name, contents) in items {
                keep_smaller(&self.path.join(part).join(name), contents.data().unwrap_or_default())?;
            }
        }
        // The receipt goes last: a controller that dies before it runs the task again.
        let receipt = Receipt {
            version: FORMAT_VERSION,
            seed: task_seed(self.state.seed, parcel.task),
            cases: parcel.cases.clone(),
            findings: parcel.findings.keys().cloned().collect(),
        };
        files::write_atomically(&self.receipt(parcel.task), files::to_json(&receipt, 2))?;
        Ok(new)
    }

    /// How many tasks of today's code are merged, and how many cases they ran of each subject.
    pub fn totals(&self) -> Result<(usize, BTreeMap<String, u64>)> {
        let mut receipts = list(&self.path.join("tasks"))?;
        receipts.retain(|name, _| {
            name.trim_end_matches(".json").parse().is_ok_and(|task: u32| task >= self.first_task(0))
        });
        let mut cases = BTreeMap::<_, u64>::new();
        for path in receipts.values() {
            for (subject, count) in files::parse_json::<Receipt>(path, &files::read(path)?)?.cases {
                let sum = cases.entry(subject).or_default();
                *sum = sum.saturating_add(count);
            }
        }
        Ok((receipts.len(), cases))
    }
}

#[cfg(test)]
mod tests {
    use pctcheck::Value;

    use super::*;

    #[test]
    fn merging_is_the_same_in_any_order_and_any_number_of_times() {
        let parcels = [(1, "longer"), (2, "short")].map(|(task, text)| {
            let findings = [("cause".into(), Value::Text(text.into()))].into();
            Parcel { task, cases: [("f".into(), 10)].into(), findings, ..Parcel::default() }
        });
        for order in [&[0, 1][..], &[1, 0], &[0, 1, 0, 0, 1]] {
            let out = tempfile::tempdir().unwrap();
            let folder = Folder::open(out.path(), Vec::new(), None).unwrap();
            let new: Vec<_> = order.iter().flat_map(|&at| folder.merge(&parcels[at]).unwrap()).collect();
            assert_eq!(new, ["cause"]);
            assert_eq!(fs::read(out.path().join("findings/cause")).unwrap(), b"short");
            assert_eq!(folder.totals().unwrap(), (2, [("f".into(), 20)].into()));
        }
    }
}
