//! Resources that each declare one habit of an API, and otherwise pass on what it says.

use crate::EngineResponder;
use tfwasm_sdk::{
    prelude::*,
    strings::{Json, Trimmed},
};

/// The API merges what it is sent into what it has.
#[derive(Model)]
#[tf(json)]
pub struct Merged {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    description: Option<String>,
    tags: Option<BTreeMap<String, String>>,
    mode: Option<KnownMode>,
    #[tf(write_only)]
    password: Option<String>,
}

/// The API adds a label.
#[derive(Model)]
#[tf(json)]
pub struct Labelled {
    #[tf(keep_state)]
    id: Computed<String>,
    #[tf(drop_extras)]
    labels: BTreeMap<String, String>,
}

/// The API gains modes.
#[derive(Model)]
#[tf(json)]
pub struct Growing {
    #[tf(keep_state)]
    id: Computed<String>,
    mode: Mode,
}

#[derive(Model)]
enum Mode {
    Strict,
    Lax,
    #[tf(other)]
    Other(String),
}

/// The API gains modes, but the model does not say so.
#[derive(Model)]
#[tf(json)]
pub struct Fixed {
    #[tf(keep_state)]
    id: Computed<String>,
    mode: KnownMode,
}

#[derive(Model)]
enum KnownMode {
    Strict,
    Lax,
}

/// The API trims the key.
#[derive(Model)]
#[tf(json)]
pub struct Trimming {
    #[tf(keep_state)]
    id: Computed<String>,
    public_key: Trimmed,
}

/// The API masks the secret.
#[derive(Model)]
#[tf(json)]
pub struct Masking {
    #[tf(keep_state)]
    id: Computed<String>,
    name: String,
    #[tf(sensitive, not_returned)]
    secret: String,
}

fn api(cx: &Context) -> Result<http::Client> {
    let url = cx.provider::<EngineResponder>()?.api;
    http::Client::new(&url.context("The provider has no `api`")?)
}

macro_rules! resources {
    ($($model:ty),*) => {$(
        #[define(import = "id")]
        impl Resource for $model {
            fn create(self, cx: &Context) -> Result<Self> {
                api(cx)?.post("/things").json(&self).call()
            }

            fn read(self, cx: &Context) -> Result<Option<Self>> {
                api(cx)?.get(["things", &self.id]).find()
            }

            fn update(self, prior: Self, cx: &Context) -> Result<Self> {
                api(cx)?.patch(["things", &self.id]).merge_patch(&prior, &self).call()
            }

            fn delete(self, cx: &Context) -> Result<()> {
                api(cx)?.delete(["things", &self.id]).find::<http::Ignored>()?;
                Ok(())
            }
        }
    )*};
}

resources!(Merged, Labelled, Growing, Fixed, Trimming, Masking);

/// The API has its own names and an envelope, and answers an update with nothing.
#[derive(Model)]
#[tf(json(rename_all = "camelCase", envelope = "thing"))]
pub struct Shaped {
    #[tf(keep_state)]
    id: Computed<String>,
    display_name: String,
    #[tf(json(embedded, rename = "spec"))]
    policy: Json,
    quota: Option<Number>,
    #[tf(replace, default = true)]
    auto_init: bool,
}

#[define(import_form = "things/ID")]
impl Resource for Shaped {
    fn create(self, cx: &Context) -> Result<Self> {
        api(cx)?.post("/things").json(&self).call()
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        api(cx)?.get(["things", &self.id]).find()
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        let request = api(cx)?.put(["things", &self.id]);
        request.json(&self).call_over(&self)
    }

    fn import(id: &str, _: &Context) -> Result<Self> {
        let id = id.strip_prefix("things/").context("Expected things/ID")?;
        Ok(Self {
            id: id.into(),
            ..Self::blank()
        })
    }
}
