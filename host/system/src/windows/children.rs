//! Consoles and job objects.

use super::{check, owned};
use crate::Signal;
use std::{
    io,
    os::windows::io::{AsRawHandle, OwnedHandle},
    path::Path,
    process::ExitStatus,
    ptr::null,
};
use tokio::process::{Child, Command};
use windows_sys::Win32::System::{
    JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
        JobObjectExtendedLimitInformation, SetInformationJobObject, TerminateJobObject,
    },
    Threading::CREATE_NO_WINDOW,
};

fn job_of(child: &Child, limits: u32) -> io::Result<OwnedHandle> {
    let process = child.raw_handle().ok_or(io::ErrorKind::NotFound)?;
    let mut settings = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    settings.BasicLimitInformation.LimitFlags = limits;
    unsafe {
        let job = owned(CreateJobObjectW(null(), null()))?;
        check(SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const settings).cast(),
            size_of_val(&settings) as u32,
        ))?;
        check(AssignProcessToJobObject(job.as_raw_handle(), process))?;
        Ok(job)
    }
}

/// A program that cannot reach the user's console. If it is dropped unfinished, it is killed along with whatever
/// it started.
pub struct Background {
    pub child: Child,
    /// None if it ended before it could be put in one.
    job: Option<OwnedHandle>,
}

impl Background {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let child = command
            .creation_flags(CREATE_NO_WINDOW)
            .kill_on_drop(true)
            .spawn()?;
        let job = job_of(&child, 0).ok();
        Ok(Self { child, job })
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let is_unfinished = self.child.id().is_some();
        if is_unfinished && let Some(job) = &self.job {
            unsafe { TerminateJobObject(job.as_raw_handle(), 1) };
        }
    }
}

/// A program that takes our place before the user, and hears each signal exactly once.
pub struct Foreground {
    pub child: Child,
}

impl Foreground {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        Ok(Self {
            child: command.spawn()?,
        })
    }

    /// The console has already told every process that it has.
    pub fn pass_on(&self, _: Signal) {}
}

/// A crash has a far larger code, which must not wrap around to success.
pub fn exit_code(status: ExitStatus) -> u8 {
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    code.unwrap_or(u8::MAX)
}

/// Kills a child if this process dies, however that happens.
pub struct Tether {
    _job: OwnedHandle,
}

impl Tether {
    /// A child here leaves no socket in its scratch folder.
    pub fn new(child: &Child, _scratch: &Path) -> io::Result<Self> {
        // What the child starts is its own affair, as under a client.
        let limits = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
        Ok(Self {
            _job: job_of(child, limits)?,
        })
    }
}
