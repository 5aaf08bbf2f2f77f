//! Inputs that are not Unicode text: lone surrogates and invalid UTF-8.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::operation::Operation;
use super::{Profile, Role, Standard, Verdict};
use crate::value::wtf8::{self, REPLACEMENT};
use crate::value::{Strings, Takes, Value};

/// What a standard says about one input.
pub enum Ruling<'a> {
    /// The operation applies to this text.
    Defined(Cow<'a, [u8]>),
    /// The input must be rejected.
    Rejected,
    /// Nothing: it may be rejected, passed through or replaced.
    Open,
}

fn scalars(text: &[u8]) -> Vec<u8> {
    wtf8::replace_surrogates(text, |_| REPLACEMENT.into())
}

impl Profile {
    pub(super) fn ruling<'a>(&self, input: &'a [u8], strings: Strings) -> Ruling<'a> {
        let ill_formed = match strings {
            Strings::Utf8 => false,
            Strings::Bytes => self.takes() == Takes::Text && wtf8::as_utf8(input).is_none(),
            Strings::Utf16 | Strings::CodePoints => wtf8::has_surrogate(input),
        };
        match (self.definition.standard, strings) {
            _ if !ill_formed => Ruling::Defined(input.into()),
            (Standard::Whatwg, Strings::Utf16) if self.is_url_api() => Ruling::Defined(scalars(input).into()),
            (Standard::Ecma, Strings::Utf16) if matches!(self.operation, Operation::Encode(_)) => {
                Ruling::Rejected
            }
            (Standard::Ecma, Strings::Utf16) | (Standard::Rfc5849 | Standard::SigV4, Strings::Bytes) => {
                Ruling::Defined(input.into())
            }
            (_, Strings::Bytes) if self.operation.is_defined_on_bytes() => Ruling::Defined(input.into()),
            _ => Ruling::Open,
        }
    }

    /// Whether it is a setter or the serializer, whose API turns a lone surrogate into U+FFFD (WHATWG URL §6).
    /// The algorithms of §1.3 and §5.1 never see one.
    pub(super) fn is_url_api(&self) -> bool {
        match self.operation {
            Operation::Encode(encoder) => encoder.is_setter,
            operation => {
                matches!(operation, Operation::Set(..) | Operation::SetHost | Operation::SerializeForm(_))
            }
        }
    }

    pub(super) fn answer_open(&self, input: &[u8], strings: Strings) -> Value {
        match (strings, self.operation.answer(input)) {
            (Strings::Bytes, Value::Text(bytes)) => Value::Bytes(bytes),
            (Strings::Bytes, answer) => answer,
            _ => self.operation.answer(&scalars(input)),
        }
    }

    /// Python's surrogateescape turns U+DC80 to U+DCFF back into the bytes that they stand for.
    fn judge_smuggled(&self, input: &[u8], answer: &Value) -> Verdict {
        // FE and FF separate flat pairs, so there FD stands in for them, on both sides.
        let highest = if self.takes() == Takes::Pairs { 0xFD } else { 0xFF };
        let bytes = wtf8::replace_surrogates(input, |unit| match unit {
            0xDC80..=0xDCFF => vec![highest.min(unit as u8)],
            _ => wtf8::from_utf16([unit].into_iter()),
        });
        match answer.data().and_then(wtf8::as_utf8).filter(|_| self.takes() == Takes::Pairs) {
            Some(text) => self
                .operation
                .judge(&bytes, &Value::Text(text.replace("%FE", "%FD").replace("%FF", "%FD").into())),
            None => self.operation.judge(&bytes, answer),
        }
    }

    pub(super) fn judge_open(&self, input: &[u8], strings: Strings, answer: &Value) -> Verdict {
        if matches!(answer, Value::Error(_)) {
            return Verdict::Allowed;
        }
        let judge = |input: &[u8]| self.operation.judge(input, answer);
        let verdict = if strings == Strings::Bytes {
            // One U+FFFD for each maximal subpart, as WHATWG; for each byte, as Go; or for each run.
            let lossy = String::from_utf8_lossy(input);
            let (mut per_byte, mut per_run) = (Vec::new(), Vec::new());
            for chunk in input.utf8_chunks() {
                per_byte
                    .extend([chunk.valid().as_bytes(), &REPLACEMENT.repeat(chunk.invalid().len())].concat());
                let starts_run =
                    !chunk.invalid().is_empty() && (!chunk.valid().is_empty() || per_run.is_empty());
                per_run.extend([chunk.valid().as_bytes(), &REPLACEMENT.repeat(starts_run.into())].concat());
            }
            judge(input).min(judge(lossy.as_bytes())).min(judge(&per_byte)).min(judge(&per_run))
        } else {
            let replaced = scalars(input);
            let stand_in = if self.role() == Role::Encodes { b"%EF%BF%BD" } else { REPLACEMENT };
            let mut passed = map_text(answer, stand_in);
            if let Value::Map(pairs) = &mut passed {
                put_in_order_of(pairs, &self.operation.answer(&replaced), answer);
            }
            let passed_through = self.operation.judge(&replaced, &passed);
            let thrice = wtf8::replace_surrogates(input, |_| REPLACEMENT.repeat(3));
            passed_through.min(judge(input)).min(judge(&thrice)).min(self.judge_smuggled(input, answer))
        };
        verdict.max(Verdict::Allowed)
    }
}

/// Names that a `map` holds apart may be one name once their surrogates are replaced. Then the order of their
/// values is not known, so `pairs` get the `expected` one.
fn put_in_order_of(pairs: &mut [Value], expected: &Value, map: &Value) {
    let name_of = |pair: &Value| pair.items()?.first()?.data().map(Vec::from);
    let names =
        map.items().unwrap_or_default().iter().filter_map(name_of).filter(|name| wtf8::has_surrogate(name));
    let merged: HashSet<_> = names.map(|name| scalars(&name)).collect();
    let expected = expected.as_pairs().filter(|_| !merged.is_empty()).unwrap_or_default();
    // The same pair may have several places.
    let mut places = HashMap::<_, Vec<usize>>::new();
    for (place, (name, value)) in expected.into_iter().enumerate().rev() {
        places.entry([name, value].map(Vec::from)).or_default().push(place);
    }
    for alike in pairs.chunk_by_mut(|a, b| name_of(a) == name_of(b)) {
        if name_of(&alike[0]).is_some_and(|name| merged.contains(&name)) {
            alike.sort_by_cached_key(|pair| {
                places.get_mut(&<[_; 2]>::from(pair.as_pair()?).map(Vec::from))?.pop()
            });
        }
    }
}

/// `answer` with `stand_in` for each lone surrogate.
fn map_text(answer: &Value, stand_in: &[u8]) -> Value {
    let each = |items: &[Value]| items.iter().map(|item| map_text(item, stand_in)).collect::<Vec<_>>();
    match answer {
        Value::Text(text) => Value::Text(wtf8::replace_surrogates(text, |_| stand_in.into())),
        Value::List(items) => Value::List(each(items)),
        Value::Map(items) => {
            let mut pairs = each(items);
            super::structure::sort_by_name(&mut pairs);
            Value::Map(pairs)
        }
        _ => answer.clone(),
    }
}
