//! Resources that read replies without `#[tf(json)]`, so that only the host stands between a reply and the state.

use tfwasm_sdk::serde::{Deserialize, Serialize};
use tfwasm_sdk::{Definition, Handler, Operation, Schema, prelude::*, serde_json};

use crate::{api, rest_resource};

/// Has a null for whatever a reply omits.
pub struct Record;

const ATTRIBUTES: [&str; 5] = ["id", "name", "region", "comment", "secret"];

impl Handler for Record {
    fn define(&self) -> Definition {
        let schema = Schema::object()
            .attribute("id", Schema::string().computed().keep_state())
            .attribute("name", Schema::string())
            .attribute("region", Schema::string().replace())
            .attribute("comment", Schema::string().optional())
            .attribute("secret", Schema::string().computed().sensitive());
        Definition::new(schema).operations([Operation::Read, Operation::Update, Operation::Delete])
    }

    fn create(&self, planned: Value, cx: &Context) -> Result<Value> {
        fetch(api(cx)?.post("/records").json(&body(&planned)))
    }

    fn read(&self, state: Value, cx: &Context) -> Result<Value> {
        fetch(api(cx)?.get(["records", id(&state)?]))
    }

    fn update(&self, planned: Value, _prior: Value, cx: &Context) -> Result<Value> {
        let request = api(cx)?.put(["records", id(&planned)?]);
        fetch(request.json(&body(&planned)))
    }

    fn delete(&self, prior: Value, cx: &Context) -> Result<()> {
        let request = api(cx)?.delete(["records", id(&prior)?]);
        request.find::<http::Ignored>().map(drop)
    }
}

fn id(record: &Value) -> Result<&str> {
    record.field("id").as_str().context("The record has no ID")
}

fn body(planned: &Value) -> Value {
    Value::object(["name", "region", "comment"].map(|name| (name, planned.field(name).clone())))
}

/// Parses the body by itself, as an SDK in another language might, so that no check of this SDK's sees it.
fn fetch(request: http::Request) -> Result<Value> {
    let response = request.send()?.ok()?;
    let reply: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let attributes = ATTRIBUTES.map(|name| (name, reply.field(name).clone()));
    Ok(Value::object(attributes))
}

#[derive(Model, Serialize, Deserialize)]
#[serde(crate = "tfwasm_sdk::serde")]
pub struct Webhook {
    #[tf(keep_state)]
    id: Computed<String>,
    name: Option<String>,
    #[tf(replace)]
    region: Option<String>,
    comment: Option<String>,
    #[tf(sensitive)]
    secret: Computed<String>,
}

rest_resource!(Webhook, "webhooks");
