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

/// The cache folder for these `files` and this `key`. The first time, they are written and `build` runs there.
pub fn cached(
    label: &str,
    key: &str,
    files: &[(&str, &str)],
    build: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let folder =
        cache_root()?.join(format!("{label}-{:016x}", xxh3_64(format!("{key}{files:?}").as_bytes())));
    let failed = |error: io::Error| io_error(&folder, &error);
    fs::create_dir_all(&folder).map_err(failed)?;
    let lock = File::create(folder.join("lock")).map_err(failed)?;
    lock.lock().map_err(failed)?;
    let done = folder.join("built");
    if !done.exists() {
        files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text)).map_err(failed)?;
        build(&folder)?;
        File::create(done).map_err(failed)?;
    }
    Ok(folder)
}

/// Runs a build tool to its end and returns its standard output. A failure shows the tool's own message.
pub fn run(launch: &Launch) -> Result<String> {
    let (_group, child) = launch.spawn()?;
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
