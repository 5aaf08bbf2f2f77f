//! Finding the profile that a function is nearest to, and how it differs.

mod suggestion;

use std::collections::HashSet;

use serde::Serialize;

pub use self::suggestion::Suggestion;
use crate::alphabet::escaped;
use crate::check::{Options, check};
use crate::examiner::{Case, Examiner};
use crate::inputs::Depth;
use crate::nearest::{Distance, distance, ranking, sample, standard_profiles, verdict, witnesses};
use crate::profile::{Contract, Role};
use crate::report::{Finding, show};
use crate::value::{Strings, Takes};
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
