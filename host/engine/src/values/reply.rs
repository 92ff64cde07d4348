//! An API's JSON as a value of a schema. What the JSON omits, or what does not fit, is unknown.

use super::validators::passes;
use crate::{schema::Schema, state_formats::json};
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use tfwasm_wit::{Path, Step, Text, Type, Value, schema::Validator};

pub struct Reply<'a> {
    pub value: Value,
    /// The JSON's own top-level fields, those that the schema lacks too.
    pub fields: BTreeMap<Text, &'a RawValue>,
    pub misfits: Vec<Misfit<'a>>,
}

/// A part of the JSON for which the guest's model has no room.
pub struct Misfit<'a> {
    pub path: Path,
    pub schema: &'a Schema,
    pub json: &'a str,
    /// None if it is of another type.
    pub broken_rule: Option<&'a Validator>,
}

impl<'a> Reply<'a> {
    /// None unless the text is a JSON object.
    pub fn parse(schema: &'a Schema, json: &'a str) -> Option<Self> {
        let fields = serde_json::from_str(json).ok()?;
        let mut reader = Reader::default();
        let value = reader.object(schema, &fields);
        Some(Self {
            value,
            fields,
            misfits: reader.misfits,
        })
    }
}

#[derive(Default)]
struct Reader<'a> {
    path: Path,
    misfits: Vec<Misfit<'a>>,
}

impl<'a> Reader<'a> {
    fn part(&mut self, step: Step, schema: &'a Schema, raw: &'a RawValue) -> Value {
        self.path.0.push(step);
        let value = self.checked(schema, raw.get());
        self.path.0.pop();
        value
    }

    fn checked(&mut self, schema: &'a Schema, json: &'a str) -> Value {
        if json == "null" {
            return Value::Null;
        }
        let mut broken_rule = None;
        if let Some(value) = self.typed(schema, json) {
            let mut limits = schema
                .validators
                .iter()
                .filter(|rule| limits_the_guests_type(rule));
            broken_rule = limits.find(|rule| !passes(rule, schema, &value));
            if broken_rule.is_none() {
                return value;
            }
        }
        // What stands in for such a value, such as `"********"` for a number, is never used.
        if !schema.not_returned && !schema.write_only && !schema.state_only {
            let path = self.path.clone();
            self.misfits.push(Misfit {
                path,
                schema,
                json,
                broken_rule,
            });
        }
        Value::UNKNOWN
    }

    /// None if the JSON is of another type.
    fn typed(&mut self, schema: &'a Schema, json: &'a str) -> Option<Value> {
        match &schema.ty {
            Type::Object(_) => Some(self.object(schema, &serde_json::from_str(json).ok()?)),
            Type::List(_) => Some(Value::list(self.elements(schema, json)?)),
            Type::Set(_) => Some(Value::set(self.elements(schema, json)?)),
            Type::Tuple(types) => {
                let elements = self.elements(schema, json)?;
                (elements.len() == types.len()).then(|| Value::list(elements))
            }
            Type::Map(_) => {
                let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
                let mut entries = Vec::with_capacity(fields.len());
                for (key, raw) in fields {
                    let key = tfwasm_wit::codec::text(&key);
                    entries.push((
                        key.clone(),
                        self.part(Step::Key(key), schema.element_schema(), raw),
                    ));
                }
                Some(Value::map(entries))
            }
            Type::Dynamic => serde_json::from_str::<Value>(json)
                .ok()?
                .convert(&Type::Dynamic)
                .ok(),
            primitive => json::decode(json.as_bytes(), primitive).ok(),
        }
    }

    fn elements(&mut self, schema: &'a Schema, json: &'a str) -> Option<Vec<Value>> {
        let elements: Vec<&RawValue> = serde_json::from_str(json).ok()?;
        let mut values = Vec::with_capacity(elements.len());
        for (index, (schema, raw)) in schema.each_part().zip(elements).enumerate() {
            values.push(self.part(Step::Index(index), schema, raw));
        }
        Some(values)
    }

    fn object(&mut self, schema: &'a Schema, fields: &BTreeMap<Text, &'a RawValue>) -> Value {
        let attributes = schema
            .named_parts()
            .map(|(name, attribute)| match fields.get(name) {
                Some(raw) => self.part(Step::Attribute(name.clone()), attribute, raw),
                None => Value::UNKNOWN,
            });
        schema.object_of(attributes)
    }
}

/// Other validators are rules for the user, which an API is free to break.
fn limits_the_guests_type(validator: &Validator) -> bool {
    matches!(
        validator,
        Validator::Integer { .. } | Validator::Float { .. } | Validator::Variants(_)
    )
}
