//! One field on its way through the stages of a model.
//!
//! Where a rule stands in for the reference, a placeholder of plain letters goes through the reference in place of the
//! match, and the rule's result is put back afterwards. So this works for any reference, even another function.

use std::borrow::Cow;
use std::ops::Range;

use super::action::{Action, has_a_bad_escape, with_hex};
use super::symbol::{self, Piece, Reading};
use super::{Bits, Extent, Reference, Rule, Run, Scope, Stage};
use crate::profile::{Layout, Profile, Role};
use crate::token::Gap;
use crate::value::{Value, wtf8};

/// Neither starts with a hex digit, so neither completes an escape.
const PLACEHOLDER: &[u8] = b"zqjzq";
const LASTING_PLACEHOLDER: &[u8] = b"zqwzq";

/// Which field a text is.
#[derive(Debug, Clone)]
pub struct Field {
    pub scope: Scope,
    /// Where the input has it.
    pub span: Range<usize>,
    pub if_empty: Gap,
    pub is_first: bool,
    pub is_last: bool,
    /// How many pairs or segments the input has.
    pub pairs: usize,
    /// Whether another pair has the name of its own. For a whole input, whether any name is repeated.
    pub is_repeated: bool,
}

/// The text of one field at one stage.
#[derive(Debug, Clone)]
pub struct Site {
    pub stage: Stage,
    pub field: Field,
    pub text: Vec<u8>,
    pub pieces: Vec<Piece>,
}

/// Why a field has no result.
pub enum Stop {
    Error(Value),
    DropPair,
    DropLaterPairs,
    DropValue,
}

impl Stop {
    /// The answer of a function that has one field.
    pub fn answer(self) -> Value {
        if let Self::Error(error) = self { error } else { Value::Null }
    }
}

/// A stretch of text, and what stands in its place.
type Edit = (Range<usize>, Vec<u8>);

impl Field {
    pub fn whole(input: &[u8]) -> Self {
        Self {
            scope: Scope::Everywhere,
            span: 0..input.len(),
            if_empty: Gap::EmptyInput,
            is_first: true,
            is_last: true,
            pairs: 1,
            is_repeated: false,
        }
    }

    pub fn is_in(&self, scope: Scope) -> bool {
        match scope {
            Scope::Everywhere => true,
            Scope::FirstPair => self.is_first,
            Scope::LastPair => self.is_last,
            Scope::AllButTheLastPair => !self.is_last,
            scope => self.scope.is_in(scope),
        }
    }
}

impl Scope {
    /// Whether a field with this scope of its own is one that `wider` names.
    pub fn is_in(self, wider: Self) -> bool {
        self == wider || matches!(self, Self::Within(own) if wider == Self::Within(own.broadly()))
    }
}

/// The pieces of the text that was read last. Most stages leave a text as it is.
#[derive(Default)]
pub struct LastRead {
    text: Vec<u8>,
    how: Option<(Reading, Gap)>,
    pieces: Vec<Piece>,
}

impl LastRead {
    fn pieces(&mut self, text: &[u8], reading: Reading, if_empty: Gap) -> &[Piece] {
        if self.how != Some((reading, if_empty)) || self.text != text {
            text.clone_into(&mut self.text);
            (self.how, self.pieces) = (Some((reading, if_empty)), symbol::pieces(text, reading, if_empty));
        }
        &self.pieces
    }
}

impl Reference {
    /// How `stage` reads its text.
    pub fn reading(&self, stage: Stage) -> Reading {
        match stage {
            Stage::Utf8 => Reading::Bytes,
            _ if self.profile.role() == Role::Rewrites => Reading::EscapedCharacters,
            Stage::After | Stage::Output if self.encodes() => Reading::EscapedCharacters,
            Stage::Input | Stage::Before | Stage::Convert if self.profile.syntax().escapes => {
                // On the wire nearly any answer to half a character is allowed, so only whole ones tell anything.
                if self.profile.hop().is_some() { Reading::EscapedCharacters } else { Reading::Escapes }
            }
            _ => Reading::Text,
        }
    }
}

