//! What `explain` finds, and what it leaves alone.

use serde_json::{Value, json};

use super::{fails, printed, run};
use crate::support::assert_valid;

fn explain(text: impl AsRef<[u8]>, options: &[&str]) -> Value {
    serde_json::from_str(&printed(&[&["explain", "--format", "JSON"], options].concat(), text)).unwrap()
}

fn column(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn ordinary_urls_get_no_warning() {
    let explanations = include_str!("ordinary-urls.txt").lines().map(|url| (url, explain(url, &[])));
    let warned: Vec<_> = explanations
        .map(|(url, found)| (url, column(&found["warnings"], "id")))
        .filter(|found| !found.1.is_empty())
        .collect();
    assert!(warned.is_empty(), "{warned:#?}");
}

/// An input, all its warnings, all its notes, and something that one of them must say.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, &str)] = &[
    // The pitfalls of public explainers ("document example" in the vectors).
    ("%2520", "double-encoding", "", r#"gives "%20", which still holds %20, and a second gives " ""#),
    ("a%2520b", "double-encoding", "", r#""a b""#),
    ("https://háčky.cz/", "", "punycode", r#""háčky.cz" is "xn--hky-ela4t.cz""#),
    ("https://xn--hky-qla6a.cz/", "", "punycode", "häkyê.cz"),
    ("/search?q=a+b", "", "plus", r#"a form decoder gives "a b", and any other "a+b""#),
    ("/files/a+b.txt", "", "plus", r#"+ is a plus, so this is "a+b.txt""#),
    ("/files/C++", "", "plus", r#"by mistake gives "C  ""#),
    ("q=C++", "plus", "", "write %2B"),
    ("q=C%2B%2B", "", "", ""),
    ("q=%E2%82%AC100+%26+free", "", "plus", "€100 & free"),
    ("a+b%20c", "plus", "", r#""a b c", and any other "a+b c""#),
    ("%2e%2e%2f", "dot-segment", "lower-case-escape needless-escape", r#"only after one decode: "../""#),
    ("%2e%2e%2fsecret", "dot-segment", "lower-case-escape needless-escape", "../secret"),
    ("%252e%252e%252fsecret", "double-encoding dot-segment", "", r#"only after two decodes: "../secret""#),
    ("report%20q3.pdf", "", "", ""),
    ("%", "malformed-escape", "", "%25"),
    ("%zz", "malformed-escape", "", "offset 0"),
    ("%E9", "latin-1", "", r#"In Latin-1 it reads "é", which in UTF-8 is written "%C3%A9""#),
    ("Ã©", "mojibake", "raw-character", r#""Ã©" is probably "é""#),
    ("https://example.com/report#2.pdf", "cut-by-hash", "", r#"only "report". If the # is data, write "report%232.pdf""#),
    ("report#2.pdf", "cut-by-hash", "", r#"only "report""#),
    ("q=fish & chips", "raw-character cut-by-ampersand raw-character", "", r#"gets "fish " and another parameter named " chips""#),
    ("name=John Doe & role=admin", "raw-character cut-by-ampersand raw-character", "", r#"named " role""#),
    ("name%3DJohn%20Doe%20%26%20role%3Dadmin", "", "", ""),
    ("Tom%20&%20Jerry", "cut-by-ampersand", "", "encodeURI does not"),
    ("?show=Tom%20&%20Jerry", "cut-by-ampersand", "", "Tom%20%26%20Jerry"),
    ("Smith & Sons", "cut-by-ampersand raw-character", "", "%26"),
    ("A/B Testing", "raw-character", "raw-delimiter", "/ (%2F)"),
    ("/tags/A%2FB%20Testing", "encoded-slash", "", r#""A/B Testing" in one segment"#),
    ("!'()*", "", "raw-delimiter", "! (%21)"),
    ("https%3A//example.com/search%3Fq%3Dfish%20%26%20chips", "encoded-delimiters cut-by-ampersand", "raw-delimiter", "no longer an address"),
    ("https%3A%2F%2Fexample.test%2Fa%20b%3Fq%3Dx%26y%3D1", "encoded-delimiters", "", "A whole URL"),
    ("https://example.test/a b?q=x&y=1", "raw-character", "", "%20"),
    ("https://example.com/café", "", "raw-character", "caf%C3%A9"),
    ("%2f", "", "lower-case-escape", "%2f means the same as %2F"),
    ("%c3%a9", "", "lower-case-escape", "%C3"),
    ("%7E", "", "needless-escape", r#"%7E is "~""#),
    ("%0D%0A", "hidden-control", "", "CR and LF appear only after one decode"),
    ("%00", "hidden-control", "", "NUL appears only after one decode"),
    // Others of their kinds.
    ("100%25", "", "", ""),
    ("?q=caf%25C3%25A9", "double-encoding", "", "café"),
    ("?q=caf%25E9", "double-encoding", "", "%E9"),
    ("?next=https%253A%252F%252Fa.test%252F", "double-encoding", "", "https://a.test/"),
    ("?next=https%3A%2F%2Fa.test%2Fa%2520b", "", "nested-url", "https://a.test/a%20b"),
    ("https://a.test/docs/a%2520b.pdf", "double-encoding", "", "a b.pdf"),
    ("?next=%2Fa%250d%250aSet-Cookie", "hidden-control", "nested-url", "after two decodes"),
    ("/a/%2E/b/../c", "dot-segment", "needless-escape dot-segment", "Clients resolve"),
    ("?file=..%5Cwin.ini", "dot-segment", "", r"..\win.ini"),
    ("?t=c2VjcmV0+LXRva2VuLTEyw==", "plus", "", "Base64"),
    ("?to=jane+news@example.com", "plus", "", "email"),
    ("?tel=+420123456789", "plus", "", "phone"),
    ("?at=2026-01-01T10:00:00+01:00", "plus", "", "time zone"),
    ("?company=AT&T", "cut-by-ampersand", "", "AT%26T"),
    ("?next=https://a.test/?x=1&y=2", "cut-by-ampersand", "", "encode the URL as one value"),
    ("?a=1&amp;b=2", "html-entity", "", r#"not "b""#),
    ("?a%3D1%26b%3D2", "encoded-delimiters", "", "no value"),
    ("https://a.test/search%3Fq%3Dx", "encoded-delimiters", "", "part of the path"),
    ("?colour=#ff0000", "cut-by-hash", "", "%23ff0000"),
    ("?lang=C#", "cut-by-hash", "", "C%23"),
    ("?q=issue#12&page=2", "cut-by-hash", "", "issue%2312"),
    ("postgres://app:se#cret@db.test/app", "cut-by-hash", "", "password"),
    ("?q=it%C3%A2%E2%82%AC%E2%84%A2s", "mojibake", "", "it’s"),
    ("?q=caf%EF%BF%BD", "replacement-character", "", "lost"),
    ("?q=%E2%82", "invalid-utf8", "", "cut off"),
    ("/%C0%AE", "invalid-utf8", "", "overlong"),
    ("?q=%ED%A0%BD", "invalid-utf8", "", "surrogate"),
    ("?q=%u20AC", "malformed-escape", "", "escape()"),
    ("?a=1?b=2", "second-question-mark", "", r#"gets "1?b=2" and no parameter named "b""#),
    ("/p??a=1", "second-question-mark", "", r#"named "a""#),
    ("?q=why?&next=index.php?b=2", "", "", ""),
    ("/a?id=7%E2%80%8B", "invisible-character", "", "U+200B, written %E2%80%8B"),
    ("/%EF%BB%BFa", "invisible-character", "", "U+FEFF"),
    ("?q=%F0%9F%91%A9%E2%80%8D%F0%9F%92%BB%C2%A01", "", "", ""),
    ("?next=https%3A%2F%2Fa.test%2F%3Fq%3Dcaf%25E9", "latin-1", "nested-url", r#"its query value "caf%E9""#),
    ("?next=%2Fs%3Fq%3Da%252520b", "double-encoding", "nested-url", "a%2520b"),
    ("?next=%2Fs%3Fq%3D100%25", "malformed-escape", "", "100%"),
    ("?file=%2FMy%20Files%2F100%25", "", "", ""),
    ("https://a%2Fb.test/", "invalid-host", "", "a/b.test"),
];

#[test]
fn each_pitfall_gets_its_explanation() {
    let mut wrong = Vec::new();
    for &(input, warnings, notes, phrase) in CASES {
        let found = explain(input, &[]);
        let both = |key| [&found["warnings"], &found["notes"]].map(|list| column(list, key).join(" "));
        if both("id") != [warnings, notes] || !both("message").concat().contains(phrase) {
            wrong.push(format!("{input}: {:?} {:?}", both("id"), both("message")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn it_splits_first_and_decodes_after() {
    let found = explain("HTTP://u%40:p@Ex%41mple.test:80/a%2fb/./%7e?k%3D=%26+%C3%A9&flag#%23\r\n", &[]);
    let components = &found["components"];
    assert_eq!(
        column(components, "kind").join(" "),
        "scheme username password host port path-segment path-segment path-segment query-name query-value query-name fragment"
    );
    assert_eq!(column(components, "characters").join("|"), "HTTP|u@|p|ExAmple.test|80|a/b|.|~|k=|& é|flag|#");
    assert_eq!(
        components[9],
        json!({"kind": "query-value", "offset": 49, "raw": "%26+%C3%A9", "bytes": "26 20 C3 A9", "characters": "& é", "normal": "%26+%C3%A9"})
    );
    assert_eq!(found["normal"], "http://u%40:p@example.test:80/a%2Fb/~?k%3D=%26+%C3%A9&flag#%23");
    assert_eq!(explain("/.//a", &[])["normal"], "/.//a");
}

#[test]
fn the_kind_of_input_is_told_or_given() {
    for (text, kind) in [
        ("a.test/b", "url"),
        ("a/b?c=d&e", "url"),
        ("a=b", "query"),
        ("YQ==", "value"),
        ("why?", "value"),
        ("", "value"),
    ] {
        assert_eq!(explain(text, &[])["kind"], kind, "{text}");
    }
    assert_eq!(column(&explain("a=b&c", &["--as", "value"])["components"], "raw"), ["a=b&c"]);
}

#[test]
fn any_bytes_are_explained_and_none_reach_the_terminal() {
    let tokens = "https://|//|/|?|#|&|=|@|:|[|]|%|%25|%2e|%1B|%0A|%C2%9B|%E2%80%AE|%E9|\x1B|é|+|xn--|.|a";
    let tokens: Vec<_> = tokens.split('|').map(str::as_bytes).chain([&b"\xFF"[..]]).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for shape in ["url", "query", "value"].repeat(30) {
        let input: Vec<u8> =
            (0..rng.usize(..24)).flat_map(|_| tokens[rng.usize(..tokens.len())]).copied().collect();
        let text = printed(&["explain", "--as", shape], &input);
        assert!(
            !text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202E}'),
            "{}",
            input.escape_ascii()
        );
    }
    assert_eq!(explain(b"caf\xE9", &[])["input"], json!({"hex": "636166e9"}));
}

#[test]
fn the_text_shows_characters_bytes_normal_form_and_advice() {
    let output = run(&["explain", "/caf%c3%a9"], "");
    let expected = "\
URL           /caf%c3%a9
  normal      /caf%C3%A9

path segment  caf%c3%a9
  characters  café
  bytes       63 61 66 C3 A9
  normal      caf%C3%A9
  note        lower-case-escape
              %c3 means the same as %C3, the normal form, but differs from it in a signature or a cache key.

0 warnings, 1 note
";
    assert_eq!(String::from_utf8(output.stdout).unwrap(), expected);
}

#[test]
fn a_pasted_log_line_stands_for_its_target_and_several_urls_are_refused() {
    let line =
        r#"::1 - - [08/Jan/2027:11:00:00 +0000] "GET /a?q=caf%E9 HTTP/1.1" 200 5 "https://a.test/" "curl""#;
    assert_eq!(explain(line, &[])["input"], "/a?q=caf%E9");
    assert_eq!(explain(line, &["--as", "value"])["input"], line);
    assert_eq!(explain("/a?q=GET /b", &[])["input"], "/a?q=GET /b");
    for between in [" ", "\n", "\r\n"] {
        fails(&["explain"], ["https://a.test/"; 3].join(between), &["holds 3 URLs", "--lines"]);
    }
}

#[test]
fn the_json_meets_its_schema_and_holds_no_command() {
    let json = printed(&["explain", "--format=json"], b"https://u:p@a.test:1/%7e\xE9?a=%&b##[error]");
    assert_valid("explain", &json);
    assert!(!json.contains("##[") && json.contains("##\\u005Berror]"), "{json}");
}
