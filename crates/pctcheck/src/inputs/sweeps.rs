//! Sweeps: enumerated input spaces.
//!
//! Baselines store a digest of the answers to each, so a released sweep never changes. New cases go into a new one.

use super::{Depth, Frame, Place, everyday, generator, small, special};
use crate::Profile;
use crate::alphabet::{
    self, CORE, LITERALS, LOOK_ALIKE_DIGITS, PHRASES, RESERVED_NAMES, SPECIAL_CHARS, STRADDLERS, escaped,
};
use crate::envelope::Envelope;
use crate::token::{FILLER, push_distinct_name};
use crate::value::wtf8;

type Cases = Box<dyn Fn(usize) -> Vec<u8> + Send + Sync>;

/// A named row of inputs.
pub struct Sweep {
    /// Its name in reports and baselines.
    pub name: &'static str,
    /// How many inputs it has.
    pub len: usize,
    /// Whether its inputs are the same in every release, so that a baseline can hold its digest.
    pub frozen: bool,
    cases: Cases,
}

impl Sweep {
    /// A sweep of the inputs that `case` makes of each number below `len`.
    pub fn new(
        name: &'static str,
        len: usize,
        case: impl Fn(usize) -> Vec<u8> + Send + Sync + 'static,
    ) -> Self {
        Self { name, len, frozen: true, cases: Box::new(case) }
    }

    /// A sweep of these inputs, which are the same in every release.
    pub(super) fn pinned(name: &'static str, inputs: Vec<Vec<u8>>) -> Self {
        Self::new(name, inputs.len(), move |index| inputs[index].clone())
    }

    /// A sweep of these inputs, whose digest no baseline holds.
    pub fn listed(name: &'static str, inputs: Vec<Vec<u8>>) -> Self {
        Self { frozen: false, ..Self::pinned(name, inputs) }
    }

    /// Its input number `index`.
    pub fn input(&self, index: usize) -> Vec<u8> {
        (self.cases)(index)
    }
}

/// The sweeps of a check, from short inputs to long ones.
pub fn sweeps(profile: &Profile, depth: Depth) -> Vec<Sweep> {
    match (depth, profile.hop()) {
        (Depth::Deep, Some(_)) => {
            small::sweeps(profile).into_iter().chain(full(profile, Depth::Quick)).collect()
        }
        (Depth::Small, _) | (_, Some(_)) => small::sweeps(profile),
        _ => full(profile, depth),
    }
}

