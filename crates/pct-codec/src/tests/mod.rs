//! The fast paths and the streams against a naive oracle. They are unit tests so that they can pick the SIMD level.

mod agree;
mod boundaries;
mod oracle;
mod properties;
mod streams;

use std::{cell::Cell, vec::Vec};

use fearless_simd::Level;

std::thread_local! {
    pub(crate) static FORCED_LEVEL: Cell<Option<Level>> = const { Cell::new(None) };
}

/// Runs `test` at each SIMD level that this processor has.
fn at_every_level(test: impl Fn()) {
    let best = Level::try_detect().unwrap_or(Level::baseline());
    // Or a run under emulation could pass on the scalar fallback alone.
    assert!(!cfg!(target_arch = "aarch64") || !best.is_fallback());
    let mut levels = Vec::from([best]);
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        let lower = [
            best.as_avx2().map(Level::Avx2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_sse2().map(Level::Sse2),
        ];
        levels.extend(lower.into_iter().flatten());
    }
    levels.dedup_by_key(|level| core::mem::discriminant(level));
    for level in levels {
        FORCED_LEVEL.set(Some(level));
        test();
    }
}

/// Pieces of input that mean something to an encoder, a decoder or the form parser.
#[rustfmt::skip]
const TOKENS: &[&[u8]] = &[
    b"a", b"F", b"4", b" ", b"+", b"/", b"&", b"=", b"&&", b"=&", b"\0", b"\x7F",
    b"%", b"%%", b"%4", b"%4g", b"%g4", b"%+9", b"%41", b"%2b", b"%25", b"%00", b"%%41", b"%2541", b"%26%3D",
    b"%C3%A9", b"%e2%82%ac", b"%F0%9F%99%82", b"%C3", b"%E2%82", b"%FF", b"%ED%A0%80", b"%E2%8", b"%EF%BB%BF",
    "é".as_bytes(), "🙂".as_bytes(), b"\xC3%A9", b"%C3\xA9", b"\xFF", b"\xE2\x82",
];
