//! What a subject does where its standard allows several answers.

use std::collections::BTreeMap;

use crate::examiner::{Case, Examiner};
use crate::inputs::Frame;
use crate::inputs::alphabet::{self, SPECIAL_CHARS, escaped};
use crate::profile::Role;
use crate::report::{Choice, show};
use crate::token::{Class, Family, Flaw, Script, Tail};
use crate::triage::{core, noun};
use crate::value::{Takes, Value};
use crate::{Profile, Verdict};

/// Questions about structure: an input, and what it is about.
const STRUCTURE: &[(&[u8], &str)] = &[
    (b"?k=v", "a leading ?"),
    (b"k", "a name without ="),
    (b"x\xFEv\xFFk\xFEv", "the order of names"),
    (b"/x/k", "a leading slash"),
    (b"x/./k", "dot segments"),
    (b"x/../k", "dot segments"),
    (b"x/%2E%2E/k", "escaped dot segments"),
];

/// The inputs that draw out choices.
pub fn questions(profile: &Profile) -> Vec<Vec<u8>> {
    let mut texts: Vec<Vec<u8>> = (0..0x80).map(|byte| vec![byte]).collect();
    texts.extend(alphabet::tokens().into_iter().map(Vec::from));
    texts.extend(SPECIAL_CHARS.iter().flat_map(|c| [c.to_string().into_bytes(), escaped(c.to_string())]));
    texts.extend(["%F4%90%80%80", "%F8%88%80%80%80", "%E0%80%80", "%4x", "%x4", "%４１"].map(Vec::from));
    if profile.syntax().escapes {
        let beside = |text: &Vec<u8>| {
            [[text, &b"x%41"[..]].concat(), [&b"%41"[..], text].concat(), [text, &b"%41"[..]].concat()]
        };
        texts.extend(texts.iter().flat_map(beside).collect::<Vec<_>>());
    }
    let frame = Frame::of(profile);
    texts
        .iter()
        .map(|text| frame.value(text))
        .chain(STRUCTURE.iter().map(|(input, _)| input.to_vec()))
        .collect()
}

/// The choices that the answers to [`questions`] show, each with its smallest input.
pub fn choices(examiner: &Examiner, mut cases: Vec<Case>) -> Vec<Choice> {
    cases.sort_by_key(|case| case.input.len());
    let mut found = BTreeMap::new();
    for case in cases.iter().filter(|case| !case.is_wrong() && is_open(examiner, case)) {
        let Some(topic) = topic(examiner, case) else { continue };
        let behaviour = behaviour(examiner, case);
        found.entry((behaviour, topic.clone())).or_insert_with(|| Choice {
            summary: format!("{behaviour} {topic}"),
            behaviour,
            topic,
            input: examiner.value(&case.input),
            actual: case.answer.clone(),
        });
    }
    found.into_values().collect()
}

/// Whether the profile allows some other answer too.
fn is_open(examiner: &Examiner, case: &Case) -> bool {
    let (profile, strings) = (&examiner.profile, examiner.strings);
    if profile.role() == Role::Property || profile.is_comparison() {
        return false;
    }
    let frame_len = Frame::of(profile).value(b"").len() * usize::from(profile.takes() == Takes::Pairs);
    let text = case.input.get(frame_len..).unwrap_or_default();
    let framed = |text: &[u8]| Value::Text(if frame_len > 0 { [b"k=", text].concat() } else { text.into() });
    let others = || {
        let items = case.answer.items().unwrap_or_default();
        [
            Value::Error(String::new()),
            framed(text),
            framed(&escaped(text)),
            framed(&pct_codec::remove_dot_segments(&pct_codec::normalize(text))),
            Value::Text("k=v&x=v".into()),
            Value::pairs([("k", "v")]),
            Value::List(vec![Value::List(vec![Value::Text(text.into()), Value::Null])]),
            Value::List([&[Value::Text(Vec::new())], items].concat()),
        ]
    };
    case.verdict == Verdict::Allowed
        || others().iter().any(|other| profile.judge(&case.input, strings, other) == Verdict::Allowed)
}

fn topic(examiner: &Examiner, case: &Case) -> Option<String> {
    let profile = &examiner.profile;
    if let Some((_, about)) = STRUCTURE.iter().find(|(input, _)| *input == case.input) {
        let structural =
            profile.role() != Role::Encodes || profile.takes() == Takes::Pairs && case.input.contains(&0xFF);
        return (structural && (profile.syntax().separators.is_some() || case.input.contains(&b'/')))
            .then(|| about.to_string());
    }
    let classes: Vec<_> =
        core(&profile.syntax().tokens(&case.input)).iter().map(|token| token.class).collect();
    let broad = |class: Class| match class {
        Class::Char(_) => noun(Class::Char(Script::Latin1)).1,
        Class::Ascii(byte) if byte.is_ascii_control() => noun(Class::Ascii(1)).1,
        Class::Ascii(_) => "punctuation that a URI cannot hold".into(),
        _ => noun(class).1,
    };
    match classes[..] {
        [Class::Ascii(byte)] if profile.role() == Role::Encodes && !byte.is_ascii_control() => {
            Some(show::characters([byte]))
        }
        [Class::EscapedChar(script)] if script < Script::Combining => Some("escaped symbols".into()),
        [only] => Some(broad(only)),
        [Class::EscapedAscii(b'A'), other] | [other, Class::EscapedAscii(b'A')]
            if other.family() != Family::Escape =>
        {
            let other = match other {
                Class::BadUtf8(_) => Class::BadUtf8(Flaw::Continuation),
                Class::Malformed(_) => Class::Malformed(Tail::Nothing),
                _ => other,
            };
            Some(format!("an escape beside {}", broad(other)))
        }
        _ => None,
    }
}

fn behaviour(examiner: &Examiner, case: &Case) -> &'static str {
    let parts: Vec<&[u8]> = match &case.answer {
        Value::Error(_) => return "rejects",
        answer => match answer.as_pairs() {
            Some(pairs) => pairs.into_iter().map(|(_, value)| value).collect(),
            None => answer
                .items()
                .map_or(vec![answer], |items| items.iter().collect())
                .into_iter()
                .filter_map(Value::data)
                .collect(),
        },
    };
    let framed = examiner.profile.syntax().separators.is_some();
    let unframe = |text: &[u8]| {
        if framed && text.first() == Some(&b'k') {
            text.get(2..).unwrap_or_default().to_vec()
        } else {
            text.to_vec()
        }
    };
    let (input, answer) = (unframe(&case.input), parts.join(&b'/'));
    let answer = if examiner.profile.takes() == Takes::Pairs { unframe(&answer) } else { answer };
    let replacements = |text: &[u8]| {
        pct_codec::decode(text).windows(3).filter(|bytes| *bytes == "\u{FFFD}".as_bytes()).count()
    };
    let escapes = |text: &[u8]| text.iter().filter(|&&byte| byte == b'%').count();
    if STRUCTURE.iter().any(|(input, _)| *input == case.input) {
        return if case.verdict == Verdict::Right {
            "keeps to the default on"
        } else {
            "takes the alternative on"
        };
    }
    match () {
        () if answer.eq_ignore_ascii_case(&input) => "keeps",
        () if replacements(&answer) > replacements(&input) => "puts U+FFFD for",
        () if answer == b"+" => "writes + for",
        () if escapes(&answer) > escapes(&input) || answer.windows(3).any(|bytes| bytes == b"%25") => {
            "escapes"
        }
        () => "decodes",
    }
}
