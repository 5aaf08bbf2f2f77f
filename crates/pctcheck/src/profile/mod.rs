//! Profiles: one operation under one standard. A profile gives an input's canonical answer and judges any other.

mod adjust;
mod catalog;
mod clause;
mod contract;
mod data_url;
mod decoder;
mod encoder;
mod ext_value;
mod ill_formed;
mod latitude;
mod operation;
mod pattern;
mod rejection;
mod room;
mod stages;
mod structure;
#[cfg(test)]
mod tests;
mod url;
mod wire;
mod wrapped;

use std::fmt;

use pct_codec::EncodeSet;
use pct_codec::charset::Charset;
use serde::{Deserialize, Serialize};

pub use self::catalog::{Definition, PROFILES, Standard};
pub use self::clause::clause_links;
pub use self::contract::{Contract, Via};
use self::decoder::Reading;
use self::ill_formed::Ruling;
use self::operation::Operation;
pub use self::pattern::Pattern;
pub(crate) use self::stages::Layout;
pub(crate) use self::structure::sort_by_name;
pub(crate) use self::url::dots;
pub use self::wire::{Hop, Miss};
pub(crate) use self::wrapped::Opened;
use crate::envelope::Envelope;
use crate::frame::Frame;
use crate::token::Syntax;
use crate::value::{Strings, Takes, Value, pairs, wtf8};
use crate::{Error, Languages, Result};

/// The error that stands for a rejection which a contract declares, of any class.
pub(crate) const DECLARED_REJECTION: &str = "as declared";

/// How firmly a standard asks for something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Recommended.
    #[serde(alias = "SHOULD", alias = "Should")]
    Should,
    /// Required.
    #[serde(alias = "MUST", alias = "Must")]
    Must,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Must { "must" } else { "should" })
    }
}

/// What a profile says of an answer, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Verdict {
    /// The canonical answer.
    Right,
    /// Another answer that the standard allows.
    Allowed,
    /// A departure.
    Wrong(Level),
}

/// The broad kind of a profile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Data in, escapes out.
    Encodes,
    /// Escapes in, data out.
    Decodes,
    /// A URI in, an equivalent URI or IRI out.
    Rewrites,
    /// A property of any function.
    Property,
}

/// The settings of the reference codec that carry out a profile on a stream.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub enum Codec {
    Encode { set: EncodeSet, space_as_plus: bool, keeps_escapes: bool },
    Decode { plus_as_space: bool, to_text: bool },
}

/// A profile, as a subject's charset and contract adjust it.
#[derive(Debug, Clone)]
pub struct Profile {
    definition: &'static Definition,
    operation: Operation,
    envelope: Envelope,
    contract: Contract,
    languages: Languages,
    /// Whether an answer is two answers side by side, of which the first is the expected one.
    compares: bool,
    slot_is_in_query: bool,
}

impl From<&'static Definition> for Profile {
    fn from(definition: &'static Definition) -> Self {
        let operation = definition.operation;
        let compares = matches!(operation, Operation::Idempotent);
        let envelope = match operation {
            Operation::SetHost => Envelope::Host,
            Operation::ExtValue { .. } => Envelope::ExtValue,
            Operation::DataUrl { .. } => Envelope::DataUrl,
            _ => Envelope::None,
        };
        Self {
            definition,
            operation,
            envelope,
            contract: Contract::default(),
            languages: Languages::default(),
            compares,
            slot_is_in_query: false,
        }
    }
}

impl Profile {
    /// The profile with this id, in any letter case.
    pub fn named(id: &str) -> Result<Self> {
        match PROFILES.iter().find(|definition| definition.id.eq_ignore_ascii_case(id)) {
            Some(definition) => Ok(definition.into()),
            None => Err(Error::unknown("profile", id, PROFILES.iter().map(|definition| definition.id))),
        }
    }

    /// The same profile for a subject in one of `languages`, which decides what its errors mean.
    pub fn in_languages(self, languages: Languages) -> Self {
        Self { languages, ..self }
    }

    /// What the subject that it judges may be written in.
    pub(crate) fn languages(&self) -> &Languages {
        &self.languages
    }

    /// A profile with the same inputs that holds one subject's answers against another's.
    pub(crate) fn comparing(self) -> Self {
        Self { compares: true, ..self }
    }

