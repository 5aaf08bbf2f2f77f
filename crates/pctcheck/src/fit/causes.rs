//! Which departures are one cause: those that one mistake in the code would make.

use std::cmp::Reverse;

use super::evidence::Observed;
use super::kinship::{Closeness, Fault};
use super::{Fitted, model_of, places};
use crate::model::list::ListChange;
use crate::model::symbol::Symbols;
use crate::model::{Departure, Extent, Model, Rule};
use crate::profile::Verdict;

impl Fitted {
    /// The places of the parts that show in wrong answers, by cause. In each, the one that tells most is first.
    pub fn causes(&self) -> Vec<Vec<usize>> {
        let faulty = (0..self.parts.len()).filter(|&place| self.parts[place].is_fault());
        let (places, mut together): (Vec<_>, Vec<_>) = faulty.partition(|&place| self.is_wrong_alone(place));
        // Choices that are wrong only together are one cause, unless a fault has a hand in that.
        let shows_without_those = |it: &Observed| {
            let applied = it.account_in(&self.model()).unwrap_or(0);
            places.iter().all(|place| applied >> place & 1 == 0)
        };
        together.retain(|&place| self.parts[place].examples.iter().any(shows_without_those));
        let mut faults = Vec::from_iter(places.iter().map(|&place| self.fault(place)));
        faults.sort_by_key(|it| {
            (
                it.id().is_none(),
                it.part.departure.is_unexplained(),
                it.is_patch(),
                it.part.witness.input.len(),
                Reverse(if it.is_patch() { it.part.reach } else { 0 }),
            )
        });
        // Each fault has the number of the first fault of its cause. Causes that a baseline tells apart stay apart.
        let mut leads = Vec::from_iter(0..faults.len());
        let join = |leads: &mut [usize], one: usize, other: usize| {
            let (first, second) = (leads[one].min(leads[other]), leads[one].max(leads[other]));
            if faults[second].id().is_none() || faults[second].id() == faults[first].id() {
                leads.iter_mut().filter(|lead| **lead == second).for_each(|lead| *lead = first);
            }
        };
        for (at, fault) in faults.iter().enumerate() {
            for (earlier, other) in faults[..at].iter().enumerate() {
                // A patch is like too many others to be what links two causes.
                let may_link = leads[at] == at || !fault.is_patch();
                let is_same = fault.id().is_some() && fault.id() == other.id();
                if leads[at] != leads[earlier]
                    && (is_same || may_link && fault.is_like(other, self.acts_alike(fault, other)))
                {
                    join(&mut leads, at, earlier);
                }
            }
        }
        // A cause that has only patches joins the one that it is closest to. Long witnesses are where faults
        // meet, so the shortest speaks for each.
        for lead in (0..faults.len()).rev().filter(|&lead| faults[lead].is_patch()) {
            let shortest = |lead| {
                (0..faults.len())
                    .filter(|&at| leads[at] == lead)
                    .min_by_key(|&at| faults[at].part.witness.input.len())
            };
            let Some(own) = shortest(lead) else { continue };
            let closeness = |&other: &usize| {
                let speaks = !faults[other].is_patch() || shortest(leads[other]) == Some(other);
                faults[own].closeness(&faults[other]).filter(|it| speaks || *it >= Closeness::Underlies)
            };
            let others = (0..faults.len()).rev().filter(|&at| leads[at] != lead && closeness(&at).is_some());
            if let Some(closest) = others.max_by_key(closeness) {
                join(&mut leads, lead, closest);
            }
        }
        let members = |lead| {
            Vec::from_iter((0..faults.len()).filter(|&at| leads[at] == lead).map(|at| faults[at].place))
        };
        (0..faults.len()).map(members).chain([together]).filter(|cause| !cause.is_empty()).collect()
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
        if self.reference.encodes() { departure.into_never_escaped() } else { departure }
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
            (rule.action.clone(), if rule.extent.takes_a_few_more() { Extent::Claimed } else { rule.extent })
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
            || part.departure == Departure::List(ListChange::AnyOrder)
            || reference.profile.is_comparison()
            || part.examples.iter().any(|example| is_wrong(&example.input))
    }
}
