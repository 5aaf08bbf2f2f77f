//! An unexplained departure accounts for any answer, and some others take in a whole field. Another fault could
//! hide behind them, so those inputs are asked again without what sets them off.

use std::collections::HashSet;

use super::evidence::{Observed, Oracle};
use super::search::Fitting;
use super::{Fitted, Leftover, Part, model_of, places};
use crate::error::Result;
use crate::model::{Departure, Extent};
use crate::token::{Class, FILLER, Family, Flaw, Script, Tail, Token, significant};

/// How many bytes of input are asked again for one batch of answers.
const MOST_BYTES: usize = 1 << 20;
/// How many kinds of token get a search of their own.
const MOST_SEARCHES: usize = 12;

impl Fitted {
    pub(super) fn look_behind_unexplained(
        &mut self,
        oracle: &mut dyn Oracle,
        answers: &[Observed],
        leftover: &mut Leftover,
    ) -> Result<()> {
        let hides = |part: &Part| part.departure.is_unexplained() || takes_all_by_an_end(&part.departure);
        if !self.parts.iter().any(hides) || oracle.is_spent() {
            return Ok(());
        }
        let (mut masked, mut bytes) = (HashSet::new(), 0);
        for observed in answers.iter().filter(|it| it.level.is_some()) {
            let is_accepted = || {
                places(observed.account_in(&self.model()).unwrap_or(0))
                    .all(|place| self.parts[place].id.is_some())
            };
            if bytes > MOST_BYTES {
                break;
            } else if self.is_pinned && is_accepted() {
                continue;
            } else if let Some(input) = self.without_unexplained_tokens(observed) {
                let length = input.len();
                bytes += length * usize::from(masked.insert(input));
                self.search_alone(oracle, observed)?;
            } else if let Some(input) = self.with_other_ends(observed) {
                let length = input.len();
                bytes += length * usize::from(masked.insert(input));
            }
        }
        let mut inputs = Vec::from_iter(masked);
        inputs.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        let mut again = oracle.observe(inputs)?;
        again.retain(|it| it.level.is_some());
        self.learn_each(oracle, &again, &mut vec![None; again.len()], leftover)
    }

    /// If the answer is unexplained, its input with a letter in place of the tokens that make it so.
    fn without_unexplained_tokens(&self, observed: &Observed) -> Option<Vec<u8>> {
        let (syntax, prediction) = (self.reference.profile.syntax(), self.model().predict(&observed.input));
        if prediction.unexplained == 0 || self.model().makers_of(&prediction, &observed.answer).is_some() {
            return None;
        }
        let rarest = |place: usize| {
            let tokens = significant(&syntax.tokens(&self.parts[place].witness.input));
            tokens.iter().map(|token| token.class).max_by_key(|class| class.family())
        };
        let triggers = Vec::from_iter(places(prediction.unexplained).filter_map(rarest).map(kind));
        let tokens = syntax.tokens(&observed.input);
        let is_trigger = |token: &Token| triggers.contains(&kind(token.class));
        Some(syntax.neutralise(&observed.input, &tokens, |at| is_trigger(&tokens[at])))
    }

    /// If an end of its field sets off a departure that takes all of it, its input with a letter at each end.
    fn with_other_ends(&self, observed: &Observed) -> Option<Vec<u8>> {
        let model = self.model();
        let place = places(model.predict(&observed.input).applied)
            .find(|&place| takes_all_by_an_end(model.departures[place]))?;
        let stage = model.departures[place].rule()?.stage;
        let span = model.sites(&observed.input).into_iter().rfind(|site| site.stage == stage)?.field.span;
        let (head, field, tail) = (
            observed.input.get(..span.start)?,
            observed.input.get(span.clone())?,
            observed.input.get(span.end..)?,
        );
        Some([head, &[FILLER], field, &[FILLER], tail].concat())
    }

    /// If `observed` is about one token of a new kind, adds any departure that explains it without exception.
    fn search_alone(&mut self, oracle: &mut dyn Oracle, observed: &Observed) -> Result<()> {
        let outline = self.outline(observed);
        let ([class], [], false) = (&outline.classes[..], &outline.letters[..], outline.is_long) else {
            return Ok(());
        };
        let is_witness =
            self.parts.iter().any(|part| part.witness.input == observed.input && !part.has_exceptions);
        let class = if class.family() == Family::Escape { kind(*class) } else { *class };
        // What a baseline accepts is known, whatever else might explain it.
        let mut accounting = places(observed.account_in(&self.model()).unwrap_or(0));
        if is_witness
            || accounting.all(|place| self.parts[place].id.is_some())
            || self.searched_alone.len() >= MOST_SEARCHES
            || !self.searched_alone.insert(class)
        {
            return Ok(());
        }
        let model = model_of(&self.reference, &self.parts[..self.explained()]);
        let fit =
            Fitting::start(model, &mut self.evidence, oracle, self.cores, observed.clone())?.explained()?;
        let is_plain = |departure: &Departure| departure.complexity() < 8 && !departure.has_constant();
        if let Some(fit) = fit.filter(|fit| !fit.has_exceptions && is_plain(&fit.candidate.departure)) {
            self.add(Part::new(fit.candidate.departure, observed), fit.candidate.is_first);
            self.simplify();
        }
        Ok(())
    }
}

fn takes_all_by_an_end(departure: &Departure) -> bool {
    departure.rule().is_some_and(|rule| rule.extent == Extent::Field && rule.condition.is_anchored())
}

/// One class for all that a fault on `class` is likely to hit too.
fn kind(class: Class) -> Class {
    match class {
        Class::Char(_) => Class::Char(Script::Latin1),
        Class::EscapedChar(_) => Class::EscapedChar(Script::Latin1),
        Class::EscapedAscii(byte) if byte.is_ascii_alphanumeric() => Class::EscapedAscii(b'A'),
        Class::BadUtf8(_) => Class::BadUtf8(Flaw::Continuation),
        Class::Malformed(_) => Class::Malformed(Tail::Nothing),
        other => other,
    }
}
