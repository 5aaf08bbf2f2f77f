//! About 2,000 inputs that stand for all the other sweeps, for a subject whose every call is dear.
//!
//! A token that can spoil a whole input, such as a malformed escape, is sent with little else. The rest are packed.

use std::collections::HashSet;

use pct_codec::sets::UNRESERVED;

use super::sweeps::{many_pairs, pair_structure, utf8_boundaries};
use super::{Place, Sweep, generator, special};
use crate::Profile;
use crate::alphabet::{self, CORE, LITERALS, PHRASES, RESERVED_NAMES, SPECIAL_CHARS, STRADDLERS, escaped};
use crate::token::FILLER;
use crate::value::Strings;

/// The longest packed input. Some routers take 100 bytes in a parameter.
const PACKED: usize = 90;
const GENERATED: usize = 120;

type Texts = Vec<Vec<u8>>;

pub fn sweeps(profile: &Profile) -> Vec<Sweep> {
    let frame = profile.frame();
    let reads_escapes = frame.syntax.escapes;
    // What the subject is to read as this text.
    let data = |text: &[u8]| match reads_escapes {
        true => pct_codec::encode(text, &UNRESERVED).into_owned().into_bytes(),
        false => text.into(),
    };
    let mut seen = HashSet::new();
    let mut sweep = |name, inputs: Texts| {
        let is_new = |input: &Vec<u8>| {
            (profile.hop().is_none() || profile.covers(input, Strings::Utf8)) && seen.insert(input.clone())
        };
        Sweep::pinned(name, inputs.into_iter().filter(is_new).collect())
    };
    // Each text is a value. Every third is in one of the other places too, which take turns.
    let placed = |texts: Texts| {
        let others = frame.places(2).get(1..).unwrap_or_default();
        let elsewhere =
            texts.iter().step_by(3).zip(others.iter().cycle()).map(|(text, &place)| frame.put(place, text));
        Vec::from_iter(texts.iter().map(|text| frame.value(text)).chain(elsewhere))
    };
    let mut all = vec![
        sweep("small-singles", placed(singles(reads_escapes))),
        sweep("small-neighbours", placed(neighbours(reads_escapes))),
        sweep("small-words", placed(words(&data))),
        sweep("small-packed", placed(packed(reads_escapes, &data))),
        sweep("small-long", placed(long(&data))),
    ];
    if frame.syntax.separators.is_some() {
        let names = RESERVED_NAMES.iter().chain(LITERALS).map(|name| frame.put(Place::Name, name.as_bytes()));
        let mut inputs = Vec::from_iter(names.chain(sample(&pair_structure(frame), 132, 40)));
        inputs.extend(if profile.sorts_pairs() {
            sample(&special::pair_order(), 0, 300)
        } else {
            Vec::new()
        });
        inputs.extend(sample(&many_pairs(frame), 8, 0));
        all.push(sweep("small-pairs", inputs));
    }
    if frame.syntax.envelope == crate::envelope::Envelope::DataUrl {
        all.push(sweep("small-base64", sample(&special::base64(), 0, 150)));
    }
    let generated = (0..).map(|seed| generator::seeded(frame, seed, 32)).take(20 * GENERATED);
    let covered = generated.filter(|input| profile.hop().is_none() || profile.covers(input, Strings::Utf8));
    all.push(Sweep::listed("generated", covered.take(GENERATED).collect()));
    all
}

/// The `first` inputs of `sweep`, and some `more` from all over it.
fn sample(sweep: &Sweep, first: usize, more: usize) -> Texts {
    let spread = (0..more).map(|number| first + number * 7919 % (sweep.len - first));
    (0..first).chain(spread).map(|index| sweep.input(index)).collect()
}

fn marks() -> impl Iterator<Item = u8> + Clone {
    (b' '..=b'~').filter(|byte| !byte.is_ascii_alphanumeric())
}

fn between_letters(text: &[u8]) -> Vec<u8> {
    [b"x", text, b"x"].concat()
}

