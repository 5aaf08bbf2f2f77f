//! What a run has to say about one subject, in plain text, for the formats that CI systems read.

use pctcheck::report::show;
use pctcheck::report::text::Text;
use pctcheck::{Level, Report};

use crate::run::{NotRun, Orphan};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// A new finding, or a departure from the baseline.
    Fails,
    /// A new finding or its effect, below the level that fails the run.
    BelowLevel,
    /// A finding that the baseline holds.
    Known,
    /// The check could not be done, or not to its end.
    Trouble,
}

pub struct Notice {
    /// Tells it from the subject's other notices, from run to run.
    pub id: String,
    pub standing: Standing,
    /// A word for its kind, such as `must`.
    pub label: String,
    pub summary: String,
    /// All that is needed to understand it with nothing else at hand.
    pub details: String,
}

/// One notice for each finding and each change, under a gate at `level`.
pub fn of_report(report: &Report, level: Level) -> Vec<Notice> {
    let details = |write: &dyn Fn(&mut Text)| {
        let mut text = Text::new(false);
        write(text.heading(report));
        format!("{}      reproduce {}", text.finish(), show::lines(&report.reproduce))
    };
    let findings = report.findings.iter().map(|finding| Notice {
        id: show::text(&finding.cause),
        standing: match () {
            () if finding.known => Standing::Known,
            () if finding.level < level => Standing::BelowLevel,
            () => Standing::Fails,
        },
        label: report.label(finding),
        summary: show::text(&finding.summary),
        details: details(&|text| _ = text.finding(report, finding)),
    });
    let changes = report.changes.iter().map(|change| Notice {
        id: format!("baseline: {}", show::text(&change.summary)),
        standing: if change.level < level { Standing::BelowLevel } else { Standing::Fails },
        label: "changed".into(),
        summary: show::text(&change.summary),
        details: details(&|text| _ = text.change(change)),
    });
    let incomplete = report.incomplete.iter().map(|why| trouble("incomplete", &report.subject, why, None));
    findings.chain(changes).chain(incomplete).collect()
}

pub fn of_orphan(orphan: &Orphan) -> Notice {
    Notice { standing: Standing::Fails, ..trouble("changed", &orphan.subject, &orphan.summary(), None) }
}

pub fn of_not_run(not_run: &NotRun) -> Notice {
    trouble("not run", &not_run.subject, &not_run.reason, not_run.hint.as_deref())
}

fn trouble(label: &str, subject: &str, reason: &str, hint: Option<&str>) -> Notice {
    let hint = hint.map_or(String::new(), |hint| format!("\nhint: {hint}"));
    Notice {
        id: label.into(),
        standing: Standing::Trouble,
        label: label.into(),
        summary: show::text(reason.lines().next().unwrap_or_default()),
        details: format!("{}: {label}: {}", show::text(subject), show::lines(&format!("{reason}{hint}"))),
    }
}
