//! The source text that a one-liner reaches.

use std::fs;
use std::path::Path;

use pctcheck::{Profile, Value};

use crate::Spec;
use crate::runtimes::rust;

/// An input with this in it goes to the tracer, and not to the function.
const TO_THE_TRACER: &str = "pctcheck-trace";
/// The size of an answer is bounded by that of its input, and source text takes room.
const PADDING: usize = 1 << 16;
/// Texts that take a codec through its usual branches. The first must do if another kills it.
const SAMPLES: &[&str] = &["x", "a b+/%41é", "%C3%A9", "%", "%FF", "", "k=v&k=x"];
/// How much of a crate's source is read.
const MOST_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct Code {
    /// The functions that ran.
    pub ran: Vec<String>,
    /// The files that have them.
    pub files: Vec<String>,
}

pub fn of_node(spec: &Spec, profile: &Profile) -> Option<Code> {
    let setup = format!("{}\n;const pctcheckTrace = {}", spec.setup, include_str!("trace.js"));
    let call =
        format!("`${{x}}`.includes('{TO_THE_TRACER}') ? pctcheckTrace() : (\n{}\n)", spec.expression());
    traced(&Spec { setup, code: call, ..spec.clone() }, profile)
}

pub fn of_python(spec: &Spec, profile: &Profile) -> Option<Code> {
    let setup = format!("{}\nexec({:?}, pctcheck_tracer := {{}})", spec.setup, include_str!("trace.py"));
    let call = format!(
        "pctcheck_tracer['trace']() if '{TO_THE_TRACER}' in repr(x) else (\n{}\n)",
        spec.expression()
    );
    traced(&Spec { setup, code: call, ..spec.clone() }, profile)
}

/// Runs a one-liner whose tracer starts at its first call, and at its second gives the code that has run since.
fn traced(spec: &Spec, profile: &Profile) -> Option<Code> {
    let subject = spec.subject(None, profile.clone()).ok()?;
    let input = |text: &str| profile.frame().value(text.as_bytes());
    [SAMPLES, &SAMPLES[..1]].into_iter().find_map(|samples| {
        let mut samples = Vec::from_iter(samples.iter().map(|text| input(text)));
        samples.retain(|input| !profile.withholds(input));
        // The first round loads what is loaded lazily, which says nothing about the function.
        let [start, stop] =
            [0, PADDING].map(|padding| vec![input(&(TO_THE_TRACER.to_owned() + &"x".repeat(padding)))]);
        let mut last = Value::Null;
        subject
            .start()
            .ok()?
            .call(&[&samples[..], &start, &samples, &stop].concat(), &mut |answer| last = answer)
            .ok()?;
        let texts = |list: &Value| {
            let texts = list.items()?.iter().filter_map(Value::data);
            Some(texts.map(|text| String::from_utf8_lossy(text).into_owned()).collect())
        };
        let [ran, files] = last.items()? else { return None };
        Some(Code { ran: texts(ran)?, files: texts(files)? })
    })
}

/// What ran is not known here, so the files that name what the expression calls stand for it.
pub fn of_rust(spec: &Spec, profile: &Profile) -> Option<Code> {
    let mut sources = Vec::new();
    for folder in rust::package(spec, profile.takes()).ok()?.source_folders().ok()? {
        read_sources(&folder, &mut sources);
    }
    let names = Vec::from_iter(
        spec.expression().split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| name.len() > 1),
    );
    let is_called = |source: &String| names.iter().any(|name| source.contains(&format!("fn {name}")));
    let (ran, files) = sources.into_iter().partition(is_called);
    Some(Code { ran, files })
}

fn read_sources(folder: &Path, sources: &mut Vec<String>) {
    let mut entries = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten());
    entries.sort_by_key(fs::DirEntry::path);
    for entry in entries
        .iter()
        .filter(|entry| !["tests", "tests.rs", "target"].iter().any(|name| entry.file_name() == *name))
    {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            read_sources(&path, sources);
        } else if path.extension().is_some_and(|it| it == "rs")
            && sources.iter().map(String::len).sum::<usize>() < MOST_BYTES
        {
            let source = fs::read_to_string(&path).unwrap_or_default();
            sources.extend(source.split("#[cfg(test)]\nmod tests {").next().map(String::from));
        }
    }
}
