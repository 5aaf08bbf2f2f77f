//! Bytes to escapes.

use alloc::{borrow::Cow, string::String};

use core::ops::Range;

use crate::EncodeSet;
use crate::rules::{ESCAPE_LEN, escape_at, escape_of, tokens};

/// Escapes the bytes of `input` that are in `set`, with upper-case hex.
pub fn encode<'a>(input: &'a (impl AsRef<[u8]> + ?Sized), set: &EncodeSet) -> Cow<'a, str> {
    let mut out = String::new();
    encode_into(input, set, &mut out);
    borrow_if_same(input.as_ref(), out)
}

/// Like [`encode`], appending to `out`.
pub fn encode_into(input: &(impl AsRef<[u8]> + ?Sized), set: &EncodeSet, out: &mut String) {
    for &byte in input.as_ref() {
        if set.escapes(byte) {
            out.extend(escape_of(byte).map(char::from));
        } else {
            out.push(char::from(byte));
        }
    }
}

/// Like [`encode`], but valid escapes are copied as written. Any other `%` follows `set`.
pub fn encode_keeping_escapes<'a>(input: &'a (impl AsRef<[u8]> + ?Sized), set: &EncodeSet) -> Cow<'a, str> {
    let input = input.as_ref();
    let mut out = String::new();
    for token in tokens(input) {
        if token.escaped {
            out.extend(input[token.at..][..ESCAPE_LEN].iter().copied().map(char::from));
        } else {
            encode_into(&[token.byte], set, &mut out);
        }
    }
    borrow_if_same(input, out)
}

pub(crate) fn borrow_if_same(input: &[u8], out: String) -> Cow<'_, str> {
    if input == out.as_bytes() { String::from_utf8_lossy(input) } else { Cow::Owned(out) }
}

/// How an encoder writes each byte.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) set: EncodeSet,
    pub(crate) space_as_plus: bool,
}

impl Style {
    pub(crate) const fn plain(set: &EncodeSet) -> Self {
        Self { set: *set, space_as_plus: false }
    }

    pub(crate) fn append(&self, input: &[u8], out: &mut String) {
        if self.space_as_plus {
            crate::form::encode_into(input, &self.set, out)
        } else {
            encode_into(input, &self.set, out)
        }
    }
}

/// Cuts `input` into spans, each with the style to write it in. With `keep_escapes`, runs of valid
/// escapes get a style that copies them.
pub(crate) fn split_at_escapes(
    input: &[u8],
    style: Style,
    keep_escapes: bool,
) -> impl Iterator<Item = (Range<usize>, Style)> {
    const VERBATIM: Style = Style::plain(&crate::sets::whatwg::C0_CONTROL);
    let mut end = 0;
    core::iter::from_fn(move || {
        let start = end;
        while keep_escapes && escape_at(input, end).is_some() {
            end += ESCAPE_LEN;
        }
        if end > start {
            return Some((start..end, VERBATIM));
        }
        let next_escape = || (start..input.len()).find(|&at| escape_at(input, at).is_some());
        end = keep_escapes.then(next_escape).flatten().unwrap_or(input.len());
        (end > start).then_some((start..end, style))
    })
}
