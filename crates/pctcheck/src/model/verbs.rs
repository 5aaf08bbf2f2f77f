//! What to call each action in a sentence.

use super::action::{Action, Unit};
use super::nouns::literal;
use super::symbol::{GAP, gap};
use super::words::Phrase;
use super::{Extent, Rule, Stage, classes};
use crate::profile::{Layout, Miss, Role};
use crate::token::Gap;
use crate::value::show::count;

impl Phrase<'_> {
    /// What is done, with `{}` for what it is done to.
    pub(super) fn verb(&self) -> String {
        use Action::*;
        let (Rule { stage, extent, action, condition, .. }, role) = (self.rule, self.role());
        let (stem, field, row) = (self.stem(), self.field(), condition.symbols());
        let when = match stage {
            _ if role == Role::Property => String::new(),
            Stage::Input => " before splitting".into(),
            Stage::Before => format!(" before {stem}ing"),
            Stage::Convert | Stage::Utf8 => String::new(),
            Stage::After | Stage::Output => format!(" after {stem}ing"),
        };
        let again = role == Role::Decodes && matches!(stage, Stage::Before | Stage::Utf8 | Stage::After);
        let fixed = match (action, extent) {
            (_, Extent::Pair) if row.is_subset(&classes::GAPS) || self.reference.layout == Layout::Path => {
                "drops {}"
            }
            (_, Extent::Pair) => "drops the pair with {}",
            (_, Extent::LaterPairs) => "drops all from {} on",
            (_, Extent::Value) => "leaves out the = for {}",
            (Drop, Extent::Rest) => return format!("cuts the {field} at {{}}"),
            (Drop, Extent::Head) => return format!("drops the start of the {field}, up to and with {{}}"),
            (Drop, Extent::Field) => "gives empty text for {}",
            (Drop | Keep, _) if row.contains(gap(Gap::EmptyPair)) || row.contains(gap(Gap::EmptyInput)) => {
                if *action == Keep && self.reference.layout == Layout::Parser {
                    "makes a pair of {}"
                } else {
                    "passes {} on as it is"
                }
            }
            (Drop, _) if self.trims() => "trims {}",
            (Drop, _) => "drops {}",
            (Keep, Extent::Rest) => return format!("stops {stem}ing the {field} at {{}}"),
            (Keep, _) if role == Role::Encodes => "leaves {} unescaped",
            (Keep, _) if role == Role::Decodes && row.only() == Some(b'+'.into()) => {
                "does not read {} as a space"
            }
            (Keep, _) if *stage == Stage::Utf8 => "lets {} through",
            (Keep, _)
                if row.is_subset(&classes::ESCAPES.union(&classes::ESCAPED_CHARACTERS))
                    && role != Role::Property =>
            {
                "does not decode {}"
            }
            (Keep, _) => "leaves {} unchanged",
            (Write(text), _) => return self.writing(text, &when),
            (Wrap(before, after), _) => {
                let sides = [(before, "before"), (after, "after")].into_iter().filter(|it| !it.0.is_empty());
                let sides = Vec::from_iter(sides.map(|(text, side)| format!("{} {side}", literal(text))));
                return format!("puts {} {{}}", sides.join(" and "));
            }
            (Reject(class), _) if let Some(miss) = self.reference.profile.hop().and(Miss::of(class)) => {
                return miss.words();
            }
            (Reject(_), _) => "rejects {}",
            (Fail(class), _) if class == "panic" => "panics on {}",
            (Fail(class), _) => return format!("fails with {class} on {{}}"),
            (Unconverted | OnlyPlusConverted, _) if role == Role::Decodes => "decodes no escape in {}",
            (Unconverted | OnlyPlusConverted, _) if role == Role::Encodes => "escapes nothing in {}",
            (Unconverted | OnlyPlusConverted, _) => "changes no escape in {}",
            (ConvertAgain, _) => {
                return format!("{} {{}} twice", if role == Role::Encodes { "encodes" } else { "decodes" });
            }
            (Cut(kept, unit), _) => {
                let unit = match unit {
                    Unit::Utf16 => "UTF-16 unit",
                    Unit::Characters => "character",
                    Unit::Bytes => "byte",
                };
                return format!("keeps only the first {} of {{}}", count(*kept, unit));
            }
            (Escape, _)
                if *stage == Stage::Input && row.is_subset(&b"&/=".map(Into::into).into_iter().collect()) =>
            {
                "does not split at {}"
            }
            (Escape, _)
                if role == Role::Decodes && *stage <= Stage::Before && row.is_subset(&classes::ESCAPES) =>
            {
                "does not decode {}"
            }
            (Escape, _) if role == Role::Decodes && self.is_early() && row.is_subset(&classes::ASCII) => {
                "takes {} as data"
            }
            (Escape, _) if role == Role::Decodes && *stage != Stage::After => "leaves {} escaped",
            (Escape, _) if role == Role::Encodes && self.is_early() => return format!("escapes {{}}{when}"),
            (Escape, _) => "escapes {}",
            (EscapePercent, _) if role == Role::Decodes && *stage == Stage::Convert => "does not decode {}",
            (EscapePercent, _) => return format!("escapes the % of {{}}{when}"),
            (DropEnds, _) => "drops the first and the last character of {}",
            (EscapeInLowerCase, _) => "escapes {} with lower-case hex digits",
            (EscapeUnpadded, _) => "escapes {} with one hex digit",
            (EscapeLowByte, _) if role == Role::Decodes => "keeps only the low byte of {}",
            (EscapeLowByte, _) => "escapes only the low byte of {}",
            (EscapeCodeUnits, _) => "escapes the UTF-16 units of {}, not the UTF-8",
            (EscapeHalves, _) if row.is_subset(&classes::SURROGATES) => "escapes {} as three bytes",
            (EscapeHalves, _) => "escapes {} as two surrogates",
            (EscapeAsJavaScript, _) => "escapes {} as JavaScript's escape does",
            (EncodeUri | EncodeUriComponent, _) => return format!("escapes {{}} once more{when}"),
            (Decode, Extent::Field) if *stage == Stage::Convert => "reads {} as UTF-8",
            (_, Extent::Field) if action.decodes() && again => "decodes {} twice",
            (_, Extent::Field) if action.decodes() && role == Role::Property => "decodes {} once too often",
            (
                Unescape | Decode | DecodeAsForm | DecodeIfValid | DecodeAsFormIfValid | DecodeOrReject(_),
                _,
            ) => {
                return format!("decodes {{}}{when}");
            }
            (UnescapeAsJavaScript, _) => "decodes {} as JavaScript's unescape does",
            (UnescapeLeadingDigits, _) => "reads {} as a number",
            (DecodeUnchecked, _) => "decodes {} as if it were valid",
            (ReplaceEachByte, _) => "puts U+FFFD for each byte of {}",
            (ReplaceEachUnit, _) if row.overlaps(&classes::ASTRAL) => "puts U+FFFD for each half of {}",
            (ReplaceEachUnit, _) => "puts U+FFFD for {}",
            (BytesAsLatin1, _) => "reads the bytes of {} as Latin-1",
            (LowByte, _) => "keeps only the low byte of {}",
            (Low7Bits, _) => "clears the top bit of each byte of {}",
            (Low16Bits, _) => "takes only the low 16 bits of {}",
            (LowerCase, _) if role == Role::Encodes && *stage == Stage::Convert => {
                "lower-cases, and does not escape, {}"
            }
            (UpperCase, _)
                if role == Role::Encodes && *stage == Stage::Convert && row.is_subset(&classes::ESCAPES) =>
            {
                "takes {} for an escape and keeps it, in upper case"
            }
            (UpperCase, _) if role == Role::Encodes && *stage == Stage::Convert => {
                "upper-cases, and does not escape, {}"
            }
            (LowerCase, _) => "lower-cases {}",
            (UpperCase, _) => "upper-cases {}",
            (LowerCaseHex, _)
                if condition.row.is_empty()
                    && field != "name"
                    && field != "value"
                    && role == Role::Encodes =>
            {
                "writes hex digits in lower case"
            }
            (LowerCaseHex, _) => "writes hex digits in lower case in {}",
            (UpperCaseHex, _) => "upper-cases the hex digits of escapes in {}",
            (Nfc, _) => "normalises {} to NFC",
            (Nfd, _) => "normalises {} to NFD",
            (Nfkc, _) => "normalises {} to NFKC",
            (Nfkd, _) => "normalises {} to NFKD",
            (NewlinesAsLf, _) => "turns each line break in {} into LF",
            (NewlinesAsCrLf, _) => "turns each line break in {} into CR LF",
            (RemoveDotSegments, _) => "removes dot segments from {}",
            (Unexplained, _) if self.reference.profile.is_comparison() => "gives another answer for {}",
            (Unexplained, _) => "gives a wrong answer for {}",
        };
        fixed.into()
    }

    fn writing(&self, text: &[u8], when: &str) -> String {
        let (constant, row) = (literal(text), self.rule.condition.symbols());
        let is_gap = row.ranges().all(|range| *range.start() >= GAP);
        match (self.role(), self.rule.stage) {
            (_, Stage::Input) if matches!(text, b"&" | b"=" | b"/") => {
                format!("splits at {{}} as at {constant}")
            }
            (Role::Decodes, Stage::Convert | Stage::Utf8) => format!("reads {{}} as {constant}"),
            (Role::Encodes, Stage::Convert) => format!("writes {{}} as {constant}"),
            _ if is_gap => format!("turns {{}} into {constant}"),
            _ => format!("turns {{}} into {constant}{when}"),
        }
    }
}
