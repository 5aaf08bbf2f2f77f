//! What a function's name says of its profile.

/// The words that point to a profile. `a+b` needs both.
const POINTERS: &[(&str, &str)] = &[
    ("rfc3986/unreserved", "3986 strict"),
    ("rfc3986/userinfo", "userinfo auth password username"),
    ("whatwg/userinfo", "userinfo auth password username"),
    ("rfc3986/reg-name", "host hostname"),
    ("rfc3986/path-segment", "segment"),
    ("rfc3986/path", "path filepath pathname"),
    ("rfc3986/query", "query"),
    ("rfc3986/query-value", "query+value query+key query+param"),
    ("rfc3986/fragment", "fragment hash"),
    ("ecma/encodeURIComponent", "uri+component"),
    ("oauth1/encode", "oauth 5849"),
    ("oauth1/parameter-string", "oauth 5849"),
    ("sigv4/encode", "aws sigv"),
    ("sigv4/s3-key", "s+3"),
    ("sigv4/canonical-query", "aws sigv canonical"),
    ("rfc8187/value", "8187 5987 extended disposition"),
    ("rfc3987/to-uri", "iri+uri"),
    ("rfc3987/to-iri", "iri+uri"),
    ("common/requote", "requote requoter"),
    ("common/form-encode", "form plus query+value query+key"),
    ("rfc3986/normalize", "normalize normalise"),
];

/// A function for one of these says so in its name. Another that has the same set has it by chance.
const SPECIAL_PURPOSE: &[&str] = &[
    "rfc3986/userinfo",
    "rfc3986/reg-name",
    "whatwg/userinfo",
    "oauth1/encode",
    "sigv4/encode",
    "sigv4/s3-key",
];

/// The words and numbers of a name in any of the usual styles, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let all = Vec::from_iter(name.chars());
    let mut spaced = String::new();
    for (at, &c) in all.iter().enumerate() {
        let before = all[at.saturating_sub(1)];
        // The C of URIComponent starts a word.
        let ends_capitals = before.is_uppercase() && all.get(at + 1).is_some_and(|next| next.is_lowercase());
        if c.is_uppercase() && (before.is_lowercase() || ends_capitals)
            || c.is_numeric() != before.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// What a name says of one profile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// Two of its words point to it, or one does.
    Clear,
    Some,
    None,
    /// None does, although one would for such a profile.
    Against,
    /// There is no name.
    Unknown,
}

/// What a name with these `words` says of the profile with this `id`.
pub fn sign(words: &[String], id: &str) -> Sign {
    let pointers = POINTERS.iter().filter(|(profile, _)| *profile == id).flat_map(|(_, all)| all.split(' '));
    let present = pointers.filter(|pointer| pointer.split('+').all(|it| words.iter().any(|word| word == it)));
    match present.map(|pointer| pointer.contains('+')).max() {
        _ if words.is_empty() => Sign::Unknown,
        Some(true) => Sign::Clear,
        Some(false) => Sign::Some,
        None if SPECIAL_PURPOSE.contains(&id) => Sign::Against,
        None => Sign::None,
    }
}

#[test]
fn names_are_split_and_point_to_profiles_that_exist() {
    assert_eq!(
        words("oauth1.encodeURIComponent_ifSAFE"),
        ["oauth", "1", "encode", "uri", "component", "if", "safe"]
    );
    assert_eq!(
        ["rfc3986/query", "rfc3986/query-value", "rfc3986/path"]
            .map(|id| sign(&words("encodeQueryValue"), id)),
        [Sign::Some, Sign::Clear, Sign::None]
    );
    POINTERS.iter().for_each(|(id, _)| assert!(crate::Profile::named(id).is_ok(), "{id}"));
}
