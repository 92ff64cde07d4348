use anyhow::{Context, Result, bail};
use std::env::consts::{ARCH, OS};

/// A system that a package can be made for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Platform {
    /// As clients spell it.
    pub name: &'static str,
    /// As the compiler spells it.
    pub triple: &'static str,
}

const DARWIN_AMD64: Platform = Platform {
    name: "darwin_amd64",
    triple: "x86_64-apple-darwin",
};
const DARWIN_ARM64: Platform = Platform {
    name: "darwin_arm64",
    triple: "aarch64-apple-darwin",
};
const LINUX_AMD64: Platform = Platform {
    name: "linux_amd64",
    triple: "x86_64-unknown-linux-gnu",
};
const LINUX_ARM64: Platform = Platform {
    name: "linux_arm64",
    triple: "aarch64-unknown-linux-gnu",
};

impl Platform {
    pub fn current() -> Result<Self> {
        Ok(match (OS, ARCH) {
            ("macos", "x86_64") => DARWIN_AMD64,
            ("macos", "aarch64") => DARWIN_ARM64,
            ("linux", "x86_64") => LINUX_AMD64,
            ("linux", "aarch64") => LINUX_ARM64,
            _ => bail!("cannot make packages for {OS} on {ARCH}"),
        })
    }

    pub fn of_executable(bytes: &[u8]) -> Result<Self> {
        Self::of_header(bytes).with_context(|| {
            let known = [DARWIN_AMD64, DARWIN_ARM64, LINUX_AMD64, LINUX_ARM64];
            let names = known.map(|platform| platform.name).join(", ");
            format!("it is not an executable for any of {names}")
        })
    }

    fn of_header(bytes: &[u8]) -> Option<Self> {
        const ELF: &[u8] = b"\x7fELF";
        const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";
        match bytes.get(..4)? {
            // `e_machine`
            ELF => match bytes.get(18..20)? {
                [62, 0] => Some(LINUX_AMD64),
                [183, 0] => Some(LINUX_ARM64),
                _ => None,
            },
            // `cputype`
            MACH_O => match bytes.get(4..8)? {
                [7, 0, 0, 1] => Some(DARWIN_AMD64),
                [12, 0, 0, 1] => Some(DARWIN_ARM64),
                _ => None,
            },
            _ => None,
        }
    }
}