fn full(profile: &Profile, depth: Depth) -> Vec<Sweep> {
    let frame = profile.frame();
    let (reads_escapes, has_pairs) = (frame.syntax.escapes, frame.syntax.separators.is_some());
    // Four bytes, escaped, are the longest scalar.
    let room = profile.contract().max_length.map_or(256, |max| (max.saturating_sub(2) / 12).clamp(1, 256));
    // Hosts have short labels of few scripts.
    let long = frame.syntax.envelope != Envelope::Host;
    let sample = [0, 1_000, 10_000, 300_000][depth as usize];
    let mut all = Vec::new();
    let mut add = |from: Depth, applies: bool, sweep: &dyn Fn() -> Sweep| {
        all.extend((from <= depth && applies).then(sweep));
    };
    add(Depth::Quick, true, &|| padded("bytes", frame, bytes()));
    add(Depth::Quick, true, &|| padded("characters", frame, characters()));
    add(Depth::Quick, has_pairs, &|| pair_structure(frame));
    add(Depth::Quick, true, &|| {
        padded("tokens", frame, alphabet::tokens().into_iter().map(Vec::from).collect())
    });
    add(Depth::Quick, true, &|| words(frame));
    add(Depth::Quick, profile.sorts_pairs(), &special::pair_order);
    add(Depth::Quick, frame.syntax.envelope == Envelope::DataUrl, &special::base64);
    add(Depth::Quick, reads_escapes, &|| special::mixed_case(frame));
    add(Depth::Quick, true, &|| placed("utf8-boundaries", frame, 1, utf8_boundaries()));
    add(Depth::Default, true, &|| in_places("percent-xy", frame, 1, 1 << 14, percent_xy));
    add(Depth::Default, true, &|| placed("surrogates", frame, 1, surrogates()));
    add(Depth::Quick, true, &|| sequences("token-pairs", frame, alphabet::tokens(), 2));
    add(Depth::Default, true, &|| padded_pairs(frame));
    add(Depth::Default, true, &|| sequences("core-triples", frame, CORE.into(), 3));
    add(Depth::Default, true, &|| ascii_pairs(frame));
    add(Depth::Default, long, &|| everyday::sweep(frame));
    add(Depth::Default, long, &|| scalars("scalars", frame, room, false));
    add(Depth::Default, long && reads_escapes, &|| scalars("escaped-scalars", frame, room, true));
    add(Depth::Default, long, &|| offsets(frame));
    add(Depth::Default, long, &|| runs(frame));
    add(Depth::Default, has_pairs, &|| many_pairs(frame));
    add(Depth::Deep, true, &|| sequences("token-triples", frame, alphabet::tokens(), 3));
    add(Depth::Deep, true, &|| sequences("core-quadruples", frame, CORE.into(), 4));
    add(Depth::Deep, reads_escapes, &|| escape_pairs(frame));
    add(Depth::Deep, true, &|| scalars("single-scalars", frame, 1, false));
    add(Depth::Deep, reads_escapes, &|| scalars("single-escaped-scalars", frame, 1, true));
    add(Depth::Quick, true, &|| Sweep {
        frozen: false,
        ..Sweep::new("generated", sample, move |index| generator::seeded(frame, index as u64, 64))
    });
    all
}

/// Each of `count` texts in each of the first `most` places.
fn in_places(
    name: &'static str,
    frame: Frame,
    most: usize,
    count: usize,
    text: impl Fn(usize) -> Vec<u8> + Send + Sync + 'static,
) -> Sweep {
    let places = frame.places(most);
    Sweep::new(name, count * places.len(), move |index| {
        frame.put(places[index / count], &text(index % count))
    })
}

fn placed(name: &'static str, frame: Frame, most: usize, texts: Vec<Vec<u8>>) -> Sweep {
    in_places(name, frame, most, texts.len(), move |index| texts[index].clone())
}

/// Each text alone, and at the start, the end and the middle of letters.
fn padded(name: &'static str, frame: Frame, texts: Vec<Vec<u8>>) -> Sweep {
    let pads: [(&[u8], &[u8]); 4] = [(b"", b""), (b"", b"x"), (b"x", b""), (b"x", b"x")];
    let all = pads
        .iter()
        .flat_map(|(before, after)| texts.iter().map(move |text| [before, &text[..], after].concat()));
    placed(name, frame, 3, all.collect())
}

/// Raw, escaped, and escaped in lower case.
fn spellings(raw: &[u8]) -> [Vec<u8>; 3] {
    [raw.into(), escaped(raw), escaped(raw).to_ascii_lowercase()]
}

fn bytes() -> Vec<Vec<u8>> {
    let mut texts: Vec<_> = (0..=255).flat_map(|byte| spellings(&[byte])).chain([Vec::new()]).collect();
    texts.dedup();
    texts
}

fn characters() -> Vec<Vec<u8>> {
    let digits = LOOK_ALIKE_DIGITS
        .iter()
        .flat_map(|x| LOOK_ALIKE_DIGITS.iter().map(move |y| format!("%{x}{y}").into()));
    SPECIAL_CHARS.iter().flat_map(|c| spellings(c.to_string().as_bytes())).chain(digits).collect()
}

