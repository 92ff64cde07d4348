use crate::client::{Bytes, Etcd, Int, Unless, json};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tfwasm_sdk::prelude::*;

/// A lease that is kept alive while Terraform uses it, and revoked afterwards. If Terraform dies, it runs out.
///
/// If the lease or its key is lost in the meantime, the run fails. The client reports that only once it is done with
/// the lease.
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

/// What renewing and closing need to know. It is the lease's private data.
#[derive(Serialize, Deserialize)]
struct Held {
    id: i64,
    key: Option<String>,
}

/// A lease as etcd describes it. One that is gone has no time to live.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    #[serde(rename = "ID")]
    id: Int,
    #[serde(rename = "TTL")]
    ttl: Int,
    #[serde(rename = "grantedTTL")]
    granted_ttl: Int,
    keys: Vec<Bytes>,
}

#[define]
impl Ephemeral for Lease {
    fn open(self, cx: &Context) -> Result<Self> {
        let etcd = Etcd::new(cx)?;
        let granted: Status = etcd.call("lease/grant", json!({ "TTL": self.ttl }))?;
        let held = Held {
            id: granted.id.0,
            key: self.key.clone(),
        };
        if let Some(key) = &self.key {
            let value = Bytes::of(self.value.as_deref().unwrap_or_default());
            if etcd.insert(key, value, held.id)?.is_none() {
                held.revoke(&etcd)?;
                return Err(Error::new("The key already exists")
                    .detail("Another run may be holding it.")
                    .at("key"));
            }
        }
        cx.set_private("lease", &held)?;
        cx.renew_after(granted.time_to_renewal());
        Ok(Self {
            id: format!("{:016x}", held.id).into(),
            ..self
        })
    }

    fn renew(cx: &Context) -> Result<()> {
        // Keeping alive is a stream, whose messages the gateway wraps.
        #[derive(Deserialize)]
        struct Message {
            result: Status,
        }
        let request = json!({ "ID": Held::recall(cx)?.id.to_string() });
        let Message { result } = Etcd::new(cx)?.call("lease/keepalive", request)?;
        if result.ttl.0 <= 0 {
            return Err(lease_lost());
        }
        cx.renew_after(result.time_to_renewal());
        Ok(())
    }

    /// A client may keep quiet about a renewal that failed, so this is where a loss is sure to be reported.
    fn close(cx: &Context) -> Result<()> {
        let etcd = Etcd::new(cx)?;
        let held = Held::recall(cx)?;
        let request = json!({ "ID": held.id.to_string(), "keys": held.key.is_some() });
        let status: Status = etcd.call("lease/timetolive", request)?;
        if status.granted_ttl.0 == 0 {
            return Err(lease_lost());
        }
        held.revoke(&etcd)?;
        if let Some(key) = &held.key {
            ensure!(
                status.keys.contains(&Bytes::of(key)),
                "The key {key:?} was deleted or overwritten while the lease held it"
            );
        }
        Ok(())
    }
}

impl Held {
    fn recall(cx: &Context) -> Result<Self> {
        cx.private("lease")?.context("The lease was never granted")
    }

    fn revoke(&self, etcd: &Etcd) -> Result<()> {
        etcd.run("lease/revoke", json!({ "ID": self.id.to_string() }))
            .unless("requested lease not found")?;
        Ok(())
    }
}

impl Status {
    fn time_to_renewal(&self) -> Duration {
        Duration::from_secs(self.ttl.0.unsigned_abs()) / 3
    }
}

fn lease_lost() -> Error {
    Error::new("The lease was lost").detail(
        "It ran out or was revoked while it was in use, so its key was not held throughout.",
    )
}
