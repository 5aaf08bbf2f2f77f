use pct_codec::charset::Charset;
use pct_codec::escape_at;
use pct_codec::stream::{Decoder, ErrorKind, Output};
use pctcheck::profile::{Codec, Role, Standard};
use pctcheck::{Contract, Profile, Result};

use crate::pipe::filter::{self, Filter};
use crate::pipe::modes::{self, Direction};
use crate::pipe::pieces::{self, Cut, Refuse};
use crate::pipe::repeat::Rounds;
use crate::pipe::{self, Fault, Input, Job};
use crate::{Exit, visible};

/// Percent-decode a value, a pipe or each line of a log
#[derive(clap::Args)]
#[command(after_help = "Short names for --profile:
  strict, component  decode every escape, to UTF-8 text
  url                a full URL: leave the escapes of delimiters, as JavaScript's decodeURI
  form               one form name or value, with + for a space
  non-ascii          make non-ASCII readable, and leave the escapes that ASCII needs

A malformed escape or invalid UTF-8 is an error, unless the standard of a profile given by its id says otherwise.

Examples:
  pctcheck decode 'caf%C3%A9'
  pctcheck decode --profile whatwg/form-parse 'q=fish+%26+chips&page=2'
  tail -f access.log | pctcheck decode --lines --lenient")]
pub struct Args {
    /// A short name, or any decoder of `pctcheck list profiles`
    #[arg(long, short, value_name = "P", default_value = "strict")]
    profile: String,
    /// Leave malformed escapes, and escapes that are not UTF-8, as they are
    #[arg(long)]
    lenient: bool,
    /// Read + as a space
    #[arg(long)]
    plus: bool,
    /// Decode until nothing changes, and show each round on standard error
    #[arg(long)]
    repeat: bool,
    /// Write the decoded bytes even if they are not UTF-8
    #[arg(long, conflicts_with = "charset")]
    bytes: bool,
    /// Read the decoded bytes in this legacy charset, such as latin1 or shift_jis
    #[arg(long, value_name = "LABEL")]
    charset: Option<String>,
    #[command(flatten)]
    input: Input,
}

/// What becomes of malformed input.
#[derive(Clone, Copy, PartialEq)]
enum Malformed {
    Fails,
    Stays,
    /// What WHATWG prescribes: a stray `%` stays, and invalid UTF-8 is U+FFFD.
    IsReplaced,
}

#[derive(Clone, Copy)]
struct Reading {
    malformed: Malformed,
    /// Overrides the profile.
    plus_as_space: Option<bool>,
    bytes: bool,
    charset: Option<Charset>,
}

pub fn run(args: Args) -> Result<Exit> {
    let profile = modes::profile(&args.profile, Direction::Decode)?;
    let charset = modes::charset(args.charset.as_deref())?;
    let is_plain = profile.codec().is_some();
    let gives_text = !profile.has_a_prefix() && modes::copies(&profile, "a\r\nB");
    for (option, is_misplaced) in [
        ("--charset", charset.is_some() && !is_plain),
        ("--bytes", args.bytes && !is_plain),
        ("--repeat", args.repeat && !gives_text),
        (
            "--plus",
            args.plus
                && (profile.role() == Role::Rewrites || profile.parses_a_host() || profile.has_a_prefix()),
        ),
        (
            "--lenient",
            args.lenient
                && (profile.gives_pairs() && profile.standard() == Standard::Whatwg
                    || profile.parses_a_host()),
        ),
    ] {
        if is_misplaced {
            return Err(modes::does_not_apply(option, &profile));
        }
    }
    let malformed = match profile.standard() {
        _ if args.lenient => Malformed::Stays,
        Standard::Whatwg | Standard::Fetch if !modes::is_short_name(&args.profile) => Malformed::IsReplaced,
        _ => Malformed::Fails,
    };
    let reading = Reading { malformed, plus_as_space: args.plus.then_some(true), bytes: args.bytes, charset };
    let filter =
        if args.repeat { reading.repeated(&profile, args.input.lines) } else { reading.once(&profile) }?;
    let copies_line_ends = gives_text && !charset.is_some_and(modes::is_utf16);
    let hint = if is_plain { hint } else { hint_without_charsets };
    pipe::run(args.input, Job { filter, copies_line_ends, makes_line_breaks: true, hint })
}

