//! Where and how another process of this user runs.

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    io,
    path::PathBuf,
};

pub struct Process {
    pub executable: PathBuf,
    pub folder: PathBuf,
    pub arguments: Vec<OsString>,
    pub environment: BTreeMap<OsString, OsString>,
}

/// Not through sysinfo, which here trims white space from each variable, and so would change a key or a password.
#[cfg(target_os = "linux")]
pub fn describe(id: u32) -> io::Result<Process> {
    use std::{fs, os::unix::ffi::OsStrExt};

    let process = PathBuf::from(format!("/proc/{id}"));
    let list = |file| {
        let bytes = fs::read(process.join(file))?;
        let items = bytes
            .strip_suffix(b"\0")
            .unwrap_or(&bytes)
            .split(|&byte| byte == 0);
        io::Result::Ok(Vec::from_iter(
            items.map(|item| OsStr::from_bytes(item).to_owned()),
        ))
    };
    Ok(Process {
        executable: fs::read_link(process.join("exe"))?,
        folder: fs::read_link(process.join("cwd"))?,
        arguments: list("cmdline")?,
        environment: by_name(&list("environ")?),
    })
}

#[cfg(not(target_os = "linux"))]
pub fn describe(id: u32) -> io::Result<Process> {
    use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind::Always};

    let id = Pid::from_u32(id);
    let wanted = ProcessRefreshKind::nothing()
        .with_exe(Always)
        .with_cwd(Always)
        .with_cmd(Always)
        .with_environ(Always);
    let mut system = System::new().map_err(io::Error::other)?;
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
    let process = system.process(id).ok_or(io::ErrorKind::NotFound)?;
    Ok(Process {
        executable: process.exe().ok_or(io::ErrorKind::PermissionDenied)?.into(),
        folder: process.cwd().ok_or(io::ErrorKind::PermissionDenied)?.into(),
        arguments: process.cmd().into(),
        environment: by_name(process.environ()),
    })
}

fn by_name(variables: &[OsString]) -> BTreeMap<OsString, OsString> {
    let mut by_name = BTreeMap::new();
    for variable in variables {
        let bytes = variable.as_encoded_bytes();
        // Windows has a few variables of its own that start with the sign.
        if let Some(sign @ 1..) = bytes.iter().position(|&byte| byte == b'=') {
            #[expect(unsafe_code, reason = "an OsStr may be cut at an ASCII character")]
            let [name, value] = [&bytes[..sign], &bytes[sign + 1..]]
                .map(|part| unsafe { OsStr::from_encoded_bytes_unchecked(part) });
            by_name.insert(name.into(), value.into());
        }
    }
    by_name
}
