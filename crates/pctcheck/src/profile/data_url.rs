//! The body of a `data:` URL (WHATWG Fetch, the data: URL processor).

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::BASE64_STANDARD;

use super::url::is_tab_or_newline;
use crate::value::Value;

const FORGIVING: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// What the URL parser leaves of `text`, without the fragment, and then percent-decoded.
fn unescaped(text: &[u8]) -> Vec<u8> {
    let end = text.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
    let kept = text[..end].iter().copied().filter(|&byte| !is_tab_or_newline(byte));
    pct_codec::decode(&Vec::from_iter(kept.take_while(|&byte| byte != b'#'))).into()
}

fn base64_text(text: &[u8]) -> Vec<u8> {
    unescaped(text).into_iter().filter(|byte| !byte.is_ascii_whitespace()).collect()
}

/// The body that `text`, which follows the comma, stands for.
pub fn body(text: &[u8], is_base64: bool) -> Value {
    if !is_base64 {
        return Value::Bytes(unescaped(text));
    }
    let text = base64_text(text);
    // Padding may be left out, but not in part.
    let body = FORGIVING.decode(&text).ok().filter(|_| text.len().is_multiple_of(4) || !text.ends_with(b"="));
    body.map_or_else(|| Value::Error("invalid base64".into()), Value::Bytes)
}

/// Whether any base64 decoder reads it alike, so that the answer rests on percent-decoding alone.
pub fn is_plain_base64(text: &[u8]) -> bool {
    !text.contains(&b'#') && BASE64_STANDARD.decode(base64_text(text)).is_ok()
}
