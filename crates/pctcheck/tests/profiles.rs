//! Verdicts that a vector cannot state: other kinds of strings, maps, faults and a library's own contract.

use pctcheck::profile::{Codec, Role};
use pctcheck::value::Strings::{self, Bytes, CodePoints, Utf8, Utf16};
use pctcheck::{Language, Level, Profile, Value, Verdict};
use serde_json::{Value as Json, json};

use Verdict::{Allowed, Right};
const MUST: Verdict = Verdict::Wrong(Level::Must);
const SHOULD: Verdict = Verdict::Wrong(Level::Should);

fn named(id: &str) -> Profile {
    Profile::named(id).unwrap()
}

fn under(id: &str, contract: Json) -> pctcheck::Result<Profile> {
    named(id).with_contract(serde_json::from_value(contract).unwrap())
}

/// A value as JSON writes it. `{"map": pairs}` stands for a container without order.
fn value(json: Json) -> Value {
    match json.get("map") {
        Some(pairs) => Value::Map(serde_json::from_value(pairs.clone()).unwrap()),
        None => serde_json::from_value(json).unwrap(),
    }
}

fn settled(profile: &Profile, answer: Json) -> Value {
    let mut answer = value(answer);
    profile.settle(&mut answer);
    answer
}

/// Asserts the verdict of a profile, for a kind of strings, on each `input => answer`.
macro_rules! verdicts {
    ($profile:expr, $strings:expr; $($input:tt => $answer:tt is $verdict:expr;)+) => {{
        let profile: Profile = $profile;
        $(
            let input = Strings::input($strings, profile.takes(), &value(json!($input))).unwrap();
            let verdict = profile.judge(&input, $strings, &settled(&profile, json!($answer)));
            assert_eq!(verdict, $verdict, "{}: {} => {}", profile.id(), json!($input), json!($answer));
        )+
    }};
}

#[test]
fn lone_surrogates_have_one_answer_only_in_utf16_languages() {
    verdicts! { named("ecma/encodeURIComponent"), CodePoints;
        {"utf16": [0xD800]} => "%EF%BF%BD" is Allowed;
    }
    verdicts! { named("whatwg/path"), CodePoints;
        {"utf16": [0xD800]} => {"error": "UnicodeEncodeError"} is Allowed;
        {"utf16": [0xD800]} => "%ED%A0%80" is Allowed;
        {"utf16": [0xD800]} => {"utf16": [0xD800]} is Allowed;
        {"utf16": [0xD800]} => "%EF%BF%BD%EF%BF%BD%EF%BF%BD" is Allowed;
        {"utf16": [0xDC80, 0xDCFF]} => "%80%FF" is Allowed;
        {"utf16": [0xD800]} => "%3F" is MUST;
        {"utf16": [0xD800, 32]} => "%EF%BF%BD+" is MUST;
    }
    verdicts! { named("whatwg/form-parse"), CodePoints;
        {"utf16": [97, 61, 0xD800]} => [["a", {"utf16": [0xD800]}]] is Allowed;
        {"utf16": [97, 61, 0xD800]} => {"map": [["a", {"utf16": [0xD800]}]]} is Allowed;
        {"utf16": [97, 61, 0xD800]} => [["a", ""]] is MUST;
    }
    verdicts! { named("whatwg/form-serialize"), CodePoints;
        [["a", {"utf16": [0xDC80]}]] => "a=%80" is Allowed;
        [["a", {"utf16": [0xDCFF]}]] => "a=%FF" is Allowed;
        [["a", {"utf16": [0xDCFF]}]] => "a=" is MUST;
    }
}

