//! Crashes and hangs. No model predicts those: each is shrunk at once, and its trigger is kept out of later inputs.

use std::collections::{BTreeMap, BTreeSet};

use super::hazard::Hazards;
use crate::error::Result;
use crate::examiner::{Case, Examiner};
use crate::finding::{Finding, WITNESSES};
use crate::fit::Standing;
use crate::fit::evidence::Observation;
use crate::model::action::with_hex;
use crate::outline::Outline;
use crate::profile::Level;
use crate::shrink::{self, FEW_PIECES};
use crate::token::significant;
use crate::value::{Fatality, Value, show};

/// How many crashes a run survives.
const RESTARTS: usize = 60;
/// How many of those a hang counts as, since it takes longer.
const RESTARTS_FOR_A_HANG: usize = 5;

struct Group {
    /// The most telling first.
    witnesses: Vec<Case>,
    /// The ASCII characters that each set it off alone.
    members: BTreeSet<u8>,
    /// Whether it is a hang on long inputs.
    limits_length: bool,
    standing: Standing,
}

pub struct Crashes {
    pub hazards: Hazards,
    groups: BTreeMap<String, Group>,
    restarts: usize,
    /// Those that were met while another was traced.
    queue: Vec<Case>,
    /// The length past which no input is sent, because the subject hangs on long ones.
    pub length_limit: Option<usize>,
    /// Whether inputs are sent right up to the length of a hang, with no such limit.
    pub goes_up_to_hangs: bool,
    /// Each crash that did not come again, with the answer that came instead.
    pub unstable: Vec<(Case, Value)>,
    /// How many have been traced.
    pub traced: usize,
}

fn outline(examiner: &Examiner, case: &Case) -> Outline {
    Outline::of(&examiner.profile, examiner.strings, &case.input)
}

/// The id of a minimal case's cause, and its headline, in which `{}` stands for characters.
fn name(examiner: &Examiner, case: &Case) -> (String, String) {
    let (verb_id, verb) = match case.answer.fatality() {
        Some(Fatality::Flood) => ("floods-on", "gives a huge answer to"),
        Some(Fatality::Hang) => ("hangs-on", "hangs on"),
        _ => ("crashes-on", "crashes on"),
    };
    let (id, words) = outline(examiner, case).noun();
    (format!("{verb_id}-{id}"), format!("{verb} {words}"))
}

impl Crashes {
    pub fn new(hazards: Hazards) -> Self {
        let (groups, queue, length_limit, goes_up_to_hangs, unstable, traced) = Default::default();
        Self { hazards, groups, restarts: RESTARTS, queue, length_limit, goes_up_to_hangs, unstable, traced }
    }

    pub fn is_out_of_restarts(&self) -> bool {
        self.restarts == 0
    }

    /// From now on, no input of more than `bytes` is sent.
    pub fn limit_length(&mut self, bytes: usize) {
        if self.length_limit.is_none_or(|limit| bytes < limit) {
            self.length_limit = Some(bytes);
            self.hazards.learn_length(bytes + 1);
        }
    }

    fn charge_restart(&mut self, case: &Case) {
        self.restarts =
            self.restarts.saturating_sub(if case.answer.is_hang() { RESTARTS_FOR_A_HANG } else { 1 });
    }

    /// The cases of those `inputs` that are not known to be fatal. One that proves fatal is traced at once.
    pub fn ask(&mut self, examiner: &mut Examiner, inputs: Vec<Vec<u8>>) -> Result<Vec<Case>> {
        let (mut cases, mut rest) = (Vec::new(), inputs);
        while !self.is_out_of_restarts() {
            rest.retain(|input| examiner.admits(input) && self.hazards.spares(input));
            let asked = examiner.ask(rest.iter().cloned())?;
            rest.drain(..asked.len());
            cases.extend(asked);
            let Some(fatal) = cases.pop_if(|case| case.answer.is_fatal()) else { break };
            self.trace(examiner, fatal)?;
        }
        Ok(cases)
    }

    /// Shrinks and names a fatal case, and any other met on the way. Returns the first one's cause.
    pub fn trace(&mut self, examiner: &mut Examiner, case: Case) -> Result<Option<String>> {
        let cause = self.trace_one(examiner, case)?;
        while let Some(other) = self.queue.pop() {
            if self.hazards.spares(&other.input) {
                self.trace_one(examiner, other)?;
            }
        }
        Ok(cause)
    }

