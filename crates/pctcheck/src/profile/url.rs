//! Setting one part of `https://example.test/` and reading it back (WHATWG URL §6.1).

use super::encoder::Encoder;
use crate::envelope::HOST_SUFFIX;
use crate::value::Value;

/// The host that stays when a new one is refused.
pub const UNCHANGED_HOST: &[u8] = b"example.test";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Pathname,
    Search,
    Hash,
}

impl Part {
    /// The delimiter that the getter puts first.
    pub fn prefix(self) -> u8 {
        match self {
            Self::Pathname => b'/',
            Self::Search => b'?',
            Self::Hash => b'#',
        }
    }

    pub fn set(self, encoder: &Encoder, input: &[u8]) -> Vec<u8> {
        let strip =
            |text: &[u8]| text.iter().copied().filter(|&byte| !is_tab_or_newline(byte)).collect::<Vec<_>>();
        if self == Self::Pathname {
            return set_pathname(encoder, &strip(input));
        }
        let text = strip(input.strip_prefix(&[self.prefix()]).unwrap_or(input));
        if text.is_empty() { text } else { [&[self.prefix()], encoder.encode(&text).as_bytes()].concat() }
    }
}

pub fn is_tab_or_newline(byte: u8) -> bool {
    matches!(byte, b'\t' | b'\n' | b'\r')
}

/// 1 for a single-dot segment, 2 for a double-dot segment (§4.1).
pub fn dots(segment: &[u8]) -> Option<usize> {
    if segment.len() > 6 {
        return None;
    }
    let decoded = pct_codec::decode(segment);
    matches!(&*decoded, b"." | b"..").then_some(decoded.len())
}

fn set_pathname(encoder: &Encoder, input: &[u8]) -> Vec<u8> {
    let is_slash = |byte: &u8| matches!(byte, b'/' | b'\\');
    let rest = if input.first().is_some_and(is_slash) { &input[1..] } else { input };
    let mut path = Vec::new();
    let mut segments = rest.split(is_slash).peekable();
    while let Some(segment) = segments.next() {
        let Some(dots) = dots(segment) else {
            path.push(encoder.encode(segment));
            continue;
        };
        path.truncate(path.len().saturating_sub(dots - 1));
        if segments.peek().is_none() {
            path.push("".into());
        }
    }
    format!("/{}", path.join("/")).into_bytes()
}

/// Letters that every version of IDNA accepts and maps to themselves.
fn is_stable_letter(c: char) -> bool {
    matches!(u32::from(c), 0xE0..=0xF6 | 0xF8..=0xFF | 0x10D | 0x430..=0x44F | 0x3041..=0x3096 | 0x4E00..=0x9FA5)
}

/// §3.5: decode once, then let IDNA drop soft hyphens and fold the case.
fn domain(input: &[u8]) -> String {
    pct_codec::decode_utf8_lossy(input).replace('\u{AD}', "").to_ascii_lowercase()
}

/// Whether the outcome for this host rests on percent-decoding alone, not on the URL parser or IDNA's tables.
pub fn is_decidable_host(input: &[u8]) -> bool {
    let consumed_by_parser = |byte: &u8| b"/?#\\:@[]".contains(byte) || is_tab_or_newline(*byte);
    if !input.ends_with(HOST_SUFFIX.as_bytes()) || input.len() > 240 || input.iter().any(consumed_by_parser) {
        return false;
    }
    let domain = domain(input);
    let plain_label = |label: &str| {
        let hyphens =
            label.starts_with('-') || label.ends_with('-') || label.chars().skip(2).take(2).eq(['-'; 2]);
        !hyphens && (1..=30).contains(&label.len())
    };
    domain.len() <= 100
        && domain.split('.').all(plain_label)
        && domain.chars().all(|c| c.is_ascii() || is_stable_letter(c) || c == char::REPLACEMENT_CHARACTER)
}

pub fn set_host(input: &[u8]) -> Value {
    let domain = domain(input);
    let forbidden = |c: char| c.is_ascii_control() || " #%/:<>?@[\\]^|\u{FFFD}".contains(c);
    let to_ascii = |label: &str| {
        if label.is_ascii() {
            Ok(label.to_owned())
        } else {
            punycode::encode(label).map(|code| format!("xn--{code}"))
        }
    };
    match domain.split('.').map(to_ascii).collect::<Result<Vec<_>, _>>() {
        Ok(labels) if !domain.contains(forbidden) => Value::Text(labels.join(".").into()),
        _ => Value::Error("invalid host".into()),
    }
}
