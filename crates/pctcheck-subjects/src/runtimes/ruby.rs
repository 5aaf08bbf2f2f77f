use crate::promise::{conforms, nearest};
use crate::runtime::{Adapter, Function, Harness, Runtime, with_path};

pub static RUNTIME: Runtime = Runtime {
    language: "ruby",
    programs: &["ruby"],
    install: "install Ruby (Debian: ruby)",
    functions,
    harness: Harness::Adapter(&Adapter {
        files: &[("adapter.rb", include_str!("../../adapters/adapter.rb"))],
        entry: |name, call| format!("{name:?} => ->(x) {{ {call} }},"),
        compiler: None,
        // Without gems it starts sooner, and the libraries are those that came with this Ruby.
        launch: |folder| with_path(&["ruby", "--disable-gems"], &folder.join("adapter.rb")),
    }),
};

#[rustfmt::skip]
fn functions() -> Vec<Function> {
    vec![
        ("URI.encode_www_form_component", conforms("whatwg/form-encode"), "URI.encode_www_form_component(x)"),
        ("URI.decode_www_form_component", nearest("whatwg/form-decode"), "URI.decode_www_form_component(x)"),
        ("URI.encode_www_form", conforms("whatwg/form-serialize"), "URI.encode_www_form(x)"),
        ("URI.decode_www_form", nearest("whatwg/form-parse"), "URI.decode_www_form(x)"),
        ("CGI.escape", conforms("common/form-encode"), "CGI.escape(x)"),
        ("CGI.unescape", conforms("common/form-decode"), "CGI.unescape(x)"),
        ("CGI.escapeURIComponent", conforms("rfc3986/unreserved"), "CGI.escapeURIComponent(x)"),
        ("CGI.unescapeURIComponent", conforms("rfc3986/decode"), "CGI.unescapeURIComponent(x)"),
    ]
}
