//! The causes that have a name. A new one is one more entry in [`NAMED`]. Ids are permanent.

use super::Symptom::*;
use super::clue::Clue;
use crate::Level;
use crate::profile::{Role, Standard, dots};
use crate::token::{Class, Family, Gap, Script, Tail};

/// A cause that many libraries have had.
pub struct Named {
    pub id: &'static str,
    /// `{}` stands for the characters that set it off.
    pub summary: &'static str,
    pub hint: &'static str,
    /// The clause under each standard that has a closer one than the profile's own.
    pub clauses: &'static [(Standard, &'static str)],
    pub when: fn(&Clue<'_>) -> bool,
}

const UTF8_DECODE: &[(Standard, &str)] =
    &[(Standard::Whatwg, "WHATWG Encoding, UTF-8 decoder"), (Standard::Rfc3986, "RFC 3986 §2.5")];
const ESCAPE_SYNTAX: &[(Standard, &str)] =
    &[(Standard::Whatwg, "WHATWG URL §1.3"), (Standard::Rfc3986, "RFC 3986 §2.1")];
const ENCODE_ONCE: &[(Standard, &str)] =
    &[(Standard::Whatwg, "WHATWG URL §1.3"), (Standard::Rfc3986, "RFC 3986 §2.4")];
const SETS: &[(Standard, &str)] = &[(Standard::Whatwg, "WHATWG URL §1.3")];

const fn cause(
    id: &'static str,
    when: fn(&Clue<'_>) -> bool,
    summary: &'static str,
    hint: &'static str,
) -> Named {
    Named { id, summary, hint, clauses: &[], when }
}

impl Named {
    const fn citing(self, clauses: &'static [(Standard, &'static str)]) -> Self {
        Self { clauses, ..self }
    }
}

/// Whether a WHATWG profile whose id ends in one of `sets` leaves one of `characters` raw.
fn is_raw_in(clue: &Clue<'_>, sets: &[&str], characters: &str) -> bool {
    clue.profile.standard() == Standard::Whatwg
        && sets.iter().any(|set| clue.profile.id().ends_with(set))
        && clue.shows(&[Unchanged])
        && clue.is_one_of(characters)
}

