//! The rules, one byte at a time, sharing no code with the codec.

use std::{format, string::String, vec::Vec};

use crate::{DecodeErrorKind, EncodeSet};

fn escape_at(input: &[u8], at: usize) -> Option<u8> {
    let digits = input.get(at + 1..at + 3)?;
    let is_escape = input[at] == b'%' && digits.iter().all(u8::is_ascii_hexdigit);
    is_escape.then(|| u8::from_str_radix(str::from_utf8(digits).unwrap(), 16).unwrap())
}

pub fn encode(input: &[u8], set: &EncodeSet, space_as_plus: bool, keep_escapes: bool) -> String {
    let mut out = String::new();
    for (at, &byte) in input.iter().enumerate() {
        let in_escape =
            keep_escapes && (at.saturating_sub(2)..=at).any(|start| escape_at(input, start).is_some());
        if byte == b' ' && space_as_plus {
            out.push('+');
        } else if set.escapes(byte) && !in_escape {
            out += &format!("%{byte:02X}");
        } else {
            out.push(char::from(byte));
        }
    }
    out
}

#[derive(Default)]
pub struct Decoded {
    pub bytes: Vec<u8>,
    /// Where each byte came from.
    pub positions: Vec<usize>,
    /// The index in `bytes` of the first `%` that starts no escape.
    pub stray: Option<usize>,
}

pub fn decode(input: &[u8], plus_as_space: bool) -> Decoded {
    let (mut out, mut at) = (Decoded::default(), 0);
    while at < input.len() {
        let escape = escape_at(input, at);
        if escape.is_none() && input[at] == b'%' {
            out.stray.get_or_insert(out.bytes.len());
        }
        out.bytes.push(escape.unwrap_or(if plus_as_space && input[at] == b'+' { b' ' } else { input[at] }));
        out.positions.push(at);
        at += if escape.is_some() { 3 } else { 1 };
    }
    out
}

impl Decoded {
    pub fn lossy(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    /// The first fault among those asked for, and its index in `bytes`.
    pub fn fault(&self, strict_escapes: bool, strict_utf8: bool) -> Option<(DecodeErrorKind, usize)> {
        let stray = self.stray.filter(|_| strict_escapes);
        let invalid = str::from_utf8(&self.bytes[..stray.unwrap_or(self.bytes.len())]).err();
        let invalid = invalid.filter(|error| strict_utf8 && (stray.is_none() || error.error_len().is_some()));
        let invalid = invalid.map(|error| (DecodeErrorKind::InvalidUtf8, error.valid_up_to()));
        invalid.or(stray.map(|index| (DecodeErrorKind::MalformedEscape, index)))
    }
}

pub fn parse_form(input: &[u8]) -> Vec<(String, String)> {
    let pair = |piece: &[u8]| {
        let mut sides = piece.splitn(2, |&byte| byte == b'=').map(|side| decode(side, true).lossy());
        (sides.next().unwrap(), sides.next().unwrap_or_default())
    };
    input.split(|&byte| byte == b'&').filter(|piece| !piece.is_empty()).map(pair).collect()
}
