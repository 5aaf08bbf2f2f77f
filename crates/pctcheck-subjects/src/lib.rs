//! Subjects: users' one-liners, and the built-in ones, which are the reference codec, third-party crates and
//! other languages' standard libraries.

mod bridge;
mod builtin;
mod cargo;
mod crates;
pub mod exports;
mod fingerprint;
mod http;
mod literals;
mod promise;
mod runtime;
mod runtimes;
mod source;
mod spec;
mod template;

use pctcheck::profile::{PROFILES, Role};
use pctcheck::value::Strings;
use pctcheck::{Profile, Subject};

pub use crate::runtime::{About, Runtime, Setting};
pub use crate::runtimes::{RUNTIMES, runtime};
pub use crate::spec::Spec;

/// What the names of the reference codec's subjects start with.
pub const REFERENCE: &str = "reference/";

/// Every built-in subject, in the order of reports. Nothing is started or built.
pub fn all() -> Vec<Subject> {
    references().chain(crates::subjects()).chain(builtin::subjects()).collect()
}

/// How to get the runtime of a built-in subject, if this machine lacks it.
pub fn missing_runtime(subject: &Subject) -> Option<String> {
    builtin::missing(&subject.name).map(String::from)
}

fn references() -> impl Iterator<Item = Subject> {
    PROFILES.iter().map(Profile::from).filter(|it| it.role() != Role::Property && it.hop().is_none()).map(
        |profile| {
            let mut subject =
                Subject::reference(format!("{REFERENCE}{}", profile.id()), profile, Strings::Bytes);
            subject.version = concat!("pct-codec ", env!("CARGO_PKG_VERSION")).into();
            subject
        },
    )
}
