//! Inputs for fuzzing that each use few kinds of token, many times over (swarm testing, Groce and others, 2012).
//!
//! Tokens drawn evenly from a large alphabet almost never give forty spaces in a row, or one literal three times.
//! A counter, a cache or a fast path needs just that.

use fastrand::Rng;

use super::Frame;
use super::theme::Theme;
use crate::token::FILLER;
use crate::value::Strings;

/// How many inputs share a theme.
const THEME_INPUTS: usize = 4;
/// Limits that people choose, besides powers of two.
const ROUND_NUMBERS: &[usize] =
    &[10, 12, 20, 24, 30, 40, 48, 50, 60, 72, 76, 80, 100, 200, 250, 500, 1000, 2000];

/// An endless source of inputs. The same seed gives the same ones.
pub struct Swarm<'a> {
    frame: Frame,
    theme: Theme<'a>,
    random: Rng,
    max_len: usize,
    made: usize,
}

impl<'a> Swarm<'a> {
    /// Inputs of at most `max_len` bytes that such `strings` can mostly hold. Some tokens are the subject's `words`.
    pub fn new(frame: Frame, strings: Strings, words: &'a [Vec<u8>], seed: u64, max_len: usize) -> Self {
        let theme = Theme::new(frame, strings, words);
        Self { frame, theme, random: Rng::with_seed(seed), max_len, made: 0 }
    }

    /// Appends text whose runs have about `scale` bytes at most.
    fn push_text(&mut self, out: &mut Vec<u8>, scale: usize, room: usize) {
        let start = out.len();
        let mut previous = start;
        for _ in 0..self.skewed(16) {
            let here = out.len();
            match self.random.u8(..20) {
                0..9 => self.theme.push_any(&mut self.random, out),
                9..11 => {
                    let kind = self.theme.kind(&mut self.random);
                    (0..self.random.u8(2..10)).for_each(|_| self.theme.push(kind, &mut self.random, out));
                }
                11..13 => self.push_run(out, start, scale),
                13 => {
                    let (from, times) = (if self.random.bool() { start } else { previous }, self.size(scale));
                    repeat(out, from, times.min(scale / (here - from).max(1)));
                }
                14 => out.extend_from_within(start..previous),
                15 => out.resize(here.max(start + self.size(scale)), FILLER),
                _ => self.theme.push_any(&mut self.random, out),
            }
            if out.len() > room {
                return out.truncate(here);
            } else if self.random.u8(..8) == 0 {
                // Inside a longer token, such as a URL.
                let at = self.random.usize(previous..=here);
                let at = at + out[at..here].iter().take_while(|&&byte| byte & 0xC0 == 0x80).count();
                out[at..].rotate_left(here - at);
            }
            previous = here;
            if out.len() - start > 2 * scale {
                break;
            }
        }
    }

    /// Appends many tokens of one kind or of all, up to a count or up to an offset from `start`.
    fn push_run(&mut self, out: &mut Vec<u8>, start: usize, scale: usize) {
        let (from, size) = (out.len(), self.size(scale));
        let kind = self.random.bool().then(|| self.theme.kind(&mut self.random));
        let period = if self.random.u8(..4) == 0 { size } else { self.skewed(4) };
        for _ in 0..period {
            let kind = kind.unwrap_or_else(|| self.theme.kind(&mut self.random));
            self.theme.push(kind, &mut self.random, out);
        }
        let by_offset = (start + size).saturating_sub(out.len()) / (out.len() - from).max(1);
        repeat(
            out,
            from,
            if self.random.bool() { by_offset } else { (size / period.max(1)).saturating_sub(1) },
        );
    }

    /// A number up to about `scale`, which is often at a limit or just before it.
    fn size(&mut self, scale: usize) -> usize {
        let limit = match self.random.u8(..8) {
            0..3 => return self.random.usize(..=scale),
            3 => ROUND_NUMBERS[self.random.usize(..ROUND_NUMBERS.partition_point(|&it| it <= scale))],
            _ => scale >> self.random.u8(..2),
        };
        limit + 1 - self.skewed(8).min(limit) + self.random.usize(..2)
    }

    /// A number from 1 to `most`. Small ones are likelier.
    fn skewed(&mut self, most: usize) -> usize {
        1 + self.random.usize(..most).min(self.random.usize(..most))
    }
}

impl Iterator for Swarm<'_> {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        if self.made.is_multiple_of(THEME_INPUTS) {
            self.theme.change(&mut self.random);
        }
        self.made += 1;
        // Twice the size is half as likely, so each size gets the same share of time.
        let scale =
            (16 << self.random.u16(..).trailing_zeros()).min(self.max_len.next_power_of_two().max(16));
        let wrappings = self.frame.syntax.envelope.wrappings();
        let [head, tail] = wrappings[self.random.usize(..wrappings.len())];
        let room = self.max_len.saturating_sub(tail.len());
        let mut out = Vec::with_capacity(4 * scale + 64);
        out.extend_from_slice(head.as_bytes());
        match self.frame.syntax.separators.filter(|(and, _)| *and != b'&' || self.random.bool()) {
            Some((and, equals)) => {
                let (pairs, scale) =
                    if self.random.u8(..8) == 0 { (self.size(scale), 16) } else { (self.skewed(4), scale) };
                for separator in [equals, and].into_iter().cycle().take((2 * pairs).saturating_sub(1)) {
                    self.push_text(&mut out, scale, room.saturating_sub(1));
                    out.extend((out.len() < room).then_some(separator));
                }
                self.push_text(&mut out, scale, room);
            }
            None => self.push_text(&mut out, scale, room),
        }
        out.extend_from_slice(tail.as_bytes());
        Some(out)
    }
}

/// Appends what stands from `from` on, `times` more times.
fn repeat(out: &mut Vec<u8>, from: usize, times: usize) {
    let end = out.len() + times * (out.len() - from);
    while out.len() < end {
        out.extend_from_within(from..out.len().min(from + end - out.len()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::{PROFILES, Profile};

    #[test]
    fn inputs_keep_to_the_limit_and_most_suit_the_profile() {
        for profile in PROFILES.iter().map(Profile::from).filter(|profile| !profile.parses_a_host()) {
            for (strings, max_len) in [(Strings::Utf8, 64), (Strings::Utf16, 300), (Strings::Bytes, 4096)] {
                let words = [b"word".into(), b"\xFF".into(), Vec::new()];
                let inputs =
                    Vec::from_iter(Swarm::new(profile.frame(), strings, &words, 1, max_len).take(400));
                assert!(inputs.iter().all(|input| input.len() <= max_len), "{}", profile.id());
                let held = inputs.iter().filter(|input| strings.holds(profile.takes(), input)).count();
                assert!(held > 380, "{} {strings:?}: {held}", profile.id());
            }
        }
    }

    #[test]
    fn it_makes_runs_counts_and_repeated_words() {
        let (frame, words) = (Profile::named("rfc3986/decode").unwrap().frame(), [b"<word>".into()]);
        let inputs = Swarm::new(frame, Strings::Utf8, &words, 1, 4096).take(20_000);
        let texts = Vec::from_iter(inputs.map(|input| String::from_utf8_lossy(&input).into_owned()));
        for wanted in [" ".repeat(40), "<word>".repeat(3), "%3Cword%3E".into(), "%C0%AF".into()] {
            assert!(texts.iter().any(|text| text.contains(&wanted)), "{wanted}");
        }
        assert!(texts.iter().any(|text| text.matches('%').count() == 256));
    }
}
