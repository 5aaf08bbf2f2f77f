use pctcheck::Result;
use pctcheck::subject::{Launch, build};

use crate::promise::{conforms, nearest};
use crate::runtime::{Adapter, Compiler, Function, Harness, Runtime};

pub static LIBCURL: Runtime = Runtime {
    language: "c",
    programs: PROGRAMS,
    install: "install a C compiler, pkg-config and libcurl's headers (Debian: gcc pkg-config libcurl4-openssl-dev)",
    functions: curl_functions,
    harness: Harness::Adapter(&adapter(&CURL_COMPILER)),
};

pub static GLIB: Runtime = Runtime {
    language: "c",
    programs: PROGRAMS,
    install: "install a C compiler, pkg-config and the headers of GLib 2.66 or later (Debian: gcc pkg-config libglib2.0-dev)",
    functions: glib_functions,
    harness: Harness::Adapter(&adapter(&GLIB_COMPILER)),
};

const PROGRAMS: &[&str] = &["cc", "pkg-config"];

static CURL_COMPILER: Compiler =
    Compiler::in_parts(|| probes("libcurl"), |_| compile("libcurl", "-DWITH_CURL"));
static GLIB_COMPILER: Compiler =
    Compiler::in_parts(|| probes("glib-2.0 >= 2.66"), |_| compile("glib-2.0", "-DWITH_GLIB"));

const fn adapter(compiler: &'static Compiler) -> Adapter {
    Adapter {
        files: &[("adapter.c", include_str!("../../adapters/adapter.c"))],
        entry: |name, call| format!("if (!strcmp(function, {name:?})) return {call};"),
        compiler: Some(compiler),
        launch: |folder| Launch::new([folder.join("adapter")]),
    }
}

fn probes(package: &str) -> Vec<Launch> {
    vec![Launch::new(["pkg-config", "--modversion", package]), Launch::new(["cc", "--version"])]
}

fn compile(package: &str, define: &str) -> Result<Launch> {
    let flags = build::run(&Launch::new(["pkg-config", "--cflags", "--libs", package]))?;
    let words = ["cc", "-O2", define, "-o", "adapter", "adapter.c"].map(String::from);
    // pkg-config quotes its flags for a shell.
    Ok(Launch::new(words.into_iter().chain(shlex::Shlex::new(&flags))))
}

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