impl<'a> Run<'a> {
    fn rules<'f>(
        &self,
        stage: Stage,
        field: &'f Field,
    ) -> impl Iterator<Item = (usize, &'a Rule)> + use<'a, 'f> {
        let rules =
            self.model.departures.iter().enumerate().filter_map(|(index, it)| Some((index, it.rule()?)));
        rules.filter(move |(_, rule)| rule.stage == stage && field.is_in(rule.scope))
    }

    /// What the reference makes of one field.
    fn by_reference(&self, text: &[u8]) -> Value {
        let reference = self.model.reference;
        self.inner.map_or_else(|| reference.convert(text), |inner| inner.answer(text, reference.strings))
    }

    fn record(&mut self, stage: Stage, text: &[u8], field: &Field) {
        if let Some(sites) = &mut self.sites {
            let pieces = symbol::pieces(text, self.model.reference.reading(stage), field.if_empty);
            sites.push(Site { stage, field: field.clone(), text: text.into(), pieces });
        }
    }

    /// What the rule at `index` does to `text`.
    fn edits(
        &mut self,
        (index, rule): (usize, &Rule),
        text: &[u8],
        field: &Field,
        unconverted: &[u8],
    ) -> Result<Vec<Edit>, Stop> {
        let (mut spans, condition) = (Vec::new(), &rule.condition);
        if text.len() < condition.min_length
            || field.pairs < condition.min_pairs
            || condition.repeated_name && !field.is_repeated
        {
            return Ok(Vec::new());
        } else if condition.row.is_empty() {
            spans.push(0..text.len());
        } else {
            let reading = self.model.reference.reading(rule.stage);
            let pieces = self.last_read.pieces(text, reading, field.if_empty);
            for stretch in rule.condition.matches(pieces) {
                let (first, last) = (pieces[stretch.start], pieces[stretch.end - 1]);
                let span = match rule.extent {
                    Extent::Claimed => first.start..last.claimed_end(text),
                    Extent::TwoMoreBytes => first.start..text.len().min(last.start + 3),
                    Extent::OneMoreByte => first.start..text.len().min(last.end + 1),
                    Extent::Field => 0..text.len(),
                    Extent::Rest => first.start..text.len(),
                    Extent::Head => 0..last.end,
                    _ => first.start..last.end,
                };
                if spans.last().is_none_or(|previous: &Range<usize>| previous.end <= span.start) {
                    spans.push(span);
                }
            }
        }
        // These cost most, so they are tested last.
        let is_idle = |action: &Action| action.apply(text, unconverted).is_ok_and(|same| same == text);
        if spans.is_empty()
            || condition.changed_by.as_ref().is_some_and(is_idle)
            || condition.bad_escape && !has_a_bad_escape(unconverted)
        {
            return Ok(Vec::new());
        } else if rule.action == Action::Unexplained {
            self.unexplained |= 1 << index;
            return Ok(Vec::new());
        }
        let mut edits = Vec::with_capacity(spans.len());
        for span in spans {
            let before = self.applied;
            self.applied |= 1 << index;
            let written = match (rule.extent, &rule.action) {
                (Extent::Pair, _) => return Err(Stop::DropPair),
                (Extent::LaterPairs, _) => return Err(Stop::DropLaterPairs),
                (Extent::Value, _) => return Err(Stop::DropValue),
                (_, Action::ConvertAgain)
                    if rule.stage == Stage::After
                        && (self.model.reference.layout == Layout::OneField
                            || !self.model.reference.is_a_function()) =>
                {
                    let sites = self.sites.take();
                    let again = self.convert(&text[span.clone()], field);
                    self.sites = sites;
                    again?.data().unwrap_or_default().into()
                }
                (_, action) => action.apply(&text[span.clone()], unconverted).map_err(Stop::Error)?,
            };
            let stands_in = matches!(rule.stage, Stage::Convert | Stage::Utf8) || rule.action == Action::Keep;
            let is_idle = condition.row.is_empty()
                && rule.stage == Stage::Convert
                && self.by_reference(text).data() == Some(&written);
            if stands_in && !is_idle || !stands_in && written != text[span.clone()] {
                edits.push((span, written));
            } else {
                self.applied = before;
            }
        }
        Ok(edits)
    }

    /// `text` after each rule of a stage that only rewrites.
    pub(super) fn rewrite<'t>(
        &mut self,
        stage: Stage,
        mut text: Cow<'t, [u8]>,
        field: &Field,
        unconverted: &[u8],
    ) -> Result<Cow<'t, [u8]>, Stop> {
        self.record(stage, &text, field);
        let mut has_changed = false;
        // What is unexplained is said of the text as it comes.
        let of_kind = |rules: &Self, is_unexplained| {
            rules
                .rules(stage, field)
                .filter(move |(_, rule)| (rule.action == Action::Unexplained) == is_unexplained)
        };
        for rule in of_kind(self, true).chain(of_kind(self, false)) {
            let edits = self.edits(rule, &text, field, unconverted)?;
            if !edits.is_empty() {
                (text, has_changed) = (edited(&text, &edits, |written| written).into(), true);
            }
        }
        if has_changed {
            self.record(stage, &text, field);
        }
        Ok(text)
    }

    /// Where the rules of `stage` stand in for the reference. Of two that overlap, the earlier rule holds.
    fn stand_ins(
        &mut self,
        stage: Stage,
        text: &[u8],
        field: &Field,
        unconverted: &[u8],
    ) -> Result<Vec<Edit>, Stop> {
        self.record(stage, text, field);
        let mut all = Vec::<Edit>::new();
        for rule in self.rules(stage, field) {
            let is_all_taken = matches!(&all[..], [(span, _)] if span.len() == text.len());
            if (!is_all_taken || rule.1.action == Action::Unexplained)
                && rule.1.action != Action::LowerCaseHex
            {
                let edits = self.edits(rule, text, field, unconverted)?;
                add_where_free(&mut all, edits);
            }
        }
        Ok(all)
    }

    /// The stages from [`Stage::Convert`] to [`Stage::Utf8`].
    pub(super) fn convert(&mut self, text: &[u8], field: &Field) -> Result<Value, Stop> {
        let has_utf8_stage =
            self.inner.map_or(self.model.reference.has_utf8_stage(), Profile::decodes_to_text);
        let edits = self.stand_ins(Stage::Convert, text, field, text)?;
        let lowers = self.rules(Stage::Convert, field).find(|(_, rule)| rule.action == Action::LowerCaseHex);
        if let Some((index, _)) = lowers {
            return self.encode_in_lower_case(index, text, edits);
        }
        let looks_at_bytes =
            !edits.is_empty() || self.sites.is_some() || self.rules(Stage::Utf8, field).next().is_some();
        let is_whole = matches!(&edits[..], [(span, written)] if span.len() == text.len() && written == text);
        let answer = match has_utf8_stage && looks_at_bytes && !is_whole {
            true => self.decode(text, edits, field)?,
            false if edits.is_empty() => self.by_reference(text),
            false => {
                let mut answer = self.by_reference(&edited(text, &edits, |_| PLACEHOLDER));
                let placeholder = self.model.reference.written(PLACEHOLDER);
                fill_in(&mut answer, &placeholder, &mut edits.iter().map(|(_, written)| &written[..]));
                answer
            }
        };
        if answer.error_class().is_some() { Err(self.rejection(answer)) } else { Ok(answer) }
    }

    /// Encodes `text` with these `edits`. By the rule at `index`, new escapes are in lower case, and old ones stay.
    fn encode_in_lower_case(
        &mut self,
        index: usize,
        text: &[u8],
        mut edits: Vec<Edit>,
    ) -> Result<Value, Stop> {
        if text.contains(&b'%') && self.by_reference(b"%41").data() == Some(b"%41") {
            let starts = (0..text.len()).filter(|&at| pct_codec::escape_at(text, at).is_some());
            add_where_free(&mut edits, starts.map(|at| (at..at + 1, b"%".into())).collect());
        }
        let mut answer = self.by_reference(&edited(text, &edits, |_| PLACEHOLDER));
        let mut lower = |new: &mut Vec<u8>| {
            let lowered = with_hex(new, <[u8]>::make_ascii_lowercase);
            let old = std::mem::replace(new, lowered);
            self.applied |= Bits::from(*new != old) << index;
        };
        if let Value::Text(data) = &mut answer {
            lower(data);
        }
        edits
            .iter_mut()
            .filter(|(span, written)| *written != text[span.clone()])
            .for_each(|(_, written)| lower(written));
        fill_in(&mut answer, PLACEHOLDER, &mut edits.iter().map(|(_, written)| &written[..]));
        if answer.error_class().is_some() { Err(self.rejection(answer)) } else { Ok(answer) }
    }

    /// Unescapes `text` with these `edits`, and reads the bytes as UTF-8.
    fn decode(&mut self, text: &[u8], mut edits: Vec<Edit>, field: &Field) -> Result<Value, Stop> {
        let Reference { field: profile, strings, .. } = self.model.reference;
        let is_plain = edits.is_empty();
        add_where_free(&mut edits, profile.not_read_as_utf8(text, *strings));
        // A lone surrogate is text already, and would not come through UTF-8.
        let lasts = |written: &[u8]| wtf8::has_surrogate(written) && *strings != crate::value::Strings::Bytes;
        let marked =
            edited(text, &edits, |written| if lasts(written) { LASTING_PLACEHOLDER } else { PLACEHOLDER });
        let written =
            |lasting| edits.iter().map(|(_, written)| &written[..]).filter(move |it| lasts(it) == lasting);
        let mut bytes = profile.unescape(&marked);
        fill_in(&mut bytes, PLACEHOLDER, &mut written(false));
        let Some(bytes) = bytes.data() else { return Ok(bytes) };
        let read = self.stand_ins(Stage::Utf8, bytes, field, text)?;
        if is_plain && read.is_empty() {
            return Ok(profile.answer(text, *strings));
        }
        let mut answer = profile.read_utf8(&edited(bytes, &read, |_| PLACEHOLDER));
        fill_in(&mut answer, PLACEHOLDER, &mut read.iter().map(|(_, written)| &written[..]));
        fill_in(&mut answer, LASTING_PLACEHOLDER, &mut written(true));
        Ok(answer)
    }

    pub(super) fn convert_field(&mut self, text: &[u8], field: &Field) -> Result<Value, Stop> {
        let before = self.rewrite(Stage::Before, text.into(), field, text)?;
        Ok(match self.convert(&before, field)? {
            Value::Text(data) | Value::Bytes(data) => {
                Value::Text(self.rewrite(Stage::After, data.into(), field, &before)?.into_owned())
            }
            other => other,
        })
    }

    pub(super) fn convert_text(&mut self, text: &[u8], field: &Field) -> Result<Vec<u8>, Stop> {
        let reference = self.model.reference;
        if reference.is_a_function() {
            let stage = if reference.encodes() { Stage::Before } else { Stage::After };
            return self.rewrite(stage, text.into(), field, text).map(Cow::into_owned);
        }
        Ok(if let Value::Text(data) = self.convert_field(text, field)? { data } else { Vec::new() })
    }
}

