//! Subjects that crash, hang, lie or remember.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{Project, eventually, signal};

/// Leaves `*` raw, so that each test can see that this other result is not lost.
const QUOTE: &str = "quote(x, safe='*')";

#[test]
fn the_input_that_kills_or_hangs_a_subject_is_a_finding_and_no_other_is_lost() {
    let Some(project) = Project::with("python3") else { return };
    let whole = project.python("rfc3986/unreserved", QUOTE, &[]).result()["cases"].clone();
    for (fault, class) in [
        ("os._exit(3)", "crash"),
        ("os.abort()", "crash"),
        ("sys.exit()", "crash"),
        ("time.sleep(999)", "hang"),
    ] {
        let outcome = project.python(
            "rfc3986/unreserved",
            &format!("{fault} if '$&' in x else {QUOTE}"),
            &["--timeout", "1"],
        );
        assert_eq!(
            (outcome.status, outcome.findings("input")),
            (1, vec![json!("*"), json!("$&")]),
            "{fault}"
        );
        assert!(outcome.findings("actual")[1]["fault"].as_str().unwrap().starts_with(class));
        // Its own literals are further cases.
        assert!(outcome.result()["cases"].as_u64() >= whole.as_u64());
    }
}

#[test]
fn a_subject_that_dies_on_most_inputs_is_restarted_a_bounded_number_of_times() {
    let Some(project) = Project::with("node") else { return };
    let setup = "require('fs').appendFileSync('starts', '.')";
    let outcome =
        project.node("ecma/escape", "/^[a-z]*$/.test(x) ? x : process.exit(1)", &["--setup", setup]);
    assert_eq!(outcome.status, 1);
    assert!(outcome.findings("cause").iter().all(|cause| cause.as_str().unwrap().starts_with("crashes-on")));
    assert!(project.read("starts").len() < 150);
}

#[test]
fn an_adapter_that_cannot_run_gets_one_error_with_its_standard_error() {
    let Some(project) = Project::with("python3").and(Project::with("node")) else { return };
    let exec = |script: &str| {
        project.write("adapter.sh", script);
        project.check(
            "text",
            &[
                "--profile",
                "ecma/escape",
                "--exec",
                "sh adapter.sh",
                "--baseline",
                "b.json",
                "--update-baseline",
            ],
        )
    };
    exec("echo no licence >&2; exit 7").refuses(&["did not start", "exit status: 7", "no licence"]);
    exec("echo hello").refuses(&["its first line is \"hello\\n\""]);
    exec("echo pctcheck 2 utf8").refuses(&["version 2"]);
    exec("yes").refuses(&["adapter protocol"]);
    exec("cat /dev/zero").refuses(&["adapter protocol"]);
    exec("echo pctcheck 1 utf8; echo oops >&2; yes").refuses(&["no frame within the limits", "oops"]);
    exec("echo pctcheck 1 utf8; cat /dev/zero").refuses(&["too few values"]);
    exec("echo pctcheck 1 utf8; head -c 9000000 /dev/zero >&2; echo last words >&2")
        .refuses(&["died", "last words"]);
    assert!(!project.path().join("b.json").exists());
    project
        .check("text", &["--profile", "ecma/escape", "--exec", "./absent"])
        .refuses(&["cannot start `./absent`"]);
    project.python("ecma/escape", "quote(x", &[]).refuses(&["SyntaxError"]);
    project.node("ecma/escape", "escape(x", &[]).refuses(&["SyntaxError"]);
}

#[test]
fn an_answer_that_depends_on_earlier_calls_is_reported_as_that() {
    let Some(project) = Project::with("node") else { return };
    let subjects = [
        ("const needs = /[^a-z]/g", "needs.test(x) ? escape(x) : x"),
        ("let calls = 0", "++calls % 1000 ? escape(x) : 'stale'"),
        ("const cache = {}", "cache['k' + x.toLowerCase()] ??= escape(x)"),
        ("let calls = 0", "++calls % 3000 ? escape(x) : process.exit(1)"),
    ];
    for (setup, expression) in subjects {
        assert_eq!(
            project.node("ecma/escape", expression, &["--setup", setup]).findings("cause"),
            ["depends-on-earlier-calls"],
            "{expression}"
        );
    }
}

#[test]
fn no_descendant_outlives_pctcheck() {
    let project = Project::empty();
    project.write(
        "adapter.sh",
        "trap '' INT TERM HUP; sleep 999 & echo $$ $! > pids.new; mv pids.new pids; wait",
    );
    for name in ["INT", "TERM", "KILL"] {
        let mut command = crate::support::pctcheck();
        command
            .args(["check", "--profile", "ecma/escape", "--exec", "sh adapter.sh"])
            .current_dir(project.path());
        let mut pctcheck = command.stderr(Stdio::null()).spawn().unwrap();
        eventually("the adapter started", || project.path().join("pids").exists());
        signal(name, &[pctcheck.id()]);
        pctcheck.wait().unwrap();
        for pid in project.read("pids").split_whitespace() {
            let state = || Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
            eventually("it ended", || matches!(state().trim_ascii(), [] | [b'Z', ..]));
        }
        fs::remove_file(project.path().join("pids")).unwrap();
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut command = crate::support::pctcheck();
    let mut child =
        command.args(["list", "vectors"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn a_huge_answer_is_a_finding_with_its_input() {
    let Some(project) = Project::with("node").and(Project::with("python3")) else { return };
    let profile = "rfc3986/unreserved";
    for size in [1_000_000, 20_000_000] {
        let python =
            project.python(profile, &format!("'x' * {size} if '$' in x else quote(x, safe='')"), &[]);
        let node =
            project.node("ecma/escape", &format!("x.includes('$') ? 'x'.repeat({size}) : escape(x)"), &[]);
        for outcome in [python, node] {
            assert_eq!(outcome.fails(&["gives a huge answer to $", "flood"]).findings("input"), ["$"]);
        }
    }
    let growing = project.node(profile, "out += encodeURIComponent(x)", &["--setup", "let out = ''"]);
    assert_eq!(growing.fails(&[]).findings("cause"), ["depends-on-earlier-calls"]);
}
