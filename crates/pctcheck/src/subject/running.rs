//! A program that runs until it is dropped, with the end of what it has printed.

use std::io::{self, Read};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::Launch;
use crate::os::ProcessGroup;
use crate::{Error, Result};

/// How much of its output is kept, from the end.
const TAIL_BYTES: usize = 4096;

/// A program and all that it starts.
pub struct Running {
    group: ProcessGroup,
    pub(super) child: Child,
    /// What errors call the stream that `tail` is of.
    stream: &'static str,
    tail: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Running {
    /// Starts a program that is not an adapter. Its standard input stays open and empty, as some end when that closes.
    pub fn start(launch: &Launch) -> Result<Self> {
        let mut output = None;
        let (group, child) = launch.spawn(|command| {
            let (reader, writer) = io::pipe()?;
            command.stdout(Stdio::from(writer.try_clone()?)).stderr(writer);
            output = Some(reader);
            Ok(())
        })?;
        Ok(Self::watching(group, child, "output", output.expect("it was opened")))
    }

    pub(super) fn watching(
        group: ProcessGroup,
        child: Child,
        stream: &'static str,
        output: impl Read + Send + 'static,
    ) -> Self {
        let tail = Arc::new(Mutex::new(Vec::new()));
        let written = tail.clone();
        Self { group, child, stream, tail, reader: thread::spawn(move || keep_tail(output, &written)) }
    }

    /// Whether the process with this id is the program, or one that will end with it.
    pub fn includes(&self, process: u32) -> bool {
        self.group.includes(process)
    }

    /// Whether the program itself has ended.
    pub fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// How it has ended. Its pipes and sockets close a moment before that can be had, so this waits a little.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        wait_briefly(|| self.has_ended());
        self.child.try_wait().ok().flatten()
    }

    /// Ends it. The error shows the end of its output.
    pub fn failure(self, cause: &str) -> Error {
        self.group.kill();
        wait_briefly(|| self.reader.is_finished());
        let tail =
            self.tail.lock().map(|tail| String::from_utf8_lossy(&tail).into_owned()).unwrap_or_default();
        let lines: Vec<_> = tail.lines().filter(|line| !line.trim().is_empty()).collect();
        match &lines[lines.len().saturating_sub(25)..] {
            [] => Error::new(cause),
            lines => Error::new(format!("{cause}. Its {}:\n  {}", self.stream, lines.join("\n  "))),
        }
    }
}

impl Drop for Running {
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

fn keep_tail(mut output: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut buffer = [0; 1 << 14];
    while let (Ok(read @ 1..), Ok(mut tail)) = (output.read(&mut buffer), tail.lock()) {
        tail.extend_from_slice(&buffer[..read]);
        let excess = tail.len().saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
    }
}
