//! A session with a server or a proxy: several connections, and finding the input that kills or hangs it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use pctcheck::profile::Hop;
use pctcheck::report::show;
use pctcheck::subject::{Running, Session, Step, Watch, heed, start_patience};
use pctcheck::value::{Fatality, Strings};
use pctcheck::{Result, Subject, Value};

use super::asking::Asking;
use super::connection::Connection;
use super::files::Files;
use super::listener::Listener;
use super::route::Route;
use super::visit::{self, step};
use super::{LONGEST_INPUT, PLAIN, process, with_variables};
use crate::Spec;

/// Servers that queue more than five connections are rare, and a full queue costs a second.
const CONNECTIONS: usize = 4;
/// After this many inputs it is asked the plain value. If that fails, they are asked again one by one.
const BATCH: usize = 128;

pub struct Server {
    spec: Spec,
    asking: Asking,
    /// The process, and the connections to it.
    up: Option<(Running, Vec<Connection>)>,
    /// Whether it lists its files once, as it starts.
    misses_new_files: bool,
    longest_input: usize,
    timeout: Duration,
    is_impatient: bool,
    watch: Watch,
}

impl Server {
    pub fn start(hop: Hop, spec: &Spec, route: &Route, subject: &Subject) -> Result<Self> {
        let files = (hop == Hop::StaticFile).then(Files::new).transpose()?;
        let upstream = (hop == Hop::Proxy).then(Listener::start).transpose()?;
        let root = files.iter().map(|files| ("ROOT", files.root().display().to_string()));
        let mut server = Self {
            spec: with_variables(spec, root.chain(upstream.iter().map(|it| ("UPSTREAM", it.url())))),
            asking: Asking::new(hop, route.clone(), files, upstream),
            up: None,
            misses_new_files: false,
            longest_input: LONGEST_INPUT,
            timeout: subject.timeout,
            is_impatient: false,
            watch: subject.watch().clone(),
        };
        server.ensure_up()?;
        if hop == Hop::StaticFile {
            server.misses_new_files = !server.takes_letters(1)?;
        } else {
            server.find_the_longest_input()?;
        }
        Ok(server)
    }

    /// Starts it if need be. Fails unless the plain value then comes back.
    fn ensure_up(&mut self) -> Result<()> {
        if self.up.is_some() {
            return Ok(());
        }
        self.asking.make_files(&[PLAIN.into()])?;
        let patience = start_patience(self.timeout);
        let (running, address) = process::start(&self.spec, patience)?;
        let mut connections = Vec::from_iter((0..CONNECTIONS).map(|_| Connection::to(address)));
        match self.asking.first(&mut connections[0], patience) {
            Ok(()) => self.up = Some((running, connections)),
            Err(answer) => {
                let line =
                    String::from_utf8_lossy(&self.asking.request(PLAIN.as_bytes()).line()).into_owned();
                let cause = format!("it is not set up right: {line} gives {}", show::value(&answer));
                return Err(running.failure(&cause).hint(self.asking.task()));
            }
        }
        Ok(())
    }

    fn takes_letters(&mut self, count: usize) -> Result<bool> {
        let mut answer = Value::Null;
        self.call(&[vec![b'x'; count]], &mut |given| answer = given)?;
        // A crash or a cut value is no limit, but a finding.
        Ok(!matches!(answer, Value::Error(_)))
    }

    fn find_the_longest_input(&mut self) -> Result<()> {
        let (mut taken, mut refused) = (PLAIN.len(), LONGEST_INPUT);
        if self.takes_letters(LONGEST_INPUT)? {
            return Ok(());
        }
        while refused - taken > 1 {
            let middle = taken.midpoint(refused);
            *if self.takes_letters(middle)? { &mut taken } else { &mut refused } = middle;
        }
        self.longest_input = taken;
        Ok(())
    }

    fn patience(&self) -> Duration {
        if self.is_impatient { self.timeout / 6 } else { self.timeout }
    }

