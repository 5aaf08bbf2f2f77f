//! The cause of a minimal case: a named one, or one made of its symptom and its shape.

use std::collections::BTreeSet;

use super::Symptom::{self, *};
use super::clue::{Clue, noun};
use super::culprit::Sighting;
use super::named::NAMED;
use crate::Level;
use crate::profile::Standard;
use crate::report::{Example, Finding, show};
use crate::token::{Class, Family, Script};

pub const UNSTABLE: &str = "depends-on-earlier-calls";

/// A cause as reports give it.
pub struct Cause {
    pub id: String,
    summary: String,
    hint: String,
    clause: String,
    max_length: Option<usize>,
}

impl Cause {
    /// The same for a hang because of which no input longer than `max_length` is sent.
    pub fn limited_to(self, max_length: Option<usize>) -> Self {
        let hint = max_length.map_or(self.hint, |bytes| {
            format!(
                "its time may grow exponentially, as that of a regular expression which backtracks can. \
                 From then on no input of more than {bytes} bytes was sent; if it has a limit, declare --max-length"
            )
        });
        Self { hint, max_length, ..self }
    }

    /// Its finding. The first of `examples` is the smallest.
    pub fn finding(self, level: Level, sightings: Vec<Sighting>, mut examples: Vec<Example>) -> Finding {
        let bare = Finding::new(self.id, level, self.summary, self.clause, examples.remove(0));
        let mut finding =
            Finding { hint: self.hint, more: examples, sightings, max_length: self.max_length, ..bare };
        let characters = finding.characters();
        let listed =
            if characters.is_empty() { "some characters".into() } else { show::characters(characters) };
        finding.summary = finding.summary.replacen("{}", &listed, 1);
        finding
    }
}

pub fn unstable() -> Cause {
    Cause {
        id: UNSTABLE.into(),
        summary: "answers the same input in two ways, depending on earlier calls".into(),
        hint: "look for state that outlives a call: a shared buffer, a cache, or a regular expression with the g flag".into(),
        clause: String::new(),
        max_length: None,
    }
}

/// The cause of a minimal case: a named one, or else one made of its symptom and its shape.
pub fn name(clue: &Clue<'_>) -> Cause {
    let standard = clue.profile.standard();
    let Some(named) = NAMED.iter().find(|named| (named.when)(clue)) else { return by_shape(clue) };
    // Hints say how to meet a standard, and a comparison has none.
    let hint = if standard == Standard::None { "" } else { named.hint };
    let clause = clause(clue, named.clauses);
    Cause { id: named.id.into(), summary: named.summary.into(), hint: hint.into(), clause, max_length: None }
}

/// The clause that the case breaks. A cause may know a `closer` one than its profile does.
fn clause(clue: &Clue<'_>, closer: &[(Standard, &str)]) -> String {
    match closer.iter().find(|(standard, _)| *standard == clue.profile.standard()) {
        _ if !clue.has_clause => String::new(),
        Some((_, clause)) => clause.to_string(),
        None => clue.profile.clause_on(&clue.core),
    }
}

fn verb(symptom: Symptom, clue: &Clue<'_>) -> (&'static str, String) {
    let (id, words) = match symptom {
        Crash if clue.case.answer.error_class() == Some("flood") => ("floods-on", "gives a huge answer to"),
        Crash => ("crashes-on", "crashes on"),
        Hang => ("hangs-on", "hangs on"),
        Fault => match clue.case.answer.error_class() {
            Some("panic") => ("faults-on", "panics on"),
            class => return ("faults-on", format!("fails with {} on", class.unwrap_or("a fault"))),
        },
        Rejects => ("rejects", "rejects"),
        Accepts => ("accepts", "accepts"),
        Lost | Trimmed => ("drops", "drops"),
        Unchanged => ("keeps", "leaves unchanged"),
        Replaced => ("replaces", "puts a replacement character for"),
        Escaped => ("escapes", "escapes"),
        Decoded | Invents if clue.has_a(Family::Escape) || clue.has_a(Family::BadUtf8) => {
            ("misdecodes", "wrongly decodes")
        }
        _ => ("mishandles", "mishandles"),
    };
    (id, words.into())
}

fn by_shape(clue: &Clue<'_>) -> Cause {
    let alone = clue.core.len() <= 1;
    let (verb_id, verb) = verb(if alone { clue.mark.symptom } else { clue.mark.gross().symptom }, clue);
    let (id, words) = match clue.core[..] {
        _ if clue.is_long => ("long-input".into(), "a long input".into()),
        [] if clue.pairs > 1 && clue.letters.is_empty() => ("several-pairs".into(), "several pairs".into()),
        [] if clue.member().is_none() => ("word".into(), "a particular word".into()),
        [] => ("letters".into(), "{}".into()),
        [Class::Ascii(byte)] if byte != 0 && clue.member().is_some() => (noun(clue.core[0]).0, "{}".into()),
        [Class::EscapedAscii(byte)] if byte != b'A' && clue.member().is_some() => {
            (noun(clue.core[0]).0, "the escape of {}".into())
        }
        [only] => (noun(broadly(only)).0, noun(only).1),
        _ => together(&clue.core),
    };
    let should = if clue.mark.level == Level::Should { "-needlessly" } else { "" };
    let hint = match clue.mark.symptom {
        Fault if clue.case.answer.error_class() != Some("panic") => {
            "if it means to reject this way, declare the error with --rejects-with"
        }
        _ => "",
    };
    Cause {
        id: format!("{verb_id}-{id}{should}"),
        summary: format!("{verb} {words}"),
        hint: hint.into(),
        clause: clause(clue, &[]),
        max_length: None,
    }
}

/// A fault on some range of characters cuts across most kinds of them, so only a few kinds get an id of their own.
fn broadly(class: Class) -> Class {
    let kind = |script| {
        if matches!(script, Script::Astral | Script::Bom | Script::Replacement) {
            script
        } else {
            Script::Latin1
        }
    };
    match class {
        Class::Char(script) => Class::Char(kind(script)),
        Class::EscapedChar(script) => Class::EscapedChar(kind(script)),
        _ => class,
    }
}

/// The name of several tokens that go wrong only together: their two least ordinary kinds, in any order.
fn together(core: &[Class]) -> (String, String) {
    let part = |class: &Class| {
        let named = match *class {
            // Generalising has made any token that could be an ordinary one into one of these.
            Class::Ascii(b' ' | b'"' | b'!' | b',') => noun(*class),
            Class::Ascii(byte) if byte.is_ascii_punctuation() => {
                (format!("x{byte:02x}"), char::from(byte).into())
            }
            Class::EscapedAscii(_) | Class::EscapedChar(_) => noun(Class::EscapedAscii(b'A')),
            Class::BadUtf8(_) | Class::Malformed(_) => {
                return (Family::Malformed, ("bad-escape".into(), "a bad escape".into()));
            }
            _ => noun(broadly(*class)),
        };
        (class.family(), named)
    };
    let kinds: BTreeSet<_> = core.iter().map(part).collect();
    let (ids, words): (Vec<_>, Vec<_>) = kinds.into_iter().rev().take(2).map(|(_, named)| named).unzip();
    match (&ids[..], &words[..]) {
        ([id], [words]) => (format!("repeated-{id}"), format!("{words} when repeated")),
        _ => (ids.join("-with-"), words.join(" together with ")),
    }
}
