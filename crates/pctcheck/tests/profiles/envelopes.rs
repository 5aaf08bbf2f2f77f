//! Text that stands in a whole URL, a header parameter or a `data:` URL.

use super::*;

fn in_whole_urls(id: &str) -> Profile {
    under(id, json!({"via": "whole-url"})).unwrap()
}

#[test]
fn a_whole_url_must_come_back_unchanged_outside_the_part_that_is_judged() {
    let profile = in_whole_urls("rfc3986/normalize");
    assert_eq!(json!(profile.answer(b"https://%7e@example.test/", Utf8)), "https://~@example.test/");
    verdicts! { profile, Utf8;
        "https://example.test/?%7e" => "https://example.test/?~" is Right;
        "https://%7e@example.test/" => "https://~@example.test/" is Right;
        "https://a@example.test/" => "https://example.test/" is Allowed;
        "https://a@example.test/" => "https://a@example.test" is MUST;
        "https://example.test/?" => "https://example.test/" is SHOULD;
        "https://example.test/#" => "https://example.test/" is SHOULD;
        "https://example.test/?" => "https://example.test" is MUST;
        "https://example.test/?a" => "https://example.test/" is MUST;
    }
}

#[test]
fn a_declared_error_class_holds_in_a_whole_url_too() {
    let profile = |contract| under("ecma/decodeURI", contract).unwrap().in_languages(of(&[&JAVASCRIPT]));
    verdicts! { profile(json!({"via": "whole-url", "rejects-with": ["SyntaxError"]})), Utf16;
        "https://example.test/%" => {"error": "SyntaxError"} is Right;
    }
    verdicts! { profile(json!({"via": "whole-url"})), Utf16;
        "https://example.test/%" => {"error": "SyntaxError"} is MUST;
    }
}

#[test]
fn each_part_of_a_whole_url_withholds_what_a_parser_consumes_there() {
    let profile = in_whole_urls("ecma/encodeURI");
    for (head, tail, withheld, given) in [
        ("https://example.test/", "", &["a?", "a/.."][..], &["a:b", ""][..]),
        ("https://example.test/?", "", &["a#", "a "], &["a?", "a/.."]),
        ("https://example.test/#", "", &["#", "a "], &["a#", "?"]),
        ("https://", "@example.test/", &["", "a:b", "a/b", "a\tb"], &["a", "a "]),
    ] {
        let withholds = |text: &&str| profile.withholds(format!("{head}{text}{tail}").as_bytes());
        assert!(withheld.iter().all(withholds) && !given.iter().any(withholds), "{head}");
    }
}

#[test]
fn an_empty_part_may_keep_its_delimiter_in_a_url_but_not_after_a_setter() {
    verdicts! { under("whatwg/set-search", json!({"via": "url-query"})).unwrap(), Utf8;
        "" => "?" is Allowed;
        "" => "#" is MUST;
        "a" => "?" is MUST;
    }
    verdicts! { named("whatwg/set-search"), Utf8; "" => "?" is MUST; }
}

#[test]
fn a_header_or_a_data_url_is_covered_only_where_percent_decoding_decides() {
    for (id, covered, others) in [
        (
            "rfc8187/decode",
            &["UTF-8''%0A", "UTF-8''%", "utf-8'en-GB'a", "ISO-8859-1''%E9"][..],
            &["a", "UTF-8''a;b", "UTF-8'e n'a", "ISO-8859-1''%0A", "ISO-8859-1''%85"][..],
        ),
        (
            "whatwg/data-url",
            &[",a#b", ";base64,YQ==", ";base64,%59Q%3D%3D"],
            &["a", ";base64,YQ", "; BASE64,YQ", ";base64,YQ==#", "//a,b", "a#b,c", "a\tb,c"],
        ),
    ] {
        let covers = |input: &&str| named(id).covers(input.as_bytes(), Utf8);
        assert_eq!(Vec::from_iter(covered.iter().chain(others).copied().filter(covers)), covered);
    }
}

#[test]
fn only_a_bad_header_may_stay_undecoded_or_lose_a_part() {
    let profile = named("rfc8187/decode");
    let inputs = ["UTF-8''%E9", "ISO-8859-1''%", "ISO-8859-1''%E9", "UTF-8''^%41"];
    assert_eq!(inputs.map(|input| profile.is_bad_input(input.as_bytes())), [true, true, false, false]);
    verdicts! { profile, Utf8;
        "ISO-8859-1''%E9%" => "%E9%" is Allowed;
        "UTF-8''a%FFb" => "ab" is Allowed;
        "UTF-8''a%FFb" => "a" is SHOULD;
        "UTF-8''^%41" => "^%41" is MUST;
    }
}

#[test]
fn the_body_of_a_data_url_is_bytes() {
    assert_eq!(json!(named("whatwg/data-url").answer(b",%ED%A0%80", Utf8)), json!({"hex": "eda080"}));
}

#[test]
fn base64_may_lack_all_of_its_padding_but_not_a_part() {
    verdicts! { named("whatwg/data-url"), Utf8;
        ";base64,YQ" => "a" is Right;
        ";base64,YQ=" => {"error": "Err"} is Right;
    }
}

#[test]
fn a_prefix_is_found_only_if_it_is_whole() {
    for (id, whole, cut) in [("rfc8187/decode", "UTF-8''a", "UTF-8'a"), ("whatwg/data-url", "a/b,c", "a/b")] {
        assert_eq!([whole, cut].map(|input| named(id).finds_the_prefix(input.as_bytes())), [true, false]);
    }
}
