//! Each set against a listing of what its standard leaves raw.

use pct_codec::{EncodeSet, sets, sets::*};

#[test]
fn each_set_keeps_alphanumerics_and_exactly_these() {
    let listings = [
        (UNRESERVED, "-._~"),
        (OAUTH1, "-._~"),
        (SIGV4, "-._~"),
        (SIGV4_S3_KEY, "-./_~"),
        (RFC8187, "!#$&+-.^_`|~"),
        (RFC6570_RESERVED, "!#$&'()*+,-./:;=?@[]_~"),
        (rfc3986::USERINFO, "!$&'()*+,-.:;=_~"),
        (rfc3986::REG_NAME, "!$&'()*+,-.;=_~"),
        (rfc3986::PATH_SEGMENT, "!$&'()*+,-.:;=@_~"),
        (rfc3986::PATH, "!$&'()*+,-./:;=@_~"),
        (rfc3986::QUERY, "!$&'()*+,-./:;=?@_~"),
        (rfc3986::QUERY_VALUE, "!$'()*,-./:;?@_~"),
        (rfc3986::FRAGMENT, "!$&'()*+,-./:;=?@_~"),
        (whatwg::C0_CONTROL, r##" !"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"##),
        (whatwg::FRAGMENT, r"!#$%&'()*+,-./:;=?@[\]^_{|}~"),
        (whatwg::QUERY, r"!$%&'()*+,-./:;=?@[\]^_`{|}~"),
        (whatwg::SPECIAL_QUERY, r"!$%&()*+,-./:;=?@[\]^_`{|}~"),
        (whatwg::PATH, r"!$%&'()*+,-./:;=@[\]_|~"),
        (whatwg::USERINFO, "!$%&'()*+,-._~"),
        (whatwg::COMPONENT, "!'()*-._~"),
        (whatwg::FORM, "*-._"),
        (ecma::URI_COMPONENT, "!'()*-._~"),
        (ecma::URI, "!#$&'()*+,-./:;=?@_~"),
        (ecma::ESCAPE, "*+-./@_"),
    ];
    for (set, raw) in listings {
        for byte in 0..=u8::MAX {
            let is_raw = byte.is_ascii_alphanumeric() || raw.as_bytes().contains(&byte);
            assert_eq!(set.escapes(byte), !is_raw, "{byte:#04X} in the set that keeps {raw}");
        }
    }
}

#[test]
fn non_ascii_is_in_every_set() {
    let set = sets::NON_ASCII.keep(b"\x80\xFF");
    assert!((0..=u8::MAX).all(|byte| set.escapes(byte) != byte.is_ascii()));
}

#[test]
fn sets_combine_at_compile_time() {
    const BOTH: EncodeSet = whatwg::FRAGMENT.union(&whatwg::QUERY);
    assert_eq!(BOTH, whatwg::QUERY.escape(b"`"));
    assert_eq!(NON_ASCII.union(&whatwg::C0_CONTROL), whatwg::C0_CONTROL);
    assert_eq!(UNRESERVED.keep(b"//").escape(b"//"), UNRESERVED);
}

#[test]
fn debug_lists_what_stays_raw() {
    let set = UNRESERVED.escape(&(b'1'..=b'y').collect::<Vec<_>>());
    assert_eq!(format!("{set:?}"), r#"EncodeSet { keeps: "-.0z~" }"#);
}
