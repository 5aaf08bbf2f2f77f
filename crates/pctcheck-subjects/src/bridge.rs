//! The adapter protocol over HTTP on loopback, for a page in a browser.

use std::io::{self, BufReader, PipeWriter, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Component, Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use crate::http::message;

/// The page posts its greeting and each reply here, and the answer is the next request.
const EXCHANGE: &str = ".exchange";

/// What the page can fetch.
#[derive(Clone)]
pub struct Site {
    /// Texts by name. The page's own name is empty.
    pub texts: Vec<(&'static str, String)>,
    /// The folder whose scripts it may import.
    pub folder: PathBuf,
}

/// A listener that ends when this is dropped.
pub struct Server {
    pub address: SocketAddr,
    shared: Arc<Shared>,
}

struct Shared {
    site: Site,
    /// What each path starts with, so that no other program on this machine is served.
    prefix: String,
    requests: Mutex<Receiver<Vec<u8>>>,
    replies: Mutex<Option<PipeWriter>>,
}

pub struct Requests(Sender<Vec<u8>>);

impl Write for Requests {
    fn write(&mut self, frame: &[u8]) -> io::Result<usize> {
        self.0.send(frame.into()).map(|()| frame.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Server {
    /// Serves `site`. What the page posts goes to `replies`, which is closed when `lifeline` ends.
    pub fn start(
        site: Site,
        replies: PipeWriter,
        mut lifeline: impl Read + Send + 'static,
    ) -> io::Result<(Self, Requests)> {
        let (listener, (sender, requests)) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, mpsc::channel());
        let prefix = format!("/{:032x}/", fastrand::u128(..));
        let shared =
            Arc::new(Shared { site, prefix, requests: requests.into(), replies: Some(replies).into() });
        let (address, weak, watcher) = (listener.local_addr()?, Arc::downgrade(&shared), shared.clone());
        thread::spawn(move || io::copy(&mut lifeline, &mut io::sink()).map(|_| watcher.close()));
        thread::spawn(move || {
            let is_open = |shared: &Arc<Shared>| shared.replies.lock().is_ok_and(|it| it.is_some());
            for (stream, shared) in
                listener.incoming().map_while(|it| it.ok().zip(weak.upgrade().filter(is_open)))
            {
                thread::spawn(move || shared.serve(&stream));
            }
        });
        Ok((Self { address, shared }, Requests(sender)))
    }

    pub fn page(&self) -> String {
        format!("http://{}{}", self.address, self.shared.prefix)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.close();
        // That wakes the listener.
        _ = TcpStream::connect(self.address);
    }
}

impl Shared {
    fn close(&self) {
        self.replies.lock().expect("no holder panics").take();
    }

    fn serve(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream);
        loop {
            let (path, length) = message::parse_request(&message::read_head(&mut reader)?)?;
            // The browser's own traffic comes here too, and ends here.
            let Some(name) = path.strip_prefix(&self.prefix) else {
                return stream.write_all(b"HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n");
            };
            let body = if name == EXCHANGE {
                Some(self.exchange(reader.by_ref().take(length))?)
            } else {
                self.site.get(name)
            };
            let (status, body) = body.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
            let kind = match name {
                "" => "text/html; charset=utf-8",
                EXCHANGE => "application/octet-stream",
                _ => "text/javascript; charset=utf-8",
            };
            let head = format!(
                "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nCache-Control: no-store\r\n\r\n",
                body.len()
            );
            stream.write_all(&[head.as_bytes(), &body].concat())?;
        }
    }

    fn exchange(&self, mut reply: impl Read) -> io::Result<Vec<u8>> {
        let replies = self.replies.lock().expect("no holder panics").as_ref().map(PipeWriter::try_clone);
        io::copy(&mut reply, &mut replies.ok_or(io::ErrorKind::BrokenPipe)??)?;
        self.requests.lock().expect("no holder panics").recv().map_err(io::Error::other)
    }
}

impl Site {
    fn get(&self, name: &str) -> Option<Vec<u8>> {
        if let Some((_, text)) = self.texts.iter().find(|(own, _)| *own == name) {
            return Some(text.clone().into());
        }
        let name = pct_codec::decode_utf8_lossy(name);
        let path = Path::new(&*name);
        let is_script = path.extension().is_some_and(|it| it == "js" || it == "mjs");
        let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        (is_script && is_inside).then(|| fs::read(self.folder.join(path)).ok())?
    }
}

#[test]
fn only_the_scripts_inside_the_folder_are_served() {
    let root = tempfile::tempdir().unwrap();
    let site = Site { texts: Vec::new(), folder: root.path().join("site") };
    fs::create_dir(&site.folder).unwrap();
    for name in ["site/a b.js", "site/.env", "outside.js"] {
        fs::write(root.path().join(name), name).unwrap();
    }
    assert_eq!(site.get("a%20b.js").unwrap(), b"site/a b.js");
    for name in
        [".env", "../outside.js", "%2E%2E%2Foutside.js", &root.path().join("outside.js").to_string_lossy()]
    {
        assert_eq!(site.get(name), None, "{name}");
    }
}
