//! `application/x-www-form-urlencoded`, as in the [URL Standard §5](https://url.spec.whatwg.org/#application/x-www-form-urlencoded).

use alloc::{borrow::Cow, string::String, vec::Vec};

use crate::encode::borrow_if_same;
use crate::rules::tokens;
use crate::{EncodeSet, sets::whatwg::FORM};

/// Encodes one name or value with the form set, writing a space as `+`.
pub fn encode(input: &(impl AsRef<[u8]> + ?Sized)) -> Cow<'_, str> {
    let mut out = String::new();
    encode_into(input, &FORM, &mut out);
    borrow_if_same(input.as_ref(), out)
}

/// Appends `input` encoded with `set`, writing a space as `+`. To round-trip, `set` must escape `+` and `%`.
pub fn encode_into(input: &(impl AsRef<[u8]> + ?Sized), set: &EncodeSet, out: &mut String) {
    for &byte in input.as_ref() {
        match byte {
            b' ' => out.push('+'),
            _ => crate::encode_into(&[byte], set, out),
        }
    }
}

/// Decodes one name or value: like [`decode_utf8_lossy`](crate::decode_utf8_lossy), with `+` as a space.
pub fn decode(input: &(impl AsRef<[u8]> + ?Sized)) -> Cow<'_, str> {
    let mut out = Vec::new();
    decode_into(input, &mut out);
    borrow_if_same(input.as_ref(), String::from_utf8_lossy(&out).into_owned())
}

/// Appends the bytes of one name or value: like [`decode_into`](crate::decode_into), with `+` as a space.
pub fn decode_into(input: &(impl AsRef<[u8]> + ?Sized), out: &mut Vec<u8>) {
    out.extend(tokens(input.as_ref()).map(|t| if t.byte == b'+' && !t.escaped { b' ' } else { t.byte }));
}

/// The name-value pairs of a form, in order. A leading `?` is data.
pub fn parse(input: &(impl AsRef<[u8]> + ?Sized)) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
    input.as_ref().split(|&byte| byte == b'&').filter(|pair| !pair.is_empty()).map(|pair| {
        let mut parts = pair.splitn(2, |&byte| byte == b'=');
        (decode(parts.next().unwrap_or_default()), decode(parts.next().unwrap_or_default()))
    })
}

/// Writes `pairs` as `name=value&name=value`.
pub fn serialize(pairs: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>) -> String {
    let mut out = String::new();
    serialize_into(pairs, &mut out);
    out
}

/// Like [`serialize`], appending to `out`. No `&` is written before the first pair.
pub fn serialize_into(
    pairs: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>,
    out: &mut String,
) {
    for (index, (name, value)) in pairs.into_iter().enumerate() {
        if index > 0 {
            out.push('&');
        }
        encode_into(name.as_ref(), &FORM, out);
        out.push('=');
        encode_into(value.as_ref(), &FORM, out);
    }
}
