use std::collections::BTreeMap;
use std::num::{NonZeroU16, NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use pctcheck::examiner::Examiner;
use pctcheck::files::{self, FORMAT_VERSION};
use pctcheck::report::show;
use pctcheck::{Error, Result};
use pctcheck_parsers::hosts;

use crate::accepted::Accepted;
use crate::campaign::folder::{self, CORPUS, FINDINGS, Folder, total};
use crate::campaign::job::{self, Fuzzer, Job, Limits};
use crate::campaign::remote::{self, Remote};
use crate::campaign::stage::Stage;
use crate::campaign::{Campaign, libfuzzer, report};
use crate::format::Format;
use crate::progress::Meter;
use crate::select::{Selected, Selection};
use crate::{Exit, output};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// The longest round by default, and so the most work that a lost task costs.
const ROUND_SECONDS: u64 = 300;

/// Fuzz on other machines, with GNU parallel over ssh
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck campaign --hosts hosts.txt --time 8h --ship lib    # every subject of pctcheck.toml
  pctcheck campaign --hosts hosts.txt --libfuzzer ./codec --corpus corpus/codec --dict corpus/codec.dict

The same command resumes a campaign that was stopped.")]
pub struct Args {
    /// The machines: one [SLOTS/][USER@]HOST[:PORT] to a line
    #[arg(long, value_name = "FILE")]
    hosts: PathBuf,
    /// An ssh configuration to use in place of ~/.ssh/config
    #[arg(long, value_name = "FILE")]
    ssh_config: Option<PathBuf>,
    /// A file or folder that the subject needs; workers get it at the same relative path
    #[arg(long, value_name = "PATH")]
    ship: Vec<PathBuf>,
    /// Where workers keep their files, from their home folder
    #[arg(long, value_name = "DIR", default_value = ".cache/pctcheck", value_parser = remote_dir)]
    remote_dir: String,
    /// How long to fuzz, over all rounds [default: 60s, unless there is --cases]
    #[arg(long, value_parser = super::fuzz::duration)]
    time: Option<Duration>,
    /// How many cases each task runs
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroU64>,
    /// How many rounds; corpora are merged between them [default: one for each five minutes, and at least 2]
    #[arg(long, value_name = "N")]
    rounds: Option<NonZeroUsize>,
    /// How many tasks a round has [default: one for each slot]
    #[arg(long, value_name = "N")]
    tasks: Option<NonZeroU16>,
    /// The seed that each task's own comes from [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The longest input, in bytes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(8..=1 << 17))]
    max_len: Option<u32>,
    /// The findings that are accepted [default: pctcheck-baseline.json, if there is one]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// The campaign's folder
    #[arg(long, value_name = "DIR", default_value = "pctcheck-campaign")]
    out: PathBuf,
    /// The report's format
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    /// A built libFuzzer target to run in place of subjects
    #[arg(long, value_name = "FILE", help_heading = "libFuzzer")]
    #[arg(conflicts_with_all = ["names", "code", "profile", "baseline", "config"])]
    libfuzzer: Option<PathBuf>,
    /// The corpus that it starts from, which is only read
    #[arg(long, value_name = "DIR", requires = "libfuzzer", help_heading = "libFuzzer")]
    corpus: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

/// It passes through remote shells, rsync and GNU parallel, so it may hold nothing that they read.
fn remote_dir(text: &str) -> Result<String, &'static str> {
    let text = text.strip_prefix("~/").unwrap_or(text);
    let plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    if plain && !text.is_empty() && !text.starts_with('-') {
        Ok(text.into())
    } else {
        Err("use only ASCII letters, digits and / . _ -")
    }
}

/// What is fuzzed. It is tried on this machine first, which will make the report.
enum Quarry<'a> {
    Subjects(&'a Selected, Option<Accepted<'a>>),
    Libfuzzer(PathBuf),
}

pub fn run(args: Args) -> Result<Exit> {
    if !cfg!(unix) {
        return Err(Error::new("a campaign needs a Unix system").hint("`pctcheck fuzz` runs here"));
    }
    let hosts = hosts::parse(&args.hosts, &files::read(&args.hosts)?)?;
    let given =
        args.ship.iter().chain(&args.ssh_config).chain(&args.corpus).chain(&args.selection.declaration.dict);
    given.map(|path| job::real(path)).collect::<Result<Vec<_>>>()?;
    remote::require_tools()?;
    let selected = args.libfuzzer.is_none().then(|| args.selection.resolve(None)).transpose()?;
    let quarry = Quarry::find(&args, selected.as_ref())?;
    let mut folder = Folder::open(&args.out, quarry.names(), args.seed)?;
    let workdir = format!("{}/campaign-{:08x}", args.remote_dir, folder.state.id);
    let remote = Remote::new(&args.out, workdir, args.ssh_config.as_deref())?;

    let time = args.time.or(args.cases.is_none().then_some(DEFAULT_TIME)).map(|time| time.as_secs());
    let rounds = args.rounds.map_or(time.unwrap_or(0).div_ceil(ROUND_SECONDS).max(2) as usize, usize::from);
    let limits = Limits {
        seconds: time.map(|time| (time / rounds as u64).max(1)),
        cases: args.cases.map(u64::from),
        max_len: args.max_len,
    };
    let incidental = [Some(&*args.hosts), args.ssh_config.as_deref(), quarry.baseline()];
    let mut stage = Stage::new(remote.stage(), &args.out, incidental.into_iter().flatten())?;
    let (fuzzer, job_folder) = quarry.stage(&args, &mut stage)?;
    let job = Job { version: FORMAT_VERSION, seed: folder.state.seed, limits, fuzzer, folder: job_folder };
    stage.write_json(job::JOB, &job)?;
    stage.add("pctcheck", &job::own_binary()?)?;

    let (tasks, meter) = (args.tasks.map(|tasks| tasks.get().into()), Meter::new());
    let mut campaign =
        Campaign { folder: &mut folder, remote: &remote, hosts: &hosts, job, rounds, tasks, meter };
    let mut notes = Vec::from_iter(turn_to_code(&mut campaign, &quarry, stage.fingerprint())?);
    let outcome = campaign.run();
    drop(campaign);
    let held = |host| {
        format!("{host} was not cleaned: it may still have the shipped files in {}.", remote.workdir())
    };
    notes.extend(folder.state.holders.iter().map(held));
    let (tasks, cases) = folder.totals()?;
    if tasks == 0 {
        notes.iter().for_each(output::note);
        return outcome.map(|()| Exit::Trouble);
    }
    let count = |part: &str, noun| Ok(show::count(folder::list(&args.out.join(part))?.len(), noun));
    output::note(format!(
        "{} with the seed {} ran {}; {} holds {} and {}",
        show::count(tasks, "task"),
        folder.state.seed,
        show::count(total(&cases) as usize, "case"),
        args.out.display(),
        count(FINDINGS, "finding")?,
        count(CORPUS, "input")?,
    ));
    // What was found is reported even if the campaign could not finish.
    let exit = quarry.report(&args, &cases, notes)?;
    outcome.map(|()| exit)
}

