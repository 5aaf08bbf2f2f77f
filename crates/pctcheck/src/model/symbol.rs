//! Text as a row of symbols, and sets of symbols. The conditions of departures are made of these.

use std::ops::RangeInclusive;

use pct_codec::escape_at;
use serde::{Deserialize, Serialize};

use crate::token::{self, Class, Flaw, Gap, Tail};
use crate::value::wtf8;

/// A code point, or one of the constants below plus a small number. Baselines store these numbers.
pub type Symbol = u32;

/// Plus the code point, for the escapes of one character beyond ASCII.
pub const ESCAPED: Symbol = 0x20_0000;
/// Plus the byte, 256 if its first digit is a lower-case letter, and 512 if its second is.
pub const ESCAPE: Symbol = 0x40_0000;
/// A `%` that starts no escape, plus its [`Tail`].
pub const MALFORMED: Symbol = 0x50_0000;
/// A `%`, a hex digit and a digit of another script. Some code takes that for one digit, and some for two.
pub const HALF_LOOK_ALIKE: Symbol = MALFORMED + 5;
/// Bytes that are not UTF-8, plus their [`Flaw`].
pub const FLAW: Symbol = 0x60_0000;
/// Something that is missing, plus its [`Gap`].
pub const GAP: Symbol = 0x70_0000;
/// What lies before the first symbol and after the last.
pub const EDGE: Symbol = 0x80_0000;

pub const fn malformed(tail: Tail) -> Symbol {
    MALFORMED + tail as Symbol
}

pub const fn flaw(flaw: Flaw) -> Symbol {
    FLAW + flaw as Symbol
}

pub const fn gap(gap: Gap) -> Symbol {
    GAP + gap as Symbol
}

/// How a stage reads its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// `%41` is one piece.
    Escapes,
    /// So is `%C3%A9`, and so are the escapes of one invalid sequence.
    EscapedCharacters,
    /// `%41` is three pieces, though its `%` has the symbol of an escape.
    Text,
    /// As text, but a surrogate is three bytes that are not UTF-8.
    Bytes,
}

impl Reading {
    pub fn has_escapes(self) -> bool {
        matches!(self, Self::Escapes | Self::EscapedCharacters)
    }
}

/// A symbol at its place in a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Piece {
    pub symbol: Symbol,
    pub start: usize,
    pub end: usize,
    /// The end of all that decided its symbol: of `%+1` for its `%`.
    pub reach: usize,
}

impl Piece {
    /// The end of what it announces: two more characters for a `%`, and the rest of the sequence for a lead byte.
    pub fn claimed_end(&self, text: &[u8]) -> usize {
        match self.symbol {
            symbol if symbol == malformed(Tail::Unicode) => self.reach,
            ESCAPE..FLAW => (0..2).fold(self.start + 1, |at, _| at + char_len(&text[at..])),
            FLAW..GAP if text[self.start] != b'%' => {
                text.len().min(self.start + (text[self.start].leading_ones() as usize).max(1))
            }
            _ => self.end,
        }
    }
}

fn char_len(text: &[u8]) -> usize {
    let other = || if wtf8::leading_surrogate(text).is_some() { 3 } else { text.len().min(1) };
    wtf8::leading_char(text).map_or_else(other, char::len_utf8)
}

/// The piece of `text` that starts at `start`.
pub fn piece_at(text: &[u8], start: usize, reading: Reading) -> Piece {
    let rest = &text[start..];
    let (symbol, length, reach) = match rest[0] {
        b'%' => match escape_at(rest, 0) {
            Some(0x80..) if reading == Reading::EscapedCharacters => {
                let (class, length) = token::leading_token(rest, true);
                match class {
                    Class::BadUtf8(kind) => (flaw(kind), length, length),
                    _ => {
                        (ESCAPED + token::leading_escaped_char(rest).map_or(0, Symbol::from), length, length)
                    }
                }
            }
            Some(byte) => {
                let case = Symbol::from(rest[1].is_ascii_lowercase())
                    + 2 * Symbol::from(rest[2].is_ascii_lowercase());
                (ESCAPE + 256 * case + Symbol::from(byte), if reading.has_escapes() { 3 } else { 1 }, 3)
            }
            None => {
                let (tail, length) = token::tail(&rest[1..]);
                let is_half = tail == Tail::LookAlike && rest[1].is_ascii();
                (if is_half { HALF_LOOK_ALIKE } else { malformed(tail) }, 1, 1 + length)
            }
        },
        byte @ ..0x80 => (byte.into(), 1, 1),
        lead => match (wtf8::leading_char(rest), wtf8::leading_surrogate(rest)) {
            (Some(c), _) => (c.into(), c.len_utf8(), c.len_utf8()),
            (None, Some(unit)) if reading != Reading::Bytes => (unit.into(), 3, 3),
            _ => {
                let (kind, length) = token::bad_sequence(lead, rest[1..].iter().copied());
                (flaw(kind), length, length)
            }
        },
    };
    Piece { symbol, start, end: start + length, reach: start + reach }
}

/// The pieces of `text`. Empty text is the one piece `if_empty`.
pub fn pieces(text: &[u8], reading: Reading, if_empty: Gap) -> Vec<Piece> {
    if text.is_empty() {
        return vec![Piece { symbol: gap(if_empty), start: 0, end: 0, reach: 0 }];
    }
    let mut all = Vec::with_capacity(text.len());
    let mut at = 0;
    while at < text.len() {
        let piece = piece_at(text, at, reading);
        at = piece.end;
        all.push(piece);
    }
    all
}

