//! How a part's characters are written: escapes, charsets and Punycode.

use std::sync::LazyLock;

use pct_codec::{encode, encode_keeping_escapes, sets};

use super::pitfalls::{Found, Place, note, warning};
use super::split::Kind;
use crate::pipe::pieces::unicode_escape_at;
use crate::visible::{self, quoted};

pub fn malformed_escape(part: &Place) -> Found {
    let at = pct_codec::decode_strict(part.raw).err()?.position();
    if unicode_escape_at(part.raw, at).is_some() {
        return warning(format!(
            "{} comes from JavaScript's escape(), and no URL standard has it. Use encodeURIComponent.",
            part.raw[at..at + 6].escape_ascii()
        ));
    }
    warning(format!(
        "The % at byte offset {} lacks two hex digits. Some decoders keep it, and others, such as decodeURIComponent, fail. Write a literal % as %25.",
        part.offset + at
    ))
}

/// The part in Latin-1, if it is not UTF-8 and reads as text that way.
fn latin1_text(part: &Place) -> Option<String> {
    let error = str::from_utf8(&part.bytes).err()?;
    let rest = &part.bytes[error.valid_up_to()..];
    let is_broken_utf8 = !part.bytes[..error.valid_up_to()].is_ascii() && error.error_len().is_none()
        || matches!(rest, [0xC0..=0xFF, 0x80..=0xBF, ..] | [0xC3]);
    let text: String = part.bytes.iter().map(|&byte| LATIN1[usize::from(byte)]).collect();
    (!is_broken_utf8 && !text.contains(|c: char| c.is_control() && !"\t\r\n".contains(c))).then_some(text)
}

static LATIN1: LazyLock<Vec<char>> =
    LazyLock::new(|| visible::as_latin1(&(0..=u8::MAX).collect::<Vec<_>>()).chars().collect());

pub fn latin1(part: &Place) -> Found {
    let text = latin1_text(part)?;
    warning(format!(
        "Not UTF-8, so a UTF-8 decoder fails or gives U+FFFD. In Latin-1 it reads {}, which in UTF-8 is written {}. If that looks wrong, it is in another legacy charset.",
        quoted(&text),
        quoted(&*encode(&text, &sets::UNRESERVED))
    ))
}

pub fn invalid_utf8(part: &Place) -> Found {
    let error = str::from_utf8(&part.bytes).err().filter(|_| latin1_text(part).is_none())?;
    let rest = &part.bytes[error.valid_up_to()..];
    let cause = match rest {
        _ if error.error_len().is_none() => "ends in the middle of a character, as if the value was cut off",
        [0xC0 | 0xC1, 0x80..=0xBF, ..] | [0xE0, 0x80..=0x9F, ..] | [0xF0, 0x80..=0x8F, ..] => {
            "starts an overlong form, which a lax decoder takes for a shorter character"
        }
        [0xED, 0xA0..=0xBF, ..] => "starts a UTF-16 surrogate, which UTF-8 cannot hold",
        _ => "starts binary data, or text in a legacy charset",
    };
    let bytes = encode(&rest[..rest.len().min(3)], &sets::UNRESERVED);
    warning(format!("Not UTF-8: {bytes} {cause}. A UTF-8 decoder fails or gives U+FFFD."))
}

pub fn mojibake(part: &Place) -> Found {
    let text = str::from_utf8(&part.bytes).ok().filter(|text| !text.is_ascii())?;
    let byte_of =
        |c: char| u8::try_from(c).ok().or_else(|| (0x80..0xA0).find(|&b| LATIN1[usize::from(b)] == c));
    let meant = String::from_utf8(text.chars().map(byte_of).collect::<Option<_>>()?).ok()?;
    // A real `ß“` or `É»` happens to be UTF-8 too, but only of scripts and letters that are hardly met.
    if meant.contains(|c| matches!(c, '\u{1C0}'..='\u{36F}' | '\u{700}'..='\u{8FF}')) {
        return None;
    }
    warning(format!(
        "Mojibake: {} is probably {} whose UTF-8 was read as Latin-1 and encoded again. Read the source as UTF-8.",
        quoted(text),
        quoted(meant)
    ))
}

