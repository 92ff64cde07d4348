use crate::client::{Bytes, Entry, Etcd, json};
use tfwasm_sdk::prelude::*;

/// One key and its value.
#[derive(Model)]
#[tf(validate(exactly_one = ["value", "value_base64"]))]
pub struct Key {
    /// The key's name.
    #[tf(replace, validate(length = 1..))]
    pub key: String,
    /// The value, if it is text.
    pub value: Option<String>,
    /// The value in base64, if it is not.
    #[tf(validate(check(|text, _| decode(text).map(drop), "Must be base64.")))]
    pub value_base64: Option<String>,
    /// The cluster's revision when the key was last written.
    revision: Computed<i64>,
}

#[define(import = "key", identity = "key")]
impl Resource for Key {
    fn create(self, cx: &Context) -> Result<Self> {
        let revision = Etcd::new(cx)?.insert(&self.key, self.bytes()?, 0)?;
        let taken = || {
            Error::new("The key already exists")
                .detail("Import it to manage it here.")
                .at("key")
        };
        Ok(Self {
            revision: revision.ok_or_else(taken)?.into(),
            ..self
        })
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        let entry = Etcd::new(cx)?.get(&self.key)?;
        Ok(entry.map(|entry| Self::of(self.key, entry, self.value_base64.is_some())))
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
    pub fn of(key: String, entry: Entry, as_base64: bool) -> Self {
        let value = entry.value.text().ok().filter(|_| !as_base64);
        let value_base64 = value.is_none().then(|| entry.value.into());
        Self {
            key,
            value,
            value_base64,
            revision: entry.mod_revision.0.into(),
        }
    }

    fn bytes(&self) -> Result<Bytes> {
        match &self.value {
            Some(text) => Ok(Bytes::of(text)),
            None => decode(self.value_base64.clone().unwrap_or_default()),
        }
    }
}

fn decode(base64: String) -> Result<Bytes> {
    Bytes::try_from(base64).context("The value is not base64")
}
