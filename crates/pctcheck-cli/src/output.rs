//! Results to standard output, and everything else to standard error.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use pctcheck::report::show;
use pctcheck::{Error, Result};

/// Whether standard output takes colour: it is a terminal, and NO_COLOR is not set.
pub fn colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Writes results. A reader that has gone is no error.
pub fn print(results: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(results.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(write_error(error)),
        _ => Ok(()),
    }
}

pub fn write_error(error: io::Error) -> Error {
    Error::new(format!("cannot write the results: {error}"))
}

/// How a format writes a `[` that is to be read as text.
pub const BRACKET_IN_TEXT: &str = "\\x5B";
pub const BRACKET_IN_JSON: &str = "\\u005B";
pub const BRACKET_IN_MARKUP: &str = "&#91;";

/// `text` with `bracket` wherever a `[` would start a command, which CI runners obey anywhere in a line.
pub fn without_commands(text: &str, bracket: &str) -> String {
    text.replace("##[", &format!("##{bracket}")).replace("##vso[", &format!("##vso{bracket}"))
}

/// Plain text in which no line is a command to a CI runner.
pub fn inert(text: &str) -> String {
    let text = without_commands(text, BRACKET_IN_TEXT);
    text.split_inclusive('\n')
        .flat_map(|line| [if line.trim_start().starts_with("::") { "> " } else { "" }, line])
        .collect()
}

/// Tells the user something that is not a result. It may hold a subject's text.
pub fn note(text: impl AsRef<str>) {
    let _ = io::stderr().write_all(inert(&(show::lines(text.as_ref()) + "\n")).as_bytes());
}

pub fn error(error: &Error) {
    note(format!("error: {error}"));
}

/// Rows of cells in aligned columns.
pub fn table(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