    fn trace_one(&mut self, examiner: &mut Examiner, case: Case) -> Result<Option<String>> {
        self.traced += 1;
        self.charge_restart(&case);
        let is_hang = case.answer.is_hang();
        examiner.session.shorten_timeout(is_hang);
        let traced = self.reproduce_and_shrink(examiner, case);
        examiner.session.shorten_timeout(false);
        let Some((minimal, witness)) = traced? else { return Ok(None) };

        let cause = name(examiner, &witness).0;
        // Time that grows steeply has no sharp edge, and inputs just short of a hang would take for ever.
        let limits_length = is_hang && outline(examiner, &minimal).is_long && !self.goes_up_to_hangs;
        if limits_length {
            self.limit_length(minimal.input.len() / 2);
        }
        let new = || Group {
            witnesses: Vec::new(),
            members: BTreeSet::new(),
            limits_length,
            standing: Standing::New,
        };
        let group = self.groups.entry(cause.clone()).or_insert_with(new);
        group.limits_length |= limits_length;
        for case in [&minimal, &witness].into_iter().filter(|_| !limits_length) {
            let outline = outline(examiner, case);
            self.hazards.learn(&cause, &case.input, outline.is_long);
            group.members.extend(outline.member().filter(|_| !outline.is_long));
        }
        if group.witnesses.iter().all(|known| known.input != witness.input) {
            if matches!(group.standing, Standing::Accepted) {
                group.standing = Standing::Spread(Observation::of(&examiner.profile, witness.clone()));
            }
            group.witnesses.push(witness);
            group.witnesses.sort_by_cached_key(|case| {
                (outline(examiner, case).plainness(&case.input), case.input.clone())
            });
        }
        Ok(Some(cause))
    }

    /// The minimal case and its most ordinary form, unless the crash does not come again.
    fn reproduce_and_shrink(&mut self, examiner: &mut Examiner, case: Case) -> Result<Option<(Case, Case)>> {
        let Some(again) = examiner.ask([case.input.clone()])?.pop() else { return Ok(None) };
        let is_hang = case.answer.is_hang();
        if again.answer != case.answer {
            // A stall of the machine is not the subject's fault.
            self.unstable.extend((!is_hang).then_some((case, again.answer)));
            return Ok(None);
        }
        let syntax = examiner.profile.syntax();
        let minimal = shrink::smallest(
            syntax,
            case.clone(),
            |it| &it.input,
            |inputs| self.first(examiner, inputs, is_hang),
        )?;
        let witness = self.generalise(examiner, minimal.clone())?;
        if is_hang && witness.input != case.input {
            // It was shrunk with a short timeout, and may only be slow.
            examiner.session.shorten_timeout(false);
            let hang = examiner.ask([witness.input])?.pop().filter(|again| again.answer.is_fatal());
            return Ok(Some(hang.map_or((case.clone(), case), |witness| (minimal, witness))));
        }
        Ok(Some((minimal, witness)))
    }

    /// Asks in turn, up to the first fatal case that is `wanted`. Any other fatal one is left for later.
    fn ask_until(
        &mut self,
        examiner: &mut Examiner,
        mut inputs: Vec<Vec<u8>>,
        wanted: impl Fn(&Case) -> bool,
    ) -> Result<Vec<Case>> {
        inputs.retain(|input| examiner.admits(input) && self.hazards.spares(input));
        let mut cases: Vec<Case> = Vec::new();
        while cases.len() < inputs.len() && !self.is_out_of_restarts() {
            cases.extend(examiner.ask(inputs[cases.len()..].iter().take(8).cloned())?);
            if let Some(fatal) = cases.last().filter(|case| case.answer.is_fatal()) {
                if wanted(fatal) {
                    // While a hang is shrunk, the timeout is short.
                    self.restarts = self.restarts.saturating_sub(1 + usize::from(fatal.answer.is_hang()));
                    break;
                }
                self.charge_restart(fatal);
                self.queue.push(fatal.clone());
            }
        }
        Ok(cases)
    }

    /// The first of `inputs` that hangs, or with `is_hang` off the first that crashes.
    fn first(
        &mut self,
        examiner: &mut Examiner,
        inputs: Vec<Vec<u8>>,
        is_hang: bool,
    ) -> Result<Option<Case>> {
        let wanted = |case: &Case| case.answer.is_fatal() && case.answer.is_hang() == is_hang;
        Ok(self.ask_until(examiner, inputs, wanted)?.pop().filter(wanted))
    }

