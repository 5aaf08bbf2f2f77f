//! Linux, macOS and the like.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};
pub use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// A process group that ends with this value, or with pctcheck however that dies.
///
/// Its leader waits on a pipe that only pctcheck writes to, and kills the group when the pipe closes.
/// That needs no signal handler, so it also holds in a user's test and after `kill -9`.
pub struct ProcessGroup(Child);

impl ProcessGroup {
    /// Starts an empty group.
    pub fn new() -> io::Result<Self> {
        Self::ending_with("KILL")
    }

    /// Starts an empty group that gets `signal` when pctcheck dies.
    pub fn ending_with(signal: &str) -> io::Result<Self> {
        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "read _; kill -s $0 0", signal]).process_group(0);
        leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    /// Starts `command` in the group.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.0.id().cast_signed()).spawn()
    }

    /// Whether the process with this id is in the group.
    pub fn includes(&self, process: u32) -> bool {
        // SAFETY: plain system call.
        unsafe { libc::getpgid(process.cast_signed()) == self.0.id().cast_signed() }
    }

    /// Kills every process in the group.
    pub fn kill(&self) {
        // SAFETY: plain system call. The leader is reaped only in `drop`, so its id is still ours.
        unsafe { libc::killpg(self.0.id().cast_signed(), libc::SIGKILL) };
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
        let _ = self.0.wait();
    }
}

/// Makes daemons that descend from this process stay its descendants, where the system can.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    // SAFETY: plain system call.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
    }
}

/// Kills `process` and its group if it descends from this one and has a session of its own. Says whether it did.
pub fn end_own_daemon(process: u32) -> bool {
    let parent = |process: &u32| {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()
    };
    let is_own = std::iter::successors(parent(&process), parent).any(|it| it == std::process::id());
    // SAFETY: plain system calls. A group lies within one session, so it is not that of this process.
    unsafe {
        let (session, group) = (libc::getsid(process.cast_signed()), libc::getpgid(process.cast_signed()));
        is_own
            && session > 0
            && session != libc::getsid(0)
            && group > 1
            && libc::killpg(group, libc::SIGKILL) == 0
    }
}

/// Moves a child's input and output to descriptors 3 and 4, out of reach of code that prints or reads.
/// Its standard output then joins its standard error.
pub fn use_private_channel(command: &mut Command) -> io::Result<()> {
    command.env(super::PRIVATE_CHANNEL, "1");
    let null = File::open("/dev/null")?;
    let redirect = move || {
        // The order matters: `null` may itself be descriptor 3 or 4.
        // SAFETY: plain system calls on descriptors that are open in the child.
        let spare = unsafe { libc::fcntl(null.as_raw_fd(), libc::F_DUPFD_CLOEXEC, 5) };
        for (from, to) in [(0, 3), (1, 4), (2, 1), (spare, 0)] {
            // SAFETY: as above.
            if unsafe { libc::dup2(from, to) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(())
    };
    // SAFETY: the closure calls only fcntl and dup2, which are async-signal-safe.
    unsafe { command.pre_exec(redirect) };
    Ok(())
}

/// The CPU time that `child` has used, or without one this thread, where the system tells it.
pub fn cpu_time(child: Option<&Child>) -> Option<Duration> {
    #[cfg_attr(not(target_os = "linux"), expect(unused_mut))]
    let mut clock = libc::CLOCK_THREAD_CPUTIME_ID;
    match child {
        #[cfg(target_os = "linux")]
        // SAFETY: plain system call, which writes only to `clock`.
        Some(child) if unsafe { libc::clock_getcpuclockid(child.id().cast_signed(), &mut clock) } == 0 => {}
        Some(_) => return None,
        None => {}
    }
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: plain system call, which writes only to `time`.
    let is_read = unsafe { libc::clock_gettime(clock, &mut time) } == 0;
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Waits for the lock on a folder, which lasts as long as the result.
pub fn lock_folder(folder: &std::path::Path) -> io::Result<File> {
    let lock = File::open(folder)?;
    lock.lock().map(|()| lock)
}

/// Widens a pipe, whose usual 64 KiB make its two ends wait for each other all the time.
/// Anything else, or a pipe over the user's quota, stays as it is.
pub fn widen_pipe(pipe: &impl AsRawFd) {
    #[cfg(target_os = "linux")]
    // SAFETY: plain system call on an open descriptor.
    unsafe {
        libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20);
    }
    let _ = pipe;
}

/// Turns delayed acknowledgements off for the next answer. A server that writes its head and its body apart would
/// otherwise wait 40 ms in between.
pub fn acknowledge_at_once(stream: &std::net::TcpStream) {
    #[cfg(target_os = "linux")]
    let _ = std::os::linux::net::TcpStreamExt::set_quickack(stream, true);
    let _ = stream;
}

/// Standard output without the line buffer, which would search every chunk for its last newline and write twice.
pub fn unbuffered_stdout() -> io::Result<File> {
    io::stdout().as_fd().try_clone_to_owned().map(File::from)
}

/// Whether this process has root's rights.
pub fn is_root() -> bool {
    // SAFETY: plain system call.
    unsafe { libc::geteuid() == 0 }
}
