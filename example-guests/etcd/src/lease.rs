use crate::client::{Bytes, Etcd, Int, Json, Unless, json};
use serde::Deserialize;
use std::time::Duration;
use tfwasm_sdk::prelude::*;

/// A lease that is kept alive while Terraform uses it, and revoked afterwards. If Terraform dies, it runs out.
#[derive(Model)]
pub struct Lease {
    /// How many seconds the lease lasts unless it is renewed.
    #[tf(default = 60, validate(range = 1..))]
    ttl: u32,
    /// A key to hold for as long as the lease, as a lock or a sign of life. It must not exist yet.
    #[tf(validate(length = 1..))]
    key: Option<String>,
    /// That key's value.
    #[tf(validate(also_requires = "key"))]
    value: Option<String>,
    /// The lease's ID, in hexadecimal as `etcdctl` takes it.
    id: Computed<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "UPPERCASE")]
struct Granted {
    id: Int,
    ttl: Int,
}

#[define]
impl Ephemeral for Lease {
    fn open(self, cx: &Context) -> Result<Self> {
        let etcd = Etcd::new(cx)?;
        let granted: Granted = etcd.call("lease/grant", json!({ "TTL": self.ttl }))?;
        granted.keep(cx)?;
        if let Some(key) = &self.key
            && etcd
                .insert(
                    key,
                    Bytes::of(self.value.as_deref().unwrap_or_default()),
                    granted.id.0,
                )?
                .is_none()
        {
            Self::close(cx)?;
            return Err(Error::new("The key already exists")
                .detail("Another run may be holding it.")
                .at("key"));
        }
        Ok(Self {
            id: format!("{:016x}", granted.id.0).into(),
            ..self
        })
    }

    fn renew(cx: &Context) -> Result<()> {
        // Keeping alive is a stream, whose messages the gateway wraps.
        #[derive(Deserialize)]
        struct Message {
            result: Granted,
        }
        Etcd::new(cx)?
            .call::<Message>("lease/keepalive", kept(cx)?)?
            .result
            .keep(cx)
    }

    fn close(cx: &Context) -> Result<()> {
        Etcd::new(cx)?
            .run("lease/revoke", kept(cx)?)
            .unless("requested lease not found")
            .map(drop)
    }
}

impl Granted {
    fn keep(&self, cx: &Context) -> Result<()> {
        ensure!(self.ttl.0 > 0, "The lease has run out, or was revoked");
        cx.renew_after(Duration::from_secs(self.ttl.0.cast_unsigned()) / 3);
        cx.set_private("lease", &json!({ "ID": self.id.0.to_string() }))
    }
}

/// The request that names the lease.
fn kept(cx: &Context) -> Result<Json> {
    cx.private("lease")?.context("The lease was never granted")
}
