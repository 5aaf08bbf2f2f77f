//! Python.

use pctcheck::subject::{Launch, Program, build};
use pctcheck::value::Takes;
use pctcheck::{Language, Profile, Result, Value};

use crate::builtin::{Function, Library};
use crate::promise::{conforms, nearest};
use crate::{About, Runtime, Spec, literals, source};

#[rustfmt::skip]
const PYTHON: Language = Language {
    names: &["python"],
    mistakes: &[
        "TypeError", "IndexError", "KeyError", "AttributeError", "NameError", "UnboundLocalError", "AssertionError",
        "ZeroDivisionError", "OverflowError", "RecursionError", "MemoryError", "SystemError", "ImportError",
        "ModuleNotFoundError", "StopIteration", "SystemExit",
    ],
    hints: &[
        ("No module named", "the python3 on PATH runs it: activate the virtual environment that has the package, or name its python with --interpreter"),
        ("has no attribute", "check the name, and import a submodule in full in --setup"),
        ("is not defined", "the input is `x`; import any other name in --setup"),
    ],
    ..Language::PLAIN
};

const PROGRAMS: &[&str] = if cfg!(windows) { &["python", "py"] } else { &["python3"] };

pub struct Python;

impl Runtime for Python {
    fn about(&self) -> &'static About {
        &About {
            key: "python",
            help: "A Python expression over `x`, run by the python3 on PATH",
            programs: PROGRAMS,
            settings: &[],
            language: Some(&PYTHON),
        }
    }

    fn launch(&self, spec: &Spec, _: Takes) -> Result<Launch> {
        let strings = if spec.bytes { "bytes" } else { "codepoints" };
        Ok(spec.tool()?.with([
            "-c",
            include_str!("../../adapters/python.py"),
            strings,
            &spec.setup,
            spec.expression(),
        ]))
    }

    fn builtin(&self) -> &'static [Library] {
        const INSTALL: &str = "install Python 3.8 or later (Debian: python3)";
        const SETUP: &str = "from urllib.parse import *";
        static LIBRARIES: [Library; 2] = [
            Library::new("python", INSTALL, |spec| spec.setup = SETUP.into(), text_functions),
            Library::new(
                "python",
                INSTALL,
                |spec| (spec.setup, spec.bytes) = (SETUP.into(), true),
                bytes_functions,
            ),
        ];
        &LIBRARIES
    }

    fn libraries(&self, spec: &Spec, _: &Profile) -> Result<Vec<String>> {
        let arguments = ["-Bc", include_str!("../source/libraries.py"), &spec.setup, spec.expression()];
        Ok(build::run(&spec.tool()?.with(arguments))?.lines().map(String::from).collect())
    }

    fn literals(&self, spec: &Spec, profile: &Profile) -> Vec<String> {
        literals::of_python(spec, profile)
    }

    fn program(&self, spec: &Spec, profile: &Profile, input: &Value) -> Option<Program> {
        Some(source::python(spec, profile, input))
    }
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
