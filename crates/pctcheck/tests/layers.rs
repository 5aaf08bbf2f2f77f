//! Imports run one way: each module uses only those that `lib.rs` declares before it.

use std::fs;
use std::path::Path;

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) if path.ends_with("tests.rs") => String::new(),
        Err(_) => {
            let text = fs::read_to_string(path).unwrap_or_default();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            code.filter(|line| !line.trim_start().starts_with("//")).collect()
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[test]
fn no_module_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(root.join("lib.rs")).unwrap();
    let declared = |line| str::trim_start_matches(line, "pub ").strip_prefix("mod ")?.strip_suffix(';');
    let modules: Vec<_> = lib.lines().filter_map(declared).collect();
    let place = |name: &str| {
        let mut exports = lib.lines().filter_map(|line| line.strip_prefix("pub use "));
        let home =
            exports.find(|path| words(path).any(|word| word == name)).and_then(|path| words(path).next());
        modules.iter().position(|module| *module == home.unwrap_or(name))
    };
    assert!(place("Report") > place("Profile"));
    for (own, module) in modules.iter().enumerate() {
        let code = source(&root.join(module)) + &source(&root.join(format!("{module}.rs")));
        for path in code.replace("$crate::", "").split("crate::").skip(1) {
            let names = path.strip_prefix('{').map_or(words(path).next(), |group| group.split('}').next());
            for name in words(names.unwrap()) {
                assert!(place(name) <= Some(own), "{module} imports {name}");
            }
        }
    }
}