pub fn replacement_character(part: &Place) -> Found {
    memchr::memmem::find(&part.bytes, "\u{FFFD}".as_bytes())?;
    warning(
        "U+FFFD stands for a character that was lost before this was encoded: bytes that were not UTF-8, or half a surrogate pair.",
    )
}

pub fn invisible_character(part: &Place) -> Found {
    let text = str::from_utf8(&part.bytes).ok().filter(|text| !text.is_ascii())?;
    let (at, hidden) = text.char_indices().find(|&(at, c)| match c {
        // Scripts and emoji are written with joiners, and prose with no-break spaces.
        '\u{200C}' | '\u{200D}' => text[..at].chars().next_back().is_none_or(|before| before.is_ascii()),
        '\u{A0}' => at == 0 || at + c.len_utf8() == text.len(),
        '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' => true,
        _ => matches!(c, '\u{2060}'..='\u{2069}' | '\u{FEFF}'),
    })?;
    mojibake(part).is_none().then_some(())?;
    warning(format!(
        "U+{:04X}, written {}, does not show, so {} looks like a value that it does not equal. It often comes with copied text.",
        u32::from(hidden),
        encode(&text[at..at + hidden.len_utf8()], &sets::UNRESERVED),
        quoted(text)
    ))
}

pub fn raw_character(part: &Place) -> Found {
    let is_path = part.kind == Kind::PathSegment;
    if is_path && part.raw.contains(&b'\\') {
        return warning("Browsers turn \\ in a path into /, and other clients do not. As data it is %5C.");
    }
    // Brackets, braces and bars are outside RFC 3986 too, but browsers send them and servers expect them.
    let breaks_url = |byte: &&u8| byte.is_ascii_control() || b" \"<>".contains(byte);
    let legal = || quoted(&*encode_keeping_escapes(part.raw, &sets::RFC6570_RESERVED));
    match part.raw.iter().find(breaks_url) {
        Some(&byte) => warning(format!(
            "A URL cannot hold a raw {}: one client escapes it, and another drops it, stops there or fails. Write it as %{byte:02X}.",
            pctcheck::report::show::characters([byte])
        )),
        None if part.raw.is_ascii() || part.kind == Kind::Host => None,
        None => note(format!("A URL is ASCII on the wire, so browsers send this as {}.", legal())),
    }
}

pub fn lower_case_escape(part: &Place) -> Found {
    let (escape, byte) = part.escapes().find(|(escape, _)| escape.iter().any(u8::is_ascii_lowercase))?;
    note(format!(
        "{} means the same as %{byte:02X}, the normal form, but differs from it in a signature or a cache key.",
        escape.escape_ascii()
    ))
}

pub fn needless_escape(part: &Place) -> Found {
    let (escape, byte) = part.escapes().find(|&(_, byte)| !sets::UNRESERVED.escapes(byte))?;
    note(format!(
        "{} is {}, which needs no escape. It means the same, but differs in a signature or a cache key.",
        escape.escape_ascii(),
        quoted([byte])
    ))
}

pub fn punycode(part: &Place) -> Found {
    let ascii = (part.kind == Kind::Host).then(|| part.ascii_host())??;
    let (unicode, _) = idna::domain_to_unicode(&ascii);
    if unicode.is_ascii() {
        return None;
    }
    note(format!(
        "The host {} is {} in DNS and in the Host header. Hosts use Punycode, not percent-encoding.",
        quoted(unicode),
        quoted(ascii)
    ))
}

pub fn invalid_host(part: &Place) -> Found {
    if part.kind != Kind::Host || part.raw.starts_with(b"[") || part.ascii_host().is_some() {
        return None;
    }
    warning(format!(
        "{} is no valid domain: it has a forbidden character or bad Punycode.",
        quoted(&part.bytes)
    ))
}
