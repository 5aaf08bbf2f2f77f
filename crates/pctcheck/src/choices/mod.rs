//! What a subject does where its standard allows several answers.

mod wire;

use std::collections::BTreeMap;

use crate::alphabet::{self, SPECIAL_CHARS, escaped};
use crate::envelope::Setting;
use crate::examiner::{Case, Examiner};
use crate::finding::Choice;
use crate::outline::noun;
use crate::profile::Role;
use crate::token::{Class, Family, Script, Token, leading_token, significant};
use crate::triage::Care;
use crate::value::show;
use crate::value::{Strings, Takes, Value, pairs};
use crate::{Profile, Verdict};

/// A choice that is not about one token.
struct Structural {
    profile: &'static str,
    input: &'static [u8],
    topic: &'static str,
    /// What the canonical answer does, and what any other does.
    behaviours: [&'static str; 2],
}

const fn structural(
    profile: &'static str,
    input: &'static [u8],
    behaviours: [&'static str; 2],
    topic: &'static str,
) -> Structural {
    Structural { profile, input, topic, behaviours }
}

const STRUCTURAL: &[Structural] = &[
    structural("whatwg/form-parse", b"?k=v", ["keeps", "drops"], "a leading ?"),
    structural("whatwg/form-parse", b"k", ["gives an empty value for", "gives null for"], "a name without ="),
    structural("common/form-parse", b"?k=v", ["keeps", "drops"], "a leading ?"),
    structural("common/form-parse", b"k", ["gives an empty value for", "gives null for"], "a name without ="),
    structural("rfc8187/decode", b"ISO-8859-1''x", ["reads", "rejects"], "ISO-8859-1"),
    structural("common/form-serialize", b"x\xFEv\xFFk\xFEv", ["keeps", "changes"], "the order of names"),
    structural("rfc3986/path-split", b"/x/k", ["drops", "gives an empty segment for"], "a leading slash"),
    structural("rfc3986/normalize", b"x/../k", ["keeps", "removes"], "dot segments"),
    structural("rfc3986/normalize", b"x/%2E%2E/k", ["keeps", "removes"], "escaped dot segments"),
    structural("rfc3987/to-iri", b"x/../k", ["keeps", "removes"], "dot segments"),
    structural("rfc3986/reg-name", b"K", ["keeps", "lower-cases"], "capital letters"),
    structural("rfc8187/value", b"x", ["leaves out", "writes"], "the charset prefix"),
];

fn structural_for(profile: &Profile) -> impl Iterator<Item = &'static Structural> {
    STRUCTURAL.iter().filter(|question| question.profile == profile.id())
}

/// The inputs that draw out choices.
pub fn questions(profile: &Profile, care: Care) -> Vec<Vec<u8>> {
    if profile.role() == Role::Property || profile.is_comparison() {
        return Vec::new();
    } else if profile.hop().is_some() {
        return wire::questions(profile);
    }
    let mut texts: Vec<Vec<u8>> = (0..0x80).map(|byte| vec![byte]).collect();
    texts.extend(alphabet::tokens().into_iter().map(Vec::from));
    texts.extend(SPECIAL_CHARS.iter().flat_map(|c| [c.to_string().into_bytes(), escaped(c.to_string())]));
    texts.extend(
        ["%F4%90%80%80", "%F8%88%80%80%80", "%E0%80%80", "%4x", "%x4", "%xx", "%４１"].map(Vec::from),
    );
    if profile.syntax().escapes && care != Care::Frugal {
        let beside = |text: &Vec<u8>| {
            [[text, &b"x%41"[..]].concat(), [&b"%41"[..], text].concat(), [text, &b"%41"[..]].concat()]
        };
        texts.extend(texts.iter().flat_map(beside).collect::<Vec<_>>());
    }
    let frame = profile.frame();
    let places = frame.places(if profile.syntax().envelope.has_settings() { 2 } else { 1 });
    places
        .iter()
        .flat_map(|&place| texts.iter().map(move |text| frame.put(place, text)))
        .chain(structural_for(profile).map(|question| question.input.into()))
        .collect()
}

/// The choices that the answers to [`questions`] show, each with its smallest input.
pub fn choices(examiner: &Examiner, cases: &[Case]) -> Vec<Choice> {
    let mut cases: Vec<_> = cases.iter().filter(|case| !case.is_wrong()).collect();
    if examiner.profile.hop().is_some() {
        return wire::choices(examiner, &cases);
    }
    cases.sort_by_key(|case| case.input.len());
    // What it does in the usual setting goes without saying in the others.
    let (profile, usual) = (&examiner.profile, examiner.profile.frame().value(b""));
    let setting = |input: &[u8]| profile.open(input).map(|opened| opened.setting);
    cases.sort_by_key(|case| setting(&case.input) != setting(&usual));
    let mut found = BTreeMap::new();
    for case in cases {
        let structural = structural_for(profile).find(|question| question.input == case.input);
        let (behaviour, (topic, kind)) = match structural {
            Some(question) => (
                question.behaviours[usize::from(case.verdict != Verdict::Right)],
                (question.topic.into(), question.topic.into()),
            ),
            None => match about_a_token(examiner, case) {
                Some(choice) => choice,
                None => continue,
            },
        };
        let unusual =
            setting(&case.input).filter(|own| Some(*own) != setting(&usual) && structural.is_none());
        let place = unusual.map_or(String::new(), |setting| format!(" {}", setting.words()));
        found.entry((behaviour, topic.clone())).or_insert_with(|| Choice {
            summary: format!("{behaviour} {topic}{place}"),
            behaviour,
            topic: topic + &place,
            kind: kind + &place,
            input: examiner.value(&case.input),
            actual: case.answer.clone(),
        });
    }
    found.into_values().collect()
}

/// What the subject does in `case` and to what, if that is a choice.
fn about_a_token(examiner: &Examiner, case: &Case) -> Option<(&'static str, (String, String))> {
    let describe = |profile: &Profile, case: &Case| {
        let topic = topic(profile, case).filter(|_| is_open(profile, examiner.strings, case))?;
        Some((behaviour(profile, case), topic))
    };
    let Some(opened) = examiner.profile.open(&case.input) else { return describe(&examiner.profile, case) };
    // Any input may be rejected there, which is one choice and not one for each token.
    let is_malformed = |token: &Token| token.class.family() == Family::Malformed;
    if opened.setting == Setting::Latin1
        && !opened.profile.syntax().tokens(opened.text()).iter().any(is_malformed)
    {
        return None;
    }
    let (input, answer) = (opened.text().into(), opened.unwrap(&case.answer)?);
    describe(&opened.profile, &Case { input, answer, verdict: case.verdict })
}

/// The text of a question or of its answer, without the pair or the prefix around it.
fn unframed<'a>(profile: &Profile, text: &'a [u8]) -> &'a [u8] {
    match text {
        [b'k', b'=' | pairs::EQUALS, value @ ..] if profile.syntax().separators.is_some() => value,
        _ => text.strip_prefix(b"UTF-8''").or(text.strip_prefix(b"utf-8''")).unwrap_or(text),
    }
}

