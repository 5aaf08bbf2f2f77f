//! The report as one self-contained page. Templates escape every value, and the page's policy admits only
//! its own style sheet and script.

mod matrix;
mod measured;
mod subjects;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, context};
use pctcheck::report::show;
use pctcheck::{Error, Result};
use sha2::{Digest, Sha256};

use crate::measure::Measurements;
use crate::run::Run;

/// What marks a page as pctcheck's own.
pub const SIGNATURE: &str = r#"<meta name="generator" content="pctcheck"#;

const TEMPLATES: [(&str, &str); 6] = [
    ("words.html", include_str!("words.html")),
    ("bugs.html", include_str!("bugs.html")),
    ("page.html", include_str!("page.html")),
    ("matrix.html", include_str!("matrix.html")),
    ("measured.html", include_str!("measured.html")),
    ("subjects.html", include_str!("subjects.html")),
];

pub fn render(run: &Run, measurements: &Measurements) -> Result<String> {
    let subjects = subjects::all(run);
    let mut languages: Vec<_> = run.reports().map(|report| &report.language).collect();
    languages.sort();
    languages.dedup();
    let page = context! {
        title => match &subjects[..] {
            _ if run.is_survey => "Percent-encoding survey".into(),
            [only] => format!("Percent-encoding in {}", show::text(&only.report.subject)),
            _ => "Percent-encoding report".into(),
        },
        bugs => Serde(&run.bugs),
        about_bugs => crate::bugs::INTRODUCTION,
        is_survey => run.is_survey,
        verdict => super::verdict(run),
        functions => show::count(run.reports().count(), "function"),
        runtimes => show::count(languages.len(), "runtime"),
        cases => show::count(run.reports().map(|report| report.cases).sum(), "case"),
        version => env!("CARGO_PKG_VERSION"),
        corpus => pctcheck::vectors::CORPUS_VERSION,
        languages => Serde(&languages),
        matrix => Serde(matrix::of(&subjects)),
        measured => Serde(measured::of(measurements, &subjects)),
        subjects => Serde(&subjects),
        not_run => Serde(super::alike(&run.not_run)),
        not_measured => Serde(super::alike(&measurements.not_measured)),
        advice => Serde(run.notes()),
        style => asset(include_str!("page.css")),
        script => asset(include_str!("page.js")),
    };
    fill(page).map_err(|error| Error::new(format!("cannot write the page: {error}")))
}

fn fill(page: Value) -> Result<String, minijinja::Error> {
    let mut engine = Environment::new();
    engine.set_auto_escape_callback(|_| AutoEscape::Html);
    engine.set_undefined_behavior(UndefinedBehavior::Strict);
    engine.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    engine.add_filter("visible", |text: &str| show::text(text));
    engine.add_filter("visible_lines", |text: &str| show::lines(text));
    engine.add_filter("stretches", |text: &str| Value::from(Serde(super::words::stretches(text))));
    for (name, source) in TEMPLATES {
        engine.add_template(name, source)?;
    }
    Ok(engine.get_template("page.html")?.render(page)? + "\n")
}

/// A style sheet or a script, with the hash by which the policy names it.
fn asset(source: &str) -> Value {
    // A browser hashes the text after it has normalised line ends.
    let source = source.replace("\r\n", "\n");
    let hash = BASE64_STANDARD.encode(Sha256::digest(&source));
    context! { hash => Value::from_safe_string(hash), source => Value::from_safe_string(source) }
}
