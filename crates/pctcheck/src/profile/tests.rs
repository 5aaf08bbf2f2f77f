//! What only this crate can ask of a profile. The public verdicts are in tests/profiles.

use std::cell::Cell;

use pct_codec::sets;
use serde_json::{Value as Json, json};

use super::latitude::{self, Grade};
use super::{Layout, Level, Profile, Standard, Verdict};
use crate::Language;
use crate::token::{Class, Gap};
use crate::value::{Strings, Value};

const SURROGATE: &[u8] = b"\xED\xA0\x80";

fn named(id: &str) -> Profile {
    Profile::named(id).unwrap()
}

fn under(id: &str, contract: Json) -> Profile {
    named(id).with_contract(serde_json::from_value(contract).unwrap()).unwrap()
}

#[test]
fn a_comparison_objects_only_when_its_two_sides_differ() {
    let profile = named("whatwg/path").comparing();
    assert!(profile.is_comparison());
    assert_eq!(profile.standard(), Standard::None);
    let judge =
        |sides: [&Value; 2]| profile.judge(b" ", Strings::Utf8, &Value::List(sides.map(Value::clone).into()));
    let (plus, panic) = (Value::Text("+".into()), Value::Fault("panic".into()));
    assert_eq!(judge([&plus, &plus]), Verdict::Right);
    assert_eq!(judge([&panic, &panic]), Verdict::Right);
    assert_eq!(judge([&plus, &panic]), Verdict::Wrong(Level::Must));
}

#[test]
fn one_side_of_a_comparison_is_settled_by_the_errors_of_its_language() {
    const PYTHON: Language = Language { mistakes: &["KeyError"], ..Language::PLAIN };
    for (language, settled) in
        [(&PYTHON, json!({"fault": "KeyError"})), (&Language::PLAIN, json!({"error": "KeyError"}))]
    {
        let profile = named("whatwg/path").in_languages([language].into_iter().collect()).comparing();
        let mut answer = Value::Error("KeyError".into());
        profile.settle_side(&mut answer);
        assert_eq!((profile.languages().iter().next(), json!(answer)), (Some(language), settled));
    }
}

#[test]
fn only_no_crash_allows_any_answer_and_not_in_a_comparison() {
    let no_crash = || named("property/no-crash");
    let profiles = [no_crash(), no_crash().comparing(), named("property/round-trip")];
    assert_eq!(profiles.map(|profile| profile.allows_any_answer()), [true, false, false]);
}

#[test]
fn mending_an_answer_touches_only_what_the_standard_recommends() {
    for (id, answer, mended) in [
        ("rfc3986/unreserved", "%2f%7E!", Some("%2F~!")),
        ("rfc3986/unreserved", "%2F !", None),
        ("rfc3987/to-uri", "%c3%a9 ", Some("%C3%A9%20")),
        ("rfc3986/normalize", "%2f%7E", Some("%2F~")),
        // Here the spelling is a must, a choice, and data.
        ("whatwg/path", "%2f%7E", None),
        ("rfc8187/value", "%2f%7E", None),
        ("rfc3986/decode", "%2f%7E", None),
    ] {
        let text = |text: &str| Value::Text(text.into());
        assert_eq!(named(id).without_shoulds(&text(answer)), mended.map(text), "{id}: {answer}");
    }
}

#[test]
fn a_wrong_answer_cites_the_clause_that_its_input_falls_under() {
    use Class::{Ascii, EscapedAscii, InvalidByte};
    let (empty, bare) = (Class::Gap(Gap::EmptyInput), Class::Gap(Gap::BareName));
    let whole_url = under("rfc3986/normalize", json!({"via": "whole-url"}));
    for (profile, input, class, clause) in [
        (named("rfc3986/unreserved"), &b"!"[..], Ascii(b'!'), "RFC 3986 §2.3"),
        // No component can hold a space.
        (named("rfc3986/unreserved"), b" ", Ascii(b' '), "RFC 3986 §2.1"),
        (named("rfc3986/normalize"), b" ", Ascii(b' '), "RFC 3986 §6.2.2"),
        // RFC 3986 has no pairs, and no plus for a space.
        (named("common/form-decode"), b"+", Ascii(b'+'), "WHATWG URL §5.1"),
        (named("common/form-decode"), b"%41", EscapedAscii(b'A'), "RFC 3986 §2.1"),
        (named("rfc3986/decode"), b"+", Ascii(b'+'), "RFC 3986 §2.1"),
        (named("common/form-parse"), b"a", bare, "WHATWG URL §5.1"),
        (named("common/form-parse"), b"a=%41", EscapedAscii(b'A'), "RFC 3986 §2.1"),
        (whole_url, b"https://example.test/?", empty, "RFC 3986 §6.2.3"),
        (named("rfc3986/normalize"), b"", empty, "RFC 3986 §6.2.2"),
        (named("rfc3986/unreserved"), b"\xFF", InvalidByte, ""),
        (named("rfc3986/reg-name"), b"\xFF", InvalidByte, "RFC 3986 §3.2.2"),
        (under("rfc3986/unreserved", json!({"rejects": "!"})), b"!", Ascii(b'!'), ""),
    ] {
        assert_eq!(profile.clause_on(input, Strings::Bytes, &[class]), clause, "{}: {class:?}", profile.id());
    }
}

