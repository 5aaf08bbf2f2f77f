//! Profiles that read escapes: decoders and normalisers.

use pct_codec::{EncodeSet, escape_at, iri, sets};

use super::encoder::is_in_iri;
use super::latitude::{self, Grade, Offers};
use super::{Level, Verdict};
use crate::token::{Class, leading_escaped_char, leading_token};
use crate::value::Value;
use crate::value::wtf8::{self, REPLACEMENT};

/// What a decoder makes of escapes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    WhatwgBytes,
    WhatwgText,
    Ecma,
    RfcBytes,
    RfcText,
    Normalize,
    ToIri,
}

#[derive(Debug, Clone, Copy)]
pub struct Decoder {
    pub reading: Reading,
    pub plus_as_space: bool,
    /// A bit for each ASCII character whose escape stays as it is.
    pub leaves: u128,
    /// The same for those that it decodes, although its reading keeps them.
    pub also_decodes: u128,
    /// Whether that goes for all characters beyond ASCII too.
    pub decodes_beyond_ascii: bool,
    /// Whether it may drop what it cannot decode.
    pub may_strip: bool,
    /// The ASCII characters that its input cannot hold raw.
    pub grammar: EncodeSet,
}

/// The bits of these ASCII characters.
pub const fn ascii_bits(characters: &[u8]) -> u128 {
    match characters {
        [] => 0,
        [first, rest @ ..] => 1 << *first | ascii_bits(rest),
    }
}

impl Decoder {
    pub const FORM: Self = Self { plus_as_space: true, ..Self::new(Reading::WhatwgText) };

    pub const fn new(reading: Reading) -> Self {
        Self {
            reading,
            plus_as_space: false,
            leaves: 0,
            also_decodes: 0,
            decodes_beyond_ascii: false,
            may_strip: false,
            grammar: sets::rfc3986::QUERY,
        }
    }

    /// Whether the standard gives one answer for every input.
    pub fn is_exact(&self) -> bool {
        matches!(self.reading, Reading::WhatwgBytes | Reading::WhatwgText | Reading::Ecma)
    }

    /// Whether the result is itself a URI or an IRI.
    pub fn rewrites(&self) -> bool {
        matches!(self.reading, Reading::Normalize | Reading::ToIri)
    }

    fn leaves(&self, byte: u8) -> bool {
        byte.is_ascii() && self.leaves >> byte & 1 == 1
    }

    /// The character whose escapes `text` starts with, if a contract has it decoded.
    fn also_decoded(&self, text: &[u8]) -> Option<char> {
        let is_declared = |&c: &char| {
            if c.is_ascii() { self.also_decodes >> c as u8 & 1 == 1 } else { self.decodes_beyond_ascii }
        };
        leading_escaped_char(text).filter(is_declared)
    }

    pub fn decode(&self, input: &[u8]) -> Value {
        let mut out = Vec::new();
        let mut start = 0;
        let has_exceptions = self.leaves | self.also_decodes != 0 || self.decodes_beyond_ascii;
        let exceptions = (0..if has_exceptions { input.len() } else { 0 }).filter(|&at| {
            escape_at(input, at)
                .is_some_and(|byte| self.leaves(byte) || self.also_decoded(&input[at..]).is_some())
        });
        for end in exceptions.chain([input.len()]) {
            if self.decode_into(&input[start..end], &mut out).is_none() {
                return Value::Error("URIError".into());
            }
            let decoded = self.also_decoded(&input[end..]).map(String::from);
            start = input.len().min(end + 3 * decoded.as_ref().map_or(1, String::len));
            out.extend_from_slice(decoded.as_ref().map_or(&input[end..start], String::as_bytes));
        }
        match self.reading {
            Reading::WhatwgBytes | Reading::RfcBytes => Value::Bytes(out),
            Reading::WhatwgText if wtf8::as_utf8(&out).is_none() => {
                Value::Text(String::from_utf8_lossy(&out).into_owned().into())
            }
            _ => Value::Text(out),
        }
    }

