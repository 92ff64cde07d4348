//! The providers that tests use.

use std::path::PathBuf;
use std::process::Command;

use tfwasm_testing::Provider;

use crate::programs::{root, tfwasm, tool};

/// The provider in `example-guests/NAME`.
#[track_caller]
pub fn example(name: &str) -> Provider {
    Provider::install_with(tfwasm(), root().join("example-guests").join(name))
}

/// The provider in `tests/guests/NAME`.
#[track_caller]
pub fn guest(name: &str) -> Provider {
    Language::Rust.guest(name)
}

/// A language with an SDK.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    Python,
    TypeScript,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::Rust, Self::Python, Self::TypeScript];
    pub const SCRIPTS: [Self; 2] = [Self::Python, Self::TypeScript];

    /// What `tfwasm new --lang` calls it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Its twin of an [`example`].
    #[track_caller]
    pub fn example(self, name: &str) -> Provider {
        match self {
            Self::Rust => example(name),
            script => example(&format!("{}/{name}", script.name())),
        }
    }

    /// The folder of its providers for tests.
    pub fn guests(self) -> PathBuf {
        match self {
            Self::Rust => root().join("tests/guests"),
            script => root().join("tests/script-guests").join(script.name()),
        }
    }

    #[track_caller]
    pub fn guest(self, name: &str) -> Provider {
        Provider::install_with(tfwasm(), self.guests().join(name))
    }
}

/// A provider from the text of a manifest, in which `$ROOT` stands for the root of the repository.
#[track_caller]
pub fn manifest(text: &str) -> Provider {
    Provider::from_manifest(tfwasm(), &text.replace("$ROOT", &root().to_string_lossy()))
}

/// HashiCorp's own random provider.
pub fn real_random() -> Provider {
    published("random", "3.9.0")
}

/// A native provider that `tests/tools` has installed.
pub fn published(name: &str, version: &str) -> Provider {
    let mirror = tool(&format!("terraform-provider-{name}-{version}/plugins"));
    Provider::from_mirror(
        mirror,
        &format!("registry.terraform.io/hashicorp/{name}"),
        version,
    )
}

/// The Go provider in a folder of `tests`, built as a release would be, at `example.com/demo/NAME`.
pub fn go_provider(folder: &str, name: &str) -> Provider {
    let address = format!("example.com/demo/{name}");
    let mirror = root().join("target/go-providers").join(folder);
    let go = |arguments: &[&str]| {
        let output = Command::new("go")
            .args(arguments)
            .current_dir(root().join("tests").join(folder))
            .output();
        let output = output.expect("go is missing: install Go 1.27 or later");
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8_lossy(&output.stdout).into_owned()
    };
    let platform = go(&["env", "GOOS", "GOARCH"]).trim().replace('\n', "_");
    let executable = mirror
        .join(&address)
        .join("0.1.0")
        .join(platform)
        .join(format!("terraform-provider-{name}"));
    go(&[
        "build",
        "-buildvcs=false",
        "-trimpath",
        "-ldflags=-s -w",
        "-o",
        &executable.to_string_lossy(),
    ]);
    Provider::from_mirror(mirror, &address, "0.1.0")
}
