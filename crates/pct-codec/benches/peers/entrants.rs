//! Each operation, as this crate and as each peer's quickest public call does it.

use std::borrow::Cow;
use std::hint::black_box;

use fluent_uri::pct_enc::{EStr, EString, encoder::Data, encoder::Query};
use iri_string::percent_encode::{PercentEncodedForUri, decode::decode_whatwg_bytes};
use pct_codec::{form, sets};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::inputs::Form;
use crate::race::{Outcome, Race};

const OURS: &str = "pct-codec";
const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn encode(texts: &[String]) -> Outcome {
    Race::new(texts)
        .enter(OURS, |x| pct_codec::encode(x, &sets::UNRESERVED))
        .enter("percent-encoding", |x| Cow::from(utf8_percent_encode(x, UNRESERVED)))
        .enter("urlencoding", |x| urlencoding::encode(x))
        .enter("fluent-uri", |x| {
            let mut out = EString::<Query>::with_capacity(x.len());
            out.encode_str::<Data>(x);
            out.into_string()
        })
        .enter("iri-string", |x| PercentEncodedForUri::unreserve(x).to_string())
        .run(texts)
}

/// A set made at run time, which on these inputs gives the same output as the unreserved set.
pub fn encode_with_own_set(texts: &[String]) -> Outcome {
    const THEIRS: &AsciiSet = &UNRESERVED.remove(b'/').add(b'~');
    let ours = sets::UNRESERVED.keep(black_box(b"/")).escape(black_box(b"~"));
    Race::new(texts)
        .enter(OURS, |x| pct_codec::encode(x, &ours))
        .enter("percent-encoding", |x| Cow::from(utf8_percent_encode(x, THEIRS)))
        .run(texts)
}

/// fluent-uri decodes only what it has validated. That is done beforehand, outside its time.
fn validated(encoded: &[String]) -> Vec<&EStr<Query>> {
    encoded.iter().map(|x| EStr::new_or_panic(x)).collect()
}

pub fn decode(encoded: &[String]) -> Outcome {
    Race::new(&validated(encoded))
        .enter(OURS, |x| pct_codec::decode(x.as_str()))
        .enter("percent-encoding", |x| Cow::from(percent_decode_str(x.as_str())))
        .enter("urlencoding", |x| urlencoding::decode_binary(x.as_str().as_bytes()))
        .enter("fluent-uri", |x| x.decode().to_bytes())
        .enter("iri-string", |x| decode_whatwg_bytes(x.as_str().as_bytes()).into_bytes())
        .run(encoded)
}

pub fn decode_strict_text(encoded: &[String]) -> Outcome {
    Race::new(&validated(encoded))
        .enter(OURS, |x| pct_codec::decode_utf8(x.as_str()))
        .enter("percent-encoding", |x| percent_decode_str(x.as_str()).decode_utf8())
        .enter("urlencoding", |x| urlencoding::decode(x.as_str()))
        .enter("fluent-uri", |x| x.decode().to_string())
        .enter("iri-string", |x| decode_whatwg_bytes(x.as_str().as_bytes()).into_string())
        .run(encoded)
}

pub fn decode_lossy_text(encoded: &[String]) -> Outcome {
    Race::new(&validated(encoded))
        .enter(OURS, |x| pct_codec::decode_utf8_lossy(x.as_str()))
        .enter("percent-encoding", |x| percent_decode_str(x.as_str()).decode_utf8_lossy())
        .enter("fluent-uri", |x| x.decode().to_string_lossy())
        .run(encoded)
}

/// Visits every pair without keeping it, and gives their total length.
fn visit(pairs: impl Iterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> usize {
    pairs.map(|(name, value)| black_box(name.as_ref()).len() + black_box(value.as_ref()).len()).sum()
}

pub fn parse_form(forms: &[Form]) -> Outcome {
    let bodies: Vec<String> = forms.iter().map(|x| form::serialize(borrowed(x))).collect();
    let race = Race::new(&bodies)
        .enter(OURS, |x| visit(form::parse(x)))
        .enter("form_urlencoded", |x| visit(form_urlencoded::parse(x.as_bytes())));
    #[cfg(feature = "bench-ada")]
    let race = race.enter("ada-url", |x| visit(ada_url::UrlSearchParams::parse(x).unwrap().entries()));
    race.run(&bodies)
}

pub fn serialize_form(forms: &[Form]) -> Outcome {
    let contents: Vec<String> =
        forms.iter().map(|x| borrowed(x).flat_map(<[_; 2]>::from).collect()).collect();
    let race = Race::new(forms).enter(OURS, |x| form::serialize(borrowed(x))).enter("form_urlencoded", |x| {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(x).finish()
    });
    #[cfg(feature = "bench-ada")]
    let race = race.enter("ada-url", |x| borrowed(x).collect::<ada_url::UrlSearchParams>().to_string());
    race.run(&contents)
}

fn borrowed(pairs: &[(String, String)]) -> impl Iterator<Item = (&str, &str)> {
    pairs.iter().map(|(name, value)| (name.as_str(), value.as_str()))
}
