//! What `terraform show -json` prints for a plan. It has no schema, so one is made up from the values.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value as Json;
use std::collections::BTreeSet;
use tfwasm_wit::{
    Path, Step, Type, Value,
    schema::{Node, Shape},
};

#[derive(Deserialize)]
pub struct Plan {
    /// What a state's JSON lacks. An empty plan has no changes.
    #[serde(rename = "planned_values")]
    _is_a_plan: serde::de::IgnoredAny,
    #[serde(default)]
    pub resource_changes: Vec<Resource>,
}

#[derive(Deserialize)]
pub struct Resource {
    pub address: String,
    pub mode: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub change: Shown,
}

/// The masks have the shape of the values, with `true` where they apply.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Shown {
    actions: Vec<String>,
    before: Json,
    after: Json,
    after_unknown: Json,
    before_sensitive: Json,
    after_sensitive: Json,
    replace_paths: Vec<Vec<Json>>,
}

pub struct Change {
    pub schema: Node,
    pub prior: Value,
    pub planned: Value,
    pub replace: Vec<Path>,
    pub deletes: bool,
}

impl Shown {
    pub fn typed(&self) -> Result<Change> {
        let prior = Value::from(&self.before);
        let planned = with_unknowns(&self.after, &self.after_unknown);
        let schema = object(
            &[&prior, &planned],
            &[&self.before_sensitive, &self.after_sensitive],
        );
        let ty = schema.ty();
        Ok(Change {
            prior: prior.convert(&ty)?,
            planned: planned.convert(&ty)?,
            replace: self
                .replace_paths
                .iter()
                .map(|steps| path(&ty, steps))
                .collect(),
            deletes: self.actions.iter().any(|action| action == "delete"),
            schema,
        })
    }
}

fn with_unknowns(value: &Json, mask: &Json) -> Value {
    match (value, mask) {
        (_, Json::Bool(true)) => Value::UNKNOWN,
        (Json::Array(elements), _) => Value::list(
            elements
                .iter()
                .enumerate()
                .map(|(index, it)| with_unknowns(it, &mask[index])),
        ),
        (Json::Object(known), _) => {
            // An unknown attribute stands only in the mask.
            let names = known
                .keys()
                .chain(mask.as_object().into_iter().flat_map(|mask| mask.keys()));
            Value::map(names.map(|name| (name, with_unknowns(&value[name], &mask[name]))))
        }
        _ => value.into(),
    }
}

/// A schema that fits all these values.
fn infer(values: &[&Value], sensitive: &[&Json]) -> Node {
    let present: Vec<_> = values
        .iter()
        .copied()
        .filter(|it| it.is_present())
        .collect();
    let parts: Vec<_> = present.iter().flat_map(|it| it.parts()).collect();
    let all = |is_of_kind: fn(&Value) -> bool| present.iter().all(|it| is_of_kind(it));
    let is_a_map = |value: &Value| matches!(value, Value::Map(_) | Value::Object(_));
    let has_only_texts = parts
        .iter()
        .all(|part| part.as_str().is_some() || !part.is_present());

    // With no value to go by, a map is what the most rules work on.
    let mut node = if all(is_a_map) && has_only_texts {
        Node::new(Shape::Map(Node::new(Shape::String).into()))
    } else if all(is_a_map) {
        object(&present, sensitive)
    } else if all(|it| matches!(it, Value::List(_))) {
        list(&present, &parts, sensitive)
    } else if all(|it| it.as_str().is_some()) {
        Node::new(Shape::String)
    } else if all(|it| it.as_number().is_some()) {
        Node::new(Shape::Number)
    } else if all(|it| it.as_bool().is_some()) {
        Node::new(Shape::Bool)
    } else {
        Node::new(Shape::Dynamic)
    };
    let has_parts_of_its_own = matches!(node.shape, Shape::Object(_) | Shape::List(_));
    let is_marked = |mask: &&Json| **mask == true || (!has_parts_of_its_own && has_true(mask));
    node.sensitive = sensitive.iter().any(is_marked);
    node
}

fn object(values: &[&Value], sensitive: &[&Json]) -> Node {
    let steps = values.iter().flat_map(|value| value.entries());
    let names: BTreeSet<_> = steps.filter_map(|(step, _)| step.name().cloned()).collect();
    Node::object(names.into_iter().map(|name| {
        let values: Vec<_> = values.iter().map(|value| value.field(&name)).collect();
        let sensitive: Vec<_> = sensitive.iter().map(|mask| &mask[name.as_str()]).collect();
        (name, infer(&values, &sensitive))
    }))
}

fn list(lists: &[&Value], elements: &[&Value], sensitive: &[&Json]) -> Node {
    let sensitive: Vec<_> = sensitive
        .iter()
        .filter_map(|mask| mask.as_array())
        .flatten()
        .collect();
    // Maps in a list are mostly blocks.
    let are_blocks = elements
        .iter()
        .all(|it| matches!(it, Value::Map(_) | Value::Object(_)));
    let element = if are_blocks && !sensitive.contains(&&Json::Bool(true)) {
        object(elements, &sensitive)
    } else {
        infer(elements, &sensitive)
    };
    Node {
        max_items: lists.iter().all(|list| list.size() <= 1).into(),
        ..Node::new(Shape::List(element.into()))
    }
}

fn has_true(mask: &Json) -> bool {
    match mask {
        Json::Array(elements) => elements.iter().any(has_true),
        Json::Object(entries) => entries.values().any(has_true),
        other => *other == true,
    }
}

fn path(root: &Type, steps: &[Json]) -> Path {
    let mut path = Path::default();
    for step in steps {
        let is_in_a_map = matches!(root.at(&path), Ok(Type::Map(_)));
        path.0.push(match (step.as_str(), step.as_u64()) {
            (Some(key), _) if is_in_a_map => Step::Key(key.into()),
            (Some(name), _) => Step::Attribute(name.into()),
            (None, Some(index)) => Step::Index(index as usize),
            (None, None) => break,
        });
    }
    path
}
