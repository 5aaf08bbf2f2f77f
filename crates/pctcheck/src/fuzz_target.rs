//! Fuzzing a Rust function from a libFuzzer target.

use std::path::Path;

use crate::baseline::{Baseline, Entry, Replay};
use crate::examiner::Examiner;
use crate::inputs::{Frame, swarm::Swarm};
use crate::report::text::Text;
use crate::triage::{Care, Triage};
use crate::{Error, Report, Result, Subject};

/// What the first line of a target's panic starts with. The rest of that line is the same for one cause.
pub const HEADLINE: &str = "pctcheck: ";

/// The longest input that is generated.
const MAX_LEN: usize = 4096;
/// One execution in this many also judges generated inputs. In the others, libFuzzer sees little but the
/// subject's own branches and comparisons.
const GENERATES_EVERY: u64 = 64;
/// How many it judges then. They take about as long as the executions in between.
const GENERATED: usize = 192;

/// Judges a closure on the inputs that a fuzzer's `data` stands for, and panics on a new finding.
///
/// The profile and the closure are as for [`assert_conforms!`](crate::assert_conforms). A baseline's path is
/// relative to the crate, and the file is compiled in. Where it has several entries for the profile,
/// `entry = "name"` picks one.
///
/// ```
/// # let data = b"any bytes";
/// pctcheck::fuzz!(data, "rfc3986/unreserved", |x| pct_codec::encode(x, &pct_codec::sets::UNRESERVED));
/// ```
#[macro_export]
macro_rules! fuzz {
    (
        $data:expr, $profile:expr, |$x:ident $(: $type:ty)?| $body:expr
        $(, baseline = $path:literal $(, entry = $entry:expr)?)? $(,)?
    ) => {{
        ::std::thread_local!(static TARGET: ::std::cell::RefCell<$crate::fuzz_target::Target> = {
            let subject = $crate::subject!($profile, |$x $(: $type)?| $body);
            let baseline = None$(.or(Some(($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path))))))?;
            let entry = None$($(.or(Some($entry)))?)?;
            let target = $crate::fuzz_target::Target::embedded(subject, baseline, entry);
            target.unwrap_or_else(|error| panic!("{error}")).into()
        });
        TARGET.with_borrow_mut(|target| target.assert($data))
    }};
}

/// A running subject, and what is accepted of it.
pub struct Target {
    subject: Subject,
    examiner: Examiner,
    frame: Frame,
    triage: Triage,
    accepted: Option<Replay>,
    /// Whether all findings were accepted when they were last looked at.
    is_clean: bool,
}

impl Target {
    /// Starts `subject`, with the model of the findings that `accepted` holds.
    pub fn start(subject: Subject, accepted: Option<&Entry>) -> Result<Self> {
        let mut examiner = Examiner::start(&subject).map_err(|error| error.at(&subject.name))?;
        let mut triage =
            Triage::new(&subject, &examiner, if accepted.is_some() { Care::Thorough } else { Care::Hasty });
        let mut replay = |entry: &Entry| {
            entry.seed(&mut examiner, &mut triage).and_then(|()| entry.replay(&mut examiner, &mut triage))
        };
        let accepted = accepted.map(&mut replay).transpose()?;
        Ok(Self { frame: subject.profile.frame(), subject, examiner, triage, accepted, is_clean: false })
    }

    /// Starts `subject` with an entry of the baseline that has this path and text.
    #[doc(hidden)]
    pub fn embedded(subject: Subject, baseline: Option<(&str, &str)>, entry: Option<&str>) -> Result<Self> {
        let Some((path, text)) = baseline else { return Self::start(subject, None) };
        let baseline = Baseline::parse(Path::new(path), text.trim_start_matches('\u{FEFF}'))?;
        let profile = subject.profile.id();
        let entry =
            baseline.entry(entry.unwrap_or(&subject.name), profile, entry.is_none()).ok_or_else(|| {
                Error::new(format!("no single entry for {profile} fits"))
                    .at(path)
                    .hint("name one: entry = \"...\"")
            })?;
        Self::start(subject, Some(entry))
    }

    /// Judges the inputs that `data` stands for, and panics with the report of any new finding.
    #[track_caller]
    pub fn assert(&mut self, data: &[u8]) {
        match self.judge(data) {
            Ok(None) => {}
            Ok(Some(report)) => {
                let mut text = Text::new(false);
                text.heading(&report);
                report.findings.iter().for_each(|finding| _ = text.finding(&report, finding));
                panic!("{HEADLINE}{}: {}\n{}", report.subject, report.findings[0].cause, text.finish());
            }
            Err(error) => panic!("{error}"),
        }
    }