    fn decode_into(&self, input: &[u8], out: &mut Vec<u8>) -> Option<()> {
        match self.reading {
            Reading::WhatwgText if self.plus_as_space => pct_codec::form::decode_into(input, out),
            Reading::WhatwgBytes | Reading::WhatwgText | Reading::RfcBytes => {
                pct_codec::decode_into(input, out)
            }
            Reading::Normalize => out.extend_from_slice(&pct_codec::normalize(input)),
            // These three read text, and copy a lone surrogate or an invalid byte.
            Reading::Ecma | Reading::RfcText | Reading::ToIri => {
                for chunk in input.utf8_chunks() {
                    let text = chunk.valid();
                    match self.reading {
                        Reading::Ecma => out.extend_from_slice(pct_codec::decode_utf8(text).ok()?.as_bytes()),
                        Reading::ToIri => out.extend_from_slice(iri::to_iri(text).as_bytes()),
                        _ if self.plus_as_space => decode_valid_parts(text.replace('+', " ").as_bytes(), out),
                        _ => decode_valid_parts(text.as_bytes(), out),
                    }
                    out.extend_from_slice(chunk.invalid());
                }
            }
        }
        Some(())
    }

    /// Whether the RFCs leave open what happens to `input`, if raw `tolerated` characters count as legal.
    fn is_open(&self, input: &[u8], tolerated: impl Fn(char) -> bool) -> bool {
        let mut rest = input;
        while !rest.is_empty() {
            let (class, length) = leading_token(rest, true);
            match class {
                Class::Ascii(byte) if !self.grammar.escapes(byte) => {}
                Class::EscapedAscii(_) | Class::EscapedChar(_) => {}
                // Only a decoder to text has no answer for it. RFC 3987 §3.2 step 3 leaves it escaped.
                Class::BadUtf8(_) if self.reading != Reading::RfcText => {}
                Class::Char(_) if wtf8::leading_char(rest).is_some_and(&tolerated) => {}
                _ => return true,
            }
            rest = &rest[length..];
        }
        false
    }

    pub fn may_reject(&self, input: &[u8]) -> bool {
        // §7.3 recommends rejecting %00 where raw data is not expected, and a normaliser may work on text.
        let nul = !self.rewrites() && input.windows(3).any(|window| window == b"%00");
        let as_text = if self.reading == Reading::Normalize { &Self::new(Reading::RfcText) } else { self };
        !self.is_exact() && (nul || as_text.is_open(input, |_| false))
    }

    /// Whether escapes may stay undecoded because some part of `input` is bad.
    pub fn may_give_up(&self, input: &[u8]) -> bool {
        self.is_open(input, |c| self.reading == Reading::ToIri && is_in_iri(c))
    }

    /// The verdict on an answer that is not the canonical one.
    pub fn judge_other(&self, input: &[u8], answer: &[u8], may_give_up: bool) -> Verdict {
        if self.is_exact() {
            return Verdict::Wrong(Level::Must);
        }
        // A form decoder that gives up may hand back its input, plus signs and all.
        if may_give_up && answer == input {
            return Verdict::Allowed;
        }
        let judge = |input: &[u8]| {
            latitude::judge(input, answer, |rest, offers| self.offer(rest, may_give_up, offers))
        };
        match judge(input) {
            Verdict::Wrong(level) if self.rewrites() => {
                let shorter = without_dot_segments(input);
                shorter.iter().map(|input| judge(input)).fold(Verdict::Wrong(level), Verdict::min)
            }
            verdict => verdict,
        }
    }

    fn offer(&self, rest: &[u8], may_give_up: bool, offers: &mut Offers<'_>) {
        let Some(byte) = escape_at(rest, 0) else { return self.offer_raw(rest, offers) };
        if let Some(text) = self.also_decoded(rest).map(String::from) {
            offers.raw(3 * text.len(), text.as_bytes(), Grade::Free);
            return offers.escaped(3 * text.len(), text.as_bytes(), Grade::free_if(may_give_up), Grade::Free);
        }
        let lower_case = if self.reading == Reading::Normalize { Grade::Discouraged } else { Grade::Free };
        let by_byte = matches!(self.reading, Reading::RfcBytes | Reading::Normalize);
        let c = leading_escaped_char(rest).filter(|c| c.is_ascii() || !by_byte);
        let mut buffer = [byte; 4];
        let length = c.map_or(1, |c| c.encode_utf8(&mut buffer).len());
        let (bytes, consumed) = (&buffer[..length], 3 * length);
        let (decoded, kept) = self.grades(byte, c);
        offers.raw(consumed, bytes, decoded);
        offers.escaped(consumed, bytes, kept, lower_case);
        if may_give_up {
            offers.escaped(consumed, bytes, Grade::Free, Grade::Free);
        }
        if c.is_none() && self.reading == Reading::RfcText {
            // Python's surrogateescape keeps the byte too.
            offers.raw(3, &wtf8::from_utf16([0xDC00 + u16::from(byte)].into_iter()), Grade::Free);
            offers.raw(3, b"", Grade::free_if(self.may_strip));
            let invalid =
                |&at: &usize| escape_at(rest, at).is_some() && leading_escaped_char(&rest[at..]).is_none();
            for at in (0..rest.len()).step_by(3).take(64).take_while(invalid) {
                offers.raw(at + 3, REPLACEMENT, Grade::Free);
            }
        }
    }

