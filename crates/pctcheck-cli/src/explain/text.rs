//! An explanation for a terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use pctcheck::report::show;

use super::split::Kind;
use super::{Explanation, Level, Part, Remark, Shape};
use crate::visible;

const LABEL_WIDTH: usize = 14;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const CYAN: Style = AnsiColor::Cyan.on_default();

struct Page {
    colour: bool,
    out: String,
}

pub fn render(input: &[u8], explanation: &Explanation, colour: bool) -> String {
    let mut page = Page { colour, out: String::new() };
    let shape = match explanation.shape {
        Shape::Url => "URL",
        Shape::Query => "query",
        Shape::Value => "",
    };
    if !shape.is_empty() {
        page.row(BOLD, shape, &shown(input));
        page.row(DIM, "  normal", &explanation.normal);
        page.out.push('\n');
    }
    let mut remarks = explanation.remarks.iter().peekable();
    for (index, part) in explanation.parts.iter().enumerate() {
        page.part(part);
        while let Some(remark) = remarks.next_if(|remark| remark.component == index) {
            page.remark(remark);
        }
    }
    let count =
        |level, noun| show::count(explanation.remarks.iter().filter(|r| r.level == level).count(), noun);
    format!("{}\n{}, {}\n", page.out, count(Level::Warning, "warning"), count(Level::Note, "note"))
}

/// In quotes if its ends would not show.
fn shown(bytes: &[u8]) -> String {
    let text = visible::text(bytes);
    if text.is_empty() || text.trim() != text { format!("\"{text}\"") } else { text }
}

impl Page {
    fn row(&mut self, style: Style, label: &str, text: &str) {
        let style = if self.colour { style } else { Style::new() };
        let _ = writeln!(self.out, "{style}{label:LABEL_WIDTH$}{style:#}{text}");
    }

    fn part(&mut self, part: &Part) {
        let label = match part.kind {
            Kind::Scheme => "scheme",
            Kind::Username => "username",
            Kind::Password => "password",
            Kind::Host => "host",
            Kind::Port => "port",
            Kind::PathSegment => "path segment",
            Kind::QueryName => "query name",
            Kind::QueryValue => "query value",
            Kind::Fragment => "fragment",
            Kind::Value => "value",
        };
        self.row(BOLD, label, &shown(part.raw));
        let normal = part.normal();
        // Plain ASCII that stands for itself would only be repeated three times.
        if part.kind == Kind::Value || *part.bytes != *part.raw || normal.as_bytes() != part.raw {
            self.row(DIM, "  characters", &shown(&part.bytes));
            self.row(DIM, "  bytes", &part.hex());
            self.row(DIM, "  normal", &shown(normal.as_bytes()));
        }
    }

    fn remark(&mut self, remark: &Remark) {
        let (style, label) =
            if remark.level == Level::Warning { (YELLOW, "  warning") } else { (CYAN, "  note") };
        self.row(style, label, remark.id);
        remark.sentences().for_each(|sentence| self.row(Style::new(), "", sentence));
    }
}

impl Remark {
    /// A line for each sentence keeps the quoted values in one piece, which wrapping would not.
    fn sentences(&self) -> impl Iterator<Item = &str> {
        let mut is_quoted = false;
        let mut previous = ' ';
        self.message.split(move |c| {
            is_quoted ^= c == '"';
            std::mem::replace(&mut previous, c) == '.' && c == ' ' && !is_quoted
        })
    }
}
