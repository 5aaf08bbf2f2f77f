use pctcheck::subject::Spec;

use crate::promise::{conforms, nearest};
use crate::runtime::{Function, Harness, Runtime};

pub static RUNTIME: Runtime = Runtime {
    language: "python",
    programs: &["python3"],
    install: "install Python 3 (Debian: python3)",
    functions,
    harness: Harness::OneLiner(|call| Spec {
        python: Some(call.into()),
        setup: "from urllib.parse import *".into(),
        ..Spec::default()
    }),
};

// urllib.parse cites RFC 3986 and disclaims the WHATWG standard.
#[rustfmt::skip]
fn functions() -> Vec<Function> {
    vec![
        ("quote", conforms("rfc3986/unreserved").keeps("/"), "quote(x)"),
        ("quote_plus", nearest("whatwg/form-encode"), "quote_plus(x)"),
        ("unquote", conforms("rfc3986/decode-utf8"), "unquote(x)"),
        ("unquote_plus", nearest("whatwg/form-decode"), "unquote_plus(x)"),
        ("unquote_to_bytes", conforms("rfc3986/decode"), "unquote_to_bytes(x)"),
        ("urlencode", nearest("whatwg/form-serialize"), "urlencode(x)"),
        ("parse_qsl", nearest("whatwg/form-parse"), "parse_qsl(x)"),
        ("parse_qsl-keep-blank", nearest("whatwg/form-parse"), "parse_qsl(x, keep_blank_values=True)"),
        ("parse_qsl-bytes", nearest("whatwg/form-parse"), "parse_qsl(x.encode(), keep_blank_values=True)"),
    ]
}
