//! Departures in splitting a list of pairs, in the list itself, and in joining it.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::action::escaped_text;
use crate::value::wtf8;

/// A name and its value. A segment of a path is a name alone.
pub type Pair = (Vec<u8>, Option<Vec<u8>>);

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ListChange {
    SplitAtLastEquals,
    /// A leading slash gives an empty segment, and so does the empty path.
    SplitAtLeadingSlash,
    JoinWith(#[serde(with = "escaped_text")] Vec<u8>),
    KeepFirst(usize),
    FirstValueOnly,
    /// At the place of the name's first pair, as in a map.
    LastValueOnly,
    LastPairOnly,
    JoinValues(#[serde(with = "escaped_text")] Vec<u8>),
    DropEqualPairs,
    GroupByName,
    SortByName,
    SortByNameAndValue,
    IntegersFirst,
    Reverse,
    SortByNameAsUtf8,
    SortByNameAndValueAsUtf8,
    /// These three stand in for a canonical order.
    Unsorted,
    SortByEncodedName,
    SortJoined,
    /// An order that no other change describes.
    AnyOrder,
}

use ListChange::*;

#[rustfmt::skip]
pub const WITHOUT_A_PARAMETER: &[ListChange] = &[
    SplitAtLastEquals, SplitAtLeadingSlash, FirstValueOnly, LastValueOnly, LastPairOnly, DropEqualPairs, GroupByName,
    Unsorted, SortByEncodedName, SortJoined, IntegersFirst, SortByName, SortByNameAndValue, Reverse, SortByNameAsUtf8,
    SortByNameAndValueAsUtf8, AnyOrder,
];

impl ListChange {
    pub fn only_reorders(&self) -> bool {
        matches!(
            self,
            GroupByName
                | SortByName
                | SortByNameAndValue
                | IntegersFirst
                | Reverse
                | SortByNameAsUtf8
                | SortByNameAndValueAsUtf8
                | Unsorted
                | SortByEncodedName
                | SortJoined
                | AnyOrder
        )
    }

    pub fn merges_pairs(&self) -> bool {
        matches!(self, FirstValueOnly | LastValueOnly | LastPairOnly | JoinValues(_) | DropEqualPairs)
    }

    /// Changes the plain pairs: those that a parser gives, or that a serializer is given.
    pub(super) fn apply(&self, pairs: &mut Vec<Pair>) {
        match self {
            SplitAtLastEquals | SplitAtLeadingSlash | JoinWith(_) | AnyOrder | Unsorted
            | SortByEncodedName | SortJoined => {}
            KeepFirst(count) => pairs.truncate(*count),
            FirstValueOnly => merge(pairs, |_, _| {}),
            LastValueOnly => merge(pairs, |kept, next| *kept = next),
            LastPairOnly => {
                pairs.reverse();
                merge(pairs, |_, _| {});
                pairs.reverse();
            }
            JoinValues(separator) => merge(pairs, |kept, next| {
                kept.get_or_insert_default().extend(separator.iter().chain(next.iter().flatten()));
            }),
            DropEqualPairs => {
                let mut seen = HashSet::new();
                pairs.retain(|pair| seen.insert(pair.clone()));
            }
            GroupByName => {
                let places: HashMap<_, _> =
                    pairs.iter().enumerate().rev().map(|(at, pair)| (pair.0.clone(), at)).collect();
                pairs.sort_by_key(|pair| places[&pair.0]);
            }
            SortByName => pairs.sort_by_cached_key(|pair| wtf8::to_utf16(&pair.0)),
            SortByNameAndValue => {
                pairs.sort_by_cached_key(|pair| {
                    (wtf8::to_utf16(&pair.0), pair.1.as_deref().map(wtf8::to_utf16))
                });
            }
            IntegersFirst => pairs.sort_by_cached_key(|pair| array_index(&pair.0).unwrap_or(u32::MAX)),
            SortByNameAsUtf8 => pairs.sort_by(|a, b| a.0.cmp(&b.0)),
            SortByNameAndValueAsUtf8 => pairs.sort(),
            Reverse => pairs.reverse(),
        }
    }

    /// Orders the encoded pairs of a serializer that should sort them.
    pub(super) fn sort_encoded(&self, pairs: &mut Vec<Pair>) {
        match self {
            SortByEncodedName => pairs.sort_by(|a, b| a.0.cmp(&b.0)),
            SortJoined => pairs
                .sort_by_cached_key(|it| [&it.0, &b"="[..], it.1.as_deref().unwrap_or_default()].concat()),
            IntegersFirst | Reverse => {
                pairs.sort();
                self.apply(pairs);
            }
            // The plain pairs were put in order.
            _ => {}
        }
    }
}

/// Leaves one pair for each name, where its first one was. `combine` takes in each later value.
fn merge(pairs: &mut Vec<Pair>, combine: impl Fn(&mut Option<Vec<u8>>, Option<Vec<u8>>)) {
    let mut places = HashMap::new();
    for (name, value) in std::mem::take(pairs) {
        match *places.entry(name.clone()).or_insert(pairs.len()) {
            at if at < pairs.len() => combine(&mut pairs[at].1, value),
            _ => pairs.push((name, value)),
        }
    }
}

/// The number of a name that a JavaScript object lists before all others.
fn array_index(name: &[u8]) -> Option<u32> {
    str::from_utf8(name).ok()?.parse().ok().filter(|number: &u32| number.to_string().as_bytes() == name)
}
