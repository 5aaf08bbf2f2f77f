use pct_codec::stream::Encoder;
use pctcheck::Result;
use pctcheck::profile::Codec;
use pctcheck::value::Takes;

use crate::pipe::modes::{self, Direction};
use crate::pipe::pieces::{self, Cut, Refuse};
use crate::pipe::{self, Input, Job, filter};
use crate::{Exit, output};

/// Percent-encode a value, a pipe or each line of a file
#[derive(clap::Args)]
#[command(after_help = "Short names for --profile:
  strict     escape all but letters, digits and - . _ ~, which is safe anywhere in a URL
  component  as JavaScript's encodeURIComponent
  url        a full URL: keep its delimiters and its valid escapes
  form       one form name or value, with + for a space
  non-ascii  leave all ASCII alone

Examples:
  pctcheck encode 'fish & chips'
  pctcheck encode --profile url 'https://example.com/café menu?q=1'
  pctcheck encode --profile form --charset shift_jis --lines < names.txt")]
pub struct Args {
    /// A short name, or any encoder of `pctcheck list profiles`
    #[arg(long, short, value_name = "P", default_value = "strict")]
    profile: String,
    /// Convert the text to this legacy charset first, such as latin1 or shift_jis
    #[arg(long, value_name = "LABEL")]
    charset: Option<String>,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args) -> Result<Exit> {
    let profile = modes::profile(&args.profile, Direction::Encode)?;
    let charset = modes::charset(args.charset.as_deref())?;
    if let Some(charset) =
        charset.filter(|&charset| modes::is_utf16(charset) || charset.name() == "replacement")
    {
        output::note(format!("warning: URLs are never written in {}, so this is UTF-8", charset.name()));
    }
    let copies_line_ends = profile.codec().is_some() && modes::copies(&profile, "\r\n");
    let filter = match (profile.codec(), profile.id()) {
        (Some(Codec::Encode { set, space_as_plus, keeps_escapes }), _) => filter::encoder(move || {
            let encoder = Encoder::new(&set).space_as_plus(space_as_plus).keep_escapes(keeps_escapes);
            match charset {
                Some(charset) => encoder.charset(charset),
                None => encoder,
            }
        }),
        _ if profile.takes() == Takes::Pairs => pieces::from_pairs(match charset {
            Some(charset) => profile.with_charset(charset.name())?,
            None => profile,
        }),
        _ if charset.is_some() => return Err(modes::does_not_apply("--charset", &profile)),
        (_, "ecma/escape") => pieces::text(profile, Cut::BetweenCharacters, Refuse::NonText, false),
        (_, "whatwg/set-search") => pieces::delimited(profile, b'?'),
        (_, "whatwg/set-hash") => pieces::delimited(profile, b'#'),
        _ => pieces::text(profile, Cut::Nowhere, Refuse::Nothing, false),
    };
    let hint = |_: &_| "this takes UTF-8 text; `--profile strict` without --charset encodes any bytes".into();
    pipe::run(args.input, Job { filter, copies_line_ends, makes_line_breaks: false, hint })
}
