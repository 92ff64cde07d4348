//! The `tfwasm` commands, run as a user runs them.

mod docs;
mod install;
mod manifest;
mod projects;
mod release;
mod run;
mod schema;
mod script_projects;
mod serve;
mod waiting;

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs,
    io::{BufRead, BufReader, Lines},
    path::{Path, PathBuf},
    process::{Child, ChildStderr, Command, Stdio},
    sync::Mutex,
};
use tempfile::TempDir;
use tfwasm_tests::{Test, json, root, tfwasm};

const LOAD: &str = "example-guests/load";
const RANDOM: &str = "example-guests/random";
const CATALOG: &str = "tests/guests/catalog";
const IGNORE_KEYS: &str = "example-guests/modifiers/ignore-keys";

/// What a command printed.
#[derive(Debug)]
struct Said {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

trait Run {
    fn said(&mut self) -> Said;

    #[track_caller]
    fn succeeds(&mut self) -> Said {
        let said = self.said();
        assert_eq!(said.code, Some(0), "{}{}", said.stdout, said.stderr);
        said
    }

    #[track_caller]
    fn fails_with(&mut self, text: &str) -> Said {
        let said = self.said();
        assert!(
            said.code == Some(1) && said.stderr.contains(text),
            "expected {text:?} in\n{}",
            said.stderr
        );
        said
    }
}

impl Run for Command {
    fn said(&mut self) -> Said {
        let output = self.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Said {
            code: output.status.code(),
            stdout,
            stderr,
        }
    }
}

fn tfwasm_in(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(tfwasm());
    command
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null());
    command
        .env_remove("CLICOLOR_FORCE")
        .env_remove("TFWASM_DEBUG")
        .env_remove("TF_REATTACH_PROVIDERS");
    command
}

/// The component that a crate of this repository builds.
fn component(folder: &str) -> Vec<u8> {
    static BUILT: Mutex<BTreeMap<String, Vec<u8>>> = Mutex::new(BTreeMap::new());
    let build = || {
        let report = tfwasm_in(root(), &["inspect", folder]).succeeds().stdout;
        fs::read(
            report
                .lines()
                .find_map(|line| line.strip_prefix("  file"))
                .unwrap()
                .trim(),
        )
        .unwrap()
    };
    BUILT
        .lock()
        .unwrap_or_else(|poisoned| poisoned.into_inner())
        .entry(folder.into())
        .or_insert_with(build)
        .clone()
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes))
}

/// A folder with a manifest and prebuilt components. Its path has a space and an accent.
struct Folder(TempDir);

impl Folder {
    fn empty() -> Self {
        Self(TempDir::with_prefix("tfwasm café ").unwrap())
    }

    /// The provider `name`, with `entries` after its `[provider]`. Each crate is at hand as `NAME.wasm`.
    fn new(name: &str, crates: &[&str], entries: &str) -> Self {
        let folder = Self::empty();
        folder.manifest(name, entries);
        for source in crates {
            folder.write(
                &format!("{}.wasm", source.rsplit('/').next().unwrap()),
                component(source),
            );
        }
        folder
    }

    /// A provider of one prebuilt guest, which may call its `endpoint` if it has one.
    fn of(source: &str) -> Self {
        let name = source.rsplit('/').next().unwrap();
        let allow = if source == CATALOG {
            "allow = { http = [\"${provider.endpoint}\"] }"
        } else {
            ""
        };
        Self::new(
            name,
            &[source],
            &format!("[[guest]]\nsource = \"{name}.wasm\"\n{allow}"),
        )
    }

    fn manifest(&self, name: &str, entries: &str) {
        self.write(
            "tfwasm.toml",
            format!("[provider]\naddress = \"example.com/demo/{name}\"\nversion = \"0.1.0\"\n{entries}\n"),
        );
    }

    fn root(&self) -> &Path {
        self.0.path()
    }

    fn path(&self, file: &str) -> PathBuf {
        self.root().join(file)
    }

    fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn tfwasm(&self, arguments: &[&str]) -> Command {
        tfwasm_in(self.root(), arguments)
    }
}

/// The files below a folder, by their paths in it.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        (
            path.strip_prefix(folder).unwrap().into(),
            fs::read(&path).unwrap(),
        )
    };
    paths.filter(|path| path.is_file()).map(read).collect()
}

/// Declares providers of `example.com/demo` that no mirror has.
fn require(tf: &Test, names: &[&str]) {
    let sources: BTreeMap<_, _> = names
        .iter()
        .map(|name| {
            (
                name,
                json!({ "source": format!("example.com/demo/{name}") }),
            )
        })
        .collect();
    tf.write(
        "providers.tf.json",
        json!({ "terraform": { "required_providers": sources } }).to_string(),
    );
}

/// `outer`, given the program, arguments, folder and environment of `inner`.
fn wrapping(mut outer: Command, inner: &Command) -> Command {
    outer
        .arg(inner.get_program())
        .args(inner.get_args())
        .current_dir(inner.get_current_dir().unwrap());
    for (name, value) in inner.get_envs() {
        match value {
            Some(value) => outer.env(name, value),
            None => outer.env_remove(name),
        };
    }
    outer
}

fn python(script: &str) -> Command {
    let mut command = Command::new("python3");
    command.args([OsStr::new("-c"), OsStr::new(script)]);
    command
}

/// A child process that is killed when its test ends.
struct Guarded(Child);

impl Guarded {
    fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A running `tfwasm serve`.
struct Server {
    process: Guarded,
    /// The value of `TF_REATTACH_PROVIDERS`.
    variable: String,
    progress: Lines<BufReader<ChildStderr>>,
    _sockets: TempDir,
}

impl Server {
    fn start(command: &mut Command) -> Self {
        let sockets = TempDir::new().unwrap();
        let command = command
            .env("TMPDIR", sockets.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut process = Guarded(command.spawn().unwrap());
        let mut progress = BufReader::new(process.0.stderr.take().unwrap()).lines();
        let Some(line) = BufReader::new(process.0.stdout.take().unwrap())
            .lines()
            .next()
        else {
            panic!(
                "serve ended: {:#?}",
                Vec::from_iter(progress.by_ref().flatten())
            )
        };
        let variable = line
            .unwrap()
            .strip_prefix("TF_REATTACH_PROVIDERS=")
            .unwrap()
            .trim_matches('\'')
            .into();
        Self {
            process,
            variable,
            progress,
            _sockets: sockets,
        }
    }

    /// All that it prints up to a line that has this text.
    fn wait_for(&mut self, text: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(text) {
            let Some(line) = self.progress.next() else {
                panic!("serve ended without {text:?}:\n{printed}")
            };
            printed += &(line.unwrap() + "\n");
        }
        printed
    }

    fn test(&self, client: tfwasm_tests::Client, names: &[&str]) -> Test {
        let tf = client
            .test_without_provider()
            .env("TF_REATTACH_PROVIDERS", &self.variable);
        require(&tf, names);
        tf
    }
}
