//! Reading and writing users' files: one place for limits, format versions and atomic replacement.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use crate::json_layout::{to_json, write_json};
use crate::{Error, Result};

/// The format version of every file that this release writes.
pub const FORMAT_VERSION: u32 = 1;

/// The `version` of a document that is written.
#[derive(Debug, Default, Clone, Copy)]
pub struct Version;

impl serde::Serialize for Version {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u32(FORMAT_VERSION)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Version {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Version".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"description": "The version of this format.", "const": FORMAT_VERSION})
    }
}

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: u64 = 32 << 20;

/// Reads a text file without its BOM. Refuses an oversized one and an unresolved merge conflict.
pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)).map_err(
        |error| match fs::read_link(path) {
            Ok(target) => io_error(&target, &error).at(format_args!("{}: it is a link", path.display())),
            Err(_) => io_error(path, &error),
        },
    )?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(
            Error::new(format!("larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)).at(path.display())
        );
    }
    let text = str::from_utf8(&bytes).map_err(|error| {
        error_at(path, line_of(&bytes, error.valid_up_to()), "not UTF-8 text").hint("save the file as UTF-8")
    })?;
    let text = text.trim_start_matches('\u{FEFF}');
    match text.lines().position(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
        Some(index) => {
            Err(error_at(path, index + 1, "unresolved merge conflict").hint("keep one side, then run again"))
        }
        None => Ok(text.to_owned()),
    }
}

/// Whether anything has this name. A link to nothing does, and is an error to read.
pub fn is_present(path: &Path) -> bool {
    !fs::symlink_metadata(path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// [`read`], for a file that need not exist.
pub fn read_if_present(path: &Path) -> Result<Option<String>> {
    is_present(path).then(|| read(path)).transpose()
}

/// The line, counted from 1, that holds byte `offset`.
pub fn line_of(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// An error on one line of a file.
pub fn error_at(path: &Path, line: usize, cause: impl Into<String>) -> Error {
    Error::new(cause).at(format_args!("{}:{line}", path.display()))
}

/// An error of the operating system about a file.
pub fn io_error(path: &Path, error: &io::Error) -> Error {
    Error::new(error.to_string()).at(path.display())
}

/// Refuses a format version, found on `line`, that this release does not know.
pub fn require_version(path: &Path, line: usize, version: u64) -> Result<()> {
    match version.cmp(&FORMAT_VERSION.into()) {
        std::cmp::Ordering::Equal => Ok(()),
        std::cmp::Ordering::Less => {
            Err(error_at(path, line, format!("there is no format version {version}")))
        }
        std::cmp::Ordering::Greater => Err(error_at(
            path,
            line,
            format!(
                "format version {version} is newer than this pctcheck, which reads version {FORMAT_VERSION}"
            ),
        )
        .hint("upgrade pctcheck")),
    }
}

/// Parses the text of one of pctcheck's JSON files.
pub fn parse_json<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    // The version goes first: a newer format's keys must not be reported as misspelt.
    if let Ok(Header { version }) = serde_json::from_str(text) {
        require_version(path, line_of(text.as_bytes(), text.find("\"version\"").unwrap_or(0)), version)?;
    }
    serde_json::from_str(text).map_err(|error| json_error(path, 1, &error))
}

/// An error in JSON that starts on `first_line` of a file.
pub(crate) fn json_error(path: &Path, first_line: usize, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    error_at(path, first_line + error.line().saturating_sub(1), cause)
}

/// The file that writing to `path` replaces, and its folder. Writing through a link keeps it a link.
fn destination(path: &Path) -> (PathBuf, PathBuf) {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = Path::new(".").join(target.parent().unwrap_or(Path::new("")));
    (target, folder)
}

/// Waits until no other thread or process is changing the file at `path`, and holds them off while the result
/// lives. The lock is on the folder, because the file itself gets replaced.
pub fn lock(path: &Path) -> Result<File> {
    let (_, folder) = destination(path);
    fs::create_dir_all(&folder)
        .and_then(|()| crate::os::lock_folder(&folder))
        .map_err(|error| io_error(path, &error))
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one whole.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let (target, folder) = &destination(path);
    let write = || {
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(contents.as_ref())?;
        file.as_file().sync_all()?;
        file.persist(target).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| io_error(path, &error))
}
