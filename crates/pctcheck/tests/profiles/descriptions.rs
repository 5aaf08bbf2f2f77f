//! What a profile says of itself, and of the inputs that it has a verdict on.

use pctcheck::profile::{Codec, PROFILES, Role};

use super::*;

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

    for (id, name, is_covered) in [
        ("oauth1/parameter-string", "oauth_signature", false),
        ("oauth1/parameter-string", "oauth_signature_method", true),
        ("sigv4/canonical-query", "X-Amz-Signature", false),
        ("whatwg/form-serialize", "oauth_signature", true),
    ] {
        let input = Utf8.input(named(id).takes(), &value(json!([[name, "1"]]))).unwrap();
        assert_eq!(named(id).covers(&input, Utf8), is_covered, "{id}: {name}");
    }
}

#[test]
fn a_profile_describes_itself() {
    assert_eq!(named("RFC3986/Path").clause(), "RFC 3986 §3.3");
    assert_eq!(named("property/no-crash").clause(), "");
    assert_eq!(named("whatwg/path").standard().citation(), ("WHATWG URL", "2026-07-02"));
    assert_eq!(format!("{} {}", Level::Must, Level::Should), "must should");
    let roles = ["ecma/escape", "rfc3986/decode", "rfc3987/to-iri"].map(|id| named(id).role());
    assert_eq!(roles, [Role::Encodes, Role::Decodes, Role::Rewrites]);
    let those = |test: fn(&Profile) -> bool| {
        Vec::from_iter(PROFILES.iter().map(|definition| definition.id).filter(|id| test(&named(id))))
    };
    assert_eq!(those(Profile::gives_pairs), ["whatwg/form-parse", "common/form-parse"]);
    assert_eq!(those(Profile::parses_a_host), ["whatwg/host"]);
    assert_eq!(those(Profile::has_a_prefix), ["rfc8187/decode", "whatwg/data-url"]);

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
    assert!(codec("rfc3986/reg-name").is_none(), "a stream would escape bytes that are not UTF-8");
}
