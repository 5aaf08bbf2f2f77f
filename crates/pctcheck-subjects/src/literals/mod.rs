//! The words that a library may treat specially: the literals in its code, and samples of its regular expressions.

mod code;
mod lexer;
mod samples;

use std::collections::HashSet;

use pctcheck::Profile;

use self::code::Code;
use self::lexer::{Dialect, Literal};
use crate::Spec;

const MOST_WORDS: usize = 300;
/// A longer literal, or one with more spaces, is a message.
const LONGEST_WORD: usize = 48;
const MOST_SPACES: usize = 2;

pub fn of_node(spec: &Spec, profile: &Profile) -> Vec<String> {
    of(spec, code::of_node(spec, profile), Dialect::JavaScript)
}

pub fn of_python(spec: &Spec, profile: &Profile) -> Vec<String> {
    of(spec, code::of_python(spec, profile), Dialect::Python)
}

pub fn of_rust(spec: &Spec, profile: &Profile) -> Vec<String> {
    of(spec, code::of_rust(spec, profile), Dialect::Rust)
}

/// The words of `spec`: those of the code that ran, then the constants which that code names, then the rest.
fn of(spec: &Spec, code: Option<Code>, dialect: Dialect) -> Vec<String> {
    let mut code = code.unwrap_or_default();
    code.ran.splice(..0, [spec.expression().into(), spec.setup.clone()]);
    words(&code, dialect)
}

fn words(Code { ran, files }: &Code, dialect: Dialect) -> Vec<String> {
    let names: HashSet<_> = ran.iter().flat_map(|text| text.split(|c| !lexer::is_in_name(c))).collect();
    let literals =
        |texts| Vec::from_iter(<[String]>::iter(texts).flat_map(|text| lexer::literals(text, dialect)));
    let (named, others): (Vec<_>, Vec<_>) =
        literals(files).into_iter().partition(|it| names.contains(it.constant) && !it.constant.is_empty());
    let texts = |literal: Literal<'_>| match literal.is_pattern {
        true => samples::of(&literal.text),
        // Outside JavaScript, a regular expression is a string like any other.
        false if literal.text.contains(['\\', '[', '(', '|', '^']) => {
            [samples::of(&literal.text), vec![literal.text]].concat()
        }
        false => vec![literal.text],
    };
    let mut seen = HashSet::new();
    let is_word = |text: &String| {
        // The sweeps have each single character.
        text.chars().nth(1).is_some()
            && text.len() <= LONGEST_WORD
            && text.matches(' ').count() <= MOST_SPACES
            && seen.insert(text.clone())
    };
    [literals(ran), named, others]
        .into_iter()
        .flatten()
        .flat_map(texts)
        .filter(is_word)
        .take(MOST_WORDS)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constants_that_ran_come_before_the_bound() {
        let noise: String =
            (0..2 * MOST_WORDS).map(|number| format!("const n{number} = 'noise{number}';\n")).collect();
        let file = noise
            + "const MARK = ['__dot__', /&(?:amp|lt);/];\nfunction f(x) { return x.replace(MARK[0], '~~') }";
        let code =
            Code { ran: vec!["function f(x) { return x.replace(MARK[0], '~~') }".into()], files: vec![file] };
        let words = words(&code, Dialect::JavaScript);
        assert_eq!(words[..5], ["~~", "__dot__", "&amp;", "&lt;", "noise0"]);
        assert_eq!(words.len(), MOST_WORDS);
    }
}
