//! Real sshd on 127.0.0.1, each with a home of its own, and keys and configuration in a temporary folder.

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use crate::support::{eventually, need, pctcheck, signal};

pub struct Lab {
    root: tempfile::TempDir,
    /// The folder that the user works in.
    pub project: PathBuf,
}

pub struct Worker {
    sshd: Child,
    pub name: String,
    pub home: PathBuf,
}

pub fn write_script(path: &Path, body: &str) {
    _ = fs::remove_file(path);
    fs::write(path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// The id and the parent's of each live process.
pub fn processes() -> Vec<(u32, u32)> {
    let table = Command::new("ps").args(["-A", "-o", "pid=,ppid=,stat="]).output().unwrap().stdout;
    let row = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [id, parent, state] if !state.starts_with('Z') => Some((id.parse().ok()?, parent.parse().ok()?)),
        _ => None,
    };
    String::from_utf8(table).unwrap().lines().filter_map(row).collect()
}

/// `root` and all that it started.
pub fn family(root: u32) -> Vec<u32> {
    let (all, mut family, mut next) = (processes(), vec![root], 0);
    while let Some(&parent) = family.get(next) {
        family.extend(all.iter().filter(|process| process.1 == parent).map(|process| process.0));
        next += 1;
    }
    family
}

impl Lab {
    /// `None` if this machine lacks a tool.
    pub fn new() -> Option<Self> {
        let tools = ["sshd", "ssh", "ssh-keygen", "parallel", "rsync", "perl", "ps", "python3"];
        tools.into_iter().try_for_each(|tool| need(tool).map(drop))?;
        // Root's sshd needs this empty folder, which a machine with no ssh service lacks.
        _ = fs::create_dir("/run/sshd");
        let root = tempfile::tempdir().unwrap();
        for key in ["user", "host"] {
            let mut keygen = Command::new("ssh-keygen");
            keygen.args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(root.path().join(key));
            assert!(keygen.status().unwrap().success());
        }
        let project = root.path().join("projet d'été {1} $HOME");
        fs::create_dir(&project).unwrap();
        let keys = root.path().display();
        let config = format!(
            "IdentityFile {keys}/user\nIdentitiesOnly yes\nIdentityAgent none\nKexAlgorithms curve25519-sha256\n\
             UserKnownHostsFile {keys}/known_hosts\nGlobalKnownHostsFile /dev/null\n"
        );
        fs::write(project.join("ssh config"), config).unwrap();
        fs::write(root.path().join("known_hosts"), "").unwrap();
        Some(Self { root, project })
    }

    pub fn known_hosts(&self) -> String {
        fs::read_to_string(self.root.path().join("known_hosts")).unwrap()
    }

    /// A worker whose host key is known.
    pub fn worker(&self) -> Worker {
        let worker = self.stranger();
        let key = fs::read_to_string(self.root.path().join("host.pub")).unwrap();
        let known = format!("{}[{} {key}", self.known_hosts(), worker.name.replace(':', "]:"));
        fs::write(self.root.path().join("known_hosts"), known).unwrap();
        worker
    }

    /// A worker that has only the programs in its `bin`, and whose host key is not known.
    pub fn stranger(&self) -> Worker {
        let (port, root) = (free_port(), self.root.path());
        let home = root.join(format!("maison à {port}"));
        fs::create_dir_all(home.join("bin")).unwrap();
        for tool in ["sh", "perl", "rsync", "mkdir", "uname", "rm", "cat", "find", "tr", "wc", "sleep"] {
            symlink(need(tool).unwrap(), home.join("bin").join(tool)).unwrap();
        }
        let (login, config) = (root.join(format!("login-{port}")), root.join(format!("sshd-{port}")));
        let enter = format!("cd '{}' && HOME=$PWD PATH=$PWD/bin", home.display());
        write_script(&login, &format!("{enter} exec /bin/sh -c \"$SSH_ORIGINAL_COMMAND\""));
        let (keys, login) = (root.display(), login.display());
        let settings = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {keys}/host\nAuthorizedKeysFile {keys}/user.pub\nPidFile none\n\
             StrictModes no\nPermitUserRC no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n\
             SetEnv HOME={keys}\nForceCommand exec /bin/sh {login}\nLogLevel ERROR\n"
        );
        fs::write(&config, settings).unwrap();
        let mut sshd = Command::new(need("sshd").unwrap());
        let mut sshd = sshd.args(["-D", "-e", "-f"]).arg(config).stderr(Stdio::null()).spawn().unwrap();
        eventually("sshd listens", || {
            assert!(sshd.try_wait().unwrap().is_none(), "sshd did not start");
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        Worker { sshd, name: format!("127.0.0.1:{port}"), home }
    }

    /// `pctcheck campaign` with one slot on each of `hosts`, which are listed as Windows saves text.
    pub fn campaign(&self, hosts: &[&str]) -> Command {
        let lines: String = hosts.iter().map(|host| format!("\r\n1/{host} # spare\r\n")).collect();
        fs::write(self.project.join("hosts.txt"), format!("\u{FEFF}# Ours\r\n{lines}")).unwrap();
        let mut command = pctcheck();
        command.args(["campaign", "--hosts", "hosts.txt", "--ssh-config", "ssh config", "--out", "out é"]);
        command.current_dir(&self.project).stdin(Stdio::null());
        command
    }

    /// The sorted contents of the files in a part of the campaign's folder.
    pub fn contents(&self, part: &str) -> Vec<String> {
        let entries = fs::read_dir(self.project.join("out é").join(part)).into_iter().flatten();
        let read =
            |entry: fs::DirEntry| String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned();
        let mut all: Vec<_> = entries.flatten().map(read).collect();
        all.sort();
        all
    }
}

impl Worker {
    /// The lines of a file in its home.
    pub fn lines(&self, name: &str) -> Vec<String> {
        fs::read_to_string(self.home.join(name)).unwrap_or_default().lines().map(Into::into).collect()
    }

    /// Gives it this machine's Python.
    pub fn install_python(&self) {
        let python =
            Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output();
        symlink(String::from_utf8(python.unwrap().stdout).unwrap(), self.home.join("bin/python3")).unwrap();
    }

    /// Puts `script` in place of its rsync, which is then `$rsync`.
    pub fn wrap_rsync(&self, script: &str) {
        let (rsync, path) = (need("rsync").unwrap(), env::var("PATH").unwrap());
        write_script(
            &self.home.join("bin/rsync"),
            &format!("rsync='{}' PATH='{path}'\n{script}", rsync.display()),
        );
    }

    /// Ends its sshd and all that runs under it at once, as a power cut would.
    pub fn kill(&mut self) {
        if self.sshd.try_wait().unwrap().is_none() {
            signal("KILL", &family(self.sshd.id()));
            self.sshd.wait().unwrap();
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.kill();
    }
}
