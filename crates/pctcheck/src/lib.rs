//! Checks a percent-encoding function against RFC 3986, WHATWG URL or ECMAScript, and names each
//! cause of wrong answers once, with its smallest input and the clause that it breaks.
//!
//! In a crate's tests, [`assert_conforms!`] is all that is needed. The `pctcheck` command is built on
//! [`check()`].

// Each module imports only those above it, which `tests/layers.rs` holds. The hidden ones are public for the
// `pctcheck` command and for the macros, and may change in any release.

// Values, and what they are made of.
mod error;

mod language;

#[doc(hidden)]
pub mod os;

pub mod value;

mod json_layout;

#[doc(hidden)]
pub mod files;

mod stored_value;

mod alphabet;

mod envelope;

mod token;

mod frame;

// What is right, and what is asked.
pub mod profile;

pub mod vectors;

#[doc(hidden)]
pub mod inputs;

// Asking a function.
pub mod subject;

mod finding;

#[doc(hidden)]
pub mod examiner;

mod digest;

// Explaining its answers.
mod outline;

mod shrink;

mod model;

mod fit;

mod triage;

mod choices;

// Whole runs.
#[doc(hidden)]
pub mod runner;

mod growth;

pub mod report;

pub mod baseline;

mod nearest;

mod check;

mod one_input;

#[doc(hidden)]
pub mod identify;

#[doc(hidden)]
pub mod fuzzing;

#[doc(hidden)]
pub mod testing;

#[doc(hidden)]
pub mod fuzz_target;

pub use check::{Options, check, default_jobs};
pub use error::{Error, Result};
pub use inputs::Depth;
pub use language::{Language, Languages};
pub use one_input::check_input;
pub use profile::{Contract, Level, Profile, Verdict};
pub use report::Report;
pub use subject::Subject;
pub use triage::named_causes;
pub use value::Value;
