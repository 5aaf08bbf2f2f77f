//! The folder that is copied to each worker: a snapshot of the user's files, without what is private.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use pctcheck::Result;
use pctcheck::files::{self, io_error};
use pctcheck::os::symlink;
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use super::folder::create;
use super::job::real;
use crate::output;

const PROJECT: &str = "project";
const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".svn", ".bzr", ".jj", ".pijul", "_darcs", "CVS", ".sl"];

pub struct Stage {
    root: PathBuf,
    /// The campaign's own folder, which is never shipped.
    campaign: PathBuf,
    /// Files that may be shipped but are no part of what is fuzzed, such as the list of hosts.
    incidental: Vec<PathBuf>,
    code: Xxh3,
}

/// Whether a file or folder of this name goes only when `--ship` names it.
fn is_private(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    VERSION_CONTROL.contains(&&*name) || name.starts_with(".env")
}

impl Stage {
    pub fn new<'a>(
        root: PathBuf,
        campaign: &Path,
        incidental: impl Iterator<Item = &'a Path>,
    ) -> Result<Self> {
        // The report and the log may be going to files among those that are shipped.
        let own_output = ["/dev/stdout", "/dev/stderr"].map(Path::new);
        let incidental = incidental.chain(own_output).filter_map(|path| real(path).ok()).collect();
        Ok(Self { root, campaign: real(campaign)?, incidental, code: Xxh3::new() })
    }

    /// What tells this code from other code: a hash of the shipped files and of all that was noted.
    pub fn fingerprint(&self) -> String {
        format!("{:032x}", self.code.digest128())
    }

    /// Makes `part` count towards the fingerprint.
    pub fn note(&mut self, part: impl AsRef<[u8]>) {
        self.code.update(&part.as_ref().len().to_le_bytes());
        self.code.update(part.as_ref());
    }

    /// Copies a file or a folder that is no code under test to `name`.
    pub fn add(&mut self, name: &str, source: &Path) -> Result<()> {
        let code = self.code.clone();
        self.ship(Path::new(name), source)?;
        self.code = code;
        Ok(())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        files::write_atomically(&self.root.join(name), contents)
    }

    pub fn write_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.write(name, files::to_json(value, 2))
    }

    /// Copies a file or a folder to `name`, and makes it count towards the fingerprint.
    pub fn ship(&mut self, name: &Path, source: &Path) -> Result<()> {
        create(self.root.join(name).parent().unwrap_or(&self.root))?;
        let source = real(source)?;
        self.copy(name, &source, &mut vec![(source.clone(), name.into())])
    }

    /// Ships `paths` as they lie to each other and to the current folder. Returns where each then is, and
    /// the current folder.
    pub fn project(&mut self, paths: &[PathBuf]) -> Result<(Vec<PathBuf>, PathBuf)> {
        let here = real(Path::new("."))?;
        let places = paths.iter().map(|path| place(path)).collect::<Result<Vec<_>>>()?;
        let root = here.ancestors().find(|root| places.iter().all(|place| place.starts_with(root)));
        let root = root.unwrap_or(Path::new("/"));
        let staged = |place: &Path| {
            Path::new(PROJECT)
                .join(place.strip_prefix(root).unwrap_or(place))
                .components()
                .collect::<PathBuf>()
        };
        let mut in_order: Vec<_> = places.iter().collect();
        in_order.sort();
        in_order.into_iter().try_for_each(|place| self.ship(&staged(place), place))?;
        create(&self.root.join(staged(&here)))?;
        Ok((places.iter().map(|place| staged(place)).collect(), staged(&here)))
    }

    /// Copies `source`, a real path. `trees` are the real paths that are being copied, each with its name.
    fn copy(&mut self, name: &Path, source: &Path, trees: &mut Vec<(PathBuf, PathBuf)>) -> Result<()> {
        let staged = self.root.join(name);
        let failed = |error: io::Error| io_error(source, &error);
        // A path may be named and also lie in a folder that is.
        if source == self.campaign || staged.is_file() || staged.is_symlink() {
            return Ok(());
        }
        if source.is_file() {
            fs::copy(source, &staged).map_err(failed)?;
            // Python writes its caches when the subject is tried here.
            if !self.incidental.iter().any(|path| path == source)
                && !name.iter().any(|part| part == "__pycache__")
            {
                self.note(name.as_os_str().as_encoded_bytes());
                io::copy(&mut File::open(&staged).map_err(failed)?, &mut self.code).map_err(failed)?;
            }
        } else if source.is_dir() {
            create(&staged)?;
            let entries = fs::read_dir(source).map_err(failed)?.map(|entry| Ok(entry?.file_name()));
            let mut entries = entries.collect::<io::Result<Vec<_>>>().map_err(failed)?;
            entries.sort();
            for entry in entries.iter().map(Path::new).filter(|entry| !is_private(entry)) {
                let (name, source) = (name.join(entry), source.join(entry));
                match source.is_symlink() {
                    true => self.copy_link(&name, &source, trees)?,
                    false => self.copy(&name, &source, trees)?,
                }
            }
        }
        Ok(())
    }

    /// A link into what is shipped stays a link. Any other is replaced by what it names.
    fn copy_link(&mut self, name: &Path, link: &Path, trees: &mut Vec<(PathBuf, PathBuf)>) -> Result<()> {
        let Ok(target) = real(link) else {
            output::note(format!("warning: {} is a link to nothing, and is not shipped", link.display()));
            return Ok(());
        };
        let within = trees.iter().find_map(|(tree, name)| Some(name.join(target.strip_prefix(tree).ok()?)));
        let Some(within) = within else {
            trees.push((target.clone(), name.into()));
            return self.copy(name, &target, trees);
        };
        let relative = pathdiff::diff_paths(within, name.parent().unwrap_or(name)).unwrap_or_default();
        let (relative, staged) = (Path::new(".").join(relative), self.root.join(name));
        self.note([name, &relative].map(|path| path.as_os_str().as_encoded_bytes()).join(&0));
        if files::is_present(&staged) {
            return Ok(());
        }
        symlink(relative, &staged).map_err(|error| io_error(link, &error))
    }
}

/// Where `path` is. A link keeps its own name, which is the one that the subject uses.
fn place(path: &Path) -> Result<PathBuf> {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => Ok(real(&Path::new(".").join(parent))?.join(name)),
        _ => real(path),
    }
}
