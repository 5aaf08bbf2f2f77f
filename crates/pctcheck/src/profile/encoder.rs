//! Profiles that escape.

use std::borrow::Cow;

use pct_codec::charset::{self, Charset};
use pct_codec::{EncodeSet, escape_at, iri, sets};

use super::latitude::{self, Grade, Offers};
use super::{Level, Verdict, structure};
use crate::value::{pairs, wtf8};

/// What else a standard allows besides the canonical output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Latitude {
    /// Nothing.
    Exact,
    /// Escaping a reserved character that could stand raw.
    Rfc3986,
    /// The same, and lower-casing. Its escapes must be UTF-8 (§3.2.2).
    Host,
    /// Nothing, but RFC 3986 calls some other outputs equivalent.
    Rfc6570,
    /// Escaping anything, in either hex case, and the charset prefix.
    Rfc8187,
    /// Any treatment of characters that an IRI cannot hold.
    Rfc3987,
    /// Nothing, but hex case is a recommendation.
    NonAscii,
    /// Any legal query text that form-parses back.
    AnyForm,
    /// Either hex case, and unreserved characters raw or escaped. Escapes in the input stay escapes.
    Requote,
}

#[derive(Debug, Clone, Copy)]
pub struct Encoder {
    pub set: EncodeSet,
    pub latitude: Latitude,
    pub space_as_plus: bool,
    pub charset: Option<Charset>,
    /// A bit for each ASCII character whose treatment the profile or a contract fixes.
    pub pinned: u128,
    /// Whether it is reached through a setter of the URL API.
    pub is_setter: bool,
    /// Whether it sorts pairs, by encoded name and then by encoded value.
    pub sorts_pairs: bool,
}

/// The ten characters that RFC 3987 §3.1 lets a conversion escape although no IRI has them.
const TOLERATED_IN_IRI: &[u8] = b" <>\"{}|\\^`";

impl Encoder {
    pub const fn new(set: EncodeSet, latitude: Latitude) -> Self {
        Self {
            set,
            latitude,
            space_as_plus: false,
            charset: None,
            pinned: 0,
            is_setter: false,
            sorts_pairs: false,
        }
    }

    pub const fn form(latitude: Latitude) -> Self {
        Self { space_as_plus: true, ..Self::new(sets::whatwg::FORM, latitude) }
    }

    pub fn needs_utf8(&self) -> bool {
        self.latitude == Latitude::Host
    }

    pub fn keeps_escapes(&self) -> bool {
        matches!(self.latitude, Latitude::Rfc6570 | Latitude::Requote)
    }

