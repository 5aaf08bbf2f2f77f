//! What to call sets of symbols in a sentence.

use super::classes::{self, NAMED, escapes_of};
use super::symbol::{
    EDGE, ESCAPE, ESCAPED, FLAW, GAP, HALF_LOOK_ALIKE, MALFORMED, Reading, Symbol, Symbols, gap, malformed,
};
use crate::profile::Layout;
use crate::token::{Gap, Tail};
use crate::value::{Value, show};

/// By [`Tail`](crate::token::Tail), [`Flaw`](crate::token::Flaw) and [`Gap`](crate::token::Gap).
#[rustfmt::skip]
const KINDS: [&[&str]; 3] = [
    &["a % without digits", "an escape with one digit", "an escape with a sign or a space",
        "an escape with a non-ASCII first digit", "%uXXXX", "an escape with a non-ASCII second digit"],
    &["a stray UTF-8 continuation byte", "truncated UTF-8", "overlong UTF-8", "a surrogate in UTF-8",
        "UTF-8 above U+10FFFF", "a UTF-8 lead byte above F7"],
    &["the empty input", "an empty piece between ampersands", "a pair with an empty name",
        "a pair with an empty value", "a name without =", "a repeated name"],
];

/// A constant, as a sentence can hold it.
pub fn literal(text: &[u8]) -> String {
    match text {
        b"" => "nothing".into(),
        b" " => "a space".into(),
        b"\xEF\xBF\xBD" => "U+FFFD".into(),
        _ if text.iter().all(u8::is_ascii_alphabetic) => format!("\"{}\"", String::from_utf8_lossy(text)),
        _ => show::value(&Value::Text(text.into())),
    }
}