fn words(frame: Frame) -> Sweep {
    let mut inputs = Vec::new();
    for word in [RESERVED_NAMES, LITERALS, PHRASES].concat().into_iter().map(str::as_bytes) {
        inputs.extend(frame.places(3).iter().map(|&place| frame.put(place, word)));
        if let Some((and, _)) = frame.syntax.separators {
            let (named, plain) = (&frame.put(Place::Name, word)[..], &frame.value(b"v")[..]);
            inputs.extend([[named, plain], [plain, named], [named, named]].map(|two| two.join(&and)));
        }
    }
    Sweep::pinned("words", inputs)
}

/// Every row of up to three pairs over empty, bare, repeated and unsorted names.
pub(super) fn pair_structure(frame: Frame) -> Sweep {
    let (and, equals) = frame.syntax.separators.unwrap_or_default();
    let pieces = ["k=v", "k=x", "x=v", "v=k", "k=", "=v", "=", "k", "", "k=v=x", "?k=v"];
    let pieces =
        pieces.map(|piece| piece.splitn(2, '=').map(str::as_bytes).collect::<Vec<_>>().join(&equals));
    let mut rows = pieces.to_vec();
    let mut inputs = rows.clone();
    for _ in 1..3 {
        rows = rows
            .iter()
            .flat_map(|row| pieces.iter().map(move |piece| [&row[..], piece].join(&and)))
            .collect();
        inputs.extend_from_slice(&rows);
    }
    Sweep::pinned("pair-structure", inputs)
}

/// Every lead byte at an edge of the table in the Encoding Standard, with every edge of each byte after it.
pub(super) fn utf8_boundaries() -> Vec<Vec<u8>> {
    let leads = b"\x80\xBF\xC0\xC1\xC2\xDF\xE0\xE1\xEC\xED\xEE\xEF\xF0\xF1\xF3\xF4\xF5\xF7\xF8\xFC\xFF";
    let later: [&[u8]; 3] =
        [b"\x41\x7F\x80\x8F\x90\x9F\xA0\xBF\xC0\xC3", b"\x41\x80\xBF\xC3", b"\x41\x80\xBF"];
    let mut level: Vec<Vec<u8>> = leads.map(|lead| vec![lead]).into();
    let mut sequences = level.clone();
    for bytes in later {
        level.retain(|start| start.len() < 2 || start[0] >= 0xE0);
        level = level
            .iter()
            .flat_map(|start| bytes.iter().map(move |byte| [&start[..], &[*byte]].concat()))
            .collect();
        sequences.extend_from_slice(&level);
    }
    sequences.extend([&b"\xF8\x88\x80\x80\x80"[..], b"\xFC\x84\x80\x80\x80\x80"].map(Vec::from));
    sequences.iter().flat_map(|bytes| [escaped(bytes), bytes.clone()]).collect()
}

fn percent_xy(index: usize) -> Vec<u8> {
    vec![b'%', (index >> 7) as u8, index as u8 & 0x7F]
}

fn surrogates() -> Vec<Vec<u8>> {
    let lone = (0xD800..=0xDFFF).map(|unit| vec![unit]);
    let edges = [0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0x78, 0xD7FF, 0xE000];
    let rows = edges.iter().flat_map(|&a| edges.iter().flat_map(move |&b| edges.map(|c| vec![a, b, c])));
    lone.chain(rows).map(|units| wtf8::from_utf16(units.into_iter())).collect()
}

fn sequences(name: &'static str, frame: Frame, tokens: Vec<&'static [u8]>, length: u32) -> Sweep {
    in_places(name, frame, 2, tokens.len().pow(length), move |index| {
        let token = |place| tokens[index / tokens.len().pow(place) % tokens.len()];
        (0..length).rev().flat_map(token).copied().collect()
    })
}

/// Two tokens with letters around them, and with a letter between them.
fn padded_pairs(frame: Frame) -> Sweep {
    let tokens = alphabet::tokens();
    let count = tokens.len();
    in_places("padded-token-pairs", frame, 2, 2 * count * count, move |index| {
        let (first, second) = (tokens[index / count % count], tokens[index % count]);
        if index < count * count {
            [b"x", first, second, b"x"].concat()
        } else {
            [first, b"x", second].concat()
        }
    })
}

