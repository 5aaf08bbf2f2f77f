//! Timing that survives a busy machine: entrants take turns, and each keeps its best time for each lap of the inputs.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt::Debug;
use std::hint::black_box;
use std::ops::Range;
use std::time::{Duration, Instant};

const TIME_PER_CELL: Duration = Duration::from_millis(600);
const MIN_ROUNDS: usize = 12;
/// A lap is far shorter than the scheduler's time slice, or a slow entrant would never get through one undisturbed.
const LAPS: usize = 16;

/// A result in whatever type its function returns, so that no conversion is timed.
pub trait Answer {
    fn to_bytes(&self) -> Vec<u8>;
}

impl<T: AsRef<[u8]> + ToOwned + ?Sized> Answer for Cow<'_, T> {
    fn to_bytes(&self) -> Vec<u8> {
        (**self).as_ref().to_vec()
    }
}

impl Answer for String {
    fn to_bytes(&self) -> Vec<u8> {
        self.as_bytes().to_vec()
    }
}

impl Answer for usize {
    fn to_bytes(&self) -> Vec<u8> {
        self.to_le_bytes().to_vec()
    }
}

impl<T: Answer, E: Debug> Answer for Result<T, E> {
    fn to_bytes(&self) -> Vec<u8> {
        self.as_ref().expect("the inputs are valid").to_bytes()
    }
}

/// One function, ready to run over a range of the inputs.
struct Entrant<'a> {
    name: &'static str,
    run: Box<dyn Fn(Range<usize>) + 'a>,
}

/// One cell. The first entrant is ours, and every other must give its answers.
pub struct Race<'a, I> {
    inputs: &'a [I],
    answers: Vec<Vec<u8>>,
    entrants: Vec<Entrant<'a>>,
}

/// Speeds in MB/s of input.
pub struct Outcome {
    pub ours: f64,
    pub peer: f64,
    pub peer_name: &'static str,
    pub memcpy: f64,
}

impl<'a, I> Race<'a, I> {
    pub fn new(inputs: &'a [I]) -> Self {
        Self { inputs, answers: Vec::new(), entrants: Vec::new() }
    }

    /// Adds `function`, allocating and freeing its result on every call.
    pub fn enter<R: Answer>(mut self, name: &'static str, function: impl Fn(&'a I) -> R + 'a) -> Self {
        let inputs = self.inputs;
        let answers: Vec<_> = inputs.iter().map(|input| function(input).to_bytes()).collect();
        if self.entrants.is_empty() {
            self.answers = answers;
        } else {
            assert!(answers == self.answers, "{name} gives other answers, so it is not doing the same work");
        }
        let run = move |lap: Range<usize>| {
            inputs[lap].iter().for_each(|input| _ = black_box(&function(black_box(input))))
        };
        self.entrants.push(Entrant { name, run: Box::new(run) });
        self
    }

    /// `bytes` holds each input as plain bytes, which give the size of the cell and are what memcpy copies.
    pub fn run(mut self, bytes: &'a [String]) -> Outcome {
        let longest = bytes.iter().map(String::len).max().unwrap_or(0);
        let buffer = RefCell::new(Vec::with_capacity(longest));
        let copy = move |lap: Range<usize>| {
            let mut buffer = buffer.borrow_mut();
            for input in &bytes[lap] {
                buffer.clear();
                buffer.extend_from_slice(black_box(input).as_bytes());
                black_box(&*buffer);
            }
        };
        self.entrants.push(Entrant { name: "memcpy", run: Box::new(copy) });

        let mut best = vec![[Duration::MAX; LAPS]; self.entrants.len()];
        let (start, mut rounds) = (Instant::now(), 0);
        while rounds < MIN_ROUNDS || start.elapsed() < TIME_PER_CELL {
            for (entrant, best) in self.entrants.iter().zip(&mut best) {
                for (lap, best) in best.iter_mut().enumerate() {
                    let lap_start = Instant::now();
                    (entrant.run)(bytes.len() * lap / LAPS..bytes.len() * (lap + 1) / LAPS);
                    *best = lap_start.elapsed().min(*best);
                }
            }
            rounds += 1;
        }

        let best: Vec<Duration> = best.iter().map(|laps| laps.iter().sum()).collect();
        let megabytes = bytes.iter().map(String::len).sum::<usize>() as f64 / 1e6;
        let speed = |index: usize| megabytes / best[index].as_secs_f64();
        let memcpy = best.len() - 1;
        let peer = (1..memcpy).min_by_key(|&index| best[index]).expect("a race has a peer");
        Outcome {
            ours: speed(0),
            peer: speed(peer),
            peer_name: self.entrants[peer].name,
            memcpy: speed(memcpy),
        }
    }
}
