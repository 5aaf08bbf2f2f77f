//! Reading HTTP/1.1 messages, in bounded memory.

use std::io::{self, BufRead, ErrorKind, Read};

const MOST_HEAD_BYTES: u64 = 1 << 17;
const MOST_HEADERS: usize = 128;

pub struct Response {
    pub status: u16,
    pub location: Option<Vec<u8>>,
    /// Up to one byte more than was asked for.
    pub body: Vec<u8>,
    /// Whether the connection can take another request.
    pub keeps_open: bool,
}

/// The next message up to its empty line, or as much of that as there is. Fails if there is nothing.
pub fn read_head(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut head, mut reader) = (Vec::new(), reader.take(MOST_HEAD_BYTES));
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") && reader.read_until(b'\n', &mut head)? > 0 {
    }
    if head.is_empty() { Err(ErrorKind::UnexpectedEof.into()) } else { Ok(head) }
}

fn invalid() -> io::Error {
    ErrorKind::InvalidData.into()
}

fn header<'a>(headers: &[httparse::Header<'a>], name: &str) -> Option<&'a [u8]> {
    headers.iter().find(|header| header.name.eq_ignore_ascii_case(name)).map(|header| header.value)
}

fn content_length(headers: &[httparse::Header<'_>]) -> Option<u64> {
    str::from_utf8(header(headers, "content-length")?).ok()?.parse().ok()
}

/// The target of the request with this `head`, and the length of its body.
pub fn parse_request(head: &[u8]) -> io::Result<(String, u64)> {
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(head).ok().filter(httparse::Status::is_complete).ok_or_else(invalid)?;
    Ok((request.path.ok_or_else(invalid)?.into(), content_length(request.headers).unwrap_or(0)))
}

/// The next final response, whose body is read only until it is longer than `most` bytes.
pub fn read_response(reader: &mut impl BufRead, most: u64) -> io::Result<Response> {
    let (mut head, mut interim) = (read_head(reader)?, 0..8);
    while head.get(9) == Some(&b'1') && interim.next().is_some() {
        head = read_head(reader)?;
    }
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut response = httparse::Response::new(&mut headers);
    response.parse(&head).ok().filter(httparse::Status::is_complete).ok_or_else(invalid)?;
    let (status, headers) = (response.code.ok_or_else(invalid)?, &*response.headers);
    let has = |name, word: &[u8]| {
        let mut words = header(headers, name).unwrap_or_default().split(|&byte| byte == b',');
        words.any(|it| it.trim_ascii().eq_ignore_ascii_case(word))
    };
    let mut body = Vec::new();
    let is_whole = match content_length(headers) {
        _ if matches!(status, 204 | 304) => true,
        _ if has("transfer-encoding", b"chunked") => read_chunks(reader, most, &mut body)?,
        Some(length) => read_exactly(reader, length, most, &mut body)?,
        None => reader.take(most + 1).read_to_end(&mut body).map(|_| false)?,
    };
    let stays = if response.version == Some(1) {
        !has("connection", b"close")
    } else {
        has("connection", b"keep-alive")
    };
    Ok(Response {
        status,
        location: header(headers, "location").map(Vec::from),
        body,
        keeps_open: is_whole && stays,
    })
}

/// Adds `length` bytes to `body`, unless that passes `most`. Says whether it took all.
fn read_exactly(reader: &mut impl Read, length: u64, most: u64, body: &mut Vec<u8>) -> io::Result<bool> {
    let wanted = length.min((most + 1).saturating_sub(body.len() as u64));
    let read = reader.take(wanted).read_to_end(body)? as u64;
    if read < wanted { Err(invalid()) } else { Ok(wanted == length) }
}

fn read_chunks(reader: &mut impl BufRead, most: u64, body: &mut Vec<u8>) -> io::Result<bool> {
    let line = |reader: &mut dyn BufRead| {
        let mut line = Vec::new();
        reader.take(MOST_HEAD_BYTES).read_until(b'\n', &mut line).map(|_| line)
    };
    loop {
        let Ok(httparse::Status::Complete((_, length))) = httparse::parse_chunk_size(&line(reader)?) else {
            return Err(invalid());
        };
        if !read_exactly(reader, length, most, body)? {
            return Ok(false);
        }
        // After the last chunk, anything but an empty line is a trailer, which ends the use of the connection.
        let is_ended = line(reader)? == b"\r\n";
        if length == 0 {
            return Ok(is_ended);
        }
    }
}

#[test]
fn each_framing_gives_the_body_and_no_more_than_was_asked_for() {
    let read = |text: &str| {
        let response = read_response(&mut text.as_bytes(), 4).ok()?;
        Some((response.status, String::from_utf8(response.body).unwrap(), response.keeps_open))
    };
    let chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
    for (text, expected) in [
        (
            "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nabc",
            Some((200, "ab", true)),
        ),
        ("HTTP/1.0 404 No\r\n\r\nabc", Some((404, "abc", false))),
        ("HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\nabcdefg", Some((200, "abcde", false))),
        (&format!("{chunked}1\r\na\r\n2;x\r\nbc\r\n0\r\n\r\n"), Some((200, "abc", true))),
        (&format!("{chunked}3\r\nabc\r\n3\r\ndef\r\n"), Some((200, "abcde", false))),
        ("HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nab", None),
        ("<html>", None),
    ] {
        assert_eq!(read(text), expected.map(|(status, body, stays)| (status, body.into(), stays)), "{text}");
    }
}
