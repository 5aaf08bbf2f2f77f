//! The few kinds of token that some inputs of the [swarm](super::swarm) are made of.

use std::io::Write;
use std::ops::{Range, RangeInclusive};

use fastrand::Rng;

use super::{Frame, everyday};
use crate::alphabet::{CORE, LITERALS, MORE, PHRASES, RESERVED_NAMES, SPECIAL_CHARS, push_escaped};
use crate::token::FILLER;
use crate::value::{Strings, wtf8};

/// Numbers from here on stand for one byte each, and not for a character.
const BYTE: u32 = 0x11_0000;

/// Characters that code treats alike. The usual ones are here more than once.
#[rustfmt::skip]
const CLASSES: &[RangeInclusive<u32>] = &[
    0x61..=0x7A, 0x61..=0x7A, 0x41..=0x5A, 0x30..=0x39, 0x30..=0x39, 0x61..=0x66, 0x41..=0x46,
    0x00..=0x7F, 0x00..=0x7F, 0x00..=0x1F, 0x09..=0x0D, 0x20..=0x7E, 0x20..=0x2F, 0x20..=0x2F, 0x3A..=0x40,
    // Each length in UTF-8, and surrogates.
    0x80..=0x9F, 0xA0..=0xFF, 0x80..=0x7FF, 0x800..=0xFFFF, 0x1_0000..=0x10_FFFF, 0xD800..=0xDBFF, 0xDC00..=0xDFFF,
    // Combining marks, scripts with case or direction, Hangul's letters and syllables, kana and ideographs.
    0x300..=0x36F, 0x391..=0x44F, 0x5D0..=0x669, 0x1100..=0x1112, 0x1161..=0x1175, 0xAC00..=0xD7A3,
    0x3041..=0x30FF, 0x4E00..=0x9FFF,
    // Spaces and format controls, variation selectors, full-width forms, emoji, skin tones, flags and tags.
    0x2000..=0x202F, 0x200B..=0x200F, 0x2060..=0x2069, 0xFE00..=0xFE0F, 0xFF01..=0xFF5E, 0x1_F300..=0x1_F64F,
    0x1_F3FB..=0x1_F3FF, 0x1_F1E6..=0x1_F1FF, 0xE_0000..=0xE_007F,
    BYTE + 0x80..=BYTE + 0xFF, BYTE + 0x80..=BYTE + 0xBF, BYTE + 0xC0..=BYTE + 0xF7,
];

/// Characters that delimit something in a URL, a path or a header.
const DELIMITERS: &[u8] = b"%%%  ++//..&&==??#:;@,-_~\\\"'<>[]{}()*$!|\r\n\t\0";

#[derive(Clone, Copy)]
enum Spelling {
    Raw,
    Escaped,
    LowerCase,
    MixedCase,
    /// Only the bytes that an encoder escapes.
    AsEncoded,
    OneByteEscaped,
    /// `%2541`.
    EscapedTwice,
    /// Escaped, without its last byte or its last digit.
    Cut,
    /// Escaped, with a UTF-8 sequence that is longer than need be.
    Overlong,
    /// In the escapes of JavaScript or HTML.
    Foreign,
    OtherCase,
}

#[rustfmt::skip]
const SPELLINGS: [Spelling; 16] = {
    use Spelling::*;
    [
        Escaped, Escaped, Escaped, Escaped, Escaped, AsEncoded, AsEncoded, LowerCase,
        LowerCase, MixedCase, OneByteEscaped, EscapedTwice, Cut, Overlong, Foreign, OtherCase,
    ]
};

enum Kind {
    /// One token, as a span of the theme's text.
    Fixed(Range<usize>),
    /// Any of these characters.
    Any(RangeInclusive<u32>, Spelling),
}

pub struct Theme<'a> {
    words: &'a [Vec<u8>],
    strings: Strings,
    reads_escapes: bool,
    kinds: Vec<Kind>,
    text: Vec<u8>,
}

impl<'a> Theme<'a> {
    pub fn new(frame: Frame, strings: Strings, words: &'a [Vec<u8>]) -> Self {
        let strings = frame.strings_of_a_part(strings);
        Self { words, strings, reads_escapes: frame.syntax.escapes, kinds: Vec::new(), text: Vec::new() }
    }

    /// Draws other kinds.
    pub fn change(&mut self, random: &mut Rng) {
        self.kinds.clear();
        self.text.clear();
        // Of 16 tokens, how many are not written raw.
        let spelt = [0, 0, 1, 2, 4, 8, 8, 12, 16][random.usize(..5) + 4 * usize::from(self.reads_escapes)];
        // The likeliest words come first, and those that stand together in the source work together.
        let first_word = random.usize(..=self.words.len()) >> random.u8(..3);
        for _ in 0..random.u8(1..7) {
            let spelling =
                if random.u8(..16) < spelt { SPELLINGS[random.usize(..16)] } else { Spelling::Raw };
            let kind = self.draw(random, spelling, first_word);
            self.kinds.push(kind);
        }
    }

