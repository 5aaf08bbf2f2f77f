//! Escapes to bytes, and to text.

use alloc::{borrow::Cow, string::String, vec::Vec};

use crate::rules::{first_malformed, source_position, tokens};
use crate::{DecodeError, DecodeErrorKind};

/// Decodes every valid escape, once, and copies all else: the URL Standard's percent-decode.
pub fn decode(input: &(impl AsRef<[u8]> + ?Sized)) -> Cow<'_, [u8]> {
    let mut out = Vec::new();
    decode_into(input, &mut out);
    if out == input.as_ref() { Cow::Borrowed(input.as_ref()) } else { Cow::Owned(out) }
}

/// Like [`decode`], appending to `out`.
pub fn decode_into(input: &(impl AsRef<[u8]> + ?Sized), out: &mut Vec<u8>) {
    out.extend(tokens(input.as_ref()).map(|token| token.byte));
}

/// Like [`decode`], but a `%` that starts no escape is an error.
pub fn decode_strict(input: &(impl AsRef<[u8]> + ?Sized)) -> Result<Cow<'_, [u8]>, DecodeError> {
    match first_malformed(input.as_ref()) {
        Some(at) => Err(DecodeError::new(DecodeErrorKind::MalformedEscape, at)),
        None => Ok(decode(input)),
    }
}

/// Decodes to text. A malformed escape or invalid UTF-8 is an error, whichever is met first.
pub fn decode_utf8(input: &(impl AsRef<[u8]> + ?Sized)) -> Result<Cow<'_, str>, DecodeError> {
    let input = input.as_ref();
    let malformed = first_malformed(input);
    let bytes = decode(&input[..malformed.unwrap_or(input.len())]);
    match (str::from_utf8(&bytes), malformed) {
        (Err(error), _) if error.error_len().is_some() || malformed.is_none() => Err(DecodeError::new(
            DecodeErrorKind::InvalidUtf8,
            source_position(&input[..malformed.unwrap_or(input.len())], bytes.len() - error.valid_up_to()),
        )),
        (_, Some(at)) => Err(DecodeError::new(DecodeErrorKind::MalformedEscape, at)),
        _ => Ok(decode_utf8_lossy(input)),
    }
}

/// Decodes to text as the URL Standard does: malformed escapes are copied, each maximal invalid
/// sequence becomes one U+FFFD, and a byte order mark is kept.
pub fn decode_utf8_lossy(input: &(impl AsRef<[u8]> + ?Sized)) -> Cow<'_, str> {
    match decode(input) {
        Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
        Cow::Owned(bytes) => Cow::Owned(String::from_utf8_lossy(&bytes).into_owned()),
    }
}

/// What `+` means.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Plus {
    #[default]
    Literal,
    Space,
}

pub(crate) struct Seen {
    pub(crate) stray_percent: bool,
}

pub(crate) fn append(input: &[u8], plus: Plus, out: &mut Vec<u8>) -> Seen {
    match plus {
        Plus::Literal => decode_into(input, out),
        Plus::Space => crate::form::decode_into(input, out),
    }
    Seen { stray_percent: first_malformed(input).is_some() }
}
