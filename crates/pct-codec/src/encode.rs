//! Bytes to escapes.

use alloc::{borrow::Cow, string::String};

use crate::EncodeSet;
use crate::rules::{ESCAPE_LEN, escape_of, tokens};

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
