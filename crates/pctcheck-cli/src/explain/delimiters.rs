//! Characters that are structure to one reader and data to another.

use pct_codec::{encode, sets};

use super::pitfalls::{Found, Place, note, warning};
use super::split::{Kind, scheme_len};
use super::{Level, Part};
use crate::visible::quoted;

/// Endings that make a fragment look like the rest of a file name, unlike `#section-2.1` or `#os.path`.
const FILE_ENDINGS: &str =
    "csv doc docx gif gz htm html jpeg jpg json mp3 mp4 pdf png ppt pptx svg txt webp xls xlsx xml zip";

/// What to write so that `before`, the delimiter and `after` arrive as one value.
fn rejoined(before: &Part, delimiter: u8, after: &[u8]) -> String {
    quoted(&*encode(&[&before.bytes, &[delimiter][..], after].concat(), &sets::UNRESERVED))
}

pub fn cut_by_hash(part: &Place) -> Found {
    if part.kind == Kind::Value && part.raw.contains(&b'#') {
        let kept = part.raw.split(|&byte| byte == b'#').next()?;
        return warning(format!(
            "In a URL, # starts the fragment, so a server gets only {}. Write it as %23.",
            quoted(kept)
        ));
    }
    let before = part.previous().filter(|_| part.kind == Kind::Fragment)?;
    let head = part.raw.split(|byte| b"&?".contains(byte)).next()?;
    let is_route_or_pairs = head.starts_with(b"/") || head.starts_with(b"!") || head.contains(&b'=');
    let is_beside_space = before.bytes.ends_with(b" ") || part.bytes.starts_with(b" ");
    let ending = head.rsplit(|&byte| byte == b'.').next().filter(|ending| ending.len() < head.len());
    let is_file_name = ending
        .is_some_and(|end| FILE_ENDINGS.split(' ').any(|known| end.eq_ignore_ascii_case(known.as_bytes())));
    let ends_file_name = is_file_name && !before.bytes.contains(&b'.');
    let touches = before.offset + before.raw.len() + 1 == part.offset;
    let is_cut = match before.kind {
        Kind::Host | Kind::Port => head.contains(&b'@'),
        _ if !touches || is_route_or_pairs => false,
        Kind::PathSegment => ends_file_name || is_beside_space || head.is_empty() && before.raw.len() == 1,
        Kind::QueryValue => {
            let swallows_pairs = part.raw.get(head.len()) == Some(&b'&');
            let is_lost = before.raw.is_empty() != part.raw.is_empty() && before.raw.len() <= 1;
            ends_file_name || is_beside_space || swallows_pairs || is_lost || part.raw.starts_with(b"+")
        }
        _ => false,
    };
    if !is_cut {
        return None;
    }
    if matches!(before.kind, Kind::Host | Kind::Port) {
        return warning(
            "# ends the authority, so the host after the @ is not used. In a password, write it as %23.",
        );
    }
    warning(format!(
        "# probably cut a value short. A fragment is never sent, so the server gets only {}. If the # is data, write {}.",
        quoted(&before.bytes),
        rejoined(before, b'#', &pct_codec::decode(head))
    ))
}

pub fn cut_by_ampersand(part: &Place) -> Found {
    if part.kind == Kind::Value && part.raw.contains(&b'&') {
        let kept = part.raw.split(|&byte| byte == b'&').next()?;
        return warning(format!(
            "In a query, & starts another parameter, so a server gets only {}. Write it as %26: encodeURIComponent does, and encodeURI does not.",
            quoted(pct_codec::decode(kept))
        ));
    }
    let before =
        part.previous().filter(|before| before.kind == Kind::QueryValue && part.kind == Kind::QueryName)?;
    if (scheme_len(before.raw).is_some() || before.raw.starts_with(b"/")) && before.raw.contains(&b'?') {
        return warning(format!(
            "The URL {} is not encoded, so this & ends it. If {} belongs to that URL, encode the URL as one value.",
            quoted(before.raw),
            quoted(&part.bytes)
        ));
    }
    // A flag such as `&debug` has no value either, but it is one word, and `AT&T` goes on in capitals.
    let is_capitalised = |text: &[u8]| text.first().is_some_and(u8::is_ascii_uppercase);
    let is_prose = part.bytes.contains(&b' ')
        || before.bytes.ends_with(b" ")
        || before.bytes.rsplit(|&byte| byte == b' ').next().is_some_and(is_capitalised)
            && is_capitalised(&part.bytes);
    if !part.bytes.starts_with(b" ") && (part.has_value() || !is_prose) {
        return None;
    }
    warning(format!(
        "& probably cut a value short: the server gets {} and another parameter named {}. If the & is data, write {}.",
        quoted(&before.bytes),
        quoted(&part.bytes),
        rejoined(before, b'&', &part.bytes)
    ))
}

pub fn second_question_mark(part: &Place) -> Found {
    let at = part.is_in_query().then(|| memchr::memchr(b'?', part.raw))??;
    let (before, after) = (&part.raw[..at], &part.raw[at + 1..]);
    let name = after.split(|&byte| byte == b'=').next()?;
    let is_name =
        !name.is_empty() && name.iter().all(|it| it.is_ascii_alphanumeric() || b"_-.[]%".contains(it));
    let has_value = name.len() < after.len() || part.kind == Kind::QueryName && part.has_value();
    // Such as `next=/a?b=1` or `next=index.php?b=1`, where the ? is that URL's own.
    let is_file =
        |stem: &[u8]| [&b".php"[..], b".html", b".aspx", b".jsp"].iter().any(|it| stem.ends_with(it));
    let is_in_url = part.kind == Kind::QueryValue && (before.contains(&b'/') || is_file(before));
    (is_name && has_value && !is_in_url).then_some(())?;
    warning(format!(
        "Only the first ? starts the query, so the server gets {} and no parameter named {}. Join parameters with &.",
        quoted(&part.bytes),
        quoted(pct_codec::decode(name))
    ))
}

