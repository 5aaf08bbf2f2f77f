//! What a departure does to a piece of text.

use pct_codec::{ecma, sets};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::alphabet::escaped;
use crate::value::Value;
use crate::value::wtf8::{self, REPLACEMENT};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Drop,
    Keep,
    Write(#[serde(with = "escaped_text")] Vec<u8>),
    /// Writes this before it, and that after it.
    Wrap(#[serde(with = "escaped_text")] Vec<u8>, #[serde(with = "escaped_text")] Vec<u8>),
    /// Rejects the whole input with an error of this class.
    Reject(String),
    /// The same with an error that is not meant.
    Fail(String),
    /// Returns the field as it was before conversion.
    Unconverted,
    /// The same with a space for each `+`.
    OnlyPlusConverted,
    /// Converts it once more, departures and all.
    ConvertAgain,
    /// Keeps this many units of it.
    Cut(usize, Unit),
    /// Drops its first and its last byte.
    DropEnds,
    Escape,
    /// Escapes the `%` of an escape, and not its digits.
    EscapePercent,
    EscapeInLowerCase,
    EscapeUnpadded,
    EscapeLowByte,
    EscapeCodeUnits,
    EscapeHalves,
    EscapeAsJavaScript,
    EncodeUri,
    EncodeUriComponent,
    Unescape,
    UnescapeAsJavaScript,
    UnescapeLeadingDigits,
    Decode,
    DecodeAsForm,
    DecodeIfValid,
    DecodeAsFormIfValid,
    /// Decodes it, or else rejects with an error of this class.
    DecodeOrReject(String),
    DecodeUnchecked,
    ReplaceEachByte,
    ReplaceEachUnit,
    BytesAsLatin1,
    LowByte,
    Low7Bits,
    Low16Bits,
    LowerCase,
    UpperCase,
    LowerCaseHex,
    UpperCaseHex,
    Nfc,
    Nfd,
    Nfkc,
    Nfkd,
    NewlinesAsLf,
    NewlinesAsCrLf,
    RemoveDotSegments,
    /// The answer is another than the other departures make, in a way that no action describes.
    Unexplained,
}

/// Stores bytes as percent-encoded text.
pub(super) mod escaped_text {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&pct_codec::encode(bytes, &pct_codec::sets::whatwg::C0_CONTROL.escape(b"%")))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(stored: D) -> Result<Vec<u8>, D::Error> {
        Ok(pct_codec::decode(&String::deserialize(stored)?).into())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    Utf16,
    Characters,
    Bytes,
}

use Action::*;

/// The actions without a parameter that make sense for one match, the simplest first.
#[rustfmt::skip]
pub const ON_A_MATCH: &[Action] = &[
    Drop, Keep, Escape, EscapePercent, Unescape, EscapeInLowerCase, EscapeUnpadded, EscapeLowByte, EscapeCodeUnits, EscapeHalves,
    EscapeAsJavaScript, UnescapeAsJavaScript, UnescapeLeadingDigits, DecodeUnchecked, ReplaceEachByte,
    ReplaceEachUnit, BytesAsLatin1, LowByte, Low16Bits, Low7Bits, LowerCase, UpperCase,
];

/// Those that make sense for a whole field.
#[rustfmt::skip]
pub const ON_A_FIELD: &[Action] = &[
    Unconverted, OnlyPlusConverted, Drop, LowerCaseHex, UpperCaseHex, LowerCase, UpperCase, Nfc, Nfd, Nfkc, Nfkd,
    ConvertAgain, Decode, DecodeAsForm, DecodeIfValid, DecodeAsFormIfValid, NewlinesAsLf, NewlinesAsCrLf, RemoveDotSegments, EncodeUri,
    EncodeUriComponent, EscapeAsJavaScript, UnescapeAsJavaScript, BytesAsLatin1, Low7Bits, DropEnds,
];

impl Action {
    /// Whether it writes text of its own, which says nothing of how that text comes about.
    pub fn has_constant(&self) -> bool {
        matches!(self, Write(_) | Wrap(..))
    }

    /// Whether it hands back a field that it could not convert.
    pub fn gives_up(&self) -> bool {
        matches!(self, Unconverted | OnlyPlusConverted)
    }

    /// Whether it is a whole decoder.
    pub fn decodes(&self) -> bool {
        matches!(self, Decode | DecodeAsForm | DecodeIfValid | DecodeAsFormIfValid | DecodeOrReject(_))
    }

    /// Whether its result depends on the version of Unicode, which differs between runtimes.
    pub fn needs_unicode_tables(&self) -> bool {
        matches!(self, Nfc | Nfd | Nfkc | Nfkd | LowerCase | UpperCase)
    }

    pub fn complexity(&self) -> usize {
        match self {
            Drop | Keep | Escape | EscapePercent | Unescape | Reject(_) | Fail(_) | Unconverted
            | Unexplained => 0,
            Write(_) => 2,
            Wrap(..) => 3,
            _ => 1,
        }
    }

    /// What it makes of `text`, or the error that it ends in. `field` is the field before conversion.
    pub fn apply(&self, text: &[u8], field: &[u8]) -> Result<Vec<u8>, Value> {
        let units = || wtf8::to_utf16(text).into_iter();
        let each_unit = |write: fn(u16) -> String| units().map(write).collect::<String>().into_bytes();
        let encoded = |set| match wtf8::has_surrogate(text) {
            true => Err(Value::Error("URIError".into())),
            false => Ok(pct_codec::encode(text, set).into_owned().into_bytes()),
        };
        Ok(match self {
            Drop => Vec::new(),
            // The model itself converts again, since that takes its other departures.
            Keep | ConvertAgain | Unexplained => text.into(),
            Write(constant) => constant.clone(),
            Wrap(before, after) => [before, text, after].concat(),
            Reject(class) => return Err(Value::Error(class.clone())),
            Fail(class) => return Err(Value::Fault(class.clone())),
            Unconverted => field.into(),
            OnlyPlusConverted => with_spaces(field),
            Cut(count, unit) => unit.first(*count, text),
            DropEnds => text.get(1..text.len().saturating_sub(1)).unwrap_or(text).into(),
            Escape => escaped(text),
            EscapePercent => text.split(|&byte| byte == b'%').collect::<Vec<_>>().join(&b"%25"[..]),
            EscapeInLowerCase => escaped(text).to_ascii_lowercase(),
            EscapeUnpadded => text.iter().flat_map(|byte| format!("%{byte:X}").into_bytes()).collect(),
            EscapeLowByte => each_unit(|unit| format!("%{:02X}", unit as u8)),
            EscapeCodeUnits => each_unit(|unit| format!("%{unit:02X}")),
            EscapeHalves => units().flat_map(|unit| escaped(wtf8::from_utf16([unit].into_iter()))).collect(),
            EscapeAsJavaScript => ecma::escape(&wtf8::to_utf16(text)).into_bytes(),
            EncodeUri => encoded(&sets::ecma::URI)?,
            EncodeUriComponent => encoded(&sets::ecma::URI_COMPONENT)?,
            Unescape => pct_codec::decode(text).into_owned(),
            UnescapeAsJavaScript => wtf8::from_utf16(ecma::unescape(&wtf8::to_utf16(text)).into_iter()),
            UnescapeLeadingDigits => leading_number(text).map_or_else(|| text.into(), |byte| vec![byte]),
            Decode => on_text(text, |text| pct_codec::decode_utf8_lossy(text).into_owned()),
            DecodeAsForm => on_text(text, |text| pct_codec::form::decode(text).into_owned()),
            DecodeIfValid => decode_strictly(text).unwrap_or_else(|| text.into()),
            DecodeAsFormIfValid => decode_strictly(&with_spaces(text)).unwrap_or_else(|| with_spaces(text)),
            DecodeOrReject(class) => decode_strictly(text).ok_or_else(|| Value::Error(class.clone()))?,
            DecodeUnchecked => unchecked_utf8(text),
            ReplaceEachByte => REPLACEMENT.repeat(text.len()),
            ReplaceEachUnit => REPLACEMENT.repeat(units().count()),
            BytesAsLatin1 => text.iter().copied().map(char::from).collect::<String>().into(),
            LowByte => units().map(|unit| unit as u8).collect(),
            Low7Bits => text.iter().map(|byte| byte & 0x7F).collect(),
            Low16Bits => wtf8::leading_char(text)
                .map_or_else(|| text.into(), |c| wtf8::from_utf16([c as u16].into_iter())),
            LowerCase => on_text(text, str::to_lowercase),
            UpperCase => on_text(text, str::to_uppercase),
            LowerCaseHex => with_hex(text, <[u8]>::make_ascii_lowercase),
            UpperCaseHex => with_hex(text, <[u8]>::make_ascii_uppercase),
            Nfc => on_text(text, |text| text.nfc().collect()),
            Nfd => on_text(text, |text| text.nfd().collect()),
            Nfkc => on_text(text, |text| text.nfkc().collect()),
            Nfkd => on_text(text, |text| text.nfkd().collect()),
            NewlinesAsLf => on_text(text, with_lf),
            NewlinesAsCrLf => on_text(text, |text| with_lf(text).replace('\n', "\r\n")),
            RemoveDotSegments => {
                pct_codec::remove_dot_segments(&[b"/", text].concat()).get(1..).unwrap_or_default().into()
            }
        })
    }
}

impl Unit {
    pub fn count(self, text: &[u8]) -> usize {
        match self {
            Self::Utf16 => wtf8::to_utf16(text).len(),
            Self::Characters => text.iter().filter(|&byte| byte & 0xC0 != 0x80).count(),
            Self::Bytes => text.len(),
        }
    }

    fn first(self, count: usize, text: &[u8]) -> Vec<u8> {
        let mut starts = (0..text.len()).filter(|&at| text[at] & 0xC0 != 0x80);
        match self {
            _ if text.len() <= count => text.into(),
            Self::Utf16 => wtf8::from_utf16(wtf8::to_utf16(text).into_iter().take(count)),
            Self::Characters => text[..starts.nth(count).unwrap_or(text.len())].into(),
            Self::Bytes => text[..count].into(),
        }
    }
}

/// Changes the well-formed stretches of `text`, and copies what lies between them.
fn on_text(text: &[u8], change: impl Fn(&str) -> String) -> Vec<u8> {
    text.utf8_chunks()
        .flat_map(|chunk| [change(chunk.valid()).as_bytes(), chunk.invalid()].concat())
        .collect()
}

fn with_spaces(form_text: &[u8]) -> Vec<u8> {
    form_text.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).collect()
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// `text` with `change` applied to the digits of each escape.
pub fn with_hex(text: &[u8], change: fn(&mut [u8])) -> Vec<u8> {
    let mut changed = text.to_vec();
    for at in (0..text.len()).filter(|&at| pct_codec::escape_at(text, at).is_some()) {
        change(&mut changed[at + 1..at + 3]);
    }
    changed
}

pub fn has_a_bad_escape(text: &[u8]) -> bool {
    let is_bad = |text: &str| pct_codec::decode_utf8(text).is_err();
    text.contains(&b'%') && text.utf8_chunks().any(|chunk| is_bad(chunk.valid()))
}

fn decode_strictly(text: &[u8]) -> Option<Vec<u8>> {
    let mut out = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        out.extend([pct_codec::decode_utf8(chunk.valid()).ok()?.as_bytes(), chunk.invalid()].concat());
    }
    Some(out)
}

/// What a general number parser makes of the characters after a `%`: `%4z` is 4, and `%-1` is 255.
fn leading_number(text: &[u8]) -> Option<u8> {
    let text = String::from_utf8_lossy(text.strip_prefix(b"%")?);
    let text = text.trim_start();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text).chars().map_while(|c| c.to_digit(16));
    let number = digits.reduce(|number, digit| number.wrapping_mul(16).wrapping_add(digit))? as u8;
    Some(if text.starts_with('-') { number.wrapping_neg() } else { number })
}

/// The code point that the bits of one sequence give if nothing about it is checked.
fn unchecked_utf8(bytes: &[u8]) -> Vec<u8> {
    let Some((lead, rest)) = bytes.split_first().filter(|(lead, _)| (2..=6).contains(&lead.leading_ones()))
    else {
        return bytes.into();
    };
    let later = (1..lead.leading_ones() as usize).map(|at| rest.get(at - 1).map_or(0, |byte| byte & 0x3F));
    let code =
        later.fold(u32::from(lead & 0x7F >> lead.leading_ones()), |code, bits| code << 6 | u32::from(bits));
    char::from_u32(code).map_or_else(|| wtf8::from_utf16([code as u16].into_iter()), |c| c.to_string().into())
}
