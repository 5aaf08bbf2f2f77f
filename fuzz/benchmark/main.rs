//! Time to find planted faults, and cases per second, against the plain libFuzzer target.
//!
//!     cargo run -p pctcheck-fuzz --example benchmark [-- faults|speed]

#[allow(dead_code)]
mod faults;

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

use faults::{FAULTY, Library};
use pctcheck::examiner::Examiner;
use pctcheck::{Profile, Subject, vectors};

const SEEDS: u32 = 5;
/// A trial that has found nothing after this much CPU time counts as this much.
const CAP_SECONDS: u32 = 2;
const SPEED_SECONDS: u32 = 5;
const SPEED_SUBJECT: &str = "urlencoding/encode";

fn main() {
    let only = std::env::args().nth(1);
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap();
    let [plain, structured] = ["benchmark_plain", "benchmark_structured"].map(build_target);
    if only.as_deref() != Some("speed") {
        assert_vectors_miss_every_fault();
        time_to_find(&plain, &structured);
    }
    if only.as_deref() != Some("faults") {
        speed(&plain);
    }
}

fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

fn build_target(name: &str) -> PathBuf {
    let output = succeed(Command::new("fuzz/build.sh").arg(name));
    Path::new(String::from_utf8(output.stdout).unwrap().trim_end()).join(name)
}

fn fails_a_vector(library: &Library) -> bool {
    [("rfc3986/unreserved", library.encode), ("whatwg/percent-decode", library.decode)].into_iter().any(
        |(profile, function)| {
            let subject = Subject::bytes(library.name, Profile::named(profile).unwrap(), function);
            let mut examiner = Examiner::start(&subject).unwrap();
            let vectors = vectors::builtin_for(profile);
            let inputs: Vec<_> = vectors.iter().filter_map(|vector| examiner.input(&vector.input)).collect();
            assert!(!inputs.is_empty());
            examiner.ask(inputs).unwrap().iter().any(|case| case.is_wrong())
        },
    )
}

#[cfg_attr(test, test)]
fn assert_vectors_miss_every_fault() {
    assert!(fails_a_vector(&Library { decode: <[u8]>::to_vec, ..faults::SOUND }));
    let caught: Vec<_> = FAULTY.iter().filter(|library| fails_a_vector(library)).map(|it| it.name).collect();
    assert!(caught.is_empty(), "the vectors catch {caught:?}");
}

fn children_cpu_seconds() -> f64 {
    // SAFETY: all zeros is a valid `rusage`, which the call fills in.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}

/// The CPU time from a target's start, with no corpus or dictionary, to its report of the fault.
fn trial(target: &Path, fault: &str, seed: u32) -> f64 {
    let (folder, before) = (tempfile::tempdir().unwrap(), children_cpu_seconds());
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -c 0; ulimit -t {CAP_SECONDS}; exec \"$@\""), "sh"]).arg(target);
    command.args(["-max_len=64", &format!("-seed={seed}")]).current_dir(&folder);
    let output = command.env(faults::VARIABLE, fault).env("RUST_BACKTRACE", "0").output().unwrap();
    let (seconds, log) = (children_cpu_seconds() - before, String::from_utf8_lossy(&output.stderr));
    let found =
        log.contains(pctcheck::fuzz_target::HEADLINE) || log.contains("assertion `left == right` failed");
    let capped = matches!(output.status.signal(), Some(libc::SIGKILL | libc::SIGXCPU));
    assert!(found || capped, "{fault}: {}", output.status);
    if found { seconds } else { CAP_SECONDS.into() }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

fn time_to_find(plain: &Path, structured: &Path) {
    let show = |seconds: f64| {
        if seconds < CAP_SECONDS.into() { format!("{seconds:.3}") } else { format!("over {CAP_SECONDS}") }
    };
    println!("| Planted fault | Plain (s) | pctcheck (s) |\n| --- | ---: | ---: |");
    let row = |library: &Library| {
        let [plain, ours] = [plain, structured]
            .map(|target| median((1..=SEEDS).map(|seed| trial(target, library.name, seed)).collect()));
        println!("| {} | {} | {} |", library.name, show(plain), show(ours));
        (plain, ours)
    };
    let (plain, ours): (Vec<_>, Vec<_>) = FAULTY.iter().map(row).unzip();
    let (plain, ours) = (median(plain), median(ours));
    println!("| **Median** | **{}** | **{}** |", show(plain), show(ours));
    println!("\nRatio of the medians: {:.2}\n", ours / plain);
}

fn speed(plain: &Path) {
    succeed(Command::new("cargo").args(["build", "--release", "-p", "pctcheck-cli"]));
    let pctcheck = plain.ancestors().nth(3).unwrap().join("release/pctcheck");
    let started = Instant::now();
    let limits =
        ["-max_len=64", "-seed=1", "-print_final_stats=1", &format!("-max_total_time={SPEED_SECONDS}")];
    let log = String::from_utf8(succeed(Command::new(plain).args(limits)).stderr).unwrap();
    let executions =
        log.lines().find_map(|line| line.strip_prefix("stat::number_of_executed_units:")).unwrap();
    let base = executions.trim().parse::<f64>().unwrap() / started.elapsed().as_secs_f64();
    let [one, two] = ["1", "2"].map(|jobs| {
        let out = tempfile::tempdir().unwrap();
        let mut command = Command::new(&pctcheck);
        command.args([
            "fuzz",
            SPEED_SUBJECT,
            "--max-len",
            "64",
            "--seed",
            "1",
            "--format",
            "json",
            "--jobs",
            jobs,
        ]);
        command.args(["--time", &format!("{SPEED_SECONDS}s"), "--out"]).arg(out.path());
        let report: serde_json::Value = serde_json::from_slice(&succeed(&mut command).stdout).unwrap();
        let figure = |name: &str| report["results"][0][name].as_f64().unwrap();
        figure("cases") / figure("seconds")
    });
    println!("| Fuzzer | Cases per second | Ratio |\n| --- | ---: | ---: |");
    println!("| Plain libFuzzer target | {base:.0} | |");
    println!("| `pctcheck fuzz`, one core | {one:.0} | {:.1} times the plain target |", one / base);
    println!("| `pctcheck fuzz`, two cores | {two:.0} | {:.2} times one core |", two / one);
}
