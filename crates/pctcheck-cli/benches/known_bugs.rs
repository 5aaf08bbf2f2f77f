//! Installs each release in corpus/known-bugs.json and http-bugs.json, and measures whether `pctcheck check` shows and gates its bug.
//!
//! `cargo bench --bench known_bugs [-- [--depth=D] [PART-OF-AN-ID-OR-A-PROFILE]]`. It needs npm, pip and cargo, their
//! registries, and python3.6 for two old servers.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use pctcheck::report::command_line;
use pctcheck::subject::{Launch, build};
use pctcheck::{Profile, Result, Value, files};
use pctcheck_subjects::{Spec, runtime};
use serde::Deserialize;

#[derive(Deserialize)]
struct Bug {
    id: String,
    ecosystem: String,
    package: String,
    buggy: String,
    fixed: Option<String>,
    profile: String,
    /// Its contract, as flags.
    #[serde(default)]
    flags: Vec<String>,
    /// Further arguments of `pip install` or `npm install`.
    #[serde(default)]
    install: Vec<String>,
    setup: String,
    /// An expression, or else the source of a server.
    #[serde(alias = "app")]
    call: String,
    python: Option<String>,
    /// Over HTTP, the input that shows it and the level that it must get there.
    input: serde_json::Value,
    verdict: Option<String>,
    kind: String,
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Shown>,
    choices: Vec<Shown>,
}

#[derive(Deserialize)]
struct Shown {
    #[serde(default)]
    cause: String,
    #[serde(default)]
    level: String,
    input: Value,
    actual: Value,
}

/// The causes that count as a kind, for bugs that have no fixed release to compare with.
const KINDS: &[(&str, &[&str])] = &[
    ("malformed-escape-throws", &["rejects-malformed-escape"]),
    ("lone-surrogate", &["lone-surrogate"]),
    ("invalid-utf8", &["invalid-utf8-undecoded", "whole-value-undecoded"]),
    ("astral", &["astral-as-surrogates"]),
    ("double-encoding", &["encodes-twice"]),
    ("stray-percent-not-encoded", &["percent-unescaped"]),
    ("normalise-over-decodes", &["decodes-too-much"]),
    ("stack-overflow", &["stack-overflow"]),
    ("layered-encoding", &["rejects-escaped-punctuation"]),
    ("template-shape", &["keeps-punctuation"]),
];

/// A longer input is judged by its cause alone.
const LONGEST_ARGUMENT: usize = 100_000;

const COMPONENTS: &[&str] =
    &["unreserved", "userinfo", "reg-name", "path-segment", "path", "query", "query-value", "fragment"];
const STRICT_NODE: &str =
    "encodeURIComponent(x).replace(/[!'()*]/g, c => '%' + c.charCodeAt(0).toString(16).toUpperCase())";

/// Functions that are right, each as a profile, a language and an expression.
fn correct_functions() -> Vec<(String, &'static str, String)> {
    let builtins =
        ["encodeURIComponent", "encodeURI", "decodeURIComponent", "decodeURI", "escape", "unescape"];
    let mut all: Vec<_> =
        builtins.iter().map(|name| (format!("ecma/{name}"), "--node", format!("{name}(x)"))).collect();
    for component in COMPONENTS {
        let (node, python) = match *component {
            "path" => (format!("x.split('/').map(x => {STRICT_NODE}).join('/')"), "quote(x, safe='/')"),
            _ => (STRICT_NODE.into(), "quote(x, safe='')"),
        };
        all.push((format!("rfc3986/{component}"), "--node", node));
        all.push((format!("rfc3986/{component}"), "--python", python.into()));
    }
    let decoders = [
        ("--node", "decodeURIComponent(x)"),
        ("--python", "unquote(x, errors='strict')"),
        ("--node", "(() => { try { return decodeURIComponent(x) } catch { return x } })()"),
        (
            "--node",
            "x.replace(/(%[0-9a-f]{2})+/gi, run => { try { return decodeURIComponent(run) } catch { return run } })",
        ),
        ("--python", "unquote(x)"),
        ("--python", "unquote(x, errors='surrogateescape')"),
    ];
    all.extend(decoders.map(|(language, code)| ("rfc3986/decode-utf8".into(), language, code.into())));
    all
}

/// One installed release.
struct Release<'a> {
    bug: &'a Bug,
    spec: Spec,
}