    fn draw(&mut self, random: &mut Rng, spelling: Spelling, first_word: usize) -> Kind {
        let (start, mut buffer) = (self.text.len(), [0; 4]);
        let class = CLASSES[random.usize(..CLASSES.len())].clone();
        let token: &[u8] = match random.u8(..if self.words.is_empty() { 19 } else { 26 }) {
            0..5 => return Kind::Any(class, spelling),
            5..7 => unit(random.u32(class), &mut buffer),
            7..12 => std::slice::from_ref(pick(random, DELIMITERS)),
            12 => unit(u32::from(*pick(random, SPECIAL_CHARS)), &mut buffer),
            13 => pick::<&[u8]>(random, CORE),
            14 => pick::<&[u8]>(random, MORE),
            15 => {
                let list = *pick(random, &[RESERVED_NAMES, LITERALS, PHRASES, PHRASES, PHRASES]);
                pick(random, list).as_bytes()
            }
            16..19 => {
                let value = pick(random, everyday::VALUES);
                let cut = value.floor_char_boundary(random.usize(..value.len()));
                [value, value, &value[..cut], &value[cut..]][random.usize(..4)].as_bytes()
            }
            _ => &self.words[(first_word + random.usize(..4)) % self.words.len()],
        };
        spell(token, spelling, self.strings, random, &mut self.text);
        Kind::Fixed(start..self.text.len())
    }

    /// The number of one of its kinds.
    pub fn kind(&self, random: &mut Rng) -> usize {
        random.usize(..self.kinds.len())
    }

    /// Appends a token of the kind with this number.
    pub fn push(&self, kind: usize, random: &mut Rng, out: &mut Vec<u8>) {
        match &self.kinds[kind] {
            Kind::Fixed(span) => out.extend_from_slice(&self.text[span.clone()]),
            Kind::Any(class, spelling) => {
                spell(unit(random.u32(class.clone()), &mut [0; 4]), *spelling, self.strings, random, out)
            }
        }
    }

    pub fn push_any(&self, random: &mut Rng, out: &mut Vec<u8>) {
        self.push(self.kind(random), random, out)
    }
}

fn pick<'t, T>(random: &mut Rng, items: &'t [T]) -> &'t T {
    &items[random.usize(..items.len())]
}

/// The bytes of a character, a surrogate or a byte.
fn unit(number: u32, buffer: &mut [u8; 4]) -> &[u8] {
    match char::from_u32(number) {
        Some(c) => return c.encode_utf8(buffer).as_bytes(),
        None if number >= BYTE => buffer[0] = number as u8,
        None => *buffer = [0xED, 0x80 | (number >> 6) as u8 & 0x3F, 0x80 | number as u8 & 0x3F, 0],
    }
    &buffer[..if number >= BYTE { 1 } else { 3 }]
}

/// Appends `token`. What such `strings` cannot hold is escaped.
fn spell(token: &[u8], spelling: Spelling, strings: Strings, random: &mut Rng, out: &mut Vec<u8>) {
    let start = out.len();
    let is_held = || match strings {
        Strings::Bytes => true,
        Strings::Utf8 => str::from_utf8(token).is_ok(),
        _ => str::from_utf8(token).is_ok() || wtf8::is_valid(token),
    };
    match (spelling, token) {
        (Spelling::Raw, _) if is_held() => out.extend_from_slice(token),
        (Spelling::OtherCase, _) if is_held() => {
            let other = |byte: &u8| byte ^ u8::from(byte.is_ascii_alphabetic() && random.u8(..4) > 0) << 5;
            out.extend(token.iter().map(other));
        }
        (Spelling::AsEncoded, _) => {
            out.extend_from_slice(pct_codec::encode(token, &pct_codec::sets::UNRESERVED).as_bytes())
        }
        (Spelling::OneByteEscaped, [_, ..]) if strings == Strings::Bytes || token.is_ascii() => {
            let at = random.usize(..token.len());
            out.extend_from_slice(&token[..at]);
            push_escaped(out, &token[at..=at]);
            out.extend_from_slice(&token[at + 1..]);
        }
        (Spelling::EscapedTwice, _) => token.iter().for_each(|byte| _ = write!(out, "%25{byte:02X}")),
        (Spelling::Overlong, &[byte @ ..0x80]) => {
            let sequences: [&[u8]; 3] =
                [&[0xC0 | byte >> 6], &[0xE0, 0x80 | byte >> 6], &[0xF0, 0x80, 0x80 | byte >> 6]];
            push_escaped(out, pick::<&[u8]>(random, &sequences));
            push_escaped(out, &[0x80 | byte & 0x3F]);
        }
        (Spelling::Foreign, _) => {
            let c = wtf8::leading_char(token).unwrap_or(FILLER.into());
            _ = match random.u8(..4) {
                0 => write!(out, "&#{};", u32::from(c)),
                1 => write!(out, "&#x{:X};", u32::from(c)),
                2 => c.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(out, "%u{unit:04X}")),
                _ => c.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(out, "\\u{unit:04x}")),
            };
        }
        _ => push_escaped(out, token),
    }
    match spelling {
        Spelling::LowerCase => out[start..].make_ascii_lowercase(),
        Spelling::MixedCase => out[start..].iter_mut().for_each(|byte| *byte |= u8::from(random.bool()) << 5),
        Spelling::Cut => {
            out.truncate(start.max(out.len().saturating_sub(if token.len() > 1 { 3 } else { 1 })))
        }
        _ => {}
    }
}