#[test]
fn invalid_bytes_have_one_answer_only_where_the_standard_takes_bytes() {
    let replacements = |count: usize| "%EF%BF%BD".repeat(count);
    verdicts! { named("rfc3986/unreserved"), Bytes;
        {"hex": "e282ff"} => (replacements(1)) is Allowed;
        {"hex": "e282ff"} => (replacements(2)) is Allowed;
        {"hex": "e282ff"} => (replacements(3)) is Allowed;
        {"hex": "e282ff"} => (replacements(4)) is MUST;
        {"hex": "61ffff62ffff63"} => "a%EF%BF%BDb%EF%BF%BDc" is Allowed;
        "a" => {"error": "Err"} is MUST;
    }
    verdicts! { named("sigv4/encode"), Bytes; {"hex": "ff"} => {"error": "Err"} is MUST; }
    verdicts! { named("whatwg/decode-utf8"), Bytes; {"hex": "ff"} => {"error": "Err"} is MUST; }
    verdicts! { named("rfc3986/decode-utf8"), Bytes; {"hex": "ff"} => {"error": "Err"} is Allowed; }
    verdicts! { named("whatwg/form-serialize"), Bytes; [["a", "b"]] => {"error": "Err"} is MUST; }
    let answer = named("rfc3986/decode-utf8").answer(b"\xED\xA0\x80", Bytes);
    assert_eq!(json!(answer), json!({"hex": "eda080"}));
    assert_eq!(json!(named("rfc3986/decode").answer(b"%ED%A0%80", Utf16)), json!({"hex": "eda080"}));
}

#[test]
fn the_bad_part_of_an_input_may_be_kept_or_replaced_and_nothing_else() {
    verdicts! { named("rfc3986/decode-utf8"), Utf8;
        "%FF" => {"utf16": [0xDCFF]} is Allowed;
        "%FF%FEa" => "\u{FFFD}a" is Allowed;
        "%FF%41" => "\u{FFFD}" is MUST;
        "%FFabc" => "\u{FFFD}" is MUST;
        "%zz" => "\u{FFFD}" is Allowed;
        "%z%41" => "\u{FFFD}zA" is Allowed;
        "%zzz" => "\u{FFFD}" is MUST;
        "%é" => "\u{FFFD}é" is Allowed;
        "%é" => "\u{FFFD}" is MUST;
        "%zé" => "\u{FFFD}é" is Allowed;
        "é" => "\u{FFFD}" is MUST;
        "é" => "%C3%A9" is MUST;
        "%C3%A9%" => {"hex": "c3254139"} is MUST;
    }
    verdicts! { named("rfc3986/decode"), Utf8; "%FF" => "%FF" is MUST; "%FF" => "\u{FFFD}" is MUST; }
    verdicts! { named("rfc3986/normalize"), Utf8;
        "%00" => {"error": "Err"} is MUST;
        "%ff" => "%ff" is SHOULD;
        "é" => "%c3%a9" is SHOULD;
        "a/../b?c/../d" => "b?c/../d" is Allowed;
        "a/..//b" => ".//b" is Allowed;
        "a/../%41" => "%41" is SHOULD;
        "//a" => ".///a" is MUST;
    }
    verdicts! { named("rfc3987/to-iri"), Utf8;
        "é" => "%C3%A9" is MUST;
        "\u{200E}" => "%E2%80%8E" is Allowed;
        "\u{200E}%41" => "\u{200E}%41" is Allowed;
    }
    verdicts! { named("rfc3987/to-uri"), Utf8; "é" => "é" is MUST; "~" => "%7E" is SHOULD; }
}

#[test]
fn a_map_is_judged_without_the_order_of_different_names() {
    let profile = named("whatwg/form-parse");
    verdicts! { profile.clone(), Utf8;
        "b=1&a=2&b=3" => {"map": [["b", ["1", "3"]], ["a", "2"]]} is Allowed;
        "b=1&a=2&b=3" => [["b", ["1", "3"]], ["a", "2"]] is Allowed;
        "b=1&a=2&b=3" => {"map": [["b", ["3", "1"]], ["a", "2"]]} is MUST;
        "a&b" => [["a", ""], ["b", null]] is Allowed;
        "a=" => [["a", null]] is MUST;
        "a" => [["b", ""]] is MUST;
        "a" => [["a", "b"]] is MUST;
    }
    // Two names that differ only in a lone surrogate have no order either.
    verdicts! { profile.clone(), Utf16;
        {"utf16": [65533, 38, 55357, 61, 118]} => {"map": [["\u{FFFD}", ""], [{"utf16": [55357]}, "v"]]} is Allowed;
        {"utf16": [65533, 38, 55357, 61, 118]} => {"map": [["\u{FFFD}", ""], [{"utf16": [55357]}, ""]]} is MUST;
    }
    let unsorted = json!({"map": [["b", "1"], ["a", "2"]]});
    assert_eq!(json!(settled(&named("property/no-crash"), unsorted)), json!([["a", "2"], ["b", "1"]]));
    let answer = settled(&profile, json!({"map": [["b", "1"]]}));
    assert_eq!(profile.sides(b"b=1&a=2", Utf8, &answer), (value(json!([["a", "2"], ["b", "1"]])), answer));
}

