//! Providers, installed where a client can find them.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};

use tempfile::TempDir;

use crate::programs;

/// A provider in a filesystem mirror. A path converts into one through [`Provider::install`].
#[derive(Clone, Debug)]
pub struct Provider {
    pub(crate) address: String,
    pub(crate) version: String,
    pub(crate) mirror: PathBuf,
    _scratch: Option<Arc<TempDir>>,
}

impl Provider {
    /// Builds and installs the provider whose `tfwasm.toml` is in `folder`, once per test process.
    #[track_caller]
    pub fn install(folder: impl AsRef<Path>) -> Self {
        Self::install_with(programs::tfwasm(), folder)
    }

    /// The same as [`Provider::install`], with the given `tfwasm` executable.
    #[track_caller]
    pub fn install_with(tfwasm: impl AsRef<Path>, folder: impl AsRef<Path>) -> Self {
        type Once = Arc<OnceLock<Result<Provider, String>>>;
        static INSTALLED: Mutex<BTreeMap<u64, Once>> = Mutex::new(BTreeMap::new());

        let (tfwasm, folder) = (tfwasm.as_ref(), folder.as_ref());
        let folder = folder
            .canonicalize()
            .unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
        let key = BuildHasherDefault::<DefaultHasher>::default().hash_one((tfwasm, &folder));
        let once = INSTALLED.lock().unwrap().entry(key).or_default().clone();
        match once.get_or_init(|| install(tfwasm, &folder, mirrors().join(format!("{key:016x}")))) {
            Ok(provider) => provider.clone(),
            Err(problem) => panic!("{problem}"),
        }
    }

    /// Installs a manifest of the test's own, such as one with other grants. Its sources must be absolute paths.
    #[track_caller]
    pub fn from_manifest(tfwasm: impl AsRef<Path>, manifest: &str) -> Self {
        let scratch = TempDir::new_in(mirrors()).expect("a folder for the manifest");
        fs::write(scratch.path().join("tfwasm.toml"), manifest).expect("writing the manifest");
        match install(
            tfwasm.as_ref(),
            scratch.path(),
            scratch.path().join("mirror"),
        ) {
            Ok(provider) => Self {
                _scratch: Some(Arc::new(scratch)),
                ..provider
            },
            Err(problem) => panic!("{problem}"),
        }
    }

    /// Any provider that a filesystem mirror already holds, native ones too. The address includes its host.
    pub fn from_mirror(mirror: impl Into<PathBuf>, address: &str, version: &str) -> Self {
        Self {
            address: address.into(),
            version: version.into(),
            mirror: mirror.into(),
            _scratch: None,
        }
    }

    /// The name that configurations use: the last part of the address.
    pub fn name(&self) -> &str {
        self.address.rsplit('/').next().unwrap_or_default()
    }

    /// The folder of the unpacked package for this platform.
    pub fn package(&self) -> PathBuf {
        let version = self.mirror.join(&self.address).join(&self.version);
        let platform = fs::read_dir(&version)
            .ok()
            .and_then(|mut platforms| platforms.next()?.ok());
        platform
            .unwrap_or_else(|| panic!("{} holds no package", version.display()))
            .path()
    }
}

impl<P: AsRef<Path>> From<P> for Provider {
    #[track_caller]
    fn from(folder: P) -> Self {
        Self::install(folder)
    }
}

/// A folder in cargo's target directory, found from `target/PROFILE/deps/TEST`.
fn mirrors() -> PathBuf {
    let test = std::env::current_exe().expect("the test's own path");
    let mirrors = test
        .ancestors()
        .nth(2)
        .expect("a test in cargo's target directory")
        .join("tfwasm-testing");
    fs::create_dir_all(&mirrors).expect("a folder for mirrors");
    mirrors
}

fn install(tfwasm: &Path, folder: &Path, mirror: PathBuf) -> Result<Provider, String> {
    let output = Command::new(tfwasm)
        .arg("install")
        .arg(folder)
        .arg("--mirror")
        .arg(&mirror)
        .output();
    let output = output.map_err(|error| format!("cannot run {}: {error}", tfwasm.display()))?;
    if !output.status.success() {
        return Err(format!(
            "`tfwasm install {}` failed:\n{}",
            folder.display(),
            String::from_utf8_lossy(&output.stderr)
        ));
    }
    let manifest =
        fs::read_to_string(folder.join("tfwasm.toml")).map_err(|error| error.to_string())?;
    let manifest = manifest
        .parse::<toml::Table>()
        .map_err(|error| error.to_string())?;
    let field = |name: &str| {
        manifest["provider"][name]
            .as_str()
            .expect("tfwasm has checked the manifest")
    };
    Ok(Provider::from_mirror(
        mirror,
        field("address"),
        field("version"),
    ))
}
