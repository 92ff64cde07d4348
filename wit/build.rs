//! Lets other crates find the `.wit` files, whether this one lies in a checkout or in cargo's cache.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("plugin");
    let definition = format!(
        "/// Calls a macro with the folder of the `.wit` files, since binding generators take a path only as a literal.
        #[macro_export]
        macro_rules! with_wit_folder {{ ($then:ident) => {{ $then! {{ {folder:?} }} }} }}"
    );
    let file = Path::new(&env::var("OUT_DIR")?).join("wit_folder.rs");
    Ok(fs::write(file, definition)?)
}
