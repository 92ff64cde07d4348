//! A served provider, which is swapped for a new build when its sources change.

use crate::{
    build::{Built, Source, build, cache::Cache},
    console,
    manifest::{self, Manifest},
};
use anyhow::{Result, ensure};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::SystemTime,
};
use tfwasm_engine::{AttachedModifier, Provider};
use tfwasm_protocol::EngineResponder;
use tokio::sync::watch::Sender;

/// Each file's time of change and length.
type Stamps = BTreeMap<PathBuf, (SystemTime, u64)>;

pub struct Watched {
    folder: PathBuf,
    /// The first build, or the last good one.
    pub built: Built,
    provider: Sender<Provider>,
    /// Files that went into the last good build, wherever they lie.
    inputs: Vec<PathBuf>,
    seen: Stamps,
}

impl Watched {
    pub fn build(folder: &Path, cache: &Cache) -> Result<Self> {
        // Taken first, so that an edit during the build is not missed.
        let before_build = stamps(sources(folder));
        let built = build(folder, cache)?;
        let inputs = inputs(&built);
        let mut seen = stamps(inputs.clone());
        seen.extend(before_build);
        let provider = Sender::new(built.package.provider_with(built.modifiers()?)?);
        Ok(Self {
            folder: folder.into(),
            built,
            provider,
            inputs,
            seen,
        })
    }

    pub fn address(&self) -> &str {
        &self.built.package.address
    }

    pub fn modifiers(&self) -> Vec<AttachedModifier> {
        self.provider.borrow().modifiers().to_vec()
    }

    /// Gives each new connection the latest good build. Open ones keep the build that they began with.
    pub fn responders(&self) -> impl Fn(Option<u32>) -> EngineResponder + use<> {
        let latest = self.provider.subscribe();
        move |_| EngineResponder::new(Ok(&latest.borrow()))
    }

    pub fn refresh(&mut self, cache: &Cache) {
        let now = stamps(sources(&self.folder).into_iter().chain(self.inputs.clone()));
        if now == self.seen || self.built.manifest.provider.is_none() {
            return;
        }
        self.seen = now;
        if let Err(error) = self.rebuild(cache) {
            console::error(&error);
            console::warning(format_args!(
                "still serving the last good build of {}",
                self.address()
            ));
        }
    }

    fn rebuild(&mut self, cache: &Cache) -> Result<()> {
        let built = build(&self.folder, cache)?;
        ensure!(
            built.package.address == self.address(),
            "to serve another address, start again"
        );
        self.inputs = inputs(&built);
        let is_edited = built.manifest.document.text != self.built.manifest.document.text;
        if is_edited || built.package != self.built.package {
            self.provider
                .send_replace(built.package.provider_with(built.modifiers()?)?);
            console::status("Swapped", built.manifest.release()?);
            self.built = built;
        }
        Ok(())
    }
}

fn inputs(built: &Built) -> Vec<PathBuf> {
    let mut inputs = Vec::new();
    for (component, source) in built.components.iter().zip(built.manifest.sources()) {
        inputs.extend(Source::at(&source.path).inputs(&component.file));
    }
    inputs
}

/// The manifest, and the files of each of its sources.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut paths = vec![folder.join(manifest::FILE)];
    for source in Manifest::load(folder).iter().flat_map(Manifest::sources) {
        paths.extend(Source::at(&source.path).own_files());
    }
    paths
}

fn stamps(paths: impl IntoIterator<Item = PathBuf>) -> Stamps {
    let stamp = |path: PathBuf| {
        let metadata = path.metadata().ok()?;
        Some((path, (metadata.modified().ok()?, metadata.len())))
    };
    paths.into_iter().filter_map(stamp).collect()
}
