//! How the references in a manifest's grants fit the provider block.

use super::{Manifest, Mistakes};
use crate::console::{self, did_you_mean};
use tfwasm_sandbox::{Grants, ProviderReference};
use tfwasm_wit::schema::{DefaultValue, Node, Shape};

/// Gives the references that can never have a value, and warns of defaults that would be refused.
pub fn check_grants(manifest: &Manifest, provider_block: &Node) -> Mistakes {
    let mut mistakes = Mistakes::default();
    for (index, guest) in manifest.guests.iter().enumerate() {
        for reference in guest.allow.provider_references() {
            let place = format!("guest.{index}.allow.{}", reference.key);
            let name = &reference.attribute;
            let Some(attribute) = find_attribute(provider_block, name) else {
                let known = provider_block.attributes().map(|(name, _)| name.as_str());
                let remedy = did_you_mean(name, known).unwrap_or_default();
                let message = format!("the provider block has no `{name}`");
                mistakes.add(manifest.document.mistake(&place, &message, &remedy));
                continue;
            };
            if reference.key != "insecure" {
                warn_of_ungranted_default(&guest.allow, &reference, attribute);
            } else if !is_single_bool(provider_block, name) {
                let message = format!("the provider block's `{name}` is not one bool");
                let remedy = "`insecure` names the bool that a user sets to `true`";
                mistakes.add(manifest.document.mistake(&place, &message, remedy));
            }
        }
    }
    mistakes
}

fn find_attribute<'a>(provider_block: &'a Node, dotted_name: &str) -> Option<&'a Node> {
    let mut node = provider_block;
    for step in dotted_name.split('.') {
        (_, node) = node.attributes().find(|(name, _)| *name == step)?;
    }
    Some(node)
}

/// Whether the attribute is a bool, and in no list, set or map.
fn is_single_bool(node: &Node, dotted_name: &str) -> bool {
    let Shape::Object(attributes) = &node.shape else {
        return false;
    };
    match dotted_name.split_once('.') {
        Some((name, rest)) => attributes
            .get(name)
            .is_some_and(|it| is_single_bool(it, rest)),
        None => attributes
            .get(dotted_name)
            .is_some_and(|it| it.shape == Shape::Bool),
    }
}

/// A reference stands only for what the user wrote, as a guest could otherwise grant itself anything by a default.
/// So a default needs a grant of its own.
fn warn_of_ungranted_default(grants: &Grants, reference: &ProviderReference, attribute: &Node) {
    let (variables, fixed) = match &attribute.default {
        Some(DefaultValue::Environment {
            variables,
            fallback,
        }) => (variables.as_slice(), fallback.as_ref()),
        Some(DefaultValue::Static(value)) => (&[][..], Some(value)),
        _ => return,
    };
    let ProviderReference {
        key,
        text,
        attribute: name,
    } = reference;
    let placeholder = format!("${{provider.{name}}}");
    let warn = |default: &str, grant: &str| {
        console::warning(format_args!(
            "`{name}` defaults to {default}, but {text:?} grants only what is written in the provider block; \
             add {grant:?} to `allow.{key}`"
        ));
    };

    for variable in variables {
        let grant = text.replace(&placeholder, &format!("${{env.{variable}}}"));
        if !grants.lists(key, &grant) {
            warn(&format!("the variable {variable}"), &grant);
        }
    }
    if *key == "http"
        && let Some(default) = fixed.and_then(|value| value.as_str())
        && let Some(origin) = grants.ungranted_origin(&text.replace(&placeholder, default))
    {
        warn(&format!("{default:?}"), &origin);
    }
}
