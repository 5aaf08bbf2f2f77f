//! Checking a Rust function from a `#[test]`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::baseline::Baseline;
use crate::report::text::Text;
use crate::{Level, Options, Result, Subject, check, files};

/// The variable that makes a test write its baseline instead of comparing with it.
pub const UPDATE_VARIABLE: &str = "PCTCHECK_UPDATE_BASELINE";

/// Checks a closure against a profile, and panics with the report if it has a new finding.
///
/// The closure takes a `&str`, or as its annotation says `&[u8]` or `&[(&str, &str)]`. The profile is
/// an id or a [`Profile`](crate::Profile) with a contract. A baseline's path is relative to the crate,
/// and `PCTCHECK_UPDATE_BASELINE=1 cargo test` writes it.
///
/// ```
/// pctcheck::assert_conforms!("rfc3986/unreserved", |x| pct_codec::encode(x, &pct_codec::sets::UNRESERVED));
/// ```
#[macro_export]
macro_rules! assert_conforms {
    ($profile:expr, |$x:ident $(: $type:ty)?| $body:expr $(, baseline = $path:expr)? $(,)?) => {{
        let baseline = None$(.or(Some(::std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join($path))))?;
        let baseline: Option<::std::path::PathBuf> = baseline;
        $crate::testing::assert_conforms(&$crate::subject!($profile, |$x $(: $type)?| $body), baseline.as_deref())
    }};
}

/// Makes a [`Subject`] of a profile and a closure, which are as for [`assert_conforms!`].
#[macro_export]
macro_rules! subject {
    ($profile:expr, |$x:ident| $body:expr) => {
        $crate::subject!($profile, |$x: &str| $body)
    };
    ($profile:expr, |$x:ident: $type:ty| $body:expr) => {
        <$type as $crate::testing::Argument>::subject(
            stringify!($body),
            $crate::testing::IntoProfile::into_profile($profile),
            move |$x: $type| $crate::answer!($body),
        )
    };
}

/// What a closure under test can take.
#[doc(hidden)]
pub trait Argument {
    type Borrowed<'a>;
    fn subject(
        name: &str,
        profile: crate::Profile,
        function: impl for<'a> Fn(Self::Borrowed<'a>) -> crate::Value + Send + Sync + 'static,
    ) -> Subject;
}

macro_rules! arguments {
    ($($type:ty, $borrowed:ty => $constructor:ident;)*) => {$(
        impl Argument for $type {
            type Borrowed<'a> = $borrowed;
            fn subject(
                name: &str,
                profile: crate::Profile,
                function: impl for<'a> Fn(Self::Borrowed<'a>) -> crate::Value + Send + Sync + 'static,
            ) -> Subject {
                Subject::$constructor(name, profile, move |x| function(x))
            }
        }
    )*};
}

arguments! {
    &str, &'a str => text;
    &[u8], &'a [u8] => bytes;
    &[(&str, &str)], &'a [(&'a str, &'a str)] => pairs;
}

/// A profile, or its id.
#[doc(hidden)]
pub trait IntoProfile {
    fn into_profile(self) -> crate::Profile;
}

impl IntoProfile for crate::Profile {
    fn into_profile(self) -> Self {
        self
    }
}

impl IntoProfile for &str {
    #[track_caller]
    fn into_profile(self) -> crate::Profile {
        crate::Profile::named(self).unwrap_or_else(|error| panic!("{error}"))
    }
}

/// Checks `subject`, and panics with the report if it has a finding or a change that `baseline` does not hold.
#[track_caller]
pub fn assert_conforms(subject: &Subject, baseline: Option<&Path>) {
    match failure(subject, baseline) {
        Ok(None) => {}
        Ok(Some(report)) => panic!("\n{report}"),
        Err(error) => panic!("{error}"),
    }
}

/// The name of this call's entry, and whether that is only its code.
///
/// Under its test's name, an entry survives edits of the closure. A test's later calls with the same profile
/// and file are numbered.
fn entry_name(subject: &Subject, path: Option<&Path>) -> (String, bool) {
    thread_local!(static CALLS: RefCell<HashMap<(Option<PathBuf>, &'static str), usize>> = RefCell::default());
    let key = (path.map(Into::into), subject.profile.id());
    let number =
        CALLS.with_borrow_mut(|calls| *calls.entry(key).and_modify(|count| *count += 1).or_insert(1));
    let test = std::thread::current().name().filter(|name| *name != "main").map(String::from);
    match (test, number) {
        (Some(test), 1) => (test, false),
        (None, 1) => (subject.name.clone(), true),
        (test, _) => (format!("{} #{number}", test.as_ref().unwrap_or(&subject.name)), false),
    }
}

fn failure(subject: &Subject, path: Option<&Path>) -> Result<Option<String>> {
    let is_set = std::env::var_os(UPDATE_VARIABLE).is_some_and(|value| !value.is_empty() && value != "0");
    let updating = is_set && path.is_some();
    let advice = format!("`{UPDATE_VARIABLE}=1 cargo test` writes the baseline");
    let load = |path| {
        Baseline::load(path, updating)
            .map_err(|error| if files::is_present(path) { error } else { error.hint(&advice) })
    };
    let baseline = path.map(load).transpose()?.unwrap_or_default();
    let (name, unnamed) = entry_name(subject, path);
    let mut subject = subject.clone();
    subject.name = name;
    let entry = baseline.entry(&subject.name, subject.profile.id(), unnamed);
    let mut report = check(&subject, Options { baseline: entry, updating, ..Options::default() })?;
    match path {
        Some(path) if updating && report.incomplete.is_none() => {
            Baseline::update(path, |baseline| baseline.accept(&mut report, entry, "a test"))?;
        }
        Some(_) if !updating && entry.is_none() => report.note_missing_entry(),
        _ => {}
    }
    let mut text = Text::new(false);
    text.report(&report);
    let can_accept = path.is_some() && report.incomplete.is_none();
    let advice = if can_accept { format!("To accept this, {advice}.\n") } else { String::new() };
    Ok((report.fails(Level::Should) || report.incomplete.is_some()).then(|| text.finish() + &advice))
}
