//! Finding the profile that a function is nearest to, and how it differs.

use std::collections::HashSet;

use serde::Serialize;

use crate::check::{Options, check};
use crate::examiner::{Case, Examiner};
use crate::inputs::alphabet::{self, SPECIAL_CHARS, escaped};
use crate::inputs::{Depth, Frame};
use crate::profile::{Contract, PROFILES, Role};
use crate::report::{Example, Finding, Report, show};
use crate::triage::Triage;
use crate::value::{Strings, Takes, Value};
use crate::{Profile, Result, Subject, Verdict};

/// How many of the nearest profiles are tried with a declaration.
const CANDIDATES: usize = 30;

/// What a function is.
#[derive(Debug, Serialize)]
pub struct Identity {
    /// The subject's name.
    pub subject: String,
    /// The nearest profile.
    pub profile: &'static str,
    /// That profile and the difference, in words.
    pub summary: String,
    /// Whether it has no difference at all.
    pub exact: bool,
    /// The declaration that covers the difference, as far as one can.
    pub contract: Contract,
    /// What no declaration covers.
    pub findings: Vec<Finding>,
    /// Other profiles that it meets as it is, on the same sample of inputs.
    pub also_conforms_to: Vec<&'static str>,
}

/// One answer for each kind of token.
fn sample(examiner: &mut Examiner) -> Result<Vec<Case>> {
    let mut texts: Vec<Vec<u8>> =
        (0..0x80).flat_map(|byte| [vec![b'x', byte, b'x'], escaped([byte])]).collect();
    texts.extend(alphabet::tokens().iter().map(|token| [token, &b"x"[..]].concat()));
    texts
        .extend(SPECIAL_CHARS[..8].iter().flat_map(|c| [c.to_string().into_bytes(), escaped(c.to_string())]));
    texts.extend(
        ["%41%", "%41%FF", "k=v&x=v", "/x/../k", "%41.test", "%C3%A9.test", "x%25x.test", "x%FF.test"]
            .map(Vec::from),
    );
    let frame = Frame::of(&examiner.profile);
    let inputs = texts
        .into_iter()
        .map(|text| if examiner.profile.takes() == Takes::Pairs { frame.value(&text) } else { text });
    Triage::new(examiner).ask(examiner, inputs.collect())
}

/// How far `cases` are from a profile. Smaller is nearer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    /// Answers to well-formed input that are not the canonical one, for each thousand.
    differences: usize,
    /// Wrong answers that no declaration could cover.
    faults: usize,
}

fn verdict(profile: &Profile, strings: Strings, case: &Case) -> Verdict {
    let mut answer = case.answer.clone();
    profile.settle(&mut answer);
    profile.judge(&case.input, strings, &answer)
}

/// How far `cases` are from `profile`, and whether none of them is wrong. `None` if it covers none.
fn distance(profile: &Profile, strings: Strings, cases: &[Case]) -> Option<(Distance, bool)> {
    let (mut distance, mut conforms, mut covered) = (Distance::default(), true, 0);
    for case in cases.iter().filter(|case| profile.covers(&case.input, strings)) {
        let verdict = verdict(profile, strings, case);
        let wrong = matches!(verdict, Verdict::Wrong(_));
        let well_formed = Strings::Utf8.holds(profile.takes(), &case.input);
        covered += 1;
        conforms &= !wrong;
        distance.differences += 1000 * usize::from(well_formed && verdict != Verdict::Right);
        distance.faults += usize::from(wrong && !(well_formed && profile.role() == Role::Encodes));
    }
    (covered > 0)
        .then(|| (Distance { differences: distance.differences.div_ceil(covered), ..distance }, conforms))
}

/// Each profile that takes such input with its [`distance`], the nearest first.
fn ranking(takes: Takes, strings: Strings, cases: &[Case]) -> Vec<(Distance, bool, Profile)> {
    let profiles = PROFILES
        .iter()
        .map(Profile::from)
        .filter(|profile| profile.takes() == takes && profile.role() != Role::Property);
    let measure = |profile| {
        distance(&profile, strings, cases).map(|(distance, conforms)| (distance, conforms, profile))
    };
    let mut ranking: Vec<_> = profiles.filter_map(measure).collect();
    ranking.sort_by_key(|(distance, ..)| *distance);
    ranking
}

/// The examples of `findings`, to be judged by other profiles.
fn witnesses(examiner: &Examiner, findings: &[Finding]) -> Vec<Case> {
    let case = |example: &Example| {
        Some(Case {
            input: examiner.input(&example.input)?,
            answer: example.actual.clone(),
            verdict: Verdict::Right,
        })
    };
    findings.iter().flat_map(Finding::examples).filter_map(case).collect()
}

/// Another profile that a subject with new findings matches exactly.
pub(crate) fn exact_match(examiner: &mut Examiner, report: &Report) -> Result<Option<&'static str>> {
    let mut cases = witnesses(examiner, &report.findings);
    let faulty = cases.iter().any(|case| matches!(case.answer, Value::Fault(_)));
    if faulty || report.findings.iter().all(|finding| finding.known) || examiner.profile.is_comparison() {
        return Ok(None);
    }
    cases.extend(sample(examiner)?);
    let nearest = ranking(examiner.profile.takes(), examiner.strings, &cases).into_iter().next();
    let exact = nearest
        .filter(|(distance, _, profile)| *distance == Distance::default() && profile.id() != report.profile);
    Ok(exact.map(|(.., profile)| profile.id()))
}

