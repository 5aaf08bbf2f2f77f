//! Which departures are one cause: those that one mistake in the code would make.

use super::{Fitted, Part, places};
use crate::model::action::Action;
use crate::model::classes::{self, NON_ASCII};
use crate::model::symbol::Symbols;
use crate::model::{Bits, Departure, Extent, Model, Rule};
use crate::outline::Outline;
use crate::profile::Verdict;
use crate::token::{Class, Family, Script, Tail};

/// A departure that shows in wrong answers, with what its witness tells of it.
struct Fault<'a> {
    place: usize,
    part: &'a Part,
    /// The other faults that apply to its witness, but for those that touch every input.
    beside: Bits,
    outline: Outline,
}

impl Fitted {
    /// The places of the parts that show in wrong answers, by cause. In each, the one that tells most is first.
    pub fn causes(&self) -> Vec<Vec<usize>> {
        let all = Vec::from_iter((0..self.parts.len()).filter(|&place| self.parts[place].is_fault()));
        let mut places = Vec::from_iter(all.iter().copied().filter(|&place| self.is_wrong_alone(place)));
        // Choices that are wrong only together must still give a finding.
        if places.is_empty() {
            places = all;
        }
        let mut faults = Vec::from_iter(places.into_iter().map(|place| self.fault(place)));
        faults.sort_by_key(|it| {
            (
                it.part.id.is_none(),
                it.part.departure.is_unexplained(),
                it.is_patch(),
                it.part.witness.input.len(),
            )
        });
        let mut causes: Vec<Vec<Fault<'_>>> = Vec::new();
        for fault in faults {
            let id = |fault: &Fault<'_>| fault.part.id.clone().filter(|id| !id.is_empty());
            let place_of =
                |tie: &dyn Fn(&Fault<'_>) -> bool| causes.iter().position(|cause| cause.iter().any(tie));
            let place = match id(&fault) {
                Some(own) => place_of(&|other| id(other).as_ref() == Some(&own)),
                None => place_of(&|other| fault.is_like(other))
                    .or_else(|| place_of(&|other| fault.patches(other))),
            };
            match place {
                Some(at) => causes[at].push(fault),
                None => causes.push(vec![fault]),
            }
        }
        causes.into_iter().map(|cause| cause.into_iter().map(|fault| fault.place).collect()).collect()
    }

    /// Whether the part at `place` only puts right what another departure predicts.
    pub fn is_patch(&self, place: usize) -> bool {
        self.fault(place).is_patch()
    }

    fn fault(&self, place: usize) -> Fault<'_> {
        let (part, model) = (&self.parts[place], self.model());
        let prediction = model.predict(&part.witness.input);
        let counts = |&other: &usize| {
            other != place && self.parts[other].is_fault() && !self.parts[other].departure.keeps_the_data()
        };
        let beside =
            places(prediction.applied | prediction.unexplained).filter(counts).map(|it| 1 << it).sum();
        Fault { place, part, beside, outline: self.outline(&part.witness) }
    }

    /// Whether the part at `place` would give a wrong answer to one of its examples if all other faults were fixed.
    fn is_wrong_alone(&self, place: usize) -> bool {
        let (reference, part) = (&self.reference, &self.parts[place]);
        let kept = self.parts.iter().enumerate().filter(|(at, other)| *at == place || !other.is_fault());
        let alone = Model { reference, departures: kept.map(|(_, part)| &part.departure).collect() };
        let is_wrong = |input: &[u8]| {
            reference.profile.judge(input, reference.strings, &alone.predict(input).answer) > Verdict::Allowed
        };
        part.departure.is_unexplained()
            || reference.profile.is_comparison()
            || part.examples.iter().any(|example| is_wrong(&example.input))
    }
}

