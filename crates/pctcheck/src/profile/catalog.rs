//! Every profile. A new one is one more entry here, and a file of vectors.

use pct_codec::EncodeSet;
use pct_codec::sets::{self, ecma, rfc3986, whatwg};

use super::decoder::{Decoder, Reading, ascii_bits};
use super::encoder::{Encoder, Latitude};
use super::operation::Operation;
use super::url::Part;
use super::wire::Hop;

/// The text that a profile is taken from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Standard {
    Rfc3986,
    Rfc3987,
    Rfc5849,
    Rfc6570,
    Rfc8187,
    Rfc9110,
    Whatwg,
    Fetch,
    Ecma,
    SigV4,
    /// A property that needs no standard.
    None,
}

impl Standard {
    /// Its name and the revision that the profiles follow.
    pub fn citation(self) -> (&'static str, &'static str) {
        match self {
            Self::Rfc3986 => ("RFC 3986", "2005-01"),
            Self::Rfc3987 => ("RFC 3987", "2005-01"),
            Self::Rfc5849 => ("RFC 5849", "2010-04"),
            Self::Rfc6570 => ("RFC 6570", "2012-03"),
            Self::Rfc8187 => ("RFC 8187", "2017-09"),
            Self::Rfc9110 => ("RFC 9110", "2022-06"),
            Self::Whatwg => ("WHATWG URL", "2026-07-02"),
            Self::Fetch => ("WHATWG Fetch", "tests of 2024-03-04"),
            Self::Ecma => ("ECMA-262", "000164db"),
            Self::SigV4 => ("AWS Signature Version 4", "aws-c-auth 495329c"),
            Self::None => ("", ""),
        }
    }
}

/// One operation under one standard.
#[derive(Debug)]
pub struct Definition {
    /// The name that users give.
    pub id: &'static str,
    /// The standard that it follows.
    pub standard: Standard,
    /// The section that defines the operation.
    pub section: &'static str,
    /// One line on what it does.
    pub about: &'static str,
    pub(super) operation: Operation,
    pub(super) hop: Option<Hop>,
}

const fn encodes(set: EncodeSet, latitude: Latitude) -> Operation {
    Operation::Encode(Encoder::new(set, latitude))
}

const fn component(set: EncodeSet) -> Operation {
    encodes(set, Latitude::Rfc3986)
}

const fn exact(set: EncodeSet) -> Operation {
    encodes(set, Latitude::Exact)
}

const fn decodes(reading: Reading) -> Operation {
    Operation::Decode(Decoder::new(reading))
}

const fn setter(part: Part, set: EncodeSet) -> Operation {
    Operation::Set(part, Encoder::new(set, Latitude::Exact))
}

/// A slash separates segments, and its escape does not.
const WHOLE_PATH: Encoder =
    Encoder { pinned: ascii_bits(b"/"), ..Encoder::new(rfc3986::PATH, Latitude::Rfc3986) };

const SET_USERNAME: Encoder = Encoder { is_setter: true, ..Encoder::new(whatwg::USERINFO, Latitude::Exact) };

const SPLIT_PATH: Decoder = Decoder { grammar: rfc3986::PATH, ..Decoder::new(Reading::RfcText) };

const SORTED_QUERY: Operation = Operation::SerializeForm(Encoder {
    sorts_pairs: true,
    ..Encoder::new(sets::UNRESERVED, Latitude::Exact)
});

const ANY_FORM: Decoder = Decoder { plus_as_space: true, ..Decoder::new(Reading::RfcText) };

const DECODE_URI: Decoder = Decoder { leaves: ascii_bits(b";/?:@&=+$,#"), ..Decoder::new(Reading::Ecma) };

macro_rules! profiles {
    ($($id:literal, $standard:ident $section:literal, $operation:expr, $about:literal $(, over $hop:ident)?;)*) => {
        &[$(Definition { id: $id, standard: Standard::$standard, section: $section, about: $about, operation: $operation, hop: profiles!(@hop $($hop)?) }),*]
    };
    (@hop) => { None };
    (@hop $hop:ident) => { Some(Hop::$hop) };
}

