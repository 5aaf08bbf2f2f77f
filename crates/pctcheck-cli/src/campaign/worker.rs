//! The worker's side. It runs in the campaign's folder there, and leaves a parcel for GNU parallel to fetch.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use pctcheck::files::{self, FORMAT_VERSION, MAX_FILE_BYTES, io_error};
use pctcheck::{Error, Result, Value};
use pctcheck_parsers::parcel::{self, MAX_ITEM_BYTES, MAX_ITEMS, Parcel};

use super::folder::{self, CORPUS, FINDINGS, task_seed};
use super::job::{self, Fuzzer, Job, Limits, real};
use super::libfuzzer;
use crate::output;

pub const VERB: &str = "campaign-worker";
/// Shows that the binary runs.
pub const GREETING: &str = "pctcheck worker\n";
/// Shows that the fuzzer runs too. The number of cores follows.
pub const READY: &str = "ready with cores: ";

fn load() -> Result<Job> {
    let path = Path::new(job::JOB);
    files::parse_json(path, &files::read(path)?)
}

fn scratch() -> Result<tempfile::TempDir> {
    let here = real(Path::new("."))?;
    tempfile::Builder::new().prefix("task-").tempdir_in(&here).map_err(|error| io_error(&here, &error))
}

/// Tries the job without fuzzing.
pub fn probe() -> Result<()> {
    output::print(GREETING)?;
    let job = load()?;
    match &job.fuzzer {
        Fuzzer::Subjects { arguments, config } => {
            fuzz(&job, arguments, config, scratch()?.path(), &["--cases=0".into()])?;
        }
        Fuzzer::Libfuzzer => libfuzzer::require_target(&real(Path::new(job::TARGET))?)?,
    }
    output::print(format!("{READY}{}\n", std::thread::available_parallelism().map_or(1, usize::from)))
}

/// Runs one task.
pub fn work(task: u32) -> Result<()> {
    let (job, out) = (load()?, scratch()?);
    let (seed, out) = (task_seed(job.seed, task), out.path());
    [FINDINGS, CORPUS].iter().try_for_each(|part| folder::create(&out.join(part)))?;
    let shipped = folder::list(Path::new(CORPUS))?;
    for (name, path) in &shipped {
        fs::copy(path, out.join(CORPUS).join(name)).map_err(|error| io_error(path, &error))?;
    }
    let cases = match &job.fuzzer {
        Fuzzer::Subjects { arguments, config } => {
            let Limits { seconds, cases, .. } = job.limits;
            let mut flags = vec![format!("--seed={seed}")];
            if cases.is_some() && !shipped.is_empty() {
                // Given both a seed and a count, `fuzz` ignores the corpus. So the folder gets the seed first.
                flags.push("--cases=0".into());
                fuzz(&job, arguments, config, out, &std::mem::take(&mut flags))?;
            }
            flags.extend(seconds.map(|seconds| format!("--time={seconds}s")));
            flags.extend(cases.map(|cases| format!("--cases={cases}")));
            fuzz(&job, arguments, config, out, &flags)?
        }
        Fuzzer::Libfuzzer => [(job::TARGET.into(), libfuzzer::fuzz(&job, seed, out)?)].into(),
    };
    let mut parcel = Parcel { version: FORMAT_VERSION, task, cases, ..Parcel::default() };
    // Findings have the first call on the room. Hex takes two bytes for one.
    let (mut room, mut count) = (MAX_FILE_BYTES as usize / 3, 0);
    for (part, items) in [(FINDINGS, &mut parcel.findings), (CORPUS, &mut parcel.corpus)] {
        for (name, path) in folder::list(&out.join(part))? {
            if part == CORPUS && shipped.contains_key(&name) {
                continue;
            }
            let data = fs::read(&path).map_err(|error| io_error(&path, &error))?;
            if data.len() <= MAX_ITEM_BYTES.min(room) && count < MAX_ITEMS && parcel::is_plain_name(&name) {
                (room, count) = (room - data.len(), count + 1);
                items.insert(name, Value::Bytes(data));
            } else if part == FINDINGS {
                return Err(
                    Error::new(format!("the finding {name} is too large to return")).hint("lower --max-len")
                );
            }
        }
    }
    files::write_atomically(Path::new(&parcel::file_name(task)), files::to_json(&parcel, 2))
}

/// Runs `pctcheck fuzz` on one core, and returns how many cases it judged of each subject.
fn fuzz(
    job: &Job,
    arguments: &[String],
    config: &Path,
    out: &Path,
    flags: &[String],
) -> Result<BTreeMap<String, u64>> {
    let mut command = Command::new(job::own_binary()?);
    command.args(["fuzz", "--jobs=1", "--format=json"]).args(flags);
    command.args(job.limits.max_len.map(|max_len| format!("--max-len={max_len}")));
    command.arg("--baseline").arg(real(Path::new(job::BASELINE))?).arg("--config").arg(real(config)?);
    command.arg("--out").arg(out).args(arguments).current_dir(&job.folder).stdin(Stdio::null());
    let output = command.output().map_err(|error| io_error(&job.folder, &error))?;
    if !matches!(output.status.code(), Some(0 | 1)) {
        let said = String::from_utf8_lossy(&output.stderr);
        let said = said.split_once("error: ").map_or(&*said, |(_, cause)| cause).trim_end();
        return Err(Error::new(if said.is_empty() { output.status.to_string() } else { said.into() }));
    }
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let results = report["results"].as_array().into_iter().flatten();
    Ok(results.filter_map(|it| Some((it["subject"].as_str()?.into(), it["cases"].as_u64()?))).collect())
}
