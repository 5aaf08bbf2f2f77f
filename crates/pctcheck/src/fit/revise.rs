//! Changing a model so that it accounts for one counterexample, and keeping it small.

use super::evidence::{Observed, Oracle};
use super::search::{Fit, Fitting};
use super::trial::Variant;
use super::{Fitted, Part, model_of, places, position};
use crate::error::Result;
use crate::model::action::Action;
use crate::model::{Departure, Extent, Model, Rule};
use crate::value::wtf8;

/// After this many patches on one departure, all else that it gets wrong is left unexplained.
const MOST_PATCHES: usize = 2;

/// Whether `input` has a character beyond the Latin, Greek and Cyrillic ones, which all versions of Unicode share.
fn has_a_recent_character(input: &[u8]) -> bool {
    pct_codec::decode_utf8_lossy(input).chars().any(|c| c > '\u{52F}' && c != '\u{FFFD}')
}

impl Fitted {
    /// Mends a departure, replaces one or adds one, for the sake of `witness`. Says whether that could be done.
    pub(super) fn search(&mut self, oracle: &mut dyn Oracle, witness: &Observed) -> Result<bool> {
        self.searches[usize::from(witness.level.is_none())] += 1;
        let is_short = witness.level.is_some() && !self.outline(witness).is_long;
        let model = model_of(&self.reference, &self.parts[..self.explained()]);
        let is_suspect =
            |&place: &usize| self.parts[place].is_fault() && !self.parts[place].departure.keeps_the_data();
        let mut suspects =
            Vec::from_iter(places(model.predict(&witness.input).applied).rev().filter(is_suspect));
        // What becomes of a lone surrogate is a choice of its own.
        suspects.retain(|_| witness.level.is_some() || !wtf8::has_surrogate(&witness.input));
        // One that applies where it should not needs an exception, and no second departure that undoes it.
        let too_wide = suspects.iter().copied().find(|&place| witness.is_predicted_by(&model.without(place)));
        let has_other_tables = |&place: &usize| {
            let rule = self.parts[place].departure.rule().filter(|rule| rule.condition.row.is_empty());
            rule.is_some_and(|rule| rule.action.needs_unicode_tables())
                && has_a_recent_character(&witness.input)
        };
        if let Some(place) = suspects.iter().copied().find(has_other_tables)
            && self.give_up_on(place, witness)
        {
            return Ok(true);
        }
        let model = model_of(&self.reference, &self.parts[..self.explained()]);
        let worn_out = suspects.iter().copied().find(|&place| self.parts[place].patches >= MOST_PATCHES);

        let mut fitting = Fitting::start(model, &mut self.evidence, oracle, self.cores, witness.clone())?;
        let repair = fitting.repair(|place| self.parts[place].level() == witness.level);
        let is_repaired = repair.as_ref().is_some_and(|it| it.is_complete);
        let mut fit =
            if is_repaired || too_wide.or(worn_out).is_some() { None } else { fitting.explained()? };
        let gain = fit.as_ref().map_or(0, |fit| fit.gain / 2).max(repair.as_ref().map_or(0, |it| it.gain));
        if repair.is_none() && fit.is_none() && is_short && too_wide.or(worn_out).is_none() {
            fit = fitting.unexplained()?;
        }
        let is_open = !is_repaired && worn_out.is_none();
        for &place in
            suspects.iter().filter(|&&place| is_open && too_wide.is_none_or(|it| it == place)).take(2)
        {
            if self.replace(oracle, place, witness, gain)? {
                self.simplify();
                return Ok(true);
            }
        }
        match (repair, fit) {
            (Some(repair), fit) if fit.as_ref().is_none_or(|fit| 2 * repair.gain >= fit.gain) => {
                let part = self.parts.remove(repair.index);
                self.parts.insert(repair.place, part);
                self.change(repair.place, repair.departure, witness);
            }
            (_, Some(Fit { candidate, has_exceptions, .. })) => {
                let is_patch = has_exceptions
                    || candidate.departure.is_unexplained()
                    || candidate.departure.complexity() >= 4;
                suspects.iter().for_each(|&place| self.parts[place].patches += usize::from(is_patch));
                self.add(
                    Part { has_exceptions, ..Part::new(candidate.departure, witness) },
                    candidate.is_first,
                );
            }
            _ => {
                too_wide.into_iter().for_each(|place| self.parts[place].has_exceptions = true);
                return Ok(too_wide.or(worn_out).is_some_and(|place| self.give_up_on(place, witness)));
            }
        }
        self.simplify();
        Ok(true)
    }

