//! A session with an adapter: batches, pipelining, and finding the input that kills or hangs it.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::launch::{Channel, Launch};
use super::process::{Process, Silence};
use super::protocol::{self, Frame, Greeting};
use super::{Session, Watch, heed, start_patience};
use crate::Result;
use crate::value::show;
use crate::value::{Fatality, Strings, Takes, Value};

/// Batches are sized by weight: an input's bytes and this much for the call.
const CALL_WEIGHT: usize = 16;
/// Above the largest, a batch's strings are so large that V8 maps fresh memory for each.
const BATCH_WEIGHTS: Range<usize> = 2 * CALL_WEIGHT..40_000;
/// How long a batch should take, so that a slow subject is never taken for a hung one.
const BATCH_TIME: Duration = Duration::from_millis(20);
/// Each trip over a bridge costs milliseconds, so its batches are this many times as large and as long.
const BRIDGED_SCALE: u32 = 8;
const BATCHES_IN_FLIGHT: usize = 6;

pub struct Adapter {
    launch: Launch,
    takes: Takes,
    greeting: Greeting,
    process: Option<Process>,
    timeout: Duration,
    watch: Watch,
    is_impatient: bool,
    has_answered: bool,
    batch_weight: usize,
}

impl Adapter {
    pub fn start(launch: Launch, takes: Takes, timeout: Duration, watch: Watch) -> Result<Self> {
        let (process, greeting) = Process::start(&launch, start_patience(timeout))?;
        let (process, batch_weight) = (Some(process), BATCH_WEIGHTS.start);
        Ok(Self {
            launch,
            takes,
            greeting,
            process,
            timeout,
            watch,
            is_impatient: false,
            has_answered: false,
            batch_weight,
        })
    }

    fn batch_len(&self, inputs: &[Vec<u8>]) -> usize {
        let mut weight = 0;
        let fits = |input: &&Vec<u8>| {
            weight += input.len() + CALL_WEIGHT;
            weight <= self.batch_weight
        };
        inputs.iter().take_while(fits).count().max(1)
    }

    fn patience(&self, batch: &[Vec<u8>]) -> Duration {
        match batch {
            // The first call may load the library.
            _ if !self.has_answered => start_patience(self.timeout),
            _ if self.is_impatient => self.timeout / 6,
            // Some correct functions are quadratic, so a long input gets longer.
            [input] => self.timeout.mul_f64(1.0 + input.len() as f64 / 16384.0),
            // Giving up on a batch accuses nobody: its inputs are then asked one by one.
            _ => self.timeout / 3,
        }
    }

    /// Sizes the next batches by how long this one took.
    fn pace(&mut self, batch: &[Vec<u8>], elapsed: Duration) {
        let weight: usize = batch.iter().map(|input| input.len() + CALL_WEIGHT).sum();
        let scale = if self.is_bridged() { BRIDGED_SCALE } else { 1 };
        let fitting = (weight as f64 * (scale * BATCH_TIME).div_duration_f64(elapsed)) as usize;
        // A reply may have been waiting, so a quick one proves little.
        let next = if elapsed > 2 * scale * BATCH_TIME {
            fitting
        } else {
            self.batch_weight.max(fitting.min(3 * weight))
        };
        self.batch_weight = next.clamp(BATCH_WEIGHTS.start, scale as usize * BATCH_WEIGHTS.end);
    }

    fn is_bridged(&self) -> bool {
        matches!(self.launch.channel, Channel::Bridged(_))
    }
}

/// The longest answer to `input` that is judged. No encoding comes near it, and it bounds the memory that
/// wrong answers take.
fn longest_answer(input: &[u8]) -> usize {
    (16 << 10) + 64 * input.len()
}

fn flood(bytes: usize) -> Value {
    Fatality::Flood.answer(format!("an answer of {}", show::count(bytes, "byte")))
}

