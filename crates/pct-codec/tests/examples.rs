//! Examples from the standards and from articles about percent-encoding.

use std::borrow::Cow;

use pct_codec::{DecodeErrorKind::*, sets::UNRESERVED, *};

#[test]
fn text_is_escaped_as_its_utf8_bytes() {
    let cases: [(_, &[u8], _); 4] = [
        ("é", b"\xC3\xA9", "%C3%A9"),
        ("€", b"\xE2\x82\xAC", "%E2%82%AC"),
        ("₹", b"\xE2\x82\xB9", "%E2%82%B9"),
        ("café", b"\x63\x61\x66\xC3\xA9", "caf%C3%A9"),
    ];
    for (text, bytes, escaped) in cases {
        assert_eq!(encode(text, &UNRESERVED), escaped);
        assert_eq!(decode(escaped), bytes);
    }
}

#[test]
fn one_call_decodes_one_layer() {
    assert_eq!(*decode("%2520"), *b"%20");
    assert_eq!(*decode(&decode("%2520")), *b" ");
    assert_eq!(*decode("%252e%252e%252f"), *b"%2e%2e%2f");
    assert_eq!(*decode("%25%s%1G%%2a+"), *b"%%s%1G%*+");
}

#[test]
fn each_maximal_invalid_sequence_is_one_replacement_character() {
    let cases = [
        ("%FF", "�"),
        ("%F0%9F%92A", "�A"),
        ("%C0%80", "��"),
        ("%ED%A0%80", "���"),
        ("%F4%90%80%80", "����"),
        ("%F8%88%80%80%80", "�����"),
        ("%EF%BB%BFA", "\u{FEFF}A"),
    ];
    for (input, text) in cases {
        assert_eq!(decode_utf8_lossy(input), text);
    }
}

#[test]
fn errors_name_the_first_fault_and_its_place_in_the_input() {
    let cases = [
        ("%41%", MalformedEscape, 3),
        ("é%+9", MalformedEscape, 2),
        ("%41b%E9c", InvalidUtf8, 4),
        ("%FF%zz", InvalidUtf8, 0),
        ("%E2%8", MalformedEscape, 3),
    ];
    for (input, kind, position) in cases {
        let error = decode_utf8(input).unwrap_err();
        assert_eq!((error.kind(), error.position()), (kind, position), "{input}");
    }
    let message = decode_strict("100%").unwrap_err().to_string();
    assert_eq!(message, "malformed escape (% without two hex digits) at byte 3");
    assert_eq!(escape_at(b"%41", usize::MAX), None);
}

#[test]
fn forms_split_before_they_decode() {
    let pairs: Vec<_> = form::parse("?a=1+%2B;b&&=&c&d==%26").collect();
    let expected = [("?a", "1 +;b"), ("", ""), ("c", ""), ("d", "=&")];
    assert_eq!(pairs, expected.map(|(name, value)| (name.into(), value.into())));
    assert!(matches!(pairs[0], (Cow::Borrowed(_), Cow::Owned(_))));

    let mut url = String::from("/search?");
    form::serialize_into([("q", "fish & chips"), ("~", "*")], &mut url);
    assert_eq!(url, "/search?q=fish+%26+chips&%7E=*");
}

#[test]
fn normalizing_touches_only_escapes() {
    assert_eq!(*normalize("/%63/%7bfoo%7d%7E%c3%a9é %"), *"/c/%7Bfoo%7D~%C3%A9é %".as_bytes());
    assert!(matches!(normalize("a%2Fb"), Cow::Borrowed(b"a%2Fb")));
}

#[test]
fn dot_segments_go_as_in_rfc_3986() {
    let cases = [
        ("/a/b/c/./../../g", "/a/g"),
        ("mid/content=5/../6", "mid/6"),
        ("/b/c/.", "/b/c/"),
        ("/b/c/..", "/b/"),
        ("/b/c/../../../g", "/g"),
        ("/b/c/g./.g/g../..g", "/b/c/g./.g/g../..g"),
        ("/a//../b//", "/a/b//"),
        ("/a/%2E%2E/b", "/a/%2E%2E/b"),
        (".././a", "a"),
        ("a/..", "/"),
        ("..", ""),
        (".", ""),
        ("", ""),
    ];
    for (path, result) in cases {
        assert_eq!(remove_dot_segments(path.as_bytes()), result.as_bytes(), "{path}");
    }
}

