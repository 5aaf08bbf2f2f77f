//! The baseline of a run: which entry belongs to which subject, and which entries have none.

use std::fs;
use std::path::{Path, PathBuf};

use pctcheck::baseline::{Baseline, Entry};
use pctcheck::{Result, Subject, files};

use crate::run::{Orphan, Run};
use crate::select::Selected;
use crate::{Exit, output};

const DEFAULT_FILE: &str = "pctcheck-baseline.json";
/// Where an entry's subject comes from, if no pctcheck.toml declares it.
const COMMAND_LINE: &str = "the command line";

pub struct Accepted<'a> {
    pub path: PathBuf,
    baseline: Baseline,
    selected: &'a Selected,
    /// Whether `--baseline` named the file.
    is_given: bool,
    /// The project's file as entries name it: by its path from the baseline's folder.
    project: Option<String>,
}

impl<'a> Accepted<'a> {
    /// The baseline that is `given`, or the project's, or the default file if it exists or will be written.
    pub fn find(selected: &'a Selected, given: Option<&Path>, updating: bool) -> Result<Option<Self>> {
        let config = selected.config.as_ref();
        let named = given.map(Path::to_owned).or_else(|| config?.baseline.clone());
        let default = config.map_or(DEFAULT_FILE.into(), |config| config.path.with_file_name(DEFAULT_FILE));
        let Some(path) = named.or(Some(default).filter(|path| updating || files::is_present(path))) else {
            return Ok(None);
        };
        let project = config.map(|config| {
            let between =
                pathdiff::diff_paths(real_folder(&config.path), real_folder(&path)).unwrap_or_default();
            between.join(config.path.file_name().unwrap_or_default()).to_string_lossy().into_owned()
        });
        let baseline = Baseline::load(&path, updating)?;
        Ok(Some(Self { path, baseline, selected, is_given: given.is_some(), project }))
    }

    pub fn entry(&self, subject: &Subject) -> Option<&Entry> {
        let entry = |unnamed| self.baseline.entry(&subject.name, subject.profile.id(), unnamed);
        // An expression may be edited, but trying one out must not touch an entry of the project's.
        let edited = || entry(self.selected.unnamed && self.is_given).filter(|it| !self.is_of_project(it));
        entry(false).or_else(edited)
    }

    /// The entry that an update replaces: the subject's own, or the one that it had before its profile or its
    /// name changed.
    pub fn former_entry(&self, subject: &Subject) -> Option<&Entry> {
        let is_new_alike =
            |other: &&Subject| other.profile.id() == subject.profile.id() && self.entry(other).is_none();
        let renamed = || {
            let is_free =
                |entry: &&Entry| self.selected.subjects.iter().all(|other| other.name != entry.subject);
            let mut alike =
                self.orphans().filter(is_free).filter(|it| it.is(&it.subject, subject.profile.id()));
            let is_clear = self.selected.subjects.iter().filter(is_new_alike).count() == 1;
            alike.next().filter(|_| is_clear && alike.next().is_none())
        };
        self.entry(subject)
            .or_else(|| self.orphans().find(|entry| entry.subject == subject.name))
            .or_else(renamed)
    }

