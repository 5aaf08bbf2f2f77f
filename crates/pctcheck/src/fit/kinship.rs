//! The signs that two departures come from one mistake. The code is not at hand, so these are judgements.

use super::Part;
use crate::model::action::Action;
use crate::model::classes::{self, NON_ASCII};
use crate::model::symbol::{Symbols, gap};
use crate::model::{Bits, Departure, Extent, Rule, Scope};
use crate::outline::Outline;
use crate::profile::Miss;
use crate::token::{Class, Family, Gap, Script, Tail};

/// A departure that shows in wrong answers, with what its witness tells of it.
pub struct Fault<'a> {
    pub place: usize,
    pub part: &'a Part,
    /// The other faults that would apply to its witness without it, but for those that touch every input.
    pub beside: Bits,
    pub outline: Outline,
}

/// Why a patch may belong to another fault, from the weakest reason to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    /// Both are patches, and their witnesses have a kind of token in common.
    OneTangle,
    /// The least ordinary token of its witness is the other's too.
    OneTopic,
    /// The other applies to its witness.
    Underlies,
    UnderliesWithOneTopic,
}

/// One class for a token whether it is raw or escaped, and for all kinds of malformed escape.
fn topic(class: &Class) -> Class {
    match *class {
        Class::EscapedAscii(byte) => Class::Ascii(byte),
        Class::Char(Script::Astral) | Class::EscapedChar(Script::Astral) => Class::Char(Script::Astral),
        Class::Char(_) | Class::EscapedChar(_) => Class::Char(Script::Latin1),
        Class::Malformed(_) => Class::Malformed(Tail::Nothing),
        other => other,
    }
}

impl Fault<'_> {
    /// The cause that a baseline has it under.
    pub fn id(&self) -> Option<&str> {
        self.part.id.as_deref().filter(|id| !id.is_empty())
    }

    /// Whether it is likely a piece of something that no action describes.
    pub fn is_patch(&self) -> bool {
        let Some(Rule { condition, action, extent, .. }) = self.part.departure.rule() else { return false };
        let asks = condition
            .complexity()
            .saturating_sub(usize::from(condition.is_anchored() || condition.bad_escape));
        let needs_company = condition.row.is_empty() && self.outline.classes.len() > 1;
        let is_special = asks > 0
            || needs_company
            || action.has_constant() && !condition.symbols().is_subset(&classes::ASCII);
        // A server that turns down a token wherever it stands does so, whatever else it turns down.
        let is_plain_miss = asks == 0
            && condition.row.len() == 1
            && matches!(action, Action::Reject(class) if Miss::of(class).is_some());
        *action == Action::Unexplained
            || self.part.has_exceptions && !is_plain_miss
            || action.has_constant() && extent.takes_a_few_more()
            || !condition.is_word() && (asks > 1 || is_special && self.beside != 0 && !is_plain_miss)
    }

    fn has_a_true_action(&self) -> bool {
        let rule = self.part.departure.rule();
        rule.is_some_and(|rule| rule.action != Action::Unexplained && !rule.action.has_constant())
    }

    fn rejects(&self) -> bool {
        self.part.witness.answer.error_class().is_some()
    }

    /// The least ordinary tokens of its witness. Digits count only where all is ASCII.
    fn topics(&self) -> Vec<Class> {
        let all = Vec::from_iter(self.outline.classes.iter().map(topic));
        let rarest = all.iter().map(|class| class.family()).max();
        let is_number = self.outline.is_ascii() && self.outline.letters.iter().any(u8::is_ascii_digit);
        let rarest = all.into_iter().filter(|class| Some(class.family()) == rarest);
        rarest.chain(is_number.then_some(Class::Ascii(b'0'))).collect()
    }

    /// How good the reason is to take it for a patch on `other`, if there is one.
    pub fn closeness(&self, other: &Self) -> Option<Closeness> {
        let row = other.part.departure.rule().map(|rule| rule.condition.symbols()).unwrap_or_default();
        let is_shared = |topic: &Class| {
            other.topics().contains(topic) || topic.ascii().is_some_and(|byte| row.contains(byte.into()))
        };
        let broadly = |class: &Class| match topic(class) {
            Class::Char(_) | Class::LoneSurrogate => Class::LoneSurrogate,
            Class::BadUtf8(_) => Class::InvalidByte,
            class => class,
        };
        let is_in_both =
            |own: &Class| other.outline.classes.iter().any(|theirs| broadly(own) == broadly(theirs));
        // What goes wrong on ordinary data is more than a detail of what goes wrong on bad input.
        let is_plainer = self.outline.rarest <= Family::Gap
            && other.outline.rarest > Family::Gap
            && (!other.is_patch() || other.outline.has_a_bad_escape());
        let has_one_topic = self.topics().iter().any(is_shared)
            || self.outline.classes.len() > 1 && self.outline.noun() == other.outline.noun();
        // An unexplained departure is drawn wide, and so lies under much that it has nothing to do with.
        let underlies = self.beside >> other.place & 1 == 1
            && !(other.part.departure.is_unexplained() && self.has_a_true_action());
        match (underlies, has_one_topic) {
            _ if is_plainer || !self.is_patch() || self.part.level() > other.part.level() => None,
            (true, true) => Some(Closeness::UnderliesWithOneTopic),
            (true, false) => Some(Closeness::Underlies),
            _ if self.part.needs_length() || other.part.needs_length() => None,
            (false, true) if !other.is_patch() && self.rejects() != other.rejects() => None,
            (false, true) => Some(Closeness::OneTopic),
            // Each says what is done, even if other faults get in its way.
            _ if self.has_a_true_action() && other.has_a_true_action() => None,
            _ => (other.is_patch() && self.outline.classes.iter().any(is_in_both))
                .then_some(Closeness::OneTangle),
        }
    }

    /// Whether one line of code would likely make both.
    pub fn is_like(&self, other: &Self, acts_alike: bool) -> bool {
        let pair = match (&self.part.departure, &other.part.departure) {
            (Departure::Text(own), Departure::Text(theirs)) => {
                Pair { faults: [self, other], rules: [own, theirs] }
            }
            (Departure::List(own), Departure::List(theirs)) => {
                return own.only_reorders() && theirs.only_reorders()
                    || own.merges_pairs() && theirs.merges_pairs();
            }
            _ => return false,
        };
        let is_limit = |fault: &Self| {
            fault.part.needs_length()
                || matches!(fault.part.departure.rule(), Some(Rule { action: Action::Cut(..), .. }))
        };
        if is_limit(self) || is_limit(other) {
            return is_limit(self) && is_limit(other) && (self.part.departure.is_unexplained() || acts_alike);
        }
        self.part.level() == other.part.level()
            && (acts_alike && pair.has_one_trigger()
                || pair.are_special_values(acts_alike)
                || pair.fall_back(acts_alike)
                || pair.differ_only_in_setting()
                || pair.start_alike()
                || pair.write_alike()
                || pair.lack_the_same()
                || pair.differ_in_hex_case())
    }
}

