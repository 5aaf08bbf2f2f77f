//! How a run ended, and what is asserted of it.

use std::process::{Command, Output};

use serde_json::Value;

use super::pctcheck;

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}", self.stderr))
    }

    /// The first result of a JSON report.
    pub fn result(&self) -> Value {
        let document = self.json();
        assert!(document["results"][0].is_object(), "{}", self.stderr);
        document["results"][0].clone()
    }

    /// The `field` of each finding.
    pub fn findings(&self, field: &str) -> Vec<Value> {
        self.result()["findings"].as_array().unwrap().iter().map(|finding| finding[field].clone()).collect()
    }

    #[track_caller]
    pub fn passes(&self) -> &Self {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that the gate fails, and says each of `phrases`.
    #[track_caller]
    pub fn fails(&self, phrases: &[&str]) -> &Self {
        assert_eq!(self.status, 1, "{}{}", self.stdout, self.stderr);
        phrases
            .iter()
            .for_each(|phrase| assert!(self.stdout.contains(phrase), "no {phrase:?} in {}", self.stdout));
        self
    }

    /// Asserts that the run could not be done, and says each of `phrases`.
    #[track_caller]
    pub fn refuses(&self, phrases: &[&str]) {
        assert_eq!(self.status, 2, "{}{}", self.stdout, self.stderr);
        phrases
            .iter()
            .for_each(|phrase| assert!(self.stderr.contains(phrase), "no {phrase:?} in {}", self.stderr));
    }
}

pub fn schema(name: &str) -> Value {
    Outcome::of(pctcheck().args(["schema", name])).json()
}

pub fn validate(name: &str, document: &Value) -> Result<(), String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("schema.json", schema(name)).unwrap();
    let index = compiler.compile("schema.json", &mut schemas).unwrap();
    schemas.validate(document, index).map_err(|error| format!("{error:#}"))
}

/// Also asserts that the schema is no empty one.
pub fn assert_valid(name: &str, json: &str) {
    let mut document: Value = serde_json::from_str(json).unwrap();
    validate(name, &document).unwrap_or_else(|error| panic!("{name}: {error}"));
    document["version"] = 2.into();
    assert!(validate(name, &document).is_err());
}