/// Every profile, in the order of reports.
pub const PROFILES: &[Definition] = profiles! {
    "rfc3986/unreserved", Rfc3986 "§2.3", component(sets::UNRESERVED), "Escape all but letters, digits and - . _ ~";
    "rfc3986/userinfo", Rfc3986 "§3.2.1", component(rfc3986::USERINFO), "Encode the userinfo";
    "rfc3986/reg-name", Rfc3986 "§3.2.2", encodes(rfc3986::REG_NAME, Latitude::Host), "Encode a registered host name";
    "rfc3986/path-segment", Rfc3986 "§3.3", component(rfc3986::PATH_SEGMENT), "Encode one path segment";
    "rfc3986/path", Rfc3986 "§3.3", Operation::Encode(WHOLE_PATH), "Encode a whole path: / stays";
    "rfc3986/query", Rfc3986 "§3.4", component(rfc3986::QUERY), "Encode a whole query";
    "rfc3986/query-value", Rfc3986 "§2.2, §3.4", component(rfc3986::QUERY_VALUE), "Encode one name or value: & = + are data";
    "rfc3986/fragment", Rfc3986 "§3.5", component(rfc3986::FRAGMENT), "Encode a fragment";

    "whatwg/c0-control", Whatwg "§1.3", exact(whatwg::C0_CONTROL), "The C0 control percent-encode set";
    "whatwg/fragment", Whatwg "§1.3", exact(whatwg::FRAGMENT), "The fragment percent-encode set";
    "whatwg/query", Whatwg "§1.3", exact(whatwg::QUERY), "The query percent-encode set";
    "whatwg/special-query", Whatwg "§1.3", exact(whatwg::SPECIAL_QUERY), "The special-query percent-encode set; takes a charset";
    "whatwg/path", Whatwg "§1.3", exact(whatwg::PATH), "The path percent-encode set";
    "whatwg/userinfo", Whatwg "§1.3", exact(whatwg::USERINFO), "The userinfo percent-encode set";
    "whatwg/component", Whatwg "§1.3", exact(whatwg::COMPONENT), "The component percent-encode set";
    "whatwg/form-encode", Whatwg "§1.3", Operation::Encode(Encoder::form(Latitude::Exact)), "One form name or value, a space as +; takes a charset";

    "ecma/encodeURIComponent", Ecma "§19.2.6", exact(ecma::URI_COMPONENT), "JavaScript's encodeURIComponent";
    "ecma/encodeURI", Ecma "§19.2.6", exact(ecma::URI), "JavaScript's encodeURI";
    "ecma/decodeURIComponent", Ecma "§19.2.6", decodes(Reading::Ecma), "JavaScript's decodeURIComponent";
    "ecma/decodeURI", Ecma "§19.2.6", Operation::Decode(DECODE_URI), "JavaScript's decodeURI";
    "ecma/escape", Ecma "§B.2.1", Operation::Escape, "JavaScript's escape";
    "ecma/unescape", Ecma "§B.2.1", Operation::Unescape, "JavaScript's unescape";

    "oauth1/encode", Rfc5849 "§3.6", exact(sets::OAUTH1), "OAuth 1.0 parameter encoding";
    "oauth1/parameter-string", Rfc5849 "§3.4.1.3.2", SORTED_QUERY, "Pairs, encoded and then sorted, for the signature base string";
    "sigv4/encode", SigV4 "UriEncode", exact(sets::SIGV4), "AWS UriEncode";
    "sigv4/s3-key", SigV4 "UriEncode", exact(sets::SIGV4_S3_KEY), "AWS UriEncode for an S3 object key: / stays";
    "sigv4/canonical-query", SigV4 "CanonicalQueryString", SORTED_QUERY, "Pairs, encoded and then sorted, for the canonical request";
    "rfc8187/value", Rfc8187 "§3.2.1", encodes(sets::RFC8187, Latitude::Rfc8187), "The text of a header parameter such as filename*";
    "rfc6570/reserved", Rfc6570 "§3.2.1", encodes(sets::RFC6570_RESERVED, Latitude::Rfc6570), "Escape what a URI cannot hold, keep valid escapes";
    "rfc3987/to-uri", Rfc3987 "§3.1", encodes(sets::RFC6570_RESERVED.keep(b"%"), Latitude::Rfc3987), "Map an IRI to a URI";
    "common/requote", Rfc3986 "§2.1, §2.4", encodes(rfc3986::QUERY, Latitude::Requote), "Make one partly escaped component legal, with the same meaning";
    "common/non-ascii", Rfc3986 "§2.5", encodes(sets::NON_ASCII, Latitude::NonAscii), "Escape non-ASCII and leave all ASCII alone";

    "whatwg/percent-decode", Whatwg "§1.3", decodes(Reading::WhatwgBytes), "Decode to bytes; never fails";
    "whatwg/decode-utf8", Whatwg "§1.3", decodes(Reading::WhatwgText), "Decode to text, with U+FFFD for invalid UTF-8";
    "whatwg/form-decode", Whatwg "§5.1", Operation::Decode(Decoder::FORM), "Decode one form value: + is a space";
    "rfc3986/decode", Rfc3986 "§2.1", decodes(Reading::RfcBytes), "Decode to bytes";
    "rfc3986/decode-utf8", Rfc3986 "§2.1, §2.5", decodes(Reading::RfcText), "Decode to text";
    "rfc3987/to-iri", Rfc3987 "§3.2", decodes(Reading::ToIri), "Convert a URI to an IRI";
    "rfc8187/decode", Rfc8187 "§3.2.1", Operation::ExtValue { is_latin1: false }, "charset'language'value to its text";
    "whatwg/data-url", Fetch "data: URL processor", Operation::DataUrl { is_base64: false }, "What follows data: to the bytes of the body";

    "whatwg/form-parse", Whatwg "§5.1", Operation::ParseForm(Decoder::FORM), "Text to pairs";
    "whatwg/form-serialize", Whatwg "§5.2", Operation::SerializeForm(Encoder::form(Latitude::Exact)), "Pairs to text";
    "rfc3986/path-split", Rfc3986 "§2.4, §3.3", Operation::SplitPath(SPLIT_PATH), "A path to its decoded segments";

    "common/form-encode", Rfc3986 "§3.4", Operation::Encode(Encoder::form(Latitude::AnyForm)), "One name or value as any legal query text that form-parses back";
    "common/form-serialize", Rfc3986 "§3.4", Operation::SerializeForm(Encoder::form(Latitude::AnyForm)), "Pairs as any legal query text that form-parses back";
    "common/form-decode", Rfc3986 "§2.1", Operation::Decode(ANY_FORM), "Decode one form value, and reject, keep or replace bad input";
    "common/form-parse", Rfc3986 "§2.1", Operation::ParseForm(ANY_FORM), "Text to pairs, and reject, keep or replace bad input";

    "rfc3986/normalize", Rfc3986 "§6.2.2", decodes(Reading::Normalize), "Upper-case the hex and decode unreserved escapes";

    "whatwg/set-username", Whatwg "§6.1", Operation::Encode(SET_USERNAME), "Set username on https://example.test/ and read it back";
    "whatwg/set-pathname", Whatwg "§6.1", setter(Part::Pathname, whatwg::PATH), "Set pathname and read it back";
    "whatwg/set-search", Whatwg "§6.1", setter(Part::Search, whatwg::SPECIAL_QUERY), "Set search and read it back";
    "whatwg/set-hash", Whatwg "§6.1", setter(Part::Hash, whatwg::FRAGMENT), "Set hash and read it back";
    "whatwg/host", Whatwg "§3.5", Operation::SetHost, "Set hostname and read it back; an unchanged host is a rejection";

    "http/path-param", Rfc3986 "§2.4, §3.3", decodes(Reading::RfcText), "A server answers with the path segment that its handler got", over PathParam;
    "http/query-param", Whatwg "§5.1", Operation::Decode(ANY_FORM), "A server answers with the query value that its handler got", over QueryParam;
    "http/form-field", Whatwg "§5.1", Operation::Decode(ANY_FORM), "A server answers a POST with the form field v", over FormField;
    "http/static-file", Rfc3986 "§2.4, §3.3", decodes(Reading::RfcText), "A server finds each file of a folder by its escaped name", over StaticFile;
    "http/proxy", Rfc9110 "§7.7", encodes(rfc3986::QUERY, Latitude::Requote), "A proxy forwards a target with its meaning unchanged", over Proxy;
    "http/client-url", Rfc9110 "§4.2.3", encodes(rfc3986::QUERY, Latitude::Requote), "A client requests a URL with its meaning unchanged", over ClientUrl;
    "http/client-param", Whatwg "§5.2", Operation::Encode(Encoder::form(Latitude::AnyForm)), "A client sends a value as the query parameter v", over ClientParam;

    "property/round-trip", None "", Operation::RoundTrip, "The expression encodes and decodes, and must return x";
    "property/idempotent", None "", Operation::Idempotent, "Applying it twice gives what applying it once does";
    "property/no-crash", None "", Operation::NoCrash, "Any answer or rejection, but no fault";
};
