//! What baselines rest on must never change: the inputs of released sweeps, and the digest of an answer.

use pctcheck::inputs::{Depth, sweeps};
use pctcheck::{Profile, Value};

/// One profile for each way of framing an input.
const FRAMES: [&str; 8] = [
    "rfc3986/unreserved",
    "rfc3986/decode",
    "whatwg/form-parse",
    "whatwg/form-serialize",
    "whatwg/host",
    "sigv4/canonical-query",
    "rfc8187/decode",
    "whatwg/data-url",
];

/// One for each set of inputs that a request can hold.
const OVER_HTTP: [&str; 5] =
    ["http/path-param", "http/query-param", "http/static-file", "http/client-url", "http/client-param"];

#[test]
fn released_sweeps_are_frozen() {
    let mut current = Vec::new();
    let small = FRAMES.into_iter().chain(OVER_HTTP).map(|id| (id, Depth::Small));
    for (id, depth) in FRAMES.into_iter().map(|id| (id, Depth::Deep)).chain(small) {
        for sweep in sweeps(&Profile::named(id).unwrap(), depth).iter().filter(|sweep| sweep.frozen) {
            // The largest are products of lists that smaller ones cover in full.
            let indices = (0..sweep.len).step_by(if sweep.len > 50_000 { 101 } else { 1 });
            let digest = indices.fold(0, |digest, index| Value::Bytes(sweep.input(index)).digest(digest));
            current.push(format!("{id} {} {} {digest:016x}", sweep.name, sweep.len));
        }
    }
    let released: Vec<_> = include_str!("released-sweeps.txt").lines().collect();
    assert!(
        current == released,
        "add a new sweep's line to released-sweeps.txt, and change no other:\n{}\n",
        current.join("\n")
    );
}

#[test]
fn a_released_baseline_opens_whole_and_still_matches() {
    let path = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/baseline-v1.json"));
    let subject = pctcheck::subject!("rfc3986/decode-utf8", |x| {
        pct_codec::decode_utf8(&x.replace('+', " ")).map(String::from).map_err(drop)
    });
    pctcheck::testing::assert_conforms(&subject, Some(path));
}
