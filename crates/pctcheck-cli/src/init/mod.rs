//! From the exports of a package to its codecs, each with a call and a profile.

mod file;
mod shape;

use std::path::Path;

use pctcheck::identify::{Identity, Look, identify};
use pctcheck::profile::PROFILES;
use pctcheck::report::show;
use pctcheck::{Contract, Profile, Result, Subject};
use pctcheck_subjects::Spec;
use pctcheck_subjects::exports::{self, Export, Packages, Walk};
use rayon::prelude::*;

pub use self::file::config_text;
use self::shape::Shape;

/// A package that has been walked.
pub struct Package<'a> {
    packages: &'static dyn Packages,
    spec: Spec,
    empty_folder: &'a Path,
    walk: Walk,
}

/// A function that behaves as a percent codec.
pub struct Codec {
    pub name: String,
    pub identity: Identity,
    export: Export,
    pub shape: Shape,
}

/// What was left out, and why.
type Skipped = Vec<(String, String)>;

impl<'a> Package<'a> {
    /// Walks the package that is the code of `spec`.
    pub fn open(packages: &'static dyn Packages, spec: Spec, empty_folder: &'a Path) -> Result<Self> {
        Ok(Self { walk: exports::walk(packages, &spec, empty_folder)?, packages, spec, empty_folder })
    }

    pub fn has_candidates(&self) -> bool {
        !self.walk.candidates.is_empty()
    }

    /// Its codecs. `announce` hears of each function before that is called.
    pub fn codecs(&self, announce: impl Fn(&[&Export]) -> Result<()>) -> Result<(Vec<Codec>, Skipped)> {
        // A package's own authors have a gate on its private modules too.
        let is_private =
            |it: &&Export| if self.spec.code.is_empty() { it.name.starts_with('_') } else { it.is_private };
        let (private, public): (Vec<_>, Vec<_>) = self.walk.candidates.iter().partition(is_private);
        let (mut codecs, mut skipped) = (Vec::new(), Skipped::new());
        for exports in [public, private].into_iter().filter(|exports| !exports.is_empty()) {
            if !codecs.is_empty() {
                let count = show::count(exports.len(), "private function");
                skipped.push((count, "not called, as public codecs were found".into()));
                continue;
            }
            announce(&exports)?;
            let shapes = shape::find(self, &exports)?;
            let examine = |(export, shape): (&&Export, Result<Shape, String>)| {
                shape.and_then(|shape| self.identify(export, shape).map_err(|error| error.message))
            };
            let outcomes: Vec<_> = exports.par_iter().zip(shapes).with_max_len(1).map(examine).collect();
            for (export, outcome) in exports.iter().zip(outcomes) {
                match outcome {
                    Ok(codec) => codecs.push(codec),
                    Err(why) => {
                        let why = why.strip_prefix(&format!("{}: ", export.callee)).unwrap_or(&why);
                        skipped.push((export.callee.clone(), why.into()));
                    }
                }
            }
        }
        skipped.extend(
            self.walk.unloaded.iter().map(|(name, why)| (name.clone(), format!("it does not load: {why}"))),
        );
        if self.walk.others > 0 {
            let others = show::count(self.walk.others, "other function");
            skipped.push((others, "not called, as their names suggest no URL codec".into()));
        }
        shorten_names(&mut codecs);
        Ok((codecs, skipped))
    }

    /// A subject that runs in the empty folder.
    fn subject(&self, name: &str, expression: &str, setup: &[&str], profile: Profile) -> Result<Subject> {
        let setup = self.packages.moving_to(self.empty_folder) + &setup.join("\n");
        Spec { code: expression.into(), setup, ..self.spec.clone() }.subject(Some(name), profile)
    }

    fn identify(&self, export: &Export, shape: Shape) -> Result<Codec> {
        let contract = Contract { via: shape.via, ..Contract::default() };
        let profile = Profile::named(shape.profile)?.with_contract(contract.clone())?;
        let subject =
            self.subject(&export.callee, &shape.call.expression, &setup([(export, &shape)]), profile)?;
        let profiles =
            PROFILES.iter().filter_map(|it| Profile::from(it).with_contract(contract.clone()).ok());
        let full_name = format!("{} {}", export.holders.join(" "), export.name);
        let identity = identify(&subject, &full_name, profiles.collect(), Look::Brief)?;
        Ok(Codec { name: export.callee.clone(), identity, export: export.clone(), shape })
    }
}

/// The lines that these calls need, each once.
fn setup<'a>(calls: impl IntoIterator<Item = (&'a Export, &'a Shape)>) -> Vec<&'a str> {
    let (mut imports, mut helpers) = (Vec::new(), Vec::new());
    for (export, shape) in calls {
        imports.push(&*export.import);
        helpers.extend(shape.call.helper);
    }
    let mut seen = std::collections::HashSet::new();
    imports.into_iter().chain(helpers).filter(|line| seen.insert(*line)).collect()
}

/// Calls each codec by its function's own name, unless two have the same.
fn shorten_names(codecs: &mut [Codec]) {
    let names = Vec::from_iter(codecs.iter().map(|it| it.export.name.clone()));
    for codec in codecs {
        if names.iter().filter(|name| **name == codec.export.name).count() == 1 {
            codec.name = codec.export.name.clone();
        }
    }
}
