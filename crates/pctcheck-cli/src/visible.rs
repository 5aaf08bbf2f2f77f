//! Decoded text for people to read. Unlike `show::text`, it leaves alone the marks and joiners that
//! scripts and emoji are written with.

use pctcheck::report::show;
use unicode_normalization::char::is_combining_mark;

/// A character as a terminal may show it.
pub enum Glyph {
    Plain(char),
    /// The escape that stands for an invisible character, or for a byte that is not UTF-8.
    StandIn(String),
}

/// Reads text in order, because whether a mark shows depends on what it follows.
#[derive(Default)]
pub struct Reader {
    base: Option<char>,
}

impl Reader {
    pub fn read(&mut self, bytes: &[u8], mut each: impl FnMut(Glyph)) {
        for chunk in bytes.utf8_chunks() {
            chunk.valid().chars().for_each(|c| each(self.glyph(c)));
            for byte in chunk.invalid() {
                self.base = None;
                each(Glyph::StandIn(format!("\\x{byte:02X}")));
            }
        }
    }

    fn glyph(&mut self, c: char) -> Glyph {
        let is_joiner = matches!(c, '\u{200C}' | '\u{200D}');
        // After ASCII only accents and keycaps show. A joiner or a variation selector would hide there.
        let is_accent = matches!(c, '\u{300}'..='\u{34E}' | '\u{20E3}');
        let attaches = |base: char| is_accent || !base.is_ascii() && (is_joiner || is_combining_mark(c));
        if !show::is_invisible(c) {
            self.base = Some(c);
        } else if !self.base.is_some_and(attaches) {
            self.base = None;
            return Glyph::StandIn(show::text(&c.to_string()));
        }
        Glyph::Plain(c)
    }
}

/// `bytes` on one line, with nothing hidden in it.
pub fn text(bytes: &[u8]) -> String {
    let mut out = String::new();
    Reader::default().read(bytes, |glyph| match glyph {
        Glyph::Plain(c) => out.push(c),
        Glyph::StandIn(escape) => out += &escape,
    });
    out
}

/// The start of `bytes` in quotes, for a sentence.
pub fn quoted(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    let start = start(bytes, 120);
    format!("\"{}{}\"", text(start), if start.len() < bytes.len() { "…" } else { "" })
}

/// At most `longest` of `bytes`, cut between characters.
pub fn start(bytes: &[u8], longest: usize) -> &[u8] {
    if bytes.len() > longest { without_partial_char(&bytes[..longest]) } else { bytes }
}

/// `bytes` without a last UTF-8 sequence that more bytes could complete.
pub fn without_partial_char(bytes: &[u8]) -> &[u8] {
    let is_partial = |&start: &usize| {
        str::from_utf8(&bytes[start..]).is_err_and(|e| e.valid_up_to() == 0 && e.error_len().is_none())
    };
    &bytes[..(bytes.len().saturating_sub(3)..bytes.len()).find(is_partial).unwrap_or(bytes.len())]
}

/// What the escapes and bytes of `raw` spell in Latin-1, which on the web means windows-1252.
pub fn as_latin1(raw: &[u8]) -> String {
    let latin1 = pct_codec::charset::Charset::for_label("latin1").expect("a label of the Encoding Standard");
    pct_codec::charset::decode(raw, latin1)
}
