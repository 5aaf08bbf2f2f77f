//! Encoding and decoding in constant memory, of input that arrives in chunks split anywhere.
//!
//! Call `push` for each chunk and `finish` at the end. Both append to your buffer, which you can write
//! out and clear between calls. Output and errors do not depend on where the chunks were split.
//!
//! ```
//! use pct_codec::stream::{Decoder, Output};
//!
//! let mut decoder = Decoder::new().strict_escapes(true).output(Output::Utf8);
//! let mut out = Vec::new();
//! decoder.push(b"caf%C", &mut out)?;
//! decoder.push(b"3%A9", &mut out)?;
//! decoder.finish(&mut out)?;
//! assert_eq!(out, "café".as_bytes());
//! # Ok::<(), pct_codec::stream::Error>(())
//! ```

mod decoder;
mod encoder;

use core::fmt;

pub use decoder::{Decoder, Output};
pub use encoder::Encoder;

use crate::DecodeErrorKind;
use crate::rules::hex_value;

/// Chunks are worked on in pieces of this size, which bounds the memory held.
const PIECE_LEN: usize = 16 * 1024;

/// The first fault in a stream. The output holds all that came before it, and later calls return it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    position: u64,
}

/// What is wrong with a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A `%` is not followed by two hex digits.
    MalformedEscape,
    /// The decoded bytes, or the text to be converted to a charset, are not UTF-8.
    InvalidUtf8,
    /// The decoded bytes are not valid in the charset of this name.
    InvalidInCharset(&'static str),
}

impl Error {
    /// What is wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The byte offset of the fault, counted from the start of the first chunk.
    pub fn position(&self) -> u64 {
        self.position
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            ErrorKind::MalformedEscape => DecodeErrorKind::MalformedEscape.fmt(f),
            ErrorKind::InvalidUtf8 => DecodeErrorKind::InvalidUtf8.fmt(f),
            ErrorKind::InvalidInCharset(name) => write!(f, "invalid {name}"),
        }?;
        write!(f, " at byte {}", self.position)
    }
}

impl core::error::Error for Error {}

/// `bytes` without a final `%` or `%H`, which the next chunk could complete.
fn without_partial_escape(bytes: &[u8]) -> &[u8] {
    match bytes {
        [rest @ .., b'%'] => rest,
        [rest @ .., b'%', digit] if hex_value(*digit).is_some() => rest,
        _ => bytes,
    }
}

/// `bytes` without a final UTF-8 sequence that the next chunk could complete.
fn without_partial_char(bytes: &[u8]) -> &[u8] {
    let tail_start = bytes.len().saturating_sub(3);
    let partial = match bytes[tail_start..].utf8_chunks().last() {
        Some(chunk) if str::from_utf8(chunk.invalid()).is_err_and(|e| e.error_len().is_none()) => {
            chunk.invalid()
        }
        _ => &[],
    };
    &bytes[..bytes.len() - partial.len()]
}
