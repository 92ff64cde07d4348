//! Takes one object's attributes into another. What was said of the whole object then holds for those attributes alone.

use super::{
    hooks::{self, Answer},
    tree,
};
use crate::{Path, Text, Value};
use tfwasm_wit::schema::{AttributeModifier, Hook, Node, Presence};

#[track_caller]
pub fn flatten(outer: &mut Node, inner: Node) {
    for (name, attribute) in inner.attributes() {
        let mut attribute = attribute.clone();
        inherit(&mut attribute, &inner);
        tree::attach(outer, name.clone(), attribute);
    }
    for modifier in &inner.modifiers {
        let confined = match modifier {
            AttributeModifier::ReplaceIf(hook) => {
                AttributeModifier::ReplaceIf(confine_replace_if(hook, &inner))
            }
            AttributeModifier::Hook(hook) => AttributeModifier::Hook(confine_modify(hook, &inner)),
            _ => continue,
        };
        outer.modifiers.push(confined);
    }
    outer.validators.extend(inner.validators);
}

fn inherit(attribute: &mut Node, object: &Node) {
    if object.sensitive {
        make_sensitive(attribute);
    }
    attribute.write_only |= object.write_only;
    attribute.state_only |= object.state_only;
    attribute.not_returned |= object.not_returned;
    attribute.guessed |= object.guessed;
    if attribute.deprecated.is_none() {
        attribute.deprecated.clone_from(&object.deprecated);
    }
    for modifier in &object.modifiers {
        let is_inherited = match modifier {
            AttributeModifier::Replace | AttributeModifier::ReplaceIfConfigured => {
                can_replace(attribute)
            }
            AttributeModifier::KeepState
            | AttributeModifier::KeepNonNullState
            | AttributeModifier::KeepStateUnless(_) => attribute.is_computed(),
            AttributeModifier::ReplaceIf(_) | AttributeModifier::Hook(_) => false,
        };
        if is_inherited && !attribute.modifiers.contains(modifier) {
            attribute.modifiers.push(modifier.clone());
        }
    }
}

/// A block cannot be sensitive, but its attributes can.
fn make_sensitive(attribute: &mut Node) {
    if !attribute.is_block() {
        attribute.sensitive = true;
        return;
    }
    for inner in tree::attributes(attribute) {
        make_sensitive(inner);
    }
}

fn can_replace(attribute: &Node) -> bool {
    attribute.presence != Presence::Computed && !attribute.write_only && !attribute.state_only
}

/// The same question, asked only when one of the object's own attributes changes.
fn confine_replace_if(hook: &Hook, object: &Node) -> Hook {
    let ask = hooks::code(hook);
    let object = object.clone();
    hooks::new(&hook.description, move |values, ty, cx| {
        let changes = |(name, attribute): (&Text, &Node)| {
            let planned = values[1].field(name);
            let is_left_to_the_api =
                planned.is_unknown() && attribute.is_computed() && attribute.default.is_none();
            can_replace(attribute) && !is_left_to_the_api && values[0].field(name) != planned
        };
        if object.attributes().any(changes) {
            let own: Vec<_> = values.iter().map(|it| own_part(it, &object)).collect();
            ask(&own, ty, cx)
        } else {
            Ok(Answer::Verdict(false))
        }
    })
}

fn own_part(value: &Value, object: &Node) -> Value {
    if !value.is_present() {
        return value.clone();
    }
    let names = object.attributes().map(|(name, _)| name);
    Value::object(names.map(|name| (name.clone(), value.field(name).clone())))
}

/// The same modifier, whose `plan.replace()` means the object's own attributes.
fn confine_modify(hook: &Hook, object: &Node) -> Hook {
    let modify = hooks::code(hook);
    let own: Vec<Path> = object
        .attributes()
        .filter(|(_, attribute)| can_replace(attribute))
        .map(|(name, _)| name.as_str().into())
        .collect();
    hooks::new(&hook.description, move |values, ty, cx| {
        let mut answer = modify(values, ty, cx)?;
        if let Answer::Modified { replace, .. } = &mut answer
            && replace.contains(&Path::default())
        {
            replace.retain(|path| !path.is_empty());
            replace.extend(own.clone());
        }
        Ok(answer)
    })
}
