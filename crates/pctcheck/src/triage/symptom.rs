//! How a wrong answer relates to the input and to the right answer.

use std::borrow::Cow;

use pct_codec::{decode, decode_utf8_lossy, escape_at};
use unicode_normalization::UnicodeNormalization;

use crate::examiner::{Case, Examiner};
use crate::profile::{Role, sort_by_name};
use crate::value::{Takes, Value, pairs, wtf8};
use crate::{Level, Verdict};

/// What is wrong with an answer, as far as it shows without knowing the cause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symptom {
    Crash,
    Hang,
    Fault,
    Rejects,
    Accepts,
    WrongError,
    WrongType,
    HexCase,
    Reordered,
    // The rest are all plain wrong values.
    Splits,
    ZeroPad,
    PlusAsSpace,
    SpaceAsPlus,
    Unchanged,
    DoubleEncoded,
    Escaped,
    FirstOnly,
    Decoded,
    Latin1,
    Surrogates,
    RawBytes,
    ReplacementCount,
    Trimmed,
    Normalized,
    CaseChanged,
    Replaced,
    Lost,
    Invents,
    Other,
}

/// A wrong answer's level and symptom.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mark {
    pub level: Level,
    pub symptom: Symptom,
}

impl Mark {
    /// The mark of a wrong case.
    pub fn of(examiner: &Examiner, case: &Case) -> Self {
        let level = if case.verdict == Verdict::Wrong(Level::Should) { Level::Should } else { Level::Must };
        Self { level, symptom: symptom(examiner, case) }
    }

    /// The part of the mark that other tokens in the input do not blur.
    pub fn gross(self) -> Self {
        let plain = self.symptom as u8 >= Symptom::Splits as u8;
        Self { symptom: if plain { Symptom::Other } else { self.symptom }, ..self }
    }

    /// Whether the symptom is recognised in any input and set aside when there is another, so it needs no masking.
    pub fn is_transparent(self) -> bool {
        matches!(self.symptom, Symptom::HexCase | Symptom::Reordered | Symptom::WrongError)
    }
}

fn symptom(examiner: &Examiner, case: &Case) -> Symptom {
    let profile = &examiner.profile;
    let (mut expected, mut actual) = examiner.sides(case);
    match (&expected, &actual) {
        (_, Value::Fault(_)) if actual.is_fatal() => {
            return if actual.is_hang() { Symptom::Hang } else { Symptom::Crash };
        }
        (_, Value::Fault(_)) | (Value::Fault(_), _) => return Symptom::Fault,
        (Value::Error(_), Value::Error(_)) => return Symptom::WrongError,
        (_, Value::Error(_)) => return Symptom::Rejects,
        (Value::Error(_), _) => return Symptom::Accepts,
        _ => {}
    }
    let as_pairs = profile.syntax().separators.is_some() && profile.role() != Role::Encodes;
    if let (true, Value::List(want), Value::List(got)) = (as_pairs, &mut expected, &mut actual) {
        sort_by_name(want);
        sort_by_name(got);
        let as_map = Value::Map(got.clone());
        if want == got || profile.judge(&case.input, examiner.strings, &as_map) <= Verdict::Allowed {
            return Symptom::Reordered;
        }
    }
    let same_type = expected.data().is_some() == actual.data().is_some();
    let (true, Some(mut want), Some(mut got)) =
        (same_type, flatten(&expected, as_pairs), flatten(&actual, as_pairs))
    else {
        return Symptom::WrongType;
    };
    let count = |value: &Value| value.items().map_or(0, <[Value]>::len);
    if want == got {
        return if count(&actual) < count(&expected) { Symptom::Lost } else { Symptom::Splits };
    }
    if count(&actual) > count(&expected) {
        return Symptom::Splits;
    }
    let mut input = case.input.clone();
    if profile.takes() == Takes::Pairs {
        input = flatten(&Value::pairs(pairs::split(&input)), true).unwrap_or_default();
        let sorted = |text: &[u8]| {
            let mut pieces: Vec<_> = text.split(|&byte| byte == b'&').collect();
            pieces.sort_by_key(|piece| pairs::halves(piece, b'=').0);
            pieces.join(&b'&')
        };
        (want, got) = (sorted(&want), sorted(&got));
        if want == got {
            return Symptom::Reordered;
        }
    }
    if let Some(prefix) = profile.prefix() {
        for text in [&mut input, &mut want, &mut got].into_iter().filter(|text| text.first() == Some(&prefix))
        {
            text.remove(0);
        }
    }
    if as_pairs && !input.contains(&b'=') {
        input.push(b'=');
    }
    let recased = upper_hex(&mut got);
    upper_hex(&mut want);
    upper_hex(&mut input);
    let right_but_for_case = || {
        actual.data().is_some()
            && !matches!(
                profile.judge(&case.input, examiner.strings, &Value::Text(got.clone())),
                Verdict::Wrong(_)
            )
    };
    if want == got || recased && profile.role() != Role::Decodes && right_but_for_case() {
        return Symptom::HexCase;
    }
    compare(&input, &want, &got, profile.role())
}

/// An answer as one text: pairs as a query, segments as a path. `None` if it holds any other type.
fn flatten(value: &Value, as_pairs: bool) -> Option<Vec<u8>> {
    if let Some(data) = value.data() {
        return Some(data.into());
    }
    if as_pairs || value.items()?.first().is_some_and(|first| first.items().is_some()) {
        let pieces: Vec<_> =
            value.as_pairs()?.iter().map(|(name, value)| [name, &b"="[..], value].concat()).collect();
        return Some(pieces.join(&b'&'));
    }
    Some(value.items()?.iter().map(Value::data).collect::<Option<Vec<_>>>()?.join(&b'/'))
}

