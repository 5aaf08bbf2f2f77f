//! A user's file of words: one on each line, as it is or in libFuzzer's syntax.

use std::path::Path;

use crate::{Error, Result, files};

const MOST_WORDS: usize = 10_000;
const LONGEST_WORD: usize = 1024;

/// The words in the file at `path`.
pub fn read(path: &Path) -> Result<Vec<Vec<u8>>> {
    let text = files::read(path)?.replace("\r\n", "\n");
    let mut words = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r']).map(str::trim)) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let word = word(line).map_err(|cause| files::error_at(path, number, cause))?;
        if word.len() > LONGEST_WORD {
            return Err(files::error_at(path, number, format!("a word has at most {LONGEST_WORD} bytes")));
        }
        words.extend(Some(word).filter(|word| !word.is_empty()));
    }
    if words.len() > MOST_WORDS {
        return Err(Error::new(format!("a dictionary has at most {MOST_WORDS} words")).at(path.display()));
    }
    Ok(words)
}

fn word(line: &str) -> Result<Vec<u8>, &'static str> {
    let is_label = |label: &str| {
        let name = label.trim_end().strip_suffix('=').map(str::trim_end);
        label.is_empty()
            || name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || "_@".contains(c)))
    };
    let Some((_, quoted)) = line.split_once('"').filter(|(label, _)| is_label(label)) else {
        return Ok(line.into());
    };
    let mut rest = quoted.strip_suffix('"').ok_or("a quote is not closed at the end of the line")?.as_bytes();
    let mut word = Vec::new();
    while !rest.is_empty() {
        let (byte, length) = match rest {
            [b'\\', byte @ (b'\\' | b'"'), ..] => (Some(*byte), 2),
            [b'\\', b'x', high, low, ..] => (pct_codec::escape_at(&[b'%', *high, *low], 0), 4),
            [b'\\', ..] => (None, 1),
            _ => (Some(rest[0]), 1),
        };
        word.push(byte.ok_or(r#"between quotes, a backslash starts \\, \" or \x and two hex digits"#)?);
        rest = &rest[length..];
    }
    Ok(word)
}
