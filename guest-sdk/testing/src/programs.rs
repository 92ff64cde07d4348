//! Finds the programs that a test runs.

use std::env;
use std::path::PathBuf;

pub fn tfwasm() -> PathBuf {
    find("TFWASM", &["tfwasm"])
}

pub fn client() -> PathBuf {
    find("TFWASM_CLIENT", &["terraform", "tofu"])
}

fn find(variable: &str, names: &[&str]) -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = |name: &&str| {
        let file = format!("{name}{}", env::consts::EXE_SUFFIX);
        env::split_paths(&path)
            .map(|folder| folder.join(&file))
            .find(|program| program.is_file())
    };
    env::var_os(variable)
        .map(PathBuf::from)
        .or_else(|| names.iter().find_map(on_path))
        .unwrap_or_else(|| {
            panic!(
                "put {} on PATH, or set {variable} to its path",
                names.join(" or ")
            )
        })
}