    /// Whether it holds two answers against each other, with no standard in between.
    pub(crate) fn is_comparison(&self) -> bool {
        self.compares
    }

    /// Its id, such as `rfc3986/unreserved`.
    pub fn id(&self) -> &'static str {
        self.definition.id
    }

    /// Its entry in [`PROFILES`].
    pub fn definition(&self) -> &'static Definition {
        self.definition
    }

    /// The standard that verdicts rest on.
    pub fn standard(&self) -> Standard {
        if self.compares { Standard::None } else { self.definition.standard }
    }

    /// The subject's own contract.
    pub fn contract(&self) -> &Contract {
        &self.contract
    }

    /// Its legacy charset.
    pub fn charset(&self) -> Option<Charset> {
        { self.operation }.encoder()?.charset
    }

    /// What its functions take.
    pub fn takes(&self) -> Takes {
        if matches!(self.operation, Operation::SerializeForm(_)) { Takes::Pairs } else { Takes::Text }
    }

    /// Whether its functions give pairs.
    pub fn gives_pairs(&self) -> bool {
        matches!(self.operation, Operation::ParseForm(_))
    }

    /// Whether its functions write pairs in a canonical order.
    pub(crate) fn sorts_pairs(&self) -> bool {
        matches!(self.operation, Operation::SerializeForm(encoder) if encoder.sorts_pairs)
    }

    /// Whether its functions parse a host.
    pub fn parses_a_host(&self) -> bool {
        matches!(self.operation, Operation::SetHost)
    }

    /// Its broad kind.
    pub fn role(&self) -> Role {
        use Operation::*;
        match self.operation {
            Encode(_) | Escape | SerializeForm(_) | Set(..) => Role::Encodes,
            Decode(decoder) if decoder.rewrites() => Role::Rewrites,
            Decode(_)
            | Unescape
            | ParseForm(_)
            | SplitPath(_)
            | SetHost
            | ExtValue { .. }
            | DataUrl { .. } => Role::Decodes,
            RoundTrip | Idempotent | NoCrash => Role::Property,
        }
    }

    /// How the reference codec streams it, if it is a plain encoder or decoder.
    pub fn codec(&self) -> Option<Codec> {
        match self.operation {
            Operation::Encode(encoder) if !encoder.needs_utf8() => Some(Codec::Encode {
                set: encoder.set,
                space_as_plus: encoder.space_as_plus,
                keeps_escapes: encoder.keeps_escapes(),
            }),
            Operation::Decode(decoder) if decoder.leaves == 0 && !decoder.rewrites() => Some(Codec::Decode {
                plus_as_space: decoder.plus_as_space,
                to_text: !matches!(decoder.reading, Reading::WhatwgBytes | Reading::RfcBytes),
            }),
            _ => None,
        }
    }

    /// Where text stands in its inputs.
    pub fn frame(&self) -> Frame {
        Frame { syntax: self.syntax() }
    }

    pub(crate) fn syntax(&self) -> Syntax {
        let (escapes, separators) = match self.operation {
            Operation::Encode(encoder) => (encoder.keeps_escapes(), None),
            Operation::ParseForm(_) => (true, Some((b'&', b'='))),
            Operation::SerializeForm(_) => (false, Some((pairs::AND, pairs::EQUALS))),
            Operation::RoundTrip => (false, None),
            _ => (self.role() != Role::Encodes, None),
        };
        Syntax { escapes, separators, envelope: self.envelope }
    }

    /// Whether the function is applied to its own answer too.
    pub fn applies_twice(&self) -> bool {
        matches!(self.operation, Operation::Idempotent)
    }

    /// Whether the profile has a verdict on `input` for a subject with these strings.
    pub fn covers(&self, input: &[u8], strings: Strings) -> bool {
        strings.holds(self.takes(), input)
            && match self.operation {
                _ if let Some(hop) = self.hop() => self.covers_on_the_wire(hop, input),
                _ if self.envelope.has_settings() => self.covers_wrapped(input),
                // The signature itself is left out of what is signed.
                _ if self.sorts_pairs() => !pairs::split(input).any(|(name, _)| {
                    [&b"oauth_signature"[..], b"X-Amz-Signature"]
                        .iter()
                        .any(|it| it.eq_ignore_ascii_case(name))
                }),
                Operation::SetHost => url::is_decidable_host(input),
                Operation::Unescape if strings != Strings::Utf16 => {
                    self.operation.answer(input).data().is_some_and(|text| !wtf8::has_surrogate(text))
                        && str::from_utf8(input).is_ok()
                }
                _ => true,
            }
    }

    /// Whether the subject's contract excludes `input`.
    pub fn withholds(&self, input: &[u8]) -> bool {
        self.contract.withholds(self.syntax(), input)
    }

    /// Whether the subject's contract says that it rejects `input`.
    pub(crate) fn promises_to_reject(&self, input: &[u8]) -> bool {
        self.contract.rejects.is_some() && self.contract.promises_to_reject(self.syntax(), input)
    }

    /// The canonical answer to `input`. Pairs are given flat, as [`pairs`] describes.
    pub fn answer(&self, input: &[u8], strings: Strings) -> Value {
        if self.promises_to_reject(input) {
            return Value::Error(DECLARED_REJECTION.into());
        } else if let Some(opened) = self.open(input) {
            return opened.wrap(opened.profile.answer(opened.text(), strings));
        }
        match self.ruling(input, strings) {
            Ruling::Defined(input) => self.operation.answer(&input),
            Ruling::Rejected => Value::Error("URIError".into()),
            Ruling::Open => self.answer_open(input, strings),
        }
    }

    /// The verdict on a settled answer.
    pub fn judge(&self, input: &[u8], strings: Strings, answer: &Value) -> Verdict {
        let must_if = |wrong: bool| if wrong { Verdict::Wrong(Level::Must) } else { Verdict::Right };
        if matches!(answer, Value::Fault(_)) {
            return Verdict::Wrong(Level::Must);
        }
        if self.compares {
            return must_if(match self.sides(input, strings, answer) {
                (Value::Error(_), Value::Error(_)) => false,
                (Value::Fault(_), _) if self.applies_twice() => true,
                (expected, actual) => expected != actual,
            });
        }
        if self.promises_to_reject(input) {
            return must_if(!matches!(answer, Value::Error(_)));
        } else if self.rejects_with_wrong_class(answer) {
            return Verdict::Wrong(Level::Must);
        } else if let Some(hop) = self.hop() {
            return self.judge_on_the_wire(hop, input, answer);
        } else if let Some(opened) = self.open(input) {
            return opened.judge(strings, answer);
        } else if self.is_bare_delimiter(input, answer) {
            return Verdict::Allowed;
        }
        match self.ruling(input, strings) {
            Ruling::Defined(input) => self.operation.judge(&input, answer),
            Ruling::Rejected => must_if(!matches!(answer, Value::Error(_))),
            Ruling::Open => self.judge_open(input, strings, answer),
        }
    }

    /// Whether `answer` is the `?` or `#` that a whole URL keeps before an empty part, where a setter would not.
    fn is_bare_delimiter(&self, input: &[u8], answer: &Value) -> bool {
        matches!(self.operation, Operation::Set(part, _) if answer.data() == Some(&[part.prefix()]))
            && input.is_empty()
            && self.contract.via.is_some()
    }

    /// `answer` with all that is only a `should` put right, if the profile has such rules and that changes it.
    /// Baselines store digests of the result, so it must stay as it is.
    pub(crate) fn without_shoulds(&self, answer: &Value) -> Option<Value> {
        let text = answer.data()?;
        let mended = match self.operation {
            Operation::Encode(encoder) => encoder.without_shoulds(text),
            Operation::Decode(decoder) if decoder.rewrites() => pct_codec::normalize(text),
            _ => return None,
        };
        (*mended != *text).then(|| Value::Text(mended.into_owned()))
    }

    /// The expected and the actual answer, as a report puts them side by side.
    pub fn sides(&self, input: &[u8], strings: Strings, answer: &Value) -> (Value, Value) {
        let (mut expected, mut actual) = match answer.items() {
            Some([first, second]) if self.compares => (first.clone(), second.clone()),
            _ if self.role() == Role::Property && matches!(answer, Value::Fault(_)) => {
                (Value::Other("any answer".into()), answer.clone())
            }
            _ => (self.answer(input, strings), answer.clone()),
        };
        if let (Value::List(pairs), Value::Map(_)) | (Value::Map(_), Value::List(pairs)) =
            (&mut expected, &mut actual)
        {
            sort_by_name(pairs);
        }
        (expected, actual)
    }
}
