//! What the client keeps of an object beside its state.

use super::Private;
use crate::report::WriteOnlyValues;
use tfwasm_wit::Value;

#[derive(Default)]
pub(crate) struct ObjectData {
    pub private: Private,
    /// As the request brought it.
    pub stored_identity: Value,
    /// As the guest set it.
    pub new_identity: Value,
    pub write_only: WriteOnlyValues,
}

impl ObjectData {
    pub fn set_private(&mut self, key: String, json: Option<String>) -> Result<(), String> {
        if json
            .as_ref()
            .is_some_and(|json| self.write_only.are_in(json))
        {
            return Err(format!(
                "The private key {key:?} would put a write-only value in the state. Keep a hash instead."
            ));
        }
        self.private.set(key, json)
    }

    pub fn identity(&self) -> &Value {
        if self.new_identity.is_null() {
            &self.stored_identity
        } else {
            &self.new_identity
        }
    }
}
