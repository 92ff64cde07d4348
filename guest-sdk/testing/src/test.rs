//! A working directory, and the client that runs in it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Outcome, Provider, Running, programs};

pub(crate) const CONFIG: &str = "main.tf";
pub(crate) const STATE: &str = "terraform.tfstate";
const CLI_CONFIG: &str = "client.tfrc";
const LOCK: &str = ".terraform.lock.hcl";

/// One test's working directory. What is still in its state when it is dropped is destroyed.
pub struct Test {
    folder: TempDir,
    client: Option<PathBuf>,
    providers: BTreeMap<String, Provider>,
    variables: BTreeMap<String, Value>,
    environment: BTreeMap<OsString, OsString>,
    destroys: bool,
}

impl Test {
    /// A test of a provider, or of the folder that holds its `tfwasm.toml`. Under cargo, `"."` is the crate.
    #[track_caller]
    pub fn new(provider: impl Into<Provider>) -> Self {
        Self::without_provider().provider(provider)
    }

    /// A test whose configurations have their own `required_providers`, as for `TF_REATTACH_PROVIDERS`.
    pub fn without_provider() -> Self {
        let test = Self {
            folder: TempDir::with_prefix("tfwasm-test-").expect("a working directory"),
            client: None,
            providers: BTreeMap::new(),
            variables: BTreeMap::new(),
            environment: BTreeMap::new(),
            destroys: true,
        };
        test.write(CLI_CONFIG, "provider_installation {}\n");
        test
    }

    /// Adds a provider. One with the name of an earlier one takes its place, and takes over its resources.
    #[track_caller]
    pub fn provider(mut self, provider: impl Into<Provider>) -> Self {
        let provider = provider.into();
        let previous = self
            .providers
            .insert(provider.name().into(), provider.clone());
        if let (Some(previous), Some(state)) = (previous, self.read(STATE)) {
            let reference = |provider: &Provider| format!(r#"provider[\"{}\"]"#, provider.address);
            self.write(
                STATE,
                state.replace(&reference(&previous), &reference(&provider)),
            );
        }
        let (mut required, mut mirrors) = (json!({}), String::new());
        for (
            name,
            Provider {
                address,
                version,
                mirror,
                ..
            },
        ) in &self.providers
        {
            required[name] = json!({ "source": address, "version": version });
            mirrors += &format!(
                "filesystem_mirror {{\npath = {}\ninclude = [{}]\n}}\n",
                json!(mirror),
                json!(address)
            );
        }
        self.write(
            "providers.tf.json",
            json!({ "terraform": { "required_providers": required } }).to_string(),
        );
        self.write(
            CLI_CONFIG,
            format!("provider_installation {{\n{mirrors}}}\n"),
        );
        let _ = fs::remove_file(self.path(LOCK));
        self
    }

    /// Chooses the client: a path, or a name on `PATH` such as `"tofu"`.
    pub fn client(mut self, client: impl Into<PathBuf>) -> Self {
        self.client = Some(client.into());
        self
    }

    /// Sets an input variable, which the configuration declares.
    pub fn var(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.variables.insert(name.into(), value.into());
        self.write("terraform.tfvars.json", json!(self.variables).to_string());
        self
    }

    /// Sets an environment variable for the client and its providers.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.environment.insert(name.into(), value.as_ref().into());
        self
    }

    /// Skips the final destroy, for an API that ends with the test anyway.
    pub fn without_cleanup(mut self) -> Self {
        self.destroys = false;
        self
    }

    /// Sets the configuration without running anything.
    pub fn config(&self, config: impl AsRef<str>) -> &Self {
        self.write(CONFIG, config.as_ref())
    }

    /// The path of a file in the working directory.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    /// Writes a file in the working directory.
    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(file);
        let written = fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))
            .and(fs::write(&path, contents));
        written.unwrap_or_else(|error| panic!("writing {}: {error}", path.display()));
        self
    }

    /// Reads a file in the working directory, if it is there.
    pub fn read(&self, file: &str) -> Option<String> {
        fs::read_to_string(self.path(file)).ok()
    }

    /// The state file, or null when there is none.
    pub fn state(&self) -> Value {
        self.read(STATE)
            .and_then(|state| serde_json::from_str(&state).ok())
            .unwrap_or_default()
    }

    /// Changes the state file, as if another release had written it.
    pub fn edit_state(&self, edit: impl FnOnce(&mut Value)) -> &Self {
        let mut state = self.state();
        edit(&mut state);
        self.write(STATE, state.to_string())
    }

    /// Runs any client command and checks nothing. With `-json`, the outcome has its actions and diagnostics.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Running::start(self, self.command(arguments)).wait()
    }

    /// Starts any client command in its own process group, to interrupt it or to act while it runs.
    #[track_caller]
    pub fn spawn(&self, arguments: &[&str]) -> Running<'_> {
        let mut command = self.command(arguments);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Running::start(self, command)
    }

    /// A client command with this test's directory and environment, after `init` if that is still due.
    #[track_caller]
    pub fn command(&self, arguments: &[&str]) -> Command {
        if arguments.first() != Some(&"init")
            && !self.providers.is_empty()
            && !self.path(LOCK).exists()
        {
            self.run(&["init", "-no-color"]).succeeds();
        }
        let mut command = Command::new(self.client.clone().unwrap_or_else(programs::client));
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .stdin(Stdio::null());
        // The user's own settings must not send a test to their real data directory, workspace or providers.
        for (name, _) in std::env::vars_os() {
            let name = name.to_string_lossy();
            if name.starts_with("TF_")
                && !name.starts_with("TF_LOG")
                && !name.starts_with("TF_VAR_")
            {
                command.env_remove(&*name);
            }
        }
        command.envs([
            ("CHECKPOINT_DISABLE", "1"),
            ("TF_IN_AUTOMATION", "1"),
            ("TF_INPUT", "0"),
        ]);
        command
            .env("TF_CLI_CONFIG_FILE", self.path(CLI_CONFIG))
            .envs(&self.environment);
        command
    }
}

impl Drop for Test {
    fn drop(&mut self) {
        if !self.destroys
            || self.state()["resources"]
                .as_array()
                .is_none_or(Vec::is_empty)
        {
            return;
        }
        // The last configuration may be one that was meant to fail.
        if let Some(applied) = self.read(crate::steps::LAST_APPLIED) {
            self.config(applied);
        }
        let outcome = self.try_destroy();
        if !outcome.status.success() {
            self.folder.disable_cleanup(true);
            eprintln!(
                "The final destroy failed. Its state is kept in {}.\n{outcome}",
                self.folder.path().display()
            );
            assert!(std::thread::panicking(), "the final destroy failed");
        }
    }
}
