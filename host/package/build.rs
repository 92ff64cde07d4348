//! Tells the build script of `tfwasm` where this crate lies, in a checkout or in cargo's cache.

fn main() -> Result<(), std::env::VarError> {
    let manifest = std::env::var("CARGO_MANIFEST_PATH")?;
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=manifest={manifest}");
    Ok(())
}
