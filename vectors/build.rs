//! Lists every `<family>/<name>.json`, so that adding a vector file needs no other edit.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=.");
    let mut profiles = profile_ids()?;
    profiles.sort();
    let entries: String = profiles.iter().map(|id| entry(id)).collect();
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join("files.rs"), format!("&[\n{entries}]"))
}

fn profile_ids() -> io::Result<Vec<String>> {
    let mut ids = Vec::new();
    for family in fs::read_dir(".")? {
        let family = family?;
        // A build of the unpacked crate puts its target folder here.
        if !family.path().is_dir() || family.file_name() == "target" {
            continue;
        }
        for file in fs::read_dir(family.path())? {
            let name = file?.file_name();
            if let Some(stem) = name.to_string_lossy().strip_suffix(".json") {
                ids.push(format!("{}/{stem}", family.file_name().display()));
            }
        }
    }
    Ok(ids)
}

fn entry(id: &str) -> String {
    let path = format!("/{id}.json");
    format!("({id:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n")
}
