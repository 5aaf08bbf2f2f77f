//! The inputs that drew new behaviour, as entropy for the generator, and their mutation.

use crate::{Value, Verdict};
use fastrand::Rng;

pub const MAX_ENTRIES: usize = 256;
pub const MAX_ENTROPY: usize = 48;
/// The longest input that an entry stands for.
pub const MAX_LEN: usize = 64;

const BEHAVIOURS: usize = 1 << 16;

/// One of eight kinds for each byte.
const KINDS: [u8; 256] = {
    let mut kinds = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        kinds[byte] = match byte as u8 {
            b'%' => 1,
            b' ' | b'+' => 2,
            b'&' | b'=' => 4,
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => 0,
            0x00..=0x1F | 0x7F => 8,
            0x21..=0x7E => 16,
            0xEF => 32,
            0xF0.. => 64,
            _ => 128,
        };
        byte += 1;
    }
    kinds
};

fn kinds(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |kinds, &byte| kinds | KINDS[usize::from(byte)])
}

/// The kinds of byte in an answer, and its size.
fn outline(answer: &Value) -> (u8, usize) {
    match (answer.data(), answer.items()) {
        (Some(data), _) => (kinds(data), data.len()),
        (_, Some(items)) => {
            items.iter().map(outline).fold((0, 0), |sum, item| (sum.0 | item.0, sum.1 + item.1))
        }
        _ => (0, 0),
    }
}

/// What a subject did, with no view into it: its verdict, its error, and the kinds of byte that went and came.
pub fn behaviour(input: &[u8], answer: &Value, verdict: Verdict) -> usize {
    let (before, (after, size)) = (kinds(input), outline(answer));
    let error = answer.error_class().map_or(0, |_| answer.digest(0));
    let verdict = u8::from(verdict > Verdict::Right) + u8::from(verdict > Verdict::Allowed);
    let growth = size.cmp(&input.len()) as u8;
    let traits = u64::from_le_bytes([before & !after, after & !before, verdict, growth, 0, 0, 0, 0]);
    ((traits ^ error).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize
}

pub struct Corpus {
    entries: Vec<Vec<u8>>,
    seen: Vec<bool>,
    /// How many behaviours have been seen.
    pub behaviours: usize,
}

impl Corpus {
    pub fn new() -> Self {
        Self { entries: Vec::new(), seen: vec![false; BEHAVIOURS], behaviours: 0 }
    }

    pub fn has_seen(&self, behaviour: usize) -> bool {
        self.seen[behaviour]
    }

    /// Keeps `entropy` if its behaviour is new, in place of the oldest entry when full. Says whether it did.
    pub fn add(&mut self, behaviour: usize, entropy: &[u8]) -> bool {
        if std::mem::replace(&mut self.seen[behaviour], true) {
            return false;
        }
        match self.entries.get_mut(self.behaviours % MAX_ENTRIES) {
            Some(oldest) => *oldest = entropy.into(),
            None => self.entries.push(entropy.into()),
        }
        self.behaviours += 1;
        true
    }

    /// Appends the entropy of one more input: half the time fresh, and half the time made from entries.
    pub fn draw(&self, random: &mut Rng, out: &mut Vec<u8>) {
        let start = out.len();
        let [choice, a, b, c, byte, ..] = random.u64(..).to_le_bytes().map(usize::from);
        if choice < 128 || self.entries.is_empty() {
            out.resize(start + 1 + a % 24, 0);
            return random.fill(&mut out[start..]);
        }
        let entry = &self.entries[a % self.entries.len()];
        let (head, tail) = entry.split_at((b * (entry.len() + 1)) >> 8);
        out.extend_from_slice(head);
        match choice % 4 {
            0 => out.extend_from_slice(&self.entries[c % self.entries.len()]),
            1 => out.extend([byte as u8].iter().chain(tail)),
            2 => out.extend([byte as u8].iter().chain(tail.iter().skip(1))),
            _ => out.extend([byte as u8, c as u8].iter().chain(tail.iter().skip(c % 4))),
        }
        out.truncate(start + MAX_ENTROPY);
    }
}
