//! Providers, installed where a client can find them.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};

use tempfile::TempDir;

use crate::programs;
use crate::workdir::stdout_of;

pub(crate) const DEBUG_VARIABLE: &str = "TFWASM_DEBUG";

/// A provider in a filesystem mirror. A path converts into one through [`Provider::install`].
#[derive(Clone, Debug)]
pub struct Provider {
    pub(crate) address: String,
    pub(crate) version: String,
    pub(crate) mirror: PathBuf,
    /// How it was made, unless it came from a mirror.
    build: Option<Build>,
}

/// One run of `tfwasm install`.
#[derive(Clone, Debug)]
struct Build {
    tfwasm: PathBuf,
    folder: PathBuf,
    debug: bool,
    /// Holds a test's own manifest, and the mirrors made from it.
    scratch: Option<Arc<TempDir>>,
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
        let folder = folder.as_ref();
        let folder = folder
            .canonicalize()
            .unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
        let build = Build {
            tfwasm: tfwasm.as_ref().into(),
            folder,
            debug: false,
            scratch: None,
        };
        build.into_provider()
    }

    /// Installs a manifest of the test's own, such as one with other grants. Its sources must be absolute paths.
    #[track_caller]
    pub fn from_manifest(tfwasm: impl AsRef<Path>, manifest: &str) -> Self {
        let scratch = TempDir::new_in(mirrors()).expect("a folder for the manifest");
        fs::write(scratch.path().join("tfwasm.toml"), manifest).expect("writing the manifest");
        let build = Build {
            tfwasm: tfwasm.as_ref().into(),
            folder: scratch.path().into(),
            debug: false,
            scratch: Some(Arc::new(scratch)),
        };
        build.into_provider()
    }

    /// Any provider that a filesystem mirror already holds, native ones too. The address includes its host.
    pub fn from_mirror(mirror: impl Into<PathBuf>, address: &str, version: &str) -> Self {
        Self {
            address: address.into(),
            version: version.into(),
            mirror: mirror.into(),
            build: None,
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

    /// The same provider, built for debugging. One from a mirror stays as it is.
    #[track_caller]
    pub(crate) fn for_debugging(self) -> Self {
        let Some(mut build) = self.build.clone() else {
            return self;
        };
        build.debug = true;
        build.into_provider()
    }
}

impl<P: AsRef<Path>> From<P> for Provider {
    #[track_caller]
    fn from(folder: P) -> Self {
        Self::install(folder)
    }
}

impl Build {
    /// Tests that ask for the same build wait for one run of it.
    #[track_caller]
    fn into_provider(self) -> Provider {
        type Installed = Arc<OnceLock<Result<Provider, String>>>;
        static BY_MIRROR: Mutex<BTreeMap<PathBuf, Installed>> = Mutex::new(BTreeMap::new());

        let mirror = self.mirror();
        let installed = BY_MIRROR.lock().unwrap().entry(mirror).or_default().clone();
        match installed.get_or_init(|| self.install()) {
            Ok(provider) => Provider {
                build: Some(self),
                ..provider.clone()
            },
            Err(problem) => panic!("{problem}"),
        }
    }

    fn mirror(&self) -> PathBuf {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let key = hasher.hash_one((&self.tfwasm, &self.folder, self.debug));
        let name = format!("{key:016x}");
        match &self.scratch {
            Some(scratch) => scratch.path().join(name),
            None => mirrors().join(name),
        }
    }

    fn install(&self) -> Result<Provider, String> {
        let mirror = self.mirror();
        let mut command = Command::new(&self.tfwasm);
        command.arg("install").arg(&self.folder);
        command.arg("--mirror").arg(&mirror);
        if self.debug {
            command.env(DEBUG_VARIABLE, "1");
        }
        if let Err(problem) = stdout_of(command) {
            let folder = self.folder.display();
            return Err(format!("`tfwasm install {folder}` failed:\n{problem}"));
        }

        let checked = "tfwasm has checked the manifest";
        let manifest = fs::read_to_string(self.folder.join("tfwasm.toml")).expect(checked);
        let manifest: toml::Table = manifest.parse().expect(checked);
        let address = manifest["provider"]["address"].as_str().expect(checked);
        let version = manifest["provider"]["version"].as_str().expect(checked);
        Ok(Provider::from_mirror(mirror, address, version))
    }
}

fn mirrors() -> PathBuf {
    let mirrors = programs::profile_folder().join("tfwasm-testing");
    fs::create_dir_all(&mirrors).expect("a folder for mirrors");
    mirrors
}
