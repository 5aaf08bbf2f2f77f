//! A request and the redirects after it, as far as they stay on the same server.

use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use pctcheck::report::command_line;
use pctcheck::subject::Step;
use url::{Host, Position, Url};

use super::connection::{Connection, Request};
use super::message::Response;

const MOST_REDIRECTS: usize = 8;

pub struct Visit {
    /// Each request that was redirected, with the response.
    redirected: Vec<(Request, Response)>,
    last: Request,
    pub outcome: io::Result<Response>,
}

impl Visit {
    pub fn make(connection: &mut Connection, mut last: Request, patience: Duration) -> Self {
        let mut redirected = Vec::new();
        loop {
            let outcome = connection.send(&last, Instant::now() + patience);
            let next =
                outcome.as_ref().ok().and_then(|response| redirect(connection.address, &last, response));
            match (next.filter(|_| redirected.len() < MOST_REDIRECTS), outcome) {
                (Some(next), Ok(response)) => redirected.push((std::mem::replace(&mut last, next), response)),
                (_, outcome) => return Self { redirected, last, outcome },
            }
        }
    }

    pub fn is_redirected(&self) -> bool {
        !self.redirected.is_empty()
    }

    pub fn steps(&self) -> Vec<Step> {
        let earlier = self.redirected.iter().map(|(request, response)| (request, Some(response)));
        let mut steps = Vec::new();
        for (request, response) in earlier.chain([(&self.last, self.outcome.as_ref().ok())]) {
            steps.extend(request_steps(request));
            steps.extend(response.map(|response| match &response.location {
                Some(location) if response.status / 100 == 3 => {
                    step("redirect", [format!("{} to ", response.status).as_bytes(), location].concat())
                }
                _ => step("status", response.status.to_string()),
            }));
        }
        steps
    }
}

pub fn step(label: &'static str, text: impl AsRef<[u8]>) -> Step {
    Step { label, text: String::from_utf8_lossy(text.as_ref()).into() }
}

pub fn request_steps(request: &Request) -> impl Iterator<Item = Step> {
    [step("request", request.line())].into_iter().chain(request.form.iter().map(|form| step("body", form)))
}

/// The command that makes `request` to a server that runs with PORT set.
pub fn curl(request: &Request, follows_redirects: bool) -> Step {
    let [target, form] =
        [Some(&request.target), request.form.as_ref()].map(|it| it.map(|it| String::from_utf8_lossy(it)));
    let (target, mut words) =
        (target.unwrap_or_default(), vec!["curl", if follows_redirects { "-iL" } else { "-i" }]);
    words.extend(form.iter().flat_map(|form| ["--data-raw", form]));
    // curl would escape non-ASCII in a URL, and would send a --request-target again after a redirect.
    let path = if follows_redirects {
        words.extend(["--globoff", "--path-as-is"]);
        command_line([&*target])
    } else {
        words.extend(["--request-target", &target]);
        String::new()
    };
    step("repeat", format!("{} 127.0.0.1:$PORT{path}", command_line(words)))
}

/// The request that a browser would make next, if `response` redirects to the server at `address`.
fn redirect(address: SocketAddr, request: &Request, response: &Response) -> Option<Request> {
    let escaped = |text: &[u8]| pct_codec::encode(text, &pct_codec::sets::NON_ASCII).into_owned();
    let location = response.location.as_ref().filter(|_| matches!(response.status, 301..=303 | 307 | 308))?;
    let base = Url::parse(&format!("http://{address}{}", escaped(&request.target))).ok()?;
    let url = base.join(&escaped(location)).ok()?;
    let is_here = url.host() == base.host() || url.host() == Some(Host::Domain("localhost"));
    (is_here && url.scheme() == "http" && url.port() == base.port()).then(|| Request {
        target: url[Position::BeforePath..Position::AfterQuery].into(),
        form: request.form.clone().filter(|_| response.status >= 307),
    })
}
