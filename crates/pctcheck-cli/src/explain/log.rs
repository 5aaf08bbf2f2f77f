//! Reading a log, one line at a time.

use std::io::{self, BufRead, Read};

use super::tally::{Summary, Tally};
use super::{Explanation, LIMIT, Shape, target};

/// The warnings of every line. With a `shape`, each whole line is taken for that.
pub fn summarise(mut log: impl BufRead, shape: Option<Shape>) -> io::Result<Summary> {
    let mut tally = Tally::default();
    let (mut buffer, mut number) = (Vec::new(), 0);
    while log.by_ref().take(LIMIT as u64 + 1).read_until(b'\n', &mut buffer)? > 0 {
        if buffer.len() > LIMIT && !buffer.ends_with(b"\n") {
            log.skip_until(b'\n')?;
            number += 1;
            tally.add(number, None);
        } else {
            for line in without_framing(&buffer).split(|&byte| byte == b'\r') {
                number += 1;
                add_line(&mut tally, number, line, shape);
            }
        }
        buffer.clear();
    }
    Ok(tally.summary())
}

fn add_line(tally: &mut Tally, number: usize, line: &[u8], shape: Option<Shape>) {
    if !line.trim_ascii().is_empty() {
        let text = if shape.is_some() { Some(line.into()) } else { target::of_line(line.trim_ascii()) };
        let explanation = text.as_deref().map(|it| Explanation::of(it, shape.unwrap_or(Shape::guess(it))));
        tally.add(number, explanation.as_ref());
    }
}

/// A byte order mark and final line endings belong to the file, not to the URL.
pub fn without_framing(text: &[u8]) -> &[u8] {
    let mut text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    while let [rest @ .., b'\r' | b'\n'] = text {
        text = rest;
    }
    text
}
