//! `application/x-www-form-urlencoded`, as in the [URL Standard §5](https://url.spec.whatwg.org/#application/x-www-form-urlencoded).

use alloc::{borrow::Cow, string::String, vec::Vec};

use crate::decode::{Plus, decode_lossy};
use crate::encode::Style;
use crate::{EncodeSet, kernel, sets::whatwg::FORM};

const FORM_STYLE: Style = Style::form(&FORM);

/// Encodes one name or value with the form set, writing a space as `+`.
#[inline]
pub fn encode(input: &(impl AsRef<[u8]> + ?Sized)) -> Cow<'_, str> {
    kernel::encode::encode(input.as_ref(), &FORM_STYLE)
}

/// Appends `input` encoded with `set`, writing a space as `+`. To round-trip, `set` must escape `+` and `%`.
#[inline]
pub fn encode_into(input: &(impl AsRef<[u8]> + ?Sized), set: &EncodeSet, out: &mut String) {
    Style::form(set).append(input.as_ref(), out);
}

/// Decodes one name or value: like [`decode_utf8_lossy`](crate::decode_utf8_lossy), with `+` as a space.
#[inline]
pub fn decode(input: &(impl AsRef<[u8]> + ?Sized)) -> Cow<'_, str> {
    decode_lossy(input.as_ref(), Plus::Space)
}

/// Appends the bytes of one name or value: like [`decode_into`](crate::decode_into), with `+` as a space.
#[inline]
pub fn decode_into(input: &(impl AsRef<[u8]> + ?Sized), out: &mut Vec<u8>) {
    kernel::decode::append(input.as_ref(), Plus::Space, out);
}

/// The name-value pairs of a form, in order. A leading `?` is data.
#[inline]
pub fn parse(input: &(impl AsRef<[u8]> + ?Sized)) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
    let input = input.as_ref();
    let mut at = 0;
    core::iter::from_fn(move || {
        while *input.get(at)? == b'&' {
            at += 1;
        }
        let (name, value, end) = kernel::form::pair_at(input, at);
        at = end + 1;
        Some((name.decode(), value.decode()))
    })
}

/// Writes `pairs` as `name=value&name=value`.
pub fn serialize(pairs: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>) -> String {
    // Most forms fit, so that the string is not moved as it grows.
    const TYPICAL_PAIR_LEN: usize = 40;
    let pairs = pairs.into_iter();
    let mut out = String::with_capacity(TYPICAL_PAIR_LEN * (1 + pairs.size_hint().0.min(64)));
    serialize_into(pairs, &mut out);
    if out.capacity() > 2 * out.len() + 96 {
        out.shrink_to_fit();
    }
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
        FORM_STYLE.append(name.as_ref(), out);
        out.push('=');
        FORM_STYLE.append(value.as_ref(), out);
    }
}
