//! What all tests of the command share.

mod outcome;
mod process;
mod project;
#[path = "../../../pctcheck/tests/support/skip.rs"]
mod skip;

pub use self::outcome::{Outcome, assert_valid, schema, validate};
pub use self::process::*;
pub use self::project::*;
