//! The registry of runtimes. A new one is a file here and a line below, with its adapter in `adapters/`.

mod browser;
mod c;
mod csharp;
mod exec;
mod go;
mod java;
pub mod node;
mod perl;
mod php;
mod python;
mod ruby;
pub mod rust;
mod serve;

use pctcheck::{Error, Result};

use crate::Runtime;

/// In the order of help and of reports.
pub static RUNTIMES: &[&dyn Runtime] = &[
    &node::Node,
    &python::Python,
    &rust::Rust,
    &go::Go,
    &java::Java,
    &ruby::Ruby,
    &php::Php,
    &csharp::CSharp,
    &c::C,
    &perl::Perl,
    &browser::Browser,
    &exec::Exec,
    &serve::Serve,
];

/// The runtime with this key, or with another name of its language, in any letter case.
pub fn runtime(name: &str) -> Result<&'static dyn Runtime> {
    let name = &*name.to_lowercase();
    let by_key = RUNTIMES.iter().find(|it| it.about().key == name);
    let by_language =
        || RUNTIMES.iter().find(|it| it.about().language.is_some_and(|it| it.names.contains(&name)));
    let unknown = || Error::unknown("language", name, RUNTIMES.iter().map(|it| it.about().key));
    by_key.or_else(by_language).copied().ok_or_else(unknown)
}
