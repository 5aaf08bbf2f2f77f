//! An input as a row of tokens, each with a class. Shrinking, masking and naming all work on these.

use std::collections::HashSet;
use std::ops::Range;

use pct_codec::escape_at;

use crate::envelope::Envelope;
use crate::value::{pairs, wtf8};

/// The letter that stands in for anything that does not matter.
pub const FILLER: u8 = b'x';

/// What is structure in a profile's inputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Syntax {
    /// Whether `%` starts an escape, or is a character like any other.
    pub escapes: bool,
    /// The bytes between pairs and between a name and its value, if inputs are lists of pairs.
    pub separators: Option<(u8, u8)>,
    /// What stands around the text of an input.
    pub envelope: Envelope,
}

/// A kind of non-ASCII character that libraries tend to treat alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Script {
    Latin1,
    TwoBytes,
    ThreeBytes,
    Astral,
    Combining,
    Space,
    C1Control,
    Bidi,
    Bom,
    Replacement,
    PrivateUse,
    Noncharacter,
}

/// Why escaped bytes are not UTF-8.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Flaw {
    Continuation,
    Truncated,
    Overlong,
    Surrogate,
    TooLarge,
    BadLead,
}

/// What follows a `%` that does not start an escape.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Tail {
    Nothing,
    OneDigit,
    Signed,
    LookAlike,
    Unicode,
}

/// Something that is missing at a place. Such a token is empty, and masking it fills the place in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Gap {
    EmptyInput,
    EmptyPair,
    EmptyName,
    EmptyValue,
    BareName,
    RepeatedName,
}

/// What a token is, as finely as faults are told apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Class {
    Ascii(u8),
    Char(Script),
    LoneSurrogate,
    InvalidByte,
    EscapedAscii(u8),
    EscapedChar(Script),
    BadUtf8(Flaw),
    Malformed(Tail),
    Gap(Gap),
    Separator,
}

/// A group of classes, from the most ordinary to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Family {
    Plain,
    Punctuation,
    Escape,
    NonAscii,
    Gap,
    Malformed,
    BadUtf8,
    Control,
    IllFormed,
}

/// One character, escape, escaped character or gap of an input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub class: Class,
    pub span: Range<usize>,
}

impl Token {
    pub fn is_lower_case_escape(&self, input: &[u8]) -> bool {
        matches!(self.class.family(), Family::Escape | Family::BadUtf8)
            && input[self.span.clone()].iter().any(u8::is_ascii_lowercase)
    }
}

impl Class {
    /// More than any [`Class::index`].
    pub const COUNT: usize = 320;

    /// A small number of its own, for sets of classes.
    pub fn index(self) -> usize {
        match self {
            Self::Ascii(byte) => byte.into(),
            Self::EscapedAscii(byte) => 128 + usize::from(byte),
            Self::Char(script) => 256 + script as usize,
            Self::EscapedChar(script) => 272 + script as usize,
            Self::BadUtf8(flaw) => 288 + flaw as usize,
            Self::Malformed(tail) => 296 + tail as usize,
            Self::Gap(gap) => 304 + gap as usize,
            Self::LoneSurrogate => 312,
            Self::InvalidByte => 313,
            Self::Separator => 314,
        }
    }

    pub fn family(self) -> Family {
        match self {
            Self::Ascii(byte) if byte.is_ascii_alphanumeric() => Family::Plain,
            Self::Ascii(byte) if byte.is_ascii_control() => Family::Control,
            Self::Ascii(_) => Family::Punctuation,
            Self::Separator => Family::Plain,
            Self::Char(_) => Family::NonAscii,
            Self::LoneSurrogate | Self::InvalidByte => Family::IllFormed,
            Self::EscapedAscii(_) | Self::EscapedChar(_) => Family::Escape,
            Self::BadUtf8(_) => Family::BadUtf8,
            Self::Malformed(_) => Family::Malformed,
            Self::Gap(_) => Family::Gap,
        }
    }

    /// The ASCII character that it is or escapes.
    pub fn ascii(self) -> Option<u8> {
        match self {
            Self::Ascii(byte) | Self::EscapedAscii(byte) => Some(byte),
            _ => None,
        }
    }

    /// Whether it is padding: the filler, a separator, or the `k` and `v` that sweeps build pairs from.
    pub fn is_neutral(self) -> bool {
        matches!(self, Self::Ascii(FILLER | b'k' | b'v') | Self::Separator)
    }
}

