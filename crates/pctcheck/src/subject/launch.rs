//! Starting a program, and the way to an adapter in it.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use crate::os::{self, ProcessGroup};
use crate::{Error, Result};

/// How to start a program. No part of it passes through a shell.
#[derive(Clone, Default)]
pub struct Launch {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Its working folder, if not the current one.
    pub folder: Option<PathBuf>,
    /// Further environment variables.
    pub env: Vec<(OsString, OsString)>,
    /// Where it speaks the adapter protocol.
    pub channel: Channel,
}

type OpenBridge = Arc<dyn Fn(&mut Command) -> io::Result<Bridge> + Send + Sync>;

/// Where a program speaks the adapter protocol.
#[derive(Clone, Default)]
pub enum Channel {
    /// On its standard input and output.
    #[default]
    Standard,
    /// On descriptors 3 and 4 where the system has such, which `PCTCHECK_PRIVATE_CHANNEL` then tells it.
    Private,
    /// Through a bridge that this opens for each start. It may add to the command.
    Bridged(OpenBridge),
}

/// The two directions of the protocol.
pub struct Bridge {
    /// Each request is one `write_all`.
    pub requests: Box<dyn Write + Send>,
    /// The greeting and the replies.
    pub replies: Box<dyn Read + Send>,
    /// What is dropped once the program has ended.
    pub upkeep: Box<dyn Send>,
}

impl Launch {
    /// A program and its arguments.
    pub fn new(command: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self::default().with(command)
    }

    /// The same with further arguments.
    pub fn with(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.command.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// The same with these variables, unless it sets them itself.
    pub fn with_defaults(mut self, variables: &[(&str, &str)]) -> Self {
        self.env.splice(..0, variables.iter().map(|&(name, value)| (name.into(), value.into())));
        self
    }

    /// Starts it in a group of its own, with all three streams piped unless `adjust` changes that.
    pub(super) fn spawn(
        &self,
        adjust: impl FnOnce(&mut Command) -> io::Result<()>,
    ) -> Result<(ProcessGroup, Child)> {
        let (program, arguments) =
            self.command.split_first().ok_or_else(|| Error::new("the command is empty"))?;
        let mut command = Command::new(program);
        command.args(arguments).env_remove(os::PRIVATE_CHANNEL).envs(self.env.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        let spawn = || {
            let group = ProcessGroup::new()?;
            adjust(&mut command)?;
            let child = group.spawn(&mut command)?;
            Ok((group, child))
        };
        spawn().map_err(|error: io::Error| {
            let failure = Error::new(format!("cannot start `{}`: {error}", program.display()));
            if error.kind() == io::ErrorKind::NotFound {
                failure.hint("is it installed, and on PATH?")
            } else {
                failure
            }
        })
    }

    /// Starts it as an adapter.
    pub(super) fn connect(&self) -> Result<(ProcessGroup, Child, Bridge)> {
        let mut bridge = None;
        let (group, mut child) = self.spawn(|command| match &self.channel {
            Channel::Standard => Ok(()),
            Channel::Private => os::use_private_channel(command),
            Channel::Bridged(open) => open(command).map(|opened| bridge = Some(opened)),
        })?;
        let bridge = bridge.unwrap_or_else(|| {
            let (requests, replies) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
            os::widen_pipe(&requests);
            os::widen_pipe(&replies);
            Bridge { requests: Box::new(requests), replies: Box::new(replies), upkeep: Box::new(()) }
        });
        Ok((group, child, bridge))
    }
}
