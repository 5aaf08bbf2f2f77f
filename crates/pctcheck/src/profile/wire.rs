//! Profiles of what travels over HTTP. An input is what stands in a route's slot, or the value that a client is given.

use pct_codec::sets::rfc3986;

use super::{Level, Profile, Verdict, url};
use crate::token::{Class, Script, leading_escaped_char};
use crate::value::Value;

/// The longest file name that a static server is asked for, in bytes. Most file systems take 255.
const LONGEST_NAME: usize = 240;

/// Which part of a value's way a subject is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Hop {
    PathParam,
    QueryParam,
    FormField,
    StaticFile,
    Proxy,
    ClientUrl,
    ClientParam,
}

impl Hop {
    /// Whether the subject makes requests, and does not answer them.
    pub fn is_client(self) -> bool {
        matches!(self, Self::ClientUrl | Self::ClientParam)
    }

    /// Whether its answer is the slot of a request that it has sent on.
    pub fn forwards(self) -> bool {
        self.is_client() || self == Self::Proxy
    }
}

/// Why no value came back. Each is the class of an error, which baselines store.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Miss {
    /// A status other than 2xx.
    Status(u16),
    /// The connection closed, or what came was not HTTP.
    NoAnswer,
    /// A redirect that was not followed.
    Redirect,
    /// A proxy answered by itself.
    NotForwarded,
    /// A 404, or the content of another file. Which of them it is depends on what other files there are.
    NotServed,
}

impl Miss {
    const PLAIN: [(Self, &str); 4] = [
        (Self::NoAnswer, "no answer"),
        (Self::Redirect, "redirect"),
        (Self::NotForwarded, "not forwarded"),
        (Self::NotServed, "not served"),
    ];

    /// The answer that stands for it.
    pub fn answer(self, detail: &str) -> Value {
        let class = match self {
            Self::Status(status) => format!("HTTP {status}"),
            plain => Self::PLAIN.iter().filter(|it| it.0 == plain).map(|it| it.1).collect(),
        };
        Value::Error(if detail.is_empty() { class } else { format!("{class}: {detail}") })
    }

    /// The one with this error class.
    pub(crate) fn of(class: &str) -> Option<Self> {
        let status = || Some(Self::Status(class.strip_prefix("HTTP ")?.parse().ok()?));
        Self::PLAIN.iter().find(|it| it.1 == class).map(|it| it.0).or_else(status)
    }

    pub(crate) fn is_server_error(self) -> bool {
        matches!(self, Self::Status(500..))
    }

    /// What the subject does with `{}`, where "rejects" would say too little.
    pub(crate) fn words(self) -> String {
        match self {
            Self::Status(status) => format!("answers {status} to {{}}"),
            Self::NoAnswer => "sends no answer to {}".into(),
            Self::Redirect => "redirects {} in a loop or to another server".into(),
            Self::NotForwarded => "does not forward {}".into(),
            Self::NotServed => "does not find a file by {}".into(),
        }
    }
}

/// What the tokens of an input leave open.
#[derive(Default)]
struct Traits {
    /// It has `%2F`, `%5C`, a raw `;` or a dot segment in a path, which may be structure to the subject.
    has_structure: bool,
    has_control: bool,
    has_malformed_escape: bool,
    has_invalid_utf8: bool,
    /// It has a raw character that no URI has there.
    has_illegal: bool,
    /// It has something besides letters, digits, a space, `%` and `&`.
    is_unusual: bool,
    /// It has a token that the subject's contract speaks of.
    is_declared: bool,
}

impl Traits {
    /// A client escapes what is illegal, and to whatever forwards them, escapes need not be UTF-8.
    fn is_invalid(&self, hop: Hop) -> bool {
        self.has_malformed_escape
            || self.has_illegal && hop != Hop::ClientUrl
            || self.has_invalid_utf8 && !hop.forwards()
    }
}

impl Profile {
    /// Which part of a value's way over HTTP it judges, if any.
    pub fn hop(&self) -> Option<Hop> {
        self.definition.hop
    }

    /// The same profile for a route whose slot is in the query.
    pub fn with_slot_in_query(self) -> Self {
        Self { slot_is_in_query: true, ..self }
    }

