//! Inputs that mix all tokens, for the sample of `check` and the corpus of `fuzz`.
//!
//! Each byte of entropy picks one token, so a fuzzer's small mutation is a small change of the input.

use arbitrary::Unstructured;

use super::Frame;
use crate::alphabet::{CORE, LITERALS, MORE, PHRASES, RESERVED_NAMES, SPECIAL_CHARS, push_escaped};
use crate::token::FILLER;
use crate::value::{Strings, wtf8};

/// How many values of a byte of entropy stand for a fixed token.
const LISTED: usize = 150;

/// The values that stand for a subject's own word, if it has any. Other values give the same tokens as these.
const WORDS: std::ops::Range<u8> = 0..CORE.len() as u8;

/// The fixed token for `pick`. Those of [`CORE`] come up three times as often.
const fn listed(pick: usize) -> &'static [u8] {
    match pick {
        0..66 => CORE[pick % CORE.len()],
        66..119 => MORE[pick - 66],
        _ => std::slice::from_ref(&b"xxxxxxkv0123456789abcdefABCDEFu"[pick - 119]),
    }
}

/// Each fixed token that is well-formed text, padded, and its length. Any other has the length 0.
static WELL_FORMED: [([u8; 16], usize); LISTED] = {
    let (mut table, mut pick) = ([([0; 16], 0); LISTED], 0);
    while pick < LISTED {
        let token = listed(pick);
        if str::from_utf8(token).is_ok() {
            table[pick].0.split_at_mut(token.len()).0.copy_from_slice(token);
            table[pick].1 = token.len();
        }
        pick += 1;
    }
    table
};

/// The input that `entropy` stands for: at most `max_len` bytes, and one that such `strings` can hold.
/// Some tokens are drawn from the subject's own `words`.
pub fn generate(
    frame: Frame,
    strings: Strings,
    words: &[Vec<u8>],
    entropy: &[u8],
    max_len: usize,
) -> Vec<u8> {
    let mut entropy = Unstructured::new(entropy);
    let mut out = Vec::with_capacity(max_len.min(256) + 32);
    let wrappings = frame.syntax.envelope.wrappings();
    let [head, tail] = *entropy.choose(wrappings).unwrap_or(&wrappings[0]);
    out.extend_from_slice(head.as_bytes());
    let room = max_len.saturating_sub(tail.len());
    let strings = frame.strings_of_a_part(strings);
    while !entropy.is_empty() {
        let start = out.len();
        match entropy.peek_bytes(3) {
            Some(&[pick, high, low]) if WORDS.contains(&pick) && !words.is_empty() => {
                let word = &words[usize::from(u16::from_be_bytes([high, low])) % words.len()];
                match pick % 4 {
                    0 => push_escaped(&mut out, word),
                    _ if str::from_utf8(word).is_ok() || strings == Strings::Bytes => {
                        out.extend_from_slice(word)
                    }
                    _ => out.push(FILLER),
                }
                _ = entropy.bytes(3);
            }
            _ => push_token(frame, strings, &mut entropy, &mut out, room),
        }
        if out.len() > room {
            out.truncate(start);
            break;
        }
    }
    out.extend_from_slice(tail.as_bytes());
    out
}

/// The input that a seed stands for. Seeds suit each kind of strings in turn.
pub(crate) fn seeded(frame: Frame, seed: u64, max_len: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut entropy = vec![0; random.usize(2..24)];
    random.fill(&mut entropy);
    let strings = [Strings::Utf8, Strings::Utf8, Strings::Utf16, Strings::Bytes][seed as usize % 4];
    generate(frame, strings, &[], &entropy, max_len)
}

fn push_token(
    frame: Frame,
    strings: Strings,
    entropy: &mut Unstructured<'_>,
    out: &mut Vec<u8>,
    room: usize,
) {
    let mut byte = || entropy.bytes(1).map_or(0, |bytes| usize::from(bytes[0]));
    let pick = byte();
    match pick {
        0..LISTED => match &WELL_FORMED[pick] {
            (_, 0) => push_listed(out, listed(pick), strings),
            // Copying a fixed size and cutting it back takes no branch on the token's length.
            (padded, length) => {
                out.extend_from_slice(padded);
                out.truncate(out.len() - padded.len() + length);
            }
        },
        LISTED..170 => match frame.syntax.separators {
            Some((and, equals)) if pick < 160 => out.extend([and, b'k' + (pick % 4) as u8, equals]),
            Some((and, equals)) => out.push(if pick < 163 { and } else { equals }),
            None => out.push(FILLER),
        },
        170..195 => out.push(byte() as u8 & 0x7F),
        195..212 => {
            push_escaped(out, &[byte() as u8]);
            if let Some(digits) = out.last_chunk_mut::<2>().filter(|_| pick % 4 == 0) {
                digits.make_ascii_lowercase();
            }
        }
        212..238 => {
            let c = match pick % 4 {
                0 => Some(SPECIAL_CHARS[byte() % SPECIAL_CHARS.len()]),
                1 => char::from_u32((0x80 + (byte() << 3 | pick >> 2 & 7)) as u32),
                2 => char::from_u32((byte() << 8 | byte()) as u32),
                _ => char::from_u32(((1 + byte() % 16) << 16 | byte() << 8 | byte()) as u32),
            };
            let mut buffer = [0; 4];
            let text = c.unwrap_or('\u{D7FF}').encode_utf8(&mut buffer).as_bytes();
            if pick < 226 { out.extend_from_slice(text) } else { push_escaped(out, text) }
        }
        238..244 => {
            // A lead byte with any number of continuation bytes: valid, truncated, overlong or out of range.
            let bytes = [0xC0 | byte() as u8, 0x80 | byte() as u8 & 0x3F, 0x80 | byte() as u8 & 0x3F, 0x80];
            let bytes = &bytes[..2 + pick % 3];
            if strings == Strings::Bytes && pick < 240 {
                out.extend_from_slice(bytes)
            } else {
                push_escaped(out, bytes)
            }
        }
        244..248 => out.extend([b'%', byte() as u8 & 0x7F, byte() as u8 & 0x7F]),
        248..252 => {
            let words = [RESERVED_NAMES, LITERALS, PHRASES, PHRASES][pick % 4];
            out.extend_from_slice(words[byte() % words.len()].as_bytes());
        }
        252..254 => {
            let token = CORE[byte() % CORE.len()];
            (0..2 + byte() % 16).for_each(|_| push_listed(out, token, strings));
        }
        _ => {
            // Letters up to just before a power of two, so that the next token lies across it.
            let powers = room.max(8).ilog2() as usize - 2;
            let offset = (8usize << (byte() % powers)) - byte() % 8;
            out.resize(offset.max(out.len()), FILLER);
        }
    }
}

/// Appends a token of the alphabet, or a letter if such `strings` cannot hold it.
fn push_listed(out: &mut Vec<u8>, token: &[u8], strings: Strings) {
    let after_high_surrogate = |out: &[u8]| {
        out.last_chunk::<3>().and_then(|last| wtf8::leading_surrogate(last)).is_some_and(|unit| unit < 0xDC00)
    };
    match (strings, token) {
        (Strings::Bytes, _) => out.extend_from_slice(token),
        (Strings::Utf8, [0xED, ..]) | (_, [0x80..=0xFF]) => out.push(FILLER),
        (_, [0xED, 0xB0..=0xBF, _]) if after_high_surrogate(out) => out.push(FILLER),
        _ => out.extend_from_slice(token),
    }
}