#[test]
fn path_segments_may_follow_an_empty_one_only_in_a_rooted_path() {
    verdicts! { named("rfc3986/path-split"), Utf8;
        "a" => ["", "a"] is MUST;
        "/a" => ["b", "a"] is MUST;
        "/a" => ["", "a", "b"] is MUST;
        "/a" => [null] is MUST;
        "/a?b" => {"error": "Err"} is Allowed;
        "/%41/%" => ["%41", "%"] is Allowed;
    }
}

#[test]
fn only_an_error_that_is_meant_is_a_rejection() {
    verdicts! { named("ecma/decodeURI"), Utf16;
        "%" => {"error": "URIError: malformed"} is Right;
        "%" => null is Right;
        "%" => {"error": "TypeError: undefined"} is MUST;
        "%" => {"fault": "hang"} is MUST;
    }
    verdicts! { under("ecma/decodeURI", json!({"rejects-with": ["TypeError"]})).unwrap(), Utf16;
        "%" => {"error": "TypeError [ERR_INVALID_URL]: bad"} is Right;
        "%" => {"error": "URIError"} is MUST;
    }
    verdicts! { named("ecma/decodeURI").in_language(Language::JavaScript), Utf16; "%" => null is MUST; }
    for (language, class, verdict) in [
        (Language::Java, "java.lang.StringIndexOutOfBoundsException", MUST),
        (Language::Ruby, "NameError", MUST),
        (Language::Ruby, "Host::NameError", Allowed),
        (Language::Go, "url.TypeError", Allowed),
        (Language::Unknown, "KeyError", MUST),
        (Language::Unknown, "Error", Allowed),
    ] {
        verdicts! { named("rfc3986/decode").in_language(language), Utf8; "%" => {"error": class} is verdict; }
    }
    verdicts! { named("whatwg/host"), Utf8; "a.test" => "example.test" is MUST; }
    verdicts! { named("ecma/decodeURI"), Utf8; "%" => "example.test" is MUST; }
}

#[test]
fn properties_need_no_standard() {
    verdicts! { named("property/round-trip"), Utf8; "a" => "a" is Right; "+" => " " is MUST; }
    verdicts! { named("property/no-crash"), Utf8;
        "a" => "b" is Right;
        "a" => {"error": "Err"} is Right;
        "a" => {"fault": "panic"} is MUST;
    }
    verdicts! { named("property/idempotent"), Utf8;
        " " => ["%20", "%20"] is Right;
        " " => [{"error": "A"}, "a"] is MUST;
        " " => ["%20", "%2520"] is MUST;
        " " => [{"error": "A"}, null] is Right;
        " " => [{"error": "TypeError"}, {"error": "TypeError"}] is MUST;
    }
    let expected = |id: &str, answer: Json| json!(named(id).sides(b"a", Utf8, &value(answer)).0);
    assert_eq!(expected("property/no-crash", json!({"fault": "panic"})), json!({"type": "any answer"}));
    assert_eq!(expected("property/round-trip", json!("b")), "a");
    assert_eq!(expected("whatwg/path", json!({"fault": "panic"})), "a");
    assert_eq!(expected("rfc3986/path-split", json!(["b", "c"])), json!(["a"]));
}

