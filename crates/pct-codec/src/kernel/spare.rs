//! Writing into the spare capacity of a vector, without zeroing it first.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

/// What is left of a vector's spare capacity. All that came before it is initialised.
pub(super) struct Spare<'a>(&'a mut [MaybeUninit<u8>]);

impl Spare<'_> {
    /// Appends the first `len` of `bytes`, or gives `None` if there is no room for all of them.
    ///
    /// They are stored whole and the next call overwrites the excess, so that no copy has a variable length.
    #[inline(always)]
    pub(super) fn put<const WIDTH: usize>(self, bytes: &[u8; WIDTH], len: usize) -> Option<Self> {
        self.0.first_chunk_mut::<WIDTH>()?.write_copy_of_slice(bytes);
        Some(Self(&mut self.0[len.min(WIDTH)..]))
    }

    /// Like four calls of [`put`](Self::put), with one check for room.
    #[inline(always)]
    pub(super) fn put_words(self, words: [u64; 4], lens: [usize; 4]) -> Option<Self> {
        let room = self.0.first_chunk_mut::<32>()?;
        let mut end = 0;
        for (word, len) in words.into_iter().zip(lens) {
            room[end..][..8].write_copy_of_slice(&word.to_ne_bytes());
            end += len.min(8);
        }
        Some(Self(&mut self.0[end..]))
    }
}

/// Appends to `out` what `write` puts in its spare capacity, or nothing if `write` runs out of room.
///
/// Growing the vector inside a kernel's loop would spill its registers, which costs a third of its speed.
#[inline(always)]
pub(super) fn fill<T>(
    out: &mut Vec<u8>,
    write: impl FnOnce(Spare<'_>) -> Option<(Spare<'_>, T)>,
) -> Option<T> {
    let capacity = out.capacity();
    let (Spare(unused), result) = write(Spare(out.spare_capacity_mut()))?;
    let len = capacity - unused.len();
    // SAFETY: the only `Spare` of that lifetime is the one made here, and `put` skips only what it has written.
    unsafe { out.set_len(len) };
    Some(result)
}
