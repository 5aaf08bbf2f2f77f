//! The streaming decoder.

use alloc::{string::String, vec::Vec};

use super::{Error, ErrorKind, PIECE_LEN, without_partial_char, without_partial_escape};
#[cfg(feature = "charsets")]
use crate::charset::Charset;
use crate::decode::Plus;
use crate::kernel::decode::append;
use crate::rules::{first_malformed, source_position};

/// Input kept after it is decoded. A charset can blame a sequence that began six bytes, or escapes, ago.
const HISTORY_LEN: usize = 32;

/// What a [`Decoder`] makes of the decoded bytes. All but `Bytes` write valid UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// Writes them as they are.
    #[default]
    Bytes,
    /// Fails unless they are UTF-8.
    Utf8,
    /// Writes U+FFFD for each maximal sequence that is not UTF-8.
    Utf8Lossy,
    /// Converts them from this charset, and fails on an invalid sequence.
    #[cfg(feature = "charsets")]
    Charset(Charset),
    /// Converts them from this charset, with U+FFFD for an invalid sequence.
    #[cfg(feature = "charsets")]
    CharsetLossy(Charset),
}

/// Decodes a stream.
#[derive(Default)]
pub struct Decoder {
    plus: Plus,
    strict_escapes: bool,
    text: TextStage,
    /// Some input that is decoded already, then the input that is not.
    window: Vec<u8>,
    window_position: u64,
    history_len: usize,
    error: Option<Error>,
}

impl Decoder {
    /// A decoder that gives the output of [`decode`](crate::decode), and never fails.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to read `+` as a space.
    #[must_use]
    pub fn plus_as_space(mut self, yes: bool) -> Self {
        self.plus = if yes { Plus::Space } else { Plus::Literal };
        self
    }

    /// Whether a `%` that starts no escape is an error. Otherwise it is copied.
    #[must_use]
    pub fn strict_escapes(mut self, yes: bool) -> Self {
        self.strict_escapes = yes;
        self
    }

    /// What to make of the decoded bytes.
    #[must_use]
    pub fn output(mut self, output: Output) -> Self {
        self.text.output = output;
        self
    }

    /// Appends the decoding of `chunk`. Its last few bytes may wait for the next call.
    pub fn push(&mut self, chunk: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        for piece in chunk.chunks(PIECE_LEN) {
            self.status()?;
            self.window.extend_from_slice(piece);
            self.error = self.drain(false, out).err();
        }
        self.status()
    }

    /// Appends what was still waiting.
    pub fn finish(mut self, out: &mut Vec<u8>) -> Result<(), Error> {
        self.status()?;
        self.drain(true, out)
    }

    fn status(&self) -> Result<(), Error> {
        self.error.map_or(Ok(()), Err)
    }

    fn drain(&mut self, last: bool, out: &mut Vec<u8>) -> Result<(), Error> {
        let waiting = &self.window[self.history_len..];
        let mut ready = if last { waiting } else { without_partial_escape(waiting) };
        let bytes = if self.text.output == Output::Bytes { &mut *out } else { &mut self.text.bytes };
        let len_before = bytes.len();
        let has_stray = append(ready, self.plus, bytes).stray_percent;
        let malformed = if has_stray && self.strict_escapes { first_malformed(ready) } else { None };
        if let Some(at) = malformed {
            ready = &ready[..at];
            bytes.truncate(len_before);
            append(ready, self.plus, bytes);
        }

        let end = self.history_len + ready.len();
        let error_at = |kind, at: usize| Error { kind, position: self.window_position + at as u64 };
        if let Err(Invalid { kind, bytes_ago }) = self.text.drain(last && malformed.is_none(), out) {
            return Err(error_at(kind, source_position(&self.window[..end], bytes_ago)));
        }
        if malformed.is_some() {
            return Err(error_at(ErrorKind::MalformedEscape, end));
        }

        self.history_len = end.min(HISTORY_LEN);
        let forgotten = end - self.history_len;
        self.window.drain(..forgotten);
        self.window_position += forgotten as u64;
        Ok(())
    }
}

/// Turns decoded bytes into text.
#[derive(Default)]
struct TextStage {
    output: Output,
    bytes: Vec<u8>,
    #[cfg(feature = "charsets")]
    converter: Option<encoding_rs::Decoder>,
}

/// An invalid sequence, which starts `bytes_ago` before the end of the decoded bytes.
struct Invalid {
    kind: ErrorKind,
    bytes_ago: usize,
}

impl TextStage {
    fn drain(&mut self, last: bool, out: &mut Vec<u8>) -> Result<(), Invalid> {
        match self.output {
            Output::Bytes => Ok(()),
            Output::Utf8 => self.drain_utf8(false, last, out),
            Output::Utf8Lossy => self.drain_utf8(true, last, out),
            #[cfg(feature = "charsets")]
            Output::Charset(charset) => self.drain_charset(charset, false, last, out),
            #[cfg(feature = "charsets")]
            Output::CharsetLossy(charset) => self.drain_charset(charset, true, last, out),
        }
    }

    fn drain_utf8(&mut self, lossy: bool, last: bool, out: &mut Vec<u8>) -> Result<(), Invalid> {
        let ready = if last { &self.bytes } else { without_partial_char(&self.bytes) };
        match simdutf8::compat::from_utf8(ready) {
            Ok(_) => out.extend_from_slice(ready),
            Err(_) if lossy => out.extend_from_slice(String::from_utf8_lossy(ready).as_bytes()),
            Err(error) => {
                out.extend_from_slice(&ready[..error.valid_up_to()]);
                return Err(Invalid {
                    kind: ErrorKind::InvalidUtf8,
                    bytes_ago: self.bytes.len() - error.valid_up_to(),
                });
            }
        }
        self.bytes.drain(..ready.len());
        Ok(())
    }

    #[cfg(feature = "charsets")]
    fn drain_charset(
        &mut self,
        charset: Charset,
        lossy: bool,
        last: bool,
        out: &mut Vec<u8>,
    ) -> Result<(), Invalid> {
        use encoding_rs::DecoderResult;

        let converter = self.converter.get_or_insert_with(|| charset.0.new_decoder_without_bom_handling());
        let mut rest = &self.bytes[..];
        let mut text = [0; 1024];
        loop {
            let (result, read, written) = converter.decode_to_utf8_without_replacement(rest, &mut text, last);
            rest = &rest[read..];
            out.extend_from_slice(&text[..written]);
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) if lossy => out.extend_from_slice("\u{FFFD}".as_bytes()),
                DecoderResult::Malformed(len, read_after) => {
                    let bytes_ago = usize::from(len + read_after) + rest.len();
                    return Err(Invalid { kind: ErrorKind::InvalidInCharset(charset.name()), bytes_ago });
                }
            }
        }
        self.bytes.clear();
        Ok(())
    }
}
