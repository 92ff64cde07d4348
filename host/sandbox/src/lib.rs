//! Runs components in wasmtime, each with only the access it was given.
//!
//! A [`Component`] is loaded on first use. A tenant is that component under one provider configuration: its resolved
//! [`Grants`], and what its instances share. An instance serves one RPC, within its [`Limits`].

mod bindings;
mod component;
mod grants;
mod helper;
mod http;
mod instance;
mod limits;
mod modifier;
mod provider;
mod runtime;
mod script;
mod tenant;
mod wasi;

use tfwasm_engine::lock;

pub use component::{Component, Description, World};
pub use grants::{Grants, GuestGrants, ProviderReference, UserGrants};
pub use limits::Limits;
pub use runtime::COMPONENT_BYTES;
#[cfg(feature = "compiler")]
pub use runtime::compiler::{
    FunctionCache, compiler_key, has_line_tables, is_precompiled_from, precompile, read_component,
};
