//! Perl. It dies in one way whatever the cause, so an error is taken as meant.

use pctcheck::subject::Launch;
use pctcheck::value::Takes;
use pctcheck::{Language, Result};

use crate::template::{fill, script};
use crate::{About, Runtime, Spec};

#[rustfmt::skip]
const PERL: Language = Language {
    names: &["perl"],
    hints: &[
        ("Can't locate", "modules are looked up in ./lib, ./local/lib/perl5, the current folder and PERL5LIB"),
        ("Undefined subroutine", "`use` its module in --setup"),
    ],
    ..Language::PLAIN
};

pub struct Perl;

impl Runtime for Perl {
    fn about(&self) -> &'static About {
        &About {
            key: "perl",
            help: "A Perl expression over `$x`, in scalar context",
            programs: &["perl"],
            settings: &[],
            language: Some(&PERL),
        }
    }

    fn launch(&self, spec: &Spec, takes: Takes) -> Result<Launch> {
        let adapter = script("adapter.pl", &self.adapter(spec, takes).unwrap_or_default())?;
        Ok(spec.tool()?.with(["-Ilib", "-Ilocal/lib/perl5", "-I."]).with([adapter]))
    }

    fn adapter(&self, spec: &Spec, _: Takes) -> Option<String> {
        let setup = format!("use utf8;\n{}\n;", spec.setup);
        let call = format!(
            "Pctcheck::serve({}, sub {{\n    my $x = shift;\n    {}\n}});",
            u8::from(spec.bytes),
            spec.expression()
        );
        Some(fill(include_str!("../../adapters/adapter.pl"), &[("SETUP", &setup), ("CALL", &call)]))
    }
}
