//! Go. A mistake in it panics, so an error that a function returns is always meant.

use std::env::consts::EXE_SUFFIX;

use pctcheck::subject::build::{self, Workshop};
use pctcheck::subject::{Channel, Launch};
use pctcheck::value::Takes;
use pctcheck::{Language, Result, files};

use crate::builtin::{Function, Library};
use crate::promise::{conforms, nearest};
use crate::template::fill;
use crate::{About, Runtime, Spec};

#[rustfmt::skip]
const GO: Language = Language {
    names: &["go"],
    hints: &[
        ("is a program, not an importable package", "for package main, build what `pctcheck adapter go` prints with its files, and use --exec"),
        ("undefined: ", "the input is `x`; import any package in --setup, as in 'import \"net/url\"'"),
    ],
    ..Language::PLAIN
};

pub struct Go;

impl Runtime for Go {
    fn about(&self) -> &'static About {
        &About {
            key: "go",
            help: "A Go expression over `x`, built in the current module; it may give a value and an error",
            programs: &["go"],
            settings: &[],
            language: Some(&GO),
        }
    }

    /// It is built every time. Go's own cache goes by the contents of files, so that is quick and never stale.
    fn launch(&self, spec: &Spec, takes: Takes) -> Result<Launch> {
        // The binary must run here, whatever target the environment names.
        let go = spec.tool()?.with_defaults(&[("GOOS", ""), ("GOARCH", "")]);
        let (module, source) = (spec.nearest("go.mod"), self.adapter(spec, takes).unwrap_or_default());
        let folder = spec.absolute_folder()?;
        let key = format!("{:?}{:?}{:?}", go.command, go.env, module.as_ref().map(|_| &folder));
        let workshop = Workshop::open("go", &key, &[("adapter.go", &source)])?;
        let binary = workshop.path.join(format!("adapter{EXE_SUFFIX}"));
        let build = |go: Launch| go.with(["build", "-buildvcs=false", "-o"]).with([&binary]);
        if module.is_some() {
            // As a package of that module, it can import internal ones. No file is written there.
            let (overlay, place) =
                (workshop.path.join("overlay.json"), folder.canonicalize().unwrap_or(folder));
            let main = place.join("pctcheck_adapter/main.go").to_string_lossy().into_owned();
            let replaced = serde_json::json!({"Replace": {main: workshop.path.join("adapter.go")}});
            files::write_atomically(&overlay, replaced.to_string())?;
            let go = Launch { folder: Some(place.clone()), ..go }
                .with_defaults(&[("PWD", &place.to_string_lossy())]);
            build::run(&build(go).with(["-overlay"]).with([overlay]).with(["./pctcheck_adapter"]))?;
        } else {
            let own = [("GO111MODULE", "on"), ("GOFLAGS", ""), ("GOWORK", "off"), ("GOTOOLCHAIN", "local")];
            let go = Launch { folder: Some(workshop.path.clone()), ..go.with_defaults(&own) };
            // The version in go.mod picks the standard library's defaults, so it is the toolchain's own.
            _ = std::fs::remove_file(workshop.path.join("go.mod"));
            build::run(&go.clone().with(["mod", "init", "adapter"]))?;
            build::run(&build(go))?;
        }
        Ok(Launch { channel: Channel::Private, ..spec.built(binary)? })
    }

    fn adapter(&self, spec: &Spec, takes: Takes) -> Option<String> {
        let x = match (takes, spec.bytes) {
            (Takes::Pairs, _) => "request.pairs()",
            (Takes::Text, true) => "[]byte(request.text())",
            (Takes::Text, false) => "request.text()",
        };
        let call = format!("\tx := {x}\n\t_ = x\n\treturn pctcheckResults({})", spec.expression());
        Some(fill(include_str!("../../adapters/adapter.go"), &[("SETUP", &spec.setup), ("CALL", &call)]))
    }

    fn builtin(&self) -> &'static [Library] {
        const SETUP: &str = "import \"net/url\"\n\nvar _ url.Values";
        static LIBRARIES: [Library; 1] = [Library::new(
            "go",
            "install Go 1.19 or later (Debian: golang-go)",
            |spec| spec.setup = SETUP.into(),
            functions,
        )];
        &LIBRARIES
    }
}

// net/url follows RFC 3986. It documents that its form decoders reject a malformed escape, and ParseQuery a `;`.
#[rustfmt::skip]
fn functions() -> Vec<Function> {
    vec![
        ("PathEscape", conforms("rfc3986/path-segment"), "url.PathEscape(x)"),
        ("PathUnescape", conforms("rfc3986/decode"), "url.PathUnescape(x)"),
        ("QueryEscape", conforms("common/form-encode"), "url.QueryEscape(x)"),
        ("QueryUnescape", nearest("whatwg/form-decode"), "url.QueryUnescape(x)"),
        ("ParseQuery", nearest("whatwg/form-parse"), "url.ParseQuery(x)"),
        ("Values.Encode", conforms("common/form-serialize"), "x.Values().Encode()"),
    ]
}
