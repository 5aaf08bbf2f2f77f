//! What appears only after one decode, or two.

use std::borrow::Cow;

use pct_codec::escape_at;

use super::pitfalls::{Found, Place, escapes, note, warning};
use super::split::{Kind, Shape, scheme_len};
use crate::visible::quoted;

/// The part after one, two and three decodes, with how to say so.
fn decodes<'a>(part: &'a Place) -> impl Iterator<Item = (Cow<'a, [u8]>, &'static str)> {
    let again = |bytes: &Cow<[u8]>| match pct_codec::decode(bytes) {
        next if next.len() < bytes.len() => Some(Cow::Owned(next.into_owned())),
        _ => None,
    };
    std::iter::successors(Some(Cow::Borrowed(&*part.bytes)), again).zip([
        "one decode",
        "two decodes",
        "three decodes",
    ])
}

/// Whether the part carries a URL, a query or a header parameter, whose own escapes had to be encoded again.
fn carries_url(part: &Place) -> bool {
    // A URL in prose, a path in JSON, and RFC 8187's `filename*=`.
    let embeds = |mark: &&str| memchr::memmem::find(&part.bytes, mark.as_bytes()).is_some();
    let has_url = Shape::guess(&part.bytes) != Shape::Value || ["://", "\"/", "*="].iter().any(embeds);
    // Had it all been encoded twice, the delimiters that gave it its shape would still be escapes.
    let is_delimiter = |(_, byte)| b"/?=".contains(&byte);
    has_url && part.kind != Kind::QueryName && part.escapes().any(is_delimiter)
}

/// Whether the part, decoded, is a URL to explain in its turn. A bare path with no escape may be a file's name.
pub fn is_encoded_url(part: &Place) -> bool {
    let text = &*part.bytes;
    text.len() < part.raw.len()
        && matches!(part.kind, Kind::QueryValue | Kind::Fragment | Kind::PathSegment | Kind::Value)
        && (scheme_len(text).is_some()
            || text.starts_with(b"/") && (text.contains(&b'?') || likely_escape(text).is_some()))
        && carries_url(part)
}

/// Warnings that a carried URL does not get: whoever follows it escapes raw characters, and it may be right to have a `%2F`.
pub const USUAL_WHEN_CARRIED: [&str; 2] = ["raw-character", "encoded-slash"];

/// The first escape in once-decoded text that is more likely an escape than a percent sign before hex digits.
fn likely_escape(text: &[u8]) -> Option<usize> {
    let has_stray_percent = pct_codec::decode_strict(text).is_err();
    let is_likely = |&(at, byte): &(usize, u8)| {
        let is_usually_escaped = byte.is_ascii_punctuation() || b" \0\t\r\n".contains(&byte);
        let starts_utf8 = byte >= 0xC2 && escape_at(text, at + 3).is_some_and(|next| next & 0xC0 == 0x80);
        let is_percentage = text[..at].last().is_some_and(u8::is_ascii_digit);
        let is_word = text[at + 1..at + 3].iter().any(u8::is_ascii_lowercase);
        // A stray % beside it, as in the SQL pattern `%2024%`, shows that no encoder wrote this text.
        let is_pattern = has_stray_percent && text.ends_with(b"%") && at == 0;
        !is_pattern && (is_usually_escaped || starts_utf8 || !(has_stray_percent || is_percentage || is_word))
    };
    escapes(text).find(is_likely).map(|(at, _)| at)
}

pub fn double_encoding(part: &Place) -> Found {
    let is_ipv6_zone = part.kind == Kind::Host && part.raw.starts_with(b"[");
    if is_ipv6_zone || carries_url(part) {
        return None;
    }
    let at = likely_escape(&part.bytes)?;
    warning(format!(
        "Probably encoded twice: one decode gives {}, which still holds {}, and a second gives {}. Encode once, where the URL is built.",
        quoted(&part.bytes),
        part.bytes[at..at + 3].escape_ascii(),
        quoted(pct_codec::decode(&part.bytes))
    ))
}

pub fn nested_url(part: &Place) -> Found {
    likely_escape(&part.bytes).filter(|_| carries_url(part))?;
    note(format!(
        "This carries {}, which has escapes of its own. They are rightly encoded again, and must outlast this decode.",
        quoted(&part.bytes)
    ))
}

pub fn dot_segment(part: &Place) -> Found {
    let is_path = part.kind == Kind::PathSegment;
    let count = |text: &[u8]| {
        let is_dots = |segment: &&[u8]| *segment == b".." || is_path && *segment == b".";
        text.split(|byte| b"/\\".contains(byte)).filter(is_dots).count()
    };
    let written = count(part.raw);
    match decodes(part).find(|(text, _)| count(text) > written) {
        Some((text, when)) => warning(format!(
            "A dot segment appears only after {when}: {}. A check made before that misses it, and a path built from it can leave its folder.",
            quoted(text)
        )),
        None if is_path && written > 0 => note("Clients resolve a dot segment before they send the path."),
        None => None,
    }
}

pub fn hidden_control(part: &Place) -> Found {
    const CONTROLS: [(u8, &str); 3] = [(0, "NUL"), (b'\r', "CR"), (b'\n', "LF")];
    let (names, when) = decodes(part).find_map(|(text, when)| {
        let appears = |(byte, _): &(u8, _)| text.contains(byte) && !part.raw.contains(byte);
        let names: Vec<_> = CONTROLS.into_iter().filter(appears).map(|(_, name)| name).collect();
        (!names.is_empty()).then_some((names, when))
    })?;
    let has_nul = names[0] == "NUL";
    let risk = if has_nul {
        "C strings and file names end at a NUL."
    } else {
        "In a header or a log, a line break starts a new line."
    };
    let verb = if names.len() == 1 { "appears" } else { "appear" };
    let message =
        format!("{} {verb} only after {when}. {risk} Validate after decoding.", names.join(" and "));
    let is_mail_body = part.has_scheme("mailto")
        && part.previous().is_some_and(|name| name.raw.eq_ignore_ascii_case(b"body"));
    if !has_nul && (is_mail_body || part.has_scheme("data")) { note(message) } else { warning(message) }
}