#[test]
fn a_contract_is_enforced() {
    verdicts! { under("rfc3986/path-segment", json!({"keeps": "/:", "escapes": "@~"})).unwrap(), Utf8;
        "/:@~" => "/:%40%7E" is Right;
        ":" => "%3A" is MUST;
        "@" => "@" is MUST;
        "!" => "%21" is Allowed;
    }
    verdicts! { under("whatwg/form-encode", json!({"escapes": " "})).unwrap(), Utf8; " " => "%20" is Right; }
    verdicts! { under("whatwg/form-encode", json!({"keeps": " "})).unwrap(), Utf8; " " => "+" is MUST; }
    verdicts! { under("whatwg/form-encode", json!({"keeps": "~"})).unwrap(), Utf8; "~ " => "~+" is Right; }
    verdicts! { under("whatwg/path", json!({"keeps": "^"})).unwrap(), Utf8; "^ " => "^%20" is Right; }
    verdicts! { under("common/form-serialize", json!({"escapes": "=="})).unwrap(), Utf8;
        [["a", "="]] => "a==" is MUST;
    }
    verdicts! { under("rfc3986/decode-utf8", json!({"leaves-escaped": "/"})).unwrap(), Utf8;
        "%2f%41" => "%2fA" is Right;
        "%2f" => "%2F" is Allowed;
        "%2F" => "/" is MUST;
    }
    verdicts! { under("ecma/decodeURI", json!({"leaves-escaped": "%/"})).unwrap(), Utf8;
        "%25%2F%3F" => "%25%2F%3F" is Right;
    }
}

#[test]
fn a_contract_that_does_not_fit_its_profile_is_refused() {
    for (id, contract, cause) in [
        ("whatwg/path", json!({"keeps": "é"}), "take ASCII characters"),
        ("whatwg/path", json!({"keeps": "a", "escapes": "a"}), "in both"),
        ("rfc3986/decode", json!({"keeps": "a"}), "has none"),
        ("rfc3986/decode", json!({"escapes": "a"}), "has none"),
        ("whatwg/path", json!({"leaves-escaped": "a"}), "is none"),
    ] {
        assert!(under(id, contract).unwrap_err().message.contains(cause), "{cause}");
    }
}

#[test]
fn a_contract_withholds_inputs_outside_it() {
    let (parse, encode) = ("whatwg/form-parse", "whatwg/path");
    for (id, contract, withheld, given) in [
        (encode, json!({"max-length": 2}), &["abc", "éa"][..], &["ab", "a"][..]),
        (parse, json!({"max-pairs": 2}), &["a&b&c"], &["a&b", "a"]),
        (parse, json!({"unique-names": true}), &["a&a", "?a&a", "?a&?a"], &["a&b"]),
        (parse, json!({"structure": "["}), &["a[", "%5b"], &["a]", "a&a"]),
        (encode, json!({"structure": "["}), &["["], &["%5B"]),
        ("rfc6570/reserved", json!({"structure": "["}), &["%5B"], &["%5D"]),
        ("rfc3986/decode", json!({"structure": "["}), &["%5B"], &["%5D"]),
        ("whatwg/set-hash", json!({"structure": "["}), &["["], &["%5B"]),
        ("property/round-trip", json!({"structure": "["}), &["["], &["%5B"]),
        (encode, json!({"via": "url-path"}), &["/a", "a?", "a\\b", "a/%2e", "a ", "a\tb"], &["a/b", " a"]),
        (encode, json!({"via": "url-query"}), &["?a", "a#b"], &["a?", "/..", "a!"]),
        (encode, json!({"via": "url-fragment"}), &["#a", "a\u{1}"], &["a#", "?"]),
    ] {
        let profile = under(id, contract.clone()).unwrap();
        assert!(withheld.iter().all(|input| profile.withholds(input.as_bytes())), "{id} {contract}");
        assert!(given.iter().all(|input| !profile.withholds(input.as_bytes())), "{id} {contract}");
    }
    let one_pair = under("whatwg/form-serialize", json!({"max-pairs": 1})).unwrap();
    let withholds = |pairs: Json| one_pair.withholds(&Utf8.input(one_pair.takes(), &value(pairs)).unwrap());
    assert!(withholds(json!([["a", "1"], ["b", "2"]])) && !withholds(json!([["a", "1&b=2"]])));
    let whole = under(encode, json!({"keeps": "^", "escapes": "|", "max-length": 9})).unwrap();
    assert_eq!(json!(whole.contract().input_limits()), json!({"max-length": 9}));
    let whole = under(parse, json!({"leaves-escaped": "/"})).unwrap();
    assert_eq!(json!(whole.contract().input_limits()), json!({}));
}

