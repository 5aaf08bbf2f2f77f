//! Whole URLs, header parameters and data URLs, and the declarations that take a regular expression.

use crate::support::Project;

#[test]
fn a_whole_url_is_judged_part_by_part() {
    let Some(project) = Project::with("python3") else { return };
    let check = |call: &str| project.python("rfc3987/to-uri", call, &["--via=whole-url"]);
    let right = "quote(x, safe='%/?#[]@:!$&\\'()*+,;=')";
    check(right).passes();
    let plus = check(&format!("{right}.replace('%20', '+' if '?' in x[:22] else '%20')"));
    assert_eq!(plus.findings("summary"), ["turns %20 into + after encoding in the query"]);
    assert!(plus.findings("input")[0].as_str().unwrap().starts_with("https://example.test/?"));
    project.python("whatwg/form-parse", "x", &["--via=whole-url"]).refuses(&["parts of a whole URL"]);
}

#[test]
fn a_header_parameter_is_judged_under_each_charset() {
    let Some(project) = Project::with("python3") else { return };
    let check = |call: &str| project.python("rfc8187/decode", call, &[]);
    check("unquote(x.split(chr(39))[2], x.split(chr(39))[0])").passes();
    check("unquote(x.split(chr(39))[2], errors='ignore') if x.upper().startswith('UTF-8') else None")
        .passes();
    let strict = check("unquote(x[7:]) if x.startswith('UTF-8' + 2 * chr(39)) else None");
    strict.fails(&["after a language tag", "in lower case"]);
    assert_eq!(check("unquote(x.split(chr(39))[2])").findings("summary"), ["reads the input as UTF-8"]);
}

#[test]
fn a_data_url_is_unescaped_before_base64_is_read() {
    let Some(project) = Project::with("node") else { return };
    let body = |url: &str| format!("Buffer.from(await (await fetch('data:' + {url})).arrayBuffer())");
    project.node("whatwg/data-url", &body("x"), &[]).passes();
    let faulty = format!("/^;base64,.*%/s.test(x) ? null : {}", body("x"));
    assert_eq!(
        project.node("whatwg/data-url", &faulty, &[]).findings("summary"),
        ["rejects an escape below %80 in base64"]
    );
}

#[test]
fn each_declaration_takes_away_its_own_finding() {
    let Some(project) = Project::with("python3") else { return };
    let pairs = "parse_qsl(x, keep_blank_values=True)";
    for (profile, call, flag) in [
        ("rfc3986/decode-utf8", "unquote(x.strip(' \\t'))", r"--trims=[ \t]"),
        ("rfc3986/unreserved", "quote(x, safe='') or None", "--rejects=^$"),
        (
            "common/form-parse",
            &format!("[it for it in {pairs} if it[0] != 'constructor']"),
            "--ignores=constructor",
        ),
    ] {
        project.python(profile, call, &[]).fails(&[]);
        project.python(profile, call, &[flag]).passes();
    }
}

#[test]
fn what_is_declared_to_be_rejected_or_decoded_must_be() {
    let Some(project) = Project::with("node") else { return };
    let lax = project.node("ecma/encodeURIComponent", "encodeURIComponent(x)", &["--rejects=;"]);
    assert_eq!(lax.findings("input"), [";"]);
    let also = "decodeURI(x.replace(/%2c/gi, (_, at) => /%.?$/s.test(x.slice(0, at)) ? _ : ','))";
    project.node("ecma/decodeURI", also, &[]).fails(&["decodes %2C"]);
    project.node("ecma/decodeURI", also, &["--decodes=,"]).passes();
    project.node("ecma/decodeURI", "decodeURI(x)", &["--decodes=,"]).fails(&["%2C"]);
    for (flag, cause) in [
        ("--decodes=,;", "one character"),
        ("--decodes=é", "all characters or none"),
        ("--trims=[", "no regular expression"),
        ("--rejects=.", "`rejects` withholds all"),
    ] {
        project.node("ecma/decodeURI", "decodeURI(x)", &[flag]).refuses(&[cause]);
    }
}
