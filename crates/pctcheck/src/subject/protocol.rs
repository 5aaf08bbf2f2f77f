//! The adapter protocol's greeting and frames, as docs/adapter-protocol.md gives them.

use std::io::{self, BufRead, Read};

use crate::value::{Strings, Takes, Value, pairs, wtf8};

const VERSION: &str = "1";
const MAX_GREETING: u64 = 1024;
/// The most values in one reply.
const MAX_HEADS: usize = 1 << 20;
/// One reply has less data than this, in bytes.
const MAX_DATA: usize = 16 << 20;
/// Text that is taken for a frame's header gives at least this many values, since its fourth byte is no NUL.
const HEADS_OF_TEXT: usize = 1 << 24;
const MAX_NESTING: usize = 16;

/// What an adapter says first.
#[derive(Debug, Clone)]
pub struct Greeting {
    pub strings: Strings,
    pub version: String,
}

/// Why nothing usable could be read.
#[derive(Debug)]
pub enum Broken {
    /// The adapter's output ended.
    Closed,
    /// Its reply has this many bytes, which is past the limit.
    TooLarge(usize),
    /// It wrote something that the protocol does not have.
    Garbage(String),
}

impl From<io::Error> for Broken {
    fn from(_: io::Error) -> Self {
        Self::Closed
    }
}

fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes[..bytes.len().min(60)].escape_ascii())
}

pub fn read_greeting(from: &mut impl BufRead) -> Result<Greeting, Broken> {
    let mut line = Vec::new();
    from.take(MAX_GREETING).read_until(b'\n', &mut line)?;
    let text = String::from_utf8_lossy(&line);
    let garbage = |cause: String| Err(Broken::Garbage(cause));
    match text.trim_end().splitn(4, ' ').collect::<Vec<_>>()[..] {
        _ if line.is_empty() => Err(Broken::Closed),
        ["pctcheck", VERSION, strings, ref version @ ..] => {
            let strings = match strings {
                "utf8" => Strings::Utf8,
                "bytes" => Strings::Bytes,
                "utf16" => Strings::Utf16,
                "codepoints" => Strings::CodePoints,
                _ => {
                    return garbage(format!(
                        "its strings are `{strings}`, not bytes, utf8, utf16 or codepoints"
                    ));
                }
            };
            Ok(Greeting { strings, version: version.concat() })
        }
        ["pctcheck", version, _, ..] => {
            garbage(format!("it speaks version {version}, and this pctcheck {VERSION}"))
        }
        _ => {
            garbage(format!("its first line is {}, not `pctcheck {VERSION} STRINGS VERSION`", quoted(&line)))
        }
    }
}

/// The frame that asks for the answers to `inputs`.
pub fn request(inputs: &[Vec<u8>], takes: Takes, strings: Strings) -> Vec<u8> {
    let pair_count = |input: &Vec<u8>| pairs::split(input).count();
    let heads = inputs.len()
        + if takes == Takes::Pairs { 3 * inputs.iter().map(pair_count).sum::<usize>() } else { 0 };
    let data_start = 8 + 4 * heads;
    let mut frame = Vec::with_capacity(data_start + 2 * inputs.iter().map(Vec::len).sum::<usize>());
    frame.resize(data_start, 0);
    let mut words = Vec::with_capacity(2 + heads);
    words.extend([heads, 0]);
    let head = |tag: u8, size: usize| size << 8 | usize::from(tag);
    let tag = match strings {
        Strings::Utf16 => b'w',
        Strings::Bytes => b'b',
        _ => b't',
    };
    let mut units = Vec::new();
    let mut text = |text: &[u8]| {
        if strings != Strings::Utf16 {
            frame.extend_from_slice(text);
            return head(tag, text.len());
        }
        let start = units.len();
        wtf8::push_utf16(text, &mut units);
        head(tag, 2 * (units.len() - start))
    };
    for input in inputs {
        if takes == Takes::Text {
            words.push(text(input));
            continue;
        }
        words.push(head(b'l', pair_count(input)));
        for (name, value) in pairs::split(input) {
            words.extend([head(b'l', 2), text(name), text(value)]);
        }
    }
    frame.extend(units.iter().flat_map(|unit| unit.to_le_bytes()));
    words[1] = frame.len() - data_start;
    for (slot, word) in frame.as_chunks_mut().0.iter_mut().zip(words) {
        *slot = (word as u32).to_le_bytes();
    }
    frame
}

