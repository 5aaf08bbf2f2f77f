//! Telling whether the files that a build reads have changed. Times would miss a quick edit or a checkout.

use std::fs;
use std::path::PathBuf;

use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::Xxh3;

/// Building again is quicker than reading more.
const MOST_ENTRIES: usize = 50_000;

/// A hash of `paths` that are files, and of the files with these `extensions` below those that are folders.
/// If they cannot all be read, it is one that never comes again.
pub fn of(paths: &[PathBuf], extensions: &[&str]) -> String {
    let is_hidden =
        |entry: &DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = paths.iter().filter(|path| path.exists()).flat_map(|path| {
        WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|it| !is_hidden(it))
    });
    let mut hash = Xxh3::new();
    let read = entries.enumerate().try_for_each(|(number, entry)| {
        let entry = entry.ok().filter(|_| number < MOST_ENTRIES)?;
        let is_read = entry.depth() == 0
            || entry.path().extension().is_some_and(|own| extensions.iter().any(|it| own == *it));
        if is_read && entry.file_type().is_file() {
            let contents = fs::read(entry.path()).ok()?;
            hash.update(format!("{:?} {}", entry.path(), contents.len()).as_bytes());
            hash.update(&contents);
        }
        Some(())
    });
    format!("{:032x}", read.map_or_else(|| fastrand::u128(..), |()| hash.digest128()))
}
