//! Resources whose shapes have broken other providers' plans. Each is sent to the API, and takes what comes back.

use tfwasm_sdk::{
    http,
    prelude::*,
    serde::{Serialize, de::DeserializeOwned},
    strings::{CaseInsensitive, HostName, Json},
};

provider!(|provider| provider
    .config::<Config>()
    .resource::<Alias>("fussy_alias")
    .resource::<Bin>("fussy_bin")
    .resource::<Alarm>("fussy_alarm")
    .resource::<Team>("fussy_team")
    .resource::<Key>("fussy_key")
    .resource::<Chain>("fussy_chain")
    .resource::<Blocklist>("fussy_blocklist")
    .resource::<Zone>("fussy_zone"));

#[derive(Model)]
struct Config {
    endpoint: String,
}

#[derive(Model)]
#[tf(json)]
struct Alias {
    target: HostName,
    rules: Json,
}

#[derive(Model)]
#[tf(json)]
struct Bin {
    #[tf(empty_is_null)]
    labels: Option<BTreeMap<String, String>>,
    grant: Option<Set<Grant>>,
}

#[derive(Model)]
struct Grant {
    role: String,
    #[tf(empty_is_null)]
    scope: Option<String>,
}

#[derive(Model)]
#[tf(json)]
struct Alarm {
    level: f64,
}

#[derive(Model)]
#[tf(json)]
struct Team {
    member: Set<Member>,
}

#[derive(Model)]
struct Member {
    login: String,
    #[tf(default = false)]
    admin: bool,
    #[tf(default = false)]
    muted: bool,
    uid: Computed<String>,
}

#[derive(Model)]
#[tf(json)]
struct Key {
    #[tf(block)]
    access: Set<Access>,
    owners: Option<Set<String>>,
}

#[derive(Model)]
struct Access {
    bucket: String,
}

#[derive(Model)]
#[tf(json)]
struct Chain {
    step: Vec<Step>,
}

#[derive(Model)]
struct Step {
    name: String,
    #[tf(keep_state)]
    sid: Computed<String>,
    #[tf(optional, keep_state)]
    port: Computed<i64>,
}

#[derive(Model)]
#[tf(json)]
struct Blocklist {
    entry: Set<Entry>,
}

#[derive(Model)]
struct Entry {
    cidr: String,
    note: Option<String>,
}

#[derive(Model)]
#[tf(json)]
struct Zone {
    names: Vec<CaseInsensitive>,
}

fn put<T: Serialize + DeserializeOwned>(object: T, cx: &Context) -> Result<T> {
    http::Client::new(&cx.provider::<Config>()?.endpoint)?
        .put("/object")
        .json(&object)
        .call()
}

macro_rules! resources {
    ($($model:ty),*) => {$(
        #[define]
        impl Resource for $model {
            fn create(self, cx: &Context) -> Result<Self> {
                put(self, cx)
            }

            fn read(self, cx: &Context) -> Result<Option<Self>> {
                http::Client::new(&cx.provider::<Config>()?.endpoint)?.get("/object").find()
            }

            fn update(self, _: Self, cx: &Context) -> Result<Self> {
                put(self, cx)
            }
        }
    )*};
}

resources!(Alias, Bin, Alarm, Team, Key, Chain, Blocklist, Zone);
