//! Embeds the files that `tfwasm new` writes: `templates`, and in `vendor` the crates that a guest depends on.
//!
//! `vendor` is made of links, which `cargo package` follows. It would leave out a folder that holds a `Cargo.toml`,
//! so those end in `.in` here.

use std::{env, error::Error, fmt::Write, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let root = env::current_dir()?;
    let mut list = String::new();
    for folder in ["templates", "vendor"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder)
            .follow_links(true)
            .sort_by_file_name()
        {
            let path = entry?.into_path();
            if path.is_file() {
                let name = path.to_string_lossy();
                writeln!(
                    list,
                    "({:?}, include_str!({:?})),",
                    name.trim_end_matches(".in"),
                    root.join(&path)
                )?;
            }
        }
    }
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("embedded.rs"),
        format!("&[{list}]"),
    )?)
}
