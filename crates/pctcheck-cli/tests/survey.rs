//! `pctcheck survey` over the built-in subjects.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use pctcheck_subjects::{REFERENCE, all, missing_runtime};
use serde_json::{Value, json};

use crate::support::{Outcome, pctcheck, skip};

fn survey(arguments: &[&str], variables: &[(&str, &str)]) -> Value {
    let mut survey = pctcheck();
    survey.args(["survey", "--depth", "quick", "--format", "json"]).args(arguments);
    survey.env("PCTCHECK_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("survey cache"));
    Outcome::of(survey.envs(variables.iter().copied())).passes().json()
}

static SURVEY: LazyLock<Value> = LazyLock::new(|| survey(&[], &[]));

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Whether this subject's runtime is here. Without it the test is skipped, unless skips are forbidden.
fn can_run(name: &str) -> bool {
    let subject = all().into_iter().find(|subject| subject.name == name).unwrap();
    let Some(how) = missing_runtime(&subject) else { return true };
    skip(&format!("{name} cannot run: {how}"));
    false
}

/// A subject's result, if it can run here.
fn result(name: &str) -> Option<&'static Value> {
    can_run(name)
        .then(|| items(&SURVEY["results"]).iter().find(|result| result["subject"] == name).expect(name))
}

/// Asserts that some example of some finding fits, given its input and its actual answer.
#[track_caller]
fn assert_shows(name: &str, fits: impl Fn(&Value, &Value) -> bool) {
    let Some(result) = result(name) else { return };
    let findings = items(&result["findings"]);
    let more = findings.iter().filter_map(|finding| finding["more"].as_array()).flatten();
    let shown = findings.iter().chain(more).any(|example| fits(&example["input"], &example["actual"]));
    assert!(shown, "{name}: {findings:#?}");
}

#[test]
fn every_subject_of_nine_languages_and_two_browsers_runs() {
    let mut subjects = all();
    subjects.retain(|subject| !subject.name.starts_with(REFERENCE));
    let languages: BTreeSet<_> = subjects.iter().map(|subject| subject.language.as_str()).collect();
    assert_eq!(
        languages,
        ["c", "chromium", "dotnet", "firefox", "go", "java", "node", "php", "python", "ruby", "rust"].into()
    );
    for not_run in items(&SURVEY["not_run"]) {
        assert!(!can_run(text(&not_run["subject"])), "{not_run}");
    }
    assert_eq!(items(&SURVEY["results"]).len() + items(&SURVEY["not_run"]).len(), subjects.len());
    for result in items(&SURVEY["results"]) {
        assert!(result["cases"].as_u64() > Some(100) && result["incomplete"].is_null(), "{result}");
        assert!(text(&result["subject_version"]).contains(|c: char| c.is_ascii_digit()), "{result}");
    }
}

#[test]
fn the_reference_is_held_to_the_vectors_and_not_to_itself() {
    assert!(items(&SURVEY["results"]).iter().all(|result| !text(&result["subject"]).starts_with(REFERENCE)));
    let vectors = pctcheck::report::show::count(pctcheck::vectors::builtin().len(), "vector");
    assert!(text(&SURVEY["notes"][0]).contains(&format!("passes all {vectors}")), "{}", SURVEY["notes"]);
}

#[test]
fn functions_that_write_the_same_have_the_same_profile() {
    for name in ["python/quote_plus", "go/QueryEscape", "ruby/CGI.escape"] {
        let Some(result) = result(name) else { continue };
        assert_eq!(
            (&result["profile"], &result["findings"]),
            (&json!("common/form-encode"), &json!([])),
            "{name}"
        );
    }
}

#[test]
fn no_encoder_is_said_to_decode() {
    for result in items(&SURVEY["results"]) {
        let role = pctcheck::Profile::named(text(&result["profile"])).unwrap().role();
        let decodes = items(&result["choices"]).iter().any(|choice| choice["behaviour"] == "decodes");
        assert!(role != pctcheck::profile::Role::Encodes || !decodes, "{result}");
    }
}

#[test]
fn what_breaks_a_functions_own_documentation_is_a_finding() {
    for name in ["java/URLDecoder", "ruby/CGI.unescape"] {
        assert!(result(name).is_none_or(|result| result["claim"] == "conforms"), "{name}");
    }
    let folder = tempfile::tempdir().unwrap();
    let signed = folder.path().join("Signed.java");
    let source = r#"class Signed { public static void main(String[] none) throws Exception {
        try { System.out.print(java.net.URLDecoder.decode("%+1", "UTF-8").length() == 1); }
        catch (IllegalArgumentException refused) { System.out.print(false); } } }"#;
    fs::write(&signed, source).unwrap();
    if can_run("java/URLDecoder") && holds(&["java", signed.to_str().unwrap()]) {
        assert_shows("java/URLDecoder", |input, actual| {
            ["%+", "%-"].iter().any(|signed| text(input).starts_with(signed)) && text(actual).len() == 1
        });
    }
    if can_run("ruby/CGI.unescape") && holds(&["ruby", "-rcgi", "-e", "p CGI.unescape('%+') == '%+'"]) {
        assert_shows("ruby/CGI.unescape", |input, actual| {
            text(input).ends_with("%+") && text(actual).ends_with("%+")
        });
    }
    let documented = result("php/parse_str").map(|result| result["findings"].to_string());
    assert!(documented.is_none_or(|findings| !findings.contains("[\"_\"")));
}

