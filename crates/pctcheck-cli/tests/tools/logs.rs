//! `explain --lines`.

use serde_json::{Value, json};

use super::{fails, printed, run};
use crate::support::{Outcome, Project, assert_valid};

fn summary(log: impl AsRef<[u8]>) -> Value {
    serde_json::from_str(&printed(&["explain", "--lines", "--format=json"], log)).unwrap()
}

#[test]
fn the_target_is_taken_from_each_kind_of_line() {
    for line in [
        r#"::1 - - [08/Jan/2027:11:00:00 +0000] "GET /a?q=caf%E9 HTTP/1.1" 200 5 "https://a.test/%zz" "GET /%""#,
        r#"/var/log/access.log:::1 - - [08/Jan/2027:11:00:00 +0000] "POST /a?q=caf%E9 HTTP/2.0" 200 5"#,
        r#"Started GET "/a?q=caf%E9" for ::1"#,
        r#"at=info method=GET path="/a?q=caf%E9" status=200"#,
        "GET /a?q=caf%E9 200 1.2 ms",
        r#"{"uri": "/a", "request_uri": "/a?q=caf%E9"}"#,
        r#"{"request":"GET /a?q=caf%E9 HTTP/1.1"}"#,
        r#"{"level": "info", "request": {"method": "GET", "uri": "/a?q=caf%E9"}}"#,
        "\u{FEFF}/a?q=caf%E9\r\n\r\n",
        "  /a?q=caf%E9\t200",
    ] {
        let found = summary(line);
        assert_eq!((&found["lines"], found["warnings"].as_array().unwrap().len()), (&json!(1), 1), "{line}");
        assert_eq!(found["warnings"][0]["places"][0]["example"], "/a?q=caf%E9", "{line}");
    }
    let escaped = summary(r#"- "GET /caf\xC3\xA9 \"b\x22 HTTP/1.1" 400"#);
    assert_eq!(escaped["warnings"][0]["places"][0]["example"], "/café \"b\"");
}

#[test]
fn warnings_are_counted_by_place_and_unread_lines_are_no_error() {
    let long = format!("/{}", "a".repeat(2 << 20));
    let lines = [
        "/ok",
        "/u/1/f/a%2520b",
        "\0\u{1B}junk",
        "",
        "/s?q=%&q=%&r=%",
        &long,
        "/u/2/f/%2520",
        "/s?r=%",
        "?c=AT&T",
    ];
    let log = lines.join("\n");
    let expected = "\
double-encoding  2 lines
  2           path /u/*/f/*
              line 2: /u/1/f/a%2520b
";
    let text = printed(&["explain", "--lines"], &log);
    for part in [
        expected,
        "malformed-escape  2 lines\n  2           parameter r\n",
        "1           parameter q\n",
        "parameter c\n",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert!(text.ends_with("8 lines: 5 with a warning, 2 unread (the first is line 3)\n"), "{text}");
    for ending in ["\r\n", "\r"] {
        assert_eq!(summary(lines[..5].join(ending)), summary(lines[..5].join("\n")));
    }
    assert_valid("explain-lines", &summary(&log).to_string());
}

#[test]
fn places_are_bounded_and_no_line_is_left_uncounted() {
    let found = summary(String::from_iter((0..1500).map(|number| format!("/?p{number}=%\n"))));
    let warning = &found["warnings"][0];
    assert_eq!((&warning["count"], &warning["elsewhere"]), (&json!(1500), &json!(500)));
    assert_eq!(warning["places"].as_array().unwrap().len(), 1000);
}

#[test]
fn a_file_is_read_by_explain_and_is_never_decoded_by_its_name() {
    let project = Project::empty();
    project.write("access.log", "/%\n");
    assert!(project.run(&["explain", "--lines", "access.log"]).passes().stdout.contains("malformed-escape"));
    for verb in ["decode", "encode"] {
        project.run(&[verb, "--lines", "access.log"]).refuses(&["access.log is a file", "put <"]);
        assert_eq!(project.run(&[verb, "access.log"]).stdout, "access.log");
    }
    fails(&["explain", "--lines", "no such.log"], "", &["no such.log", "a file to read"]);
    assert!(
        Outcome::from(run(&["explain", "--lines"], b"\x1F\x8B\x08")).passes().stderr.contains("compressed")
    );
}
