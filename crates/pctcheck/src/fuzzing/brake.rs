//! Ending a fuzzing run on time, even in the middle of a slow subject's batch.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Progress;

/// Inputs that were begun get this long to finish. A quick subject then ends on whole chunks.
const GRACE: Duration = Duration::from_millis(500);

/// What the subject is being asked for.
#[derive(Clone)]
pub enum Phase {
    /// The opening check, which only a signal ends.
    Opening(Arc<dyn Progress>),
    /// Generated inputs, until this time if there is one.
    Generating(Option<Instant>),
    /// Shrinking, which is never cut short, so that what was found gets reported.
    Tracing,
}

pub struct Brake {
    interrupted: &'static AtomicBool,
    phase: Mutex<Phase>,
}

impl Brake {
    pub fn new(interrupted: &'static AtomicBool, phase: Phase) -> Arc<Self> {
        Arc::new(Self { interrupted, phase: Mutex::new(phase) })
    }

    pub fn enter(&self, phase: Phase) {
        *self.phase.lock().expect("no holder panics") = phase;
    }

    /// Hears of more `answers`, and says whether the subject may go on.
    pub fn allows(&self, answers: usize) -> bool {
        if let Phase::Opening(progress) = self.phase() {
            progress.opening(answers);
        }
        !self.is_on_after(GRACE)
    }

    /// Whether no further inputs are to be begun.
    pub fn is_on(&self) -> bool {
        self.is_on_after(Duration::ZERO)
    }

    fn is_on_after(&self, grace: Duration) -> bool {
        match self.phase() {
            Phase::Tracing => false,
            Phase::Generating(Some(end)) if end.elapsed() > grace => true,
            _ => self.interrupted.load(Ordering::Relaxed),
        }
    }

    fn phase(&self) -> Phase {
        self.phase.lock().expect("no holder panics").clone()
    }
}
