//! Untrusted text as Markdown that shows just that text.

use pctcheck::report::show;

use crate::format::words::stretches;

fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// A code span. Empty text gives nothing.
pub fn code(text: &str) -> String {
    let text = show::text(text);
    if text.trim().is_empty() {
        return String::new();
    }
    let pad = if text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) { " " } else { "" };
    let fence = backticks(&text, 1);
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A code block, with the blank line that ends it.
pub fn block(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n\n", show::lines(text))
}

/// A sentence that does not start a line. A backslash would not stop a code host from making a mention,
/// a link or an emoji, so every word that is not plainly a word goes in a code span.
pub fn prose(text: &str) -> String {
    let set = |(is_code, text): (bool, String)| if is_code { code(&text) } else { text };
    Vec::from_iter(stretches(text).into_iter().map(set)).join(" ")
}

/// A table of cells that are Markdown already, with the blank line that ends it.
pub fn table(head: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
    };
    let top = [head.iter().map(|cell| cell.as_ref().into()).collect(), vec!["---".into(); head.len()]];
    top.into_iter().chain(rows).map(line).collect::<String>() + "\n"
}
