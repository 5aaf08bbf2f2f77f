//! JavaScript and TypeScript in Node.

use pctcheck::subject::{Launch, Program, build};
use pctcheck::value::Takes;
use pctcheck::{Language, Profile, Result, Value};

use crate::builtin::{Function, Library};
use crate::exports::{self, Packages};
use crate::promise::{conforms, nearest};
use crate::{About, Runtime, Spec, literals, source};

pub const FRAMES: &str = include_str!("../../adapters/frames.js");

const TYPESCRIPT: &str = "for TypeScript that Node cannot read by itself, run `npm install --save-dev tsx`, which pctcheck then uses";

#[rustfmt::skip]
pub const JAVASCRIPT: Language = Language {
    names: &["node", "deno", "bun", "javascript"],
    mistakes: &["TypeError", "RangeError", "ReferenceError", "InternalError", "AssertionError"],
    has_uri_error: true,
    hints: &[
        ("ERR_UNKNOWN_FILE_EXTENSION", TYPESCRIPT),
        ("ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX", TYPESCRIPT),
        ("Cannot find module", "modules are looked up from the current folder: install it there, or write a path such as './index.js'"),
        ("Cannot find package", "packages are looked up from the current folder: install it there"),
        ("ERR_REQUIRE_", "import an ES module in --setup, as in \"import qs from 'query-string'\""),
        ("No \"exports\" main defined", "import an ES module in --setup, as in \"import qs from 'query-string'\""),
        ("is not a function", "an ES module's default export is require('name').default, or --setup \"import f from 'name'\""),
        ("is not a constructor", "an ES module's default export is require('name').default, or --setup \"import C from 'name'\""),
        ("an export named 'default'", "name what you import: --setup \"import { f } from 'name'\""),
        ("does not provide an export", "a CommonJS module has only a default export: --setup \"import lib from 'name'\""),
        ("is not defined", "the input is `x`; import any other name in --setup"),
    ],
    ..Language::PLAIN
};

pub struct Node;

impl Runtime for Node {
    fn about(&self) -> &'static About {
        &About {
            key: "node",
            help: "A JavaScript expression over `x`; it may use `require` and `await`",
            programs: &["node"],
            settings: &[],
            language: Some(&JAVASCRIPT),
        }
    }

    fn launch(&self, spec: &Spec, _: Takes) -> Result<Launch> {
        let (adapter, frames) = (as_value(include_str!("../../adapters/node.js")), as_value(FRAMES));
        let (setup, serve) = (&spec.setup, serving(spec));
        let names_typescript = |code: &String| {
            ["ts", "mts", "cts", "tsx"]
                .iter()
                .any(|end| code.split(['\'', '"', '`']).any(|it| it.ends_with(&format!(".{end}"))))
        };
        let uses_tsx = [setup, &spec.code].into_iter().any(names_typescript)
            && spec.nearest("node_modules/tsx").is_some();
        let node = spec.private_tool()?.with(uses_tsx.then_some("--import=tsx"));
        // Only a module can have import statements, and only a script lets a one-liner be sloppy.
        if has_imports(setup) {
            let source = format!(
                "import {{ createRequire as pctcheckRequire }} from 'node:module';\n\
                 globalThis.require = pctcheckRequire(process.cwd() + '/');\n\
                 const pctcheckServe = {adapter}(globalThis.require, {frames});\n{setup}\n;{serve}"
            );
            return Ok(node.with(["--input-type=module", "--eval", &source]));
        }
        Ok(node.with([
            "--eval",
            &format!("(async (pctcheckServe) => {{\n{setup}\n;{serve}\n}})({adapter}(require, {frames}));"),
        ]))
    }

    fn as_client(&self, spec: &Spec) -> Spec {
        let code = format!(
            "(async (url) => void (await (\n{}\n)))(process.env.UPSTREAM).then(String)",
            spec.expression()
        );
        Spec { code, ..spec.clone() }
    }

    fn builtin(&self) -> &'static [Library] {
        static LIBRARIES: [Library; 1] = [Library::new(
            "node",
            "install Node.js (Debian: nodejs)",
            |spec| spec.setup = [THROUGH, SETUP, GROUPED].join("\n"),
            functions,
        )];
        &LIBRARIES
    }

    fn packages(&self) -> Option<&'static dyn Packages> {
        Some(&exports::node::Npm)
    }

    fn libraries(&self, spec: &Spec, _: &Profile) -> Result<Vec<String>> {
        let code = format!("{}\n{}", spec.setup, spec.expression());
        let listed =
            build::run(&spec.tool()?.with(["--eval", include_str!("../source/libraries.js"), "--", &code]))?;
        Ok(listed.lines().map(String::from).collect())
    }

    fn literals(&self, spec: &Spec, profile: &Profile) -> Vec<String> {
        literals::of_node(spec, profile)
    }

    fn program(&self, spec: &Spec, profile: &Profile, input: &Value) -> Option<Program> {
        Some(source::javascript(spec, profile, input))
    }
}

