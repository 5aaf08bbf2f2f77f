//! What `encode` and `decode` share: input flows in chunks through a filter to standard output.

mod fault;
pub mod filter;
pub mod modes;
pub mod pieces;
pub mod repeat;
mod sink;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use pctcheck::{Error, Result, os};

pub use self::fault::{Fault, Stop};
use self::filter::Filter;
use self::sink::Sink;
use crate::{Exit, output};

/// Input is read in chunks of this size, so that a chunk and its output stay in the processor's cache.
const CHUNK_LEN: usize = 128 * 1024;

#[derive(clap::Args)]
pub struct Input {
    /// The value; put `--` before one that starts with a hyphen [default: standard input, byte for byte]
    text: Option<OsString>,
    /// Treat each line as a value: one line in gives one line out
    #[arg(long, short)]
    pub lines: bool,
}

/// One verb's work.
pub struct Job {
    pub filter: Box<dyn Filter>,
    /// Whether the filter copies line endings, so that a terminal may show them as line breaks.
    pub copies_line_ends: bool,
    /// Whether a line of input could come out as several.
    pub makes_line_breaks: bool,
    /// What to try about a fault.
    pub hint: fn(&Fault) -> String,
}

pub fn run(input: Input, job: Job) -> Result<Exit> {
    if let Some(file) = input.text.as_deref().map(Path::new).filter(|it| input.lines && it.is_file()) {
        return Err(Error::new(format!("{} is a file, and the argument is the text itself", file.display()))
            .hint("put < before its name to read it, or leave out --lines to take the name as a value"));
    }
    let escapes_breaks = input.lines && job.makes_line_breaks;
    let sink = Sink::stdout(input.text.is_some(), escapes_breaks).map_err(output::write_error)?;
    let by_line = input.lines || sink.is_terminal() && job.copies_line_ends && input.text.is_none();
    let mut flow = Flow { filter: job.filter, sink, by_line, line: 1, position: 0, recent: Vec::new() };
    let outcome = match &input.text {
        Some(text) => flow.pump(text.as_encoded_bytes()),
        None => flow.pump(stdin()),
    };
    let closed = flow.sink.close(outcome.is_ok());
    let error = match outcome.and(closed.map_err(Stop::Write)) {
        Ok(()) => return Ok(Exit::Clean),
        Err(Stop::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(Exit::Clean),
        Err(Stop::Write(error)) => return Err(output::write_error(error)),
        Err(Stop::Fault(fault)) => Error::new(fault.to_string()).hint((job.hint)(&fault)),
        Err(Stop::Refused(error)) => error,
    };
    Err(if by_line { error.at(format_args!("line {}", flow.line)) } else { error })
}

/// Standard input. Someone who would have to type it is told so.
pub fn stdin() -> io::StdinLock<'static> {
    if io::stdin().is_terminal() {
        output::note("reading standard input; Ctrl-D ends it");
    }
    os::widen_pipe(&io::stdin());
    io::stdin().lock()
}

pub fn read_error(error: io::Error) -> Error {
    Error::new(format!("cannot read standard input: {error}"))
}

struct Flow {
    filter: Box<dyn Filter>,
    sink: Sink,
    by_line: bool,
    line: u64,
    /// How much of the current value the filter has had.
    position: u64,
    /// The end of that, to show around a fault.
    recent: Vec<u8>,
}

impl Flow {
    fn pump(&mut self, mut input: impl Read) -> Result<(), Stop> {
        let mut buffer = vec![0; CHUNK_LEN];
        // 1 while the buffer starts with a CR that the next chunk may make a line ending.
        let mut held = 0;
        loop {
            let len = match input.read(&mut buffer[held..]) {
                Ok(0) => break,
                Ok(len) => held + len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(read_error(error).into()),
            };
            let rest = if self.by_line { self.whole_lines(&buffer[..len])? } else { &buffer[..len] };
            held = usize::from(self.by_line && rest.ends_with(b"\r"));
            self.feed(&rest[..rest.len() - held], false)?;
            buffer[..held].fill(b'\r');
            self.sink.flush()?;
        }
        let is_past_last_line = self.by_line && self.position == 0 && held == 0;
        if is_past_last_line { Ok(()) } else { self.feed(&buffer[..held], true) }
    }

    /// Handles the lines that end in `chunk`, and returns what follows them.
    fn whole_lines<'a>(&mut self, chunk: &'a [u8]) -> Result<&'a [u8], Stop> {
        let mut start = 0;
        for newline in memchr::memchr_iter(b'\n', chunk) {
            let end = newline - usize::from(chunk[start..newline].ends_with(b"\r"));
            self.feed(&chunk[start..end], true)?;
            self.sink.line_end(&chunk[end..=newline]);
            self.line += 1;
            start = newline + 1;
        }
        Ok(&chunk[start..])
    }

    fn feed(&mut self, part: &[u8], ends_value: bool) -> Result<(), Stop> {
        let mut outcome = self.filter.push(part, &mut self.sink);
        if ends_value {
            outcome = outcome.and_then(|()| self.filter.finish(&mut self.sink));
        }
        if let Err(Stop::Fault(fault)) = &mut outcome {
            fault.look_in(&[&self.recent, part].concat(), self.position - self.recent.len() as u64);
        }
        if ends_value {
            self.position = 0;
            self.recent.clear();
        } else {
            self.position += part.len() as u64;
            self.recent.extend_from_slice(&part[part.len().saturating_sub(fault::HISTORY_LEN)..]);
            self.recent.drain(..self.recent.len().saturating_sub(fault::HISTORY_LEN));
        }
        outcome
    }
}
