//! Counting a log's warnings by id and by place, in bounded memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pctcheck::files::Version;
use schemars::JsonSchema;
use serde::Serialize;

use super::split::Kind;
use super::{Explanation, Remark};
use crate::visible;

/// How many places are kept for each id.
const MOST_PLACES: usize = 1000;
/// The longest name of a place, and the longest example, in bytes.
const LONGEST_NAME: usize = 100;
const LONGEST_EXAMPLE: usize = 200;

/// What pctcheck explain --lines prints
#[derive(Default, Serialize, JsonSchema)]
pub struct Summary {
    version: Version,
    /// The lines that are not empty.
    pub lines: usize,
    /// Those with a warning.
    pub warned: usize,
    /// Those with no request target or URL, or past the limit.
    pub unread: usize,
    /// The number of the first of those, from 1.
    pub first_unread: Option<usize>,
    /// The most frequent first.
    pub warnings: Vec<Warning>,
}

#[derive(Serialize, JsonSchema)]
pub struct Warning {
    /// The pitfall's permanent name.
    pub id: &'static str,
    /// How many lines have it.
    pub count: usize,
    /// The most frequent first.
    pub places: Vec<Place>,
    /// How often it was seen in places past the first thousand.
    pub elsewhere: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Place {
    /// `parameter`, `path`, or another part of a URL.
    kind: &'static str,
    /// The parameter's name, or the path up to the segment with `*` for what varies.
    name: String,
    /// How many lines have the warning here.
    pub count: usize,
    /// The number of the first, from 1.
    pub line: usize,
    /// Its request target, or the stretch of it around the place.
    pub example: String,
    /// For people; its wording may change.
    pub message: String,
}

impl Place {
    pub fn words(&self) -> String {
        format!("{} {}", self.kind, self.name).trim_end().into()
    }
}

#[derive(Default)]
pub struct Tally {
    summary: Summary,
    by_id: BTreeMap<&'static str, OfId>,
}

#[derive(Default)]
struct OfId {
    lines: Lines,
    places: BTreeMap<(&'static str, String), (Lines, Place)>,
    elsewhere: Lines,
}

/// Counts each line once.
#[derive(Default)]
struct Lines {
    count: usize,
    last: usize,
}

impl Lines {
    fn add(&mut self, line: usize) {
        self.count += usize::from(std::mem::replace(&mut self.last, line) != line);
    }
}

impl Tally {
    /// Counts a line, which has no explanation if it could not be read.
    pub fn add(&mut self, line: usize, explanation: Option<&Explanation>) {
        self.summary.lines += 1;
        let Some(explanation) = explanation else {
            self.summary.unread += 1;
            self.summary.first_unread.get_or_insert(line);
            return;
        };
        let mut warnings = explanation.warnings().peekable();
        self.summary.warned += usize::from(warnings.peek().is_some());
        for warning in warnings {
            let of_id = self.by_id.entry(warning.id).or_default();
            of_id.lines.add(line);
            let key = place(explanation, &warning);
            if of_id.places.len() == MOST_PLACES && !of_id.places.contains_key(&key) {
                of_id.elsewhere.add(line);
                continue;
            }
            let (lines, _) = of_id.places.entry(key).or_insert_with_key(|(kind, name)| {
                let example = example(explanation, warning.component);
                let place =
                    Place { kind, name: name.clone(), count: 0, line, example, message: warning.message };
                (Lines::default(), place)
            });
            lines.add(line);
        }
    }

    pub fn summary(mut self) -> Summary {
        for (id, OfId { lines, places, elsewhere }) in self.by_id {
            let mut places = Vec::from_iter(
                places.into_values().map(|(lines, place)| Place { count: lines.count, ..place }),
            );
            places.sort_by_key(|place| (Reverse(place.count), place.line));
            self.summary.warnings.push(Warning {
                id,
                count: lines.count,
                places,
                elsewhere: elsewhere.count,
            });
        }
        self.summary.warnings.sort_by_key(|warning| Reverse(warning.count));
        self.summary
    }
}

fn place(explanation: &Explanation, warning: &Remark) -> (&'static str, String) {
    // These are said of the stray piece, and the place to mend is the value that it was cut from.
    let is_stray = matches!(explanation.parts[warning.component].kind, Kind::QueryName | Kind::Fragment)
        && warning.id.starts_with("cut-by-");
    let index = warning.component.saturating_sub(is_stray.into());
    let parts = &explanation.parts[..=index];
    let name = |text: &[u8]| visible::text(visible::start(text, LONGEST_NAME));
    match parts[index].kind {
        Kind::QueryName => ("parameter", name(&parts[index].bytes)),
        Kind::QueryValue => ("parameter", name(&parts[index - 1].bytes)),
        Kind::PathSegment => {
            let folders = parts[..index].iter().filter(|part| part.kind == Kind::PathSegment);
            let folders = folders.take(3).map(|part| if is_word(part.raw) { part.raw } else { b"*" });
            let path = Vec::from_iter([&b""[..]].into_iter().chain(folders).chain([&b"*"[..]]));
            ("path", name(&path.join(&b'/')))
        }
        other => (other.words(), String::new()),
    }
}

/// Whether a segment is more likely a route's, as `users` or `v2`, than a value.
fn is_word(segment: &[u8]) -> bool {
    let digits = segment.iter().filter(|byte| byte.is_ascii_digit()).count();
    segment.first().is_some_and(|first| !first.is_ascii_digit())
        && digits <= 1
        && segment.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
}

fn example(explanation: &Explanation, component: usize) -> String {
    let (input, at) = (explanation.input, explanation.parts[component].offset);
    let start = if input.len() <= LONGEST_EXAMPLE { 0 } else { at.saturating_sub(LONGEST_EXAMPLE / 4) };
    let stretch = visible::start(&input[start..], LONGEST_EXAMPLE);
    let cut = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", cut(start > 0), visible::text(stretch), cut(start + stretch.len() < input.len()))
}
