//! A model of a function: the reference, with a list of departures from it that are executed in order.

pub mod action;
pub mod classes;
pub mod condition;
mod departure;
mod field;
pub mod list;
pub mod nouns;
mod reference;
pub mod symbol;
mod verbs;
pub mod words;

use std::collections::HashMap;
use std::ops::Range;

pub use self::departure::{Departure, Extent, Rule, Scope, Stage};
pub use self::field::Site;
use self::field::{Field, LastRead, Stop};
use self::list::{ListChange, Pair};
pub use self::reference::Reference;
use crate::profile::{DECLARED_REJECTION, Layout, Opened, Profile};
use crate::token::{Class, Gap};
use crate::value::{Value, pairs};

/// The most departures in one model.
pub const MAX_DEPARTURES: usize = Bits::BITS as usize;

/// A bit for each departure, by its place in the model.
pub type Bits = u128;

/// A reference and departures, borrowed so that trying another departure copies nothing.
#[derive(Clone)]
pub struct Model<'a> {
    pub reference: &'a Reference,
    pub departures: Vec<&'a Departure>,
}

/// What a model says of one input.
pub struct Prediction {
    pub answer: Value,
    /// The departures that made that answer.
    pub applied: Bits,
    /// The [unexplained](action::Action::Unexplained) ones that apply, which say that the answer is another.
    pub unexplained: Bits,
}

/// One input on its way through a model.
struct Run<'a> {
    model: &'a Model<'a>,
    /// What applies to the text of an input with an envelope.
    inner: Option<&'a Profile>,
    applied: Bits,
    unexplained: Bits,
    /// The text at each stage, if that is wanted.
    sites: Option<Vec<Site>>,
    last_read: LastRead,
}

impl<'a> Model<'a> {
    pub fn predict(&self, input: &[u8]) -> Prediction {
        self.run(input, None).0
    }

    fn run(&self, input: &[u8], sites: Option<Vec<Site>>) -> (Prediction, Option<Vec<Site>>) {
        let profile = &self.reference.profile;
        let opened = profile.open(input).filter(|_| !self.reference.is_a_function());
        let inner = opened.as_ref().map(|opened| &opened.profile);
        let mut run =
            Run { model: self, inner, applied: 0, unexplained: 0, sites, last_read: LastRead::default() };
        let mut answer = match &opened {
            Some(opened) => opened.wrap(run.answer_within(opened)),
            None => run.answer(input),
        };
        if profile.promises_to_reject(input)
            && !self.reference.is_a_function()
            && answer.error_class().is_none()
        {
            answer = Value::Error(DECLARED_REJECTION.into());
        }
        (Prediction { answer, applied: run.applied, unexplained: run.unexplained }, run.sites)
    }

    /// The departures that make `answer` of `prediction`, if they do.
    pub fn makers_of(&self, prediction: &Prediction, answer: &Value) -> Option<Bits> {
        if self.reference.agrees(&prediction.answer, answer) {
            return Some(prediction.applied);
        }
        let place =
            self.departures.iter().position(|it| matches!(it, Departure::List(ListChange::AnyOrder)))?;
        (in_one_order(&prediction.answer)? == in_one_order(answer)?)
            .then_some(prediction.applied | 1 << place)
    }

    /// The text that each stage of each field has.
    pub fn sites(&self, input: &[u8]) -> Vec<Site> {
        self.run(input, Some(Vec::new())).1.unwrap_or_default()
    }

    /// The same with one more departure, as the first or as the last.
    pub fn with<'b>(&self, departure: &'b Departure, is_first: bool) -> Model<'b>
    where
        'a: 'b,
    {
        let mut departures = self.departures.clone();
        departures.insert(if is_first { 0 } else { departures.len() }, departure);
        Model { reference: self.reference, departures }
    }

    pub fn without(&self, index: usize) -> Self {
        let mut model = self.clone();
        model.departures.remove(index);
        model
    }
}

