//! An input as a literal of a programming language, in ASCII, with long runs written as repeats.

use pctcheck::Value;
use pctcheck::value::wtf8;

/// A character that stands more often than this in a row is written once, with a count.
const LONGEST_RUN: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    JavaScript,
    Python,
    Rust,
}

/// `input`, which is one string or a list of pairs.
pub fn of(input: &Value, syntax: Syntax, as_bytes: bool) -> String {
    let Some(pairs) = input.as_pairs() else {
        return string(input.data().unwrap_or_default(), syntax, as_bytes);
    };
    let pair = |(name, value): (&[u8], &[u8])| {
        let [name, value] = [name, value].map(|it| string(it, syntax, as_bytes && syntax != Syntax::Rust));
        if syntax == Syntax::JavaScript { format!("[{name}, {value}]") } else { format!("({name}, {value})") }
    };
    let list = pairs.into_iter().map(pair).collect::<Vec<_>>().join(", ");
    format!("{}[{list}]", if syntax == Syntax::Rust { "&" } else { "" })
}

fn string(data: &[u8], syntax: Syntax, as_bytes: bool) -> String {
    let codes: Vec<_> =
        if as_bytes { data.iter().map(|&byte| byte.into()).collect() } else { code_points(data) };
    let prefix = if as_bytes && syntax != Syntax::JavaScript { "b" } else { "" };
    let quoted = |codes: &[u32]| {
        format!(
            "{prefix}\"{}\"",
            String::from_iter(codes.iter().map(|&code| escaped(code, syntax, as_bytes)))
        )
    };
    let runs: Vec<_> = codes.chunk_by(|a, b| a == b).collect();
    let is_long = |run: &[u32]| run.len() > LONGEST_RUN;
    let part = |runs: &[&[u32]]| match (runs, syntax) {
        ([run], Syntax::JavaScript) if is_long(run) => format!("{}.repeat({})", quoted(&run[..1]), run.len()),
        ([run], Syntax::Python) if is_long(run) => format!("{} * {}", quoted(&run[..1]), run.len()),
        ([run], Syntax::Rust) if is_long(run) => format!("&{}.repeat({})[..]", quoted(&run[..1]), run.len()),
        _ => quoted(&runs.concat()),
    };
    let parts: Vec<_> = runs.chunk_by(|a, b| !is_long(a) && !is_long(b)).map(part).collect();
    let whole = match (&parts[..], syntax) {
        ([], _) => quoted(&[]),
        ([_, _, ..], Syntax::Rust) => format!("&[{}].concat()[..]", parts.join(", ")),
        _ => parts.join(" + "),
    };
    if as_bytes && syntax == Syntax::JavaScript { format!("Buffer.from({whole}, \"latin1\")") } else { whole }
}

fn code_points(text: &[u8]) -> Vec<u32> {
    let code = |unit: Result<char, std::char::DecodeUtf16Error>| {
        unit.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from)
    };
    char::decode_utf16(wtf8::to_utf16(text)).map(code).collect()
}

fn escaped(code: u32, syntax: Syntax, is_byte: bool) -> String {
    match (code, syntax) {
        (0x09 | 0x0A | 0x0D | 0x22 | 0x5C, _) => (code as u8).escape_ascii().to_string(),
        (0x20..0x7F, _) => char::from(code as u8).into(),
        _ if is_byte || code < 0x80 => format!("\\x{code:02X}"),
        (..0x1_0000, Syntax::Python) => format!("\\u{code:04X}"),
        (_, Syntax::Python) => format!("\\U{code:08X}"),
        _ => format!("\\u{{{code:04X}}}"),
    }
}
