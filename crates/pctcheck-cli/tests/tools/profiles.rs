//! Every profile gives the answers of its vectors.

use std::collections::{BTreeMap, BTreeSet};

use pctcheck::profile::{PROFILES, Role, Standard};
use pctcheck::value::Takes;
use pctcheck::vectors::{self, Vector};
use pctcheck::{Profile, Value};

use super::{fails, run};

fn input(vector: &Vector, profile: &Profile) -> Option<Vec<u8>> {
    match (&vector.input, profile.takes()) {
        (pairs, Takes::Pairs) => serde_json::to_vec(pairs).ok(),
        // A pipe cannot carry a lone surrogate.
        (Value::Text(text), _) => str::from_utf8(text).ok().map(Vec::from),
        (bytes, _) => bytes.data().map(Vec::from),
    }
}

fn gives(vector: &Vector, output: &[u8]) -> bool {
    let is_list = vector.expected.items().is_some();
    let answer =
        if is_list { serde_json::from_slice(output).ok() } else { Some(Value::Bytes(output.into())) };
    answer.is_some_and(|answer| vector.accepts(&answer))
}

#[test]
fn every_profile_with_an_answer_passes_its_vectors() {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for vector in vectors::builtin() {
        groups.entry((vector.profile.clone(), vector.charset.clone())).or_default().push(vector);
    }
    let mut tested = BTreeSet::new();
    for ((id, charset), vectors) in groups {
        let profile = Profile::named(&id).unwrap();
        let mut arguments =
            vec![if profile.role() == Role::Encodes { "encode" } else { "decode" }, "-p", &id];
        arguments.extend(charset.iter().flat_map(|charset| ["--charset", charset]));
        // Where the RFCs leave malformed input open, vectors expect it to stay.
        if profile.role() != Role::Encodes
            && !matches!(profile.standard(), Standard::Whatwg | Standard::Ecma | Standard::Fetch)
        {
            arguments.push("--lenient");
        }
        let cases = vectors.iter().filter_map(|vector| Some((vector, input(vector, &profile)?)));
        let (lines, alone): (Vec<_>, Vec<_>) = cases.partition(|(vector, input)| {
            let has_break = |data: &[u8]| data.iter().any(|byte| b"\r\n".contains(byte));
            !has_break(input)
                && vector.expected.error_class().is_none()
                && !vector.expected.data().is_some_and(has_break)
        });
        let text: Vec<u8> = lines.iter().flat_map(|(_, input)| [input, &b"\n"[..]].concat()).collect();
        let output = run(&[&arguments[..], &["--lines"]].concat(), text);
        assert!(output.status.success(), "{id}: {}", String::from_utf8_lossy(&output.stderr));
        let answers: Vec<_> = output.stdout.split(|&byte| byte == b'\n').collect();
        assert_eq!(answers.len(), lines.len() + 1, "{id}");
        for ((vector, _), answer) in lines.iter().zip(answers) {
            assert!(gives(vector, answer), "{}: {}", vector.id, answer.escape_ascii());
            tested.insert(profile.id());
        }
        for (vector, input) in alone {
            let output = run(&arguments, input);
            let is_right = match vector.expected.error_class() {
                Some(_) => output.status.code() == Some(2),
                None => output.status.success() && gives(vector, &output.stdout),
            };
            assert!(is_right, "{}: {output:?}", vector.id);
        }
    }
    for profile in PROFILES.iter().map(Profile::from).filter(|profile| profile.role() != Role::Property) {
        assert!(tested.contains(profile.id()), "no vector of {} was run", profile.id());
    }
}

#[test]
fn a_profile_that_does_not_fit_is_refused() {
    fails(&["encode", "-p", "ecma/decodeURI", "x"], "", &["ecma/decodeURI reads escapes", "pctcheck decode"]);
    fails(&["decode", "-p", "whatwg/path", "x"], "", &["whatwg/path encodes", "pctcheck encode"]);
    fails(&["encode", "-p", "property/no-crash", "x"], "", &["no answer of its own"]);
    fails(&["encode", "-p", "componet", "x"], "", &["no profile named `componet`", "did you mean component"]);
    fails(&["encode", "-p", "ecma/escape", "--charset", "latin1", "x"], "", &["--charset does not apply"]);
    fails(&["decode", "-p", "whatwg/form-parse", "--repeat", "x"], "", &["--repeat does not apply"]);
    fails(&["encode", "--charset", "klingon", "x"], "", &["no charset named `klingon`"]);
    fails(&["encode", "-p", "whatwg/form-serialize", "a=b"], "", &["JSON list of pairs", "column 1"]);
    fails(&["encode", "-p", "whatwg/form-serialize", r#"[["a", ["b"]]]"#], "", &["is not text"]);
}
