use crate::client::{Bytes, Entry, Etcd, json};
use tfwasm_sdk::prelude::*;

/// One key and its value.
#[derive(Model)]
#[tf(validate(exactly_one = ["value", "value_base64"]))]
pub struct Key {
    /// The key's name. Terraform puts every string in Unicode's normal form C, so no other key can be managed.
    #[tf(replace, validate(length = 1..))]
    key: String,
    /// The value, if it is text.
    value: Option<String>,
    /// The value in base64, for bytes that a string would not keep: what is not UTF-8 in Unicode's normal form C.
    /// `filebase64` reads any file exactly.
    #[tf(validate(check(is_base64, "Must be base64.")))]
    value_base64: Option<String>,
    /// The cluster's revision when the key was last written.
    revision: Computed<i64>,
}

#[define(import = "key", identity = "key")]
impl Resource for Key {
    fn create(self, cx: &Context) -> Result<Self> {
        let revision = Etcd::new(cx)?.insert(&self.key, self.bytes()?, 0)?;
        let Some(revision) = revision else {
            return Err(Error::new("The key already exists")
                .detail("Import it to manage it here.")
                .at("key"));
        };
        Ok(Self {
            revision: revision.into(),
            ..self
        })
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        let Some(entry) = Etcd::new(cx)?.get(&self.key)? else {
            return Ok(None);
        };
        let mut key = Self::of(self.key, &entry);
        // Whoever wrote the value in base64 gets it back so, even if it is text.
        if self.value_base64.is_some() {
            key.value = None;
            key.value_base64 = Some(entry.value.base64());
        }
        Ok(Some(key))
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        Ok(Self {
            revision: Etcd::new(cx)?.put(&self.key, self.bytes()?)?.into(),
            ..self
        })
    }

    fn delete(self, cx: &Context) -> Result<()> {
        Etcd::new(cx)?.run("kv/deleterange", json!({ "key": Bytes::of(self.key) }))
    }
}

impl Key {
    pub fn of(key: String, entry: &Entry) -> Self {
        Self {
            key,
            value: entry.value.text().ok(),
            value_base64: entry.value.base64_unless_text(),
            revision: entry.mod_revision.0.into(),
        }
    }

    fn bytes(&self) -> Result<Bytes> {
        Bytes::from_either(&self.value, &self.value_base64)
    }
}

fn is_base64(text: String, _: &Context) -> Result<()> {
    Bytes::from_base64(&text)?;
    Ok(())
}
