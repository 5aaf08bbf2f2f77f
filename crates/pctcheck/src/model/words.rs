//! A departure in words. They say what it does when it is executed, and no more.

use super::action::Action;
use super::condition::{Condition, Elsewhere, Side};
use super::list::ListChange;
use super::nouns::{self, literal};
use super::symbol::{EDGE, Reading, Symbols};
use super::{Departure, Extent, Reference, Rule, Scope, Stage, classes};
use crate::profile::{Hop, Layout, Role};
use crate::value::Value;
use crate::value::show::{self, count};

/// The most bytes in a headline.
const LONGEST: usize = 120;

/// What a function with these departures does. Those that differ only in their row share a verb.
/// It says as many of them as fit in a headline, and nothing if even the first is too involved for one.
pub fn describe(departures: &[Departure], has_exceptions: bool, reference: &Reference) -> Option<String> {
    let sometimes = |words| format!("sometimes {words}");
    match in_full(departures, reference) {
        Some(words) => Some(if has_exceptions { sometimes(words) } else { words }),
        None => {
            let rule = departures.first()?.rule().filter(|rule| rule.action != Action::Unexplained)?;
            let family = |set: &Symbols| {
                set.ranges()
                    .map(|it| classes::family(*it.start()))
                    .fold(set.clone(), |all, it| all.union(&it))
            };
            let rows = [rule.condition.row.clone(), rule.condition.row.iter().map(family).collect()];
            rows.into_iter().find_map(|row| {
                let condition =
                    Condition { row, bad_escape: rule.condition.bad_escape, ..Condition::default() };
                in_full(&[Departure::Text(Rule { condition, ..rule.clone() })], reference).map(sometimes)
            })
        }
    }
}

/// Whether a headline has room for all that `departure` asks for.
pub fn fits(departure: &Departure, reference: &Reference) -> bool {
    in_full(std::slice::from_ref(departure), reference).is_some()
}

fn in_full(departures: &[Departure], reference: &Reference) -> Option<String> {
    let without_row = |departure: &Departure| {
        departure.rule().map(|it| Rule { condition: it.condition.with_row(Vec::new()), ..it.clone() })
    };
    let mut groups: Vec<Vec<&Departure>> = Vec::new();
    for departure in departures {
        let own = without_row(departure);
        match groups.iter_mut().find(|group| own.is_some() && without_row(group[0]) == own) {
            Some(group) => group.push(departure),
            None => groups.push(vec![departure]),
        }
    }
    let clause = |group: &Vec<&Departure>| match group[0] {
        Departure::Text(rule) => {
            let rows = group.iter().filter_map(|it| it.rule()).map(|it| &it.condition.row[..]).collect();
            Phrase { rule, rows, reference }.sentence()
        }
        Departure::List(change) => of_list(change, reference.profile.sorts_pairs()),
        Departure::FaultClass(class) => format!("fails with {class} on input that it should reject"),
        Departure::ErrorClass(class) => format!("rejects bad input with {class}"),
    };
    let mut clauses = Vec::from_iter(groups.iter().map(clause));
    clauses.dedup();
    (1..=clauses.len()).rev().map(|count| clauses[..count].join("; ")).find(|words| words.len() <= LONGEST)
}

fn of_list(change: &ListChange, should_sort: bool) -> String {
    use ListChange::*;
    match change {
        SplitAtLastEquals => "splits a pair at its last =, not at its first".into(),
        SplitAtLeadingSlash => "gives an empty segment for a leading slash".into(),
        JoinWith(joint) => format!("joins pairs with {}", literal(joint)),
        KeepFirst(kept) => format!("keeps only the first {}", count(*kept, "pair")),
        FirstValueOnly => "keeps only the first value of a repeated name".into(),
        LastValueOnly | LastPairOnly => "keeps only the last value of a repeated name".into(),
        JoinValues(joint) => format!("joins the values of a repeated name with {}", literal(joint)),
        DropEqualPairs => "drops a pair that equals an earlier one".into(),
        GroupByName => "groups pairs by name, which changes their order".into(),
        Unsorted => "does not sort pairs".into(),
        SortByEncodedName => "does not sort the values of a repeated name".into(),
        SortJoined => "sorts pairs after joining each name to its value".into(),
        AnyOrder if should_sort => "sorts pairs in another order".into(),
        SortByName | SortByNameAsUtf8 if should_sort => {
            "sorts pairs before encoding them, and by name alone".into()
        }
        SortByNameAndValue | SortByNameAndValueAsUtf8 if should_sort => {
            "sorts pairs before encoding them".into()
        }
        AnyOrder => "changes the order of pairs".into(),
        SortByName | SortByNameAsUtf8 => "sorts pairs by name".into(),
        SortByNameAndValue | SortByNameAndValueAsUtf8 => "sorts pairs by name and value".into(),
        IntegersFirst => "moves pairs whose name is an integer to the front".into(),
        Reverse => "reverses the order of pairs".into(),
    }
}

