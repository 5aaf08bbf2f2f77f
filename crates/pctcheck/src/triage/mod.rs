//! From many wrong answers to few causes.
//!
//! A wrong answer is shrunk, named, and its trigger learnt. Any later wrong answer with a known trigger is asked
//! again with a neutral letter in the trigger's place, so that one cause does not hide another.

mod causes;
mod clue;
mod culprit;
mod fitted;
mod named;
mod probe;
mod shrink;
mod symptom;
mod trigger;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) use self::causes::UNSTABLE;
use self::clue::Clue;
pub(crate) use self::clue::noun;
pub(crate) use self::culprit::{Culprit, Culprits, Sighting};
use self::fitted::Fitted;
pub use self::named::named_causes;
use self::probe::{Budget, Probe};
pub(crate) use self::symptom::{Mark, Symptom};
pub use self::trigger::{Masked, Triggers};
use crate::examiner::{Case, Examiner};
use crate::fit::evidence::Observation;
use crate::model::Reference;
use crate::report::{Example, Finding};
use crate::token::{Class, Family, Syntax, Tail, Token};
use crate::value::Value;
use crate::{Level, Result};

/// How many crashes a run survives. A hang counts as several.
const RESTARTS: usize = 60;
/// How many inputs a finding keeps.
pub(crate) const WITNESSES: usize = 4;
/// How many remembered shapes and masked inputs are kept, which keeps a long run's memory flat.
const MEMORY: usize = 1 << 19;

/// The tokens that are more than letters, digits and separators.
pub(crate) fn core(tokens: &[Token]) -> Vec<Token> {
    tokens.iter().filter(|token| token.class.family() != Family::Plain).cloned().collect()
}

/// The one token of a short input that is all padding otherwise.
fn sole_token<'a>(syntax: Syntax, input: &[u8], tokens: &'a [Token]) -> Option<&'a Token> {
    let mut special = tokens.iter().filter(|token| !token.class.is_neutral());
    special.next().filter(|_| special.next().is_none() && tokens.len() <= 6 && syntax.pair_count(input) <= 1)
}

