//! Values and subjects' text, made safe and readable: invisible characters visible, long runs short.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::UnicodeWidthChar;

use crate::value::{Value, wtf8};

/// How many pieces of a long value are shown on each side of its first difference.
const CONTEXT: usize = 40;
/// A character repeated more often than this is shown with a count.
const LONGEST_RUN: usize = 16;

/// Whether a terminal or a page would hide `c`, or be steered by it.
pub fn is_invisible(c: char) -> bool {
    let unassigned_or_private =
        matches!(u32::from(c), 0xE000..=0xF8FF | 0xFDD0..=0xFDEF | 0xFFF0..=0xFFFC | 0x32400..);
    c != ' '
        && (c.is_control()
            || c.is_whitespace()
            || c.width().unwrap_or(0) == 0
            || unassigned_or_private
            || u32::from(c) & 0xFFFE == 0xFFFE)
}

fn visible(c: char) -> String {
    match c {
        '\t' | '\n' | '\r' => c.escape_default().to_string(),
        _ if is_invisible(c) && c.is_ascii() => format!("\\x{:02X}", u32::from(c)),
        _ if is_invisible(c) => format!("\\u{{{:04X}}}", u32::from(c)),
        _ => c.to_string(),
    }
}

/// Untrusted text on one line, with nothing invisible in it.
pub fn text(text: &str) -> String {
    text.chars().map(visible).collect()
}

/// The same, line by line.
pub fn lines(untrusted: &str) -> String {
    untrusted.lines().map(|line| text(&line.replace('\t', "    "))).collect::<Vec<_>>().join("\n")
}

/// ASCII characters as a list, such as `! ' ( ) *`.
pub fn characters(bytes: impl IntoIterator<Item = u8>) -> String {
    let bytes: Vec<_> = bytes.into_iter().collect();
    let name = |byte: u8| if byte == b' ' { "space".into() } else { visible(byte.into()) };
    let ranged = |a: &u8, b: &u8| {
        a + 1 == *b && [a, b].iter().all(|byte| !byte.is_ascii_punctuation() && **byte != b' ')
    };
    let part = |run: &[u8]| match run {
        [first, _, _, .., last] => format!("{}-{}", name(*first), name(*last)),
        _ => run.iter().copied().map(name).collect::<Vec<_>>().join(" "),
    };
    bytes.chunk_by(ranged).map(part).collect::<Vec<_>>().join(" ")
}

/// A number with thousands separators.
pub fn number(number: usize) -> String {
    let digits = number.to_string();
    Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
}

/// A count and its noun, such as `1,024 cases`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// Appends one piece for each character, escape or long run of `data`.
fn push_data(out: &mut Vec<String>, mut data: &[u8], is_text: bool, quoted: bool) {
    let mut units = Vec::new();
    while let [first, ..] = data {
        let (piece, length) = match (wtf8::leading_char(data), wtf8::leading_surrogate(data)) {
            _ if pct_codec::escape_at(data, 0).is_some() => (String::from_utf8_lossy(&data[..3]).into(), 3),
            (Some(c @ ('"' | '\\')), _) if quoted => (format!("\\{c}"), 1),
            (Some(c), _) => (visible(c), c.len_utf8()),
            (None, Some(unit)) if is_text => (format!("\\u{{{unit:04X}}}"), 3),
            _ => (format!("\\x{first:02X}"), 1),
        };
        units.push(piece);
        data = &data[length..];
    }
    out.extend(quoted.then(|| "\"".into()));
    for run in units.chunk_by(|a, b| a == b) {
        if run.len() > LONGEST_RUN {
            out.push(format!("⟨{} × {}⟩", run[0], run.len()));
        } else {
            out.extend_from_slice(run);
        }
    }
    out.extend(quoted.then(|| "\"".into()));
}

fn push_value(out: &mut Vec<String>, value: &Value, nested: bool) {
    match value {
        Value::Text(data) | Value::Bytes(data) => {
            let blank_edge = data.is_empty() || data.starts_with(b" ") || data.ends_with(b" ");
            push_data(out, data, matches!(value, Value::Text(_)), nested || blank_edge);
        }
        Value::List(items) | Value::Map(items) => {
            out.push("[".into());
            for (index, item) in items.iter().enumerate() {
                out.extend((index > 0).then(|| ", ".into()));
                push_value(out, item, true);
            }
            out.push("]".into());
        }
        Value::Null => out.push("null".into()),
        Value::Other(name) if name.contains(' ') => out.push(text(name)),
        Value::Other(name) => out.push(format!("a value of type {}", text(name))),
        Value::Error(message) => out.push(format!("error ({})", text(message.trim_end_matches([':', ' '])))),
        Value::Fault(message) => out.push(format!("fault ({})", text(message.trim_end_matches([':', ' '])))),
    }
}

fn pieces(value: &Value) -> Vec<String> {
    let mut out = Vec::new();
    push_value(&mut out, value, false);
    out
}

/// The pieces around `focus`, with an ellipsis for the rest.
fn window(pieces: &[String], focus: usize) -> Vec<String> {
    if pieces.len() <= 2 * CONTEXT {
        return pieces.into();
    }
    let start = focus.saturating_sub(CONTEXT).min(pieces.len() - 2 * CONTEXT);
    let end = start + 2 * CONTEXT;
    let ellipsis = |cut: bool| cut.then(|| "…".to_owned());
    ellipsis(start > 0)
        .into_iter()
        .chain(pieces[start..end].iter().cloned())
        .chain(ellipsis(end < pieces.len()))
        .collect()
}

/// A value on one line.
pub fn value(value: &Value) -> String {
    window(&pieces(value), 0).concat()
}

/// Stretches of a shown value, each with whether it differs from the other side.
pub type Marked = Vec<(bool, String)>;

/// Two values on a line each, with the parts that differ marked.
pub fn diff(expected: &Value, actual: &Value) -> [Marked; 2] {
    let (old, new) = (pieces(expected), pieces(actual));
    let focus = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (old, new) = (window(&old, focus), window(&new, focus));
    let mut sides = [Marked::new(), Marked::new()];
    for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, old_range, new_range) = step.as_tag_tuple();
        for (side, part) in
            sides.iter_mut().zip([&old[old_range], &new[new_range]]).filter(|(_, part)| !part.is_empty())
        {
            side.push((tag != DiffTag::Equal, part.concat()));
        }
    }
    sides
}
