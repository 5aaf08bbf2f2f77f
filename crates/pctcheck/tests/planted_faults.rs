//! Any k independent faults in a correct function give k findings.

use std::fmt::Write;

use pctcheck::inputs::Depth;
use pctcheck::{Options, Profile, Subject, check};

/// A function in which each fault is switched on by the id of the cause that it should be reported as.
type Faulty<R> = fn(&str, &dyn Fn(&str) -> bool) -> R;

fn encode(input: &str, has: &dyn Fn(&str) -> bool) -> Result<String, &'static str> {
    let mut out = String::new();
    for (at, c) in input.char_indices() {
        let mut bytes = c.to_string().into_bytes();
        match c {
            '!' | '*' if has("leaves-unescaped") => out.push(c),
            '\x7F' if has("control-unescaped") => out.push(c),
            ' ' if has("space-as-plus") => out.push('+'),
            '\0' if has("drops-nul") => {}
            '\u{FFFD}' if has("drops-fffd") => {}
            '\u{2603}' if has("drops-non-ascii") => {}
            '\u{2028}' if has("rejects-non-ascii") => return Err("separator"),
            '#' if has("faults-on-punctuation") => panic!("hash"),
            '%' if has("keeps-existing-escapes") && pct_codec::escape_at(input.as_bytes(), at).is_some() => {
                out.push(c)
            }
            '\'' if has("first-occurrence-only") && input[..at].contains(c) => out.push(c),
            '€' if has("buffer-edge") && at == 4095 => out.push_str("%E2"),
            '\x01'..='\x0F' if has("missing-zero-pad") => write!(out, "%{:X}", c as u8).unwrap(),
            'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '.' | '_' => out.push(c),
            '~' if !has("escapes-unreserved") => out.push(c),
            _ => {
                if c > '\u{FFFF}' && has("astral-as-surrogates") {
                    let three = |unit: &u16| [0xED, 0x80 | (unit >> 6 & 63) as u8, 0x80 | (unit & 63) as u8];
                    bytes = c.encode_utf16(&mut [0; 2]).iter().flat_map(three).collect();
                } else if ('\u{A1}'..='\u{FF}').contains(&c) && has("not-utf8") {
                    bytes = vec![c as u8];
                }
                for byte in bytes {
                    if has("hex-case") { write!(out, "%{byte:02x}") } else { write!(out, "%{byte:02X}") }
                        .unwrap();
                }
            }
        }
    }
    Ok(out)
}

fn decode(input: &str, has: &dyn Fn(&str) -> bool) -> Result<String, &'static str> {
    let (mut rest, mut bytes) = (input.as_bytes(), Vec::new());
    while let [first, tail @ ..] = rest {
        let lower_case =
            tail.iter().take(2).any(u8::is_ascii_lowercase) && has("lower-case-escape-undecoded");
        let (byte, length) = match (pct_codec::escape_at(rest, 0).filter(|_| !lower_case), rest) {
            (Some(b'%'), [_, _, _, x, y, ..])
                if has("decodes-twice") && x.is_ascii_digit() && y.is_ascii_digit() =>
            {
                ((x - b'0') << 4 | (y - b'0'), 5)
            }
            (Some(b'+'), _) if has("plus-after-decoding") => (b' ', 3),
            (Some(b'/'), _) if has("leaves-undecoded") => (b'%', 1),
            (Some(byte), _) => (byte, 3),
            (None, [b'%', b'-', digit @ b'0'..=b'9', ..]) if has("sign-as-hex-digit") => (digit - b'0', 3),
            (None, [b'%']) if has("rejects-malformed-escape") => return Err("cut short"),
            (None, [b'+', ..]) if !has("plus-kept") => (b' ', 1),
            _ => (*first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    if has("replacement-count") {
        let per_byte = |chunk: std::str::Utf8Chunk| {
            format!("{}{}", chunk.valid(), "\u{FFFD}".repeat(chunk.invalid().len()))
        };
        bytes = bytes.utf8_chunks().map(per_byte).collect::<String>().into();
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.strip_prefix('\u{FEFF}').filter(|_| has("strips-bom")).unwrap_or(&text).into())
}

fn parse(input: &str, has: &dyn Fn(&str) -> bool) -> Result<Vec<(String, String)>, &'static str> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for piece in input.split(|c| c == '&' || c == ';' && has("splits-on-data")) {
        let (name, mut value) = piece.split_once('=').unwrap_or((piece, ""));
        if value.is_empty() && has("drops-empty-value") && !piece.is_empty()
            || piece.is_empty() && !has("empty-pair")
        {
            continue;
        }
        if has("equals-in-value") {
            value = value.split('=').next().unwrap();
        }
        let (name, value) = (decode(name, has)?, decode(value, has)?);
        let repeated = has("repeated-name") && pairs.iter().any(|pair| pair.0 == name);
        if !(repeated || name == "__proto__" && has("special-name")) {
            pairs.push((name, value));
        }
    }
    if has("reorders-pairs") {
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
    }
    pairs.truncate(if has("many-pairs") { 1000 } else { usize::MAX });
    Ok(pairs)
}

