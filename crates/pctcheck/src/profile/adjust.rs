//! A profile under a library's own charset and contract.

use pct_codec::charset::Charset;

use super::decoder::ascii_bits;
use super::{Contract, Hop, Layout, Pattern, Profile, Via};
use crate::alphabet::SPECIAL_CHARS;
use crate::envelope::Envelope;
use crate::{Error, Result};

impl Profile {
    /// The same profile in a legacy charset.
    pub fn with_charset(mut self, label: &str) -> Result<Self> {
        let id = self.id();
        let charset = Charset::for_label(label).ok_or_else(|| {
            Error::new(format!("there is no charset named `{label}`"))
                .hint("use a label of the WHATWG Encoding Standard, such as windows-1252 or shift_jis")
        })?;
        match self.operation.encoder() {
            Some(encoder)
                if matches!(id, "whatwg/special-query" | "whatwg/form-encode" | "whatwg/form-serialize") =>
            {
                encoder.charset = Some(charset).filter(|charset| charset.name() != "UTF-8");
                Ok(self)
            }
            _ => Err(Error::new(format!("{id} takes no charset"))
                .hint("only whatwg/special-query, whatwg/form-encode and whatwg/form-serialize do")),
        }
    }

    /// The same profile for a subject that takes no input of more than `bytes`.
    pub(crate) fn limited_to(mut self, bytes: Option<usize>) -> Self {
        self.contract.max_length = self.contract.max_length.into_iter().chain(bytes).min();
        self
    }

    /// The same profile under a library's own contract, which replaces any earlier one.
    pub fn with_contract(self, contract: Contract) -> Result<Self> {
        let Contract { keeps, escapes, leaves_escaped, .. } = &contract;
        let id = self.id();
        if let Some(c) =
            [keeps, escapes, leaves_escaped].into_iter().flat_map(|set| set.chars()).find(|c| !c.is_ascii())
        {
            return Err(Error::new(format!(
                "keeps, escapes and leaves-escaped take ASCII characters, not `{c}`"
            )));
        }
        if let Some(c) = keeps.chars().find(|&c| escapes.contains(c)) {
            return Err(Error::new(format!("`{c}` is in both keeps and escapes")));
        }
        let bits = |set: &str| set.bytes().fold(0, |bits, byte| bits | ascii_bits(&[byte]));
        let mut operation = self.definition.operation;
        match operation.encoder() {
            Some(encoder) => {
                encoder.charset = self.charset();
                encoder.set = encoder.set.keep(keeps.as_bytes()).escape(escapes.as_bytes());
                encoder.pinned |= bits(keeps) | bits(escapes);
                encoder.space_as_plus &= !keeps.contains(' ') && !escapes.contains(' ');
            }
            None if escapes.is_empty() && (keeps.is_empty() || self.hop().is_some()) => {}
            None => {
                return Err(Error::new(format!(
                    "keeps and escapes adjust an encoder's set, and {id} has none"
                )));
            }
        }
        match operation.decoder() {
            Some(decoder) => decoder.leaves |= bits(leaves_escaped),
            None if leaves_escaped.is_empty() || matches!(self.hop(), Some(Hop::Proxy | Hop::ClientUrl)) => {}
            None => return Err(Error::new(format!("leaves-escaped adjusts a decoder, and {id} is none"))),
        }
        // For a server it changes no answer, and only takes choices away.
        if let Some(pattern) =
            contract.decodes.as_ref().filter(|_| self.hop().is_some_and(|hop| !hop.forwards()))
        {
            characters("decodes", pattern)?;
        } else if let Some(pattern) = &contract.decodes {
            let (ascii, others) = characters("decodes", pattern)?;
            let decoder = operation.decoder().filter(|decoder| decoder.rewrites() || decoder.leaves != 0);
            let decoder = decoder.ok_or_else(|| {
                Error::new(format!("`decodes` is for a decoder that keeps some escapes, and {id} is none"))
            })?;
            if let Some(c) = leaves_escaped.chars().find(|&c| pattern.takes(c)) {
                return Err(Error::new(format!("`{c}` is in both decodes and leaves-escaped")));
            } else if (ascii == 0 || others > 0) && others < sample().count() {
                let error = Error::new("beyond ASCII, `decodes` takes all characters or none");
                return Err(error.hint(r"all of them are '[^\x00-\x7F]'"));
            }
            (decoder.also_decodes, decoder.decodes_beyond_ascii) = (ascii, others > 0);
            decoder.leaves &= !ascii;
        }
        contract.trims.as_ref().map(|pattern| characters("trims", pattern)).transpose()?;
        let mut envelope = Self::from(self.definition).envelope;
        if contract.via.is_some() && self.hop().is_some() {
            return Err(Error::new(format!("`via` does not apply to {id}"))
                .hint("the {} of --route says where the input goes"));
        } else if contract.via == Some(Via::WholeUrl) {
            if envelope != Envelope::None || self.layout() != Layout::OneField || self.is_url_api() {
                return Err(Error::new(format!("{id} does not apply to the parts of a whole URL"))
                    .hint("choose a profile such as rfc3987/to-uri, rfc3986/normalize or common/requote"));
            }
            envelope = Envelope::WholeUrl;
        }
        Ok(Self { operation, envelope, contract, ..self })
    }
}

/// The characters beyond ASCII that a pattern is tried on.
fn sample() -> impl Iterator<Item = char> {
    ('\u{80}'..'\u{800}').chain(SPECIAL_CHARS.iter().copied())
}

/// The bits of the ASCII characters that `pattern` takes, and how many of a sample of others it takes.
fn characters(key: &str, pattern: &Pattern) -> Result<(u128, usize)> {
    let ascii =
        (0..0x80).filter(|&byte| pattern.takes(byte.into())).fold(0, |bits, byte| bits | ascii_bits(&[byte]));
    let others = sample().filter(|&c| pattern.takes(c)).count();
    if (ascii, others) == (0, 0) && !('\u{80}'..='\u{FFFF}').any(|c| pattern.takes(c)) {
        let error = Error::new(format!(
            "`{key}` takes a regular expression for one character, and `{pattern}` matches none"
        ));
        return Err(error.hint("put several characters in brackets, as in '[ \\t]'"));
    }
    Ok((ascii, others))
}
