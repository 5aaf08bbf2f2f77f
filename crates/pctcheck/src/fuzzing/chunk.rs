//! One chunk of inputs, made and judged on one core. Its outcome depends only on its number and on the round's start.

use crate::examiner::{Case, Examiner};
use crate::inputs::{generator, swarm::Swarm};
use crate::triage::{Hazards, Masked};
use crate::{Result, Verdict};

use super::brake::Brake;
use super::corpus::{Corpus, MAX_LEN, behaviour};

/// How many inputs a chunk has.
pub const CHUNK: u64 = 1024;
/// One chunk in this many comes from the corpus, and the others from a swarm.
const CORPUS_EVERY: u64 = 4;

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
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), self.seed);
        if !number.is_multiple_of(CORPUS_EVERY) {
            let swarm =
                Swarm::new(examiner.profile.frame(), examiner.strings, self.words, seed, self.max_len);
            // Two lone surrogates may meet and make a pair, which is no input.
            let (takes, strings) = (examiner.profile.takes(), examiner.strings);
            let held = swarm.filter(|input| strings.holds(takes, input));
            return self.judge(examiner, held.take(count).map(|input| (input, None)));
        }
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pool = Vec::with_capacity(count * 24);
        let mut draw = |_| {
            let start = pool.len();
            self.corpus.draw(&mut random, &mut pool);
            start..pool.len()
        };
        let spans: Vec<_> = (0..count).map(&mut draw).collect();
        self.judge_entropies(examiner, spans.into_iter().map(|span| &pool[span]))
    }

    /// Judges the inputs that these entropies stand for.
    pub fn judge_entropies<'e>(
        &self,
        examiner: &mut Examiner,
        entropies: impl Iterator<Item = &'e [u8]>,
    ) -> Result<Judged> {
        let (frame, strings, max_len) =
            (examiner.profile.frame(), examiner.strings, self.max_len.min(MAX_LEN));
        let generate =
            |entropy| (generator::generate(frame, strings, self.words, entropy, max_len), Some(entropy));
        self.judge(examiner, entropies.map(generate))
    }

    /// Judges inputs, each with the entropy that it was made of, if any.
    fn judge<'e>(
        &self,
        examiner: &mut Examiner,
        made: impl Iterator<Item = (Vec<u8>, Option<&'e [u8]>)>,
    ) -> Result<Judged> {
        let mut judged = Judged::default();
        let (mut inputs, mut sources) =
            (Vec::with_capacity(CHUNK as usize), Vec::with_capacity(CHUNK as usize));
        for (input, entropy) in made {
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
            if let Some(entropy) = sources[index] {
                let behaviour = behaviour(&inputs[index], &answer, verdict);
                judged.novel.extend((!self.corpus.has_seen(behaviour)).then(|| (behaviour, entropy.into())));
            }
            if matches!(verdict, Verdict::Wrong(_)) {
                judged.wrong.push(Case { input: inputs[index].clone(), answer, verdict });
            }
        });
        judged.is_cut_short = examined.is_err();
        if self.brake.is_on() { Ok(judged) } else { examined.map(|()| judged) }
    }
}
