//! Checking a Rust function from a `#[test]`.

use std::path::Path;

use crate::baseline::Baseline;
use crate::report::text::Text;
use crate::{Level, Options, Result, Subject, check};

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

fn failure(subject: &Subject, path: Option<&Path>) -> Result<Option<String>> {
    // Tests run side by side, and may share one file.
    static FILES: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let updating = std::env::var_os(UPDATE_VARIABLE).is_some_and(|value| !value.is_empty() && value != "0");
    let advice = format!("`{UPDATE_VARIABLE}=1 cargo test` writes the baseline");
    let load = |path| {
        Baseline::load(path, updating)
            .map_err(|error| if path.exists() { error } else { error.hint(&advice) })
    };
    let baseline = path.map(load).transpose()?.unwrap_or_default();
    // Under its test's name, an entry survives edits of the closure.
    let mut subject = subject.clone();
    let test = std::thread::current().name().filter(|name| *name != "main").map(String::from);
    let unnamed = test.is_none();
    subject.name = test.unwrap_or(subject.name);
    let entry = baseline.entry(&subject.name, subject.profile.id(), unnamed);
    let mut report = check(&subject, Options { baseline: entry, ..Options::default() })?;
    if let Some(path) = path.filter(|_| updating) {
        let _alone = FILES.lock();
        let mut baseline = load(path)?;
        baseline.accept(&mut report, unnamed);
        baseline.save(path)?;
    }
    let mut text = Text::new(false);
    text.report(&report);
    let advice = if path.is_some() { format!("To accept this, {advice}.\n") } else { String::new() };
    Ok(report.fails(Level::Should).then(|| text.finish() + &advice))
}
