//! Subjects: users' one-liners, and the built-in ones, which are the reference codec, third-party crates and
//! other languages' standard libraries.

mod crates;
mod literals;
mod one_liner;
mod promise;
mod runtime;
mod runtimes;
mod source;
mod spec;

use pctcheck::profile::{PROFILES, Role};
use pctcheck::value::Strings;
use pctcheck::{Error, Profile, Result, Subject};

use crate::runtime::Harness;
use crate::runtimes::RUNTIMES;
pub use crate::spec::Spec;

/// What the names of the reference codec's subjects start with.
pub const REFERENCE: &str = "reference/";

/// Every built-in subject, in the order of reports. Nothing is started or built.
pub fn all() -> Vec<Subject> {
    references()
        .chain(crates::subjects())
        .chain(RUNTIMES.iter().flat_map(|runtime| runtime.subjects()))
        .collect()
}

/// How to get the runtime of a built-in subject, if this machine lacks it.
pub fn missing_runtime(subject: &Subject) -> Option<String> {
    RUNTIMES.iter().find(|runtime| runtime.runs(subject))?.missing()
}

/// The source of the adapter for `language`, with one function that is called `name` and makes `call`.
pub fn adapter_source(language: &str, name: &str, call: &str) -> Result<String> {
    let mut runtimes = RUNTIMES.iter();
    match runtimes
        .find(|runtime| runtime.language.eq_ignore_ascii_case(language))
        .map(|runtime| &runtime.harness)
    {
        Some(Harness::Adapter(adapter)) => Ok(adapter.source([(name, call)].into_iter())),
        _ => Err(Error::new(format!("there is no adapter for `{language}`"))
            .hint("--node, --python and --rust need none; for other languages see the adapter protocol")),
    }
}

fn references() -> impl Iterator<Item = Subject> {
    PROFILES.iter().map(Profile::from).filter(|profile| profile.role() != Role::Property).map(|profile| {
        let mut subject = Subject::reference(format!("{REFERENCE}{}", profile.id()), profile, Strings::Bytes);
        subject.version = concat!("pct-codec ", env!("CARGO_PKG_VERSION")).into();
        subject
    })
}
