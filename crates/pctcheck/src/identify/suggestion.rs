//! What a function's own documentation could declare, and what each declaration would mean for its users.

use serde::Serialize;

use crate::profile::Contract;
use crate::report::show;

/// A declaration that would cover a difference. Only a person can tell whether the difference is meant.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Suggestion {
    /// The flag, and the key in pctcheck.toml.
    pub key: &'static str,
    /// Its value.
    pub characters: String,
    /// What it would accept, in a sentence for each kind of character.
    pub means: Vec<String>,
}

/// What it means to treat a character in some way.
type Meaning = fn(u8) -> &'static str;

/// One suggestion for each set that `inferred` has. Its value also holds the characters that are `declared`.
pub(super) fn suggestions(inferred: &Contract, declared: &Contract) -> Vec<Suggestion> {
    let sets: [(_, _, _, Meaning); 3] = [
        ("keeps", &inferred.keeps, &declared.keeps, if_raw),
        ("escapes", &inferred.escapes, &declared.escapes, if_escaped),
        ("leaves-escaped", &inferred.leaves_escaped, &declared.leaves_escaped, if_undecoded),
    ];
    let suggestion = |(key, set, declared, meaning): (_, &String, &String, Meaning)| {
        let mut bytes = set.as_bytes().to_vec();
        bytes.sort_by_key(|&byte| meaning(byte));
        let sentence =
            |alike: &[u8]| format!("`{}` {}", show::characters(alike.iter().copied()), meaning(alike[0]));
        let means = bytes.chunk_by(|a, b| meaning(*a) == meaning(*b)).map(sentence).collect();
        Suggestion { key, characters: format!("{declared}{set}"), means }
    };
    // No documentation promises to pass over most of ASCII.
    sets.into_iter().filter(|(_, set, ..)| (1..=64).contains(&set.len())).map(suggestion).collect()
}

fn if_raw(byte: u8) -> &'static str {
    match byte {
        b'%' => "raw is read as the start of an escape, so %41 comes back as A",
        b'&' => "raw breaks a query value: it starts another parameter",
        b'#' => "raw starts the fragment, so the rest never reaches the server",
        b'+' => "raw in a query value comes back as a space",
        b'=' => "raw ends a parameter's name",
        b'?' => "raw ends a path and starts the query",
        b'/' => "raw splits a path segment in two",
        b':' | b'@' => "raw can end a user name or a scheme, and is data in a query",
        b';' | b',' => "raw is data to most readers, and a separator to some",
        b'\r' | b'\n' => "raw ends a request line or a header, and URL parsers drop it",
        b'\\' => "raw is not legal in a URI, and browsers read it as / in a path",
        _ if pct_codec::sets::rfc3986::QUERY.escapes(byte) => "raw is not legal in a path or a query",
        _ => "raw decodes to the same value, but changes a signature or a cache key",
    }
}

fn if_escaped(byte: u8) -> &'static str {
    match byte {
        b'%' => "escaped encodes existing escapes a second time",
        b'/' | b'?' | b'#' | b'&' | b'=' | b':' | b'@' | b'[' | b']' => {
            "escaped is data, and no longer a delimiter"
        }
        _ => "escaped decodes to the same value, but changes a signature or a cache key",
    }
}

fn if_undecoded(_: u8) -> &'static str {
    "stays escaped, so whoever reads the result gets the escape in its place"
}
