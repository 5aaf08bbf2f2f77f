//! No public function of the codec panics, its fast paths agree with a naive oracle, and a stream's output
//! does not depend on where it is split.

use pct_codec::charset::{self, Charset};
use pct_codec::stream::{Decoder, Encoder, Error, Output};
use pct_codec::{DecodeError, EncodeSet, ecma, form, iri, sets};

use crate::draw::Draw;
use crate::oracle;

/// One charset for each of the Encoding Standard's algorithms.
#[rustfmt::skip]
const CHARSETS: &[&str] = &[
    "utf-8", "utf-16le", "utf-16be", "windows-1252", "iso-8859-8", "shift_jis", "euc-jp", "iso-2022-jp", "gb18030",
    "gbk", "big5", "euc-kr", "replacement", "x-user-defined",
];

/// The target.
pub fn run(data: &[u8]) {
    let mut draw = Draw::new(data);
    let set = draw.set();
    let charset = Charset::for_label(draw.one_of::<&str>(CHARSETS)).unwrap();
    let [plus, option, ..] = draw.flags();
    let stream = Stream { plus, option, chunk_len: 1 + usize::from(draw.byte()) };
    let group = draw.byte();
    let input = &draw.input();
    match group % 6 {
        0 => encoders(input, &set),
        1 => decoders(input),
        2 => rewriters(input),
        3 => stream.encodes(input, &set),
        4 => stream.decodes(input),
        _ => stream.converts(input, &set, charset),
    }
}

fn encoders(input: &[u8], set: &EncodeSet) {
    let plain = oracle::encode(input, set, false, false);
    assert_eq!(pct_codec::encode(input, set), plain);
    assert_eq!(pct_codec::encode_keeping_escapes(input, set), oracle::encode(input, set, false, true));
    let mut out = String::from("é");
    pct_codec::encode_into(input, set, &mut out);
    form::encode_into(input, set, &mut out);
    assert_eq!(out, format!("é{plain}{}", oracle::encode(input, set, true, false)));

    let value = oracle::encode(input, &sets::whatwg::FORM, true, false);
    assert_eq!(form::encode(input), value);
    let mut out = form::serialize([(input, "")]);
    form::serialize_into([("", input), ("", b"")], &mut out);
    assert_eq!(out, format!("{value}=={value}&="));
}

fn decoders(input: &[u8]) {
    let (plain, value) = (oracle::decode(input, false), oracle::decode(input, true));
    assert_eq!(pct_codec::decode(input), plain.bytes);
    assert_eq!(pct_codec::decode_utf8_lossy(input), plain.lossy());
    assert_eq!(form::decode(input), value.lossy());
    let mut out = vec![b'%'];
    pct_codec::decode_into(input, &mut out);
    form::decode_into(input, &mut out);
    assert_eq!(out, [b"%", &plain.bytes[..], &value.bytes].concat());

    let expected = |utf8| {
        plain.fault(true, utf8).map_or(Ok(plain.bytes.clone()), |(kind, at)| Err((kind, plain.positions[at])))
    };
    let fault = |error: DecodeError| {
        assert!(error.to_string().contains(&error.position().to_string()));
        (error.kind(), error.position())
    };
    assert_eq!(pct_codec::decode_strict(input).map(Vec::from).map_err(fault), expected(false));
    assert_eq!(
        pct_codec::decode_utf8(input).map(|text| text.as_bytes().into()).map_err(fault),
        expected(true)
    );

    let pairs: Vec<_> = form::parse(input).map(|(name, value)| (name.into(), value.into())).collect();
    assert_eq!(pairs, oracle::parse_form(input));
}

