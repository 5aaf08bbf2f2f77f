//! What stands around the text under test: the rest of a URL, a charset, or a media type.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The ending of every input of `whatwg/host`.
pub const HOST_SUFFIX: &str = ".test";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Envelope {
    None,
    Host,
    WholeUrl,
    /// `charset'language'` (RFC 8187 §3.2.1).
    ExtValue,
    /// The media type of a `data:` URL, and its comma.
    DataUrl,
}

/// What an envelope says of the text in it. Baselines store these names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Setting {
    Path,
    Query,
    Fragment,
    Userinfo,
    Utf8,
    Utf8InLowerCase,
    Utf8WithLanguage,
    Latin1,
    PlainData,
    Base64,
    /// The word has capitals, or spaces around it.
    LooseBase64,
}

const URL_PARTS: [Setting; 4] = [Setting::Path, Setting::Query, Setting::Fragment, Setting::Userinfo];

impl Setting {
    /// The setting of which it is one spelling.
    pub fn broadly(self) -> Self {
        match self {
            Self::Utf8InLowerCase | Self::Utf8WithLanguage => Self::Utf8,
            Self::LooseBase64 => Self::Base64,
            other => other,
        }
    }

    /// As the end of a sentence.
    pub fn words(self) -> &'static str {
        match self {
            Self::Path => "in the path",
            Self::Query => "in the query",
            Self::Fragment => "in the fragment",
            Self::Userinfo => "in the userinfo",
            Self::Utf8 => "under UTF-8",
            Self::Utf8InLowerCase => "under utf-8 in lower case",
            Self::Utf8WithLanguage => "after a language tag",
            Self::LooseBase64 => "where the word base64 has capitals or spaces",
            Self::Latin1 => "under ISO-8859-1",
            Self::PlainData => "without base64",
            Self::Base64 => "in base64",
        }
    }
}

impl Envelope {
    /// What pctcheck itself puts before and after a text. The first is the usual way.
    pub fn wrappings(self) -> &'static [[&'static str; 2]] {
        match self {
            Self::None => &[["", ""]],
            Self::Host => &[["", HOST_SUFFIX]],
            Self::WholeUrl => &[
                ["https://example.test/", ""],
                ["https://example.test/?", ""],
                ["https://example.test/#", ""],
                ["https://", "@example.test/"],
            ],
            Self::ExtValue => &[["UTF-8''", ""], ["ISO-8859-1''", ""], ["utf-8''", ""], ["UTF-8'en-GB'", ""]],
            Self::DataUrl => &[[",", ""], [";base64,", ""], ["text/plain;charset=UTF-8,", ""]],
        }
    }

    /// Whether its inputs have a [`Setting`].
    pub fn has_settings(self) -> bool {
        self.wrappings().len() > 1
    }

    /// `text` in the wrapping with this `number`.
    pub fn wrap(self, number: usize, text: &[u8]) -> Vec<u8> {
        let [head, tail] = self.wrappings()[number];
        [head.as_bytes(), text, tail.as_bytes()].concat()
    }

    /// The setting of `input` and the place of its text, unless it has no such envelope.
    pub fn open(self, input: &[u8]) -> Option<(Setting, Range<usize>)> {
        match self {
            Self::None | Self::Host => None,
            // The path's head starts those of the query and the fragment.
            Self::WholeUrl => [1, 2, 0, 3].into_iter().find_map(|number| {
                let [head, tail] = self.wrappings()[number].map(str::as_bytes);
                let text = input.strip_prefix(head)?.strip_suffix(tail)?;
                Some((URL_PARTS[number], head.len()..head.len() + text.len()))
            }),
            Self::ExtValue => {
                let mut parts = input.splitn(3, |&byte| byte == b'\'');
                let (charset, language, text) = (parts.next()?, parts.next()?, parts.next()?);
                let setting = match &charset.to_ascii_uppercase()[..] {
                    b"UTF-8" if !language.is_empty() => Setting::Utf8WithLanguage,
                    b"UTF-8" if charset == b"UTF-8" => Setting::Utf8,
                    b"UTF-8" => Setting::Utf8InLowerCase,
                    b"ISO-8859-1" => Setting::Latin1,
                    _ => return None,
                };
                let is_tag = language.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-');
                is_tag.then_some((setting, input.len() - text.len()..input.len()))
            }
            Self::DataUrl => {
                let comma = input.iter().position(|&byte| byte == b',')?;
                // A URL parser would read these, and that is no matter of percent-encoding.
                let media_type = str::from_utf8(&input[..comma]).ok().filter(|it| {
                    !it.starts_with('/') && !it.contains(|c: char| c == '#' || c.is_ascii_control())
                })?;
                let setting = match media_type.rsplit_once(';') {
                    Some((_, "base64")) => Setting::Base64,
                    Some((_, last)) if last.trim_matches(' ').eq_ignore_ascii_case("base64") => {
                        Setting::LooseBase64
                    }
                    _ => Setting::PlainData,
                };
                Some((setting, comma + 1..input.len()))
            }
        }
    }

    /// The place of the text in `input`, or all of it.
    pub fn text_span(self, input: &[u8]) -> Range<usize> {
        match self {
            Self::Host => 0..input.strip_suffix(HOST_SUFFIX.as_bytes()).unwrap_or(input).len(),
            _ => self.open(input).map_or(0..input.len(), |(_, span)| span),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Envelope::{DataUrl, ExtValue, WholeUrl};

    #[test]
    fn each_spelling_of_an_envelope_is_a_setting_of_its_own() {
        for (envelope, input, words) in [
            (WholeUrl, "https://example.test/?x", "in the query"),
            (ExtValue, "UTF-8''x", "under UTF-8"),
            (ExtValue, "utf-8''x", "under utf-8 in lower case"),
            (ExtValue, "UTF-8'en-GB'x", "after a language tag"),
            (DataUrl, ";base64,x", "in base64"),
            (DataUrl, "; Base64,x", "where the word base64 has capitals or spaces"),
        ] {
            let (setting, span) = envelope.open(input.as_bytes()).unwrap();
            assert_eq!((setting.words(), &input[span]), (words, "x"));
        }
    }
}
