//! C.

use std::fs;

use pctcheck::files::io_error;
use pctcheck::profile::Role;
use pctcheck::subject::Launch;
use pctcheck::subject::build::{self, Workshop};
use pctcheck::value::Takes;
use pctcheck::{Contract, Language, Result, Subject};

use crate::builtin::{Function, Library};
use crate::promise::{conforms, nearest};
use crate::template::fill;
use crate::{About, Runtime, Setting, Spec, spec};

#[rustfmt::skip]
const LANGUAGE: Language = Language {
    names: &["c"],
    hints: &[
        ("implicit declaration", "include its header in --setup"),
        ("undefined reference", "give its source or its library with --cflags, or its package with --pkg-config"),
    ],
    ..Language::PLAIN
};

/// Without these, a pointer from a function that was not declared is cut to an int.
const STRICT: [&str; 2] = ["-Werror=implicit-function-declaration", "-Werror=int-conversion"];

pub struct C;

impl Runtime for C {
    fn about(&self) -> &'static About {
        &About {
            key: "c",
            help: "A C expression over `x`, a char * of `size` bytes; it may set `*length`",
            programs: &["cc", "gcc", "clang"],
            settings: &[
                Setting {
                    key: "cflags",
                    value_name: "FLAGS",
                    help: "Sources, libraries and other compiler flags for --c",
                },
                Setting {
                    key: "pkg-config",
                    value_name: "PACKAGE",
                    help: "A package whose flags --c gets from pkg-config",
                },
            ],
            language: Some(&LANGUAGE),
        }
    }

    /// It is built every time, since only the compiler and the linker know what they read.
    fn launch(&self, spec: &Spec, takes: Takes) -> Result<Launch> {
        let (flags, source) = (flags(spec)?, self.adapter(spec, takes).unwrap_or_default());
        let (cc, folder) = (spec.tool()?, spec.absolute_folder()?);
        let key = format!(
            "{:?}{:?}{flags:?}{:?}",
            cc.command,
            cc.env,
            (!spec.ignores_the_project).then_some(folder)
        );
        let workshop = Workshop::open("c", &key, &[("adapter.c", &source)])?;
        let [source, fresh, binary] = ["adapter.c", "fresh", "adapter"].map(|name| workshop.path.join(name));
        let cc = cc.with(["-O2"]).with((!spec.ignores_the_project).then_some("-I.")).with(STRICT);
        build::run(&cc.with(["-o"]).with([&fresh, &source]).with(flags))?;
        // Another run may be starting the old one.
        fs::rename(fresh, &binary).map_err(|error| io_error(&binary, &error))?;
        spec.built(binary)
    }

    fn adapter(&self, spec: &Spec, takes: Takes) -> Option<String> {
        let x = if takes == Takes::Pairs { "pct_pair" } else { "char" };
        let call = format!(
            "static const void *pct_call(void *pct_input, int size, int *length) {{\n    {x} *x = ({x} *)pct_input;\n    return {};\n}}",
            spec.expression()
        );
        Some(fill(include_str!("../../adapters/adapter.c"), &[("SETUP", &spec.setup), ("CALL", &call)]))
    }

    /// A NUL ends a string, unless the expression passes sizes.
    fn adjust(&self, spec: &Spec, mut subject: Subject) -> Result<Subject> {
        let profile = &subject.profile;
        let has = |name| spec.code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
        let gives_sizes = has("length") || profile.role() == Role::Encodes || profile.gives_pairs();
        if !(has("size") && gives_sizes) {
            let contract = Contract { structure: "\0".into(), ..profile.contract().clone() };
            subject.profile = subject.profile.with_contract(contract)?;
        }
        Ok(subject)
    }

    fn builtin(&self) -> &'static [Library] {
        const CURL: &str = "install a C compiler, pkg-config and libcurl's headers (Debian: gcc pkg-config libcurl4-openssl-dev)";
        const GLIB: &str = "install a C compiler, pkg-config and the headers of GLib 2.66 or later (Debian: gcc pkg-config libglib2.0-dev)";
        static LIBRARIES: [Library; 2] = [
            Library::new("c", CURL, |spec| with_package(spec, "libcurl", CURL_SETUP), curl_functions),
            Library::new(
                "c",
                GLIB,
                |spec| with_package(spec, "glib-2.0 >= 2.66", GLIB_SETUP),
                glib_functions,
            ),
        ];
        &LIBRARIES
    }

    fn is_installed(&self, spec: &Spec) -> bool {
        spec.tool().is_ok_and(|cc| which::which(&cc.command[0]).is_ok()) && flags(spec).is_ok()
    }
}

fn flags(spec: &Spec) -> Result<Vec<String>> {
    let mut lines = spec.setting("cflags").to_vec();
    if let packages @ [_, ..] = spec.setting("pkg-config") {
        lines.push(build::run(
            &spec.run(vec!["pkg-config".into()])?.with(["--cflags", "--libs"]).with(packages),
        )?);
    }
    Ok(lines.iter().map(|line| spec::words(line)).collect::<Result<Vec<_>>>()?.concat())
}

fn with_package(spec: &mut Spec, package: &str, setup: &str) {
    spec.settings.insert("pkg-config", vec![package.into()]);
    spec.setup = setup.into();
}

const CURL_SETUP: &str = r#"#include <curl/curl.h>
#define PCT_VERSION "libcurl %s\n", curl_version_info(CURLVERSION_NOW)->version"#;

const GLIB_SETUP: &str = r#"#include <glib.h>
#define PCT_VERSION "GLib %u.%u.%u\n", glib_major_version, glib_minor_version, glib_micro_version
static const char *unwrap(GBytes *bytes, int *length) {
    gsize size;
    if (!bytes) return NULL;
    const char *data = g_bytes_unref_to_data(bytes, &size);
    *length = (int)size;
    return data ? data : "";
}"#;

#[rustfmt::skip]
fn curl_functions() -> Vec<Function> {
    vec![
        ("curl_easy_escape", conforms("rfc3986/unreserved").max_length(8_000_000), "curl_easy_escape(NULL, x, size)"),
        ("curl_easy_unescape", nearest("rfc3986/decode"), "curl_easy_unescape(NULL, x, size, length)"),
    ]
}

// A NUL ends a C string.
#[rustfmt::skip]
fn glib_functions() -> Vec<Function> {
    vec![
        ("g_uri_escape_string", conforms("rfc3986/unreserved").structure("\0"), "g_uri_escape_string(x, NULL, FALSE)"),
        ("g_uri_unescape_string", conforms("rfc3986/decode").structure("\0"), "g_uri_unescape_string(x, NULL)"),
        ("g_uri_escape_bytes", conforms("rfc3986/unreserved"), "g_uri_escape_bytes((const guint8 *)x, size, NULL)"),
        ("g_uri_unescape_bytes", conforms("rfc3986/decode"), "unwrap(g_uri_unescape_bytes(x, size, NULL, NULL), length)"),
    ]
}
