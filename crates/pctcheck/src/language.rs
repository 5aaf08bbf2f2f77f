//! What a subject's language says about its errors.

/// The language that a subject is written in, as far as verdicts depend on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Language {
    JavaScript,
    Python,
    Ruby,
    Php,
    Java,
    DotNet,
    Go,
    Rust,
    #[default]
    Unknown,
}

use Language::*;

/// Each language with its names, and the error classes that its runtime raises for a programming mistake.
/// Go and Rust panic on a mistake, so an error that they return is always meant.
#[rustfmt::skip]
const LANGUAGES: &[(Language, &[&str], &[&str])] = &[
    (JavaScript, &["node", "deno", "bun", "javascript"], &[
        "TypeError", "RangeError", "ReferenceError", "InternalError", "AssertionError",
    ]),
    (Python, &["python"], &[
        "TypeError", "IndexError", "KeyError", "AttributeError", "NameError", "UnboundLocalError", "AssertionError",
        "ZeroDivisionError", "OverflowError", "RecursionError", "MemoryError", "SystemError", "ImportError",
        "ModuleNotFoundError", "StopIteration", "SystemExit",
    ]),
    (Ruby, &["ruby"], &[
        "TypeError", "RangeError", "IndexError", "KeyError", "NameError", "NoMethodError", "ZeroDivisionError",
        "SystemStackError", "NoMemoryError", "StopIteration",
    ]),
    (Php, &["php"], &["Error", "TypeError", "ArgumentCountError", "DivisionByZeroError", "AssertionError"]),
    (Java, &["java"], &[
        "NullPointerException", "IndexOutOfBoundsException", "ArrayIndexOutOfBoundsException",
        "StringIndexOutOfBoundsException", "ClassCastException", "StackOverflowError", "OutOfMemoryError",
        "AssertionError",
    ]),
    (DotNet, &["dotnet", ".net"], &[
        "NullReferenceException", "IndexOutOfRangeException", "ArgumentOutOfRangeException",
    ]),
    (Go, &["go"], &[]),
    (Rust, &["rust"], &[]),
];

/// Whether the error `text`, as `Class: message`, is how some runtime reports that its stack is full.
pub fn is_stack_overflow(text: &str) -> bool {
    let signs = [
        "RangeError: Maximum call stack",
        "InternalError: too much recursion",
        "RecursionError",
        "SystemStackError",
        "StackOverflowError",
    ];
    let class_end = text.find(": ").unwrap_or(text.len());
    signs.iter().any(|sign| text.starts_with(sign) || text[..class_end].ends_with(sign))
}

impl Language {
    /// The language that the first word of `text` names, as in `php 8.2`.
    pub fn named(text: &str) -> Option<Self> {
        let word = text.split(' ').next()?.to_lowercase();
        LANGUAGES.iter().find(|(_, names, _)| names.contains(&&*word)).map(|(language, ..)| *language)
    }

    /// Whether an error of this class marks a programming mistake. The class may follow its package's name.
    pub(crate) fn is_mistake(self, class: &str) -> bool {
        let name = class.rsplit(['.', ':', '\\']).next().unwrap_or(class);
        // In most languages `Error` is what people throw on purpose.
        let may_be = |language: Self| language == self || self == Unknown && name != "Error";
        // A library's own class is in a namespace, and Ruby's and PHP's built-in ones are in none.
        let is_built_in = name == class || !matches!(self, Ruby | Php);
        is_built_in
            && LANGUAGES.iter().any(|(language, _, classes)| may_be(*language) && classes.contains(&name))
    }
}
