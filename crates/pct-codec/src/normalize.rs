//! Syntax-based normalisation, RFC 3986 §6.2.2.

use alloc::{borrow::Cow, vec::Vec};

use crate::rules::{escape_of, tokens};
use crate::sets::UNRESERVED;

/// Decodes the escapes of unreserved characters and upper-cases the others (RFC 3986 §6.2.2.1 and
/// §6.2.2.2). All else is copied.
///
/// A stray `%` is copied too, and can then join what follows: `%%34%31` gives `%41`. Where that
/// matters, refuse such input first with [`decode_strict`](crate::decode_strict).
///
/// ```
/// assert_eq!(*pct_codec::normalize("%7euser%2fa"), *b"~user%2Fa");
/// ```
pub fn normalize(input: &(impl AsRef<[u8]> + ?Sized)) -> Cow<'_, [u8]> {
    let input = input.as_ref();
    if !input.contains(&b'%') {
        return Cow::Borrowed(input);
    }
    let mut out = Vec::with_capacity(input.len());
    for token in tokens(input) {
        if token.escaped && UNRESERVED.escapes(token.byte) {
            out.extend(escape_of(token.byte));
        } else {
            out.push(token.byte);
        }
    }
    if out == input { Cow::Borrowed(input) } else { Cow::Owned(out) }
}

/// Removes the segments `.` and `..` from a path (RFC 3986 §5.2.4), in linear time.
/// `%2E` is not a dot here, so [`normalize`] first.
///
/// ```
/// assert_eq!(pct_codec::remove_dot_segments(b"/a/b/c/./../../g"), b"/a/g");
/// ```
pub fn remove_dot_segments(path: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(path.len());
    let mut input = path;
    // The arms are the RFC's steps 2A to 2E.
    while !input.is_empty() {
        input = match input {
            [b'.', b'.', b'/', rest @ ..] | [b'.', b'/', rest @ ..] => rest,
            [b'/', b'.', b'/', ..] => &input[2..],
            b"/." => b"/",
            [b'/', b'.', b'.', b'/', ..] | b"/.." => {
                out.truncate(out.iter().rposition(|&byte| byte == b'/').unwrap_or(0));
                if input == b"/.." { b"/" } else { &input[3..] }
            }
            b"." | b".." => b"",
            _ => {
                let len = 1 + input[1..].iter().take_while(|&&byte| byte != b'/').count();
                out.extend_from_slice(&input[..len]);
                &input[len..]
            }
        };
    }
    out
}
