//! Encoding: a table lookup finds the bytes to escape, and one shuffle for every 8 bytes spreads them out.

use alloc::{borrow::Cow, string::String};
use core::hint::select_unpredictable;

use fearless_simd::{dispatch, mask8x32, prelude::*, u8x16, u8x32};

use super::block::{BLOCK, first_lanes, lanes, load_tail, look_up, swap_plus_and_space};
use super::level;
use super::spare::{Spare, fill};
use crate::encode::Style;
use crate::rules::{ESCAPE_LEN, HEX_DIGITS, escape_of};

/// Encodes into a string of the right size, or borrows.
pub(crate) fn encode<'a>(input: &'a [u8], style: &Style) -> Cow<'a, str> {
    match changed_len(input, style) {
        // SAFETY: every set escapes every byte above 0x7F, so input that does not change is ASCII.
        None => Cow::Borrowed(unsafe { str::from_utf8_unchecked(input) }),
        Some(len) => {
            let mut out = String::with_capacity(len + BLOCK);
            append_reserved(input, style, &mut out);
            Cow::Owned(out)
        }
    }
}

pub(crate) fn append(input: &[u8], style: &Style, out: &mut String) {
    let worst_case = input.len().saturating_mul(ESCAPE_LEN).saturating_add(BLOCK);
    if out.capacity() - out.len() < worst_case {
        out.reserve(changed_len(input, style).unwrap_or(input.len()) + BLOCK);
    }
    append_reserved(input, style, out);
}

/// `out` must have room for the output and a block more.
#[inline(always)]
fn append_reserved(input: &[u8], style: &Style, out: &mut String) {
    // SAFETY: only ASCII is appended: `%`, `+`, hex digits, and bytes that a set keeps, which are below 0x80.
    let out = unsafe { out.as_mut_vec() };
    fill(
        out,
        #[inline(always)]
        |spare| Some((write(input, style, spare)?, ())),
    )
    .expect("room was reserved");
}

/// The length of the output, unless the output is the input.
#[inline(always)]
fn changed_len(input: &[u8], style: &Style) -> Option<usize> {
    let (escapes, has_pluses) = dispatch!(level(), simd => count(simd, input, style));
    (escapes > 0 || has_pluses).then_some(input.len().saturating_add(2 * escapes))
}

/// How many bytes are escaped, and whether a space becomes `+`.
#[inline(always)]
fn count<S: Simd>(simd: S, input: &[u8], style: &Style) -> (usize, bool) {
    if !has_shuffle(simd) {
        let escapes = input.iter().filter(|&&byte| style.set.escapes(byte)).count();
        return (escapes, style.space_as_plus && input.contains(&b' '));
    }
    let (blocks, tail) = input.as_chunks();
    let last = load_tail(simd, input, tail.len());
    let mut escapes = (lanes(to_escape(last, style)) & first_lanes(tail.len())).count_ones() as usize;
    let mut spaces = last.simd_eq(b' ');
    for bytes in blocks {
        let block = u8x32::load_array_ref(simd, bytes);
        escapes += lanes(to_escape(block, style)).count_ones() as usize;
        spaces |= block.simd_eq(b' ');
    }
    (escapes, style.space_as_plus && spaces.any_true())
}

#[inline(always)]
fn write<'a>(input: &[u8], style: &Style, out: Spare<'a>) -> Option<Spare<'a>> {
    dispatch!(level(), simd => write_with(simd, input, *style, out))
}

#[inline(always)]
fn write_with<'a, S: Simd>(simd: S, input: &[u8], style: Style, mut out: Spare<'a>) -> Option<Spare<'a>> {
    if !has_shuffle(simd) {
        return input.iter().try_fold(out, |out, &byte| write_byte(byte, &style, out));
    }
    let (blocks, tail) = input.as_chunks();
    for bytes in blocks {
        out = write_block(u8x32::load_array_ref(simd, bytes), BLOCK, &style, out)?;
    }
    write_block(load_tail(simd, input, tail.len()), tail.len(), &style, out)
}

