//! The causes in a fitted model as findings: worded, named and ordered by harm.

use std::cmp::Reverse;

use super::Triage;
use super::headline::headline;
use super::named::Cause;
use crate::examiner::Examiner;
use crate::finding::{Example, Finding, UNSTABLE};
use crate::fit::evidence::Observed;
use crate::fit::{Part, Standing, places};
use crate::outline::Outline;
use crate::profile::Level;
use crate::token::{Family, Token, significant};
use crate::value::{Value, show};

impl Triage {
    /// The findings, the most harmful first.
    pub fn findings(&self, examiner: &Examiner) -> Vec<Finding> {
        let mut findings = self.crashes.findings(examiner);
        let mut causes = self.fitted.causes();
        // Those of a baseline keep their ids.
        causes.sort_by_key(|cause| self.fitted.parts[cause[0]].id.is_none());
        for cause in causes {
            let mut finding = self.finding(examiner, cause);
            let is_taken = |id: &String| findings.iter().any(|other| other.cause == *id);
            let mut ids = (1..).map(|number| {
                if number == 1 { finding.cause.clone() } else { format!("{}-{number}", finding.cause) }
            });
            finding.cause = ids.find(|id| !is_taken(id)).unwrap_or_default();
            findings.push(finding);
        }
        findings.sort_by_cached_key(|finding| self.harm(examiner, finding));
        let overflow = self.overflow.as_ref().map(|case| {
            Finding::overflow(
                &format!("on {}", show::count(case.input.len(), "byte")),
                examiner.example(case),
            )
        });
        let musts = findings.partition_point(|finding| finding.level == Level::Must);
        findings.splice(musts..musts, overflow);
        findings.splice(..0, self.state_finding(examiner));
        findings
    }

    /// Musts come first, then ordinary data before exotic, and a silent change before an error.
    fn harm(&self, examiner: &Examiner, finding: &Finding) -> impl Ord + use<> {
        let input =
            examiner.strings.input(examiner.profile.takes(), &finding.example.input).unwrap_or_default();
        let outline = Outline::of(&examiner.profile, examiner.strings, &input);
        let keeps_the_data =
            finding.parts.first().is_some_and(|&place| self.fitted.parts[place].departure.keeps_the_data());
        let is_exotic = outline.is_long || outline.has_reserved_name || outline.rarest > Family::Gap;
        let is_rejection = matches!(finding.example.actual, Value::Error(_));
        (Reverse(finding.level), keeps_the_data, is_exotic, is_rejection, outline.plainness(&input), input)
    }

    fn finding(&self, examiner: &Examiner, cause: Vec<usize>) -> Finding {
        let fitted = &self.fitted;
        let parts = || cause.iter().map(|&place| &fitted.parts[place]);
        let is_accepted = |part: &Part| matches!(part.standing, Standing::Accepted);
        // Where an accepted cause has spread, that is what the reader needs to see.
        let news = cause.iter().find_map(|&place| match &fitted.parts[place].standing {
            Standing::Spread(observed) => Some((place, observed)),
            Standing::New if parts().any(is_accepted) => {
                Some(place).zip(fitted.parts[place].examples.first())
            }
            _ => None,
        });
        let told = self.told_with(news.map_or(cause[0], |(place, _)| place), &cause);
        let mut examples = self.examples(&cause, &told);
        if let Some((_, news)) = news {
            examples.retain(|other| other.input != news.input);
            examples.insert(0, news.clone());
        }
        let departures = Vec::from_iter(told.iter().map(|&place| fitted.wrong_side_of(place)));
        let outline = fitted.outline(&examples[0]);
        let level = told.iter().filter_map(|&place| fitted.parts[place].level()).max().unwrap_or(Level::Must);
        let level = level.max(examples[0].level.unwrap_or(level));
        let example = examiner.example(&examples[0].case());
        let named = Cause {
            profile: &examiner.profile,
            departure: &departures[0],
            outline: &outline,
            level,
            example: &example,
        };
        let name = named.name();
        let clause = examiner.profile.clause_on(&examples[0].input, examiner.strings, &outline.classes);
        let clause = name.clause.filter(|_| !clause.is_empty()).map_or(clause, String::from);
        let clause = examiner
            .profile
            .clause_on_the_wire(&examples[0].input, &example.actual, level)
            .map_or(clause, String::from);
        let summary = headline(fitted, &told, &departures, &examples[0], &example);
        let id = fitted.parts[cause[0]].id.clone().filter(|id| !id.is_empty()).unwrap_or(name.id);
        let examples = examples.iter().map(|it| examiner.example(&it.case())).collect();
        let known = parts().all(is_accepted);
        Finding {
            hint: name.hint.into(),
            known,
            parts: cause,
            ..Finding::new(id, level, summary, clause, examples)
        }
    }

    /// `lead`, and the other parts of `cause` that say as much as it does.
    fn told_with(&self, lead: usize, cause: &[usize]) -> Vec<usize> {
        let kind =
            |place: usize| (self.fitted.is_patch(place), self.fitted.parts[place].departure.is_unexplained());
        let others = cause.iter().copied().filter(|&place| place != lead && kind(place) == kind(lead));
        [lead].into_iter().chain(others).collect()
    }

    /// The examples of the `told` parts of `cause`, the plainest first.
    fn examples(&self, cause: &[usize], told: &[usize]) -> Vec<Observed> {
        let (fitted, model) = (&self.fitted, self.fitted.model());
        let mut all = Vec::new();
        for &place in told {
            let mut own = fitted.parts[place].examples.clone();
            own.sort_by_cached_key(|it| {
                let applied = || places(it.account_in(&model).unwrap_or(0));
                let others =
                    applied().filter(|place| !cause.contains(place) && fitted.parts[*place].is_fault());
                let shows_it = applied().any(|place| cause.contains(&place));
                let tokens = significant(&fitted.reference.profile.syntax().tokens(&it.input));
                let length = |token: &Token| {
                    pct_codec::decode_utf8_lossy(&it.input[token.span.clone()]).chars().count()
                };
                let outline = fitted.outline(it);
                (
                    !shows_it,
                    Reverse(it.level),
                    others.count(),
                    outline.classes.len(),
                    tokens.iter().map(length).sum::<usize>() + outline.letters.len(),
                    outline.plainness(&it.input),
                    outline.classes.iter().map(|class| class.family()).min(),
                    it.input.clone(),
                )
            });
            all.extend(own);
        }
        let mut seen = std::collections::HashSet::new();
        all.retain(|it| seen.insert(it.input.clone()));
        all
    }

    fn state_finding(&self, examiner: &Examiner) -> Option<Finding> {
        let (case, other) =
            self.unstable.iter().chain(&self.crashes.unstable).min_by_key(|(case, _)| case.input.len())?;
        let (first, second) = if case.is_wrong() { (other, &case.answer) } else { (&case.answer, other) };
        let example =
            Example { input: examiner.value(&case.input), expected: first.clone(), actual: second.clone() };
        let summary = "answers the same input in two ways, depending on earlier calls".into();
        let hint = "look for state that outlives a call: a shared buffer, a cache, or a regular expression with the g flag";
        Some(Finding {
            hint: hint.into(),
            ..Finding::new(UNSTABLE.into(), Level::Must, summary, String::new(), vec![example])
        })
    }
}