    /// `case` with each token as ordinary as the fault allows, so that one fault has one witness.
    fn generalise(&mut self, examiner: &mut Examiner, mut case: Case) -> Result<Case> {
        let (syntax, frame, is_hang) =
            (examiner.profile.syntax(), examiner.profile.frame(), case.answer.is_hang());
        let upper_case = with_hex(&case.input, <[u8]>::make_ascii_uppercase);
        if syntax.escapes && upper_case != case.input {
            case = self.first(examiner, vec![upper_case, frame.value(b"%4a")], is_hang)?.unwrap_or(case);
        }
        let count = significant(&syntax.tokens(&case.input)).len();
        for place in 0..if count <= 4 { count } else { 0 } {
            let tokens = syntax.tokens(&case.input);
            let Some(token) = significant(&tokens).into_iter().nth(place) else { break };
            let mut texts = shrink::stand_ins(token.class, &case.input[token.span.clone()], count == 1);
            if count > 1 || case.input.len() > 4 * FEW_PIECES {
                // A stand-in that is wrong by itself would only show its own cause.
                let cases =
                    self.ask_until(examiner, texts.iter().map(|text| frame.value(text)).collect(), |_| {
                        false
                    })?;
                let is_harmless = |case: &Case| {
                    let (expected, actual) = examiner.sides(case);
                    !case.is_wrong()
                        || expected.data().zip(actual.data()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
                };
                texts.retain(|text| {
                    cases.iter().any(|case| case.input == frame.value(text) && is_harmless(case))
                });
            }
            let plainer =
                texts.iter().map(|text| shrink::replacing(&case.input, &tokens, &token, text)).collect();
            case = self.first(examiner, plainer, is_hang)?.unwrap_or(case);
        }
        Ok(case)
    }

    /// The cause of a fatal `case`, which is traced unless it is a witness already.
    pub fn cause_of(&mut self, examiner: &mut Examiner, case: &Case) -> Result<Option<String>> {
        match self.groups.iter().find(|(_, group)| group.witnesses.iter().any(|it| it.input == case.input)) {
            Some((cause, _)) => Ok(Some(cause.clone())),
            None => self.trace(examiner, case.clone()),
        }
    }

    pub fn witnesses(&self) -> impl Iterator<Item = &Case> {
        self.groups.values().flat_map(|group| &group.witnesses)
    }

    /// Takes `cause` for accepted, as far as it is known by now.
    pub fn accept(&mut self, cause: &str) {
        self.groups.get_mut(cause).into_iter().for_each(|group| group.standing = Standing::Accepted);
    }

    /// The findings, but for a cause whose witnesses all hold the trigger of a simpler one.
    pub fn findings(&self, examiner: &Examiner) -> Vec<Finding> {
        let is_hang = |cause: &str| self.groups.get(cause).map(|group| group.witnesses[0].answer.is_hang());
        let is_its_own = |(cause, group): &(&String, &Group)| {
            let alike = |other: &str| is_hang(other) == is_hang(cause);
            !group.witnesses.iter().all(|case| self.hazards.has_simpler(cause, &case.input, alike))
        };
        let finding = |(cause, group): (&String, &Group)| {
            let first = &group.witnesses[0];
            let members = show::characters(group.members.iter().copied());
            let summary = name(examiner, first).1.replacen(
                "{}",
                if members.is_empty() { "some characters" } else { &members },
                1,
            );
            let clause =
                examiner.profile.clause_on(&first.input, examiner.strings, &outline(examiner, first).classes);
            let spread =
                if let Standing::Spread(observed) = &group.standing { Some(observed.case()) } else { None };
            let others =
                group.witnesses.iter().filter(|case| spread.as_ref().is_none_or(|it| it.input != case.input));
            let examples =
                spread.iter().chain(others).take(WITNESSES).map(|case| examiner.example(case)).collect();
            let max_length = self.length_limit.filter(|_| group.limits_length);
            let hint = max_length.map_or(String::new(), |bytes| {
                format!(
                    "its time may grow exponentially, as that of a regular expression which backtracks can. \
                     From then on no input of more than {bytes} bytes was sent; if it has a limit, declare --max-length"
                )
            });
            let known = matches!(group.standing, Standing::Accepted);
            Finding {
                hint,
                max_length,
                known,
                ..Finding::new(cause.clone(), Level::Must, summary, clause, examples)
            }
        };
        self.groups.iter().filter(is_its_own).map(finding).collect()
    }
}