/// Where shuffles would be emulated lane by lane, a plain loop is quicker.
#[inline(always)]
fn has_shuffle(simd: impl Simd) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return simd.level().as_sse4_2().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    return !simd.level().is_fallback();
}

#[inline(always)]
fn write_byte<'a>(byte: u8, style: &Style, out: Spare<'a>) -> Option<Spare<'a>> {
    let raw = if byte == b' ' && style.space_as_plus { b'+' } else { byte };
    let [percent, high, low] = escape_of(byte);
    let (first, len) = select_unpredictable(style.set.escapes(byte), (percent, ESCAPE_LEN), (raw, 1));
    out.put(&[first, high, low], len)
}

/// [`EncodeSet::escapes`](crate::EncodeSet::escapes) in each lane.
#[inline(always)]
fn to_escape<S: Simd>(block: u8x32<S>, style: &Style) -> mask8x32<S> {
    const BIT_OF_HIGH_NIBBLE: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
    let kept_in_column = look_up(style.set.kept_by_low_nibble(), block & 0xF);
    (kept_in_column & look_up(&BIT_OF_HIGH_NIBBLE, block >> 4)).simd_eq(0)
}

#[inline(always)]
fn write_block<'a, S: Simd>(block: u8x32<S>, len: usize, style: &Style, out: Spare<'a>) -> Option<Spare<'a>> {
    let escape = to_escape(block, style);
    let raw = swap_plus_and_space(block, b' ', style.space_as_plus);
    let escaped = lanes(escape) & first_lanes(len);
    if escaped == 0 {
        return out.put(raw.as_array(), len);
    }

    let (leading_0, leading_1) = escape.select(look_up(&HEX_DIGITS, block >> 4), raw).split();
    let (trailing_0, trailing_1) = look_up(&HEX_DIGITS, block & 0xF).split();
    let (pairs_0, pairs_1) = leading_0.interleave(trailing_0);
    let (pairs_2, pairs_3) = leading_1.interleave(trailing_1);

    let (escaped, present) = (escaped.to_le_bytes(), first_lanes(len).to_le_bytes());
    let out = write_group(pairs_0, escaped[0], present[0], out)?;
    let out = write_group(pairs_1, escaped[1], present[1], out)?;
    let out = write_group(pairs_2, escaped[2], present[2], out)?;
    write_group(pairs_3, escaped[3], present[3], out)
}

/// Writes 8 bytes. `pairs` has two lanes for each: its hex digits if it is escaped, and otherwise itself first.
#[inline(always)]
fn write_group<S: Simd>(pairs: u8x16<S>, escaped: u8, present: u8, out: Spare<'_>) -> Option<Spare<'_>> {
    let layout = u8x32::load_array_ref(pairs.simd, &LAYOUTS.0[usize::from(escaped)]);
    let characters = u8x32::block_splat(pairs).swizzle_dyn_within_blocks(layout);
    let output = layout.cast_signed().simd_lt(0).select(u8x32::splat(pairs.simd, b'%'), characters);
    out.put(output.as_array(), present.count_ones() as usize + 2 * escaped.count_ones() as usize)
}

/// For each choice of bytes to escape among 8, where each output byte comes from: an index into the pairs,
/// or, with the top bit set, `%`.
#[repr(align(32))]
struct Layouts([[u8; BLOCK]; 256]);

static LAYOUTS: Layouts = {
    let mut layouts = [[0x80; BLOCK]; 256];
    let mut escaped = 0;
    while escaped < 256 {
        let (mut lane, mut at) = (0, 0);
        while lane < 8 {
            if (escaped >> lane) & 1 == 1 {
                layouts[escaped][at + 1] = 2 * lane;
                layouts[escaped][at + 2] = 2 * lane + 1;
                at += 3;
            } else {
                layouts[escaped][at] = 2 * lane;
                at += 1;
            }
            lane += 1;
        }
        escaped += 1;
    }
    Layouts(layouts)
};
