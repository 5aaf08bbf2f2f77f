//! `[defaults]` and `[groups]` of pctcheck.toml.

use super::QUICK;
use crate::support::Project;

const CONFIG: &str = r#"
[defaults]
profile = "ecma/encodeURIComponent"
setup = "const f = (x) => encodeURIComponent(x).replaceAll('~', process.env.A + process.env.B)"
env = { A = "~", B = "" }

[groups.new]
env = { B = "~" }

[subjects]
"old/same".node = "encodeURIComponent(x)"
"old/f".node = "f(x)"
"old/gone".node = "f(x)"
"new/f".node = "f(x)"
"new/same" = { node = "f(x)", setup = "const f = encodeURIComponent" }
"#;

#[test]
fn the_nearest_key_wins_and_groups_are_compared_by_name() {
    let Some(project) = Project::with("node") else { return };
    project.write("pctcheck.toml", CONFIG);
    project.check("text", &["old", "new/same"]).passes();
    project.check("text", &["new/f"]).fails(&["~~"]);
    let outcome = project.run(&[&["diff", "old", "new"], QUICK].concat());
    outcome.fails(&["new/f against old/f", "new/same against old/same", "namesake: old/gone."]);
    assert_eq!(outcome.stdout.matches("differs ").count(), 1, "{}", outcome.stdout);

    project.run(&["identify", "--node", "f(x)", "--name", "more", "--save"]).passes();
    assert!(project.read("pctcheck.toml").ends_with("node = \"f(x)\"\n"));
}

#[test]
fn a_group_without_a_subject_is_a_typo() {
    let project = Project::empty();
    project.write("pctcheck.toml", CONFIG.replace("groups.new", "groups.ne"));
    project.run(&["check"]).refuses(&["pctcheck.toml:7", "the group `ne` has no subject"]);
}
