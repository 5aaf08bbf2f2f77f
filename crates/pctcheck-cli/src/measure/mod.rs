//! What subjects do, measured with no standard in between: the character map, the decoder table and
//! interoperability.

pub mod characters;
pub mod decoders;
mod probe;
pub mod trips;

use pctcheck::{Result, Subject};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use self::probe::Probe;
use crate::run::{NotRun, Run};

/// Subjects that behave alike.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "GroupWith{T}")]
pub struct Group<T> {
    pub subjects: Vec<String>,
    #[serde(flatten)]
    pub behaviour: T,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Measurements {
    pub characters: Vec<Group<characters::Map>>,
    pub decoders: decoders::Table,
    pub interoperability: trips::Table,
    /// Subjects that were checked, but failed when they were asked again.
    pub not_measured: Vec<NotRun>,
}

impl Measurements {
    /// Starts the subjects of `run` again and asks them. A comparison or a hop over HTTP is no function, and is left out.
    pub fn of(run: &Run) -> Self {
        let functions = run.results.iter().filter(|(_, report)| report.compared.is_none());
        let subjects =
            Vec::from_iter(functions.map(|(subject, _)| subject).filter(|it| it.profile.hop().is_none()));
        let mut asker = Asker::default();
        Self {
            characters: characters::measure(&mut asker, &subjects),
            decoders: decoders::measure(&mut asker, &subjects),
            interoperability: trips::measure(&mut asker, &subjects),
            not_measured: asker.failed,
        }
    }
}

/// Puts one question to many subjects, and remembers those that cannot answer.
#[derive(Default)]
struct Asker {
    failed: Vec<NotRun>,
}

impl Asker {
    /// The name and the answer of each subject that gives one.
    fn each<'a, T: Send>(
        &mut self,
        subjects: impl IntoIterator<Item = &'a Subject>,
        question: impl Fn(&mut Probe) -> Result<T> + Sync,
    ) -> Vec<(Vec<String>, T)> {
        let works = |subject: &&Subject| self.failed.iter().all(|failed| failed.subject != subject.name);
        let subjects: Vec<_> = subjects.into_iter().filter(works).collect();
        let outcomes: Vec<_> = subjects.par_iter().map(|it| question(&mut Probe::start(it)?)).collect();
        let mut answers = Vec::new();
        for (subject, outcome) in subjects.into_iter().zip(outcomes) {
            match outcome {
                Ok(answer) => answers.push((vec![subject.name.clone()], answer)),
                Err(error) => self.failed.push(NotRun::new(subject, error)),
            }
        }
        answers
    }
}

/// Joins the subjects whose behaviour is equal. The largest group comes first.
fn grouped<T: PartialEq>(members: impl IntoIterator<Item = (Vec<String>, T)>) -> Vec<Group<T>> {
    let mut groups: Vec<Group<T>> = Vec::new();
    for (subjects, behaviour) in members {
        match groups.iter_mut().find(|group| group.behaviour == behaviour) {
            Some(group) => group.subjects.extend(subjects),
            None => groups.push(Group { subjects, behaviour }),
        }
    }
    let others = |group: &Group<T>| group.subjects.iter().filter(|name| !is_reference(name)).count();
    groups.sort_by_key(|group| std::cmp::Reverse(others(group)));
    groups
}

/// Whether the subject of this name is the reference codec.
pub fn is_reference(name: &str) -> bool {
    name.starts_with(pctcheck_subjects::REFERENCE)
}