/// Whether the profile allows some other answer too.
fn is_open(profile: &Profile, strings: Strings, case: &Case) -> bool {
    let text = unframed(profile, &case.input);
    let name: &[u8] = if profile.takes() == Takes::Pairs { b"k=" } else { b"" };
    let others = [
        Value::Error(String::new()),
        Value::Text([name, text].concat()),
        Value::Text([name, &escaped(text)].concat()),
    ];
    case.verdict == Verdict::Allowed
        || others.iter().any(|other| profile.judge(&case.input, strings, other) == Verdict::Allowed)
}

/// What a question is about: exactly, and broadly.
fn topic(profile: &Profile, case: &Case) -> Option<(String, String)> {
    const FOREIGN: &str = "characters that a URI cannot hold";
    let tokens = profile.syntax().tokens(&case.input);
    let classes: Vec<_> = significant(&tokens).iter().map(|token| token.class).collect();
    // To an encoder `%41` is three characters, and what it does to the digits says nothing about the `%`.
    let is_one_token = |text: &[u8]| !text.is_empty() && leading_token(text, false).1 == text.len();
    if !profile.syntax().escapes && !is_one_token(unframed(profile, &case.input)) {
        return None;
    }
    let describe = |class: Class| match class {
        Class::Char(_) => (noun(Class::Char(Script::Latin1)).1, FOREIGN.into()),
        Class::Ascii(byte) if byte.is_ascii_control() => (noun(Class::Ascii(1)).1, FOREIGN.into()),
        Class::Ascii(_) => ("punctuation that a URI cannot hold".into(), FOREIGN.into()),
        Class::Malformed(_) => (noun(class).1, "malformed escapes".into()),
        Class::BadUtf8(_) => (noun(class).1, "invalid UTF-8".into()),
        Class::EscapedChar(script) if script < Script::Combining => {
            ("escaped symbols".into(), "escaped symbols".into())
        }
        Class::EscapedChar(_) => (noun(class).1, "escaped invisible characters".into()),
        _ => (noun(class).1, noun(class).1),
    };
    match classes[..] {
        [Class::Ascii(byte)] if profile.role() == Role::Encodes && !byte.is_ascii_control() => {
            Some((show::characters([byte]), show::characters([byte])))
        }
        [only] if only.family() != Family::Gap => Some(describe(only)),
        [Class::EscapedAscii(b'A'), other] | [other, Class::EscapedAscii(b'A')]
            if other.family() != Family::Escape =>
        {
            let (exact, broad) = describe(other);
            let beside = if broad == FOREIGN { exact } else { broad };
            Some((format!("a good escape beside {beside}"), "a good escape beside bad input".into()))
        }
        _ => None,
    }
}