    /// Puts a departure that also predicts `witness` at `place`, if that gains more than `least`.
    fn replace(
        &mut self,
        oracle: &mut dyn Oracle,
        place: usize,
        witness: &Observed,
        least: isize,
    ) -> Result<bool> {
        let (whole, old) = (model_of(&self.reference, &self.parts[..self.explained()]), &self.parts[place]);
        let rest = whole.without(place);
        let start = if witness.is_predicted_by(&rest) { &old.witness } else { witness };
        if old.id.is_some() || start.level.is_none() || start.is_predicted_by(&rest) {
            return Ok(false);
        }
        let mut fitting =
            Fitting::start(rest.clone(), &mut self.evidence, oracle, self.cores, start.clone())?;
        fitting.hold_to([witness, &old.witness]);
        let Some(Fit { candidate, gain, has_exceptions }) = fitting.explained()? else { return Ok(false) };
        let as_it_is = Variant { model: whole, changed: [&old.departure; 2] };
        let is_better = gain - fitting.far.gain(&as_it_is) > least
            && [witness, &old.witness].iter().all(|it| it.is_predicted_by(&candidate.added_to(&rest)));
        if is_better {
            let part = Part {
                has_exceptions,
                patches: old.patches + 1,
                ..Part::new(candidate.departure, &old.witness)
            };
            self.evidence.keep_decisive([witness.clone()]);
            self.parts.remove(place);
            self.add(part, candidate.is_first);
        }
        Ok(is_better)
    }

    /// Leaves all wrong predictions unexplained where the departure at `place` applies.
    fn give_up_on(&mut self, place: usize, witness: &Observed) -> bool {
        let Some(rule) = self.parts[place].departure.rule() else { return false };
        let mut rule = Rule { extent: Extent::Match, ..rule.clone() };
        let action = std::mem::replace(&mut rule.action, Action::Unexplained);
        rule.condition.changed_by = rule.condition.row.is_empty().then_some(action);
        let unexplained = Departure::Text(rule);
        let helps = !witness.is_surprise_to(&self.model().with(&unexplained, false));
        if helps {
            self.add(Part { has_exceptions: true, ..Part::new(unexplained, witness) }, false);
        }
        helps
    }

    /// Drops each departure, and each exception to one, without which all that settled the model is still predicted.
    pub(super) fn simplify(&mut self) {
        for index in (0..self.explained()).rev() {
            let whole = model_of(&self.reference, &self.parts[..self.explained()]);
            let serves =
                |other: &Model<'_>, it: &Observed| it.is_predicted_by(other) || !it.is_predicted_by(&whole);
            let (part, rest) = (&self.parts[index], whole.without(index));
            if part.id.is_some() {
                continue;
            }
            if part.witness.is_predicted_by(&rest)
                && self.evidence.decisive.iter().all(|it| serves(&rest, it))
            {
                self.parts.remove(index);
                continue;
            }
            let is_enough = |plainer: &Departure| {
                let mut model = whole.clone();
                model.departures[index] = plainer;
                self.evidence.sample().all(|it| serves(&model, it))
            };
            if let Some(plainer) = position::without_an_exception(&part.departure).into_iter().find(is_enough)
            {
                self.parts[index].departure = plainer;
            }
        }
        let (explained, model) =
            (self.explained(), model_of(&self.reference, &self.parts[..self.explained()]));
        let is_needed =
            |part: &Part| part.id.is_some() || !part.examples.iter().all(|it| it.is_predicted_by(&model));
        let mut needed =
            Vec::from_iter(self.parts.iter().enumerate().map(|(at, it)| at < explained || is_needed(it)))
                .into_iter();
        self.parts.retain(|_| needed.next() == Some(true));
    }
}
