//! How large a model a function needs under one profile.

use super::Look;
use super::name::Sign;
use crate::alphabet::escaped;
use crate::examiner::{Case, Examiner};
use crate::nearest::verdict;
use crate::profile::{Contract, Role};
use crate::triage::{Care, Triage};
use crate::value::Strings;
use crate::{Level, Profile, Result, Subject, Verdict};

/// What a model pays for each character that it treats in another way, as a choice and as a fault.
const CHARACTER: [usize; 2] = [2, 4];
/// What it pays for each other cause, as a `should` and as a `must`.
const CAUSE: [usize; 2] = [5, 12];
/// It also pays 1 for this many wrong answers, since one departure can turn an encoder into a decoder.
const WRONG_ANSWERS: usize = 2;
/// One declaration covers a whole set, so characters beyond these cost half.
const FULL_PRICE_CHARACTERS: usize = 4;
/// A wrong answer for a character beyond ASCII stands for this many, as few of those are asked.
const NON_ASCII: usize = 4;
/// What it pays more for a raw `%` or `#`, which tells that an encoder is for URLs and not for data.
const RAW_IN_URLS: usize = 6;
/// A decoder that leaves `%25` makes an IRI, not data.
const ESCAPED_PERCENT: usize = 400;
/// What it pays if no word of the function's name points to the profile.
const UNNAMED: usize = 12;

/// A profile that a function might have.
pub struct Candidate {
    pub profile: Profile,
    /// The same with every ASCII character as the function treats it.
    adjusted: Profile,
    /// The declaration that would cover those of them that are wrong.
    pub wrong: Contract,
    /// Whether some well-formed input has an allowed answer that is not the canonical one.
    pub makes_choices: bool,
    pub conforms: bool,
    /// Whether even plain letters get a wrong answer, as under a profile for another kind of function.
    pub fails_on_letters: bool,
    /// The size of its model. Until that is fitted, the least that it can be.
    pub size: usize,
    /// The size that it is likely to have.
    pub guess: usize,
}

/// `profile` with the sets of `more` added to those of its contract.
pub fn also_declaring(profile: &Profile, more: &Contract) -> Result<Profile> {
    let mut contract = profile.contract().clone();
    contract.keeps += &more.keeps;
    contract.escapes += &more.escapes;
    contract.leaves_escaped += &more.leaves_escaped;
    profile.clone().with_contract(contract)
}

type Set = fn(&mut Contract) -> &mut String;

/// The set that `c` must be in for `profile` to give the sampled answer, and the verdict on that without it.
fn set_for(
    c: char,
    profile: &Profile,
    strings: Strings,
    differing: &[(&Case, Verdict)],
) -> Option<(Set, Verdict)> {
    let texts = [format!("x{c}x").into_bytes(), escaped([c as u8])];
    let about = Vec::from_iter(
        differing.iter().filter(|(case, _)| texts.iter().any(|text| case.input.ends_with(text))),
    );
    let sets: [Set; 3] = [|it| &mut it.keeps, |it| &mut it.escapes, |it| &mut it.leaves_escaped];
    sets.into_iter().filter(|_| !about.is_empty()).find_map(|set| {
        let mut contract = Contract::default();
        set(&mut contract).push(c);
        let trial = also_declaring(profile, &contract).ok()?;
        let mended = about.iter().find(|(case, _)| verdict(&trial, strings, case) == Verdict::Right)?;
        Some((set, mended.1))
    })
}

/// The `cases` that do not have the canonical answer of `profile`, with their verdicts.
fn differing<'a>(profile: &Profile, strings: Strings, cases: &'a [Case]) -> Vec<(&'a Case, Verdict)> {
    let covered = cases.iter().filter(|case| profile.covers(&case.input, strings));
    covered.map(|case| (case, verdict(profile, strings, case))).filter(|it| it.1 != Verdict::Right).collect()
}

