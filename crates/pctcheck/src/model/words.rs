//! A departure in words. Stages, extents and actions still have their names in the code.

use super::classes::NAMED;
use super::symbol::{EDGE, ESCAPE, MALFORMED, Symbol, Symbols};
use super::{Departure, Scope};
use crate::report::show;

pub fn describe(departure: &Departure) -> String {
    let Some(rule) = departure.rule() else { return format!("{departure:?}") };
    let condition = &rule.condition;
    let mut words = vec![format!("{:?} {:?} at {:?}:", rule.action, rule.extent, rule.stage)];
    words.push(Vec::from_iter(condition.row.iter().map(symbols)).join(" then "));
    let sides = [("after", &condition.before), ("before", &condition.after)];
    words.extend(
        sides.iter().filter(|(_, set)| !set.is_all()).map(|(side, set)| format!("{side} {}", symbols(set))),
    );
    let other = |it: &super::condition::Elsewhere| {
        format!("{} {}", if it.present { "with" } else { "without" }, symbols(&it.symbols))
    };
    words.extend(condition.elsewhere.iter().map(other));
    let flags = [
        (condition.is_run, "in a run"),
        (condition.at_either_end, "at either end"),
        (condition.first_only, "once"),
    ];
    words.extend(flags.iter().filter(|(holds, _)| *holds).map(|(_, word)| word.to_string()));
    words.extend((rule.scope != Scope::Everywhere).then(|| format!("in {:?}", rule.scope)));
    words.join(" ")
}

fn symbols(set: &Symbols) -> String {
    if set.len() > set.complement().len() && set.complement().len() < 0x3_0000 {
        return format!("anything but {}", symbols(&set.complement()));
    }
    let (mut rest, mut parts) = (set.clone(), Vec::new());
    for (class, name) in NAMED.iter() {
        if class.is_subset(&rest) {
            rest = rest.without(class);
            parts.push(name.to_string());
        }
    }
    let range = |it: std::ops::RangeInclusive<Symbol>| match it.start() == it.end() {
        true => symbol(*it.start()),
        false => format!("{}-{}", symbol(*it.start()), symbol(*it.end())),
    };
    parts.extend(rest.ranges().take(6).map(range));
    parts.join(" ")
}

fn symbol(symbol: Symbol) -> String {
    match symbol {
        ..0x80 => show::characters([symbol as u8]),
        0x80..ESCAPE => format!("U+{symbol:04X}"),
        ESCAPE..MALFORMED => format!("%{:02X}", symbol as u8),
        EDGE => "the end".into(),
        _ => format!("<{symbol:X}>"),
    }
}