#[test]
fn a_contract_that_withholds_four_inputs_in_five_is_refused_by_its_key() {
    let (encode, decode, parse) = ("whatwg/path", "rfc3986/decode", "whatwg/form-parse");
    let all_keys = json!({"max-length": 1, "max-pairs": 9, "structure": "[", "trims": " ", "ignores": "a", "rejects": "<"});
    for (id, contract, refusal) in [
        (decode, json!({"structure": "%"}), Some("`structure` withholds all inputs with an escape")),
        (encode, json!({"max-length": 1}), Some("`max-length` withholds all inputs")),
        (encode, all_keys, Some("`max-length` withholds all inputs")),
        (encode, json!({"max-length": 3, "trims": " "}), Some("`max-length` withholds nearly all inputs")),
        (parse, json!({"max-pairs": 0}), Some("`max-pairs` withholds all inputs with an escape")),
        (encode, json!({"trims": "."}), Some("`trims` withholds all inputs")),
        (parse, json!({"ignores": ".*"}), Some("`ignores` withholds all inputs with an escape")),
        (encode, json!({"rejects": "."}), Some("`rejects` withholds all inputs")),
        (encode, json!({"structure": "%"}), None),
        (decode, json!({"structure": "/", "via": "url-path"}), None),
    ] {
        let message = under(id, contract).require_room().err().map(|error| error.message);
        assert_eq!(message, refusal.map(|it| format!("its contract leaves too little to check: {it}")));
    }
}

#[test]
fn a_model_is_told_the_fields_the_plus_and_the_text_stage_of_a_profile() {
    for (id, layout, is_form, decodes_to_text) in [
        ("whatwg/path", Layout::OneField, false, false),
        ("rfc3986/decode", Layout::OneField, false, false),
        ("rfc8187/decode", Layout::OneField, false, true),
        ("whatwg/form-parse", Layout::Parser, true, true),
        ("whatwg/form-serialize", Layout::Serializer, true, false),
        ("rfc3986/path-split", Layout::Path, false, true),
    ] {
        let profile = named(id);
        let told = (profile.layout(), profile.is_form(), profile.of_one_field().decodes_to_text());
        assert_eq!(told, (layout, is_form, decodes_to_text), "{id}");
    }
}

#[test]
fn a_profile_keeps_the_name_of_its_set_under_a_contract() {
    let profile = under("whatwg/path", json!({"keeps": "^"}));
    assert!(profile.has_set(sets::whatwg::PATH) && !profile.has_set(sets::whatwg::QUERY));
}

#[test]
fn a_decoder_to_text_unescapes_and_then_reads_utf8() {
    let (ecma, rejection) = ("ecma/decodeURIComponent", || Value::Error("URIError".into()));
    let data = |bytes: &[u8]| Value::Bytes(bytes.into());
    assert_eq!(named(ecma).unescape(b"%"), rejection());
    for (id, input, bytes, text) in [
        (ecma, "+%41", &b"+A"[..], data(b"+A")),
        (ecma, "%FF", b"\xFF", rejection()),
        ("whatwg/form-decode", "+%FF%", b" \xFF%", data(" \u{FFFD}%".as_bytes())),
        ("rfc3986/decode-utf8", "%41%FF%", b"A\xFF%", data(b"A%FF%")),
    ] {
        assert_eq!(named(id).unescape(input.as_bytes()), data(bytes), "{id}: {input}");
        assert_eq!(named(id).read_utf8(bytes), text, "{id}: {input}");
    }
}

#[test]
fn a_lone_surrogate_goes_past_the_reading_of_utf8_unless_strings_are_bytes() {
    let input = [b"a", SURROGATE, b"b"].concat();
    let found = |id, strings| named(id).not_read_as_utf8(&input, strings);
    assert_eq!(found("ecma/decodeURI", Strings::Utf16), [(1..4, SURROGATE.into())]);
    assert_eq!(found("whatwg/decode-utf8", Strings::CodePoints), [(1..4, "\u{FFFD}".into())]);
    assert_eq!(found("whatwg/decode-utf8", Strings::Bytes), []);
}

#[test]
fn an_answer_without_an_envelope_stays_bytes() {
    let opened = named("whatwg/data-url").open(b",%ED%A0%80").unwrap();
    assert_eq!(json!(opened.unwrap(&Value::Bytes(SURROGATE.into()))), json!({"hex": "eda080"}));
}

#[test]
fn the_search_for_a_spelling_is_polynomial() {
    const LENGTH: usize = 16;
    for renderings in [&["", "a"][..], &["", "a", "aa"]] {
        let steps = Cell::new(0);
        let verdict = latitude::judge(&[b'a'; LENGTH], b"aaaaaaaaaaaaaaaab", |_, offers| {
            steps.set(steps.get() + 1);
            // Each of two searches comes to each pair of places at most once by each rendering.
            assert!(steps.get() <= 2 * renderings.len() * (LENGTH + 1).pow(2), "{renderings:?}");
            renderings.iter().for_each(|text| offers.raw(1, text.as_bytes(), Grade::Free));
        });
        assert_eq!(verdict, Verdict::Wrong(Level::Must));
    }
}