/// What inputs have in common whose look-alike digits hide a character from triggers.
fn split_kind(tokens: &[Token], mark: Mark) -> Option<u64> {
    let families: BTreeSet<_> = tokens.iter().map(|token| token.class.family()).collect();
    let hides = tokens.iter().any(|token| token.class == Class::Malformed(Tail::LookAlike));
    hides.then(|| hash(("split", families, mark.gross())))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[derive(Default)]
struct Group {
    /// The most telling first.
    witnesses: Vec<Case>,
    culprits: Culprits,
    sightings: Vec<Sighting>,
    /// Whether it is a hang on long inputs.
    limits_length: bool,
}

impl Group {
    /// Keeps only the examples that a fresh start shows too. The first witness is known to be one.
    fn drop_effects_of_state(&mut self, examiner: &mut Examiner) -> Result<()> {
        for witness in self.witnesses.split_off(1) {
            if examiner.answers_alone(&examiner.value(&witness.input), &examiner.sides(&witness).1)? {
                self.witnesses.push(witness);
            }
        }
        self.culprits = Culprits::default();
        for sighting in std::mem::take(&mut self.sightings) {
            if examiner.answers_alone(&sighting.example.input, &sighting.example.actual)? {
                self.culprits.add(sighting.culprit);
                self.sightings.push(sighting);
            }
        }
        Ok(())
    }
}

/// The causes found so far in one subject.
pub struct Triage {
    syntax: Syntax,
    fitted: Fitted,
    /// What sets off crashes, hangs and the wrong answers that no departure predicts.
    triggers: Triggers,
    groups: BTreeMap<String, Group>,
    seen: HashSet<u64>,
    budget: Budget,
    accidents: Vec<Case>,
    /// A case, and the other answer that the same input got at another time.
    unstable: Option<(Case, Value)>,
    /// The length past which no input is sent, because the subject hangs on long ones.
    length_limit: Option<usize>,
    /// Whether inputs are sent right up to the length of a hang, with no such limit.
    pub(crate) goes_up_to_hangs: bool,
    traced: usize,
    /// How many wrong answers the budget left unexplained.
    pub untraced: usize,
}

impl Triage {
    /// No causes yet.
    pub fn new(examiner: &Examiner) -> Self {
        let syntax = examiner.profile.syntax();
        Self {
            syntax,
            fitted: Fitted::new(Reference::new(&examiner.profile, examiner.strings, None)),
            triggers: Triggers::new(syntax),
            groups: BTreeMap::new(),
            seen: HashSet::new(),
            budget: Budget { spent: 0, restarts: RESTARTS },
            accidents: Vec::new(),
            unstable: None,
            length_limit: None,
            goes_up_to_hangs: false,
            traced: 0,
            untraced: 0,
        }
    }

    /// No causes yet, but the same inputs are known to be fatal.
    pub(crate) fn afresh(&self, examiner: &Examiner) -> Self {
        Self { triggers: self.triggers.fatal_only(), ..Self::new(examiner) }
    }

    pub(crate) fn length_limit(&self) -> Option<usize> {
        self.length_limit
    }

    /// From now on, no input of more than `bytes` is sent.
    pub(crate) fn limit_length(&mut self, bytes: usize) {
        if self.length_limit.is_none_or(|limit| bytes < limit) {
            self.length_limit = Some(bytes);
            self.triggers.learn_length(bytes + 1);
        }
    }

    /// What sets off the causes found so far.
    pub fn triggers(&self) -> &Triggers {
        &self.triggers
    }

    /// How many wrong answers have been traced. The findings change only when this does.
    pub(crate) fn traced(&self) -> usize {
        self.traced
    }

    /// Grants the calls for one more sweep.
    pub fn renew_budget(&mut self) {
        self.budget.spent = 0;
    }

    /// Whether the subject has crashed or hung so often that the run must end.
    pub fn is_out_of_restarts(&self) -> bool {
        self.budget.restarts == 0
    }

    /// Whether some answer has depended on earlier calls.
    pub fn is_unstable(&self) -> bool {
        self.unstable.is_some()
    }

    /// Records that the input of `case` also got another answer.
    pub(crate) fn note_unstable(&mut self, case: Case, other: Value) {
        if self.unstable.as_ref().is_none_or(|(known, _)| case.input.len() < known.input.len()) {
            self.unstable = Some((case, other));
        }
    }

    fn probe<'a>(&'a mut self, examiner: &'a mut Examiner) -> Probe<'a> {
        Probe { examiner, triggers: &self.triggers, budget: &mut self.budget, accidents: &mut self.accidents }
    }

    /// The cases of those `inputs` that are not known to be fatal. One that proves fatal is traced at once.
    pub fn ask(&mut self, examiner: &mut Examiner, inputs: Vec<Vec<u8>>) -> Result<Vec<Case>> {
        let (mut cases, mut rest) = (Vec::new(), inputs);
        while !self.is_out_of_restarts() {
            rest.retain(|input| {
                examiner.admits(input) && matches!(self.triggers.defuse(input), Masked::Untouched)
            });
            let asked = examiner.ask(rest.iter().cloned())?;
            rest.drain(..asked.len());
            cases.extend(asked);
            let Some(fatal) = cases.pop_if(|case| case.answer.is_fatal()) else { break };
            self.trace(examiner, fatal)?;
        }
        Ok(cases)
    }

    /// Finds the causes of these wrong answers.
    pub fn explain(&mut self, examiner: &mut Examiner, mut wrong: Vec<Case>) -> Result<()> {
        // Each round masks at least one more trigger of an input, so few are needed.
        for _ in 0..12 {
            wrong.sort_by_key(|case| case.input.len());
            let mut masked = Vec::new();
            for case in wrong {
                let Some(case) = self.unpredicted(examiner, case)? else { continue };
                let traced = self.is_news(examiner, &case) && self.trace(examiner, case.clone())?.is_some();
                match self.triggers.mask(&case.input) {
                    Masked::Cleaned(input) => masked.extend(self.is_first(&input).then_some(input)),
                    // Shrinking split a token, so the trigger that it found is not in this input or its like.
                    Masked::Untouched if traced => {
                        let tokens = self.syntax.tokens(&case.input);
                        self.seen.extend(split_kind(&tokens, Mark::of(examiner, &case)));
                    }
                    _ => {}
                }
            }
            wrong = self.ask(examiner, masked)?;
            wrong.retain(Case::is_wrong);
            if wrong.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Fits the model to `case`. Returns what it still misses.
    fn unpredicted(&mut self, examiner: &mut Examiner, case: Case) -> Result<Option<Case>> {
        if case.answer.is_fatal() || examiner.profile.is_comparison() {
            return Ok(Some(case));
        }
        let observed = Observation::of(&examiner.profile, case.clone());
        if self.fitted.accounts_for(&observed) {
            return Ok(None);
        }
        if !matches!(self.triggers.mask(&case.input), Masked::Untouched) {
            return Ok(Some(case));
        }
        self.traced += 1;
        let Self { triggers, budget, accidents, .. } = self;
        let missed = self.fitted.learn(&mut Probe { examiner, triggers, budget, accidents }, &observed)?;
        Ok(examiner.ask(missed.map(|missed| missed.input.clone()))?.pop().filter(Case::is_wrong))
    }

    /// The same for inputs that pack many tokens: one of each kind is also taken apart.
    pub(crate) fn explain_packed(&mut self, examiner: &mut Examiner, wrong: Vec<Case>) -> Result<()> {
        let frame = crate::inputs::Frame::of(&examiner.profile);
        for case in &wrong {
            let tokens = core(&self.syntax.tokens(&case.input));
            let excess = examiner.sides(case).1.data().map(|data| data.len().wrapping_sub(case.input.len()));
            let kind = (Mark::of(examiner, case), tokens.first().map(|token| token.class), excess);
            if self.budget.spent < Budget::UNPACKING && self.is_first(kind) {
                self.budget.spent += tokens.len() * probe::CALL_COST;
                let singles = tokens.iter().map(|token| frame.value(&case.input[token.span.clone()]));
                let mut singles = self.ask(examiner, singles.collect())?;
                singles.retain(Case::is_wrong);
                self.explain(examiner, singles)?;
            }
        }
        self.explain(examiner, wrong)
    }

    fn is_first(&mut self, key: impl Hash) -> bool {
        if self.seen.len() >= MEMORY {
            self.seen.clear();
        }
        self.seen.insert(hash(key))
    }

    /// Whether the known causes fail to account for `case`.
    fn is_news(&mut self, examiner: &Examiner, case: &Case) -> bool {
        let mark = Mark::of(examiner, case);
        if case.answer.is_fatal() {
            return matches!(self.triggers.defuse(&case.input), Masked::Untouched)
                && !self.is_out_of_restarts();
        }
        let tokens = self.syntax.tokens(&case.input);
        let (alike, any) = self.triggers.accounts_for(&case.input, &tokens, mark);
        match sole_token(self.syntax, &case.input, &tokens) {
            _ if mark.is_transparent() => !any && self.is_first((mark, case.input.len().min(8))),
            _ if !any => split_kind(&tokens, mark).is_none_or(|kind| !self.seen.contains(&kind)),
            // A known trigger with another symptom is another fault.
            Some(only) => self.is_first((only.class, only.is_lower_case_escape(&case.input), mark)),
            None => {
                let families: BTreeSet<_> = tokens.iter().map(|token| token.class.family()).collect();
                !alike && self.is_first((families, mark.gross()))
            }
        }
    }

    /// Shrinks and names one wrong answer, and any fatal one met on the way. Returns the first one's cause.
    pub fn trace(&mut self, examiner: &mut Examiner, case: Case) -> Result<Option<String>> {
        let cause = self.trace_one(examiner, case)?;
        while let Some(accident) = self.accidents.pop() {
            if matches!(self.triggers.defuse(&accident.input), Masked::Untouched) {
                self.trace_one(examiner, accident)?;
            }
        }
        Ok(cause)
    }

    fn trace_one(&mut self, examiner: &mut Examiner, case: Case) -> Result<Option<String>> {
        self.traced += 1;
        let (mark, fatal) = (Mark::of(examiner, &case), case.answer.is_fatal());
        if fatal {
            self.budget.charge_restart(&case);
        }
        examiner.session.hurry(mark.symptom == Symptom::Hang);
        let traced = self.reproduce_and_shrink(examiner, case, mark);
        examiner.session.hurry(false);
        let Some((minimal, witness)) = traced? else { return Ok(None) };

        let clue = Clue::of(examiner, &witness);
        let cause = causes::name(&clue).id;
        // Time that grows steeply has no sharp edge, and inputs just short of a hang would take for ever.
        let limits_length =
            mark.symptom == Symptom::Hang && Clue::of(examiner, &minimal).is_long && !self.goes_up_to_hangs;
        if limits_length {
            self.limit_length(minimal.input.len() / 2);
        }
        let group = self.groups.entry(cause.clone()).or_default();
        group.limits_length |= limits_length;
        let stand_in = Culprit::of(examiner, &witness);
        for case in [&minimal, &witness] {
            let clue = Clue::of(examiner, case);
            if !clue.mark.is_transparent() && !limits_length {
                self.triggers.learn(&cause, clue.mark, fatal, &case.input, clue.is_long);
            }
            if let Some(culprit) =
                Culprit::of(examiner, case).filter(|culprit| !group.culprits.covers(*culprit))
            {
                group.culprits.add(culprit);
                group.sightings.push(Sighting { culprit, stand_in, example: examiner.example(case) });
            }
        }
        if group.witnesses.iter().all(|known| known.input != witness.input) {
            group.witnesses.push(witness);
            group.witnesses.sort_by_cached_key(|case| Clue::of(examiner, case).rank());
            group.witnesses.truncate(WITNESSES);
        }
        Ok(Some(cause))
    }

    /// The minimal case and its most ordinary form, unless the wrong answer does not come again or the
    /// budget is spent.
    fn reproduce_and_shrink(
        &mut self,
        examiner: &mut Examiner,
        case: Case,
        mark: Mark,
    ) -> Result<Option<(Case, Case)>> {
        let Some(again) = examiner.ask([case.input.clone()])?.pop() else { return Ok(None) };
        if again.answer != case.answer {
            // A stall of the machine is not the subject's fault.
            if mark.symptom != Symptom::Hang {
                self.note_unstable(case, again.answer);
            }
            return Ok(None);
        }
        if self.budget.spent >= Budget::COST && !case.answer.is_fatal() {
            self.untraced += 1;
            return Ok(None);
        }
        let mut probe = self.probe(examiner);
        let minimal = shrink::shrink(&mut probe, case.clone())?;
        let witness = shrink::generalise(&mut probe, minimal.clone())?;
        if mark.symptom == Symptom::Hang && witness.input != case.input {
            // It was shrunk in a hurry, and may only be slow.
            examiner.session.hurry(false);
            let hang = examiner.ask([witness.input])?.pop().filter(|again| again.answer.is_fatal());
            return Ok(Some(hang.map_or((case.clone(), case), |witness| (minimal, witness))));
        }
        Ok(Some((minimal, witness)))
    }

    /// Drops each cause whose witnesses all hold the trigger of a simpler one, as if that had been found first.
    pub fn merge_into_simpler(&mut self, examiner: &Examiner) {
        self.groups.retain(|cause, group| {
            let has_simpler =
                |case: &Case| self.triggers.has_simpler(cause, &case.input, Mark::of(examiner, case));
            !group.witnesses.iter().all(has_simpler)
        });
    }

    /// Drops each cause that a fresh start of the subject does not show: its answers came from earlier calls.
    pub fn confirm(&mut self, examiner: &mut Examiner) -> Result<()> {
        let lasting = self.groups.iter().filter(|(_, group)| !group.witnesses[0].answer.is_fatal());
        let witnesses: Vec<_> =
            lasting.map(|(cause, group)| (cause.clone(), group.witnesses[0].clone())).collect();
        for (index, (cause, witness)) in witnesses.into_iter().enumerate() {
            if index == 0 || self.is_unstable() {
                examiner.session.reset();
            }
            let again = examiner.ask([witness.input.clone(), witness.input.clone()])?;
            if let Some(other) = again.iter().find(|again| again.answer != witness.answer) {
                self.note_unstable(witness, other.answer.clone());
                self.groups.remove(&cause);
            }
        }
        if self.is_unstable() {
            examiner.has_state = true;
            self.groups.values_mut().try_for_each(|group| group.drop_effects_of_state(examiner))?;
        }
        Ok(())
    }

    /// The findings, those that corrupt ordinary data first.
    pub fn findings(&self, examiner: &Examiner) -> Vec<Finding> {
        let is_its_own = |group: &&Group| {
            let has_own_cause =
                |case: &Case| case.answer.is_fatal() || !self.fitted.has_fault_in(&case.input);
            group.witnesses.iter().any(has_own_cause)
        };
        let unexplained = self.groups.values().filter(is_its_own);
        let mut groups: Vec<_> =
            unexplained.map(|group| (Clue::of(examiner, &group.witnesses[0]), group)).collect();
        groups.sort_by_cached_key(|(clue, _)| (clue.mark.level != Level::Must, clue.rank()));
        let finding = |(clue, group): &(Clue<'_>, &Group)| {
            let examples = group.witnesses.iter().map(|case| examiner.example(case)).collect();
            let max_length = self.length_limit.filter(|_| group.limits_length);
            causes::name(clue).limited_to(max_length).finding(
                clue.mark.level,
                group.sightings.clone(),
                examples,
            )
        };
        let unstable = self.unstable.iter().map(|(case, other)| {
            let (first, second) = if case.is_wrong() { (other, &case.answer) } else { (&case.answer, other) };
            let example = Example {
                input: examiner.value(&case.input),
                expected: first.clone(),
                actual: second.clone(),
            };
            causes::unstable().finding(Level::Must, Vec::new(), vec![example])
        });
        let fitted = self.fitted.causes().into_iter().filter_map(|parts| {
            let observed = parts[0].example.as_ref()?;
            let level = observed.level?;
            let case = Case {
                input: observed.input.clone(),
                answer: observed.answer.clone(),
                verdict: crate::Verdict::Wrong(level),
            };
            let finding = causes::name(&Clue::of(examiner, &case)).finding(
                level,
                Vec::new(),
                vec![examiner.example(&case)],
            );
            let departures =
                Vec::from_iter(parts.iter().map(|part| crate::model::words::describe(&part.departure)));
            Some(Finding { summary: departures.join("; "), ..finding })
        });
        unstable.chain(fitted).chain(groups.iter().map(finding)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Report;

    #[test]
    fn a_wrong_answer_that_the_budget_leaves_untraced_makes_the_report_incomplete() {
        let subject = crate::subject!("rfc3986/unreserved", |x| x.to_owned());
        let mut examiner = Examiner::start(&subject).unwrap();
        let (mut triage, mut report) = (Triage::new(&examiner), Report::new(&subject, &examiner));
        triage.budget.spent = Budget::COST;
        let wrong = examiner.ask([b"a b".into()]).unwrap();
        triage.explain(&mut examiner, wrong).unwrap();
        report.note_gaps(&triage);
        assert!(triage.findings(&examiner).is_empty());
        assert!(report.untraced == 1 && report.incomplete.unwrap().contains("1 more answer"));
    }
}
