//! An input as a literal of a programming language, in ASCII, with long runs written as repeats.

use pctcheck::Value;
use pctcheck::value::wtf8;

/// A piece that stands more often than this in a row is written once, with a count.
const LONGEST_RUN: usize = 32;
const LONGEST_PIECE: usize = 12;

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
    if let [first, ..] = pairs[..]
        && pairs.len() > LONGEST_RUN
        && pairs.iter().all(|other| *other == first)
    {
        let (first, count) = (pair(first), pairs.len());
        return match syntax {
            Syntax::JavaScript => format!("Array({count}).fill({first})"),
            Syntax::Python => format!("[{first}] * {count}"),
            Syntax::Rust => format!("&vec![{first}; {count}]"),
        };
    }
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
    let part = |(piece, count): (&[u32], usize)| match (quoted(piece), syntax) {
        (piece, _) if count == 1 => piece,
        (piece, Syntax::JavaScript) => format!("{piece}.repeat({count})"),
        (piece, Syntax::Python) => format!("{piece} * {count}"),
        (piece, Syntax::Rust) => format!("&{piece}.repeat({count})[..]"),
    };
    let parts: Vec<_> = runs(&codes).into_iter().map(part).collect();
    let whole = match (&parts[..], syntax) {
        ([], _) => quoted(&[]),
        ([_, _, ..], Syntax::Rust) => format!("&[{}].concat()[..]", parts.join(", ")),
        _ => parts.join(" + "),
    };
    if as_bytes && syntax == Syntax::JavaScript { format!("Buffer.from({whole}, \"latin1\")") } else { whole }
}

/// `codes` as pieces, each with how often it stands in a row.
fn runs(codes: &[u32]) -> Vec<(&[u32], usize)> {
    let (mut all, mut plain, mut at) = (Vec::new(), 0, 0);
    while at < codes.len() {
        let count =
            |piece: &[u32]| codes[at..].chunks(piece.len()).take_while(|other| *other == piece).count();
        let mut pieces = (1..=LONGEST_PIECE).filter_map(|length| codes.get(at..at + length));
        match pieces.find(|piece| count(piece) > LONGEST_RUN).map(|piece| (piece, count(piece))) {
            Some((piece, count)) => {
                all.extend([(&codes[plain..at], 1), (piece, count)]);
                at += piece.len() * count;
                plain = at;
            }
            None => at += 1,
        }
    }
    all.push((&codes[plain..], 1));
    all.retain(|(piece, _)| !piece.is_empty());
    all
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
