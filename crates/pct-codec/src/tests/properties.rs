//! Seeded random inputs.

use std::{string::String, vec::Vec};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{TOKENS, agree, at_every_level};
use crate::{EncodeSet, decode, decode_utf8, encode, form, iri, normalize, sets};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3986), failure_persistence: None, ..Config::default() }
}

pub fn input(max_pieces: usize) -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![
        6 => prop::sample::select(TOKENS).prop_map(<[u8]>::to_vec),
        1 => vec(any::<u8>(), 0..4),
        1 => vec(b'a'..=b'z', 0..70),
    ];
    vec(piece, 0..max_pieces).prop_map(|pieces| pieces.concat())
}

pub fn set() -> impl Strategy<Value = EncodeSet> {
    vec(0..0x80u8, 0..200).prop_map(|bytes| sets::NON_ASCII.escape(&bytes))
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn every_call_agrees_with_the_oracle(input in input(40), set in set()) {
        at_every_level(|| agree::all(&input, &set));
    }

    #[test]
    fn valid_text_round_trips(text in any::<String>(), times in 1..8usize, set in set()) {
        let text = text.repeat(times);
        let encoded = encode(&text, &set.escape(b"%"));
        at_every_level(|| assert_eq!(decode_utf8(&*encoded).unwrap(), text));
    }

    #[test]
    fn forms_round_trip(pairs in vec(any::<(String, String)>(), 0..6)) {
        let body = form::serialize(pairs.iter().map(|(name, value)| (name, value)));
        let parsed: Vec<_> = form::parse(&body).map(|(name, value)| (name.into_owned(), value.into_owned())).collect();
        prop_assert_eq!(parsed, pairs);
    }

    #[test]
    fn normalizing_keeps_the_meaning_and_is_idempotent(input in input(12), set in set()) {
        let uri = encode(&input, &set.escape(b"%")).to_lowercase();
        let normal = normalize(&uri);
        prop_assert_eq!(decode(&normal), decode(&uri));
        prop_assert_eq!(&normalize(&normal), &normal);
    }

    #[test]
    fn an_iri_maps_back_to_its_uri(input in input(12)) {
        let uri = encode(&input, &sets::UNRESERVED);
        let iri = iri::to_iri(&uri);
        prop_assert_eq!(iri::to_uri(&iri), &*uri);
    }

    #[test]
    fn unescape_undoes_escape(units in vec(prop_oneof![0..0x100u16, any::<u16>()], 0..20)) {
        let escaped: Vec<u16> = crate::ecma::escape(&units).encode_utf16().collect();
        prop_assert_eq!(crate::ecma::unescape(&escaped), units);
    }
}
