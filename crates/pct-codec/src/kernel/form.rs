//! Splitting a form: one pass finds a pair's `=` and `&`, and whether either side needs decoding.

use alloc::borrow::Cow;

use fearless_simd::{dispatch, prelude::*, u8x32};

use super::block::{BLOCK, first_lanes, lanes, load_tail, non_ascii};
use super::level;

/// A name or a value, as written.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    bytes: &'a [u8],
    /// It is ASCII without `%` or `+`.
    is_plain: bool,
}

impl<'a> Field<'a> {
    #[inline]
    pub(crate) fn decode(self) -> Cow<'a, str> {
        if self.is_plain {
            // SAFETY: a plain field is ASCII.
            Cow::Borrowed(unsafe { str::from_utf8_unchecked(self.bytes) })
        } else {
            crate::form::decode(self.bytes)
        }
    }
}

/// The name and value of the pair that starts at `start`, and where that pair ends.
pub(crate) fn pair_at(input: &[u8], start: usize) -> (Field<'_>, Field<'_>, usize) {
    dispatch!(level(), simd => pair_with(simd, input, start))
}

#[inline(always)]
fn pair_with<S: Simd>(simd: S, input: &[u8], start: usize) -> (Field<'_>, Field<'_>, usize) {
    let (name, name_end) = field_at(simd, input, start, b'=');
    let value_start = name_end + usize::from(input.get(name_end) == Some(&b'='));
    let (value, end) = field_at(simd, input, value_start, b'&');
    (name, value, end)
}

/// The field from `start` to the next `delimiter`, `&` or the end, and where it ends.
#[inline(always)]
fn field_at<S: Simd>(simd: S, input: &[u8], start: usize, delimiter: u8) -> (Field<'_>, usize) {
    let (mut end, mut special) = (start, 0);
    loop {
        let rest = &input[end..];
        let (block, past_end) = match rest.first_chunk() {
            Some(bytes) => (u8x32::load_array_ref(simd, bytes), 0),
            None => (load_tail(simd, input, rest.len()), !first_lanes(rest.len())),
        };
        let stops = lanes(block.simd_eq(b'&') | block.simd_eq(delimiter)) | past_end;
        let len = stops.trailing_zeros() as usize;
        special |= (lanes(block.simd_eq(b'%') | block.simd_eq(b'+')) | non_ascii(block)) & first_lanes(len);
        end += len;
        if len < BLOCK {
            return (Field { bytes: &input[start..end], is_plain: special == 0 }, end);
        }
    }
}
