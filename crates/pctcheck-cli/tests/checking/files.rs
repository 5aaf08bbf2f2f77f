//! Users' files, as people really save and mistype them.

use crate::support::Project;

const CONFIG: &str = "version = 1\nbaseline = \"gate/b.json\"\n\n[subjects.encode]\nprofile = \"rfc3986/unreserved\"\nnode = \"require('./lib.js')(x)\"\n";

fn project_in(folder: &str) -> Option<Project> {
    let project = Project::with("node")?;
    project.write(&format!("{folder}/pctcheck.toml"), CONFIG);
    project.write(&format!("{folder}/lib.js"), "module.exports = encodeURIComponent;");
    project.run_in(folder, &["check", "--depth", "quick", "--update-baseline"]).passes();
    Some(project)
}

#[test]
fn line_ends_a_bom_blank_lines_and_the_folder_make_no_difference() {
    let Some(project) = project_in("my café") else { return };
    for name in ["my café/pctcheck.toml", "my café/gate/b.json"] {
        project.write(
            name,
            format!(
                "\u{FEFF}\r\n{}",
                project.read(name).replace('\n', "\r\n\r\n\t").replace("rfc3986", "RFC3986")
            ),
        );
    }
    assert_eq!(
        project.check("json", &["--config", "my café/pctcheck.toml"]).passes().findings("known"),
        [true]
    );
}

#[test]
fn a_bad_configuration_gets_its_file_line_and_cause() {
    let project = Project::empty();
    let mistakes = [
        ("profile =", "profil =", "pctcheck.toml:5", "unknown field `profil`"),
        ("baseline =", "baselin =", "pctcheck.toml:2", "unknown field `baselin`"),
        ("version = 1", "novelty = 1\nversion = 2", "pctcheck.toml:2", "newer"),
        ("unreserved", "unreservd", "pctcheck.toml:4", "did you mean rfc3986/unreserved"),
        ("node =", "python = 'x'\nnode =", "pctcheck.toml:4", "exactly one of"),
        ("[subjects", "<<<<<<< HEAD\n[subjects", "pctcheck.toml:4", "merge conflict"),
    ];
    for (right, wrong, place, cause) in mistakes {
        project.write("pctcheck.toml", CONFIG.replace(right, wrong));
        project.check("text", &[]).refuses(&[place, cause]);
    }
}

#[test]
fn a_bad_baseline_is_refused_and_never_overwritten() {
    let Some(project) = project_in(".") else { return };
    let good = project.read("gate/b.json");
    let mistakes = [
        (good.replace("\"level\"", "\"levle\""), "b.json:12: unknown field `levle`"),
        (good.replace("\"version\": 1", "\"version\": 2"), "b.json:2: format version 2 is newer"),
        (
            good.replace("  \"subjects\"", "<<<<<<< ours\n  \"subjects\""),
            "b.json:3: unresolved merge conflict",
        ),
        (good.replace("\"!\"", &"[".repeat(100_000)), "recursion limit"),
        (" ".repeat(33 << 20), "limit of 32 MiB"),
        (String::new(), "b.json:1"),
    ];
    for (bad, cause) in mistakes {
        project.write("gate/b.json", &bad);
        project.check("text", &["--update-baseline"]).refuses(&[cause]);
        assert!(project.read("gate/b.json") == bad);
    }
    project.check("text", &["--baseline", "absent.json"]).refuses(&["no such baseline", "--update-baseline"]);
}
