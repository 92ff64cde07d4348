//! The changes between two releases that would break a user's configuration or state.

use super::json::{
    Attribute, Block, BlockType, Function, Identity, IdentityAttribute, Named, Parameter,
    ProviderSchemas,
};
use serde_json::Value as Json;
use tfwasm_wit::{
    Type,
    schema::{Definition, History, Kind},
};

/// `definitions` are those of `new`. They know which versions of state it can upgrade.
pub fn changes(
    old: &ProviderSchemas,
    new: &ProviderSchemas,
    definitions: &[Definition],
) -> Vec<String> {
    let mut found = Changes::default();
    found.block("provider", &old.provider.block, &new.provider.block);
    for ((kind, old), (_, new)) in old.by_kind().into_iter().zip(new.by_kind()) {
        found.each(&format!("{kind} "), old, new, |found, place, old, new| {
            found.block(place, &old.block, &new.block)
        });
    }
    found.each(
        "function ",
        &old.functions,
        &new.functions,
        Changes::function,
    );
    let old_identities = &old.resource_identity_schemas;
    let new_identities = &new.resource_identity_schemas;
    found.each(
        "identity of ",
        old_identities,
        new_identities,
        Changes::identity,
    );

    for resource in definitions
        .iter()
        .filter(|definition| definition.kind == Kind::Resource)
    {
        let name = resource.name.as_str();
        if let Some(old) = old.resource_schemas.get(name) {
            let retyped = is_retyped(&old.block, &new.resource_schemas[name].block);
            let place = format!("resource {name}");
            found.stored(&place, old.version, &resource.history, retyped);
        }
        if let (Some(old), Some(identity)) = (old_identities.get(name), &resource.identity) {
            let retyped = !attribute_types(old).eq(attribute_types(&new_identities[name]));
            let place = format!("identity of {name}");
            found.stored(&place, old.version, &identity.history, retyped);
        }
    }
    found.lines
}

