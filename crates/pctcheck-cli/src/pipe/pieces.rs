//! Profiles that the codec does not stream. A value is cut where the profile's answers to the pieces
//! add up to its answer to the whole.

use std::borrow::Cow;
use std::io::{self, Write};

use pct_codec::escape_at;
use pct_codec::stream::{Decoder, ErrorKind, Output};
use pctcheck::value::{Strings, Takes};
use pctcheck::{Error, Profile, Value};

use super::filter::Filter;
use super::{Fault, Stop};

/// The most input that is held at once, in bytes.
const LIMIT: usize = 8 << 20;
/// The length of JavaScript's `%uXXXX`, the longest escape.
const LONGEST_ESCAPE: usize = 6;

/// Where a value may be cut.
#[derive(Clone, Copy)]
pub enum Cut {
    BetweenCharacters,
    Before(u8),
    Nowhere,
}

/// What input is a fault.
#[derive(Clone, Copy)]
pub enum Refuse {
    Nothing,
    /// Bytes that are not UTF-8 as they stand.
    NonText,
    MalformedEscapes,
    /// Malformed escapes, and what is not UTF-8 once decoded.
    NonTextEscapes,
}

pub struct Piece<'a> {
    pub bytes: &'a [u8],
    is_first: bool,
    is_last: bool,
}

struct Pieces<Answer> {
    cut: Cut,
    refuse: Refuse,
    answer: Answer,
    pending: Vec<u8>,
    position: u64,
}

pub fn filter(
    cut: Cut,
    refuse: Refuse,
    answer: impl FnMut(Piece, &mut dyn Write) -> Result<(), Stop> + 'static,
) -> Box<dyn Filter> {
    Box::new(Pieces { cut, refuse, answer, pending: Vec::new(), position: 0 })
}

impl<Answer: FnMut(Piece, &mut dyn Write) -> Result<(), Stop>> Pieces<Answer> {
    fn drain(&mut self, len: usize, is_last: bool, out: &mut dyn Write) -> Result<(), Stop> {
        let (bytes, is_first) = (&self.pending[..len], self.position == 0);
        if let Some((kind, at)) = self.refuse.first_fault(bytes) {
            if matches!(self.cut, Cut::BetweenCharacters) {
                (self.answer)(Piece { bytes: &bytes[..at], is_first, is_last: false }, out)?;
            }
            let mut fault = Fault::new(kind, self.position + at as u64);
            fault.look_in(&self.pending, self.position);
            return Err(Stop::Fault(fault));
        }
        (self.answer)(Piece { bytes, is_first, is_last }, out)?;
        self.pending.drain(..len);
        self.position = if is_last { 0 } else { self.position + len as u64 };
        Ok(())
    }
}

