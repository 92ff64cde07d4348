//! By owner and access list.

use super::{account::Account, check, wide};
use crate::Forbidden;
use std::{fs, io, path::Path, ptr::null_mut};
use tempfile::TempDir;
use windows_sys::Win32::{
    Foundation::{GENERIC_ALL, GENERIC_WRITE, LocalFree, NO_ERROR},
    Security::{
        ACCESS_ALLOWED_ACE, ACL,
        Authorization::{
            ConvertStringSecurityDescriptorToSecurityDescriptorW, GetNamedSecurityInfoW,
            SDDL_REVISION_1, SE_FILE_OBJECT,
        },
        DACL_SECURITY_INFORMATION, GetAce, OWNER_SECURITY_INFORMATION, PSECURITY_DESCRIPTOR, PSID,
        SECURITY_ATTRIBUTES,
    },
    Storage::FileSystem::{
        CreateDirectoryW, DELETE, FILE_ADD_FILE, FILE_ADD_SUBDIRECTORY, FILE_DELETE_CHILD,
        WRITE_DAC, WRITE_OWNER,
    },
};

const WRITING: u32 = FILE_ADD_FILE
    | FILE_ADD_SUBDIRECTORY
    | FILE_DELETE_CHILD
    | DELETE
    | WRITE_DAC
    | WRITE_OWNER
    | GENERIC_WRITE
    | GENERIC_ALL;

const ENTRY_THAT_DENIES: u8 = 1;

/// Windows allocates it, and we free it.
struct Descriptor(PSECURITY_DESCRIPTOR);

impl Drop for Descriptor {
    fn drop(&mut self) {
        unsafe { LocalFree(self.0) };
    }
}

/// With its missing parents. A folder that exists stays as it is.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    if let Some(parent) = folder.parent() {
        create_folder(parent)?;
    }
    match create_new(folder) {
        Err(_) if folder.is_dir() => Ok(()),
        outcome => outcome,
    }
}

fn create_new(folder: &Path) -> io::Result<()> {
    // Nothing is inherited from above, and the user has full access to all that is below.
    let rules = wide(format!("D:P(A;OICI;FA;;;{})", Account::current()?.0));
    let mut descriptor = Descriptor(null_mut());
    unsafe {
        check(ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rules.as_ptr(),
            SDDL_REVISION_1,
            &mut descriptor.0,
            null_mut(),
        ))?;
        let attributes = SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor.0,
            bInheritHandle: 0,
        };
        check(CreateDirectoryW(wide(folder).as_ptr(), &attributes))
    }
}

pub fn temporary_folder_in(place: &Path) -> io::Result<TempDir> {
    // tempfile cannot set an access list, so it only finds the name and cleans up.
    let folder = TempDir::with_prefix_in("tfwasm-", place)?;
    fs::remove_dir(folder.path())?;
    create_new(folder.path())?;
    Ok(folder)
}

pub fn is_private(folder: &Path, forbidden: Forbidden) -> io::Result<bool> {
    let forbidden_rights = match forbidden {
        Forbidden::Writing => WRITING,
        Forbidden::Anything => u32::MAX,
    };
    let user = Account::current()?;
    let is_trusted = |identifier: PSID| {
        let account = unsafe { Account::of_identifier(identifier) }?;
        io::Result::Ok(account == user || account.is_beyond_guarding())
    };

    let mut descriptor = Descriptor(null_mut());
    let mut owner = null_mut();
    let mut list: *mut ACL = null_mut();
    let outcome = unsafe {
        GetNamedSecurityInfoW(
            wide(folder).as_ptr(),
            SE_FILE_OBJECT,
            OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
            &mut owner,
            null_mut(),
            &mut list,
            null_mut(),
            &mut descriptor.0,
        )
    };
    if outcome != NO_ERROR {
        return Err(io::Error::from_raw_os_error(outcome.cast_signed()));
    }
    // No list at all lets everyone in.
    if list.is_null() || owner.is_null() || !is_trusted(owner)? {
        return Ok(false);
    }
    for index in 0..unsafe { (*list).AceCount } {
        let mut entry = null_mut();
        check(unsafe { GetAce(list, index.into(), &mut entry) })?;
        let entry = entry.cast::<ACCESS_ALLOWED_ACE>();
        let ACCESS_ALLOWED_ACE { Header, Mask, .. } = unsafe { *entry };
        let allows_too_much = Header.AceType != ENTRY_THAT_DENIES && Mask & forbidden_rights != 0;
        if allows_too_much && !is_trusted(unsafe { &raw mut (*entry).SidStart }.cast())? {
            return Ok(false);
        }
    }
    Ok(true)
}
