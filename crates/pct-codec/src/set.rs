//! The set of bytes that an encoder escapes.

use core::fmt;

/// The bytes that an encoder escapes. Bytes above 0x7F are in every set.
///
/// Start from one of [`sets`](crate::sets) and adjust it, at compile time if you like:
///
/// ```
/// use pct_codec::{EncodeSet, encode, sets};
///
/// const FILE_PATH: EncodeSet = sets::UNRESERVED.keep(b"/").escape(b"~");
/// assert_eq!(encode("~/a b", &FILE_PATH), "%7E/a%20b");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EncodeSet {
    /// Bit `h` of entry `l` is set when byte `0xhl` stays raw.
    kept_by_low_nibble: [u8; 16],
}

impl EncodeSet {
    pub(crate) const EVERYTHING: Self = Self { kept_by_low_nibble: [0; 16] };

    /// This set, also escaping `bytes`.
    #[must_use]
    pub const fn escape(self, bytes: &[u8]) -> Self {
        self.with_all(bytes, true)
    }

    /// This set, leaving `bytes` raw. Bytes above 0x7F stay escaped, so that output is always ASCII.
    #[must_use]
    pub const fn keep(self, bytes: &[u8]) -> Self {
        self.with_all(bytes, false)
    }

    /// The set that escapes whatever either set escapes.
    #[must_use]
    pub const fn union(mut self, other: &Self) -> Self {
        let mut byte = 0;
        while byte < 0x80 {
            self.put(byte, self.escapes(byte) || other.escapes(byte));
            byte += 1;
        }
        self
    }

    /// Whether `byte` is escaped.
    #[inline]
    pub const fn escapes(&self, byte: u8) -> bool {
        (self.kept_by_low_nibble[(byte & 0xF) as usize] as u32 >> (byte >> 4)) & 1 == 0
    }

    #[inline]
    pub(crate) const fn kept_by_low_nibble(&self) -> &[u8; 16] {
        &self.kept_by_low_nibble
    }

    /// This set, leaving the bytes from `first` to `last` raw.
    pub(crate) const fn keep_range(mut self, first: u8, last: u8) -> Self {
        let mut byte = first;
        while byte <= last {
            self.put(byte, false);
            byte += 1;
        }
        self
    }

    const fn with_all(mut self, mut bytes: &[u8], escaped: bool) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.put(*byte, escaped);
            bytes = rest;
        }
        self
    }

    const fn put(&mut self, byte: u8, escaped: bool) {
        if byte.is_ascii() && self.escapes(byte) != escaped {
            self.kept_by_low_nibble[(byte & 0xF) as usize] ^= 1 << (byte >> 4);
        }
    }
}

impl fmt::Debug for EncodeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kept: alloc::string::String = (0..0x80).filter(|&b| !self.escapes(b)).map(char::from).collect();
        f.debug_struct("EncodeSet").field("keeps", &kept).finish()
    }
}