impl<Answer: FnMut(Piece, &mut dyn Write) -> Result<(), Stop>> Filter for Pieces<Answer> {
    fn push(&mut self, chunk: &[u8], out: &mut dyn Write) -> Result<(), Stop> {
        let held = self.pending.len();
        self.pending.extend_from_slice(chunk);
        let (len, unit) = match self.cut {
            Cut::BetweenCharacters => (last_boundary(&self.pending), "character"),
            Cut::Before(separator) => {
                (memchr::memrchr(separator, chunk).map_or(0, |at| held + at), "pair or segment")
            }
            Cut::Nowhere => (0, "value"),
        };
        if len > 0 {
            self.drain(len, false, out)?;
        }
        if self.pending.len() > LIMIT {
            let error = Error::new(format!("one {unit} is larger than the limit of {} MiB", LIMIT >> 20));
            return Err(error.hint("if each line is a value, pass --lines").into());
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> Result<(), Stop> {
        self.drain(self.pending.len(), true, out)
    }
}

impl Refuse {
    fn first_fault(self, bytes: &[u8]) -> Option<(ErrorKind, usize)> {
        let output = match self {
            Self::Nothing => return None,
            Self::NonText => {
                return str::from_utf8(bytes).err().map(|e| (ErrorKind::InvalidUtf8, e.valid_up_to()));
            }
            Self::MalformedEscapes => Output::Bytes,
            Self::NonTextEscapes => Output::Utf8,
        };
        let (mut decoder, mut unused) = (Decoder::new().strict_escapes(true).output(output), Vec::new());
        let error = decoder.push(bytes, &mut unused).and_then(|()| decoder.finish(&mut unused)).err()?;
        Some((error.kind(), error.position() as usize))
    }
}

/// The code unit of the `%uXXXX` at `bytes[at]`.
pub fn unicode_escape_at(bytes: &[u8], at: usize) -> Option<u16> {
    let &[b'%', b'u', a, b, c, d, ..] = bytes.get(at..)? else { return None };
    Some(u16::from_be_bytes([escape_at(&[b'%', a, b], 0)?, escape_at(&[b'%', c, d], 0)?]))
}

/// The last place that is inside no escape, UTF-8 sequence or surrogate pair, whatever input follows.
fn last_boundary(bytes: &[u8]) -> usize {
    if bytes.ends_with(b"\n") {
        return bytes.len();
    }
    let escape_len = |at| match (escape_at(bytes, at), unicode_escape_at(bytes, at)) {
        (Some(_), _) => 3,
        (_, Some(_)) => LONGEST_ESCAPE,
        _ => 0,
    };
    let is_in_escape =
        |at: usize| (at.saturating_sub(LONGEST_ESCAPE)..at).any(|start| start + escape_len(start) > at);
    let continues = |at| match unicode_escape_at(bytes, at) {
        Some(unit) => (0xDC00..=0xDFFF).contains(&unit),
        None => escape_at(bytes, at).unwrap_or(bytes[at]) & 0xC0 == 0x80,
    };
    let mut starts = (0..bytes.len().saturating_sub(LONGEST_ESCAPE)).rev().filter(|&at| !is_in_escape(at));
    // No character has four continuations, so the fourth in a row belongs to none.
    starts.clone().take(4).find(|&at| !continues(at)).or_else(|| starts.next()).unwrap_or(0)
}

fn write_answer(profile: &Profile, input: &[u8], out: &mut dyn Write) -> Result<(), Stop> {
    let answer = profile.answer(input, Strings::Bytes);
    Ok(out
        .write_all(answer.data().ok_or_else(|| Error::new(format!("{} rejects the input", profile.id())))?)?)
}

fn with_spaces(bytes: &[u8], plus_as_space: bool) -> Cow<'_, [u8]> {
    let unplus = |&byte| if byte == b'+' { b' ' } else { byte };
    if plus_as_space { bytes.iter().map(unplus).collect() } else { bytes.into() }
}

/// A profile from text to text.
pub fn text(profile: Profile, cut: Cut, refuse: Refuse, plus_as_space: bool) -> Box<dyn Filter> {
    filter(cut, refuse, move |piece, out| {
        write_answer(&profile, &with_spaces(piece.bytes, plus_as_space), out)
    })
}

/// A setter that drops one leading `delimiter`, and puts one before any answer that is not empty.
pub fn delimited(profile: Profile, delimiter: u8) -> Box<dyn Filter> {
    let mut has_begun = false;
    filter(Cut::BetweenCharacters, Refuse::Nothing, move |piece, out| {
        has_begun &= !piece.is_first;
        let lead: &[u8] = if piece.is_first { &[] } else { &[delimiter] };
        let answer = profile.answer(&[lead, piece.bytes].concat(), Strings::Bytes);
        if let Some(answer @ [_, ..]) = answer.data() {
            out.write_all(&answer[has_begun.into()..])?;
            has_begun = true;
        }
        Ok(())
    })
}

/// A profile that splits at `separator`. The answer is a JSON list.
pub fn list(profile: Profile, separator: u8, refuse: Refuse, plus_as_space: bool) -> Box<dyn Filter> {
    let mut has_item = false;
    filter(Cut::Before(separator), refuse, move |piece, out| {
        if piece.is_first {
            has_item = false;
            out.write_all(b"[")?;
        }
        let answer = profile.answer(&with_spaces(piece.bytes, plus_as_space), Strings::Bytes);
        for item in answer.items().unwrap_or_default() {
            out.write_all(if has_item { b"," } else { b"" })?;
            serde_json::to_writer(&mut *out, item).map_err(io::Error::from)?;
            has_item = true;
        }
        Ok(out.write_all(if piece.is_last { b"]" } else { b"" })?)
    })
}

/// A profile that takes pairs, given as JSON.
pub fn from_pairs(profile: Profile) -> Box<dyn Filter> {
    filter(Cut::Nowhere, Refuse::Nothing, move |piece, out| {
        let json = piece.bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(piece.bytes);
        if json.trim_ascii().is_empty() {
            return Ok(());
        }
        let refusal = |cause: String| {
            Error::new(format!("{} takes a JSON list of pairs: {cause}", profile.id()))
                .hint(r#"write them as [["q", "fish & chips"], ["page", "2"]]"#)
        };
        let pairs: Vec<(Value, Value)> = serde_json::from_slice(json).map_err(|e| refusal(e.to_string()))?;
        let pairs =
            Value::List(pairs.into_iter().map(|(name, value)| Value::List(vec![name, value])).collect());
        let input = Strings::Utf16.input(Takes::Pairs, &pairs);
        let input = input.ok_or_else(|| refusal("a name or a value is not text".into()))?;
        Ok(out.write_all(profile.answer(&input, Strings::Utf16).data().unwrap_or_default())?)
    })
}

/// A profile whose input starts with a charset or a media type. With `is_strict`, a bad escape is a fault.
pub fn prefixed(profile: Profile, is_strict: bool) -> Box<dyn Filter> {
    filter(Cut::Nowhere, Refuse::Nothing, move |piece, out| {
        let (id, input) = (profile.id(), piece.bytes);
        if input.is_empty() {
            return Ok(());
        } else if !profile.finds_the_prefix(input) {
            let error = Error::new(format!("{id} cannot read how the input starts"));
            return Err(error
                .hint(format!(
                    "it takes an input such as {}",
                    String::from_utf8_lossy(&profile.frame().value(b"a%20b"))
                ))
                .into());
        } else if is_strict && profile.is_bad_input(input) {
            return Err(Error::new(format!("the input is not valid under {id}"))
                .hint("--lenient keeps what cannot be decoded")
                .into());
        }
        write_answer(&profile, input, out)
    })
}

/// The host parser. The profile itself answers only where IDNA's tables play no part.
pub fn host(profile: Profile) -> Box<dyn Filter> {
    filter(Cut::Nowhere, Refuse::NonText, move |piece, out| {
        if piece.bytes.is_empty() || profile.covers(piece.bytes, Strings::Utf8) {
            return write_answer(&profile, piece.bytes, out);
        }
        let host = url::Host::parse(&String::from_utf8_lossy(piece.bytes))
            .map_err(|error| Error::new(format!("{} rejects the input: {error}", profile.id())))?;
        Ok(write!(out, "{host}")?)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_does_not_depend_on_where_chunks_end() {
        let tokens: Vec<&[u8]> =
            "%|%4|1|%u|%uD83D|%uDE00|%F0%9F%99%82|%E2%82|%AC|%80|%2f|%7e|🙂|é|?|#|\t|\n|&|=|/|ab"
                .split('|')
                .map(str::as_bytes)
                .collect();
        type Make = fn(Profile) -> Box<dyn Filter>;
        let as_text: Make = |profile| text(profile, Cut::BetweenCharacters, Refuse::Nothing, false);
        let filters: [(&str, Make); 9] = [
            ("ecma/escape", as_text),
            ("ecma/unescape", as_text),
            ("rfc3986/decode-utf8", as_text),
            ("rfc3986/normalize", as_text),
            ("rfc3987/to-iri", as_text),
            ("whatwg/set-search", |profile| delimited(profile, b'?')),
            ("whatwg/set-hash", |profile| delimited(profile, b'#')),
            ("whatwg/form-parse", |profile| list(profile, b'&', Refuse::Nothing, false)),
            ("rfc3986/path-split", |profile| list(profile, b'/', Refuse::Nothing, false)),
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        for (id, make) in filters {
            let profile = Profile::named(id).unwrap();
            let mut filter = make(profile.clone());
            for _ in 0..2000 {
                let input: Vec<u8> =
                    (0..rng.usize(..24)).flat_map(|_| tokens[rng.usize(..tokens.len())]).copied().collect();
                let mut out = Vec::new();
                for chunk in input.chunks(rng.usize(1..12)) {
                    assert!(filter.push(chunk, &mut out).is_ok());
                }
                assert!(filter.finish(&mut out).is_ok());
                let whole = profile.answer(&input, Strings::Bytes);
                let expected = whole.data().map_or_else(|| serde_json::to_vec(&whole).unwrap(), Vec::from);
                assert_eq!(out, expected, "{id}: {}", input.escape_ascii());
            }
        }
    }
}
