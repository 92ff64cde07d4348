//! An object as the body of a request or a reply, where each attribute has the API's name for it.

use super::defaults::fixed_default;
use crate::schema::{Flags, Schema};
use tfwasm_wit::{
    Map, Text, Type, Value, ValueError,
    api::{
        excerpt::without_casing,
        patch::{self, Side, UNDECIDED},
    },
    schema::{Presence, Validator},
};

fn json_name<'a>(name: &'a Text, attribute: &'a Schema) -> &'a Text {
    attribute.json_name.as_ref().unwrap_or(name)
}

/// The value with each element of its collection or tuple edited. Anything else stays.
fn map_elements(schema: &Schema, value: &Value, edit: impl Fn(&Schema, &Value) -> Value) -> Value {
    if schema.parts.is_empty() {
        return value.clone();
    }
    let elements = schema.each_part().zip(value.parts());
    value.with_parts(elements.map(|(schema, element)| edit(schema, element)))
}

/// What the user can configure and has set. `side` is None unless a patch is being made.
pub fn request(schema: &Schema, value: &Value, side: Option<Side>) -> Value {
    if value.is_unknown() && side.is_some() {
        return UNDECIDED.into();
    }
    if schema.is_object() && value.is_present() {
        let mut entries = Vec::new();
        for (name, attribute) in schema.named_parts() {
            let part = value.field(name);
            if patch::is_sent(part, attribute, side) {
                entries.push((
                    json_name(name, attribute).clone(),
                    request(attribute, part, side),
                ));
            }
        }
        return Value::map(entries);
    }
    let body = map_elements(schema, value, |schema, element| {
        request(schema, element, side)
    });
    if !schema.is_set() || !body.is_present() {
        return body;
    }
    // So that the same elements always give the same list.
    let mut elements = body.sequence().to_vec();
    elements.sort();
    Value::list(elements)
}

/// What lies under these keys, or else the JSON itself: the elements of a list often come without their envelope.
pub fn inside<'a>(json: &'a Value, envelope: &[String]) -> &'a Value {
    let mut inner = json;
    for key in envelope {
        inner = inner.field(key);
    }
    if matches!(inner, Value::Map(_)) {
        inner
    } else {
        json
    }
}

/// Other keys stay, as they tell an error from an object.
pub fn with_attribute_names(schema: &Schema, json: &Value) -> Value {
    let (Type::Object(_), Value::Map(entries)) = (&schema.ty, json) else {
        return map_elements(schema, json, with_attribute_names);
    };
    let mut renamed = Map::clone(entries);
    for (name, attribute) in schema.named_parts() {
        renamed.remove(name);
        renamed.remove(json_name(name, attribute));
    }
    for (name, attribute) in schema.named_parts() {
        if let Some(part) = entries.get(json_name(name, attribute)) {
            renamed.insert(name.clone(), with_attribute_names(attribute, part));
        }
    }
    Value::Map(renamed.into())
}

/// An overlay tells an object, which it fills in, from a map, which it takes whole.
pub fn as_objects(schema: &Schema, value: &Value) -> Value {
    if !schema.is_object() || !value.is_present() {
        return value.clone();
    }
    schema.object_of(
        schema
            .named_parts()
            .map(|(name, attribute)| as_objects(attribute, value.field(name))),
    )
}

/// The object of a reply, with a value wherever the guest's model has no room for null.
pub fn with_zeros(schema: &Schema, value: &Value) -> Result<Value, ValueError> {
    if value.is_null() {
        return in_place_of_null(schema);
    }
    if schema.parts.is_empty() {
        return Ok(value.clone());
    }
    let mut parts = Vec::with_capacity(value.size());
    for (schema, (step, part)) in schema.each_part().zip(value.entries()) {
        parts.push(with_zeros(schema, part).map_err(|error| error.under(step))?);
    }
    Ok(value.with_parts(parts))
}

/// An API leaves out a zero, but a setting that it never shows, or that is only for create, is unlikely to be one.
fn in_place_of_null(schema: &Schema) -> Result<Value, ValueError> {
    let is_never_returned = schema.is(Flags::WRITE_ONLY | Flags::NOT_RETURNED | Flags::STATE_ONLY);
    let has_default = schema.default.is_some() && schema.refinements.not_null;
    let needs_a_value =
        has_default || (schema.is_attribute && schema.presence == Presence::Required);
    if !needs_a_value {
        return Ok(schema.absent());
    }
    if (is_never_returned || schema.is(Flags::REPLACE))
        && let Some(default) = fixed_default(schema)
    {
        return Ok(default);
    }
    if is_never_returned {
        return Ok(Value::Null);
    }
    for validator in &schema.validators {
        if let Validator::Variants(names) = validator {
            return Err(ValueError::new(format!("expected one of {names:?}")));
        }
    }
    Ok(match schema.ty {
        Type::Bool => false.into(),
        Type::Number => 0.into(),
        Type::String => "".into(),
        Type::List(_) | Type::Set(_) => Value::List(Default::default()),
        Type::Map(_) => Value::Map(Default::default()),
        Type::Object(_) => return with_zeros(schema, &schema.blank()),
        Type::Tuple(_) | Type::Dynamic => Value::Null,
    })
}

/// Both names of each secret attribute, at any depth.
pub fn secret_keys(schema: &Schema) -> Vec<String> {
    let mut keys: Vec<_> = schema.parts.iter().flat_map(secret_keys).collect();
    for (name, attribute) in schema.named_parts() {
        if attribute.is_secret {
            keys.extend([name, json_name(name, attribute)].map(|key| without_casing(key)));
        }
    }
    keys
}
