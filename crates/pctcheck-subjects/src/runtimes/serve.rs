//! A server or a proxy, for the http/ profiles.

use pctcheck::subject::Launch;
use pctcheck::value::Takes;
use pctcheck::{Error, Result};

use crate::{About, Runtime, Spec, spec};

pub struct Serve;

impl Runtime for Serve {
    fn about(&self) -> &'static About {
        &About {
            key: "serve",
            help: "A server or a proxy that listens on loopback at the port in PORT, for the http/ profiles",
            programs: &[],
            settings: &[],
            language: None,
        }
    }

    fn is_a_server(&self) -> bool {
        true
    }

    fn launch(&self, spec: &Spec, _: Takes) -> Result<Launch> {
        if spec.bytes || !spec.setup.is_empty() || spec.interpreter.is_some() {
            return Err(Error::new("setup, bytes and interpreter go with an expression, not with serve"));
        }
        // No shell reads the command, but many servers take their port only as an argument.
        let filled = |mut word: String| {
            for name in ["PORT", "ROOT", "UPSTREAM"] {
                if let Some(value) = spec.variable(name) {
                    word = word.replace(&format!("${{{name}}}"), &value).replace(&format!("${name}"), &value);
                }
            }
            word
        };
        spec.run(spec::words(&spec.code)?.into_iter().map(filled).collect())
    }
}