/// `a, b and c`, or with more than `most` items `a, b and 5 more`.
pub fn listed(mut items: Vec<String>, most: usize) -> String {
    if items.len() > most {
        let rest = items.split_off(most - 1).len();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The one text that `row` matches, whatever the case of its hex digits.
pub fn spelled(row: &[Symbols], reading: Reading) -> Option<Vec<u8>> {
    let piece = |set: &Symbols| match *set.ranges().next()?.start() {
        ESCAPE..MALFORMED if !reading.has_escapes() && set.is_subset(&classes::PERCENT) => Some("%".into()),
        first @ ESCAPE..MALFORMED => {
            set.is_subset(&escapes_of(&[first as u8])).then(|| format!("%{:02X}", first as u8))
        }
        MALFORMED..FLAW => set.is_subset(&classes::PERCENT).then(|| "%".into()),
        first @ 0x41..=0x46 if *set == [first, first + 0x20].into_iter().collect() => {
            char::from_u32(first).map(String::from)
        }
        _ => char::from_u32(set.only()?).map(String::from),
    };
    row.iter().map(piece).collect::<Option<String>>().map(Vec::from)
}

pub fn of_symbols(set: &Symbols, reading: Reading, layout: Layout) -> String {
    let others = set.complement().without(&Symbols::one(EDGE));
    if others.len() < 0x1000 {
        return if others.is_empty() {
            "any character".into()
        } else {
            format!("anything but {}", of_symbols(&others, reading, layout))
        };
    }
    if !set.is_empty() && set.is_subset(&classes::ESCAPED_CHARACTERS) {
        return format!("escaped {}", of_symbols(&set.shifted(-ESCAPED.cast_signed()), reading, layout));
    }
    let (mut rest, mut parts) = (set.clone(), Vec::new());
    let ascii_spaces = Symbols::of([9..=10, 13..=13, 0x20..=0x20]);
    if ascii_spaces.is_subset(&rest) && !classes::CONTROLS.is_subset(&rest) && !rest.contains(1) {
        let is_unicode = rest.contains(0x3000) && rest.contains(0xA0);
        parts.push(if is_unicode { "white space" } else { "ASCII white space" }.to_owned());
        let spaces = classes::WHITE_SPACE.union(&Symbols::range(0x1C..=0x1F));
        rest = rest.without(&if is_unicode { spaces } else { spaces.within(&classes::ASCII) });
    }
    // A class with a few exceptions reads better than a long list of its members.
    for most_missing in [0, 6] {
        for (class, name) in NAMED.iter().filter(|(class, _)| class.len() > 5 * most_missing) {
            let missing = class.without(&rest);
            if missing.len() <= most_missing {
                let is_percent_alone = !reading.has_escapes() && class.is_subset(&classes::ESCAPES);
                let name = if is_percent_alone { format!("the % of {name}") } else { name.clone() };
                let exceptions = listed(members(&missing, Reading::Escapes, layout), 6);
                parts.push(if missing.is_empty() { name } else { format!("{name} other than {exceptions}") });
                rest = rest.without(class);
            }
        }
    }
    let no_value = classes::family(gap(Gap::BareName));
    if no_value.is_subset(&rest) && layout != Layout::Path {
        parts.push("a pair that has no value".into());
        rest = rest.without(&no_value);
    }
    if rest.within(&classes::SURROGATES).len() > 1 {
        parts.push("some lone surrogates".into());
        rest = rest.without(&classes::SURROGATES);
    }
    if classes::NON_ASCII.is_subset(set) {
        rest = rest.without(&[malformed(Tail::LookAlike), HALF_LOOK_ALIKE].into_iter().collect());
    } else if rest.contains(malformed(Tail::OneDigit)) {
        rest = rest.without(&Symbols::one(HALF_LOOK_ALIKE));
    }
    parts.extend(members(&rest, reading, layout));
    listed(parts, 6)
}

fn members(set: &Symbols, reading: Reading, layout: Layout) -> Vec<String> {
    let between = |start: Symbol, end: Symbol| set.within(&Symbols::range(start..=end - 1));
    let mut parts = Vec::new();
    match Vec::from_iter(between(0, 0x80).ranges().flatten().map(|symbol| symbol as u8))[..] {
        [] => {}
        [b' '] => parts.push("a space".into()),
        [0] => parts.push("NUL".into()),
        ref bytes => parts.push(show::characters(bytes.iter().copied())),
    }
    for (start, end, prefix) in [(0, ESCAPED, ""), (ESCAPED, ESCAPE, "escaped ")] {
        parts.extend(between(start + 0x80, end).ranges().map(|range| {
            match [range.start() - start, range.end() - start] {
                [first, last] if first == last => format!("{prefix}U+{first:04X}"),
                [first, last] => format!("{prefix}U+{first:04X} to U+{last:04X}"),
            }
        }));
    }
    let escapes = between(ESCAPE, MALFORMED);
    let bytes: Symbols = escapes.ranges().flatten().map(|symbol| symbol & 0xFF).collect();
    let range = |range: std::ops::RangeInclusive<Symbol>| match range.clone().count() {
        ..4 => Vec::from_iter(range.map(|byte| format!("%{byte:02X}"))).join(" "),
        _ => format!("%{:02X}-%{:02X}", range.start(), range.end()),
    };
    if !bytes.is_empty() {
        let mut list = Vec::from_iter(bytes.ranges().map(range)).join(" ");
        if escapes.is_subset(&classes::LOWER_CASE_ESCAPES) {
            list.make_ascii_lowercase();
        }
        parts.push(if reading.has_escapes() { list } else { format!("the % of {list}") });
    }
    for (start, names) in [MALFORMED, FLAW, GAP].into_iter().zip(KINDS) {
        let present = (start..).zip(names).filter(|(symbol, _)| set.contains(*symbol));
        let name = |(symbol, name): (Symbol, &&str)| match layout {
            Layout::Path if symbol > GAP => "an empty segment".into(),
            _ => name.to_string(),
        };
        parts.extend(present.map(name));
    }
    parts
}
