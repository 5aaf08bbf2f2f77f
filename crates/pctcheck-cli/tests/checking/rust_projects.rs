//! `--rust` checks the code that a project ships.

use std::process::Command;

use crate::support::{Outcome, Project};

/// The crate `mine` in a workspace, with the `function` `f` and these lines of dependencies.
fn workspace(function: &str, dependencies: &str) -> Project {
    let project = Project::empty();
    project.write("Cargo.toml", "[workspace]\nmembers = ['mine']\nresolver = '2'\n");
    let manifest = "[package]\nname = 'mine'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n[dependencies]\n";
    project.write("mine/Cargo.toml", format!("{manifest}{dependencies}"));
    project.write("mine/lib.rs", format!("pub fn f(x: &str) -> String {{ {function} }}"));
    project
}

fn check(project: &Project, profile: &str) -> Command {
    project
        .command(".", &["check", "--depth=quick", "-p", profile, "--rust", "mine::f(x)", "--crate", "mine"])
}

#[test]
fn the_projects_lock_file_and_patches_apply() {
    // Before 1.3, this crate's decoder rejected a stray %.
    let project = workspace("urlencoding::decode(x).unwrap_or_default()", "urlencoding = '1'");
    let lock = |version: &str| {
        let mut cargo = Command::new("cargo");
        cargo.args(["update", "--quiet", "urlencoding", "--precise", version]).current_dir(project.path());
        assert!(cargo.status().unwrap().success());
    };
    let drops_stray_percent = || {
        let outcome = Outcome::of(check(&project, "whatwg/decode-utf8").arg("--format=json"));
        outcome.findings("input").contains(&"%".into())
    };
    lock("1.0.0");
    let locked = project.read("Cargo.lock");
    assert!(drops_stray_percent());
    assert_eq!(project.read("Cargo.lock"), locked);
    lock("1.3.3");
    assert!(!drops_stray_percent());

    project.write(
        "Cargo.toml",
        project.read("Cargo.toml") + "[patch.crates-io]\nurlencoding = { path = 'fork' }\n",
    );
    project.write(
        "fork/Cargo.toml",
        "[package]\nname = 'urlencoding'\nversion = '1.3.3'\n[lib]\npath = 'lib.rs'\n",
    );
    project.write(
        "fork/lib.rs",
        "pub fn decode(x: &str) -> Option<String> { Some(x.replace('$', \"patched\")) }",
    );
    Outcome::of(&mut check(&project, "property/round-trip")).fails(&["patched"]);
}

#[test]
fn the_projects_toolchain_and_cargo_settings_apply_but_not_its_target() {
    let project = workspace("x.replace('$', env!(\"MARK\"))", "");
    project.write(
        ".cargo/config.toml",
        "[env]\nMARK = 'configured'\n[build]\ntarget = 'wasm32-unknown-unknown'\n",
    );
    let mut command = check(&project, "property/round-trip");
    Outcome::of(command.env("CARGO_BUILD_TARGET", "thumbv6m-none-eabi")).fails(&["configured"]);

    // Only rustup reads this file, and it sets the variable for the tests.
    if std::env::var_os("RUSTUP_TOOLCHAIN").is_some() {
        project.write("rust-toolchain.toml", "[toolchain]\nchannel = 'our-own-build'\n");
        Outcome::of(command.env_remove("RUSTUP_TOOLCHAIN")).refuses(&["our-own-build"]);
    }
}

#[test]
fn an_overflow_is_a_panic_and_no_err_is_a_mistake() {
    let project = workspace(
        "x.bytes().map(|byte| byte + 100).for_each(|sum| _ = std::hint::black_box(sum)); x.into()",
        "",
    );
    Outcome::of(&mut check(&project, "property/round-trip")).fails(&["overflow"]);
    let setup = "#[derive(Debug)] struct TypeError";
    let expression = "if x.contains('%') { Err(TypeError) } else { Ok(x) }";
    project.check("text", &["-p", "property/no-crash", "--rust", expression, "--setup", setup]).passes();
}

#[test]
fn a_version_may_be_given_in_part() {
    let project = Project::empty();
    for name in ["urlencoding@2", "urlencoding@2.1"] {
        project
            .check("text", &["-p", "rfc3986/unreserved", "--rust", "urlencoding::encode(x)", "--crate", name])
            .passes();
    }
}
