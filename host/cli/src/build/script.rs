//! Builds a Python or TypeScript file into a component, with the tools that its project pins.
//!
//! Each SDK has a build program. It gets the file and a folder that holds `wit`, and leaves the component there, with
//! a list of the files that went into it.

use super::cache::digest;
use crate::{console, embedded, files};
use anyhow::{Context, Result, ensure};
use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::SystemTime,
};

const COMPONENT: &str = "component.wasm";
const INPUTS: &str = "inputs.json";
/// Written after a good build. It holds a hash of the WIT, and has the time at which that build began.
const STAMP: &str = "stamp";
/// Written among the installed packages. It holds a hash of the files that list them.
const INSTALLED: &str = ".tfwasm-installed";

#[derive(Clone, Copy, Debug)]
pub enum Toolchain {
    Pip,
    Npm,
}

impl Toolchain {
    pub fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()? {
            "py" => Some(Self::Pip),
            "ts" | "mts" | "js" | "mjs" => Some(Self::Npm),
            _ => None,
        }
    }

    /// The first marks the project's folder.
    fn package_lists(self) -> &'static [&'static str] {
        match self {
            Self::Pip => &["requirements.txt"],
            Self::Npm => &["package.json", "package-lock.json"],
        }
    }

    fn packages_folder(self) -> &'static str {
        match self {
            Self::Pip => ".venv",
            Self::Npm => "node_modules",
        }
    }

    fn install_commands(self, project: &Path) -> Vec<Command> {
        match self {
            Self::Pip => vec![
                command(
                    if cfg!(windows) { "python" } else { "python3" },
                    &["-m", "venv", ".venv"],
                ),
                command(
                    python_of(project),
                    &[
                        "-m",
                        "pip",
                        "install",
                        "--quiet",
                        "--requirement",
                        "requirements.txt",
                    ],
                ),
            ],
            Self::Npm => {
                let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
                vec![command(
                    npm,
                    &[
                        "install",
                        "--include=dev",
                        "--no-audit",
                        "--no-fund",
                        "--loglevel=error",
                    ],
                )]
            }
        }
    }

    fn build_command(self, project: &Path) -> Command {
        match self {
            Self::Pip => command(python_of(project), &["-I", "-B", "-m", "tfwasm._build"]),
            // The SDK is a link, and finds its tools from where the link lies.
            Self::Npm => command(
                "node",
                &[
                    "--preserve-symlinks",
                    "--preserve-symlinks-main",
                    "node_modules/tfwasm/build/main.js",
                ],
            ),
        }
    }

    /// The nearest folder around `file` that lists its packages.
    fn project_of(self, file: &Path) -> Result<&Path> {
        let list = self.package_lists()[0];
        let project = file
            .ancestors()
            .skip(1)
            .find(|folder| folder.join(list).is_file());
        project.with_context(|| {
            format!(
                "there is no {list} beside {} or above it; `tfwasm new --lang` writes one",
                file.display()
            )
        })
    }
}

fn python_of(project: &Path) -> PathBuf {
    project.join(if cfg!(windows) {
        r".venv\Scripts\python.exe"
    } else {
        ".venv/bin/python"
    })
}

fn command(program: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(arguments);
    command
}

/// Gives the component's path. The tools show their own errors.
pub fn build(toolchain: Toolchain, file: &Path) -> Result<PathBuf> {
    let file = tfwasm_system::paths::real(file)?;
    let project = toolchain.project_of(&file)?;
    let inner = file.strip_prefix(project)?;
    let folder = project.join("target").join(inner.with_extension(""));
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let lock = File::create(project.join("target/lock"))?;
    lock.lock()?;

    install(toolchain, project)?;
    let component = folder.join(COMPONENT);
    let wit: Vec<_> = embedded::under("vendor/rust/wit/plugin/").collect();
    let wit_hash = digest(format!("{wit:?}").as_bytes());
    let installed = project.join(toolchain.packages_folder()).join(INSTALLED);
    if is_fresh(&component, &wit_hash, installed).unwrap_or(false) {
        return Ok(component);
    }

    console::status("Compiling", inner.display());
    let began = SystemTime::now();
    fs::remove_dir_all(folder.join("wit")).ok();
    for (name, text) in wit {
        files::write(&folder.join("wit").join(name), text.as_bytes())?;
    }
    let mut build = toolchain.build_command(project);
    build.arg(&file).arg(&folder);
    run(build, project).with_context(|| format!("cannot build {}", inner.display()))?;
    let mut stamp = File::create(folder.join(STAMP))?;
    io::Write::write_all(&mut stamp, wit_hash.as_bytes())?;
    stamp.set_modified(began)?;
    Ok(component)
}

fn install(toolchain: Toolchain, project: &Path) -> Result<()> {
    let lists = || {
        let texts = toolchain
            .package_lists()
            .iter()
            .map(|name| fs::read(project.join(name)).unwrap_or_default());
        // A virtual environment works only where it was made.
        digest(
            &texts
                .chain([project.as_os_str().as_encoded_bytes().into()])
                .collect::<Vec<_>>()
                .concat(),
        )
    };
    let receipt = project.join(toolchain.packages_folder()).join(INSTALLED);
    if fs::read_to_string(&receipt).is_ok_and(|installed| installed == lists()) {
        return Ok(());
    }
    let list = toolchain.package_lists()[0];
    console::status("Installing", format_args!("the packages of {list}"));
    for command in toolchain.install_commands(project) {
        run(command, project).with_context(|| format!("cannot install the packages of {list}"))?;
    }
    files::write(&receipt, lists().as_bytes())
}

fn run(mut command: Command, project: &Path) -> Result<()> {
    let program = Path::new(command.get_program())
        .file_name()
        .unwrap_or_default()
        .display()
        .to_string();
    // Our own stdout may be data, such as a schema.
    let status = command
        .current_dir(project)
        .stdin(Stdio::null())
        .stdout(io::stderr())
        .status();
    let status = status.with_context(|| format!("cannot run {program}; is it on PATH?"))?;
    ensure!(status.success(), "{program} failed");
    Ok(())
}

fn is_fresh(component: &Path, wit_hash: &str, installed: PathBuf) -> Result<bool> {
    let stamp = component.with_file_name(STAMP);
    let began = stamp.metadata()?.modified()?;
    for input in inputs(component)?.into_iter().chain([installed]) {
        if input.metadata()?.modified()? > began {
            return Ok(false);
        }
    }
    Ok(component.is_file() && fs::read_to_string(stamp)? == wit_hash)
}

pub fn inputs(component: &Path) -> Result<Vec<PathBuf>> {
    Ok(serde_json::from_slice(&fs::read(
        component.with_file_name(INPUTS),
    )?)?)
}

pub fn own_files(toolchain: Toolchain, file: &Path) -> Vec<PathBuf> {
    let file = tfwasm_system::paths::real(file).unwrap_or(file.into());
    let is_ours = |entry: &walkdir::DirEntry| {
        let names = ["target", "vendor", ".git", toolchain.packages_folder()];
        entry.depth() == 0 || !names.iter().any(|name| entry.file_name() == *name)
    };
    let entries = walkdir::WalkDir::new(file.parent().unwrap_or(&file))
        .into_iter()
        .filter_entry(is_ours);
    let mut paths: Vec<_> = entries
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .collect();
    paths.retain(|path| Toolchain::of(path).is_some());
    if let Ok(project) = toolchain.project_of(&file) {
        paths.push(project.join(toolchain.package_lists()[0]));
    }
    paths
}