impl Candidate {
    /// With what the sampled `cases` show of single characters.
    pub fn of(sign: Sign, profile: Profile, strings: Strings, cases: &[Case]) -> Option<Self> {
        let (mut all, mut wrong, mut counts) = (Contract::default(), Contract::default(), [0; 2]);
        let before = differing(&profile, strings, cases);
        for c in (0..0x80).map(char::from) {
            let Some((set, verdict)) = set_for(c, &profile, strings, &before) else { continue };
            let is_wrong = verdict > Verdict::Allowed;
            set(&mut all).push(c);
            set(&mut wrong).extend(is_wrong.then_some(c));
            counts[usize::from(is_wrong)] += 1;
        }
        let cost = |at: usize| CHARACTER[at] * (counts[at] + counts[at].min(FULL_PRICE_CHARACTERS)) / 2;
        // Where the name says what a function is for, its choices say little against that.
        let mut size = cost(0) / if matches!(sign, Sign::Clear | Sign::Some) { 3 } else { 1 } + cost(1);
        size += RAW_IN_URLS * wrong.keeps.matches(['%', '#']).count();
        let leaves_percent = |case: &Case| case.input == b"%25" && case.answer.data() == Some(b"%25");
        size += ESCAPED_PERCENT
            * usize::from(profile.role() == Role::Decodes && cases.iter().any(leaves_percent));
        let adjusted = also_declaring(&profile, &all).ok()?;
        let left = differing(&adjusted, strings, cases);
        let weight = |(case, _): &(&Case, Verdict)| match pct_codec::decode(&case.input) {
            text if str::from_utf8(&text).is_ok_and(|text| !text.is_ascii()) => NON_ASCII,
            _ => 1,
        };
        let faults: usize = left.iter().filter(|(_, verdict)| *verdict > Verdict::Allowed).map(weight).sum();
        let covered = cases.iter().filter(|case| profile.covers(&case.input, strings)).count();
        // Each fault among few cases stands for many.
        size += if 2 * covered < cases.len() { 3 * CAUSE[1] * faults } else { 0 };
        let is_plain = |case: &Case| case.input.windows(3).any(|letters| letters == b"xxx");
        let is_wrong = |case: &Case| verdict(&adjusted, strings, case) == Verdict::Wrong(Level::Must);
        let mut plain =
            cases.iter().filter(|case| is_plain(case) && profile.covers(&case.input, strings)).peekable();
        let fails_on_letters = plain.peek().is_some() && plain.all(is_wrong);
        let is_another = |(case, _): &(&Case, _)| case.answer != adjusted.answer(&case.input, strings);
        size += usize::from(left.iter().filter(|it| it.1 == Verdict::Allowed).any(is_another));
        size += usize::from(faults > 0) * CAUSE[0] + faults / WRONG_ANSWERS;
        let writes_plus = |case: &Case| case.input == b"x x" && case.answer.data() == Some(b"x+x");
        size += usize::from(!profile.is_form() && cases.iter().any(writes_plus)) * CAUSE[1];
        let is_choice = |(case, verdict): &(&Case, Verdict)| {
            *verdict == Verdict::Allowed && Strings::Utf8.holds(profile.takes(), &case.input)
        };
        let (makes_choices, conforms) =
            (before.iter().any(is_choice), before.iter().all(|it| it.1 == Verdict::Allowed));
        size += match sign {
            Sign::Clear | Sign::Unknown => 0,
            Sign::Some => UNNAMED / 4,
            Sign::None if conforms && !makes_choices => UNNAMED / 3,
            Sign::None => UNNAMED,
            Sign::Against => 3 * UNNAMED,
        };
        Some(Self {
            profile,
            adjusted,
            wrong,
            makes_choices,
            conforms,
            fails_on_letters,
            size,
            guess: size + faults,
        })
    }

    /// Adds the causes of the wrong answers that are left. `examiner` runs `subject`.
    pub fn fit(
        &mut self,
        subject: &Subject,
        examiner: &mut Examiner,
        cases: &[Case],
        look: Look,
    ) -> Result<()> {
        let left = differing(&self.adjusted, examiner.strings, cases).into_iter();
        let inputs =
            Vec::from_iter(left.filter(|it| it.1 > Verdict::Allowed).map(|(case, _)| case.input.clone()));
        if inputs.is_empty() || self.fails_on_letters {
            return Ok(());
        }
        let own = std::mem::replace(&mut examiner.profile, self.adjusted.clone());
        let mut triage = Triage::new(subject, examiner, Care::Instant);
        look.limit(&mut triage);
        let wrong = triage.ask(examiner, inputs)?;
        triage.explain(examiner, wrong)?;
        let causes =
            triage.findings(examiner).into_iter().map(|it| CAUSE[usize::from(it.level == Level::Must)]);
        // A cause that takes many departures is a sign of the wrong profile.
        self.size += causes.sum::<usize>().saturating_sub(CAUSE[0]) + triage.fitted.parts.len();
        examiner.profile = own;
        Ok(())
    }
}
