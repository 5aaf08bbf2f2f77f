//! Where in a text a departure applies.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::classes::ASCII;
use super::symbol::{EDGE, Piece, Symbols};

/// A row of symbols, with what must and must not be around it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Condition {
    /// One set for each piece of the row. With none, the whole text matches.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub row: Vec<Symbols>,
    /// Whether the row's one piece goes on for as long as it can, as `+` makes it in a regular expression.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_run: bool,
    /// What may stand right before it.
    #[serde(skip_serializing_if = "Symbols::is_all")]
    pub before: Symbols,
    /// What may stand right after it.
    #[serde(skip_serializing_if = "Symbols::is_all")]
    pub after: Symbols,
    /// Whether it must be at the start or at the end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub at_either_end: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub elsewhere: Vec<Elsewhere>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub first_only: bool,
    /// The fewest bytes that the text must have.
    #[serde(skip_serializing_if = "is_zero")]
    pub min_length: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub min_pairs: usize,
    /// Whether the text must belong to a pair whose name another pair has too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub repeated_name: bool,
    /// Whether the field must have a malformed escape or escapes that are not UTF-8, as in a `catch` branch.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub bad_escape: bool,
    /// An action that must make a difference to the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_by: Option<Action>,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

impl Default for Condition {
    fn default() -> Self {
        let (before, after) = (Symbols::all(), Symbols::all());
        Self {
            row: Vec::new(),
            is_run: false,
            before,
            after,
            at_either_end: false,
            elsewhere: Vec::new(),
            first_only: false,
            min_length: 0,
            min_pairs: 0,
            repeated_name: false,
            bad_escape: false,
            changed_by: None,
        }
    }
}

/// Something that the same text must have, or must not have, outside the row.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Elsewhere {
    pub side: Side,
    pub symbols: Symbols,
    pub present: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Earlier,
    Later,
    Either,
    /// As the last piece.
    End,
}

impl Condition {
    /// The stretches of `pieces` that match, from the left. They do not overlap.
    pub fn matches(&self, pieces: &[Piece]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        let Some(first) = self.row.first() else {
            found.push(0..pieces.len());
            return found;
        };
        // The first and the last place of each, so that the time stays linear.
        let mut extremes = None;
        let mut start = 0;
        while let Some(offset) = pieces[start..].iter().position(|piece| first.contains(piece.symbol)) {
            start += offset;
            let fitting = match self.is_run {
                true => pieces[start..].iter().take_while(|piece| first.contains(piece.symbol)).count(),
                false => self
                    .row
                    .iter()
                    .zip(&pieces[start..])
                    .take_while(|(set, it)| set.contains(it.symbol))
                    .count(),
            };
            let stretch = start..start + fitting;
            let matches = fitting >= self.row.len() && self.fits_between(pieces, &stretch) && {
                let extremes = extremes.get_or_insert_with(|| {
                    Vec::from_iter(self.elsewhere.iter().map(|it| it.extremes(pieces)))
                });
                self.elsewhere.iter().zip(extremes).all(|(other, extremes)| other.holds(*extremes, &stretch))
            };
            start = if matches || self.is_run { stretch.end } else { start + 1 };
            found.extend(matches.then_some(stretch));
            if matches && self.first_only {
                break;
            }
        }
        found
    }

    fn fits_between(&self, pieces: &[Piece], stretch: &Range<usize>) -> bool {
        let symbol = |at: Option<usize>| at.and_then(|at| pieces.get(at)).map_or(EDGE, |piece| piece.symbol);
        let (before, after) = (symbol(stretch.start.checked_sub(1)), symbol(Some(stretch.end)));
        self.before.contains(before)
            && self.after.contains(after)
            && (!self.at_either_end || before == EDGE || after == EDGE)
    }

    pub fn with_row(&self, row: Vec<Symbols>) -> Self {
        Self { row, ..self.clone() }
    }

    pub fn is_about_the_list(&self) -> bool {
        self.min_pairs > 0 || self.repeated_name
    }

    /// All symbols that its row can have.
    pub fn symbols(&self) -> Symbols {
        self.row.iter().fold(Symbols::default(), |all, set| all.union(set))
    }

    /// Those, and the symbols that it asks for around its row.
    pub fn mentioned(&self) -> Symbols {
        let beside = [&self.before, &self.after].into_iter().filter(|set| set.len() < 0x1000);
        let others = beside.chain(self.elsewhere.iter().filter(|it| it.present).map(|it| &it.symbols));
        others.fold(self.symbols(), |all, set| all.union(set)).without(&Symbols::one(EDGE))
    }

    /// Whether its row is a literal of some length, such as `constructor`.
    pub fn is_word(&self) -> bool {
        self.row.len() > 3 && self.symbols().is_subset(&ASCII)
    }

    /// Whether its row must be the whole text.
    pub fn is_whole(&self) -> bool {
        [&self.before, &self.after].map(Symbols::only) == [Some(EDGE); 2]
    }

    /// Whether its row must stand at the start, at the end or at one of the two.
    pub fn is_anchored(&self) -> bool {
        self.at_either_end || [&self.before, &self.after].contains(&&Symbols::one(EDGE))
    }

    /// How many things it asks for besides one piece.
    pub fn complexity(&self) -> usize {
        let sides = [&self.before, &self.after].map(|side| !side.is_all());
        let asks = [
            sides[0],
            sides[1],
            self.at_either_end,
            self.first_only,
            self.is_about_the_list(),
            self.bad_escape,
        ];
        self.row.len().saturating_sub(1)
            + self.elsewhere.len()
            + asks.into_iter().filter(|&asks| asks).count()
    }
}

impl Elsewhere {
    fn extremes(&self, pieces: &[Piece]) -> Option<(usize, usize)> {
        let fits = |piece: &Piece| self.symbols.contains(piece.symbol);
        let extremes = pieces.iter().position(fits).zip(pieces.iter().rposition(fits));
        extremes.filter(|(_, last)| self.side != Side::End || last + 1 == pieces.len())
    }

    fn holds(&self, extremes: Option<(usize, usize)>, stretch: &Range<usize>) -> bool {
        let is_there = |(first, last): (usize, usize)| {
            matches!(self.side, Side::Earlier | Side::Either) && first < stretch.start
                || self.side != Side::Earlier && last >= stretch.end
        };
        extremes.is_some_and(is_there) == self.present
    }
}

#[cfg(test)]
mod tests {
    use super::super::symbol::{Reading, pieces};
    use super::*;
    use crate::token::Gap;

    #[test]
    fn each_part_narrows_the_matches() {
        let (space, text) = (Symbols::one(0x20), pieces(b"  a b! ", Reading::Text, Gap::EmptyInput));
        let plain = Condition { row: vec![space.clone()], ..Condition::default() };
        let mark = |side, present| vec![Elsewhere { side, symbols: Symbols::one(0x21), present }];
        for (condition, starts) in [
            (plain.clone(), &[0, 1, 3, 6][..]),
            (Condition { is_run: true, at_either_end: true, ..plain.clone() }, &[0, 6]),
            (Condition { before: space, ..plain.clone() }, &[1]),
            (Condition { first_only: true, ..plain.clone() }, &[0]),
            (Condition { elsewhere: mark(Side::Earlier, true), ..plain.clone() }, &[6]),
            (Condition { elsewhere: mark(Side::Either, false), ..plain }, &[]),
        ] {
            assert_eq!(
                Vec::from_iter(condition.matches(&text).iter().map(|it| it.start)),
                starts,
                "{condition:?}"
            );
        }
    }
}
