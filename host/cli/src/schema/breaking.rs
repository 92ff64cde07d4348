//! The changes between two releases that would break a user's configuration or state.

use super::json::{Attribute, Block, Function, Identity, Named, Parameter, Provider};
use serde_json::Value as Json;
use tfwasm_wit::{
    Type,
    schema::{Definition, History, Kind},
};

/// `definitions` are those of `new`. They know which versions of state it can upgrade.
pub fn changes(old: &Provider, new: &Provider, definitions: &[Definition]) -> Vec<String> {
    let mut found = Changes::default();
    found.block("provider", &old.provider.block, &new.provider.block);
    for (kind, old, new) in [
        (Kind::Resource, &old.resource_schemas, &new.resource_schemas),
        (
            Kind::DataSource,
            &old.data_source_schemas,
            &new.data_source_schemas,
        ),
        (
            Kind::Ephemeral,
            &old.ephemeral_resource_schemas,
            &new.ephemeral_resource_schemas,
        ),
        (
            Kind::List,
            &old.list_resource_schemas,
            &new.list_resource_schemas,
        ),
        (Kind::Action, &old.action_schemas, &new.action_schemas),
        (
            Kind::StateStore,
            &old.state_store_schemas,
            &new.state_store_schemas,
        ),
    ] {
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
    found.each(
        "identity of ",
        &old.resource_identity_schemas,
        &new.resource_identity_schemas,
        Changes::identity,
    );

    for definition in definitions
        .iter()
        .filter(|definition| definition.kind == Kind::Resource)
    {
        let name = definition.name.as_str();
        if let (Some(old), Some(new)) = (
            old.resource_schemas.get(name),
            new.resource_schemas.get(name),
        ) {
            let retyped = is_retyped(&old.block, &new.block);
            found.stored(
                &format!("resource {name}"),
                old.version,
                &definition.history,
                retyped,
            );
        }
        if let (Some(old), Some(identity)) = (
            old.resource_identity_schemas.get(name),
            &definition.identity,
        ) {
            let types = |identity: &Identity| -> Named<Json> {
                identity
                    .attributes
                    .iter()
                    .map(|(name, attribute)| (name.clone(), attribute.r#type.clone()))
                    .collect()
            };
            let retyped = types(old) != types(&new.resource_identity_schemas[name]);
            found.stored(
                &format!("identity of {name}"),
                old.version,
                &identity.history,
                retyped,
            );
        }
    }
    found.lines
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
    fn add_if(&mut self, broken: bool, place: &str, change: &str) {
        if broken {
            self.lines.push(format!("{place}: {change}"));
        }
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
                None => self.add_if(true, &place, "removed"),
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
            self.add_if(
                is_required(new) && !old.contains_key(name),
                &format!("{prefix}{name}"),
                "new, and required",
            );
        }
    }

    fn retype(&mut self, place: &str, what: &str, old: &str, new: &str) {
        self.retyped |= old != new;
        self.add_if(
            old != new,
            place,
            &format!("{what} changed from {old} to {new}"),
        );
    }

    fn block(&mut self, place: &str, old: &Block, new: &Block) {
        self.attributes(place, &old.attributes, &new.attributes);
        let prefix = format!("{place}.");
        self.each(
            &prefix,
            &old.block_types,
            &new.block_types,
            |found, place, old, new| {
                found.retype(place, "nesting", &old.nesting_mode, &new.nesting_mode);
                found.add_if(
                    new.min_items > old.min_items,
                    place,
                    &format!("now needs at least {}", new.min_items),
                );
                let lowered =
                    new.max_items != 0 && (old.max_items == 0 || new.max_items < old.max_items);
                found.add_if(
                    lowered,
                    place,
                    &format!("now allows at most {}", new.max_items),
                );
                found.block(place, &old.block, &new.block);
            },
        );
        self.added(&prefix, &old.block_types, &new.block_types, |block| {
            block.min_items > 0
        });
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
            self.retype(
                place,
                "type",
                &spelled(&full_type(old)),
                &spelled(&full_type(new)),
            );
        }
        let is_settable = |attribute: &Attribute| attribute.required || attribute.optional;
        self.add_if(new.required && !old.required, place, "now required");
        self.add_if(
            is_settable(old) && !is_settable(new),
            place,
            "can no longer be set",
        );
        self.add_if(
            old.computed && !new.computed && !new.required,
            place,
            "no longer computed, so null unless set",
        );
        self.add_if(
            new.sensitive && !old.sensitive,
            place,
            "now sensitive, so outputs that show it must be too",
        );
        self.add_if(
            new.write_only && !old.write_only,
            place,
            "now write-only, so it reads as null",
        );
        self.add_if(
            old.write_only && !new.write_only,
            place,
            "no longer write-only, so it refuses ephemeral values",
        );
    }

    fn function(&mut self, place: &str, old: &Function, new: &Function) {
        self.retype(
            place,
            "result",
            &spelled(&old.return_type),
            &spelled(&new.return_type),
        );
        let (before, after) = (old.parameters.len(), new.parameters.len());
        let too_few = after > before;
        let too_many = new.variadic_parameter.is_none()
            && (after < before || old.variadic_parameter.is_some());
        self.add_if(
            too_few || too_many,
            place,
            "takes another number of arguments",
        );
        fn at(function: &Function, index: usize) -> Option<&Parameter> {
            function
                .parameters
                .get(index)
                .or(function.variadic_parameter.as_ref())
        }
        for (old, new) in
            (0..=before.max(after)).filter_map(|index| at(old, index).zip(at(new, index)))
        {
            let place = format!("{place}({})", old.name);
            self.retype(&place, "type", &spelled(&old.r#type), &spelled(&new.r#type));
            self.add_if(
                old.is_nullable && !new.is_nullable,
                &place,
                "no longer accepts null",
            );
        }
    }

    fn identity(&mut self, place: &str, old: &Identity, new: &Identity) {
        let prefix = format!("{place}.");
        self.each(
            &prefix,
            &old.attributes,
            &new.attributes,
            |found, place, old, new| {
                found.retype(place, "type", &spelled(&old.r#type), &spelled(&new.r#type));
                found.add_if(
                    new.required_for_import && !old.required_for_import,
                    place,
                    "now required",
                );
            },
        );
        self.added(&prefix, &old.attributes, &new.attributes, |attribute| {
            attribute.required_for_import
        });
    }

    /// Whether what the old release stored can still be read.
    fn stored(&mut self, place: &str, old: Option<i64>, new: &History, retyped: bool) {
        let (old, version) = (old.unwrap_or(0), i64::from(new.version));
        self.add_if(
            version < old,
            place,
            &format!("version lowered from {old} to {version}, so state is refused"),
        );
        let stranded = version > old && !new.older.keys().any(|&known| i64::from(known) == old);
        self.add_if(
            stranded,
            place,
            &format!("no upgrade for state of version {old}"),
        );
        self.add_if(
            version == old && retyped,
            place,
            "types changed, but there is no new version to upgrade state to",
        );
    }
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
