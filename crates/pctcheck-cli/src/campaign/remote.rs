//! Every call of ssh, rsync and GNU parallel.
//!
//! They run in the transfer folder and get only fixed names, numbers and checked host names, because they pass
//! their arguments through shells.

use std::env::{self, consts};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use pctcheck::files::{self, MAX_FILE_BYTES, io_error};
use pctcheck::os::ProcessGroup;
use pctcheck::{Error, Result};
use pctcheck_parsers::hosts::{Host, MAX_SLOTS};
use pctcheck_parsers::parcel;

use super::job::real;
use super::{folder, worker};

const TRANSFER: &str = "pctcheck-transfer";
const LOG: &str = "parallel.log";
/// How much of a worker's output is read, in bytes.
const MAX_OUTPUT: u64 = 64 << 10;

/// A host that is ready, and how many tasks it runs at once.
pub type Ready<'a> = (&'a Host, u16);

pub struct Remote {
    transfer: PathBuf,
    /// The campaign's folder on workers.
    workdir: String,
    ssh_folder: PathBuf,
    ssh_config: PathBuf,
    /// On TERM, GNU parallel ends its jobs, each of which has a group of its own.
    children: ProcessGroup,
}

fn ssh(host: &Host) -> String {
    format!("sh ssh.sh{}", host.options)
}

/// What GNU parallel calls the host.
fn login(host: &Host) -> String {
    format!("{} {}", ssh(host), host.name)
}

/// The last few lines of `output`, to follow a message.
pub fn tail(output: &str) -> String {
    let lines: Vec<_> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    lines[lines.len().saturating_sub(8)..].iter().map(|line| format!("\n  {}", line.trim_end())).collect()
}

/// Fails unless this machine has the tools.
pub fn require_tools() -> Result<()> {
    for (tool, flag, sign) in
        [("parallel", "--version", "GNU parallel"), ("rsync", "--version", ""), ("ssh", "-V", "")]
    {
        let output = Command::new(tool).arg(flag).stdin(Stdio::null()).output();
        if !output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains(sign)) {
            let name = if sign.is_empty() { tool } else { sign };
            return Err(Error::new(format!("{name} is not installed on this machine"))
                .hint("a campaign needs GNU parallel, rsync and an ssh client"));
        }
    }
    Ok(())
}

impl Remote {
    /// Starts with an empty transfer folder inside `campaign`.
    pub fn new(campaign: &Path, workdir: String, ssh_config: Option<&Path>) -> Result<Self> {
        let transfer = real(campaign)?.join(TRANSFER);
        if transfer.exists() {
            fs::remove_dir_all(&transfer).map_err(|error| io_error(&transfer, &error))?;
        }
        ["stage", "tmp", "home"].iter().try_for_each(|part| folder::create(&transfer.join(part)))?;
        files::write_atomically(&transfer.join("ssh.sh"), include_str!("ssh.sh"))?;
        Ok(Self {
            workdir,
            ssh_folder: real(Path::new("."))?,
            ssh_config: ssh_config.map(real).transpose()?.unwrap_or_default(),
            children: ProcessGroup::ending_with("TERM").map_err(|error| io_error(&transfer, &error))?,
            transfer,
        })
    }

    /// The folder that each worker gets a copy of.
    pub fn stage(&self) -> PathBuf {
        self.transfer.join("stage")
    }

    /// The campaign's folder on workers.
    pub fn workdir(&self) -> &str {
        &self.workdir
    }

