//! Finding out which other symbols a departure applies to, by putting each in the place of the witness's own.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::candidates::Candidate;
use super::evidence::{Observation, Observed};
use super::search::Fitting;
use super::sets::{Effect, Tried};
use crate::Result;
use crate::alphabet::{SPECIAL_CHARS, escaped};
use crate::model::classes::{self, NON_ASCII};
use crate::model::condition::Side;
use crate::model::symbol::{self, EDGE, ESCAPED, GAP, Reading, Symbol, Symbols};
use crate::model::{Departure, Rule, Stage};
use crate::profile::Role;
use crate::value::{Value, wtf8};

/// A row of more pieces is a word, and no other stands in for a letter of it.
const LONGEST_ROW: usize = 3;
/// With more single characters than this in a set, the sweeps are left to show the others.
const MOST_STRETCHES: usize = 24;

/// A set in a condition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Row(usize),
    Before,
    After,
    Elsewhere(usize),
}

impl Slot {
    /// Those of `rule` that ask for something in particular.
    pub fn all_of(rule: &Rule) -> Vec<Self> {
        let condition = &rule.condition;
        let is_particular = |set: &Symbols| set.len() < EDGE as usize - 0x1000 && *set != Symbols::one(EDGE);
        let mut all: Vec<_> =
            (0..condition.row.len()).filter(|_| condition.row.len() <= LONGEST_ROW).map(Self::Row).collect();
        all.extend(is_particular(&condition.before).then_some(Self::Before));
        all.extend(is_particular(&condition.after).then_some(Self::After));
        all.extend((0..condition.elsewhere.len()).map(Self::Elsewhere));
        all
    }

    pub fn of(self, rule: &mut Rule) -> &mut Symbols {
        match self {
            Self::Row(at) => &mut rule.condition.row[at],
            Self::Before => &mut rule.condition.before,
            Self::After => &mut rule.condition.after,
            Self::Elsewhere(at) => &mut rule.condition.elsewhere[at].symbols,
        }
    }
}

/// The witness with another symbol at one place.
#[derive(Clone)]
pub struct Substitution {
    symbol: Symbol,
    pub observed: Observed,
    is_predicted: bool,
}

/// The substitutions for each piece of each site, as far as they were asked.
pub type Substitutions = HashMap<(usize, usize), Vec<Substitution>>;

/// One text for each ASCII character and each other kind of symbol, and for a sample of other characters.
static STAND_INS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let spaces = ('\u{1680}'..'\u{2060}').filter(|c| c.is_whitespace());
    let more = ['\u{302}', '\u{201C}', '\u{666}'].into_iter().chain(spaces);
    let chars =
        ('\0'..'\u{80}').chain(SPECIAL_CHARS.iter().copied()).chain(more).map(|c| c.to_string().into_bytes());
    let percent =
        ["%4", "%+1", "%u0041", "%４１", "%4１", "%41", "%20", "%25", "%2f", "%80", "%c3"].map(Vec::from);
    let surrogates = [&b"\xED\xA0\xBD"[..], b"\xED\xA0\x80", b"\xED\xB8\x80", b"\xED\xB2\x80"].map(Vec::from);
    let flaws = [&b"\x80"[..], b"\xC3", b"\xC0\xAF", b"\xF4\x90\x80\x80", b"\xFF"].map(Vec::from);
    chars.chain(percent).chain(surrogates).chain(flaws).collect()
});

fn spelling(escape: Symbol) -> Vec<u8> {
    let mut text = escaped([escape as u8]);
    for (digit, bit) in text[1..].iter_mut().zip([256, 512]) {
        *digit = if escape & bit != 0 { digit.to_ascii_lowercase() } else { *digit };
    }
    text
}

/// The characters around `symbol`, which a slip in arithmetic is likely to hit too.
fn neighbours(symbol: Symbol) -> Vec<Vec<u8>> {
    let steps = [1, 2, 3, 16, 32, 64, 128, 256, 1024].into_iter().flat_map(|step| [step, -step]);
    let codes =
        steps.filter_map(|step| (symbol % ESCAPED).checked_add_signed(step)).filter(|&code| code > 0x7F);
    let text = |code: Symbol| match char::from_u32(code) {
        Some(c) if symbol >= ESCAPED => Some(escaped(c.to_string())),
        Some(c) => Some(c.to_string().into()),
        None => u16::try_from(code).ok().map(|unit| wtf8::from_utf16([unit].into_iter())),
    };
    codes.filter(|_| (0x80..2 * ESCAPED).contains(&symbol)).filter_map(text).collect()
}

