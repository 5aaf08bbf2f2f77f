//! A request target with a slot for the input.

use pctcheck::profile::Hop;
use pctcheck::{Error, Result};

const SLOT: &str = "{}";

#[derive(Debug, Clone)]
pub struct Route {
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
}

impl Route {
    /// The route that a user has `given`, or the usual one.
    pub fn new(hop: Hop, given: Option<&str>) -> Result<Self> {
        let usual = match hop {
            Hop::PathParam | Hop::Proxy | Hop::ClientUrl => "/p/{}",
            Hop::QueryParam => "/q?v={}",
            Hop::StaticFile => "/{}",
            Hop::FormField => "/",
            Hop::ClientParam => "/q",
        };
        let text = given.unwrap_or(usual);
        let refuse = |why: &str| {
            Err(Error::new(format!("the route `{text}` {why}")).hint(format!("one is '{usual}'")))
        };
        let (head, tail) = text.split_once(SLOT).unwrap_or((text, ""));
        let route = Self { head: head.into(), tail: tail.into() };
        let slots = usual.matches(SLOT).count();
        match hop {
            _ if !text.starts_with('/') => {
                refuse("does not start with /: it is a path, and the host is always loopback")
            }
            _ if !text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'#') => {
                refuse("has a character that a request line cannot hold")
            }
            _ if text.matches(SLOT).count() != slots => {
                refuse(["has a {}, and this profile takes none", "needs exactly one {}"][slots])
            }
            Hop::PathParam | Hop::StaticFile if route.is_in_query() => {
                refuse("has its {} in the query, and not in the path")
            }
            Hop::QueryParam if !route.is_in_query() => refuse("has its {} in the path, and not in the query"),
            Hop::StaticFile if !head.ends_with('/') || !(tail.is_empty() || tail.starts_with('?')) => {
                refuse("must end in /{}, which stands for a whole file name")
            }
            _ => Ok(route),
        }
    }

    /// The route by which `target` has `text` in its slot.
    pub fn around(text: &str, target: &[u8]) -> Option<Self> {
        let start = target.windows(text.len()).rposition(|window| window == text.as_bytes())?;
        Some(Self { head: target[..start].into(), tail: target[start + text.len()..].into() })
    }

    pub fn is_in_query(&self) -> bool {
        self.head.contains(&b'?')
    }

    pub fn target(&self, input: &[u8]) -> Vec<u8> {
        [&self.head, input, &self.tail].concat()
    }

    /// What `target` has in the slot. If something around that has changed, it is all of it.
    pub fn slot<'a>(&self, target: &'a [u8]) -> &'a [u8] {
        target
            .strip_prefix(&self.head[..])
            .and_then(|rest| rest.strip_suffix(&self.tail[..]))
            .unwrap_or(target)
    }
}
