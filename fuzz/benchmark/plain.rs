//! The target that an author would write without pctcheck: raw bytes, one crate against another.
#![cfg_attr(fuzzing, no_main)]

// From source, because linking the library would give libFuzzer more counters to scan and slow this target.
mod chosen;
#[path = "../src/entry.rs"]
mod entry;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, percent_encode};

const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

fn run(data: &[u8]) {
    assert_eq!(chosen::ENCODE(data), percent_encode(data, UNRESERVED).to_string().as_bytes());
    assert_eq!(chosen::DECODE(data), percent_decode(data).collect::<Vec<_>>());
}

target!(run);
