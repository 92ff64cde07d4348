//! The stage on a schema and values alone, with modifiers that are closures.

use super::*;
use crate::{compare::at_once, schema::LoadedDefinition};
use async_trait::async_trait;
use serde_json::{Value as Json, json};
use std::{collections::BTreeSet, sync::Arc};
use tfwasm_wit::{Path, Value, codec::msgpack};

#[derive(Clone)]
struct Scripted(fn(&Target) -> Vec<Change>);

#[async_trait]
impl Modifier for Scripted {
    async fn instantiate(&self) -> Result<Box<dyn ModifierInstance>, String> {
        Ok(Box::new(self.clone()))
    }
}

#[async_trait]
impl ModifierInstance for Scripted {
    async fn adjust(&mut self, target: &Target<'_>) -> Result<Vec<Edit>, String> {
        Ok(self.0(target)
            .into_iter()
            .map(|change| Edit {
                path: Path::default(),
                change,
            })
            .collect())
    }

    async fn review(&mut self, target: &Target<'_>, _: Action) -> Result<Vec<Finding>, String> {
        Ok(vec![Finding::Deny(target.planned.to_string())])
    }
}

fn attached(attribute: &str, right: &str, script: fn(&Target) -> Vec<Change>) -> AttachedModifier {
    let description = json!({"rights": [right], "settings": {"type": {"object": {}}}});
    AttachedModifier {
        name: "rule".into(),
        modifier: Arc::new(Scripted(script)),
        description: serde_json::from_value(description).unwrap(),
        attach: vec![format!("thing.{attribute}").trim_end_matches('.').into()],
        may: serde_json::from_value(json!([right])).unwrap(),
        warn_only: false,
        sensitive: false,
        settings: Value::Null,
        when: None,
        journal: Journal::default(),
    }
}

fn resource() -> LoadedDefinition {
    let attributes = json!({
        "id": {"presence": "computed"},
        "names": {"type": {"list": {}}},
        "pin": {"sensitive": true},
        "region": {"presence": "optional_computed"},
        "serial": {"presence": "computed"},
        "zone": {"presence": "optional_computed", "modifiers": ["replace"]},
    });
    let definition = json!({"name": "thing", "operations": ["update"], "schema": {"type": {"object": attributes}}});
    LoadedDefinition::new(serde_json::from_value(definition).unwrap(), 0)
}

fn value(json: &Json) -> Value {
    fn with_unknowns(value: &Value) -> Value {
        if value.as_str() == Some("?") {
            Value::UNKNOWN
        } else {
            value.with_parts(value.parts().map(with_unknowns))
        }
    }
    with_unknowns(&json.into())
        .convert(&resource().schema.ty)
        .unwrap()
}

fn keep(_: &Target) -> Vec<Change> {
    vec![Change::KeepPrior]
}

fn append_x(target: &Target) -> Vec<Change> {
    let text = format!("{}x", target.planned.as_str().unwrap_or_default());
    vec![Change::SetComputed(msgpack::encode(&text.into()))]
}

struct Outcome {
    planned: Value,
    partly_unknown: BTreeSet<String>,
    messages: Vec<crate::report::Message>,
}

/// Plans `names` for an object that has `["a", "b"]`.
fn adjust(modifiers: &[AttachedModifier], names: Json, were_partly_unknown: &[&str]) -> Outcome {
    let object = |names: &Json| json!({"id": "1", "names": names, "region": "r", "serial": "s", "zone": "z"});
    let config = value(&json!({"names": names}));
    let prior = value(&object(&json!(["a", "b"])));
    let planned = value(&object(&names));
    let marks: BTreeSet<_> = were_partly_unknown
        .iter()
        .map(|place| place.to_string())
        .collect();
    let values = Values {
        config: &config,
        prior: &prior,
        planned: &planned,
    };
    let resource = resource();
    let mut stage = ModifierStage::new(modifiers, &resource);
    let adjusted = at_once(stage.adjust(Planner::Guest, values, &marks));
    Outcome {
        planned: adjusted.plan.planned,
        partly_unknown: adjusted.partly_unknown,
        messages: adjusted.messages,
    }
}

#[test]
fn each_modifier_sees_what_the_one_before_it_planned() {
    let twice = [
        attached("region", "set-computed", append_x),
        attached("region", "set-computed", append_x),
    ];
    let adjusted = adjust(&twice, json!(["a", "b"]), &[]);
    assert_eq!(adjusted.planned.field("region").as_str(), Some("rxx"));
}

#[test]
fn setting_a_value_neither_redirects_nor_replaces() {
    for (attribute, reason) in [
        ("id", "identifies"),
        ("serial", "already set"),
        ("zone", "would replace"),
    ] {
        let adjusted = adjust(
            &[attached(attribute, "set-computed", append_x)],
            json!(["a", "b"]),
            &[],
        );
        let [refusal] = adjusted.messages.as_slice() else {
            panic!("{attribute} must be refused once")
        };
        assert!(
            refusal.is_error() && refusal.diagnostic.detail.contains(reason),
            "{refusal:?}"
        );
    }
}

#[test]
fn a_kept_list_never_moves_a_configured_element() {
    let planned = |names| {
        adjust(&[attached("names", "keep-prior", keep)], names, &[])
            .planned
            .field("names")
            .clone()
    };
    assert_eq!(planned(json!(["a", "c"])), Value::list(["a", "b"]));
    assert_eq!(planned(json!(["b", "a"])), Value::list(["b", "a"]));
    assert_eq!(planned(json!(["b"])), Value::list(["b"]));
    // The unknown may turn out as "b".
    assert_eq!(planned(json!(["?"])), Value::list([Value::UNKNOWN]));
}

#[test]
fn what_the_saved_plan_could_not_keep_is_not_kept_during_apply() {
    let keep_if_known = |target: &Target| {
        if target.planned.is_wholly_known() {
            keep(target)
        } else {
            Vec::new()
        }
    };
    let modifiers = [attached("names", "keep-prior", keep_if_known)];
    assert_eq!(
        adjust(&modifiers, json!(["?", "c"]), &[]).partly_unknown,
        BTreeSet::from(["modifier 0: names".into()])
    );
    let during_apply = adjust(&modifiers, json!(["a", "c"]), &["modifier 0: names"]);
    assert_eq!(
        *during_apply.planned.field("names"),
        Value::list(["a", "c"])
    );
}

#[test]
fn a_review_sees_no_secret_that_it_was_not_granted() {
    let planned = value(&json!({"pin": "1234"}));
    let values = Values {
        config: &planned,
        prior: &Value::Null,
        planned: &planned,
    };
    let modifiers = [attached("", "deny", keep)];
    let messages =
        at_once(ModifierStage::new(&modifiers, &resource()).review(values, Action::Create));
    assert!(messages[0].is_error() && messages[0].diagnostic.detail.contains("pin = (unknown)"));
}

#[test]
fn what_one_modifier_could_not_keep_is_still_kept_by_another() {
    let modifiers = [
        attached("names", "keep-prior", |_| Vec::new()),
        attached("names", "keep-prior", keep),
    ];
    let during_apply = adjust(&modifiers, json!(["a", "c"]), &["modifier 0: names"]);
    assert_eq!(
        *during_apply.planned.field("names"),
        Value::list(["a", "b"])
    );
}
