//! PHP.

use pctcheck::subject::Launch;
use pctcheck::value::Takes;
use pctcheck::{Language, Result};

use crate::builtin::{Function, Library};
use crate::promise::{conforms, nearest};
use crate::template::{fill, script};
use crate::{About, Runtime, Spec};

#[rustfmt::skip]
const PHP: Language = Language {
    names: &["php"],
    mistakes: &["Error", "TypeError", "ArgumentCountError", "DivisionByZeroError", "AssertionError"],
    has_bare_mistakes: true,
    hints: &[
        ("Undefined constant \"x\"", "the input is `$x`, in single quotes on a command line"),
        ("\" not found", "run `composer install`, or require its file in --setup"),
        ("Call to undefined function", "run `composer install`, or require its file in --setup"),
    ],
    ..Language::PLAIN
};

pub struct Php;

impl Runtime for Php {
    fn about(&self) -> &'static About {
        &About {
            key: "php",
            help: "A PHP expression over `$x`, with Composer's autoloader if there is one",
            programs: &["php"],
            settings: &[],
            language: Some(&PHP),
        }
    }

    fn launch(&self, spec: &Spec, takes: Takes) -> Result<Launch> {
        let adapter = script("adapter.php", &self.adapter(spec, takes).unwrap_or_default())?;
        // A php.ini could change the separator of pairs, and a cache of opcodes could be stale.
        let php = spec.private_tool()?.with(spec.ignores_the_project.then_some("-n"));
        Ok(php.with(["-dopcache.enable_cli=0", "-dmemory_limit=1G"]).with([adapter]))
    }

    fn adapter(&self, spec: &Spec, _: Takes) -> Option<String> {
        let require = |path: std::path::PathBuf| {
            format!("require_once '{}';\n", path.to_string_lossy().replace('\\', "\\\\").replace('\'', "\\'"))
        };
        let autoloader = spec.nearest("vendor/autoload.php").map(require).unwrap_or_default();
        let setup = format!("{autoloader}{}\n;", spec.setup.trim_start().trim_start_matches("<?php"));
        let call = format!("(new PctcheckAdapter())->serve(fn ($x) => (\n    {}\n));", spec.expression());
        Some(fill(include_str!("../../adapters/adapter.php"), &[("SETUP", &setup), ("CALL", &call)]))
    }

    fn builtin(&self) -> &'static [Library] {
        const SETUP: &str =
            "function parsed(string $query): array { parse_str($query, $result); return $result; }";
        static LIBRARIES: [Library; 1] = [Library::new(
            "php",
            "install PHP 7.4 or later (Debian: php-cli)",
            |spec| spec.setup = SETUP.into(),
            functions,
        )];
        &LIBRARIES
    }
}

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