#[test]
fn iris_map_as_in_rfc_3987() {
    assert_eq!(iri::to_uri("/\u{10300}#%[]"), "/%F0%90%8C%80#%[]");
    assert_eq!(iri::to_uri(" <>\"{}|\\^`\t"), "%20%3C%3E%22%7B%7D%7C%5C%5E%60%09");
    let cases = [
        ("/D%C3%BCrst", "/Dürst"),
        ("/r%E9sum%E9.html", "/r%E9sum%E9.html"),
        ("/%e2%80%ae", "/%E2%80%AE"),
        ("%41%7e%25%2f%20", "A~%25%2F%20"),
        ("%C2%85%EE%80%80%EF%BF%BD", "%C2%85%EE%80%80%EF%BF%BD"),
        ("é%%c3%C3%A9%a9", "é%%C3é%A9"),
    ];
    for (uri, iri) in cases {
        assert_eq!(iri::to_iri(uri), iri);
    }
}

#[test]
fn iri_classes_have_the_ranges_of_the_grammar() {
    let planes = (1..=13).map(|plane| plane << 16..=(plane << 16) + 0xFFFD);
    let ucschar = [0xA0..=0xD7FF, 0xF900..=0xFDCF, 0xFDF0..=0xFFEF]
        .into_iter()
        .chain(planes)
        .chain(std::iter::once(0xE1000..=0xEFFFD));
    let members = |class: fn(char) -> bool| ('\0'..=char::MAX).filter(move |&c| class(c)).map(u32::from);
    assert!(members(iri::is_ucschar).eq(ucschar.flatten()));
    assert!(
        members(iri::is_iprivate).eq((0xE000..=0xF8FF).chain(0xF0000..=0xFFFFD).chain(0x100000..=0x10FFFD))
    );
    assert!(members(iri::is_bidi_formatting).eq((0x200E..=0x200F).chain(0x202A..=0x202E)));
}

#[test]
fn escape_and_unescape_work_on_code_units() {
    let units = |text: &str| text.encode_utf16().collect::<Vec<_>>();
    assert_eq!(ecma::escape(&units("@*_+-./~é\u{100}🙂")), "@*_+-./%7E%E9%u0100%uD83D%uDE42");
    assert_eq!(
        ecma::unescape(&units("%e9%u20aC%U20AC%u20A%%41%4\u{131}%")),
        units("é€%U20AC%u20A%A%4\u{131}%")
    );
    assert_eq!(ecma::unescape(&units("%uD800")), [0xD800]);
}

#[cfg(feature = "charsets")]
#[test]
fn legacy_charsets_follow_the_url_standard() {
    use sets::whatwg::{FORM, SPECIAL_QUERY};
    let named = |label| charset::Charset::for_label(label).unwrap();
    let cases = [
        ("Shift_JIS", " ≡‽", "%20%81%DF%26%238253%3B"),
        ("Shift_JIS", "\u{2212}", "%81|"),
        ("ISO-2022-JP", "¥", r"%1B(J\%1B(B"),
        ("ISO-2022-JP", "\u{E}", "%26%2365533%3B"),
        ("UTF-16LE", "é", "%C3%A9"),
        ("latin1", "é", "%E9"),
    ];
    for (label, text, encoded) in cases {
        assert_eq!(charset::encode(text, named(label), &SPECIAL_QUERY), encoded);
    }
    assert_eq!(charset::form_encode("1+1 ≡ 2%20‽", named("sjis"), &FORM), "1%2B1+%81%DF+2%2520%26%238253%3B");
    assert_eq!(charset::decode("%C3%A9%EF%BB%BF", named("latin1")), "Ã©ï»¿");
    assert_eq!(named(" LATIN1").name(), "windows-1252");
    assert_eq!(charset::Charset::for_label("ebcdic"), None);
}
