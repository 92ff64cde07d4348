//! Handles and file indexes.

use super::check;
use crate::Stamp;
use std::{
    fs::{self, File, Permissions},
    io,
    os::windows::{
        fs::{FileExt, OpenOptionsExt},
        io::AsRawHandle,
    },
    path::Path,
    time::{Duration, UNIX_EPOCH},
};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_SHARE_READ,
    FILE_SHARE_WRITE, FileBasicInfo, GetFileInformationByHandle, GetFileInformationByHandleEx,
};

/// Opens as a file, and holds nothing.
pub const NULL_DEVICE: &str = "NUL";

/// From 1601, where Windows starts to count.
const UNTIL_1970: Duration = Duration::from_secs(11_644_473_600);

/// While it is open it cannot be renamed, which wasmtime relies on to keep a guest inside it.
pub fn open_folder(folder: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .share_mode(FILE_SHARE_READ | FILE_SHARE_WRITE)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(folder)
}

/// Several threads may do this to one file at once.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let mut filled = 0;
    while filled < buffer.len() {
        match file.seek_read(&mut buffer[filled..], offset + filled as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            read => filled += read,
        }
    }
    Ok(())
}

/// None on a system that has no modes.
pub fn permissions(_mode: u32) -> Option<Permissions> {
    None
}

/// Puts `new` in the place of `old`, which is missing for a moment. What was there is left in the parent of `new`.
pub fn replace_folder(old: &Path, new: &Path) -> io::Result<()> {
    let aside = new.with_extension("old");
    fs::rename(old, &aside)?;
    fs::rename(new, old).inspect_err(|_| _ = fs::rename(&aside, old))
}

pub fn stamp(file: &Path) -> io::Result<Stamp> {
    let file = File::open(file)?;
    let mut identity = BY_HANDLE_FILE_INFORMATION::default();
    let mut times = FILE_BASIC_INFO::default();
    unsafe {
        check(GetFileInformationByHandle(
            file.as_raw_handle(),
            &mut identity,
        ))?;
        check(GetFileInformationByHandleEx(
            file.as_raw_handle(),
            FileBasicInfo,
            (&raw mut times).cast(),
            size_of_val(&times) as u32,
        ))?;
    }
    let since_1601 = Duration::from_nanos(times.ChangeTime.max(0) as u64) * 100;
    Ok(Stamp {
        device: identity.dwVolumeSerialNumber.into(),
        file: u64::from(identity.nFileIndexHigh) << 32 | u64::from(identity.nFileIndexLow),
        length: file.metadata()?.len(),
        changed: UNIX_EPOCH + since_1601.saturating_sub(UNTIL_1970),
    })
}
