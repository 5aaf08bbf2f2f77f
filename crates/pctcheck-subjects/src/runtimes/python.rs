use crate::Spec;
use crate::promise::{conforms, nearest};
use crate::runtime::{Function, Harness, Runtime};

pub static TEXT: Runtime = runtime(text_functions, spec);
pub static BYTES: Runtime = runtime(bytes_functions, |call| Spec { bytes: true, ..spec(call) });

const fn runtime(functions: fn() -> Vec<Function>, spec: fn(&str) -> Spec) -> Runtime {
    Runtime {
        language: "python",
        programs: &["python3"],
        install: "install Python 3.8 or later (Debian: python3)",
        functions,
        harness: Harness::OneLiner(spec),
    }
}

fn spec(call: &str) -> Spec {
    Spec { python: Some(call.into()), setup: "from urllib.parse import *".into(), ..Spec::default() }
}

// urllib.parse cites RFC 3986 and disclaims the WHATWG standard.
#[rustfmt::skip]
fn text_functions() -> Vec<Function> {
    vec![
        ("quote", conforms("rfc3986/unreserved").keeps("/"), "quote(x)"),
        ("quote_plus", conforms("common/form-encode"), "quote_plus(x)"),
        ("unquote", conforms("rfc3986/decode-utf8"), "unquote(x)"),
        ("unquote_plus", nearest("whatwg/form-decode"), "unquote_plus(x)"),
        ("unquote_to_bytes", conforms("rfc3986/decode"), "unquote_to_bytes(x)"),
        ("urlencode", conforms("common/form-serialize"), "urlencode(x)"),
        ("parse_qsl", nearest("whatwg/form-parse"), "parse_qsl(x)"),
        ("parse_qsl-keep-blank", nearest("whatwg/form-parse"), "parse_qsl(x, keep_blank_values=True)"),
    ]
}

fn bytes_functions() -> Vec<Function> {
    vec![("parse_qsl-bytes", nearest("whatwg/form-parse"), "parse_qsl(x, keep_blank_values=True)")]
}
