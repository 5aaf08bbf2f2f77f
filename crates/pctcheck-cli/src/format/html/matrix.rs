//! The matrix: a row for each library and a column for each profile.

use pctcheck::profile::{Definition, PROFILES};
use serde::Serialize;

use super::subjects::Card;

#[derive(Serialize)]
pub struct Matrix<'a> {
    columns: Vec<Column>,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Column {
    /// The part of the profile's id before the slash.
    family: &'static str,
    name: &'static str,
    about: &'static str,
    /// How many columns its family has, if it is the first of them.
    span: usize,
    family_size: usize,
}

#[derive(Serialize)]
struct Row<'a> {
    library: &'a str,
    language: &'a str,
    /// The releases that were checked, without the library's name.
    versions: Vec<&'a str>,
    /// For each column, the places of its subjects in the page's list.
    cells: Vec<Vec<usize>>,
}

/// A subject's library is the part of its name before the first slash.
fn library<'a>(card: &Card<'a>) -> (&'a str, &'a str) {
    let name = &*card.report.subject;
    (
        name.split_once('/').filter(|(library, _)| is_name(library)).map_or(name, |it| it.0),
        &card.report.language,
    )
}

/// A subject that is named after its code may have a slash anywhere.
fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_.@".contains(c))
}

fn halves(profile: &Definition) -> (&'static str, &'static str) {
    profile.id.split_once('/').unwrap_or(("", profile.id))
}

pub fn of<'a>(cards: &[Card<'a>]) -> Matrix<'a> {
    let under = |profile: &'static Definition| {
        cards.iter().enumerate().filter(move |(_, card)| card.report.profile == profile.id)
    };
    let mut profiles: Vec<_> = PROFILES.iter().filter(|profile| under(profile).next().is_some()).collect();
    profiles.sort_by_key(|profile| PROFILES.iter().position(|first| halves(first).0 == halves(profile).0));

    let mut rows: Vec<Row<'a>> = Vec::new();
    for card in cards {
        let key = library(card);
        if rows.iter().all(|row| (row.library, row.language) != key) {
            let cell =
                |profile| under(profile).filter(|(_, it)| library(it) == key).map(|(at, _)| at).collect();
            let cells = profiles.iter().copied().map(cell).collect();
            let mut versions = Vec::new();
            for version in cards.iter().filter(|it| library(it) == key).map(|it| &*it.report.subject_version)
            {
                let version = version.strip_prefix(&format!("{} ", key.0)).unwrap_or(version);
                versions.extend(Some(version).filter(|version| !versions.contains(version)));
            }
            rows.push(Row { library: key.0, language: key.1, versions, cells });
        }
    }
    let columns = profiles.chunk_by(|a, b| halves(a).0 == halves(b).0).flat_map(|alike| {
        alike.iter().enumerate().map(|(at, profile)| {
            let (family, name) = halves(profile);
            let span = if at == 0 { alike.len() } else { 0 };
            Column { family, name, about: profile.about, span, family_size: alike.len() }
        })
    });
    Matrix { columns: columns.collect(), rows }
}
