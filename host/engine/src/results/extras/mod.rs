//! Values to which the API adds elements or keys of its own.
//!
//! The guest sees one whole value. The state has the user's part, and perhaps a computed sibling with the others'.

mod shared;

use crate::{
    compare::Comparer,
    schema::{Flags, Schema},
    values::set_attribute,
};
use async_recursion::async_recursion;
use shared::{others_for_update, split, union};
use tfwasm_wit::{Step, Value, schema::Presence};

/// `state` with each sibling's contents back in the attribute that they belong to.
pub fn made_whole(schema: &Schema, state: &Value) -> Value {
    if !schema.has_below(Flags::EXTRAS) {
        return state.clone();
    }
    let mut whole = schema.map_parts(state, made_whole);
    for (name, attribute) in schema.named_parts() {
        if let Some(sibling) = &attribute.extras {
            let all = union(attribute, whole.field(name), whole.field(sibling));
            set_attribute(&mut whole, name, all);
        }
    }
    whole
}

/// `object` with only what `owned` has in each shared attribute, and the rest in its sibling.
#[async_recursion]
pub async fn divided(comparer: &Comparer<'_>, object: &Value, owned: &Value) -> Value {
    let schema = comparer.schema();
    if !schema.has_below(Flags::EXTRAS) || !object.is_present() {
        return object.clone();
    }
    let owned_parts = match owned {
        Value::Null => vec![Value::Null; object.size()],
        _ => comparer.counterparts(object, owned).await,
    };
    let mut parts = Vec::with_capacity(object.size());
    let mut siblings = Vec::new();
    for ((schema, (step, all)), own) in schema.each_part().zip(object.entries()).zip(&owned_parts) {
        let at = comparer.enter(step, schema, own, all);
        let mut users = all.clone();
        if let Some(sibling) = &schema.extras {
            // An import must give a required attribute a value, and cannot know which part of it the user will write.
            let has_keyed_elements = schema.is_set() && schema.element_schema().has_keys();
            let is_required = schema.presence == Presence::Required;
            let takes_all =
                own.is_null() && is_required && sibling.is_empty() && !has_keyed_elements;
            let own = if own.is_unknown() || takes_all {
                all
            } else {
                own
            };
            let halves = split(comparer.at(&at), all, own).await;
            users = if own.is_null() {
                schema.absent()
            } else {
                halves.users
            };
            siblings.push((sibling, halves.others));
        }
        parts.push(divided(&comparer.at(&at), &users, own).await);
    }
    let mut object = object.with_parts(parts);
    for (sibling, others) in siblings {
        set_attribute(&mut object, sibling, others);
    }
    object
}

/// `planned` with all of `current` that is the user's neither in the plan nor in `prior`, so that a full write
/// deletes none of it.
#[async_recursion]
pub async fn with_others(
    comparer: &Comparer<'_>,
    planned: &Value,
    prior: &Value,
    current: &Value,
) -> Value {
    let schema = comparer.schema();
    let mut whole = planned.clone();
    if schema.has_below(Flags::EXTRAS) && planned.is_present() {
        let prior_parts = comparer.counterparts(planned, prior).await;
        let current_parts = comparer.counterparts(planned, current).await;
        let mut parts = Vec::with_capacity(planned.size());
        for (index, (schema, (step, planned))) in
            schema.each_part().zip(planned.entries()).enumerate()
        {
            let at = comparer.enter(step, schema, &prior_parts[index], planned);
            parts.push(
                with_others(
                    &comparer.at(&at),
                    planned,
                    &prior_parts[index],
                    &current_parts[index],
                )
                .await,
            );
        }
        whole = planned.with_parts(parts);
    }
    if schema.extras.is_some() && current.is_present() {
        let others = others_for_update(*comparer, current, prior, planned).await;
        whole = union(schema, &whole, &others);
    }
    whole
}

/// A shared attribute that had contents when it was stored, and has none in a fresh read. The read may just have left
/// it out, and to believe it would delete everybody else's.
pub fn emptied<'a>(schema: &'a Schema, stored: &Value, current: &Value) -> Option<&'a str> {
    let has_contents =
        |value: &Value| value.size() > 0 || value.as_str().is_some_and(|json| !json.is_empty());
    schema.named_parts().find_map(|(name, attribute)| {
        let stored = stored.field(name);
        let current = current.field(name);
        if attribute.extras.is_some() && has_contents(stored) && !has_contents(current) {
            return Some(name.as_str());
        }
        emptied(attribute, stored, current)
    })
}

/// `prior` as if the user had always owned what they now configure and a sibling holds, as they do after an import.
/// Such an element exists already, so it is no new one that could force a replacement.
pub async fn with_adopted(comparer: Comparer<'_>, prior: &Value, config: &Value) -> Value {
    let mut adopted = prior.clone();
    for (name, schema) in comparer.schema().named_parts() {
        let Some(sibling) = &schema.extras else {
            continue;
        };
        let others = prior.field(sibling);
        let configured = config.field(name);
        if !schema.is_collection() || others.size() == 0 || !configured.is_present() {
            continue;
        }
        let at = comparer.enter(Step::Attribute(name.clone()), schema, configured, others);
        let halves = split(comparer.at(&at), others, configured).await;
        set_attribute(
            &mut adopted,
            name,
            union(schema, prior.field(name), &halves.users),
        );
        set_attribute(&mut adopted, sibling, halves.others);
    }
    adopted
}