/// Two faults, and their rules.
struct Pair<'a> {
    faults: [&'a Fault<'a>; 2],
    rules: [&'a Rule; 2],
}

impl Pair<'_> {
    fn both(&self, holds: impl Fn(&Rule) -> bool) -> bool {
        self.rules.into_iter().all(holds)
    }

    fn are_about(&self, class: &Symbols) -> bool {
        self.both(|rule| !rule.condition.row.is_empty() && rule.condition.symbols().is_subset(class))
    }

    fn overlap(&self) -> bool {
        self.rules[0].condition.symbols().overlaps(&self.rules[1].condition.symbols())
    }

    fn witnesses(&self) -> [&[u8]; 2] {
        self.faults.map(|fault| &fault.part.witness.input[..])
    }

    /// Whether one test in the code would pick out the inputs of both, given that they act alike.
    fn has_one_trigger(&self) -> bool {
        let [own, theirs] = self.rules;
        let characters = NON_ASCII.union(&classes::SURROGATES).union(&classes::ESCAPED_CHARACTERS);
        let one_scope = own.scope == theirs.scope;
        let place = |rule: &Rule| rule.condition.with_row(Vec::new());
        match &own.action {
            Action::Unexplained => {
                let is_wide = |rule: &&Rule| rule.condition.symbols().within(&classes::ASCII).len() > 20;
                self.are_about(&characters)
                    || self.rules.iter().any(is_wide) && self.faults.iter().all(|it| it.outline.is_ascii())
                    || self.both(|rule| rule.condition.is_about_the_list())
            }
            _ if self.both(|rule| rule.condition.is_word())
                && self.faults.iter().all(|it| !it.is_patch())
                || self.are_about(&classes::family(gap(Gap::BareName))) =>
            {
                true
            }
            _ if self.faults.iter().all(|it| it.outline.classes == [Class::InvalidByte]) => true,
            // Trimming at the start and at the end.
            Action::Drop
                if (self.are_about(&classes::WHITE_SPACE) || self.overlap())
                    && self.both(|rule| rule.condition.is_anchored()) =>
            {
                one_scope
            }
            _ if own.extent != Extent::Match
                && own.condition.mentioned().overlaps(&theirs.condition.mentioned()) =>
            {
                true
            }
            _ if place(own) == place(theirs) && place(own).complexity() > 1 && one_scope => true,
            _ if self.both(|rule| {
                rule.condition.row.first().is_some_and(|it| it.is_subset(&classes::MALFORMED_ESCAPES))
            }) =>
            {
                true
            }
            Action::Write(_) if self.are_about(&classes::WHITE_SPACE) => one_scope,
            // Such as `_` for a dot and for a space.
            Action::Write(_) if self.are_about(&classes::ASCII) && place(own) == place(theirs) => one_scope,
            // Whatever does not decode at all misses every escape, of ASCII and beyond.
            Action::Reject(_)
                if self.are_about(&classes::ESCAPES.union(&classes::ESCAPED_CHARACTERS))
                    && self.both(|rule| rule.condition.symbols().len() > 100) =>
            {
                true
            }
            // Many mistakes have these actions.
            Action::Drop
            | Action::Keep
            | Action::Escape
            | Action::EscapePercent
            | Action::Write(_)
            | Action::Reject(_)
            | Action::Fail(_) => {
                let is_one_set = place(own) == place(theirs)
                    && one_scope
                    && self.both(|rule| rule.condition.row.len() == 1)
                    && (self.are_about(&classes::PUNCTUATION) || self.are_about(&NON_ASCII));
                is_one_set || self.overlap() && self.faults.iter().any(|fault| fault.is_patch())
            }
            _ => {
                self.are_about(&characters)
                    || self.overlap()
                    || own.extent == Extent::Field && own.action == theirs.action && one_scope
            }
        }
    }

    /// Such as `007` and `1.50`, or `constructor` and `__proto__`.
    fn are_special_values(&self, acts_alike: bool) -> bool {
        let is_value =
            |rule: &Rule| rule.condition.is_whole() && !rule.condition.symbols().overlaps(&classes::GAPS);
        self.both(is_value) && (acts_alike || self.overlap())
            || self.faults.iter().all(|it| it.outline.has_reserved_name)
    }

    /// One `catch` takes a malformed escape and invalid UTF-8 alike.
    fn fall_back(&self, acts_alike: bool) -> bool {
        let bad_input = classes::MALFORMED_ESCAPES.union(&classes::NOT_UTF8).union(&classes::HIGH_ESCAPES);
        self.both(|rule| {
            (rule.action.gives_up() || acts_alike)
                && rule.extent == Extent::Field
                && (rule.condition.bad_escape || rule.condition.symbols().overlaps(&bad_input))
        })
    }

    /// Such as in the path and in the query.
    fn differ_only_in_setting(&self) -> bool {
        let [own, theirs] = self.rules;
        self.both(|rule| matches!(rule.scope, Scope::Within(_)))
            && own.scope != theirs.scope
            && own.action == theirs.action
            && self.overlap()
    }

    /// Such as `$$` and `$&` in a template, or `\"` and `\\`.
    fn start_alike(&self) -> bool {
        let [own, theirs] = self.rules.map(|rule| rule.condition.row.first());
        self.both(|rule| rule.condition.row.len() > 1 || rule.condition.after.is_subset(&classes::ASCII))
            && own == theirs
            && own.is_some_and(|first| !first.overlaps(&classes::PERCENT))
    }

    /// Such as `&lt;` and `&gt;`.
    fn write_alike(&self) -> bool {
        let [own, theirs] = self.rules.map(|rule| match &rule.action {
            Action::Write(text) => match pct_codec::decode(text)[..] {
                [first, _, ..] if first.is_ascii_punctuation() && first != b'%' => Some(first),
                _ => None,
            },
            _ => None,
        });
        own.is_some() && own == theirs
    }

    /// Such as `k` and `k=`.
    fn lack_the_same(&self) -> bool {
        match self.faults.map(|fault| &fault.outline.classes[..]) {
            [[Class::Gap(own)], [Class::Gap(theirs)]] => {
                classes::family(gap(*own)).contains(gap(*theirs))
                    && (self.rules[0].extent == self.rules[1].extent
                        || self.faults[0].part.witness.answer == self.faults[1].part.witness.answer)
            }
            _ => false,
        }
    }

    /// Such as `%2F` and `%2f`.
    fn differ_in_hex_case(&self) -> bool {
        let [own, theirs] = self.witnesses();
        own != theirs && own.eq_ignore_ascii_case(theirs) && own.contains(&b'%')
    }
}
