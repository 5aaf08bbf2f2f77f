//! The text of an extended header parameter, such as `filename*` (RFC 8187 §3.2.1).

use pct_codec::{escape_at, sets};

use super::decoder::{Decoder, Reading};
use super::{Level, Verdict};
use crate::alphabet::escaped;
use crate::value::Value;

pub const DECODER: Decoder =
    Decoder { grammar: sets::RFC8187, may_strip: true, ..Decoder::new(Reading::RfcText) };

/// `text` with its escapes in UTF-8.
fn in_utf8(mut text: &[u8], is_latin1: bool) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    while let [first, rest @ ..] = text {
        text = match escape_at(text, 0).filter(|byte| is_latin1 && !byte.is_ascii()) {
            Some(byte) => {
                out.extend(escaped(char::from(byte).to_string()));
                &text[3..]
            }
            None => {
                out.push(*first);
                rest
            }
        };
    }
    out
}

/// Any other raw character ends the parameter, and ISO-8859-1 has no control characters.
pub fn is_covered(text: &[u8], is_latin1: bool) -> bool {
    text.iter().all(|&byte| byte == b'%' || !sets::RFC8187.escapes(byte))
        && !(is_latin1 && pct_codec::decode(text).iter().any(|&byte| char::from(byte).is_control()))
}

pub fn is_bad(text: &[u8], is_latin1: bool) -> bool {
    DECODER.may_give_up(&in_utf8(text, is_latin1))
}

pub fn decode(text: &[u8], is_latin1: bool) -> Value {
    DECODER.decode(&in_utf8(text, is_latin1))
}

/// The verdict on an answer that is not the canonical one. A recipient need only know UTF-8, and
/// "ought to" be robust with bad input.
pub fn judge_other(text: &[u8], is_latin1: bool, answer: &Value) -> Verdict {
    let utf8 = in_utf8(text, is_latin1);
    let is_bad = DECODER.may_give_up(&utf8);
    match answer.data() {
        None if matches!(answer, Value::Error(_)) && (is_latin1 || DECODER.may_reject(&utf8)) => {
            Verdict::Allowed
        }
        None => Verdict::Wrong(Level::Must),
        Some(answer) if is_bad && answer.ends_with(text) => Verdict::Allowed,
        Some(answer) => {
            let worst = Verdict::Wrong(if is_bad { Level::Should } else { Level::Must });
            DECODER.judge_other(&utf8, answer, is_bad).min(worst)
        }
    }
}
