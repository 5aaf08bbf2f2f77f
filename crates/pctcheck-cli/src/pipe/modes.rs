//! From the names that users type to a profile and a charset.

use pct_codec::charset::Charset;
use pctcheck::profile::{PROFILES, Role};
use pctcheck::value::Strings;
use pctcheck::{Error, Profile, Result};

/// Each short name, with its profile for `encode` and for `decode`.
const SHORT_NAMES: [(&str, &str, &str); 5] = [
    ("strict", "rfc3986/unreserved", "rfc3986/decode-utf8"),
    ("component", "whatwg/component", "rfc3986/decode-utf8"),
    ("url", "rfc6570/reserved", "ecma/decodeURI"),
    ("form", "whatwg/form-encode", "whatwg/form-decode"),
    ("non-ascii", "common/non-ascii", "rfc3987/to-iri"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Encode,
    Decode,
}

pub fn is_short_name(name: &str) -> bool {
    SHORT_NAMES.iter().any(|(short, ..)| short.eq_ignore_ascii_case(name))
}

/// The profile of this id or short name, if it works in `direction`.
pub fn profile(name: &str, direction: Direction) -> Result<Profile> {
    let id = match SHORT_NAMES.iter().find(|(short, ..)| short.eq_ignore_ascii_case(name)) {
        Some((_, encoder, _)) if direction == Direction::Encode => encoder,
        Some((_, _, decoder)) => decoder,
        None => name,
    };
    let short_names = SHORT_NAMES.map(|(short, ..)| short);
    let known = short_names.into_iter().chain(PROFILES.iter().map(|definition| definition.id));
    let profile = Profile::named(id).map_err(|_| Error::unknown("profile", name, known))?;
    let (does, verb) = match (profile.role(), direction) {
        (Role::Encodes, Direction::Decode) => ("encodes", "encode"),
        (Role::Decodes | Role::Rewrites, Direction::Encode) => ("reads escapes", "decode"),
        (Role::Property, _) => ("is a property to test, with no answer of its own", "check"),
        _ => return Ok(profile),
    };
    Err(Error::new(format!("{} {does}", profile.id()))
        .hint(format!("give it to `pctcheck {verb}`, or choose one of {}", short_names.join(", "))))
}

/// The legacy charset of this label, or none for UTF-8.
pub fn charset(label: Option<&str>) -> Result<Option<Charset>> {
    let Some(label) = label else { return Ok(None) };
    let find = |label: &str| Ok(Profile::named("whatwg/form-encode")?.with_charset(label)?.charset());
    // The Encoding Standard has `latin1` and `cp1252`, but not Python's `latin-1`.
    find(label).or_else(|error: Error| find(&label.replace(['-', '_'], "")).map_err(|_| error))
}

pub fn is_utf16(charset: Charset) -> bool {
    charset.name().starts_with("UTF-16")
}

/// Whether the profile leaves `text` as it is.
pub fn copies(profile: &Profile, text: &str) -> bool {
    profile.answer(text.as_bytes(), Strings::Utf8).data() == Some(text.as_bytes())
}

pub fn does_not_apply(option: &str, profile: &Profile) -> Error {
    Error::new(format!("{option} does not apply to {}", profile.id()))
        .hint("it works with strict, component, form and other profiles that treat one value as plain data")
}
