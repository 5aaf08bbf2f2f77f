//! The report as JUnit XML: a suite for each subject, and a test case for each finding.

use std::time::Duration;

use pctcheck::report::show;
use pctcheck::{Error, Level, Report, Result};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::notice::{self, Notice, Standing};
use crate::run::Run;

pub fn render(run: &Run) -> Result<String> {
    let mut document = quick_junit::Report::new("pctcheck");
    document.add_test_suites(run.reports().map(|report| suite(report, run.level)));
    let orphans = run.orphans.iter().map(|it| (&it.subject, notice::of_orphan(it)));
    for (subject, notice) in orphans.chain(run.not_run.iter().map(|it| (&it.subject, notice::of_not_run(it))))
    {
        let name = show::text(subject);
        let mut suite = TestSuite::new(&name);
        suite.add_test_case(case(&name, notice));
        document.add_test_suite(suite);
    }
    document.to_string().map_err(|error| Error::new(format!("cannot write JUnit XML: {error}")))
}

fn suite(report: &Report, level: Level) -> TestSuite {
    let name = show::text(&report.subject);
    let time = Duration::from_secs_f64(report.seconds);
    let mut suite = TestSuite::new(&name);
    suite.set_time(time).add_properties([
        ("profile", report.profile),
        ("version", &show::text(&report.subject_version)),
        ("cases", &report.cases.to_string()),
    ]);
    if !report.fails(level) && report.incomplete.is_none() {
        let mut passed = TestCase::new(report.profile, TestCaseStatus::success());
        passed.set_classname(&name).set_time(time).set_assertions(report.cases);
        suite.add_test_case(passed);
    }
    suite.add_test_cases(notice::of_report(report, level).into_iter().map(|notice| case(&name, notice)));
    if !report.choices.is_empty() {
        let lines = report.choice_lines().into_iter().map(|line| format!("choice  {}\n", show::text(&line)));
        suite.set_system_out(lines.collect::<String>());
    }
    suite
}

fn case(subject: &str, notice: Notice) -> TestCase {
    let (mut status, excuse) = match notice.standing {
        Standing::Fails => (TestCaseStatus::non_success(NonSuccessKind::Failure), ""),
        Standing::Trouble => (TestCaseStatus::non_success(NonSuccessKind::Error), ""),
        Standing::Known => (TestCaseStatus::skipped(), "known: "),
        Standing::BelowLevel => (TestCaseStatus::skipped(), "below --level: "),
    };
    status
        .set_type(notice.label)
        .set_message(format!("{excuse}{}", notice.summary))
        .set_description(notice.details);
    let mut case = TestCase::new(notice.id, status);
    case.set_classname(subject);
    case
}