/// The first entry that fits a minimal case names it.
#[rustfmt::skip]
pub const NAMED: &[Named] = &[
    cause("hex-case", |c| c.shows(&[HexCase]),
        "writes the hex digits of an escape in the wrong case",
        "new escapes are upper case: format with %02X, or upper-case what toString(16) gives")
        .citing(ESCAPE_SYNTAX),
    cause("reorders-pairs", |c| c.shows(&[Reordered]),
        "changes the order of pairs",
        "keep pairs in a list; if the result is a map, return the map itself and its order is not judged"),
    cause("wrong-error", |c| c.shows(&[WrongError]),
        "rejects bad input without throwing URIError",
        "throw URIError; if the documentation promises another error or null, declare that with --rejects-with"),
    cause("many-pairs", |c| c.pairs > 6 && c.is_wrong_value(),
        "loses or changes pairs when there are many",
        "if that limit is meant, declare it with --max-pairs"),
    cause("long-input", |c| c.is_long && c.core.is_empty() && c.is_wrong_value(),
        "cuts or changes a long input",
        "if that limit is meant, declare it with --max-length"),
    cause("buffer-edge", |c| c.is_long && c.is_wrong_value(),
        "goes wrong only at some offset or length",
        "a character or an escape is probably cut in two at the edge of a buffer or a block"),
    cause("special-name", |c| c.has_reserved_name() && !c.shows(&[Fault, Rejects, Crash, Hang]),
        "loses or changes a name that the language's objects have too",
        "keep names in a Map, or in an object without a prototype"),
    cause("special-name-throws", |c| c.has_reserved_name() && c.shows(&[Fault, Rejects]),
        "throws on a name that the language's objects have too",
        "keep names in a Map, or in an object without a prototype"),
    cause("wrong-type", |c| c.shows(&[WrongType]),
        "returns a result of the wrong type",
        "if it nests or converts on purpose, turn that off, or declare the characters with --structure"),
    cause("missing-zero-pad", |c| c.shows(&[ZeroPad]),
        "writes a byte below 0x10 with one hex digit",
        "pad to two digits")
        .citing(ESCAPE_SYNTAX),

    cause("first-occurrence-only", |c| c.shows(&[FirstOnly]) && !(c.decodes() && c.has_a_bad_escape()) && !c.has_a(Family::BadUtf8),
        "handles only the first match, and leaves the rest as it is",
        "replace every occurrence: use replaceAll, or the g flag"),

    cause("plus-after-decoding", |c| c.shows(&[PlusAsSpace]) && c.is(Class::EscapedAscii(b'+')),
        "reads + as a space after decoding, so %2B is lost",
        "replace + first, then decode"),
    cause("plus-as-space", |c| c.shows(&[PlusAsSpace]) && c.is_one_of("+"),
        "reads + as a space",
        "only form data writes a space as +; anywhere else it is a plus"),
    cause("plus-kept", |c| c.decodes() && c.shows(&[Unchanged, SpaceAsPlus]) && c.is_one_of("+"),
        "does not read + as a space",
        "replace each + with a space, before decoding"),
    cause("space-as-plus", |c| c.shows(&[SpaceAsPlus]) && c.core.len() == 1,
        "writes a space as +",
        "only form data does; anywhere else a space is %20"),
    cause("space-not-as-plus", |c| c.shows(&[Escaped]) && c.is_one_of(" ") && c.profile.id().contains("form"),
        "writes a space as %20, not as +",
        "if any safe form encoding will do, use a common/ profile"),

    cause("older-revision-caret", |c| is_raw_in(c, &["/path", "pathname"], "^"),
        "leaves ^ unescaped in a path, as the standard did before 2025-03-05",
        "add ^ to the path set")
        .citing(SETS),
    cause("older-revision-apostrophe", |c| is_raw_in(c, &["special-query", "search"], "'"),
        "leaves ' unescaped in a special query, as the standard did before 2018-06-08",
        "add ' to the special-query set")
        .citing(SETS),
    cause("older-revision-fragment", |c| is_raw_in(c, &["fragment", "hash"], " \"<>`"),
        "leaves {} unescaped in a fragment, as the standard did before 2017-12-05",
        "use the fragment set")
        .citing(SETS),
    cause("keeps-existing-escapes", |c| c.encodes() && c.shows(&[Unchanged]) && c.is_one_of("%") && !c.letters.is_empty(),
        "leaves a % unescaped where it looks like an escape",
        "a % in data is always %25; for text that is partly escaped already, use rfc6570/reserved")
        .citing(ENCODE_ONCE),
    cause("percent-unescaped", |c| c.encodes() && c.shows(&[Unchanged]) && (c.is_one_of("%") || c.is_a(Family::Malformed)),
        "leaves a stray % unescaped",
        "a % that starts no escape is written %25")
        .citing(ENCODE_ONCE),
    cause("control-unescaped", |c| c.encodes() && c.shows(&[Unchanged]) && c.is_a(Family::Control),
        "leaves control characters unescaped: {}",
        "escape 0x00 to 0x1F, and 0x7F"),
    cause("non-ascii-unescaped", |c| c.encodes() && c.shows(&[Unchanged]) && c.is_a(Family::NonAscii),
        "leaves non-ASCII characters unescaped",
        "escape each byte of their UTF-8"),
    cause("leaves-unescaped", |c| c.encodes() && c.shows(&[Unchanged]) && c.is_a(Family::Punctuation),
        "leaves {} unescaped",
        "escape them; if the documentation promises to keep them, declare that with --keeps"),
    cause("encodes-twice", |c| c.shows(&[DoubleEncoded]) || c.shows(&[Escaped]) && c.encodes() && (c.is_one_of("%") || c.is_a(Family::Escape)),
        "escapes the % of an escape, so text is encoded twice",
        "encode once, and leave existing escapes as the profile says")
        .citing(ENCODE_ONCE),
    cause("escapes-unreserved", |c| c.shows(&[Escaped]) && c.mark.level == Level::Should && c.member().is_some(),
        "escapes the unreserved {}",
        "letters, digits and - . _ ~ need no escape")
        .citing(&[(Standard::Rfc3986, "RFC 3986 §2.3"), (Standard::Rfc6570, "RFC 3986 §2.3")]),
    cause("escapes-too-much", |c| c.shows(&[Escaped]) && c.member().is_some() && !c.has_a(Family::Escape),
        "escapes {}, which should stay raw",
        "keep them raw; if the documentation promises to escape them, declare that with --escapes"),

    cause("not-utf8", |c| c.shows(&[Latin1]) && !c.has_a(Family::BadUtf8) && !c.has_a(Family::IllFormed),
        "uses Latin-1 or code units where it must use UTF-8",
        "an escape is one byte of UTF-8, not one character")
        .citing(&[(Standard::Rfc3986, "RFC 3986 §2.5")]),
    cause("astral-as-surrogates", |c| c.shows(&[Surrogates]) || c.is_script(Script::Astral) && c.shows(&[Rejects]),
        "handles a character above U+FFFF as two halves",
        "walk the text by code point, not by UTF-16 unit"),
    cause("lone-surrogate", |c| c.has_a(Family::IllFormed) && c.core.contains(&Class::LoneSurrogate) && !c.shows(&[Fault, Crash, Hang]),
        "mishandles a lone surrogate",
        "check that a surrogate has its other half; ECMAScript then throws, and WHATWG's URL API takes U+FFFD"),
    cause("strips-bom", |c| c.is_script(Script::Bom) && c.shows(&[Lost, Trimmed]),
        "drops U+FEFF as if it were a byte order mark",
        "decode without BOM handling, as TextDecoder does with ignoreBOM: true")
        .citing(UTF8_DECODE),
    cause("trims", |c| c.shows(&[Trimmed]) && !c.is(Class::Ascii(0)),
        "trims white space",
        "white space at the ends is data"),
    cause("normalises-unicode", |c| c.shows(&[Normalized]),
        "applies Unicode normalisation",
        "keep the code points as they are"),
    cause("changes-case", |c| c.shows(&[CaseChanged]),
        "changes the case of letters",
        "change the case of hex digits only"),

    cause("decodes-twice", |c| c.decodes() && (c.shows(&[Decoded]) && c.has_a(Family::Escape) || c.shows(&[Rejects]) && c.is(Class::EscapedAscii(b'%'))),
        "decodes twice, so an escaped % is read as the start of an escape",
        "decode once, in one pass from the left")
        .citing(ENCODE_ONCE),
    cause("decodes-before-splitting", |c| c.shows(&[Splits]) && matches!(c.core[..], [Class::EscapedAscii(_)]),
        "decodes before it splits, so an escaped {} acts as a delimiter",
        "split first, then decode each part"),
    cause("splits-on-data", |c| c.shows(&[Splits]) && c.has_a(Family::Punctuation) && !c.is_one_of("=") && c.member().is_some(),
        "splits at {}, which is data",
        "if it is meant as a delimiter, declare it with --structure"),
    cause("equals-in-value", |c| c.decodes() && c.is_one_of("=") && c.pairs > 0 && c.is_wrong_value(),
        "cuts a value at its second =",
        "split each pair at its first = only"),
    cause("empty-pair", |c| (c.is(Class::Gap(Gap::EmptyPair)) || c.is(Class::Gap(Gap::EmptyInput))) && c.shows(&[Splits]),
        "makes a pair of an empty piece",
        "skip empty pieces between ampersands"),
    cause("drops-empty-value", |c| (c.is(Class::Gap(Gap::EmptyValue)) || c.is(Class::Gap(Gap::BareName))) && c.decodes() && c.shows(&[Lost]),
        "drops a pair that has no value",
        "keep it, with an empty value"),
    cause("repeated-name", |c| c.is(Class::Gap(Gap::RepeatedName)) && c.is_wrong_value(),
        "does not keep every value of a repeated name",
        "keep them all, in order; if it takes one value for each name, declare that with --unique-names"),

    cause("whole-value-undecoded", |c| c.shows(&[Unchanged]) && c.has_a(Family::Escape) && c.has_a_bad_escape(),
        "leaves the whole value undecoded when one escape is bad",
        "decode escape by escape, instead of catching an error from the whole value")
        .citing(ESCAPE_SYNTAX),
    cause("non-ascii-beside-bad-escape", |c| c.is_wrong_value() && c.has_a(Family::NonAscii) && c.has_a_bad_escape(),
        "corrupts raw non-ASCII text in a value that has a bad escape",
        "the fallback for bad escapes must turn the text into UTF-8 first, not take the low byte of each character")
        .citing(ESCAPE_SYNTAX),
    cause("non-ascii-beside-escape", |c| c.is_wrong_value() && c.has_a(Family::NonAscii) && c.has_a(Family::Escape),
        "mishandles a value that has both an escape and raw non-ASCII text",
        "turn the text into UTF-8 first, then decode the bytes")
        .citing(ESCAPE_SYNTAX),
    cause("rejects-malformed-escape", |c| c.shows(&[Rejects]) && c.is_a(Family::Malformed),
        "rejects a malformed escape",
        "copy a % that starts no escape, and go on with the next character")
        .citing(ESCAPE_SYNTAX),
    cause("accepts-malformed-escape", |c| c.shows(&[Accepts]) && c.is(Class::Malformed(Tail::Nothing)),
        "accepts a malformed escape",
        "a % needs two hex digits"),
    cause("sign-as-hex-digit", |c| c.misreads(Tail::Signed),
        "reads a sign or a space as a hex digit",
        "test both digits yourself: a general number parser takes +, - and white space")
        .citing(ESCAPE_SYNTAX),
    cause("look-alike-hex-digit", |c| c.misreads(Tail::LookAlike),
        "reads a non-ASCII character as a hex digit",
        "accept only 0-9, A-F and a-f")
        .citing(ESCAPE_SYNTAX),
    cause("decodes-percent-u", |c| c.misreads(Tail::Unicode) && c.profile.id() != "ecma/unescape",
        "decodes %uXXXX",
        "only JavaScript's unescape has that form")
        .citing(ESCAPE_SYNTAX),
    cause("mangles-malformed-escape", |c| c.is_a(Family::Malformed) && c.is_wrong_value() && c.profile.role() != Role::Property,
        "drops or invents bytes at a malformed escape",
        "decode only a % with two hex digits, and leave any other as it is")
        .citing(ESCAPE_SYNTAX),
    cause("replacement-count", |c| c.shows(&[ReplacementCount]),
        "writes the wrong number of U+FFFD for invalid UTF-8",
        "write one for each maximal subpart of a sequence")
        .citing(UTF8_DECODE),
    cause("invalid-utf8-passed-on", |c| c.shows(&[RawBytes]) || c.shows(&[Unchanged]) && c.decodes() && c.is(Class::InvalidByte),
        "returns invalid UTF-8 as it is",
        "replace it with U+FFFD")
        .citing(UTF8_DECODE),
    cause("invalid-utf8-undecoded", |c| c.shows(&[Unchanged]) && c.is_a(Family::BadUtf8),
        "leaves escapes undecoded when they are not UTF-8",
        "decode to bytes first, then to text")
        .citing(UTF8_DECODE),
    cause("rejects-invalid-utf8", |c| c.shows(&[Rejects]) && c.is_a(Family::BadUtf8),
        "rejects invalid UTF-8",
        "decode to bytes first, then to text with U+FFFD")
        .citing(UTF8_DECODE),
    cause("invalid-utf8-as-latin-1", |c| c.shows(&[Latin1]) && c.is_a(Family::BadUtf8),
        "reads invalid UTF-8 as Latin-1",
        "do not guess another encoding")
        .citing(UTF8_DECODE),
    cause("invalid-utf8-loses-bytes", |c| c.shows(&[Lost]) && c.has_a(Family::BadUtf8),
        "loses bytes at invalid UTF-8",
        "keep or replace the bytes read so far, and read the offending one again")
        .citing(UTF8_DECODE),
    cause("lower-case-escape-undecoded", |c| c.shows(&[Unchanged]) && c.case.input.windows(3).any(|text| text == b"%4a"),
        "does not decode an escape in lower case",
        "hex digits may be of either case")
        .citing(ESCAPE_SYNTAX),
    cause("leaves-undecoded", |c| c.shows(&[Unchanged]) && matches!(c.core[..], [Class::EscapedAscii(_)]),
        "does not decode the escape of {}",
        "decode it; if the documentation promises to leave it, declare that with --leaves-escaped"),
    cause("decodes-too-much", |c| c.shows(&[Decoded]) && c.mark.level == Level::Must && (c.is_a(Family::Escape) || c.encodes()),
        "decodes an escape that must stay: {}",
        "a reserved character and its escape mean different things")
        .citing(&[(Standard::Rfc3986, "RFC 3986 §2.2")]),
    cause("dot-segments", |c| c.is_wrong_value() && c.has_a_dot_segment(),
        "mishandles a dot segment",
        "only a URL parser removes . and .., and it takes %2e for a dot too")
        .citing(&[(Standard::Whatwg, "WHATWG URL §4.4")]),
];

impl Clue<'_> {
    /// Whether it takes a malformed escape with this tail for a good one, although it can tell a bare %.
    fn misreads(&self, tail: Tail) -> bool {
        self.is(Class::Malformed(tail))
            && (self.is_wrong_value() || self.shows(&[Accepts]))
            && !self.shows(&[Unchanged])
    }

    fn has_a_bad_escape(&self) -> bool {
        self.has_a(Family::Malformed) || self.has_a(Family::BadUtf8)
    }

    fn has_a_dot_segment(&self) -> bool {
        self.case.input.split(|byte| b"/\\".contains(byte)).any(|segment| dots(segment).is_some())
    }
}

/// The id and summary of each named cause.
pub fn named_causes() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMED.iter().map(|named| (named.id, named.summary))
}
