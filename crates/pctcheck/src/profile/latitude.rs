//! Judges an answer where the standard allows several.
//!
//! A profile says how the piece of input at one position may be rendered. An answer is right if some
//! row of such renderings spells it.

use std::collections::HashSet;

use super::{Level, Verdict};

/// How a standard regards one rendering.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Free,
    Discouraged,
    Forbidden,
}

impl Grade {
    pub fn free_if(allowed: bool) -> Self {
        if allowed { Self::Free } else { Self::Forbidden }
    }
}

/// Collects the renderings that fit the answer at one position.
pub struct Offers<'a> {
    answer: &'a [u8],
    tolerated: Grade,
    /// Bytes of input and of answer that each fitting rendering takes.
    fits: Vec<(usize, usize)>,
}

impl Offers<'_> {
    /// The next `consumed` bytes of input may come out as `text`.
    pub fn raw(&mut self, consumed: usize, text: &[u8], grade: Grade) {
        if grade <= self.tolerated && self.answer.starts_with(text) {
            self.fit(consumed, text.len());
        }
    }

    /// The next `consumed` bytes of input may come out as the escapes of `bytes`.
    pub fn escaped(&mut self, consumed: usize, bytes: &[u8], grade: Grade, lower_case: Grade) {
        let spelt = |(index, &byte)| pct_codec::escape_at(self.answer, 3 * index) == Some(byte);
        if grade <= self.tolerated && bytes.iter().enumerate().all(spelt) {
            let length = 3 * bytes.len();
            if lower_case <= self.tolerated || !self.answer[..length].iter().any(u8::is_ascii_lowercase) {
                self.fit(consumed, length);
            }
        }
    }

    fn fit(&mut self, consumed: usize, length: usize) {
        if !self.fits.contains(&(consumed, length)) {
            self.fits.push((consumed, length));
        }
    }
}

/// The verdict on `answer`, given the renderings that `offer` names for each rest of `input`.
pub fn judge(input: &[u8], answer: &[u8], offer: impl Fn(&[u8], &mut Offers<'_>)) -> Verdict {
    if spells(input, answer, Grade::Free, &offer) {
        Verdict::Allowed
    } else if spells(input, answer, Grade::Discouraged, &offer) {
        Verdict::Wrong(Level::Should)
    } else {
        Verdict::Wrong(Level::Must)
    }
}

fn spells(input: &[u8], answer: &[u8], tolerated: Grade, offer: &impl Fn(&[u8], &mut Offers<'_>)) -> bool {
    let mut offers = Offers { answer, tolerated, fits: Vec::new() };
    let mut untried = Vec::new();
    let mut forks = HashSet::new();
    let mut next = Some((0, 0));
    while let Some((read, written)) = next.take().or_else(|| untried.pop()) {
        if read == input.len() {
            if written == answer.len() {
                return true;
            }
            continue;
        }
        offers.answer = &answer[written..];
        offer(&input[read..], &mut offers);
        // Each fork is explored once, which keeps the search polynomial.
        let fresh = offers.fits.len() < 2 || forks.insert((read, written));
        let mut steps = offers.fits.drain(..).filter(|_| fresh).map(|(r, w)| (read + r, written + w));
        next = steps.next();
        untried.extend(steps);
    }
    false
}
