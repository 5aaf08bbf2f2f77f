//! Streams give the oracle's output and errors wherever their input is split.

use std::{string::String, vec::Vec};

use proptest::prelude::*;

use super::properties::{input, seeded, set};
use super::{at_every_level, oracle};
use crate::stream::{Decoder, Encoder, ErrorKind, Output};
use crate::{DecodeErrorKind, sets};

type Fault = Option<(ErrorKind, u64)>;

/// `input` in two chunks, split at each position, and then a byte at a time.
fn splits(input: &[u8]) -> impl Iterator<Item = Vec<&[u8]>> {
    (0..=input.len()).map(|at| Vec::from([&input[..at], &input[at..]])).chain([input.chunks(1).collect()])
}

// These two go on after an error, which must change nothing.
fn encode_chunks(mut encoder: Encoder, chunks: &[&[u8]]) -> (String, Fault) {
    let mut out = String::new();
    let pushed: Vec<_> = chunks.iter().filter_map(|chunk| encoder.push(chunk, &mut out).err()).collect();
    let error = encoder.finish(&mut out).err();
    assert!(pushed.iter().all(|&earlier| Some(earlier) == error));
    (out, error.map(|error| (error.kind(), error.position())))
}

fn decode_chunks(mut decoder: Decoder, chunks: &[&[u8]]) -> (Vec<u8>, Fault) {
    let mut out = Vec::new();
    let pushed: Vec<_> = chunks.iter().filter_map(|chunk| decoder.push(chunk, &mut out).err()).collect();
    let error = decoder.finish(&mut out).err();
    assert!(pushed.iter().all(|&earlier| Some(earlier) == error));
    (out, error.map(|error| (error.kind(), error.position())))
}

fn expected_decoding(input: &[u8], plus: bool, strict: bool, output: Output) -> (Vec<u8>, Fault) {
    let decoded = oracle::decode(input, plus);
    let fault = decoded.fault(strict, output == Output::Utf8);
    let mut bytes = &decoded.bytes[..fault.map_or(decoded.bytes.len(), |(_, index)| index)];
    if fault.is_some() && output != Output::Bytes {
        // A sequence that the fault cuts short is not written.
        let is_cut_short = |at: &usize| {
            str::from_utf8(&bytes[*at..]).is_err_and(|e| e.valid_up_to() == 0 && e.error_len().is_none())
        };
        bytes = &bytes[..(0..bytes.len()).find(is_cut_short).unwrap_or(bytes.len())];
    }
    let out = if output == Output::Utf8Lossy {
        String::from_utf8_lossy(bytes).into_owned().into()
    } else {
        bytes.to_vec()
    };
    let fault = fault.map(|(kind, index)| match kind {
        DecodeErrorKind::MalformedEscape => (ErrorKind::MalformedEscape, decoded.positions[index] as u64),
        DecodeErrorKind::InvalidUtf8 => (ErrorKind::InvalidUtf8, decoded.positions[index] as u64),
    });
    (out, fault)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn encoding_is_the_same_at_every_split(input in input(12), set in set(), plus: bool, keep: bool) {
        let expected = (oracle::encode(&input, &set, plus, keep), None);
        at_every_level(|| for chunks in splits(&input) {
            assert_eq!(encode_chunks(Encoder::new(&set).space_as_plus(plus).keep_escapes(keep), &chunks), expected);
        });
    }

    #[test]
    fn decoding_is_the_same_at_every_split(input in input(12), plus: bool, strict: bool) {
        at_every_level(|| for output in [Output::Bytes, Output::Utf8, Output::Utf8Lossy] {
            let expected = expected_decoding(&input, plus, strict, output);
            for chunks in splits(&input) {
                let decoder = Decoder::new().plus_as_space(plus).strict_escapes(strict).output(output);
                assert_eq!(decode_chunks(decoder, &chunks), expected, "{output:?} {chunks:?}");
            }
        });
    }
}

#[test]
fn one_large_chunk_keeps_its_content_and_positions() {
    let text = "é €".repeat(20_000);
    let (encoded, _) = encode_chunks(Encoder::new(&sets::UNRESERVED), &[text.as_bytes()]);
    assert_eq!(encoded, "%C3%A9%20%E2%82%AC".repeat(20_000));
    let decoded = decode_chunks(Decoder::new().output(Output::Utf8), &[(encoded + "%E2%82x").as_bytes()]);
    assert_eq!(decoded, (text.into_bytes(), Some((ErrorKind::InvalidUtf8, 360_000))));
}

