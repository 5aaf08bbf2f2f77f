//! One connection to the server under test. Requests are written as they are, because clients rewrite them.

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Instant;

use super::message::{self, Response};

/// The longest body that is read. An error page may be longer, and then costs only the connection.
pub const MOST_BODY_BYTES: usize = 1 << 17;

#[derive(Clone)]
pub struct Request {
    pub target: Vec<u8>,
    /// A form, which makes it a POST.
    pub form: Option<Vec<u8>>,
}

impl Request {
    pub fn line(&self) -> Vec<u8> {
        [if self.form.is_some() { &b"POST "[..] } else { b"GET " }, &self.target, b" HTTP/1.1"].concat()
    }

    fn bytes(&self, host: SocketAddr) -> Vec<u8> {
        let mut headers = format!("\r\nHost: {host}\r\nUser-Agent: pctcheck\r\nAccept: */*\r\n");
        if let Some(form) = &self.form {
            headers += &format!(
                "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {}\r\n",
                form.len()
            );
        }
        [&self.line(), headers.as_bytes(), b"\r\n", self.form.as_deref().unwrap_or_default()].concat()
    }
}

/// A stream that gives up at one time, however slowly bytes trickle in.
struct Timed {
    stream: TcpStream,
    deadline: Instant,
}

impl Read for Timed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        self.stream.set_read_timeout(Some(left.ok_or(ErrorKind::TimedOut)?))?;
        self.stream.read(buffer)
    }
}

pub struct Connection {
    pub address: SocketAddr,
    open: Option<BufReader<Timed>>,
}

pub fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock)
}

impl Connection {
    pub fn to(address: SocketAddr) -> Self {
        Self { address, open: None }
    }

    pub fn send(&mut self, request: &Request, deadline: Instant) -> io::Result<Response> {
        // A server may close a connection between requests, and need not say so.
        match self.open.take().map(|open| self.send_on(open, request, deadline)) {
            Some(Err(error)) if !is_timeout(&error) => {}
            Some(outcome) => return outcome,
            None => {}
        }
        let left = deadline.checked_duration_since(Instant::now()).ok_or(ErrorKind::TimedOut)?;
        let stream = TcpStream::connect_timeout(&self.address, left)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(left))?;
        self.send_on(BufReader::new(Timed { stream, deadline }), request, deadline)
    }

    fn send_on(
        &mut self,
        mut open: BufReader<Timed>,
        request: &Request,
        deadline: Instant,
    ) -> io::Result<Response> {
        open.get_mut().deadline = deadline;
        open.get_mut().stream.write_all(&request.bytes(self.address))?;
        pctcheck::os::acknowledge_at_once(&open.get_ref().stream);
        let response = message::read_response(&mut open, MOST_BODY_BYTES as u64)?;
        self.open = (response.keeps_open && open.buffer().is_empty()).then_some(open);
        Ok(response)
    }
}
