//! The request target in a line of an access log, or of a list of URLs.

use std::borrow::Cow;

use memchr::memmem;
use serde_json::Value;

use super::split::{Shape, scheme_len};

/// Where JSON logs keep the target. Those that nginx decodes first come last.
const JSON_KEYS: [&str; 10] = [
    "request_uri",
    "request",
    "requestUrl",
    "originalUrl",
    "RequestPath",
    "target",
    "url",
    "message",
    "uri",
    "path",
];

/// The target of a log's line, or the line itself if it is a URL or a query.
pub fn of_line(line: &[u8]) -> Option<Cow<'_, [u8]>> {
    let is_one_word = || !line.iter().any(u8::is_ascii_whitespace);
    if starts_url(line) || !line.starts_with(b"{") && is_one_word() && Shape::guess(line) != Shape::Value {
        // `grep` puts the log's path first, and a table has more columns.
        let is_request = memmem::find(line, b" HTTP/").is_some();
        let url = line.split(|&byte| byte == b'\t').next().map(Cow::Borrowed);
        return is_request.then(|| after_method(line)).flatten().or(url);
    }
    of_log_line(line)
}

/// The target, if the line is a log's.
pub fn of_log_line(line: &[u8]) -> Option<Cow<'_, [u8]>> {
    match line.first() {
        Some(b'{') => in_json(&serde_json::from_slice(line).ok()?).map(Cow::Owned),
        _ => after_method(line),
    }
}

pub fn starts_url(text: &[u8]) -> bool {
    text.starts_with(b"/") || scheme_len(text).is_some()
}

fn in_json(record: &Value) -> Option<Vec<u8>> {
    let objects = std::iter::once(record).chain(record.as_object()?.values().filter(|it| it.is_object()));
    let mut texts = JSON_KEYS.iter().flat_map(|key| objects.clone().filter_map(move |it| it[key].as_str()));
    texts.find_map(|text| {
        let text = text.as_bytes();
        if starts_url(text) { Some(text.into()) } else { after_method(text).map(Cow::into_owned) }
    })
}

/// What follows the first method: `"GET /a HTTP/1.1"`, `GET "/a"` or `method=GET path="/a"`.
fn after_method(line: &[u8]) -> Option<Cow<'_, [u8]>> {
    let (start, rest, is_quoted) = memchr::memchr2_iter(b' ', b'\t', line).find_map(|end| {
        let start = end - line[..end].iter().rev().take_while(|byte| byte.is_ascii_uppercase()).count();
        is_method(&line[start..end]).then_some(())?;
        let rest = line[end..].trim_ascii_start();
        let rest = rest.strip_prefix(b"path=").or(rest.strip_prefix(b"url=")).unwrap_or(rest);
        let unquoted = rest.strip_prefix(b"\"").unwrap_or(rest);
        starts_url(unquoted).then_some((start, unquoted, unquoted.len() < rest.len()))
    })?;
    let is_quoted = is_quoted || line[..start].ends_with(b"\"");
    let closes = |&at: &usize| is_quoted && !rest[..at].ends_with(b"\\");
    let quote = memchr::memchr_iter(b'"', rest).find(closes);
    let field = &rest[..quote.unwrap_or(rest.len())];
    // A client may send a raw space, so the version ends the target where there is one.
    let end = memmem::rfind(field, b" HTTP/").or(quote).or_else(|| memchr::memchr2(b' ', b'\t', field));
    let target = &field[..end.unwrap_or(field.len())];
    Some(if is_quoted && target.contains(&b'\\') { Cow::Owned(unescape(target)) } else { target.into() })
}

fn is_method(word: &[u8]) -> bool {
    const METHODS: &str = "GET POST HEAD PUT DELETE PATCH OPTIONS TRACE QUERY PURGE PROPFIND PROPPATCH MKCOL COPY MOVE LOCK UNLOCK REPORT";
    word.len() > 2 && METHODS.split(' ').any(|method| method.as_bytes() == word)
}

/// Undoes what nginx and Apache do to a byte that they will not write to a log.
fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    loop {
        let (byte, rest) = match text {
            [b'\\', b'x', high, low, rest @ ..]
                if let Some(byte) = pct_codec::escape_at(&[b'%', *high, *low], 0) =>
            {
                (byte, rest)
            }
            [b'\\', byte @ (b'"' | b'\\'), rest @ ..] | [byte, rest @ ..] => (*byte, rest),
            [] => return out,
        };
        out.push(byte);
        text = rest;
    }
}
