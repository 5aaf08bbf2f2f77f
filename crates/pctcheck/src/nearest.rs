//! How near a function's answers to a few inputs are to each profile.

use crate::alphabet::{self, SPECIAL_CHARS, escaped};
use crate::examiner::{Case, Examiner};
use crate::profile::{PROFILES, Role};
use crate::report::{Example, Finding, Report};
use crate::triage::{Crashes, Hazards};
use crate::value::{Strings, Takes, Value, pairs};
use crate::{Profile, Result, Verdict};

/// One answer for each kind of token.
pub fn sample(examiner: &mut Examiner) -> Result<Vec<Case>> {
    let mut texts: Vec<Vec<u8>> =
        (0..0x80).flat_map(|byte| [vec![b'x', byte, b'x'], escaped([byte])]).collect();
    texts.extend(alphabet::tokens().iter().map(|token| [token, &b"x"[..]].concat()));
    texts
        .extend(SPECIAL_CHARS[..8].iter().flat_map(|c| [c.to_string().into_bytes(), escaped(c.to_string())]));
    texts.extend(
        [
            "%41%",
            "%41%FF",
            "k=v&x=v",
            "k=xxx",
            "xxx.test",
            "k=%41",
            "/x/../k",
            "%41.test",
            "%C3%A9.test",
            "x%25x.test",
            "x%FF.test",
        ]
        .map(Vec::from),
    );
    let frame = examiner.profile.frame();
    let is_framed = examiner.profile.takes() == Takes::Pairs || frame.syntax.envelope.has_settings();
    let inputs = texts.into_iter().map(|text| if is_framed { frame.value(&text) } else { text });
    let unsorted = [["x", "v", "k", "v"], ["k", "x", "k", "v"], ["x", "k", "v", "x"], ["k-", "v", "k", "v"]];
    let unsorted = unsorted.map(|it| it.map(str::as_bytes)).map(|[a, b, c, d]| pairs::join([(a, b), (c, d)]));
    let inputs = inputs.chain(unsorted.into_iter().filter(|_| examiner.profile.takes() == Takes::Pairs));
    let inputs = inputs.collect();
    Crashes::new(Hazards::new(examiner.profile.syntax())).ask(examiner, inputs)
}

/// How far `cases` are from a profile. Smaller is nearer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    /// Answers to well-formed input that are not the canonical one, for each thousand.
    pub differences: usize,
    /// Wrong answers that no declaration could cover.
    pub faults: usize,
    /// Answers to ill-formed input that are allowed, but not the canonical one.
    liberties: usize,
}

pub fn verdict(profile: &Profile, strings: Strings, case: &Case) -> Verdict {
    let mut answer = case.answer.clone();
    profile.settle(&mut answer);
    profile.judge(&case.input, strings, &answer)
}

/// How far `cases` are from `profile`, and whether none of them is wrong. `None` if it covers none.
pub fn distance(profile: &Profile, strings: Strings, cases: &[Case]) -> Option<(Distance, bool)> {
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
pub fn standard_profiles() -> impl Iterator<Item = Profile> {
    PROFILES.iter().map(Profile::from).filter(|profile| profile.role() != Role::Property)
}

/// Each of `profiles` that takes the subject's kind of input with its [`distance`], the nearest first.
pub fn ranking(
    examiner: &Examiner,
    profiles: impl Iterator<Item = Profile>,
    cases: &[Case],
) -> Vec<(Distance, bool, Profile)> {
    let (own, strings) = (&examiner.profile, examiner.strings);
    let envelope = |profile: &Profile| Some(profile.syntax().envelope).filter(|it| it.has_settings());
    let profiles = profiles.filter(|profile| {
        (profile.takes(), profile.hop(), envelope(profile)) == (own.takes(), own.hop(), envelope(own))
    });
    let profiles = profiles.map(|profile| profile.in_languages(own.languages().clone()));
    let measure = |profile| {
        distance(&profile, strings, cases).map(|(distance, conforms)| (distance, conforms, profile))
    };
    let mut ranking: Vec<_> = profiles.filter_map(measure).collect();
    ranking.sort_by_key(|(distance, ..)| *distance);
    ranking
}

/// The examples of `findings`, to be judged by other profiles.
pub fn witnesses(examiner: &Examiner, findings: &[Finding]) -> Vec<Case> {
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
pub fn exact_match(examiner: &mut Examiner, report: &Report) -> Result<Option<&'static str>> {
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
