//! One chunk of inputs, made and judged on one core. Its outcome depends only on its number and on the round's start.

use crate::examiner::{Case, Examiner};
use crate::inputs::generator;
use crate::triage::{Hazards, Masked};
use crate::{Result, Verdict};

use super::brake::Brake;
use super::corpus::{Corpus, behaviour};

/// How many inputs a chunk has.
pub const CHUNK: u64 = 1024;
/// The longest input of most chunks. Short inputs are quicker, and most faults need no more.
const USUAL_LEN: usize = 64;
/// One chunk in this many may have long inputs.
const LONG_EVERY: u64 = 32;

/// What all chunks of a round share.
pub struct Round<'a> {
    pub corpus: &'a Corpus,
    pub words: &'a [Vec<u8>],
    pub hazards: &'a Hazards,
    pub brake: &'a Brake,
    pub seed: u64,
    pub max_len: usize,
}

#[derive(Default)]
pub struct Judged {
    pub cases: usize,
    pub withheld: usize,
    /// Whether the run ended before all inputs were answered.
    pub is_cut_short: bool,
    pub wrong: Vec<Case>,
    /// Behaviours that the corpus lacks, each with the entropy that drew it.
    pub novel: Vec<(usize, Vec<u8>)>,
}

impl Round<'_> {
    /// Makes and judges the first `count` inputs of chunk `number`.
    pub fn run(&self, examiner: &mut Examiner, number: u64, count: usize) -> Result<Judged> {
        let mut random =
            fastrand::Rng::with_seed(xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), self.seed));
        let mut pool = Vec::with_capacity(count * 24);
        let mut draw = |_| {
            let start = pool.len();
            self.corpus.draw(&mut random, &mut pool);
            start..pool.len()
        };
        let spans: Vec<_> = (0..count).map(&mut draw).collect();
        let max_len =
            if number % LONG_EVERY == LONG_EVERY - 1 { self.max_len } else { self.max_len.min(USUAL_LEN) };
        self.judge(examiner, spans.into_iter().map(|span| &pool[span]), max_len)
    }

    /// Judges the inputs that these entropies stand for.
    pub fn judge<'e>(
        &self,
        examiner: &mut Examiner,
        entropies: impl Iterator<Item = &'e [u8]>,
        max_len: usize,
    ) -> Result<Judged> {
        let frame = examiner.profile.frame();
        let mut judged = Judged::default();
        let (mut inputs, mut sources) =
            (Vec::with_capacity(CHUNK as usize), Vec::with_capacity(CHUNK as usize));
        for entropy in entropies {
            let input = generator::generate(frame, examiner.strings, self.words, entropy, max_len);
            let input = match self.hazards.mask(&input) {
                Masked::Untouched => input,
                Masked::Cleaned(cleaned) => cleaned,
                Masked::Nothing => continue,
            };
            if examiner.profile.withholds(&input) {
                judged.withheld += 1;
            } else if examiner.profile.covers(&input, examiner.strings) {
                inputs.push(input);
                sources.push(entropy);
            }
        }
        let examined = examiner.examine(&inputs, |index, answer, verdict| {
            judged.cases += 1;
            let behaviour = behaviour(&inputs[index], &answer, verdict);
            if !self.corpus.has_seen(behaviour) {
                judged.novel.push((behaviour, sources[index].into()));
            }
            if matches!(verdict, Verdict::Wrong(_)) {
                judged.wrong.push(Case { input: inputs[index].clone(), answer, verdict });
            }
        });
        judged.is_cut_short = examined.is_err();
        if self.brake.is_on() { Ok(judged) } else { examined.map(|()| judged) }
    }
}
