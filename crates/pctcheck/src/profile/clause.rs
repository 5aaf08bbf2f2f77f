//! Which clause a wrong answer breaks, and where to read it.

use pct_codec::sets;

use super::ill_formed::Ruling;
use super::operation::Operation;
use super::{Profile, Role, Standard};
use crate::envelope::Envelope;
use crate::token::Class;
use crate::value::Strings;

/// The clauses outside RFCs.
#[rustfmt::skip]
const LINKS: &[(&str, &str)] = &[
    ("WHATWG URL §1.3", "https://url.spec.whatwg.org/#percent-encoded-bytes"),
    ("WHATWG URL §3.5", "https://url.spec.whatwg.org/#host-parsing"),
    ("WHATWG URL §4.4", "https://url.spec.whatwg.org/#url-parsing"),
    ("WHATWG URL §5.1", "https://url.spec.whatwg.org/#urlencoded-parsing"),
    ("WHATWG URL §5.2", "https://url.spec.whatwg.org/#urlencoded-serializing"),
    ("WHATWG URL §6.1", "https://url.spec.whatwg.org/#url-class"),
    ("WHATWG Encoding, UTF-8 decoder", "https://encoding.spec.whatwg.org/#utf-8-decoder"),
    ("WHATWG Fetch data: URL processor", "https://fetch.spec.whatwg.org/#data-url-processor"),
    ("AWS Signature Version 4 CanonicalQueryString", "https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_sigv-create-signed-request.html#create-canonical-request"),
    ("ECMA-262 §19.2.6", "https://tc39.es/ecma262/#sec-uri-handling-functions"),
    ("ECMA-262 §B.2.1", "https://tc39.es/ecma262/#sec-additional-properties-of-the-global-object"),
    ("AWS Signature Version 4 UriEncode", "https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_sigv-create-signed-request.html"),
];

/// Each section that a clause such as `RFC 3986 §2.1, §2.5` cites, with its address if that is known.
pub fn clause_links(clause: &str) -> Vec<(&str, Option<String>)> {
    // A user's vector may cite anything.
    let is_number = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || c == '.');
    let in_rfc = || {
        let (number, _) = clause.strip_prefix("RFC ")?.split_once(" §").filter(|it| is_number(it.0))?;
        let link = |part| {
            let (before, section) = str::split_once(part, '§').filter(|it| is_number(it.1))?;
            let link = format!("https://www.rfc-editor.org/rfc/rfc{number}#section-{section}");
            (before.is_empty() || before == format!("RFC {number} ")).then_some((part, Some(link)))
        };
        clause.split(", ").map(link).collect::<Option<_>>()
    };
    let listed = LINKS.iter().find(|(cited, _)| clause == *cited).map(|(_, link)| (*link).into());
    in_rfc().unwrap_or_else(|| Vec::from_iter((!clause.is_empty()).then_some((clause, listed))))
}

impl Profile {
    /// The clause that defines the operation, such as `RFC 3986 §3.3`.
    pub fn clause(&self) -> String {
        match self.standard() {
            Standard::None => String::new(),
            standard => format!("{} {}", standard.citation().0, self.definition.section),
        }
    }

    /// The clause on `input`, whose tokens that matter have these classes. Most have none on text that is not Unicode.
    pub(crate) fn clause_on(&self, input: &[u8], strings: Strings, classes: &[Class]) -> String {
        if self.promises_to_reject(input) {
            return String::new();
        }
        if self.hop().is_some() {
            return self.clause();
        }
        let is_host = matches!(self.operation, Operation::Encode(encoder) if encoder.needs_utf8());
        if !is_host && matches!(self.ruling(input, strings), Ruling::Open) {
            return String::new();
        }
        let is_outside_uris = |class: &Class| match *class {
            Class::Ascii(byte) => sets::RFC6570_RESERVED.escapes(byte),
            other => matches!(other, Class::Char(_)),
        };
        let reads_forms = matches!(self.operation, Operation::Decode(decoder) if decoder.plus_as_space);
        match (self.standard(), classes) {
            (Standard::Rfc3986, [only]) if self.role() == Role::Encodes && is_outside_uris(only) => {
                "RFC 3986 §2.1".into()
            }
            (Standard::Rfc3986, _) if reads_forms && classes.contains(&Class::Ascii(b'+')) => {
                "WHATWG URL §5.1".into()
            }
            (_, [Class::Gap(_)]) if self.envelope == Envelope::WholeUrl => "RFC 3986 §6.2.3".into(),
            // RFC 3986 has no pairs.
            (Standard::Rfc3986, _) if self.gives_pairs() && !input.contains(&b'%') => {
                "WHATWG URL §5.1".into()
            }
            _ => self.clause(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::PROFILES;

    #[test]
    fn every_profiles_clause_has_a_link() {
        for clause in PROFILES.iter().map(|definition| Profile::from(definition).clause()) {
            assert!(clause_links(&clause).iter().all(|(_, link)| link.is_some()), "{clause}");
        }
        let second = ("§2.5", Some("https://www.rfc-editor.org/rfc/rfc3986#section-2.5".into()));
        assert_eq!(clause_links("RFC 3986 §2.1, §2.5")[1], second);
        for odd in ["RFC 3986 §2](x)", "RFC 3986 §2, ](x)§3"] {
            assert_eq!(clause_links(odd), [(odd, None)]);
        }
    }
}
