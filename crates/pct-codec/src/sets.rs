//! The encode sets of the standards, each built the way its standard words it.

use crate::EncodeSet;

const ALPHANUMERIC: EncodeSet =
    EncodeSet::EVERYTHING.keep_range(b'A', b'Z').keep_range(b'a', b'z').keep_range(b'0', b'9');
const GEN_DELIMS: &[u8] = b":/?#[]@";
const SUB_DELIMS: &[u8] = b"!$&'()*+,;=";

/// Keeps only the unreserved characters of [RFC 3986 §2.3](https://www.rfc-editor.org/rfc/rfc3986#section-2.3).
/// Its output is safe beside every delimiter, so choose it when in doubt.
pub const UNRESERVED: EncodeSet = ALPHANUMERIC.keep(b"-._~");

/// Keeps all of ASCII, controls and `%` included.
pub const NON_ASCII: EncodeSet = EncodeSet::EVERYTHING.keep_range(0x00, 0x7F);

/// OAuth 1.0 signatures, [RFC 5849 §3.6](https://www.rfc-editor.org/rfc/rfc5849#section-3.6).
pub const OAUTH1: EncodeSet = UNRESERVED;

/// `UriEncode` of AWS Signature Version 4.
pub const SIGV4: EncodeSet = UNRESERVED;

/// `UriEncode` of AWS Signature Version 4 for an S3 object key, where `/` stays raw.
pub const SIGV4_S3_KEY: EncodeSet = SIGV4.keep(b"/");

/// Values of HTTP header parameters such as `filename*`: keeps the `attr-char` of
/// [RFC 8187 §3.2.1](https://www.rfc-editor.org/rfc/rfc8187#section-3.2.1).
pub const RFC8187: EncodeSet = ALPHANUMERIC.keep(b"!#$&+-.^_`|~");

/// Reserved expansion of URI Templates, [RFC 6570 §3.2.3](https://www.rfc-editor.org/rfc/rfc6570#section-3.2.3).
/// It escapes `%`: use it with [`encode_keeping_escapes`](crate::encode_keeping_escapes), as the RFC asks.
pub const RFC6570_RESERVED: EncodeSet = UNRESERVED.keep(GEN_DELIMS).keep(SUB_DELIMS);

/// The components of [RFC 3986](https://www.rfc-editor.org/rfc/rfc3986#section-3). Each set escapes
/// only what the component's grammar cannot hold as data, which always includes `%`.
pub mod rfc3986 {
    use super::{EncodeSet, SUB_DELIMS, UNRESERVED};

    /// A registered host name, §3.2.2.
    pub const REG_NAME: EncodeSet = UNRESERVED.keep(SUB_DELIMS);
    /// The whole userinfo, §3.2.1. `:` stays raw.
    pub const USERINFO: EncodeSet = REG_NAME.keep(b":");
    /// One path segment (`pchar`), §3.3.
    pub const PATH_SEGMENT: EncodeSet = REG_NAME.keep(b":@");
    /// A whole path, §3.3.
    pub const PATH: EncodeSet = PATH_SEGMENT.keep(b"/");
    /// A whole query, §3.4.
    pub const QUERY: EncodeSet = PATH_SEGMENT.keep(b"/?");
    /// One name or value in a query, where `&`, `=` and `+` would be read as structure (§2.2).
    pub const QUERY_VALUE: EncodeSet = QUERY.escape(b"&=+");
    /// A fragment, §3.5.
    pub const FRAGMENT: EncodeSet = PATH_SEGMENT.keep(b"/?");
}

/// The percent-encode sets of the [URL Standard §1.3](https://url.spec.whatwg.org/#percent-encoded-bytes).
/// Only [`COMPONENT`](whatwg::COMPONENT) and [`FORM`](whatwg::FORM) escape `%`, so only they round-trip.
pub mod whatwg {
    use super::EncodeSet;

    /// The C0 control percent-encode set: opaque hosts and opaque paths.
    pub const C0_CONTROL: EncodeSet = EncodeSet::EVERYTHING.keep_range(b' ', b'~');
    /// The fragment percent-encode set.
    pub const FRAGMENT: EncodeSet = C0_CONTROL.escape(b" \"<>`");
    /// The query percent-encode set: queries of schemes that are not special.
    pub const QUERY: EncodeSet = C0_CONTROL.escape(b" \"#<>");
    /// The special-query percent-encode set: queries of http, https, ws, wss, ftp and file.
    pub const SPECIAL_QUERY: EncodeSet = QUERY.escape(b"'");
    /// The path percent-encode set, which has held `^` since 2025-03-05.
    pub const PATH: EncodeSet = QUERY.escape(b"?^`{}");
    /// The userinfo percent-encode set: a username or a password.
    pub const USERINFO: EncodeSet = PATH.escape(b"/:;=@[\\]|");
    /// The component percent-encode set.
    pub const COMPONENT: EncodeSet = USERINFO.escape(b"$%&+,");
    /// The application/x-www-form-urlencoded percent-encode set. [`form`](crate::form) writes its space as `+`.
    pub const FORM: EncodeSet = COMPONENT.escape(b"!'()~");
}

/// The sets of JavaScript's global functions, from [ECMA-262](https://tc39.es/ecma262/#sec-uri-handling-functions).
pub mod ecma {
    use super::{ALPHANUMERIC, EncodeSet};

    /// `encodeURIComponent`.
    pub const URI_COMPONENT: EncodeSet = ALPHANUMERIC.keep(b"-_.!~*'()");
    /// `encodeURI`, which escapes `%`, `[` and `]`.
    pub const URI: EncodeSet = URI_COMPONENT.keep(b";/?:@&=+$,#");
    /// The ASCII that `escape` keeps. [`ecma::escape`](crate::ecma::escape) is the whole function.
    pub const ESCAPE: EncodeSet = ALPHANUMERIC.keep(b"@*_+-./");
}
