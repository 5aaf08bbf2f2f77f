//! The measurements, as tables.

use pctcheck::report::show;

use super::inert::{code, prose, table};
use crate::format::glance::{self, Glance};
use crate::measure::characters::Map;
use crate::measure::trips::{self, Trip};
use crate::measure::{Group, Measurements, decoders, is_reference};

pub fn render(measurements: &Measurements) -> String {
    interoperability(&measurements.interoperability)
        + &characters(&measurements.characters)
        + &decoders(&measurements.decoders)
        + &super::troubles("Not measured", &measurements.not_measured)
}

fn names(subjects: &[String]) -> String {
    subjects.iter().map(|name| code(name)).collect::<Vec<_>>().join(", ")
}

/// The groups that hold more than the reference, each with those other names.
fn of_others<T>(groups: &[Group<T>]) -> impl Iterator<Item = (String, &T)> {
    groups.iter().filter_map(|group| {
        let others: Vec<_> = group.subjects.iter().filter(|name| !is_reference(name)).cloned().collect();
        (!others.is_empty()).then(|| (names(&others), &group.behaviour))
    })
}

fn cell(glance: &Glance) -> String {
    if glance.kind == "value" { code(&glance.text) } else { prose(&glance.text) }
}

fn section(title: &str, introduction: &str, head: &[String], rows: Vec<Vec<String>>) -> String {
    if rows.is_empty() {
        String::new()
    } else {
        format!("## {title}\n\n{introduction}\n\n{}", table(head, rows))
    }
}

fn interoperability(trips: &trips::Table) -> String {
    let journey = |trip: &Trip| match trip {
        Trip::Survives => "survives".into(),
        Trip::Unknown => "unknown".into(),
        Trip::Corrupted { .. } => glance::steps(trip).iter().map(cell).collect::<Vec<_>>().join(" → "),
    };
    let rows = trips.decoders.iter().map(|group| {
        [names(&group.subjects)].into_iter().chain(group.behaviour.trips.iter().map(journey)).collect()
    });
    let label = |at: usize| format!("Encoders {}", at + 1);
    let head: Vec<_> =
        ["Into decoders".into()].into_iter().chain((0..trips.encoders.len()).map(label)).collect();
    let mut introduction = format!(
        "Each encoder's output for {} of ordinary text went into each decoder. A cell shows the smallest value \
         that does not come back: value → encoded → decoded.\n",
        show::count(trips.values, "value")
    );
    let keys = trips.encoders.iter().enumerate();
    introduction.extend(keys.map(|(at, group)| format!("\n- **{}:** {}", label(at), names(group))));
    section("Interoperability", &introduction, &head, rows.collect())
}

fn characters(groups: &[Group<Map>]) -> String {
    let row = |(names, map): (String, &Map)| {
        let others = map.others.iter().map(|other| {
            format!("{} → {}", code(&show::characters([other.input as u8])), cell(&Glance::of(&other.actual)))
        });
        let others: Vec<_> = others.chain(map.lower_case_hex.then(|| "lower-case hex".into())).collect();
        let marks = map.keeps.bytes().filter(|byte| !byte.is_ascii_alphanumeric());
        let escaped = map.escapes.bytes().filter(u8::is_ascii_alphanumeric);
        let lists = [("escapes", show::characters(escaped)), ("not asked:", show::characters(map.unasked()))];
        let lists = lists.iter().filter(|(_, list)| !list.is_empty());
        let others: Vec<_> =
            others.into_iter().chain(lists.map(|(label, list)| format!("{label} {}", code(list)))).collect();
        vec![names, code(&show::characters(marks)), others.join(", ")]
    };
    section(
        "Character map",
        "What each encoder does with each ASCII character between two letters. Letters and digits are kept, \
         and all else is escaped, unless the row says otherwise.",
        &["Encoders", "Also keeps", "Otherwise"].map(String::from),
        of_others(groups).map(row).collect(),
    )
}

fn decoders(decoders: &decoders::Table) -> String {
    let inputs = decoders.inputs.iter().map(|question| code(question.input));
    let head: Vec<_> = ["Decoders".into()].into_iter().chain(inputs).collect();
    let rows = of_others(&decoders.groups).map(|(names, answers)| {
        [names].into_iter().chain(glance::answers(decoders.inputs, answers).iter().map(cell)).collect()
    });
    section("Decoders", "What each decoder returns for the input at the top.", &head, rows.collect())
}
