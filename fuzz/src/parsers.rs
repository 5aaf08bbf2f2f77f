//! No file, adapter's reply or answer makes pctcheck panic. The first byte picks the parser.

use std::path::Path;

use pctcheck::baseline::Baseline;
use pctcheck::report::show;
use pctcheck::value::Strings;
use pctcheck::{Value, Verdict, files, vectors};
use pctcheck_parsers::config::Config;

use crate::draw::{ALL_PROFILES, Draw};

/// The target.
pub fn run(data: &[u8]) {
    let Some((parser, data)) = data.split_first() else { return };
    let (path, text) = (Path::new("file"), &*String::from_utf8_lossy(data));
    match parser {
        b'v' => _ = vectors::parse(path, text),
        b'b' => baseline(path, text),
        b'c' => config(path, text),
        b'h' => hosts(path, text),
        b'p' => parcel(path, text),
        b'j' => value(text),
        b'r' => reply(data),
        b'a' => answers(data),
        _ => {}
    }
}

fn baseline(path: &Path, text: &str) {
    let Ok(baseline) = Baseline::parse(path, text) else { return };
    let written = files::to_json(&baseline, 6);
    assert_eq!(files::to_json(&Baseline::parse(path, &written).unwrap(), 6), written);
}

fn config(path: &Path, text: &str) {
    let Ok(config) = Config::parse(path, text) else { return };
    // Declaring a subject starts nothing.
    config.subjects.iter().for_each(|declared| _ = config.subject(declared, None));
}

fn hosts(path: &Path, text: &str) {
    for host in pctcheck_parsers::hosts::parse(path, text).unwrap_or_default() {
        let inert = |byte: u8| byte.is_ascii_alphanumeric() || b" -._@:=".contains(&byte);
        assert!((host.options + &host.name).bytes().all(inert) && !host.name.starts_with('-'));
    }
}

fn parcel(path: &Path, text: &str) {
    let Ok(parcel) = pctcheck_parsers::parcel::Parcel::parse(path, text) else { return };
    for name in parcel.findings.keys().chain(parcel.corpus.keys()) {
        assert_eq!(Path::new(name).file_name(), Some(name.as_ref()));
    }
}

fn value(text: &str) {
    let Ok(value) = serde_json::from_str::<Value>(text) else { return };
    assert_eq!(serde_json::from_str::<Value>(&files::to_json(&value, 1)).unwrap(), value);
    assert!(!show::value(&value).contains(char::is_control));
}

/// An adapter's output, and the verdicts on the answers in it.
fn reply(data: &[u8]) {
    let mut draw = Draw::new(data);
    let (profile, count) = (draw.one_of(&ALL_PROFILES), draw.byte() % 4);
    let input = profile.frame().value(b"a%41");
    for answer in pctcheck::subject::parse_reply(draw.rest(), count.into()).unwrap_or_default() {
        judge(profile, &input, Strings::Utf8, answer);
    }
}

/// Verdicts on the canonical answer and on near misses, which go deepest into a profile's rules.
fn answers(data: &[u8]) {
    let mut draw = Draw::new(data);
    let profile = draw.one_of(&ALL_PROFILES);
    let strings = *draw.one_of(&[Strings::Utf8, Strings::Bytes, Strings::Utf16, Strings::CodePoints]);
    let (at, removed, inserted) = (usize::from(draw.byte()), usize::from(draw.byte() % 4), draw.byte());
    let input = draw.input_in(profile.frame(), strings);
    if !profile.covers(&input, strings) {
        return;
    }
    let canonical = profile.answer(&input, strings);
    if profile.role() != pctcheck::profile::Role::Property {
        let verdict = judge(profile, &input, strings, canonical.clone());
        assert!(
            verdict <= Verdict::Allowed,
            "{} faults its own answer to {}",
            profile.id(),
            input.escape_ascii()
        );
    }
    let mut edited = canonical.data().unwrap_or(&input).to_vec();
    let at = at % (edited.len() + 1);
    edited.splice(at..edited.len().min(at + removed), (inserted != 0).then_some(inserted));
    let pairs = Value::pairs([(&edited[..at], &edited[at..])]);
    let list = Value::List(vec![Value::Text(edited.clone())]);
    for answer in [pairs, list, Value::Text(edited), Value::Bytes(input.clone()), Value::Null] {
        judge(profile, &input, strings, answer);
    }
}

fn judge(profile: &pctcheck::Profile, input: &[u8], strings: Strings, mut answer: Value) -> Verdict {
    profile.settle(&mut answer);
    let (expected, actual) = profile.sides(input, strings, &answer);
    show::diff(&expected, &actual);
    profile.judge(input, strings, &answer)
}
