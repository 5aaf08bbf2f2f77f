//! Each finding against a crate, confirmed by a direct call to that crate.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use pct_str::PctStr;
use pctcheck::inputs::Depth;
use pctcheck::value::IntoValue;
use pctcheck::{Options, Subject, Value};
use pctcheck_subjects::{REFERENCE, all};
use url::{Url, quirks};

fn crate_subjects() -> impl Iterator<Item = Subject> {
    all().into_iter().filter(|subject| subject.is_in_process() && !subject.name.starts_with(REFERENCE))
}

fn url_pathname(input: &str) -> String {
    let mut url = Url::parse("https://example.test/").unwrap();
    quirks::set_pathname(&mut url, input);
    url.path().into()
}

fn pct_str_decode(input: &str) -> String {
    PctStr::new(input).unwrap().decode()
}

/// WHATWG URL §4.4 removes tabs and newlines before the path start state takes the first slash.
#[test]
fn url_doubles_a_leading_slash_that_follows_a_tab_or_newline() {
    assert_eq!(url_pathname("/a"), "/a");
    for input in ["\t/a", "\n/a", "\r/a", "\t\\a"] {
        assert_eq!(url_pathname(input), "//a");
    }
}

/// RFC 3986 §2.5 takes UTF-8 from RFC 3629, whose §3 forbids reading C0 80 as U+0000.
#[test]
fn pct_str_decodes_overlong_utf8() {
    assert_eq!(pct_str_decode("%C0%80"), "\0");
    assert_eq!(pct_str_decode("%C0%AE%C0%AE%C0%AF"), "../");
    assert!(PctStr::new("%FF").is_err(), "it means to refuse invalid UTF-8");
}

#[cfg(feature = "ada")]
fn ada_parse(input: &str) -> Value {
    let params = ada_url::UrlSearchParams::parse(input).unwrap();
    Value::pairs(params.entries().map(|(name, value)| (name.as_bytes(), value.as_bytes())))
}

/// WHATWG URL §5.1 ends with a UTF-8 decode, which gives U+FFFD. The crate returns a `&str` that is not UTF-8.
#[cfg(feature = "ada")]
#[test]
fn ada_url_passes_invalid_utf8_on() {
    assert_eq!(ada_parse("k=%80"), Value::pairs([(*b"k", [0x80])]));
}

type DirectCall = fn(&str) -> Value;

const CONFIRMED: &[(&str, DirectCall)] = &[
    ("url/set_pathname", |input| url_pathname(input).into_value()),
    ("pct-str/decode", |input| pct_str_decode(input).into_value()),
    #[cfg(feature = "ada")]
    ("ada-url/UrlSearchParams.parse", ada_parse),
];

#[test]
fn every_finding_is_what_a_direct_call_gives() {
    let mut accused = BTreeSet::new();
    for subject in crate_subjects() {
        let options = Options { depth: Depth::Quick, jobs: 1, ..Options::default() };
        let report = pctcheck::check(&subject, options).unwrap();
        for example in report.findings.iter().flat_map(|finding| finding.examples()) {
            let confirmed = CONFIRMED.iter().find(|(name, _)| *name == subject.name);
            let (name, call) =
                confirmed.unwrap_or_else(|| panic!("{}: unconfirmed {example:?}", subject.name));
            let input = str::from_utf8(example.input.data().unwrap()).unwrap();
            assert_eq!(call(input), example.actual, "{name} on {input:?}");
            accused.insert(*name);
        }
    }
    assert_eq!(accused, CONFIRMED.iter().map(|(name, _)| *name).collect());
}

#[test]
fn versions_are_those_that_cargo_resolved() {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let lock = folders.map(|folder| folder.join("Cargo.lock")).find(|path| path.is_file()).unwrap();
    let lock: toml::Table = fs::read_to_string(lock).unwrap().parse().unwrap();
    let packages = lock["package"].as_array().unwrap();
    let mut crates = HashSet::new();
    for subject in crate_subjects() {
        let (name, _) = subject.name.split_once('/').unwrap();
        let resolved = |package: &toml::Value| {
            package["name"].as_str() == Some(name) && package["version"].as_str() == Some(&subject.version)
        };
        assert!(packages.iter().any(resolved), "{name} {}", subject.version);
        crates.insert(name.to_owned());
    }
    assert_eq!(crates.len(), if cfg!(feature = "ada") { 11 } else { 10 });
}

#[test]
fn names_are_unique_and_need_no_quoting() {
    let mut names = HashSet::new();
    for subject in all() {
        let plain = |c: char| c.is_ascii_alphanumeric() || "/-_.".contains(c);
        assert!(subject.name.chars().all(plain), "{}", subject.name);
        assert!(names.insert(subject.name.to_lowercase()), "{}", subject.name);
    }
}
