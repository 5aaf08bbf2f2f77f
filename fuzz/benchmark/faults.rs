//! `urlencoding`, with one fault planted. The built-in vectors miss every one of them.

use std::sync::LazyLock;

use urlencoding::{decode_binary, encode_binary};

/// The variable that names the fault of a target's run. Without it there is none.
pub const VARIABLE: &str = "PLANTED_FAULT";

pub type Function = fn(&[u8]) -> Vec<u8>;

#[derive(Clone, Copy)]
pub struct Library {
    pub name: &'static str,
    pub encode: Function,
    pub decode: Function,
}

pub const SOUND: Library = Library { name: "none", encode, decode };

pub static CHOSEN: LazyLock<Library> = LazyLock::new(|| match std::env::var(VARIABLE) {
    Ok(name) => *FAULTY.iter().find(|library| library.name == name).expect("a planted fault's name"),
    Err(_) => SOUND,
});

const fn encoder(name: &'static str, encode: Function) -> Library {
    Library { name, encode, ..SOUND }
}

const fn decoder(name: &'static str, decode: Function) -> Library {
    Library { name, decode, ..SOUND }
}

pub const FAULTY: &[Library] = &[
    encoder("a fast path skips the last byte of a 32-byte block", |x| match x.split_at_checked(32) {
        Some((block, rest)) if block[..31].iter().all(u8::is_ascii_alphanumeric) => {
            [block, &encode(rest)].concat()
        }
        _ => encode(x),
    }),
    encoder("the output buffer ends at 160 bytes", |x| encode(x).into_iter().take(160).collect()),
    encoder("a run of six spaces loses one", |x| encode(&replace(x, b"      ", b"     "))),
    encoder("U+2029 becomes a line feed", |x| encode(&replace(x, "\u{2029}".as_bytes(), b"\n"))),
    encoder("tag characters are dropped", |x| match x.windows(4).position(is_tag) {
        Some(at) => encode(&[&x[..at], &x[at + 4..]].concat()),
        None => encode(x),
    }),
    encoder("a BOM after a line feed is dropped", |x| encode(&replace(x, "\n\u{FEFF}".as_bytes(), b"\n"))),
    encoder("an escaped lower-case lead byte is kept", |x| replace(&encode(x), b"%25e2%25", b"%e2%")),
    encoder("/./ is collapsed", |x| encode(&replace(x, b"/./", b"/"))),
    encoder("a long input's last space is trimmed", |x| {
        encode(x.strip_suffix(b" ").filter(|_| x.len() > 48).unwrap_or(x))
    }),
    encoder("a data: URL is passed through", |x| if x.starts_with(b"data:") { x.into() } else { encode(x) }),
    decoder("%252F is decoded twice", |x| decode(&replace(x, b"%252F", b"%2F"))),
    decoder("%U and four digits is an escape", |x| {
        let is_wide = |w: &[u8]| w.starts_with(b"%U") && w[2..].iter().all(u8::is_ascii_hexdigit);
        x.windows(6).position(is_wide).map_or(decode(x), |at| decode(&[&x[..=at], &x[at + 4..]].concat()))
    }),
    decoder("an escaped low surrogate after an escape is replaced", |x| {
        let out = decode(x);
        let is_low = |w: &[u8]| matches!(w, [0x80..=0xBF, 0xED, 0xB0..=0xBF, 0x80..=0xBF]);
        if x.is_ascii() && out.windows(4).any(is_low) {
            String::from_utf8_lossy(&out).as_bytes().into()
        } else {
            out
        }
    }),
    decoder("+ is a space after ? and =", |x| {
        let query = x.iter().position(|&byte| byte == b'?').unwrap_or(x.len());
        let value = query + x[query..].iter().position(|&byte| byte == b'=').unwrap_or(x.len() - query);
        decode(&[&x[..value], &replace(&x[value..], b"+", b" ")].concat())
    }),
    decoder("%00 before a dot ends the text", |x| {
        decode(&x[..x.windows(4).position(|w| w == b"%00.").unwrap_or(x.len())])
    }),
    decoder("&amp; is read as &", |x| decode(&replace(x, b"&amp;", b"&"))),
    decoder("an escaped U+FFFE is dropped", |x| decode(&replace(x, b"%EF%BF%BE", b""))),
];

fn encode(input: &[u8]) -> Vec<u8> {
    encode_binary(input).into_owned().into_bytes()
}

fn decode(input: &[u8]) -> Vec<u8> {
    decode_binary(input).into_owned()
}

fn is_tag(bytes: &[u8]) -> bool {
    matches!(bytes, [0xF3, 0xA0, 0x80 | 0x81, 0x80..=0xBF])
}

/// `input` with its first `from` replaced.
fn replace(input: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    match input.windows(from.len()).position(|window| window == from) {
        Some(at) => [&input[..at], to, &input[at + from.len()..]].concat(),
        None => input.into(),
    }
}
