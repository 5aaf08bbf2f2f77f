use std::fs;

use serde_json::{Value, json};

use super::markdown::code_spans;
use crate::support::assert_valid;
use crate::support::{Project, need};

const SURVEY: [&str; 5] = ["survey", "--language=node,python", "--depth=quick", "--out", "out"];

fn holds(names: &Value, name: &str) -> bool {
    names.as_array().unwrap().contains(&name.into())
}

fn group<'a>(groups: &'a Value, name: &str) -> &'a Value {
    groups.as_array().unwrap().iter().find(|group| holds(&group["subjects"], name)).unwrap()
}

fn assert_characters(groups: &Value) {
    let marks = |name| group(groups, name)["keeps"].as_str().unwrap().replace(char::is_alphanumeric, "");
    assert_eq!(marks("node/encodeURIComponent"), "!'()*-._~");
    assert_eq!(marks("node/URLSearchParams.toString"), "*-._");
    assert_eq!(group(groups, "node/encodeURIComponent")["escapes"].as_str().unwrap().len(), 128 - 62 - 9);
    assert_eq!(group(groups, "python/quote_plus")["others"], json!([{"input": " ", "actual": "+"}]));
    assert_eq!(group(groups, "node/URL.hash")["others"][0], json!({"input": "\t", "actual": ""}));
}

fn assert_decoders(table: &Value) {
    let answer = |name, input: &str| {
        let column = table["inputs"].as_array().unwrap().iter().position(|it| it["input"] == input).unwrap();
        group(&table["groups"], name)["answers"][column].clone()
    };
    assert_eq!(answer("node/URLSearchParams.parse", "+"), " ");
    assert_eq!(answer("node/decodeURIComponent", "%zz"), json!({"error": "rejected"}));
    assert_eq!(answer("python/unquote", "%FF"), "\u{FFFD}");
    assert_eq!(answer("python/unquote_to_bytes", "%FF"), json!({"hex": "ff"}));
}

fn assert_trips(table: &Value) {
    let trip = |encoder, decoder| {
        let column = table["encoders"].as_array().unwrap().iter().position(|it| holds(it, encoder)).unwrap();
        group(&table["decoders"], decoder)["trips"][column].clone()
    };
    let lost = |input, encoded, decoded: Value| json!({"outcome": "corrupted", "input": input, "encoded": encoded, "decoded": decoded});
    assert_eq!(trip("python/quote_plus", "node/decodeURIComponent"), lost(" ", "+", "+".into()));
    assert_eq!(trip("node/escape", "python/unquote"), lost("é", "%E9", "\u{FFFD}".into()));
    assert_eq!(trip("node/encodeURIComponent", "node/unescape"), lost("é", "%C3%A9", "Ã©".into()));
    assert_eq!(trip("node/URLSearchParams.toString", "python/parse_qsl"), json!({"outcome": "survives"}));
    assert!(!table.to_string().contains("node/encodeURI\""), "it is not meant for one value");
}

#[test]
fn a_survey_writes_its_page_data_and_summary() {
    let (Some(_), Some(_), project) = (need("node"), need("python3"), Project::empty()) else { return };
    let outcome = project.run(&SURVEY);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    assert_eq!(fs::read_dir(project.path().join("out")).unwrap().count(), 3);

    let data = project.read("out/survey.json");
    assert_valid("report", &data);
    let measurements = &serde_json::from_str::<Value>(&data).unwrap()["measurements"];
    assert_characters(&measurements["characters"]);
    assert_decoders(&measurements["decoders"]);
    assert_trips(&measurements["interoperability"]);

    let summary = project.read("out/README.md");
    assert!(summary.contains("`\" \"` → `+` → `+`"), "{summary}");
    assert!(code_spans(summary.split_once("the data.").unwrap().1).contains(&"node/escape".into()));
    assert!(project.read("out/index.html").contains("node&#x2f;escape"));

    let again = project.run(&["survey", "--language=python", "--depth=quick", "--out", "out"]);
    assert_eq!(again.status, 0, "{}", again.stderr);
    assert!(!project.read("out/README.md").contains("node/"), "it replaces its own files");
}

#[test]
fn a_survey_says_no_more_than_it_saw() {
    let (Some(_), Some(_), Some(_)) = (need("php"), need("ruby"), need("pkg-config")) else { return };
    let project = Project::empty();
    let outcome = project.run(&["survey", "--language=c,php,ruby", "--depth=quick", "--out", "out"]);
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let (summary, data) = (project.read("out/README.md"), project.read("out/survey.json"));
    let row = |start: &str| summary.lines().find(|line| line.starts_with(start)).unwrap();
    assert!(row("| `c/g_uri_escape_string` | `-").contains(r"not asked: `\x00`"), "{summary}");
    assert!(!summary.contains(r"\u{D800}"), "PHP returns bytes, and no surrogate");
    assert!(data.contains("returns the bytes of overlong UTF-8") && !data.contains("decodes overlong"));
}

#[test]
fn a_survey_does_not_replace_other_files() {
    let project = Project::empty();
    fs::create_dir(project.path().join("out")).unwrap();
    fs::write(project.path().join("out/README.md"), "# Mine\n").unwrap();
    let outcome = project.run(&SURVEY);
    assert!(outcome.status == 2 && outcome.stderr.contains("README.md"), "{}", outcome.stderr);
    assert_eq!(project.read("out/README.md"), "# Mine\n");
}

#[test]
fn a_survey_leads_with_the_bugs_whose_lines_print_what_they_say() {
    let Some(project) = Project::of(&[crate::support::LEAVES_MARKS]) else { return };
    let bug = |does: &str, prints: &str| {
        let lines = "console.log(encodeURIComponent('!'))";
        format!(
            "[[bugs]]\r\nsubject = 'marks'\ndoes = '{does}'\nlines = \"{lines}\"\nprints = '{prints}'\nshould-print = '%21'\n"
        )
    };
    project.write("bugs.toml", bug("keeps a mark", "!") + &bug("drops a mark", ""));
    let options =
        ["--language=node", "--depth=small", "--config=pctcheck.toml", "--bugs=bugs.toml", "--out=out"];
    project.run(&[&["survey"], &options[..]].concat()).passes();
    let summary = project.read("out/README.md");
    assert!(summary.find("### `marks` keeps a mark\n\n```js").unwrap() < summary.find("## Results").unwrap());
    assert!(
        summary.contains("Not confirmed: marks drops a mark") && !summary.contains("`marks` drops"),
        "{summary}"
    );
    assert!(summary.contains("| [RFC 3986 §2.3](https://"));
    assert_eq!(project.read("out/index.html").matches(r#"class="bug""#).count(), 1);
}
