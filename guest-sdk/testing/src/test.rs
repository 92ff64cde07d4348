//! One test: its providers, settings and files, and the commands that it runs.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::invocation::Invocation;
use crate::provider::DEBUG_VARIABLE;
use crate::steps::LAST_APPLIED;
use crate::workdir::{CLI_CONFIG, CONFIG, LOCK, STATE, Workdir};
use crate::{Outcome, Provider, Running, values};

/// One test's working directory. What is still in its state when it is dropped is destroyed.
pub struct Test {
    workdir: Workdir,
    variables: BTreeMap<String, Value>,
    pub(crate) volatile: Vec<String>,
    is_debugging: bool,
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
            workdir: Workdir::new(),
            variables: BTreeMap::new(),
            volatile: Vec::new(),
            is_debugging: false,
            destroys: true,
        };
        test.write(CLI_CONFIG, "provider_installation {}\n");
        test
    }

    /// Adds a provider. One with the name of an earlier one takes its place, and takes over its resources.
    #[track_caller]
    pub fn provider(mut self, provider: impl Into<Provider>) -> Self {
        let mut provider = provider.into();
        if self.is_debugging {
            provider = provider.for_debugging();
        }
        if let Some(previous) = self.workdir.providers.get(provider.name()) {
            self.hand_over_resources(previous, &provider);
        }
        let name = provider.name().to_owned();
        self.workdir.providers.insert(name, provider);
        self.declare_providers();
        self
    }

    fn hand_over_resources(&self, from: &Provider, to: &Provider) {
        let reference = |provider: &Provider| format!(r#"provider[\"{}\"]"#, provider.address);
        if let Some(state) = self.read(STATE) {
            self.write(STATE, state.replace(&reference(from), &reference(to)));
        }
    }

    /// Tells the client what the providers are and where, so that the next command starts with `init`.
    fn declare_providers(&self) {
        let mut required = json!({});
        let mut mirrors = String::new();
        for (name, provider) in &self.workdir.providers {
            required[name] = json!({ "source": provider.address, "version": provider.version });
            let path = json!(provider.mirror);
            let include = json!([provider.address]);
            mirrors += &format!("filesystem_mirror {{\npath = {path}\ninclude = {include}\n}}\n");
        }
        let settings = json!({ "terraform": { "required_providers": required } });
        self.write("providers.tf.json", settings.to_string());
        let installation = format!("provider_installation {{\n{mirrors}}}\n");
        self.write(CLI_CONFIG, installation);
        let _ = fs::remove_file(self.path(LOCK));
    }

    /// Builds and runs the providers with `TFWASM_DEBUG=1`: a panic has a stack trace, and log lines come at once.
    #[track_caller]
    pub fn debug(mut self) -> Self {
        self.is_debugging = true;
        for provider in self.workdir.providers.clone().into_values() {
            self = self.provider(provider);
        }
        self.env(DEBUG_VARIABLE, "1")
    }

    /// Chooses the client: a path, or a name on `PATH` such as `"tofu"`.
    pub fn client(mut self, client: impl Into<PathBuf>) -> Self {
        self.workdir.client = Some(client.into());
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
        let value = value.as_ref().into();
        self.workdir.environment.insert(name.into(), value);
        self
    }

    /// Lets the refresh after an apply lose what is at a path such as `acme_vm.a.is_booting`, because the API itself
    /// resets or rotates it. Inside the resource the path has no indexes.
    pub fn volatile(mut self, path: &str) -> Self {
        self.volatile.push(path.into());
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
        self.workdir.path(file)
    }

    /// Writes a file in the working directory.
    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        self.workdir.write(file, contents.as_ref());
        self
    }

    /// Reads a file in the working directory, if it is there.
    pub fn read(&self, file: &str) -> Option<String> {
        self.workdir.read(file)
    }

    /// The state file, or null when there is none.
    pub fn state(&self) -> Value {
        serde_json::from_str(&self.workdir.state()).unwrap_or_default()
    }

    /// Changes the state file, as if another release had written it.
    pub fn edit_state(&self, edit: impl FnOnce(&mut Value)) -> &Self {
        let mut state = self.state();
        edit(&mut state);
        self.write(STATE, state.to_string())
    }

    /// Runs any client command and checks nothing. With `-json`, the outcome has its actions.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        let command = self.command(arguments);
        Running::start(Invocation::new(&self.workdir, arguments), command).wait()
    }

    /// Starts any client command in its own process group, to interrupt it or to act while it runs.
    #[track_caller]
    pub fn spawn(&self, arguments: &[&str]) -> Running<'_> {
        let mut command = self.command(arguments);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Running::start(Invocation::new(&self.workdir, arguments), command)
    }

    /// A client command with this test's directory and environment, after `init` if that is still due.
    #[track_caller]
    pub fn command(&self, arguments: &[&str]) -> Command {
        let needs_init = !self.workdir.providers.is_empty() && !self.path(LOCK).exists();
        if needs_init && arguments.first() != Some(&"init") {
            self.run(&["init", "-no-color"]).succeeds();
        }
        self.workdir.command(arguments)
    }
}

impl Drop for Test {
    fn drop(&mut self) {
        if !self.destroys || values::elements(&self.state()["resources"]).count() == 0 {
            return;
        }
        // The last configuration may be one that was meant to fail.
        if let Some(applied) = self.read(LAST_APPLIED) {
            self.config(applied);
        }
        let outcome = self.try_destroy();
        if !outcome.status.success() {
            self.workdir.keep();
            eprintln!(
                "The final destroy failed. Its state is kept in {}.\n{outcome}",
                self.workdir.root().display()
            );
            assert!(std::thread::panicking(), "the final destroy failed");
        }
    }
}
