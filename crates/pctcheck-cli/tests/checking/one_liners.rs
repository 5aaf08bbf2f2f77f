//! One-liners take what functions really return.

use serde_json::json;

use crate::support::Project;

#[test]
fn node_results_of_every_usual_type_pass() {
    let Some(project) = Project::with("node") else { return };
    // Node's own parser, given ASCII so that it is right.
    let pairs =
        "[...new URLSearchParams('&' + x.toWellFormed().replace(/[^\\0-\\x7f]/gu, encodeURIComponent))]";
    let grouped = format!("{pairs}.reduce((map, [k, v]) => map.set(k, [...map.get(k) ?? [], v]), new Map())");
    for expression in [format!("{pairs}.values()"), format!("Object.fromEntries({grouped})"), grouped] {
        project.node("whatwg/form-parse", &expression, &[]).passes();
    }
    for expression in [
        "await Promise.resolve(x).then(encodeURIComponent)",
        "Promise.resolve(x).then(encodeURIComponent)",
        "Buffer.from(encodeURIComponent(x));",
    ] {
        project.node("ecma/encodeURIComponent", expression, &[]).passes();
    }
    project.node("whatwg/form-serialize", "new URLSearchParams(x).toString()", &[]).passes();
}

#[test]
fn python_results_of_every_usual_type_pass() {
    let Some(project) = Project::with("python3") else { return };
    project.python("whatwg/form-parse", "parse_qs(x, keep_blank_values=True)", &[]).passes();
    project.python("whatwg/form-parse", "iter(parse_qsl(x, keep_blank_values=True))", &[]).passes();
    project.python("whatwg/percent-decode", "unquote_to_bytes(x)", &["--bytes"]).passes();
    project.python("common/form-serialize", "urlencode(x)", &[]).passes();
    let smuggling = ["-p", "common/form-serialize", "--python", "urlencode(x, errors='surrogateescape')"];
    project.run(&[&["check", "--setup", "from urllib.parse import *"], &smuggling[..]].concat()).passes();
    project.python("rfc3986/path-split", "map(unquote, x.split('/'))", &[]).passes();
}

#[test]
fn a_result_of_the_wrong_type_is_a_finding_that_says_so() {
    let Some(project) = Project::with("node") else { return };
    let outcome = project.node("ecma/encodeURIComponent", "x.includes('$') ? 7 : encodeURIComponent(x)", &[]);
    assert_eq!(outcome.findings("cause")[0], "wrong-type");
    assert_eq!(outcome.findings("actual")[0], json!({"type": "number"}));
}

#[test]
fn es_modules_work_and_a_wrong_import_gets_a_hint() {
    let Some(project) = Project::with("node") else { return };
    project.write("lib.mjs", "export default (text) => escape(text);");
    project.node("ecma/escape", "f(x)", &["--setup", "import f from './lib.mjs'"]).passes();
    project
        .node("ecma/escape", "f(x)", &["--setup", "const f = (await import('./lib.mjs')).default"])
        .passes();
    project
        .node("ecma/escape", "(await import('./lib.mjs'))(x)", &[])
        .refuses(&["plain letters", "default export"]);
    project
        .node("ecma/escape", "require('absent')(x)", &[])
        .refuses(&["Cannot find module", "current folder"]);
    project.node("ecma/escape", "escape", &[]).refuses(&["call the function"]);
    project.node("ecma/escape", " ", &[]).refuses(&["`node` is empty"]);
}

#[test]
fn printing_and_deleted_globals_do_not_break_the_run() {
    let Some(project) = Project::with("node").and(Project::with("python3")) else { return };
    let setup = "const f = escape; for (const name of ['Buffer', 'Array', 'process', 'Uint32Array', 'Object']) delete globalThis[name]";
    project.node("ecma/escape", "(require('fs').writeSync(1, 'noise'), f(x))", &["--setup", setup]).passes();
    project
        .python("rfc3986/unreserved", "print('noise') or os.write(1, b'more') and quote(x, safe='')", &[])
        .passes();
}

#[test]
fn a_function_runs_as_it_does_without_pctcheck() {
    let Some(project) = Project::with("node").and(Project::with("python3")) else { return };
    project
        .node("ecma/escape", "x.length < 4 && !new Error().stack.includes(' at ') ? '' : escape(x)", &[])
        .passes();
    let setup = "import pickle; from dataclasses import dataclass; from urllib.parse import quote
@dataclass
class Options:
    safe: str = ''
assert Options.__annotations__['safe'] is str
options = pickle.loads(pickle.dumps(Options()))";
    project
        .check("text", &["-p", "rfc3986/unreserved", "--python", "quote(x, options.safe)", "--setup", setup])
        .passes();
}

#[test]
fn an_expression_never_passes_through_a_shell() {
    let Some(project) = Project::with("node") else { return };
    project.node("ecma/escape", "escape(x) /* '\" $(touch a) `touch a` ; touch a */", &[]).passes();
    project
        .check("text", &["--profile", "ecma/escape", "--exec", "true ; touch a"])
        .refuses(&["did not start"]);
    assert!(!project.path().join("a").exists());
}

#[test]
fn rust_builds_a_crate_at_a_path_and_shows_the_compilers_message() {
    let project = Project::empty();
    project.write(
        "my lib/Cargo.toml",
        "[package]\nname = \"mine\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n",
    );
    let source = "pub fn same(x: &str) -> Result<std::borrow::Cow<str>, ()> { println!(\"noise\"); assert!(!x.contains('$')); Ok(x.into()) }";
    project.write("my lib/lib.rs", source);
    let check = |code| {
        project.check("json", &["--profile", "property/round-trip", "--rust", code, "--crate", "my lib"])
    };
    let outcome = check("mine::same(x)");
    assert_eq!((outcome.status, outcome.findings("input")), (1, vec![json!("$")]));
    assert!(outcome.findings("actual")[0]["fault"].as_str().unwrap().starts_with("panic"));
    project.write("my lib/lib.rs", source.replace("!x.contains('$')", "true"));
    check("mine::same(x)").passes();
    check("mine::other(x)").refuses(&["cannot find function `other`"]);
}

#[test]
fn a_mistyped_name_suggests_the_right_one() {
    let project = Project::empty();
    project.run(&["check", "urlencoding/encod"]).refuses(&["did you mean urlencoding/encode"]);
    project.run(&["check", "--profile", "rfc3986/unreserve", "--node", "x"]).refuses(&["rfc3986/unreserved"]);
    project.run(&["check"]).refuses(&["no subject is given"]);
}
