//! How a library's own documentation adjusts its profile.

use serde::{Deserialize, Serialize};

use super::{Pattern, structure, url};
use crate::envelope::{Envelope, Setting};
use crate::token::{Class, Gap, Syntax};
use crate::value::pairs;

/// What a subject declares on top of its profile. Those up to `rejects_with` are enforced; the rest withhold inputs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// The characters whose escapes it decodes, although its profile keeps them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decodes: Option<Pattern>,
    /// What makes it reject an input, or a name or value that it is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejects: Option<Pattern>,
    /// The error classes that it rejects with. Any other is then a fault.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rejects_with: Vec<String>,
    /// Characters that mean something to it, raw or escaped.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub structure: String,
    /// The characters that it trims from the ends of an input, a name or a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trims: Option<Pattern>,
    /// The names that it ignores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignores: Option<Pattern>,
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Via {
    /// After the slash that starts the path.
    UrlPath,
    /// After the `?`.
    UrlQuery,
    /// After the `#`.
    UrlFragment,
    /// The input is a whole URL, and so is the answer. Each part is tried in turn.
    WholeUrl,
}

impl Via {
    /// Whether a URL parser would take some of `input` for itself (WHATWG URL §4.4).
    fn consumes(self, input: &[u8]) -> bool {
        let (own_delimiter, later_delimiters): (u8, &[u8]) = match self {
            Self::UrlPath => (b'/', b"?#\\"),
            Self::UrlQuery => (b'?', b"#"),
            Self::UrlFragment => (b'#', b""),
            Self::WholeUrl => {
                let Some((part, span)) = Envelope::WholeUrl.open(input) else { return false };
                let text = &input[span];
                return match part {
                    Setting::Path => Self::UrlPath.consumes(text),
                    Setting::Query => Self::UrlQuery.consumes(text),
                    Setting::Fragment => Self::UrlFragment.consumes(text),
                    _ => {
                        text.is_empty()
                            || text
                                .iter()
                                .any(|&byte| b"/?#\\@:[]".contains(&byte) || url::is_tab_or_newline(byte))
                    }
                };
            }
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
        let (keeps, escapes, leaves_escaped, decodes) = Default::default();
        Self { keeps, escapes, leaves_escaped, decodes, ..self.clone() }
    }

    /// Whether it promises to reject `input`.
    pub(super) fn promises_to_reject(&self, syntax: Syntax, input: &[u8]) -> bool {
        self.rejects.as_ref().is_some_and(|pattern| match syntax.separators {
            Some((pairs::AND, _)) => fields(syntax, input).flatten().any(|field| pattern.is_in(field)),
            _ => pattern.is_in(input),
        })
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
            || !self.structure.is_empty()
                && self.has_structure(
                    syntax,
                    &input[syntax.envelope.open(input).map_or(0..input.len(), |it| it.1)],
                )
            || self.trims.as_ref().is_some_and(|ends| has_at_an_end(ends, syntax, input))
            || self.ignores.as_ref().is_some_and(|names| has_a_name(names, syntax, input))
            || self.unique_names && repeats_a_name(syntax, input)
    }

    fn has_structure(&self, syntax: Syntax, input: &[u8]) -> bool {
        let holds = |text: &str| self.structure.chars().any(|c| text.contains(c));
        holds(&String::from_utf8_lossy(input))
            || syntax.escapes && holds(&pct_codec::decode_utf8_lossy(input))
    }
}

/// The name and the value of each pair. Any other input is one name.
fn fields(syntax: Syntax, input: &[u8]) -> Box<dyn Iterator<Item = [&[u8]; 2]> + '_> {
    let Some((and, equals)) = syntax.separators else {
        return Box::new([[&input[syntax.envelope.text_span(input)], &[]]].into_iter());
    };
    Box::new(structure::pieces(input, and, equals).map(|(name, value)| [name, value.unwrap_or_default()]))
}

fn has_at_an_end(characters: &Pattern, syntax: Syntax, input: &[u8]) -> bool {
    fields(syntax, input).flatten().any(|field| {
        let text = String::from_utf8_lossy(field);
        text.chars().next().into_iter().chain(text.chars().next_back()).any(|c| characters.takes(c))
    })
}

fn has_a_name(names: &Pattern, syntax: Syntax, input: &[u8]) -> bool {
    fields(syntax, input).any(|[name, _]| {
        let name = if syntax.escapes { pct_codec::form::decode(name) } else { String::from_utf8_lossy(name) };
        // A parser may drop a leading ?.
        names.is_all_of(&name)
            || name.strip_prefix('?').is_some_and(|name| syntax.escapes && names.is_all_of(name))
    })
}

fn repeats_a_name(syntax: Syntax, input: &[u8]) -> bool {
    let repeats =
        |input: &[u8]| syntax.tokens(input).iter().any(|token| token.class == Class::Gap(Gap::RepeatedName));
    // A leading ? may be dropped or kept.
    repeats(input) || input.starts_with(b"?") && repeats(&[b"&", input].concat())
}
