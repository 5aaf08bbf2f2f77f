//! Profiles that split before they decode: form parsing and path splitting.

use std::collections::VecDeque;

use super::decoder::{Decoder, Reading};
use super::{Level, Verdict};
use crate::value::{Value, pairs};

/// The name of each pair, and its value if it has an `equals`. Empty pieces are no pairs (WHATWG URL §5.1).
pub fn pieces(input: &[u8], and: u8, equals: u8) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
    input
        .split(move |&byte| byte == and)
        .filter(|piece| !piece.is_empty())
        .map(move |piece| pairs::halves(piece, equals))
}

/// WHATWG URL §5.1, with `bare` as the value of a name without `=`.
fn parse_with(decoder: &Decoder, input: &[u8], bare: &Value) -> Vec<Value> {
    let pair = |(name, value): (&[u8], Option<&[u8]>)| {
        Value::List(vec![
            decoder.decode(name),
            value.map_or_else(|| bare.clone(), |value| decoder.decode(value)),
        ])
    };
    pieces(input, b'&', b'=').map(pair).collect()
}

pub fn parse_form(decoder: &Decoder, input: &[u8]) -> Value {
    Value::List(parse_with(decoder, input, &Value::Text(Vec::new())))
}

/// Orders pairs by name and keeps the order within each name, which is all that a map knows.
pub fn sort_by_name(pairs: &mut [Value]) {
    fn name(pair: &Value) -> Option<&[u8]> {
        pair.items()?.first()?.data()
    }
    pairs.sort_by(|a, b| name(a).cmp(&name(b)));
}

/// Rewrites a parser's answer as plain pairs: a list value is a repeated name.
pub fn flatten_pairs(answer: &mut Value) {
    let grouped = |pair: &Value| matches!(pair.items(), Some([_, Value::List(_)]));
    let pairs = match answer {
        Value::Map(pairs) => pairs,
        Value::List(pairs) if pairs.iter().any(grouped) => pairs,
        _ => return,
    };
    let mut flat = Vec::with_capacity(pairs.len());
    for pair in pairs.drain(..) {
        match pair.items() {
            Some([name, Value::List(values)]) => {
                flat.extend(values.iter().map(|value| Value::List(vec![name.clone(), value.clone()])));
            }
            _ => flat.push(pair),
        }
    }
    sort_by_name(&mut flat);
    *answer = Value::Map(flat);
}

/// The verdict on pairs that are not the canonical ones.
pub fn judge_other_form(decoder: &Decoder, input: &[u8], answer: &Value) -> Verdict {
    let matches = |input: &[u8]| {
        let mut expected = parse_with(decoder, input, &Value::Null);
        if matches!(answer, Value::Map(_)) {
            sort_by_name(&mut expected);
        }
        let same = |(expected, actual): (&Value, &Value)| match (expected.items(), actual.items()) {
            (Some([name, Value::Null]), Some([actual, value])) if value.data() == Some(b"") => name == actual,
            _ => expected == actual,
        };
        answer
            .items()
            .is_some_and(|actual| actual.len() == expected.len() && expected.iter().zip(actual).all(same))
    };
    let may_give_up = !decoder.is_exact() && decoder.may_give_up(input);
    let is_allowed = |input: &[u8]| matches(input) || may_give_up && fits_bad_input(decoder, input, answer);
    if is_allowed(input) || input.strip_prefix(b"?").is_some_and(is_allowed) {
        Verdict::Allowed
    } else {
        Verdict::Wrong(Level::Must)
    }
}

/// Whether `answer` has each pair of `input`, with its bad parts treated in some way that `decoder` allows.
fn fits_bad_input(decoder: &Decoder, input: &[u8], answer: &Value) -> bool {
    let fits = |text: &[u8], actual: &Value| {
        actual.data().is_some_and(|actual| decoder.judge_other(text, actual, true) == Verdict::Allowed)
    };
    let mut left = VecDeque::from_iter(answer.items().unwrap_or_default());
    let is_found = |(name, value): (&[u8], Option<&[u8]>)| {
        let is_it = |pair: &&Value| match pair.items() {
            Some([actual, Value::Null]) => value.is_none() && fits(name, actual),
            Some([first, second]) => fits(name, first) && fits(value.unwrap_or_default(), second),
            _ => false,
        };
        // A map has its own order.
        let reach = if matches!(answer, Value::Map(_)) { left.len() } else { 1 };
        left.iter().take(reach).position(is_it).and_then(|at| left.remove(at)).is_some()
    };
    pieces(input, b'&', b'=').all(is_found) && left.is_empty()
}

/// The segments of RFC 3986 §3.3: each follows a slash, but for the first of a relative path.
fn segments(path: &[u8]) -> Vec<&[u8]> {
    let rest = path.strip_prefix(b"/").unwrap_or(path);
    if path.is_empty() { Vec::new() } else { rest.split(|&byte| byte == b'/').collect() }
}

pub fn split_path(decoder: &Decoder, path: &[u8]) -> Value {
    Value::List(segments(path).into_iter().map(|segment| decoder.decode(segment)).collect())
}

/// The verdict on segments that are not the canonical ones.
pub fn judge_other_path(decoder: &Decoder, path: &[u8], answer: &Value) -> Verdict {
    debug_assert_eq!(decoder.reading, Reading::RfcText);
    let expected = segments(path);
    let actual = match answer.items() {
        Some([first, rest @ ..])
            if rest.len() == expected.len()
                && first.data() == Some(b"")
                && matches!(path, [] | [b'/', ..]) =>
        {
            rest
        }
        Some(actual) if actual.len() == expected.len() => actual,
        _ => return Verdict::Wrong(Level::Must),
    };
    let may_give_up = decoder.may_give_up(path);
    let verdicts = expected.iter().zip(actual).map(|(segment, actual)| match actual.data() {
        Some(actual) => decoder.judge_other(segment, actual, may_give_up),
        None => Verdict::Wrong(Level::Must),
    });
    verdicts.max().unwrap_or(Verdict::Allowed)
}