impl Fault<'_> {
    /// Whether it is likely a piece of something that no action describes.
    fn is_patch(&self) -> bool {
        let Some(Rule { condition, action, .. }) = self.part.departure.rule() else { return false };
        let asks = condition.complexity().saturating_sub(usize::from(condition.is_anchored()));
        let is_special = asks > 0 || action.has_constant() && condition.symbols().overlaps(&NON_ASCII);
        *action == Action::Unexplained
            || condition.row.len() <= 3 && (asks > 1 || is_special && self.beside != 0)
    }

    /// The least ordinary tokens of its witness, whether they are raw or escaped.
    fn topics(&self) -> Vec<Class> {
        let broadly = |class: &Class| match *class {
            Class::EscapedAscii(byte) => Class::Ascii(byte),
            Class::Char(script) | Class::EscapedChar(script) if script == Script::Astral => {
                Class::Char(script)
            }
            Class::Char(_) | Class::EscapedChar(_) => Class::Char(Script::Latin1),
            Class::Malformed(_) => Class::Malformed(Tail::Nothing),
            other => other,
        };
        let all = Vec::from_iter(self.outline.classes.iter().map(broadly));
        let rarest = all.iter().map(|class| class.family()).max();
        all.into_iter().filter(|class| Some(class.family()) == rarest).collect()
    }

    /// Whether it is a patch on `other`: that applies to its witness, or the two are about the same token.
    fn patches(&self, other: &Self) -> bool {
        let row = other.part.departure.rule().map(|rule| rule.condition.symbols()).unwrap_or_default();
        let is_shared = |topic: &Class| {
            other.topics().contains(topic) || topic.ascii().is_some_and(|byte| row.contains(byte.into()))
        };
        let is_akin = self.beside == 0 && !self.part.needs_length() && self.topics().iter().any(is_shared);
        // What goes wrong on ordinary data is more than a detail of what goes wrong on bad input.
        let is_plainer = self.outline.rarest <= Family::Gap && other.outline.rarest > Family::Gap;
        self.is_patch() && !is_plainer && (self.beside >> other.place & 1 == 1 || is_akin)
    }

    /// Whether one line of code would likely make both.
    fn is_like(&self, other: &Self) -> bool {
        let (own, theirs) = match (&self.part.departure, &other.part.departure) {
            (Departure::Text(own), Departure::Text(theirs)) => (own, theirs),
            (Departure::List(own), Departure::List(theirs)) => {
                return own.only_reorders() && theirs.only_reorders()
                    || own.merges_pairs() && theirs.merges_pairs();
            }
            _ => return false,
        };
        let (a, b) = (own.condition.symbols(), theirs.condition.symbols());
        let acts_alike = (&own.action, own.extent) == (&theirs.action, theirs.extent);
        let is_limit =
            |fault: &Self, rule: &Rule| fault.part.needs_length() || matches!(rule.action, Action::Cut(..));
        if is_limit(self, own) || is_limit(other, theirs) {
            return is_limit(self, own)
                && is_limit(other, theirs)
                && (own.action == Action::Unexplained || acts_alike);
        } else if self.part.level() != other.part.level() {
            return false;
        }
        let bad_input = classes::MALFORMED_ESCAPES.union(&classes::NOT_UTF8).union(&classes::HIGH_ESCAPES);
        let falls_back = |rule: &Rule, set: &Symbols| {
            (rule.action.gives_up() || acts_alike) && rule.extent == Extent::Field && set.overlaps(&bad_input)
        };
        let characters = NON_ASCII.union(&classes::SURROGATES).union(&classes::ESCAPED_CHARACTERS);
        let are_characters = a.is_subset(&characters) && b.is_subset(&characters);
        let is_common = matches!(
            own.action,
            Action::Drop
                | Action::Keep
                | Action::Escape
                | Action::Write(_)
                | Action::Reject(_)
                | Action::Fail(_)
        );
        let is_same_line = match &own.action {
            Action::Unexplained => {
                let is_wide = |set: &Symbols| set.within(&classes::ASCII).len() > 20;
                let is_list = |rule: &Rule| rule.condition.is_about_the_list();
                are_characters && !a.is_empty()
                    || is_wide(&a)
                    || is_wide(&b)
                    || is_list(own) && is_list(theirs)
            }
            _ if own.condition.row.len() > 3 && theirs.condition.row.len() > 3 => true,
            Action::Drop if a.union(&b).is_subset(&classes::WHITE_SPACE) && own.condition.is_anchored() => {
                theirs.condition.is_anchored() && own.scope == theirs.scope
            }
            _ if is_common => {
                a.overlaps(&b) && (self.is_patch() || other.is_patch() || own.extent != Extent::Match)
            }
            _ => are_characters || a.overlaps(&b) || own.extent == Extent::Field && own.scope == theirs.scope,
        };
        // Such as `$$` and `$&` in a template, or `&lt;` and `&gt;`.
        let start_alike = [own, theirs].iter().all(|rule| rule.condition.row.len() > 1)
            && own.condition.row[0] == theirs.condition.row[0]
            && !own.condition.row[0].overlaps(&classes::PERCENT);
        let writes_alike = match (&own.action, &theirs.action) {
            (Action::Write(one), Action::Write(other)) => {
                one.len() > 1 && other.len() > 1 && one[0] == other[0] && !b"%\xEF".contains(&one[0])
            }
            _ => false,
        };
        acts_alike && is_same_line
            || self.outline.has_reserved_name && other.outline.has_reserved_name
            || falls_back(own, &a) && falls_back(theirs, &b)
            || start_alike
            || writes_alike
    }
}
