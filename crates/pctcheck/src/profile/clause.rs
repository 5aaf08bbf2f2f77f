//! Which clause a wrong answer breaks.

use pct_codec::sets;

use super::ill_formed::Ruling;
use super::operation::Operation;
use super::{Profile, Role, Standard};
use crate::token::Class;
use crate::value::Strings;

impl Profile {
    /// The clause that defines the operation, such as `RFC 3986 §3.3`.
    pub fn clause(&self) -> String {
        match self.standard() {
            Standard::None => String::new(),
            standard => format!("{} {}", standard.citation().0, self.definition.section),
        }
    }

    /// Whether the standard has anything to say about `input`. Most have nothing on text that is not Unicode.
    pub(crate) fn has_clause_on(&self, input: &[u8], strings: Strings) -> bool {
        let is_host = matches!(self.operation, Operation::Encode(encoder) if encoder.needs_utf8());
        is_host || !matches!(self.ruling(input, strings), Ruling::Open)
    }

    /// The clause on an input whose tokens that matter have these classes.
    pub(crate) fn clause_on(&self, classes: &[Class]) -> String {
        let is_outside_uris = |class: &Class| match *class {
            Class::Ascii(byte) => sets::RFC6570_RESERVED.escapes(byte),
            other => matches!(other, Class::Char(_)),
        };
        let reads_forms = matches!(self.operation, Operation::Decode(decoder) if decoder.plus_as_space);
        match (self.standard(), classes) {
            (Standard::Rfc3986, [only]) if self.role() == Role::Encodes && is_outside_uris(only) => {
                "RFC 3986 §2.1".into()
            }
            (Standard::Rfc3986, _) if reads_forms && classes.contains(&Class::Ascii(b'+')) => {
                "WHATWG URL §5.1".into()
            }
            _ => self.clause(),
        }
    }
}
