//! Servers, proxies and clients that are written here, each with one fault or none.

use crate::support::{Outcome, Project};

/// What the handlers can use.
const PRELUDE: &str = r#"
const [http, fs] = [require("http"), require("fs")];
const { PORT, ROOT, UPSTREAM } = process.env;
const D = (text) => { try { return decodeURIComponent(text); } catch { throw 400; } };
const form = (text) => D(text.replaceAll("+", " "));
const forward = (path) => new Promise((done, fail) =>
  http.get(UPSTREAM, { path }, (it) => it.resume().on("end", () => done(""))).on("error", fail));
const serve = (handler, port = PORT) => http.createServer(async (req, res) => {
  let body = "";
  for await (const chunk of req) body += chunk;
  try {
    const answer = await handler(req.url.replace(/^\/(p\/|q\?v=)?/, ""), res, body, req);
    if (answer !== undefined) res.end(answer);
  } catch (status) {
    res.writeHead(Number(status) || 400).end();
  }
}).listen(port, "127.0.0.1");
"#;

impl Project {
    /// Checks the server that `code` starts.
    pub fn serving(&self, profile: &str, code: &str, more: &[&str]) -> Outcome {
        self.write("app.js", format!("{PRELUDE}{code}"));
        self.check("json", &[&["--profile", profile, "--serve", "node app.js"], more].concat())
    }

    pub fn handling(&self, profile: &str, handler: &str, more: &[&str]) -> Outcome {
        self.serving(profile, &format!("serve({handler})"), more)
    }
}

impl Outcome {
    /// Each finding as its level and its headline.
    pub fn headlines(&self) -> Vec<String> {
        let both = self.findings("level").into_iter().zip(self.findings("summary"));
        both.map(|(level, summary)| format!("{} {}", level.as_str().unwrap(), summary.as_str().unwrap()))
            .collect()
    }

    /// The exchange of the first finding.
    pub fn exchange(&self) -> Vec<String> {
        let step = |step: &serde_json::Value| {
            format!("{} {}", step["label"].as_str().unwrap(), step["text"].as_str().unwrap())
        };
        self.findings("exchange")[0].as_array().unwrap().iter().map(step).collect()
    }
}

const READ: &str = "(name) => { try { return fs.readFileSync(ROOT + '/' + name); } catch { throw 404; } }";

#[test]
fn correct_servers_and_their_choices_pass() {
    let Some(project) = Project::with("node") else { return };
    let listed_once = format!(
        "(all => x => all.includes(D(x)) ? ({READ})(D(x)) : Promise.reject(404))(fs.readdirSync(ROOT))"
    );
    for (profile, handler) in [
        ("http/path-param", "D"),
        ("http/path-param", "x => x"),
        (
            "http/path-param",
            "x => { if (/%2F|%7B/i.test(x) || x.length > 100) throw 404; return D(x.split(';')[0]); }",
        ),
        (
            "http/path-param",
            "(x, res) => { res.setHeader('Connection', 'close'); res.write(D(x)); return ''; }",
        ),
        ("http/query-param", r"x => form(x).replace(/[\0-\x08]/g, ' ').replace(/^ +| +$/g, '')"),
        ("http/form-field", "(_, res, body) => form(body.slice(2))"),
        ("http/static-file", &listed_once),
        ("http/proxy", "x => forward('/other/' + x)"),
    ] {
        let outcome = project.handling(profile, handler, &[]);
        assert_eq!(outcome.headlines(), [""; 0], "{handler}");
        assert!(
            outcome.passes().result()["cases"].as_u64().is_some_and(|cases| (1000..2500).contains(&cases))
        );
    }
}

#[test]
fn each_fault_of_a_server_is_one_finding() {
    let Some(project) = Project::with("node") else { return };
    let finds_by = |name: &str| format!("x => ({READ})({name})");
    for (profile, handler, headline) in [
        ("http/path-param", "form", "must reads + as a space"),
        ("http/path-param", "x => require('querystring').unescape(D(x))", "must decodes the input twice"),
        (
            "http/path-param",
            "x => { if (x.includes('%26')) throw 404; return D(x); }",
            "should answers 404 to %26",
        ),
        ("http/query-param", "D", "must does not read + as a space"),
        (
            "http/query-param",
            "x => { try { return form(x); } catch { throw 500; } }",
            "should answers 500 to a malformed escape and invalid UTF-8",
        ),
        ("http/form-field", "(_, res, body) => form(body.split('=')[1])", "must cuts the input at ="),
        (
            "http/static-file",
            &finds_by("decodeURI(x)"),
            "must does not find a file by %23 %24 %26 %2B %2C %3A %3B %3D %3F %40",
        ),
        (
            "http/static-file",
            &finds_by("x"),
            "must does not find a file by an escape below %80 and escaped non-ASCII characters",
        ),
        ("http/proxy", "x => forward('/p/' + x.replaceAll('%25', '%'))", "must decodes %25"),
    ] {
        assert_eq!(project.handling(profile, handler, &[]).fails(&[]).headlines(), [headline], "{handler}");
    }
}

