use std::ffi::OsString;
use std::io::Read;

use pctcheck::{Error, Result};

use crate::explain::{self, Shape};
use crate::format::PlainFormat;
use crate::{Exit, output, pipe};

/// The longest input, in bytes. Servers stop at a small fraction of it.
const LIMIT: usize = 1 << 20;

/// Show what each part of a URL decodes to, and why a server may get another value than was sent
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck explain 'https://example.com/a%2520b?q=C++&city=Montr%E9al'
  pctcheck explain --as value 'a+b=' --format json")]
pub struct Args {
    /// A URL, a query or one value [default: standard input, without its last line ending]
    text: Option<OsString>,
    /// What the text is [default: told from its delimiters]
    #[arg(long = "as", value_name = "KIND", ignore_case = true)]
    shape: Option<Shape>,
    /// The explanation's format
    #[arg(long, default_value = "text", ignore_case = true)]
    format: PlainFormat,
}

pub fn run(args: Args) -> Result<Exit> {
    let input = args.text.map_or_else(read_stdin, |text| Ok(text.into_encoded_bytes()))?;
    let explanation = explain::explain(&input, args.shape.unwrap_or_else(|| Shape::guess(&input)));
    output::print(match args.format {
        PlainFormat::Text => explain::text::render(&input, &explanation, output::colour()),
        PlainFormat::Json => explain::json::render(&input, &explanation),
    })?;
    Ok(Exit::Clean)
}

fn read_stdin() -> Result<Vec<u8>> {
    let mut input = Vec::new();
    pipe::stdin().take(LIMIT as u64 + 1).read_to_end(&mut input).map_err(pipe::read_error)?;
    if input.len() > LIMIT {
        return Err(Error::new(format!("the input is larger than the limit of {} MiB", LIMIT >> 20))
            .hint("explain takes one URL; `pctcheck decode --lines` reads a log"));
    }
    // A byte order mark and final line endings belong to the file, not to the URL.
    let mut text = input.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&input);
    while let [rest @ .., b'\r' | b'\n'] = text {
        text = rest;
    }
    Ok(text.into())
}
