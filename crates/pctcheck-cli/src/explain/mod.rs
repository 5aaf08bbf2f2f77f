//! What each part of a URL, a query or a value decodes to, and what is likely to go wrong with it.

mod delimiters;
pub mod json;
mod layers;
mod pitfalls;
mod spelling;
mod split;
pub mod text;

use std::borrow::Cow;

use pct_codec::{encode_keeping_escapes, sets};
use serde::Serialize;

use self::pitfalls::PITFALLS;
use self::split::Kind;
pub use self::split::Shape;

pub struct Explanation<'a> {
    pub shape: Shape,
    pub normal: String,
    pub parts: Vec<Part<'a>>,
    /// In the order of the parts.
    pub remarks: Vec<Remark>,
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

#[derive(Serialize)]
pub struct Remark {
    pub id: &'static str,
    #[serde(skip)]
    pub level: Level,
    /// The index of its part.
    pub component: usize,
    pub message: String,
}

pub fn explain(input: &[u8], shape: Shape) -> Explanation<'_> {
    let split = shape.split(input);
    let part = |(kind, span): (Kind, std::ops::Range<usize>)| Part::new(kind, span.start, &input[span]);
    let parts: Vec<_> = split.parts.into_iter().map(part).collect();
    let mut remarks = Vec::new();
    for component in 0..parts.len() {
        let place = pitfalls::Place { parts: &parts, index: component };
        remarks.extend(PITFALLS.iter().filter_map(|&(id, look)| {
            look(&place).map(|(level, message)| Remark { id, level, component, message })
        }));
    }
    Explanation { shape, normal: normal_form(input, &parts, split.path), parts, remarks }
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
        self.bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ")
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

fn normal_form(input: &[u8], parts: &[Part], path: std::ops::Range<usize>) -> String {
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