    /// Whether its inputs stand in a path, and not in a query or a form.
    pub fn slot_is_in_path(&self) -> bool {
        match self.hop() {
            Some(Hop::Proxy | Hop::ClientUrl) => !self.slot_is_in_query,
            hop => matches!(hop, Some(Hop::PathParam | Hop::StaticFile)),
        }
    }

    /// Whether `byte` ends the slot, or the request line.
    fn ends_the_slot(&self, byte: u8) -> bool {
        let delimiters: &[u8] = if self.slot_is_in_path() { b"/?#" } else { b"&#" };
        byte == b' ' || byte.is_ascii_control() || delimiters.contains(&byte)
    }

    fn is_illegal(&self, byte: u8) -> bool {
        byte != b'%' && rfc3986::QUERY.escapes(byte) && !self.contract.keeps.as_bytes().contains(&byte)
    }

    pub(super) fn covers_on_the_wire(&self, hop: Hop, input: &[u8]) -> bool {
        let fits =
            |spaces: bool| input.iter().all(|&byte| !self.ends_the_slot(byte) || spaces && byte == b' ');
        !input.is_empty()
            && str::from_utf8(input).is_ok()
            && match hop {
                Hop::ClientParam => true,
                // A URL parser trims its input.
                Hop::ClientUrl => fits(true) && !input.ends_with(b" "),
                // No request names a file outside the folder.
                Hop::StaticFile => {
                    let name = pct_codec::decode_utf8_lossy(input);
                    fits(false) && name.len() <= LONGEST_NAME && !name.contains('/') && !name.contains("..\\")
                }
                _ => fits(false),
            }
    }

    fn traits(&self, hop: Hop, input: &[u8]) -> Traits {
        let (contract, in_path) = (&self.contract, self.slot_is_in_path());
        let decoded = pct_codec::decode(input);
        // Most static servers hide dotfiles, and some refuse two dots anywhere.
        let has_dots = match hop {
            Hop::StaticFile => decoded.starts_with(b".") || decoded.windows(2).any(|two| two == b".."),
            _ => url::dots(input).is_some(),
        };
        let mut traits = Traits { has_structure: in_path && has_dots, ..Traits::default() };
        for token in self.syntax().tokens(input) {
            let text = &input[token.span];
            let escaped = leading_escaped_char(text);
            let raw = || str::from_utf8(text).ok()?.parse::<char>().ok();
            let c = escaped.or_else(raw);
            let is_declared = c.is_some_and(|c| match escaped {
                Some(_) => {
                    contract.leaves_escaped.contains(c)
                        || contract.decodes.as_ref().is_some_and(|it| it.takes(c))
                }
                None => contract.keeps.contains(c) || contract.escapes.contains(c),
            });
            traits.is_unusual |= !is_declared
                && !c.is_some_and(|c| {
                    c.is_alphanumeric()
                        || " %&".contains(c)
                        || text == b"+" && !in_path && hop != Hop::ClientParam
                });
            match token.class {
                Class::Malformed(_) if hop != Hop::ClientParam => traits.has_malformed_escape = true,
                Class::BadUtf8(_) => traits.has_invalid_utf8 = true,
                _ if is_declared => traits.is_declared = true,
                Class::EscapedAscii(b'/' | b'\\') | Class::Ascii(b';' | b'\\') if in_path => {
                    traits.has_structure = true
                }
                Class::EscapedAscii(byte) | Class::Ascii(byte) if byte.is_ascii_control() => {
                    traits.has_control = true
                }
                Class::EscapedChar(Script::C1Control) => traits.has_control = true,
                Class::Ascii(byte) => traits.has_illegal |= hop != Hop::ClientParam && self.is_illegal(byte),
                Class::Char(_) => traits.has_illegal |= hop != Hop::ClientParam,
                _ => {}
            }
        }
        traits
    }

    /// Whether `answer` is a refusal, or one of nearly any that would do for `input`.
    pub(crate) fn leaves_open(&self, input: &[u8], answer: &Value) -> bool {
        self.hop().filter(|_| !self.compares).is_some_and(|hop| {
            let traits = self.traits(hop, input);
            answer.error_class().is_some()
                || traits.has_structure
                || traits.has_control
                || traits.is_invalid(hop)
        })
    }

