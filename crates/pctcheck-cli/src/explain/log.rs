//! Reading a log, one line at a time.

use std::io::{self, BufRead, Read};

use super::tally::{Summary, Tally};
use super::{Explanation, LIMIT, Shape, target};

/// The warnings of every line. With a `shape`, each whole line is taken for that.
pub fn summarise(mut log: impl BufRead, shape: Option<Shape>) -> io::Result<Summary> {
    let mut tally = Tally::default();
    let mut buffer = Vec::new();
    for number in 1.. {
        buffer.clear();
        if log.by_ref().take(LIMIT as u64 + 1).read_until(b'\n', &mut buffer)? == 0 {
            break;
        }
        if buffer.len() > LIMIT && !buffer.ends_with(b"\n") {
            log.skip_until(b'\n')?;
            tally.add(number, None);
            continue;
        }
        let line = without_framing(&buffer);
        if !line.trim_ascii().is_empty() {
            let text = if shape.is_some() { Some(line.into()) } else { target::of_line(line.trim_ascii()) };
            let explanation =
                text.as_deref().map(|it| Explanation::of(it, shape.unwrap_or(Shape::guess(it))));
            tally.add(number, explanation.as_ref());
        }
    }
    Ok(tally.summary())
}

/// A byte order mark and final line endings belong to the file, not to the URL.
pub fn without_framing(text: &[u8]) -> &[u8] {
    let mut text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    while let [rest @ .., b'\r' | b'\n'] = text {
        text = rest;
    }
    text
}
