//! Finding the profile that a function is nearest to, and how it differs.

mod name;
mod size;
mod suggestion;

use serde::Serialize;

pub use self::name::words;
use self::size::Candidate;
pub use self::suggestion::Suggestion;
use crate::check::{Options, check_running};
use crate::envelope::Envelope;
use crate::examiner::{Case, Examiner};
use crate::inputs::Depth;
use crate::nearest::{distance, ranking, sample, standard_profiles, witnesses};
use crate::profile::{Contract, Role};
use crate::report::{Finding, show};
use crate::runner::Runner;
use crate::triage::Triage;
use crate::value::{Takes, Value, pairs};
use crate::{Error, Profile, Result, Subject};

/// How many profiles a model is fitted under, at least and at most.
const FITTED: [usize; 2] = [3, 6];

/// How long the causes of a function with many faults are searched for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// As in a check.
    Close,
    /// Long enough for its first few.
    Brief,
}

impl Look {
    fn limit(self, triage: &mut Triage) {
        if self == Self::Brief {
            triage.fitted.most_searches = 8;
        }
    }
}

/// What a function is.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// The profiles that need the next larger models. An exact match has none.
    pub runners_up: Vec<&'static str>,
    /// Other profiles that it meets as it is, on the same sample of inputs.
    pub also_conforms_to: Vec<&'static str>,
}

/// Names the one of `profiles` under which `subject` needs the smallest model. The subject's own profile only says
/// what kind of input it takes. The function's `name` decides among profiles that fit about equally.
pub fn identify(subject: &Subject, name: &str, mut profiles: Vec<Profile>, look: Look) -> Result<Identity> {
    if subject.profile.hop().is_some() {
        let error = Error::new(
            "identify is for functions, and the http/ profiles are told apart by how a subject is set up",
        );
        return Err(error.at(&subject.name).hint("use `pctcheck check`"));
    }
    let mut probe = subject.clone();
    let neutral = match subject.profile.takes() {
        _ if subject.profile.has_a_prefix() => subject.profile.id(),
        Takes::Pairs => "common/form-serialize",
        Takes::Text => "property/no-crash",
    };
    // What the subject cannot be given stays withheld.
    probe.profile = Profile::named(neutral)?.with_contract(subject.profile.contract().input_limits())?;
    let mut examiner = Examiner::start(&probe).map_err(|error| error.at(&subject.name))?;
    let (cases, strings) = (sample(&mut examiner)?, examiner.strings);
    let is_given = profiles.len() == 1;
    if !is_given && !cases.iter().any(|case| converts(case, probe.profile.syntax().envelope)) {
        let count = show::count(cases.len(), "input");
        let error =
            Error::new(format!("it is no percent codec: it wrote no escape and decoded none in {count}"));
        return Err(error.at(&subject.name).hint("check the expression"));
    }
    let all = ranking(&examiner, standard_profiles(), &cases);
    // A property says too little about a function.
    profiles.retain(|profile| is_given || profile.role() != Role::Property);
    let mut fitted = smallest_first(&probe, name, &mut examiner, profiles, &cases, look)?.into_iter();
    let nearest = fitted.next().ok_or_else(|| Error::new("no case could run").at(&subject.name))?;

    probe.profile = nearest.profile.clone();
    let options = Options { depth: Depth::Quick, ..Options::default() };
    let report = Runner::start(&probe, options.jobs).and_then(|mut runner| {
        look.limit(&mut runner.triage);
        check_running(&mut runner, options)
    });
    let explained = |error: Error| {
        let error = error.at(&subject.name);
        if is_given { error } else { error.hint("it is near no profile: check the expression") }
    };
    let findings = report.map_err(explained)?.0.findings;
    let meets = |profile: &Profile, findings: &[Finding]| {
        distance(profile, strings, &witnesses(&examiner, findings)).is_none_or(|(_, conforms)| conforms)
    };
    let declared = size::also_declaring(&nearest.profile, &nearest.wrong)?;
    let is_declared = |it: &Finding| it.shows_in_one_call() && meets(&declared, std::slice::from_ref(it));
    let uncovered = Vec::from_iter(findings.iter().filter(|finding| !is_declared(finding)).cloned());
    let differences = differences(&nearest.wrong, &uncovered);
    let id = nearest.profile.id();
    let summary = match differences.split_last() {
        None if !nearest.makes_choices => format!("{id}, exactly"),
        None => format!("{id}, within the choices that it allows"),
        Some((only, [])) => format!("{id}, except that it {only}"),
        Some((last, rest)) => format!("{id}, except that it {} and {last}", rest.join(", ")),
    };
    let others =
        all.iter().filter(|(_, conforms, other)| *conforms && other.id() != id && meets(other, &uncovered));
    Ok(Identity {
        subject: subject.name.clone(),
        profile: id,
        exact: differences.is_empty(),
        summary,
        contract: nearest.profile.contract().clone(),
        suggestions: suggestion::suggestions(&nearest.wrong, nearest.profile.contract()),
        runners_up: fitted.take(2).filter(|_| !differences.is_empty()).map(|it| it.profile.id()).collect(),
        also_conforms_to: others.map(|(.., profile)| profile.id()).collect(),
        findings,
    })
}