    /// Where the parcel of `task` arrives.
    pub fn inbox(&self, task: u32) -> PathBuf {
        self.transfer.join(parcel::file_name(task))
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.transfer).env("PCTCHECK_SSH_FOLDER", &self.ssh_folder);
        command.env("PCTCHECK_SSH_CONFIG", &self.ssh_config);
        command
    }

    /// The exit status and the start of the output.
    fn run(&self, mut command: Command, input: &str) -> Result<(Option<i32>, String)> {
        let program = PathBuf::from(command.get_program());
        let run = move || {
            let (reader, writer) = io::pipe()?;
            command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
            let mut child = self.children.spawn(&mut command)?;
            drop(command);
            // A child that fails before it reads says why in its output.
            _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
            let mut output = Vec::new();
            reader.take(MAX_OUTPUT).read_to_end(&mut output)?;
            Ok((child.wait()?.code(), String::from_utf8_lossy(&output).into_owned()))
        };
        run().map_err(|error| io_error(&program, &error))
    }

    /// Runs `script` in `sh`, whatever the login shell is.
    fn script(&self, host: &Host, script: &str) -> Result<(Option<i32>, String)> {
        let mut command = self.command("sh");
        command.args(login(host).split(' ').skip(1)).arg("sh");
        match self.run(command, script)? {
            (Some(255), output) => Err(unreachable(&output)),
            outcome => Ok(outcome),
        }
    }

    /// Makes the campaign's folder on a host that is set up as a worker. Returns what `uname` says there.
    pub fn reach(&self, host: &Host) -> Result<String> {
        let workdir = &self.workdir;
        let script = format!(
            "for tool in perl rsync; do command -v $tool >/dev/null || {{ echo $tool is not installed; exit 1; }}; done
             umask 077; mkdir -p {workdir} && uname -sm"
        );
        let (status, system) = self.script(host, &script)?;
        if status != Some(0) {
            return Err(Error::new(format!("it is not set up as a worker:{}", tail(&system)))
                .hint("a worker needs perl, rsync and a folder that it can write (--remote-dir)"));
        }
        Ok(system)
    }

    /// Brings the stage and the corpus on a host of this `system` up to date, and tries the job there.
    /// Returns its slots.
    pub fn supply(&self, host: &Host, system: &str) -> Result<u16> {
        let workdir = &self.workdir;
        let mut rsync = self.command("rsync");
        // On macOS, -E is not short for --executability.
        rsync.args(["-rlcz", "--executability", "-e", &ssh(host), "stage/"]);
        rsync.arg(Path::new("..").join(folder::CORPUS)).arg(format!("{}:{workdir}/", host.name));
        // 24 is a file that went away meanwhile.
        let (status, output) = self.run(rsync, "")?;
        if !matches!(status, Some(0 | 24)) {
            return Err(Error::new(format!("copying to it failed:{}", tail(&output))));
        }
        let (_, output) =
            self.script(host, &format!("cd {workdir} && ./pctcheck {} </dev/null", worker::VERB))?;
        let Some((_, said)) = output.split_once(worker::GREETING) else {
            let system = system.lines().last().unwrap_or_default();
            return Err(Error::new(format!("it cannot run this pctcheck binary:{}", tail(&output))).hint(
                format!(
                    "it is {system}, and the binary is for {} {}; it also needs as new a C library, and a \
                 --remote-dir that allows programs",
                    consts::OS,
                    consts::ARCH
                ),
            ));
        };
        match said.lines().find_map(|line| line.strip_prefix(worker::READY)?.parse::<u16>().ok()) {
            Some(cores) => Ok(host.slots.unwrap_or(cores.clamp(1, MAX_SLOTS))),
            None => Err(Error::new(format!("it cannot run what is to be fuzzed:{}", tail(said))).hint(
                "install the subject's runtime there, on the PATH that ssh gives, and --ship its files",
            )),
        }
    }

    /// Has GNU parallel run `tasks`, each of which takes `seconds`.
    pub fn start(&self, hosts: &[Ready<'_>], tasks: &[u32], seconds: Option<u64>) -> Result<Child> {
        let logins = hosts.iter().map(|(host, slots)| format!("{slots}/{}\n", login(host)));
        files::write_atomically(&self.transfer.join("hosts"), logins.collect::<String>())?;
        let numbers = tasks.iter().map(|task| format!("{task}\n"));
        files::write_atomically(&self.transfer.join("tasks"), numbers.collect::<String>())?;
        let mut parallel = self.command("parallel");
        for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"PARALLEL")) {
            parallel.env_remove(name);
        }
        parallel.envs([
            ("PARALLEL_HOME", "home"),
            ("PARALLEL_SHELL", "/bin/sh"),
            ("PARALLEL_REMOTE_TMPDIR", "."),
        ]);
        parallel.args(["--plain", "--tmpdir", "tmp", "--joblog", "joblog", "--sshloginfile", "hosts"]);
        // Without retries, a dead host would take and fail nearly every task. The delay keeps under MaxStartups.
        parallel.args(["--retries", &(hosts.len() + 1).to_string(), "--sshdelay", "0.1"]);
        parallel.args(
            seconds.map(|seconds| format!("--timeout={}", seconds.saturating_mul(2).saturating_add(300))),
        );
        // Without -r, -l and -D, rsync takes the one regular file that was asked for and nothing else.
        parallel.arg(format!("--rsync-opts=-z --remove-source-files --max-size={MAX_FILE_BYTES}"));
        parallel.args([
            "--workdir",
            &self.workdir,
            "--return",
            &parcel::file_name("{}"),
            "--arg-file",
            "tasks",
        ]);
        parallel.args(["./pctcheck", worker::VERB, "{}"]).stdin(Stdio::null()).stdout(Stdio::null());
        let log = File::create(self.transfer.join(LOG));
        log.and_then(|log| self.children.spawn(parallel.stderr(log)))
            .map_err(|error| io_error(&self.transfer, &error))
    }

    /// The host that last ran `task`, by GNU parallel's job log.
    pub fn runner<'a>(&self, hosts: &[Ready<'a>], task: u32) -> Option<&'a Host> {
        let log = fs::read_to_string(self.transfer.join("joblog")).ok()?;
        let name = log.lines().rfind(|line| line.ends_with(&format!(" {task}")))?.split('\t').nth(1)?;
        hosts.iter().map(|&(host, _)| host).find(|host| login(host) == name)
    }

    /// What GNU parallel and its failed jobs last said.
    pub fn log(&self) -> String {
        let mut log = Vec::new();
        _ = File::open(self.transfer.join(LOG)).and_then(|file| file.take(MAX_OUTPUT).read_to_end(&mut log));
        tail(&String::from_utf8_lossy(&log))
    }

    /// Removes the campaign's folder from a host, and says whether that worked.
    pub fn clean(&self, host: &Host) -> bool {
        matches!(self.script(host, &format!("rm -rf {}", self.workdir)), Ok((Some(0), _)))
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.transfer);
    }
}

fn unreachable(output: &str) -> Error {
    let hint = if output.contains("Host key verification failed") {
        "connect once with ssh and check its host key; a campaign never accepts one for you"
    } else {
        "ssh must log in without a prompt: use a key, and an agent if the key has a passphrase"
    };
    let error = Error::new(format!("it is unreachable:{}", tail(output)));
    if output.contains("Host key") || output.contains("Permission denied") { error.hint(hint) } else { error }
}
