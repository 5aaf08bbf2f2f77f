//! Enumerated inputs around the edges of words, blocks and tables.

use std::vec::Vec;

use super::{TOKENS, agree, at_every_level};
use crate::sets::{NON_ASCII, UNRESERVED};

fn padded(before: usize, token: &[u8], after: usize) -> Vec<u8> {
    // The letters vary, so that a byte taken from the wrong lane shows.
    let letters = || (b'g'..=b'z').cycle();
    letters().take(before).chain(token.iter().copied()).chain(letters().take(after)).collect()
}

#[test]
fn each_token_at_each_offset_and_length() {
    at_every_level(|| {
        for token in TOKENS {
            for before in 0..=66 {
                for after in (0..=9).chain(28..=34) {
                    agree::all(&padded(before, token, after), &UNRESERVED);
                }
            }
        }
    });
}

#[test]
fn runs_of_one_token_at_each_phase() {
    at_every_level(|| {
        agree::all(b"", &UNRESERVED);
        for token in TOKENS {
            for count in (1..=40).chain([100, 400]) {
                for before in 0..3 {
                    agree::all(&padded(before, &token.repeat(count), 0), &UNRESERVED);
                }
            }
        }
    });
}

#[test]
fn each_byte_alone_in_and_out_of_a_set() {
    at_every_level(|| {
        let all_bytes: Vec<u8> = (0..=255).collect();
        for byte in 0..=255 {
            agree::encoders(&all_bytes, &NON_ASCII.escape(&[byte]));
            agree::encoders(&all_bytes, &NON_ASCII.escape(&all_bytes).keep(&[byte]));
        }
    });
}

#[test]
fn each_pair_of_bytes_after_a_percent_sign() {
    at_every_level(|| {
        for first in 0..=255 {
            agree::decoders(&(0..=255).flat_map(|second| [b'%', first, second]).collect::<Vec<_>>());
        }
    });
}

#[test]
fn each_pattern_of_escapes_in_each_group_of_eight() {
    at_every_level(|| {
        for pattern in 0..=255u8 {
            for before in [0, 8, 16, 24, 32] {
                let group: Vec<u8> = (0..8)
                    .map(|lane| if (pattern >> lane) & 1 == 1 { 0x91 + 9 * lane } else { b'a' + lane })
                    .collect();
                let input = padded(before, &group, 8);
                agree::encoders(&input, &UNRESERVED);
                for skipped in 0..8 {
                    agree::decoders(&crate::encode(&input, &UNRESERVED).as_bytes()[skipped..]);
                }
            }
        }
    });
}
