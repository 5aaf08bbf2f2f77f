//! Inputs from a library's own source, and from a dictionary.

use crate::support::Project;

#[test]
fn a_placeholder_and_a_pattern_are_found_in_javascript() {
    let Some(project) = Project::around("ecma/encodeURIComponent", "E") else { return };
    let library = "const MARK = '__pct_slash__', ENTITY = /&(?:nbsp|#x2F);/g;
        exports.f = (x) => encodeURIComponent(x.replace(ENTITY, '').replaceAll('/', MARK)).replaceAll(MARK, '%2F');";
    project.write("i.js", library);
    let outcome = project.run(&["check", "--depth=quick"]);
    outcome.fails(&["writes __pct_slash__ as %2F", "&nbsp;"]);
}

#[test]
fn they_are_found_in_python_too() {
    let Some(project) = Project::with("python3") else { return };
    project.write(
        "lib.py",
        "from urllib.parse import unquote\nMARK = '~TILDE~'\ndef f(x): return unquote(x).replace(MARK, '~')",
    );
    let outcome = project.python("rfc3986/decode-utf8", "__import__('lib').f(x)", &[]);
    assert_eq!(outcome.findings("summary"), ["reads ~TILDE~ as ~"]);
}

#[test]
fn and_in_a_crate() {
    let Some(project) = Project::with("cargo") else { return };
    project
        .write("Cargo.toml", "[package]\nname = 'marks'\nversion = '0.1.0'\nedition = '2021'\n[workspace]");
    project.write("src/lib.rs", r#"pub fn same(x: &str) -> String { x.replace("<<gap>>", "") }"#);
    let outcome =
        project.check("json", &["-p", "property/round-trip", "--rust", "marks::same(x)", "--crate", "."]);
    assert_eq!(outcome.findings("input"), ["<<gap>>"]);
}

#[test]
fn a_dictionary_gives_the_words_that_no_source_shows() {
    let hidden = "x => E(x.replace(Buffer.from('7a71210177', 'hex').toString(), ''))";
    let Some(project) = Project::around("ecma/encodeURIComponent", hidden) else { return };
    let check = |more: &[&str]| project.run(&[&["check", "--depth=quick"], more].concat());
    check(&[]).passes();
    for words in
        ["zq!\x01w", "# marks\rzq!\x01w\r", "\u{FEFF}# marks\r\n\r\nother\r\n  mark_1 = \"zq!\\x01w\"\r\n"]
    {
        project.write("words", words);
        check(&["--dict=words"]).fails(&[r"zq!\x01w"]);
    }
    project.write("words", "one\n\"two\\q\"");
    check(&["--dict=words"]).refuses(&["words:2", "backslash"]);
}

#[test]
fn fuzzing_puts_two_literals_together() {
    let function = "x => E(x.includes('{{begin') && x.includes('end}}') ? '' : x)";
    let Some(project) = Project::around("ecma/encodeURIComponent", function) else { return };
    project.run(&["check", "--depth=quick"]).passes();
    project.run(&["fuzz", "--seed=1", "--cases=20000"]).fails(&["{{begin", "end}}"]);
}