fn behaviour(profile: &Profile, case: &Case) -> &'static str {
    let answer = match (&case.answer, case.answer.as_pairs(), case.answer.items()) {
        (Value::Error(_), ..) => return "rejects",
        (_, Some(pairs), _) => pairs.into_iter().flat_map(|(_, value)| value).copied().collect(),
        (_, None, Some(segments)) => segments.iter().filter_map(Value::data).collect::<Vec<_>>().join(&b'/'),
        (text, ..) => unframed(profile, text.data().unwrap_or_default()).to_vec(),
    };
    let input = unframed(profile, &case.input);
    let count = |text: &[u8], part: &[u8]| text.windows(part.len()).filter(|window| *window == part).count();
    let replacements = |text: &[u8]| count(&pct_codec::decode(text), "\u{FFFD}".as_bytes());
    match () {
        // Beside bad input, the question is what becomes of the good escape.
        () if count(input, b"%41") > 0 => {
            if count(&answer, b"%41") > 0 {
                "keeps"
            } else {
                "decodes"
            }
        }
        () if answer.eq_ignore_ascii_case(input) || is_form_text(input, &answer) => "keeps",
        () if replacements(&answer) > replacements(input) => "puts U+FFFD for",
        // Handing on bytes is not reading them as UTF-8, which for an overlong form would be a bug.
        () if matches!(&case.answer, Value::Bytes(bytes) if str::from_utf8(bytes).is_err()) => {
            "returns the bytes of"
        }
        () if answer.is_empty() => "drops",
        () if answer == b"+" => "writes + for",
        () if count(&answer, b"%") > count(input, b"%") || count(&answer, b"%25") > 0 => "escapes",
        () => "decodes",
    }
}

/// Whether `answer` is `input` with a space for each `+`, as any form decoder writes it.
fn is_form_text(input: &[u8], answer: &[u8]) -> bool {
    input.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).eq(answer.iter().copied())
}