impl Script {
    fn of(c: char) -> Self {
        match u32::from(c) {
            0x80..=0x9F => Self::C1Control,
            0x300..=0x36F => Self::Combining,
            0xFEFF => Self::Bom,
            0xFFFD => Self::Replacement,
            code if code & 0xFFFE == 0xFFFE || (0xFDD0..=0xFDEF).contains(&code) => Self::Noncharacter,
            _ if c.is_whitespace() => Self::Space,
            _ if pct_codec::iri::is_bidi_formatting(c) => Self::Bidi,
            _ if pct_codec::iri::is_iprivate(c) => Self::PrivateUse,
            ..=0xFF => Self::Latin1,
            0x100..=0x7FF => Self::TwoBytes,
            0x800..=0xFFFF => Self::ThreeBytes,
            _ => Self::Astral,
        }
    }
}

/// The bytes of the escapes that `text` starts with, as many as one UTF-8 sequence could ever have had.
fn escaped_bytes(text: &[u8]) -> impl Iterator<Item = u8> + Clone {
    (0..6).map_while(|index| escape_at(text, index * 3))
}

/// The character whose escaped UTF-8 `text` starts with.
pub fn leading_escaped_char(text: &[u8]) -> Option<char> {
    let first = escape_at(text, 0)?;
    if first.is_ascii() {
        return Some(first.into());
    }
    let mut bytes = [0; 4];
    bytes.iter_mut().zip(escaped_bytes(text)).for_each(|(slot, byte)| *slot = byte);
    wtf8::leading_char(&bytes)
}

/// The flaw of a sequence that starts with `lead` and the `later` bytes, and how many bytes belong to it.
pub fn bad_sequence(lead: u8, later: impl Iterator<Item = u8> + Clone) -> (Flaw, usize) {
    let claimed = (lead.leading_ones() as usize).min(6);
    let mut continuations = later.take(claimed.saturating_sub(1)).take_while(|byte| byte & 0xC0 == 0x80);
    let length = 1 + continuations.clone().count();
    let flaw = match (lead, continuations.next()) {
        (0x80..=0xBF, _) => Flaw::Continuation,
        (0xF8.., _) => Flaw::BadLead,
        (0xC0 | 0xC1, Some(_)) | (0xE0, Some(..0xA0)) | (0xF0, Some(..0x90)) => Flaw::Overlong,
        (0xED, Some(0xA0..)) => Flaw::Surrogate,
        (0xF4, Some(0x90..)) | (0xF5.., Some(_)) => Flaw::TooLarge,
        _ => Flaw::Truncated,
    };
    (flaw, length)
}

/// What a lax number parser could take for digits after a `%`, and its length.
pub fn tail(text: &[u8]) -> (Tail, usize) {
    let hex = u8::is_ascii_hexdigit;
    let sign = |byte: &u8| matches!(byte, b'+' | b'-' | b' ' | b'\t'..=b'\r');
    let digit = |at: usize| {
        let c = wtf8::leading_char(text.get(at..)?)?;
        let look_alike = !c.is_ascii() && c.is_numeric() || matches!(c, 'Ａ'..='Ｆ' | 'ａ'..='ｆ');
        (c.is_ascii_hexdigit() || look_alike).then(|| at + c.len_utf8())
    };
    match text {
        [b'u', rest @ ..] if rest.len() >= 4 && rest[..4].iter().all(hex) => (Tail::Unicode, 5),
        [first, ..] if sign(first) && digit(1).is_some() => (Tail::Signed, digit(1).unwrap_or(1)),
        _ => match digit(0).and_then(digit) {
            Some(length) => (Tail::LookAlike, length),
            None if text.first().is_some_and(hex) => (Tail::OneDigit, 1),
            None => (Tail::Nothing, 0),
        },
    }
}

/// The class and length of the token that non-empty `text` starts with.
pub fn leading_token(text: &[u8], escapes: bool) -> (Class, usize) {
    if escapes && text[0] == b'%' {
        return match (leading_escaped_char(text), escape_at(text, 0)) {
            (Some(c), _) if c.is_ascii() => (Class::EscapedAscii(c as u8), 3),
            (Some(c), _) => (Class::EscapedChar(Script::of(c)), 3 * c.len_utf8()),
            (None, Some(lead)) => {
                let (flaw, bytes) = bad_sequence(lead, escaped_bytes(text).skip(1));
                (Class::BadUtf8(flaw), 3 * bytes)
            }
            (None, None) => {
                let (tail, length) = tail(&text[1..]);
                (Class::Malformed(tail), 1 + length)
            }
        };
    }
    match wtf8::leading_char(text) {
        Some(c) if c.is_ascii() => (Class::Ascii(c as u8), 1),
        Some(c) => (Class::Char(Script::of(c)), c.len_utf8()),
        None if wtf8::leading_surrogate(text).is_some() => (Class::LoneSurrogate, 3),
        None => (Class::InvalidByte, 1),
    }
}