pub(super) struct Phrase<'a> {
    pub(super) rule: &'a Rule,
    /// The rule's row, and those of the rules that share its verb.
    rows: Vec<&'a [Symbols]>,
    pub(super) reference: &'a Reference,
}

impl Phrase<'_> {
    pub(super) fn role(&self) -> Role {
        self.reference.profile.role()
    }

    pub(super) fn is_early(&self) -> bool {
        self.rule.stage <= Stage::Before
    }

    /// `encod`, `decod` or `convert`, to which an ending is added.
    pub(super) fn stem(&self) -> &'static str {
        match self.role() {
            _ if self.reference.profile.hop() == Some(Hop::Proxy) => "forward",
            Role::Encodes => "encod",
            Role::Decodes => "decod",
            _ => "convert",
        }
    }

    /// What the text at the rule's stage is called.
    pub(super) fn field(&self) -> &'static str {
        match (self.rule.stage, self.rule.scope, self.reference.layout) {
            (Stage::Output, ..) | (Stage::After, _, Layout::OneField) => "result",
            (Stage::Input, ..) | (.., Layout::OneField) => "input",
            (.., Layout::Path) => "segment",
            (_, Scope::Names, _) => "name",
            (_, Scope::Values, _) => "value",
            _ => "name or value",
        }
    }

    fn symbols(&self, set: &Symbols) -> String {
        let takes_digits =
            matches!(self.rule.extent, Extent::Claimed | Extent::TwoMoreBytes) || self.rule.action.gives_up();
        let reading = if takes_digits { Reading::Escapes } else { self.reference.reading(self.rule.stage) };
        nouns::of_symbols(set, reading, self.reference.layout)
    }

    /// What the rows match.
    fn object(&self) -> String {
        let (single, longer): (Vec<&[Symbols]>, Vec<_>) = self.rows.iter().partition(|row| row.len() == 1);
        let set = single.iter().fold(Symbols::default(), |all, row| all.union(&row[0]));
        let reading = self.reference.reading(self.rule.stage);
        let row = |row: &&[Symbols]| {
            let apart = || Vec::from_iter(row.iter().map(|set| self.symbols(set))).join(" followed by ");
            nouns::spelled(row, reading).map_or_else(apart, |text| show::value(&Value::Text(text)))
        };
        let mut all = Vec::from_iter((!set.is_empty()).then(|| self.symbols(&set)));
        all.extend(longer.iter().map(row));
        // Such a rule leaves the escapes of these characters alone.
        let is_raw = reading.has_escapes()
            && self.role() != Role::Encodes
            && self.rule.stage <= Stage::Convert
            && set.overlaps(&classes::CONTROLS.union(&classes::NON_ASCII))
            && !set.overlaps(&classes::PERCENT);
        let is_run = self.rule.condition.is_run && !self.trims() && self.rule.action.has_constant();
        let prefixes =
            [(self.rule.condition.first_only, "the first "), (is_run, "a run of "), (is_raw, "raw ")];
        prefixes.iter().filter(|it| it.0).map(|it| it.1).collect::<String>() + &nouns::listed(all, 6)
    }

    pub(super) fn trims(&self) -> bool {
        let Rule { condition, action, extent, .. } = self.rule;
        (action, extent) == (&Action::Drop, &Extent::Match) && condition.is_run && condition.is_anchored()
    }

    fn is_whole(&self) -> bool {
        self.rule.condition.is_whole()
    }

    /// What an end is the end of, where there is more than one text, with a space before it.
    fn of_field(&self) -> String {
        match self.rule.stage {
            _ if self.reference.layout == Layout::OneField || self.rule.extent != Extent::Match => {
                String::new()
            }
            Stage::Input | Stage::Output => format!(" of the {}", self.field()),
            _ => format!(" of a {}", self.field()),
        }
    }

    /// Where the row must stand, with a space before it.
    fn position(&self) -> String {
        let (condition, mut words) = (&self.rule.condition, Vec::new());
        let sides =
            [(&condition.before, "after", "at the start"), (&condition.after, "before", "at the end")];
        for (set, beside, at_edge) in sides.into_iter().filter(|(set, ..)| !set.is_all() && !self.is_whole())
        {
            let is_exception = set.complement().len() < 0x1000;
            let set = if is_exception { set.complement() } else { set.clone() };
            let others = set.without(&Symbols::one(EDGE));
            let places = [
                set.contains(EDGE).then(|| format!("{at_edge}{}", self.of_field())),
                (!others.is_empty()).then(|| format!("{beside} {}", self.symbols(&others))),
            ];
            let places = Vec::from_iter(places.into_iter().flatten()).join(" or ");
            words.push(if is_exception { format!("except {places}") } else { places });
        }
        words.extend(
            (condition.at_either_end && !self.trims()).then(|| format!("at either end{}", self.of_field())),
        );
        words.extend(condition.elsewhere.iter().map(|it| self.elsewhere(it)));
        let joined = |at: usize| format!("{} {}", if at == 0 { "" } else { "," }, words[at]);
        (0..words.len()).map(joined).collect()
    }

    fn elsewhere(&self, other: &Elsewhere) -> String {
        let (symbols, when) = (self.symbols(&other.symbols), if other.present { "if" } else { "unless" });
        match other.side {
            Side::Either if !other.present && other.symbols.complement().len() < 0x1000 => {
                format!(
                    "if the {} has nothing but {}",
                    self.field(),
                    self.symbols(&other.symbols.complement().without(&Symbols::one(EDGE)))
                )
            }
            Side::Earlier => format!("{when} it follows {symbols} at any distance"),
            Side::Later => format!("{when} {symbols} comes later"),
            Side::End => format!("{when} it ends with {symbols}"),
            Side::Either => format!("{when} the {} also has {symbols}", self.field()),
        }
    }

    /// Which inputs the rule is about, if not all, with a space before it.
    fn limits(&self) -> String {
        let condition = &self.rule.condition;
        let mut words = String::new();
        match self.rule.scope {
            Scope::FirstPair => words += " in the first pair",
            Scope::LastPair => words += " in the last pair",
            Scope::Within(setting) => words += &format!(" {}", setting.words()),
            Scope::AllButTheLastPair => words += ", except at the end",
            _ => {}
        }
        if condition.bad_escape && !condition.row.is_empty() {
            words +=
                if condition.elsewhere.is_empty() { " beside a bad escape" } else { ", and a bad escape" };
        }
        if condition.repeated_name {
            words += " where a name is repeated";
        }
        if condition.min_pairs > 1 + usize::from(condition.repeated_name) {
            words += &format!(" among {} or more", count(condition.min_pairs, "pair"));
        }
        if condition.min_length > 0 {
            words += &format!(" from a length of {}", count(condition.min_length, "byte"));
        }
        words
    }

    /// The whole field that the rule acts on, such as `a value that has a malformed escape`.
    fn whole_field(&self) -> String {
        let (field, row) = (self.field(), &self.rule.condition.row);
        let article = if field == "input" { "an" } else { "a" };
        match &row[..] {
            [] if self.rule.condition.bad_escape => format!("{article} {field} that has a bad escape"),
            [] if matches!(field, "input" | "result") => format!("the {field}"),
            [] if self.rule.action == Action::Unexplained && self.rule.condition.is_about_the_list() => {
                "a pair".into()
            }
            [] if self.rule.action.gives_up() || self.rule.action == Action::Unexplained => {
                format!("a {field}")
            }
            [] => format!("each {field}"),
            [only] if only.is_subset(&classes::GAPS) => self.object() + &self.position(),
            _ if self.is_whole() => format!("the {field} {}{}", self.object(), self.position()),
            _ => format!("{article} {field} that has {}{}", self.object(), self.position()),
        }
    }

    fn sentence(&self) -> String {
        let Rule { extent, scope, condition, .. } = self.rule;
        let is_gap = condition.row.first().is_some_and(|set| set.is_subset(&classes::GAPS));
        let on_field = matches!(extent, Extent::Field | Extent::Pair | Extent::LaterPairs | Extent::Value)
            || matches!(self.rule.action, Action::Unexplained | Action::Reject(_) | Action::Fail(_))
                && self.is_whole()
            || condition.row.is_empty();
        if on_field || is_gap {
            return self.verb().replacen("{}", &self.whole_field(), 1) + &self.limits();
        }
        let claimed = match condition.row.last().filter(|_| *extent == Extent::Claimed) {
            _ if matches!(self.rule.action, Action::UnescapeLeadingDigits | Action::UnescapeAsJavaScript) => {
                ""
            }
            _ if *extent == Extent::OneMoreByte => " with the byte after it",
            _ if *extent == Extent::TwoMoreBytes => " with the two bytes after its %",
            Some(last) if last.is_subset(&classes::ESCAPES) => "",
            Some(last) if last.overlaps(&classes::PERCENT) => " with the two characters after its %",
            Some(_) => " with all bytes that its first one announces",
            None => "",
        };
        let scope = match scope {
            _ if matches!(extent, Extent::Rest | Extent::Head) => String::new(),
            _ if self.is_whole() => format!(" where that is the whole {}", self.field()),
            _ if self.position().contains(" of a ") => String::new(),
            Scope::Names | Scope::Values => format!(" in {}s", self.field()),
            _ => String::new(),
        };
        self.verb().replacen("{}", &(self.object() + claimed), 1) + &self.position() + &scope + &self.limits()
    }
}
