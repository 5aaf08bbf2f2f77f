//! Cases per second, on one core and on two.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::succeed;

const SECONDS: u32 = 5;
const SUBJECT: &str = "urlencoding/encode";

pub fn compare(plain: &Path, pctcheck: &Path) {
    let started = Instant::now();
    let limits = ["-max_len=64", "-seed=1", "-print_final_stats=1", &format!("-max_total_time={SECONDS}")];
    let log = String::from_utf8(succeed(Command::new(plain).args(limits)).stderr).unwrap();
    let executions =
        log.lines().find_map(|line| line.strip_prefix("stat::number_of_executed_units:")).unwrap();
    let base = executions.trim().parse::<f64>().unwrap() / started.elapsed().as_secs_f64();
    let rate = |jobs| {
        let out = tempfile::tempdir().unwrap();
        let mut command = Command::new(pctcheck);
        command.args(["fuzz", SUBJECT, "--max-len=64", "--seed=1", "--format=json", "--jobs", jobs]);
        command.args(["--time", &format!("{SECONDS}s"), "--out"]).arg(out.path());
        let report: serde_json::Value = serde_json::from_slice(&succeed(&mut command).stdout).unwrap();
        let figure = |name: &str| report["results"][0][name].as_f64().unwrap();
        figure("cases") / figure("seconds")
    };
    let (one, two) = (rate("1"), rate("2"));
    // Two runs that share nothing show what the machine's second core is worth.
    let apart = std::thread::scope(|scope| {
        let other = scope.spawn(|| rate("1"));
        rate("1") + other.join().unwrap()
    });
    println!("| Fuzzer | Cases per second | Ratio |\n| --- | ---: | ---: |");
    println!("| Plain libFuzzer target | {base:.0} | |");
    println!("| `pctcheck fuzz`, one core | {one:.0} | {:.1} times the plain target |", one / base);
    println!("| `pctcheck fuzz`, two cores | {two:.0} | {:.2} times one core |", two / one);
    println!("| Two separate runs at once | {apart:.0} | {:.2} times one core |", apart / one);
}
