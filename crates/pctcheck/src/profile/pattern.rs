//! A regular expression in a contract.

use std::fmt;
use std::str::FromStr;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// A regular expression, in the syntax of the `regex-lite` crate.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct Pattern {
    anywhere: Regex,
    whole: Regex,
}

impl Pattern {
    pub(super) fn is_in(&self, text: &[u8]) -> bool {
        self.anywhere.is_match(&String::from_utf8_lossy(text))
    }

    pub(super) fn is_all_of(&self, text: &str) -> bool {
        self.whole.is_match(text)
    }

    pub(super) fn takes(&self, c: char) -> bool {
        self.is_all_of(c.encode_utf8(&mut [0; 4]))
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(source: &str) -> Result<Self, String> {
        let compile = |text: &str| {
            Regex::new(text).map_err(|error| format!("`{source}` is no regular expression: {error}"))
        };
        Ok(Self { anywhere: compile(source)?, whole: compile(&format!("^(?:{source})$"))? })
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        source.parse()
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.to_string()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.anywhere.fmt(f)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.anywhere.as_str() == other.anywhere.as_str()
    }
}

impl Eq for Pattern {}