/// Keeps those of `texts` that are worth a request each: all in ASCII, and one in five of the others.
fn thin_out(texts: &mut Vec<Vec<u8>>, own: Symbol) {
    let mut others = 0;
    texts.retain(|text| {
        let is_lower_case = text.len() == 3 && text[0] == b'%' && text.iter().any(u8::is_ascii_lowercase);
        pct_codec::decode(text).is_ascii() && (!is_lower_case || classes::LOWER_CASE_ESCAPES.contains(own))
            || {
                others += 1;
                others % 5 == 1
            }
    });
}

/// Whether two answers are equally wrong and, if they are errors, start with the same word.
pub fn is_alike(one: &Observation, other: &Observation) -> bool {
    let opening = |it: &Observation| match &it.answer {
        Value::Error(message) => message
            .split(' ')
            .filter(|word| word.bytes().all(|it| it.is_ascii_alphabetic()))
            .take(1)
            .collect(),
        _ => String::new(),
    };
    one.level == other.level && opening(one) == opening(other)
}

impl Fitting<'_> {
    /// The witness with each of `texts` in place of one piece of one site.
    fn substitute(&mut self, (site, piece): (usize, usize), texts: &[Vec<u8>]) -> Result<Vec<Substitution>> {
        let (site, reference, input) = (&self.sites[site], self.model.reference, &self.witness.input);
        let (piece, reading) = (site.pieces[piece], reference.reading(site.stage));
        let (mut symbols, mut inputs) = (Vec::new(), Vec::new());
        for text in texts {
            let changed = [&site.text[..piece.start], text, &site.text[piece.reach..]].concat();
            // What the input must have for this stage to get that text.
            let field = match (site.stage, reference.profile.role()) {
                (Stage::Utf8 | Stage::After, Role::Decodes) => {
                    pct_codec::encode(&changed, &pct_codec::sets::UNRESERVED).into_owned().into()
                }
                (Stage::After, Role::Encodes) => pct_codec::decode(&changed).into(),
                _ => changed.clone(),
            };
            let (Some(head), Some(tail)) =
                (input.get(..site.field.span.start), input.get(site.field.span.end..))
            else {
                continue;
            };
            symbols.push(symbol::piece_at(&changed, piece.start, reading).symbol);
            inputs.push([head, &field, tail].concat());
        }
        let observed = self.evidence.ask(self.oracle, &inputs)?;
        let substitution = |(symbol, observed): (Symbol, Option<Observed>)| {
            observed.map(|observed| Substitution {
                symbol,
                is_predicted: observed.is_predicted_by(&self.model),
                observed,
            })
        };
        Ok(symbols.into_iter().zip(observed).filter_map(substitution).collect())
    }

    /// The site and the piece that `slot` was read from, if others can be put there.
    fn place_of(&self, candidate: &Candidate, slot: Slot) -> Option<(usize, usize)> {
        let ((index, row), rule) = (candidate.origin.clone()?, candidate.departure.rule()?);
        let pieces = &self.sites[index].pieces;
        let piece = match slot {
            Slot::Row(at) => row.start + at,
            Slot::Before => row.start.checked_sub(1)?,
            Slot::After => row.end,
            Slot::Elsewhere(at) => {
                let other = &rule.condition.elsewhere[at];
                let is_on_its_side = |at: usize| {
                    at < row.start && matches!(other.side, Side::Earlier | Side::Either)
                        || at >= row.end && other.side != Side::Earlier
                };
                (0..pieces.len())
                    .find(|&at| is_on_its_side(at) && other.symbols.contains(pieces[at].symbol))?
            }
        };
        (pieces.get(piece)?.symbol < GAP && rule.stage != Stage::Output).then_some((index, piece))
    }

    fn effects(
        &self,
        candidate: &Candidate,
        slot: Slot,
        substitutions: &[Substitution],
    ) -> Vec<(Symbol, Effect)> {
        let mut trial = candidate.clone();
        let own =
            candidate.departure.rule().map(|rule| slot.of(&mut rule.clone()).clone()).unwrap_or_default();
        let is_the_row =
            slot == Slot::Row(0) && candidate.departure.rule().is_some_and(|it| it.condition.row.len() == 1);
        let effect = |substitution: &Substitution| {
            if let Departure::Text(rule) = &mut trial.departure {
                *slot.of(rule) = own.union(&Symbols::one(substitution.symbol));
            }
            // The witness's other symbols are still there, and may be all that the candidate acts on.
            let needs_no_more = own.len() > 1
                && !own.contains(substitution.symbol)
                && substitution.observed.is_predicted_by(&candidate.added_to(&self.model));
            let effect = match (
                substitution.is_predicted && own.len() == 1 || needs_no_more,
                substitution.observed.is_predicted_by(&trial.added_to(&self.model)),
            ) {
                // What is a choice, a `should` or another error is another finding.
                (false, true) if is_the_row && !is_alike(&self.witness, &substitution.observed) => {
                    Effect::Breaks
                }
                (false, true) => Effect::Mends,
                (true, false) => Effect::Breaks,
                (true, true) => Effect::Nothing,
                (false, false) => Effect::StillMissed,
            };
            (substitution.symbol, effect)
        };
        substitutions.iter().map(effect).collect()
    }

    /// `candidate` with each of its sets as large as the function's answers bear out. With `thorough`, the ends
    /// of each stretch of characters are looked for too. Also says whether most of the row's family stay missed.
    pub(super) fn widen(&mut self, mut candidate: Candidate, thorough: bool) -> Result<(Candidate, bool)> {
        let (narrow, mut is_stopgap) = (candidate.clone(), false);
        let Some(rule) = narrow.departure.rule() else { return Ok((candidate, false)) };
        for slot in Slot::all_of(rule) {
            let Some(place) = self.place_of(&narrow, slot) else { continue };
            let own = self.sites[place.0].pieces[place.1].symbol;
            if !self.substitutions.contains_key(&place) {
                let mut texts = STAND_INS.clone();
                let is_text = self.model.reference.reading(rule.stage) == Reading::Text;
                if classes::ESCAPES.contains(own) || is_text && classes::PERCENT.contains(own) {
                    texts.extend(classes::ESCAPES.ranges().flatten().map(spelling));
                }
                if self.model.reference.reading(rule.stage) == Reading::EscapedCharacters {
                    texts.extend(STAND_INS.iter().filter(|text| !text.is_ascii()).map(escaped));
                }
                texts.extend(neighbours(own));
                if self.model.reference.profile.hop().is_some() {
                    thin_out(&mut texts, own);
                }
                let substitutions = self.substitute(place, &texts)?;
                self.substitutions.insert(place, substitutions);
            }
            let mut effects = self.effects(&narrow, slot, &self.substitutions[&place]);
            effects.push((own, Effect::Mends));
            let tried = Tried { own, effects };
            let is_the_row = slot == Slot::Row(0) && rule.condition.row.len() == 1;
            let mut found =
                if is_the_row { tried.row(rule, self.model.reference.encodes()) } else { tried.context() };
            if thorough {
                found = self.with_whole_stretches(&narrow, slot, place, found)?;
            }
            let family = classes::branch(own);
            let count =
                |wanted| tried.effects.iter().filter(|it| it.1 == wanted && family.contains(it.0)).count();
            let is_specific = rule.action.has_constant() || count(Effect::Mends) <= 2;
            is_stopgap |= matches!(slot, Slot::Row(_))
                && is_specific
                && count(Effect::StillMissed) > count(Effect::Mends);
            let wider = candidate.changed(|rule| *slot.of(rule) = slot.of(rule).union(&found));
            if self.witness.is_predicted_by(&wider.added_to(&self.model)) {
                candidate = wider;
            }
        }
        Ok((candidate, is_stopgap))
    }

    /// `found` with the whole stretch around each single character in it that is not ASCII.
    fn with_whole_stretches(
        &mut self,
        candidate: &Candidate,
        slot: Slot,
        place: (usize, usize),
        mut found: Symbols,
    ) -> Result<Symbols> {
        let characters = NON_ASCII.union(&classes::ESCAPED_CHARACTERS);
        let singles: Vec<_> = found
            .within(&characters)
            .ranges()
            .filter(|it| it.end() - it.start() < 4)
            .map(|it| *it.start())
            .collect();
        if singles.len() > MOST_STRETCHES {
            return Ok(found);
        }
        for single in singles {
            for direction in [-1, 1] {
                let mut belongs = |distance: u32| -> Result<bool> {
                    let symbol = single.checked_add_signed(direction * distance.cast_signed());
                    let c = symbol.and_then(|symbol| char::from_u32(symbol % ESCAPED));
                    let Some(c) = c.filter(|c| !c.is_ascii()).map(String::from) else { return Ok(false) };
                    let substitution =
                        self.substitute(place, &[if single < ESCAPED { c.into() } else { escaped(c) }])?;
                    Ok(matches!(self.effects(candidate, slot, &substitution)[..], [(_, Effect::Mends)]))
                };
                // The distance doubles up to a character that does not belong, and is then halved down to the edge.
                let mut outside = 1;
                while belongs(outside)? {
                    outside *= 2;
                }
                let mut inside = outside / 2;
                while outside - inside > 1 {
                    let middle = (inside + outside) / 2;
                    if belongs(middle)? { inside = middle } else { outside = middle }
                }
                let end = single.saturating_add_signed(direction * inside.cast_signed());
                found = found.union(&Symbols::range(single.min(end)..=single.max(end)).within(&characters));
            }
        }
        Ok(found)
    }
}
