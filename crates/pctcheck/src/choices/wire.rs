//! The choices of servers, proxies and clients.

use crate::alphabet::escaped;
use crate::examiner::{Case, Examiner};
use crate::finding::Choice;
use crate::profile::{Hop, Role};
use crate::value::Value;
use crate::{Profile, Verdict};

/// Inputs on which subjects differ, and what each is about.
const OF_URLS: &[(&str, &str)] = &[
    ("x%41%C3%A9", "escaped letters"),
    ("x%00x", "an escaped NUL"),
    ("x%0Ax", "an escaped line feed"),
    ("x%", "a malformed escape"),
    ("x%FFx", "invalid UTF-8"),
    ("xéx", "raw non-ASCII"),
    ("x|x", "a raw vertical bar"),
];
const OF_PATHS: &[(&str, &str)] = &[("x%2Fx", "%2F"), ("x%5Cx", "%5C"), ("x;x", "a raw semicolon")];
const OF_SEGMENTS: &[(&str, &str)] = &[("..", "a dot segment"), ("%2E%2E", "an escaped dot segment")];
const OF_FILES: &[(&str, &str)] = &[(".x", "a leading dot")];
const OF_QUERIES: &[(&str, &str)] = &[("%20x%20", "spaces at the ends")];
const OF_VALUES: &[(&str, &str)] = &[("x x", "a space"), ("x\0x", "NUL"), ("x\nx", "a line feed")];

/// Each question with its topic, and whether even the canonical answer is worth a line.
fn all(profile: &Profile) -> Vec<(Vec<u8>, String, bool)> {
    let takes_values = profile.hop() == Some(Hop::ClientParam);
    let listed = match profile.hop() {
        Some(Hop::ClientParam) => OF_VALUES.to_vec(),
        Some(Hop::StaticFile) => [OF_URLS, OF_PATHS, OF_FILES].concat(),
        _ if profile.slot_is_in_path() => [OF_URLS, OF_PATHS, OF_SEGMENTS].concat(),
        _ => [OF_URLS, OF_QUERIES].concat(),
    };
    let mut all = Vec::from_iter(listed.into_iter().map(|(input, topic)| (input.into(), topic.into(), true)));
    for mark in (b'!'..=b'~').filter(u8::is_ascii_punctuation) {
        let token = if takes_values { vec![mark] } else { escaped([mark]) };
        let input = [b"x", &token[..], b"x"].concat();
        if all.iter().all(|(other, ..)| *other != input) {
            all.push((input, String::from_utf8_lossy(&token).into(), false));
        }
    }
    all
}

pub fn questions(profile: &Profile) -> Vec<Vec<u8>> {
    all(profile).into_iter().map(|(input, ..)| input).collect()
}

/// The choices that `cases` show, none of which is wrong.
pub fn choices(examiner: &Examiner, cases: &[&Case]) -> Vec<Choice> {
    let choice = |(input, topic, is_listed): (Vec<u8>, String, bool)| {
        let case =
            cases.iter().find(|case| case.input == input && (is_listed || case.verdict != Verdict::Right))?;
        let behaviour = behaviour(&examiner.profile, case);
        // That goes without saying where it keeps escaped letters.
        let keeps_all =
            cases.iter().any(|it| it.input == OF_URLS[0].0.as_bytes() && it.answer.data() == Some(&it.input));
        (is_listed || !keeps_all || behaviour != "keeps").then(|| Choice {
            summary: format!("{behaviour} {topic}"),
            behaviour,
            kind: topic.clone(),
            topic,
            input: examiner.value(&input),
            actual: case.answer.clone(),
        })
    };
    let mut choices = Vec::from_iter(all(&examiner.profile).into_iter().filter_map(choice));
    choices.sort_by_key(|choice| choice.behaviour);
    choices
}

fn behaviour(profile: &Profile, Case { input, answer, .. }: &Case) -> &'static str {
    let Some(text) = answer.data() else {
        return if matches!(answer, Value::Error(_)) { "refuses" } else { "changes" };
    };
    let meant = if profile.hop() == Some(Hop::ClientParam) { input.clone() } else { profile.meaning(input) };
    let is_respelt = profile.role() == Role::Encodes && profile.meaning(text) == meant;
    match () {
        () if profile.hop() == Some(Hop::StaticFile) => "finds a file by",
        () if text == input => "keeps",
        () if text == meant => "decodes",
        () if is_respelt && text.len() > input.len() => "escapes",
        () if is_respelt && text.contains(&b'+') => "writes + for",
        () if is_respelt && text.len() < input.len() => "decodes",
        () if text == meant.trim_ascii() => "trims",
        () if str::from_utf8(text).is_ok_and(|text| text.contains('\u{FFFD}')) => "puts U+FFFD for",
        () => "changes",
    }
}
