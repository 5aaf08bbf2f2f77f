//! A session with an HTTP client: a one-liner whose requests come to pctcheck's listener.

use std::time::Duration;

use pctcheck::profile::Hop;
use pctcheck::report::show;
use pctcheck::subject::{Session, Step, Watch, heed};
use pctcheck::value::{Fatality, Strings};
use pctcheck::{Error, Profile, Result, Subject, Value};

use super::listener::Listener;
use super::route::Route;
use super::visit::step;
use super::{LONGEST_INPUT, PLAIN, with_variables};
use crate::Spec;

pub struct Client {
    adapter: Box<dyn Session>,
    listener: Listener,
    /// The URL that an input is put in, if it is not given as a value.
    given: Option<Route>,
    /// Where its requests have the input.
    sent: Route,
    timeout: Duration,
    watch: Watch,
}

impl Client {
    pub fn start(hop: Hop, spec: &Spec, route: &Route, subject: &Subject) -> Result<Self> {
        let listener = Listener::start()?;
        let whole = Route { head: [listener.url().as_bytes(), &route.head].concat(), ..route.clone() };
        let url = if hop == Hop::ClientParam {
            String::from_utf8_lossy(&whole.head).into()
        } else {
            listener.url()
        };
        let one_liner = spec.runtime.as_client(&with_variables(spec, [("UPSTREAM", url)]));
        let mut function = one_liner.subject(None, Profile::named("property/no-crash")?)?;
        function.timeout = subject.timeout;
        let with_hint = |error| function.languages.with_hint(error);
        let mut client = Self {
            adapter: function.start().map_err(with_hint)?,
            given: (hop == Hop::ClientUrl).then_some(whole),
            sent: route.clone(),
            listener,
            timeout: subject.timeout,
            watch: subject.watch().clone(),
        };
        let not_set_up = |what: String| {
            let error = with_hint(Error::new(format!("it is not set up right: for plain letters it {what}")));
            let task = if hop == Hop::ClientUrl {
                "request the URL `x`"
            } else {
                "send `x` as the query parameter v to `url`, or to the URL in UPSTREAM"
            };
            if error.hint.is_some() { error } else { error.hint(format!("the expression must {task}")) }
        };
        let target = client
            .request(PLAIN.as_bytes())?
            .map_err(|answer| not_set_up(format!("gives {}", show::value(&answer))))?;
        client.sent = Route::around(PLAIN, &target)
            .filter(|sent| sent.is_in_query() != subject.profile.slot_is_in_path())
            .ok_or_else(|| not_set_up(format!("requests {}", show::value(&Value::Bytes(target)))))?;
        Ok(client)
    }

    /// The target that it requests for `input`, or what it does instead.
    fn request(&mut self, input: &[u8]) -> Result<Result<Vec<u8>, Value>> {
        self.listener.clear();
        let mut answer = Value::Null;
        let x = self.given.as_ref().map_or_else(|| input.into(), |url| url.target(input));
        self.adapter.call(&[x], &mut |given| answer = given)?;
        // A call may return before its request has gone out.
        let has_failed = answer.error_class().is_some();
        Ok(match self.listener.target(if has_failed { Duration::ZERO } else { self.timeout }) {
            Some(target) if !answer.is_fatal() => Ok(target),
            _ if has_failed => Err(answer),
            _ => {
                self.adapter.reset();
                Err(Fatality::Hang.answer(format!("no request within {:.1?}", self.timeout)))
            }
        })
    }
}

impl Session for Client {
    fn strings(&self) -> Strings {
        Strings::Utf8
    }

    fn version(&self) -> &str {
        self.adapter.version()
    }

    fn call(&mut self, inputs: &[Vec<u8>], each: &mut dyn FnMut(Value)) -> Result<()> {
        for input in inputs {
            let answer = self
                .request(input)?
                .map_or_else(|failure| failure, |it| Value::Bytes(self.sent.slot(&it).into()));
            let is_fatal = answer.is_fatal();
            each(answer);
            heed(&self.watch, 1)?;
            if is_fatal {
                break;
            }
        }
        Ok(())
    }

    fn longest_input(&self) -> Option<usize> {
        Some(LONGEST_INPUT)
    }

    fn exchange(&mut self, input: &[u8], is_fatal: bool) -> Result<Vec<Step>> {
        let sent = if is_fatal { None } else { self.request(input)?.ok() };
        let given = self.given.as_ref().map(|url| {
            let url = url.target(input);
            step("url", [b"http://127.0.0.1:PORT", &url[self.listener.url().len()..]].concat())
        });
        Ok(given.into_iter().chain(sent.map(|target| step("requests", target))).collect())
    }

    fn reset(&mut self) {
        self.adapter.reset();
    }

    fn shorten_timeout(&mut self, is_impatient: bool) {
        self.adapter.shorten_timeout(is_impatient);
    }
}
