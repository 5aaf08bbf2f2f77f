//! What a minimal input is made of, and what to call that.

use std::collections::BTreeSet;

use pct_codec::sets::rfc3986::QUERY;

use crate::alphabet::RESERVED_NAMES;
use crate::profile::{Profile, Role};
use crate::token::{Class, Family, Flaw, Gap, Script, Tail, Token, significant};
use crate::value::Strings;

pub struct Outline {
    /// The classes of its tokens, without letters, digits and separators.
    pub classes: Vec<Class>,
    /// The letters and digits that padding cannot stand in for.
    pub letters: Vec<u8>,
    /// Whether it fails only at some length.
    pub is_long: bool,
    pub pairs: usize,
    /// Whether it has a name that a language's objects have too, such as `constructor`.
    pub has_reserved_name: bool,
    /// The least ordinary of its classes.
    pub rarest: Family,
}

impl Outline {
    pub fn of(profile: &Profile, strings: Strings, input: &[u8]) -> Self {
        let syntax = profile.syntax();
        let tokens = syntax.tokens(input);
        let class = |token: &Token| match (token.class, strings) {
            (Class::LoneSurrogate, Strings::Bytes) => Class::InvalidByte,
            (class, _) => class,
        };
        let classes: Vec<_> = significant(&tokens).iter().map(class).collect();
        let plain = || tokens.iter().map(|token| token.class).filter(|class| class.family() == Family::Plain);
        let letters: Vec<_> = plain().filter(|class| !class.is_neutral()).filter_map(Class::ascii).collect();
        let padding = plain().filter(|class| class.is_neutral()).filter_map(Class::ascii).count();
        let pairs = syntax.pair_count(input);
        let is_long = padding >= 6 + 2 * pairs || classes.len() > 6 || pairs > 6;
        let is_in_input = |name: &&str| String::from_utf8_lossy(input).contains(name);
        let has_reserved_name = !letters.is_empty() && !is_long && RESERVED_NAMES.iter().any(is_in_input);
        let family = |class: &Class| match class {
            Class::Char(script) | Class::EscapedChar(script) if *script > Script::Combining => {
                Family::Control
            }
            Class::EscapedAscii(byte) if byte.is_ascii_control() => Family::Control,
            // Rewriting the escape of a character that a URI could hold raw is what changes a URI's meaning.
            Class::EscapedAscii(byte) if profile.role() == Role::Rewrites && QUERY.escapes(*byte) => {
                Family::NonAscii
            }
            _ => class.family(),
        };
        let rarest = classes.iter().map(family).max().unwrap_or(Family::Plain);
        Self { classes, letters, is_long, pairs, has_reserved_name, rarest }
    }

    pub fn has_a(&self, family: Family) -> bool {
        self.classes.iter().any(|class| class.family() == family)
    }

    /// Whether it has nothing but raw ASCII.
    pub fn is_ascii(&self) -> bool {
        self.classes.iter().all(|class| matches!(class, Class::Ascii(_)))
    }

    pub fn has_a_bad_escape(&self) -> bool {
        self.has_a(Family::Malformed) || self.has_a(Family::BadUtf8)
    }

    /// The one ASCII character, raw or escaped, that the input is about.
    pub fn member(&self) -> Option<u8> {
        match (&self.classes[..], &self.letters[..]) {
            ([only], []) => only.ascii(),
            ([], [letter]) => Some(*letter),
            _ => None,
        }
    }

    /// Orders inputs from ordinary data to exotic, then by size. A fault in a value reads better than in a name.
    pub fn plainness(&self, input: &[u8]) -> impl Ord + use<> {
        (self.is_long || self.has_reserved_name, self.rarest, input.len(), !input.starts_with(b"k"))
    }

    /// What to call such inputs: in an id, and in a sentence, where `{}` stands for their [`Self::member`]s.
    pub fn noun(&self) -> (String, String) {
        match self.classes[..] {
            _ if self.is_long => ("long-input".into(), "a long input".into()),
            [] if self.pairs > 1 && self.letters.is_empty() => {
                ("several-pairs".into(), "several pairs".into())
            }
            [] if self.member().is_none() => ("word".into(), "a particular word".into()),
            [] => ("letters".into(), "{}".into()),
            [only @ Class::Ascii(1..)] if self.member().is_some() => (noun(only).0, "{}".into()),
            [only @ Class::EscapedAscii(byte)] if byte != b'A' && self.member().is_some() => {
                (noun(only).0, "the escape of {}".into())
            }
            [only] => (noun(broadly(only)).0, noun(only).1),
            _ => together(&self.classes),
        }
    }
}

/// A fault on some range of characters cuts across most kinds of them, so only a few kinds get an id of their own.
fn broadly(class: Class) -> Class {
    let kind = |script| {
        if matches!(script, Script::Astral | Script::Bom | Script::Replacement) {
            script
        } else {
            Script::Latin1
        }
    };
    match class {
        Class::Char(script) => Class::Char(kind(script)),
        Class::EscapedChar(script) => Class::EscapedChar(kind(script)),
        _ => class,
    }
}