/// Every two characters of ASCII punctuation, each beside its own escape, and every escape escaped again.
fn ascii_pairs(frame: Frame) -> Sweep {
    let marks = || (b' '..=b'~').filter(|byte| !byte.is_ascii_alphanumeric());
    let raw = marks().flat_map(|first| marks().map(move |second| vec![first, second]));
    let mixed = marks().flat_map(|mark| {
        let (raw, escape) = (&[mark][..], &escaped([mark])[..]);
        [[raw, escape], [escape, raw], [escape, escape]].map(|two| two.concat())
    });
    let nested = (0..=255).map(|byte| [b"%25", &escaped([byte])[1..]].concat());
    placed("ascii-pairs", frame, 2, raw.chain(mixed).chain(nested).collect())
}

fn escape_pairs(frame: Frame) -> Sweep {
    in_places("escape-pairs", frame, 1, 1 << 16, |index| escaped((index as u16).to_be_bytes()))
}

/// Every scalar above ASCII, `room` to an input.
fn scalars(name: &'static str, frame: Frame, room: usize, escape: bool) -> Sweep {
    let pack = move |index: usize| {
        let codes =
            (0x80 + index * room..).take(room).map(|code| if code < 0xD800 { code } else { code + 0x800 });
        let text: String = codes.filter_map(|code| char::from_u32(code as u32)).collect();
        if escape { escaped(text) } else { text.into_bytes() }
    };
    in_places(name, frame, 1, (0x110000 - 0x880usize).div_ceil(room), pack)
}

fn straddlers(frame: Frame) -> &'static [&'static [u8]] {
    &STRADDLERS[..STRADDLERS.len() - if frame.syntax.escapes { 0 } else { 5 }]
}

/// Each token across each power of two. Letters lead up to it, so bytes and UTF-16 units count alike.
fn offsets(frame: Frame) -> Sweep {
    let mut cases = Vec::new();
    for offset in (2..=16).map(|power| 1usize << power) {
        for token in straddlers(frame) {
            cases.extend((0..=token.len().min(offset)).map(|before| (offset - before, *token)));
        }
    }
    in_places("offsets", frame, 2, cases.len(), move |index| {
        let (start, token) = cases[index];
        let ends_at_offset = (start + token.len()).is_power_of_two();
        [&vec![FILLER; start][..], token, if ends_at_offset { b"" } else { b"x" }].concat()
    })
}

/// One well-formed token over and over, so that input and output pass each offset at different times.
fn runs(frame: Frame) -> Sweep {
    let well_formed =
        |token: &&&[u8]| pct_codec::decode_utf8(token).is_ok() || !frame.syntax.escapes && token.is_ascii();
    let mut cases = Vec::new();
    for count in [3, 9, 40, 300, 5_000, 70_000] {
        for token in straddlers(frame).iter().filter(well_formed) {
            let count = count.min(70_000 / token.len());
            cases.extend((0..if count < 1000 { 4 } else { 2 }).map(|lead| (lead, *token, count)));
        }
    }
    in_places("runs", frame, 1, cases.len(), move |index| {
        let (lead, token, count) = cases[index];
        [vec![FILLER; lead], token.repeat(count)].concat()
    })
}

/// Long lists, with distinct names and with one name.
pub(super) fn many_pairs(frame: Frame) -> Sweep {
    const COUNTS: [usize; 6] = [10, 30, 130, 1_100, 2_100, 5_000];
    let (and, equals) = frame.syntax.separators.unwrap_or_default();
    Sweep::new("many-pairs", 2 * COUNTS.len(), move |index| {
        let mut input = Vec::new();
        for number in 0..COUNTS[index / 2] {
            push_distinct_name(&mut input, if index % 2 == 0 { number } else { 0 });
            input.push(equals);
            push_distinct_name(&mut input, number);
            input.push(and);
        }
        input.pop();
        input
    })
}