    pub fn encode<'a>(&self, input: &'a [u8]) -> Cow<'a, str> {
        match (self.charset, self.space_as_plus) {
            (Some(to), true) => charset::form_encode(&String::from_utf8_lossy(input), to, &self.set).into(),
            (Some(to), false) => charset::encode(&String::from_utf8_lossy(input), to, &self.set).into(),
            (None, true) => {
                let mut out = String::new();
                pct_codec::form::encode_into(input, &self.set, &mut out);
                out.into()
            }
            (None, false) if self.keeps_escapes() => pct_codec::encode_keeping_escapes(input, &self.set),
            (None, false) => pct_codec::encode(input, &self.set),
        }
    }

    pub fn serialize(&self, input: &[u8]) -> String {
        let mut pairs = Vec::from_iter(pairs::split(input).map(|it| [self.encode(it.0), self.encode(it.1)]));
        if self.sorts_pairs {
            pairs.sort();
        }
        pairs.iter().map(|pair| pair.join("=")).collect::<Vec<_>>().join("&")
    }

    pub fn may_reject(&self, input: &[u8]) -> bool {
        let stray = |at: usize| input[at] == b'%' && escape_at(input, at).is_none();
        let foreign = |c: char| if c.is_ascii() { self.set.escapes(c as u8) } else { !is_in_iri(c) };
        self.latitude == Latitude::Rfc3987
            && ((0..input.len()).any(stray) || String::from_utf8_lossy(input).chars().any(foreign))
    }

    /// The verdict on an answer that is not the canonical one.
    pub fn judge_other(&self, input: &[u8], answer: &[u8]) -> Verdict {
        let answer = match (self.latitude, answer.split_at_checked(7)) {
            (Latitude::Exact, _) => return Verdict::Wrong(Level::Must),
            (Latitude::Rfc8187, Some((prefix, rest))) if prefix.eq_ignore_ascii_case(b"UTF-8''") => rest,
            _ => answer,
        };
        latitude::judge(input, answer, |rest, offers| self.offer(rest, offers))
    }

    /// The verdict on a serialisation that is not the canonical one.
    pub fn judge_other_pairs(&self, input: &[u8], answer: &[u8]) -> Verdict {
        let mut given: Vec<_> = pairs::split(input).collect();
        let mut written: Vec<_> = structure::pieces(answer, b'&', b'=').collect();
        if self.latitude == Latitude::Exact || given.len() != written.len() {
            return Verdict::Wrong(Level::Must);
        }
        // Many serialisers take a map, so only the order within one name counts.
        given.sort_by_key(|pair| pair.0);
        written.sort_by_cached_key(|pair| {
            let mut name = Vec::new();
            pct_codec::form::decode_into(pair.0, &mut name);
            name
        });
        let judge_value = |input, answer| {
            latitude::judge(input, answer, |rest, offers| {
                self.offer(rest, offers);
                offers.raw(1, b"=", Grade::free_if(rest[0] == b'=' && !self.is_pinned(b'=')));
            })
        };
        let verdicts = given.iter().zip(&written).map(|(given, written)| {
            self.judge_other(given.0, written.0).max(judge_value(given.1, written.1.unwrap_or_default()))
        });
        verdicts.max().unwrap_or(Verdict::Allowed)
    }

    /// `answer` with upper-case hex, and with other spellings that this standard only recommends.
    pub fn without_shoulds<'a>(&self, answer: &'a [u8]) -> Cow<'a, [u8]> {
        const TOLERATED: EncodeSet = sets::NON_ASCII.escape(TOLERATED_IN_IRI);
        match self.latitude {
            Latitude::Exact | Latitude::Rfc8187 | Latitude::AnyForm | Latitude::Requote => answer.into(),
            Latitude::Rfc3987 => {
                pct_codec::normalize(&*pct_codec::encode(answer, &TOLERATED)).into_owned().into()
            }
            _ => pct_codec::normalize(answer),
        }
    }

    fn is_pinned(&self, byte: u8) -> bool {
        byte.is_ascii() && self.pinned >> byte & 1 == 1
    }

    fn offer(&self, rest: &[u8], offers: &mut Offers<'_>) {
        let lower_case = match self.latitude {
            Latitude::Rfc8187 | Latitude::AnyForm | Latitude::Requote => Grade::Free,
            _ => Grade::Discouraged,
        };
        if let Some(byte) = escape_at(rest, 0).filter(|_| self.keeps_escapes()) {
            offers.raw(3, &rest[..3], Grade::Free);
            let respelt = if self.latitude == Latitude::Requote { Grade::Free } else { Grade::Discouraged };
            offers.escaped(3, &[byte], respelt, lower_case);
            if !sets::UNRESERVED.escapes(byte) {
                offers.raw(3, &[byte], respelt);
            }
            return;
        }
        if self.latitude == Latitude::Rfc3987
            && let Some(c) = wtf8::leading_char(rest).filter(|&c| !c.is_ascii() && !is_in_iri(c))
        {
            offers.raw(c.len_utf8(), &rest[..c.len_utf8()], Grade::Free);
        }
        if self.latitude == Latitude::Host {
            let Some(c) = wtf8::leading_char(rest) else { return };
            self.offer_lower_case(c, offers);
            if !c.is_ascii() {
                return offers.escaped(c.len_utf8(), &rest[..c.len_utf8()], Grade::Free, lower_case);
            }
        }
        let byte = rest[0];
        let (raw, escaped) = self.grades(byte);
        offers.raw(1, &[byte], raw);
        offers.escaped(1, &[byte], escaped, lower_case);
        if byte == b' ' && self.space_as_plus {
            offers.raw(1, b"+", Grade::Free);
        }
    }

    fn offer_lower_case(&self, c: char, offers: &mut Offers<'_>) {
        if c.to_lowercase().eq([c]) {
            return;
        }
        // A capital sigma has a second lower case, for the end of a word.
        for lower in [Some(c.to_lowercase().to_string()), (c == 'Σ').then(|| "ς".into())].iter().flatten() {
            let written = self.encode(lower.as_bytes());
            offers.raw(c.len_utf8(), written.as_bytes(), Grade::Free);
            offers.raw(c.len_utf8(), written.to_ascii_lowercase().as_bytes(), Grade::Discouraged);
        }
    }

    /// How the standard regards `byte` written raw, and written as an escape.
    fn grades(&self, byte: u8) -> (Grade, Grade) {
        use Grade::{Discouraged, Forbidden, Free};
        let escapes = self.set.escapes(byte);
        let canonical = (Grade::free_if(!escapes), Grade::free_if(escapes));
        let unreserved = !sets::UNRESERVED.escapes(byte);
        match self.latitude {
            _ if self.is_pinned(byte) => canonical,
            Latitude::Rfc3986 | Latitude::Host | Latitude::Rfc6570 | Latitude::Rfc3987 if unreserved => {
                (Free, Discouraged)
            }
            Latitude::Rfc3986 | Latitude::Host | Latitude::Rfc8187 => (canonical.0, Free),
            Latitude::Rfc3987 if TOLERATED_IN_IRI.contains(&byte) => (Discouraged, Free),
            Latitude::Rfc3987 if byte.is_ascii_control() => (Free, Free),
            Latitude::AnyForm if sets::rfc3986::QUERY_VALUE.escapes(byte) => (Forbidden, Free),
            Latitude::AnyForm => (Free, Free),
            // A path cannot hold a raw ?, and a query can.
            Latitude::Requote if unreserved || byte == b'?' => (Free, Free),
            _ => canonical,
        }
    }
}

/// Whether an IRI can hold this non-ASCII character.
pub fn is_in_iri(c: char) -> bool {
    (iri::is_ucschar(c) || iri::is_iprivate(c)) && !iri::is_bidi_formatting(c)
}