fn attribute_types(identity: &Identity) -> impl Iterator<Item = (&String, &Json)> {
    identity
        .attributes
        .iter()
        .map(|(name, attribute)| (name, &attribute.r#type))
}

fn is_retyped(old: &Block, new: &Block) -> bool {
    let mut found = Changes::default();
    found.block("", old, new);
    found.retyped
}

#[derive(Default)]
struct Changes {
    lines: Vec<String>,
    /// Whether some stored value may no longer decode.
    retyped: bool,
}

impl Changes {
    fn add(&mut self, place: &str, change: &str) {
        self.lines.push(format!("{place}: {change}"));
    }

    /// Reports what is gone, and compares what stays.
    fn each<T>(
        &mut self,
        prefix: &str,
        old: &Named<T>,
        new: &Named<T>,
        compare: impl Fn(&mut Self, &str, &T, &T),
    ) {
        for (name, old) in old {
            let place = format!("{prefix}{name}");
            match new.get(name) {
                Some(new) => compare(self, &place, old, new),
                None => self.add(&place, "removed"),
            }
        }
    }

    fn added<T>(
        &mut self,
        prefix: &str,
        old: &Named<T>,
        new: &Named<T>,
        is_required: impl Fn(&T) -> bool,
    ) {
        for (name, new) in new {
            if is_required(new) && !old.contains_key(name) {
                self.add(&format!("{prefix}{name}"), "new, and required");
            }
        }
    }

    fn retype(&mut self, place: &str, what: &str, old: &str, new: &str) {
        if old != new {
            self.retyped = true;
            self.add(place, &format!("{what} changed from {old} to {new}"));
        }
    }

    fn ty(&mut self, place: &str, what: &str, old: &Json, new: &Json) {
        self.retype(place, what, &spelled(old), &spelled(new));
    }

    fn block(&mut self, place: &str, old: &Block, new: &Block) {
        self.attributes(place, &old.attributes, &new.attributes);
        let prefix = format!("{place}.");
        self.each(
            &prefix,
            &old.block_types,
            &new.block_types,
            Self::block_type,
        );
        self.added(&prefix, &old.block_types, &new.block_types, |block| {
            block.min_items > 0
        });
    }

    fn block_type(&mut self, place: &str, old: &BlockType, new: &BlockType) {
        self.retype(place, "nesting", &old.nesting_mode, &new.nesting_mode);
        if new.min_items > old.min_items {
            self.add(place, &format!("now needs at least {}", new.min_items));
        }
        // Zero means that there is no maximum.
        let allows_fewer =
            new.max_items != 0 && (old.max_items == 0 || new.max_items < old.max_items);
        if allows_fewer {
            self.add(place, &format!("now allows at most {}", new.max_items));
        }
        self.block(place, &old.block, &new.block);
    }

    fn attributes(&mut self, place: &str, old: &Named<Attribute>, new: &Named<Attribute>) {
        let prefix = format!("{place}.");
        self.each(&prefix, old, new, Self::attribute);
        self.added(&prefix, old, new, |attribute| attribute.required);
    }

    fn attribute(&mut self, place: &str, old: &Attribute, new: &Attribute) {
        if let (Some(old), Some(new)) = (&old.nested_type, &new.nested_type) {
            self.retype(place, "nesting", &old.nesting_mode, &new.nesting_mode);
            self.attributes(place, &old.attributes, &new.attributes);
        } else {
            self.ty(place, "type", &full_type(old), &full_type(new));
        }
        let is_settable = |attribute: &Attribute| attribute.required || attribute.optional;
        if new.required && !old.required {
            self.add(place, "now required");
        }
        if is_settable(old) && !is_settable(new) {
            self.add(place, "can no longer be set");
        }
        if old.computed && !new.computed && !new.required {
            self.add(place, "no longer computed, so null unless set");
        }
        if new.sensitive && !old.sensitive {
            self.add(place, "now sensitive, so outputs that show it must be too");
        }
        if new.write_only && !old.write_only {
            self.add(place, "now write-only, so it reads as null");
        }
        if old.write_only && !new.write_only {
            self.add(
                place,
                "no longer write-only, so it refuses ephemeral values",
            );
        }
    }

    fn function(&mut self, place: &str, old: &Function, new: &Function) {
        self.ty(place, "result", &old.return_type, &new.return_type);
        let old_count = old.parameters.len();
        let new_count = new.parameters.len();
        let needs_more = new_count > old_count;
        let took_more = old_count > new_count || old.variadic_parameter.is_some();
        let takes_fewer = took_more && new.variadic_parameter.is_none();
        if needs_more || takes_fewer {
            self.add(place, "takes another number of arguments");
        }
        // One position further compares the variadic parameters.
        for position in 0..=old_count.max(new_count) {
            if let (Some(old), Some(new)) =
                (parameter_at(old, position), parameter_at(new, position))
            {
                self.parameter(&format!("{place}({})", old.name), old, new);
            }
        }
    }

    fn parameter(&mut self, place: &str, old: &Parameter, new: &Parameter) {
        self.ty(place, "type", &old.r#type, &new.r#type);
        if old.is_nullable && !new.is_nullable {
            self.add(place, "no longer accepts null");
        }
    }

    fn identity(&mut self, place: &str, old: &Identity, new: &Identity) {
        let prefix = format!("{place}.");
        self.each(
            &prefix,
            &old.attributes,
            &new.attributes,
            Self::identity_attribute,
        );
        self.added(&prefix, &old.attributes, &new.attributes, |attribute| {
            attribute.required_for_import
        });
    }

    fn identity_attribute(
        &mut self,
        place: &str,
        old: &IdentityAttribute,
        new: &IdentityAttribute,
    ) {
        self.ty(place, "type", &old.r#type, &new.r#type);
        if new.required_for_import && !old.required_for_import {
            self.add(place, "now required");
        }
    }

    /// Whether what the old release stored can still be read.
    fn stored(&mut self, place: &str, old: Option<i64>, history: &History, retyped: bool) {
        let old = old.unwrap_or(0);
        let new = i64::from(history.version);
        let has_upgrade = history.older.keys().any(|&known| i64::from(known) == old);
        if new < old {
            self.add(
                place,
                &format!("version lowered from {old} to {new}, so state is refused"),
            );
        } else if new > old && !has_upgrade {
            self.add(place, &format!("no upgrade for state of version {old}"));
        } else if new == old && retyped {
            self.add(
                place,
                "types changed, but there is no new version to upgrade state to",
            );
        }
    }
}

fn parameter_at(function: &Function, position: usize) -> Option<&Parameter> {
    function
        .parameters
        .get(position)
        .or(function.variadic_parameter.as_ref())
}

fn full_type(attribute: &Attribute) -> Json {
    let Some(nested) = &attribute.nested_type else {
        return attribute.r#type.clone();
    };
    let attributes: Json = nested
        .attributes
        .iter()
        .map(|(name, inner)| (name.as_str(), full_type(inner)))
        .collect();
    let object = serde_json::json!(["object", attributes]);
    if nested.nesting_mode == "single" {
        object
    } else {
        serde_json::json!([nested.nesting_mode, object])
    }
}

fn spelled(ty: &Json) -> String {
    let json = ty.to_string();
    Type::from_json(json.as_bytes()).map_or(json, |ty| ty.to_string())
}
