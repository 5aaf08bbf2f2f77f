//! A departure in words. They say what it does when it is executed, and no more.

use super::action::{Action, Unit};
use super::condition::{Condition, Elsewhere, Side};
use super::list::ListChange;
use super::nouns::{self, literal};
use super::symbol::{EDGE, GAP, Reading, Symbols, gap};
use super::{Departure, Extent, Reference, Rule, Scope, Stage, classes};
use crate::profile::{Layout, Role};
use crate::token::Gap;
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
        Departure::List(change) => of_list(change),
        Departure::FaultClass(class) => format!("fails with {class} on input that it should reject"),
        Departure::ErrorClass(class) => format!("rejects bad input with {class}"),
    };
    let mut clauses = Vec::from_iter(groups.iter().map(clause));
    clauses.dedup();
    (1..=clauses.len()).rev().map(|count| clauses[..count].join("; ")).find(|words| words.len() <= LONGEST)
}

fn of_list(change: &ListChange) -> String {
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
        AnyOrder => "changes the order of pairs".into(),
        SortByName | SortByNameAsUtf8 => "sorts pairs by name".into(),
        SortByNameAndValue => "sorts pairs by name and value".into(),
        IntegersFirst => "moves pairs whose name is an integer to the front".into(),
        Reverse => "reverses the order of pairs".into(),
    }
}

struct Phrase<'a> {
    rule: &'a Rule,
    /// The rule's row, and those of the rules that share its verb.
    rows: Vec<&'a [Symbols]>,
    reference: &'a Reference,
}

