//! The manual's commands give the output that it shows, and its generated tables are current.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use pctcheck::Profile;
use pctcheck::profile::PROFILES;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::Project;

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

/// Each fenced block's info string and text.
pub fn blocks(markdown: &str) -> Vec<(String, String)> {
    let events: Vec<_> = Parser::new(markdown).collect();
    let block = |two: &[Event]| match two {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), Event::Text(text)] => {
            Some((info.to_string(), text.to_string()))
        }
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

/// Runs a page's `console` blocks in one folder. A block marked `file=NAME` is written there first.
/// Each line shown must be printed, up to a `…`, which stands for the rest.
fn run_page(name: &str) {
    let Some(project) = ["node", "python3", "go", "javac", "chromium", "nginx"]
        .into_iter()
        .map(Project::with)
        .reduce(Option::and)
        .flatten()
    else {
        return;
    };
    let binary = Path::new(crate::support::PCTCHECK).parent().unwrap().display();
    let mut commands = 0;
    for (info, text) in blocks(&fs::read_to_string(page(name)).unwrap()) {
        if let Some((_, file)) = info.split_once("file=") {
            project.write(file, &text);
        }
        for session in
            format!("\n{text}").replace("\\\n", "").split("\n$ ").skip(1).filter(|_| info == "console")
        {
            let (command, shown) = session.split_once('\n').unwrap_or((session, ""));
            let script = format!("PATH='{binary}':$PATH; exec 2>&1; {command}");
            let output =
                Command::new("sh").args(["-c", &script]).current_dir(project.path()).output().unwrap();
            let printed = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.code() < Some(2), "{command}\n{printed}");
            for line in shown.lines().map(|line| line.split('…').next().unwrap()) {
                assert!(printed.contains(line), "{name}: `{command}` does not print {line:?}:\n{printed}");
            }
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn readme() {
    run_page("README.md");
}

#[test]
fn checking_a_library() {
    run_page("docs/checking.md");
}

#[test]
fn languages() {
    run_page("docs/languages.md");
}

#[test]
fn ci_gates() {
    run_page("docs/ci.md");
}

#[test]
fn over_http() {
    run_page("docs/http.md");
}

#[test]
fn everyday_tools() {
    run_page("docs/encode-decode-explain.md");
}

#[test]
fn fuzzing() {
    run_page("docs/fuzzing.md");
}

/// Holds the table that starts with `header` to `rows`. PCTCHECK_UPDATE_DOCS=1 rewrites it.
fn generated(name: &str, header: &str, rows: impl Iterator<Item = String>) {
    let old = fs::read_to_string(page(name)).unwrap();
    let (before, rest) = old.split_once(header).unwrap();
    let after = rest.find("\n\n").map_or("", |end| &rest[end + 1..]);
    let rule = "| --- ".repeat(header.matches('|').count() - 1);
    let new = format!("{before}{header}\n{rule}|\n{}{after}", rows.map(|row| row + "\n").collect::<String>());
    if env::var_os("PCTCHECK_UPDATE_DOCS").is_some() {
        fs::write(page(name), &new).unwrap();
    } else {
        assert!(old == new, "{name} is out of date: run the tests with PCTCHECK_UPDATE_DOCS=1");
    }
}

#[test]
fn generated_tables_are_current() {
    let row = |profile: Profile| {
        let (about, revision) =
            (profile.definition().about.replace('*', "\\*"), profile.standard().citation().1);
        format!("| `{}` | {about} | {} | {revision} |", profile.id(), profile.clause())
    };
    generated(
        "docs/profiles.md",
        "| Profile | What it does | Clause | Revision |",
        PROFILES.iter().map(Profile::from).map(row),
    );
}

#[test]
fn every_verb_has_an_example_in_its_help() {
    let project = Project::empty();
    let help = project.run(&["--help"]).stdout;
    let lines = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let verbs: Vec<_> = lines
        .filter(|line| !line.starts_with("   "))
        .map(|line| line.split_whitespace().next().unwrap())
        .collect();
    assert!(verbs.contains(&"check"));
    for verb in verbs.into_iter().filter(|verb| *verb != "help") {
        assert!(
            project
                .run(&[verb, "--help"])
                .stdout
                .split("Example")
                .nth(1)
                .unwrap()
                .contains(&format!("pctcheck {verb}")),
            "{verb}"
        );
    }
    assert!(project.run(&["completions", "bash"]).stdout.contains("whatwg/form-parse"));
    assert!(project.run(&["--version"]).stdout.contains("corpus"));
}
