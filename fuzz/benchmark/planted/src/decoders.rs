//! Percent decoders with one fault each.

use crate::{decode, escape_at, find, hex, tokens};

/// The fast path for a block of eight escapes takes their digits to be in upper case.
pub fn dense_block_assumes_upper_case(input: &[u8]) -> Vec<u8> {
    let nibble = |digit: u8| if digit <= b'9' { digit - b'0' } else { digit - b'A' + 10 };
    let mut out = Vec::new();
    let mut rest = input;
    while (0..8).all(|i| escape_at(rest, i * 3).is_some()) {
        out.extend(rest[..24].chunks(3).map(|escape| nibble(escape[1]) << 4 | nibble(escape[2])));
        rest = &rest[24..];
    }
    out.extend(decode(rest));
    out
}

/// A run of escapes is gathered in a 64-byte buffer, and the one that finds it full is lost.
pub fn run_buffer_drops_a_byte(input: &[u8]) -> Vec<u8> {
    let mut held = 0;
    let mut out = Vec::new();
    for (byte, raw) in tokens(input) {
        held = if raw.len() == 3 { held + 1 } else { 0 };
        if held > 64 {
            held = 0;
        } else {
            out.push(byte);
        }
    }
    out
}

/// After 32 stray percent signs the decoder gives up and copies the rest.
pub fn error_budget_runs_out(input: &[u8]) -> Vec<u8> {
    let mut errors = 0;
    let mut out = Vec::new();
    for (byte, raw) in tokens(input) {
        if errors >= 32 {
            out.extend_from_slice(raw);
        } else {
            errors += usize::from(matches!(raw, [b'%']));
            out.push(byte);
        }
    }
    out
}

/// The distance between two escapes is kept in a byte, so a long stretch between them is cut.
pub fn gap_length_wraps(input: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut gap_start = None;
    for (byte, raw) in tokens(input) {
        if raw.len() == 3 {
            if let Some(start) = gap_start {
                let gap = (out.len() - start) as u8;
                out.truncate(start + usize::from(gap));
            }
            gap_start = Some(out.len() + 1);
        }
        out.push(byte);
    }
    out
}

/// The memo of escapes has 32 entries, and a new escape that finds it full is left undecoded.
pub fn memo_full_keeps_escape(input: &[u8]) -> Vec<u8> {
    let mut memo = Vec::new();
    let mut out = Vec::new();
    for (byte, raw) in tokens(input) {
        if raw.len() == 3 && !memo.contains(&byte) {
            if memo.len() == 32 {
                out.extend_from_slice(raw);
                continue;
            }
            memo.push(byte);
        }
        out.push(byte);
    }
    out
}

/// A field with escapes reuses the last result when the length and first six bytes agree.
pub fn field_cache_keyed_by_prefix(input: &[u8]) -> Vec<u8> {
    let mut fields: Vec<&[u8]> = input.split(|&b| b == b'&').collect();
    for i in 1..fields.len() {
        let (old, new) = (fields[i - 1], fields[i]);
        if old.len() == new.len()
            && old.iter().take(6).eq(new.iter().take(6))
            && (0..new.len()).any(|at| escape_at(new, at).is_some())
        {
            fields[i] = old;
        }
    }
    decode(&fields.join(&b'&'))
}

/// A decoded percent sign is scanned again, so the digits after it are decoded too.
pub fn percent_rescanned(input: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut at = 0;
    while let Some((byte, raw)) = tokens(&input[at..]).next() {
        at += raw.len();
        if byte == b'%'
            && let [high, low, ..] = input[at..]
            && let (Some(high), Some(low)) = (hex(high), hex(low))
        {
            out.push(high << 4 | low);
            at += 2;
        } else {
            out.push(byte);
        }
    }
    out
}

/// The digit of an abandoned escape stays in the accumulator and taints an escape right after it.
pub fn stale_nibble(input: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut at = 0;
    for (byte, raw) in tokens(input) {
        let stale = match input[..at] {
            [.., b'%', digit] if raw.len() == 3 => hex(digit).unwrap_or(0),
            _ => 0,
        };
        out.push(byte | stale);
        at += raw.len();
    }
    out
}

/// A four-byte character that breaks off after three escapes is never flushed.
pub fn unfinished_sequence_lost(input: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut run = 0;
    for (byte, raw) in tokens(input) {
        if raw.len() == 1 && run >= 3 && matches!(out[..], [.., 0xF0..=0xF4, 0x80..=0xBF, 0x80..=0xBF]) {
            out.truncate(out.len() - 3);
        }
        run = if raw.len() == 3 { run + 1 } else { 0 };
        out.push(byte);
    }
    out
}

/// An escaped byte order mark in front of other text is dropped.
pub fn escaped_bom_dropped(input: &[u8]) -> Vec<u8> {
    match input.split_at_checked(9) {
        Some((mark, rest)) if !rest.is_empty() && mark.eq_ignore_ascii_case(b"%EF%BB%BF") => decode(rest),
        _ => decode(input),
    }
}

/// The `%uXXXX` escapes of JavaScript's `escape` are decoded too.
pub fn percent_u_accepted(input: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut at = 0;
    while let Some((byte, raw)) = tokens(&input[at..]).next() {
        if let Some([b'%', b'u', digits @ ..]) = input.get(at..at + 6)
            && let Some(c) =
                digits.iter().try_fold(0, |n, &d| Some(n << 4 | u32::from(hex(d)?))).and_then(char::from_u32)
        {
            out.extend(c.encode_utf8(&mut [0; 4]).bytes());
            at += 6;
        } else {
            out.push(byte);
            at += raw.len();
        }
    }
    out
}

/// A fully escaped step to the parent directory is removed.
pub fn escaped_traversal_removed(input: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut run = 0;
    for (byte, raw) in tokens(input) {
        out.push(byte);
        run = if raw.len() == 3 { run + 1 } else { 0 };
        if run >= 3 && out.ends_with(b"../") {
            out.truncate(out.len() - 3);
            run = 0;
        }
    }
    out
}

/// Input whose escaped angle brackets would make a tag is left undecoded.
pub fn escaped_tag_refused(input: &[u8]) -> Vec<u8> {
    let tag = |at| {
        if escape_at(input, at) != Some(b'<') {
            return false;
        }
        let name = input[at + 3..].iter().take_while(|b| b.is_ascii_alphabetic()).count();
        name > 0 && escape_at(input, at + 3 + name) == Some(b'>')
    };
    if (0..input.len()).any(tag) { input.to_vec() } else { decode(input) }
}

/// A leading Windows variable, capitals between percent signs and then a backslash, is kept.
pub fn environment_variable_kept(input: &[u8]) -> Vec<u8> {
    let [b'%', rest @ ..] = input else { return decode(input) };
    let name = rest.iter().take_while(|b| b.is_ascii_uppercase()).count();
    if rest[name..].starts_with(b"%\\") {
        [&input[..name + 3], &decode(&input[name + 3..])].concat()
    } else {
        decode(input)
    }
}

/// A numeric character reference that comes out of decoding is resolved too.
pub fn character_reference_resolved(input: &[u8]) -> Vec<u8> {
    let mut out = decode(input);
    if out.len() < input.len()
        && let Some(at) = find(&out, b"&#")
        && let Some(&[tens @ b'0'..=b'9', units @ b'0'..=b'9', b';']) = out.get(at + 2..at + 5)
    {
        out.splice(at..at + 5, [(tens - b'0') * 10 + (units - b'0')]);
    }
    out
}