/// Upper-cases the digits of each escape, and says whether that changed any.
pub fn upper_hex(text: &mut [u8]) -> bool {
    let mut changed = false;
    for at in 0..text.len() {
        if escape_at(text, at).is_some() {
            let digits = &mut text[at + 1..at + 3];
            changed |= digits.iter().any(u8::is_ascii_lowercase);
            digits.make_ascii_uppercase();
        }
    }
    changed
}

fn lossy(text: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(text)
}

fn is_subsequence(part: &[u8], whole: &[u8]) -> bool {
    let mut whole = whole.iter();
    part.iter().all(|byte| whole.any(|other| other == byte))
}

fn compare(input: &[u8], want: &[u8], got: &[u8], role: Role) -> Symptom {
    let escapes_out = role != Role::Decodes;
    let (want_text, got_text) = (lossy(want), lossy(got));
    // What the two answers stand for, whether or not they are escaped.
    let meaning = |text: &[u8]| {
        if escapes_out { decode_utf8_lossy(text).into_owned() } else { lossy(text).into_owned() }
    };
    let (meant, said) = (meaning(want), meaning(got));
    let latin1 = |bytes: &[u8]| bytes.iter().map(|&byte| char::from(byte)).collect::<String>();
    let no_replacements = |text: &str| text.replace(char::REPLACEMENT_CHARACTER, "");
    let spaced = |text: &[u8]| lossy(text).replace('+', " ");
    let blank = |c: char| c.is_whitespace() || ('\x01'..=' ').contains(&c) || c == '\u{FEFF}';
    let (name, value) = meant.split_once('=').unwrap_or(("", &meant));
    let tests: [(Symptom, &dyn Fn() -> bool); 19] = [
        (Symptom::Unchanged, &|| got == input),
        (Symptom::RawBytes, &|| !escapes_out && str::from_utf8(got).is_err() && got_text == want_text),
        (Symptom::ZeroPad, &|| escapes_out && want_text.replace("%0", "%") == got_text),
        (Symptom::PlusAsSpace, &|| {
            spaced(want) == got_text
                || escapes_out && want_text.replace('+', "%20") == got_text && input.contains(&b'+')
        }),
        (Symptom::SpaceAsPlus, &|| want_text.replace("%20", "+").replace(' ', "+") == got_text),
        (Symptom::Unchanged, &|| !escapes_out && spaced(input) == got_text && got.contains(&b'%')),
        (Symptom::DoubleEncoded, &|| {
            escapes_out
                && want.contains(&b'%')
                && decode(got).eq_ignore_ascii_case(want)
                && *decode(want) != *want
        }),
        (Symptom::Escaped, &|| {
            got.len() > want.len()
                && (*decode(got) == *want || decode(got) == decode(want) || said == spaced(meant.as_bytes()))
        }),
        (Symptom::FirstOnly, &|| {
            let untouched = got.iter().rev().zip(input.iter().rev()).take_while(|(a, b)| a == b).count();
            let (head, tail) = got.split_at(got.len() - untouched);
            want.starts_with(head) && !input.starts_with(head) && !want.ends_with(tail)
        }),
        (Symptom::Decoded, &|| {
            let again = [decode_utf8_lossy(want), pct_codec::form::decode(want)];
            want.contains(&b'%') && got != &*decode(input) && again.contains(&got_text)
                || escapes_out && decode(got) == decode(want)
        }),
        (Symptom::Latin1, &|| {
            let legacy = pct_codec::ecma::escape(&wtf8::to_utf16(input));
            let low_bytes: Vec<u8> = wtf8::to_utf16(input).iter().map(|&unit| unit as u8).collect();
            let as_code_units = !input.is_ascii()
                && (got_text.contains("%u")
                    || *decode(got) == *legacy.as_bytes()
                    || *decode(got) == low_bytes);
            as_code_units
                || !got.is_ascii() && got_text == latin1(&decode(input))
                || escapes_out && said == latin1(meant.as_bytes())
        }),
        (Symptom::Surrogates, &|| {
            let astral = meant.chars().any(|c| c > '\u{FFFF}');
            astral && (wtf8::has_surrogate(&decode(got)) || said.contains("\u{FFFD}\u{FFFD}"))
        }),
        (Symptom::ReplacementCount, &|| {
            role != Role::Rewrites
                && meant.contains('\u{FFFD}')
                && said.contains('\u{FFFD}')
                && no_replacements(&meant) == no_replacements(&said)
        }),
        (Symptom::Trimmed, &|| {
            let trimmed = [
                meant.trim_matches(blank).to_owned(),
                format!("{}={}", name.trim_matches(blank), value.trim_matches(blank)),
            ];
            meant != said && trimmed.contains(&said)
        }),
        (Symptom::Normalized, &|| meant != said && meant.nfkc().eq(said.nfkc())),
        (Symptom::CaseChanged, &|| {
            meant != said && (meant.to_lowercase() == said || meant.to_uppercase() == said)
        }),
        (Symptom::Replaced, &|| {
            // Some encoders write ? for what they cannot encode.
            let count = |text: &str| text.matches(|c| c == '\u{FFFD}' || escapes_out && c == '?').count();
            count(&said) > count(&meant) || escapes_out && said.contains('?') && !meant.contains('?')
        }),
        (Symptom::Lost, &|| is_subsequence(got, want) || is_subsequence(got, input)),
        (Symptom::Invents, &|| input.contains(&b'%') && !got.contains(&b'%')),
    ];
    tests.iter().find(|(_, applies)| applies()).map_or(Symptom::Other, |(symptom, _)| *symptom)
}
