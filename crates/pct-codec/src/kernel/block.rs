//! Loading 32-byte blocks, and the steps on them that the kernels share.

use fearless_simd::{prelude::*, u8x16, u8x32, u16x16, u64x4};

pub(super) const BLOCK: usize = 32;

/// One bit for each lane of a block, the first lane lowest.
pub(super) type Lanes = u32;

/// The first `count` lanes, for `count` up to [`BLOCK`].
#[inline(always)]
pub(super) fn first_lanes(count: usize) -> Lanes {
    ((1u64 << count) - 1) as Lanes
}

#[inline(always)]
pub(super) fn lanes<S: Simd>(mask: impl SimdMask<S>) -> Lanes {
    mask.to_bitmask() as Lanes
}

#[inline(always)]
pub(super) fn non_ascii<S: Simd>(block: u8x32<S>) -> Lanes {
    lanes(block.cast_signed().simd_lt(0))
}

/// `table[index]` in each lane, for indices below 16.
#[inline(always)]
pub(super) fn look_up<S: Simd>(table: &[u8; 16], index: u8x32<S>) -> u8x32<S> {
    u8x32::block_splat(u8x16::load_array_ref(index.simd, table)).swizzle_dyn_within_blocks(index)
}

/// The last `len` bytes of `input`, at most a block, then zeros.
#[inline(always)]
pub(super) fn load_tail<S: Simd>(simd: S, input: &[u8], len: usize) -> u8x32<S> {
    const ONES_THEN_ZEROS: &[u8] = [[0xFF; BLOCK], [0; BLOCK]].as_flattened();
    let mut words = load_words(simd, input, input.len() - len);
    if input.len() >= 8 {
        // Shift into place the word that was read from further left, and clear those after it.
        let word_ends: u16x16<S> = u64x4::load_array(simd, [64, 128, 192, 256]).bitcast();
        let bits_past_end: u64x4<S> = word_ends.saturating_sub(8 * len as u16).bitcast();
        words >>= bits_past_end;
    }
    let words = if cfg!(target_endian = "big") { words.swap_bytes() } else { words };
    words.to_bytes() & u8x32::from_slice(simd, &ONES_THEN_ZEROS[BLOCK - len..][..BLOCK])
}

/// Four little-endian words from `start` on. One that would cross the end is read from further left.
///
/// Lengths of short strings are unpredictable, so from 8 bytes of input up this has no branch.
#[inline(always)]
pub(super) fn load_words<S: Simd>(simd: S, input: &[u8], start: usize) -> u64x4<S> {
    let Some(last_word_at) = input.len().checked_sub(8) else {
        return u64x4::load_array(simd, [short_word(&input[start..]), 0, 0, 0]);
    };
    let word = |offset: usize| {
        let bytes = input[(start + offset).min(last_word_at)..].first_chunk();
        bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes))
    };
    u64x4::load_array(simd, [word(0), word(8), word(16), word(24)])
}

/// Fewer than 8 bytes as a little-endian word, from reads that overlap.
#[inline(always)]
fn short_word(bytes: &[u8]) -> u64 {
    let len = bytes.len();
    if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from(u32::from_le_bytes(head)) | u64::from(u32::from_le_bytes(tail)) << (8 * (len - 4))
    } else if len > 0 {
        let byte = |at: usize| u64::from(bytes[at]) << (8 * at);
        byte(0) | byte(len / 2) | byte(len - 1)
    } else {
        0
    }
}

/// If `enabled`, turns each `from` into its counterpart: a space into `+`, or `+` into a space.
#[inline(always)]
pub(super) fn swap_plus_and_space<S: Simd>(block: u8x32<S>, from: u8, enabled: bool) -> u8x32<S> {
    let difference = if enabled { b'+' ^ b' ' } else { 0 };
    block ^ (block.simd_eq(from).to_vector().cast_unsigned() & difference)
}
