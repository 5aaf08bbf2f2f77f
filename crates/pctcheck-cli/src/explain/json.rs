//! An explanation as JSON. Its schema is `schemas/explain.json`.

use std::borrow::Cow;

use pctcheck::Value;
use pctcheck::files::{FORMAT_VERSION, to_json};
use serde::Serialize;

use super::split::Kind;
use super::{Explanation, Level, Part, Remark, Shape};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    input: Value,
    kind: Shape,
    normal: &'a str,
    components: Vec<Component<'a>>,
    warnings: Vec<&'a Remark>,
    notes: Vec<&'a Remark>,
}

#[derive(Serialize)]
struct Component<'a> {
    kind: Kind,
    offset: usize,
    raw: Value,
    bytes: String,
    characters: Cow<'a, str>,
    normal: String,
}

fn component<'a>(part: &'a Part) -> Component<'a> {
    Component {
        kind: part.kind,
        offset: part.offset,
        raw: Value::Bytes(part.raw.into()),
        bytes: part.hex(),
        characters: String::from_utf8_lossy(&part.bytes),
        normal: part.normal(),
    }
}

pub fn render(input: &[u8], explanation: &Explanation) -> String {
    let (warnings, notes) = explanation.remarks.iter().partition(|remark| remark.level == Level::Warning);
    let document = Document {
        version: FORMAT_VERSION,
        input: Value::Bytes(input.into()),
        kind: explanation.shape,
        normal: &explanation.normal,
        components: explanation.parts.iter().map(component).collect(),
        warnings,
        notes,
    };
    to_json(&document, 2)
}
