//! How a library's own documentation adjusts its profile.

use serde::{Deserialize, Serialize};

use super::url;
use crate::token::{Class, Gap, Syntax};

/// What a subject declares on top of its profile. The first four are enforced; the rest withhold inputs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Contract {
    /// ASCII characters that it leaves raw.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub keeps: String,
    /// ASCII characters that it escapes.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub escapes: String,
    /// ASCII characters whose escapes it does not decode.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub leaves_escaped: String,
    /// The error classes that it rejects with. Any other is then a fault.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rejects_with: Vec<String>,
    /// Characters that mean something to it, raw or escaped.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub structure: String,
    /// Its longest input, in bytes of UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
    /// Its largest number of pairs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_pairs: Option<usize>,
    /// Whether it works on a map with one value for each name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unique_names: bool,
    /// The part of a whole URL in which the input reaches it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<Via>,
}

/// The part of a whole URL that carries the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Via {
    /// After the slash that starts the path.
    UrlPath,
    /// After the `?`.
    UrlQuery,
    /// After the `#`.
    UrlFragment,
}

impl Via {
    /// Whether a URL parser would take some of `input` for itself (WHATWG URL §4.4).
    fn consumes(self, input: &[u8]) -> bool {
        let (own_delimiter, later_delimiters): (u8, &[u8]) = match self {
            Self::UrlPath => (b'/', b"?#\\"),
            Self::UrlQuery => (b'?', b"#"),
            Self::UrlFragment => (b'#', b""),
        };
        input.first() == Some(&own_delimiter)
            || input.last().is_some_and(|&byte| byte <= b' ')
            || input.iter().any(|byte| later_delimiters.contains(byte) || url::is_tab_or_newline(*byte))
            || self == Self::UrlPath
                && input.split(|&byte| byte == b'/').any(|segment| url::dots(segment).is_some())
    }
}

impl Contract {
    /// The part that holds under any profile: what the subject takes, and what it rejects with.
    pub fn input_limits(&self) -> Self {
        Self { keeps: String::new(), escapes: String::new(), leaves_escaped: String::new(), ..self.clone() }
    }

    /// Whether `rejects-with` names this class, whole or by one of its parts.
    pub(crate) fn declares_error(&self, class: &str) -> bool {
        let names = || class.split([' ', '[', ']', '.', ':']).chain([class]);
        self.rejects_with.iter().any(|declared| names().any(|name| name == declared))
    }

    /// Whether `input` is outside what the subject takes.
    pub(super) fn withholds(&self, syntax: Syntax, input: &[u8]) -> bool {
        self.max_length.is_some_and(|max| input.len() > max)
            || self.max_pairs.is_some_and(|max| syntax.pair_count(input) > max)
            || self.via.is_some_and(|via| via.consumes(input))
            || !self.structure.is_empty() && self.has_structure(syntax, input)
            || self.unique_names && repeats_a_name(syntax, input)
    }

    fn has_structure(&self, syntax: Syntax, input: &[u8]) -> bool {
        let holds = |text: &str| self.structure.chars().any(|c| text.contains(c));
        holds(&String::from_utf8_lossy(input))
            || syntax.escapes && holds(&pct_codec::decode_utf8_lossy(input))
    }
}

fn repeats_a_name(syntax: Syntax, input: &[u8]) -> bool {
    let repeats =
        |input: &[u8]| syntax.tokens(input).iter().any(|token| token.class == Class::Gap(Gap::RepeatedName));
    // A leading ? may be dropped or kept.
    repeats(input) || input.starts_with(b"?") && repeats(&[b"&", input].concat())
}
