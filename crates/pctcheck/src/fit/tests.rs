//! Fitting, with a closure as the function and no process, sweep or report around it.

use pct_codec::sets::UNRESERVED;

use super::evidence::{Observation, Observed, Oracle};
use super::{Care, Fitted, Standing};
use crate::examiner::Examiner;
use crate::model::{Reference, words};
use crate::{Result, Subject, subject};

impl Oracle for Examiner {
    fn observe(&mut self, inputs: Vec<Vec<u8>>) -> Result<Vec<Observed>> {
        Ok(self.ask(inputs)?.into_iter().map(|case| Observation::of(&self.profile, case)).collect())
    }

    fn is_spent(&self) -> bool {
        false
    }
}

fn encode(text: &str) -> String {
    pct_codec::encode(text, &UNRESERVED).into_owned()
}

fn decode(text: &str) -> String {
    pct_codec::decode_utf8_lossy(text).into_owned()
}

struct Lab(Fitted, Examiner);

impl Lab {
    /// A model of `subject` that accounts for its answers to `inputs`.
    fn of(subject: Subject, inputs: &[&str]) -> Self {
        let examiner = Examiner::start(&subject).unwrap();
        let mut lab = Self(
            Fitted::new(Reference::new(&examiner.profile, examiner.strings, &subject), Care::Thorough),
            examiner,
        );
        lab.learn(inputs);
        lab
    }

    fn ask(&mut self, inputs: &[&str]) -> Vec<Observed> {
        self.1.observe(inputs.iter().map(|&input| input.into()).collect()).unwrap()
    }

    fn learn(&mut self, inputs: &[&str]) {
        let answers = self.ask(inputs);
        assert!(answers.iter().all(|it| it.level.is_some()));
        assert_eq!(self.0.learn(&mut self.1, answers).unwrap().untraced, 0);
    }

    fn causes(&self) -> Vec<String> {
        let words =
            |cause: &Vec<usize>| words::describe(&[self.0.wrong_side_of(cause[0])], false, &self.0.reference);
        let mut all = Vec::from_iter(self.0.causes().iter().map(|cause| words(cause).unwrap()));
        all.sort();
        all
    }

    fn predicts(&mut self, inputs: &[&str]) -> bool {
        self.ask(inputs).iter().all(|it| it.is_predicted_by(&self.0.model()))
    }
}

#[test]
fn one_answer_leads_to_the_whole_set() {
    let set = UNRESERVED.keep(b"[\\]^`");
    let keeps = subject!("rfc3986/unreserved", |x| pct_codec::encode(x, &set).into_owned());
    let mut lab = Lab::of(keeps, &["some [long] input"]);
    assert_eq!(lab.causes(), ["leaves [ \\ ] ^ ` unescaped"]);
    assert!(lab.predicts(&["a^b", "`é`{"]));
}

#[test]
fn a_rule_at_the_right_stage_predicts_its_knock_on_effects() {
    let skips = |x: &str| {
        decode(&["%a", "%b", "%c", "%d", "%e", "%f"].iter().fold(x.to_owned(), |text, start| {
            let is_escape = |at: usize| pct_codec::escape_at(text.as_bytes(), at).is_some();
            let percent = |(at, c): (usize, char)| {
                if text[at..].starts_with(start) && is_escape(at) { "%25".into() } else { c.to_string() }
            };
            text.char_indices().map(percent).collect()
        }))
    };
    let mut lab = Lab::of(subject!("whatwg/decode-utf8", |x| skips(x)), &["%c3%a9"]);
    assert_eq!(lab.causes(), ["does not decode an escape whose first digit is in lower case"]);
    assert!(lab.predicts(&["%E2%82%ac", "%f0%9F%98%80", "%2f"]));
}

#[test]
fn two_faults_on_one_character_are_two_causes() {
    let tidy = |x: &str| {
        let mut text = Vec::from(x.trim_matches(' '));
        text.dedup_by(|a, b| (*a, *b) == (b' ', b' '));
        encode(str::from_utf8(&text).unwrap())
    };
    let lab = Lab::of(subject!("rfc3986/unreserved", |x| tidy(x)), &[" a  b ", " "]);
    assert_eq!(lab.causes().len(), 2, "{:?}", lab.causes());
    assert!(lab.causes().contains(&"trims a space".into()), "{:?}", lab.causes());
}

#[test]
fn a_fault_in_names_says_so() {
    let parse = |x: &str| {
        Vec::from_iter(
            pct_codec::form::parse(x).map(|(name, value)| (name.replace('.', "_"), value.into_owned())),
        )
    };
    let mut lab = Lab::of(subject!("whatwg/form-parse", |x| parse(x)), &["a.b=c.d"]);
    assert_eq!(lab.causes(), ["reads . as _ in names"]);
    assert!(lab.predicts(&["%2E=%2E&k=."]));
}

#[test]
fn a_limit_is_a_number() {
    let cuts = subject!("rfc3986/unreserved", |x| encode(&String::from_iter(x.chars().take(70))));
    assert_eq!(
        Lab::of(cuts, &[&"é-".repeat(99)]).causes(),
        ["keeps only the first 70 characters of the input"]
    );
}

#[test]
fn what_no_action_describes_is_one_cause_and_hides_no_other() {
    let scramble = |c: char| if c.is_ascii() { c } else { char::from(b'a' + (u32::from(c) % 23) as u8) };
    let tangled = subject!("rfc3986/unreserved", |x| encode(&String::from_iter(
        x.replace(";;", ";").chars().map(scramble)
    )));
    let mut lab = Lab::of(tangled, &["é", "Ж", "€", "😀"]);
    assert_eq!(lab.causes().len(), 1, "{:?}", lab.causes());
    lab.learn(&["é;;"]);
    assert_eq!(lab.causes().len(), 2, "{:?}", lab.causes());
}

#[test]
fn an_accepted_departure_that_must_grow_is_news() {
    let drops = subject!("rfc3986/unreserved", |x| encode(&x.replace(['\u{2028}', '丐'], "")));
    let mut lab = Lab::of(drops, &["\u{2028}"]);
    lab.0.parts[0].standing = Standing::Accepted;
    lab.learn(&["a\u{2028}\u{2028}b"]);
    assert!(matches!(lab.0.parts[0].standing, Standing::Accepted));
    lab.learn(&["丐"]);
    assert!(matches!(&lab.0.parts[0].standing, Standing::Spread(news) if news.input == "丐".as_bytes()));
}