#[test]
fn output_and_errors_are_not_held_back() {
    let (mut encoder, mut text) = (Encoder::new(&sets::UNRESERVED), String::new());
    encoder.push(b"a%", &mut text).unwrap();
    assert_eq!(text, "a%25");

    let (mut decoder, mut bytes) =
        (Decoder::new().strict_escapes(true).output(Output::Utf8Lossy), Vec::new());
    decoder.push(b"a%FF", &mut bytes).unwrap();
    assert_eq!(bytes, "a\u{FFFD}".as_bytes());
    let error = decoder.push(b"%z", &mut bytes).unwrap_err();
    assert_eq!(std::format!("{error}"), "malformed escape (% without two hex digits) at byte 4");
}

#[cfg(feature = "charsets")]
mod charsets {
    use super::*;
    use crate::charset::{self, Charset};
    use crate::sets::whatwg::FORM;

    const LABELS: &[&str] =
        &["shift_jis", "iso-2022-jp", "euc-jp", "gb18030", "big5", "latin1", "utf-16le", "utf-8"];

    fn named(label: &str) -> Charset {
        Charset::for_label(label).unwrap()
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn encoding_is_the_same_at_every_split(text in "[a %4¥é≡‽アイ漢🙂\x1B]{0,12}", label in prop::sample::select(LABELS)) {
            let expected = (charset::form_encode(&text, named(label), &FORM), None);
            let keeping = |chunks: &[&[u8]]| encode_chunks(Encoder::new(&FORM).keep_escapes(true).charset(named(label)), chunks);
            for chunks in splits(text.as_bytes()) {
                prop_assert_eq!(&encode_chunks(Encoder::new(&FORM).space_as_plus(true).charset(named(label)), &chunks), &expected);
                prop_assert_eq!(keeping(&chunks), keeping(&[text.as_bytes()]));
            }
        }

        #[test]
        fn decoding_is_the_same_at_every_split(input in input(10), label in prop::sample::select(LABELS)) {
            let decode = |output, chunks: &[&[u8]]| decode_chunks(Decoder::new().output(output), chunks);
            let lossy = (charset::decode(&input, named(label)).into_bytes(), None);
            let strict = decode(Output::Charset(named(label)), &[&input]);
            prop_assert!(lossy.0.starts_with(&strict.0) && (strict.1.is_some() || strict == lossy));
            for chunks in splits(&input) {
                prop_assert_eq!(&decode(Output::CharsetLossy(named(label)), &chunks), &lossy);
                prop_assert_eq!(&decode(Output::Charset(named(label)), &chunks), &strict);
            }
        }
    }

    #[test]
    fn an_invalid_sequence_is_blamed_on_its_first_byte() {
        // The gb18030 decoder learns that a sequence is bad three bytes after it began.
        for (label, input, position) in
            [("sjis", "a%81%DF%81", 7), ("sjis", "a%81%20b", 1), ("gb18030", "ab%81%30%81%20cd", 2)]
        {
            for chunks in splits(input.as_bytes()) {
                let (_, fault) = decode_chunks(Decoder::new().output(Output::Charset(named(label))), &chunks);
                assert_eq!(
                    fault,
                    Some((ErrorKind::InvalidInCharset(named(label).name()), position)),
                    "{chunks:?}"
                );
            }
        }
    }

    #[test]
    fn text_to_convert_must_be_utf8() {
        for input in [&b"a\xC2\xA5\xFFbcde"[..], b"a\xC2\xA5\xE2\x82"] {
            for chunks in splits(input) {
                let outcome = encode_chunks(Encoder::new(&FORM).charset(named("iso-2022-jp")), &chunks);
                assert_eq!(outcome, ("a%1B%28J%5C%1B%28B".into(), Some((ErrorKind::InvalidUtf8, 3))));
            }
        }
    }

    #[test]
    fn only_escapes_in_the_text_are_kept() {
        // In ISO-2022-JP these katakana are the bytes `%A`, and the kanji starts with `0`.
        let encoder = Encoder::new(&FORM).keep_escapes(true).charset(named("iso-2022-jp"));
        let (encoded, _) = encode_chunks(encoder, &["チ亜%2f".as_bytes()]);
        assert_eq!(crate::decode(&encoded), &b"\x1B$B%A0!\x1B(B/"[..]);
    }

    #[test]
    fn long_text_is_converted_whole() {
        let (text, encoded) = ("≡".repeat(2000), "%81%DF".repeat(2000));
        assert_eq!(charset::encode(&text, named("sjis"), &FORM), encoded);
        let decoder = Decoder::new().output(Output::Charset(named("sjis")));
        assert_eq!(decode_chunks(decoder, &[encoded.as_bytes()]), (text.into_bytes(), None));
    }
}
