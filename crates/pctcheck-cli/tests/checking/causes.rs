//! One fault is one finding, also where it has knock-on effects.

use crate::Project;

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
