//! Models with something to lose to a reply that is not the whole object.

use tfwasm_sdk::{prelude::*, wait_until};

use crate::{api, rest_resource};

#[derive(Model)]
#[tf(json)]
pub struct Account {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    #[tf(replace)]
    region: String,
    role: Role,
    quota: u8,
    comment: Option<String>,
    storage: Option<Storage>,
    /// Only the reply to a POST holds it.
    #[tf(sensitive)]
    secret: Computed<String>,
    /// Likewise, but the plan of an update knows it.
    #[tf(sensitive, keep_state)]
    recovery_code: Computed<Option<String>>,
    /// Every write raises it.
    serial: Computed<u64>,
}

#[derive(Model)]
enum Role {
    Admin,
    Editor,
    Viewer,
}

#[derive(Model)]
struct Storage {
    #[tf(replace)]
    zone: String,
    gigabytes: u32,
}

rest_resource!(Account, "accounts");

/// Has no `update`, so nothing of it can change.
#[derive(Model)]
#[tf(json)]
pub struct Grant {
    id: Computed<String>,
    name: String,
    scope: String,
    days: u32,
    renewable: bool,
    hosts: Vec<String>,
    reason: Option<String>,
}

rest_resource!(Grant, "grants", {});

#[derive(Model)]
#[tf(json)]
pub struct Volume {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    /// The API takes it in a POST, and never tells it.
    #[tf(default = true, replace)]
    encrypted: bool,
}

#[define(identity = "id", import_form = "volumes/ID")]
impl Resource for Volume {
    fn create(self, cx: &Context) -> Result<Self> {
        api(cx)?.post("/volumes").json(&self).call()
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        api(cx)?.get(["volumes", &self.id]).find()
    }

    fn update(self, _prior: Self, cx: &Context) -> Result<Self> {
        api(cx)?.put(["volumes", &self.id]).json(&self).call()
    }

    fn import(id: &str, _: &Context) -> Result<Self> {
        let id = id.strip_prefix("volumes/").context("Not a volume")?;
        Ok(Self {
            id: id.into(),
            ..Self::blank()
        })
    }
}

#[derive(Model)]
pub struct Volumes {
    /// Whether to build each result from `blank`, or else to pass on the API's own.
    from_blank: bool,
}

impl List for Volumes {
    type Resource = Volume;

    fn list(self, results: &mut Results<Volume>, cx: &Context) -> Result<()> {
        for mut volume in api(cx)?.get("/volumes").call::<Vec<Volume>>()? {
            if self.from_blank {
                volume = Volume {
                    id: volume.id,
                    name: volume.name,
                    ..Volume::blank()
                };
            }
            results.emit(&volume.name, &volume)?;
        }
        Ok(())
    }
}

#[derive(Model)]
#[tf(json)]
pub struct Cluster {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    size: u32,
    leader: Machine,
    workers: Vec<Machine>,
    spares: BTreeMap<String, Machine>,
}

#[derive(Model)]
struct Machine {
    #[tf(key)]
    name: String,
    address: Computed<String>,
}

rest_resource!(Cluster, "clusters", {
    fn update(self, _prior: Self, cx: &Context) -> Result<Self> {
        let request = api(cx)?.put(["clusters", &self.id]).json(&self);
        request.send()?.ok()?;
        cx.checkpoint(&self)?;
        api(cx)?.get(["clusters", &self.id]).call()
    }
});

/// The example of the SDK's page, which waits for what it has made.
#[derive(Model)]
#[tf(json)]
pub struct Disk {
    #[tf(keep_state)]
    id: Computed<String>,
    bytes: u64,
    status: Computed<String>,
}

#[define(import = "id", identity = "id", timeouts(create = "20m"))]
impl Resource for Disk {
    fn create(self, cx: &Context) -> Result<Self> {
        let disk: Self = api(cx)?.post("/disks").json(&self).call()?;
        cx.checkpoint(&disk)?;
        wait_until(|| {
            let now: Self = api(cx)?.get(["disks", &disk.id]).call()?;
            Ok((*now.status == "ready").then_some(now))
        })
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        api(cx)?.get(["disks", &self.id]).find()
    }

    fn delete(self, cx: &Context) -> Result<()> {
        let request = api(cx)?.delete(["disks", &self.id]);
        request.find::<http::Ignored>().map(drop)
    }
}