/// Makes the campaign one of the code with this `fingerprint`. What other code did counts no longer.
/// Returns a note for the report if the folder does not say which code its rounds had.
fn turn_to_code(
    campaign: &mut Campaign<'_>,
    quarry: &Quarry<'_>,
    fingerprint: String,
) -> Result<Option<String>> {
    let (has_rounds, path) = (campaign.folder.tasks(0).is_some(), campaign.folder.path.clone());
    let recorded = campaign.folder.state.code.replace(fingerprint.clone());
    if recorded.as_ref().is_some_and(|recorded| *recorded != fingerprint) {
        campaign
            .meter
            .note("What is fuzzed or shipped has changed, so the rounds begin anew from the corpus so far.");
        campaign.folder.start_over(&quarry.passing_here(&path)?)?;
        // A file that is gone here must not stay on a worker.
        campaign.clean()?;
    }
    campaign.folder.save()?;
    Ok((has_rounds && recorded.is_none()).then(|| {
        format!("{} does not say which code it fuzzed, and is taken to be of today's. If it is not, use another --out.", path.display())
    }))
}

impl<'a> Quarry<'a> {
    fn find(args: &Args, selected: Option<&'a Selected>) -> Result<Self> {
        let Some(selected) = selected else {
            if !matches!(args.format, Format::Text | Format::Json) {
                return Err(Error::new("a libFuzzer campaign reports as text or json"));
            }
            let target = job::real(args.libfuzzer.as_ref().expect("without subjects there is a target"))?;
            return libfuzzer::require_target(&target).map(|()| Self::Libfuzzer(target));
        };
        let accepted = Accepted::find(selected, args.baseline.as_deref(), false)?;
        for subject in &selected.subjects {
            Examiner::start(subject).map_err(|error| error.at(&subject.name))?;
        }
        Ok(Self::Subjects(selected, accepted))
    }

    fn baseline(&self) -> Option<&Path> {
        if let Self::Subjects(_, Some(accepted)) = self { Some(&accepted.path) } else { None }
    }

    fn passing_here(&self, campaign: &Path) -> Result<Vec<PathBuf>> {
        match self {
            Self::Subjects(selected, _) => report::passing_here(&selected.subjects, campaign),
            Self::Libfuzzer(target) => libfuzzer::passing_here(target, campaign),
        }
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = match self {
            Self::Subjects(selected, _) => {
                selected.subjects.iter().map(|it| format!("{} as {}", it.name, it.profile.id())).collect()
            }
            Self::Libfuzzer(target) => {
                vec![format!("the libFuzzer target {}", target.file_name().unwrap_or_default().display())]
            }
        };
        names.sort();
        names
    }

    fn stage(&self, args: &Args, stage: &mut Stage) -> Result<(Fuzzer, PathBuf)> {
        match self {
            Self::Subjects(selected, accepted) => {
                job::stage_subjects(stage, &args.selection, selected, accepted.as_ref(), &args.ship)
            }
            Self::Libfuzzer(target) => {
                stage.ship(Path::new(job::TARGET), target)?;
                args.corpus.iter().try_for_each(|corpus| stage.add(job::SEEDS, corpus))?;
                args.selection
                    .declaration
                    .dict
                    .iter()
                    .try_for_each(|dictionary| stage.add(job::DICTIONARY, dictionary))?;
                Ok((Fuzzer::Libfuzzer, stage.project(&args.ship)?.1))
            }
        }
    }

    /// Replays the merged findings on this machine, and prints one report.
    fn report(&self, args: &Args, cases: &BTreeMap<String, u64>, notes: Vec<String>) -> Result<Exit> {
        match self {
            Self::Libfuzzer(target) => libfuzzer::report(target, &args.out, total(cases), notes, args.format),
            Self::Subjects(selected, accepted) => {
                report::print(&selected.subjects, accepted.as_ref(), &args.out, cases, notes, args.format)
            }
        }
    }
}
