//! `check --input`: one input, as it is typed on a command line.

use std::ffi::OsString;

use pctcheck::report::command_line;
use pctcheck::value::Takes;
use pctcheck::{Error, Result, Subject, Value};

use crate::run::{NotRun, Run};

#[derive(clap::Args)]
#[group(multiple = false, conflicts_with_all = ["baseline", "update_baseline", "show_known", "vectors", "depth"])]
pub struct OneInput {
    /// Judge this input alone, exactly as it is typed. Pairs are written as [["k", "v"]]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    input: Option<OsString>,
    /// The same for an input as a JSON report has it, which may hold NUL or a lone surrogate
    #[arg(long, value_name = "JSON")]
    input_json: Option<String>,
}

impl OneInput {
    pub fn is_given(&self) -> bool {
        self.input.is_some() || self.input_json.is_some()
    }

    pub fn check(&self, subjects: Vec<Subject>) -> Run {
        let (mut run, are_several) = (Run::new(Vec::new(), Vec::new()), subjects.len() > 1);
        for subject in subjects {
            let checked = self.value(subject.profile.takes()).and_then(|input| {
                let (mut report, remark) = pctcheck::check_input(&subject, &input)?;
                let json = serde_json::to_string(&input).expect("a value is JSON");
                report.reproduce += &format!(" {}", command_line(["--input-json", &json]));
                Ok((report, remark))
            });
            match checked {
                Ok((report, remark)) => {
                    let whose = if are_several { format!("{}: ", subject.name) } else { String::new() };
                    run.advice.extend(remark.map(|remark| whose + &remark));
                    run.results.push((subject, report));
                }
                Err(error) => run.not_run.push(NotRun::new(&subject, error)),
            }
        }
        run
    }

    fn value(&self, takes: Takes) -> Result<Value> {
        let json = match (&self.input, takes) {
            (Some(typed), Takes::Text) => return Ok(Value::Bytes(typed.as_encoded_bytes().into())),
            (Some(typed), Takes::Pairs) => typed.as_encoded_bytes(),
            (None, _) => self.input_json.as_deref().unwrap_or_default().as_bytes(),
        };
        serde_json::from_slice(json).map_err(|error| {
            Error::new(format!("the input is not JSON that it can take: {error}")).hint(match takes {
                Takes::Pairs => r#"it takes pairs, such as [["k", "v"]]"#,
                Takes::Text => r#"write "a\u0000b", {"utf16": [55357]} or {"hex": "ff"}"#,
            })
        })
    }
}
