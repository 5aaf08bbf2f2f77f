//! The adapter behind --rust. The project that pctcheck builds supplies `main` and `value::answer`.

use std::fs::File;
use std::io::{BufReader, Read, Write};

use crate::value::answer::{Value, catching_panics};

/// The values of one request.
pub struct Inputs<'a> {
    heads: &'a [u8],
    data: &'a [u8],
}

impl<'a> Inputs<'a> {
    fn size(&mut self) -> usize {
        let (head, rest) = self.heads.split_at(4);
        self.heads = rest;
        word(head) >> 8
    }

    pub fn bytes(&mut self) -> &'a [u8] {
        let (bytes, rest) = self.data.split_at(self.size());
        self.data = rest;
        bytes
    }

    pub fn text(&mut self) -> &'a str {
        std::str::from_utf8(self.bytes()).expect("pctcheck sends UTF-8")
    }

    pub fn pairs(&mut self) -> Vec<(&'a str, &'a str)> {
        (0..self.size())
            .map(|_| (self.size(), self.text(), self.text()))
            .map(|(_, name, value)| (name, value))
            .collect()
    }
}

fn word(bytes: &[u8]) -> usize {
    u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as usize
}

fn put(value: &Value, heads: &mut Vec<u32>, data: &mut Vec<u8>) {
    let (tag, bytes, items): (u8, &[u8], &[Value]) = match value {
        Value::Text(text) => (b't', text, &[]),
        Value::Bytes(bytes) => (b'b', bytes, &[]),
        Value::List(items) => (b'l', &[], items),
        Value::Map(items) => (b'm', &[], items),
        Value::Null => (b'n', &[], &[]),
        Value::Other(name) => (b'o', name.as_bytes(), &[]),
        Value::Error(text) => (b'e', text.as_bytes(), &[]),
        Value::Fault(text) => (b'f', text.as_bytes(), &[]),
    };
    heads.push(((bytes.len() + items.len()) as u32) << 8 | u32::from(tag));
    data.extend_from_slice(bytes);
    items.iter().for_each(|item| put(item, heads, data));
}

/// The requests and the replies, out of reach of a function that prints.
#[cfg(unix)]
fn channel() -> (File, File) {
    use std::os::fd::FromRawFd;
    // SAFETY: pctcheck opens these two descriptors for the adapter alone.
    unsafe { (File::from_raw_fd(3), File::from_raw_fd(4)) }
}

#[cfg(windows)]
fn channel() -> (File, File) {
    use std::os::windows::io::{AsRawHandle, FromRawHandle, RawHandle};
    const STD_OUTPUT_HANDLE: u32 = -11i32 as u32;
    extern "system" {
        fn SetStdHandle(which: u32, handle: RawHandle) -> i32;
    }
    let (input, output) = (std::io::stdin().as_raw_handle(), std::io::stdout().as_raw_handle());
    // SAFETY: both handles are open, and from here on the adapter alone uses them.
    unsafe {
        SetStdHandle(STD_OUTPUT_HANDLE, std::io::stderr().as_raw_handle());
        (File::from_raw_handle(input), File::from_raw_handle(output))
    }
}

pub fn serve(strings: &str, call: impl Fn(&mut Inputs) -> Value) -> std::io::Result<()> {
    let (requests, mut replies) = channel();
    let mut requests = BufReader::new(requests);
    replies.write_all(format!("pctcheck 1 {strings}\n").as_bytes())?;
    let mut header = [0; 8];
    while requests.read_exact(&mut header).is_ok() {
        let mut body = vec![0; 4 * word(&header) + word(&header[4..])];
        requests.read_exact(&mut body)?;
        let (heads, data) = body.split_at(4 * word(&header));
        let mut inputs = Inputs { heads, data };
        let (mut heads, mut data) = (vec![0, 0], Vec::new());
        while !inputs.heads.is_empty() {
            put(&catching_panics(|| call(&mut inputs)), &mut heads, &mut data);
        }
        (heads[0], heads[1]) = (heads.len() as u32 - 2, data.len() as u32);
        replies
            .write_all(&heads.iter().flat_map(|head| head.to_le_bytes()).chain(data).collect::<Vec<u8>>())?;
    }
    Ok(())
}
