//! The same two functions under `pctcheck::fuzz!`.
#![cfg_attr(fuzzing, no_main)]

#[path = "../src/entry.rs"]
mod entry;
mod faults;

fn run(data: &[u8]) {
    pctcheck::fuzz!(data, "rfc3986/unreserved", |x: &[u8]| (faults::CHOSEN.encode)(x));
    pctcheck::fuzz!(data, "whatwg/percent-decode", |x: &[u8]| (faults::CHOSEN.decode)(x));
}

target!(run);
