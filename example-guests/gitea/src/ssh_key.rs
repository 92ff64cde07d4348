use crate::api::api;
use tfwasm_sdk::{prelude::*, strings::Trimmed};

/// An SSH key of the user whose token the provider has.
#[derive(Model)]
#[tf(json)]
pub struct SshKey {
    /// The number that Gitea gave it.
    #[tf(keep_state)]
    id: Computed<i64>,
    /// Its name in the user's settings.
    title: String,
    /// The public key, as in a `.pub` file.
    #[tf(json(rename = "key"))]
    public_key: Trimmed,
    /// Its SHA-256 fingerprint.
    fingerprint: Computed<String>,
}

#[define(import = "id")]
impl Resource for SshKey {
    fn create(self, cx: &Context) -> Result<Self> {
        api(cx)?.post("/user/keys").json(&self).call()
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        api(cx)?.get(self.path()).find()
    }

    fn delete(self, cx: &Context) -> Result<()> {
        api(cx)?.delete(self.path()).find::<http::Ignored>()?;
        Ok(())
    }
}

impl SshKey {
    fn path(&self) -> String {
        format!("/user/keys/{}", self.id)
    }
}
