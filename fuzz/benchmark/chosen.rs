//! The encoder and the decoder of one run of a target. At most one of them has a fault.

use std::sync::LazyLock;

use planted::{DECODERS, ENCODERS, Function};

/// The variable that names the faulty function.
pub const VARIABLE: &str = "PLANTED_FAULT";

pub static ENCODE: LazyLock<Function> = LazyLock::new(|| named(ENCODERS).unwrap_or(planted::encode));
pub static DECODE: LazyLock<Function> = LazyLock::new(|| named(DECODERS).unwrap_or(planted::decode));

fn named(functions: &[(&str, Function)]) -> Option<Function> {
    let name = std::env::var(VARIABLE).ok()?;
    functions.iter().find(|function| function.0 == name).map(|function| function.1)
}