    /// Judges the inputs that `data` stands for. Returns a report if there is a finding that is not accepted.
    pub fn judge(&mut self, data: &[u8]) -> Result<Option<Report>> {
        let Self { examiner, triage, .. } = self;
        let (seed, mut inputs) = (xxhash_rust::xxh3::xxh3_64(data), Vec::new());
        if seed.is_multiple_of(GENERATES_EVERY) {
            // The data holds the constants that libFuzzer has seen compared.
            let words = [data.to_vec()];
            inputs.extend(Swarm::new(self.frame, examiner.strings, &words, seed, MAX_LEN).take(GENERATED));
        }
        // Last, because libFuzzer remembers only the latest comparisons.
        inputs.push(self.frame.value(data));
        let wrong = examiner.wrong_among(inputs)?;
        if wrong.is_empty() {
            return Ok(None);
        }
        let before = triage.revision();
        triage.explain(examiner, wrong)?;
        if self.is_clean && triage.revision() == before {
            return Ok(None);
        }
        let mut report = Report::new(&self.subject, examiner);
        report.findings = triage.findings(examiner);
        self.accepted.iter().for_each(|accepted| accepted.complete(&mut report.findings));
        report.findings.retain(|finding| !finding.known);
        self.is_clean = report.findings.is_empty();
        Ok((!self.is_clean).then_some(report))
    }
}

#[cfg(test)]
mod tests {
    use pct_codec::{encode, sets::UNRESERVED};

    use super::*;
    use crate::inputs::Depth;

    /// Leaves `!` raw, and with `second` also drops one of two `;`.
    fn faulty(second: bool) -> Subject {
        crate::subject!("rfc3986/unreserved", |x| {
            let x = if second { x.replace(";;", ";") } else { x.into() };
            encode(&x, &UNRESERVED.keep(b"!")).into_owned()
        })
    }

    fn first_report(target: &mut Target) -> Option<Report> {
        (0..300).find_map(|count| target.judge(format!("{count}!;;").as_bytes()).unwrap())
    }

    #[test]
    fn it_goes_past_an_accepted_finding_to_another_in_the_same_input() {
        let mut baseline = Baseline::default();
        let options = crate::Options { depth: Depth::Quick, updating: true, ..Default::default() };
        baseline.accept(&mut crate::check(&faulty(false), options).unwrap(), None, "a test");
        let start = |second, entry| Target::start(faulty(second), entry).unwrap();

        assert!(first_report(&mut start(false, None)).is_some());
        assert!(first_report(&mut start(false, baseline.subjects.first())).is_none());
        let report = first_report(&mut start(true, baseline.subjects.first())).unwrap();
        assert_eq!(report.findings[0].example.input.data(), Some(&b";;"[..]));
    }

    #[test]
    fn an_accepted_cause_does_not_cover_other_characters() {
        let dropping = |dropped: &'static [char]| {
            crate::subject!("rfc3986/unreserved", |x| encode(&x.replace(dropped, ""), &UNRESERVED)
                .into_owned())
        };
        let mut baseline = Baseline::default();
        let options = crate::Options { depth: Depth::Quick, updating: true, ..Default::default() };
        baseline.accept(&mut crate::check(&dropping(&['\u{2028}']), options).unwrap(), None, "a test");
        let mut target = Target::start(dropping(&['\u{2028}', '丐']), baseline.subjects.first()).unwrap();

        assert!((0..50).all(|count| target.judge(format!("{count}\u{2028}").as_bytes()).unwrap().is_none()));
        let report = target.judge("a丐".as_bytes()).unwrap().unwrap();
        assert_eq!(report.findings[0].example.input.data(), Some("丐".as_bytes()));
    }

    #[test]
    fn short_data_leads_to_a_fault_that_needs_a_long_input() {
        let subject = crate::subject!("rfc3986/unreserved", |x| {
            encode(&x.replacen(&"=".repeat(100), "=", 1), &UNRESERVED).into_owned()
        });
        let mut target = Target::start(subject, None).unwrap();
        let report = (0..20_000u16).find_map(|data| target.judge(&data.to_le_bytes()).unwrap()).unwrap();
        assert_eq!(report.findings[0].example.input.data(), Some(&[b'='; 100][..]));
    }

    #[test]
    #[should_panic(expected = "pctcheck: ")]
    fn the_macro_panics_on_a_finding() {
        crate::fuzz!(b"a b", "rfc3986/unreserved", |x| x.to_owned());
    }
}
