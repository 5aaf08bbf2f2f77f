//! `pctcheck encode` and `decode` on 1 GB of mixed text, against the library on the same text.
//!
//! Run with `cargo bench -p pctcheck-cli --bench pipe [-- MEGABYTES]`. It needs `cat`, and reads peak memory
//! from Linux's /proc.

#[allow(dead_code)]
#[path = "../../pct-codec/benches/peers/inputs.rs"]
mod inputs;

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Instant;

use pct_codec::sets::UNRESERVED;

const RUNS: usize = 5;
const CHUNK_LEN: usize = 64 * 1024;

/// One direction's input, in strings that stand alone, and the length of its output.
struct Work {
    strings: Vec<String>,
    block: Vec<u8>,
    repeats: usize,
    output_len: usize,
}

impl Work {
    fn new(strings: Vec<String>, outputs: &[String]) -> Self {
        let block = strings.concat().into_bytes();
        let megabytes: usize = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1000);
        let repeats = (megabytes * 1_000_000).div_ceil(block.len());
        Self { strings, block, repeats, output_len: repeats * outputs.concat().len() }
    }

    fn len(&self) -> usize {
        self.block.len() * self.repeats
    }

    fn write_to(&self, out: &mut impl Write) {
        (0..self.repeats).for_each(|_| out.write_all(&self.block).unwrap());
    }

    /// The best of several runs, in MB/s of input.
    fn speed(&self, mut run: impl FnMut()) -> f64 {
        let once = |_| {
            let start = Instant::now();
            run();
            self.len() as f64 / 1e6 / start.elapsed().as_secs_f64()
        };
        (0..RUNS).map(once).fold(0.0, f64::max)
    }
}

/// Clean text, prose, JSON and CJK in equal shares, changing about every 256 bytes.
fn mixed_text() -> Vec<String> {
    let mut texts: Vec<_> = inputs::KINDS.iter().flat_map(|&(kind, _)| inputs::texts(kind, 256)).collect();
    fastrand::Rng::with_seed(3).shuffle(&mut texts);
    texts.chunks(CHUNK_LEN / 256).map(<[String]>::concat).collect()
}

/// Feeds `command` through one pipe and empties another. Returns its peak resident memory in MB.
fn through_pipes(command: &mut Command, work: &Work, output_len: usize) -> Option<f64> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let status_file = format!("/proc/{}/status", child.id());
    let status = thread::scope(|scope| {
        let feeder = scope.spawn(move || {
            work.write_to(&mut stdin);
            // The child lives until its input closes.
            fs::read_to_string(status_file).ok()
        });
        let mut buffer = vec![0; 2 * CHUNK_LEN];
        let read = std::iter::from_fn(|| Some(stdout.read(&mut buffer).unwrap()).filter(|&len| len > 0));
        assert_eq!(read.sum::<usize>(), output_len);
        feeder.join().unwrap()
    });
    assert!(child.wait().unwrap().success());
    let status = status?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim_end_matches("kB");
    Some(kib.trim().parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn from_file(command: &mut Command, file: &Path) {
    assert!(command.stdin(File::open(file).unwrap()).stdout(Stdio::null()).status().unwrap().success());
}

fn measure(verb: &str, work: &Work, library_call: fn(&str) -> usize) {
    let pass = || work.strings.iter().for_each(|text| _ = black_box(library_call(black_box(text))));
    let library = work.speed(|| (0..work.repeats).for_each(|_| pass()));
    let mut pctcheck = Command::new(env!("CARGO_BIN_EXE_pctcheck"));
    pctcheck.arg(verb);
    let mut peak = None;
    let piped = work.speed(|| peak = through_pipes(&mut pctcheck, work, work.output_len));
    let cat = work.speed(|| _ = through_pipes(&mut Command::new("cat"), work, work.len()));
    let mut file = tempfile::NamedTempFile::new().unwrap();
    work.write_to(&mut file);
    let filed = work.speed(|| from_file(&mut pctcheck, file.path()));
    let peak = peak.map_or("unknown".into(), |mb| format!("{mb:.1} MB"));
    println!(
        "| {verb} | {library:.0} | {piped:.0} ({:.2}) | {filed:.0} ({:.2}) | {cat:.0} | {peak} |",
        piped / library,
        filed / library
    );
}

fn main() {
    let plain = mixed_text();
    let encoded: Vec<_> =
        plain.iter().map(|text| pct_codec::encode(text, &UNRESERVED).into_owned()).collect();
    println!(
        "| MB/s of input | Library | Pipe to pipe (ratio) | File to /dev/null (ratio) | `cat`, pipe to pipe | Peak memory |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    measure("encode", &Work::new(plain.clone(), &encoded), |text| {
        black_box(pct_codec::encode(text, &UNRESERVED)).len()
    });
    measure("decode", &Work::new(encoded, &plain), |text| {
        black_box(pct_codec::decode_utf8(text).unwrap()).len()
    });
}
