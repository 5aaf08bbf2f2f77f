//! A profile's operation in steps, so that a model can depart from it between any two.

use std::ops::Range;

use super::decoder::{Decoder, Reading};
use super::operation::Operation;
use super::{Profile, ext_value};
use crate::alphabet::escaped;
use crate::value::{Strings, Value, wtf8};

/// How an operation's input or answer is divided into fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    OneField,
    Parser,
    Serializer,
    Path,
}

impl Profile {
    pub(crate) fn layout(&self) -> Layout {
        match self.operation {
            Operation::ParseForm(_) => Layout::Parser,
            Operation::SerializeForm(_) => Layout::Serializer,
            Operation::SplitPath(_) => Layout::Path,
            _ => Layout::OneField,
        }
    }

    /// What it does to one name, value or segment.
    pub(crate) fn of_one_field(&self) -> Self {
        let operation = match self.operation {
            Operation::ParseForm(decoder) | Operation::SplitPath(decoder) => Operation::Decode(decoder),
            Operation::SerializeForm(encoder) => Operation::Encode(encoder),
            other => other,
        };
        self.carrying_out(operation)
    }

    /// Whether only a fault is wrong.
    pub(crate) fn allows_any_answer(&self) -> bool {
        matches!(self.operation, Operation::NoCrash) && !self.compares
    }

    fn text_decoder(&self) -> Option<Decoder> {
        let decoder = match self.operation {
            Operation::Decode(decoder) => decoder,
            Operation::ExtValue { is_latin1: false } => ext_value::DECODER,
            _ => return None,
        };
        matches!(decoder.reading, Reading::WhatwgText | Reading::Ecma | Reading::RfcText).then_some(decoder)
    }

    /// Whether its answer is [`Self::read_utf8`] of [`Self::unescape`].
    pub(crate) fn decodes_to_text(&self) -> bool {
        self.text_decoder().is_some()
    }

    /// Whether it writes or reads a space as `+`.
    pub(crate) fn is_form(&self) -> bool {
        let mut operation = self.operation;
        operation.encoder().is_some_and(|it| it.space_as_plus)
            || operation.decoder().is_some_and(|it| it.plus_as_space)
    }

    /// Whether it escapes `set`, but for what a contract changes.
    pub(crate) fn has_set(&self, set: pct_codec::EncodeSet) -> bool {
        { self.definition.operation }.encoder().is_some_and(|it| it.set == set)
    }

    /// The bytes that `text` stands for, or the rejection of a malformed escape.
    pub(crate) fn unescape(&self, text: &[u8]) -> Value {
        let Some(decoder) = self.text_decoder() else { return Value::Bytes(text.into()) };
        if decoder.reading == Reading::Ecma && pct_codec::decode_strict(text).is_err() {
            return Value::Error("URIError".into());
        }
        let spaced = text.iter().map(|&byte| if byte == b'+' && decoder.plus_as_space { b' ' } else { byte });
        Decoder { reading: Reading::WhatwgBytes, ..decoder }.decode(&spaced.collect::<Vec<_>>())
    }

    pub(crate) fn read_utf8(&self, bytes: &[u8]) -> Value {
        match self.text_decoder().map(|decoder| decoder.reading) {
            _ if wtf8::as_utf8(bytes).is_some() => Value::Text(bytes.into()),
            Some(Reading::Ecma) => Value::Error("URIError".into()),
            Some(Reading::WhatwgText) => Value::Text(String::from_utf8_lossy(bytes).into_owned().into()),
            _ => Value::Text(
                bytes
                    .utf8_chunks()
                    .flat_map(|it| [it.valid().as_bytes(), &escaped(it.invalid())].concat())
                    .collect(),
            ),
        }
    }

    /// The place of each lone surrogate in `text`, which goes past UTF-8, and what the answer has for it.
    pub(crate) fn not_read_as_utf8(&self, text: &[u8], strings: Strings) -> Vec<(Range<usize>, Vec<u8>)> {
        let starts = (0..text.len())
            .filter(|&at| strings != Strings::Bytes && wtf8::leading_surrogate(&text[at..]).is_some());
        starts
            .filter_map(|at| Some((at..at + 3, self.answer(&text[at..at + 3], strings).data()?.into())))
            .collect()
    }
}
