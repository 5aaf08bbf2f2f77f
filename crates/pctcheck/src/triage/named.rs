//! The id, hint and clause that go with a departure of a given shape. Ids are permanent.
//!
//! A hint must hold for all code that has the shape, and never offers a flag that would hide lost data.

use pct_codec::EncodeSet;
use pct_codec::sets::whatwg;

use crate::finding::Example;
use crate::model::action::Action::{self, *};
use crate::model::classes::*;
use crate::model::condition::Side;
use crate::model::list::ListChange;
use crate::model::symbol::{Symbols, gap, malformed};
use crate::model::{Departure, Extent, Rule, Stage};
use crate::outline::Outline;
use crate::profile::{Level, Miss, Profile, Role, Standard};
use crate::token::{Class, Family, Gap, Tail};
use crate::value::Value;
use crate::value::wtf8::REPLACEMENT;

/// The departure that tells most of a finding, with the finding's plainest example.
pub struct Cause<'a> {
    pub profile: &'a Profile,
    pub departure: &'a Departure,
    pub level: Level,
    pub example: &'a Example,
    pub outline: &'a Outline,
}

pub struct Name {
    pub id: String,
    pub hint: &'static str,
    /// A closer clause than the profile's own.
    pub clause: Option<&'static str>,
}

type Clauses = &'static [(Standard, &'static str)];

