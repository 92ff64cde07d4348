use anyhow::{Context, Result};
use std::env::consts::{ARCH, OS};

/// A system that a package can be made for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Platform {
    /// As clients spell it.
    pub name: &'static str,
    /// As the compiler spells it.
    pub triple: &'static str,
    /// As Rust's constants spell it.
    system: (&'static str, &'static str),
}

const PLATFORMS: [Platform; 4] = [
    Platform {
        name: "darwin_amd64",
        triple: "x86_64-apple-darwin",
        system: ("macos", "x86_64"),
    },
    Platform {
        name: "darwin_arm64",
        triple: "aarch64-apple-darwin",
        system: ("macos", "aarch64"),
    },
    Platform {
        name: "linux_amd64",
        triple: "x86_64-unknown-linux-gnu",
        system: ("linux", "x86_64"),
    },
    Platform {
        name: "linux_arm64",
        triple: "aarch64-unknown-linux-gnu",
        system: ("linux", "aarch64"),
    },
];

impl Platform {
    pub fn current() -> Result<Self> {
        let found = PLATFORMS
            .into_iter()
            .find(|platform| platform.system == (OS, ARCH));
        found.with_context(|| format!("cannot make packages for {OS} on {ARCH}"))
    }

    /// Reads the platform from an executable's ELF or Mach-O header.
    pub fn of_executable(bytes: &[u8]) -> Result<Self> {
        let system = match (bytes.get(..4), bytes.get(4..8), bytes.get(18..20)) {
            (Some(b"\x7fELF"), _, Some([62, 0])) => ("linux", "x86_64"),
            (Some(b"\x7fELF"), _, Some([183, 0])) => ("linux", "aarch64"),
            (Some(b"\xcf\xfa\xed\xfe"), Some([7, 0, 0, 1]), _) => ("macos", "x86_64"),
            (Some(b"\xcf\xfa\xed\xfe"), Some([12, 0, 0, 1]), _) => ("macos", "aarch64"),
            _ => ("", ""),
        };
        let found = PLATFORMS
            .into_iter()
            .find(|platform| platform.system == system);
        found.with_context(|| {
            format!(
                "it is not an executable for any of {}",
                PLATFORMS.map(|p| p.name).join(", ")
            )
        })
    }
}
