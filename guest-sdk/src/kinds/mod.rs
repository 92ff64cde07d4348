//! What a provider offers: a trait for each kind, and its adapter to the untyped [`Handler`].

mod config;
mod function;
mod handler;
mod list;
mod resource;
mod state_store;
mod stateless;

pub use config::{Config, Meta};
pub use function::{Function, Returned};
pub use handler::Handler;
pub use list::{List, Results};
pub use resource::{DataSourceOf, Resource};
pub use state_store::StateStore;
pub use stateless::{Action, DataSource, Ephemeral};

use crate::{Model, Nulls, Result, Value};
use std::marker::PhantomData;

/// The [`Handler`] of the model `T` as the kind `KIND`.
pub struct Typed<T, const KIND: u8>(pub PhantomData<T>);

/// The two methods of a [`Handler`] that come from the model and its trait's `define`.
macro_rules! defined_by {
    ($model:ident) => {
        fn define(&self) -> Definition {
            $model::define(Definition::new($model::schema())).erase()
        }

        fn ty(&self) -> crate::Type {
            $model::ty()
        }
    };
}
use defined_by;

/// Takes the value, so that a large one is not held twice while the operation runs.
fn configured<T: Model>(value: Value) -> Result<T> {
    Ok(T::from_value(&value, Nulls::Refuse)?)
}