#[test]
fn a_redirect_is_followed_on_the_same_server_and_shown_with_a_command_that_repeats_it() {
    let Some(project) = Project::with("node") else { return };
    let redirecting = |base: &str| {
        format!(
            "(x, res, _, req) => req.url.startsWith('/q') ? form(x) : void res.writeHead(302, {{ location: {base} + '/q?v=' + x }}).end()"
        )
    };
    project.write("app.js", format!("{PRELUDE}serve({})", redirecting("''")));
    let outcome =
        project.run(&["check", "-p=http/path-param", "--serve=node app.js", "--input=a+b", "--format=json"]);
    let repeat = "repeat curl -iL --globoff --path-as-is 127.0.0.1:$PORT/p/a+b";
    let steps = [
        "request GET /p/a+b HTTP/1.1",
        "redirect 302 to /q?v=a+b",
        "request GET /q?v=a+b HTTP/1.1",
        "status 200",
        repeat,
    ];
    assert_eq!(outcome.fails(&[]).exchange(), steps);

    let other = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    other.set_nonblocking(true).unwrap();
    let elsewhere = redirecting(&format!("'http://{}'", other.local_addr().unwrap()));
    project.handling("http/path-param", &elsewhere, &[]).refuses(&["not set up right", "to another server"]);
    assert!(other.accept().is_err());
}

#[test]
fn a_declaration_makes_a_choice_binding() {
    let Some(project) = Project::with("node") else { return };
    for (profile, handler, declaration) in [
        ("http/path-param", "x => x", ["--decodes", r"\w"]),
        ("http/path-param", "x => x == '%C3%A9' ? x : D(x)", ["--decodes", r"\w"]),
        ("http/path-param", "x => D(x.split(';')[0])", ["--keeps", ";"]),
        ("http/proxy", "x => forward('/p/' + x.replace(/%2F/gi, '/'))", ["--leaves-escaped", "/"]),
    ] {
        project.handling(profile, handler, &[]).passes();
        assert_eq!(project.handling(profile, handler, &declaration).fails(&[]).findings("level")[0], "must");
    }
}

#[test]
fn a_refusal_is_held_against_its_own_reason() {
    let Some(project) = Project::with("node") else { return };
    let strict = "x => { D(x); return forward('/p/' + x); }";
    project.handling("http/proxy", strict, &["--leaves-escaped", "/"]).passes();
    let two = "x => { if (/%(?![0-9a-f]{2})/i.test(x) || D(x).includes(',')) throw 500; return form(x); }";
    let mut inputs = project.handling("http/query-param", two, &[]).findings("input");
    inputs.sort_by_key(ToString::to_string);
    assert_eq!(inputs, ["%", ","]);
    let latin1 = r"x => { if (/[^\0-\xFF]/.test(D(x))) throw 500; return D(x); }";
    let headline = "should answers 500 to escaped characters above U+00FF";
    assert_eq!(project.handling("http/path-param", latin1, &[]).headlines(), [headline]);
}

#[test]
fn a_client_is_judged_by_what_arrives_and_goes_through_no_proxy() {
    let Some(project) = Project::with("node") else { return };
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    proxy.set_nonblocking(true).unwrap();
    let variable = format!("--env=http_proxy=http://{}", proxy.local_addr().unwrap());
    let headlines = |profile, code, more: &[&str]| project.node(profile, code, more).headlines();
    let send = |value: &str| format!("fetch(url + '?v=' + {value})");
    let (right, wrong) =
        (send("encodeURIComponent(x)"), send("encodeURIComponent(x).replaceAll('%2B', '+')"));
    assert_eq!(headlines("http/client-param", &right, &[&variable, "--env=NODE_USE_ENV_PROXY=1"]), [""; 0]);
    assert!(proxy.accept().is_err());
    assert_eq!(headlines("http/client-param", &wrong, &[]), ["must leaves + unescaped"]);
    let twice = headlines("http/client-url", "fetch(encodeURI(x))", &["--route", "/q?v={}"]);
    assert!(twice[0].starts_with("must escapes"), "{twice:?}");
    project.node("http/client-url", "x", &["--timeout=0.2"]).refuses(&["no request", "must request the URL"]);
}

#[test]
fn a_server_is_gated_compared_and_fuzzed_like_a_function() {
    let Some(project) = Project::with("node") else { return };
    let config = "[defaults]\nprofile = 'http/path-param'\n[subjects]\nold.serve = 'node old.js'\nnew.serve = 'node new.js'";
    project.write("pctcheck.toml", config);
    let define = |name: &str, handler: &str| project.write(name, format!("{PRELUDE}serve({handler})"));
    define("old.js", "form");
    define("new.js", "form");
    project.accept(&[]);
    project.run(&["check"]).passes();
    project.run(&["fuzz", "new", "--cases=3000", "--seed=1"]).passes();
    define("new.js", "x => form(x).replaceAll('~', '-')");
    project.run(&["check", "new"]).fails(&["known   reads + as a space", "GET /p/~ HTTP/1.1"]);
    project.run(&["diff", "old", "new"]).fails(&["differs", "~"]);
}

#[test]
fn a_wrong_setup_is_named() {
    let project = Project::empty();
    for (arguments, phrase) in [
        (&["-p", "http/path-param", "--node", "x"][..], "--serve"),
        (&["-p", "rfc3986/path", "--serve", "a"], "http/static-file"),
        (&["--serve", "a"], "needs the --profile"),
        (&["-p", "http/path-param", "--serve", "a", "--route", "http://a.test/{}"], "does not start with /"),
        (&["-p", "http/path-param", "--serve", "a", "--route", "/q?v={}"], "in the query"),
        (&["-p", "http/proxy", "--serve", "a", "--route", "/p"], "exactly one {}"),
    ] {
        project.run(&[&["check"], arguments].concat()).refuses(&[phrase]);
    }
}
