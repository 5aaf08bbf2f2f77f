//! Third-party crates, called in this process. A new subject is one more line here.

use std::sync::LazyLock;

use aws_smithy_http::label::EncodingStrategy;
use aws_smithy_http::{label, query};
use fluent_uri::pct_enc::encoder::{self, IQuery};
use fluent_uri::pct_enc::{EStr, EString, Encoder};
use iri_string::percent_encode::PercentEncodedForUri as ForUri;
use iri_string::percent_encode::decode::decode_whatwg_bytes;
use pct_str::{PctStr, PctString, UriReserved};
use pctcheck::{Subject, answer};
use percent_encoding::{CONTROLS, NON_ALPHANUMERIC, percent_decode, percent_encode};
use url::{Url, quirks};

use crate::promise::{conforms, nearest};

/// The URL that the setter profiles start from.
const BASE: &str = "https://example.test/";

/// Each line is a crate's name and a function's, a promise, a constructor of [`Subject`] and the call.
macro_rules! subjects {
    ($($name:literal, $promise:expr, $takes:ident |$x:ident| $call:expr;)*) => {
        vec![$($promise.subject(|profile| Subject::$takes($name, profile, |$x| answer!($call)))),*]
    };
}

pub fn subjects() -> impl Iterator<Item = Subject> {
    let subjects = subjects! {
        "percent-encoding/CONTROLS", conforms("whatwg/c0-control"), bytes |x| percent_encode(x, CONTROLS);
        "percent-encoding/NON_ALPHANUMERIC", conforms("rfc3986/unreserved").escapes("-._~"), bytes |x| percent_encode(x, NON_ALPHANUMERIC);
        "percent-encoding/percent_decode", conforms("whatwg/percent-decode"), bytes |x| percent_decode(x);
        "percent-encoding/decode_utf8", conforms("rfc3986/decode-utf8"), bytes |x| percent_decode(x).decode_utf8();
        "percent-encoding/decode_utf8_lossy", conforms("whatwg/decode-utf8"), bytes |x| percent_decode(x).decode_utf8_lossy();

        "form_urlencoded/byte_serialize", conforms("whatwg/form-encode"), bytes |x| String::from_iter(form_urlencoded::byte_serialize(x));
        "form_urlencoded/parse", conforms("whatwg/form-parse"), bytes |x| form_urlencoded::parse(x);
        "form_urlencoded/Serializer", conforms("whatwg/form-serialize"), pairs |x| form_urlencoded::Serializer::new(String::new()).extend_pairs(x).finish();

        // `quirks` is the part of the crate that claims the standard's API.
        "url/set_username", conforms("whatwg/set-username"), text |x| through_url(x, quirks::set_username, quirks::username);
        "url/set_pathname", conforms("whatwg/set-pathname"), text |x| through_url(x, quirks::set_pathname, quirks::pathname);
        "url/set_search", conforms("whatwg/set-search"), text |x| through_url(x, quirks::set_search, quirks::search);
        "url/set_hash", conforms("whatwg/set-hash"), text |x| through_url(x, quirks::set_hash, quirks::hash);
        "url/set_hostname", conforms("whatwg/host"), text |x| through_url(x, quirks::set_hostname, quirks::hostname);

        "urlencoding/encode", conforms("rfc3986/unreserved"), text |x| urlencoding::encode(x);
        "urlencoding/encode_binary", conforms("rfc3986/unreserved"), bytes |x| urlencoding::encode_binary(x);
        "urlencoding/decode", nearest("rfc3986/decode-utf8"), text |x| urlencoding::decode(x);
        "urlencoding/decode_binary", nearest("rfc3986/decode"), bytes |x| urlencoding::decode_binary(x);

        "url-escape/encode_fragment", conforms("whatwg/fragment"), text |x| url_escape::encode_fragment(x);
        "url-escape/encode_query", conforms("whatwg/query"), text |x| url_escape::encode_query(x);
        "url-escape/encode_special_query", conforms("whatwg/special-query"), text |x| url_escape::encode_special_query(x);
        "url-escape/encode_path", conforms("whatwg/path"), text |x| url_escape::encode_path(x);
        "url-escape/encode_userinfo", conforms("whatwg/userinfo"), text |x| url_escape::encode_userinfo(x);
        "url-escape/encode_component", conforms("whatwg/component"), text |x| url_escape::encode_component(x);
        "url-escape/encode_www_form_urlencoded", conforms("whatwg/form-encode"), text |x| url_escape::encode_www_form_urlencoded(x);
        "url-escape/decode", nearest("whatwg/decode-utf8"), text |x| url_escape::decode(x);
        "url-escape/decode_www_form_urlencoded", conforms("whatwg/form-decode"), text |x| url_escape::decode_www_form_urlencoded(x);

        "fluent-uri/Data", conforms("rfc3986/unreserved"), text |x| fluent_encode::<encoder::Data>(x);
        "fluent-uri/Userinfo", conforms("rfc3986/userinfo"), text |x| fluent_encode::<encoder::Userinfo>(x);
        "fluent-uri/RegName", conforms("rfc3986/reg-name"), text |x| fluent_encode::<encoder::RegName>(x);
        "fluent-uri/Path", conforms("rfc3986/path"), text |x| fluent_encode::<encoder::Path>(x);
        "fluent-uri/Query", conforms("rfc3986/query"), text |x| fluent_encode::<encoder::Query>(x);
        "fluent-uri/Fragment", conforms("rfc3986/fragment"), text |x| fluent_encode::<encoder::Fragment>(x);
        "fluent-uri/decode", conforms("rfc3986/decode"), text |x| EStr::<IQuery>::new(x).map(|text| text.decode().to_bytes());

        "iri-string/unreserve", conforms("rfc3986/unreserved"), text |x| ForUri::unreserve(x);
        "iri-string/from_password", conforms("rfc3986/userinfo"), text |x| ForUri::from_password(x);
        "iri-string/from_reg_name", conforms("rfc3986/reg-name"), text |x| ForUri::from_reg_name(x);
        "iri-string/from_path_segment", conforms("rfc3986/path-segment"), text |x| ForUri::from_path_segment(x);
        "iri-string/from_path", conforms("rfc3986/path"), text |x| ForUri::from_path(x);
        "iri-string/from_query", conforms("rfc3986/query"), text |x| ForUri::from_query(x);
        "iri-string/from_fragment", conforms("rfc3986/fragment"), text |x| ForUri::from_fragment(x);
        "iri-string/decode_whatwg_bytes", conforms("whatwg/percent-decode"), bytes |x| decode_whatwg_bytes(x).into_bytes();

        "pct-str/Any", conforms("rfc3986/unreserved"), text |x| pct_str_encode(x, UriReserved::Any);
        "pct-str/Path", conforms("rfc3986/path-segment"), text |x| pct_str_encode(x, UriReserved::Path);
        "pct-str/Query", conforms("rfc3986/query"), text |x| pct_str_encode(x, UriReserved::Query);
        "pct-str/Fragment", conforms("rfc3986/fragment"), text |x| pct_str_encode(x, UriReserved::Fragment);
        "pct-str/decode", conforms("rfc3986/decode-utf8"), text |x| PctStr::new(x).map(PctStr::decode);

        "serde_urlencoded/from_bytes", conforms("whatwg/form-parse"), bytes |x| serde_urlencoded::from_bytes::<Vec<(String, String)>>(x);
        "serde_urlencoded/to_string", conforms("whatwg/form-serialize"), pairs |x| serde_urlencoded::to_string(x);

        // Smithy's httpLabel and httpQuery escape all but RFC 3986's unreserved characters, and a greedy label keeps `/`.
        "aws-smithy-http/label", conforms("rfc3986/unreserved"), text |x| label::fmt_string(x, EncodingStrategy::Default);
        "aws-smithy-http/greedy-label", conforms("rfc3986/unreserved").keeps("/"), text |x| label::fmt_string(x, EncodingStrategy::Greedy);
        "aws-smithy-http/query", conforms("rfc3986/unreserved"), text |x| query::fmt_string(x);
    };
    subjects.into_iter().chain(ada_subjects()).map(|mut subject| {
        subject.version = pinned_version(subject.name.split('/').next().unwrap_or_default()).into();
        subject
    })
}

