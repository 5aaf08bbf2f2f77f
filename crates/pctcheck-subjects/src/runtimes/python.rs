//! Python.

use pctcheck::subject::{Launch, Program, build};
use pctcheck::value::Takes;
use pctcheck::{Language, Profile, Result, Value};

use crate::builtin::{Function, Library};
use crate::exports::{self, Packages};
use crate::promise::{conforms, nearest};
use crate::spec::first_installed;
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
        ("No module named", "it runs in the environment where pip installed pctcheck, or else in the python3 on PATH: install the package there, activate its virtual environment, or name its python with --interpreter"),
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
            help: "A Python expression over `x`",
            programs: PROGRAMS,
            settings: &[],
            language: Some(&PYTHON),
        }
    }

    fn usual_program(&self) -> String {
        python_of_the_wheel().unwrap_or_else(|| first_installed(PROGRAMS).into())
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

    fn as_client(&self, spec: &Spec) -> Spec {
        let setup = format!("url = __import__('os').environ['UPSTREAM']\n{}", spec.setup);
        let code = format!("(lambda it: it if hasattr(it, '__await__') else '')(\n{}\n)", spec.expression());
        // The listener has no TLS, and loading every certificate takes twenty times as long as a request.
        let no_certificates = ["SSL_CERT_FILE=".into(), "SSL_CERT_DIR=no-certificates".into()];
        let env = no_certificates.into_iter().chain(spec.env.iter().cloned()).collect();
        Spec { setup, code, env, ..spec.clone() }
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

    fn packages(&self) -> Option<&'static dyn Packages> {
        Some(&exports::python::Modules)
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

/// The Python of the environment in which a wheel has installed this program.
fn python_of_the_wheel() -> Option<String> {
    let program = std::env::current_exe().ok()?.canonicalize().ok()?;
    let (scripts, prefix) = (program.parent()?, program.parent()?.parent()?);
    // Any other copy in /usr/local/bin also has a python beside it. Only the wheel installs this file.
    prefix.join("share/pctcheck/environment").exists().then_some(())?;
    let python = which::which_in(PROGRAMS[0], std::env::join_paths([scripts, prefix]).ok(), prefix).ok()?;
    python.into_os_string().into_string().ok()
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
