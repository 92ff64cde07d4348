//! Plans, with one file for each subject.

mod computed;
mod defaults;
mod keeping;
mod modifiers;
mod pairing;
mod replacement;

use crate::support::*;
use serde_json::{Value as Json, json};
use tfwasm_engine::{Call, Failure, ImportBy, Private, Source};
use tfwasm_wit::{Diagnostic, Path, Value, codec::msgpack};

fn any_case() -> Json {
    json!({"equality": {"format": "case_insensitive"}})
}

fn computed() -> Json {
    json!({"presence": "computed"})
}

fn kept() -> Json {
    json!({"presence": "computed", "modifiers": ["keep_state"]})
}

fn defaulting(ty: &str, value: Json) -> Json {
    json!({"type": ty, "presence": "optional_computed", "default": {"static": value}, "refinements": {"not_null": true}})
}

fn hooks(ids: &[u32]) -> Json {
    json!({"modifiers": Json::from_iter(ids.iter().map(|id| json!({"hook": {"id": id, "description": format!("Hook {id}")}})))})
}

fn set_to(value: impl Into<Value>) -> Result<Reply, Failure> {
    Ok(Reply::Modified {
        planned: Some(msgpack::encode(&value.into())),
        replace: vec![],
    })
}

#[test]
fn the_plan_that_the_architecture_page_follows() {
    let bench = Bench::new(resource(json!({
        "color": any_case(),
        "ttl": {"type": "number", "presence": "optional_computed", "default": {"static": 60}},
        "records": nested("list", json!({"name": {"key": true}, "id": kept()})),
        "id": kept(),
        "serial": computed(),
    })));
    let www = json!({"name": "www", "id": "r1"});
    let prior = json!({"color": "green", "ttl": 60, "records": [www], "id": "z1", "serial": "7"});
    bench.expect_plan(
        prior.clone(),
        json!({"color": "Green", "records": [{"name": "api"}, {"name": "www"}]}),
        json!({"color": "green", "ttl": 60, "records": [{"name": "api", "id": "?"}, www], "id": "z1", "serial": "?"}),
        &[],
    );
    let only_respelled = json!({"color": "Green", "records": [{"name": "www"}]});
    bench.expect_plan(prior.clone(), only_respelled, prior, &[]);
}
