//! JavaScript's legacy `escape` and `unescape` (ECMA-262 Annex B), which work on UTF-16 code units.
//!
//! For `encodeURI` and `encodeURIComponent`, use [`encode`](crate::encode) with [`sets::ecma`](crate::sets::ecma).

use alloc::{string::String, vec::Vec};

use crate::rules::{escape_of, hex_value};
use crate::{encode_into, sets::ecma::ESCAPE};

/// JavaScript's `escape`: `%XX` for a code unit below 256 and `%uXXXX` for any other.
///
/// ```
/// assert_eq!(pct_codec::ecma::escape(&[0x61, 0xE9, 0x20AC]), "a%E9%u20AC");
/// ```
pub fn escape(units: &[u16]) -> String {
    let mut out = String::with_capacity(units.len());
    for unit in units {
        match unit.to_be_bytes() {
            [0, low] => encode_into(&[low], &ESCAPE, &mut out),
            bytes => {
                let [[_, a, b], [_, c, d]] = bytes.map(escape_of);
                out.extend([b'%', b'u', a, b, c, d].map(char::from));
            }
        }
    }
    out
}

/// JavaScript's `unescape`: reads `%XX` and `%uXXXX` as one code unit each, and copies all else.
pub fn unescape(units: &[u16]) -> Vec<u16> {
    const PERCENT: u16 = b'%' as u16;
    const U: u16 = b'u' as u16;
    let mut out = Vec::with_capacity(units.len());
    let mut rest = units;
    while let [first, after_first @ ..] = rest {
        let escape = match rest {
            [PERCENT, U, digits @ ..] => split_hex(digits, 4),
            [PERCENT, digits @ ..] => split_hex(digits, 2),
            _ => None,
        };
        let (unit, after) = escape.unwrap_or((*first, after_first));
        out.push(unit);
        rest = after;
    }
    out
}

/// The value of the first `count` units as hex digits, and the units after them.
fn split_hex(units: &[u16], count: usize) -> Option<(u16, &[u16])> {
    let (digits, rest) = units.split_at_checked(count)?;
    let push_digit = |value, &unit| Some(value * 16 + u16::from(hex_value(u8::try_from(unit).ok()?)?));
    Some((digits.iter().try_fold(0, push_digit)?, rest))
}
