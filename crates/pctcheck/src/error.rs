//! Why a run could not be done.

use std::fmt;

/// A cause, and often a hint at the remedy.
#[derive(Debug, Clone)]
pub struct Error {
    /// What went wrong, and where.
    pub message: String,
    /// What to try.
    pub hint: Option<String>,
}

/// The result of anything that can stop a run.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error without a hint.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None }
    }

    /// Adds a hint.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Says where it happened: in a file, or with a subject.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// A name that is not among `known`, with the closest ones as the hint.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let typed = name.to_lowercase();
        let likeness = |candidate: &str| {
            let candidate = candidate.to_lowercase();
            let part = if candidate.contains(&typed) { 0.5 } else { 0.0 };
            part + strsim::normalized_damerau_levenshtein(&typed, &candidate)
        };
        let mut close: Vec<_> = known.into_iter().map(|known| (likeness(known), known)).collect();
        close.sort_by(|a, b| b.0.total_cmp(&a.0));
        let floor = close.first().map_or(1.0, |best| (best.0 - 0.05).max(0.5));
        let close: Vec<_> = close.iter().take(3).filter(|c| c.0 >= floor).map(|c| c.1).collect();
        Self::new(format!("there is no {what} named `{name}`")).hint(match close[..] {
            [] => format!("`pctcheck list {what}s` shows them all"),
            _ => format!("did you mean {}?", close.join(" or ")),
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

impl std::error::Error for Error {}
