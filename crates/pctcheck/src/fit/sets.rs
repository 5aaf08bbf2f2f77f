//! From the symbols that were tried to the set that a departure applies to.

use crate::model::action::Action;
use crate::model::classes::{self, ACROSS_FAMILIES, ESCAPES, LOWER_CASE_ESCAPES, NAMED, NON_ASCII};
use crate::model::symbol::{EDGE, Symbol, Symbols};
use crate::model::{Rule, Stage};
use crate::profile::Miss;

/// An unexplained departure that has this many punctuation marks is about punctuation as such.
const MANY_MARKS: usize = 5;

/// What it does to have one symbol in a slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Mends,
    Breaks,
    /// The answer is predicted either way.
    Nothing,
    /// It is predicted neither way.
    StillMissed,
}

/// What each symbol did in the place of the witness's `own`.
pub struct Tried {
    pub own: Symbol,
    pub effects: Vec<(Symbol, Effect)>,
}

/// Whether `escapes` has many in lower case, and few others.
pub fn misses_lower_case(escapes: &Symbols) -> bool {
    let lower_case = escapes.within(&LOWER_CASE_ESCAPES).len();
    lower_case > 30 && escapes.len() - lower_case < 20
}

/// The family of `symbol`. To decode or upper-case a malformed escape is to keep it, which is another matter.
pub fn family_under(action: &Action, symbol: Symbol) -> Symbols {
    match action {
        Action::Unescape | Action::LowerCase | Action::UpperCase if classes::PERCENT.contains(symbol) => {
            if ESCAPES.contains(symbol) {
                ESCAPES.clone()
            } else {
                classes::MALFORMED_ESCAPES.clone()
            }
        }
        _ => classes::family(symbol),
    }
}

impl Tried {
    pub fn with(&self, wanted: Effect) -> Symbols {
        let symbols = self.effects.iter().filter(|(_, effect)| *effect == wanted).map(|(symbol, _)| *symbol);
        symbols.filter(|&symbol| wanted != Effect::Breaks || symbol != self.own).collect()
    }

    /// The set for a part of a condition that is not its whole row.
    pub fn context(&self) -> Symbols {
        let mending = self.with(Effect::Mends);
        let is_any = self.with(Effect::Breaks).is_empty() && mending.len() > 100;
        if is_any { Symbols::one(EDGE).complement() } else { self.in_classes(mending, false) }
    }

    /// The set for the one piece of the row of `rule`. What another mistake would hit is left to another departure.
    pub fn row(&self, rule: &Rule, encodes: bool) -> Symbols {
        let mending = self.with(Effect::Mends);
        let kept = match rule.action {
            Action::Reject(ref class) if Miss::of(class).is_some() => mending.within(&self.missed_alike()),
            Action::Reject(_) | Action::Fail(_) => mending,
            Action::Unexplained => {
                let marks = mending.within(&classes::PUNCTUATION);
                let has_many = marks.len() >= MANY_MARKS && marks.contains(self.own);
                if has_many { marks } else { mending.within(&classes::branch(self.own)) }
            }
            _ => {
                let family = self.family(rule, encodes);
                match ACROSS_FAMILIES.iter().find(|class| self.takes_in(class, &family)) {
                    None => mending.within(&family),
                    Some(class) => {
                        // White space that is right by itself may still be a part of a run.
                        let idle = if rule.condition.is_run {
                            self.with(Effect::Nothing)
                        } else {
                            Symbols::default()
                        };
                        mending.within(&class.union(&family)).union(&idle.within(&classes::WHITE_SPACE))
                    }
                }
            }
        };
        self.in_classes(kept, true)
    }

    /// The symbols that a server may turn down for the same reason as the witness's. One status has many reasons.
    fn missed_alike(&self) -> Symbols {
        let bad = classes::MALFORMED_ESCAPES.union(&classes::NOT_UTF8);
        let characters = NON_ASCII.union(&classes::ESCAPED_CHARACTERS);
        let rest = bad.union(&characters).complement();
        [bad, characters].into_iter().find(|kind| kind.contains(self.own)).unwrap_or(rest)
    }

    /// The symbols on which the action of `rule` would be the same mistake.
    fn family(&self, rule: &Rule, encodes: bool) -> Symbols {
        let (own, condition) = (self.own, &rule.condition);
        match rule.action {
            // Each check that a UTF-8 decoder can lack is its own line of code.
            Action::DecodeUnchecked => Symbols::one(own),
            // Where the context sets it off, the row is whatever stands there.
            Action::Keep | Action::Drop
                if condition.complexity() > 1 || condition.elsewhere.iter().any(|it| it.present) =>
            {
                Symbols::all()
            }
            // To code that works on UTF-16 units, a lone surrogate is one more.
            Action::LowByte | Action::EscapeLowByte | Action::EscapeCodeUnits | Action::EscapeHalves => {
                NON_ASCII.union(&classes::SURROGATES)
            }
            // An encoder that undoes its own escape leaves that character raw.
            Action::Unescape
                if encodes && rule.stage >= Stage::After && ESCAPES.contains(own) && own as u8 <= 0x7F =>
            {
                let kin = classes::family((own as u8).into());
                classes::escapes_of(&Vec::from_iter(kin.ranges().flatten().map(|symbol| symbol as u8)))
            }
            // To miss all escapes in lower case is another mistake than to spare a few characters.
            _ if ESCAPES.contains(own) && misses_lower_case(&self.with(Effect::Mends)) => {
                match LOWER_CASE_ESCAPES.contains(own) {
                    true => LOWER_CASE_ESCAPES.clone(),
                    false => ESCAPES.without(&LOWER_CASE_ESCAPES),
                }
            }
            _ => family_under(&rule.action, own),
        }
    }

    /// Whether the departure applies to most of `class`, beyond `family`.
    fn takes_in(&self, class: &Symbols, family: &Symbols) -> bool {
        let [mended, broken, missed] =
            [Effect::Mends, Effect::Breaks, Effect::StillMissed].map(|it| self.with(it).within(class));
        class.contains(self.own)
            && !mended.is_subset(family)
            && mended.len() >= class.len().min(3) + 4 * broken.len()
            && 2 * mended.len() > missed.len()
    }

    /// `mending`, and in each of its families the smallest named class that the tries bear out.
    fn in_classes(&self, mending: Symbols, is_the_row: bool) -> Symbols {
        let [breaking, missed, idle] =
            [Effect::Breaks, Effect::StillMissed, Effect::Nothing].map(|it| self.with(it));
        let (mut found, mut left) = (mending.clone(), mending);
        while let Some(family) = { left.ranges().next() }.map(|range| classes::family(*range.start())) {
            let own = left.within(&family);
            let fits = |class: &&Symbols| {
                // A large class that the reference mostly treats in that way too would name more than is wrong.
                let is_telling =
                    !is_the_row || class.len() < 0x400 || idle.within(class).len() <= own.len() / 2;
                own.len() > 1
                    && own.is_subset(class)
                    && class.is_subset(&family)
                    && !class.overlaps(&breaking)
                    && missed.within(class).len() < 2 * own.len()
                    && is_telling
            };
            let class = NAMED.iter().map(|(class, _)| class).filter(fits).min_by_key(|class| class.len());
            found = class.map_or(found.clone(), |class| found.union(class));
            left = left.without(&family);
        }
        found
    }
}
