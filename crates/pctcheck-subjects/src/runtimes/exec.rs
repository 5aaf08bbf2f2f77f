//! Any program that speaks the adapter protocol.

use pctcheck::subject::Launch;
use pctcheck::value::Takes;
use pctcheck::{Error, Result, Subject};

use crate::{About, Runtime, Spec, spec};

pub struct Exec;

impl Runtime for Exec {
    fn about(&self) -> &'static About {
        &About {
            key: "exec",
            help: "A program that speaks the adapter protocol",
            programs: &[],
            settings: &[],
            language: None,
        }
    }

    fn launch(&self, spec: &Spec, _: Takes) -> Result<Launch> {
        spec.run(spec::words(&spec.code)?)
    }

    fn adjust(&self, spec: &Spec, subject: Subject) -> Result<Subject> {
        if spec.bytes || !spec.setup.is_empty() || spec.interpreter.is_some() {
            return Err(Error::new("setup, bytes and interpreter go with an expression, not with exec"));
        }
        Ok(subject)
    }
}
