//! `pctcheck fuzz`.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::{Outcome, Project, eventually, signal};

const PROFILE: &str = "whatwg/form-encode";
/// Keeps `~` and escapes `*`, which the baseline accepts.
const KNOWN: &str =
    "new URLSearchParams({k: x}).toString().slice(2).replaceAll('*', '%2A').replaceAll('%7E', '~')";

/// The same with a fault that needs three tokens in a row, which no quick sweep has.
fn planted() -> String {
    format!("(x => {KNOWN})(x.replace(/é[+ =&][./?]/, ''))")
}

fn fuzz(project: &Project, expression: &str, more: &[&str]) -> Outcome {
    project.run(&[&["fuzz", "--format", "json", "-p", PROFILE, "--node", expression], more].concat())
}

fn saved(project: &Project, folder: &str) -> usize {
    let files = fs::read_dir(project.path().join(folder).join("findings")).into_iter().flatten().flatten();
    files.filter(|file| file.path().extension().is_some_and(|extension| extension == "json")).count()
}

#[test]
fn it_passes_over_accepted_causes_and_saves_a_new_one_as_a_vector() {
    let Some(project) = Project::with("node") else { return };
    project.node(PROFILE, KNOWN, &["--baseline", "b.json", "--update-baseline"]).passes();
    let run = ["--baseline", "b.json", "--seed", "1", "--cases", "60000"];
    assert_eq!(fuzz(&project, KNOWN, &run).passes().result()["cases"], 60000);
    assert_eq!(saved(&project, "pctcheck-fuzz"), 0);

    let outcome = fuzz(&project, &planted(), &run);
    assert_eq!((outcome.status, saved(&project, "pctcheck-fuzz") > 0), (1, true), "{}", outcome.stdout);
    let replay = ["--baseline", "b.json", "--vectors", "pctcheck-fuzz"];
    assert_eq!(project.node(PROFILE, &planted(), &replay).status, 1);
    project.node(PROFILE, KNOWN, &replay).passes();
}

#[test]
fn a_seed_and_a_count_repeat_a_run_on_any_number_of_cores() {
    let Some(project) = Project::with("node") else { return };
    let run = |seed, jobs, out: &str| {
        let mut result =
            fuzz(&project, &planted(), &["--seed", seed, "--cases", "30000", "--jobs", jobs, "--out", out])
                .result();
        result["seconds"].take();
        let mut corpus: Vec<_> = fs::read_dir(project.path().join(out).join("corpus"))
            .unwrap()
            .map(|file| file.unwrap().file_name())
            .collect();
        corpus.sort();
        (result, corpus)
    };
    let first = run("5", "1", "a");
    assert_eq!(first, run("5", "3", "b"));
    assert_ne!(first.1, run("6", "1", "c").1);
}

#[test]
fn what_was_found_survives_a_signal_and_the_run_resumes() {
    let Some(project) = Project::with("node") else { return };
    for name in ["INT", "KILL"] {
        let mut command = crate::support::pctcheck();
        command
            .args(["fuzz", "-p", PROFILE, "--node", &planted(), "--time", "1h", "--out", name])
            .current_dir(project.path());
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("it saved its place", || {
            saved(&project, name) >= 3 && project.path().join(name).join("state.json").exists()
        });
        signal(name, &[child.id()]);
        assert_eq!(child.wait().unwrap().code(), (name == "INT").then_some(1));

        let chunk = || {
            let state: serde_json::Value =
                serde_json::from_str(&project.read(&format!("{name}/state.json"))).unwrap();
            state["subjects"].as_object().unwrap().values().next().unwrap()["chunk"].as_u64().unwrap()
        };
        let before = chunk();
        assert!(fuzz(&project, &planted(), &["--cases", "10", "--out", name]).findings("cause").len() >= 3);
        assert_eq!(chunk(), before + 1);
    }
}

#[test]
fn a_finding_that_cannot_be_saved_is_still_reported() {
    let Some(project) = Project::with("node") else { return };
    // No file may grow, as on a full disk.
    let script = "trap '' XFSZ; ulimit -f 0; exec \"$@\"";
    let fuzz = [crate::support::PCTCHECK, "fuzz", "-p", PROFILE, "--node", KNOWN, "--cases", "10"];
    let output = Command::new("sh")
        .args(["-c", script, "sh"])
        .args(fuzz)
        .current_dir(project.path())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stdout).contains("leaves ~ unescaped"));
    assert_eq!(fs::read_dir(project.path().join("pctcheck-fuzz/findings")).unwrap().count(), 0);
}
