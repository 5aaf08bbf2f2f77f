//! `pctcheck campaign` against real sshd.

mod lab;

use std::fs;
use std::process::{Child, Command, Stdio};

use lab::{Lab, Worker, family, free_port, processes, write_script};
use serde_json::Value;

use crate::support::{Outcome, eventually, need, pctcheck, signal};

/// The exit status, the JSON report and the messages.
fn finish(command: &mut Command) -> (i32, Value, String) {
    let Outcome { status, stdout, stderr } = Outcome::of(command.args(["--format", "json"]));
    (status, serde_json::from_str(&stdout).unwrap_or_default(), stderr)
}

fn with_target(lab: &Lab, hosts: &[&str], rounds: &str, tasks: &str) -> Command {
    write_script(&lab.project.join("target"), include_str!("target.sh"));
    let mut command = lab.campaign(hosts);
    command.args(["--libfuzzer", "target", "--cases", "10", "--rounds", rounds, "--tasks", tasks]);
    command
}

/// Signals the controller alone, and waits until all that it started is gone, on `worker` too.
fn stop(mut controller: Child, name: &str, worker: &Worker) {
    let mut started = family(controller.id());
    assert!(started.len() > 3, "GNU parallel and ssh are running");
    started.push(worker.lines("begun").last().unwrap().parse().unwrap());
    signal(name, &[controller.id()]);
    controller.wait().unwrap();
    eventually("nothing is left", || processes().iter().all(|(id, _)| !started.contains(id)));
}

#[test]
fn every_task_arrives_once_though_a_worker_and_the_controller_are_killed() {
    let Some(lab) = Lab::new() else { return };
    let (steady, mut doomed) = (lab.worker(), lab.worker());
    fs::write(doomed.home.join("quota"), "0").unwrap();
    fs::write(steady.home.join("quota"), "4").unwrap();
    let mut campaign = with_target(&lab, &[&steady.name, &doomed.name], "2", "3");
    let controller = campaign.stderr(Stdio::null()).spawn().unwrap();

    eventually("the doomed worker is in a task", || doomed.lines("begun").len() == 1);
    doomed.kill();
    eventually("round 2 is in its second task", || steady.lines("begun").len() == 5);
    eventually("its first is merged", || lab.project.join("out é/tasks/4.json").exists());
    let (status, _, said) = finish(&mut with_target(&lab, &[&steady.name], "2", "3"));
    assert!(status == 2 && said.contains("another campaign is running"), "{said}");
    stop(controller, "KILL", &steady);
    assert_eq!(lab.contents("findings").len(), 4);

    fs::remove_file(steady.home.join("quota")).unwrap();
    for _ in 0..2 {
        let (status, report, said) = finish(&mut with_target(&lab, &[&steady.name, &doomed.name], "2", "3"));
        let mut seeds = steady.lines("finished");
        seeds.sort();
        assert_eq!((status, seeds.len()), (1, 6), "{said}");
        assert_eq!((&lab.contents("findings"), &lab.contents("corpus")), (&seeds, &seeds));
        assert_eq!((report["crashes"].as_array().unwrap().len(), &report["cases"]), (6, &60.into()));
    }
    assert_eq!(steady.lines("corpus-sizes"), ["0", "0", "0", "3", "4", "4"]);
    assert_eq!(fs::read_dir(steady.home.join(".cache/pctcheck")).unwrap().count(), 0);
}

#[test]
fn ctrl_c_leaves_no_process() {
    let Some(lab) = Lab::new() else { return };
    let worker = lab.worker();
    fs::write(worker.home.join("quota"), "0").unwrap();
    let controller = with_target(&lab, &[&worker.name], "1", "2").stderr(Stdio::null()).spawn().unwrap();
    eventually("a task runs", || worker.lines("begun").len() == 1);
    stop(controller, "INT", &worker);
}

