//! An explanation as JSON.

use std::borrow::Cow;

use pctcheck::Value;
use pctcheck::files::Version;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::split::Kind;
use super::{Explanation, Level, Part, Remark, Shape};

/// What pctcheck explain prints
#[derive(Serialize, JsonSchema)]
pub struct Document<'a> {
    version: Version,
    input: Value,
    /// What the input was taken for.
    kind: Shape,
    /// The input's normal form under RFC 3986 §6.2.2.
    normal: String,
    #[schemars(with = "Vec<Component>")]
    components: Lazy<'a, Component<'a>>,
    /// What is probably not as the sender meant.
    #[schemars(with = "Vec<Remark>")]
    warnings: Lazy<'a, Remark>,
    /// What is correct but worth knowing.
    #[schemars(with = "Vec<Remark>")]
    notes: Lazy<'a, Remark>,
}

#[derive(Serialize, JsonSchema)]
struct Component<'a> {
    kind: Kind,
    /// Where it starts in the input, in bytes from 0.
    offset: usize,
    raw: Value,
    /// Decoded once, with + as a space in a query, such as `C3 A9`.
    bytes: String,
    /// Those bytes as UTF-8, with U+FFFD for what is invalid.
    characters: Cow<'a, str>,
    normal: String,
}

/// A list whose items are made as they are written.
struct Lazy<'a, T>(&'a Explanation<'a>, fn(&'a Explanation<'a>) -> Box<dyn Iterator<Item = T> + 'a>);

impl<T: Serialize> Serialize for Lazy<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1(self.0))
    }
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

impl<'a> Document<'a> {
    pub fn of(explanation: &'a Explanation<'a>) -> Self {
        Self {
            version: Version,
            input: Value::Bytes(explanation.input.into()),
            kind: explanation.shape,
            normal: explanation.normal(),
            components: Lazy(explanation, |it| Box::new(it.parts.iter().map(component))),
            warnings: Lazy(explanation, |it| Box::new(it.warnings())),
            notes: Lazy(explanation, |it| Box::new(it.remarks().filter(|it| it.level == Level::Note))),
        }
    }
}
