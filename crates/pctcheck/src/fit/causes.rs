//! Which departures are one cause: those that one mistake in the code would make.

use super::evidence::Observed;
use super::{Fitted, Part, model_of, places};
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
    /// The other faults that would apply to its witness without it, but for those that touch every input.
    beside: Bits,
    outline: Outline,
}

impl Fitted {
    /// The places of the parts that show in wrong answers, by cause. In each, the one that tells most is first.
    pub fn causes(&self) -> Vec<Vec<usize>> {
        let faulty = (0..self.parts.len()).filter(|&place| self.parts[place].is_fault());
        let (places, mut together): (Vec<_>, Vec<_>) = faulty.partition(|&place| self.is_wrong_alone(place));
        // Choices that are wrong only together are one cause, unless a fault has a hand in that.
        let shows_without_those = |it: &Observed| {
            let applied = self.model().account_of(&it.input, &it.answer).unwrap_or(0);
            places.iter().all(|place| applied >> place & 1 == 0)
        };
        together.retain(|&place| self.parts[place].examples.iter().any(shows_without_those));
        let mut faults = Vec::from_iter(places.iter().map(|&place| self.fault(place)));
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
                None => place_of(&|other| fault.is_like(other, self.acts_alike(&fault, other)))
                    .or_else(|| place_of(&|other| fault.patches(other))),
            };
            match place {
                Some(at) => causes[at].push(fault),
                None => causes.push(vec![fault]),
            }
        }
        let causes = causes.into_iter().map(|cause| cause.into_iter().map(|fault| fault.place).collect());
        causes.chain((!together.is_empty()).then_some(together)).collect()
    }

    /// The departure at `place`. If it began as a choice, its row has only the symbols of its wrong answers.
    pub fn wrong_side_of(&self, place: usize) -> Departure {
        let part = &self.parts[place];
        let mut departure = part.departure.clone();
        if let Departure::Text(Rule { stage, condition, .. }) = &mut departure
            && let ([row], None) = (&mut condition.row[..], part.witness.level)
        {
            let sites = part.examples.iter().flat_map(|example| self.model().sites(&example.input));
            let pieces = sites.filter(|site| site.stage == *stage).flat_map(|site| site.pieces);
            let shown = pieces.map(|piece| piece.symbol).collect::<Symbols>().within(row);
            *row = if shown.is_empty() { row.clone() } else { shown };
        }
        departure
    }

    /// Whether the part at `place` only puts right what another departure predicts.
    pub fn is_patch(&self, place: usize) -> bool {
        self.fault(place).is_patch()
    }

    fn fault(&self, place: usize) -> Fault<'_> {
        let part = &self.parts[place];
        let prediction = self.model().without(place).predict(&part.witness.input);
        let others =
            places(prediction.applied | prediction.unexplained).map(|it| it + usize::from(it >= place));
        let counts =
            |&other: &usize| self.parts[other].is_fault() && !self.parts[other].departure.keeps_the_data();
        let beside = others.filter(counts).map(|it| 1 << it).sum();
        Fault { place, part, beside, outline: self.outline(&part.witness) }
    }

    /// Whether one of the two could have the other's action, and still predict its own examples.
    fn acts_alike(&self, one: &Fault<'_>, other: &Fault<'_>) -> bool {
        let Some((first, second)) = one.part.departure.rule().zip(other.part.departure.rule()) else {
            return false;
        };
        let could_do_as = |fault: &Fault<'_>, own: &Rule, theirs: &Rule| {
            let swapped = Departure::Text(Rule {
                condition: own.condition.clone(),
                scope: own.scope,
                ..theirs.clone()
            });
            let whole = model_of(&self.reference, &self.parts[..self.explained()]);
            let mut model = whole.clone();
            model.departures[fault.place] = &swapped;
            let stays_predicted = |it: &Observed| it.is_predicted_by(&model) || !it.is_predicted_by(&whole);
            fault.part.examples.iter().all(|example| example.is_predicted_by(&model))
                && self.evidence.decisive.iter().all(stays_predicted)
        };
        let are_explained = one.place.max(other.place) < self.explained();
        let deed = |rule: &Rule| {
            (
                rule.action.clone(),
                if rule.extent == Extent::TwoMoreBytes { Extent::Claimed } else { rule.extent },
            )
        };
        deed(first) == deed(second)
            || are_explained && (could_do_as(one, first, second) || could_do_as(other, second, first))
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
        let Some(Rule { condition, action, extent, .. }) = self.part.departure.rule() else { return false };
        let asks = condition.complexity().saturating_sub(usize::from(condition.is_anchored()));
        let is_special = asks > 0 || action.has_constant() && condition.symbols().overlaps(&NON_ASCII);
        *action == Action::Unexplained
            || self.part.has_exceptions
            || action.has_constant() && matches!(extent, Extent::Claimed | Extent::TwoMoreBytes)
            || !condition.is_word() && (asks > 1 || is_special && self.beside != 0)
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
        let is_number = self.outline.is_ascii() && self.outline.letters.iter().any(u8::is_ascii_digit);
        let rarest = all.into_iter().filter(|class| Some(class.family()) == rarest);
        rarest.chain(is_number.then_some(Class::Ascii(b'0'))).collect()
    }

    /// Whether it is a patch on `other`: that applies to its witness, or the two are about the same token.
    fn patches(&self, other: &Self) -> bool {
        let row = other.part.departure.rule().map(|rule| rule.condition.symbols()).unwrap_or_default();
        let is_shared = |topic: &Class| {
            other.topics().contains(topic) || topic.ascii().is_some_and(|byte| row.contains(byte.into()))
        };
        let both_have = |family| self.outline.has_a(family) && other.outline.has_a(family);
        let is_same_tangle = other.is_patch() && (both_have(Family::Malformed) || both_have(Family::BadUtf8));
        let is_akin = self.beside == 0 && !self.part.needs_length() && self.topics().iter().any(is_shared);
        // What goes wrong on ordinary data is more than a detail of what goes wrong on bad input.
        let is_plainer = self.outline.rarest <= Family::Gap && other.outline.rarest > Family::Gap;
        self.is_patch() && !is_plainer && (self.beside >> other.place & 1 == 1 || is_akin || is_same_tangle)
    }

    /// Whether one line of code would likely make both.
    fn is_like(&self, other: &Self, acts_alike: bool) -> bool {
        let (own, theirs) = match (&self.part.departure, &other.part.departure) {
            (Departure::Text(own), Departure::Text(theirs)) => (own, theirs),
            (Departure::List(own), Departure::List(theirs)) => {
                return own.only_reorders() && theirs.only_reorders()
                    || own.merges_pairs() && theirs.merges_pairs();
            }
            _ => return false,
        };
        let (a, b) = (own.condition.symbols(), theirs.condition.symbols());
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
                | Action::EscapePercent
                | Action::Write(_)
                | Action::Reject(_)
                | Action::Fail(_)
        );
        let is_same_line = match &own.action {
            Action::Unexplained => {
                let is_wide = |set: &Symbols| set.within(&classes::ASCII).len() > 20;
                let is_list = |rule: &Rule| rule.condition.is_about_the_list();
                are_characters && !a.is_empty()
                    || (is_wide(&a) || is_wide(&b)) && [self, other].iter().all(|it| it.outline.is_ascii())
                    || is_list(own) && is_list(theirs)
            }
            _ if own.condition.is_word() && theirs.condition.is_word() => true,
            Action::Drop if a.union(&b).is_subset(&classes::WHITE_SPACE) && own.condition.is_anchored() => {
                theirs.condition.is_anchored() && own.scope == theirs.scope
            }
            _ if own.extent != Extent::Match
                && own.condition.mentioned().overlaps(&theirs.condition.mentioned()) =>
            {
                true
            }
            Action::Write(_) if a.union(&b).is_subset(&classes::WHITE_SPACE) => own.scope == theirs.scope,
            _ if is_common => {
                let is_plain = |rule: &Rule| rule.condition.complexity() == 0;
                let is_one_set = is_plain(own)
                    && is_plain(theirs)
                    && own.scope == theirs.scope
                    && a.union(&b).is_subset(&classes::PUNCTUATION);
                is_one_set || a.overlaps(&b) && (self.is_patch() || other.is_patch())
            }
            Action::UnescapeLeadingDigits => true,
            _ => are_characters || a.overlaps(&b) || own.extent == Extent::Field && own.scope == theirs.scope,
        };
        // Such as `$$` and `$&` in a template, or `&lt;` and `&gt;`.
        let start_alike = [own, theirs].iter().all(|rule| rule.condition.row.len() > 1)
            && own.condition.row[0] == theirs.condition.row[0]
            && !own.condition.row[0].overlaps(&classes::PERCENT);
        let writes_alike = match (&own.action, &theirs.action) {
            (Action::Write(one), Action::Write(other)) => {
                let [one, other] = [one, other].map(|text| pct_codec::decode(text));
                one.len() > 1
                    && other.len() > 1
                    && one[0] == other[0]
                    && one[0].is_ascii_punctuation()
                    && one[0] != b'%'
            }
            _ => false,
        };
        // Such as `007` and `1.50`, or `true` and `null`.
        let are_special_values = [own, theirs].iter().all(|rule| rule.condition.is_whole())
            && !a.union(&b).overlaps(&classes::GAPS)
            && (acts_alike || a.overlaps(&b));
        let (witness, their_witness) = (&self.part.witness.input, &other.part.witness.input);
        let differ_in_case = witness != their_witness
            && witness.eq_ignore_ascii_case(their_witness)
            && witness.contains(&b'%');
        acts_alike && is_same_line
            || are_special_values
            || differ_in_case
            || self.outline.has_reserved_name && other.outline.has_reserved_name
            || falls_back(own, &a) && falls_back(theirs, &b)
            || start_alike
            || writes_alike
    }
}