fn rewriters(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    assert!(pct_codec::normalize(input).len() <= input.len());
    let path = pct_codec::remove_dot_segments(input);
    assert!(path.split(|&byte| byte == b'/').all(|segment| segment != b"." && segment != b".."));
    assert!(iri::to_uri(&text).is_ascii());
    assert!(iri::to_iri(&text).len() <= text.len());
    for c in text.chars() {
        assert!(!(iri::is_ucschar(c) && iri::is_iprivate(c)));
        assert!(iri::is_ucschar(c) || !iri::is_bidi_formatting(c));
    }
    for at in (0..input.len() + 2).chain([usize::MAX]) {
        assert!(pct_codec::escape_at(input, at).is_none() || input[at] == b'%');
    }
    let wide = input.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
    for units in [text.encode_utf16().collect::<Vec<_>>(), wide] {
        assert!(ecma::escape(&units).is_ascii());
        assert!(ecma::unescape(&units).len() <= units.len());
    }
    if let Some(charset) = Charset::for_label(&text) {
        assert_eq!(Charset::for_label(charset.name()), Some(charset));
    }
}

#[derive(Clone, Copy)]
struct Stream {
    plus: bool,
    /// An encoder keeps escapes, and a decoder is strict about them.
    option: bool,
    chunk_len: usize,
}

impl Stream {
    /// The outcome of `run`, which must be the same for `input` whole and in chunks.
    fn split_anywhere<T: PartialEq + std::fmt::Debug>(self, input: &[u8], run: impl Fn(&[&[u8]]) -> T) -> T {
        let whole = run(&[input]);
        assert_eq!(run(&input.chunks(self.chunk_len).collect::<Vec<_>>()), whole);
        whole
    }

    fn encode(self, input: &[u8], start: impl Fn() -> Encoder) -> (String, Option<Error>) {
        self.split_anywhere(input, |chunks| {
            let (mut encoder, mut out) =
                (start().space_as_plus(self.plus).keep_escapes(self.option), String::new());
            chunks.iter().for_each(|chunk| _ = encoder.push(chunk, &mut out));
            let error = encoder.finish(&mut out).err();
            (out, error)
        })
    }

    fn decode(self, input: &[u8], output: Output) -> (Vec<u8>, Option<Error>) {
        self.split_anywhere(input, |chunks| {
            let mut decoder =
                Decoder::new().plus_as_space(self.plus).strict_escapes(self.option).output(output);
            let mut out = Vec::new();
            chunks.iter().for_each(|chunk| _ = decoder.push(chunk, &mut out));
            let error = decoder.finish(&mut out).err();
            assert!(output == Output::Bytes || str::from_utf8(&out).is_ok());
            assert!(error.is_none_or(|error| error.position() < input.len() as u64), "{}", error.unwrap());
            (out, error)
        })
    }

    fn encodes(self, input: &[u8], set: &EncodeSet) {
        let expected = oracle::encode(input, set, self.plus, self.option);
        assert_eq!(self.encode(input, || Encoder::new(set)), (expected, None));
    }

    fn decodes(self, input: &[u8]) {
        let expected = oracle::decode(input, self.plus);
        for output in [Output::Bytes, Output::Utf8, Output::Utf8Lossy] {
            let (out, error) = self.decode(input, output);
            let fault = expected.fault(self.option, output == Output::Utf8);
            assert_eq!(
                error.map(|error| error.position()),
                fault.map(|(_, at)| expected.positions[at] as u64)
            );
            let whole =
                if output == Output::Bytes { expected.bytes.clone() } else { expected.lossy().into() };
            assert!(if error.is_some() { whole.starts_with(&out) } else { whole == out });
        }
    }

    fn converts(self, input: &[u8], set: &EncodeSet, charset: Charset) {
        let (encoded, error) = self.encode(input, || Encoder::new(set).charset(charset));
        let text = str::from_utf8(input);
        assert_eq!(error.map(|error| error.position()), text.err().map(|error| error.valid_up_to() as u64));
        if let (Ok(text), false) = (text, self.option) {
            let encode = if self.plus { charset::form_encode } else { charset::encode };
            assert_eq!(encoded, encode(text, charset, set));
        }
        let (lossy, _) = self.decode(input, Output::CharsetLossy(charset));
        assert!(self.plus || self.option || lossy == charset::decode(input, charset).as_bytes());
        let (strict, error) = self.decode(input, Output::Charset(charset));
        assert!(error.is_some() || strict == lossy);
    }
}
