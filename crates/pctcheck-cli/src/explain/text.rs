//! An explanation, or the summary of a log, for a terminal.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use pctcheck::report::show;

use super::split::Kind;
use super::tally::{Summary, Warning};
use super::{Explanation, Level, Part, Shape};
use crate::{output, visible};

const LABEL_WIDTH: usize = 14;
/// How many places of one warning a summary lists.
const MOST_PLACES: usize = 10;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const CYAN: Style = AnsiColor::Cyan.on_default();

pub struct Page<'a> {
    pub colour: bool,
    pub out: &'a mut dyn Write,
}

/// In quotes if its ends would not show.
fn shown(bytes: &[u8]) -> String {
    let text = visible::text(bytes);
    if text.is_empty() || text.trim() != text { format!("\"{text}\"") } else { text }
}

impl Page<'_> {
    pub fn explanation(&mut self, explanation: &Explanation) -> io::Result<()> {
        if explanation.shape != Shape::Value {
            let shape = if explanation.shape == Shape::Url { "URL" } else { "query" };
            self.row(BOLD, shape, &shown(explanation.input))?;
            self.row(DIM, "  normal", &explanation.normal())?;
            writeln!(self.out)?;
        }
        let (mut warnings, mut notes) = (0, 0);
        for (index, part) in explanation.parts.iter().enumerate() {
            self.part(part)?;
            for remark in explanation.remarks_on(index) {
                let (style, label, count) = match remark.level {
                    Level::Warning => (YELLOW, "  warning", &mut warnings),
                    Level::Note => (CYAN, "  note", &mut notes),
                };
                *count += 1;
                self.row(style, label, remark.id)?;
                self.sentences(&remark.message)?;
            }
        }
        writeln!(self.out, "\n{}, {}", show::count(warnings, "warning"), show::count(notes, "note"))
    }

    pub fn summary(&mut self, summary: &Summary) -> io::Result<()> {
        summary.warnings.iter().try_for_each(|warning| self.warning(warning))?;
        let lines = show::count(summary.lines, "line");
        let (warned, unread) = (show::number(summary.warned), show::number(summary.unread));
        write!(self.out, "{lines}: {warned} with a warning, {unread} unread")?;
        match summary.first_unread {
            Some(line) => writeln!(self.out, " (the first is line {line})"),
            None => writeln!(self.out),
        }
    }

    fn warning(&mut self, warning: &Warning) -> io::Result<()> {
        let style = if self.colour { YELLOW } else { Style::new() };
        writeln!(self.out, "{style}{}{style:#}  {}", warning.id, show::count(warning.count, "line"))?;
        let (listed, rest) = warning.places.split_at(warning.places.len().min(MOST_PLACES));
        for place in listed {
            self.row(BOLD, &format!("  {}", show::number(place.count)), &place.words())?;
            self.row(DIM, "", &format!("line {}: {}", place.line, place.example))?;
        }
        let elsewhere = warning.elsewhere + rest.iter().map(|place| place.count).sum::<usize>();
        if elsewhere > 0 {
            self.row(BOLD, &format!("  {}", show::number(elsewhere)), "in other places")?;
        }
        if let Some(first) = listed.first() {
            self.row(DIM, "  why", &format!("On line {}:", first.line))?;
            self.sentences(&first.message)?;
        }
        writeln!(self.out)
    }

    fn row(&mut self, style: Style, label: &str, text: &str) -> io::Result<()> {
        let style = if self.colour { style } else { Style::new() };
        self.out.write_all(output::inert(&format!("{style}{label:LABEL_WIDTH$}{style:#}{text}\n")).as_bytes())
    }

    fn part(&mut self, part: &Part) -> io::Result<()> {
        self.row(BOLD, part.kind.words(), &shown(part.raw))?;
        let normal = part.normal();
        // Plain ASCII that stands for itself would only be repeated three times.
        if part.kind == Kind::Value || *part.bytes != *part.raw || normal.as_bytes() != part.raw {
            self.row(DIM, "  characters", &shown(&part.bytes))?;
            self.row(DIM, "  bytes", &part.hex())?;
            self.row(DIM, "  normal", &shown(normal.as_bytes()))?;
        }
        Ok(())
    }

    /// A line for each sentence keeps the quoted values in one piece, which wrapping would not.
    fn sentences(&mut self, message: &str) -> io::Result<()> {
        let mut is_quoted = false;
        let mut previous = ' ';
        let mut sentences = message.split(move |c| {
            is_quoted ^= c == '"';
            std::mem::replace(&mut previous, c) == '.' && c == ' ' && !is_quoted
        });
        sentences.try_for_each(|sentence| self.row(Style::new(), "", sentence))
    }
}