#[cfg(feature = "ada")]
fn ada_subjects() -> Vec<Subject> {
    use ada_url::{Url, UrlSearchParams};

    fn through<R>(x: &str, set: fn(&mut Url, Option<&str>) -> R, get: fn(&Url) -> &str) -> String {
        let mut url = Url::parse(BASE, None).expect("the base is a URL");
        set(&mut url, Some(x));
        get(&url).into()
    }

    // As bytes, because the crate does not check that what it calls a `str` is UTF-8.
    fn entries(params: UrlSearchParams) -> Vec<(Vec<u8>, Vec<u8>)> {
        params.entries().map(|(name, value)| (name.into(), value.into())).collect()
    }

    subjects! {
        "ada-url/set_username", conforms("whatwg/set-username"), text |x| through(x, Url::set_username, Url::username);
        "ada-url/set_pathname", conforms("whatwg/set-pathname"), text |x| through(x, Url::set_pathname, Url::pathname);
        "ada-url/set_search", conforms("whatwg/set-search"), text |x| through(x, Url::set_search, Url::search);
        "ada-url/set_hash", conforms("whatwg/set-hash"), text |x| through(x, Url::set_hash, Url::hash);
        "ada-url/set_hostname", conforms("whatwg/host"), text |x| through(x, Url::set_hostname, Url::hostname);
        "ada-url/UrlSearchParams.parse", conforms("whatwg/form-parse"), text |x| UrlSearchParams::parse(x).map(entries);
        "ada-url/UrlSearchParams.to_string", conforms("whatwg/form-serialize"), pairs |x| UrlSearchParams::from_iter(x.iter().copied());
    }
}

#[cfg(not(feature = "ada"))]
fn ada_subjects() -> Vec<Subject> {
    Vec::new()
}

/// The version that this crate's manifest pins, in the checkout's layout or in the one that `cargo package` writes.
fn pinned_version(name: &str) -> &'static str {
    static MANIFEST: LazyLock<toml::Table> =
        LazyLock::new(|| include_str!("../Cargo.toml").parse().expect("cargo has read it"));
    let dependency = &MANIFEST["dependencies"][name];
    let requirement = dependency.get("version").unwrap_or(dependency).as_str();
    requirement.and_then(|text| text.strip_prefix('=')).expect("a subject's crate has an exact requirement")
}

/// A setter's result is ignored: a refusal shows as an unchanged part, as in a browser.
fn through_url<R>(x: &str, set: fn(&mut Url, &str) -> R, get: fn(&Url) -> &str) -> String {
    static PARSED: LazyLock<Url> = LazyLock::new(|| Url::parse(BASE).expect("the base is a URL"));
    let mut url = PARSED.clone();
    set(&mut url, x);
    get(&url).into()
}

fn fluent_encode<E: Encoder>(x: &str) -> String {
    let mut encoded = EString::<E>::new();
    encoded.encode_str::<E>(x);
    encoded.into_string()
}

fn pct_str_encode(x: &str, reserved: UriReserved) -> String {
    PctString::encode(x.chars(), reserved).into_string()
}
