//! A schema may depend on the environment: a flag adds types, and a variable makes a required setting optional.

use crate::client::Client;
use sha2::{Digest, Sha256};

/// The shell's and the client's own, which change from one command to the next.
const IGNORED: [&str; 9] = [
    "_",
    "COLUMNS",
    "LINES",
    "OLDPWD",
    "PWD",
    "SHLVL",
    "TF_DATA_DIR",
    "TF_REATTACH_PROVIDERS",
    "TF_WORKSPACE",
];
const IGNORED_STARTS: [&str; 4] = ["TF_CLI_", "TF_LOG", "TF_VAR_", "TFWASM_"];

/// Credentials, and the names of a terminal or a job. They change often, and can matter only by being set.
const OPAQUE_STARTS: [&str; 8] = [
    "CI_",
    "GITHUB_",
    "RUNNER_",
    "SSH_",
    "TERM",
    "TMUX",
    "WINDOW",
    "XDG_SESSION",
];
const OPAQUE_ENDS: [&str; 7] = [
    "_EXPIRATION",
    "_KEY",
    "_KEY_ID",
    "_PASSWORD",
    "_SECRET",
    "_SESSION_ID",
    "_TOKEN",
];

/// The same for two environments in which a provider has the same schema.
pub fn environment_key(client: &Client) -> String {
    let mut hash = Sha256::new();
    for (name, value) in &client.environment {
        let name = name.to_string_lossy();
        let starts_with = |start: &&str| name.starts_with(start);
        if IGNORED.contains(&&*name) || IGNORED_STARTS.iter().any(starts_with) {
            continue;
        }
        let is_opaque = OPAQUE_STARTS.iter().any(starts_with)
            || OPAQUE_ENDS.iter().any(|end| name.ends_with(end));
        if is_opaque {
            hash.update(format!("{name:?} is empty: {}\n", value.is_empty()));
        } else {
            hash.update(format!("{name:?} is {value:?}\n"));
        }
    }
    hex::encode(hash.finalize())
}
