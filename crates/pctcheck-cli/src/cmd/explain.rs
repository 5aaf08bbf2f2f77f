use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use pctcheck::{Error, Result, files};

use crate::explain::json::Document;
use crate::explain::text::Page;
use crate::explain::{Explanation, LIMIT, Shape, log, target};
use crate::format::PlainFormat;
use crate::{Exit, output, pipe};

/// Show what each part of a URL decodes to, and why a server may get another value than was sent
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck explain 'https://example.com/a%2520b?q=C++&city=Montr%E9al'
  pctcheck explain --as value 'a+b=' --format json
  pctcheck explain --lines access.log")]
pub struct Args {
    /// A URL, a query, one value or a log's line; with --lines, a file [default: standard input]
    text: Option<OsString>,
    /// Read an access log or a list of URLs, and count each warning by parameter or path
    #[arg(long, short)]
    lines: bool,
    /// What the text, or each whole line, is [default: told from its delimiters]
    #[arg(long = "as", value_name = "KIND", ignore_case = true)]
    shape: Option<Shape>,
    /// The explanation's format
    #[arg(long, default_value = "text", ignore_case = true)]
    format: PlainFormat,
}

pub fn run(args: Args) -> Result<Exit> {
    if args.lines { summarise(&args) } else { explain(args) }.map(|()| Exit::Clean)
}

fn explain(args: Args) -> Result<()> {
    let input = args.text.map_or_else(read_stdin, |text| Ok(text.into_encoded_bytes()))?;
    let text = if args.shape.is_some() { input[..].into() } else { what_to_explain(&input)? };
    let explanation = Explanation::of(&text, args.shape.unwrap_or_else(|| Shape::guess(&text)));
    output::stream(|out| match args.format {
        PlainFormat::Text => Page { colour: output::colour(), out }.explanation(&explanation),
        PlainFormat::Json => output::write_json(out, &Document::of(&explanation), 2),
    })
}

/// The request target of a pasted log line, or else all of the input.
fn what_to_explain(input: &[u8]) -> Result<Cow<'_, [u8]>> {
    let lines = input.split(|&byte| byte == b'\n').filter_map(|line| target::of_line(line.trim_ascii()));
    let words = input.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_absolute = |word: &[u8]| target::starts_url(word) && !word.starts_with(b"/");
    let urls = lines.count().max(if words.clone().all(is_absolute) { words.count() } else { 0 });
    if urls > 1 {
        return Err(Error::new(format!("the input holds {urls} URLs, and explain takes one"))
            .hint("give --lines a file with one on each line, or --as to take all of it for one"));
    }
    let is_bare = target::starts_url(input) || Shape::guess(input) == Shape::Query && !input.contains(&b' ');
    Ok(target::of_log_line(input.trim_ascii()).filter(|_| !is_bare).unwrap_or(input.into()))
}

fn read_stdin() -> Result<Vec<u8>> {
    let mut input = Vec::new();
    pipe::stdin().take(LIMIT as u64 + 1).read_to_end(&mut input).map_err(pipe::read_error)?;
    if input.len() > LIMIT {
        return Err(Error::new(format!("the input is larger than the limit of {} MiB", LIMIT >> 20))
            .hint("explain takes one URL, and with --lines a log"));
    }
    Ok(log::without_framing(&input).into())
}

fn summarise(args: &Args) -> Result<()> {
    let read = |log: &mut dyn Read| log::summarise(BufReader::with_capacity(1 << 16, log), args.shape);
    let summary = match args.text.as_deref().filter(|&name| name != "-").map(Path::new) {
        Some(path) => File::open(path).and_then(|mut file| read(&mut file)).map_err(|error| {
            files::io_error(path, &error).hint("with --lines, the argument is a file to read")
        }),
        None => read(&mut pipe::stdin()).map_err(pipe::read_error),
    }?;
    if summary.lines > 0 && summary.unread == summary.lines {
        output::note(
            "warning: no line has a request or a URL. Unpack a compressed log, save UTF-16 as UTF-8, or give --as value for a list of values.",
        );
    }
    output::stream(|out| match args.format {
        PlainFormat::Text => Page { colour: output::colour(), out }.summary(&summary),
        PlainFormat::Json => output::write_json(out, &summary, 4),
    })
}
