//! What a subject's language says about its errors.

use crate::Error;

/// What verdicts and hints depend on in one language.
#[derive(Debug, PartialEq, Eq)]
pub struct Language {
    /// What the version in an adapter's greeting may start with, in lower case.
    pub names: &'static [&'static str],
    /// The error classes that its runtime raises for a programming mistake.
    pub mistakes: &'static [&'static str],
    /// Whether those classes are in no namespace, so that one in a namespace is a library's own.
    pub has_bare_mistakes: bool,
    /// Whether it has the URIError that ECMA-262 prescribes.
    pub has_uri_error: bool,
    /// What its runtime says of the usual mistakes in a one-liner, each with the remedy.
    pub hints: &'static [(&'static str, &'static str)],
}

impl Language {
    /// One with nothing to know about it.
    pub const PLAIN: Self =
        Self { names: &[], mistakes: &[], has_bare_mistakes: false, has_uri_error: false, hints: &[] };
}

/// The languages that a subject may be written in.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Languages(Vec<&'static Language>);

impl FromIterator<&'static Language> for Languages {
    fn from_iter<I: IntoIterator<Item = &'static Language>>(languages: I) -> Self {
        let mut distinct = Vec::new();
        for language in languages {
            distinct.extend((!distinct.contains(&language)).then_some(language));
        }
        Self(distinct)
    }
}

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

impl Languages {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &'static Language> {
        self.0.iter().copied()
    }

    /// The one that the first word of `version` names, as in `php 8.2`, or else all of them.
    pub(crate) fn narrowed_by(&self, version: &str) -> Self {
        let word = version.split(' ').next().unwrap_or_default().to_lowercase();
        self.iter().find(|it| it.names.contains(&&*word)).map_or_else(|| self.clone(), |it| Self(vec![it]))
    }

    pub(crate) fn has_uri_error(&self) -> bool {
        matches!(self.0[..], [only] if only.has_uri_error)
    }

    /// Whether an error of this class marks a programming mistake. The class may follow its package's name.
    pub(crate) fn is_mistake(&self, class: &str) -> bool {
        let name = class.rsplit(['.', ':', '\\']).next().unwrap_or(class);
        match self.0[..] {
            [only] => only.mistakes.contains(if only.has_bare_mistakes { &class } else { &name }),
            // In most languages `Error` is what people throw on purpose.
            _ => name != "Error" && self.iter().any(|language| language.mistakes.contains(&name)),
        }
    }

    /// `error` with the remedy for what it says, if one is known.
    pub fn with_hint(&self, error: Error) -> Error {
        match self.iter().flat_map(|it| it.hints).find(|(sign, _)| error.message.contains(sign)) {
            Some((_, hint)) if error.hint.is_none() => error.hint(*hint),
            _ => error,
        }
    }
}
