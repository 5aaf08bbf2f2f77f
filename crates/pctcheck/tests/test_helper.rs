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

#[test]
fn two_calls_in_one_test_have_an_entry_each() {
    const FILE: &str = "PCTCHECK_TEST_BASELINE";
    let Some(path) = std::env::var_os(FILE) else {
        // The variable that updates is the whole process's, so the calls run in a process of their own.
        let folder = tempfile::tempdir().unwrap();
        let passes = |variables: &[(&str, &str)]| {
            let mut test = std::process::Command::new(std::env::current_exe().unwrap());
            test.args(["--exact", "two_calls_in_one_test_have_an_entry_each"])
                .envs(variables.iter().copied());
            test.env(FILE, folder.path().join("b.json")).output().unwrap().status.success()
        };
        assert!(passes(&[("PCTCHECK_UPDATE_BASELINE", "1")]) && passes(&[]));
        return assert!(!passes(&[("THIRD_CALL", "1")]), "a call without an entry passes");
    };
    assert_conforms!("rfc3986/query", |x| pct_codec::encode(x, &sets::UNRESERVED), baseline = &path);
    assert_conforms!("rfc3986/query", |x| pct_codec::encode(x, &sets::rfc3986::QUERY), baseline = &path);
    if std::env::var_os("THIRD_CALL").is_some() {
        assert_conforms!("rfc3986/query", |x| pct_codec::encode(x, &sets::rfc3986::QUERY), baseline = &path);
    }
}
