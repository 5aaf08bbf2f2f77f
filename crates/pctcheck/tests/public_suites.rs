//! The reference against other projects' test data, which is read from `../shared/public`.

#[path = "support/skip.rs"]
mod skip;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use pctcheck::value::{Strings, Takes};
use pctcheck::{Profile, Value, vectors};
use serde_json::Value as Json;

/// A file or folder in `shared/` beside the checkout, or `None` when the test is skipped.
fn shared(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(name);
    if !path.exists() {
        skip::skip(&format!("there is no ../shared/{name}"));
        return None;
    }
    Some(path)
}

fn read_json(path: &Path) -> Json {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn answer(profile: &str, input: impl AsRef<[u8]>) -> Value {
    Profile::named(profile).unwrap().answer(input.as_ref(), Strings::Utf8)
}

fn text(profile: &str, input: impl AsRef<[u8]>) -> String {
    String::from_utf8(answer(profile, input).data().unwrap().to_vec()).unwrap()
}

#[test]
fn the_reference_passes_web_platform_tests() {
    let Some(folder) = shared("public/wpt") else { return };
    let loaded = vectors::load(&[folder]).unwrap();
    let mut counts = BTreeMap::new();
    for vector in &loaded.vectors {
        let (strings, input) = vector.case().unwrap();
        assert_eq!(vector.full_profile().unwrap().answer(&input, strings), vector.expected, "{}", vector.id);
        *counts.entry(&*vector.source.section).or_insert(0) += 1;
    }
    let expected = [
        ("url/percent-encoding", 16),
        ("url/setters", 75),
        ("url/urlencoded-parser", 35),
        ("url/urlsearchparams-stringifier", 27),
    ];
    assert_eq!(counts, expected.into());
    let (setters, stringifier, whole_urls, idna) = (278 - 75, 37 - 27, 891 + 1, 87);
    assert_eq!(loaded.left_out, setters + stringifier + whole_urls + idna);
}

/// These take two profiles in a row, so they are no vectors.
#[test]
fn the_reference_parses_and_serializes_as_web_platform_tests_do() {
    let Some(path) = shared("public/wpt/urlsearchparams-stringifier.json") else { return };
    let mut cases: Vec<Json> = serde_json::from_value(read_json(&path)).unwrap();
    cases.retain(|case| case["operation"] == "parse-then-serialize");
    assert_eq!(cases.len(), 8);
    for case in cases {
        let pairs = answer("whatwg/form-parse", case["input"].as_str().unwrap());
        let pairs = Strings::Utf8.input(Takes::Pairs, &pairs).unwrap();
        assert_eq!(text("whatwg/form-serialize", pairs), case["output"]);
    }
}

#[test]
fn the_reference_passes_the_sigv4_suite() {
    let Some(path) = shared("public/aws-sigv4/cases.json") else { return };
    let cases: Vec<Json> = serde_json::from_value(read_json(&path)).unwrap();
    assert_eq!(cases.len(), 7);
    for case in cases {
        let target = case["request_target"].as_str().unwrap();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        assert_eq!(text("sigv4/s3-key", path), case["canonical_uri"]);
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        let pairs = Value::pairs(
            pairs
                .map(|it| [it.0, it.1].map(|part| text("rfc3986/decode-utf8", part)).into())
                .collect::<Vec<(_, _)>>(),
        );
        let pairs = Strings::Utf8.input(Takes::Pairs, &pairs).unwrap();
        assert_eq!(text("sigv4/canonical-query", pairs), case["canonical_query"]);
    }
}

#[test]
fn the_reference_reads_data_urls_as_web_platform_tests_do() {
    let Some(path) = shared("public/wpt-fetch/data-urls.json") else { return };
    let (profile, mut passed) = (Profile::named("whatwg/data-url").unwrap(), 0);
    for case in read_json(&path).as_array().unwrap() {
        let input = case[0].as_str().unwrap().strip_prefix("data:");
        let Some(input) = input.filter(|input| profile.finds_the_prefix(input.as_bytes())) else { continue };
        let body: Option<Vec<u8>> = serde_json::from_value(case[2].clone()).unwrap();
        assert_eq!(answer(profile.id(), input).data(), body.as_deref(), "{input}");
        passed += 1;
    }
    assert_eq!(passed, 70);
}

/// One variable of RFC 6570 §3.2, if it is a string or a list that is not exploded.
fn expand_variable(operator: &str, variable: &str, variables: &Json) -> Option<String> {
    let (name, length) = variable.split_once(':').unwrap_or((variable, "9999"));
    let profile = if matches!(operator, "+" | "#") { "rfc6570/reserved" } else { "rfc3986/unreserved" };
    let encode = |value: &Json| {
        Some(text(profile, value.as_str()?.chars().take(length.parse().ok()?).collect::<String>()))
    };
    let value = match &variables[name] {
        Json::Array(items) => items.iter().map(encode).collect::<Option<Vec<_>>>()?.join(","),
        value => encode(value)?,
    };
    let named = matches!(operator, ";" | "?" | "&");
    (!value.is_empty()).then(|| if named { format!("{name}={value}") } else { value })
}

/// Expands a template whose every variable [`expand_variable`] takes. The rest test structure, not encoding.
fn expand(template: &str, variables: &Json) -> Option<String> {
    let Some((literal, rest)) = template.split_once('{') else {
        return Some(text("rfc6570/reserved", template));
    };
    let (expression, rest) = rest.split_once('}')?;
    let (operator, names) = expression.split_at(expression.starts_with(|c| "+#./;?&".contains(c)).into());
    let (first, separator) = match operator {
        "" | "+" => ("", ","),
        "#" => ("#", ","),
        "?" => ("?", "&"),
        _ => (operator, operator),
    };
    let values: Option<Vec<_>> =
        names.split(',').map(|name| expand_variable(operator, name, variables)).collect();
    Some([&expand(literal, variables)?, first, &values?.join(separator), &expand(rest, variables)?].concat())
}

#[test]
fn the_reference_passes_the_uri_template_suite() {
    let Some(folder) = shared("public/uritemplate-test") else { return };
    let mut passed = 0;
    for file in ["spec-examples.json", "spec-examples-by-section.json", "extended-tests.json"] {
        for group in read_json(&folder.join(file)).as_object().unwrap().values() {
            for case in group["testcases"].as_array().unwrap() {
                let Some(actual) = expand(case[0].as_str().unwrap(), &group["variables"]) else { continue };
                assert_eq!(actual, case[1], "{}", case[0]);
                passed += 1;
            }
        }
    }
    assert_eq!(passed, 128);
}
