//! What a minimal wrong case looks like: the facts that causes are named from.

use pct_codec::sets::rfc3986::QUERY;

use super::{Mark, Symptom, core};
use crate::Profile;
use crate::examiner::{Case, Examiner};
use crate::inputs::alphabet::RESERVED_NAMES;
use crate::profile::Role;
use crate::token::{Class, Family, Flaw, Gap, Script, Tail, Token};
use crate::value::Strings;

pub struct Clue<'a> {
    pub profile: &'a Profile,
    pub case: &'a Case,
    pub mark: Mark,
    /// The classes of its tokens, without letters, digits and separators.
    pub core: Vec<Class>,
    /// The letters and digits that padding cannot stand in for.
    pub letters: Vec<u8>,
    /// Whether it fails only at some length.
    pub is_long: bool,
    pub pairs: usize,
    /// Whether the standard speaks of such an input at all.
    pub has_clause: bool,
}

impl<'a> Clue<'a> {
    pub fn of(examiner: &'a Examiner, case: &'a Case) -> Self {
        let syntax = examiner.profile.syntax();
        let tokens = syntax.tokens(&case.input);
        let class = |token: &Token| match (token.class, examiner.strings) {
            (Class::LoneSurrogate, Strings::Bytes) => Class::InvalidByte,
            (class, _) => class,
        };
        let core: Vec<_> = core(&tokens).iter().map(class).collect();
        let plain = || tokens.iter().map(|token| token.class).filter(|class| class.family() == Family::Plain);
        let letters: Vec<_> = plain().filter(|class| !class.is_neutral()).filter_map(Class::ascii).collect();
        let padding = plain().filter(|class| class.is_neutral()).filter_map(Class::ascii).count();
        let pairs = syntax.pair_count(&case.input);
        let is_long = padding >= 6 + 2 * pairs || core.len() > 6 || pairs > 6;
        Self {
            profile: &examiner.profile,
            case,
            mark: Mark::of(examiner, case),
            core,
            letters,
            is_long,
            pairs,
            has_clause: examiner.profile.has_clause_on(&case.input, examiner.strings),
        }
    }

    pub fn shows(&self, symptoms: &[Symptom]) -> bool {
        symptoms.contains(&self.mark.symptom)
    }

    /// Whether it is a plain wrong value, rather than an error or a wrong type.
    pub fn is_wrong_value(&self) -> bool {
        self.mark.gross().symptom == Symptom::Other
    }

    /// Whether its one token that matters is of this class.
    pub fn is(&self, class: Class) -> bool {
        self.core == [class]
    }

    /// Whether its one token that matters is of this family.
    pub fn is_a(&self, family: Family) -> bool {
        matches!(self.core[..], [only] if only.family() == family)
    }

    pub fn has_a(&self, family: Family) -> bool {
        self.core.iter().any(|class| class.family() == family)
    }

    /// Whether its one token that matters is one of these characters, raw.
    pub fn is_one_of(&self, characters: &str) -> bool {
        characters.bytes().any(|byte| self.is(Class::Ascii(byte)))
    }

    /// Whether its one token that matters is this kind of character, raw or escaped.
    pub fn is_script(&self, script: Script) -> bool {
        self.is(Class::Char(script)) || self.is(Class::EscapedChar(script))
    }

    pub fn encodes(&self) -> bool {
        self.profile.role() == Role::Encodes
    }

    pub fn decodes(&self) -> bool {
        self.profile.role() == Role::Decodes
    }

    pub fn has_reserved_name(&self) -> bool {
        let input = String::from_utf8_lossy(&self.case.input);
        !self.letters.is_empty() && RESERVED_NAMES.iter().any(|name| input.contains(name))
    }

    /// The one ASCII character, raw or escaped, that the case is about.
    pub fn member(&self) -> Option<u8> {
        match (&self.core[..], &self.letters[..]) {
            ([only], []) => only.ascii(),
            // The second pair that shows a character to be a delimiter brings an = with it.
            ([first, Class::Ascii(b'=')], []) if self.shows(&[Symptom::Splits]) => first.ascii(),
            ([], [letter]) => Some(*letter),
            _ => None,
        }
    }

    /// Orders cases from ordinary data to exotic, then by size. A fault in a value reads better than in a name.
    pub fn rank(&self) -> (bool, Option<Family>, usize, bool, Vec<u8>) {
        let rarest = self.core.iter().map(|class| match class {
            Class::Char(script) | Class::EscapedChar(script) if *script > Script::Combining => {
                Family::Control
            }
            Class::EscapedAscii(byte) if byte.is_ascii_control() => Family::Control,
            // Rewriting the escape of a character that a URI could hold raw is what changes a URI's meaning.
            Class::EscapedAscii(byte) if self.profile.role() == Role::Rewrites && QUERY.escapes(*byte) => {
                Family::NonAscii
            }
            _ => class.family(),
        });
        let exotic = self.is_long || self.has_reserved_name();
        let input = &self.case.input;
        let rarest = if self.mark.is_transparent() { Some(Family::Gap) } else { rarest.max() };
        (exotic, rarest, input.len(), !input.starts_with(b"k"), input.clone())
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
