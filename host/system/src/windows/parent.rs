//! An orphan keeps its parent's number, which may be used again. So the parent itself is held on to.

use super::{check, owned};
use std::{
    io,
    os::windows::io::{AsRawHandle, OwnedHandle},
};
use windows_sys::Win32::{
    Foundation::WAIT_OBJECT_0,
    System::{
        Diagnostics::ToolHelp::{
            CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW,
            TH32CS_SNAPPROCESS,
        },
        Threading::{OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject},
    },
};

/// None if it cannot be watched. A plugin then still ends when its client's connection closes.
pub struct Parent(Option<OwnedHandle>);

impl Parent {
    pub fn find() -> Self {
        Self(open_parent().ok())
    }

    pub fn is_gone(&self) -> bool {
        self.0.as_ref().is_some_and(|parent| unsafe {
            WaitForSingleObject(parent.as_raw_handle(), 0) == WAIT_OBJECT_0
        })
    }
}

fn open_parent() -> io::Result<OwnedHandle> {
    let mut entry = PROCESSENTRY32W {
        dwSize: size_of::<PROCESSENTRY32W>() as u32,
        ..Default::default()
    };
    unsafe {
        let processes = owned(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0))?;
        check(Process32FirstW(processes.as_raw_handle(), &mut entry))?;
        while entry.th32ProcessID != std::process::id() {
            check(Process32NextW(processes.as_raw_handle(), &mut entry))?;
        }
        owned(OpenProcess(
            PROCESS_SYNCHRONIZE,
            0,
            entry.th32ParentProcessID,
        ))
    }
}
