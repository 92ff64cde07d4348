//! Prepares what `tfwasm` carries: the files that `tfwasm new` writes, and the host.

use std::{
    env,
    error::Error,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    process::Command,
};
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("embedded.rs"), embedded_files()?)?;
    fs::write(out.join("carried-host"), carried_host(&out)?)?;
    Ok(())
}

/// Rust code that lists the files of `templates`, and in `vendor` the crates that a guest needs.
///
/// `vendor` is made of links, which `cargo package` follows. It would leave out a folder that holds
/// a `Cargo.toml`, so those end in `.in` here.
fn embedded_files() -> Result<String> {
    let root = env::current_dir()?;
    let mut list = String::new();
    for folder in ["templates", "vendor"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                let name = path.to_string_lossy();
                let name = name.trim_end_matches(".in");
                writeln!(list, "({name:?}, include_str!({:?})),", root.join(&path))?;
            }
        }
    }
    Ok(format!("&[{list}]"))
}

/// The file that `TFWASM_HOST` names, or else one that is built here.
///
/// A development build carries none, and uses the `tfwasm-host` that lies beside it.
fn carried_host(out: &Path) -> Result<Vec<u8>> {
    println!("cargo::rerun-if-env-changed=TFWASM_HOST");
    let host = match env::var_os("TFWASM_HOST") {
        Some(given) => PathBuf::from(given),
        None if env::var("PROFILE")? == "release" => build_host(&out.join("target"))?,
        None => return Ok(Vec::new()),
    };
    Ok(fs::read(&host).map_err(|error| format!("cannot read {}: {error}", host.display()))?)
}

/// One cargo command gives all its crates the same wasmtime, and ours has a compiler. So the host
/// needs a command of its own.
fn build_host(target_dir: &Path) -> Result<PathBuf> {
    let triple = env::var("TARGET")?;
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--bin", "tfwasm-host", "--target", &triple])
        // A packaged crate has lost the workspace's profiles.
        .args([
            "--profile",
            "host",
            "--config",
            "profile.host.inherits='release'",
        ])
        .args(["--manifest-path", &env::var("DEP_TFWASM_HOST_MANIFEST")?])
        .arg("--target-dir")
        .arg(target_dir)
        // A build folder that the user has configured is locked by the cargo that runs this script.
        .env("CARGO_BUILD_BUILD_DIR", target_dir)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("cargo could not build tfwasm-host".into());
    }
    let host = target_dir.join(triple).join("host/tfwasm-host");
    rerun_if_sources_change(&host, target_dir)?;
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