impl Syntax {
    /// The tokens of `input`, in order.
    pub fn tokens(self, input: &[u8]) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(input.len() + 1);
        let gap = |gap: Gap, at: usize| Token { class: Class::Gap(gap), span: at..at };
        let separator = |at: usize| Token { class: Class::Separator, span: at..at + 1 };
        let Some((and, equals)) = self.separators.filter(|_| !input.is_empty()) else {
            let text = self.envelope.text_span(input);
            let around =
                |span: Range<usize>| (!span.is_empty()).then_some(Token { class: Class::Separator, span });
            tokens.extend(around(0..text.start));
            self.push_text(&mut tokens, &input[text.clone()], text.start, Gap::EmptyInput);
            tokens.extend(around(text.end..input.len()));
            return tokens;
        };
        let mut names = HashSet::new();
        let several = input.contains(&and);
        // A parser may drop a leading ?, so it is no part of the first name.
        let start = usize::from(and == b'&' && input[0] == b'?');
        tokens.extend((start > 0).then_some(Token { class: Class::Ascii(b'?'), span: 0..1 }));
        let mut at = start;
        for piece in input[start..].split(|&byte| byte == and) {
            tokens.extend((at > start).then(|| separator(at - 1)));
            let (name, value) = pairs::halves(piece, equals);
            let name_end = at + name.len();
            self.push_text(
                &mut tokens,
                name,
                at,
                if piece.is_empty() { Gap::EmptyPair } else { Gap::EmptyName },
            );
            if several && !piece.is_empty() {
                let decoded =
                    if self.escapes { pct_codec::form::decode(name) } else { String::from_utf8_lossy(name) };
                tokens.extend((!names.insert(decoded)).then(|| gap(Gap::RepeatedName, name_end)));
            }
            if let Some(value) = value {
                tokens.push(separator(name_end));
                self.push_text(&mut tokens, value, name_end + 1, Gap::EmptyValue);
            } else if !piece.is_empty() {
                tokens.push(gap(Gap::BareName, name_end));
            }
            at += piece.len() + 1;
        }
        tokens
    }

    fn push_text(self, tokens: &mut Vec<Token>, text: &[u8], offset: usize, if_empty: Gap) {
        if text.is_empty() {
            tokens.push(Token { class: Class::Gap(if_empty), span: offset..offset });
        }
        let mut at = 0;
        while at < text.len() {
            let (class, length) = leading_token(&text[at..], self.escapes);
            tokens.push(Token { class, span: offset + at..offset + at + length });
            at += length;
        }
    }

    /// `input` with a neutral stand-in for each of its `tokens` that `chosen` picks by index.
    pub fn neutralise(self, input: &[u8], tokens: &[Token], chosen: impl Fn(usize) -> bool) -> Vec<u8> {
        let equals = self.separators.map(|(_, equals)| equals);
        let mut out = Vec::with_capacity(input.len() + 2);
        for (index, token) in tokens.iter().enumerate() {
            match token.class {
                class if class.is_neutral() || !chosen(index) => {
                    out.extend_from_slice(&input[token.span.clone()])
                }
                Class::Gap(Gap::EmptyInput | Gap::EmptyPair) if equals.is_some() => {
                    out.extend([Some(b'k'), equals, Some(b'v')].into_iter().flatten());
                }
                Class::Gap(Gap::BareName) => out.extend(equals.into_iter().chain(*b"v")),
                Class::Gap(Gap::RepeatedName) => push_distinct_name(&mut out, index),
                _ => out.push(FILLER),
            }
        }
        out
    }

    /// How many pairs `input` has, counting empty ones.
    pub fn pair_count(self, input: &[u8]) -> usize {
        self.separators.map_or(0, |(and, _)| 1 + input.iter().filter(|&&byte| byte == and).count())
    }
}

/// Writes a name of neutral letters that no other `number` has.
pub fn push_distinct_name(out: &mut Vec<u8>, mut number: usize) {
    loop {
        out.push([b'k', b'v', FILLER][number % 3]);
        number /= 3;
        if number == 0 {
            return;
        }
    }
}

/// The tokens that are more than letters, digits and separators.
pub fn significant(tokens: &[Token]) -> Vec<Token> {
    tokens.iter().filter(|token| token.class.family() != Family::Plain).cloned().collect()
}
