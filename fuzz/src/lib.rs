//! The bodies of the libFuzzer targets. Each takes a fuzzer's data and panics on a fault.

pub mod codec;
pub mod differential;
mod draw;
mod entry;
pub mod parsers;
#[cfg(test)]
mod replay;
pub mod round_trips;

// The codec's test oracle and the command's parsers are no library's API, so they are compiled in from source.
#[allow(dead_code)]
#[path = "../../crates/pctcheck-cli/src/config.rs"]
mod config;
#[allow(dead_code)]
#[path = "../../crates/pctcheck-cli/src/declaration/mod.rs"]
mod declaration;
#[allow(dead_code)]
#[path = "../../crates/pctcheck-cli/src/campaign/hosts.rs"]
mod hosts;
#[path = "../../crates/pct-codec/src/tests/oracle.rs"]
mod oracle;
#[allow(dead_code)]
#[path = "../../crates/pctcheck-cli/src/campaign/parcel.rs"]
mod parcel;

use pct_codec::{DecodeErrorKind, EncodeSet};
