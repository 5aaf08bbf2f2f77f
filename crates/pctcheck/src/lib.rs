//! Checks a percent-encoding function against RFC 3986, WHATWG URL or ECMAScript, and names each
//! cause of wrong answers once, with its smallest input and the clause that it breaks.
//!
//! In a crate's tests, [`assert_conforms!`] is all that is needed. The `pctcheck` command is built on
//! [`check()`].

mod alphabet;
pub mod baseline;
mod check;
mod choices;
mod digest;
mod error;
pub mod examiner;
pub mod files;
mod finding;
mod fit;
mod frame;
pub mod fuzz_target;
pub mod identify;
pub mod inputs;
mod language;
mod model;
mod one_input;
#[doc(hidden)]
pub mod os;
mod outline;
pub mod profile;
pub mod report;
pub mod runner;
mod shrink;
pub mod subject;
pub mod testing;
mod token;
pub mod triage;
pub mod value;
pub mod vectors;

pub use check::{Options, check, check_running, default_jobs};
pub use error::{Error, Result};
pub use language::Language;
pub use one_input::check_input;
pub use profile::{Contract, Level, Profile, Verdict};
pub use report::Report;
pub use subject::Subject;
pub use value::Value;
