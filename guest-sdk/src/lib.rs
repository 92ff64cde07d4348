//! Write a Terraform or OpenTofu provider as a WebAssembly component.
//!
//! ```
//! use tfwasm_sdk::prelude::*;
//!
//! /// A greeting, worked out once.
//! #[derive(Model)]
//! struct Greeting {
//!     /// Who is greeted.
//!     #[tf(validate(length = 1..=64))]
//!     name: String,
//!     /// What is said.
//!     text: Computed<String>,
//! }
//!
//! #[define]
//! impl Resource for Greeting {
//!     // There is no `update`, so any real change replaces the resource.
//!     fn create(self, _: &Context) -> Result<Self> {
//!         Ok(Self { text: format!("Hello, {}", self.name).into(), ..self })
//!     }
//! }
//!
//! provider!(|provider| provider.resource::<Greeting>("demo_greeting"));
//! ```
//!
//! A [`Model`] gives a [`Schema`], whose methods are the options of `#[tf(...)]`. A [`Resource`], or another kind, gives
//! a [`Definition`], whose methods are the options of `#[define(...)]`. A [`Provider`] lists them by name.

// The macros name this crate, and it uses them itself.
extern crate self as tfwasm_sdk;

mod bindings;
mod context;
mod definition;
mod error;
mod exports;
mod json;
mod kinds;
mod model;
pub mod modifier;
mod provider;
mod schema;
mod served;
mod services;

pub use context::{Context, Deferral, Source};
pub use definition::Definition;
pub use error::{Error, IntoPath, OrError, Result};
pub use json::JsonModel;
pub use kinds::{
    Action, DataSource, Ephemeral, Function, Handler, List, Resource, Results, StateStore,
};
pub use model::{Computed, Literal, Maybe, Model, Nulls, Set, shape, strings};
pub use provider::Provider;
pub use schema::{Limits, Names, Plan, Rule, Schema};
pub use services::{
    Lock, Stopped, block_on, cache, env, http, lock, run_helper, sleep, socket, stopping, throttle,
    wait_until,
};
pub use tfwasm_macros::{Model, define, function};
pub use tfwasm_wit::{
    Diagnostic, Number, Path, Step, Text, Type, Value, ValueError,
    schema::{Equality, Format, Kind, Operation},
};
pub use {log, serde, serde_json};

/// What most providers use.
pub mod prelude {
    pub use crate::{
        Action, Computed, Context, DataSource, Ephemeral, Error, List, Maybe, Model, Number,
        OrError, Plan, Provider, Resource, Result, Results, Set, StateStore, Value, bail, define,
        ensure, function, http, log, modifier, provider,
    };
    pub use std::collections::{BTreeMap, BTreeSet};
}

/// What the macros' output calls.
#[doc(hidden)]
pub mod __private {
    pub use crate::{
        bindings::{modifier as modifier_world, provider as provider_world},
        exports::{Component, Register},
        json::{Case, JsonShape, deserialize, serialize},
        kinds::Returned,
        model::derived::{Layout, expect_object, field, no_variant},
        modifier::exports::PlanRule,
    };
}

/// Where `tfwasm` finds this crate's sources, to copy them into new projects.
#[doc(hidden)]
pub const CRATE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = concat!(include_str!("../../docs/sdk.md"), include_str!("../../docs/modifiers.md"))]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/recipes.md")]
struct Recipes;

#[cfg(doctest)]
#[doc = include_str!("../../docs/architecture.md")]
struct Architecture;