impl Run<'_> {
    fn answer(&mut self, input: &[u8]) -> Value {
        let whole = self.whole(input);
        let answer = match self.model.reference.layout {
            Layout::OneField => self.convert_field(input, &whole),
            Layout::Parser if self.model.reference.is_a_function() => self.parse_whole(input, &whole),
            Layout::Serializer => self.serialize(input, &whole),
            layout => self
                .rewrite(Stage::Input, input.into(), &whole, input)
                .and_then(|text| self.parse(&text, layout)),
        };
        answer.unwrap_or_else(Stop::answer)
    }

    fn answer_within(&mut self, opened: &Opened<'_>) -> Value {
        let (scope, span) = (Scope::Within(opened.setting), opened.span.clone());
        self.convert_field(opened.text(), &Field { scope, span, ..Field::whole(b"") })
            .unwrap_or_else(Stop::answer)
    }

    fn whole(&self, input: &[u8]) -> Field {
        let syntax = self.model.reference.profile.syntax();
        let asks = |it: &&Departure| it.rule().is_some_and(|rule| rule.condition.is_about_the_list());
        // Few models look at the list from here, and reading it takes time.
        if syntax.separators.is_none() || self.sites.is_none() && !self.model.departures.iter().any(asks) {
            return Field::whole(input);
        }
        let is_repeated = syntax.tokens(input).iter().any(|it| it.class == Class::Gap(Gap::RepeatedName));
        Field { pairs: syntax.pair_count(input), is_repeated, ..Field::whole(input) }
    }

    /// The first function of a comparison parses the input whole. Only its pairs can be told apart.
    fn parse_whole(&mut self, input: &[u8], whole: &Field) -> Result<Value, Stop> {
        let (text, before) = (self.rewrite(Stage::Input, input.into(), whole, input)?, self.applied);
        let answer = self.convert(&text, whole)?;
        let Some(given) = answer.as_pairs() else { return Ok(answer) };
        let starts = split(input, b'&').into_iter().map(|span| span.start).chain(std::iter::repeat(0));
        let raw =
            given.into_iter().map(|(name, value)| (name.into(), Some(value.into()))).zip(starts).collect();
        let mut pairs = self.convert_pairs(raw, false)?;
        self.change_list(&mut pairs);
        Ok(
            match (
                Value::pairs(pairs.into_iter().map(|(name, value)| (name, value.unwrap_or_default()))),
                &answer,
            ) {
                _ if self.applied == before => answer,
                (Value::List(pairs), Value::Map(_)) => Value::Map(pairs),
                (list, _) => list,
            },
        )
    }

    /// The error of the reference, in the class that the function has for it.
    fn rejection(&mut self, error: Value) -> Stop {
        for (index, departure) in self.model.departures.iter().enumerate() {
            let own = match (departure, &error) {
                (Departure::ErrorClass(class), Value::Error(_)) => Value::Error(class.clone()),
                (Departure::FaultClass(class), Value::Error(_)) => Value::Fault(class.clone()),
                _ => continue,
            };
            self.applied |= 1 << index;
            return Stop::Error(own);
        }
        Stop::Error(error)
    }

    /// The first list change that `pick` takes. It counts as applied.
    fn list_change<T>(&mut self, pick: impl Fn(&ListChange) -> Option<T>) -> Option<T> {
        self.model.departures.iter().enumerate().find_map(|(index, departure)| {
            let Departure::List(change) = departure else { return None };
            pick(change).inspect(|_| self.applied |= 1 << index)
        })
    }

    fn has(&mut self, wanted: &ListChange) -> bool {
        self.list_change(|change| (change == wanted).then_some(())).is_some()
    }

    fn change_list(&mut self, pairs: &mut Vec<Pair>) {
        for (index, departure) in self.model.departures.iter().enumerate() {
            if let Departure::List(change) = departure
                && pairs.len() > 1
            {
                let before = pairs.clone();
                change.apply(pairs);
                self.applied |= Bits::from(*pairs != before) << index;
            }
        }
    }

    fn parse(&mut self, input: &[u8], layout: Layout) -> Result<Value, Stop> {
        let mut spans = split(input, if layout == Layout::Path { b'/' } else { b'&' });
        if layout == Layout::Path && spans[0].is_empty() && !self.has(&ListChange::SplitAtLeadingSlash) {
            spans.remove(0);
        }
        let mut raw = Vec::with_capacity(spans.len());
        for span in spans {
            let mut equals = span.clone().filter(|&at| input[at] == b'=' && layout != Layout::Path);
            let first = equals.next();
            let at = equals.next_back().filter(|_| self.has(&ListChange::SplitAtLastEquals)).or(first);
            let name = span.start..at.unwrap_or(span.end);
            raw.push(((input[name.clone()].into(), at.map(|at| input[at + 1..span.end].into())), name.start));
        }
        let mut pairs = self.convert_pairs(raw, input.is_empty())?;
        self.change_list(&mut pairs);
        Ok(match layout {
            Layout::Path => Value::List(pairs.into_iter().map(|(segment, _)| Value::Text(segment)).collect()),
            _ => Value::pairs(pairs.into_iter().map(|(name, value)| (name, value.unwrap_or_default()))),
        })
    }

    fn serialize(&mut self, input: &[u8], whole: &Field) -> Result<Value, Stop> {
        let mut given: Vec<Pair> =
            pairs::split(input).map(|(name, value)| (name.into(), Some(value.into()))).collect();
        self.change_list(&mut given);
        let starts =
            split(input, pairs::AND).into_iter().filter(|span| !span.is_empty()).map(|span| span.start);
        let mut raw: Vec<_> = given.into_iter().zip(starts).collect();
        if raw.is_empty() {
            raw.push(((Vec::new(), None), 0));
        }
        if self.model.reference.is_a_function() {
            let given = self
                .convert_pairs(raw, true)?
                .into_iter()
                .map(|(name, value)| (name, value.unwrap_or_default()));
            let given = Vec::from_iter(given);
            let answer =
                self.convert(&pairs::join(given.iter().map(|(name, value)| (&name[..], &value[..]))), whole)?;
            let Some(output) = answer.data() else { return Ok(answer) };
            return self
                .rewrite(Stage::Output, output.into(), whole, input)
                .map(|text| Value::Text(text.into_owned()));
        }
        let written =
            |(name, value): Pair| [Some(name), value].into_iter().flatten().collect::<Vec<_>>().join(&b'=');
        let mut encoded = self.convert_pairs(raw, true)?;
        if self.model.reference.profile.sorts_pairs() {
            self.sort(&mut encoded);
        }
        let pieces: Vec<_> = encoded.into_iter().map(written).collect();
        let joint = |change: &ListChange| {
            if let ListChange::JoinWith(joint) = change { Some(joint.clone()) } else { None }
        };
        let joint = (pieces.len() > 1).then(|| self.list_change(joint)).flatten();
        let output = pieces.join(joint.as_deref().unwrap_or(b"&"));
        self.rewrite(Stage::Output, output.into(), whole, input).map(|text| Value::Text(text.into_owned()))
    }

    /// Puts encoded pairs in their canonical order, or in the one that a departure has in its place.
    fn sort(&mut self, pairs: &mut Vec<Pair>) {
        let own = self.model.departures.iter().enumerate().find_map(|(index, departure)| match departure {
            Departure::List(change) if change.only_reorders() && *change != ListChange::AnyOrder => {
                Some((index, change))
            }
            _ => None,
        });
        let Some((index, change)) = own else { return pairs.sort() };
        change.sort_encoded(pairs);
        self.applied = self.applied & !(1 << index) | Bits::from(!pairs.is_sorted()) << index;
    }

    /// Converts the fields of each pair, which comes with its place in the input.
    fn convert_pairs(&mut self, raw: Vec<(Pair, usize)>, is_empty_input: bool) -> Result<Vec<Pair>, Stop> {
        let (count, mut pairs) = (raw.len(), Vec::with_capacity(raw.len()));
        let mut occurrences = HashMap::<Vec<u8>, usize>::new();
        for ((name, _), _) in raw.iter().filter(|_| count > 1) {
            *occurrences.entry(name.clone()).or_default() += 1;
        }
        for (index, ((name, value), start)) in raw.into_iter().enumerate() {
            let is_repeated = occurrences.get(&name).is_some_and(|&times| times > 1);
            let field = |scope, span, if_empty| Field {
                scope,
                span,
                if_empty,
                is_first: index == 0,
                is_last: index + 1 == count,
                pairs: count,
                is_repeated,
            };
            let name_span = start..start + name.len();
            let converted = match (self.model.reference.layout, &value) {
                (Layout::Path, _) => self
                    .convert_text(&name, &field(Scope::Everywhere, name_span, Gap::EmptyValue))
                    .map(|it| Some((it, None))),
                (_, None) if name.is_empty() => {
                    let gap = if is_empty_input { Gap::EmptyInput } else { Gap::EmptyPair };
                    // The reference skips an empty piece, so only a departure can make a pair of it.
                    let before = std::mem::take(&mut self.applied);
                    let kept = self.rewrite(
                        Stage::Before,
                        name.into(),
                        &field(Scope::Everywhere, name_span, gap),
                        b"",
                    );
                    let is_kept = std::mem::replace(&mut self.applied, before);
                    self.applied |= is_kept;
                    kept.map(|name| (is_kept != 0).then(|| (name.into_owned(), None)))
                }
                _ => {
                    let gap = if value.is_some() { Gap::EmptyValue } else { Gap::BareName };
                    let start = name_span.end + usize::from(value.is_some());
                    let value = value.unwrap_or_default();
                    let value_field = field(Scope::Values, start..start + value.len(), gap);
                    self.convert_text(&name, &field(Scope::Names, name_span, Gap::EmptyName)).and_then(
                        |name| match self.convert_text(&value, &value_field) {
                            Err(Stop::DropValue) => Ok(Some((name, None))),
                            value => Ok(Some((name, Some(value?)))),
                        },
                    )
                }
            };
            match converted {
                Ok(pair) => pairs.extend(pair),
                Err(Stop::DropPair | Stop::DropValue) => {}
                Err(Stop::DropLaterPairs) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(pairs)
    }
}

/// The pairs of a parser's or a serializer's answer, sorted.
fn in_one_order(answer: &Value) -> Option<Vec<(&[u8], &[u8])>> {
    let pieces = || Some(answer.data()?.split(|&byte| byte == b'&').map(|piece| (piece, &[][..])).collect());
    let mut pairs = answer.as_pairs().or_else(pieces)?;
    pairs.sort_unstable();
    Some(pairs)
}

fn split(input: &[u8], separator: u8) -> Vec<Range<usize>> {
    let mut start = 0;
    let span = |piece: &[u8]| {
        start += piece.len() + 1;
        start - 1 - piece.len()..start - 1
    };
    input.split(|&byte| byte == separator).map(span).collect()
}
