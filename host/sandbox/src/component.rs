use crate::{
    GuestGrants, Limits,
    bindings::exports::tfwasm::plugin::{default_rule, hooks, operations, plan_rule, state_stores},
    instance::InstanceData,
    modifier::ModifierComponent,
    provider::ProviderGuest,
    runtime::{self, Allocation, Runtime},
};
use anyhow::{Context, Result, anyhow, bail};
use semver::{Version, VersionReq};
use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};
use tfwasm_engine::{Guest, Modifier};
use tfwasm_wit::INTERFACE_VERSION;
use wasmtime::component::InstancePre;

/// A provider guest or a modifier. Nothing is read or started until it is first used.
#[derive(Clone)]
pub struct Component(Arc<ComponentFiles>);

/// Where a component lies, and what has been loaded from there.
struct ComponentFiles {
    name: String,
    sha256: String,
    /// Read only for the lines of a stack trace.
    wasm: PathBuf,
    precompiled: PathBuf,
    limits: Limits,
    /// By [`Allocation`].
    loaded: [OnceLock<Result<LoadedComponent, String>>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum World {
    Provider,
    Modifier,
}

/// What a component says of itself, and what it really imports.
#[derive(Clone, Debug)]
pub struct Description {
    pub world: World,
    pub json: String,
    pub imports: Vec<String>,
}

pub(crate) struct LoadedComponent {
    pub runtime: &'static Runtime,
    pub linked: InstancePre<InstanceData>,
    pub exports: WorldExports,
}

pub(crate) enum WorldExports {
    Provider(Arc<ProviderExports>),
    Modifier(ModifierExports),
}

pub(crate) struct ModifierExports {
    pub plan: plan_rule::GuestIndices,
    pub defaults: Option<default_rule::GuestIndices>,
}

pub(crate) struct ProviderExports {
    pub operations: operations::GuestIndices,
    pub stores: Option<state_stores::GuestIndices>,
    pub hooks: Option<hooks::GuestIndices>,
}

impl Component {
    /// If `precompiled` is missing, damaged or not made for this host from the component with that `sha256`, every
    /// call fails and says so.
    ///
    /// # Safety
    ///
    /// `precompiled` is run as native code. It must be tfwasm's own output, in a place that only those whom the user
    /// trusts can write: the host's own package, or the user's private cache.
    #[expect(
        unsafe_code,
        reason = "only the caller knows where the file comes from"
    )]
    pub unsafe fn new(
        name: impl Into<String>,
        sha256: impl Into<String>,
        wasm: impl Into<PathBuf>,
        precompiled: impl Into<PathBuf>,
        limits: Limits,
    ) -> Self {
        Self(Arc::new(ComponentFiles {
            name: name.into(),
            sha256: sha256.into(),
            wasm: wasm.into(),
            precompiled: precompiled.into(),
            limits,
            loaded: Default::default(),
        }))
    }

    pub fn into_guest(self, grants: GuestGrants) -> Arc<dyn Guest> {
        Arc::new(ProviderGuest::new(self, grants))
    }

    pub fn into_modifier(self) -> Arc<dyn Modifier> {
        Arc::new(ModifierComponent::new(self))
    }

