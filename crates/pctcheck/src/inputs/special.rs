//! Sweeps that aim at one kind of mistake.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Frame, Sweep};
use crate::alphabet::escaped;
use crate::envelope::Envelope;
use crate::value::pairs;

/// Texts that sort differently as numbers, by locale, without case, as UTF-16, once encoded, or with `=` after them.
#[rustfmt::skip]
const UNSORTED: &[&str] = &[
    "k", "x", "", "k-", "k.x", "k1", "kx", "k_", "k~", "k ", "k=", "k%", "K", "X", "_", "~", "-", " ", "+", ":", "{", "/",
    "2", "10", "01", "k2", "k10", "é", "e", "\u{FF21}", "😀",
];

/// Two and three pairs whose order is easy to get wrong.
pub fn pair_order() -> Sweep {
    let list =
        |pairs: &[(&str, &str)]| pairs::join(pairs.iter().map(|it| (it.0.as_bytes(), it.1.as_bytes())));
    let mut inputs = Vec::new();
    let mut add = |first: &str, second: &str| {
        inputs.extend([list(&[(first, "v"), (second, "v")]), list(&[("k", first), ("k", second)])]);
    };
    for first in UNSORTED {
        UNSORTED.iter().for_each(|second| add(first, second));
    }
    for c in '\0'..'\x7F' {
        for (first, second) in [("k", format!("k{c}")), ("k", c.into()), ("0", c.into())] {
            add(first, &second);
            add(&second, first);
        }
    }
    let few =
        [("k", "v"), ("k", "k"), ("k-", "v"), ("x", "k"), ("10", "v"), ("2", "v"), ("é", "v"), ("k", "")];
    for number in 0..few.len().pow(3) {
        inputs.push(list(&[1, few.len(), few.len().pow(2)].map(|step| few[number / step % few.len()])));
    }
    Sweep::pinned("pair-order", inputs)
}

/// The base64 of every byte in each place of a group, with each of its characters escaped in turn, and with spaces.
pub fn base64() -> Sweep {
    let mut bodies = Vec::new();
    for byte in 0..=255 {
        for data in [&[byte][..], &[b'x', byte], &[b'x', b'x', byte]] {
            let text = BASE64_STANDARD.encode(data).into_bytes();
            for at in 0..text.len() {
                bodies.push([&text[..at], &escaped([text[at]]), &text[at + 1..]].concat());
            }
            let spaces = [" ", "%20", "%0D%0A"].into_iter().filter(|_| byte == b'x');
            bodies.extend(spaces.map(|space| [&text[..2], space.as_bytes(), &text[2..]].concat()));
            bodies.push(text);
        }
    }
    let inputs = bodies.iter().map(|body| Envelope::DataUrl.wrap(1, body)).collect();
    Sweep::pinned("base64", inputs)
}

/// The escapes of characters of each length, in every mix of upper and lower case.
pub fn mixed_case(frame: Frame) -> Sweep {
    let mut inputs = Vec::new();
    for text in ["é", "ÿ", "\u{7FA}", "€", "\u{FBAB}", "😀", "\u{EBBEB}"].map(escaped) {
        let letters = Vec::from_iter((0..text.len()).filter(|&at| text[at].is_ascii_uppercase()));
        for mix in 1..1 << letters.len() {
            let mut mixed = text.clone();
            for (bit, &at) in letters.iter().enumerate() {
                mixed[at] |= if mix >> bit & 1 == 1 { 0x20 } else { 0 };
            }
            inputs.extend(frame.places(2).iter().map(|&place| frame.put(place, &mixed)));
        }
    }
    Sweep::listed("mixed-case", inputs)
}

/// Each of `words` raw and escaped, alone and beside the usual tokens. If `is_brief`, only raw and escaped.
pub fn literals(frame: Frame, words: &[Vec<u8>], is_brief: bool) -> Sweep {
    let beside = [
        ["x", ""],
        ["", "x"],
        ["x", "x"],
        [" ", ""],
        ["", " "],
        ["%41", ""],
        ["", "%41"],
        ["", "%"],
        ["", "é"],
        ["", "1"],
    ];
    let mut inputs = Vec::new();
    for word in words {
        let needed = pct_codec::encode(word, &pct_codec::sets::UNRESERVED).into_owned().into_bytes();
        let mut texts = vec![word.clone(), needed.clone()];
        if !is_brief {
            texts.extend(beside.map(|[before, after]| [before.as_bytes(), word, after.as_bytes()].concat()));
            texts.extend([word.repeat(2), escaped(word), [b"x", &needed[..], b"x"].concat()]);
        }
        texts.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        texts.dedup();
        inputs.extend(
            frame
                .places(if is_brief { 1 } else { 3 })
                .iter()
                .flat_map(|&place| texts.iter().map(move |text| frame.put(place, text))),
        );
    }
    Sweep::listed("literals", inputs)
}
