//! `assert_conforms!`, as a crate's author uses it.

use pct_codec::{form, sets};
use pctcheck::{Contract, Profile, assert_conforms};

#[test]
fn takes_text_bytes_and_pairs() {
    assert_conforms!("whatwg/form-parse", |x| form::parse(x));
    assert_conforms!("rfc3986/decode", |x: &[u8]| pct_codec::decode_strict(x));
    assert_conforms!("whatwg/form-serialize", |x: &[(&str, &str)]| form::serialize(x.iter().copied()));
}

#[test]
fn takes_a_contract() {
    let contract = Contract { keeps: "/".into(), ..Contract::default() };
    let profile = Profile::named("rfc3986/unreserved").unwrap().with_contract(contract).unwrap();
    assert_conforms!(profile, |x| pct_codec::encode(x, &sets::SIGV4_S3_KEY));
}

#[test]
#[should_panic(expected = "must  leaves ! ' ( ) * unescaped")]
fn a_failure_prints_the_report() {
    assert_conforms!("rfc3986/unreserved", |x| pct_codec::encode(x, &sets::ecma::URI_COMPONENT));
}

#[test]
#[should_panic(expected = "absent.json: there is no such baseline")]
fn a_missing_baseline_fails() {
    assert_conforms!("rfc3986/decode", |x| pct_codec::decode(x), baseline = "absent.json");
}
