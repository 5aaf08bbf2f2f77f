//! The lint of the corpus, and the agreement of vectors and profiles, which are written apart.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use pctcheck::profile::{PROFILES, Role};
use pctcheck::value::Strings;
use pctcheck::vectors::{self, Source, Vector, VectorFile};
use pctcheck::{Level, Profile, Value, Verdict};
use pctcheck_vectors::{FILES, RELEASED_IDS, RULES, SCHEMA};
use serde::Deserialize;
use serde_json::json;

/// The kinds of bug that libraries have shipped.
const SHIPPED_KINDS: &str = "astral double-decoding double-encoding empty-pair equals-in-value hex-case \
    invalid-utf8 lone-surrogate malformed-escape-throws missing-zero-pad non-ascii-not-utf8 \
    normalise-over-decodes plus-handling raw-non-ascii-with-escape sign-or-space-as-hex special-code-point \
    special-key stray-percent-not-encoded wrong-set";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    id: String,
    text: String,
    source: Source,
    profiles: Vec<String>,
}

fn rules() -> Vec<Rule> {
    let mut file: serde_json::Value = serde_json::from_str(RULES).unwrap();
    serde_json::from_value(file["rules"].take()).unwrap()
}

fn profiles_with_a_standard() -> impl Iterator<Item = Profile> {
    PROFILES.iter().map(Profile::from).filter(|profile| profile.role() != Role::Property)
}

/// Fails with every offender, not just the first.
#[track_caller]
fn assert_none(what: &str, offenders: impl IntoIterator<Item = impl ToString>) {
    let offenders: Vec<_> = offenders.into_iter().map(|offender| offender.to_string()).collect();
    assert!(offenders.is_empty(), "{what}:\n{}", offenders.join("\n"));
}

#[track_caller]
fn assert_no_vector(what: &str, mut offends: impl FnMut(&Vector) -> bool) {
    assert_none(
        what,
        vectors::builtin().into_iter().filter(|vector| offends(vector)).map(|vector| vector.id),
    );
}

fn schema_error(file: &serde_json::Value) -> Option<String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:vectors", serde_json::from_str(SCHEMA).unwrap()).unwrap();
    let schema = compiler.compile("urn:vectors", &mut schemas).unwrap();
    schemas.validate(file, schema).err().map(|error| format!("{error:#}"))
}

fn verdict(vector: &Vector, answer: &Value) -> Verdict {
    let (strings, input) = vector.case().unwrap();
    let (profile, mut answer) = (vector.full_profile().unwrap(), answer.clone());
    profile.settle(&mut answer);
    profile.judge(&input, strings, &answer)
}

#[test]
fn files_and_exports_match_the_schema() {
    let export = VectorFile::export(vectors::builtin()).to_json();
    let texts = FILES.iter().map(|(_, text)| *text).chain([&*export]);
    assert_none("invalid", texts.filter_map(|text| schema_error(&serde_json::from_str(text).unwrap())));
}

#[test]
fn the_schema_rejects_a_missing_citation_and_malformed_values() {
    let good = json!(VectorFile::new(vectors::builtin()[..1].to_vec()));
    assert_eq!(schema_error(&good), None);
    for (key, value) in [
        ("source", json!({"name": "RFC 3986"})),
        ("source", json!({"name": "RFC 3986", "section": " "})),
        ("why", json!("")),
        ("level", json!("may")),
        ("input", json!({"hex": "f"})),
        ("input", json!({"error": "only an answer can be one"})),
        ("expected", json!([["a", "b", "c"]])),
        ("expect", json!("a")),
    ] {
        let mut bad = good.clone();
        bad["vectors"][0][key] = value;
        assert!(schema_error(&bad).is_some(), "{bad}");
    }
}

#[test]
fn each_profile_has_its_own_file() {
    let files: BTreeSet<_> = FILES.iter().map(|(profile, _)| *profile).collect();
    assert_eq!(files, profiles_with_a_standard().map(|profile| profile.id()).collect());
    for (profile, text) in FILES {
        let vectors = vectors::parse(Path::new(profile), text).unwrap().vectors;
        let at_home = |vector: &Vector| {
            vector.profile == *profile
                && vector.id.rsplit_once('/').is_some_and(|(start, _)| start == *profile)
        };
        assert_none("misplaced", vectors.iter().filter(|vector| !at_home(vector)).map(|vector| &vector.id));
    }
}

#[test]
fn no_id_or_case_comes_twice() {
    let (mut ids, mut cases) = (HashSet::new(), HashSet::new());
    assert_no_vector("repeated id", |vector| !ids.insert(vector.id.clone()));
    assert_no_vector("repeated case", |vector| {
        let label = vector.charset.as_deref().map(str::to_ascii_lowercase);
        !cases.insert((vector.profile.clone(), label, vector.case().unwrap().1))
    });
}