    /// Runs the component's `describe`, with no access.
    pub async fn describe(&self) -> Result<Description> {
        let loaded = self
            .load(Allocation::Fresh)
            .map_err(|error| anyhow!(error))?;
        let (world, json) = match loaded.exports {
            WorldExports::Provider(_) => (
                World::Provider,
                ProviderGuest::new(self.clone(), GuestGrants::default())
                    .describe()
                    .await,
            ),
            WorldExports::Modifier(_) => (
                World::Modifier,
                ModifierComponent::new(self.clone()).describe().await,
            ),
        };
        let signature = loaded.linked.component().component_type();
        let imports = signature
            .imports(&loaded.runtime.engine)
            .map(|(name, _)| name.into())
            .collect();
        Ok(Description {
            world,
            json: json.map_err(|error| anyhow!(error))?,
            imports,
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn wasm(&self) -> &Path {
        &self.0.wasm
    }

    pub(crate) fn limits(&self) -> Limits {
        self.0.limits
    }

    pub(crate) fn load(&self, allocation: Allocation) -> Result<&LoadedComponent, String> {
        let load = || {
            self.0
                .load(allocation)
                .map_err(|error| format!("cannot load {:?}: {error:#}", self.name()))
        };
        self.0.loaded[allocation as usize]
            .get_or_init(load)
            .as_ref()
            .map_err(String::clone)
    }
}

impl ComponentFiles {
    fn load(&self, allocation: Allocation) -> Result<LoadedComponent> {
        let runtime = Runtime::get(self.limits.stack_mib.bytes(), allocation)?;
        let component = runtime::load(&runtime.engine, &self.sha256, &self.precompiled)
            .with_context(|| {
                format!(
                    "install the provider again, as {} cannot be used",
                    self.precompiled.display()
                )
            })?;
        let signature = component.component_type();
        let world = world(signature.exports(&runtime.engine).map(|(name, _)| name))?;
        let linked = runtime
            .linker
            .instantiate_pre(&component)
            .map_err(anyhow::Error::from);
        let linked = linked.context("it imports something that this host does not provide")?;
        let exports = match world {
            World::Provider => WorldExports::Provider(Arc::new(ProviderExports {
                operations: operations::GuestIndices::new(&linked)?,
                stores: state_stores::GuestIndices::new(&linked).ok(),
                hooks: hooks::GuestIndices::new(&linked).ok(),
            })),
            World::Modifier => WorldExports::Modifier(ModifierExports {
                plan: plan_rule::GuestIndices::new(&linked)?,
                defaults: default_rule::GuestIndices::new(&linked).ok(),
            }),
        };
        Ok(LoadedComponent {
            runtime,
            linked,
            exports,
        })
    }
}

/// Which world the exports belong to, if it is of a version that this host serves.
fn world<'a>(mut exports: impl Iterator<Item = &'a str>) -> Result<World> {
    let (world, version) = exports
        .find_map(main_interface)
        .context("it is neither a tfwasm provider nor a tfwasm modifier")?;
    let theirs = Version::parse(version)?;
    let ours = Version::parse(INTERFACE_VERSION)?;
    if VersionReq::parse(version)?.matches(&ours) {
        return Ok(world);
    }
    let remedy = if theirs > ours {
        "upgrade tfwasm"
    } else {
        "upgrade the component: rebuild it with the current SDK"
    };
    bail!(
        "it was built for version {theirs} of the tfwasm interface, and this host has {ours}; {remedy}"
    )
}

/// The world that an export marks a component as being of, and its version.
fn main_interface(export: &str) -> Option<(World, &str)> {
    match export.strip_prefix("tfwasm:plugin/")?.split_once('@')? {
        ("operations", version) => Some((World::Provider, version)),
        ("plan-rule", version) => Some((World::Modifier, version)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_interface_version_says_which_side_to_upgrade() {
        let judge = |name: &str| world([name].into_iter()).map_err(|error| error.to_string());
        assert_eq!(
            judge(&format!("tfwasm:plugin/plan-rule@{INTERFACE_VERSION}")),
            Ok(World::Modifier)
        );
        for (name, remedy) in [
            ("tfwasm:plugin/operations@0.1.99", "upgrade tfwasm"),
            ("tfwasm:plugin/operations@9.0.0", "upgrade tfwasm"),
            ("tfwasm:plugin/operations@0.0.1", "upgrade the component"),
            ("wasi:cli/run@0.2.0", "neither a tfwasm provider nor"),
        ] {
            assert!(judge(name).unwrap_err().contains(remedy), "{name}");
        }
    }
}