    /// The verdict on an answer that is no fault.
    pub(super) fn judge_on_the_wire(&self, hop: Hop, input: &[u8], answer: &Value) -> Verdict {
        let expected = self.operation.answer(input);
        if expected == *answer {
            return Verdict::Right;
        }
        let traits = self.traits(hop, input);
        let is_invalid = traits.is_invalid(hop);
        let level = match (answer.data(), answer.error_class().map(Miss::of)) {
            _ if traits.has_structure => None,
            (_, Some(miss)) if is_invalid || traits.has_control || traits.has_illegal => {
                miss.is_some_and(Miss::is_server_error).then_some(Level::Should)
            }
            (_, Some(_)) if traits.is_declared && !traits.is_unusual => Some(Level::Must),
            (_, Some(Some(miss))) if miss.is_server_error() || miss == Miss::NoAnswer => Some(Level::Should),
            (_, Some(_)) if hop == Hop::StaticFile => Some(Level::Must),
            (_, Some(_)) => {
                let is_blank = !self.slot_is_in_path() && trimmed(&self.meaning(input)).is_empty();
                (hop.is_client() || !traits.is_unusual && !is_blank).then_some(Level::Should)
            }
            _ if is_invalid => None,
            (Some(sent), _) if hop.forwards() => self.fault_in_sent(hop, input, sent, &traits),
            (Some(got), _) => {
                let expected = expected.data().unwrap_or_default();
                let escapes = |text: &[u8]| text.iter().filter(|&&byte| byte == b'%').count();
                // A router that declares that it decodes something is not one that never decodes.
                let is_undecoded = hop == Hop::PathParam
                    && self.contract.decodes.is_none()
                    && self.meaning(got) == self.meaning(input)
                    && escapes(got) >= escapes(input);
                let is_trimmed = !self.slot_is_in_path() && trimmed(got) == trimmed(expected);
                (!traits.has_control && (traits.is_declared || !is_undecoded && !is_trimmed))
                    .then_some(Level::Must)
            }
            (None, None) => Some(Level::Must),
        };
        level.map_or(Verdict::Allowed, Verdict::Wrong)
    }

    /// The bytes that the text of a slot stands for.
    pub(crate) fn meaning(&self, slot: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        match self.slot_is_in_path() {
            true => pct_codec::decode_into(slot, &mut bytes),
            false => pct_codec::form::decode_into(slot, &mut bytes),
        }
        bytes
    }

    /// How wrong it is to send `sent` on for a valid `input`.
    fn fault_in_sent(&self, hop: Hop, input: &[u8], sent: &[u8], traits: &Traits) -> Option<Level> {
        let meant = if hop == Hop::ClientParam { input.into() } else { self.meaning(input) };
        let count = |text: &[u8], byte: u8| text.iter().filter(|&&other| other == byte).count();
        let contract = &self.contract;
        let breaks_contract = contract.keeps.bytes().any(|byte| count(sent, byte) < count(input, byte))
            || contract.escapes.bytes().any(|byte| byte != b'%' && sent.contains(&byte))
            || contract.leaves_escaped.bytes().any(|byte| count(sent, byte) > count(input, byte));
        let is_changed = self.meaning(sent) != meant && !traits.has_control;
        if is_changed || breaks_contract || sent.iter().any(|&byte| self.ends_the_slot(byte)) {
            return Some(Level::Must);
        }
        let is_illegal =
            pct_codec::decode_strict(sent).is_err() || sent.iter().any(|&byte| self.is_illegal(byte));
        is_illegal.then_some(Level::Should)
    }

    /// The clause that a wrong `answer` breaks, if that is not the profile's own.
    pub(crate) fn clause_on_the_wire(
        &self,
        input: &[u8],
        answer: &Value,
        level: Level,
    ) -> Option<&'static str> {
        let (hop, miss) = (self.hop()?, answer.error_class().and_then(Miss::of));
        let traits = self.traits(hop, input);
        match miss {
            Some(miss) if miss.is_server_error() && (traits.has_malformed_escape || traits.has_illegal) => {
                Some("RFC 9112 §3")
            }
            Some(miss) if miss.is_server_error() => Some("RFC 9110 §15.6"),
            _ if answer.data().is_some() && hop.forwards() && level == Level::Should => Some("RFC 9112 §3.2"),
            _ => None,
        }
    }
}

fn trimmed(text: &[u8]) -> &[u8] {
    str::from_utf8(text).map_or(text, |text| text.trim().as_bytes())
}
