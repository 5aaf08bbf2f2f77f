//! What a worker returns of one task: a single file, of which nothing is trusted.

use std::collections::BTreeMap;
use std::path::Path;

use pctcheck::{Error, Result, Value, files};
use serde::{Deserialize, Serialize};

/// The largest finding or input, in bytes.
pub const MAX_ITEM_BYTES: usize = 1 << 20;
pub const MAX_ITEMS: usize = 20_000;

/// Files by their names.
pub type Items = BTreeMap<String, Value>;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parcel {
    pub version: u32,
    pub task: u32,
    /// How many cases each subject ran.
    pub cases: BTreeMap<String, u64>,
    pub findings: Items,
    pub corpus: Items,
}

/// The name of the file that holds the parcel of `task`.
pub fn file_name(task: impl std::fmt::Display) -> String {
    format!("parcel-{task}.json")
}

/// Whether `name` can only be a visible file directly inside a folder.
pub fn is_plain_name(name: &str) -> bool {
    (1..=250).contains(&name.len())
        && !name.starts_with('.')
        && !name.contains(|c: char| c.is_control() || c == '/' || c == '\\')
}

impl Parcel {
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let parcel: Self = files::parse_json(path, text)?;
        if parcel.findings.len() + parcel.corpus.len() > MAX_ITEMS {
            return Err(Error::new(format!("it holds more than {MAX_ITEMS} files")));
        }
        for (name, contents) in parcel.findings.iter().chain(&parcel.corpus) {
            if !is_plain_name(name) {
                return Err(Error::new(format!("{name:?} is not a plain file name")));
            }
            if contents.data().is_none_or(|data| data.len() > MAX_ITEM_BYTES) {
                return Err(Error::new(format!("{name:?} is not a file of at most {MAX_ITEM_BYTES} bytes")));
            }
        }
        Ok(parcel)
    }
}
