use anyhow::{Context, Result};
use object::{
    Architecture::{self, Aarch64, X86_64},
    BinaryFormat::{self, Elf, MachO, Pe},
    Object,
    elf::PT_INTERP,
    read::elf::ProgramHeader,
};
use std::env::consts::{ARCH, OS};

/// A system that a package can be made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Platform {
    /// As clients spell it.
    pub name: &'static str,
    /// As the compiler spells it. Precompiled code is the same whichever C library the host has.
    pub triple: &'static str,
    format: BinaryFormat,
    architecture: Architecture,
}

pub const PLATFORMS: [Platform; 5] = [
    platform("darwin_amd64", "x86_64-apple-darwin", MachO, X86_64),
    platform("darwin_arm64", "aarch64-apple-darwin", MachO, Aarch64),
    platform("linux_amd64", "x86_64-unknown-linux-gnu", Elf, X86_64),
    platform("linux_arm64", "aarch64-unknown-linux-gnu", Elf, Aarch64),
    platform("windows_amd64", "x86_64-pc-windows-gnu", Pe, X86_64),
];

const fn platform(
    name: &'static str,
    triple: &'static str,
    format: BinaryFormat,
    architecture: Architecture,
) -> Platform {
    Platform {
        name,
        triple,
        format,
        architecture,
    }
}

impl Platform {
    pub fn current() -> Result<Self> {
        let name = tfwasm_native::platform();
        let found = PLATFORMS.into_iter().find(|it| it.name == name);
        found.with_context(|| format!("cannot make packages for {OS} on {ARCH}"))
    }

    pub fn of_executable(bytes: &[u8]) -> Result<Self> {
        let found = object::File::parse(bytes).ok().and_then(|file| {
            let fits =
                |it: &Self| it.format == file.format() && it.architecture == file.architecture();
            PLATFORMS.into_iter().find(fits)
        });
        found.with_context(|| format!("it is not an executable for any of {}", Self::all_names()))
    }

    pub fn all_names() -> String {
        PLATFORMS.map(|platform| platform.name).join(", ")
    }

    pub fn executable_suffix(self) -> &'static str {
        if self.format == Pe { ".exe" } else { "" }
    }
}

/// Whether this is a Linux executable that starts only where its own C library is installed.
pub fn needs_a_loader(executable: &[u8]) -> bool {
    let Ok(object::File::Elf64(file)) = object::File::parse(executable) else {
        return false;
    };
    let mut segments = file.elf_program_headers().iter();
    segments.any(|segment| segment.p_type(file.endian()) == PT_INTERP)
}
