//! A provider for an API that renames colours, confuses null with empty, and adds elements of its own.
//!
//! There is no code here to compare or filter values. The model declares each habit, and the host does the rest.

use tfwasm_sdk::{http, prelude::*, wait_until};

provider!(|provider| provider
    .config::<Config>()
    .resource::<Thing>("quirks_thing")
    .data_source_of::<Thing>("quirks_thing", &["id"])
    .ask_http("${provider.endpoint}"));

/// Manages things in an API with bad habits.
#[derive(Model)]
struct Config {
    /// The API's URL.
    endpoint: String,
    /// Sent as a bearer token.
    #[tf(sensitive)]
    token: Option<String>,
}

/// A thing.
#[derive(Model)]
#[tf(json)]
struct Thing {
    /// The ID that the API gave it.
    #[tf(keep_state)]
    id: Computed<String>,
    /// Its name.
    #[tf(replace)]
    name: String,
    /// Its colour, by any name that the API knows.
    #[tf(aliases = "color", empty_is_null)]
    color: Option<String>,
    /// What it is for.
    #[tf(empty_is_null)]
    description: Option<String>,
    /// How much it weighs.
    #[tf(empty_is_null)]
    weight: Option<i64>,
    /// Labels of your choosing.
    #[tf(empty_is_null)]
    labels: Option<Set<String>>,
    /// The API keys that may use it.
    #[tf(block, extras = "server_api_keys")]
    api_keys: Set<ApiKey>,
    /// The API keys that someone else has given access.
    server_api_keys: Computed<Set<ApiKey>>,
}

#[derive(Model)]
struct ApiKey {
    /// The key's ID.
    #[tf(key)]
    api_key_id: String,
    /// What the key may do.
    role_names: Set<String>,
}

#[derive(Model)]
#[tf(json)]
struct Reply {
    #[tf(flatten)]
    thing: Thing,
    color_aliases: Vec<String>,
    status: String,
}

impl Reply {
    fn into_thing(self, cx: &Context) -> Result<Thing> {
        if let Some(color) = &self.thing.color {
            cx.record_aliases("color", color, &self.color_aliases)?;
        }
        Ok(self.thing)
    }
}

fn api(cx: &Context) -> Result<http::Client> {
    let Config { endpoint, token } = cx.provider()?;
    let mut client = http::Client::new(&endpoint)?;
    if let Some(token) = token {
        client = client.bearer(token);
    }
    Ok(client)
}

#[define(import = "id")]
impl Resource for Thing {
    fn create(self, cx: &Context) -> Result<Self> {
        let api = api(cx)?;
        let mut reply: Reply = api.post("/things").json(&self).call()?;
        if reply.status == "pending" {
            let pending = reply.into_thing(cx)?;
            cx.checkpoint(&pending)?;
            reply = wait_until(|| {
                let reply: Reply = api.get(["things", &pending.id]).call()?;
                Ok((reply.status == "ready").then_some(reply))
            })?;
        }
        reply.into_thing(cx)
    }

    fn read(self, cx: &Context) -> Result<Option<Self>> {
        match api(cx)?.get(["things", &self.id]).find::<Reply>()? {
            Some(reply) => Ok(Some(reply.into_thing(cx)?)),
            None => Ok(None),
        }
    }

    fn update(self, _: Self, cx: &Context) -> Result<Self> {
        let reply: Reply = api(cx)?.put(["things", &self.id]).json(&self).call()?;
        reply.into_thing(cx)
    }

    fn delete(self, cx: &Context) -> Result<()> {
        let request = api(cx)?.delete(["things", &self.id]);
        request.find::<http::Ignored>()?;
        Ok(())
    }
}
