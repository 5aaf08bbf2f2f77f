//! Checking several subjects at once, and what came of it.

use std::path::PathBuf;

use pctcheck::inputs::Depth;
use pctcheck::{Error, Level, Options, Report, Subject};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Exit;
use crate::bugs::Bug;
use crate::progress::CheckMeter;

#[derive(Clone, Copy, clap::ValueEnum)]
enum DepthArg {
    Small,
    Quick,
    Default,
    Deep,
}

/// How hard to look.
#[derive(clap::Args)]
pub struct Effort {
    /// How much to cover
    #[arg(long, default_value = "default", ignore_case = true)]
    depth: DepthArg,
    /// How many copies of a subject, or how many subjects, run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
}

/// A subject that could not be checked.
#[derive(Debug, Serialize, JsonSchema)]
pub struct NotRun {
    pub subject: String,
    pub language: String,
    pub reason: String,
    pub hint: Option<String>,
}

impl NotRun {
    pub fn new(subject: &Subject, error: Error) -> Self {
        let reason =
            error.message.strip_prefix(&format!("{}: ", subject.name)).unwrap_or(&error.message).into();
        Self { subject: subject.name.clone(), language: subject.language.clone(), reason, hint: error.hint }
    }

    pub fn error(&self) -> Error {
        Error { message: self.reason.clone(), hint: self.hint.clone() }.at(&self.subject)
    }
}

/// An entry of the baseline whose subject the project no longer has.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Orphan {
    pub subject: String,
    pub profile: String,
}

impl Orphan {
    pub fn summary(&self) -> String {
        format!(
            "the baseline has an entry for {} under {}, which is no subject of this project",
            self.subject, self.profile
        )
    }
}

/// All that a report format can show.
pub struct Run {
    /// Each subject that ran, with its report.
    pub results: Vec<(Subject, Report)>,
    pub not_run: Vec<NotRun>,
    pub orphans: Vec<Orphan>,
    /// The lowest level that fails the run.
    pub level: Level,
    /// Whether it describes subjects, as `survey` does, rather than gating them.
    pub is_survey: bool,
    /// Whether findings that the baseline accepts are shown as fully as new ones.
    pub shows_known: bool,
    /// The name, file and line of each subject that a pctcheck.toml declares.
    pub locations: Vec<(String, PathBuf, usize)>,
    /// How many cases of the user's files of other suites are about something else.
    pub left_out: usize,
    /// The confirmed bugs that a survey leads with.
    pub bugs: Vec<Bug>,
    /// What to do next, for a person.
    pub advice: Vec<String>,
}

impl Run {
    pub fn new(results: Vec<(Subject, Report)>, not_run: Vec<NotRun>) -> Self {
        Self {
            results,
            not_run,
            orphans: Vec::new(),
            level: Level::Should,
            is_survey: false,
            shows_known: false,
            locations: Vec::new(),
            left_out: 0,
            bugs: Vec::new(),
            advice: Vec::new(),
        }
    }

    /// Checks `subjects`, side by side where there are several. `effort` completes each one's `options`.
    pub fn check<'a>(
        subjects: Vec<Subject>,
        effort: &Effort,
        options: impl Fn(&Subject) -> Options<'a> + Sync,
    ) -> Self {
        let cores = effort.jobs.map_or_else(rayon::current_num_threads, usize::from);
        let jobs = (cores / subjects.len().max(1))
            .clamp(1, effort.jobs.map_or_else(pctcheck::default_jobs, usize::from));
        let depth = [Depth::Small, Depth::Quick, Depth::Default, Depth::Deep][effort.depth as usize];
        let (meter, count) = (CheckMeter::new(&subjects, depth), subjects.len());
        let check = |(index, subject): (usize, &Subject)| {
            let outcome = pctcheck::check(
                &subject.watched(meter.watch(index)),
                Options { depth, jobs, ..options(subject) },
            );
            meter.finish(index);
            outcome
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(cores.min(count).max(1))
            .build()
            .expect("threads can be started");
        let outcomes: Vec<_> =
            pool.install(|| subjects.par_iter().enumerate().with_max_len(1).map(check).collect());
        let mut run = Self::new(Vec::new(), Vec::new());
        for (subject, outcome) in subjects.into_iter().zip(outcomes) {
            match outcome {
                Ok(report) => run.results.push((subject, report)),
                Err(error) => run.not_run.push(NotRun::new(&subject, error)),
            }
        }
        run
    }

    pub fn reports(&self) -> impl Iterator<Item = &Report> {
        self.results.iter().map(|(_, report)| report)
    }

    /// The sentences that are about no one report: the entries without a subject, then the advice.
    pub fn notes(&self) -> Vec<String> {
        let orphans = self.orphans.iter().map(|orphan| format!("Changed: {}.", orphan.summary()));
        orphans.chain(self.advice.iter().cloned()).collect()
    }

    /// The exit status of a run that gates.
    pub fn exit(&self) -> Exit {
        match () {
            () if !self.not_run.is_empty() => Exit::Trouble,
            () if !self.orphans.is_empty() || self.reports().any(|report| report.fails(self.level)) => {
                Exit::Findings
            }
            () if self.reports().any(|report| report.incomplete.is_some()) => Exit::Trouble,
            () => Exit::Clean,
        }
    }
}
