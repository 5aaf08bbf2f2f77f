//! Percent encoders and decoders with planted faults, as a benchmark for fuzzers.

pub mod decoders;
pub mod encoders;

/// An encoder or a decoder.
pub type Function = fn(&[u8]) -> Vec<u8>;

macro_rules! named {
    ($($module:ident::$name:ident),* $(,)?) => {
        &[$((stringify!($name), $module::$name)),*]
    };
}

/// The faulty encoders, by name.
pub const ENCODERS: &[(&str, Function)] = named![
    encoders::letter_range_too_wide,
    encoders::character_split_by_chunk,
    encoders::wide_text_assumes_three_bytes,
    encoders::output_cut_at_path_max,
    encoders::escape_table_fills_up,
    encoders::segment_cache_ignores_case,
    encoders::emoji_joiner_dropped,
    encoders::combining_marks_capped,
    encoders::ideographic_space_trimmed,
    encoders::placeholder_kept,
    encoders::cidr_slash_kept,
    encoders::amp_entity_collapsed,
    encoders::parent_segment_removed,
    encoders::script_scheme_removed,
    encoders::mime_word_kept,
];

/// The faulty decoders, by name.
pub const DECODERS: &[(&str, Function)] = named![
    decoders::dense_block_assumes_upper_case,
    decoders::run_buffer_drops_a_byte,
    decoders::error_budget_runs_out,
    decoders::gap_length_wraps,
    decoders::memo_full_keeps_escape,
    decoders::field_cache_keyed_by_prefix,
    decoders::percent_rescanned,
    decoders::stale_nibble,
    decoders::unfinished_sequence_lost,
    decoders::escaped_bom_dropped,
    decoders::percent_u_accepted,
    decoders::escaped_traversal_removed,
    decoders::escaped_tag_refused,
    decoders::environment_variable_kept,
    decoders::character_reference_resolved,
];

/// The sound encoder.
pub fn encode(input: &[u8]) -> Vec<u8> {
    urlencoding::encode_binary(input).into_owned().into_bytes()
}

/// The sound decoder.
pub fn decode(input: &[u8]) -> Vec<u8> {
    urlencoding::decode_binary(input).into_owned()
}

/// Each decoded byte, with the one or three bytes of input that it came from.
fn tokens(mut input: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let first = *input.first()?;
        let (byte, width) = escape_at(input, 0).map_or((first, 1), |byte| (byte, 3));
        let raw;
        (raw, input) = input.split_at(width);
        Some((byte, raw))
    })
}

fn push_encoded(out: &mut Vec<u8>, byte: u8) {
    let digit = |nibble: u8| if nibble < 10 { b'0' + nibble } else { b'A' + nibble - 10 };
    if is_unreserved(byte) {
        out.push(byte);
    } else {
        out.extend([b'%', digit(byte >> 4), digit(byte & 0xF)]);
    }
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'~')
}

/// The value of the escape that starts at `at`, if one does.
fn escape_at(input: &[u8], at: usize) -> Option<u8> {
    match *input.get(at..)? {
        [b'%', high, low, ..] => Some(hex(high)? << 4 | hex(low)?),
        _ => None,
    }
}

fn hex(digit: u8) -> Option<u8> {
    char::from(digit).to_digit(16).map(|value| value as u8)
}

fn replace(mut input: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    while let Some(at) = find(input, from) {
        out.extend_from_slice(&input[..at]);
        out.extend_from_slice(to);
        input = &input[at + from.len()..];
    }
    out.extend_from_slice(input);
    out
}

fn find(input: &[u8], needle: &[u8]) -> Option<usize> {
    input.windows(needle.len()).position(|window| window == needle)
}
