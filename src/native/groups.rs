//! Process groups for cases that can start or signal processes.
//!
//! Such a case leads a group of its own, so that its children can be killed with it. A kill of
//! this process's group then misses them. So the groups are noted in a file, and a shell in yet
//! another group kills them when its standard input closes, which happens however this process dies.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::{Pid, setpgid};

/// The file of groups is the shell's standard output.
const KEEPER: &str = "read _; read groups <&1; kill -s KILL -- $groups";
const NOTE_BYTES: usize = 12;

pub struct Groups {
    notes: File,
    keeper: Child,
}

impl Groups {
    pub fn new() -> io::Result<Self> {
        let notes = File::from(memfd_create(c"groups", MFdFlags::MFD_CLOEXEC)?);
        let mut keeper = Command::new("/bin/sh");
        keeper.args(["-c", KEEPER]).env_clear().process_group(0);
        keeper.stdin(Stdio::piped()).stdout(notes.try_clone()?).stderr(Stdio::null());
        Ok(Groups { notes, keeper: keeper.spawn()? })
    }

    /// A descriptor that is open throughout a case gives it a place that no other case has.
    pub fn place<'a>(&'a self, key: BorrowedFd<'a>) -> Place<'a> {
        Place { notes: &self.notes, offset: (key.as_raw_fd() as usize * NOTE_BYTES) as u64 }
    }
}

impl Drop for Groups {
    fn drop(&mut self) {
        let _ = self.keeper.kill();
        let _ = self.keeper.wait();
    }
}

/// Where one case's group is noted.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    notes: &'a File,
    offset: u64,
}

impl Place<'_> {
    /// For the case's process to call before it execs, and so allocates nothing.
    pub fn lead_group(self) -> nix::Result<()> {
        let own = Pid::this();
        setpgid(own, own)?;
        self.note(itoa::Buffer::new().format(-own.as_raw()))
    }

    pub fn kill_group(self, leader: Pid) {
        let _ = killpg(leader, Signal::SIGKILL);
        self.clear();
    }

    pub fn clear(self) {
        let _ = self.note("");
    }

    fn note(self, text: &str) -> nix::Result<()> {
        let mut note = [b' '; NOTE_BYTES];
        note[..text.len()].copy_from_slice(text.as_bytes());
        self.notes.write_all_at(&note, self.offset).map_err(|_| nix::Error::last())
    }
}
