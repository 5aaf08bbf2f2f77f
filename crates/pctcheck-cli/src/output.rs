//! Results to standard output, and everything else to standard error.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use pctcheck::report::show;
use pctcheck::{Error, Result};

/// Whether standard output takes colour: it is a terminal, and NO_COLOR is not set.
pub fn colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

pub fn print(results: impl AsRef<[u8]>) -> Result<()> {
    stream(|out| out.write_all(results.as_ref()))
}

/// Lets `write` write results. A reader that has gone is no error.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(write_error(error)),
        _ => Ok(()),
    }
}

/// Writes JSON in which a CI runner finds no command.
pub fn write_json(out: &mut dyn Write, value: &impl serde::Serialize, depth: usize) -> io::Result<()> {
    /// Each write is a whole stretch of a string, so no command is split between two.
    struct Inert<'a>(&'a mut dyn Write);

    impl Write for Inert<'_> {
        fn write(&mut self, text: &[u8]) -> io::Result<usize> {
            match text.contains(&b'#') {
                true => self
                    .0
                    .write_all(without_commands(&String::from_utf8_lossy(text), BRACKET_IN_JSON).as_bytes()),
                false => self.0.write_all(text),
            }
            .map(|()| text.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            self.0.flush()
        }
    }

    pctcheck::files::write_json(Inert(out), value, depth)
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
