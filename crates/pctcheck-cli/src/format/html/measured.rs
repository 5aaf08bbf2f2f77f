//! The measurements, as the page shows them.

use std::collections::HashSet;

use pctcheck::Value;
use pctcheck::report::show;
use serde::Serialize;

use super::subjects::Card;
use crate::format::glance::{self, Glance};
use crate::measure::characters::Map;
use crate::measure::decoders::Question;
use crate::measure::trips::Trip;
use crate::measure::{Measurements, is_reference};

#[derive(Serialize)]
pub struct Measured<'a> {
    values: String,
    encoder_groups: Vec<Vec<Member<'a>>>,
    trips: Vec<Row<'a, Journey>>,
    characters: Vec<String>,
    encoders: Vec<Row<'a, Glance>>,
    questions: &'a [Question],
    decoders: Vec<Row<'a, Glance>>,
}

#[derive(Serialize)]
struct Row<'a, T> {
    members: Vec<Member<'a>>,
    lower_case_hex: bool,
    cells: Vec<T>,
}

#[derive(Serialize)]
struct Member<'a> {
    name: &'a str,
    is_reference: bool,
    /// The id of its card. A stand-in has none.
    id: Option<&'a str>,
}

#[derive(Serialize)]
struct Journey {
    outcome: &'static str,
    steps: Vec<Glance>,
}

pub fn of<'a>(measurements: &'a Measurements, cards: &'a [Card<'a>]) -> Measured<'a> {
    let Measurements { characters, decoders, interoperability, .. } = measurements;
    let members = |names| members(names, cards);
    let columns = columns(&characters.iter().map(|group| &group.behaviour).collect::<Vec<_>>());
    let trips = interoperability.decoders.iter().map(|group| Row {
        members: members(&group.subjects),
        lower_case_hex: false,
        cells: group.behaviour.trips.iter().map(journey).collect(),
    });
    let encoders = characters.iter().map(|group| Row {
        members: members(&group.subjects),
        lower_case_hex: group.behaviour.lower_case_hex,
        cells: columns.iter().map(|column| fate(&group.behaviour, column[0])).collect(),
    });
    let answers = decoders.groups.iter().map(|group| Row {
        members: members(&group.subjects),
        lower_case_hex: false,
        cells: glance::answers(decoders.inputs, &group.behaviour),
    });
    Measured {
        values: show::count(interoperability.values, "value"),
        encoder_groups: interoperability.encoders.iter().map(|names| members(names)).collect(),
        trips: trips.collect(),
        characters: columns.iter().map(|column| show::characters(column.iter().copied())).collect(),
        encoders: encoders.collect(),
        questions: decoders.inputs,
        decoders: answers.collect(),
    }
}

/// A long group shows only its first names, so it leads with one for each language, and with the languages'
/// own libraries, which most readers know.
fn members<'a>(names: &'a [String], cards: &'a [Card<'a>]) -> Vec<Member<'a>> {
    let mut seen = HashSet::new();
    let ranked = names.iter().map(|name| {
        let card = cards.iter().find(|card| card.report.subject == *name);
        let language = card.map_or("", |card| &card.report.language);
        let is_reference = is_reference(name);
        let rank = (is_reference, is_reference || !seen.insert(language), !name.starts_with(language));
        (rank, Member { name, is_reference, id: card.map(|card| &*card.id) })
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, member)| member).collect()
}

fn journey(trip: &Trip) -> Journey {
    let outcome = match trip {
        Trip::Survives => "survives",
        Trip::Corrupted { .. } => "corrupted",
        Trip::Unknown => "unknown",
    };
    Journey { outcome, steps: glance::steps(trip) }
}

/// All of ASCII, punctuation first. Letters, digits and controls share a column where every encoder agrees.
fn columns(maps: &[&Map]) -> Vec<Vec<u8>> {
    let is_mark = |byte: &u8| *byte == b' ' || byte.is_ascii_punctuation();
    let rest = (0..0x80).filter(u8::is_ascii_alphanumeric).chain((0..0x80).filter(u8::is_ascii_control));
    let rest: Vec<_> = rest.collect();
    let alike = |&a: &u8, &b: &u8| a + 1 == b && maps.iter().all(|map| fate(map, a) == fate(map, b));
    (0..0x80).filter(is_mark).map(|byte| vec![byte]).chain(rest.chunk_by(alike).map(Vec::from)).collect()
}

fn fate(map: &Map, byte: u8) -> Glance {
    let character = char::from(byte);
    let plain = |kind| Glance { kind, text: String::new() };
    match map.others.iter().find(|other| other.input == character).map(|other| &other.actual) {
        Some(Value::Text(text)) if text.is_empty() => plain("dropped"),
        Some(other) => Glance::of(other),
        None if map.keeps.contains(character) => plain("kept"),
        None if map.escapes.contains(character) => plain("escaped"),
        None => plain("unasked"),
    }
}
