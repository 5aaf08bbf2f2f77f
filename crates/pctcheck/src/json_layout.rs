//! JSON that reviews well: indented down to some depth, on one line below it, and with nothing invisible.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use crate::value::show::is_invisible;

/// `value`, indented down to `depth`.
pub fn to_json(value: &impl Serialize, depth: usize) -> String {
    let mut out = Vec::new();
    write_json(&mut out, value, depth).expect("pctcheck's types serialise");
    String::from_utf8(out).expect("JSON is UTF-8")
}

/// [`to_json`], without holding the text.
pub fn write_json(mut out: impl Write, value: &impl Serialize, depth: usize) -> io::Result<()> {
    let layout = Layout { depth, level: 0, has_items: false };
    value.serialize(&mut Serializer::with_formatter(&mut out, layout))?;
    out.write_all(b"\n")
}

struct Layout {
    depth: usize,
    level: usize,
    has_items: bool,
}

impl Layout {
    fn open(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        (self.level, self.has_items) = (self.level + 1, false);
        out.write_all(bracket)
    }

    fn item(&self, out: &mut (impl Write + ?Sized), is_first: bool) -> io::Result<()> {
        match (self.level <= self.depth, is_first) {
            (true, _) => write!(out, "{}\n{:2$}", if is_first { "" } else { "," }, "", 2 * self.level),
            (false, true) => Ok(()),
            (false, false) => out.write_all(b", "),
        }
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        self.level -= 1;
        if self.has_items && self.level < self.depth {
            self.item(out, true)?;
        }
        self.has_items = true;
        out.write_all(bracket)
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.has_items = true;
        self.item(out, is_first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_array_value(out, is_first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        let mut done = 0;
        for (at, hidden) in text.match_indices(|c| !matches!(c, ' '..='~') && is_invisible(c)) {
            out.write_all(&text.as_bytes()[done..at])?;
            hidden.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            done = at + hidden.len();
        }
        out.write_all(&text.as_bytes()[done..])
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn deep_values_take_one_line_and_hide_nothing() {
        let value = json!({"a": [[1, {"b": "\u{200B}\"é\u{E0001}"}], []], "c": {}});
        let expected = "{\n  \"a\": [\n    [1, {\"b\": \"\\u200b\\\"é\\udb40\\udc01\"}],\n    []\n  ],\n  \"c\": {}\n}\n";
        assert_eq!(super::to_json(&value, 2), expected);
    }
}
