//! Legacy charsets, as in the URL Standard's
//! [percent-encode after encoding](https://url.spec.whatwg.org/#string-percent-encode-after-encoding).
//!
//! ```
//! use pct_codec::charset::{self, Charset};
//! use pct_codec::sets::whatwg::FORM;
//!
//! let shift_jis = Charset::for_label("sjis").unwrap();
//! assert_eq!(charset::form_encode("≡ ‽", shift_jis, &FORM), "%81%DF+%26%238253%3B");
//! assert_eq!(charset::decode("%81%DF", shift_jis), "≡");
//! ```

use alloc::string::String;
use core::fmt::Write;

use encoding_rs::{EncoderResult, Encoding};

use crate::EncodeSet;
use crate::encode::Style;

/// A character encoding of the WHATWG Encoding Standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Charset(pub(crate) &'static Encoding);

impl Charset {
    /// The charset with this label, in any letter case. As on the web, `latin1`, `iso-8859-1` and
    /// `ascii` all mean windows-1252.
    pub fn for_label(label: &str) -> Option<Self> {
        Encoding::for_label(label.as_bytes()).map(Self)
    }

    /// The standard's name for it, such as `Shift_JIS`.
    pub fn name(&self) -> &'static str {
        self.0.name()
    }
}

/// Converts `text` to `charset` and escapes the resulting bytes that are in `set`.
///
/// A character that the charset lacks becomes `%26%23`, its decimal code point and `%3B`.
/// UTF-16 and `replacement` encode as UTF-8.
pub fn encode(text: &str, charset: Charset, set: &EncodeSet) -> String {
    encode_with(text, charset, &Style::plain(set))
}

/// Like [`encode`], writing a space as `+`.
pub fn form_encode(text: &str, charset: Charset, set: &EncodeSet) -> String {
    encode_with(text, charset, &Style::form(set))
}

fn encode_with(text: &str, charset: Charset, style: &Style) -> String {
    let mut out = String::new();
    Transcoder::new(charset).encode(text, style, true, &mut out);
    out
}

/// Converts text to a charset and escapes it. ISO-2022-JP has state, so one of these sees the whole text.
pub(crate) struct Transcoder(encoding_rs::Encoder);

impl Transcoder {
    pub(crate) fn new(charset: Charset) -> Self {
        Self(charset.0.new_encoder())
    }

    pub(crate) fn encode(&mut self, mut text: &str, style: &Style, last: bool, out: &mut String) {
        let mut bytes = [0; 256];
        loop {
            let (result, read, written) = self.0.encode_from_utf8_without_replacement(text, &mut bytes, last);
            text = &text[read..];
            style.append(&bytes[..written], out);
            match result {
                EncoderResult::InputEmpty => return,
                EncoderResult::OutputFull => {}
                EncoderResult::Unmappable(c) => _ = write!(out, "%26%23{}%3B", u32::from(c)),
            }
        }
    }
}

/// Decodes escapes leniently and reads the bytes as `charset`, with U+FFFD for invalid sequences.
/// A byte order mark is data.
pub fn decode(input: &(impl AsRef<[u8]> + ?Sized), charset: Charset) -> String {
    charset.0.decode_without_bom_handling(&crate::decode(input)).0.into_owned()
}
