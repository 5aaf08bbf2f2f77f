//! Telling a sentence's words from the characters and escapes that it speaks of.

use pctcheck::report::show;

/// The stretches of `text` between spaces, each with whether it is to be set as code.
pub fn stretches(text: &str) -> Vec<(bool, String)> {
    let text = show::text(text);
    let words = Vec::from_iter(text.split(' ').filter(|word| !word.is_empty()));
    words.chunk_by(|a, b| is_plain(a) == is_plain(b)).map(|it| (!is_plain(it[0]), it.join(" "))).collect()
}

fn is_plain(word: &str) -> bool {
    let core = word.trim_start_matches('(').trim_end_matches([',', '.', ';', ':', ')']);
    core.chars().any(char::is_alphanumeric)
        && core.chars().all(|c| !c.is_ascii_punctuation() || "-'/.,+".contains(c))
        && !core.to_lowercase().contains("www.")
}
