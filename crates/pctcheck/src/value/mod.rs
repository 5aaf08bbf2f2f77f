//! Inputs and answers, as subjects, vectors, baselines and reports share them.

pub mod answer;
mod json;
pub mod pairs;
pub mod show;
pub mod wtf8;

pub use answer::{IntoValue, Value};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The source of [`answer`], for the projects that `--rust` builds.
#[doc(hidden)]
pub const ANSWER_SOURCE: &str = include_str!("answer.rs");

/// What a subject's strings can hold, which decides the inputs that it gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strings {
    /// Well-formed text only, as Rust's `&str`.
    Utf8,
    /// Any bytes, as in Go, PHP and C.
    Bytes,
    /// UTF-16 code units, as in JavaScript, Java and C#.
    Utf16,
    /// Code points, surrogates among them, as in Python.
    CodePoints,
}

/// What a function takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    /// One string.
    Text,
    /// A list of names and values, held flat as [`pairs`] describes.
    Pairs,
}

/// Why a subject's process had to be restarted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fatality {
    /// It died.
    Crash,
    /// It gave no answer in time.
    Hang,
    /// Its answer had no end.
    Flood,
}

impl Fatality {
    /// The class that reports and baselines have for it.
    fn class(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Flood => "flood",
        }
    }

    /// The answer that stands for it.
    pub fn answer(self, detail: impl std::fmt::Display) -> Value {
        Value::Fault(format!("{}: {detail}", self.class()))
    }
}

impl Strings {
    /// Whether a function with such strings can be given `input` at all.
    pub fn holds(self, takes: Takes, input: &[u8]) -> bool {
        match (takes, self) {
            (Takes::Text, Self::Bytes) => true,
            (Takes::Text, Self::Utf8) => wtf8::as_utf8(input).is_some(),
            (Takes::Text, _) => wtf8::is_valid(input),
            (Takes::Pairs, _) => {
                let part = if self == Self::Bytes { Self::Utf8 } else { self };
                pairs::split(input)
                    .all(|(name, value)| part.holds(Takes::Text, name) && part.holds(Takes::Text, value))
            }
        }
    }

    /// `input` as the value that reports show.
    pub fn value(self, takes: Takes, input: &[u8]) -> Value {
        match (takes, self) {
            (Takes::Pairs, _) => Value::pairs(pairs::split(input)),
            (Takes::Text, Self::Bytes) => Value::Bytes(input.into()),
            (Takes::Text, _) => Value::Text(input.into()),
        }
    }

    /// The input that a stored value stands for, if such a function can be given it.
    pub fn input(self, takes: Takes, value: &Value) -> Option<Vec<u8>> {
        let input = match (takes, value) {
            (Takes::Pairs, _) => pairs::join(value.as_pairs()?),
            // Ill-formed bytes and lone surrogates must not be taken for each other.
            (Takes::Text, Value::Bytes(bytes)) if self != Self::Bytes => str::from_utf8(bytes).ok()?.into(),
            (Takes::Text, Value::Text(text)) if self == Self::Bytes => str::from_utf8(text).ok()?.into(),
            (Takes::Text, _) => value.data()?.into(),
        };
        self.holds(takes, &input).then_some(input)
    }
}

impl Value {
    /// A list of `[name, value]` pairs.
    pub fn pairs<T: Into<Vec<u8>>>(pairs: impl IntoIterator<Item = (T, T)>) -> Self {
        let pair =
            |(name, value): (T, T)| Self::List(vec![Self::Text(name.into()), Self::Text(value.into())]);
        Self::List(pairs.into_iter().map(pair).collect())
    }

    /// The bytes of text or bytes.
    pub fn data(&self) -> Option<&[u8]> {
        match self {
            Self::Text(data) | Self::Bytes(data) => Some(data),
            _ => None,
        }
    }

    /// The items of a list or a map.
    pub fn items(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) | Self::Map(items) => Some(items),
            _ => None,
        }
    }

    /// The names and values of a list of pairs. A null value reads as empty.
    pub fn as_pairs(&self) -> Option<Vec<(&[u8], &[u8])>> {
        self.items()?.iter().map(Self::as_pair).collect()
    }

    pub(crate) fn as_pair(&self) -> Option<(&[u8], &[u8])> {
        match self.items()? {
            [name, Self::Null] => Some((name.data()?, &[][..])),
            [name, value] => Some((name.data()?, value.data()?)),
            _ => None,
        }
    }

    /// What its language calls it, if it stands for no result.
    pub(crate) fn as_nothing(&self) -> Option<&'static str> {
        match self {
            Self::Null => Some("null"),
            Self::Other(name) if name == "undefined" => Some("undefined"),
            _ => None,
        }
    }

    /// The class of a rejection or a fault. Unlike its message, it is stable between releases.
    pub fn error_class(&self) -> Option<&str> {
        match self {
            Self::Error(text) | Self::Fault(text) => text.split(": ").next(),
            _ => None,
        }
    }

    /// What became of the subject's process, if it had to be restarted.
    pub fn fatality(&self) -> Option<Fatality> {
        let class = self.error_class().filter(|_| matches!(self, Self::Fault(_)))?;
        [Fatality::Crash, Fatality::Hang, Fatality::Flood]
            .into_iter()
            .find(|fatality| fatality.class() == class)
    }

    /// Whether the subject's process had to be restarted.
    pub fn is_fatal(&self) -> bool {
        self.fatality().is_some()
    }

    pub(crate) fn is_hang(&self) -> bool {
        self.fatality() == Some(Fatality::Hang)
    }

    /// How many bytes of text it holds.
    pub(crate) fn size(&self) -> usize {
        self.data().map_or_else(|| self.items().unwrap_or_default().iter().map(Self::size).sum(), <[u8]>::len)
    }

    /// The value as a baseline pins it: errors without their messages.
    pub fn pinned(&self) -> Self {
        let class = || self.error_class().unwrap_or_default().to_owned();
        match self {
            Self::Error(_) => Self::Error(class()),
            Self::Fault(_) => Self::Fault(class()),
            Self::List(items) | Self::Map(items) => Self::List(items.iter().map(Self::pinned).collect()),
            _ => self.clone(),
        }
    }

    /// A hash that is the same for equal values in every release, because baselines store sums of it.
    pub fn digest(&self, seed: u64) -> u64 {
        let tagged = |tag: u8, bytes: &[u8]| xxh3_64_with_seed(bytes, seed ^ u64::from(tag));
        let class = || self.error_class().unwrap_or_default().as_bytes();
        match self {
            Self::Text(data) | Self::Bytes(data) => tagged(b't', data),
            Self::List(items) | Self::Map(items) => items
                .iter()
                .fold(tagged(b'l', &items.len().to_le_bytes()[..4]), |seed, item| item.digest(seed)),
            Self::Null => tagged(b'n', b""),
            Self::Other(name) => tagged(b'o', name.as_bytes()),
            Self::Error(_) => tagged(b'e', class()),
            Self::Fault(_) => tagged(b'f', class()),
        }
    }
}

/// Text equals its bytes, a map equals the list of its pairs, and errors compare by class.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(data) | Self::Bytes(data), _) => other.data() == Some(data),
            (Self::List(items) | Self::Map(items), _) => other.items() == Some(items),
            (Self::Null, Self::Null) => true,
            (Self::Other(a), Self::Other(b)) => a == b,
            (Self::Error(_), Self::Error(_)) | (Self::Fault(_), Self::Fault(_)) => {
                self.error_class() == other.error_class()
            }
            _ => false,
        }
    }
}