#[test]
fn released_ids_are_those_of_the_corpus() {
    let released: BTreeSet<_> = RELEASED_IDS.lines().map(String::from).collect();
    let present: BTreeSet<_> = vectors::builtin().into_iter().map(|vector| vector.id).collect();
    assert_none("released and gone", released.difference(&present));
    assert_none("missing from vectors/released-ids.txt", present.difference(&released));
}

#[test]
fn every_rule_of_every_profile_has_a_vector() {
    let rules = rules();
    let stated: BTreeSet<_> = rules
        .iter()
        .flat_map(|rule| rule.profiles.iter().map(|profile| format!("{profile} {}", rule.id)))
        .collect();
    let tested: BTreeSet<_> = vectors::builtin()
        .into_iter()
        .map(|vector| format!("{} {}", vector.profile, vector.rule.unwrap_or_default()))
        .collect();
    assert_none("rule without a vector", stated.difference(&tested));
    assert_none("not in vectors/rules.json", tested.difference(&stated));
    let has_rule = |id: &str| rules.iter().any(|rule| rule.profiles.iter().any(|profile| profile == id));
    let ids = profiles_with_a_standard().map(|profile| profile.id());
    assert_none("profile without a rule", ids.filter(|id| !has_rule(id)));
}

#[test]
fn rules_are_distinct_and_cited() {
    let mut ids = HashSet::new();
    let blank = |rule: &Rule| [&rule.text, &rule.source.name, &rule.source.section].contains(&&String::new());
    let faulty = rules().into_iter().filter(|rule| !ids.insert(rule.id.clone()) || blank(rule));
    assert_none("repeated or incomplete", faulty.map(|rule| rule.id));
}

#[test]
fn every_kind_of_shipped_bug_has_a_vector_with_a_counterexample() {
    let vectors = vectors::builtin().into_iter().filter(|vector| vector.counterexample.is_some());
    let kinds: BTreeSet<_> = vectors.filter_map(|vector| vector.kind).collect();
    assert_eq!(kinds, SHIPPED_KINDS.split(' ').map(String::from).collect());
}

#[test]
fn every_encoder_is_given_every_printable_character() {
    for profile in profiles_with_a_standard().filter(|profile| profile.role() == Role::Encodes) {
        let vectors = vectors::builtin_for(profile.id());
        let given: HashSet<_> = vectors.iter().flat_map(|vector| vector.case().unwrap().1).collect();
        assert_none(
            profile.id(),
            (b' '..=b'~')
                .filter(|byte| !given.contains(byte) && profile.covers(&[b'x', *byte, b'x'], Strings::Utf8))
                .map(char::from),
        );
    }
}

#[test]
fn profiles_give_the_expected_answers() {
    assert_no_vector("the profile answers otherwise", |vector| !vector.is_met_by_reference().unwrap());
}

#[test]
fn profiles_allow_the_listed_answers() {
    assert_no_vector("the profile objects", |vector| {
        vector
            .allowed
            .iter()
            .chain([&vector.expected])
            .any(|answer| verdict(vector, answer) > Verdict::Allowed)
    });
}

#[test]
fn profiles_find_each_counterexample_at_its_level() {
    assert_no_vector("the profile judges otherwise", |vector| {
        vector.counterexample.iter().any(|wrong| verdict(vector, wrong) != Verdict::Wrong(vector.level))
    });
}

/// Answers near the expected one: a rejection, the input, and each change to one byte or escape.
fn near_misses(vector: &Vector) -> Vec<Value> {
    let mut answers = vec![Value::Error("rejected".into()), vector.input.clone()];
    let text = vector.expected.data().unwrap_or_default();
    for (at, byte) in text.iter().enumerate() {
        let mut replace = |length: usize, with: &[u8]| {
            answers.push(Value::Text([&text[..at], with, &text[at + length..]].concat()));
        };
        replace(1, b"");
        replace(1, format!("%{byte:02X}").as_bytes());
        if let Some(decoded) = pct_codec::escape_at(text, at) {
            replace(3, &[decoded]);
            replace(3, &text[at..at + 3].to_ascii_lowercase());
        }
    }
    answers
}

/// A project that tests with an export has only the list to go by.
#[test]
fn exhaustive_vectors_list_every_answer_that_the_profile_allows() {
    let unlisted = vectors::builtin().into_iter().filter(|vector| vector.exhaustive).filter_map(|vector| {
        let allowed = |answer: &Value| verdict(&vector, answer) < Verdict::Wrong(Level::Should);
        let answer =
            near_misses(&vector).into_iter().find(|answer| !vector.accepts(answer) && allowed(answer))?;
        Some(format!("{}: {}", vector.id, json!(answer)))
    });
    assert_none("allowed and not listed", unlisted);
}