/// Adds those of `more` that overlap none of `edits`. Both are in order, and the result is.
fn add_where_free(edits: &mut Vec<Edit>, mut more: Vec<Edit>) {
    more.retain(|(span, _)| {
        let next = edits.partition_point(|(taken, _)| taken.end <= span.start && taken.start < span.start);
        edits.get(next).is_none_or(|(taken, _)| taken.start >= span.end && taken.start > span.start)
    });
    edits.append(&mut more);
    edits.sort_by_key(|(span, _)| span.start);
}

/// `text` with what `shown` makes of each edit in its place.
fn edited<'e>(text: &[u8], edits: &'e [Edit], shown: impl Fn(&'e [u8]) -> &'e [u8]) -> Vec<u8> {
    let (mut out, mut done) = (Vec::with_capacity(text.len() + 8), 0);
    for (span, written) in edits {
        out.extend_from_slice(&text[done..span.start]);
        out.extend_from_slice(shown(written));
        done = span.end;
    }
    out.extend_from_slice(&text[done..]);
    out
}

/// Puts each of `texts` in turn in place of a `placeholder` in `answer`.
fn fill_in(answer: &mut Value, placeholder: &[u8], texts: &mut dyn Iterator<Item = &[u8]>) {
    match answer {
        Value::Text(data) | Value::Bytes(data) => {
            let (mut out, mut rest) = (Vec::new(), &data[..]);
            while let Some(at) = rest.windows(placeholder.len()).position(|window| window == placeholder) {
                out.extend_from_slice(&rest[..at]);
                out.extend_from_slice(texts.next().unwrap_or(placeholder));
                rest = &rest[at + placeholder.len()..];
            }
            if rest.len() < data.len() {
                out.extend_from_slice(rest);
                *data = out;
            }
        }
        Value::List(items) | Value::Map(items) => {
            items.iter_mut().for_each(|item| fill_in(item, placeholder, texts))
        }
        _ => {}
    }
}