/// Passes on the answers in `frame`, up to one that is far too long. Returns that one's fault.
fn deliver(frame: &Frame, batch: &[Vec<u8>], each: &mut dyn FnMut(Value)) -> Result<Option<Value>, String> {
    let (mut inputs, mut fault) = (batch.iter(), None);
    frame.answers(batch.len(), &mut |answer| match inputs.next().filter(|_| fault.is_none()) {
        Some(input) if answer.size() > longest_answer(input) => fault = Some(flood(answer.size())),
        Some(_) => each(answer),
        None => {}
    })?;
    Ok(fault)
}

impl Session for Adapter {
    fn strings(&self) -> Strings {
        self.greeting.strings
    }

    fn version(&self) -> &str {
        &self.greeting.version
    }

    fn call(&mut self, inputs: &[Vec<u8>], each: &mut dyn FnMut(Value)) -> Result<()> {
        let mut in_flight: VecDeque<Range<usize>> = VecDeque::new();
        let mut answered = 0;
        // A batch that got no reply is asked again one input at a time, up to here.
        let mut singly_until = if self.is_impatient { inputs.len() } else { 0 };
        let mut unexplained_crash = None;
        while answered < inputs.len() {
            let mut process = match self.process.take() {
                Some(process) => process,
                None => Process::start(&self.launch, start_patience(self.timeout))?.0,
            };
            let mut sent = in_flight.back().map_or(answered, |batch| batch.end);
            while in_flight.len() < BATCHES_IN_FLIGHT && sent < inputs.len() {
                let batch =
                    sent..sent + if sent < singly_until { 1 } else { self.batch_len(&inputs[sent..]) };
                process.send(protocol::request(&inputs[batch.clone()], self.takes, self.greeting.strings));
                sent = batch.end;
                in_flight.push_back(batch);
            }
            let batch = in_flight.pop_front().expect("a batch was just sent");
            let patience = self.patience(&inputs[batch.clone()]);
            let started = Instant::now();
            let reply = process.receive(patience);
            self.pace(&inputs[batch.clone()], started.elapsed());
            let fault = match reply {
                // No input of the batch crashes it alone, so the crash goes on record with the last one.
                Ok(_) if batch.end == singly_until && unexplained_crash.is_some() => unexplained_crash.take(),
                Ok(frame) => match deliver(&frame, &inputs[batch.clone()], each) {
                    Ok(None) => {
                        heed(&self.watch, batch.len())?;
                        (answered, self.has_answered, self.process) = (batch.end, true, Some(process));
                        None
                    }
                    Ok(flood) => flood,
                    Err(cause) => return Err(process.protocol_failure(&cause)),
                },
                Err(Silence::TooLarge(bytes)) if batch.len() == 1 => Some(flood(bytes)),
                Err(Silence::Garbage(cause)) => return Err(process.protocol_failure(&cause)),
                // The first input is always plain letters.
                Err(Silence::Died(status)) if !self.has_answered => {
                    return Err(process.failure(&format!("it died on its first input ({status})")));
                }
                Err(Silence::TimedOut) if !self.has_answered => {
                    return Err(
                        process.failure(&format!("it did not answer its first input within {patience:?}"))
                    );
                }
                Err(Silence::Died(status)) if batch.len() == 1 => Some(Fatality::Crash.answer(status)),
                Err(Silence::TimedOut) if batch.len() == 1 => {
                    Some(Fatality::Hang.answer(format!("no answer within {patience:.1?}")))
                }
                Err(silence) => {
                    if let Silence::Died(status) = silence {
                        unexplained_crash = Some(Fatality::Crash.answer(status));
                    }
                    singly_until = batch.end;
                    in_flight.clear();
                    None
                }
            };
            if let Some(fault) = fault {
                each(fault);
                break;
            }
        }
        Ok(())
    }

    fn cpu_time(&self) -> Option<Duration> {
        // Behind a bridge, the function runs in some other process.
        self.process.as_ref().filter(|_| !self.is_bridged())?.cpu_time()
    }

    fn reset(&mut self) {
        self.process = None;
    }

    fn shorten_timeout(&mut self, is_impatient: bool) {
        self.is_impatient = is_impatient;
    }
}
