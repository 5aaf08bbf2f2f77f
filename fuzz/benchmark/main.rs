//! Time to a report of each planted fault, and cases per second, against a plain libFuzzer target. Linux only.
//!
//!     cargo run -p pctcheck-fuzz --example benchmark [-- faults|languages|speed]

#[allow(dead_code)]
mod chosen;
mod speed;
mod trial;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use planted::{DECODERS, ENCODERS, Function};

use crate::trial::{CAP_SECONDS, Trial};

const SEEDS: u32 = 3;

#[derive(Clone, Copy)]
struct Fault {
    name: &'static str,
    #[cfg_attr(not(test), expect(dead_code))]
    function: Function,
    module: &'static str,
    profile: &'static str,
}

fn faults() -> impl Iterator<Item = Fault> {
    let kinds =
        [(ENCODERS, "encoders", "rfc3986/unreserved"), (DECODERS, "decoders", "whatwg/percent-decode")];
    kinds.into_iter().flat_map(|(functions, module, profile)| {
        functions.iter().map(move |&(name, function)| Fault { name, function, module, profile })
    })
}

/// A column of a table: its title, and how it runs a fault with a seed.
type Contender<'a> = (&'a str, &'a dyn Fn(Fault, u32) -> Trial);

fn main() {
    let only = std::env::args().nth(1);
    let is_wanted = |part| only.as_deref().is_none_or(|only| only == part);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    std::env::set_current_dir(root).unwrap();
    let [plain, structured] = ["benchmark_plain", "benchmark_structured"].map(build_target);
    succeed(Command::new("cargo").args(["build", "--release", "-p", "pctcheck-cli"]));
    let pctcheck = plain.ancestors().nth(3).unwrap().join("release/pctcheck");
    let planted = root.join("fuzz/benchmark/planted").display().to_string();
    let fuzz =
        |fault: Fault, seed, subject: &[&str]| trial::of_pctcheck(&pctcheck, fault.profile, subject, seed);

    if is_wanted("faults") {
        let in_rust = |fault: Fault, seed| {
            let call = format!("planted::{}::{}(x)", fault.module, fault.name);
            fuzz(fault, seed, &["--rust", &call, "--crate", &planted])
        };
        let contenders: [Contender<'_>; _] = [
            ("Plain", &|fault, seed| trial::of_target(&plain, fault.name, seed)),
            ("`fuzz!`", &|fault, seed| trial::of_target(&structured, fault.name, seed)),
            ("`pctcheck fuzz`", &in_rust),
        ];
        race(&contenders, SEEDS);
    }
    if is_wanted("languages") {
        let module = format!("const planted = require('{planted}/planted.js')");
        let package = format!("import sys; sys.path.append('{planted}'); import planted");
        let call = |fault: Fault| format!("planted.{}(x)", fault.name);
        let contenders: [Contender<'_>; _] = [
            ("Node", &|fault, seed| fuzz(fault, seed, &["--node", &call(fault), "--setup", &module])),
            ("Python", &|fault, seed| fuzz(fault, seed, &["--python", &call(fault), "--setup", &package])),
        ];
        race(&contenders, 1);
    }
    if is_wanted("speed") {
        speed::compare(&plain, &pctcheck);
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

fn geometric_mean(trials: &[Trial]) -> f64 {
    (trials.iter().map(|trial| trial.unwrap_or(CAP_SECONDS).ln()).sum::<f64>() / trials.len() as f64).exp()
}

/// Prints each fault's geometric mean for each contender, and then that of all faults.
fn race(contenders: &[Contender<'_>], seeds: u32) {
    let row = |title: &str, cells: Vec<String>| println!("| {title} | {} |", cells.join(" | "));
    let cell = |trials: &[Trial]| match trials.iter().filter(|trial| trial.is_none()).count() {
        0 => format!("{:.2}", geometric_mean(trials)),
        capped => format!("{:.2} ({capped} capped)", geometric_mean(trials)),
    };
    row("Seconds", contenders.iter().map(|(title, _)| title.to_string()).collect());
    row("---", vec!["---:".into(); contenders.len()]);
    let mut all = vec![Vec::new(); contenders.len()];
    for fault in faults() {
        let cells = contenders.iter().zip(&mut all).map(|((_, run), all)| {
            all.extend((1..=seeds).map(|seed| run(fault, seed)));
            cell(&all[all.len() - seeds as usize..])
        });
        row(fault.name, cells.collect());
    }
    row("Geometric mean", all.iter().map(|trials| cell(trials)).collect());
    row(
        "Ratio",
        all.iter().map(|it| format!("{:.2}", geometric_mean(it) / geometric_mean(&all[0]))).collect(),
    );
    println!();
}

#[test]
fn each_fault_is_real() {
    use pctcheck::{Profile, Subject, examiner::Examiner};
    let witnesses: serde_json::Value = serde_json::from_str(include_str!("planted/witnesses.json")).unwrap();
    for fault in faults() {
        let subject = Subject::bytes(fault.name, Profile::named(fault.profile).unwrap(), fault.function);
        let witness = witnesses[fault.name].as_str().unwrap();
        assert!(
            Examiner::start(&subject).unwrap().ask([witness.into()]).unwrap()[0].is_wrong(),
            "{}",
            fault.name
        );
    }
}