/// A set of symbols, as sorted ranges that include their ends and do not touch.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Symbols {
    ranges: Vec<(Symbol, Symbol)>,
    /// A bit for each member that is ASCII. Most of a search's time goes to asking for those.
    ascii: u128,
}

/// In hex, as `9-D 20`.
impl From<Symbols> for String {
    fn from(symbols: Symbols) -> Self {
        let range = |&(first, last): &(Symbol, Symbol)| {
            if first == last { format!("{first:X}") } else { format!("{first:X}-{last:X}") }
        };
        Vec::from_iter(symbols.ranges.iter().map(range)).join(" ")
    }
}

impl TryFrom<String> for Symbols {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let range = |word: &str| {
            let (first, last) = word.split_once('-').unwrap_or((word, word));
            match [first, last].map(|number| Symbol::from_str_radix(number, 16)) {
                [Ok(first), Ok(last)] if first <= last && last <= EDGE => Ok(first..=last),
                _ => Err(format!("`{word}` is no range of symbols")),
            }
        };
        text.split_whitespace().map(range).collect::<Result<Vec<_>, _>>().map(Self::of)
    }
}

impl Symbols {
    fn from_sorted(ranges: Vec<(Symbol, Symbol)>) -> Self {
        let bits =
            |&(first, last): &(Symbol, Symbol)| u128::MAX << first & u128::MAX >> (0x7F - last.min(0x7F));
        let ascii = ranges.iter().take_while(|range| range.0 < 0x80).map(bits).fold(0, |all, it| all | it);
        Self { ranges, ascii }
    }

    pub fn all() -> Self {
        Self::from_sorted(vec![(0, EDGE)])
    }

    pub fn one(symbol: Symbol) -> Self {
        Self::from_sorted(vec![(symbol, symbol)])
    }

    pub fn range(range: RangeInclusive<Symbol>) -> Self {
        Self::of(std::iter::once(range))
    }

    pub fn of(ranges: impl IntoIterator<Item = RangeInclusive<Symbol>>) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().map(RangeInclusive::into_inner).collect();
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        Self::from_sorted(ranges)
    }

    pub fn ranges(&self) -> impl Iterator<Item = RangeInclusive<Symbol>> {
        self.ranges.iter().map(|&(first, last)| first..=last)
    }

    /// Its member, if it has just one.
    pub fn only(&self) -> Option<Symbol> {
        if let [(first, last)] = self.ranges[..] { (first == last).then_some(first) } else { None }
    }

    /// The same with `distance` added to each.
    pub fn shifted(&self, distance: i32) -> Self {
        let shift = |symbol: Symbol| symbol.saturating_add_signed(distance);
        Self::from_sorted(self.ranges.iter().map(|&(first, last)| (shift(first), shift(last))).collect())
    }

    pub fn is_all(&self) -> bool {
        self.ranges == [(0, EDGE)]
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub fn len(&self) -> usize {
        self.ranges.iter().map(|(first, last)| (last - first) as usize + 1).sum()
    }

    #[inline]
    pub fn contains(&self, symbol: Symbol) -> bool {
        if symbol < 0x80 {
            return self.ascii >> symbol & 1 == 1;
        }
        self.ranges
            .get(self.ranges.partition_point(|range| range.1 < symbol))
            .is_some_and(|range| range.0 <= symbol)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::of(self.ranges().chain(other.ranges()))
    }

    pub fn complement(&self) -> Self {
        let starts = std::iter::once(0).chain(self.ranges.iter().map(|range| range.1.saturating_add(1)));
        let ends = self.ranges.iter().map(|range| range.0).chain([EDGE + 1]);
        Self::from_sorted(
            starts
                .zip(ends)
                .filter(|(start, end)| start < end)
                .map(|(start, end)| (start, end - 1))
                .collect(),
        )
    }

    pub fn without(&self, other: &Self) -> Self {
        self.complement().union(other).complement()
    }

    pub fn within(&self, other: &Self) -> Self {
        self.without(&other.complement())
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.without(other).is_empty()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.within(other).is_empty()
    }
}

impl FromIterator<Symbol> for Symbols {
    fn from_iter<T: IntoIterator<Item = Symbol>>(symbols: T) -> Self {
        Self::of(symbols.into_iter().map(|symbol| symbol..=symbol))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_agree_with_their_members() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let [a, b]: [Symbols; 2] =
                [(); 2].map(|()| (0..random.usize(..12)).map(|_| random.u32(..16)).collect());
            for symbol in (0..18).chain([EDGE]) {
                let (in_a, in_b) = (a.contains(symbol), b.contains(symbol));
                let combined = [a.union(&b), a.within(&b), a.without(&b), a.complement()];
                assert_eq!(
                    combined.map(|set| set.contains(symbol)),
                    [in_a || in_b, in_a && in_b, in_a && !in_b, !in_a]
                );
            }
        }
    }

    #[test]
    fn an_escape_is_one_piece_only_where_escapes_are_read() {
        let symbols = |text: &[u8], reading| {
            Vec::from_iter(pieces(text, reading, Gap::EmptyInput).iter().map(|it| it.symbol))
        };
        assert_eq!(
            symbols(b"%4a%4", Reading::Escapes),
            [ESCAPE + 512 + 0x4A, malformed(Tail::OneDigit), 0x34]
        );
        assert_eq!(symbols(b"%41", Reading::Text), [ESCAPE + 0x41, 0x34, 0x31]);
        assert_eq!(symbols(b"\xED\xA0\x80", Reading::Text), [0xD800]);
        assert_eq!(symbols(b"\xED\xA0\x80", Reading::Bytes), [flaw(Flaw::Surrogate)]);
    }
}
