//! From names and flags to subjects.

use std::path::PathBuf;

use pctcheck::{Error, Result, Subject};
use pctcheck_parsers::config::{self, Config};
use pctcheck_parsers::declaration::Declaration;

#[derive(Clone, clap::Args)]
pub struct Selection {
    /// Subjects of pctcheck.toml or built-in ones, each by its name or the part before a slash
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// What reports and baselines call a subject that is given by its code
    #[arg(long, requires = "code", help_heading = "Subject")]
    pub name: Option<String>,
    /// The project's file [default: the nearest pctcheck.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub declaration: Declaration,
}

pub struct Selected {
    pub subjects: Vec<Subject>,
    pub config: Option<Config>,
    /// Whether the one subject is known only by its code.
    pub unnamed: bool,
    /// Whether these are all of the project's subjects.
    pub whole_project: bool,
}

impl Selection {
    /// The subjects. One that names no profile is judged by `fallback`.
    pub fn resolve(&self, fallback: Option<&str>) -> Result<Selected> {
        let selected = self.resolve_if_any(fallback)?;
        selected.require_some().map(|()| selected)
    }

    /// The same, where a project may have none.
    pub fn resolve_if_any(&self, fallback: Option<&str>) -> Result<Selected> {
        let Self { names, declaration, .. } = self;
        let config = Config::find(self.config.as_deref())?;
        let fallback = declaration.profile.as_deref().or(fallback);
        let whole_project = names.is_empty() && !declaration.has_code();
        let mut found = Vec::new();
        for name in names {
            found.extend(named(name, config.as_ref(), fallback)?);
        }
        if let Some(project) = config.as_ref().filter(|_| whole_project) {
            for declared in &project.subjects {
                found.push(project.subject(declared, fallback)?);
            }
        }
        let overrides = declaration.without_code();
        let mut subjects = Vec::new();
        for subject in found {
            let name = subject.name.clone();
            let mut subject = overrides.adjust(subject).map_err(|error| error.at(&name))?;
            let config_flag =
                self.config.iter().flat_map(|path| ["--config".into(), path.display().to_string()]);
            subject.arguments = [name].into_iter().chain(config_flag).chain(overrides.flags()).collect();
            subjects.push(subject);
        }
        if declaration.has_code() {
            let mut subject = declaration.subject(self.name.as_deref(), None, fallback)?;
            subject.arguments = declaration.flags();
            subjects.push(subject);
        }
        let unnamed = declaration.has_code() && self.name.is_none() && names.is_empty();
        Ok(Selected {
            subjects,
            config,
            unnamed,
            whole_project: whole_project && declaration.profile.is_none(),
        })
    }
}

/// The rest of a subject's `full` name, if it is in this `group`.
pub fn within_group<'a>(group: &str, full: &'a str) -> Option<&'a str> {
    let group = group.trim_end_matches('/');
    let (start, rest) = full.split_at_checked(group.len())?;
    rest.strip_prefix('/').filter(|_| start.eq_ignore_ascii_case(group))
}

/// The subjects that one NAME stands for. The project's come before the built-in ones.
fn named(name: &str, config: Option<&Config>, fallback: Option<&str>) -> Result<Vec<Subject>> {
    let exact = |full: &str| full.eq_ignore_ascii_case(name);
    let group = |full: &str| within_group(name, full).is_some();
    let own = config.map_or(&[][..], |config| &config.subjects);
    for fits in [&(|full: &str| full == name) as &dyn Fn(&str) -> bool, &exact, &group] {
        if let Some(config) = config.filter(|_| own.iter().any(|declared| fits(&declared.name))) {
            let fitting = own.iter().filter(|declared| fits(&declared.name));
            return fitting.map(|declared| config.subject(declared, fallback)).collect();
        }
    }
    let mut builtin = pctcheck_subjects::all();
    let fits: &dyn Fn(&str) -> bool =
        if builtin.iter().any(|subject| exact(&subject.name)) { &exact } else { &group };
    if !builtin.iter().any(|subject| fits(&subject.name)) {
        let groups = builtin.iter().filter_map(|subject| Some(subject.name.split_once('/')?.0));
        let all =
            own.iter().map(|declared| &*declared.name).chain(builtin.iter().map(|subject| &*subject.name));
        let known: std::collections::BTreeSet<_> = all.chain(groups).collect();
        let error = Error::unknown("subject", name, known);
        let is_profile = pctcheck::Profile::named(name).is_ok();
        return Err(if is_profile {
            error.hint(format!("that is a profile: write --profile {name}"))
        } else {
            error
        });
    }
    builtin.retain(|subject| fits(&subject.name));
    match builtin.iter().find_map(pctcheck_subjects::missing_runtime) {
        Some(how) => Err(Error::new(format!("{name} cannot run here: its runtime is missing")).hint(how)),
        None => Ok(builtin),
    }
}

impl Selected {
    /// Fails if there is no subject.
    pub fn require_some(&self) -> Result<()> {
        if !self.subjects.is_empty() {
            return Ok(());
        }
        Err(Error::new(format!("no subject is given, and no {} names one", config::FILE_NAME))
            .hint("give a NAME from `pctcheck list subjects`, or an expression with --node, --python or another flag of --help"))
    }

    /// The one subject of a verb that takes just one.
    pub fn only(&self) -> Result<&Subject> {
        match &self.subjects[..] {
            [only] => Ok(only),
            several => {
                let names: Vec<_> = several.iter().take(5).map(|subject| &*subject.name).collect();
                Err(Error::new(format!("this takes one subject, not {}", several.len()))
                    .hint(format!("name one, such as {}", names.join(", "))))
            }
        }
    }
}
