//! The `terraform` or `tofu` that has connected.

pub mod configuration;
pub mod constraints;
pub mod lock_file;

use anyhow::{Context, Result};
use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    path::PathBuf,
    process::{Command, Stdio},
};
use tfwasm_system::processes;

/// Read from its process, since `-chdir` or a wrapper script may have changed any of this.
pub struct Client {
    pub folder: PathBuf,
    pub environment: BTreeMap<OsString, OsString>,
    executable: PathBuf,
    /// From the subcommand on.
    arguments: Vec<String>,
}

impl Client {
    pub fn of_process(id: Option<u32>) -> Result<Self> {
        let process = id
            .context("The client's process is not known")
            .and_then(|id| {
                processes::describe(id).context("Cannot read the client's folder and environment")
            })?;
        let arguments = process
            .arguments
            .iter()
            .skip(1)
            .map(|it| it.to_string_lossy().into_owned());
        Ok(Self {
            arguments: arguments.skip_while(|it| it.starts_with('-')).collect(),
            folder: process.folder,
            environment: process.environment,
            executable: process.executable,
        })
    }

    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        let value = self.environment.get(OsStr::new(name))?;
        (!value.is_empty()).then_some(value)
    }

    /// `.terraform`, by default.
    pub fn data_folder(&self) -> PathBuf {
        self.folder.join(
            self.variable("TF_DATA_DIR")
                .unwrap_or(".terraform".as_ref()),
        )
    }

    /// Such as `plan`.
    pub fn subcommand(&self) -> &str {
        self.arguments.first().map_or("", String::as_str)
    }

    /// The files that the command names: a saved plan, a state, or variables. None if that cannot be told for sure.
    pub fn named_files(&self) -> Option<Vec<PathBuf>> {
        let mut words: Vec<String> = self.arguments.iter().skip(1).cloned().collect();
        for name in [
            "TF_CLI_ARGS".into(),
            format!("TF_CLI_ARGS_{}", self.subcommand()),
        ] {
            words.extend(shlex::split(
                self.variable(&name).unwrap_or_default().to_str()?,
            )?);
        }
        let mut files = Vec::new();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (option, value) = word.split_once('=').unwrap_or((word, ""));
            match option.trim_start_matches('-') {
                _ if !word.starts_with('-') => files.push(self.folder.join(word)),
                // What is about to be overwritten says nothing of this command.
                "out" if value.is_empty() => drop(words.next()),
                "out" => {}
                _ => files.push(self.folder.join(value)),
            }
        }
        files.retain(|file| file.is_file());
        Some(files)
    }

    /// Another command of the same client, in the same place.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.executable);
        let is_for_any_command = |(name, _): &(&OsString, &OsString)| {
            let name = name.to_string_lossy();
            !name.starts_with("TF_CLI_ARGS") && !name.starts_with("TF_LOG")
        };
        command
            .args(arguments)
            .current_dir(&self.folder)
            .env_clear()
            .envs(self.environment.iter().filter(is_for_any_command))
            .env("CHECKPOINT_DISABLE", "1")
            .stdin(Stdio::null());
        command
    }
}

/// Without the byte-order mark, which clients pass over.
fn parse_hcl(text: &str) -> Result<hcl_edit::structure::Body> {
    Ok(text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .parse()?)
}
