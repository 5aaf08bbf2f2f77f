//! A survey as a folder: the page, its data and a summary.

use std::fs;
use std::path::Path;

use pctcheck::files::{io_error, write_atomically};
use pctcheck::{Error, Result};

use super::{html, json, markdown};
use crate::measure::Measurements;
use crate::run::Run;

/// Each file, with text that only an earlier survey has.
const FILES: [(&str, &str); 3] = [
    ("index.html", html::SIGNATURE),
    ("survey.json", "\"measurements\""),
    ("README.md", markdown::SURVEY_TITLE),
];

/// Fails, before a long run, if `folder` cannot be made or a file of somebody else's would be replaced.
pub fn prepare(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| io_error(folder, &error))?;
    for (path, signature) in FILES.map(|(name, signature)| (folder.join(name), signature)) {
        if path.exists() {
            let old = fs::read(&path).map_err(|error| io_error(&path, &error))?;
            if !String::from_utf8_lossy(&old).contains(signature) {
                let error = Error::new("it is no part of an earlier survey, and would be replaced");
                return Err(error.at(path.display()).hint("move it, or give --out another folder"));
            }
        }
    }
    Ok(())
}

pub fn write(folder: &Path, run: &Run) -> Result<()> {
    let measurements = Measurements::of(run);
    let texts = [
        html::render(run, &measurements)?,
        json::render(run, Some(&measurements)),
        markdown::survey(run, &measurements, true),
    ];
    FILES.iter().zip(texts).try_for_each(|((name, _), text)| write_atomically(&folder.join(name), text))
}
