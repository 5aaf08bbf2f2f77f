//! One way in which a function departs from the reference, in a form that can be executed.

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::condition::Condition;
use super::list::ListChange;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Departure {
    Text(Rule),
    List(ListChange),
    /// Where the reference rejects, it does so with this class.
    ErrorClass(String),
}

/// At `stage`, wherever `condition` holds, `action` is done to `extent`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

impl Departure {
    pub fn rule(&self) -> Option<&Rule> {
        if let Self::Text(rule) = self { Some(rule) } else { None }
    }

    /// Of two departures that predict as much, the one with less of this is the better explanation.
    pub fn complexity(&self) -> usize {
        let Some(rule) = self.rule() else { return 0 };
        let parts = rule.condition.complexity() + usize::from(!rule.scope.is_everywhere());
        4 * parts
            + rule.action.complexity()
            + usize::from(rule.extent != Extent::Match && !rule.condition.row.is_empty())
    }
}