/// A cause that many libraries have had.
struct Named {
    id: &'static str,
    about: &'static str,
    shape: fn(&Cause<'_>) -> bool,
    hint: &'static str,
    /// What else the hint needs to be true.
    hint_if: fn(&Cause<'_>) -> bool,
    clauses: Clauses,
}

const UTF8_DECODE: Clauses =
    &[(Standard::Whatwg, "WHATWG Encoding, UTF-8 decoder"), (Standard::Rfc3986, "RFC 3986 §2.5")];
const ESCAPE_SYNTAX: Clauses = &[(Standard::Whatwg, "WHATWG URL §1.3"), (Standard::Rfc3986, "RFC 3986 §2.1")];
const ENCODE_ONCE: Clauses = &[(Standard::Whatwg, "WHATWG URL §1.3"), (Standard::Rfc3986, "RFC 3986 §2.4")];
const SETS: Clauses = &[(Standard::Whatwg, "WHATWG URL §1.3")];

const fn cause(id: &'static str, about: &'static str, shape: fn(&Cause<'_>) -> bool) -> Named {
    Named { id, about, shape, hint: "", hint_if: |_| true, clauses: &[] }
}

impl Named {
    const fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    const fn only_if(self, hint_if: fn(&Cause<'_>) -> bool) -> Self {
        Self { hint_if, ..self }
    }

    const fn citing(self, clauses: Clauses) -> Self {
        Self { clauses, ..self }
    }
}

/// Whether the cause's action matches a pattern.
macro_rules! does {
    ($cause:expr, $action:pat) => {
        matches!($cause.action(), Some($action))
    };
}

/// The first entry that fits names a cause.
#[rustfmt::skip]
const NAMED: &[Named] = &[
    cause("server-error", "answers with a 5xx status", |c| c.miss().is_some_and(Miss::is_server_error))
        .hint("answer 400 to what cannot be decoded, or hand it on as it is").only_if(|c| c.outline.has_a_bad_escape()),
    cause("file-not-served", "does not find a file that exists", |c| c.miss() == Some(Miss::NotServed))
        .hint("decode each escape of the path, and once, before looking the file up").only_if(|c| c.example_has_an_escape()),
    cause("hex-case", "writes the hex digits of an escape in the wrong case",
        |c| does!(c, LowerCaseHex | UpperCaseHex | EscapeInLowerCase) || c.role() == Role::Rewrites && does!(c, Keep) && c.is_about(&LOWER_CASE_ESCAPES))
        .hint("the hex digits of a new escape are upper case").only_if(|c| does!(c, LowerCaseHex | EscapeInLowerCase))
        .citing(ESCAPE_SYNTAX),
    cause("canonical-order", "sorts the pairs of a canonical query in another order",
        |c| c.profile.sorts_pairs() && c.list().is_some_and(ListChange::only_reorders))
        .hint("encode each name and value, then sort by name and then by value, comparing bytes"),
    cause("reorders-pairs", "changes the order of pairs", |c| c.list().is_some_and(ListChange::only_reorders))
        .hint("keep the pairs in the order in which they come"),
    cause("wrong-error", "rejects bad input without throwing URIError",
        |c| matches!((&c.example.expected, &c.example.actual), (Value::Error(_), Value::Error(_))))
        .hint("throw URIError; if the documentation promises another error or null, declare that with --rejects-with"),
    cause("many-pairs", "loses or changes pairs when there are many",
        |c| matches!(c.list(), Some(ListChange::KeepFirst(_))) || c.outline.pairs > 6 && c.is_wrong_value()),
    cause("long-input", "cuts or changes a long input",
        |c| does!(c, Cut(..)) || c.outline.is_long && c.outline.classes.is_empty() && c.is_wrong_value()),
    cause("buffer-edge", "goes wrong only at some offset or length", |c| c.outline.is_long && c.is_wrong_value()),
    cause("special-name", "loses or changes a name that the language's objects have too",
        |c| c.outline.has_reserved_name && !does!(c, Reject(_) | Fail(_))),
    cause("special-name-throws", "throws on a name that the language's objects have too", |c| c.outline.has_reserved_name),
    cause("wrong-type", "returns a result of the wrong type", |c| c.has_wrong_type()),
    cause("missing-zero-pad", "writes a byte below 0x10 with one hex digit", |c| does!(c, EscapeUnpadded))
        .hint("pad to two digits").citing(ESCAPE_SYNTAX),
    cause("first-occurrence-only", "handles only the first match, and leaves the rest as it is",
        |c| does!(c, Keep) && c.needs_an_earlier_match())
        .hint("convert every occurrence, not only the first"),

    cause("plus-after-decoding", "reads + as a space after decoding, so %2B is lost",
        |c| c.writes(b" ") && (c.is_about(&escapes_of(b"+")) || c.is_about_only(b"+") && c.stage() > Some(Stage::Convert)))
        .hint("replace + first, then decode").only_if(|c| c.profile.is_form()),
    cause("plus-as-space", "reads + as a space", |c| (c.writes(b" ") || c.writes(b"%20")) && c.is_about_only(b"+"))
        .hint("only form data writes a space as +; anywhere else it is a plus").only_if(|c| !c.profile.is_form()),
    cause("plus-kept", "does not read + as a space", |c| c.decodes() && does!(c, Keep) && c.is_about_only(b"+"))
        .hint("replace each + with a space, before decoding"),
    cause("space-as-plus", "writes a space as +", |c| c.writes(b"+") && c.is_about_only(b" "))
        .hint("only form data does; anywhere else a space is %20").only_if(|c| c.encodes() && !c.profile.is_form()),
    cause("space-not-as-plus", "writes a space as %20, not as +", |c| c.escapes() && c.is_about_only(b" ") && c.profile.is_form())
        .hint("if any safe form encoding will do, use a common/ profile"),

    cause("older-revision-caret", "leaves ^ unescaped in a path", |c| c.is_raw_in(whatwg::PATH, b"^"))
        .hint("the standard did so too before 2025-03-05; add ^ to the path set").citing(SETS),
    cause("older-revision-apostrophe", "leaves ' unescaped in a special query", |c| c.is_raw_in(whatwg::SPECIAL_QUERY, b"'"))
        .hint("the standard did so too before 2018-06-08; add ' to the special-query set").citing(SETS),
    cause("older-revision-fragment", "leaves a space or \" < > ` unescaped in a fragment", |c| c.is_raw_in(whatwg::FRAGMENT, b" \"<>`"))
        .hint("the standard did so too before 2017-12-05; use the fragment set").citing(SETS),
    cause("keeps-existing-escapes", "leaves a % unescaped where it looks like an escape",
        |c| c.encodes() && c.example_has_an_escape() && (c.example.input == c.example.actual && does!(c, Write(_))
            || (does!(c, Keep | UpperCase) || c.gives_up()) && c.is_about(&PERCENT)))
        .hint("a % in data is always %25").only_if(|c| !c.profile.syntax().escapes).citing(ENCODE_ONCE),
    cause("percent-unescaped", "leaves a stray % unescaped", |c| c.leaves_raw(&PERCENT))
        .hint("a % that starts no escape is written %25").only_if(|c| c.is_about(&MALFORMED_ESCAPES)).citing(ENCODE_ONCE),
    cause("control-unescaped", "leaves control characters unescaped", |c| c.leaves_raw(&CONTROLS))
        .hint("escape 0x00 to 0x1F, and 0x7F"),
    cause("non-ascii-unescaped", "leaves non-ASCII characters unescaped", |c| c.leaves_raw(&NON_ASCII))
        .hint("escape each byte of their UTF-8"),
    cause("leaves-unescaped", "leaves characters unescaped", |c| c.leaves_raw(&ASCII))
        .hint("escape them; if the documentation promises to keep them, declare that with --keeps")
        .only_if(|c| c.is_unconditional() && !c.row().overlaps(&set(b"&#+=?/\\ ").union(&CONTROLS))),
    cause("encodes-twice", "escapes the % of an escape, so text is encoded twice",
        |c| c.role() != Role::Decodes && (c.encodes() && does!(c, ConvertAgain) || does!(c, EncodeUri | EncodeUriComponent | EscapePercent) || does!(c, Escape) && (c.is_about(&PERCENT) || c.encodes() && !c.escapes())))
        .hint("encode once").only_if(|c| c.encodes() && does!(c, ConvertAgain)).citing(ENCODE_ONCE),
    cause("escapes-unreserved", "escapes unreserved characters", |c| c.escapes() && c.level == Level::Should && c.is_about(&ASCII))
        .hint("letters, digits and - . _ ~ need no escape")
        .citing(&[(Standard::Rfc3986, "RFC 3986 §2.3"), (Standard::Rfc6570, "RFC 3986 §2.3")]),
    cause("escapes-too-much", "escapes characters that should stay raw", |c| c.escapes() && c.is_about(&ASCII))
        .hint("keep them raw; if the documentation promises to escape them, declare that with --escapes")
        .only_if(|c| c.encodes() && c.is_unconditional()),

    cause("astral-as-surrogates", "handles a character above U+FFFF as two halves",
        |c| c.is_about(&ASTRAL) && does!(c, EscapeHalves | ReplaceEachUnit | Reject(_)))
        .hint("walk the text by code point, not by UTF-16 unit").only_if(|c| !does!(c, Reject(_))),
    cause("lone-surrogate", "mishandles a lone surrogate", |c| c.outline.classes.contains(&Class::LoneSurrogate) && !does!(c, Fail(_)))
        .hint("ECMAScript rejects a surrogate without its other half, and WHATWG's URL API takes U+FFFD for it"),
    cause("not-utf8", "uses Latin-1 or code units where it must use UTF-8",
        |c| does!(c, LowByte | EscapeLowByte | EscapeCodeUnits | EscapeAsJavaScript | BytesAsLatin1 | UnescapeAsJavaScript) && !c.outline.has_a_bad_escape())
        .hint("an escape is one byte of UTF-8, not one character").citing(&[(Standard::Rfc3986, "RFC 3986 §2.5")]),
    cause("strips-bom", "drops U+FEFF as if it were a byte order mark", |c| does!(c, Drop) && c.is_about(&Symbols::one(0xFEFF)))
        .hint("decode without BOM handling, as TextDecoder does with ignoreBOM: true").only_if(|c| c.decodes() && c.is_anchored())
        .citing(UTF8_DECODE),
    cause("trims", "trims white space", |c| does!(c, Drop) && c.is_anchored() && c.row().overlaps(&WHITE_SPACE))
        .hint("white space at the ends is data"),
    cause("normalises-unicode", "applies Unicode normalisation", |c| does!(c, Nfc | Nfd | Nfkc | Nfkd))
        .hint("keep the code points as they are"),
    cause("changes-case", "changes the case of letters", |c| does!(c, LowerCase | UpperCase)),

    cause("decodes-before-splitting", "decodes before it splits, so an escaped delimiter acts as one",
        |c| c.stage() == Some(Stage::Input) && (c.unescapes() || c.is_about(&ESCAPES) && does!(c, Write(_))))
        .hint("split first, then decode each part"),
    cause("decodes-twice", "decodes twice, so an escaped % is read as the start of an escape",
        |c| does!(c, ConvertAgain) || c.unescapes() && (c.role() == Role::Property || c.decodes() && c.stage() != Some(Stage::Convert)))
        .hint("decode once, in one pass from the left").citing(ENCODE_ONCE),
    cause("splits-on-data", "splits at a character that is data",
        |c| c.stage() == Some(Stage::Input) && [b"&", b"=", b"/"].iter().any(|delimiter| c.writes(*delimiter))),
    cause("equals-in-value", "cuts a value at its second =",
        |c| c.list() == Some(&ListChange::SplitAtLastEquals) || c.decodes() && c.is_about_only(b"=") && c.extent() == Some(Extent::Rest))
        .hint("split each pair at its first = only"),
    cause("empty-pair", "makes a pair of an empty piece",
        |c| c.decodes() && does!(c, Keep) && c.is_about(&[Gap::EmptyPair, Gap::EmptyInput].map(gap).into_iter().collect()))
        .hint("skip empty pieces between ampersands"),
    cause("drops-empty-value", "drops a pair that has no value",
        |c| c.extent() == Some(Extent::Pair) && c.is_about(&[Gap::EmptyValue, Gap::BareName].map(gap).into_iter().collect()))
        .hint("keep it, with an empty value"),
    cause("repeated-name", "does not keep every value of a repeated name", |c| c.list().is_some_and(ListChange::merges_pairs))
        .hint("keep them all, in order"),

    cause("whole-value-undecoded", "leaves the whole value undecoded when one escape is bad",
        |c| !c.encodes() && c.gives_up() && c.outline.has_a_bad_escape())
        .hint("a bad escape must not keep the others from being decoded").only_if(|c| !c.accepts()).citing(ESCAPE_SYNTAX),
    cause("non-ascii-beside-bad-escape", "corrupts raw non-ASCII text in a value that has a bad escape",
        |c| c.is_wrong_value() && c.outline.has_a_bad_escape() && (c.outline.has_a(Family::NonAscii) || c.row().overlaps(&NON_ASCII)))
        .hint("turn the text into UTF-8 first, then decode the bytes").only_if(|c| does!(c, LowByte)).citing(ESCAPE_SYNTAX),
    cause("non-ascii-beside-escape", "mishandles a value that has both an escape and raw non-ASCII text",
        |c| c.is_wrong_value() && c.outline.has_a(Family::NonAscii) && c.outline.has_a(Family::Escape))
        .hint("turn the text into UTF-8 first, then decode the bytes").only_if(|c| does!(c, LowByte)).citing(ESCAPE_SYNTAX),
    cause("rejects-malformed-escape", "rejects a malformed escape", |c| c.rejects() && c.is_a(Family::Malformed))
        .hint("copy a % that starts no escape, and go on with the next character").only_if(|c| c.decodes())
        .citing(ESCAPE_SYNTAX),
    cause("sign-as-hex-digit", "reads a sign or a space as a hex digit", |c| c.misreads(Tail::Signed))
        .hint("test both digits yourself: a general number parser takes +, - and white space")
        .only_if(|c| does!(c, UnescapeLeadingDigits)).citing(ESCAPE_SYNTAX),
    cause("look-alike-hex-digit", "reads a non-ASCII character as a hex digit", |c| c.misreads(Tail::LookAlike))
        .hint("accept only 0-9, A-F and a-f").citing(ESCAPE_SYNTAX),
    cause("decodes-percent-u", "decodes %uXXXX", |c| c.misreads(Tail::Unicode) && !matches!(c.example.expected.data(), Some(text) if !text.contains(&b'%')))
        .hint("only JavaScript's unescape has that form").citing(ESCAPE_SYNTAX),
    cause("accepts-malformed-escape", "accepts a malformed escape", |c| c.accepts() && c.is_a(Family::Malformed))
        .hint("a % needs two hex digits"),
    cause("mangles-malformed-escape", "drops or invents bytes at a malformed escape",
        |c| c.is_a(Family::Malformed) && c.is_wrong_value() && c.role() != Role::Property)
        .hint("decode only a % with two hex digits, and leave any other as it is").only_if(|c| c.decodes() && c.is_about(&MALFORMED_ESCAPES))
        .citing(ESCAPE_SYNTAX),
    cause("replacement-count", "writes the wrong number of U+FFFD for invalid UTF-8",
        |c| c.is_about(&NOT_UTF8) && c.is_wrong_value() && (does!(c, ReplaceEachByte) || c.writes(REPLACEMENT)))
        .hint("write one for each maximal subpart of a sequence").citing(UTF8_DECODE),
    cause("invalid-utf8-passed-on", "returns invalid UTF-8 as it is", |c| does!(c, Keep) && c.is_about(&NOT_UTF8) && c.decodes() && c.is_wrong_value())
        .hint("replace it with U+FFFD").citing(UTF8_DECODE),
    cause("invalid-utf8-undecoded", "leaves escapes undecoded when they are not UTF-8", |c| does!(c, Keep | Escape) && c.is_a(Family::BadUtf8) && c.is_wrong_value())
        .citing(UTF8_DECODE),
    cause("rejects-invalid-utf8", "rejects invalid UTF-8", |c| c.rejects() && c.is_a(Family::BadUtf8))
        .citing(UTF8_DECODE),
    cause("invalid-utf8-as-latin-1", "reads invalid UTF-8 as Latin-1", |c| does!(c, BytesAsLatin1 | UnescapeAsJavaScript) && c.outline.has_a(Family::BadUtf8))
        .hint("do not guess another encoding").citing(UTF8_DECODE),
    cause("invalid-utf8-loses-bytes", "loses bytes at invalid UTF-8", |c| does!(c, Drop) && c.outline.has_a(Family::BadUtf8))
        .citing(UTF8_DECODE),
    cause("lower-case-escape-undecoded", "does not decode an escape in lower case", |c| does!(c, Keep) && c.is_about(&LOWER_CASE_ESCAPES))
        .hint("hex digits may be of either case").citing(ESCAPE_SYNTAX),
    cause("leaves-undecoded", "does not decode some escapes",
        |c| does!(c, Keep) && c.is_about(&ESCAPES.union(&ESCAPED_CHARACTERS)) || !c.encodes() && c.gives_up() && c.row().is_empty())
        .hint("decode them; if the documentation promises to leave them, declare that with --leaves-escaped")
        .only_if(|c| c.is_unconditional() && c.row().len() < 64 && c.is_about(&ESCAPES) && !c.row().overlaps(&HIGH_ESCAPES.union(&escapes_of(b"%")))),
    cause("decodes-too-much", "decodes an escape that must stay", |c| c.unescapes() && c.level == Level::Must)
        .citing(&[(Standard::Rfc3986, "RFC 3986 §2.2")]),
    cause("dot-segments", "removes dot segments", |c| does!(c, RemoveDotSegments))
        .hint("only a URL parser removes . and ..").citing(&[(Standard::Whatwg, "WHATWG URL §4.4")]),
];

fn set(characters: &[u8]) -> Symbols {
    characters.iter().map(|&byte| byte.into()).collect()
}

impl Cause<'_> {
    /// Its name in [`NAMED`], or else one made of its action and its example.
    pub fn name(&self) -> Name {
        let standard = self.profile.standard();
        let Some(named) = NAMED.iter().find(|named| (named.shape)(self)) else { return self.made_up_name() };
        // Hints say how to meet a standard, and a comparison has none.
        let has_hint = !self.profile.is_comparison() && !does!(self, Unexplained) && (named.hint_if)(self);
        let clause = named.clauses.iter().find(|(own, _)| *own == standard).map(|(_, clause)| *clause);
        Name { id: named.id.into(), hint: if has_hint { named.hint } else { "" }, clause }
    }

    fn made_up_name(&self) -> Name {
        let verb = match self.action() {
            _ if matches!(self.example.actual, Value::Fault(_)) => "faults-on",
            _ if self.rejects() => "rejects",
            _ if self.accepts() => "accepts",
            Some(Drop) => "drops",
            Some(Keep | Unconverted) => "keeps",
            Some(ReplaceEachByte | ReplaceEachUnit) => "replaces",
            Some(Escape) => "escapes",
            Some(DecodeUnchecked | Unescape) => "misdecodes",
            _ => "mishandles",
        };
        let should = if self.level == Level::Should { "-needlessly" } else { "" };
        let may_be_meant = matches!(self.action(), Some(Fail(class)) if class != "panic")
            && self.outline.rarest > Family::Gap
            || matches!(self.departure, Departure::FaultClass(class) if class != "panic");
        let hint = if may_be_meant {
            "if it means to reject this way, declare the error with --rejects-with"
        } else {
            ""
        };
        Name { id: format!("{verb}-{}{should}", self.outline.noun().0), hint, clause: None }
    }

    fn miss(&self) -> Option<Miss> {
        self.profile.hop().and(self.example.actual.error_class()).and_then(Miss::of)
    }

    fn rule(&self) -> Option<&Rule> {
        self.departure.rule()
    }

    fn list(&self) -> Option<&ListChange> {
        if let Departure::List(change) = self.departure { Some(change) } else { None }
    }

    fn action(&self) -> Option<&Action> {
        self.rule().map(|rule| &rule.action)
    }

    fn stage(&self) -> Option<Stage> {
        self.rule().map(|rule| rule.stage)
    }

    fn extent(&self) -> Option<Extent> {
        self.rule().map(|rule| rule.extent)
    }

    fn row(&self) -> Symbols {
        self.rule().map(|rule| rule.condition.symbols()).unwrap_or_default()
    }

    fn role(&self) -> Role {
        self.profile.role()
    }

    fn encodes(&self) -> bool {
        self.role() == Role::Encodes
    }

    fn decodes(&self) -> bool {
        self.role() == Role::Decodes
    }

    /// Whether its row has symbols of `class`, and no others.
    fn is_about(&self, class: &Symbols) -> bool {
        !self.row().is_empty() && self.row().is_subset(class)
    }

    fn is_about_only(&self, characters: &[u8]) -> bool {
        self.is_about(&set(characters))
    }

    /// Whether the one token of its example that matters is of this family.
    fn is_a(&self, family: Family) -> bool {
        matches!(self.outline.classes[..], [only] if only.family() == family)
    }

    fn is_unconditional(&self) -> bool {
        self.departure.complexity() < 4
    }

    fn is_anchored(&self) -> bool {
        self.extent() == Some(Extent::Match) && self.rule().is_some_and(|rule| rule.condition.is_anchored())
    }

    fn needs_an_earlier_match(&self) -> bool {
        let mut others = self.rule().into_iter().flat_map(|rule| &rule.condition.elsewhere);
        others
            .any(|other| other.present && other.side == Side::Earlier && other.symbols.overlaps(&self.row()))
    }

    fn writes(&self, text: &[u8]) -> bool {
        matches!(self.action(), Some(Write(own)) if own == text)
    }

    fn example_has_an_escape(&self) -> bool {
        let pairs = self.example.input.as_pairs().unwrap_or_default().into_iter();
        let mut texts = pairs.flat_map(<[_; 2]>::from).chain(self.example.input.data());
        texts.any(|text| *pct_codec::decode(text) != *text)
    }

    fn gives_up(&self) -> bool {
        self.action().is_some_and(Action::gives_up)
    }

    /// Whether it writes the escape of a character, and that once.
    fn escapes(&self) -> bool {
        does!(self, Escape) && self.stage() >= Some(Stage::Convert) && !self.decodes()
    }

    fn unescapes(&self) -> bool {
        does!(self, Unescape) || self.action().is_some_and(Action::decodes)
    }

    fn leaves_raw(&self, class: &Symbols) -> bool {
        self.encodes() && does!(self, Keep) && self.is_about(class)
    }

    /// Whether it leaves some of `characters` raw under a WHATWG profile that has this set.
    fn is_raw_in(&self, own: EncodeSet, characters: &[u8]) -> bool {
        self.profile.standard() == Standard::Whatwg
            && self.profile.has_set(own)
            && self.leaves_raw(&set(characters))
    }

    fn rejects(&self) -> bool {
        matches!(self.example.actual, Value::Error(_))
    }

    fn accepts(&self) -> bool {
        matches!(self.example.expected, Value::Error(_))
    }

    fn has_wrong_type(&self) -> bool {
        let shape = |value: &Value| (value.data().is_some(), value.as_pairs().is_some());
        let Example { expected, actual, .. } = self.example;
        does!(self, Unexplained)
            && [expected, actual].iter().all(|it| it.error_class().is_none())
            && shape(expected) != shape(actual)
    }

    /// Whether its example has a wrong value, and no error on either side.
    fn is_wrong_value(&self) -> bool {
        [&self.example.expected, &self.example.actual].iter().all(|side| side.error_class().is_none())
    }

    /// Whether it takes a malformed escape with this tail for a good one, although it can tell a bare %.
    fn misreads(&self, tail: Tail) -> bool {
        let is_taken = !does!(self, Keep | Drop) && self.example.actual.error_class().is_none();
        is_taken
            && self.outline.classes == [Class::Malformed(tail)]
            && !self.row().contains(malformed(Tail::Nothing))
    }
}

/// The id of each named cause, and what it is about.
pub fn named_causes() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMED.iter().map(|named| (named.id, named.about))
}
