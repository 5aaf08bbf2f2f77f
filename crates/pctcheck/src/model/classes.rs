//! The sets of symbols that code tends to treat alike, each with its name.

use std::sync::LazyLock;

use super::symbol::{ESCAPE, ESCAPED, FLAW, GAP, HALF_LOOK_ALIKE, MALFORMED, Symbol, Symbols, gap};
use crate::token::Gap;

fn ascii(wanted: impl Fn(u8) -> bool) -> Symbols {
    (0..0x80).filter(|&byte| byte != b'%' && wanted(byte)).map(Symbol::from).collect()
}

/// The escapes whose byte is `wanted`, given whether its first and its second digit are in lower case.
fn escapes(wanted: impl Fn(u8, bool, bool) -> bool) -> Symbols {
    let exists =
        |byte: u8, first: bool, second: bool| (!first || byte >= 0xA0) && (!second || byte & 15 >= 10);
    let fits = |number: &Symbol| {
        let (byte, first, second) = (*number as u8, number & 256 != 0, number & 512 != 0);
        exists(byte, first, second) && wanted(byte, first, second)
    };
    (0..1024).filter(fits).map(|number| ESCAPE + number).collect()
}

/// Every spelling of the escapes of these bytes.
pub fn escapes_of(bytes: &[u8]) -> Symbols {
    escapes(|byte, _, _| bytes.contains(&byte))
}

macro_rules! classes {
    ($($name:ident = $symbols:expr;)*) => {$(pub static $name: LazyLock<Symbols> = LazyLock::new(|| $symbols);)*};
}

classes! {
    ASCII = ascii(|_| true);
    LETTERS = ascii(|byte| byte.is_ascii_alphabetic());
    DIGITS = ascii(|byte| byte.is_ascii_digit());
    PUNCTUATION = ascii(|byte| byte.is_ascii_punctuation());
    CONTROLS = ascii(|byte| byte.is_ascii_control());
    NON_ASCII = Symbols::of([0x80..=0xD7FF, 0xE000..=0x10FFFF]);
    ESCAPED_CHARACTERS = NON_ASCII.shifted(ESCAPED.cast_signed());
    ASTRAL = Symbols::range(0x10000..=0x10FFFF);
    SURROGATES = Symbols::range(0xD800..=0xDFFF);
    ESCAPES = escapes(|_, _, _| true);
    HIGH_ESCAPES = escapes(|byte, _, _| byte >= 0x80);
    LOWER_CASE_ESCAPES = escapes(|_, first, second| first || second);
    MALFORMED_ESCAPES = Symbols::range(MALFORMED..=HALF_LOOK_ALIKE);
    PERCENT = ESCAPES.union(&MALFORMED_ESCAPES);
    NOT_UTF8 = Symbols::range(FLAW..=FLAW + 5);
    GAPS = Symbols::range(GAP..=GAP + 5);
    WHITE_SPACE = ['\u{FEFF}'].into_iter().chain(('\0'..='\u{3000}').filter(|c| c.is_whitespace())).map(Symbol::from).collect();
}

/// Named classes, each before those that it contains.
pub static NAMED: LazyLock<Vec<(Symbols, String)>> = LazyLock::new(|| {
    let chars = |first, last| Symbols::range(first..=last).within(&NON_ASCII);
    let raw = [
        (PERCENT.clone(), "%"),
        (ESCAPES.clone(), "an escape"),
        (HIGH_ESCAPES.clone(), "an escape from %80 up"),
        (escapes(|byte, _, _| byte < 0x80), "an escape below %80"),
        (escapes(|byte, _, _| byte >= 0xA0 || byte & 15 >= 10), "an escape with a letter among its digits"),
        (escapes(|_, first, second| !first && !second), "an escape in upper case"),
        (LOWER_CASE_ESCAPES.clone(), "an escape in lower case"),
        (escapes(|_, first, _| first), "an escape whose first digit is in lower case"),
        (escapes(|_, _, second| second), "an escape whose second digit is in lower case"),
        (MALFORMED_ESCAPES.clone(), "a malformed escape"),
        (NOT_UTF8.clone(), "invalid UTF-8"),
        (NON_ASCII.clone(), "non-ASCII characters"),
        (chars(0x100, 0x10FFFF), "characters above U+00FF"),
        (chars(0x800, 0x10FFFF), "characters above U+07FF"),
        (chars(0x80, 0xFFFF), "non-ASCII characters up to U+FFFF"),
        (ASTRAL.clone(), "characters above U+FFFF"),
        (chars(0x100, 0xFFFF), "U+0100 to U+FFFF"),
        (chars(0x800, 0xFFFF), "three-byte characters"),
        (chars(0x80, 0x7FF), "two-byte characters"),
        (chars(0x80, 0xFF), "U+0080 to U+00FF"),
        (chars(0x80, 0x9F), "C1 controls"),
        (Symbols::of([0x200E..=0x200F, 0x202A..=0x202E]), "bidi controls"),
        (
            Symbols::of(
                (0..=16)
                    .map(|plane| plane << 16 | 0xFFFE..=plane << 16 | 0xFFFF)
                    .chain(std::iter::once(0xFDD0..=0xFDEF)),
            ),
            "noncharacters",
        ),
        (Symbols::of([0xE000..=0xF8FF, 0xF0000..=0xFFFFD, 0x100000..=0x10FFFD]), "private-use characters"),
        (SURROGATES.clone(), "a lone surrogate"),
        (Symbols::range(0xD800..=0xDBFF), "a lone high surrogate"),
        (Symbols::range(0xDC00..=0xDFFF), "a lone low surrogate"),
        (ASCII.clone(), "ASCII characters"),
        (CONTROLS.clone(), "control characters"),
        (PUNCTUATION.clone(), "punctuation"),
        (LETTERS.clone(), "letters"),
        (ascii(|byte| byte.is_ascii_uppercase()), "capital letters"),
        (DIGITS.clone(), "digits"),
    ];
    let characters = raw.iter().filter(|(class, _)| class.is_subset(&NON_ASCII));
    let escaped =
        characters.map(|(class, name)| (class.shifted(ESCAPED.cast_signed()), format!("escaped {name}")));
    raw.iter().map(|(class, name)| (class.clone(), name.to_string())).chain(escaped).collect()
});