impl<'a> Release<'a> {
    fn install(bug: &'a Bug, version: &str) -> Result<Self> {
        let package = &bug.package;
        let into_cache = |command: &[&str]| {
            let label = format!("release-{}-{version}", package.replace(['/', '@'], ""));
            let workshop = build::Workshop::open(&label, "", &[("package.json", "{}")])?;
            let install =
                |folder: &Path| build::run(&Launch { folder: Some(folder.into()), ..Launch::new(command) });
            workshop.build("", |folder| install(folder).map(drop)).map(Path::to_path_buf)
        };
        let base = |key| {
            runtime(key).map(|runtime| Spec { setup: bug.setup.clone(), ..Spec::new(runtime, &bug.call) })
        };
        let is_server = Profile::named(&bug.profile)?.hop().is_some_and(|hop| !hop.is_client());
        let served = |program: &str, flag: &str| {
            runtime("serve").map(|runtime| Spec::new(runtime, &command_line([program, flag, &bug.call])))
        };
        let more = bug.install.iter().map(String::as_str);
        let spec = match &*bug.ecosystem {
            "npm" => {
                let release = format!("{package}@{version}");
                let command = ["npm", "install", "--ignore-scripts", "--no-audit", &release];
                let folder = into_cache(&Vec::from_iter(command.into_iter().chain(more)))?;
                Spec { folder: Some(folder), ..if is_server { served("node", "-e")? } else { base("node")? } }
            }
            "pypi" => {
                // The C extensions of old releases no longer compile, and each has a pure Python twin.
                let pure = format!("{}_NO_EXTENSIONS=1", package.to_uppercase());
                let (python, release) =
                    (bug.python.as_deref().unwrap_or("python3"), format!("{package}=={version}"));
                let command = ["env", &pure, python, "-m", "pip", "install", "--target=.", &release];
                let folder = into_cache(&Vec::from_iter(command.into_iter().chain(more)))?;
                Spec {
                    folder: Some(folder),
                    ..if is_server { served(python, "-c")? } else { base("python")? }
                }
            }
            _ => Spec { settings: [("crate", vec![format!("{package}@{version}")])].into(), ..base("rust")? },
        };
        Ok(Self { bug, spec })
    }

    /// Runs the command line. Returns its exit status and its report.
    fn check(&self, more: &[&str]) -> (i32, Report) {
        let (language, code) = (self.spec.runtime.about().key, &self.spec.code);
        let flag = format!("--{language}");
        let mut arguments = vec!["--profile", &self.bug.profile, &flag, code, "--setup", &self.spec.setup];
        arguments.extend(self.bug.flags.iter().map(String::as_str));
        arguments.extend(self.spec.settings.values().flatten().flat_map(|name| ["--crate", name]));
        check(self.spec.folder.as_deref().unwrap_or(Path::new(".")), &[&arguments, more].concat())
    }

    /// The cause that it shows on the bug's own input, if that has the level which the list gives.
    fn shows_as_listed(&self, verdict: &str) -> Option<String> {
        let (status, report) = self.check(&["--input-json", &self.bug.input.to_string()]);
        let level = if verdict == "declared" { "must" } else { verdict };
        let finding = report.findings.into_iter().find(|finding| finding.level == level);
        finding.map(|it| it.cause).or((status == 0 && verdict == "choice").then(|| "a choice".into()))
    }

    /// The buggy release's findings and choices on which this release is right, or chooses otherwise. `own` is
    /// this release's report.
    fn mends(&self, buggy: &Report, own: &Report) -> Option<String> {
        let mut mended = Vec::new();
        for shown in buggy.findings.iter().chain(&buggy.choices) {
            let input = serde_json::to_string(&shown.input).expect("a value is JSON");
            let is_mended = match input.len() > LONGEST_ARGUMENT {
                true => own.findings.iter().all(|other| other.cause != shown.cause),
                false if shown.cause.is_empty() => {
                    own.choices
                        .iter()
                        .all(|other| (&other.input, &other.actual) != (&shown.input, &shown.actual))
                        && self.check(&["--input-json", &input]).0 == 0
                }
                false => self.check(&["--input-json", &input]).0 == 0,
            };
            mended.extend(is_mended.then_some(if shown.cause.is_empty() {
                "a choice"
            } else {
                &shown.cause
            }));
        }
        mended.dedup();
        (!mended.is_empty()).then(|| mended.join(", "))
    }
}

