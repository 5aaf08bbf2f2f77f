//! The same two functions under `pctcheck::fuzz!`.
#![cfg_attr(fuzzing, no_main)]

mod chosen;
#[path = "../src/entry.rs"]
mod entry;

fn run(data: &[u8]) {
    pctcheck::fuzz!(data, "rfc3986/unreserved", |x: &[u8]| chosen::ENCODE(x));
    pctcheck::fuzz!(data, "whatwg/percent-decode", |x: &[u8]| chosen::DECODE(x));
}

target!(run);
