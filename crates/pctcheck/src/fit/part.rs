//! One departure of a fitted model, with the answers that show it.

use std::collections::hash_map::{Entry, HashMap};

use super::evidence::Observed;
use super::scattered::Template;
use crate::model::{Departure, Reference};
use crate::outline::Outline;
use crate::profile::Level;
use crate::token::Class;

/// How many examples a departure keeps, unless it has one for each character.
const FEW_EXAMPLES: usize = 4;

/// How a departure or a crash stands to the baseline.
#[derive(Debug, Clone)]
pub enum Standing {
    New,
    Accepted,
    /// It was accepted, but did not reach as far as this answer.
    Spread(Observed),
}

pub struct Part {
    pub departure: Departure,
    /// The answer that it was fitted to.
    pub witness: Observed,
    /// Wrong answers that it has a hand in. Without one, it is a choice.
    pub examples: Vec<Observed>,
    /// Whether some answer is known on which it applies and should not.
    pub has_exceptions: bool,
    /// The cause that a baseline has it under, or for a choice there an empty one.
    pub id: Option<String>,
    pub standing: Standing,
    /// How many wrong answers it has accounted for.
    pub(super) reach: usize,
    /// That of the model when it last changed.
    pub(super) revision: usize,
    /// How often it has been patched or replaced.
    pub(super) patches: usize,
    pub(super) template: Option<Template>,
    /// Its plainest example of each character and kind of token.
    pub(super) kinds: HashMap<(Option<u8>, Vec<Class>), Observed>,
}

impl Part {
    pub fn new(departure: Departure, witness: &Observed) -> Self {
        let (examples, witness) = (Vec::from_iter(witness.level.map(|_| witness.clone())), witness.clone());
        let (standing, (has_exceptions, id, revision, patches, template, kinds)) =
            (Standing::New, Default::default());
        Self {
            departure,
            witness,
            examples,
            has_exceptions,
            id,
            standing,
            reach: 0,
            revision,
            patches,
            template,
            kinds,
        }
    }

    pub fn is_fault(&self) -> bool {
        !self.examples.is_empty()
    }

    /// The first of its worst examples, or for a choice its witness.
    pub fn shown_by(&self) -> &Observed {
        self.examples.iter().find(|it| it.level == self.level()).unwrap_or(&self.witness)
    }

    pub fn level(&self) -> Option<Level> {
        self.examples.iter().filter_map(|example| example.level).max()
    }

    /// Whether it applies only to long inputs or to many pairs.
    pub fn needs_length(&self) -> bool {
        self.departure
            .rule()
            .is_some_and(|rule| rule.condition.min_length > 5 || rule.condition.min_pairs > 6)
    }

    /// Keeps `observed` if it shows the departure on another character or kind of token than its examples do,
    /// or more plainly.
    pub(super) fn add_example(&mut self, observed: &Observed, reference: &Reference) {
        let is_per_character = self.departure.rule().is_some_and(|rule| rule.condition.row.len() == 1);
        let is_full = !is_per_character
            && self.examples.len() >= FEW_EXAMPLES
            && observed.input.len() >= self.witness.input.len();
        if is_full || observed.input.len() > self.witness.input.len() + 9 || observed.level != self.level() {
            return;
        }
        let outline = |it: &Observed| Outline::of(&reference.profile, reference.strings, &it.input);
        let (new, own) = (outline(observed), outline(&self.witness));
        let size = |it: &Outline| it.classes.len() + it.letters.len();
        if size(&new) < size(&own) && self.witness.level.is_some() {
            self.witness = observed.clone();
            self.examples.insert(0, observed.clone());
        } else if size(&new) <= size(&own) && (size(&own) <= 1 || self.examples.len() < FEW_EXAMPLES) {
            let plainness = new.plainness(&observed.input);
            // A shorter one may lack the padding that keeps another fault out of it.
            let is_plainer_than = |other: &Observed| {
                other.input.len() == observed.input.len()
                    && plainness < outline(other).plainness(&other.input)
            };
            let kind =
                |it: Outline| (it.member(), if it.member().is_some() { Vec::new() } else { it.classes });
            self.kinds.entry(kind(own)).or_insert_with(|| self.witness.clone());
            match self.kinds.entry(kind(new)) {
                Entry::Vacant(free) => self.examples.push(free.insert(observed.clone()).clone()),
                Entry::Occupied(mut taken) if is_plainer_than(taken.get()) => {
                    let former = taken.insert(observed.clone());
                    let places = self.examples.iter_mut().filter(|it| it.input == former.input);
                    places.for_each(|it| *it = observed.clone());
                }
                Entry::Occupied(_) => {}
            }
        }
    }

    /// Records that it reaches `observed`, which no baseline has accepted.
    pub(super) fn spread_to(&mut self, observed: &Observed) {
        if self.examples.len() < FEW_EXAMPLES || observed.level > self.level() {
            self.examples.push(observed.clone());
        }
        if matches!(self.standing, Standing::Accepted) {
            self.standing = Standing::Spread(observed.clone());
        }
    }
}
