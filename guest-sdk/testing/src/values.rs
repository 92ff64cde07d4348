//! A state or a plan as one tree, in which an address is a path.

use serde_json::{Value, json};

/// Stands for an unknown value in a plan.
pub const UNKNOWN: &str = "(known after apply)";

pub fn of_state(state: &Value) -> Value {
    let mut tree = json!({});
    for resource in elements(&state["resources"]) {
        for instance in
            elements(&resource["instances"]).filter(|instance| instance.get("deposed").is_none())
        {
            let module = resource["module"].as_str();
            let data = (resource["mode"] == "data").then_some("data");
            let names = [
                module,
                data,
                resource["type"].as_str(),
                resource["name"].as_str(),
            ];
            let index = instance
                .get("index_key")
                .map(|key| format!("[{key}]"))
                .unwrap_or_default();
            let address = names.into_iter().flatten().collect::<Vec<_>>().join(".") + &index;
            *place(&mut tree, &address) = instance["attributes"].clone();
        }
    }
    for (name, output) in state["outputs"].as_object().into_iter().flatten() {
        tree["output"][name] = output["value"].clone();
    }
    tree
}

pub fn of_plan(plan: &Value) -> Value {
    let after = |change: &Value| mark_unknown(change["after"].clone(), &change["after_unknown"]);
    let mut tree = json!({});
    // Data sources that were read while planning appear only here.
    let read = elements(&plan["prior_state"]["values"]["root_module"]["resources"])
        .filter(|it| it["mode"] == "data");
    let changed = elements(&plan["resource_changes"]).filter(|it| !it["change"]["after"].is_null());
    for (resource, value) in read
        .map(|it| (it, it["values"].clone()))
        .chain(changed.map(|it| (it, after(&it["change"]))))
    {
        *place(&mut tree, resource["address"].as_str().unwrap_or_default()) = value;
    }
    for (name, change) in plan["output_changes"].as_object().into_iter().flatten() {
        tree["output"][name] = after(change);
    }
    tree
}

pub fn find<'a>(tree: &'a Value, path: &str) -> Option<&'a Value> {
    steps(path).try_fold(tree, |value, step| match value {
        Value::Array(elements) => elements.get(step.parse::<usize>().ok()?),
        other => other.get(step),
    })
}

fn place<'a>(tree: &'a mut Value, address: &str) -> &'a mut Value {
    steps(address).fold(tree, |value, step| &mut value[step])
}

/// Splits `a.b[0]["c.d"]` into `a`, `b`, `0` and `c.d`.
fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split('"')
        .enumerate()
        .flat_map(|(index, part)| match index % 2 {
            0 => part
                .split(['.', '[', ']'])
                .filter(|step| !step.is_empty())
                .collect(),
            _ => vec![part],
        })
}

fn mark_unknown(mut value: Value, unknown: &Value) -> Value {
    match unknown {
        Value::Bool(true) => return UNKNOWN.into(),
        Value::Array(marks) => {
            for (element, mark) in value.as_array_mut().into_iter().flatten().zip(marks) {
                *element = mark_unknown(element.take(), mark);
            }
        }
        Value::Object(marks) => {
            for (name, mark) in marks {
                value[name] = mark_unknown(value[name].take(), mark);
            }
        }
        _ => {}
    }
    value
}

fn elements(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_key_may_hold_dots() {
        let state = json!({ "resources": [{
            "module": "module.m[0]", "mode": "data", "type": "t", "name": "n",
            "instances": [{ "index_key": "a.b", "attributes": { "list": [1, 2] } }],
        }] });
        assert_eq!(
            find(&of_state(&state), r#"module.m[0].data.t.n["a.b"].list[1]"#),
            Some(&json!(2))
        );
    }

    #[test]
    fn unknowns_are_marked_at_any_depth() {
        let marked = mark_unknown(
            json!({ "a": [{ "b": 1 }] }),
            &json!({ "a": [{ "c": true }], "d": true }),
        );
        assert_eq!(
            marked,
            json!({ "a": [{ "b": 1, "c": UNKNOWN }], "d": UNKNOWN })
        );
    }
}
