//! What each part of a URL, a query or a value decodes to, and what is likely to go wrong with it.

mod delimiters;
pub mod json;
mod layers;
pub mod log;
mod pitfalls;
mod spelling;
mod split;
pub mod tally;
pub mod target;
pub mod text;

use std::borrow::Cow;
use std::ops::Range;

use pct_codec::{encode_keeping_escapes, sets};
use schemars::JsonSchema;
use serde::Serialize;

use self::pitfalls::PITFALLS;
use self::split::Kind;
pub use self::split::Shape;
use crate::visible::quoted;

/// The longest URL or line, in bytes. Servers stop at a small fraction of it.
pub const LIMIT: usize = 1 << 20;
/// How many URLs deep, one inside another, faults are looked for.
const DEEPEST: usize = 3;

pub struct Explanation<'a> {
    pub input: &'a [u8],
    pub shape: Shape,
    pub parts: Vec<Part<'a>>,
    path: Range<usize>,
    /// How many URLs carry this one.
    depth: usize,
}

pub struct Part<'a> {
    pub kind: Kind,
    pub offset: usize,
    pub raw: &'a [u8],
    /// Decoded once. In a query `+` is a space, as it is to nearly every server.
    pub bytes: Cow<'a, [u8]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    /// Probably not what the sender meant.
    Warning,
    /// Correct, but worth knowing.
    Note,
}

#[derive(Serialize, JsonSchema)]
pub struct Remark {
    /// The pitfall's permanent name.
    pub id: &'static str,
    #[serde(skip)]
    pub level: Level,
    /// The index of its part.
    pub component: usize,
    /// For people; its wording may change.
    pub message: String,
}

impl<'a> Explanation<'a> {
    pub fn of(input: &'a [u8], shape: Shape) -> Self {
        let split = shape.split(input);
        let part = |(kind, span): (Kind, Range<usize>)| Part::new(kind, span.start, &input[span]);
        Self { input, shape, parts: split.parts.into_iter().map(part).collect(), path: split.path, depth: 0 }
    }

    /// In the order of the parts, and made as they are needed: a remark is far longer than its part.
    pub fn remarks(&self) -> impl Iterator<Item = Remark> {
        (0..self.parts.len()).flat_map(|component| self.remarks_on(component))
    }

    pub fn warnings(&self) -> impl Iterator<Item = Remark> {
        self.remarks().filter(|remark| remark.level == Level::Warning)
    }

    fn remarks_on(&self, component: usize) -> Vec<Remark> {
        let place = pitfalls::Place { parts: &self.parts, index: component };
        let mut remarks = Vec::from_iter(PITFALLS.iter().filter_map(|&(id, look)| {
            look(&place).map(|(level, message)| Remark { id, level, component, message })
        }));
        if self.depth < DEEPEST && layers::is_encoded_url(&place) {
            let inner = Explanation { depth: self.depth + 1, ..Explanation::of(&place.bytes, Shape::Url) };
            for warning in inner.warnings().filter(|it| !layers::USUAL_WHEN_CARRIED.contains(&it.id)) {
                if !remarks.iter().any(|own| own.id == warning.id && own.level == Level::Warning) {
                    let part = &inner.parts[warning.component];
                    let message = format!(
                        "This carries a URL, and the fault is in its {} {}. {}",
                        part.kind.words(),
                        quoted(part.raw),
                        warning.message
                    );
                    remarks.push(Remark { component, message, ..warning });
                }
            }
        }
        remarks
    }

    pub fn normal(&self) -> String {
        normal_form(self.input, &self.parts, self.path.clone())
    }
}

impl<'a> Part<'a> {
    fn new(kind: Kind, offset: usize, raw: &'a [u8]) -> Self {
        let mut part = Self { kind, offset, raw, bytes: pct_codec::decode(raw) };
        if part.is_in_query() && raw.contains(&b'+') {
            let bytes = part.bytes.to_mut();
            bytes.clear();
            pct_codec::form::decode_into(raw, bytes);
        }
        part
    }

    fn is_in_query(&self) -> bool {
        matches!(self.kind, Kind::QueryName | Kind::QueryValue)
    }

    /// The decoded bytes, such as `C3 A9`.
    pub fn hex(&self) -> String {
        let digit = |nibble: u8| char::from(b"0123456789ABCDEF"[usize::from(nibble)]);
        self.bytes.iter().flat_map(|byte| [' ', digit(byte >> 4), digit(byte & 15)]).skip(1).collect()
    }

    pub fn normal(&self) -> String {
        match self.kind {
            Kind::Scheme => normalize(self.raw).to_ascii_lowercase(),
            Kind::Host => self.ascii_host().unwrap_or_else(|| normalize(self.raw)),
            _ => normalize(self.raw),
        }
    }

    /// The name that is looked up in DNS, if this is a valid domain.
    fn ascii_host(&self) -> Option<String> {
        idna::domain_to_ascii_cow(&self.bytes, idna::AsciiDenyList::URL).ok().map(Cow::into_owned)
    }
}

/// Escapes what no URI can hold, then applies RFC 3986 §6.2.2.1 and §6.2.2.2.
fn normalize(raw: &[u8]) -> String {
    let legal = encode_keeping_escapes(raw, &sets::RFC6570_RESERVED);
    String::from_utf8_lossy(&pct_codec::normalize(&*legal)).into_owned()
}

fn normal_form(input: &[u8], parts: &[Part], path: Range<usize>) -> String {
    let mut normal = String::new();
    let mut done = 0;
    for part in parts.iter().filter(|part| matches!(part.kind, Kind::Scheme | Kind::Host)) {
        normal += &(normalize(&input[done..part.offset]) + &part.normal());
        done = part.offset + part.raw.len();
    }
    normal += &normalize(&input[done..path.start]);
    let mut normal_path = normalize(&input[path.clone()]).into_bytes();
    // The dot segments of a relative path mean something until it is resolved.
    if normal_path.starts_with(b"/") {
        normal_path = pct_codec::remove_dot_segments(&normal_path);
        // Without a host, two slashes would start one (RFC 3986 §3.3).
        if normal_path.starts_with(b"//") && !parts.iter().any(|part| part.kind == Kind::Host) {
            normal += "/.";
        }
    }
    normal + &String::from_utf8_lossy(&normal_path) + &normalize(&input[path.end..])
}