pub fn html_entity(part: &Place) -> Found {
    let name = part.bytes.strip_prefix(b"amp;").filter(|_| part.kind == Kind::QueryName)?;
    warning(format!(
        "&amp; is HTML's way to write &. The server gets a parameter named {}, not {}.",
        quoted(&part.bytes),
        quoted(name)
    ))
}

pub fn plus(part: &Place) -> Found {
    if !part.raw.contains(&b'+') || part.kind == Kind::Scheme {
        return None;
    }
    let mut as_form = Vec::new();
    pct_codec::form::decode_into(part.raw, &mut as_form);
    let (as_form, as_plus) = (quoted(as_form), quoted(pct_codec::decode(part.raw)));
    if !part.is_in_query() && part.kind != Kind::Value {
        return note(format!(
            "Outside a query + is a plus, so this is {as_plus}. A form decoder used here by mistake gives {as_form}."
        ));
    }
    let readings = format!(
        "+ reads two ways: a form decoder gives {as_form}, and any other {as_plus}. %20 is always a space and %2B always a plus."
    );
    match meant_as_plus(part.raw) {
        Some(reason) => warning(format!("{readings} This looks like {reason}, so write %2B.")),
        None => Some((if part.kind == Kind::Value { Level::Warning } else { Level::Note }, readings)),
    }
}

/// Why the `+` in `raw` is unlikely to stand for a space.
fn meant_as_plus(raw: &[u8]) -> Option<&'static str> {
    let text = pct_codec::decode_utf8_lossy(raw);
    let (before, after) = text.split_once('+')?;
    let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let time = before.rsplit_once('T').map(|(_, time)| time);
    let signs = [
        (is_base64(&text), "Base64"),
        (raw.contains(&b'@') && after.contains('@') && !after.contains('+'), "an email address"),
        (raw.starts_with(b"+") && is_number(after), "a phone number or a sign"),
        (time.is_some_and(|time| is_number(time) && time.contains(':')) && is_number(after), "a time zone"),
        (raw.ends_with(b"++") || raw.windows(3).any(|three| three == b"+++"), "a name such as C++"),
        (text.contains(' '), "text whose spaces are written another way"),
    ];
    signs.into_iter().find(|sign| sign.0).map(|sign| sign.1)
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    let is_digit = |c: char| c.is_ascii_alphanumeric() || "+/".contains(c);
    // Words joined by + have few capitals after a lower-case letter or a digit, and Base64 has many.
    let humps = || {
        let is_hump = |two: &&[u8]| matches!(two, [b'a'..=b'z' | b'0'..=b'9', b'A'..=b'Z']);
        digits.as_bytes().windows(2).filter(is_hump).count()
    };
    text.len().is_multiple_of(4)
        && digits.chars().all(is_digit)
        && (digits.len() < text.len() || text.len() >= 16 && humps() * 8 >= text.len())
}

pub fn encoded_slash(part: &Place) -> Found {
    if part.kind != Kind::PathSegment || part.has_scheme("data") {
        return None;
    }
    let (escape, _) = part.escapes().find(|(_, byte)| b"/\\".contains(byte))?;
    warning(format!(
        "{} keeps {} in one segment, but some servers and proxies decode it before routing, and others refuse it.",
        escape.escape_ascii(),
        quoted(&part.bytes)
    ))
}

pub fn encoded_delimiters(part: &Place) -> Found {
    let is_escaped = |delimiter: u8| part.escapes().any(|(_, byte)| byte == delimiter);
    let starts_url = part.offset == 0 && scheme_len(part.raw).is_none() && scheme_len(&part.bytes).is_some();
    match part.kind {
        _ if starts_url => warning(format!(
            "A whole URL was encoded as one value: {}. That is right inside a parameter, but it is no longer an address. To build one, encode each value and then join them.",
            quoted(&part.bytes)
        )),
        Kind::PathSegment if is_escaped(b'?') && is_escaped(b'=') && scheme_len(&part.bytes).is_none() => {
            warning(
                "The ? and = are escaped, so this query is part of the path. Encode each value, not the whole URL.",
            )
        }
        Kind::QueryName if is_escaped(b'=') && !part.has_value() => warning(format!(
            "The = is escaped, so the server gets the name {} and no value. Encode each name and value, not the whole query.",
            quoted(&part.bytes)
        )),
        _ => None,
    }
}

pub fn raw_delimiter(part: &Place) -> Found {
    let delimiters = if part.kind == Kind::Value { &b"/?:@=;[]!'()*"[..] } else { b"" };
    let raw: Vec<_> = delimiters.iter().filter(|delimiter| part.raw.contains(delimiter)).collect();
    let list: Vec<_> = raw.iter().map(|&&byte| format!("{} (%{byte:02X})", char::from(byte))).collect();
    raw.first()?;
    note(format!(
        "Reserved characters may be read as delimiters. As data they are safest escaped: {}.",
        list.join(", ")
    ))
}
