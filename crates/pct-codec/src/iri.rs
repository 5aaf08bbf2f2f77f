//! IRIs to URIs and back, as in [RFC 3987 §3](https://www.rfc-editor.org/rfc/rfc3987#section-3).

use alloc::{borrow::Cow, string::String, vec::Vec};

use crate::rules::{ESCAPE_LEN, escape_at};
use crate::sets::{RFC6570_RESERVED, UNRESERVED};
use crate::{EncodeSet, encode, encode_into};

/// Keeps every character that a URI can hold somewhere.
const NOT_IN_URIS: EncodeSet = RFC6570_RESERVED.keep(b"%");

/// Maps an IRI to a URI (§3.1). It escapes non-ASCII, controls, the space and ``<>"{}|\^` ``, and
/// leaves `#`, `%`, `[` and `]` alone. The text is not normalised, and a host is not turned into Punycode.
///
/// ```
/// assert_eq!(pct_codec::iri::to_uri("/red%09rosé#red"), "/red%09ros%C3%A9#red");
/// ```
pub fn to_uri(iri: &str) -> Cow<'_, str> {
    encode(iri, &NOT_IN_URIS)
}

/// Maps a URI to an IRI (§3.2): decodes the escapes of unreserved characters and of `ucschar`s.
/// The rest stay, in upper case: other ASCII, invalid UTF-8, private use and bidi formatting characters.
/// A stray `%` is copied, as in [`normalize`](crate::normalize).
///
/// ```
/// assert_eq!(pct_codec::iri::to_iri("/D%C3%BCrst/D%fcrst"), "/Dürst/D%FCrst");
/// ```
pub fn to_iri(uri: &str) -> Cow<'_, str> {
    if !uri.contains('%') {
        return Cow::Borrowed(uri);
    }
    let mut out = String::with_capacity(uri.len());
    let mut run = Vec::new();
    let mut rest = uri;
    while let Some(first) = rest.chars().next() {
        run.clear();
        while let Some(byte) = escape_at(rest.as_bytes(), 0) {
            run.push(byte);
            rest = &rest[ESCAPE_LEN..];
        }
        if run.is_empty() {
            out.push(first);
            rest = &rest[first.len_utf8()..];
        } else {
            push_decoded_run(&run, &mut out);
        }
    }
    if out == uri { Cow::Borrowed(uri) } else { Cow::Owned(out) }
}

/// Appends the bytes of adjacent escapes, escaping again what an IRI cannot show.
fn push_decoded_run(run: &[u8], out: &mut String) {
    for chunk in run.utf8_chunks() {
        for c in chunk.valid().chars() {
            if is_ucschar(c) && !is_bidi_formatting(c) {
                out.push(c);
            } else {
                encode_into(c.encode_utf8(&mut [0; 4]), &UNRESERVED, out);
            }
        }
        encode_into(chunk.invalid(), &UNRESERVED, out);
    }
}

/// Whether `c` is a `ucschar` (§2.2): non-ASCII that any component of an IRI may hold.
pub const fn is_ucschar(c: char) -> bool {
    match c as u32 {
        0xA0..=0xD7FF | 0xF900..=0xFDCF | 0xFDF0..=0xFFEF => true,
        code @ (0x1_0000..=0xD_FFFF | 0xE_1000..=0xE_FFFF) => code & 0xFFFF <= 0xFFFD,
        _ => false,
    }
}

/// Whether `c` is an `iprivate` (§2.2): private use, which only a query may hold.
pub const fn is_iprivate(c: char) -> bool {
    matches!(c as u32, 0xE000..=0xF8FF | 0xF_0000..=0xF_FFFD | 0x10_0000..=0x10_FFFD)
}

/// Whether `c` is one of the seven bidirectional formatting characters that §4.1 bans from IRIs.
pub const fn is_bidi_formatting(c: char) -> bool {
    matches!(c, '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}')
}
