//! Seeded inputs: many distinct strings of varying length, so that a branch predictor cannot learn them.

use fastrand::Rng;

pub type Form = Vec<(String, String)>;

/// The bytes of input in one cell, before encoding.
const CELL_BYTES: usize = 512 * 1024;

#[derive(Clone, Copy)]
pub enum Kind {
    /// Nothing to escape.
    Clean,
    /// Words, spaces and some punctuation.
    Prose,
    Json,
    /// Everything to escape.
    Cjk,
}

pub const KINDS: [(Kind, &str); 4] =
    [(Kind::Clean, "clean"), (Kind::Prose, "prose"), (Kind::Json, "JSON"), (Kind::Cjk, "CJK")];
pub const SIZES: [(usize, &str); 3] = [(16, "16 B"), (256, "256 B"), (64 * 1024, "64 KiB")];

/// Strings of `kind` whose lengths are uniform between half and one and a half times `mean_len`.
pub fn texts(kind: Kind, mean_len: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(1);
    (0..CELL_BYTES / mean_len).map(|_| text(&mut rng, kind, mean_len)).collect()
}

/// Forms of about `mean_pairs` pairs. Names are words, and values are of `kinds`, around `mean_value_len` long.
pub fn forms(mean_pairs: usize, kinds: &[Kind], mean_value_len: usize) -> Vec<Form> {
    let mut rng = Rng::with_seed(2);
    let pair = |rng: &mut Rng| {
        let kind = kinds[rng.usize(..kinds.len())];
        (word(rng), text(rng, kind, mean_value_len))
    };
    let count = CELL_BYTES / (mean_pairs * (mean_value_len + 8));
    (0..count).map(|_| (0..around(&mut rng, mean_pairs)).map(|_| pair(&mut rng)).collect()).collect()
}

fn around(rng: &mut Rng, mean: usize) -> usize {
    rng.usize(mean / 2..=mean * 3 / 2)
}

fn text(rng: &mut Rng, kind: Kind, mean_len: usize) -> String {
    let len = around(rng, mean_len);
    let mut text = String::new();
    while text.len() < len {
        text += &token(rng, kind);
    }
    text[..text.floor_char_boundary(len)].to_owned()
}

fn token(rng: &mut Rng, kind: Kind) -> String {
    match kind {
        Kind::Clean if rng.u8(..16) == 0 => ["-", ".", "_"][rng.usize(..3)].to_owned(),
        Kind::Clean => rng.alphanumeric().to_string(),
        Kind::Prose => word(rng) + [", ", ". ", "'s "].get(rng.usize(..20)).unwrap_or(&" "),
        Kind::Json => match rng.u8(..4) {
            0 => format!("{{\"{}\":{}}},", word(rng), rng.u16(..)),
            1 => format!("\"{}\":[{},{}],", word(rng), rng.u8(..), rng.u8(..)),
            _ => format!("\"{}\":\"{}\",", word(rng), word(rng)),
        },
        Kind::Cjk => rng.char('\u{4E00}'..='\u{9FFF}').to_string(),
    }
}

fn word(rng: &mut Rng) -> String {
    (0..rng.usize(1..=9)).map(|_| rng.lowercase()).collect()
}
