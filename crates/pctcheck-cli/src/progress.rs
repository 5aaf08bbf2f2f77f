//! Progress on standard error: a bar on a terminal, and a line now and then in a log.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use pctcheck::fuzzing::{Progress, Status};
use pctcheck::inputs::{Depth, sweeps};
use pctcheck::report::{Finding, show};
use pctcheck::subject::Watch;
use pctcheck::{Profile, Subject};

/// A run that ends sooner shows no progress.
const QUIET_START: Duration = Duration::from_millis(900);
const LOG_INTERVAL: Duration = Duration::from_secs(10);
/// With this much time left, a check says so at once, and how to be done sooner.
const LONG_WAIT: Duration = Duration::from_secs(10);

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
            crate::output::note(line(fraction, doing));
        }
    }

    /// Writes a line that stays.
    pub fn note(&self, text: &str) {
        self.bar.suspend(|| crate::output::note(text));
    }
}

fn line(fraction: f64, doing: &str) -> String {
    format!("{:3.0}% {}", fraction * 100.0, show::text(doing))
}

/// How far the checks of some subjects have come, and how long they will take.
pub struct CheckMeter {
    meter: Meter,
    depth: Depth,
    checks: Vec<Check>,
    /// When the first answer came. A build or a start before it says nothing about the pace.
    started: OnceLock<Instant>,
    has_warned: AtomicBool,
}

struct Check {
    name: String,
    profile: Profile,
    answers: AtomicUsize,
    planned: OnceLock<usize>,
    is_done: AtomicBool,
}

impl Check {
    fn cases(&self, depth: Depth) -> usize {
        sweeps(&self.profile, depth).iter().map(|sweep| sweep.len).sum()
    }

    fn fraction(&self, depth: Depth) -> f64 {
        match self.answers.load(Relaxed) {
            _ if self.is_done.load(Relaxed) => 1.0,
            0 => 0.0,
            // Shrinking asks more than was planned.
            answers => (answers as f64 / *self.planned.get_or_init(|| self.cases(depth)) as f64).min(0.99),
        }
    }
}

impl CheckMeter {
    pub fn new(subjects: &[Subject], depth: Depth) -> Arc<Self> {
        let check = |subject: &Subject| {
            let (answers, planned, is_done) = Default::default();
            Check { name: subject.name.clone(), profile: subject.profile.clone(), answers, planned, is_done }
        };
        let (checks, (started, has_warned)) = (subjects.iter().map(check).collect(), Default::default());
        Arc::new(Self { meter: Meter::new(), depth, checks, started, has_warned })
    }

    /// What hears the answers of subject number `index`.
    pub fn watch(self: &Arc<Self>, index: usize) -> Watch {
        let meter = self.clone();
        Arc::new(move |answers| {
            meter.advance(index, answers);
            true
        })
    }

    pub fn advance(&self, index: usize, answers: usize) {
        let check = &self.checks[index];
        check.answers.fetch_add(answers, Relaxed);
        let elapsed = self.started.get_or_init(Instant::now).elapsed();
        if elapsed < QUIET_START {
            return;
        }
        let done = self.checks.iter().map(|check| check.fraction(self.depth)).sum::<f64>()
            / self.checks.len() as f64;
        let left = elapsed.mul_f64((1.0 - done) / done.max(1e-9));
        let doing = match done < 0.985 {
            true => format!("about {} left: {}", HumanDuration(left), check.name),
            false => format!("finding the causes: {}", check.name),
        };
        self.meter.show(done, &doing);
        if left > LONG_WAIT && !self.has_warned.swap(true, Relaxed) {
            let lesser = [(Depth::Quick, "quick"), (Depth::Small, "small")].into_iter();
            let hint = match lesser
                .map(|(depth, name)| (check.cases(depth), name))
                .find(|it| 2 * it.0 < check.cases(self.depth))
            {
                None => {
                    "no depth asks fewer cases; --jobs N runs more copies of a function or a client at once"
                        .into()
                }
                Some((cases, name)) => format!(
                    "--depth {name} asks {} in place of {}",
                    show::count(cases, "case"),
                    show::count(check.cases(self.depth), "case")
                ),
            };
            self.meter.note(&format!("{}\nhint: {hint}", line(done, &doing)));
        }
    }

    pub fn finish(&self, index: usize) {
        self.checks[index].is_done.store(true, Relaxed);
    }
}

/// How far the fuzzing of one subject has come.
pub struct FuzzMeter(Arc<CheckMeter>);

impl FuzzMeter {
    pub fn of(subject: &Subject) -> Arc<dyn Progress> {
        Arc::new(Self(CheckMeter::new(std::slice::from_ref(subject), Depth::Quick)))
    }
}

impl Progress for FuzzMeter {
    fn opening(&self, answers: usize) {
        self.0.advance(0, answers);
    }

    fn found(&self, finding: &Finding) {
        let (summary, input) = (show::text(&finding.summary), show::value(&finding.example.input));
        self.0.meter.note(&format!("found: {summary} ({input})"));
    }

    fn advanced(&self, status: Status) {
        let counts = [
            (status.cases, "case"),
            ((status.cases as f64 / status.seconds) as usize, "case"),
            (status.behaviours, "behaviour"),
            (status.findings, "new finding"),
        ];
        let [cases, rate, behaviours, findings] = counts.map(|(number, noun)| show::count(number, noun));
        let doing = format!("{cases}, {rate}/s, {behaviours}, {findings}: {}", self.0.checks[0].name);
        self.0.meter.show(status.fraction, &doing);
    }
}
