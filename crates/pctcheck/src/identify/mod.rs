//! Finding the profile that a function is nearest to, and how it differs.

mod suggestion;

use std::collections::HashSet;

use serde::Serialize;

pub use self::suggestion::Suggestion;
use crate::alphabet::{self, SPECIAL_CHARS, escaped};
use crate::check::{Options, check};
use crate::examiner::{Case, Examiner};
use crate::inputs::Depth;
use crate::profile::{Contract, PROFILES, Role};
use crate::report::{Example, Finding, Report, show};
use crate::triage::{Crashes, Hazards};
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
    /// The contract that it was given.
    pub contract: Contract,
    /// Further declarations that would cover some of its findings.
    pub suggestions: Vec<Suggestion>,
    /// Its findings under that profile and contract.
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
    let frame = examiner.profile.frame();
    let inputs = texts
        .into_iter()
        .map(|text| if examiner.profile.takes() == Takes::Pairs { frame.value(&text) } else { text });
    Crashes::new(Hazards::new(examiner.profile.syntax())).ask(examiner, inputs.collect())
}

/// How far `cases` are from a profile. Smaller is nearer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    /// Answers to well-formed input that are not the canonical one, for each thousand.
    differences: usize,
    /// Wrong answers that no declaration could cover.
    faults: usize,
    /// Answers to ill-formed input that are allowed, but not the canonical one.
    liberties: usize,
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
        let takes_liberty =
            verdict == Verdict::Allowed && case.answer != profile.answer(&case.input, strings);
        distance.liberties += usize::from(!well_formed && takes_liberty);
        distance.faults += usize::from(wrong && !(well_formed && profile.role() == Role::Encodes));
    }
    (covered > 0)
        .then(|| (Distance { differences: distance.differences.div_ceil(covered), ..distance }, conforms))
}

/// Every profile that names a standard.
fn standard_profiles() -> impl Iterator<Item = Profile> {
    PROFILES.iter().map(Profile::from).filter(|profile| profile.role() != Role::Property)
}

/// Each of `profiles` that takes the subject's kind of input with its [`distance`], the nearest first.
fn ranking(
    examiner: &Examiner,
    profiles: impl Iterator<Item = Profile>,
    cases: &[Case],
) -> Vec<(Distance, bool, Profile)> {
    let (own, strings) = (&examiner.profile, examiner.strings);
    let profiles = profiles.filter(|profile| profile.takes() == own.takes());
    let profiles = profiles.map(|profile| profile.in_language(own.language()));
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
    let nearest = ranking(examiner, standard_profiles(), &cases).into_iter().next();
    let exact = nearest.filter(|(distance, _, profile)| {
        (distance.differences, distance.faults) == (0, 0) && profile.id() != report.profile
    });
    Ok(exact.map(|(.., profile)| profile.id()))
}

/// `profile` with the sets of `more` added to those of its contract.
fn also_declaring(profile: &Profile, more: &Contract) -> Result<Profile> {
    let mut contract = profile.contract().clone();
    contract.keeps += &more.keeps;
    contract.escapes += &more.escapes;
    contract.leaves_escaped += &more.leaves_escaped;
    profile.clone().with_contract(contract)
}

/// The further declaration under which `profile` gives the sampled answer for each ASCII character.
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
            also_declaring(profile, &trial).is_ok_and(mends)
        });
        field.into_iter().for_each(|field| field(&mut contract).push(c));
    }
    contract
}

/// Names the nearest of `candidates` to `subject`, whose own profile only says whether it takes text or pairs.
pub fn identify(subject: &Subject, candidates: Vec<Profile>) -> Result<Identity> {
    let mut probe = subject.clone();
    let neutral =
        if subject.profile.takes() == Takes::Pairs { "common/form-serialize" } else { "property/no-crash" };
    // What the subject cannot be given stays withheld.
    probe.profile = Profile::named(neutral)?.with_contract(subject.profile.contract().input_limits())?;
    let mut examiner = Examiner::start(&probe).map_err(|error| error.at(&subject.name))?;
    let (cases, strings) = (sample(&mut examiner)?, examiner.strings);
    // A difference that a declaration covers is a smaller one than any other.
    let declare = |(_, _, profile): (Distance, bool, Profile)| {
        let contract = declaration(&profile, strings, &cases);
        let (left, _) = distance(&also_declaring(&profile, &contract).ok()?, strings, &cases)?;
        let declared = contract.keeps.len() + contract.escapes.len() + contract.leaves_escaped.len();
        Some(((left.differences, declared, left.faults), profile, contract))
    };
    // A property, or a profile that allows any set, says too little about a function's own.
    let is_given = candidates.len() == 1;
    let is_specific =
        |profile: &Profile| profile.role() != Role::Property && !profile.id().starts_with("common/form-");
    let candidates = candidates.into_iter().filter(|profile| is_given || is_specific(profile));
    let near = ranking(&examiner, candidates, &cases).into_iter().take(CANDIDATES);
    let ((undeclared, ..), nearest, inferred) = (near.filter_map(declare).min_by_key(|(cost, ..)| *cost))
        .ok_or_else(|| crate::Error::new("no case could run").at(&subject.name))?;
    let mut findings_under = |profile: Profile| {
        probe.profile = profile;
        let report = check(&probe, Options { depth: Depth::Quick, ..Options::default() });
        report.map(|report| report.findings).map_err(|error| match is_given {
            true => error,
            false => error.hint("it is near no profile: check the expression"),
        })
    };
    let findings = findings_under(nearest.clone())?;
    let uncovered = match inferred == Contract::default() {
        true => findings.clone(),
        false => findings_under(also_declaring(&nearest, &inferred)?)?,
    };

    let declared = [
        ("escapes", &inferred.escapes),
        ("keeps", &inferred.keeps),
        ("does not decode", &inferred.leaves_escaped),
    ];
    let declared = declared.into_iter().filter(|(_, set)| !set.is_empty());
    let mut differences: Vec<_> =
        declared.map(|(verb, set)| format!("{verb} {}", show::characters(set.bytes()))).collect();
    match &uncovered[..] {
        [_, _, _, ..] => differences.push(format!("has {}", show::count(uncovered.len(), "finding"))),
        few => differences.extend(few.iter().map(|finding| finding.summary.clone())),
    }
    let summary = match differences.split_last() {
        None if undeclared == 0 => format!("{}, exactly", nearest.id()),
        None => format!("{}, within the choices that it allows", nearest.id()),
        Some((only, [])) => format!("{}, except that it {only}", nearest.id()),
        Some((last, rest)) => format!("{}, except that it {} and {last}", nearest.id(), rest.join(", ")),
    };
    let witnesses = witnesses(&examiner, &uncovered);
    let allows_witnesses =
        |other: &Profile| distance(other, strings, &witnesses).is_none_or(|(_, conforms)| conforms);
    let ranking = ranking(&examiner, standard_profiles(), &cases);
    let others = ranking
        .iter()
        .filter(|(_, conforms, other)| *conforms && other.id() != nearest.id() && allows_witnesses(other));
    Ok(Identity {
        subject: subject.name.clone(),
        profile: nearest.id(),
        exact: differences.is_empty(),
        summary,
        contract: nearest.contract().clone(),
        suggestions: suggestion::suggestions(&inferred, nearest.contract()),
        also_conforms_to: others.map(|(.., profile)| profile.id()).collect(),
        findings,
    })
}
