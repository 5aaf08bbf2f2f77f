//! Verdicts that a vector cannot state: other kinds of strings, maps, faults and a library's own contract.

use pctcheck::value::Strings::{self, Bytes, CodePoints, Utf8, Utf16};
use pctcheck::{Language, Languages, Level, Profile, Value, Verdict};
use serde_json::{Value as Json, json};

use Verdict::{Allowed, Right};
const MUST: Verdict = Verdict::Wrong(Level::Must);
const SHOULD: Verdict = Verdict::Wrong(Level::Should);

const JAVASCRIPT: Language =
    Language { mistakes: &["TypeError", "RangeError"], has_uri_error: true, ..Language::PLAIN };

fn of(languages: &[&'static Language]) -> Languages {
    languages.iter().copied().collect()
}

fn named(id: &str) -> Profile {
    Profile::named(id).unwrap()
}

fn under(id: &str, contract: Json) -> pctcheck::Result<Profile> {
    named(id).with_contract(serde_json::from_value(contract).unwrap())
}

/// A value as JSON writes it. `{"map": pairs}` stands for a container without order.
fn value(json: Json) -> Value {
    match json.get("map") {
        Some(pairs) => Value::Map(serde_json::from_value(pairs.clone()).unwrap()),
        None => serde_json::from_value(json).unwrap(),
    }
}

fn settled(profile: &Profile, answer: Json) -> Value {
    let mut answer = value(answer);
    profile.settle(&mut answer);
    answer
}

/// Asserts the verdict of a profile, for a kind of strings, on each `input => answer`.
macro_rules! verdicts {
    ($profile:expr, $strings:expr; $($input:tt => $answer:tt is $verdict:expr;)+) => {{
        let profile: Profile = $profile;
        $(
            let input = Strings::input($strings, profile.takes(), &value(json!($input))).unwrap();
            let verdict = profile.judge(&input, $strings, &settled(&profile, json!($answer)));
            assert_eq!(verdict, $verdict, "{}: {} => {}", profile.id(), json!($input), json!($answer));
        )+
    }};
}

// These follow the macro, so that they can use it.
mod contracts;
mod descriptions;
mod envelopes;
mod verdicts;
