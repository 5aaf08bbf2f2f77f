//! Cases judged per second through each language's adapter, against its bare loop.
//!
//! `cargo bench --bench adapters [-- LANGUAGE...]`

mod loops;

use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use pctcheck::inputs::Sweep;
use pctcheck::runner::Runner;
use pctcheck::{Profile, Result, files};
use pctcheck_subjects::{Spec, runtime};

const TURNS: usize = 3;

/// Distinct texts of about `size` bytes: words, punctuation and some non-ASCII.
fn texts(size: usize) -> Vec<String> {
    let pieces =
        ["the", "query", "value", "2027", "x", " ", " ", "/", "&", "=", "%", ",", "é", "日", "Name", "-"];
    let mut random = fastrand::Rng::with_seed(size as u64);
    let mut text = || {
        let (mut text, length) = (String::new(), random.usize(size / 2..size * 3 / 2));
        while text.len() < length {
            text += pieces[random.usize(..pieces.len())];
        }
        text
    };
    (0..(1 << 20) / size).map(|_| text()).collect()
}

fn main() -> Result<()> {
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    let folder = tempfile::tempdir().expect("a temporary folder");
    println!("| Subject | Input | Bare loop | One adapter | Ratio | Default | Ratio |");
    println!("| --- | --- | ---: | ---: | ---: | ---: | ---: |");
    for bare in
        loops::ALL.iter().filter(|it| wanted.is_empty() || wanted.iter().any(|name| name == it.runtime))
    {
        let mut spec = Spec { setup: bare.setup.into(), ..Spec::new(runtime(bare.runtime)?, bare.call) };
        spec.settings.extend((bare.runtime == "c").then(|| ("pkg-config", vec!["libcurl".into()])));
        let (subject, [file, source, command]) =
            (spec.subject(None, Profile::named(bare.profile)?)?, bare.program);
        let source = source
            .replace("SETUP", bare.setup)
            .replace("CALL", bare.call)
            .replace("ROUNDS", &bare.rounds.to_string());
        files::write_atomically(&folder.path().join(file), source)?;
        let name = format!("{} `{}`", bare.runtime, bare.call.split('(').next().unwrap_or_default());
        for size in [24, 4096] {
            let inputs = Arc::new(texts(size));
            let count = bare.rounds * inputs.len();
            files::write_atomically(&folder.path().join("inputs"), inputs.join("\n"))?;
            let sweep =
                Sweep::new("benchmark", count, move |index| inputs[index % inputs.len()].clone().into());
            let mut runners =
                [Runner::start(&subject, 1)?, Runner::start(&subject, pctcheck::default_jobs())?];
            let mut best = [0f64; 3];
            for _ in 0..TURNS {
                let output = Command::new("sh")
                    .args(["-c", command])
                    .current_dir(&folder)
                    .output()
                    .expect("it starts");
                let seconds = String::from_utf8_lossy(&output.stdout).trim().parse::<f64>();
                best[0] = best[0].max(count as f64 / seconds.unwrap_or_else(|_| panic!("{output:?}")));
                for (runner, best) in runners.iter_mut().zip(&mut best[1..]) {
                    let started = Instant::now();
                    let tally = runner.run(&sweep)?.expect("it does not crash");
                    assert_eq!((tally.cases, runner.triage.findings(&runner.examiner).len()), (count, 0));
                    *best = best.max(count as f64 / started.elapsed().as_secs_f64());
                }
            }
            let [bare, one, all] = best;
            let (one_ratio, all_ratio) = (100.0 * one / bare, 100.0 * all / bare);
            println!(
                "| {name} | {size} B | {bare:.0} | {one:.0} | {one_ratio:.0}% | {all:.0} | {all_ratio:.0}% |"
            );
        }
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .filter_map(|line| line.strip_prefix("VmHWM:"))
        .for_each(|peak| println!("\npeak memory: {}", peak.trim()));
    Ok(())
}
