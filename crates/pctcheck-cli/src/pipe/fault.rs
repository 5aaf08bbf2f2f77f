//! Why a pipe stops early, and pointing at the place.

use std::{fmt, io};

use pct_codec::stream::{self, ErrorKind};
use pctcheck::Error;
use pctcheck::report::show;
use unicode_width::UnicodeWidthStr;

use crate::visible;

/// The bytes shown on each side of a fault.
const CONTEXT_LEN: usize = 30;
/// The input to keep for that. A streaming codec reports a fault some bytes after its start.
pub const HISTORY_LEN: usize = 4 * CONTEXT_LEN;

pub enum Stop {
    Write(io::Error),
    /// The input is malformed at a known place.
    Fault(Fault),
    /// The value as a whole has no answer.
    Refused(Error),
}

pub struct Fault {
    pub kind: ErrorKind,
    /// The offset in the value.
    pub position: u64,
    before: Vec<u8>,
    /// The input from the fault on.
    pub rest: Vec<u8>,
}

impl Fault {
    pub fn new(kind: ErrorKind, position: u64) -> Self {
        Self { kind, position, before: Vec::new(), rest: Vec::new() }
    }

    /// Takes the surrounding text from `window`, which starts at offset `start`, unless it is known already.
    pub fn look_in(&mut self, window: &[u8], start: u64) {
        let at = self.position.checked_sub(start).and_then(|at| usize::try_from(at).ok());
        if let Some((before, rest)) = at.and_then(|at| window.split_at_checked(at))
            && self.rest.is_empty()
        {
            let before = &before[before.len().saturating_sub(CONTEXT_LEN)..];
            let before = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            self.before = before.iter().copied().skip_while(|byte| byte & 0xC0 == 0x80).collect();
            let line = rest.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
            let cut = line.get(..CONTEXT_LEN).map(visible::without_partial_char);
            self.rest = cut.unwrap_or(line).into();
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            ErrorKind::MalformedEscape => f.write_str("malformed escape (% without two hex digits)"),
            ErrorKind::InvalidUtf8 => f.write_str("invalid UTF-8"),
            ErrorKind::InvalidInCharset(name) => write!(f, "invalid {name}"),
        }?;
        write!(f, " at byte offset {}", self.position)?;
        if self.rest.is_empty() {
            return Ok(());
        }
        // As standard error will show it, so that the caret lines up.
        let [before, rest] = [&self.before, &self.rest].map(|bytes| show::text(&visible::text(bytes)));
        write!(f, "\n  | {before}{rest}\n  | {}^", " ".repeat(before.width()))
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<stream::Error> for Stop {
    fn from(error: stream::Error) -> Self {
        Self::Fault(Fault::new(error.kind(), error.position()))
    }
}