#[test]
fn a_profile_covers_only_inputs_that_it_can_decide() {
    let host = |name: &str| named("whatwg/host").covers(name.as_bytes(), Utf8);
    let dotted = |labels: usize, label: &str| format!("{}test", format!("{label}.").repeat(labels));
    let (longest_label, longest_name) = (dotted(1, &"a".repeat(30)), dotted(48, "a"));
    let longest_input = "a".repeat(16) + &dotted(10, &"%61".repeat(7));
    for name in ["a-b.test", "a--b.test", "ж.test", &longest_label, &longest_name, &longest_input] {
        assert!(host(name), "{name}");
    }
    for name in ["a", "a/b.test", "a\tb.test", "-a.test", "a-.test", "xn--a.test", "a..test", "ß.test"] {
        assert!(!host(name), "{name}");
    }
    assert!([longest_label, longest_name, longest_input].iter().all(|name| !host(&format!("a{name}"))));

    let unescape = named("ecma/unescape");
    assert!(unescape.covers(b"%uD800", Utf16) && unescape.covers(b"%u0041", Bytes));
    assert!(!unescape.covers(b"%uD800", Utf8) && !unescape.covers(b"\xFF", Bytes));
    assert!(!named("whatwg/path").covers(b"\xFF", Utf8));
}

#[test]
fn a_profile_describes_itself() {
    assert_eq!(named("RFC3986/Path").clause(), "RFC 3986 §3.3");
    assert_eq!(named("property/no-crash").clause(), "");
    assert_eq!(named("whatwg/path").standard().citation(), ("WHATWG URL", "2026-07-02"));
    assert_eq!(format!("{} {}", Level::Must, Level::Should), "must should");
    let roles = ["ecma/escape", "rfc3986/decode", "rfc3987/to-iri"].map(|id| named(id).role());
    assert_eq!(roles, [Role::Encodes, Role::Decodes, Role::Rewrites]);

    let charset = |label: &str| {
        let profile = named("whatwg/form-encode").with_charset(label).unwrap();
        profile.with_contract(Default::default()).unwrap().charset().map(|charset| charset.name())
    };
    assert_eq!([charset("latin1"), charset("utf8")], [Some("windows-1252"), None]);
    assert!(named("whatwg/path").with_charset("latin1").is_err());

    let codec = |id: &str| named(id).codec();
    assert!(matches!(codec("rfc6570/reserved"), Some(Codec::Encode { keeps_escapes: true, .. })));
    assert!(matches!(codec("rfc3986/decode"), Some(Codec::Decode { to_text: false, plus_as_space: false })));
    assert!(matches!(
        codec("whatwg/form-decode"),
        Some(Codec::Decode { to_text: true, plus_as_space: true })
    ));
    assert!(codec("ecma/decodeURI").is_none() && codec("rfc3986/normalize").is_none());
}

#[test]
fn a_declared_error_class_holds_in_a_whole_url_too() {
    let profile = |contract| under("ecma/decodeURI", contract).unwrap().in_language(Language::JavaScript);
    verdicts! { profile(json!({"via": "whole-url", "rejects-with": ["SyntaxError"]})), Utf16;
        "https://example.test/%" => {"error": "SyntaxError"} is Right;
    }
    verdicts! { profile(json!({"via": "whole-url"})), Utf16;
        "https://example.test/%" => {"error": "SyntaxError"} is MUST;
    }
}
