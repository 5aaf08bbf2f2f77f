//! Putting a user's code into an adapter. Each adapter is a valid program as it stands, so linters can read it.

use std::path::PathBuf;

use pctcheck::Result;
use pctcheck::subject::build::Workshop;

/// `adapter` with other text in place of each line that ends in a comment with one of these markers.
pub fn fill(adapter: &str, parts: &[(&str, &str)]) -> String {
    let filled = |line: &str| {
        let comment = line.rsplit_once("// ").or(line.rsplit_once("# ")).map(|(_, comment)| comment);
        parts.iter().find(|(marker, _)| Some(*marker) == comment).map_or(line, |(_, text)| text).to_owned()
            + "\n"
    };
    adapter.lines().map(filled).collect()
}

/// The statements at the start of `setup` that begin with `keyword`, and the rest.
pub fn split_imports<'a>(setup: &'a str, keyword: &str) -> (String, &'a str) {
    let (mut imports, mut rest) = (String::new(), setup.trim_start());
    while rest.strip_prefix(keyword).is_some_and(|after| after.starts_with(char::is_whitespace)) {
        let (import, after) = rest.split_once([';', '\n']).unwrap_or((rest, ""));
        imports += &format!("{};\n", import.trim_end());
        rest = after.trim_start();
    }
    (imports, rest)
}

/// Where a script with this text is in the cache.
pub fn script(name: &str, text: &str) -> Result<PathBuf> {
    Ok(Workshop::open("script", "", &[(name, text)])?.path.join(name))
}

#[test]
fn imports_are_told_from_members() {
    let (imports, rest) = split_imports(" import a.B; import static c.D.*\r\n\nint important;", "import");
    assert_eq!((&*imports, rest), ("import a.B;\nimport static c.D.*;\n", "int important;"));
}
