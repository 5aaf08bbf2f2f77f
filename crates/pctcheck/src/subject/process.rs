//! One adapter process: its pipes and its end.

use std::io::{BufReader, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::Running;
use super::launch::{Bridge, Launch};
use super::protocol::{self, Broken, Frame, Greeting};
use crate::{Error, Result, os};

/// Why a process gave no reply.
pub enum Silence {
    Died(String),
    TimedOut,
    /// Its reply has this many bytes, which is past the limit.
    TooLarge(usize),
    Garbage(String),
}

pub struct Process {
    running: Running,
    requests: Sender<Vec<u8>>,
    replies: Receiver<Result<Frame, Broken>>,
    _upkeep: Box<dyn Send>,
}

impl Process {
    /// Starts an adapter and waits for its greeting.
    pub fn start(launch: &Launch, patience: Duration) -> Result<(Self, Greeting)> {
        let (group, mut child, Bridge { requests: mut input, replies: output, upkeep }) = launch.connect()?;
        let errors = child.stderr.take().expect("it is piped");

        let (requests, queued) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || queued.iter().try_for_each(|request| input.write_all(&request)));

        // With no room in the channel, an adapter that floods its output is held to one frame.
        let (reply_sender, replies) = mpsc::sync_channel(0);
        let (greeting_sender, greeting) = mpsc::channel();
        thread::spawn(move || {
            let mut output = BufReader::with_capacity(1 << 16, output);
            let _ = greeting_sender.send(protocol::read_greeting(&mut output));
            while reply_sender.send(protocol::read_frame(&mut output)).is_ok() {}
        });

        let running = Running::watching(group, child, "standard error", errors);
        let mut process = Self { running, requests, replies, _upkeep: upkeep };
        match process.outcome(greeting.recv_timeout(patience)) {
            Ok(greeting) => Ok((process, greeting)),
            Err(Silence::Died(status)) => Err(process.failure(&format!("it did not start ({status})"))),
            Err(Silence::TimedOut) => {
                Err(process.failure(&format!("it sent no greeting within {patience:?}")))
            }
            Err(Silence::Garbage(cause)) => Err(process.protocol_failure(&cause)),
            Err(Silence::TooLarge(_)) => unreachable!("a greeting is no frame"),
        }
    }

    pub fn send(&self, request: Vec<u8>) {
        // A closed pipe shows as a death when the reply is awaited.
        let _ = self.requests.send(request);
    }

    pub fn receive(&mut self, patience: Duration) -> Result<Frame, Silence> {
        self.outcome(self.replies.recv_timeout(patience))
    }

    fn outcome<T>(&mut self, received: Result<Result<T, Broken>, RecvTimeoutError>) -> Result<T, Silence> {
        match received {
            Ok(Ok(message)) => Ok(message),
            Ok(Err(Broken::Garbage(cause))) => Err(Silence::Garbage(cause)),
            Ok(Err(Broken::TooLarge(bytes))) => Err(Silence::TooLarge(bytes)),
            Err(RecvTimeoutError::Timeout) if !self.running.has_ended() => Err(Silence::TimedOut),
            _ => Err(Silence::Died(
                self.running.exit_status().map_or("it closed its output".into(), |it| it.to_string()),
            )),
        }
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        os::cpu_time(Some(&self.running.child))
    }

    pub fn protocol_failure(self, cause: &str) -> Error {
        self.failure(&format!("it does not speak the adapter protocol: {cause}"))
            .hint("an adapter writes only its greeting and its replies to standard output")
    }

    /// Ends the process. The error shows the end of its standard error.
    pub fn failure(self, cause: &str) -> Error {
        self.running.failure(cause)
    }
}
