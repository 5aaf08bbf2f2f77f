//! The fast paths, each written once for every SIMD level. All of the crate's `unsafe` is here.
//!
//! That `unsafe` skips checks of UTF-8, which double the time for short strings, and zeroing of the
//! output, which adds a tenth.
//!
//! The rules that they implement are in [`rules`](crate::rules) and [`sets`](crate::sets).
//! Everything that takes a `Simd` token is `#[inline(always)]`, because only code inlined into
//! `dispatch!` is compiled with that level's instructions.

mod block;
pub(crate) mod decode;
pub(crate) mod encode;
pub(crate) mod form;
mod spare;

use fearless_simd::Level;

/// The best level of this processor or, without `std`, of the compilation target.
#[inline]
fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = crate::tests::FORCED_LEVEL.get() {
        return level;
    }
    Level::try_detect().unwrap_or(Level::baseline())
}
