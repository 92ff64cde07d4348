//! What the host does for the SDKs of interpreted languages, so that they stay thin and fast.

mod api;
mod json;

use crate::{bindings::tfwasm::plugin, instance::InstanceData};
use wasmtime::component::{HasSelf, Linker};

pub(crate) fn link(linker: &mut Linker<InstanceData>) -> wasmtime::Result<()> {
    plugin::json::add_to_linker::<_, HasSelf<InstanceData>>(linker, |state| state)?;
    plugin::api::add_to_linker::<_, HasSelf<InstanceData>>(linker, |state| state)
}
