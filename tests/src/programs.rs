//! The programs under test, and those that `tests/tools` installs.

use std::env;
use std::path::{Path, PathBuf};

use tfwasm_testing::{Provider, Test};

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The `tfwasm` that was built with these tests, unless the variable `TFWASM` names another.
pub fn tfwasm() -> PathBuf {
    let built = || tfwasm_testing::profile_folder().join("tfwasm");
    let path = env::var_os("TFWASM").map_or_else(built, PathBuf::from);
    assert!(
        path.exists(),
        "{} is missing: run `cargo build --workspace`, or `tests/run`",
        path.display()
    );
    path
}

pub fn etcd() -> PathBuf {
    tool("etcd-3.6.14/bin/etcd")
}

pub fn gitea() -> PathBuf {
    tool("gitea-1.25.5/bin/gitea")
}

pub fn openssl() -> PathBuf {
    tool("openssl-3.5.9/bin/openssl")
}

/// One of PostgreSQL's programs. It will not run as root, so root's copy lies where another user can reach it.
pub fn postgresql(program: &str) -> PathBuf {
    let path = format!("postgresql-18.6/bin/{program}");
    if rustix::process::geteuid().is_root() {
        tool(&format!("/var/cache/tfwasm-tools/{path}"))
    } else {
        tool(&path)
    }
}

/// A path below the folder that `tests/tools` installs into.
pub fn tool(path: &str) -> PathBuf {
    let cache = || {
        env::var_os("XDG_CACHE_HOME")
            .map_or_else(|| env::home_dir().unwrap().join(".cache"), PathBuf::from)
    };
    let path = env::var_os("TFWASM_TOOLS")
        .map_or_else(|| cache().join("tfwasm-tools"), PathBuf::from)
        .join(path);
    assert!(
        path.exists(),
        "{} is missing: run `tests/tools`",
        path.display()
    );
    path
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    Terraform,
    OpenTofu,
    Terraform1_5,
    Terraform1_3,
}

impl Client {
    /// The current release of each client.
    pub const BOTH: [Self; 2] = [Self::Terraform, Self::OpenTofu];
    pub const OLD: [Self; 2] = [Self::Terraform1_5, Self::Terraform1_3];

    pub fn path(self) -> PathBuf {
        tool(match self {
            Self::Terraform => "terraform-1.15.5/bin/terraform",
            Self::OpenTofu => "opentofu-1.11.5/bin/tofu",
            Self::Terraform1_5 => "terraform-1.5.7/bin/terraform",
            Self::Terraform1_3 => "terraform-1.3.9/bin/terraform",
        })
    }

    /// A test of a provider under this client.
    pub fn test(self, provider: Provider) -> Test {
        self.test_without_provider().provider(provider)
    }

    /// Every API here ends with its test, so nothing is destroyed unless the test asks.
    pub fn test_without_provider(self) -> Test {
        Test::without_provider()
            .client(self.path())
            .without_cleanup()
    }
}
