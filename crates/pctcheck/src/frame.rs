//! Where text stands in a profile's inputs.

use crate::token::Syntax;
use crate::value::Strings;

/// Puts text where a profile's inputs have room for it.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    pub(crate) syntax: Syntax,
}

/// Where text stands in an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Value,
    Name,
    /// As all the text of an input, in the wrapping with this number.
    Whole(usize),
}

impl Frame {
    /// The first `most` places that these inputs have. From two on, that is every wrapping.
    pub(crate) fn places(self, most: usize) -> &'static [Place] {
        use Place::{Name, Value, Whole};
        let (in_pairs, wrapped) = (&[Value, Name, Whole(0)], &[Whole(0), Whole(1), Whole(2), Whole(3)]);
        match self.syntax.separators {
            Some((b'&', _)) => &in_pairs[..most],
            Some(_) => &in_pairs[..most.min(2)],
            None if most == 1 => &wrapped[..1],
            None => &wrapped[..self.syntax.envelope.wrappings().len()],
        }
    }

    /// What a name or a value can hold. Flat pairs have separators that no text holds, so their parts are text.
    pub(crate) fn strings_of_a_part(self, strings: Strings) -> Strings {
        let is_flat = self.syntax.separators.is_some_and(|(and, _)| and != b'&');
        if is_flat && strings == Strings::Bytes { Strings::Utf8 } else { strings }
    }

    /// The input with `text` at `place`.
    pub(crate) fn put(self, place: Place, text: &[u8]) -> Vec<u8> {
        match (place, self.syntax.separators) {
            (Place::Value, Some((_, equals))) => [&[b'k', equals], text].concat(),
            (Place::Name, Some((_, equals))) => [text, &[equals, b'v']].concat(),
            (Place::Whole(number), _) => self.syntax.envelope.wrap(number, text),
            _ => self.syntax.envelope.wrap(0, text),
        }
    }

    /// The input that is `text`, or where inputs are pairs the one that has it as its value.
    pub fn value(self, text: &[u8]) -> Vec<u8> {
        self.put(Place::Value, text)
    }
}
