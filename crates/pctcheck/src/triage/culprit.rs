//! The characters and kinds of token that each set off a cause alone.
//!
//! Two faults can have one cause id: dropping U+2028 and dropping U+4E10 are both `drops-non-ascii`.
//! Their culprits tell them apart, so that accepting the one does not accept the other.

use std::collections::BTreeSet;

use super::clue::Clue;
use crate::examiner::{Case, Examiner};
use crate::report::Example;
use crate::token::Class;

/// The one token that makes a short input fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Culprit {
    /// An ASCII character, raw or escaped.
    Ascii(u8),
    /// Any other character, with its class.
    Char(Class, char),
    /// A token that is no character, such as a truncated sequence or an empty value.
    Kind(Class),
}

impl Culprit {
    /// That of a wrong case, if it has just one. Hex case and the order of pairs have none.
    pub fn of(examiner: &Examiner, case: &Case) -> Option<Self> {
        let clue = Clue::of(examiner, case);
        if clue.is_long || clue.mark.is_transparent() {
            return None;
        }
        match (clue.member(), &clue.core[..], &clue.letters[..]) {
            (Some(member), ..) => Some(Self::Ascii(member)),
            (None, &[class @ (Class::Char(_) | Class::EscapedChar(_))], []) => {
                let text = pct_codec::decode(&case.input);
                let mut chars = text.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
                Some(Self::Char(class, chars.find(|c| !c.is_ascii())?))
            }
            (None, &[class], []) => Some(Self::Kind(class)),
            _ => None,
        }
    }

    pub fn ascii(self) -> Option<u8> {
        if let Self::Ascii(byte) = self { Some(byte) } else { None }
    }
}

/// A set of culprits. As in a trigger, two characters of a class stand for the whole class.
#[derive(Debug, Clone, Default)]
pub(crate) struct Culprits(BTreeSet<Culprit>);

impl Culprits {
    pub fn add(&mut self, culprit: Culprit) {
        self.0.insert(culprit);
    }

    pub fn covers(&self, culprit: Culprit) -> bool {
        let has_two = |class| {
            self.0.range(Culprit::Char(class, char::MIN)..=Culprit::Char(class, char::MAX)).count() > 1
        };
        self.0.contains(&culprit) || matches!(culprit, Culprit::Char(class, _) if has_two(class))
    }
}

/// A culprit of a finding, with an input that shows it.
#[derive(Debug, Clone)]
pub(crate) struct Sighting {
    pub culprit: Culprit,
    /// The most ordinary token that the same fault hits.
    pub stand_in: Option<Culprit>,
    pub example: Example,
}
