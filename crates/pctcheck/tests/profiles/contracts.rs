//! A library's own contract: what is enforced, refused and withheld.

use pctcheck::Contract;

use super::*;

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
fn escapes_that_a_contract_decodes_must_be_decoded_and_no_others() {
    verdicts! { under("ecma/decodeURI", json!({"decodes": "[/:]"})).unwrap(), Utf8;
        "%2F%3a%3F%41" => "/:%3FA" is Right;
        "%2F" => "%2F" is MUST;
    }
    verdicts! { under("rfc3986/normalize", json!({"decodes": "/"})).unwrap(), Utf8;
        "%2F%C3%A9" => "/%C3%A9" is Right;
    }
    verdicts! { under("rfc3986/normalize", json!({"decodes": r"[^\x00-\x7F]"})).unwrap(), Utf8;
        "%C3%A9%2F%FF" => "é%2F%FF" is Right;
        "%C3%A9%2f" => "é%2f" is SHOULD;
        "%C3%A9" => "%C3%A9" is MUST;
        // Bad input may leave any escape undecoded.
        "%C3%A9%41%" => "%C3%A9A%" is Allowed;
    }
}

#[test]
fn a_declared_rejection_is_required_where_its_pattern_matches() {
    let profile = under("whatwg/path", json!({"rejects": "[<>]"})).unwrap();
    assert!(matches!(profile.answer(b"a<b", Utf8), Value::Error(_)));
    verdicts! { profile, Utf8;
        "a<b" => {"error": "Err"} is Right;
        "a<b" => "a%3Cb" is MUST;
        "a b" => "a%20b" is Right;
        "a b" => {"error": "Err"} is MUST;
    }
    verdicts! { under("whatwg/form-serialize", json!({"rejects": "^$"})).unwrap(), Utf8;
        [["a", "1"], ["", "2"]] => {"error": "Err"} is Right;
        [["a", ""]] => "a=" is MUST;
        [["a", "1"]] => "a=1" is Right;
    }
}

#[test]
fn a_pattern_is_stored_and_compared_as_it_was_written() {
    let contract = |pattern| serde_json::from_value::<Contract>(json!({"trims": pattern})).unwrap();
    assert_eq!(json!(contract("[ab]")), json!({"trims": "[ab]"}));
    assert_eq!(contract("[ab]"), contract("[ab]"));
    assert_ne!(contract("[ab]"), contract("[ac]"));
}

#[test]
fn a_contract_that_does_not_fit_its_profile_is_refused() {
    for (id, contract, cause) in [
        ("whatwg/path", json!({"keeps": "é"}), "take ASCII characters"),
        ("whatwg/path", json!({"keeps": "a", "escapes": "a"}), "in both"),
        ("rfc3986/decode", json!({"keeps": "a"}), "has none"),
        ("rfc3986/decode", json!({"escapes": "a"}), "has none"),
        ("whatwg/path", json!({"leaves-escaped": "a"}), "is none"),
        ("rfc3986/decode", json!({"decodes": "/"}), "keeps some escapes"),
        ("ecma/decodeURI", json!({"decodes": "[/%]", "leaves-escaped": "%"}), "in both"),
        ("rfc3986/normalize", json!({"decodes": "é"}), "all characters or none"),
        ("rfc3986/normalize", json!({"decodes": "ñ"}), "all characters or none"),
        ("rfc3986/normalize", json!({"decodes": "[/ñ]"}), "all characters or none"),
        ("rfc3986/normalize", json!({"decodes": "ab"}), "matches none"),
        ("whatwg/path", json!({"trims": "ab"}), "matches none"),
        ("rfc8187/decode", json!({"via": "whole-url"}), "whole URL"),
        ("rfc3986/path-split", json!({"via": "whole-url"}), "whole URL"),
        ("whatwg/set-hash", json!({"via": "whole-url"}), "whole URL"),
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
        (parse, json!({"unique-names": true}), &["a&a", "?a&a", "?a&?a"], &["a&b", "?a&b"]),
        (parse, json!({"structure": "["}), &["a[", "%5b"], &["a]", "a&a"]),
        (encode, json!({"structure": "["}), &["["], &["%5B"]),
        ("rfc6570/reserved", json!({"structure": "["}), &["%5B"], &["%5D"]),
        ("rfc3986/decode", json!({"structure": "["}), &["%5B"], &["%5D"]),
        ("whatwg/set-hash", json!({"structure": "["}), &["["], &["%5B"]),
        ("property/round-trip", json!({"structure": "["}), &["["], &["%5B"]),
        (encode, json!({"via": "url-path"}), &["/a", "a?", "a\\b", "a/%2e", "a ", "a\tb"], &["a/b", " a"]),
        (encode, json!({"via": "url-query"}), &["?a", "a#b"], &["a?", "/..", "a!"]),
        (encode, json!({"via": "url-fragment"}), &["#a", "a\u{1}"], &["a#", "?"]),
        (encode, json!({"trims": "[ \t]"}), &[" a", "a\t"], &["a b", "%20a"]),
        (encode, json!({"trims": "ñ"}), &["ña", "añ"], &["aña"]),
        (parse, json!({"trims": " "}), &["a =b", "a=b&c= d"], &["a b=c d"]),
        ("whatwg/host", json!({"trims": "_"}), &["a_.test"], &["a_b.test"]),
        (parse, json!({"ignores": "a|b"}), &["a=1", "c&%62", "?a"], &["ab", "c=a", "?c"]),
    ] {
        let profile = under(id, contract.clone()).unwrap();
        assert!(withheld.iter().all(|input| profile.withholds(input.as_bytes())), "{id} {contract}");
        assert!(given.iter().all(|input| !profile.withholds(input.as_bytes())), "{id} {contract}");
    }
    let one_pair = under("whatwg/form-serialize", json!({"max-pairs": 1})).unwrap();
    let withholds = |pairs: Json| one_pair.withholds(&Utf8.input(one_pair.takes(), &value(pairs)).unwrap());
    assert!(withholds(json!([["a", "1"], ["b", "2"]])) && !withholds(json!([["a", "1&b=2"]])));
    let ignoring = under("whatwg/form-serialize", json!({"ignores": "a"})).unwrap();
    for (name, is_withheld) in [("a", true), ("?a", false), ("%61", false)] {
        let input = Utf8.input(ignoring.takes(), &value(json!([[name, "1"]]))).unwrap();
        assert_eq!(ignoring.withholds(&input), is_withheld, "{name}");
    }
    let whole = under(encode, json!({"keeps": "^", "escapes": "|", "max-length": 9})).unwrap();
    assert_eq!(json!(whole.contract().input_limits()), json!({"max-length": 9}));
    let whole = under(parse, json!({"leaves-escaped": "/"})).unwrap();
    assert_eq!(json!(whole.contract().input_limits()), json!({}));
}