    /// Whether the project's file has this subject, under this profile.
    fn declares(&self, name: &str, profile: &str) -> bool {
        self.selected.config.iter().flat_map(|config| &config.subjects).any(|declared| {
            declared.name == name
                && declared.declaration.profile.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(profile))
        })
    }

    /// Whether `entry` is or was that of a subject in the project's file.
    fn is_of_project(&self, entry: &Entry) -> bool {
        let is_builtin = || pctcheck_subjects::all().iter().any(|subject| subject.name == entry.subject);
        self.declares(&entry.subject, &entry.profile)
            || self.project.is_some()
                && entry
                    .declared_in
                    .as_ref()
                    .map_or_else(|| !is_builtin(), |_| entry.declared_in == self.project)
    }

    /// Whether the project no longer has the subject of `entry`, as far as this run is about it.
    fn is_orphan(&self, entry: &Entry) -> bool {
        let replaces = |subject: &Subject| {
            subject.name == entry.subject && self.declares(&subject.name, subject.profile.id())
        };
        (self.selected.whole_project || self.selected.subjects.iter().any(replaces))
            && !self.declares(&entry.subject, &entry.profile)
            && self.is_of_project(entry)
    }

    pub fn orphans(&self) -> impl Iterator<Item = &Entry> {
        self.baseline.subjects.iter().filter(|entry| self.is_orphan(entry))
    }

    /// Whether a subject is only being tried out in a project's folder: the baseline is the project's alone.
    fn is_guest(&self, name: &str) -> bool {
        let is_new = |config: &pctcheck_parsers::config::Config| {
            config.subjects.iter().all(|declared| declared.name != name)
        };
        !self.is_given
            && self.selected.config.as_ref().is_some_and(is_new)
            && self.baseline.subjects.iter().all(|entry| self.is_of_project(entry))
    }

    /// Fails `run` for each subject that has no entry, and for each entry that has no subject.
    pub fn audit(&self, run: &mut Run) {
        let path = self.path.display();
        for (subject, report) in run.results.iter_mut().filter(|(subject, _)| self.entry(subject).is_none()) {
            if self.is_guest(&subject.name) {
                run.advice.push(format!(
                    "{} is no subject of this project, so {path} does not apply.",
                    subject.name
                ));
            } else {
                report.note_missing_entry();
            }
        }
        let orphan =
            |entry: &Entry| Orphan { subject: entry.subject.clone(), profile: entry.profile.clone() };
        run.orphans.extend(self.orphans().map(orphan));
        for entry in
            self.baseline.subjects.iter().filter(|it| self.selected.whole_project && !self.is_of_project(it))
        {
            let source = entry.declared_in.as_deref().unwrap_or(COMMAND_LINE);
            run.advice
                .push(format!("Not checked: {}, whose entry in {path} comes from {source}.", entry.subject));
        }
    }

    /// Accepts all that `run` shows, unless it is incomplete.
    pub fn update(&self, run: &mut Run) -> Result<()> {
        let path = self.path.display();
        if !run.not_run.is_empty() || run.reports().any(|report| report.incomplete.is_some()) {
            output::note(format!("{path} was not written, because the run is incomplete"));
            return Ok(());
        }
        let orphans: Vec<_> = self.orphans().collect();
        Baseline::update(&self.path, |baseline| {
            for (subject, report) in &mut run.results {
                let project =
                    self.project.as_deref().filter(|_| self.declares(&subject.name, report.profile));
                baseline.accept(report, self.former_entry(subject), project.unwrap_or(COMMAND_LINE));
            }
            baseline
                .subjects
                .retain(|entry| !orphans.iter().any(|orphan| entry.is(&orphan.subject, &orphan.profile)));
        })?;
        for orphan in orphans {
            output::note(format!("removed the entry for {} under {}", orphan.subject, orphan.profile));
        }
        output::note(format!("wrote {path}"));
        Ok(())
    }

    /// Says how to accept what makes `run` fail.
    pub fn advise(&self, run: &mut Run) {
        let can_accept =
            run.reports().all(|report| report.incomplete.is_none() && !self.is_guest(&report.subject));
        if run.exit() == Exit::Findings && can_accept {
            let path = self.path.display();
            run.advice.push(format!("If this is meant, run again with --update-baseline and commit {path}."));
        }
    }
}

/// The folder of `file` without links, even if it is yet to be made.
fn real_folder(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    let resolved = |known: &Path| Some(fs::canonicalize(known).ok()?.join(folder.strip_prefix(known).ok()?));
    folder.ancestors().find_map(resolved).unwrap_or_else(|| folder.clone())
}