impl Phrase<'_> {
    fn role(&self) -> Role {
        self.reference.profile.role()
    }

    fn is_early(&self) -> bool {
        self.rule.stage <= Stage::Before
    }

    /// `encod`, `decod` or `convert`, to which an ending is added.
    fn stem(&self) -> &'static str {
        match self.role() {
            Role::Encodes => "encod",
            Role::Decodes => "decod",
            _ => "convert",
        }
    }

    /// What the text at the rule's stage is called.
    fn field(&self) -> &'static str {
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

    fn trims(&self) -> bool {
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
            _ => {}
        }
        if condition.bad_escape && !condition.row.is_empty() {
            words += " beside a bad escape";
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

    /// What is done, with `{}` for what it is done to.
    fn verb(&self) -> String {
        use Action::*;
        let (Rule { stage, extent, action, condition, .. }, role) = (self.rule, self.role());
        let (stem, field, row) = (self.stem(), self.field(), condition.symbols());
        let when = match stage {
            _ if role == Role::Property => String::new(),
            Stage::Input => " before splitting".into(),
            Stage::Before => format!(" before {stem}ing"),
            Stage::Convert | Stage::Utf8 => String::new(),
            Stage::After | Stage::Output => format!(" after {stem}ing"),
        };
        let again = role == Role::Decodes && matches!(stage, Stage::Before | Stage::Utf8 | Stage::After);
        let fixed = match (action, extent) {
            (_, Extent::Pair) if row.is_subset(&classes::GAPS) || self.reference.layout == Layout::Path => {
                "drops {}"
            }
            (_, Extent::Pair) => "drops the pair with {}",
            (_, Extent::LaterPairs) => "drops all from {} on",
            (_, Extent::Value) => "leaves out the = for {}",
            (Drop, Extent::Rest) => return format!("cuts the {field} at {{}}"),
            (Drop, Extent::Head) => return format!("drops the start of the {field}, up to and with {{}}"),
            (Drop, Extent::Field) => "gives empty text for {}",
            (Drop | Keep, _) if row.contains(gap(Gap::EmptyPair)) || row.contains(gap(Gap::EmptyInput)) => {
                if *action == Keep && self.reference.layout == Layout::Parser {
                    "makes a pair of {}"
                } else {
                    "passes {} on as it is"
                }
            }
            (Drop, _) if self.trims() => "trims {}",
            (Drop, _) => "drops {}",
            (Keep, Extent::Rest) => return format!("stops {stem}ing the {field} at {{}}"),
            (Keep, _) if role == Role::Encodes => "leaves {} unescaped",
            (Keep, _) if role == Role::Decodes && row.only() == Some(b'+'.into()) => {
                "does not read {} as a space"
            }
            (Keep, _) if *stage == Stage::Utf8 => "lets {} through",
            (Keep, _)
                if row.is_subset(&classes::ESCAPES.union(&classes::ESCAPED_CHARACTERS))
                    && role != Role::Property =>
            {
                "does not decode {}"
            }
            (Keep, _) => "leaves {} unchanged",
            (Write(text), _) => return self.writing(text, &when),
            (Wrap(before, after), _) => {
                let sides = [(before, "before"), (after, "after")].into_iter().filter(|it| !it.0.is_empty());
                let sides = Vec::from_iter(sides.map(|(text, side)| format!("{} {side}", literal(text))));
                return format!("puts {} {{}}", sides.join(" and "));
            }
            (Reject(_), _) => "rejects {}",
            (Fail(class), _) if class == "panic" => "panics on {}",
            (Fail(class), _) => return format!("fails with {class} on {{}}"),
            (Unconverted | OnlyPlusConverted, _) if role == Role::Decodes => "decodes no escape in {}",
            (Unconverted | OnlyPlusConverted, _) if role == Role::Encodes => "escapes nothing in {}",
            (Unconverted | OnlyPlusConverted, _) => "changes no escape in {}",
            (ConvertAgain, _) => {
                return format!("{} {{}} twice", if role == Role::Encodes { "encodes" } else { "decodes" });
            }
            (Cut(kept, unit), _) => {
                let unit = match unit {
                    Unit::Utf16 => "UTF-16 unit",
                    Unit::Characters => "character",
                    Unit::Bytes => "byte",
                };
                return format!("keeps only the first {} of {{}}", count(*kept, unit));
            }
            (Escape, _)
                if *stage == Stage::Input && row.is_subset(&b"&/=".map(Into::into).into_iter().collect()) =>
            {
                "does not split at {}"
            }
            (Escape, _)
                if role == Role::Decodes && *stage <= Stage::Before && row.is_subset(&classes::ESCAPES) =>
            {
                "does not decode {}"
            }
            (Escape, _) if role == Role::Decodes && *stage != Stage::After => "leaves {} escaped",
            (Escape, _) if role == Role::Encodes && self.is_early() => return format!("escapes {{}}{when}"),
            (Escape, _) => "escapes {}",
            (EscapePercent, _) if role == Role::Decodes && *stage == Stage::Convert => "does not decode {}",
            (EscapePercent, _) => return format!("escapes the % of {{}}{when}"),
            (DropEnds, _) => "drops the first and the last character of {}",
            (EscapeInLowerCase, _) => "escapes {} with lower-case hex digits",
            (EscapeUnpadded, _) => "escapes {} with one hex digit",
            (EscapeLowByte, _) if role == Role::Decodes => "keeps only the low byte of {}",
            (EscapeLowByte, _) => "escapes only the low byte of {}",
            (EscapeCodeUnits, _) => "escapes the UTF-16 units of {}, not the UTF-8",
            (EscapeHalves, _) if row.is_subset(&classes::SURROGATES) => "escapes {} as three bytes",
            (EscapeHalves, _) => "escapes {} as two surrogates",
            (EscapeAsJavaScript, _) => "escapes {} as JavaScript's escape does",
            (EncodeUri | EncodeUriComponent, _) => return format!("escapes {{}} once more{when}"),
            (
                Unescape | Decode | DecodeAsForm | DecodeIfValid | DecodeAsFormIfValid | DecodeOrReject(_),
                Extent::Field,
            ) if again => "decodes {} twice",
            (
                Unescape | Decode | DecodeAsForm | DecodeIfValid | DecodeAsFormIfValid | DecodeOrReject(_),
                Extent::Field,
            ) if role == Role::Property => "decodes {} once too often",
            (DecodeIfValid | DecodeAsFormIfValid, _) if *stage == Stage::Convert && role == Role::Decodes => {
                "decodes nothing in {} if one of its escapes is bad"
            }
            (DecodeOrReject(_), _) if *stage == Stage::Convert && role == Role::Decodes => {
                "rejects {} unless all of it is well-formed"
            }
            (
                Unescape | Decode | DecodeAsForm | DecodeIfValid | DecodeAsFormIfValid | DecodeOrReject(_),
                _,
            ) => {
                return format!("decodes {{}}{when}");
            }
            (UnescapeAsJavaScript, _) => "decodes {} as JavaScript's unescape does",
            (UnescapeLeadingDigits, _) => "reads {} as a number",
            (DecodeUnchecked, _) => "decodes {} as if it were valid",
            (ReplaceEachByte, _) => "puts U+FFFD for each byte of {}",
            (ReplaceEachUnit, _) if row.overlaps(&classes::ASTRAL) => "puts U+FFFD for each half of {}",
            (ReplaceEachUnit, _) => "puts U+FFFD for {}",
            (BytesAsLatin1, _) => "reads the bytes of {} as Latin-1",
            (LowByte, _) => "keeps only the low byte of {}",
            (Low7Bits, _) => "clears the top bit of each byte of {}",
            (Low16Bits, _) => "takes only the low 16 bits of {}",
            (LowerCase, _) if role == Role::Encodes && *stage == Stage::Convert => {
                "lower-cases, and does not escape, {}"
            }
            (UpperCase, _)
                if role == Role::Encodes && *stage == Stage::Convert && row.is_subset(&classes::ESCAPES) =>
            {
                "takes {} for an escape and keeps it, in upper case"
            }
            (UpperCase, _) if role == Role::Encodes && *stage == Stage::Convert => {
                "upper-cases, and does not escape, {}"
            }
            (LowerCase, _) => "lower-cases {}",
            (UpperCase, _) => "upper-cases {}",
            (LowerCaseHex, _)
                if condition.row.is_empty()
                    && field != "name"
                    && field != "value"
                    && role == Role::Encodes =>
            {
                "writes hex digits in lower case"
            }
            (LowerCaseHex, _) => "writes hex digits in lower case in {}",
            (UpperCaseHex, _) => "upper-cases the hex digits of escapes in {}",
            (Nfc, _) => "normalises {} to NFC",
            (Nfd, _) => "normalises {} to NFD",
            (Nfkc, _) => "normalises {} to NFKC",
            (Nfkd, _) => "normalises {} to NFKD",
            (NewlinesAsLf, _) => "turns each line break in {} into LF",
            (NewlinesAsCrLf, _) => "turns each line break in {} into CR LF",
            (RemoveDotSegments, _) => "removes dot segments from {}",
            (Unexplained, _) if self.reference.profile.is_comparison() => "gives another answer for {}",
            (Unexplained, _) => "gives a wrong answer for {}",
        };
        fixed.into()
    }

    fn writing(&self, text: &[u8], when: &str) -> String {
        let (constant, row) = (literal(text), self.rule.condition.symbols());
        let is_gap = row.ranges().all(|range| *range.start() >= GAP);
        match (self.role(), self.rule.stage) {
            (_, Stage::Input) if matches!(text, b"&" | b"=" | b"/") => {
                format!("splits at {{}} as at {constant}")
            }
            (Role::Decodes, Stage::Convert | Stage::Utf8) => format!("reads {{}} as {constant}"),
            (Role::Encodes, Stage::Convert) => format!("writes {{}} as {constant}"),
            _ if is_gap => format!("turns {{}} into {constant}"),
            _ => format!("turns {{}} into {constant}{when}"),
        }
    }
}
