//! Cases judged per second through the Node and Python adapters, against each language's bare loop.
//!
//! `cargo bench --bench adapters`

use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use pctcheck::inputs::Sweep;
use pctcheck::runner::Runner;
use pctcheck::{Profile, Result};
use pctcheck_subjects::Spec;

const ROUNDS: usize = 5;

/// Each reads the inputs from a file, warms up on them, and prints its calls per second over the given count.
const NODE_LOOP: &str = "
const inputs = JSON.parse(require('fs').readFileSync(process.argv[1])), count = +process.argv[2];
let size = 0;
const run = (calls) => { for (let i = 0; i < calls; i++) size += encodeURIComponent(inputs[i % inputs.length]).length; };
run(inputs.length);
const started = performance.now();
run(count);
console.log(size && count / (performance.now() - started) * 1000);";
const PYTHON_LOOP: &str = "
import json, sys, time
from urllib.parse import quote
def run(inputs):
    for x in inputs:
        quote(x, safe='')
inputs = json.load(open(sys.argv[1], encoding='utf-8'))
run(inputs)
inputs = [inputs[i % len(inputs)] for i in range(int(sys.argv[2]))]
started = time.perf_counter()
run(inputs)
print(len(inputs) / (time.perf_counter() - started))";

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
    let node = Spec { node: Some("encodeURIComponent(x)".into()), ..Spec::default() };
    let setup = "from urllib.parse import quote".into();
    let python = Spec { python: Some("quote(x, safe='')".into()), setup, ..Spec::default() };
    let languages = [
        ("Node encodeURIComponent", node, "ecma/encodeURIComponent", ["node", "-e", NODE_LOOP], 40 << 20),
        ("Python quote", python, "rfc3986/unreserved", ["python3", "-c", PYTHON_LOOP], 8 << 20),
    ];
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    println!("| Subject | Input | Bare loop | One adapter | Ratio | Default | Ratio |");
    println!("| --- | --- | ---: | ---: | ---: | ---: | ---: |");
    for (name, spec, profile, [program, flag, source], bytes) in languages {
        let subject = spec.subject(None, Profile::named(profile)?)?;
        for size in [24, 4096] {
            let (inputs, count) = (Arc::new(texts(size)), bytes / size);
            pctcheck::files::write_atomically(file.path(), serde_json::json!(*inputs).to_string())?;
            let sweep =
                Sweep::new("benchmark", count, move |index| inputs[index % inputs.len()].clone().into());
            let mut runners =
                [Runner::start(&subject, 1)?, Runner::start(&subject, pctcheck::default_jobs())?];
            let mut best = [0f64; 3];
            for _ in 0..ROUNDS {
                let bare = Command::new(program)
                    .args([flag, source])
                    .arg(file.path())
                    .arg(count.to_string())
                    .output();
                let rate = String::from_utf8_lossy(&bare.expect("it starts").stdout).trim().parse();
                best[0] = best[0].max(rate.expect("it prints its rate"));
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