/// Between them these send every kind of value through every adapter, so a finding here is the adapter's fault.
#[test]
fn correct_functions_are_not_accused() {
    for name in [
        "node/encodeURIComponent",
        "node/decodeURIComponent",
        "node/URLSearchParams.toString",
        "python/quote",
        "python/unquote_to_bytes",
        "python/parse_qsl-keep-blank",
        "go/PathEscape",
        "go/PathUnescape",
        "go/Values.Encode",
        "ruby/URI.encode_www_form_component",
        "ruby/URI.encode_www_form",
        "php/rawurlencode",
        "php/rawurldecode",
        "dotnet/Uri.EscapeDataString",
        "dotnet/Uri.UnescapeDataString",
        "c/curl_easy_escape",
        "c/curl_easy_unescape",
        "c/g_uri_escape_string",
        "c/g_uri_unescape_bytes",
    ] {
        if let Some(result) = result(name) {
            assert_eq!(result["findings"], json!([]), "{name}");
        }
    }
}

/// Whether the command prints `true`. Releases differ, so a direct call says what the survey must show.
fn holds(command: &[&str]) -> bool {
    let output = Command::new(command[0]).args(&command[1..]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().to_lowercase().parse().unwrap()
}

#[test]
fn node_has_a_finding_just_where_a_direct_call_is_wrong() {
    for (name, is_wrong) in [
        ("node/URL.pathname", "new URL('https://a.test/^').pathname === '/^'"),
        ("node/URLSearchParams.parse", "!new URLSearchParams('k=†%FF').get('k').includes('†')"),
    ] {
        let Some(result) = result(name) else { continue };
        assert_eq!(result["findings"] != json!([]), holds(&["node", "-p", is_wrong]), "{result:#}");
    }
}

#[test]
fn python_departs_on_blank_values() {
    assert_shows("python/parse_qsl", |input, actual| input != "" && *actual == json!([]));
}

#[test]
fn java_writes_a_question_mark_for_a_lone_surrogate() {
    assert_shows("java/URLEncoder", |input, actual| input["utf16"].is_array() && actual == "%3F");
}

#[test]
fn a_missing_runtime_is_listed_with_how_to_get_it() {
    let empty = tempfile::tempdir().unwrap();
    let report = survey(&[], &[("PATH", empty.path().to_str().unwrap())]);
    assert!(items(&report["results"]).iter().all(|result| result["language"] == "rust"));
    let not_run = items(&report["not_run"]);
    assert_eq!(not_run.len(), all().iter().filter(|subject| !subject.is_in_process()).count());
    assert!(not_run.iter().all(|subject| text(&subject["hint"]).starts_with("install ")), "{not_run:?}");
}

#[test]
fn missing_headers_stop_only_their_own_library() {
    if !can_run("c/curl_easy_escape") {
        return;
    }
    let packages = tempfile::tempdir().unwrap();
    let found = Command::new("pkg-config").args(["--cflags", "--libs", "libcurl"]).output().unwrap();
    let flags = String::from_utf8(found.stdout).unwrap();
    let description = format!("Name: libcurl\nDescription: libcurl\nVersion: 1\nLibs: {flags}");
    fs::write(packages.path().join("libcurl.pc"), description).unwrap();
    let only_curl = [("PKG_CONFIG_LIBDIR", packages.path().to_str().unwrap()), ("PKG_CONFIG_PATH", "")];
    let report = survey(&["--language", "c"], &only_curl);
    assert_eq!(items(&report["results"]).len(), 2);
    let not_run = items(&report["not_run"]);
    assert_eq!(not_run.len(), 4);
    assert!(not_run.iter().all(|subject| text(&subject["hint"]).contains("libglib2.0-dev")), "{not_run:?}");
}

#[test]
fn a_function_that_the_runtime_lacks_is_not_run() {
    if !can_run("ruby/CGI.escapeURIComponent") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let older = "require 'cgi'\nCGI.singleton_class.undef_method(:escapeURIComponent) rescue nil\n";
    fs::write(folder.path().join("older.rb"), older).unwrap();
    let variables = [("RUBYLIB", folder.path().to_str().unwrap()), ("RUBYOPT", "-rolder")];
    let report = survey(&["--language", "ruby"], &variables);
    let is_it = |entry: &&Value| entry["subject"] == "ruby/CGI.escapeURIComponent";
    assert_eq!(items(&report["results"]).iter().find(is_it), None);
    let not_run = items(&report["not_run"]).iter().find(is_it).unwrap();
    assert!(text(&not_run["reason"]).contains("NoMethodError"), "{not_run}");
}
