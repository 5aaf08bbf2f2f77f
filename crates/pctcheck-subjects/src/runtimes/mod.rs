//! Every runtime. A new one is a file here and an entry below; a new subject is a line in its file.

mod node;
mod python;

use crate::runtime::Runtime;

/// In the order of reports.
pub static RUNTIMES: &[&Runtime] = &[&node::RUNTIME, &python::RUNTIME];
