//! Decoding: every lane is decoded as if an escape began there, and the digits of real escapes are dropped.

use alloc::{borrow::Cow, string::String, vec::Vec};

use fearless_simd::{Level, dispatch, prelude::*, u8x32, u64x4};

use super::block::{BLOCK, Lanes, first_lanes, lanes, load_tail, load_words, non_ascii, swap_plus_and_space};
use super::level;
use super::spare::{Spare, fill};
use crate::decode::Plus;
use crate::rules::ESCAPE_LEN;

/// Blocks overlap by two bytes, so that an escape that starts within a step ends within its block.
const STEP: usize = BLOCK - 2;

/// Lanes are packed in groups, each described by one byte of a mask.
const GROUP: usize = 8;

/// Up to this length, counting escapes to size the output would save too few bytes for its time.
const SHORT: usize = 80;

/// What decoding came across.
#[derive(Clone, Copy)]
pub(crate) struct Seen {
    /// A `%` that starts no escape.
    pub(crate) stray_percent: bool,
    /// An output byte above 0x7F.
    non_ascii: bool,
}

/// The result of lenient decoding.
pub(crate) struct Decoded<'a> {
    bytes: Cow<'a, [u8]>,
    seen: Seen,
}

impl<'a> Decoded<'a> {
    #[inline(always)]
    pub(crate) fn has_stray_percent(&self) -> bool {
        self.seen.stray_percent
    }

    #[inline(always)]
    pub(crate) fn into_bytes(self) -> Cow<'a, [u8]> {
        self.bytes
    }

    /// The bytes as text, or as they are if they are not UTF-8.
    #[inline(always)]
    pub(crate) fn into_text(self) -> Result<Cow<'a, str>, Cow<'a, [u8]>> {
        if self.seen.non_ascii && simdutf8::basic::from_utf8(&self.bytes).is_err() {
            return Err(self.bytes);
        }
        // SAFETY: the bytes are ASCII, or were validated just above.
        Ok(unsafe {
            match self.bytes {
                Cow::Borrowed(bytes) => Cow::Borrowed(str::from_utf8_unchecked(bytes)),
                Cow::Owned(bytes) => Cow::Owned(String::from_utf8_unchecked(bytes)),
            }
        })
    }
}

/// Decodes into a vector of the right size, or borrows.
#[inline(always)]
pub(crate) fn decode(input: &[u8], plus: Plus) -> Decoded<'_> {
    let first = glance(input, plus);
    let is_enough = input.len() <= if first.changes { SHORT } else { BLOCK };
    let census = if is_enough { first } else { census(input, plus) };
    if !census.changes {
        return Decoded {
            bytes: Cow::Borrowed(input),
            seen: Seen { stray_percent: false, non_ascii: census.non_ascii },
        };
    }
    // This is room enough unless a `%` is stray.
    let mut out = Vec::with_capacity(input.len().saturating_sub(2 * census.percents) + BLOCK);
    let Some(seen) = fill(&mut out, |spare| write(input, plus, spare)).filter(|seen| !seen.stray_percent)
    else {
        // Taking the result apart keeps the usual one in registers.
        let Decoded { bytes, seen } = decode_with_strays(input, plus);
        return Decoded { bytes, seen };
    };
    Decoded { bytes: Cow::Owned(out), seen }
}

#[cold]
fn decode_with_strays(input: &[u8], plus: Plus) -> Decoded<'_> {
    let mut out = Vec::new();
    let seen = append(input, plus, &mut out);
    if out == input {
        return Decoded { bytes: Cow::Borrowed(input), seen };
    }
    out.shrink_to(2 * out.len());
    Decoded { bytes: Cow::Owned(out), seen }
}

pub(crate) fn append(input: &[u8], plus: Plus, out: &mut Vec<u8>) -> Seen {
    out.reserve(input.len() + BLOCK);
    fill(out, |spare| write(input, plus, spare)).expect("room was reserved")
}

#[derive(Clone, Copy)]
struct Census {
    /// At least this many `%` are there.
    percents: usize,
    /// There is a `%`, or a `+` that is to become a space.
    changes: bool,
    non_ascii: bool,
}

/// A census of the first block that does not count. It needs no instruction worth a dispatch at run time.
#[inline(always)]
fn glance(input: &[u8], plus: Plus) -> Census {
    dispatch!(Level::baseline(), simd => glance_with(simd, input, plus))
}

#[inline(always)]
fn glance_with<S: Simd>(simd: S, input: &[u8], plus: Plus) -> Census {
    let block = load_words(simd, input, 0).to_bytes();
    let changes = block.simd_eq(b'%') | block.simd_eq(if plus == Plus::Space { b'+' } else { b'%' });
    Census { percents: 0, changes: changes.any_true(), non_ascii: non_ascii(block) != 0 }
}

fn census(input: &[u8], plus: Plus) -> Census {
    dispatch!(level(), simd => census_with(simd, input, plus))
}

#[inline(always)]
fn census_with<S: Simd>(simd: S, input: &[u8], plus: Plus) -> Census {
    let (blocks, tail) = input.as_chunks();
    let mut all_bits = load_tail(simd, input, tail.len());
    let mut percents = lanes(all_bits.simd_eq(b'%')).count_ones() as usize;
    let mut pluses = all_bits.simd_eq(b'+');
    for bytes in blocks {
        let block = u8x32::load_array_ref(simd, bytes);
        percents += lanes(block.simd_eq(b'%')).count_ones() as usize;
        pluses |= block.simd_eq(b'+');
        all_bits |= block;
    }
    let changes = percents > 0 || (plus == Plus::Space && pluses.any_true());
    Census { percents, changes, non_ascii: non_ascii(all_bits) != 0 }
}

