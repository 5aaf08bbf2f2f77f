//! The verbs, one to a file.

mod adapter;
mod campaign;
mod campaign_worker;
mod check;
mod completions;
mod decode;
mod diff;
mod encode;
mod explain;
mod export;
mod fuzz;
mod identify;
mod init;
mod list;
mod schema;
mod survey;

use pctcheck::Result;

use crate::Exit;

macro_rules! verbs {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub enum Verb {
            $($variant(Box<$module::Args>),)*
        }

        impl Verb {
            pub fn run(self) -> Result<Exit> {
                match self {
                    $(Self::$variant(args) => $module::run(*args),)*
                }
            }
        }
    };
}

verbs! {
    Init => init,
    Check => check,
    Survey => survey,
    Identify => identify,
    Diff => diff,
    Encode => encode,
    Decode => decode,
    Explain => explain,
    Fuzz => fuzz,
    Campaign => campaign,
    CampaignWorker => campaign_worker,
    List => list,
    Export => export,
    Schema => schema,
    Adapter => adapter,
    Completions => completions,
}
