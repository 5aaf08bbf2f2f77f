//! How an input becomes a request to a server, and what happens then an answer.

use std::sync::Mutex;
use std::time::Duration;

use pctcheck::profile::{Hop, Miss};
use pctcheck::report::show;
use pctcheck::value::Fatality;
use pctcheck::{Result, Value};

use super::PLAIN;
use super::connection::{Connection, MOST_BODY_BYTES, Request, is_timeout};
use super::files::{ENDING, Files};
use super::listener::Listener;
use super::route::Route;
use super::visit::Visit;

pub struct Asking {
    hop: Hop,
    route: Route,
    files: Option<Files>,
    upstream: Option<Mutex<Listener>>,
    /// Where the requests of a proxy have the input.
    forwarded: Route,
}

impl Asking {
    pub fn new(hop: Hop, route: Route, files: Option<Files>, upstream: Option<Listener>) -> Self {
        Self { hop, forwarded: route.clone(), route, files, upstream: upstream.map(Mutex::new) }
    }

    pub fn has_files(&self) -> bool {
        self.files.is_some()
    }

    /// See [`Files::make`].
    pub fn make_files(&mut self, inputs: &[Vec<u8>]) -> Result<bool> {
        self.files.as_mut().map_or(Ok(false), |files| files.make(inputs))
    }

    /// Whether only the order tells which request an answer belongs to.
    pub fn is_one_at_a_time(&self) -> bool {
        self.upstream.is_some()
    }

    pub fn is_unanswered(answer: &Value) -> bool {
        *answer == Miss::NoAnswer.answer("")
    }

    /// What a server that is set up right does.
    pub fn task(&self) -> &'static str {
        match self.hop {
            Hop::StaticFile => "serve the folder in ROOT at the --route",
            Hop::Proxy => "forward the --route to the URL in UPSTREAM",
            Hop::FormField => {
                "answer a POST to the --route with the form field v, and nothing else, as the body"
            }
            _ => "answer the --route with the value that the handler got, and nothing else, as the body",
        }
    }

    pub fn request(&self, input: &[u8]) -> Request {
        match self.hop {
            Hop::FormField => Request { target: self.route.target(b""), form: Some([b"v=", input].concat()) },
            Hop::StaticFile => {
                Request { target: self.route.target(&[input, ENDING.as_bytes()].concat()), form: None }
            }
            _ => Request { target: self.route.target(input), form: None },
        }
    }

    /// Asks the plain value, which shows how a proxy rewrites the route. Fails with any other answer.
    pub fn first(&mut self, connection: &mut Connection, patience: Duration) -> Result<(), Value> {
        let (answer, _, forwarded) = self.ask(connection, PLAIN.as_bytes(), patience);
        let route = forwarded.and_then(|target| Route::around(PLAIN, &target));
        match route.filter(|it| it.is_in_query() == self.route.is_in_query()) {
            Some(route) => self.forwarded = route,
            None if answer.data() == Some(PLAIN.as_bytes()) => {}
            None => return Err(answer),
        }
        Ok(())
    }

    /// The answer to `input`, the visit that led to it, and the target that a proxy forwarded.
    pub fn ask(
        &self,
        connection: &mut Connection,
        input: &[u8],
        patience: Duration,
    ) -> (Value, Visit, Option<Vec<u8>>) {
        let upstream = self.upstream.as_ref().map(|it| it.lock().expect("no holder panics"));
        upstream.iter().for_each(|it| it.clear());
        let visit = Visit::make(connection, self.request(input), patience);
        let forwarded = upstream.and_then(|it| it.target(Duration::ZERO));
        let answer = match (&visit.outcome, &forwarded, &self.files) {
            (Err(error), ..) if is_timeout(error) => {
                Fatality::Hang.answer(format!("no answer within {patience:.1?}"))
            }
            (_, Some(target), _) => Value::Bytes(self.forwarded.slot(target).into()),
            (Err(_), ..) => Miss::NoAnswer.answer(""),
            (Ok(response), ..) => match (response.status, &self.files) {
                (200..300, Some(files)) if files.is_content(input, &response.body) => {
                    Value::Text(pct_codec::decode_utf8_lossy(input).into_owned().into())
                }
                (200..300, Some(_)) => Miss::NotServed.answer("another body"),
                (404, Some(_)) => Miss::NotServed.answer("404"),
                (200..300, _) if response.body.len() > MOST_BODY_BYTES => Fatality::Flood
                    .answer(format!("a body of more than {}", show::count(MOST_BODY_BYTES, "byte"))),
                (200..300, _) if self.hop == Hop::Proxy => Miss::NotForwarded.answer(""),
                (200..300, _) => Value::Bytes(response.body.clone()),
                (300..400, _) => Miss::Redirect.answer("to another server, or in a loop"),
                (status, _) => Miss::Status(status).answer(""),
            },
        };
        (answer, visit, forwarded)
    }
}