/// The declaration under which `profile` gives the sampled answer for each ASCII character.
fn declaration(profile: &Profile, strings: Strings, cases: &[Case]) -> Contract {
    let mut contract = Contract::default();
    let differing: Vec<_> =
        cases.iter().filter(|case| verdict(profile, strings, case) != Verdict::Right).collect();
    let fields: [fn(&mut Contract) -> &mut String; 3] =
        [|c| &mut c.keeps, |c| &mut c.escapes, |c| &mut c.leaves_escaped];
    for c in (0..0x80).map(char::from) {
        let about: HashSet<_> = [format!("x{c}x").into_bytes(), escaped([c as u8])].into();
        let about = |case: &&&Case| about.iter().any(|text| case.input.ends_with(text));
        let field = fields.iter().find(|field| {
            let mut trial = Contract::default();
            field(&mut trial).push(c);
            let mends = |trial: Profile| {
                differing.iter().filter(about).any(|case| verdict(&trial, strings, case) == Verdict::Right)
            };
            profile.clone().with_contract(trial).is_ok_and(mends)
        });
        field.into_iter().for_each(|field| field(&mut contract).push(c));
    }
    contract
}

/// Names the nearest profile to `subject`, whose own profile only says whether it takes text or pairs.
pub fn identify(subject: &Subject) -> Result<Identity> {
    let mut probe = subject.clone();
    let neutral =
        if subject.profile.takes() == Takes::Pairs { "common/form-serialize" } else { "property/no-crash" };
    // What the subject cannot be given stays withheld.
    let limits = subject.profile.contract().input_limits();
    probe.profile = Profile::named(neutral)?.with_contract(limits.clone())?;
    let mut examiner = Examiner::start(&probe).map_err(|error| error.at(&subject.name))?;
    let (cases, strings) = (sample(&mut examiner)?, examiner.strings);
    let ranking = ranking(probe.profile.takes(), strings, &cases);
    // A difference that a declaration covers is a smaller one than any other.
    let declare = |(_, _, profile): &(Distance, bool, Profile)| {
        let contract = declaration(profile, strings, &cases);
        let (left, _) = distance(&profile.clone().with_contract(contract.clone()).ok()?, strings, &cases)?;
        let declared = contract.keeps.len() + contract.escapes.len() + contract.leaves_escaped.len();
        Some(((left.differences, declared, left.faults), profile.clone(), contract))
    };
    // A profile that allows any set says too little about a function's own.
    let is_specific = |(.., profile): &&(Distance, bool, Profile)| !profile.id().starts_with("common/form-");
    let nearest = ranking
        .iter()
        .filter(is_specific)
        .take(CANDIDATES)
        .filter_map(declare)
        .min_by_key(|(cost, ..)| *cost);
    let ((undeclared, ..), nearest, Contract { keeps, escapes, leaves_escaped, .. }) =
        nearest.ok_or_else(|| crate::Error::new("no case could run").at(&subject.name))?;
    let contract = Contract { keeps, escapes, leaves_escaped, ..limits };
    probe.profile = nearest.clone().with_contract(contract.clone())?;
    let findings = match check(&probe, Options { depth: Depth::Quick, ..Options::default() }) {
        Ok(report) => report.findings,
        Err(error) => return Err(error.hint("it is near no profile: check the expression")),
    };

    let declared = [
        ("escapes", &contract.escapes),
        ("keeps", &contract.keeps),
        ("does not decode", &contract.leaves_escaped),
    ];
    let declared = declared.into_iter().filter(|(_, set)| !set.is_empty());
    let mut differences: Vec<_> =
        declared.map(|(verb, set)| format!("{verb} {}", show::characters(set.bytes()))).collect();
    match &findings[..] {
        [_, _, _, ..] => differences.push(format!("has {}", show::count(findings.len(), "finding"))),
        few => differences.extend(few.iter().map(|finding| finding.summary.clone())),
    }
    let summary = match differences.split_last() {
        None if undeclared == 0 => format!("{}, exactly", nearest.id()),
        None => format!("{}, within the choices that it allows", nearest.id()),
        Some((only, [])) => format!("{}, except that it {only}", nearest.id()),
        Some((last, rest)) => format!("{}, except that it {} and {last}", nearest.id(), rest.join(", ")),
    };
    let witnesses = witnesses(&examiner, &findings);
    let allows_witnesses =
        |other: &Profile| distance(other, strings, &witnesses).is_none_or(|(_, conforms)| conforms);
    let others = ranking
        .iter()
        .filter(|(_, conforms, other)| *conforms && other.id() != nearest.id() && allows_witnesses(other));
    Ok(Identity {
        subject: subject.name.clone(),
        profile: nearest.id(),
        exact: differences.is_empty(),
        summary,
        contract,
        also_conforms_to: others.map(|(.., profile)| profile.id()).collect(),
        findings,
    })
}
