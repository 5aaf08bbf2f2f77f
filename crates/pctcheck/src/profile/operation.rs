//! What a profile does, and which module answers and judges for it.

use pct_codec::ecma;

use super::decoder::{Decoder, Reading};
use super::encoder::Encoder;
use super::url::{self, Part};
use super::{Level, Verdict, data_url, ext_value, structure};
use crate::value::{Value, wtf8};

#[derive(Debug, Clone, Copy)]
pub enum Operation {
    Encode(Encoder),
    Decode(Decoder),
    Escape,
    Unescape,
    ParseForm(Decoder),
    SerializeForm(Encoder),
    SplitPath(Decoder),
    Set(Part, Encoder),
    SetHost,
    ExtValue { is_latin1: bool },
    DataUrl { is_base64: bool },
    RoundTrip,
    Idempotent,
    NoCrash,
}

impl Operation {
    pub fn encoder(&mut self) -> Option<&mut Encoder> {
        match self {
            Self::Encode(encoder) | Self::SerializeForm(encoder) | Self::Set(_, encoder) => Some(encoder),
            _ => None,
        }
    }

    pub fn decoder(&mut self) -> Option<&mut Decoder> {
        match self {
            Self::Decode(decoder) | Self::ParseForm(decoder) | Self::SplitPath(decoder) => Some(decoder),
            _ => None,
        }
    }

    /// The canonical answer.
    pub fn answer(&self, input: &[u8]) -> Value {
        match self {
            Self::Encode(encoder) if encoder.needs_utf8() && wtf8::as_utf8(input).is_none() => {
                Value::Error("not UTF-8".into())
            }
            Self::Encode(encoder) => Value::Text(encoder.encode(input).into_owned().into()),
            Self::Decode(decoder) => decoder.decode(input),
            Self::Escape => Value::Text(ecma::escape(&wtf8::to_utf16(input)).into()),
            Self::Unescape => {
                Value::Text(wtf8::from_utf16(ecma::unescape(&wtf8::to_utf16(input)).into_iter()))
            }
            Self::ParseForm(decoder) => structure::parse_form(decoder, input),
            Self::SerializeForm(encoder) => Value::Text(encoder.serialize(input).into()),
            Self::SplitPath(decoder) => structure::split_path(decoder, input),
            Self::Set(part, encoder) => Value::Text(part.set(encoder, input)),
            Self::SetHost => url::set_host(input),
            Self::ExtValue { is_latin1 } => ext_value::decode(input, *is_latin1),
            Self::DataUrl { is_base64 } => data_url::body(input, *is_base64),
            Self::RoundTrip | Self::Idempotent | Self::NoCrash => Value::Text(input.into()),
        }
    }

    /// The verdict on an answer that is no fault.
    pub fn judge(&self, input: &[u8], answer: &Value) -> Verdict {
        let rejected = matches!(answer, Value::Error(_));
        match self.answer(input) {
            Value::Error(_) if rejected => return Verdict::Right,
            Value::Error(_)
                if matches!(self, Self::SetHost) && answer.data() == Some(url::UNCHANGED_HOST) =>
            {
                return Verdict::Right;
            }
            expected if expected == *answer => return Verdict::Right,
            _ => {}
        }
        match (self, answer.data()) {
            (Self::NoCrash, _) => Verdict::Right,
            (Self::Encode(encoder), _) if rejected && encoder.may_reject(input) => Verdict::Allowed,
            (Self::Decode(decoder) | Self::SplitPath(decoder), _)
                if rejected && decoder.may_reject(input) =>
            {
                Verdict::Allowed
            }
            (Self::ParseForm(decoder), _) if rejected && decoder.may_reject(input) => Verdict::Allowed,
            (Self::ExtValue { is_latin1 }, _) => ext_value::judge_other(input, *is_latin1, answer),
            (Self::Encode(encoder), Some(text)) => encoder.judge_other(input, text),
            (Self::SerializeForm(encoder), Some(text)) => encoder.judge_other_pairs(input, text),
            (Self::Decode(decoder), Some(text)) => {
                decoder.judge_other(input, text, decoder.may_give_up(input))
            }
            (Self::ParseForm(decoder), _) => structure::judge_other_form(decoder, input, answer),
            (Self::SplitPath(decoder), _) => structure::judge_other_path(decoder, input, answer),
            _ => Verdict::Wrong(Level::Must),
        }
    }

    /// Whether WHATWG defines it on bytes, so that invalid UTF-8 has one right answer too.
    pub fn is_defined_on_bytes(&self) -> bool {
        matches!(self, Self::Decode(decoder) | Self::ParseForm(decoder)
            if matches!(decoder.reading, Reading::WhatwgBytes | Reading::WhatwgText))
    }
}
