//! One fault is one finding, also where it has knock-on effects.

use crate::support::Project;

/// `E` is a correct rfc3986/unreserved encoder, `D` a correct whatwg/decode-utf8 decoder, and `P` a form parser
/// with one function for names and one for values.
const SETUP: &str = r"
const E = (x) => encodeURIComponent(x.toWellFormed()).replace(/[!'()*]/g, (c) => '%' + c.charCodeAt(0).toString(16).toUpperCase());
const B = (x) => Buffer.from(Buffer.from(x).toString('latin1').replace(/%[0-9a-f]{2}/gi, unescape), 'latin1');
const D = (x) => B(x).toString(), F = (x) => D(x.replaceAll('+', ' '));
const P = (x, name = F, value = F) => x.toWellFormed().split('&').filter(Boolean)
  .map((piece) => piece.split('=')).map(([first, ...rest]) => [name(first), value(rest.join('='))]);";

#[test]
fn a_headline_is_the_rule_that_predicts_the_answers() {
    let Some(project) = Project::with("node") else { return };
    let (encoder, decoder, parser) = ("rfc3986/unreserved", "whatwg/decode-utf8", "whatwg/form-parse");
    let faults: &[(&str, &str, &[&str])] = &[
        (
            decoder,
            "D(x.replace(/%([a-f][0-9a-fA-F])/g, '%25$1'))",
            &["does not decode an escape whose first digit is in lower case"],
        ),
        (
            decoder,
            "B(x).map((byte) => byte & 127).toString()",
            &["clears the top bit of each byte of the input"],
        ),
        (
            decoder,
            "x.toWellFormed().replace(/%[0-9a-f]{2}/gi, D)",
            &["reads an escape from %80 up as U+FFFD"],
        ),
        (encoder, r"E(x.replace(/\s+/g, ' '))", &["writes a run of white space as %20"]),
        (encoder, "E(D(x))", &["decodes the input before encoding"]),
        (encoder, "E(x.trim().replace(/  +/g, ' '))", &["trims white space", "drops a space before a space"]),
        (
            parser,
            "P(x, (name) => name, (value) => D(F(value)))",
            &["decodes no escape in a name", "decodes each value twice"],
        ),
        (parser, "P(x, (name) => F(name).replace(/[ .]/g, '_'))", &["reads space . as _ in names"]),
        (
            parser,
            "x.replace(/&$/, '').split('&').flatMap((piece) => piece ? P(piece) : x ? [['', '']] : [])",
            &["makes a pair of an empty piece between ampersands, except at the end"],
        ),
        (
            "whatwg/set-hash",
            r"((url) => (url.hash = x.replace(/[\t\n\r]/g, ''), url.hash))(new URL('https://example.test/'))",
            &[r"drops \t \n \r, which shows beside #"],
        ),
        (parser, "P(x).slice(0, 3)", &["keeps only the first 3 pairs"]),
        (parser, "P(x).sort((a, b) => a[0].localeCompare(b[0]))", &["changes the order of pairs"]),
        (
            "whatwg/form-serialize",
            "new URLSearchParams(x.reverse()).toString()",
            &["reverses the order of pairs"],
        ),
        (
            "property/round-trip",
            "decodeURIComponent(decodeURIComponent(encodeURIComponent(x)))",
            &["decodes the input once too often"],
        ),
    ];
    for (profile, expression, headlines) in faults {
        assert_eq!(
            project.node(profile, expression, &["--setup", SETUP]).findings("summary"),
            *headlines,
            "{expression}"
        );
    }
}

#[test]
fn a_fault_on_valid_text_is_not_lost_among_faults_on_invalid_utf8() {
    let Some(project) = Project::with("node") else { return };
    // It checks no continuation byte, and has no branch for four bytes.
    let decode = r"x.replace(/%[ef].%..%..|%[cd].%..|%[0-7][0-9a-f]/gi, (text) => {
        const [a, b, c] = B(text), count = text.length / 3;
        if (B(text).length != count) return text;
        return String.fromCharCode([a, (a & 31) << 6 | b & 63, (a & 15) << 12 | (b & 63) << 6 | c & 63][count - 1]);
    })";
    let outcome = project.node("rfc3986/decode-utf8", decode, &["--setup", SETUP]);
    assert_eq!(outcome.findings("input")[0], "%F0%9F%98%80");
    assert!(outcome.findings("cause")[1].as_str().unwrap().starts_with("misdecodes-"), "{}", outcome.stdout);
}

#[test]
fn a_value_of_the_wrong_type_is_traced() {
    let Some(project) = Project::with("node") else { return };
    let outcome =
        project.node("whatwg/form-parse", "P(x, F, (value) => F(value) || null)", &["--setup", SETUP]);
    assert_eq!((outcome.fails(&[]).findings("cause").len(), &outcome.result()["untraced"]), (1, &0.into()));
}

#[test]
fn diff_explains_parsers_pair_by_pair() {
    let Some(project) = Project::with("node") else { return };
    let subject = |name, call| {
        format!("[subjects.{name}]\nprofile = 'whatwg/form-parse'\nnode = {call:?}\nsetup = {SETUP:?}\n")
    };
    let changed = "P(x, (name) => F(name).toLowerCase()).filter(([, value]) => value)";
    project.write("pctcheck.toml", subject("old", "P(x)") + &subject("new", changed));
    let outcome = project.run(&["diff", "old", "new", "--depth=quick", "--format=json"]);
    assert_eq!(outcome.findings("summary"), ["lower-cases each name", "drops a pair with an empty value"]);
}

