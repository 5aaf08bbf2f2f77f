//! Cutting the input into parts before anything is decoded, as RFC 3986 Appendix B does. A URL parser
//! would repair, reject or re-encode the very text that is to be explained.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

/// Schemes whose URLs have no `//`. Any other word before a colon is more likely data.
const OPAQUE_SCHEMES: [&str; 8] = ["blob", "data", "geo", "magnet", "mailto", "sms", "tel", "urn"];

/// What the whole input is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Url,
    Query,
    Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Scheme,
    Username,
    Password,
    Host,
    Port,
    PathSegment,
    QueryName,
    QueryValue,
    Fragment,
    /// The whole input, taken as one value.
    Value,
}

impl Kind {
    pub fn words(self) -> &'static str {
        match self {
            Self::Scheme => "scheme",
            Self::Username => "username",
            Self::Password => "password",
            Self::Host => "host",
            Self::Port => "port",
            Self::PathSegment => "path segment",
            Self::QueryName => "query name",
            Self::QueryValue => "query value",
            Self::Fragment => "fragment",
            Self::Value => "value",
        }
    }
}

pub struct Split {
    pub parts: Vec<(Kind, Range<usize>)>,
    pub path: Range<usize>,
}

/// The length of the scheme that `text` starts with, if it plainly has one.
pub fn scheme_len(text: &[u8]) -> Option<usize> {
    let len = text.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte))?;
    let (name, rest) = text.split_at(len);
    let is_opaque = OPAQUE_SCHEMES.iter().any(|scheme| name.eq_ignore_ascii_case(scheme.as_bytes()));
    let is_scheme = rest.starts_with(b"://") || is_opaque && rest.starts_with(b":");
    (is_scheme && text[0].is_ascii_alphabetic()).then_some(len)
}

impl Shape {
    pub fn guess(text: &[u8]) -> Self {
        let first_delimiter = text.iter().position(|byte| b"?=&# ".contains(byte)).unwrap_or(text.len());
        let (head, rest) = text.split_at(first_delimiter);
        let first_segment = head.split(|&byte| byte == b'/').next().unwrap_or_default();
        let starts_with_host_or_dots = first_segment.contains(&b'.') && first_segment.len() < head.len();
        let is_padding =
            rest.len() <= 2 && rest.iter().all(|&byte| byte == b'=') && text.len().is_multiple_of(4);
        match rest {
            _ if scheme_len(text).is_some() || text.starts_with(b"/") || starts_with_host_or_dots => {
                Self::Url
            }
            [b'?', _, ..] if head.is_empty() => Self::Query,
            [b'?', ..] if rest.contains(&b'=') => Self::Url,
            [b'=' | b'&', ..] if rest.contains(&b'=') && !is_padding => Self::Query,
            _ => Self::Value,
        }
    }

    pub fn split(self, text: &[u8]) -> Split {
        let mut cutter = Cutter { text, parts: Vec::new() };
        if self == Self::Value {
            return Split { parts: vec![(Kind::Value, 0..text.len())], path: 0..0 };
        }
        let (rest, fragment) = cutter.at_first(b'#', 0..text.len());
        let (path, query) = if self == Self::Url {
            let (rest, query) = cutter.at_first(b'?', rest);
            (cutter.up_to_query(rest.end), query)
        } else {
            (0..0, Some(text.starts_with(b"?").into()..rest.end))
        };
        for pair in query.into_iter().flat_map(|query| pieces(text, b'&', query)) {
            let (name, value) = cutter.at_first(b'=', pair);
            cutter.add(Kind::QueryName, name);
            cutter.add(Kind::QueryValue, value);
        }
        cutter.add(Kind::Fragment, fragment);
        Split { parts: cutter.parts, path }
    }
}

/// The stretches of `span` between separators, without the empty ones.
fn pieces(text: &[u8], separator: u8, span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut next = span.start;
    text[span].split(move |&byte| byte == separator).filter_map(move |piece| {
        let start = next;
        next += piece.len() + 1;
        (!piece.is_empty()).then_some(start..start + piece.len())
    })
}

type Halves = (Range<usize>, Option<Range<usize>>);

fn halves(span: Range<usize>, offset: Option<usize>) -> Halves {
    match offset.map(|offset| span.start + offset) {
        Some(at) => (span.start..at, Some(at + 1..span.end)),
        None => (span, None),
    }
}

struct Cutter<'a> {
    text: &'a [u8],
    parts: Vec<(Kind, Range<usize>)>,
}

impl Cutter<'_> {
    fn add(&mut self, kind: Kind, span: impl Into<Option<Range<usize>>>) {
        self.parts.extend(span.into().map(|span| (kind, span)));
    }

    fn at_first(&self, delimiter: u8, span: Range<usize>) -> Halves {
        halves(span.clone(), memchr::memchr(delimiter, &self.text[span]))
    }

    /// Adds the scheme, the authority and the path, which stop at `end`, and returns the path.
    fn up_to_query(&mut self, end: usize) -> Range<usize> {
        let scheme = scheme_len(&self.text[..end]);
        self.add(Kind::Scheme, scheme.map(|len| 0..len));
        let mut start = scheme.map_or(0, |len| len + 1);
        if self.text[start..end].starts_with(b"//") {
            let (authority, _) = self.at_first(b'/', start + 2..end);
            start = authority.end;
            self.authority(authority);
        }
        pieces(self.text, b'/', start..end).for_each(|segment| self.add(Kind::PathSegment, segment));
        start..end
    }

    fn authority(&mut self, mut span: Range<usize>) {
        if let (userinfo, Some(rest)) = halves(span.clone(), memchr::memrchr(b'@', &self.text[span.clone()]))
        {
            let (username, password) = self.at_first(b':', userinfo);
            self.add(Kind::Username, username);
            self.add(Kind::Password, password);
            span = rest;
        }
        let text = &self.text[span.clone()];
        let (host, port) = halves(span, memchr::memrchr2(b':', b']', text).filter(|&at| text[at] == b':'));
        self.add(Kind::Host, host);
        self.add(Kind::Port, port);
    }
}
