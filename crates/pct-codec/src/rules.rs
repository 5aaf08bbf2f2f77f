//! What an escape is (RFC 3986 §2.1), one byte at a time.

/// The bytes in an escape: `%` and two hex digits.
pub(crate) const ESCAPE_LEN: usize = 3;

pub(crate) const HEX_DIGITS: [u8; 16] = *b"0123456789ABCDEF";

/// The escape of `byte`, in upper case.
#[inline]
pub(crate) const fn escape_of(byte: u8) -> [u8; ESCAPE_LEN] {
    [b'%', HEX_DIGITS[(byte >> 4) as usize], HEX_DIGITS[(byte & 0xF) as usize]]
}

#[inline]
pub(crate) fn hex_value(digit: u8) -> Option<u8> {
    char::from(digit).to_digit(16).map(|value| value as u8)
}

/// The byte of the escape that starts at `bytes[at]`, if a valid one does.
///
/// ```
/// assert_eq!(pct_codec::escape_at(b"a%2f", 1), Some(b'/'));
/// assert_eq!(pct_codec::escape_at(b"a%+9", 1), None);
/// ```
#[inline]
pub fn escape_at(bytes: &[u8], at: usize) -> Option<u8> {
    match *bytes.get(at..)? {
        [b'%', high, low, ..] => Some(hex_value(high)? * 16 + hex_value(low)?),
        _ => None,
    }
}

/// One byte of decoded output, and where it came from.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub(crate) at: usize,
    pub(crate) byte: u8,
    pub(crate) escaped: bool,
}

/// Reads `input` once from the left. A `%` that starts no escape is an ordinary byte.
pub(crate) fn tokens(input: &[u8]) -> impl Iterator<Item = Token> + Clone {
    let mut next = 0;
    core::iter::from_fn(move || {
        let at = next;
        let token = match escape_at(input, at) {
            Some(byte) => Token { at, byte, escaped: true },
            None => Token { at, byte: *input.get(at)?, escaped: false },
        };
        next += if token.escaped { ESCAPE_LEN } else { 1 };
        Some(token)
    })
}

/// The position of the first `%` that starts no escape.
pub(crate) fn first_malformed(input: &[u8]) -> Option<usize> {
    tokens(input).find(|token| token.byte == b'%' && !token.escaped).map(|token| token.at)
}

/// The position in `input` of what decodes to its last `bytes_ago` bytes.
pub(crate) fn source_position(input: &[u8], bytes_ago: usize) -> usize {
    // Escapes cannot overlap, so they read the same from the right.
    (0..bytes_ago).fold(input.len(), |end, _| match end.checked_sub(ESCAPE_LEN) {
        Some(start) if escape_at(input, start).is_some() => start,
        _ => end.saturating_sub(1),
    })
}