/// Plants each of `faults` alone, a few seeded sets of them, and all together.
fn plant<R: pctcheck::value::IntoValue + 'static>(
    profile: &str,
    function: Faulty<R>,
    faults: &[&'static str],
    depth: Depth,
) {
    let mut random = fastrand::Rng::with_seed(7);
    let rounds = if depth == Depth::Quick { 20 } else { 1 };
    let mut sets: Vec<Vec<&str>> =
        faults.iter().filter(|_| depth == Depth::Quick).map(|fault| vec![*fault]).collect();
    sets.extend((0..rounds).map(|round| random.choose_multiple(faults.iter().copied(), 2 + round % 4)));
    sets.extend([Vec::new(), faults.into()]);
    let mut failures = Vec::new();
    for mut planted in sets {
        planted.sort();
        let on = planted.clone();
        let subject = Subject::text("planted", Profile::named(profile).unwrap(), move |x| {
            function(x, &|fault| on.contains(&fault))
        });
        let report = check(&subject, Options { depth, jobs: 1, ..Options::default() }).unwrap();
        let mut found: Vec<_> = report.findings.iter().map(|finding| &*finding.cause).collect();
        found.sort();
        if found != planted {
            let shown = report
                .findings
                .iter()
                .map(|it| format!("\n  {}: {} {}", it.cause, it.summary, serde_json::json!(it.example)));
            failures.push(format!("planted {planted:?}, found{}", shown.collect::<String>()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn in_an_encoder() {
    let faults = [
        "leaves-unescaped",
        "control-unescaped",
        "space-as-plus",
        "drops-nul",
        "drops-fffd",
        "rejects-non-ascii",
        "faults-on-punctuation",
        "keeps-existing-escapes",
        "first-occurrence-only",
        "missing-zero-pad",
        "escapes-unreserved",
        "astral-as-surrogates",
        "not-utf8",
        "hex-case",
    ];
    plant("rfc3986/unreserved", encode, &faults, Depth::Quick);
}

#[test]
fn in_a_decoder() {
    let faults = [
        "lower-case-escape-undecoded",
        "decodes-twice",
        "plus-after-decoding",
        "leaves-undecoded",
        "sign-as-hex-digit",
        "rejects-malformed-escape",
        "plus-kept",
        "replacement-count",
        "strips-bom",
    ];
    plant("whatwg/form-decode", decode, &faults, Depth::Quick);
}

#[test]
fn in_a_parser() {
    let faults = [
        "splits-on-data",
        "drops-empty-value",
        "empty-pair",
        "equals-in-value",
        "repeated-name",
        "special-name",
        "reorders-pairs",
        "plus-kept",
        "rejects-malformed-escape",
        "strips-bom",
    ];
    plant("whatwg/form-parse", parse, &faults, Depth::Quick);
}

#[test]
fn one_scalar_or_one_offset_shows_behind_a_fault_on_every_input() {
    plant(
        "rfc3986/unreserved",
        encode,
        &["hex-case", "astral-as-surrogates", "drops-non-ascii", "buffer-edge"],
        Depth::Default,
    );
}

#[test]
fn a_limit_on_pairs_shows_behind_other_faults() {
    plant("whatwg/form-parse", parse, &["many-pairs", "reorders-pairs", "plus-kept"], Depth::Default);
}
