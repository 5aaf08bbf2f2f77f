//! Standard output: every byte as it is for a pipe, and nothing hidden for a terminal.

use std::io::{self, IsTerminal, Write};
use std::mem;

use pctcheck::os;
use pctcheck::report::show;

use crate::output;
use crate::visible::{self, Glyph};

/// Output of this size is not worth copying to the buffer first.
const DIRECT_LEN: usize = 16 * 1024;
/// How many different stand-ins the warning names.
const MOST_NAMED: usize = 8;

pub struct Sink {
    out: Box<dyn Write>,
    buffer: Vec<u8>,
    /// Whether to write nothing until the whole input is known to be good.
    all_or_nothing: bool,
    /// Whether CR and LF within a value are written as escapes, so that each value stays one line.
    escapes_breaks: bool,
    screen: Option<Screen>,
}

impl Sink {
    pub fn stdout(all_or_nothing: bool, escapes_breaks: bool) -> io::Result<Self> {
        let screen =
            io::stdout().is_terminal().then(|| Screen { colour: output::colour(), ..Screen::default() });
        if !all_or_nothing {
            os::widen_pipe(&io::stdout());
        }
        let out = os::unbuffered_stdout()?;
        Ok(Self { out: Box::new(out), buffer: Vec::new(), all_or_nothing, escapes_breaks, screen })
    }

    pub fn is_terminal(&self) -> bool {
        self.screen.is_some()
    }

    /// Copies the ending of an input line.
    pub fn line_end(&mut self, ending: &[u8]) {
        if let Some(screen) = &mut self.screen {
            screen.end_line(&mut self.buffer);
        }
        self.buffer.extend_from_slice(ending);
    }

    pub fn close(&mut self, succeeded: bool) -> io::Result<()> {
        if mem::take(&mut self.all_or_nothing) && !succeeded {
            return Ok(());
        }
        if self.screen.as_ref().is_some_and(|screen| screen.is_mid_line) {
            self.line_end(b"\n");
        }
        self.flush()?;
        self.screen.iter().for_each(Screen::point_out);
        Ok(())
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.screen {
            Some(screen) => screen.show(bytes, &mut self.buffer),
            None if self.escapes_breaks && memchr::memchr2(b'\r', b'\n', bytes).is_some() => {
                for byte in bytes {
                    self.buffer.extend_from_slice(match byte {
                        b'\r' => b"%0D",
                        b'\n' => b"%0A",
                        other => std::slice::from_ref(other),
                    });
                }
            }
            None if bytes.len() < DIRECT_LEN || self.all_or_nothing => self.buffer.extend_from_slice(bytes),
            None => {
                self.flush()?;
                self.out.write_all(bytes)?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.all_or_nothing {
            self.out.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        self.out.flush()
    }
}

#[derive(Default)]
struct Screen {
    colour: bool,
    reader: visible::Reader,
    /// The start of a character that the next write may complete.
    partial: Vec<u8>,
    is_mid_line: bool,
    stand_ins: usize,
    named: Vec<String>,
}

impl Screen {
    fn show(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        self.is_mid_line |= !bytes.is_empty();
        let all = [&self.partial, bytes].concat();
        let whole = visible::without_partial_char(&all);
        self.partial = all[whole.len()..].into();
        self.draw(whole, out);
    }

    fn end_line(&mut self, out: &mut Vec<u8>) {
        let partial = mem::take(&mut self.partial);
        self.draw(&partial, out);
        self.reader = visible::Reader::default();
        self.is_mid_line = false;
    }

    fn draw(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        let style = if self.colour { anstyle::Style::new().invert() } else { anstyle::Style::new() };
        self.reader.read(bytes, |glyph| match glyph {
            Glyph::Plain(c) => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            Glyph::StandIn(escape) => {
                out.extend_from_slice(format!("{style}{escape}{style:#}").as_bytes());
                self.stand_ins += 1;
                if self.named.len() < MOST_NAMED && !self.named.contains(&escape) {
                    self.named.push(escape);
                }
            }
        });
    }

    fn point_out(&self) {
        if self.stand_ins > 0 {
            output::note(format!(
                "warning: the result holds {}, shown here as {}; a pipe or a file gets the real bytes",
                show::count(self.stand_ins, "control or unprintable character"),
                self.named.join(" ")
            ));
        }
    }
}
