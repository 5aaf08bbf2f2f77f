//! The character map: what each encoder does with each ASCII character.

use pctcheck::profile::Role;
use pctcheck::{Result, Subject, Value};
use schemars::JsonSchema;
use serde::Serialize;

use super::probe::{Probe, Reply};
use super::{Asker, Group, grouped};

/// A character that is in none of the three lists was not asked.
#[derive(Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Map {
    pub keeps: String,
    pub escapes: String,
    pub others: Vec<Other>,
    pub lower_case_hex: bool,
}

/// A character that is neither kept nor escaped.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Other {
    pub input: char,
    pub actual: Value,
}

pub(super) fn measure(asker: &mut Asker, subjects: &[&Subject]) -> Vec<Group<Map>> {
    let encoders = subjects.iter().copied().filter(|subject| subject.profile.role() == Role::Encodes);
    grouped(asker.each(encoders, map))
}

/// Each character stands between two letters, where nothing takes it for a prefix or trims it.
fn map(probe: &mut Probe) -> Result<Map> {
    let letters = probe.ask(&["xy"])?;
    let letters = letters[0].answer().and_then(Value::data).unwrap_or_default();
    // Punctuation goes first, so that a subject that keeps crashing on controls has shown the rest.
    let ascii: Vec<_> = (b' '..0x80).chain(0..b' ').collect();
    let replies = probe.ask(&ascii.iter().map(|&byte| [b'x', byte, b'y']).collect::<Vec<_>>())?;
    let mut asked: Vec<_> = ascii.into_iter().zip(replies).collect();
    asked.sort_by_key(|(byte, _)| *byte);
    let mut map = Map::default();
    for (byte, reply) in asked {
        if let Reply::Answer(answer) = reply {
            map.record(byte, answer, letters);
        }
    }
    Ok(map)
}

impl Map {
    pub fn unasked(&self) -> impl Iterator<Item = u8> {
        let is_asked = |input: char| {
            self.keeps.contains(input)
                || self.escapes.contains(input)
                || self.others.iter().any(|other| other.input == input)
        };
        (0..0x80).filter(move |&byte| !is_asked(byte.into()))
    }

    fn record(&mut self, byte: u8, answer: Value, letters: &[u8]) {
        let input = char::from(byte);
        let insertions = answer.data().map_or(Vec::new(), |data| insertions(letters, data));
        let is_escape = |text: &&&[u8]| text.len() == 3 && pct_codec::escape_at(text, 0) == Some(byte);
        if insertions.contains(&&[byte][..]) {
            self.keeps.push(input);
        } else if let Some(escape) = insertions.iter().find(is_escape) {
            self.escapes.push(input);
            self.lower_case_hex |= escape.iter().any(u8::is_ascii_lowercase);
        } else {
            let inserted = insertions.first().map(|text| Value::Text(text.to_vec()));
            self.others.push(Other { input, actual: inserted.unwrap_or(answer) });
        }
    }
}

/// Each text whose insertion turns `short` into `long`.
fn insertions<'a>(short: &[u8], long: &'a [u8]) -> Vec<&'a [u8]> {
    (0..=short.len()).filter_map(|at| long.strip_prefix(&short[..at])?.strip_suffix(&short[at..])).collect()
}
