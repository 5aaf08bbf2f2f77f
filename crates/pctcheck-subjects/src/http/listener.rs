//! pctcheck's own listener, which records the targets that a proxy or a client sends.

use std::io::{self, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use pctcheck::Result;

use super::{failure, message};

/// How many connections are served at once, and how many targets are kept until they are read.
const MOST: usize = 256;

pub struct Listener {
    address: SocketAddr,
    targets: Receiver<Vec<u8>>,
    is_closed: Arc<AtomicBool>,
}

impl Listener {
    pub fn start() -> Result<Self> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|it| Ok((it.local_addr()?, it)));
        let (address, listener) = bound.map_err(|error| failure("listen on loopback", error))?;
        let ((sender, targets), is_closed) = (mpsc::sync_channel(MOST), Arc::new(AtomicBool::new(false)));
        let closed = is_closed.clone();
        thread::spawn(move || {
            // A client that makes a new pool for each call leaves its connections open, so the oldest go.
            let mut open = std::collections::VecDeque::<Arc<TcpStream>>::new();
            for stream in listener.incoming().take_while(|_| !closed.load(Relaxed)).flatten().map(Arc::new) {
                open.retain(|stream| Arc::strong_count(stream) > 1);
                open.push_back(stream.clone());
                open.drain(..open.len().saturating_sub(MOST))
                    .for_each(|old| _ = old.shutdown(std::net::Shutdown::Both));
                let sender = sender.clone();
                thread::spawn(move || (serve(&stream, &sender), stream.shutdown(std::net::Shutdown::Both)));
            }
        });
        Ok(Self { address, targets, is_closed })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Forgets what has come so far.
    pub fn clear(&self) {
        self.targets.try_iter().take(MOST).for_each(drop);
    }

    /// The first target since then, if one comes in time.
    pub fn target(&self, patience: Duration) -> Option<Vec<u8>> {
        self.targets.recv_timeout(patience).ok()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.is_closed.store(true, Relaxed);
        // That wakes its thread.
        _ = TcpStream::connect(self.address);
    }
}

fn serve(mut stream: &TcpStream, targets: &SyncSender<Vec<u8>>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let head = message::read_head(&mut reader)?;
        _ = targets.try_send(target_of(&head).into());
        let length = message::parse_request(&head).ok().map(|(_, length)| length);
        io::copy(&mut reader.by_ref().take(length.unwrap_or(0)), &mut io::sink())?;
        let ending = if length.is_some() { "" } else { "Connection: close\r\n" };
        let response = format!(
            "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nCache-Control: no-store\r\nContent-Length: 2\r\n{ending}\r\n{{}}"
        );
        stream.write_all(response.as_bytes())?;
        if length.is_none() {
            return Ok(());
        }
    }
}

/// All between the method and the version. A parser would refuse just the targets that matter, with a raw space or line end.
fn target_of(head: &[u8]) -> &[u8] {
    let rest = head.splitn(2, |&byte| byte == b' ').nth(1).unwrap_or(head);
    let version = rest.windows(8).position(|window| window == b" HTTP/1.");
    &rest[..version.unwrap_or(rest.len())]
}