/// Whether the answer of `case` has more or fewer escapes than its input, and stands for the same text.
fn converts(case: &Case, envelope: Envelope) -> bool {
    fn text(answer: &Value) -> Vec<u8> {
        answer
            .data()
            .map_or_else(|| answer.items().unwrap_or_default().iter().flat_map(text).collect(), Vec::from)
    }
    let escapes =
        |text: &[u8]| (0..text.len()).filter(|&at| pct_codec::escape_at(text, at).is_some()).count();
    let (answer, plain) =
        (text(&case.answer), pct_codec::decode(&case.input[envelope.text_span(&case.input)]));
    let value = pairs::halves(&plain, b'=').1.filter(|value| !value.is_empty()).unwrap_or(&plain);
    escapes(&answer) > escapes(&case.input)
        || escapes(&answer) < escapes(&case.input)
            && answer.len() < case.input.len()
            && answer.ends_with(value)
}

/// Those of `profiles` that a model was fitted under, by its size.
fn smallest_first(
    subject: &Subject,
    name: &str,
    examiner: &mut Examiner,
    profiles: Vec<Profile>,
    cases: &[Case],
    look: Look,
) -> Result<Vec<Candidate>> {
    let near = ranking(examiner, profiles.into_iter(), cases).into_iter();
    let words = words(name);
    let candidate =
        |profile: Profile| Candidate::of(name::sign(&words, profile.id()), profile, examiner.strings, cases);
    let mut all = Vec::from_iter(near.filter_map(|(.., profile)| candidate(profile)));
    all.sort_by_key(|it| (it.fails_on_letters, it.guess));
    all.truncate(all.iter().filter(|it| !it.fails_on_letters).count().max(1));
    let mut fitted: Vec<Candidate> = Vec::new();
    for mut candidate in all {
        let smallest = fitted.iter().map(|it| it.size).min().unwrap_or(usize::MAX);
        let is_enough = fitted.len() >= FITTED[0] || fitted.iter().any(|it| it.conforms);
        if fitted.len() < FITTED[1] && (candidate.size < smallest || !is_enough) {
            candidate.fit(subject, examiner, cases, look)?;
            fitted.push(candidate);
        }
    }
    fitted.sort_by_key(|it| it.size);
    Ok(fitted)
}

/// How a function differs from its profile: in what a contract could declare, and in the `uncovered` findings.
fn differences(inferred: &Contract, uncovered: &[Finding]) -> Vec<String> {
    let declared = [
        ("escapes", &inferred.escapes),
        ("keeps", &inferred.keeps),
        ("does not decode", &inferred.leaves_escaped),
    ];
    let declared = declared.into_iter().filter(|(_, set)| !set.is_empty());
    let mut all =
        Vec::from_iter(declared.map(|(verb, set)| format!("{verb} {}", show::characters(set.bytes()))));
    match uncovered {
        [_, _, _, ..] => all.push(format!("has {}", show::count(uncovered.len(), "finding"))),
        few => all.extend(few.iter().map(|finding| finding.summary.clone())),
    }
    all
}