/// The name of several tokens that go wrong only together: their two least ordinary kinds, in any order.
fn together(classes: &[Class]) -> (String, String) {
    let part = |class: &Class| {
        let named = match *class {
            // Shrinking has made any token that could be an ordinary one into one of these.
            Class::Ascii(b' ' | b'"' | b'!' | b',') => noun(*class),
            Class::Ascii(byte) if byte.is_ascii_punctuation() => {
                (format!("x{byte:02x}"), char::from(byte).into())
            }
            Class::EscapedAscii(_) | Class::EscapedChar(_) => noun(Class::EscapedAscii(b'A')),
            Class::BadUtf8(_) | Class::Malformed(_) => {
                return (Family::Malformed, ("bad-escape".into(), "a bad escape".into()));
            }
            _ => noun(broadly(*class)),
        };
        (class.family(), named)
    };
    let kinds: BTreeSet<_> = classes.iter().map(part).collect();
    let (ids, words): (Vec<_>, Vec<_>) = kinds.into_iter().rev().take(2).map(|(_, named)| named).unzip();
    match (&ids[..], &words[..]) {
        ([id], [words]) => (format!("repeated-{id}"), format!("{words} more than once")),
        _ => (ids.join("-with-"), words.join(" together with ")),
    }
}

/// What to call a token of this class: in an id, and in a sentence.
pub fn noun(class: Class) -> (String, String) {
    let script = |script| match script {
        Script::Latin1 => ("non-ascii", "non-ASCII characters"),
        Script::TwoBytes => ("above-latin-1", "characters above U+00FF"),
        Script::ThreeBytes => ("three-byte", "three-byte characters"),
        Script::Astral => ("astral", "characters above U+FFFF"),
        Script::Combining => ("combining", "combining marks"),
        Script::Space => ("unicode-space", "Unicode spaces"),
        Script::C1Control => ("c1-control", "C1 controls"),
        Script::Bidi => ("bidi", "bidi formatting characters"),
        Script::Bom => ("bom", "U+FEFF"),
        Script::Replacement => ("fffd", "U+FFFD"),
        Script::PrivateUse => ("private-use", "private-use characters"),
        Script::Noncharacter => ("noncharacter", "noncharacters"),
    };
    let (id, words) = match class {
        Class::Ascii(0) => ("nul", "NUL"),
        Class::Ascii(byte) if byte.is_ascii_control() => ("control", "control characters"),
        Class::Ascii(byte) if byte.is_ascii_alphanumeric() => ("letters", "letters or digits"),
        Class::Ascii(_) | Class::Separator => ("punctuation", "punctuation"),
        Class::Char(kind) => script(kind),
        Class::LoneSurrogate => ("lone-surrogate", "a lone surrogate"),
        Class::InvalidByte => ("invalid-byte", "a raw byte that is not UTF-8"),
        Class::EscapedAscii(byte) if byte.is_ascii_alphanumeric() => ("escape", "an escape"),
        Class::EscapedAscii(byte) => return escaped(noun(Class::Ascii(byte))),
        Class::EscapedChar(kind) => return escaped(noun(Class::Char(kind))),
        Class::BadUtf8(Flaw::Continuation) => ("invalid-utf8", "invalid UTF-8"),
        Class::BadUtf8(Flaw::Truncated) => ("truncated-utf8", "truncated UTF-8"),
        Class::BadUtf8(Flaw::Overlong) => ("overlong-utf8", "overlong UTF-8"),
        Class::BadUtf8(Flaw::Surrogate) => ("surrogate-utf8", "a surrogate in UTF-8"),
        Class::BadUtf8(Flaw::TooLarge) => ("out-of-range-utf8", "UTF-8 above U+10FFFF"),
        Class::BadUtf8(Flaw::BadLead) => ("invalid-lead-utf8", "a UTF-8 lead byte above F7"),
        Class::Malformed(Tail::Nothing) => ("malformed-escape", "a malformed escape"),
        Class::Malformed(Tail::OneDigit) => ("half-escape", "an escape with one digit"),
        Class::Malformed(Tail::Signed) => ("signed-escape", "an escape with a sign or a space"),
        Class::Malformed(Tail::LookAlike) => ("look-alike-escape", "an escape with a non-ASCII digit"),
        Class::Malformed(Tail::Unicode) => ("percent-u", "%uXXXX"),
        Class::Gap(Gap::EmptyInput) => ("empty-input", "the empty input"),
        Class::Gap(Gap::EmptyPair) => ("empty-pair", "an empty piece between ampersands"),
        Class::Gap(Gap::EmptyName) => ("empty-name", "a pair with an empty name"),
        Class::Gap(Gap::EmptyValue) => ("empty-value", "a pair with an empty value"),
        Class::Gap(Gap::BareName) => ("bare-name", "a name without ="),
        Class::Gap(Gap::RepeatedName) => ("repeated-name", "a repeated name"),
    };
    (id.into(), words.into())
}

fn escaped((id, words): (String, String)) -> (String, String) {
    (format!("escaped-{id}"), format!("escaped {words}"))
}
