//! Defaults, and the rules that have to see them.

use tfwasm_sdk::{prelude::*, strings::HostName};

use crate::{api, rest_resource};

#[derive(Model)]
#[tf(json)]
pub struct Job {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    comment: Option<String>,
    #[tf(env = "NOTES_KEY")]
    key: Option<String>,
    #[tf(default_with(nobody, "Defaults to nobody."))]
    owner: Option<String>,
}

fn nobody(_: &Context) -> Result<Option<String>> {
    Ok(None)
}

rest_resource!(Job, "jobs");

#[derive(Model)]
pub struct Settings {
    #[tf(env = "NOTES_KEY")]
    key: Option<String>,
    #[tf(default_with(nobody, "Defaults to nobody."))]
    owner: Option<String>,
    seen: Computed<String>,
}

impl DataSource for Settings {
    fn read(self, _: &Context) -> Result<Self> {
        Ok(Self {
            seen: format!("{:?} {:?}", self.key, self.owner).into(),
            ..self
        })
    }
}

/// Has no `read`, so a null in its state might be a setting that an older release lacked.
#[derive(Model)]
#[tf(json)]
pub struct License {
    id: Computed<String>,
    name: String,
    #[tf(env = "NOTES_KEY", replace)]
    key: Option<String>,
}

#[define]
impl Resource for License {
    fn create(self, cx: &Context) -> Result<Self> {
        api(cx)?.post("/licenses").json(&self).call()
    }
}

#[derive(Model)]
#[tf(json)]
pub struct Pool {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    #[tf(default = 10)]
    min: u32,
    #[tf(validate(at_least_attribute = "min"))]
    max: Option<u32>,
    #[tf(validate(conflicts_with = "min"))]
    fixed_size: Option<u32>,
    listener: Option<Listener>,
    ports: Option<Vec<Port>>,
    origins: Option<Vec<Origin>>,
    #[tf(validate(unique_values))]
    hosts: Option<Vec<HostName>>,
}

#[derive(Model)]
struct Listener {
    #[tf(default = "tls")]
    mode: String,
    #[tf(validate(required_when("mode", ["tls"])))]
    certificate: Option<String>,
    #[tf(validate(forbidden_when("mode", ["tls"])))]
    banner: Option<String>,
}

#[derive(Model)]
struct Port {
    #[tf(key)]
    number: u16,
    #[tf(key, default = "tcp")]
    protocol: String,
}

#[derive(Model)]
struct Origin {
    #[tf(key)]
    host: HostName,
    weight: u8,
}

rest_resource!(Pool, "pools");

#[derive(Model)]
#[tf(json)]
pub struct Bucket {
    #[tf(keep_state)]
    id: Computed<String>,
    #[tf(optional, keep_state, validate(conflicts_with = "name_prefix"))]
    name: Computed<String>,
    #[tf(optional, keep_state, validate(conflicts_with = "name"))]
    name_prefix: Computed<String>,
}

rest_resource!(Bucket, "buckets");

#[derive(Model)]
pub struct Ping {
    #[tf(default = 3)]
    times: u8,
    message: Option<String>,
}

impl Action for Ping {
    fn invoke(self, cx: &Context) -> Result<()> {
        cx.progress(format_args!("{} pings of {:?}", self.times, self.message));
        Ok(())
    }
}
