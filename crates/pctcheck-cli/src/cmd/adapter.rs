use pctcheck::Result;
use pctcheck_subjects::adapter_source;

use crate::{Exit, output};

/// What the printed adapter calls its one function.
const FUNCTION: &str = "mine";

/// Print the source of an adapter around your own function, for --exec
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pctcheck adapter go 'uriEncode(x), nil' > adapter.go
  pctcheck identify --exec 'go run adapter.go signer.go mine'

  pctcheck adapter ruby 'ERB::Util.url_encode(x)' > adapter.rb
  pctcheck identify --exec 'ruby -rerb adapter.rb mine'")]
pub struct Args {
    /// go, java, ruby, php, dotnet or c
    language: String,
    /// The call, over the string x. In Go it gives a result and an error
    #[arg(value_name = "EXPR")]
    call: String,
}

pub fn run(args: Args) -> Result<Exit> {
    output::print(adapter_source(&args.language, FUNCTION, &args.call)? + "\n")?;
    output::note(format!("Add your imports, and run it with the argument `{FUNCTION}`."));
    Ok(Exit::Clean)
}
