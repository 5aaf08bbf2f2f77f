//! Building an adapter in the user's cache folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use xxhash_rust::xxh3::xxh3_64;

use super::Launch;
use crate::files::io_error;
use crate::{Error, Result};

/// Where built adapters are kept: `PCTCHECK_CACHE`, or `pctcheck` in the user's cache folder.
pub fn cache_root() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let user_cache = || variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let root = variable("PCTCHECK_CACHE").or_else(|| Some(user_cache()?.join("pctcheck")));
    let root =
        root.ok_or_else(|| Error::new("there is no home folder to build in").hint("set PCTCHECK_CACHE"))?;
    std::path::absolute(&root).map_err(|error| io_error(&root, &error))
}

/// A folder of the cache, which no other run changes while this lives.
pub struct Workshop {
    /// The folder.
    pub path: PathBuf,
    _lock: File,
}

impl Workshop {
    /// The folder for these `files` and this `key`. The first time, they are written there.
    pub fn open(label: &str, key: &str, files: &[(&str, &str)]) -> Result<Self> {
        let path =
            cache_root()?.join(format!("{label}-{:016x}", xxh3_64(format!("{key}{files:?}").as_bytes())));
        let open = || {
            fs::create_dir_all(&path)?;
            let lock = File::create(path.join("lock"))?;
            lock.lock()?;
            if !path.join("written").exists() {
                files
                    .iter()
                    .chain(&[("written", "")])
                    .try_for_each(|(name, text)| fs::write(path.join(name), text))?;
            }
            Ok(lock)
        };
        Ok(Self { _lock: open().map_err(|error: io::Error| io_error(&path, &error))?, path })
    }

    /// Runs `build`, unless it last succeeded with the same `fingerprint` of all that it reads from elsewhere.
    pub fn build(&self, fingerprint: &str, build: impl FnOnce(&Path) -> Result<()>) -> Result<&Path> {
        let record = self.path.join("fingerprint");
        if fs::read_to_string(&record).ok().as_deref() != Some(fingerprint) {
            // A build that fails halfway must not pass for the one before it.
            _ = fs::remove_file(&record);
            build(&self.path)?;
            fs::write(&record, fingerprint).map_err(|error| io_error(&record, &error))?;
        }
        Ok(&self.path)
    }
}

/// Runs a build tool to its end and returns its standard output. A failure shows the tool's own message.
pub fn run(launch: &Launch) -> Result<String> {
    let (_group, child) = launch.spawn(|_| Ok(()))?;
    let tool = launch.command[0].display();
    let output = child.wait_with_output().map_err(|error| Error::new(format!("{tool}: {error}")))?;
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    if output.status.success() {
        return Ok(stdout.into_owned());
    }
    // A crate at a path may warn at length before the error.
    let lines: Vec<_> = stderr.lines().chain(stdout.lines()).collect();
    let first = lines.iter().position(|line| line.starts_with("error")).unwrap_or(0);
    Err(Error::new(format!("{tool} failed:\n  {}", lines[first..lines.len().min(first + 60)].join("\n  "))))
}
