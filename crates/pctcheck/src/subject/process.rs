//! One adapter process: its pipes, its standard error and its end.

use std::io::{BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::launch::{Bridge, Launch};
use super::protocol::{self, Broken, Frame, Greeting};
use crate::os::{self, ProcessGroup};
use crate::{Error, Result};

/// How much of a process's standard error is kept, from its end.
const STDERR_BYTES: usize = 4096;

/// Why a process gave no reply.
pub enum Silence {
    Died(String),
    TimedOut,
    /// Its reply has this many bytes, which is past the limit.
    TooLarge(usize),
    Garbage(String),
}

pub struct Process {
    group: ProcessGroup,
    child: Child,
    requests: Sender<Vec<u8>>,
    replies: Receiver<Result<Frame, Broken>>,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_reader: JoinHandle<()>,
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

        let stderr = Arc::new(Mutex::new(Vec::new()));
        let tail = stderr.clone();
        let stderr_reader = thread::spawn(move || keep_tail(errors, &tail));

        let mut process = Self { group, child, requests, replies, stderr, stderr_reader, _upkeep: upkeep };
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
            Err(RecvTimeoutError::Timeout) if !self.has_ended() => Err(Silence::TimedOut),
            _ => {
                // The pipe closes a moment before the exit status can be had.
                wait_briefly(|| self.has_ended());
                let status = self.child.try_wait().ok().flatten();
                Err(Silence::Died(status.map_or("it closed its output".into(), |status| status.to_string())))
            }
        }
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        os::cpu_time(Some(&self.child))
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    pub fn protocol_failure(self, cause: &str) -> Error {
        self.failure(&format!("it does not speak the adapter protocol: {cause}"))
            .hint("an adapter writes only its greeting and its replies to standard output")
    }

    /// Ends the process. The error shows the end of its standard error.
    pub fn failure(self, cause: &str) -> Error {
        self.group.kill();
        wait_briefly(|| self.stderr_reader.is_finished());
        let stderr =
            self.stderr.lock().map(|tail| String::from_utf8_lossy(&tail).into_owned()).unwrap_or_default();
        let lines: Vec<_> = stderr.lines().filter(|line| !line.trim().is_empty()).collect();
        match &lines[lines.len().saturating_sub(25)..] {
            [] => Error::new(cause),
            lines => Error::new(format!("{cause}. Its standard error:\n  {}", lines.join("\n  "))),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.kill();
        // It may have left the group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn wait_briefly(mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_millis(500);
    while !done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
}

fn keep_tail(mut errors: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut buffer = [0; 1 << 14];
    while let (Ok(read @ 1..), Ok(mut tail)) = (errors.read(&mut buffer), tail.lock()) {
        tail.extend_from_slice(&buffer[..read]);
        let excess = tail.len().saturating_sub(STDERR_BYTES);
        tail.drain(..excess);
    }
}
