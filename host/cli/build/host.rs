//! The host that goes into each package.

use crate::Result;
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

/// The file that `TFWASM_HOST` names, or else one that is built here.
///
/// A development build carries none, and uses the `tfwasm-host` that lies beside it.
pub fn carried(out: &Path) -> Result<Vec<u8>> {
    println!("cargo::rerun-if-env-changed=TFWASM_HOST");
    let host = match env::var_os("TFWASM_HOST") {
        Some(given) => {
            println!("cargo::rerun-if-changed={}", given.display());
            PathBuf::from(given)
        }
        None if env::var("PROFILE")? == "release" => build(&out.join("target"))?,
        None => return Ok(Vec::new()),
    };
    Ok(fs::read(&host).map_err(|error| format!("cannot read {}: {error}", host.display()))?)
}

/// One cargo command gives all its crates the same wasmtime, and ours has a compiler. So the host
/// needs a command of its own.
fn build(target_dir: &Path) -> Result<PathBuf> {
    let triple = env::var("TARGET")?;
    let manifest = PathBuf::from(env::var("DEP_TFWASM_HOST_MANIFEST")?);
    let profile = manifest.with_file_name("profile.toml");
    println!("cargo::rerun-if-changed={}", profile.display());
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--bin", "tfwasm-host", "--target", &triple])
        .args(["--profile", "host", "--config"])
        .arg(profile)
        .arg("--manifest-path")
        .arg(manifest)
        .arg("--target-dir")
        .arg(target_dir)
        // A build folder that the user has configured is locked by the cargo that runs this script.
        .env("CARGO_BUILD_BUILD_DIR", target_dir)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        // The host runs on other machines, so the flags for this one must not replace its own.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .status()?;
    if !status.success() {
        return Err(
            "cargo could not build tfwasm-host. On Linux it needs a static C library, \
                    which Fedora and its relatives package as glibc-static"
                .into(),
        );
    }
    let mut host = target_dir.join(&triple).join("host/tfwasm-host");
    rerun_if_sources_change(&host, target_dir)?;
    if triple.contains("-windows-") {
        host.set_extension("exe");
    }
    Ok(host)
}

/// Cargo lists an executable's sources beside it, as a Makefile rule.
fn rerun_if_sources_change(executable: &Path, target_dir: &Path) -> Result<()> {
    let rule = fs::read_to_string(executable.with_extension("d"))?.replace("\\ ", "\0");
    for source in rule.split_ascii_whitespace().skip(1) {
        let source = source.replace('\0', " ");
        // What this run generated would look like an edit to the next.
        if !Path::new(&source).starts_with(target_dir) {
            println!("cargo::rerun-if-changed={source}");
        }
    }
    for workspace_file in ["../../Cargo.toml", "../../Cargo.lock"] {
        if Path::new(workspace_file).exists() {
            println!("cargo::rerun-if-changed={workspace_file}");
        }
    }
    Ok(())
}
