//! Verdicts on ill-formed text, bad input, maps, errors and properties.

use super::*;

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
    assert_eq!(json!(named("rfc3986/decode").answer(b"\xED\xA0\x80", Bytes)), json!({"hex": "eda080"}));
    assert_eq!(json!(named("rfc3986/decode").answer(b"%ED%A0%80", Utf16)), json!({"hex": "eda080"}));
}

#[test]
fn the_bad_part_of_an_input_may_be_kept_or_replaced_and_nothing_else() {
    verdicts! { named("rfc3986/decode-utf8"), Utf8;
        "%FF" => {"utf16": [0xDCFF]} is Allowed;
        "%C3%A9%FF" => "é%FF" is Right;
        "%41%ff" => "A%FF" is Allowed;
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
        "%" => {"fault": "hang"} is MUST;
    }
    verdicts! { under("ecma/decodeURI", json!({"rejects-with": ["TypeError"]})).unwrap(), Utf16;
        "%" => {"error": "TypeError [ERR_INVALID_URL]: bad"} is Right;
        "%" => {"error": "URIError"} is MUST;
    }
    verdicts! { named("ecma/decodeURI").in_languages(of(&[&JAVASCRIPT])), Utf16; "%" => null is MUST; }
    verdicts! { named("ecma/decodeURI").in_languages(of(&[&JAVASCRIPT])), Utf16;
        "%" => {"error": "URIError: malformed"} is Right;
        "%" => {"error": "TypeError: undefined"} is MUST;
    }
    verdicts! { named("whatwg/host").in_languages(of(&[&JAVASCRIPT])), Utf16;
        "a%2Fb.test" => {"error": "TypeError: Invalid URL"} is Right;
        "a%2Fb.test" => {"error": "RangeError"} is MUST;
    }
    const JAVA: Language = Language { mistakes: &["StringIndexOutOfBoundsException"], ..Language::PLAIN };
    const RUBY: Language = Language { mistakes: &["NameError"], has_bare_mistakes: true, ..Language::PLAIN };
    const PHP: Language = Language { mistakes: &["Error"], ..RUBY };
    for (language, class, verdict) in [
        (&[&JAVA][..], "java.lang.StringIndexOutOfBoundsException", MUST),
        (&[&RUBY], "NameError", MUST),
        (&[&RUBY], "Host::NameError", Allowed),
        (&[&Language::PLAIN], "url.TypeError", Allowed),
        (&[&JAVA, &RUBY], "NameError", MUST),
        (&[&JAVA, &PHP], "Error", Allowed),
    ] {
        verdicts! { named("rfc3986/decode").in_languages(of(language)), Utf8; "%" => {"error": class} is verdict; }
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
    verdicts! { named("property/idempotent").in_languages(of(&[&JAVASCRIPT])), Utf8;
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
fn a_parser_that_gives_up_on_bad_input_still_owes_each_pair_and_no_other() {
    verdicts! { named("common/form-parse"), Utf8;
        "a=%41" => [["a", "%41"]] is MUST;
        "a=%41&b=%" => [["a", "%41"], ["b", "%"]] is Allowed;
        "a&b=%" => [["a", null], ["b", "\u{FFFD}"]] is Allowed;
        "a&b=%" => [["c", null], ["b", "%"]] is MUST;
        "a=1&b=%" => [["a", null], ["b", "%"]] is MUST;
        "a=1&b=%" => [["a", "1"]] is MUST;
        "b=%" => [["b", "%"], ["c", ""]] is MUST;
    }
}

#[test]
fn a_host_may_lower_a_capital_sigma_in_either_way() {
    verdicts! { named("rfc3986/reg-name"), Utf8;
        "aΣ" => "a%CF%83" is Allowed;
        "aΣ" => "a%CF%82" is Allowed;
        "aΩ" => "a%CF%82" is MUST;
    }
}
