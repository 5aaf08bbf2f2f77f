//! Bytes to escapes.

use alloc::{borrow::Cow, string::String};

use core::ops::Range;

use crate::rules::{ESCAPE_LEN, escape_at};
use crate::{EncodeSet, kernel};

/// Escapes the bytes of `input` that are in `set`, with upper-case hex.
#[inline]
pub fn encode<'a>(input: &'a (impl AsRef<[u8]> + ?Sized), set: &EncodeSet) -> Cow<'a, str> {
    kernel::encode::encode(input.as_ref(), &Style::plain(set))
}

/// Like [`encode`], appending to `out`.
#[inline]
pub fn encode_into(input: &(impl AsRef<[u8]> + ?Sized), set: &EncodeSet, out: &mut String) {
    Style::plain(set).append(input.as_ref(), out);
}

/// Like [`encode`], but valid escapes are copied as written. Any other `%` follows `set`.
pub fn encode_keeping_escapes<'a>(input: &'a (impl AsRef<[u8]> + ?Sized), set: &EncodeSet) -> Cow<'a, str> {
    let input = input.as_ref();
    if !input.contains(&b'%') {
        return encode(input, set);
    }
    let mut out = String::with_capacity(input.len());
    for (span, style) in split_at_escapes(input, Style::plain(set), true) {
        style.append(&input[span], &mut out);
    }
    // Escaping lengthens, so output of the same length is the input.
    if out.len() == input.len() { String::from_utf8_lossy(input) } else { Cow::Owned(out) }
}

/// How an encoder writes each byte.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) set: EncodeSet,
    /// The set then keeps the space, as it is not escaped.
    pub(crate) space_as_plus: bool,
}

impl Style {
    #[inline]
    pub(crate) const fn plain(set: &EncodeSet) -> Self {
        Self { set: *set, space_as_plus: false }
    }

    #[inline]
    pub(crate) const fn form(set: &EncodeSet) -> Self {
        Self { set: set.keep(b" "), space_as_plus: true }
    }

    #[inline]
    pub(crate) fn append(&self, input: &[u8], out: &mut String) {
        kernel::encode::append(input, self, out);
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
