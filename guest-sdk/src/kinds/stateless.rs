//! The kinds that turn a configuration into a result, and keep nothing.

use super::{Handler, Typed, configured, defined_by};
use crate::{Context, Definition, Kind, Model, Result, Value, served::serve};

/// Something that Terraform only reads. See also [`Provider::data_source_of`](crate::Provider::data_source_of).
pub trait DataSource: Model {
    /// `#[define]` writes this, if there are options to give.
    fn define(definition: Definition<Self>) -> Definition<Self> {
        definition
    }

    /// Fills in what is computed.
    fn read(self, cx: &Context) -> Result<Self>;
}

impl<D: DataSource> Handler for Typed<D, { Kind::DataSource as u8 }> {
    defined_by!(D);

    fn evaluate(&self, config: Value, cx: &Context) -> Result<Value> {
        let config = configured(config)?;
        Ok(serve::<D, _>(Value::Null, || D::read(config, cx))?.to_value())
    }
}

/// Something that lasts for one run and is never stored. Put `#[define]` on the `impl`.
///
/// `renew` and `close` get only what `open` gave to [`Context::set_private`].
#[allow(unused_variables)]
pub trait Ephemeral: Model {
    /// `#[define]` writes this.
    fn define(definition: Definition<Self>) -> Definition<Self>;

    /// Fills in what is computed.
    fn open(self, cx: &Context) -> Result<Self>;

    /// Called when the time given to [`Context::renew_after`] has passed.
    fn renew(cx: &Context) -> Result<()> {
        Ok(())
    }

    fn close(cx: &Context) -> Result<()> {
        Ok(())
    }
}

impl<E: Ephemeral> Handler for Typed<E, { Kind::Ephemeral as u8 }> {
    defined_by!(E);

    fn evaluate(&self, config: Value, cx: &Context) -> Result<Value> {
        Ok(E::open(configured(config)?, cx)?.to_value())
    }

    fn renew(&self, cx: &Context) -> Result<()> {
        E::renew(cx)
    }

    fn close(&self, cx: &Context) -> Result<()> {
        E::close(cx)
    }
}

/// Something that Terraform does when triggered.
pub trait Action: Model {
    /// `#[define]` writes this, if there are options to give.
    fn define(definition: Definition<Self>) -> Definition<Self> {
        definition
    }

    /// Does it. [`Context::progress`] keeps the user informed.
    fn invoke(self, cx: &Context) -> Result<()>;
}

impl<A: Action> Handler for Typed<A, { Kind::Action as u8 }> {
    defined_by!(A);

    fn evaluate(&self, config: Value, cx: &Context) -> Result<Value> {
        A::invoke(configured(config)?, cx).map(|()| Value::Null)
    }
}
