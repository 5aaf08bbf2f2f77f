//! Percent encoders with one fault each.

use crate::{encode, find, is_unreserved, push_encoded, replace};

/// The fast path for blocks of 32 letters tests the range `A..=z`, which also holds punctuation.
pub fn letter_range_too_wide(input: &[u8]) -> Vec<u8> {
    let plain = |block: &[u8]| block.len() == 32 && block.iter().all(|b| (b'A'..=b'z').contains(b));
    input.chunks(32).flat_map(|block| if plain(block) { block.to_vec() } else { encode(block) }).collect()
}

/// Text is converted in chunks of 256 bytes, so a character across a boundary is replaced.
pub fn character_split_by_chunk(input: &[u8]) -> Vec<u8> {
    if str::from_utf8(input).is_err() {
        return encode(input);
    }
    input.chunks(256).flat_map(|chunk| encode(String::from_utf8_lossy(chunk).as_bytes())).collect()
}

/// The bulk path for 16 or more wide characters takes each to be three bytes long.
pub fn wide_text_assumes_three_bytes(input: &[u8]) -> Vec<u8> {
    let Ok(text) = str::from_utf8(input) else { return encode(input) };
    let count = text.chars().count();
    if count >= 16 && text.chars().all(|c| c.len_utf8() >= 3) {
        encode(&input[..count * 3])
    } else {
        encode(input)
    }
}

/// The output is cut at the size of a path buffer.
pub fn output_cut_at_path_max(input: &[u8]) -> Vec<u8> {
    let mut out = encode(input);
    out.truncate(4095);
    out
}

/// Escapes are interned in a table of 96 entries, and a byte that finds it full takes the last.
pub fn escape_table_fills_up(input: &[u8]) -> Vec<u8> {
    let mut slots = [0; 256];
    let (mut used, mut last) = (0, 0);
    let mut out = Vec::new();
    for &byte in input {
        let slot = &mut slots[usize::from(byte)];
        if !is_unreserved(byte) && *slot == 0 && used < 96 {
            used += 1;
            *slot = used;
            last = byte;
        }
        push_encoded(&mut out, if is_unreserved(byte) || *slot != 0 { byte } else { last });
    }
    out
}

/// A long path segment reuses the result of the one before when they differ only in case.
pub fn segment_cache_ignores_case(input: &[u8]) -> Vec<u8> {
    let mut segments: Vec<&[u8]> = input.split(|&b| b == b'/').collect();
    for i in 1..segments.len() {
        if segments[i].len() >= 8 && segments[i].eq_ignore_ascii_case(segments[i - 1]) {
            segments[i] = segments[i - 1];
        }
    }
    encode(&segments.join(&b'/'))
}

/// A zero-width joiner after an astral character is dropped.
pub fn emoji_joiner_dropped(input: &[u8]) -> Vec<u8> {
    let Ok(text) = str::from_utf8(input) else { return encode(input) };
    let mut previous = '\0';
    let kept: String = text
        .chars()
        .filter(|&c| std::mem::replace(&mut previous, c).len_utf8() < 4 || c != '\u{200D}')
        .collect();
    encode(kept.as_bytes())
}

/// A cluster has room for four combining marks, and further ones are lost.
pub fn combining_marks_capped(input: &[u8]) -> Vec<u8> {
    let Ok(text) = str::from_utf8(input) else { return encode(input) };
    let mut marks = 0;
    let mut out = String::new();
    for c in text.chars() {
        marks = if ('\u{300}'..='\u{36F}').contains(&c) { marks + 1 } else { 0 };
        if marks <= 4 {
            out.push(c);
        }
    }
    encode(out.as_bytes())
}

/// An ideographic space at the end of other text is trimmed.
pub fn ideographic_space_trimmed(input: &[u8]) -> Vec<u8> {
    let Ok(text) = str::from_utf8(input) else { return encode(input) };
    let trimmed = text.trim_end_matches('\u{3000}');
    encode(if trimmed.is_empty() { input } else { trimmed.as_bytes() })
}

/// The first template placeholder in double braces is left unescaped.
pub fn placeholder_kept(input: &[u8]) -> Vec<u8> {
    let Some(start) = find(input, b"{{") else { return encode(input) };
    let name = input[start + 2..].iter().take_while(|b| b.is_ascii_alphabetic()).count();
    if name == 0 || !input[start + 2 + name..].starts_with(b"}}") {
        return encode(input);
    }
    let end = start + name + 4;
    [&encode(&input[..start]), &input[start..end], &encode(&input[end..])].concat()
}

/// The slash of an IPv4 network in CIDR notation is left unescaped.
pub fn cidr_slash_kept(input: &[u8]) -> Vec<u8> {
    let number = |part: &[u8]| (1..=3).contains(&part.len()) && part.iter().all(u8::is_ascii_digit);
    let Some(slash) = input.iter().position(|&b| b == b'/') else { return encode(input) };
    let octets: Vec<&[u8]> = input[..slash].split(|&b| b == b'.').collect();
    if octets.len() == 4 && octets.into_iter().all(number) && number(&input[slash + 1..]) {
        input.to_vec()
    } else {
        encode(input)
    }
}

/// The HTML entity for an ampersand is collapsed before encoding.
pub fn amp_entity_collapsed(input: &[u8]) -> Vec<u8> {
    encode(&replace(input, b"&amp;", b"&"))
}

/// A parent directory segment between slashes is removed.
pub fn parent_segment_removed(input: &[u8]) -> Vec<u8> {
    encode(&replace(input, b"/../", b"/"))
}

/// A leading script scheme, in either case, is removed.
pub fn script_scheme_removed(input: &[u8]) -> Vec<u8> {
    match input.split_at_checked(11) {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case(b"javascript:") => encode(rest),
        _ => encode(input),
    }
}

/// A MIME encoded word is taken to be safe and returned as it is.
pub fn mime_word_kept(input: &[u8]) -> Vec<u8> {
    let parts: Vec<&[u8]> = input.split(|&b| b == b'?').collect();
    match parts[..] {
        [[b'='], [_, ..], [b'B' | b'Q'], _, [b'=']] => input.to_vec(),
        _ => encode(input),
    }
}
