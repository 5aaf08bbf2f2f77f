//! Servers that die, hang, flood, or do not listen where they should.

use std::net::{TcpListener, TcpStream};

use crate::support::{Project, eventually, signal};

const PROFILE: &str = "http/path-param";

#[test]
fn a_death_a_hang_and_a_flood_are_findings_with_their_input() {
    let Some(project) = Project::with("node") else { return };
    for (trouble, headline) in [
        ("process.exit(3)", "must crashes on"),
        ("res.end(D(x), () => process.exit(3))", "must crashes on"),
        ("undefined", "must hangs on"),
        ("void (function more() { res.write('x'.repeat(9999), more); })()", "must "),
    ] {
        let handler = format!("(x, res) => x.includes('%40') ? void ({trouble}) : form(x)");
        let outcome = project.handling(PROFILE, &handler, &["--timeout=1"]);
        let headlines = outcome.fails(&[]).headlines();
        let at = outcome.findings("input").iter().position(|input| input == "%40").expect(trouble);
        assert!(headlines[at].starts_with(headline), "{headlines:?}");
        assert_eq!(headlines[1 - at], "must reads + as a space", "it goes on after {trouble}");
    }
}

#[test]
fn one_that_cannot_be_talked_to_gives_one_error_with_its_output() {
    let Some(project) = Project::with("node") else { return };
    let refused = |code: &str, phrases: &[&str]| project.serving(PROFILE, code, &[]).refuses(phrases);
    refused(
        "console.log('no database'); process.exit(4)",
        &["ended without listening", "status: 4", "no database"],
    );
    refused("serve(D, 0)", &["it listens at 127.0.0.1:", "PORT"]);
    refused("serve(x => JSON.stringify({ x }))", &["not set up right", "GET /p/pctcheck HTTP/1.1 gives"]);
}

#[test]
fn nothing_is_sent_to_a_port_that_another_process_has() {
    let Some(project) = Project::with("node") else { return };
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let variable = format!("--env=PORT={}", taken.local_addr().unwrap().port());
    project.handling(PROFILE, "D", &[&variable]).refuses(&["may be taken"]);

    std::thread::scope(|scope| {
        let code = "fs.writeFileSync('port.new', PORT); fs.renameSync('port.new', 'port'); setInterval(() => {}, 1000)";
        let run = scope.spawn(|| project.serving(PROFILE, code, &[]));
        eventually("it started", || project.path().join("port").exists());
        let taken = TcpListener::bind(format!("127.0.0.1:{}", project.read("port"))).unwrap();
        run.join().unwrap().refuses(&["taken by another process"]);
        taken.set_nonblocking(true).unwrap();
        assert!(taken.accept().is_err());
    });
}

#[test]
fn no_server_outlives_the_run() {
    let Some(project) = Project::with("node") else { return };
    let is_listening = || TcpStream::connect(format!("127.0.0.1:{}", project.read("port"))).is_ok();
    let slow = "require('http').createServer((req, res) => setTimeout(() => res.end(req.url.slice(3)), 50))
        .listen(process.env.PORT, '127.0.0.1', () => require('fs').writeFileSync('port', process.env.PORT))";
    project.write("slow.js", slow);
    let mut run = project
        .command(".", &["check", "-p", PROFILE, "--serve", "sh -c 'node slow.js; true'"])
        .spawn()
        .unwrap();
    eventually("it listens", || project.path().join("port").exists() && is_listening());
    signal("INT", &[run.id()]);
    run.wait().unwrap();
    eventually("it ended", || !is_listening());

    let daemon = "require('child_process').spawn('node', ['slow.js'], { detached: true, stdio: 'ignore' })";
    project.serving(PROFILE, daemon, &[]).refuses(&["became a daemon"]);
    eventually("the daemon ended", || !is_listening());
}
