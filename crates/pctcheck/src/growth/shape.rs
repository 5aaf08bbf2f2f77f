//! Very large inputs, each of one piece over and over.

use crate::Profile;
use crate::profile::Layout;
use crate::token::push_distinct_name;
use crate::value::{Value, show};

const MOST_BYTES: usize = 1 << 20;
const MOST_PAIRS: usize = 200_000;

#[derive(Debug, Clone, Copy)]
pub enum Shape {
    /// One well-formed piece of text.
    Run(&'static str),
    /// One bad escape. So many answers are allowed for a run of those that none is judged.
    BadRun(&'static str),
    Segments,
    DistinctNames,
    OneName,
}

impl Shape {
    pub fn all(profile: &Profile) -> Vec<Self> {
        use Shape::*;
        let mut all = match profile.syntax().escapes {
            true => {
                vec![Run("%41x"), Run("%C3%A9"), BadRun("%FF"), BadRun("%"), Run("é"), Run("+"), Run("x")]
            }
            false => vec![Run(" "), Run("é"), Run("😀"), Run("%"), Run("x")],
        };
        match profile.layout() {
            Layout::Parser | Layout::Serializer => drop(all.splice(..0, [DistinctNames, OneName])),
            Layout::Path => all.insert(0, Segments),
            Layout::OneField => {}
        }
        all
    }

    /// The largest count that is sent, within the limits of the subject's contract.
    pub fn most(self, profile: &Profile) -> usize {
        let most = match self {
            Self::Run(piece) | Self::BadRun(piece) => MOST_BYTES / piece.len(),
            _ => MOST_PAIRS,
        };
        let contract = profile.contract();
        let is_list = matches!(self, Self::DistinctNames | Self::OneName);
        let most = contract.max_pairs.filter(|_| is_list).map_or(most, |pairs| pairs.min(most));
        let is_too_long =
            |count| contract.max_length.is_some_and(|max| self.input(profile, count).len() > max);
        if is_too_long(most) { first_where(0, most, is_too_long) - 1 } else { most }
    }

    pub fn input(self, profile: &Profile, count: usize) -> Vec<u8> {
        let frame = profile.frame();
        let (and, equals) = frame.syntax.separators.unwrap_or_default();
        let mut list = Vec::new();
        match self {
            Self::Run(piece) | Self::BadRun(piece) => return frame.value(piece.repeat(count).as_bytes()),
            Self::Segments => return b"/x".repeat(count),
            Self::DistinctNames | Self::OneName => (0..count).for_each(|number| {
                push_distinct_name(&mut list, if matches!(self, Self::OneName) { 0 } else { number });
                list.extend([equals, b'v', and]);
            }),
        }
        list.pop();
        list
    }

    /// Such as `1,000 pairs with one name`.
    pub fn words(self, count: usize) -> String {
        match self {
            Self::Run(" ") => show::count(count, "space"),
            Self::Run(piece) | Self::BadRun(piece) => {
                format!("{} of {}", show::count(count, "repeat"), show::value(&Value::Text(piece.into())))
            }
            Self::Segments => show::count(count, "segment"),
            Self::DistinctNames => show::count(count, "pair"),
            Self::OneName => format!("{} with one name", show::count(count, "pair")),
        }
    }
}

/// The first number above `fails` and up to `holds` for which `test` holds.
fn first_where(mut fails: usize, mut holds: usize, test: impl Fn(usize) -> bool) -> usize {
    while holds - fails > 1 {
        let middle = fails.midpoint(holds);
        if test(middle) { holds = middle } else { fails = middle }
    }
    holds
}
