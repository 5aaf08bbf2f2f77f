use pctcheck::value::Takes;
use pctcheck::{Error, Profile, Result};
use pctcheck_subjects::{RUNTIMES, Spec};

use crate::{Exit, output};

/// Print the adapter of a one-liner, to build it your own way for --exec
#[derive(clap::Args)]
#[command(after_help = "Example:
  pctcheck adapter go 'uriEncode(x)' > adapter.go
  pctcheck identify --exec 'go run adapter.go signer.go'")]
pub struct Args {
    #[arg(help = languages())]
    language: String,
    /// The call, over `x`
    #[arg(value_name = "EXPR")]
    call: String,
    /// Code that goes before it [default: imports of the language's own URL library]
    #[arg(long, value_name = "CODE")]
    setup: Option<String>,
    /// The profile that it will be judged by, if that makes `x` a list of pairs
    #[arg(long, short, value_name = "P")]
    profile: Option<String>,
    /// Give `x` as bytes
    #[arg(long)]
    bytes: bool,
}

/// The languages whose adapter is one file.
fn languages() -> String {
    let printable = RUNTIMES.iter().filter(|it| {
        it.adapter(&Spec { ignores_the_project: true, ..Spec::new(**it, "") }, Takes::Text).is_some()
    });
    format!("One of {}", Vec::from_iter(printable.map(|it| it.about().key)).join(", "))
}

pub fn run(args: Args) -> Result<Exit> {
    let runtime = pctcheck_subjects::runtime(&args.language)?;
    let spec =
        Spec { setup: args.setup.unwrap_or_default(), bytes: args.bytes, ..Spec::new(runtime, &args.call) };
    let takes = args.profile.as_deref().map(Profile::named).transpose()?.map_or(Takes::Text, |it| it.takes());
    let key = runtime.about().key;
    let none = || {
        Error::new(format!("there is no adapter to print for `{key}`")).hint(format!("--{key} needs none"))
    };
    output::print(spec.adapter(takes).ok_or_else(none)?)?;
    Ok(Exit::Clean)
}