impl Reading {
    fn once(self, profile: &Profile) -> Result<Box<dyn Filter>> {
        let strict = self.malformed == Malformed::Fails;
        let if_strict = |refuse| if strict { refuse } else { Refuse::Nothing };
        let mut plus = self.plus_as_space.unwrap_or_default();
        if let Some(Codec::Decode { plus_as_space, to_text }) = profile.codec() {
            plus = self.plus_as_space.unwrap_or(plus_as_space);
            if let Some(output) = self.output(to_text) {
                let make = move || Decoder::new().plus_as_space(plus).strict_escapes(strict).output(output);
                return Ok(filter::decoder(make));
            }
        }
        let text = |profile, refuse| pieces::text(profile, Cut::BetweenCharacters, refuse, plus);
        let profile = profile.clone();
        Ok(match profile.id() {
            "whatwg/host" => pieces::host(profile),
            "whatwg/form-parse" => pieces::list(profile, b'&', Refuse::Nothing, plus),
            "common/form-parse" => pieces::list(profile, b'&', if_strict(Refuse::NonTextEscapes), plus),
            _ if profile.has_a_prefix() => pieces::prefixed(profile, strict),
            "rfc3986/path-split" => pieces::list(profile, b'/', if_strict(Refuse::NonTextEscapes), plus),
            "ecma/unescape" => text(profile, Refuse::NonText),
            _ if profile.role() == Role::Rewrites => text(profile, if_strict(Refuse::MalformedEscapes)),
            _ if strict => text(profile, Refuse::NonTextEscapes),
            _ => text(forgiving(&profile)?, Refuse::Nothing),
        })
    }

    /// The codec's output for this reading. It has none that leaves invalid UTF-8 escaped.
    fn output(self, to_text: bool) -> Option<Output> {
        match (self.charset, self.malformed) {
            (Some(charset), Malformed::Fails) => Some(Output::Charset(charset)),
            (Some(charset), _) => Some(Output::CharsetLossy(charset)),
            _ if self.bytes || !to_text => Some(Output::Bytes),
            (None, Malformed::Fails) => Some(Output::Utf8),
            (None, Malformed::IsReplaced) => Some(Output::Utf8Lossy),
            (None, Malformed::Stays) => None,
        }
    }

    fn repeated(self, profile: &Profile, lines: bool) -> Result<Box<dyn Filter>> {
        // A charset applies once, to the bytes that the last round leaves.
        let first = Self { bytes: self.bytes || self.charset.is_some(), charset: None, ..self };
        let later = Self { malformed: Malformed::Stays, plus_as_space: Some(false), ..first };
        let to_text = self.charset.and(self.output(true));
        let to_text = to_text.map(|output| filter::decoder(move || Decoder::new().output(output)));
        Ok(Rounds { first: first.once(profile)?, later: later.once(profile)?, to_text, lines }.filter())
    }
}

/// A profile that decodes what `profile` does, and leaves what is malformed.
fn forgiving(profile: &Profile) -> Result<Profile> {
    let stays = |byte: &u8| modes::copies(profile, &format!("%{byte:02X}"));
    let leaves_escaped = (0..0x80).filter(stays).map(char::from).collect();
    Profile::named("rfc3986/decode-utf8")?.with_contract(Contract { leaves_escaped, ..Contract::default() })
}

fn hint(fault: &Fault) -> String {
    let first = &fault.rest[..fault.rest.len().min(if escape_at(&fault.rest, 0).is_some() { 3 } else { 1 })];
    let latin1 = visible::as_latin1(first);
    match fault.kind {
        ErrorKind::MalformedEscape if pieces::unicode_escape_at(&fault.rest, 0).is_some() => {
            "%uXXXX comes from JavaScript's escape(): try --profile ecma/unescape".into()
        }
        ErrorKind::MalformedEscape => "a literal % is written %25; --lenient leaves this one as it is".into(),
        ErrorKind::InvalidUtf8 if latin1.chars().any(|c| !c.is_control()) => format!(
            "{} is {latin1} in Latin-1: try --charset latin1; --lenient leaves it as it is, and --bytes writes the byte",
            visible::text(first)
        ),
        ErrorKind::InvalidUtf8 => {
            "name its charset with --charset; --lenient leaves it as it is, and --bytes writes the byte"
                .into()
        }
        ErrorKind::InvalidInCharset(_) => {
            "try another --charset; --lenient writes U+FFFD in its place".into()
        }
    }
}

fn hint_without_charsets(fault: &Fault) -> String {
    let proviso =
        if fault.kind == ErrorKind::InvalidUtf8 { " (these work with --profile strict)" } else { "" };
    hint(fault) + proviso
}
