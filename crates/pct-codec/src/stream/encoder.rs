//! The streaming encoder.

use alloc::{string::String, vec::Vec};

use super::{Error, PIECE_LEN, without_partial_escape};
use crate::EncodeSet;
#[cfg(feature = "charsets")]
use crate::charset::{Charset, Transcoder};
use crate::encode::{Style, split_at_escapes};

/// Encodes a stream. It can fail only when it converts to a charset, which needs UTF-8 input.
///
/// ```
/// use pct_codec::{sets, stream::Encoder};
///
/// let mut encoder = Encoder::new(&sets::UNRESERVED).keep_escapes(true);
/// let mut out = String::new();
/// encoder.push(b"a b%2", &mut out)?;
/// encoder.push(b"f%", &mut out)?;
/// encoder.finish(&mut out)?;
/// assert_eq!(out, "a%20b%2f%25");
/// # Ok::<(), pct_codec::stream::Error>(())
/// ```
pub struct Encoder {
    set: EncodeSet,
    style: Style,
    keep_escapes: bool,
    #[cfg(feature = "charsets")]
    transcoder: Option<Transcoder>,
    /// Input that is not encoded yet.
    pending: Vec<u8>,
    pending_position: u64,
    status: Result<(), Error>,
}

impl Encoder {
    /// An encoder that gives the output of [`encode`](crate::encode).
    pub fn new(set: &EncodeSet) -> Self {
        Self {
            set: *set,
            style: Style::plain(set),
            keep_escapes: false,
            #[cfg(feature = "charsets")]
            transcoder: None,
            pending: Vec::new(),
            pending_position: 0,
            status: Ok(()),
        }
    }

    /// Whether to write a space as `+`.
    #[must_use]
    pub fn space_as_plus(mut self, yes: bool) -> Self {
        self.style = if yes { Style::form(&self.set) } else { Style::plain(&self.set) };
        self
    }

    /// Whether to copy valid escapes as written, like [`encode_keeping_escapes`](crate::encode_keeping_escapes).
    #[must_use]
    pub fn keep_escapes(mut self, yes: bool) -> Self {
        self.keep_escapes = yes;
        self
    }

    /// Converts the input from UTF-8 to `charset` first, like [`charset::encode`](crate::charset::encode).
    #[cfg(feature = "charsets")]
    #[must_use]
    pub fn charset(mut self, charset: Charset) -> Self {
        self.transcoder = Some(Transcoder::new(charset));
        self
    }

    /// Appends the encoding of `chunk`. Its last few bytes may wait for the next call.
    pub fn push(&mut self, chunk: &[u8], out: &mut String) -> Result<(), Error> {
        for piece in chunk.chunks(PIECE_LEN) {
            self.status?;
            self.pending.extend_from_slice(piece);
            self.status = self.drain(false, out);
        }
        self.status
    }

    /// Appends what was still waiting.
    pub fn finish(mut self, out: &mut String) -> Result<(), Error> {
        self.status?;
        self.drain(true, out)
    }

    fn drain(&mut self, last: bool, out: &mut String) -> Result<(), Error> {
        let ready =
            if self.keep_escapes && !last { without_partial_escape(&self.pending) } else { &self.pending };
        #[cfg(feature = "charsets")]
        if let Some(transcoder) = &mut self.transcoder {
            // A sequence cut short by a `%` that is held back fails once that `%` is released.
            let ready = if last { ready } else { super::without_partial_char(ready) };
            let text = simdutf8::basic::from_utf8(ready)
                .unwrap_or_else(|_| ready.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
            let is_invalid = text.len() < ready.len();
            for (span, style) in split_at_escapes(text.as_bytes(), self.style, self.keep_escapes) {
                transcoder.encode(&text[span], &style, false, out);
            }
            if last || is_invalid {
                transcoder.encode("", &self.style, true, out);
            }
            self.consume(text.len());
            let error = Error { kind: super::ErrorKind::InvalidUtf8, position: self.pending_position };
            return if is_invalid { Err(error) } else { Ok(()) };
        }
        for (span, style) in split_at_escapes(ready, self.style, self.keep_escapes) {
            style.append(&ready[span], out);
        }
        self.consume(ready.len());
        Ok(())
    }

    fn consume(&mut self, len: usize) {
        self.pending.drain(..len);
        self.pending_position += len as u64;
    }
}