fn check(folder: &Path, arguments: &[&str]) -> (i32, Report) {
    #[derive(Deserialize)]
    struct Document {
        results: Vec<Report>,
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_pctcheck"));
    let output = command
        .current_dir(folder)
        .args(["check", "--format=json"])
        .args(
            std::env::args()
                .filter(|argument| argument.starts_with("--depth=") && !arguments.contains(&"--input-json")),
        )
        .args(arguments)
        .output()
        .expect("it starts");
    let report =
        serde_json::from_slice(&output.stdout).ok().and_then(|mut document: Document| document.results.pop());
    let report =
        report.unwrap_or_else(|| panic!("{arguments:?}: {}", String::from_utf8_lossy(&output.stderr)));
    (output.status.code().unwrap_or(-1), report)
}

/// How many were met, of how many.
#[derive(Default)]
struct Score(usize, usize);

impl Score {
    fn add(&mut self, met: bool) -> &'static str {
        *self = Self(self.0 + usize::from(met), self.1 + 1);
        if met { "yes" } else { "NO" }
    }
}

fn main() -> Result<ExitCode> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut bugs = Vec::new();
    for name in ["known-bugs.json", "http-bugs.json"] {
        let list = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../corpus").join(name);
        bugs.extend(files::parse_json::<Vec<Bug>>(&list, &files::read(&list)?)?);
    }
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let [mut shown, mut gated, mut kind, mut quiet] = <[Score; 4]>::default();
    let (mut most_findings, mut slowest) = (0, 0f64);
    println!("| Bug | Shown | As | Gated | Findings | Seconds |\n| --- | --- | --- | --- | --- | --- |");
    for bug in bugs.iter().filter(|bug| bug.id.contains(&filter) || bug.profile.contains(&filter)) {
        let buggy = Release::install(bug, &bug.buggy)?;
        // That builds it, outside the time.
        let listed = bug.verdict.as_ref().map(|verdict| buggy.shows_as_listed(verdict));
        if listed.is_none() {
            buggy.spec.subject(None, Profile::named(&bug.profile)?)?.start()?;
        }
        let started = Instant::now();
        let (_, report) = buggy.check(&[]);
        let seconds = started.elapsed().as_secs_f64();
        (most_findings, slowest) = (most_findings.max(report.findings.len()), slowest.max(seconds));
        let (is_shown, cause, is_gated) = if let Some(version) = &bug.fixed {
            let fixed = Release::install(bug, version)?;
            let baseline = format!("--baseline={}", scratch.path().join(&bug.id).display());
            let (_, own) = fixed.check(&[&baseline, "--update-baseline"]);
            let gates = (fixed.check(&[&baseline]).0, buggy.check(&[&baseline]).0) == (0, 1);
            let cause = fixed.mends(&report, &own).filter(|_| listed != Some(None));
            (shown.add(cause.is_some()), cause, gated.add(gates))
        } else {
            let causes =
                KINDS.iter().find(|(kind, _)| *kind == bug.kind).map_or(&[][..], |(_, causes)| causes);
            let cause = report.findings.iter().map(|finding| finding.cause.clone()).find(|cause| {
                causes.contains(&&**cause) || listed.as_ref().is_some_and(|it| it.as_ref() == Some(cause))
            });
            (kind.add(cause.is_some()), cause, "no fix")
        };
        println!(
            "| {} | {is_shown} | {} | {is_gated} | {} | {seconds:.1} |",
            bug.id,
            cause.unwrap_or_default(),
            report.findings.len()
        );
    }
    for (profile, language, code) in correct_functions().iter().filter(|_| filter.is_empty()) {
        let setup = if *language == "--python" { "from urllib.parse import *" } else { "" };
        if quiet.add(check(scratch.path(), &["--profile", profile, language, code, "--setup", setup]).0 == 0)
            != "yes"
        {
            println!("false alarm: {code} under {profile}");
        }
    }
    println!(
        "\nshown: {} of {}\nof the right kind, where there is no fix: {} of {}",
        shown.0, shown.1, kind.0, kind.1
    );
    println!(
        "gated: {} of {}\nfalse alarms: {} in {} correct functions",
        gated.0,
        gated.1,
        quiet.1 - quiet.0,
        quiet.1
    );
    println!("most findings: {most_findings}\nslowest check: {slowest:.1} s");
    Ok(ExitCode::from(u8::from([shown, gated, kind, quiet].iter().any(|score| score.0 < score.1))))
}
