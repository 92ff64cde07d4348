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
    if let Some(program) = env::var_os(variable) {
        return program.into();
    }
    let Some(program) = names.iter().find_map(|name| on_path(name)) else {
        let names = names.join(" or ");
        panic!("put {names} on PATH, or set {variable} to its path")
    };
    program
}

fn on_path(name: &str) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(&file))
        .find(|program| program.is_file())
}

/// The folder such as `target/debug` that the running test lies in, at whatever depth.
pub fn profile_folder() -> PathBuf {
    let test = env::current_exe().expect("the test's own path");
    let found = test
        .ancestors()
        .find(|folder| folder.join(".cargo-lock").exists())
        .or(test.parent());
    found.expect("a test lies in a folder").into()
}
