//! The bodies of the libFuzzer targets. Each takes a fuzzer's data and panics on a fault.

pub mod codec;
pub mod differential;
mod draw;
mod entry;
pub mod parsers;
#[cfg(test)]
mod replay;
pub mod round_trips;

// The codec's test oracle is no part of its API, so it is compiled in from source.
#[path = "../../crates/pct-codec/src/tests/oracle.rs"]
mod oracle;

use pct_codec::{DecodeErrorKind, EncodeSet};
