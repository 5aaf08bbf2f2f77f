//! Every pitfall that `explain` knows. A new one is one entry here and its function.

use super::split::Kind;
use super::{Level, Part, delimiters, layers, spelling};

/// A check's level and sentence, if it has something to say.
pub type Found = Option<(Level, String)>;

/// A check takes time in proportion to its part and that part's neighbours, so the whole is linear.
type Check = fn(&Place) -> Found;

pub const PITFALLS: &[(&str, Check)] = &[
    ("cut-by-hash", delimiters::cut_by_hash),
    ("cut-by-ampersand", delimiters::cut_by_ampersand),
    ("second-question-mark", delimiters::second_question_mark),
    ("html-entity", delimiters::html_entity),
    ("plus", delimiters::plus),
    ("encoded-slash", delimiters::encoded_slash),
    ("encoded-delimiters", delimiters::encoded_delimiters),
    ("raw-delimiter", delimiters::raw_delimiter),
    ("double-encoding", layers::double_encoding),
    ("nested-url", layers::nested_url),
    ("dot-segment", layers::dot_segment),
    ("hidden-control", layers::hidden_control),
    ("malformed-escape", spelling::malformed_escape),
    ("latin-1", spelling::latin1),
    ("invalid-utf8", spelling::invalid_utf8),
    ("mojibake", spelling::mojibake),
    ("replacement-character", spelling::replacement_character),
    ("invisible-character", spelling::invisible_character),
    ("raw-character", spelling::raw_character),
    ("lower-case-escape", spelling::lower_case_escape),
    ("needless-escape", spelling::needless_escape),
    ("punycode", spelling::punycode),
    ("invalid-host", spelling::invalid_host),
];

/// A part among the others.
pub struct Place<'a> {
    pub parts: &'a [Part<'a>],
    pub index: usize,
}

impl Place<'_> {
    pub fn previous(&self) -> Option<&Part<'_>> {
        self.parts[..self.index].last()
    }

    pub fn has_value(&self) -> bool {
        self.parts.get(self.index + 1).is_some_and(|next| next.kind == Kind::QueryValue)
    }

    pub fn has_scheme(&self, scheme: &str) -> bool {
        self.parts[0].kind == Kind::Scheme && self.parts[0].raw.eq_ignore_ascii_case(scheme.as_bytes())
    }

    /// Each valid escape of the part as written, with its byte.
    pub fn escapes(&self) -> impl Iterator<Item = (&[u8], u8)> {
        escapes(self.raw).map(|(at, byte)| (&self.raw[at..at + 3], byte))
    }
}

impl<'a> std::ops::Deref for Place<'a> {
    type Target = Part<'a>;

    fn deref(&self) -> &Part<'a> {
        &self.parts[self.index]
    }
}

/// The position and the byte of each valid escape.
pub fn escapes(text: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    memchr::memchr_iter(b'%', text).filter_map(|at| Some((at, pct_codec::escape_at(text, at)?)))
}

pub fn warning(message: impl Into<String>) -> Found {
    Some((Level::Warning, message.into()))
}

pub fn note(message: impl Into<String>) -> Found {
    Some((Level::Note, message.into()))
}
