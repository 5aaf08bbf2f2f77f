//! Ruby.

use pctcheck::subject::Launch;
use pctcheck::value::Takes;
use pctcheck::{Language, Result};

use crate::builtin::{Function, Library};
use crate::promise::{conforms, nearest};
use crate::template::{fill, script};
use crate::{About, Runtime, Spec};

#[rustfmt::skip]
const RUBY: Language = Language {
    names: &["ruby"],
    mistakes: &[
        "TypeError", "RangeError", "IndexError", "KeyError", "NameError", "NoMethodError", "ZeroDivisionError",
        "SystemStackError", "NoMemoryError", "StopIteration", "LoadError",
    ],
    has_bare_mistakes: true,
    hints: &[
        ("cannot load such file", "files are looked up in ./lib and the current folder, and gems in the Gemfile if there is one"),
        ("uninitialized constant", "require its library in --setup"),
    ],
    ..Language::PLAIN
};

pub struct Ruby;

impl Runtime for Ruby {
    fn about(&self) -> &'static About {
        &About {
            key: "ruby",
            help: "A Ruby expression over `x`, with the gems of the Gemfile if there is one",
            programs: &["ruby"],
            settings: &[],
            language: Some(&RUBY),
        }
    }

    fn launch(&self, spec: &Spec, takes: Takes) -> Result<Launch> {
        // Without gems it starts sooner, and the libraries are those that came with this Ruby.
        let paths: &[_] = if spec.ignores_the_project { &["--disable-gems"] } else { &["-Ilib", "-I."] };
        let adapter = script("adapter.rb", &self.adapter(spec, takes).unwrap_or_default())?;
        Ok(spec.tool()?.with(paths).with([adapter]))
    }

    fn adapter(&self, spec: &Spec, _: Takes) -> Option<String> {
        let has_bundle = spec.nearest("Gemfile").is_some()
            || !spec.ignores_the_project && spec.variable("BUNDLE_GEMFILE").is_some();
        let setup = format!("{}{}", if has_bundle { "require \"bundler/setup\"\n" } else { "" }, spec.setup);
        let encoding = if spec.bytes { "BINARY" } else { "UTF_8" };
        let call = format!("Pctcheck.serve(Encoding::{encoding}, ->(x) {{\n  {}\n}})", spec.expression());
        Some(fill(include_str!("../../adapters/adapter.rb"), &[("SETUP", &setup), ("CALL", &call)]))
    }

    fn builtin(&self) -> &'static [Library] {
        const SETUP: &str = "require \"cgi\"\nrequire \"uri\"";
        static LIBRARIES: [Library; 1] = [Library::new(
            "ruby",
            "install Ruby (Debian: ruby)",
            |spec| spec.setup = SETUP.into(),
            functions,
        )];
        &LIBRARIES
    }
}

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
