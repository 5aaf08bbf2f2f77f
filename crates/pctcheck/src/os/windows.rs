//! Windows.

use std::fs::File;
use std::io;
pub use std::os::windows::fs::symlink_file as symlink;
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Mutex;
use std::time::Duration;

use win32job::{ExtendedLimitInfo, Job};

/// Processes that end with this value, or with pctcheck however that dies: a job whose handle only pctcheck has.
pub struct ProcessGroup(Mutex<Option<Job>>);

impl ProcessGroup {
    /// Starts an empty group.
    pub fn new() -> io::Result<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        Ok(Self(Mutex::new(Some(job))))
    }

    /// The same, since there are no signals.
    pub fn ending_with(_signal: &str) -> io::Result<Self> {
        Self::new()
    }

    /// Starts `command` in the group, where Ctrl-C does not reach it.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        let job = self.0.lock().expect("no holder panics");
        job.iter().try_for_each(|job| job.assign_process(child.as_raw_handle() as isize))?;
        Ok(child)
    }

    /// Whether the process with this id is in the group.
    pub fn includes(&self, process: u32) -> bool {
        let job = self.0.lock().expect("no holder panics");
        job.iter().flat_map(Job::query_process_id_list).flatten().any(|it| it == process as usize)
    }

    /// Kills every process in the group.
    pub fn kill(&self) {
        self.0.lock().expect("no holder panics").take();
    }
}

/// Does nothing: no process leaves its job.
pub fn adopt_orphans() {}

/// No, for the same reason.
pub fn end_own_daemon(_: u32) -> bool {
    false
}

/// Does nothing: a child has only its standard streams.
pub fn use_private_channel(_: &mut Command) -> io::Result<()> {
    Ok(())
}

/// None: the system counts it in steps too coarse to compare.
pub fn cpu_time(_: Option<&Child>) -> Option<Duration> {
    None
}

/// Waits for the lock on a folder, which lasts as long as the result. Only files have locks, so one stands in for it.
pub fn lock_folder(folder: &std::path::Path) -> io::Result<File> {
    let name = xxhash_rust::xxh3::xxh3_64(folder.canonicalize()?.as_os_str().as_encoded_bytes());
    let lock = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(std::env::temp_dir().join(format!("pctcheck-{name:016x}.lock")))?;
    lock.lock().map(|()| lock)
}

/// Does nothing: a pipe's size is fixed when it is made.
pub fn widen_pipe(_: &impl AsRawHandle) {}

/// Does nothing: the system has no such switch for one answer.
pub fn acknowledge_at_once(_: &std::net::TcpStream) {}

/// Standard output without the line buffer, which would search every chunk for its last newline and write twice.
pub fn unbuffered_stdout() -> io::Result<File> {
    io::stdout().as_handle().try_clone_to_owned().map(File::from)
}

/// No: there is no such user.
pub fn is_root() -> bool {
    false
}