/// Each ASCII character and each token by itself.
fn singles(reads_escapes: bool) -> Texts {
    let mut tokens =
        Vec::from_iter(marks().map(|mark| vec![mark]).chain(alphabet::tokens().into_iter().map(Vec::from)));
    tokens.extend(marks().map(|mark| escaped([mark])));
    let mut texts = Vec::from_iter(tokens.iter().flat_map(|token| [token.clone(), between_letters(token)]));
    let others =
        ('\0'..' ').chain(['\x7F']).chain(SPECIAL_CHARS.iter().copied()).map(|c| c.to_string().into_bytes());
    for (number, raw) in others.enumerate() {
        let usual = if reads_escapes { escaped(&raw) } else { raw.clone() };
        texts.push(if number % 2 == 0 { between_letters(&usual) } else { usual });
        texts.extend((number % 3 == 0).then_some(raw));
    }
    texts.extend(utf8_boundaries().into_iter().step_by(if reads_escapes { 47 } else { 189 }));
    texts.extend(
        ["", "%４１", "%Ĵ1", "%4x", "%x4", "%%", "%80", "%E9", "%c3%A9", "%C3%a9", "%2e%2e"].map(Vec::from),
    );
    texts
}

/// The tokens that go wrong side by side, and each mark beside an escape.
fn neighbours(reads_escapes: bool) -> Texts {
    let mut texts = Vec::from_iter(
        CORE.iter().flat_map(|first| CORE.iter().map(move |second| [*first, second].concat())),
    );
    for mark in marks() {
        let (raw, escape) = (&[mark][..], &escaped([mark])[..]);
        texts.extend([[raw, raw].concat(), [raw, b"%41"].concat(), [b"%25", &escape[1..]].concat()]);
        texts.extend(reads_escapes.then(|| [escape, b"%2520%C3%A9", escape].concat()));
    }
    texts
}

fn words(data: &dyn Fn(&[u8]) -> Vec<u8>) -> Texts {
    let phrases = PHRASES.iter().flat_map(|phrase| [phrase.as_bytes().into(), data(phrase.as_bytes())]);
    let names = RESERVED_NAMES[..4].iter().chain(LITERALS).chain(&["a.json", "a.b.c", "index.html"]);
    phrases.chain(names.map(|name| name.as_bytes().into())).collect()
}

/// Every two marks in a row, every letter in each spelling, and characters from all over Unicode.
fn packed(reads_escapes: bool, data: &dyn Fn(&[u8]) -> Vec<u8>) -> Texts {
    let is_data = |mark: &u8| !reads_escapes || !b"/\\".contains(mark);
    let mut tokens = Vec::from_iter(marks().filter(is_data).map(|mark| data(&[mark])));
    tokens.extend(["é", "😀"].map(|text| data(text.as_bytes())));
    tokens.extend(b"!$'()*+,:@".iter().filter(|_| reads_escapes).map(|&mark| vec![mark]));
    let mut texts = Vec::new();
    for (at, first) in tokens.iter().enumerate() {
        // `a a a b a c a` has each of those after `a`, and before it.
        texts.extend(rows(tokens[at..].iter().map(|second| [&first[..], second].concat()), first));
    }
    let letters = || (0..0x80).filter(u8::is_ascii_alphanumeric);
    texts.extend(rows(letters().map(|letter| vec![letter]), b""));
    texts.extend(rows(letters().map(|letter| escaped([letter])), b""));
    texts.extend(rows(
        letters().chain(marks().filter(is_data)).map(|it| escaped([it]).to_ascii_lowercase()),
        b"",
    ));
    let codes =
        (0xA0..0x180).chain((0x180..0x1_0000).step_by(257)).chain((0x1_0000..0x11_0000).step_by(16_411));
    texts.extend(rows(codes.filter_map(char::from_u32).map(|c| data(c.to_string().as_bytes())), b""));
    texts
}

/// `pieces` joined into texts that each end in `last`.
fn rows(pieces: impl Iterator<Item = Vec<u8>>, last: &[u8]) -> Texts {
    let mut rows: Texts = Vec::new();
    for piece in pieces {
        match rows.last_mut().filter(|row| row.len() + piece.len() + last.len() <= PACKED) {
            Some(row) => row.extend(piece),
            None => rows.push([b"x", &piece[..]].concat()),
        }
    }
    rows.into_iter().map(|row| [&row, last].concat()).collect()
}

/// Runs of one token, and tokens across the usual sizes of a buffer.
fn long(data: &dyn Fn(&[u8]) -> Vec<u8>) -> Texts {
    let tokens = Vec::from_iter([0, 1, 2, 4, 6].map(|at| data(STRADDLERS[at])));
    let runs = [7, 70, 600, 5000]
        .into_iter()
        .flat_map(|count| tokens.iter().map(move |it| between_letters(&it.repeat(count))));
    let across = |offset: usize| [&vec![FILLER; offset - 1][..], &tokens[4], &tokens[0], b"x"].concat();
    runs.chain((4..=16).map(|power| across(1 << power))).collect()
}