#[test]
fn another_wrong_answer_on_an_accepted_character_is_new() {
    let Some(project) = Project::around("ecma/encodeURIComponent", "x => E(x.replaceAll('|', ''))") else {
        return;
    };
    project.accept(&[]);
    let fuzz = || project.run(&["fuzz", "--seed=1", "--cases=100000", "--format=json"]);
    fuzz().passes();
    // No sweep has such an input, so no digest changes.
    project.define(
        r"x => E(x.replaceAll('|', /^.{9,}\|.{9,}$/su.test(x) && /é/.test(x) && x.length < 60 ? '!' : ''))",
    );
    let result = fuzz().fails(&[]).result();
    assert!(
        result["changes"] == serde_json::json!([])
            && result["findings"].to_string().contains(r#""known":false"#),
        "{result}"
    );
}

#[test]
fn a_faults_knock_on_effects_are_not_further_findings() {
    let Some(project) = Project::with("node") else { return };
    let faults = [
        ("ecma/encodeURIComponent", "encodeURIComponent(x.slice(0, 40))", "long-input"),
        ("ecma/encodeURIComponent", "encodeURIComponent(x.split('\\0')[0])", "drops-nul"),
        ("ecma/encodeURIComponent", "encodeURIComponent(x.normalize())", "normalises-unicode"),
        ("ecma/encodeURIComponent", "encodeURIComponent(x.trim())", "trims"),
        ("ecma/encodeURIComponent", "encodeURIComponent(encodeURIComponent(x))", "encodes-twice"),
        ("ecma/decodeURIComponent", "decodeURIComponent(decodeURIComponent(x))", "decodes-twice"),
        (
            "whatwg/decode-utf8",
            "(x => { try { return decodeURIComponent(x) } catch { return x } })(x.toWellFormed())",
            "whole-value-undecoded",
        ),
        (
            "ecma/encodeURIComponent",
            "(encodeURIComponent(x), x.replace(/[^\\w.!~*'()-]/u, encodeURIComponent))",
            "first-occurrence-only",
        ),
        ("rfc3986/path-split", "decodeURIComponent(x).split('/')", "decodes-before-splitting"),
    ];
    for (profile, expression, cause) in faults {
        assert_eq!(project.node(profile, expression, &[]).findings("cause"), [cause], "{expression}");
    }
}

#[test]
fn two_known_faults_in_one_escape_are_no_third() {
    let Some(project) = Project::with("python3") else { return };
    let vector = r#"{"version": 1, "vectors": [{"id": "both", "profile": "whatwg/decode-utf8", "input": "%+۸",
        "expected": "%+۸", "level": "must", "source": {"name": "WHATWG URL", "section": "1.3"}, "why": "A sign."}]}"#;
    project.write("both.json", vector);
    let decode = r"unquote(__import__('re').sub(r'%\+(\d)', lambda m: '%0' + str(int(m[1])), x))";
    let outcome = project.python("whatwg/decode-utf8", decode, &["--vectors", "both.json"]);
    assert_eq!(outcome.findings("cause"), ["sign-as-hex-digit"]);
}

#[test]
fn a_parser_that_decodes_first_has_one_finding_for_both_delimiters() {
    let Some(project) = Project::with("python3") else { return };
    let parse = "parse_qsl(x.replace('%26', '&').replace('%3D', '='), keep_blank_values=True)";
    assert_eq!(
        project.python("whatwg/form-parse", parse, &[]).findings("cause"),
        ["decodes-before-splitting"]
    );
}

#[test]
fn no_hint_offers_a_flag_that_would_hide_lost_data() {
    let Some(project) = Project::with("node") else { return };
    let outcome = project.node("ecma/escape", "escape(x.replace(/\\n.*/s, ''))", &[]);
    let hints = outcome.findings("hint");
    assert!(
        !hints.is_empty() && hints.iter().all(|hint| !hint.as_str().unwrap().contains("--")),
        "{hints:?}"
    );
}

#[test]
fn rejecting_other_bad_input_does_not_blur_a_fault_in_reading_utf8() {
    let outcome = Project::empty().check("json", &["pct-str/decode"]);
    assert_eq!(outcome.findings("summary"), ["decodes overlong UTF-8 as if it were valid"]);
}

#[test]
fn a_must_is_no_detail_of_a_should() {
    let tangled = "x => E(x.replace(/~[!-/]~/, s => String(s.charCodeAt(1) % 7))).replaceAll('~', '%7E')";
    let Some(project) = Project::around("rfc3986/path-segment", tangled) else { return };
    assert_eq!(project.run(&["check", "--format=json"]).findings("level").last().unwrap(), "should");
    project.write("v.json", r#"{"version": 1, "vectors": [{"id": "v", "profile": "rfc3986/path-segment", "input": "~!~",
        "expected": "~!~", "level": "must", "source": {"name": "RFC 3986", "section": "3.3"}, "why": "Data."}]}"#);
    assert_eq!(
        project.check("json", &["--vectors=v.json", "--level=must"]).fails(&[]).findings("level"),
        ["must", "should"]
    );
}
