//! A working directory, and how the client runs in it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use crate::{Provider, programs};

pub const CONFIG: &str = "main.tf";
pub const STATE: &str = "terraform.tfstate";
pub const CLI_CONFIG: &str = "client.tfrc";
pub const LOCK: &str = ".terraform.lock.hcl";

/// Outcomes hold a clone, since some of their checks start the client again, perhaps after the test has ended.
#[derive(Clone)]
pub struct Workdir {
    folder: Arc<Mutex<TempDir>>,
    pub client: Option<PathBuf>,
    pub providers: BTreeMap<String, Provider>,
    pub environment: BTreeMap<OsString, OsString>,
}

impl Workdir {
    pub fn new() -> Self {
        let folder = TempDir::with_prefix("tfwasm-test-").expect("a working directory");
        Self {
            folder: Arc::new(Mutex::new(folder)),
            client: None,
            providers: BTreeMap::new(),
            environment: BTreeMap::new(),
        }
    }

    pub fn root(&self) -> PathBuf {
        self.folder.lock().unwrap().path().to_owned()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root().join(file)
    }

    /// Leaves the folder on disk when the test ends.
    pub fn keep(&self) {
        self.folder.lock().unwrap().disable_cleanup(true);
    }

    pub fn read(&self, file: &str) -> Option<String> {
        fs::read_to_string(self.path(file)).ok()
    }

    pub fn write(&self, file: &str, contents: &[u8]) {
        let path = self.path(file);
        let folder = path.parent().unwrap_or(Path::new("."));
        if let Err(error) = fs::create_dir_all(folder).and_then(|()| fs::write(&path, contents)) {
            panic!("writing {}: {error}", path.display());
        }
    }

    /// The text of the state file. It is empty when there is none.
    pub fn state(&self) -> String {
        self.read(STATE).unwrap_or_default()
    }

    /// Whether a backend or a workspace has moved the state out of the state file.
    pub fn keeps_state_elsewhere(&self) -> bool {
        let has_backend = self.path(".terraform/terraform.tfstate").exists();
        let workspace = self.read(".terraform/environment");
        let has_workspace = workspace.is_some_and(|name| name.trim() != "default");
        has_workspace || (has_backend && self.state().is_empty())
    }

    pub fn client(&self) -> PathBuf {
        self.client.clone().unwrap_or_else(programs::client)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.client());
        command
            .args(arguments)
            .current_dir(self.root())
            .stdin(Stdio::null());
        for (name, _) in std::env::vars_os() {
            if could_redirect_client(&name.to_string_lossy()) {
                command.env_remove(name);
            }
        }
        command
            .env("CHECKPOINT_DISABLE", "1")
            .env("TF_IN_AUTOMATION", "1")
            .env("TF_INPUT", "0")
            .env("TF_CLI_CONFIG_FILE", self.path(CLI_CONFIG))
            .envs(&self.environment);
        command
    }
}

/// The user's own settings must not send a test to their real data directory, workspace or providers.
fn could_redirect_client(variable: &str) -> bool {
    let is_harmless = variable.starts_with("TF_LOG") || variable.starts_with("TF_VAR_");
    variable.starts_with("TF_") && !is_harmless
}

/// Runs a command for what it prints. The error is what it complained of.
pub fn stdout_of(mut command: Command) -> Result<String, String> {
    let output = command
        .output()
        .map_err(|error| format!("cannot run {}: {error}", command.get_program().display()))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