    /// The answers to `inputs`, unless one is fatal or the plain value fails after them.
    fn ask_together(&mut self, inputs: &[Vec<u8>]) -> Result<Option<Vec<Value>>> {
        self.ensure_up()?;
        let (patience, next) = (self.patience(), AtomicUsize::new(0));
        let (asking, (_, connections)) = (&self.asking, self.up.as_mut().expect("it is up"));
        let share = |connection: &mut Connection| {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let answer = |place: usize| {
                let answer = asking.ask(connection, inputs.get(place)?, patience).0;
                next.fetch_add(if answer.is_fatal() { inputs.len() } else { 0 }, Relaxed);
                Some((place, answer))
            };
            Vec::from_iter(places.map_while(answer))
        };
        let used = if asking.is_one_at_a_time() { 1 } else { inputs.len().min(CONNECTIONS) };
        let mut answers = thread::scope(|scope| {
            let shares = Vec::from_iter(connections[..used].iter_mut().map(|it| scope.spawn(|| share(it))));
            Vec::from_iter(shares.into_iter().flat_map(|it| it.join().expect("asking does not panic")))
        });
        answers.sort_unstable_by_key(|(place, _)| *place);
        if answers.iter().any(|(_, answer)| answer.is_fatal()) || !self.answers_the_plain_value() {
            self.up = None;
            return Ok(None);
        }
        // A server that takes one connection at a time may only have closed the others.
        let unanswered = answers.iter().filter(|(_, answer)| used > 1 && Asking::is_unanswered(answer));
        for place in Vec::from_iter(unanswered.map(|(place, _)| *place)) {
            answers[place].1 = self.ask_alone(&inputs[place])?;
        }
        Ok(Some(answers.into_iter().map(|(_, answer)| answer).collect()))
    }

    fn ask_alone(&mut self, input: &[u8]) -> Result<Value> {
        self.ensure_up()?;
        let (patience, (_, connections)) = (self.patience(), self.up.as_mut().expect("it is up"));
        let mut answer = self.asking.ask(&mut connections[0], input, patience).0;
        if !answer.is_fatal() && !self.answers_the_plain_value() {
            let status = self.up.as_mut().and_then(|(running, _)| running.exit_status());
            answer = Fatality::Crash
                .answer(status.map_or("no plain value comes back after it".into(), |it| it.to_string()));
        }
        self.up.take_if(|_| answer.is_fatal());
        Ok(answer)
    }

    fn answers_the_plain_value(&mut self) -> bool {
        let (_, connections) = self.up.as_mut().expect("it is up");
        self.asking.ask(&mut connections[0], PLAIN.as_bytes(), self.timeout).0.data()
            == Some(PLAIN.as_bytes())
    }

    fn make_files(&mut self, inputs: &[Vec<u8>]) -> Result<()> {
        if self.asking.make_files(&[inputs, &[PLAIN.into()]].concat())? && self.misses_new_files {
            self.up = None;
        }
        Ok(())
    }
}

impl Session for Server {
    fn strings(&self) -> Strings {
        Strings::Utf8
    }

    fn call(&mut self, inputs: &[Vec<u8>], each: &mut dyn FnMut(Value)) -> Result<()> {
        self.make_files(inputs)?;
        for batch in inputs.chunks(BATCH) {
            let together =
                if batch.len() > 1 && !self.is_impatient { self.ask_together(batch)? } else { None };
            let mut together = together.unwrap_or_default().into_iter();
            for input in batch {
                let answer = together.next().map_or_else(|| self.ask_alone(input), Ok)?;
                let is_fatal = answer.is_fatal();
                each(answer);
                if is_fatal {
                    return Ok(());
                }
            }
            heed(&self.watch, batch.len())?;
        }
        Ok(())
    }

    fn longest_input(&self) -> Option<usize> {
        Some(self.longest_input)
    }

    fn exchange(&mut self, input: &[u8], is_fatal: bool) -> Result<Vec<Step>> {
        let request = self.asking.request(input);
        let file = self.asking.has_files().then(|| step("file", format!("$ROOT/{}", Files::name(input))));
        let mut steps = Vec::from_iter(file);
        if is_fatal {
            steps.extend(visit::request_steps(&request).chain([visit::curl(&request, false)]));
            return Ok(steps);
        }
        self.make_files(&[input.into()])?;
        self.ensure_up()?;
        let (_, connections) = self.up.as_mut().expect("it is up");
        let (_, visit, forwarded) = self.asking.ask(&mut connections[0], input, self.timeout);
        steps.extend(visit.steps().into_iter().chain(forwarded.map(|target| step("forwards", target))));
        steps.push(visit::curl(&request, visit.is_redirected()));
        Ok(steps)
    }

    fn reset(&mut self) {
        self.up = None;
    }

    fn shorten_timeout(&mut self, is_impatient: bool) {
        self.is_impatient = is_impatient;
    }
}
