//! Builds a crate into a component.

use crate::console;
use anyhow::{Context, Result, bail};
use serde::Deserialize;
use std::{
    collections::BTreeSet,
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

const TARGET: &str = "wasm32-wasip2";

const PROFILES: [&str; 8] = [
    // Without whole-program optimisation, since each edit waits for the code to be compiled twice.
    "tfwasm.inherits=\"release\"",
    "tfwasm.opt-level=3",
    "tfwasm.lto=false",
    "tfwasm.codegen-units=16",
    "tfwasm.strip=true",
    // The same code, with the names and line tables that a stack trace needs.
    "tfwasm-debug.inherits=\"tfwasm\"",
    "tfwasm-debug.debug=\"limited\"",
    "tfwasm-debug.strip=false",
];

#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

/// Gives the component's path. Cargo shows its own progress and errors.
pub fn build(folder: &Path) -> Result<PathBuf> {
    let folder = tfwasm_system::paths::real(folder)?;
    let profile = if tfwasm_engine::debugging() {
        "tfwasm-debug"
    } else {
        "tfwasm"
    };
    let output = Command::new("cargo")
        .args(["build", "--target", TARGET, "--profile", profile])
        .args(PROFILES.map(|setting| format!("--config=profile.{setting}")))
        .args(["--lib", "--message-format=json-render-diagnostics"])
        .args(console::is_quiet().then_some("--quiet"))
        .envs(rustflags(&folder).map(|flags| ("CARGO_ENCODED_RUSTFLAGS", flags)))
        .current_dir(&folder)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo, which comes with Rust")?;
    if !output.status.success() {
        match known_obstacle(&dependencies(&folder)) {
            Some(obstacle) => bail!("cargo could not build this crate: {obstacle}"),
            None => bail!("cargo could not build this crate"),
        }
    }

    let manifest = folder.join("Cargo.toml");
    (output.stdout.split(|&byte| byte == b'\n'))
        .filter_map(|line| serde_json::from_slice::<Artifact>(line).ok())
        .filter(|artifact| artifact.manifest_path == manifest)
        .flat_map(|artifact| artifact.filenames)
        .find(|file| file.extension().is_some_and(|extension| extension == "wasm"))
        .context("this crate builds no component: its Cargo.toml needs `crate-type = [\"cdylib\"]` under `[lib]`")
}

/// The author's own flags, SIMD, and the flag without which tokio has no sockets on WebAssembly. Cargo takes flags from only
/// one of the four places that can set them, so ours cannot just be added to one. None if cargo's configuration is
/// broken, which cargo then explains.
fn rustflags(folder: &Path) -> Option<String> {
    let config = cargo_config2::Config::load_with_cwd(folder).ok()?;
    let mut flags = config.rustflags(TARGET).ok()?.unwrap_or_default();
    flags.push("--cfg=tokio_unstable");
    flags.push("-Ctarget-feature=+simd128");
    flags.encode().ok()
}

/// The names of the crates that a build needs, or none if cargo cannot tell.
fn dependencies(folder: &Path) -> BTreeSet<String> {
    let tree = Command::new("cargo")
        .args(["tree", "--offline", "--target", TARGET])
        .args(["--edges=normal,no-proc-macro", "--prefix=none"])
        .current_dir(folder)
        .output();
    let listing = tree.map(|tree| tree.stdout).unwrap_or_default();
    String::from_utf8_lossy(&listing)
        .lines()
        .filter_map(|line| line.split(' ').next())
        .map(String::from)
        .collect()
}

/// What to do about a dependency that is known not to build, since its own errors do not say.
fn known_obstacle(dependencies: &BTreeSet<String>) -> Option<&'static str> {
    if dependencies.contains("reqwest") {
        Some(
            "reqwest does not build for WASI; use `tfwasm_sdk::http`, which also sends the `http` crate's requests",
        )
    } else if dependencies.contains("aws-lc-sys") {
        Some(
            "aws-lc does not build for WASI with an ordinary clang; choose the `ring` feature of the crate that uses it",
        )
    } else if dependencies.contains("openssl-sys") {
        Some(
            "OpenSSL cannot be linked into a guest; choose the rustls feature of the crate that uses it",
        )
    } else if dependencies.contains("ring") && !has_c_compiler() {
        Some("ring is partly C, and only clang compiles that for WebAssembly; install clang")
    } else {
        None
    }
}

/// The `cc` crate uses the compiler that one of these variables names, or else clang.
fn has_c_compiler() -> bool {
    let variables = ["CC_wasm32-wasip2", "CC_wasm32_wasip2", "TARGET_CC"];
    let is_named = variables.iter().any(|name| env::var_os(name).is_some());
    is_named || Command::new("clang").arg("--version").output().is_ok()
}

/// The files that went into a component, which cargo lists beside it as a Makefile rule.
pub fn inputs(component: &Path) -> Vec<PathBuf> {
    let rule = std::fs::read_to_string(component.with_extension("d"))
        .unwrap_or_default()
        .replace("\\ ", "\0");
    rule.split_ascii_whitespace()
        .skip(1)
        .map(|path| path.replace('\0', " ").into())
        .collect()
}
