//! Escapes to bytes, and to text.

use alloc::{borrow::Cow, string::String, vec::Vec};

use crate::kernel::decode as kernel;
use crate::rules::{first_malformed, source_position};
use crate::{DecodeError, DecodeErrorKind};

/// Decodes every valid escape, once, and copies all else: the URL Standard's percent-decode.
#[inline]
pub fn decode(input: &(impl AsRef<[u8]> + ?Sized)) -> Cow<'_, [u8]> {
    decode_bytes(input.as_ref())
}

// The generic functions only convert their argument, so that the work is compiled once.
fn decode_bytes(input: &[u8]) -> Cow<'_, [u8]> {
    kernel::decode(input, Plus::Literal).into_bytes()
}

/// Like [`decode`], appending to `out`.
#[inline]
pub fn decode_into(input: &(impl AsRef<[u8]> + ?Sized), out: &mut Vec<u8>) {
    kernel::append(input.as_ref(), Plus::Literal, out);
}

/// Like [`decode`], but a `%` that starts no escape is an error.
#[inline]
pub fn decode_strict(input: &(impl AsRef<[u8]> + ?Sized)) -> Result<Cow<'_, [u8]>, DecodeError> {
    strict_bytes(input.as_ref())
}

fn strict_bytes(input: &[u8]) -> Result<Cow<'_, [u8]>, DecodeError> {
    let decoded = kernel::decode(input, Plus::Literal);
    if decoded.has_stray_percent()
        && let Some(at) = first_malformed(input)
    {
        return Err(DecodeError::new(DecodeErrorKind::MalformedEscape, at));
    }
    Ok(decoded.into_bytes())
}

/// Decodes to text. A malformed escape or invalid UTF-8 is an error, whichever is met first.
#[inline]
pub fn decode_utf8(input: &(impl AsRef<[u8]> + ?Sized)) -> Result<Cow<'_, str>, DecodeError> {
    strict_text(input.as_ref())
}

fn strict_text(input: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    let decoded = kernel::decode(input, Plus::Literal);
    if decoded.has_stray_percent() {
        return Err(first_fault(input));
    }
    decoded.into_text().map_err(|_| first_fault(input))
}

/// Decodes to text as the URL Standard does: malformed escapes are copied, each maximal invalid
/// sequence becomes one U+FFFD, and a byte order mark is kept.
#[inline]
pub fn decode_utf8_lossy(input: &(impl AsRef<[u8]> + ?Sized)) -> Cow<'_, str> {
    decode_lossy(input.as_ref(), Plus::Literal)
}

/// What `+` means.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Plus {
    #[default]
    Literal,
    Space,
}

pub(crate) fn decode_lossy(input: &[u8], plus: Plus) -> Cow<'_, str> {
    kernel::decode(input, plus).into_text().unwrap_or_else(|bytes| Cow::Owned(replace_invalid(&bytes)))
}

/// `String::from_utf8_lossy`, starting with room for some replacement characters.
fn replace_invalid(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len() + bytes.len() / 2 + 8);
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        if !chunk.invalid().is_empty() {
            text.push(char::REPLACEMENT_CHARACTER);
        }
    }
    text
}

/// The error for input that has a malformed escape or invalid UTF-8.
#[cold]
fn first_fault(input: &[u8]) -> DecodeError {
    let malformed = first_malformed(input);
    let well_formed = &input[..malformed.unwrap_or(input.len())];
    let bytes = decode(well_formed);
    match str::from_utf8(&bytes) {
        // A sequence that a malformed escape cuts short is that escape's fault.
        Err(error) if error.error_len().is_some() || malformed.is_none() => DecodeError::new(
            DecodeErrorKind::InvalidUtf8,
            source_position(well_formed, bytes.len() - error.valid_up_to()),
        ),
        _ => DecodeError::new(DecodeErrorKind::MalformedEscape, well_formed.len()),
    }
}
