//! Sets of characters that lie all over Unicode, such as letters. They are learnt member by member.

use super::evidence::{Observed, Oracle};
use super::members::Slot;
use super::{Fitted, Part};
use crate::alphabet::escaped;
use crate::error::Result;
use crate::model::classes::{ESCAPED_CHARACTERS, NON_ASCII, WHITE_SPACE, branch};
use crate::model::symbol::{ESCAPED, Symbol, Symbols};
use crate::model::{Departure, Model};

/// How many characters of one input are looked into.
const MOST_CHARACTERS: usize = 1024;

/// An input with a place for one character, whose answer tells whether a set has that character.
#[derive(Clone)]
pub struct Template {
    slot: Slot,
    around: [Vec<u8>; 2],
    is_escaped: bool,
}

impl Template {
    fn of(slot: Slot, input: &[u8], c: char) -> Option<Self> {
        [false, true].into_iter().find_map(|is_escaped| {
            let text = Self { slot, around: Default::default(), is_escaped }.filled(c);
            let at = input.windows(text.len()).position(|window| window.eq_ignore_ascii_case(&text))?;
            Some(Self { slot, around: [input[..at].into(), input[at + text.len()..].into()], is_escaped })
        })
    }

    fn filled(&self, c: char) -> Vec<u8> {
        let text = if self.is_escaped { escaped(c.to_string()) } else { c.to_string().into() };
        [&self.around[0], &text, &self.around[1]].map(Vec::as_slice).concat()
    }
}

/// The characters beyond ASCII that `input` has, raw or escaped.
fn characters(input: &[u8]) -> Vec<char> {
    let text = pct_codec::decode(input);
    let mut all =
        Vec::from_iter(text.utf8_chunks().flat_map(|it| it.valid().chars()).filter(|c| !c.is_ascii()));
    all.sort_unstable();
    all.dedup();
    all.truncate(MOST_CHARACTERS);
    all
}

/// The departure of `part` with those of `characters` that `slot` lacks, and without those that it has.
fn toggled(part: &Part, slot: Slot, characters: impl IntoIterator<Item = char>) -> Option<Departure> {
    let (mut rule, changed): (_, Symbols) =
        (part.departure.rule()?.clone(), characters.into_iter().map(Symbol::from).collect());
    // A template outlives changes to its departure, which may have taken the slot away.
    let set = Slot::all_of(&rule).contains(&slot).then(|| slot.of(&mut rule))?;
    let is_white_space = set.within(&WHITE_SPACE).len() > 3 && changed.is_subset(&WHITE_SPACE);
    let changed = match set.overlaps(&NON_ASCII) || is_white_space {
        true => changed,
        false => set.overlaps(&ESCAPED_CHARACTERS).then(|| changed.shifted(ESCAPED.cast_signed()))?,
    };
    *set = set.union(&changed).without(&set.within(&changed));
    (!set.is_empty()).then_some(Departure::Text(rule))
}

impl Fitted {
    pub(super) fn model_with<'a>(&'a self, place: usize, departure: &'a Departure) -> Model<'a> {
        let mut model = self.model();
        model.departures[place] = departure;
        model
    }

    /// Accounts for `witness` by one character more or less in a set, if that can be done.
    pub(super) fn toggle_member(&mut self, witness: &Observed) -> bool {
        let [c] = characters(&witness.input)[..] else { return false };
        // A choice must not take in a fault, and a set that grows takes in only its like.
        let is_near = |part: &Part| {
            let (row, own) = (
                part.departure.rule().map(|rule| rule.condition.symbols()).unwrap_or_default(),
                branch(c.into()),
            );
            !part.departure.is_unexplained() || row.overlaps(&own.union(&own.shifted(ESCAPED.cast_signed())))
        };
        let is_open = |part: &Part| witness.level.is_none() || part.level() == witness.level && is_near(part);
        for place in (0..self.parts.len()).filter(|&place| is_open(&self.parts[place])) {
            let part = &self.parts[place];
            for slot in part.departure.rule().map(Slot::all_of).unwrap_or_default() {
                let Some(departure) = toggled(part, slot, [c]) else { continue };
                let model = self.model_with(place, &departure);
                let account = witness.account_in(&model);
                let takes_in_a_choice = part.is_fault()
                    && witness.level.is_none()
                    && account.is_some_and(|it| it >> place & 1 == 1);
                if account.is_some() && !takes_in_a_choice && !part.witness.is_surprise_to(&model) {
                    self.parts[place].template = Template::of(slot, &witness.input, c);
                    self.change(place, departure, witness);
                    return true;
                }
            }
        }
        false
    }

    /// Asks each set that has proved scattered about all characters of `observed` at once.
    pub(super) fn learn_scattered_sets(
        &mut self,
        oracle: &mut dyn Oracle,
        observed: &Observed,
    ) -> Result<()> {
        for place in 0..self.parts.len() {
            let Some(template) = self.parts[place].template.clone() else { continue };
            let characters = characters(&observed.input);
            let answers = oracle.observe(characters.iter().map(|&c| template.filled(c)).collect())?;
            let (model, part) = (self.model(), &self.parts[place]);
            let may_change =
                |it: &Observed| it.is_surprise_to(&model) && (it.level.is_none() || it.level == part.level());
            let character = |it: &Observed| self::characters(&it.input).first().copied();
            let mut surprises = Vec::from_iter(answers.into_iter().filter(may_change));
            let Some(trial) = toggled(part, template.slot, surprises.iter().filter_map(character)) else {
                continue;
            };
            surprises.retain(|it| !it.is_surprise_to(&self.model_with(place, &trial)));
            let departure = toggled(part, template.slot, surprises.iter().filter_map(character));
            if let Some((departure, witness)) =
                departure.zip(surprises.iter().rev().max_by_key(|it| it.level))
            {
                self.change(place, departure, witness);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examiner::Case;
    use crate::fit::evidence::Observation;
    use crate::{Profile, Value, Verdict};

    #[test]
    fn a_slot_that_a_departure_has_lost_is_not_toggled() {
        let rule = r#"{"text": {"stage": "before", "condition": {"row": ["E9"]}, "extent": "match", "action": "drop"}}"#;
        let case = Case { input: "é".into(), answer: Value::Null, verdict: Verdict::Right };
        let witness = Observation::of(&Profile::named("whatwg/path").unwrap(), case);
        let part = Part::new(serde_json::from_str(rule).unwrap(), &witness);
        assert!(toggled(&part, Slot::Row(0), ['è']).is_some());
        assert!(toggled(&part, Slot::Elsewhere(0), ['è']).is_none());
    }
}
