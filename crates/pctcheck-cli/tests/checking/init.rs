//! `init` on packages that are written here.

use super::QUICK;
use crate::support::Project;

/// The name, profile and expression of each subject of pctcheck.toml.
fn subjects(project: &Project, key: &str) -> Vec<String> {
    let config: toml::Table = project.read("pctcheck.toml").parse().unwrap();
    let line = |(name, keys): (&String, &toml::Value)| {
        let via = keys.get("via").map_or(String::new(), |via| format!(" via {via}"));
        assert_eq!(keys.as_table().unwrap().len(), 2 + usize::from(!via.is_empty()), "{keys}");
        format!("{name}: {} {}{via}", keys["profile"].as_str().unwrap(), keys[key].as_str().unwrap())
    };
    let mut lines: Vec<_> = config["subjects"].as_table().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

const LIBRARY: &str = r#"
import { writeFileSync } from "node:fs";
writeFileSync("loaded", "");
const called = () => writeFileSync(new URL("called", import.meta.url), "");
export const [fetchUrl, encodeAndSend, parseConfig] = [() => called(), () => called(), () => called()];
export const encodePath = (x) => (writeFileSync("ran", ""), encodeURIComponent(x).replaceAll("%2F", "/"));
export const escape = (x) => x.replaceAll("<", "&lt;");
export const quote = (x) => JSON.stringify(x);
export const decodeFast = () => process.exit(3);
export const decodeComponent = decodeURIComponent;
export const normalizeUrl = (x) => new URL(x).href;
export class Query {
  static parse = (x) => new URLSearchParams(x);
  static stringify = (o) => "?" + new URLSearchParams(Object.entries(o).flatMap(([k, v]) => [v].flat().map((v) => [k, v])));
}
"#;

#[test]
fn an_npm_package_is_walked_and_only_its_codecs_are_called_and_kept() {
    let Some(project) = Project::with("node") else { return };
    let exports = r#"{".": {"import": "./a.mjs"}, "./cli": "./cli.js", "./oauth/*": "./lib/*.js", "./package.json": "./package.json"}"#;
    project.write(
        "package.json",
        format!("\u{FEFF}{{\"name\": \"links\", \"bin\": \"cli.js\",\r\n\"exports\": {exports}}}"),
    );
    project.write("a.mjs", LIBRARY);
    project.write("cli.js", "require('fs').writeFileSync(__dirname + '/called', '')");
    project.write(
        "lib/escape.js",
        "module.exports = (x) => encodeURIComponent(x).replace(/[!'()*]/g, (c) => '%' + c.charCodeAt().toString(16).toUpperCase())",
    );
    let outcome = project.run(&["init"]);
    let report = &outcome.passes().stdout;
    let found = subjects(&project, "node");
    assert_eq!(found.len(), 5, "{report}");
    assert_eq!(found[0], "encodePath: rfc3986/path links.encodePath(x)");
    assert_eq!(found[1], "escape: oauth1/encode linksOauthEscape(x)");
    assert!(found[2].ends_with(r#"links.normalizeUrl(x) via "whole-url""#), "{found:?}");
    assert_eq!(found[3], "parse: whatwg/form-parse links.Query.parse(x)");
    assert!(found[4].ends_with("form-serialize links.Query.stringify(grouped(x)).slice(1)"), "{found:?}");
    for skipped in [
        "links.escape: it is no percent codec",
        "links.quote: it is no codec",
        "links.decodeFast: ",
        "3 other functions",
    ] {
        assert!(report.contains(skipped), "no {skipped} in {report}");
    }
    assert!(["called", "loaded", "ran"].iter().all(|file| !project.path().join(file).exists()));

    let written = project.read("pctcheck.toml");
    project.run(&["init"]).refuses(&["never overwrites"]);
    assert_eq!(project.read("pctcheck.toml"), written);
    project.accept(QUICK);
    project.check("text", &[]).passes();
    // Very large inputs show nothing of the code that `init` put around it.
    let large = project.run(&["check", "stringify", "--no-baseline", "--format=json"]);
    assert!(!large.findings("cause").contains(&"quadratic-time".into()), "{}", large.stdout);
}

#[test]
fn a_python_package_is_found_beside_a_package_json_and_other_modules_are_not_loaded() {
    let Some(project) = ["node", "python3"].map(Project::with).into_iter().reduce(Option::and).flatten()
    else {
        return;
    };
    project.write("package.json", "{}");
    project.write("src/links/__init__.py", "from urllib.parse import unquote\nfrom ._impl import quote_path");
    project.write(
        "src/links/_impl.py",
        "import urllib.parse as p\ndef quote_path(x): return p.quote(x, safe='/?')\ndef build_query(d): return p.urlencode(dict(d.items()))",
    );
    project.write("src/links/deploy.py", "open(__file__ + '.loaded', 'w')\ndef parse_config(x): pass");
    project.write("src/links/broken.py", "import absent\ndef encode_url(x): pass");
    let outcome = project.run(&["init"]);
    let report = &outcome.passes().stdout;
    let found = subjects(&project, "python");
    assert!(
        found[0].ends_with("form-serialize '&'.join(links._impl.build_query({k: v}) for k, v in x)"),
        "{found:?}"
    );
    assert_eq!(found[1..], ["quote_path: rfc3986/path links.quote_path(x)"]);
    assert!(
        report.contains("must  leaves ? unescaped") && report.contains("links.broken: it does not load"),
        "{report}"
    );
    assert!(!project.path().join("src/links/deploy.py.loaded").exists());
    project.check("text", &[]).fails(&["leaves ? unescaped"]);
}

#[test]
fn nothing_is_written_without_a_codec() {
    let Some(project) = Project::with("python3") else { return };
    project.run(&["init"]).refuses(&["no package.json and no Python code"]);
    project.run(&["init", "--python", "absent"]).refuses(&["No module named 'absent'"]);
    assert!(
        project.run(&["init", "--python", "html"]).passes().stdout.contains("No percent codec was found")
    );
    assert!(!project.path().join("pctcheck.toml").exists());
}