fn write<'a>(input: &[u8], plus: Plus, out: Spare<'a>) -> Option<(Spare<'a>, Seen)> {
    dispatch!(level(), simd => write_with(simd, input, plus, out))
}

#[inline(always)]
fn write_with<'a, S: Simd>(
    simd: S,
    input: &[u8],
    plus: Plus,
    mut out: Spare<'a>,
) -> Option<(Spare<'a>, Seen)> {
    let mut state =
        State { plus_as_space: plus == Plus::Space, digits: 0, strays: 0, all_bits: u8x32::splat(simd, 0) };
    let mut rest = input;
    while let Some(bytes) = rest.first_chunk() {
        let block = u8x32::load_array_ref(simd, bytes);
        out = if (lanes(block.simd_eq(b'%')) | state.digits) == 0 {
            state.copy(block, out)?
        } else {
            state.decode(block, STEP, out)?
        };
        rest = &rest[STEP..];
    }
    let out = state.decode(load_tail(simd, input, rest.len()), rest.len(), out)?;
    Some((out, Seen { stray_percent: state.strays != 0, non_ascii: non_ascii(state.all_bits) != 0 }))
}

struct State<S: Simd> {
    plus_as_space: bool,
    /// The lanes of the next block that hold digits of an escape already decoded.
    digits: Lanes,
    strays: Lanes,
    /// The output so far, or-ed together.
    all_bits: u8x32<S>,
}

impl<S: Simd> State<S> {
    /// Takes a step through a block without escapes.
    #[inline(always)]
    fn copy<'a>(&mut self, block: u8x32<S>, out: Spare<'a>) -> Option<Spare<'a>> {
        self.all_bits |= block;
        out.put(swap_plus_and_space(block, b'+', self.plus_as_space).as_array(), STEP)
    }

    /// Decodes what starts in the first `len` lanes of `block`.
    #[inline(always)]
    fn decode<'a>(&mut self, block: u8x32<S>, len: usize, out: Spare<'a>) -> Option<Spare<'a>> {
        let values = hex_values(block);
        let (high, low) = (values.shift_elements_left::<1>(0xFF), values.shift_elements_left::<2>(0xFF));
        let percent = block.simd_eq(b'%');
        let escape = percent & (high | low).simd_le(0xF);
        let decoded = escape.select((high << 4) | low, swap_plus_and_space(block, b'+', self.plus_as_space));

        let starts = lanes(escape) & first_lanes(len);
        let digits = self.digits | (starts << 1) | (starts << 2);
        self.digits = digits >> STEP;
        self.strays |= lanes(percent) & first_lanes(len) & !starts;
        self.all_bits |= decoded;
        let kept = first_lanes(len) & !digits;
        if len == STEP && kept == starts {
            write_every_third(decoded, starts, out)
        } else {
            write_kept(decoded, kept, out)
        }
    }
}

/// Writes a step that is all escapes, as text in most scripts is.
#[inline(always)]
fn write_every_third<S: Simd>(block: u8x32<S>, starts: Lanes, out: Spare<'_>) -> Option<Spare<'_>> {
    let order = u8x32::from_fn(block.simd, |lane| (lane * ESCAPE_LEN) as u8) + starts.trailing_zeros() as u8;
    out.put(block.swizzle_dyn(order).split().0.as_array(), STEP / ESCAPE_LEN)
}

/// Writes the `kept` lanes of `block`. On AVX2 this decodes a fifth quicker than `compress`.
#[inline(always)]
fn write_kept<S: Simd>(block: u8x32<S>, kept: Lanes, out: Spare<'_>) -> Option<Spare<'_>> {
    const ODD_GROUP: u64 = u64::from_ne_bytes([GROUP as u8; GROUP]);
    let kept = kept.to_le_bytes();
    let order = |group: usize| u64::from_ne_bytes(KEPT_LANES[usize::from(kept[group])]);
    let orders = u64x4::load_array(block.simd, [order(0), order(1), order(2), order(3)]);
    let orders = orders + u64x4::load_array(block.simd, [0, ODD_GROUP, 0, ODD_GROUP]);
    let packed: u64x4<S> = block.swizzle_dyn_within_blocks(orders.to_bytes()).bitcast();
    out.put_words(packed.to_array(), kept.map(|group| group.count_ones() as usize))
}

/// For each choice of lanes to keep in a group, those lanes in order.
static KEPT_LANES: [[u8; GROUP]; 256] = {
    let mut table = [[0; GROUP]; 256];
    let mut kept = 0;
    while kept < 256 {
        let (mut lane, mut at) = (0, 0);
        while lane < GROUP {
            table[kept][at] = lane as u8;
            at += (kept >> lane) & 1;
            lane += 1;
        }
        kept += 1;
    }
    table
};

/// The value of each hex digit, and something above 15 for any other byte.
#[inline(always)]
fn hex_values<S: Simd>(block: u8x32<S>) -> u8x32<S> {
    // Moving `9` to 0xFF wraps all that is above it, and the saturating step keeps that from coming back.
    let digit = (block + (0xFF - b'9')).saturating_sub(6) - 0xF0;
    let letter = ((block & !0x20) - b'A').saturating_add(10);
    digit.min(letter)
}