/// A reply as it was read.
pub struct Frame {
    heads: usize,
    body: Vec<u8>,
}

pub fn read_frame(from: &mut impl Read) -> Result<Frame, Broken> {
    let mut header = [0; 8];
    from.read_exact(&mut header)?;
    let (heads, data) = (word(&header[..4]), word(&header[4..]));
    if heads >= HEADS_OF_TEXT {
        return Err(Broken::Garbage(format!(
            "a reply starts with {}, which is no frame within the limits of {MAX_HEADS} values and {} MiB",
            quoted(&header),
            MAX_DATA >> 20
        )));
    }
    let size = 4 * heads + data;
    if heads > MAX_HEADS || data >= MAX_DATA {
        return Err(Broken::TooLarge(data.max(4 * heads)));
    }
    let mut body = Vec::with_capacity(size);
    if from.take(size as u64).read_to_end(&mut body)? < size {
        Err(Broken::Closed)
    } else {
        Ok(Frame { heads, body })
    }
}

fn word(bytes: &[u8]) -> usize {
    u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as usize
}

struct Cursor<'a> {
    heads: std::slice::Iter<'a, [u8; 4]>,
    data: &'a [u8],
}

impl Frame {
    /// Passes each of the `count` answers in the frame to `each`.
    pub fn answers(&self, count: usize, each: &mut dyn FnMut(Value)) -> Result<(), String> {
        let (heads, data) = self.body.split_at(4 * self.heads);
        let mut cursor = Cursor { heads: heads.as_chunks().0.iter(), data };
        for _ in 0..count {
            each(cursor.value(0)?);
        }
        if cursor.heads.len() > 0 || !cursor.data.is_empty() {
            return Err(format!("a reply holds more than the {count} answers that were asked for"));
        }
        Ok(())
    }
}

impl Cursor<'_> {
    fn value(&mut self, depth: usize) -> Result<Value, String> {
        let head = word(self.heads.next().ok_or("a reply holds too few values")?);
        let (tag, size) = (head as u8, head >> 8);
        if matches!(tag, b'l' | b'm') {
            if depth == MAX_NESTING {
                return Err(format!("a reply nests deeper than the limit of {MAX_NESTING}"));
            }
            let mut items = Vec::with_capacity(size.min(4096));
            for _ in 0..size {
                items.push(self.value(depth + 1)?);
            }
            return Ok(if tag == b'l' { Value::List(items) } else { Value::Map(items) });
        }
        let data = self.data.split_off(..size).ok_or("a value's size runs past the end of its reply")?;
        let message = || String::from_utf8_lossy(&data[..size.min(300)]).into_owned();
        Ok(match tag {
            b't' => Value::Text(data.into()),
            b'b' => Value::Bytes(data.into()),
            b'w' if size % 2 == 0 => {
                Value::Text(wtf8::from_utf16(data.as_chunks().0.iter().copied().map(u16::from_le_bytes)))
            }
            b'w' => return Err("UTF-16 text has an odd number of bytes".into()),
            b'n' => Value::Null,
            b'o' => Value::Other(message()),
            b'e' => Value::Error(message()),
            // Only pctcheck itself knows that a process crashed or hung.
            b'f' if Value::Fault(message()).is_fatal() => Value::Fault(format!("fault: {}", message())),
            b'f' => Value::Fault(message()),
            _ => return Err(format!("a value has the unknown tag {}", quoted(&[tag]))),
        })
    }
}

/// Reads a greeting and one reply of `count` answers, as pctcheck would from an adapter.
pub fn parse_reply(mut output: &[u8], count: usize) -> Result<Vec<Value>, String> {
    let describe = |broken| match broken {
        Broken::Closed => "the output ends early".to_owned(),
        Broken::TooLarge(bytes) => format!("a reply of {bytes} bytes is too large"),
        Broken::Garbage(cause) => cause,
    };
    read_greeting(&mut output).map_err(describe)?;
    let mut answers = Vec::new();
    read_frame(&mut output).map_err(describe)?.answers(count, &mut |answer| answers.push(answer))?;
    Ok(answers)
}
