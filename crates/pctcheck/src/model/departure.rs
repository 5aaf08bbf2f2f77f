//! One way in which a function departs from the reference, in a form that can be executed.

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::classes::{ASCII, ESCAPED_CHARACTERS, ESCAPES, HIGH_ESCAPES, PERCENT};
use super::condition::Condition;
use super::list::ListChange;
use super::symbol::Symbols;
use crate::envelope::Setting;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(clippy::large_enum_variant, reason = "nearly every departure is a rule")]
pub enum Departure {
    Text(Rule),
    List(ListChange),
    /// Where the reference rejects, it does so with this class.
    ErrorClass(String),
    /// The same with a class that marks a programming mistake.
    FaultClass(String),
}

/// At `stage`, wherever `condition` holds, `action` is done to `extent`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub stage: Stage,
    #[serde(default, skip_serializing_if = "Scope::is_everywhere")]
    pub scope: Scope,
    pub condition: Condition,
    pub extent: Extent,
    pub action: Action,
}

/// A step of the reference, in the order in which they run. A field is a name, a value, a segment or a whole input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// The whole input, before it is split.
    Input,
    /// A field, before it is converted.
    Before,
    /// Escaping or unescaping a field. The action's result stands in place of the reference's.
    Convert,
    /// Reading the unescaped bytes as UTF-8, likewise.
    Utf8,
    /// The converted field.
    After,
    /// The joined output of a serializer.
    Output,
}

/// Which fields a rule applies to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    #[default]
    Everywhere,
    Names,
    Values,
    FirstPair,
    LastPair,
    AllButTheLastPair,
    Within(Setting),
}

impl Scope {
    fn is_everywhere(&self) -> bool {
        *self == Self::Everywhere
    }
}

/// What an action is done to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extent {
    Match,
    /// The match and all that its last piece announces, such as two characters after a `%`.
    Claimed,
    /// The match and the two bytes after the start of its last piece, even if they are a part of a character.
    TwoMoreBytes,
    /// The match and the byte after it.
    OneMoreByte,
    Field,
    /// The match and all after it.
    Rest,
    /// The match and all before it.
    Head,
    /// The pair that has the field.
    Pair,
    /// That pair and all later ones.
    LaterPairs,
    /// The `=` and the value of that pair.
    Value,
}

impl Extent {
    pub fn takes_a_few_more(self) -> bool {
        matches!(self, Self::Claimed | Self::TwoMoreBytes | Self::OneMoreByte)
    }
}

impl Departure {
    pub fn rule(&self) -> Option<&Rule> {
        if let Self::Text(rule) = self { Some(rule) } else { None }
    }

    pub fn is_unexplained(&self) -> bool {
        self.rule().is_some_and(|rule| rule.action == Action::Unexplained)
    }

    /// For an encoder's rule that undoes escapes, the one that leaves those characters raw. It is for words alone.
    pub fn into_never_escaped(mut self) -> Self {
        let raw = |set: &mut Symbols| {
            let escaped = set.within(&ESCAPES.without(&HIGH_ESCAPES));
            let bytes: Symbols = escaped.ranges().flatten().map(|symbol| symbol & 0x7F).collect();
            let percent = if bytes.contains(b'%'.into()) { PERCENT.clone() } else { Symbols::default() };
            if set.len() < 0x1000 {
                *set = set.without(&escaped).union(&bytes.within(&ASCII)).union(&percent);
            }
        };
        if let Self::Text(Rule {
            stage: stage @ Stage::After,
            action: action @ Action::Unescape,
            extent: Extent::Match,
            condition,
            ..
        }) = &mut self
            && !condition.symbols().overlaps(&HIGH_ESCAPES.union(&ESCAPED_CHARACTERS))
        {
            (*stage, *action) = (Stage::Convert, Action::Keep);
            let others = condition.elsewhere.iter_mut().map(|it| &mut it.symbols);
            condition
                .row
                .iter_mut()
                .chain([&mut condition.before, &mut condition.after])
                .chain(others)
                .for_each(raw);
        }
        self
    }

    pub fn has_constant(&self) -> bool {
        self.rule().is_some_and(|rule| rule.action.has_constant())
    }

    /// Whether every reader still gets the same data, only spelled or ordered in another way.
    pub fn keeps_the_data(&self) -> bool {
        match self {
            Self::Text(rule) => matches!(rule.action, Action::LowerCaseHex | Action::EscapeInLowerCase),
            Self::List(change) => change.only_reorders(),
            Self::ErrorClass(_) | Self::FaultClass(_) => true,
        }
    }

    /// Of two departures that predict as much, the one with less of this is the better explanation.
    pub fn complexity(&self) -> usize {
        let Some(rule) = self.rule() else {
            return 3 * usize::from(*self == Self::List(ListChange::AnyOrder));
        };
        let parts = rule.condition.complexity() + usize::from(!rule.scope.is_everywhere());
        // A decoder that keeps `+` might as well escape it first, but that is not how one would say it.
        let is_roundabout = !matches!(rule.stage, Stage::Convert | Stage::Input)
            && matches!(
                rule.action,
                Action::Escape
                    | Action::EscapePercent
                    | Action::Unescape
                    | Action::EscapeInLowerCase
                    | Action::Write(_)
            );
        // Some formula fits any one character, and shows nothing.
        let is_one_symbol = matches!(&rule.condition.row[..], [only] if only.len() == 1);
        let is_far_fetched = is_one_symbol
            && matches!(
                rule.action,
                Action::LowByte | Action::Low7Bits | Action::Low16Bits | Action::EscapeLowByte
            );
        4 * parts
            + rule.action.complexity()
            + usize::from(is_roundabout || rule.stage == Stage::Input)
            + 3 * usize::from(is_far_fetched)
            + usize::from(rule.extent != Extent::Match && !rule.condition.row.is_empty())
    }
}
