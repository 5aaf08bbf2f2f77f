//! A model as a baseline stores it.

use serde::{Deserialize, Serialize};

use super::Triage;
use crate::error::Result;
use crate::examiner::Examiner;
use crate::finding::Finding;
use crate::fit::evidence::{Observation, Observed};
use crate::fit::{Part, Standing};
use crate::model::{Departure, MAX_DEPARTURES, Model};
use crate::value::Value;

/// One departure of a model. They are stored in the order in which they run.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Stored {
    /// The finding that it belongs to. A choice has none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cause: String,
    pub departure: Departure,
    /// An input that shows it, and the answer to that.
    #[serde(with = "crate::stored_value")]
    pub input: Value,
    #[serde(with = "crate::stored_value")]
    pub actual: Value,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_exceptions: bool,
}

impl Triage {
    /// The model of which these are the `findings`.
    pub(crate) fn stored(&self, examiner: &Examiner, findings: &[Finding]) -> Vec<Stored> {
        let stored = |(place, part): (usize, &Part)| Stored {
            cause: findings
                .iter()
                .find(|it| it.parts.contains(&place))
                .map(|it| it.cause.clone())
                .unwrap_or_default(),
            departure: part.departure.clone(),
            input: examiner.value(&part.shown_by().input),
            actual: part.shown_by().answer.pinned(),
            has_exceptions: part.has_exceptions,
        };
        self.fitted.parts.iter().enumerate().map(stored).collect()
    }

    /// Starts from an accepted model, without the departures that are gone. `cases` are further inputs of a cause.
    pub(crate) fn start_from<'a>(
        &mut self,
        examiner: &mut Examiner,
        stored: &'a [Stored],
        cases: impl Fn(&str) -> Vec<&'a Value>,
    ) -> Result<()> {
        let stored = &stored[..stored.len().min(MAX_DEPARTURES - 1)];
        let model = Model {
            reference: &self.fitted.reference,
            departures: stored.iter().map(|it| &it.departure).collect(),
        };
        let mut parts = Vec::new();
        for (place, own) in stored.iter().enumerate() {
            for input in [&own.input].into_iter().chain(cases(&own.cause)) {
                let Some(bytes) = examiner.input(input) else { continue };
                let case = examiner.ask_alone(bytes)?.filter(|case| !case.answer.is_fatal());
                let observed = case.map(|case| Observation::of(&examiner.profile, case));
                if let Some(witness) = observed
                    .filter(|it| *input == own.input && it.answer == own.actual || shows(&model, place, it))
                {
                    let (id, standing) = (Some(own.cause.clone()), Standing::Accepted);
                    let mut part = Part::new(own.departure.clone(), &witness);
                    (part.id, part.standing, part.has_exceptions) = (id, standing, own.has_exceptions);
                    parts.push(part);
                    break;
                }
            }
        }
        self.fitted.forget();
        parts.into_iter().for_each(|part| self.fitted.add(part, false));
        Ok(())
    }
}

/// Whether the departure at `place` has a hand in `observed`. A new `should` on top of it changes nothing.
fn shows(model: &Model<'_>, place: usize, observed: &Observed) -> bool {
    let prediction = model.predict(&observed.input);
    let mended =
        |answer: &Value| model.reference.profile.without_shoulds(answer).unwrap_or_else(|| answer.clone());
    let is_alike = observed.level.is_some() && mended(&prediction.answer) == mended(&observed.answer);
    let applied = observed.account_in(model).or(is_alike.then_some(prediction.applied));
    let is_gone = model.departures[place].is_unexplained() && observed.level.is_none();
    !is_gone && applied.is_some_and(|applied| applied >> place & 1 == 1)
}
