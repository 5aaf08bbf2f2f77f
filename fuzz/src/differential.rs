//! Each third-party crate against the reference, past the findings that `fuzz/baseline.json` accepts.

use std::cell::RefCell;
use std::path::Path;

use pctcheck::Subject;
use pctcheck::baseline::Baseline;
use pctcheck::fuzz_target::Target;

/// The third-party crates' functions.
pub(crate) fn subjects() -> Vec<Subject> {
    let mut all = pctcheck_subjects::all();
    all.retain(|subject| subject.is_in_process() && !subject.name.starts_with(pctcheck_subjects::REFERENCE));
    all
}

fn start() -> Vec<Target> {
    let baseline =
        Baseline::parse(Path::new("fuzz/baseline.json"), include_str!("../baseline.json")).unwrap();
    let start = |subject: Subject| {
        let entry = baseline.entry(&subject.name, subject.profile.id(), false);
        Target::start(subject, entry).unwrap()
    };
    subjects().into_iter().map(start).collect()
}

/// The target. The first byte picks the subject.
pub fn run(data: &[u8]) {
    thread_local!(static TARGETS: RefCell<Vec<Target>> = start().into());
    let Some((&pick, data)) = data.split_first() else { return };
    TARGETS.with_borrow_mut(|targets| {
        let index = usize::from(pick) % targets.len();
        targets[index].assert(data);
    });
}
