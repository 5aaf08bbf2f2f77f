use crate::promise::{conforms, nearest};
use crate::runtime::{Adapter, Function, Harness, Runtime, with_path};

pub static RUNTIME: Runtime = Runtime {
    language: "php",
    programs: &["php"],
    install: "install PHP 7.4 or later (Debian: php-cli)",
    functions,
    harness: Harness::Adapter(&Adapter {
        files: &[("adapter.php", include_str!("../../adapters/adapter.php"))],
        entry: |name, call| format!("'{name}' => fn ($x) => {call},"),
        compiler: None,
        // A php.ini could change the separator of pairs, and warnings go to standard output by default.
        launch: |folder| {
            with_path(&["php", "-n", "-d", "display_errors=stderr"], &folder.join("adapter.php"))
        },
    }),
};

// The manual says that parse_str nests at brackets, and turns dots and spaces in names into underscores.
#[rustfmt::skip]
fn functions() -> Vec<Function> {
    vec![
        ("rawurlencode", conforms("rfc3986/unreserved"), "rawurlencode($x)"),
        ("rawurldecode", conforms("rfc3986/decode"), "rawurldecode($x)"),
        ("urlencode", conforms("common/form-encode"), "urlencode($x)"),
        ("urldecode", nearest("whatwg/form-decode"), "urldecode($x)"),
        ("http_build_query", conforms("common/form-serialize").unique_names(), "http_build_query(array_column($x, 1, 0))"),
        ("parse_str", nearest("whatwg/form-parse").unique_names().structure("[]. +").max_pairs(1000), "parsed($x)"),
    ]
}
