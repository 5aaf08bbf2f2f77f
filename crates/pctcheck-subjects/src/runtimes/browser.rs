//! JavaScript in a page of headless Chromium or Firefox.

use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use pctcheck::subject::{Bridge, Channel, Launch};
use pctcheck::value::Takes;
use pctcheck::{Language, Result, Subject, files, os};

use super::node::{self, FRAMES, JAVASCRIPT, THROUGH, as_value, has_imports, serving};
use crate::bridge::{Server, Site};
use crate::builtin::{Function, Library};
use crate::spec::first_installed;
use crate::{About, Runtime, Spec};

const MODULES: &str = "a page imports only by path, as in \"import f from './dist/index.js'\"; --setup can also be a script's file";

#[rustfmt::skip]
const IN_A_PAGE: Language = Language {
    names: &["chromium", "firefox"],
    hints: &[
        ("specifier", MODULES),
        ("require is not defined", MODULES),
        ("was not found", MODULES),
        ("is not defined", "the input is `x`; load any other name in --setup, which can be a script's file"),
        ("sandbox", "where Chromium's sandbox cannot run, add --interpreter 'chromium --no-sandbox'"),
    ],
    ..JAVASCRIPT
};

pub struct Browser;

impl Runtime for Browser {
    fn about(&self) -> &'static About {
        &About {
            key: "browser",
            help: "A JavaScript expression over `x`, in headless Chromium, or in Firefox with --interpreter firefox",
            programs: &["chromium", "chromium-browser", "google-chrome", "chrome", "msedge"],
            settings: &[],
            language: Some(&IN_A_PAGE),
        }
    }

    fn launch(&self, spec: &Spec, _: Takes) -> Result<Launch> {
        let (browser, site) = (browser(spec)?, site(spec)?);
        let is_firefox =
            browser.command.iter().any(|word| word.to_string_lossy().to_lowercase().contains("firefox"));
        let configure = if is_firefox { firefox } else { chromium };
        let open = move |command: &mut Command| {
            let ((replies, posted), (lifeline, output)) = (io::pipe()?, io::pipe()?);
            let ((server, requests), profile) =
                (Server::start(site.clone(), posted, lifeline)?, tempfile::tempdir()?);
            configure(command, profile.path(), server.address)?;
            // All that it writes is then removed with its profile.
            command.envs(
                ["HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, profile.path())),
            );
            command.arg(server.page()).stdin(Stdio::null()).stdout(output);
            Ok(Bridge {
                requests: Box::new(requests),
                replies: Box::new(replies),
                upkeep: Box::new((server, profile)),
            })
        };
        Ok(Launch { channel: Channel::Bridged(Arc::new(open)), ..browser })
    }

    fn adjust(&self, _: &Spec, mut subject: Subject) -> Result<Subject> {
        subject.copies = pctcheck::subject::Copies::Reluctantly;
        Ok(subject)
    }

    fn builtin(&self) -> &'static [Library] {
        static LIBRARIES: [Library; 2] = [
            Library::new(
                "chromium",
                "install Chromium (Debian: chromium)",
                |spec| spec.setup = THROUGH.into(),
                node::url_api,
            ),
            Library::new(
                "firefox",
                "install Firefox (Debian: firefox-esr)",
                |spec| (spec.setup, spec.interpreter) = (THROUGH.into(), Some("firefox".into())),
                || {
                    // Firefox keeps a URL under 1 MiB, and escaping triples a text.
                    let within = |(name, promise, call): Function| match name.starts_with("URL.") {
                        true => (name, promise.max_length(300_000), call),
                        false => (name, promise, call),
                    };
                    node::url_api().into_iter().map(within).collect()
                },
            ),
        ];
        &LIBRARIES
    }

    fn is_installed(&self, spec: &Spec) -> bool {
        browser(spec).is_ok_and(|browser| which::which(&browser.command[0]).is_ok())
    }
}

fn browser(spec: &Spec) -> Result<Launch> {
    let mut browser = spec.tool()?;
    if browser.command[0] == "firefox" {
        browser.command[0] = first_installed(&["firefox", "firefox-esr"]).into();
    }
    Ok(browser)
}

fn site(spec: &Spec) -> Result<Site> {
    let (folder, named) = (spec.absolute_folder()?, spec.setup.trim());
    let is_file =
        [".js", ".mjs", ".cjs"].iter().any(|end| named.ends_with(end)) && !named.contains(['\n', '=', ';']);
    let setup = if is_file { files::read(&folder.join(named))? } else { spec.setup.clone() };
    let is_module =
        has_imports(&setup) || if is_file { named.ends_with(".mjs") } else { setup.contains("await") };
    let kind = if is_module { "module" } else { "text/javascript" };
    let adapter = as_value(include_str!("../../adapters/browser.js"));
    let texts = vec![
        (
            "",
            format!(
                "<!doctype html><script src=.adapter></script><script src=.subject type={kind}></script>"
            ),
        ),
        (".adapter", format!("const pctcheckServe = {adapter}({});", as_value(FRAMES))),
        (".subject", format!("{setup}\n;{}", serving(spec))),
    ];
    Ok(Site { texts, folder })
}

/// As its proxy, the page's server ends all of the browser's own traffic. Loopback is not proxied.
fn chromium(command: &mut Command, profile: &Path, proxy: SocketAddr) -> io::Result<()> {
    command.args([
        "--headless",
        "--no-first-run",
        "--disable-gpu",
        "--disable-extensions",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-crash-reporter",
        "--disable-dev-shm-usage",
        "--disable-hang-monitor",
        "--password-store=basic",
        "--use-mock-keychain",
        // Fewer processes to start, and to pass each request through.
        "--enable-features=NetworkServiceInProcess2",
        "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI",
    ]);
    // Its sandbox refuses to run as root.
    command.args(os::is_root().then_some("--no-sandbox"));
    command.args([format!("--user-data-dir={}", profile.display()), format!("--proxy-server={proxy}")]);
    Ok(())
}

fn firefox(command: &mut Command, profile: &Path, proxy: SocketAddr) -> io::Result<()> {
    let (host, port) = (format!("\"{}\"", proxy.ip()), proxy.port().to_string());
    let preferences = [
        ("network.proxy.type", "1"),
        ("network.proxy.http", &host),
        ("network.proxy.http_port", &port),
        ("network.proxy.ssl", &host),
        ("network.proxy.ssl_port", &port),
        ("network.proxy.failover_direct", "false"),
        ("network.proxy.allow_bypass", "false"),
        ("network.connectivity-service.enabled", "false"),
        ("network.captive-portal-service.enabled", "false"),
        ("network.trr.mode", "5"),
        ("datareporting.policy.dataSubmissionEnabled", "false"),
        ("browser.newtabpage.enabled", "false"),
        ("dom.ipc.processPrelaunch.enabled", "false"),
        ("dom.max_script_run_time", "0"),
    ];
    let lines = preferences.map(|(name, value)| format!("user_pref(\"{name}\", {value});\n"));
    command
        .args(["--headless", "--no-remote", "--profile"])
        .arg(profile)
        .env("MOZ_CRASHREPORTER_DISABLE", "1");
    std::fs::write(profile.join("user.js"), lines.concat())
}
