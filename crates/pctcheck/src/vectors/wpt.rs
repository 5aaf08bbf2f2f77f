//! Reads the JSON files of web-platform-tests' `url/` folder. Each is recognised by its shape.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::text::{Fields, FileText};
use super::{Loaded, Source, Vector};
use crate::value::Value;
use crate::{Level, Result};

/// The keys of setters_tests.json.
const ATTRIBUTES: &[&str] =
    &["protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash", "href"];

/// How many encodings the Encoding Standard has. Each output of a case takes a copy of its input.
const ENCODINGS: usize = 40;

/// Whether an object with these fields is setters_tests.json, or a part of it.
pub fn is_setters(fields: &Fields<'_>) -> bool {
    !fields.contains_key("vectors") && ATTRIBUTES.iter().any(|&attribute| fields.contains_key(attribute))
}

/// Reads setters_tests.json.
pub fn setters(file: FileText<'_>, fields: &Fields<'_>) -> Result<Loaded> {
    let mut loaded = Loaded::default();
    for (attribute, cases) in fields.iter().filter(|(key, _)| *key != "comment") {
        for (number, case) in numbered(file.read(cases)?) {
            let vector = file.read::<SetterCase>(case)?.vector(attribute, number);
            loaded.add(file, case, vector)?;
        }
    }
    Ok(loaded)
}

/// Reads one of the files that are a list of cases.
pub fn list(file: FileText<'_>, cases: Vec<&RawValue>) -> Result<Loaded> {
    let mut loaded = Loaded::default();
    for (number, case) in numbered(cases) {
        for vector in list_case(file, case, number)? {
            loaded.add(file, case, vector)?;
        }
    }
    Ok(loaded)
}

/// The cases of a list, counted from 1. A bare string among them is a comment.
fn numbered(items: Vec<&RawValue>) -> impl Iterator<Item = (usize, &RawValue)> {
    (1..).zip(items.into_iter().filter(|item| !item.get().starts_with('"')))
}

/// A vector for each expectation of a case, or `None` where that is about something else.
fn list_case(file: FileText<'_>, case: &RawValue, number: usize) -> Result<Vec<Option<Vector>>> {
    let fields: Fields<'_> = file.read(case)?;
    let (input, output) = match (fields.get("input"), fields.get("output")) {
        // urltestdata.json parses whole URLs.
        (Some(_), None) if fields.contains_key("base") => return Ok(vec![None]),
        (Some(input), Some(output)) => (input, output),
        _ => {
            let error = file.error(case, "this is not a case of web-platform-tests");
            return Err(error.hint(r#"a file of pctcheck vectors is {"version": 1, "vectors": [...]}"#));
        }
    };
    let exact = |suite: &str, profile: &str| -> Result<_> {
        Ok(vec![Some(vector(suite, number, profile, file.read(input)?, file.read(output)?))])
    };
    match (fields.get("operation"), output.get().chars().next()) {
        (Some(operation), _) if file.read::<String>(operation)? == "serialize" => {
            exact("urlsearchparams-stringifier", "whatwg/form-serialize")
        }
        (None, Some('[')) => exact("urlencoded-parser", "whatwg/form-parse"),
        (None, Some('{')) => {
            let (input, outputs): (Value, BTreeMap<String, Value>) = (file.read(input)?, file.read(output)?);
            if outputs.len() > ENCODINGS {
                return Err(file.error(
                    output,
                    format!("a case has at most {ENCODINGS} outputs, one for each encoding"),
                ));
            }
            let each = |(charset, output)| Some(encoding_vector(number, charset, input.clone(), output));
            Ok(outputs.into_iter().map(each).collect())
        }
        // The stringifier's operations of several steps, and IDNA.
        _ => Ok(vec![None]),
    }
}

/// WPT compares a UTF-8 output with a URL's fragment, and any other with its query.
fn encoding_vector(number: usize, charset: String, input: Value, output: Value) -> Vector {
    let case = format!("{number}/{charset}");
    if charset.eq_ignore_ascii_case("utf-8") {
        return vector("percent-encoding", case, "whatwg/fragment", input, output);
    }
    let query = vector("percent-encoding", case, "whatwg/special-query", input, output);
    Vector { charset: Some(charset), ..query }
}

fn vector(suite: &str, case: impl ToString, profile: &str, input: Value, expected: Value) -> Vector {
    let case = case.to_string();
    Vector {
        id: format!("wpt/{suite}/{case}"),
        profile: profile.into(),
        charset: None,
        input,
        expected,
        allowed: Vec::new(),
        // A form parser has choices that WPT does not list.
        exhaustive: profile != "whatwg/form-parse",
        counterexample: None,
        level: Level::Must,
        rule: None,
        kind: None,
        source: Source { name: "web-platform-tests".into(), section: format!("url/{suite}") },
        why: format!("Case {case} of the {suite} tests that browsers share."),
    }
}

#[derive(Deserialize)]
struct SetterCase {
    href: String,
    new_value: String,
    expected: BTreeMap<String, String>,
}

impl SetterCase {
    /// The case as a vector, unless its outcome rests on more than encoding in a URL like this one.
    fn vector(&self, attribute: &str, number: usize) -> Option<Vector> {
        let (scheme, rest) = self.href.split_once(':')?;
        let special = matches!(scheme, "http" | "https" | "ws" | "wss" | "ftp");
        let has_host = rest.strip_prefix("//").is_some_and(|rest| !rest.is_empty() && !rest.starts_with('/'));
        let (value, expected) = (&*self.new_value, &**self.expected.get(attribute)?);
        let parsed = |text: &str| text.replace(['\t', '\n', '\r'], "");
        let (profile, input, expected) = match attribute {
            "hash" => ("whatwg/set-hash", value.into(), expected),
            "search" if special || scheme == "file" => ("whatwg/set-search", value.into(), expected),
            // There is no setter profile for other schemes, so their cases test the bare set.
            "search" => ("whatwg/query", parsed(after('?', value)), after('?', expected)),
            _ if scheme == "file" => return None,
            "username" if has_host => ("whatwg/set-username", value.into(), expected),
            "password" if has_host => ("whatwg/userinfo", value.into(), expected),
            "pathname" if special => ("whatwg/set-pathname", value.into(), expected),
            "pathname" if rest.starts_with('/') && is_plain_path(&parsed(value)) => {
                ("whatwg/path", after('/', &parsed(value)).into(), after('/', expected))
            }
            _ => return None,
        };
        let (input, expected) = (Value::Text(String::into_bytes(input)), Value::Text(expected.into()));
        Some(vector("setters", format!("{attribute}/{number}"), profile, input, expected))
    }
}

fn after(delimiter: char, text: &str) -> &str {
    text.strip_prefix(delimiter).unwrap_or(text)
}

/// Whether the parser keeps every segment of this path.
fn is_plain_path(path: &str) -> bool {
    !path.is_empty() && path.split('/').all(|segment| crate::profile::dots(segment.as_bytes()).is_none())
}
