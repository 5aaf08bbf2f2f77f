//! The temporary folder that a static server serves. Each file holds its own name.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use pctcheck::Result;
use pctcheck::files::io_error;
use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;

/// What each name ends in, so that none is `.` or `..`.
pub const ENDING: &str = ".txt";
/// With more files, the folder is emptied, which bounds a long run.
const MOST_FILES: usize = 20_000;

pub struct Files {
    folder: TempDir,
    names: HashSet<String>,
}

impl Files {
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("pctcheck-").tempdir();
        Ok(Self {
            folder: folder.map_err(|error| io_error(&std::env::temp_dir(), &error))?,
            names: HashSet::new(),
        })
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    /// The name of the file that `input` stands for.
    pub fn name(input: &[u8]) -> String {
        format!("{}{ENDING}", pct_codec::decode_utf8_lossy(input))
    }

    /// Where that file is, if a file directly in the folder can have such a name.
    fn path(&self, name: &str) -> Option<PathBuf> {
        (Path::new(name).file_name()? == name && !name.contains('\0')).then(|| self.root().join(name))
    }

    /// Makes the files of `inputs`, and says whether one of them is new.
    pub fn make(&mut self, inputs: &[Vec<u8>]) -> Result<bool> {
        if self.names.len() > MOST_FILES {
            std::mem::take(&mut self.names)
                .iter()
                .filter_map(|name| self.path(name))
                .for_each(|it| _ = fs::remove_file(it));
        }
        let before = self.names.len();
        for name in inputs.iter().map(|input| Self::name(input)) {
            if let Some(path) = self.path(&name).filter(|_| !self.names.contains(&name)) {
                fs::write(&path, &name).map_err(|error| io_error(&path, &error))?;
                self.names.insert(name);
            }
        }
        Ok(self.names.len() > before)
    }

    /// Whether `body` is the content of the file of `input`. A server or a file system may take two spellings for
    /// one name, and which of their files it then has is an accident.
    pub fn is_content(&self, input: &[u8], body: &[u8]) -> bool {
        let name = Self::name(input);
        str::from_utf8(body).is_ok_and(|body| body.nfc().eq(name.nfc()))
            || self.path(&name).and_then(|path| fs::read(path).ok()).is_some_and(|it| it == body)
    }
}

#[test]
fn no_name_leaves_the_folder() {
    let mut files = Files::new().unwrap();
    let outside = tempfile::tempdir().unwrap();
    let absolute = outside.path().join("x").to_str().unwrap().into();
    files.make(&[b"..".into(), b"..%2Fx".into(), b"a/b".into(), b"%00".into(), absolute]).unwrap();
    assert_eq!(
        Vec::from_iter(fs::read_dir(files.root()).unwrap().map(|it| it.unwrap().file_name())),
        ["...txt"]
    );
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
}
