//! Where text stands in a profile's inputs.

use crate::token::Syntax;

/// Puts text where a profile's inputs have room for it.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    pub(crate) syntax: Syntax,
}

/// Where text stands in a list of pairs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Value,
    Name,
    Whole,
}

impl Frame {
    /// The first `most` places that these inputs have.
    pub(crate) fn places(self, most: usize) -> &'static [Place] {
        let all = &[Place::Value, Place::Name, Place::Whole];
        match self.syntax.separators {
            Some((b'&', _)) => &all[..most],
            Some(_) => &all[..most.min(2)],
            None => &[Place::Whole],
        }
    }

    /// The input with `text` at `place`.
    pub(crate) fn put(self, place: Place, text: &[u8]) -> Vec<u8> {
        match (place, self.syntax.separators) {
            (Place::Value, Some((_, equals))) => [&[b'k', equals], text].concat(),
            (Place::Name, Some((_, equals))) => [text, &[equals, b'v']].concat(),
            _ => [text, self.syntax.suffix].concat(),
        }
    }

    /// The input that is `text`, or where inputs are pairs the one that has it as its value.
    pub fn value(self, text: &[u8]) -> Vec<u8> {
        self.put(Place::Value, text)
    }
}
