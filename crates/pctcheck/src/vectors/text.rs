//! A JSON file read piece by piece, so that an error in any piece can name its line.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{Error, Result, files};

/// An object whose values are not parsed yet. Unlike parsed ones, they may hold lone surrogates.
pub type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// The text of a file. The pieces given to its methods must borrow from that text.
#[derive(Clone, Copy)]
pub struct FileText<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl FileText<'_> {
    /// Parses one piece.
    pub fn read<'p, T: Deserialize<'p>>(self, piece: &'p RawValue) -> Result<T> {
        serde_json::from_str(piece.get())
            .map_err(|error| files::json_error(self.path, self.line(piece), &error))
    }

    /// An error on the first line of a piece.
    pub fn error(self, piece: &RawValue, cause: impl Into<String>) -> Error {
        files::error_at(self.path, self.line(piece), cause)
    }

    fn line(self, piece: &RawValue) -> usize {
        files::line_of(self.text.as_bytes(), piece.get().as_ptr().addr() - self.text.as_ptr().addr())
    }
}
