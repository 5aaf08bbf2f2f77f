use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use pctcheck::fuzzing::{Folder, Plan, fuzz};
use pctcheck::report::{command_line, show};
use pctcheck::{Error, Result};

use crate::Exit;
use crate::accepted::Accepted;
use crate::format::Format;
use crate::progress::FuzzMeter;
use crate::run::{NotRun, Run};
use crate::select::Selection;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// One Ctrl-C arrives from the terminal, and within this time again from each launcher, such as npx.
const SAME_SIGNAL: Duration = Duration::from_millis(300);

/// Fuzz functions against their profiles, and report only what is new
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck fuzz --profile whatwg/form-parse --node \"new URLSearchParams(x)\" --time 10s
  pctcheck fuzz --baseline pctcheck-baseline.json --time 8h    # every subject of pctcheck.toml")]
pub struct Args {
    /// How long to fuzz in all, after each opening check, such as 90s, 10m or 8h [default: 60s, or until --cases are done]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,
    /// How many inputs to make for each subject. With --seed, the run repeats exactly
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// The seed [default: the one that the folder was left with, or a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many copies of a subject run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
    /// The longest input, in bytes. Most are far shorter
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(8..=1 << 17))]
    max_len: u32,
    /// The causes to pass over [default: pctcheck-baseline.json, if there is one]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Where findings and the corpus are kept, and a run resumes from
    #[arg(long, value_name = "DIR", default_value = "pctcheck-fuzz")]
    out: PathBuf,
    /// The report's format
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    selection: Selection,
}

/// A time such as `90s` or `1h 30m`. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, humantime::DurationError> {
    humantime::parse_duration(&if text.ends_with(|c: char| c.is_ascii_digit()) {
        format!("{text}s")
    } else {
        text.into()
    })
}

pub fn run(args: Args) -> Result<Exit> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    let selected = args.selection.resolve(None)?;
    let accepted = Accepted::find(&selected, args.baseline.as_deref(), false)?;
    let mut folder = Folder::open(&args.out)?;
    // The first signal ends the run with a report. A second one ends it at once.
    let mut first = None;
    let on_signal = move || {
        INTERRUPTED.store(true, Ordering::Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() > SAME_SIGNAL {
            std::process::exit(Exit::Trouble as i32);
        }
    };
    ctrlc::set_handler(on_signal).map_err(|error| Error::new(error.to_string()))?;
    let plan = Plan {
        time: args
            .time
            .or(args.cases.is_none().then_some(DEFAULT_TIME))
            .map(|time| time / selected.subjects.len() as u32),
        cases: args.cases,
        seed: args.seed,
        jobs: args.jobs.map_or_else(rayon::current_num_threads, usize::from),
        max_len: args.max_len as usize,
        interrupted: &INTERRUPTED,
    };
    let mut run = Run::new(Vec::new(), Vec::new());
    for subject in &selected.subjects {
        if INTERRUPTED.load(Ordering::Relaxed) {
            run.not_run.push(NotRun::new(subject, Error::new("the run was interrupted before its turn")));
            continue;
        }
        let entry = accepted.as_ref().and_then(|accepted| accepted.entry(subject));
        match fuzz(subject, entry, &mut folder, &plan, &FuzzMeter::of(subject)) {
            Ok(outcome) => {
                run.advice
                    .extend(outcome.repeat.map(|flags| format!("To repeat this run exactly, add {flags}.")));
                run.not_run.extend(outcome.failure.map(|error| NotRun::new(subject, error)));
                run.results.push((subject.clone(), outcome.report));
            }
            Err(error) => run.not_run.push(NotRun::new(subject, error)),
        }
    }
    accepted.iter().for_each(|accepted| accepted.audit(&mut run));
    let saved = run.reports().flat_map(|report| report.new_findings(run.level)).count();
    if saved > 0 && run.not_run.is_empty() {
        let path = command_line([&*folder.findings().to_string_lossy()]);
        run.advice.push(format!(
            "Saved {}: `pctcheck check --vectors {path}` replays them.",
            show::count(saved, "vector")
        ));
    }
    args.format.print(&run)?;
    Ok(run.exit())
}