#[test]
fn a_server_is_fuzzed_on_a_worker() {
    let Some(lab) = Lab::new() else { return };
    let worker = lab.worker();
    worker.install_python();
    let app = "
import http.server as web, os, urllib.parse
class Echo(web.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(urllib.parse.unquote_to_bytes(self.path[3:].replace('+', ' ').encode('latin1')))
web.ThreadingHTTPServer(('127.0.0.1', int(os.environ['PORT'])), Echo).serve_forever()";
    fs::write(lab.project.join("app.py"), app).unwrap();
    let mut campaign = lab.campaign(&[&worker.name]);
    campaign.args([
        "-p=http/path-param",
        "--serve=python3 app.py",
        "--ship=app.py",
        "--cases=500",
        "--rounds=1",
        "--tasks=1",
    ]);
    let (status, report, said) = finish(&mut campaign);
    assert_eq!(
        (status, &report["results"][0]["findings"][0]["cause"]),
        (1, &"plus-as-space".into()),
        "{said}"
    );
}

#[test]
fn a_subject_is_shipped_as_written_and_unfit_hosts_are_named() {
    let Some(lab) = Lab::new() else { return };
    let (good, bare, alien, stranger) = (lab.worker(), lab.worker(), lab.worker(), lab.stranger());
    good.install_python();
    alien.wrap_rsync(
        r#""$rsync" "$@" && for file in .cache/*/*/pctcheck; do printf '\177ELF\0' >"$file"; done"#,
    );
    let (dead, known_hosts) = (format!("127.0.0.1:{}", free_port()), lab.known_hosts());

    fs::create_dir(lab.project.join("la lib")).unwrap();
    fs::write(lab.project.join("la lib/mine.py"), "from urllib.parse import quote\n").unwrap();
    let config = "[subjects.mine]\nprofile = 'rfc3986/unreserved'\npython = 'mine.quote(x, safe=\"/\")'\n\
                  setup = 'import sys; sys.path.append(\"la lib\"); import mine'\n";
    fs::write(lab.project.join("pctcheck.toml"), config).unwrap();
    let accept = ["check", "--depth", "quick", "--update-baseline"];
    let mut check = pctcheck();
    assert!(check.args(accept).current_dir(&lab.project).output().unwrap().status.success());

    let name = "{} {= die =} $(exit 9) `exit 9` '\"; é";
    let mut campaign = lab.campaign(&[&good.name, &bare.name, &alien.name, &stranger.name, &dead]);
    campaign.args([
        "mine", "--ship", "la lib", "--cases", "3000", "--rounds", "2", "--tasks", "1", "--seed", "1",
    ]);
    campaign.args([
        "--name",
        name,
        "--profile",
        "rfc3986/unreserved",
        "--setup",
        "from urllib.parse import quote",
    ]);
    // It is named by a path that the worker does not have.
    fs::write(lab.project.join("words"), "word\n").unwrap();
    campaign.arg("--dict").arg(lab.project.join("words"));
    let (status, report, said) = finish(campaign.args(["--python", "quote(x, safe='$`{}'[0])"]));

    assert_eq!(status, 1, "{said}");
    for (host, cause) in [
        (&bare.name, "it cannot run what is to be fuzzed"),
        (&alien.name, "it cannot run this pctcheck binary"),
        (&stranger.name, "it is unreachable"),
        (&dead, "it is unreachable"),
    ] {
        assert!(said.contains(&format!("{host} is left out of this round: {cause}")), "{said}");
    }
    assert!(said.contains("python3") && said.contains("check its host key"), "{said}");
    assert_eq!(lab.known_hosts(), known_hosts);
    for worker in [&good, &bare, &alien] {
        assert_eq!(fs::read_dir(worker.home.join(".cache/pctcheck")).unwrap().count(), 0, "{}", worker.name);
    }
    let new_inputs = |subject: &str| -> Vec<Value> {
        let result = report["results"].as_array().unwrap().iter().find(|result| result["subject"] == subject);
        let findings = result.unwrap()["findings"].as_array().unwrap().iter();
        findings.filter(|finding| finding["known"] == false).map(|finding| finding["input"].clone()).collect()
    };
    assert_eq!([new_inputs("mine"), new_inputs(name)], [vec![], vec![Value::from("$")]]);
    assert!(report["results"].as_array().unwrap().iter().all(|result| result["cases"].as_u64() > Some(3000)));
    assert_eq!((lab.contents("findings").len(), lab.contents("tasks").len()), (1, 2));
}

#[test]
fn nothing_that_a_worker_returns_lands_outside_the_folder() {
    let Some(lab) = Lab::new() else { return };
    let (worker, outside) = (lab.worker(), lab.project.join("outside"));
    let climbing =
        r#"{"version": 1, "task": 1, "cases": {}, "findings": {"../../outside": "x"}, "corpus": {}}"#;
    for (tamper, cause) in [
        (format!("echo '{climbing}' >$file"), "is not a plain file name"),
        ("ln -s ../../outside $file".into(), "no usable result"),
        ("mkdir $file; echo x >$file/outside".into(), "no usable result"),
        ("dd if=/dev/null of=$file bs=1048576 seek=4096".into(), "no usable result"),
    ] {
        let sending = format!("file=parcel-1.json; rm -rf $file; {tamper}");
        worker.wrap_rsync(&format!("case $* in *--sender*) {sending};; esac\nexec \"$rsync\" \"$@\""));
        let (status, _, said) = finish(&mut with_target(&lab, &[&worker.name], "1", "1"));
        assert!(status == 2 && said.contains(cause), "{tamper}: {said}");
        assert!(!outside.exists() && lab.contents("findings").is_empty(), "{tamper}");
    }
}

#[test]
fn bad_files_are_refused_with_their_place() {
    let Some(lab) = Lab::new() else { return };
    let dead = format!("127.0.0.1:{}", free_port());
    let refused = |command: &mut Command, cause: &str| {
        let (status, _, said) = finish(command);
        assert!(status == 2 && said.contains(cause), "{said}");
    };
    refused(&mut with_target(&lab, &[&dead, "a;b"], "1", "1"), "hosts.txt:5: `a;b` is not a host name");
    refused(&mut with_target(&lab, &["a\n<<<<<<< ours"], "1", "1"), "hosts.txt:4: unresolved merge conflict");
    refused(with_target(&lab, &[&dead], "1", "1").args(["--ship", "absent"]), "absent: No such file");
    refused(with_target(&lab, &[&dead], "1", "1").args(["--seed", "1"]), "no host can run the campaign");
    refused(with_target(&lab, &[&dead], "1", "1").args(["--seed", "2"]), "has the seed 1");
    refused(lab.campaign(&[&dead]).arg("reference/rfc3986/path"), "fuzzes the libFuzzer target");
    fs::write(lab.project.join("out é/campaign.json"), r#"{"version": 2}"#).unwrap();
    refused(&mut with_target(&lab, &[&dead], "1", "1"), "campaign.json:1: format version 2 is newer");
}

#[test]
fn changed_code_is_fuzzed_anew() {
    let Some(lab) = Lab::new() else { return };
    let worker = lab.worker();
    worker.install_python();
    let run = |needle: &str| {
        let source = format!(
            "import re, urllib.parse\nf = lambda x: urllib.parse.quote(re.sub('{needle}', '', x), safe='')\n"
        );
        fs::write(lab.project.join("mine.py"), source).unwrap();
        let mut campaign = lab.campaign(&[&worker.name]);
        campaign.args(["--ship", ".", "--cases", "30000", "--rounds", "1", "--seed", "1"]);
        let (status, report, said) = finish(campaign.args([
            "-p",
            "rfc3986/unreserved",
            "--python",
            "mine.f(x)",
            "--setup",
            "import mine",
        ]));
        (status, report["results"][0]["cases"].as_u64(), lab.contents("tasks").len(), said)
    };
    // No quick sweep has these three tokens in a row.
    for (needle, status, tasks) in [("", 0, 1), ("", 0, 1), ("é[+ =&][./?]", 1, 2), ("", 0, 3)] {
        let (actual, cases, done, said) = run(needle);
        assert_eq!((actual, cases, done), (status, Some(30000), tasks), "{needle}: {said}");
    }
    assert!(lab.contents("findings").is_empty() && !lab.contents("fixed/2").is_empty());
}

#[test]
fn private_files_go_only_when_named_and_links_arrive_whole() {
    let Some(lab) = Lab::new() else { return };
    let worker = lab.worker();
    let secrets = [".git/config", ".hg/store", ".env", "src/.env.local", "../lib/.git", "../lib/.envrc"];
    for name in secrets.iter().chain(&["src/code", "../lib/code", ".env.test"]) {
        pctcheck::files::write_atomically(&lab.project.join(name), name).unwrap();
    }
    for (target, name) in [("../lib", "lib"), ("src", "inner"), ("..", "src/loop"), ("gone", "dangling")] {
        std::os::unix::fs::symlink(target, lab.project.join(name)).unwrap();
    }
    // The worker cannot remove anything.
    write_script(&worker.home.join("bin/rm"), "case $* in -rf*campaign-*) exit 1;; esac");
    let mut campaign = with_target(&lab, &[&worker.name], "1", "1");
    let (status, report, said) = finish(campaign.args(["--ship", ".", "--ship", ".env.test"]));
    assert_eq!(status, 1, "{said}");
    assert!(
        report["notes"][0].as_str().unwrap().starts_with(&format!("{} was not cleaned", worker.name)),
        "{report}"
    );

    let campaigns = fs::read_dir(worker.home.join(".cache/pctcheck")).unwrap();
    let shipped = campaigns.flatten().next().unwrap().path().join("project");
    for name in ["src/code", "lib/code", "inner/loop/lib/code", ".env.test"] {
        assert!(shipped.join(name).is_file(), "{name}");
    }
    for name in secrets.iter().map(|name| name.trim_start_matches("../")).chain(["out é", "dangling"]) {
        assert!(!pctcheck::files::is_present(&shipped.join(name)), "{name}");
    }

    fs::remove_file(worker.home.join("bin/rm")).unwrap();
    std::os::unix::fs::symlink(need("rm").unwrap(), worker.home.join("bin/rm")).unwrap();
    let mut campaign = with_target(&lab, &[&worker.name], "1", "1");
    assert_eq!(
        finish(campaign.args(["--ship", ".", "--ship", ".env.test"])).1["notes"],
        serde_json::json!([])
    );
    assert!(!shipped.exists());
}
