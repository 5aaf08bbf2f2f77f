//! Interoperability: whether a value survives the trip through one subject's encoder and another's decoder.

use std::collections::{HashMap, HashSet};

use pctcheck::profile::Role;
use pctcheck::{Subject, Value};
use schemars::JsonSchema;
use serde::Serialize;

use super::probe::{Reply, canonical};
use super::{Asker, Group, decoders, grouped, is_reference};

/// Sent besides each printable ASCII character, and each two of those that are no letter or digit.
const FURTHER_VALUES: &[&str] = &[
    "é", "ß", "€", "中", "😀", "\n", "\t", "\r\n", "a b", "a+b", "%20", "%2B", "%41", "100%", "a=b&c",
    "%u0041",
];

/// Who stands in where a run has no decoder or no encoder of its own.
const STAND_INS: [&str; 4] = [
    "reference/ecma/encodeURIComponent",
    "reference/whatwg/form-encode",
    "reference/ecma/decodeURIComponent",
    "reference/whatwg/form-decode",
];

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Interoperability")]
pub struct Table {
    /// How many values were sent.
    pub values: usize,
    /// The columns: groups of encoders.
    pub encoders: Vec<Vec<String>>,
    pub decoders: Vec<Group<Row>>,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Row {
    /// One for each group of encoders.
    pub trips: Vec<Trip>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Trip {
    Survives,
    /// The smallest value that does not come back. Nothing is `decoded` where the encoder gave no text.
    Corrupted {
        input: Value,
        encoded: Value,
        decoded: Option<Value>,
    },
    /// One of the two crashed or hung too often, or their contracts let no value through.
    Unknown,
}

/// Ordinary well-formed text, shortest first.
fn values() -> Vec<String> {
    let marks = || (' '..='~').filter(|c| !c.is_alphanumeric());
    let twos = marks().flat_map(|first| marks().map(move |second| format!("{first}{second}")));
    let further = FURTHER_VALUES.iter().map(|&value| value.into());
    let mut values: Vec<_> = (' '..='~').map(String::from).chain(further).chain(twos).collect();
    values.sort_by_key(|value| value.chars().count());
    values
}

/// Whether its profile is meant for one value: it escapes every `%`, and a delimiter of paths or queries.
fn encodes_values(subject: &Subject) -> bool {
    let escapes = |value, escape: &str| canonical(&subject.profile, value) == Some(escape.into());
    subject.profile.role() == Role::Encodes
        && escapes("%41", "%2541")
        && (escapes("/", "%2F") || escapes("&", "%26"))
}

fn decodes_values(subject: &Subject) -> bool {
    decoders::is_decoder(subject) && canonical(&subject.profile, "%2F%26").is_some_and(|it| it == b"/&")
}

pub(super) fn measure(asker: &mut Asker, subjects: &[&Subject]) -> Table {
    let own = |fits: fn(&Subject) -> bool| -> Vec<&Subject> {
        subjects.iter().copied().filter(|subject| !is_reference(&subject.name) && fits(subject)).collect()
    };
    let (mut encoders, mut decoders) = (own(encodes_values), own(decodes_values));
    let builtin = pctcheck_subjects::all();
    let stand_ins = builtin.iter().filter(|subject| STAND_INS.contains(&&*subject.name));
    match (encoders.is_empty(), decoders.is_empty()) {
        (true, false) => encoders.extend(stand_ins.filter(|subject| encodes_values(subject))),
        (false, true) => decoders.extend(stand_ins.filter(|subject| decodes_values(subject))),
        _ => {}
    }

    let values = values();
    let encoders = grouped(asker.each(encoders, |probe| probe.ask(&values)));
    // Every decoder gets each text that any encoder wrote, once, those of the smallest values first.
    let mut seen = HashSet::new();
    let written = |at: usize| encoders.iter().filter_map(move |group| group.behaviour[at].answer()?.data());
    let texts: Vec<_> = (0..values.len()).flat_map(written).filter(|text| seen.insert(*text)).collect();
    let rows = grouped(asker.each(decoders, |probe| {
        let decoded: HashMap<_, _> = texts.iter().copied().zip(probe.ask(&texts)?).collect();
        Ok(encoders.iter().map(|group| trip(&values, &group.behaviour, &decoded)).collect::<Vec<_>>())
    }));

    // Encoders that write different text share a column if it fares alike with every decoder.
    let column = |at: usize| rows.iter().map(|row| row.behaviour[at].clone()).collect::<Vec<_>>();
    let columns = grouped(encoders.into_iter().enumerate().map(|(at, group)| (group.subjects, column(at))));
    let decoders = rows.into_iter().enumerate().map(|(at, row)| Group {
        subjects: row.subjects,
        behaviour: Row { trips: columns.iter().map(|column| column.behaviour[at].clone()).collect() },
    });
    let decoders = decoders.collect();
    Table { values: values.len(), decoders, encoders: columns.into_iter().map(|it| it.subjects).collect() }
}

fn trip(values: &[String], encoded: &[Reply], decoded: &HashMap<&[u8], Reply>) -> Trip {
    let mut outcome = Trip::Unknown;
    for (value, encoded) in values.iter().zip(encoded) {
        let text = encoded.answer().and_then(Value::data);
        let (encoded, decoded) = match (encoded, text.map(|text| &decoded[text])) {
            (Reply::Unasked, _) | (_, Some(Reply::Unasked)) => return Trip::Unknown,
            (Reply::Withheld, _) | (_, Some(Reply::Withheld)) => continue,
            (Reply::Answer(encoded), decoded) => (encoded, decoded.and_then(Reply::answer)),
        };
        if decoded.and_then(Value::data) != Some(value.as_bytes()) {
            let input = Value::Text(value.clone().into());
            return Trip::Corrupted { input, encoded: encoded.clone(), decoded: decoded.cloned() };
        }
        outcome = Trip::Survives;
    }
    outcome
}
