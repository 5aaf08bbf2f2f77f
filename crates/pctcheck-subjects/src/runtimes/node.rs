use crate::Spec;
use crate::promise::{conforms, nearest};
use crate::runtime::{Function, Harness, Runtime};

pub static RUNTIME: Runtime = Runtime {
    language: "node",
    programs: &["node"],
    install: "install Node.js (Debian: nodejs)",
    functions,
    harness: Harness::OneLiner(|call| Spec {
        node: Some(call.into()),
        setup: SETUP.into(),
        ..Spec::default()
    }),
};

const SETUP: &str = "
const querystring = require('querystring');
const through = (part, x) => { const url = new URL('https://example.test/'); url[part] = x; return url[part]; };
const grouped = (pairs) => {
  const groups = Object.create(null);
  for (const [name, value] of pairs) (groups[name] ??= []).push(value);
  return groups;
};";

#[rustfmt::skip]
fn functions() -> Vec<Function> {
    vec![
        ("encodeURIComponent", conforms("ecma/encodeURIComponent"), "encodeURIComponent(x)"),
        ("encodeURI", conforms("ecma/encodeURI"), "encodeURI(x)"),
        ("decodeURIComponent", conforms("ecma/decodeURIComponent"), "decodeURIComponent(x)"),
        ("decodeURI", conforms("ecma/decodeURI"), "decodeURI(x)"),
        ("escape", conforms("ecma/escape"), "escape(x)"),
        ("unescape", conforms("ecma/unescape"), "unescape(x)"),
        ("URL.username", conforms("whatwg/set-username"), "through('username', x)"),
        ("URL.pathname", conforms("whatwg/set-pathname"), "through('pathname', x)"),
        ("URL.search", conforms("whatwg/set-search"), "through('search', x)"),
        ("URL.hash", conforms("whatwg/set-hash"), "through('hash', x)"),
        ("URL.hostname", conforms("whatwg/host"), "through('hostname', x)"),
        ("URLSearchParams.parse", conforms("whatwg/form-parse"), "[...new URLSearchParams(x)]"),
        ("URLSearchParams.toString", conforms("whatwg/form-serialize"), "new URLSearchParams(x).toString()"),
        ("querystring.escape", nearest("ecma/encodeURIComponent"), "querystring.escape(x)"),
        ("querystring.unescape", nearest("rfc3986/decode-utf8"), "querystring.unescape(x)"),
        ("querystring.parse", nearest("whatwg/form-parse").max_pairs(1000), "querystring.parse(x)"),
        ("querystring.stringify", nearest("common/form-serialize"), "querystring.stringify(grouped(x))"),
    ]
}
