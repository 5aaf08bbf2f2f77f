//! Every one-shot call on one input, held to the oracle, to borrowing and to modest capacity.

use std::{borrow::Cow, format, string::String, vec::Vec};

use super::{FORCED_LEVEL, oracle};
use crate::{DecodeError, EncodeSet, form, sets};

pub fn all(input: &[u8], set: &EncodeSet) {
    encoders(input, set);
    decoders(input);
}

pub fn encoders(input: &[u8], set: &EncodeSet) {
    let plain = oracle::encode(input, set, false, false);
    check_text("encode", input, crate::encode(input, set), &plain);
    check_text(
        "keeping",
        input,
        crate::encode_keeping_escapes(input, set),
        &oracle::encode(input, set, false, true),
    );
    let form_value = oracle::encode(input, &sets::whatwg::FORM, true, false);
    check_text("form::encode", input, form::encode(input), &form_value);
    let serialized = form::serialize([(input, &b""[..]), (b"", input)]);
    check_text("serialize", input, serialized.into(), &format!("{form_value}=&={form_value}"));

    let mut out = String::from("é");
    crate::encode_into(input, set, &mut out);
    form::encode_into(input, set, &mut out);
    same(
        "encode_into",
        input,
        out.as_bytes(),
        format!("é{plain}{}", oracle::encode(input, set, true, false)).as_bytes(),
    );
}

pub fn decoders(input: &[u8]) {
    let (plain, form_value) = (oracle::decode(input, false), oracle::decode(input, true));
    check("decode", input, crate::decode(input), &plain.bytes);
    check_text("lossy", input, crate::decode_utf8_lossy(input), &plain.lossy());
    check_text("form::decode", input, form::decode(input), &form_value.lossy());

    let fault =
        |utf8| plain.fault(true, utf8).map(|(kind, index)| DecodeError::new(kind, plain.positions[index]));
    let strict = crate::decode_strict(input).map(|bytes| check("strict", input, bytes, &plain.bytes));
    let text = crate::decode_utf8(input).map(|text| check_text("utf8", input, text, &plain.lossy()));
    assert_eq!((strict.err(), text.err()), (fault(false), fault(true)), "{}", case("errors", input));

    let mut out = b"%".to_vec();
    crate::decode_into(input, &mut out);
    form::decode_into(input, &mut out);
    same("decode_into", input, &out, &[b"%", &plain.bytes[..], &form_value.bytes[..]].concat());

    let pairs: Vec<_> =
        form::parse(input).map(|(name, value)| (name.into_owned(), value.into_owned())).collect();
    assert_eq!(pairs, oracle::parse_form(input), "{}", case("parse", input));
}

fn check_text(call: &str, input: &[u8], actual: Cow<str>, expected: &str) {
    let actual = match actual {
        Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
        Cow::Owned(text) => Cow::Owned(text.into_bytes()),
    };
    check(call, input, actual, expected.as_bytes());
}

fn check(call: &str, input: &[u8], actual: Cow<[u8]>, expected: &[u8]) {
    same(call, input, &actual, expected);
    if let Cow::Owned(bytes) = actual {
        assert_ne!(bytes, input, "{} should borrow", case(call, input));
        let (len, capacity) = (bytes.len(), bytes.capacity());
        assert!(capacity <= 2 * len + 96, "{} holds {capacity} bytes for {len}", case(call, input));
    }
}

fn same(call: &str, input: &[u8], actual: &[u8], expected: &[u8]) {
    assert!(
        actual == expected,
        "{} gave {}, not {}",
        case(call, input),
        actual.escape_ascii(),
        expected.escape_ascii()
    );
}

fn case(call: &str, input: &[u8]) -> String {
    format!("at {:?}, {call}(\"{}\")", FORCED_LEVEL.get(), input.escape_ascii())
}
