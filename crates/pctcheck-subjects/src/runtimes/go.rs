use pctcheck::subject::Launch;

use crate::promise::{conforms, nearest};
use crate::runtime::{Adapter, Compiler, Function, Harness, Runtime, with_env};

pub static RUNTIME: Runtime = Runtime {
    language: "go",
    programs: &["go"],
    install: "install Go 1.19 or later (Debian: golang-go)",
    functions,
    harness: Harness::Adapter(&Adapter {
        files: &[("adapter.go", include_str!("../../adapters/adapter.go"))],
        entry: |name, call| {
            format!("{name:?}: func(x string, pairs url.Values) (any, error) {{ return {call} }},")
        },
        compiler: Some(&COMPILER),
        launch: |folder| Launch::new([folder.join("adapter")]),
    }),
};

static COMPILER: Compiler =
    Compiler::new(|| vec![go(&["version"])], |_| Ok(go(&["build", "-o", "adapter", "adapter.go"])));

/// Keeps a project's module, and settings for another target, from choosing or fetching a toolchain.
fn go(arguments: &[&str]) -> Launch {
    let variables = [
        ("GOENV", "off"),
        ("GOTOOLCHAIN", "local"),
        ("GO111MODULE", "off"),
        ("GOFLAGS", ""),
        ("GOOS", ""),
        ("GOARCH", ""),
    ];
    with_env(Launch::new(["go"].iter().chain(arguments)), &variables)
}

// net/url follows RFC 3986. It documents that its form decoders reject a malformed escape, and ParseQuery a `;`.
#[rustfmt::skip]
fn functions() -> Vec<Function> {
    vec![
        ("PathEscape", conforms("rfc3986/path-segment"), "url.PathEscape(x), nil"),
        ("PathUnescape", conforms("rfc3986/decode"), "url.PathUnescape(x)"),
        ("QueryEscape", conforms("common/form-encode"), "url.QueryEscape(x), nil"),
        ("QueryUnescape", nearest("whatwg/form-decode"), "url.QueryUnescape(x)"),
        ("ParseQuery", nearest("whatwg/form-parse"), "url.ParseQuery(x)"),
        ("Values.Encode", conforms("common/form-serialize"), "pairs.Encode(), nil"),
    ]
}
