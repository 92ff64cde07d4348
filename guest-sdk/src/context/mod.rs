mod aliases;
mod changes;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod offline;

#[cfg(target_family = "wasm")]
pub(crate) use crate::bindings::call as host;
pub use crate::bindings::call::{Deferral, Source};
#[cfg(not(target_family = "wasm"))]
pub(crate) use offline as host;

use crate::{
    Diagnostic, Error, Model, Nulls, OrError, Path, Result, Type, Value, bindings::path_in, ensure,
    exports::decode, model::fit_model,
};
use serde::{Serialize, de::DeserializeOwned};
use std::time::Duration;
use tfwasm_wit::{Expression, Severity, Start, codec::msgpack::encode};

/// The request being served. Off WebAssembly, `Context::offline()` stands in for the host in unit tests.
pub struct Context {
    /// The types of the objects that expressions can start at, from the root inwards.
    objects: Vec<Type>,
    changes: Vec<Path>,
}

impl Context {
    pub(crate) fn new(objects: Vec<Type>) -> Self {
        Self {
            objects,
            changes: Vec::new(),
        }
    }

    pub(crate) fn ty(&self) -> &Type {
        &self.objects[0]
    }

    /// The provider block, or what [`Provider::configure`](crate::Provider::configure) made of it.
    pub fn provider<T: Model>(&self) -> Result<T> {
        self.try_provider()?
            .context("The provider is not configured yet")
    }

    /// None in validation, and while the provider block is unknown.
    pub fn try_provider<T: Model>(&self) -> Result<Option<T>> {
        let read = |data: Vec<u8>| T::from_value(&decode(&data, &Type::Dynamic)?, Nulls::Refuse);
        host::provider_data()
            .map(read)
            .transpose()
            .context("The provider's data is not of the type asked for")
    }

    /// The calling module's `provider_meta` block.
    pub fn provider_meta<T: Model>(&self) -> Result<Option<T>> {
        read(&host::provider_meta(), &T::ty())
    }

    /// The version of Terraform or OpenTofu.
    pub fn client_version(&self) -> String {
        host::client_version()
    }

    /// The one value that an expression such as `../region` names. Ask for a [`Maybe`](crate::Maybe) before apply.
    pub fn get<T: Model>(&self, source: Source, expression: &str) -> Result<T> {
        let mut found = self.lookup(source, expression)?;
        ensure!(found.len() == 1, "`{expression}` is not one value");
        let (_, value) = found.remove(0);
        Ok(value)
    }

    /// Every value that an expression such as `/rules[*].port` matches. In a hook it starts at the object around the
    /// hook's value, and elsewhere at the whole object.
    pub fn lookup<T: Model>(&self, source: Source, expression: &str) -> Result<Vec<(Path, T)>> {
        let found = host::lookup(source, expression).map_err(Error::new)?;
        let mut ty = T::ty();
        if ty == Type::Dynamic {
            let expression: Expression = expression.parse()?;
            let start = match expression.start {
                Start::Root => self.objects.first(),
                Start::Outwards(objects) => self.objects.iter().rev().nth(objects),
            };
            ty = expression
                .resolve(start.context("The expression starts outside the schema")?)?
                .clone();
        }
        found
            .into_iter()
            .map(|found| Ok((path_in(found.path), read(&found.value, &ty)?)))
            .collect()
    }

    /// In a hook: where its value lies.
    pub fn site(&self) -> Path {
        path_in(host::site())
    }

    /// What [`set_private`](Self::set_private) stored with this object.
    pub fn private<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        Ok(host::get_private(key)
            .map(|json| serde_json::from_str(&json))
            .transpose()?)
    }

    /// Stores something in the state that no plan shows.
    pub fn set_private(&self, key: &str, value: &(impl Serialize + ?Sized)) -> Result<()> {
        host::set_private(key, Some(&serde_json::to_string(value)?)).map_err(Error::new)
    }

    pub fn remove_private(&self, key: &str) -> Result<()> {
        host::set_private(key, None).map_err(Error::new)
    }

    /// The object's identity so far.
    pub fn identity<T: Model>(&self) -> Result<Option<T>> {
        read(&host::identity(), &T::ty())
    }

    /// Needed only for an identity that holds more than the state does.
    pub fn set_identity(&self, identity: &impl Model) -> Result<()> {
        host::set_identity(&encode(identity.to_value().concrete())).map_err(Error::new)
    }

    /// Whether the object was imported and has not been applied since.
    pub fn imported(&self) -> bool {
        host::imported()
    }

    /// The state to save if this create, update or delete fails from here on. Call it as soon as the object has an ID.
    /// The reply to a write is checkpointed already, if it is read as the resource's `#[tf(json)]` model.
    pub fn checkpoint(&self, state: &impl Model) -> Result<()> {
        let state = match self.objects.first() {
            Some(ty) => fit_model(state, ty)?,
            None => state.to_value(),
        };
        host::checkpoint(&encode(&state)).map_err(Error::new)
    }

    pub fn warn(&self, summary: impl std::fmt::Display) {
        self.warn_with(Error::new(summary));
    }

    /// A warning with a detail or a path.
    pub fn warn_with(&self, warning: Error) {
        host::report(
            &Diagnostic {
                severity: Severity::Warning,
                ..warning.into_diagnostic()
            }
            .into(),
        );
    }

    /// Fails the request, but lets this code go on to find more errors.
    pub fn report(&self, error: Error) {
        host::report(&error.into());
    }

    /// Masks this text in all the provider's messages and logs.
    pub fn add_secret(&self, secret: &str) {
        host::add_secret(secret);
    }

    /// Asks the client to come back in a later run. False if it cannot.
    #[must_use]
    pub fn defer(&self, reason: Deferral) -> bool {
        host::defer(reason)
    }

    /// In `open` and `renew`: when the client should renew.
    pub fn renew_after(&self, wait: Duration) {
        host::renew_after(wait.as_millis().try_into().unwrap_or(u64::MAX));
    }

    /// In `invoke`: a line for the user.
    pub fn progress(&self, message: impl std::fmt::Display) {
        host::progress(&message.to_string());
    }
}

fn read<T: Model>(bytes: &[u8], ty: &Type) -> Result<T> {
    Ok(T::from_value(&decode(bytes, ty)?, Nulls::Refuse)?)
}

/// Provider data carries its type, as nothing else knows it.
pub(crate) fn provider_data(data: &Value) -> Vec<u8> {
    encode(&data.to_value())
}
