use pctcheck::Result;

use crate::Exit;
use crate::campaign::worker;

/// What `pctcheck campaign` runs on each host
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {
    /// The task to run. Without one, it only tries the job
    task: Option<u32>,
}

pub fn run(args: Args) -> Result<Exit> {
    args.task.map_or_else(worker::probe, worker::work).map(|()| Exit::Clean)
}