    /// How the standard regards an escaped `byte`, which starts `c`, decoded and left as an escape.
    fn grades(&self, byte: u8, c: Option<char>) -> (Grade, Grade) {
        use Grade::{Discouraged, Forbidden, Free};
        let unreserved = !sets::UNRESERVED.escapes(byte);
        match (self.reading, c) {
            _ if self.leaves(byte) => (Forbidden, Free),
            (Reading::Normalize, _) if unreserved => (Free, Discouraged),
            (Reading::ToIri, Some(c)) if unreserved || is_ordinary_letter(c) => (Free, Forbidden),
            (Reading::ToIri, Some(c)) if !c.is_ascii() && is_in_iri(c) => (Free, Free),
            (Reading::Normalize | Reading::ToIri, _) => (Forbidden, Free),
            _ => (Free, Forbidden),
        }
    }

    fn offer_raw(&self, rest: &[u8], offers: &mut Offers<'_>) {
        let c = wtf8::leading_char(rest);
        let text = &rest[..c.map_or(1, char::len_utf8)];
        offers.raw(text.len(), if self.plus_as_space && text == b"+" { b" " } else { text }, Grade::Free);
        if !self.grammar.escapes(rest[0]) {
            return;
        }
        if self.rewrites() {
            let in_iri = self.reading == Reading::ToIri && c.is_some_and(is_ordinary_letter);
            offers.escaped(text.len(), text, Grade::free_if(!in_iri), Grade::Discouraged);
        }
        // Well-formed text is never the bad part, so U+FFFD can stand only for a malformed escape.
        if c == Some('%') {
            let ends = (1..=rest.len().min(3)).take_while(|&end| end == 1 || rest[end - 1].is_ascii());
            for end in ends {
                offers.raw(end, REPLACEMENT, Grade::Free);
                offers.raw(end, b"", Grade::free_if(self.may_strip));
            }
        }
    }
}

/// Decodes the escapes that are valid UTF-8 and copies the rest.
fn decode_valid_parts(mut input: &[u8], out: &mut Vec<u8>) {
    if let Ok(text) = pct_codec::decode_utf8(input) {
        return out.extend_from_slice(text.as_bytes());
    }
    while let [first, rest @ ..] = input {
        if let Some(c) = leading_escaped_char(input) {
            out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
            input = &input[3 * c.len_utf8()..];
        } else {
            out.push(*first);
            input = rest;
        }
    }
}

/// Letters that RFC 3987 §6.1, on characters unfit for display, gives no reason to leave escaped.
fn is_ordinary_letter(c: char) -> bool {
    matches!(u32::from(c),
        0xC0..=0xD6 | 0xD8..=0xF6 | 0xF8..=0xFF | 0x3B1..=0x3C9 | 0x410..=0x44F | 0x3041..=0x3096
        | 0x30A1..=0x30FA | 0x4E00..=0x9FA5 | 0xAC00..=0xD7A3 | 0x10300..=0x1031E)
}

/// The readings of `input` with dot segments removed: as a relative or a rooted path, before or after decoding.
fn without_dot_segments(input: &[u8]) -> Vec<Vec<u8>> {
    let mut readings = Vec::new();
    for text in [input, &pct_codec::normalize(input)] {
        let (path, rest) =
            text.split_at(text.iter().position(|byte| b"?#".contains(byte)).unwrap_or(text.len()));
        if path.split(|&byte| byte == b'/').any(|segment| matches!(segment, b"." | b"..")) {
            let rooted = pct_codec::remove_dot_segments(&[b"/", path].concat());
            readings.push([&pct_codec::remove_dot_segments(path), rest].concat());
            readings.push([rooted.get(1..).unwrap_or_default(), rest].concat());
            // RFC 3986 §3.3: without an authority, a path that starts with two slashes needs a dot before them.
            if rooted.starts_with(b"//") {
                readings.push([b".", &rooted[..], rest].concat());
            }
        }
    }
    readings
}