/// Classes that one mistake takes in whole, although they span families.
pub static ACROSS_FAMILIES: LazyLock<[Symbols; 7]> = LazyLock::new(|| {
    [
        ASCII.clone(),
        Symbols::of([0..=0x1F, 0x7F..=0x9F]),
        Symbols::range(0..=0x20),
        WHITE_SPACE.clone(),
        Symbols::of([9..=10, 13..=13, 0x20..=0x20]),
        Symbols::of([9..=9, 0x20..=0x20]),
        Symbols::of([10..=10, 13..=13, 0x2028..=0x2029]),
    ]
});

/// The symbols that code handles in the same place as `symbol`. The same slip in two families is two mistakes.
pub fn family(symbol: Symbol) -> Symbols {
    let gaps = |gaps: [Gap; 2]| gaps.map(gap).into_iter().collect::<Symbols>();
    let whole = [
        &LETTERS,
        &DIGITS,
        &PUNCTUATION,
        &CONTROLS,
        &NON_ASCII,
        &ESCAPED_CHARACTERS,
        &SURROGATES,
        &PERCENT,
        &NOT_UTF8,
    ];
    let mut families = whole.into_iter().map(|family| Symbols::clone(family));
    let mut missing =
        [[Gap::EmptyValue, Gap::BareName], [Gap::EmptyPair, Gap::EmptyInput]].into_iter().map(gaps);
    let is_own = |family: &Symbols| family.contains(symbol);
    families.find(is_own).or_else(|| missing.find(is_own)).unwrap_or_else(|| Symbols::one(symbol))
}

/// The part of the [`family`] of `symbol` that takes the same branch of a codec. A slip in arithmetic hits it whole.
pub fn branch(symbol: Symbol) -> Symbols {
    let lengths = [0x80..=0xFF, 0x100..=0x7FF, 0x800..=0xFFFF, 0x10000..=0x10FFFF];
    match lengths.into_iter().find(|range| range.contains(&symbol) && NON_ASCII.contains(symbol)) {
        Some(range) => Symbols::of([range]).within(&NON_ASCII),
        None if ESCAPED_CHARACTERS.contains(symbol) => {
            branch(symbol - ESCAPED).shifted(ESCAPED.cast_signed())
        }
        None if HIGH_ESCAPES.contains(symbol) => HIGH_ESCAPES.clone(),
        None if ESCAPES.contains(symbol) => ESCAPES.without(&HIGH_ESCAPES),
        None if symbol >= MALFORMED || PUNCTUATION.contains(symbol) => Symbols::one(symbol),
        None => family(symbol),
    }
}

/// How far from ordinary data `symbol` is.
pub fn rarity(symbol: Symbol) -> usize {
    let order = [
        &PUNCTUATION,
        &ESCAPES,
        &ESCAPED_CHARACTERS,
        &NON_ASCII,
        &GAPS,
        &CONTROLS,
        &MALFORMED_ESCAPES,
        &NOT_UTF8,
        &SURROGATES,
    ];
    order.iter().position(|class| class.contains(symbol)).map_or(0, |place| place + 1)
}
