//! A state or a plan as one tree, in which an address is a path.

use serde_json::{Value, json};

/// Stands for an unknown value in a plan.
pub const UNKNOWN: &str = "(known after apply)";

pub fn of_state(state: &Value) -> Value {
    let mut tree = json!({});
    for (address, instance) in instances(state) {
        if instance.get("deposed").is_none() {
            insert(&mut tree, &address, instance["attributes"].clone());
        }
    }
    for (name, output) in entries(&state["outputs"]) {
        tree["output"][name] = output["value"].clone();
    }
    tree
}

/// Whether the state still holds an object at this address that a replacement should have deleted.
pub fn is_deposed(state: &Value, address: &str) -> bool {
    instances(state)
        .iter()
        .any(|(at, instance)| at == address && instance.get("deposed").is_some())
}

fn instances(state: &Value) -> Vec<(String, &Value)> {
    let mut instances = Vec::new();
    for resource in elements(&state["resources"]) {
        let mut names = Vec::from_iter(resource["module"].as_str());
        if resource["mode"] == "data" {
            names.push("data");
        }
        names.extend(resource["type"].as_str());
        names.extend(resource["name"].as_str());
        let address = names.join(".");
        for instance in elements(&resource["instances"]) {
            match instance.get("index_key") {
                Some(key) => instances.push((format!("{address}[{key}]"), instance)),
                None => instances.push((address.clone(), instance)),
            }
        }
    }
    instances
}

pub fn of_plan(plan: &Value) -> Value {
    let mut tree = json!({});
    insert_data_sources(&mut tree, &plan["prior_state"]["values"]["root_module"]);
    for resource in elements(&plan["resource_changes"]) {
        if !resource["change"]["after"].is_null() {
            insert(&mut tree, address(resource), planned(&resource["change"]));
        }
    }
    for (name, change) in entries(&plan["output_changes"]) {
        tree["output"][name] = planned(change);
    }
    tree
}

/// Data sources that were read while planning appear only in the plan's prior state.
fn insert_data_sources(tree: &mut Value, module: &Value) {
    for resource in elements(&module["resources"]) {
        if resource["mode"] == "data" {
            insert(tree, address(resource), resource["values"].clone());
        }
    }
    for child in elements(&module["child_modules"]) {
        insert_data_sources(tree, child);
    }
}

fn address(resource: &Value) -> &str {
    resource["address"].as_str().unwrap_or_default()
}

fn planned(change: &Value) -> Value {
    mark_unknown(change["after"].clone(), &change["after_unknown"])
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

pub fn find<'a>(tree: &'a Value, path: &str) -> Option<&'a Value> {
    descend(tree, &steps(path))
}

/// The error says what is at the path, or why nobody can tell: a misspelt path must not pass for an absent value.
pub fn check_absent(tree: &Value, path: &str) -> Result<(), String> {
    if let Some(value) = find(tree, path) {
        return Err(format!("found {value}"));
    }
    if is_address(path) {
        return Ok(());
    }
    let mut steps = steps(path);
    let last = steps.pop().unwrap_or_default();
    let Some(parent) = descend(tree, &steps) else {
        return Err(format!("there is no {} to look in", steps.join(".")));
    };
    if parent == UNKNOWN {
        return Err(format!("{} is not known yet", steps.join(".")));
    }
    // The state wraps a dynamic value in an object with its type.
    if parent.get("type").is_some()
        && let Some(value) = descend(parent, &["value", last])
    {
        return Err(format!("found {value}"));
    }
    Ok(())
}

/// Whether a path ends at a module, a resource or an output, rather than inside one.
fn is_address(path: &str) -> bool {
    let unquoted: String = path.split('"').step_by(2).collect();
    let names: Vec<_> = unquoted.split('.').collect();
    let mut names = names.as_slice();
    while let ["module", _, rest @ ..] = names {
        names = rest;
    }
    names.strip_prefix(&["data"]).unwrap_or(names).len() <= 2
}

fn descend<'a>(mut value: &'a Value, steps: &[&str]) -> Option<&'a Value> {
    for step in steps {
        value = match value {
            Value::Array(elements) => elements.get(step.parse::<usize>().ok()?)?,
            other => other.get(step)?,
        };
    }
    Some(value)
}

fn insert(mut tree: &mut Value, address: &str, value: Value) {
    for step in steps(address) {
        tree = &mut tree[step];
    }
    *tree = value;
}

/// Splits `a.b[0]["c.d"]` into `a`, `b`, `0` and `c.d`.
fn steps(path: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for (index, part) in path.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            steps.push(part);
        } else {
            steps.extend(part.split(['.', '[', ']']).filter(|step| !step.is_empty()));
        }
    }
    steps
}

pub fn elements(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

pub fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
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

    #[test]
    fn absence_is_not_concluded_from_what_could_not_hold_the_value() {
        let tree = json!({ "t": { "a": {
            "tags": { "env": "a" },
            "unset": null,
            "later": UNKNOWN,
            "dynamic": { "type": ["map", "number"], "value": { "n": 1 } },
        } } });
        for absent in [
            "t.a.tags.team",
            "t.a.unset.team",
            "t.a.dynamic.m",
            "t.b",
            r#"module.m["x.y"].data.t.b[0]"#,
            "output.o",
        ] {
            assert_eq!(check_absent(&tree, absent), Ok(()), "{absent}");
        }
        for doubtful in [
            "t.a.tags.env",
            "t.a.tgas.team",
            "t.b.tags",
            "t.a.later.team",
            "t.a.dynamic.n",
        ] {
            assert!(check_absent(&tree, doubtful).is_err(), "{doubtful}");
        }
    }
}
