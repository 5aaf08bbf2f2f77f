//! The host list: one `[SLOTS/][USER@]HOST[:PORT]` to a line.

use std::collections::HashMap;
use std::net::Ipv6Addr;
use std::num::NonZeroU16;
use std::path::Path;

use pctcheck::files::error_at;
use pctcheck::{Error, Result};

pub const MAX_SLOTS: u16 = 1024;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Host {
    /// As the list has it, without its slots.
    pub label: String,
    /// How many tasks it runs at once, if not one for each core.
    pub slots: Option<u16>,
    /// The options of `ssh`. Like `name`, they hold nothing that a shell or GNU parallel reads.
    pub options: String,
    pub name: String,
}

pub fn parse(path: &Path, text: &str) -> Result<Vec<Host>> {
    let (mut hosts, mut seen) = (Vec::new(), HashMap::new());
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default().trim();
        if line.is_empty() {
            continue;
        }
        let host = parse_line(line).map_err(|cause| {
            error_at(path, number, cause)
                .hint("a line is [SLOTS/][USER@]HOST[:PORT]; other settings go in the ssh configuration")
        })?;
        if let Some(first) = seen.insert((host.options.clone(), host.name.to_lowercase()), number) {
            return Err(error_at(path, number, format!("{} is already on line {first}", host.label)));
        }
        hosts.push(host);
    }
    if hosts.is_empty() { Err(Error::new("it names no host").at(path.display())) } else { Ok(hosts) }
}

fn parse_line(line: &str) -> Result<Host, String> {
    let (slots, label) = line.split_once('/').map_or((None, line), |(slots, label)| (Some(slots), label));
    let slots = slots.map(|text| {
        let slots = text.parse().ok().filter(|slots| (1..=MAX_SLOTS).contains(slots));
        slots.ok_or_else(|| format!("`{text}` is not a number of slots from 1 to {MAX_SLOTS}"))
    });
    let slots = slots.transpose()?;
    let mut options = String::new();
    let mut place = label;
    if let Some((user, rest)) = label.rsplit_once('@') {
        if !user.split('@').all(is_word) {
            return Err(format!("`{user}` is not a user name"));
        }
        options += &format!(" -l {user}");
        place = rest;
    }
    if let Some((name, port)) = place.rsplit_once(':').filter(|_| as_ipv6(place).is_none()) {
        let port: NonZeroU16 = port.parse().map_err(|_| format!("`{port}` is not a port"))?;
        options += &format!(" -p {port}");
        place = name;
    }
    let name = match as_ipv6(place) {
        // rsync would cut the address at its first colon.
        Some(address) => {
            options += &format!(" -o HostName={address}");
            "ipv6"
        }
        None if is_word(place) => place,
        None => return Err(format!("`{place}` is not a host name")),
    };
    Ok(Host { label: label.into(), slots, options, name: name.into() })
}

fn as_ipv6(text: &str) -> Option<Ipv6Addr> {
    text.strip_prefix('[').map_or(Some(text), |inner| inner.strip_suffix(']'))?.parse().ok()
}

/// Whether `text` means itself to a shell, and is neither an option nor `..`.
fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_becomes_ssh_options() {
        for (line, slots, options, name) in [
            ("spare", None, "", "spare"),
            (" 4/me@Spare.test:2222 # the big one", Some(4), " -l me -p 2222", "Spare.test"),
            ("me@corp@spare", None, " -l me@corp", "spare"),
            ("::1", None, " -o HostName=::1", "ipv6"),
            ("[::1]:22", None, " -p 22 -o HostName=::1", "ipv6"),
        ] {
            let host = &parse(Path::new("hosts"), line).unwrap()[0];
            assert_eq!((host.slots, &*host.options, &*host.name), (slots, options, name));
        }
    }

    #[test]
    fn a_bad_line_is_refused_by_its_number() {
        let lines =
            ["-v", "a b", "a;b", "$a", "{}", "a,b", "..", ":", "0/a", "a:0", "a:x", "-l@a", "u:p@a", "GOOD"];
        for line in lines {
            let error = parse(Path::new("hosts"), &format!("good\n\n{line}\n")).unwrap_err();
            assert!(error.message.starts_with("hosts:3: "), "{line}: {error}");
        }
    }
}