/// A file that is one expression, as an operand.
pub fn as_value(file: &str) -> String {
    format!("(\n{}\n)", file.trim_end().trim_end_matches(';'))
}

/// The statement that hands the expression to the adapter.
pub fn serving(spec: &Spec) -> String {
    let awaits = if spec.code.contains("await") { "async " } else { "" };
    format!("pctcheckServe({awaits}(x) => (\n{}\n), {});", spec.expression(), spec.bytes)
}

/// Whether JavaScript `code` has an import statement.
pub fn has_imports(code: &str) -> bool {
    code.split(['\n', ';'])
        .filter_map(|statement| statement.trim_start().strip_prefix("import"))
        .any(|rest| rest.starts_with([' ', '{', '*', '"', '\'']) && !rest.trim_start().starts_with('('))
}

/// The setup of [`url_api`].
pub const THROUGH: &str = "const through = (part, x) => { const url = new URL('https://example.test/'); url[part] = x; return url[part]; };";

/// Makes an object of pairs, with an array for a repeated name. It must take linear time, or the function gets the blame.
pub const GROUPED: &str = "\
const grouped = (pairs) => {
  const object = Object.groupBy(pairs, ([name]) => name);
  for (const [name, all] of Object.entries(object)) object[name] = all.length > 1 ? all.map((pair) => pair[1]) : all[0][1];
  return object;
};";

const SETUP: &str = "const querystring = require('querystring');";

#[rustfmt::skip]
fn functions() -> Vec<Function> {
    let globals = [
        ("encodeURIComponent", conforms("ecma/encodeURIComponent"), "encodeURIComponent(x)"),
        ("encodeURI", conforms("ecma/encodeURI"), "encodeURI(x)"),
        ("decodeURIComponent", conforms("ecma/decodeURIComponent"), "decodeURIComponent(x)"),
        ("decodeURI", conforms("ecma/decodeURI"), "decodeURI(x)"),
        ("escape", conforms("ecma/escape"), "escape(x)"),
        ("unescape", conforms("ecma/unescape"), "unescape(x)"),
    ];
    let querystring = [
        ("querystring.escape", nearest("ecma/encodeURIComponent"), "querystring.escape(x)"),
        ("querystring.unescape", nearest("rfc3986/decode-utf8"), "querystring.unescape(x)"),
        ("querystring.parse", nearest("whatwg/form-parse").max_pairs(1000), "querystring.parse(x)"),
        ("querystring.stringify", nearest("common/form-serialize"), "querystring.stringify(grouped(x))"),
    ];
    globals.into_iter().chain(url_api()).chain(querystring).collect()
}

#[rustfmt::skip]
pub fn url_api() -> Vec<Function> {
    vec![
        ("URL.username", conforms("whatwg/set-username"), "through('username', x)"),
        ("URL.pathname", conforms("whatwg/set-pathname"), "through('pathname', x)"),
        ("URL.search", conforms("whatwg/set-search"), "through('search', x)"),
        ("URL.hash", conforms("whatwg/set-hash"), "through('hash', x)"),
        ("URL.hostname", conforms("whatwg/host"), "through('hostname', x)"),
        ("URLSearchParams.parse", conforms("whatwg/form-parse"), "[...new URLSearchParams(x)]"),
        ("URLSearchParams.toString", conforms("whatwg/form-serialize"), "new URLSearchParams(x).toString()"),
    ]
}
