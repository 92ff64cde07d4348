use super::{Handler, configured};
use crate::{Context, Definition, Model, Result, Schema, Type, Value};
use std::marker::PhantomData;

/// The provider block `C`, and the function that makes the provider's data of it.
pub struct Config<C, F>(pub F, pub PhantomData<C>);

impl<C: Model, D: Model, F: Fn(C, &Context) -> Result<D>> Handler for Config<C, F> {
    fn define(&self) -> Definition {
        Definition::new(C::schema()).erase()
    }

    fn ty(&self) -> Type {
        C::ty()
    }

    fn configure(&self, config: Value, cx: &Context) -> Result<Value> {
        Ok(self.0(configured(config)?, cx)?.to_value())
    }
}

/// The `provider_meta` block, which is only a schema.
pub struct Meta(pub fn() -> Schema);

impl Handler for Meta {
    fn define(&self) -> Definition {
        Definition::new(self.0())
    }
}
