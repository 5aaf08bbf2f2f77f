//! Progress on standard error: a bar on a terminal, and a line now and then in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pctcheck::report::show;

/// A run that ends sooner shows no progress.
const QUIET_START: Duration = Duration::from_millis(700);
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Meter {
    bar: ProgressBar,
    last_logged: Mutex<Instant>,
}

impl Meter {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:20} {percent:>3}% {elapsed} {wide_msg}")
            .expect("a valid template");
        let bar = ProgressBar::new(1000).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, last_logged: Mutex::new(Instant::now()) }
    }

    /// Shows that this `fraction` is done, and what is going on.
    pub fn show(&self, fraction: f64, doing: &str) {
        if !self.bar.is_hidden() {
            if self.bar.elapsed() > QUIET_START {
                self.bar.set_position((fraction * 1000.0) as u64);
                self.bar.set_message(show::text(doing));
            }
        } else if let Ok(mut last) = self.last_logged.lock()
            && last.elapsed() > LOG_INTERVAL
        {
            *last = Instant::now();
            crate::output::note(format!("{:3.0}% {}", fraction * 100.0, show::text(doing)));
        }
    }

    /// Writes a line that stays.
    pub fn note(&self, text: &str) {
        self.bar.suspend(|| crate::output::note(text));
    }
}
