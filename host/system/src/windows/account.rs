//! Users and groups, by their security identifiers.

use super::{check, owned};
use std::{io, os::windows::io::AsRawHandle, ptr::null_mut, slice};
use windows_sys::Win32::{
    Foundation::LocalFree,
    Security::{
        Authorization::ConvertSidToStringSidW, GetTokenInformation, PSID, TOKEN_QUERY, TOKEN_USER,
        TokenUser,
    },
    System::Threading::{OpenProcess, OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION},
};

/// Such as `S-1-5-18`.
#[derive(PartialEq)]
pub(super) struct Account(pub String);

impl Account {
    pub fn current() -> io::Result<Self> {
        Self::of_process(std::process::id())
    }

    pub fn of_process(id: u32) -> io::Result<Self> {
        // Room for a TOKEN_USER and the longest identifier after it, aligned for its pointer.
        let mut user = [0_usize; 32];
        let mut written = 0;
        unsafe {
            let process = owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id))?;
            let mut token = null_mut();
            check(OpenProcessToken(
                process.as_raw_handle(),
                TOKEN_QUERY,
                &mut token,
            ))?;
            let token = owned(token)?;
            check(GetTokenInformation(
                token.as_raw_handle(),
                TokenUser,
                user.as_mut_ptr().cast(),
                size_of_val(&user) as u32,
                &mut written,
            ))?;
            Self::of_identifier((*user.as_ptr().cast::<TOKEN_USER>()).User.Sid)
        }
    }

    /// # Safety
    ///
    /// `identifier` must point to one.
    pub unsafe fn of_identifier(identifier: PSID) -> io::Result<Self> {
        let mut text = null_mut();
        unsafe {
            check(ConvertSidToStringSidW(identifier, &mut text))?;
            let length = (0..).take_while(|&index| *text.add(index) != 0).count();
            let account = String::from_utf16_lossy(slice::from_raw_parts(text, length));
            LocalFree(text.cast());
            Ok(Self(account))
        }
    }

    /// The system and its administrators can do anything anyway. The other two stand for a file's own owner.
    pub fn is_beyond_guarding(&self) -> bool {
        ["S-1-5-18", "S-1-5-32-544", "S-1-3-0", "S-1-3-4"].contains(&self.0.as_str())
    }
}
