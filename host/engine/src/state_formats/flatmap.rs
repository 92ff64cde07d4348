//! State from before Terraform 0.12: dotted keys with string values.
//!
//! `x.#` is the length of a list or set and `x.%` that of a map. A set's indices are arbitrary, and nulls are left out.

use std::{collections::BTreeMap, ops::Bound};
use tfwasm_wit::{
    Object, Step, Type, Value, ValueError,
    codec::{Budget, text},
};

pub fn decode(flatmap: &BTreeMap<String, String>, ty: &Type) -> Result<Value, ValueError> {
    Decoder {
        flatmap,
        budget: Budget::default(),
    }
    .container("", ty, 0)
}

struct Decoder<'a> {
    flatmap: &'a BTreeMap<String, String>,
    budget: Budget,
}

impl<'a> Decoder<'a> {
    fn value(&mut self, key: &str, ty: &Type, depth: usize) -> Result<Value, ValueError> {
        self.budget.spend(1, depth)?;
        let prefix = format!("{key}.");
        match (ty, self.flatmap.get(key)) {
            (Type::Bool | Type::Number | Type::String | Type::Dynamic, Some(raw)) => {
                Value::from(text(raw)).convert(ty)
            }
            _ if self.below(&prefix).next().is_none() => Ok(Value::Null),
            _ => self.container(&prefix, ty, depth),
        }
    }

    fn container(&mut self, prefix: &str, ty: &Type, depth: usize) -> Result<Value, ValueError> {
        let names = self.names(prefix, ty);
        let length = self
            .flatmap
            .get(&format!("{prefix}#"))
            .map(|length| length.parse::<usize>());
        let length = length
            .transpose()
            .map_err(|_| ValueError::new("expected a length"))?;
        if let Type::List(_) = ty {
            self.budget.spend(length.unwrap_or(0), depth)?;
        }
        let mut part = |name: &str, ty, step| {
            self.value(&format!("{prefix}{name}"), ty, depth + 1)
                .map_err(|error: ValueError| error.under(step))
        };
        match ty {
            Type::List(element) => {
                let mut elements = Vec::new();
                for index in 0..length.unwrap_or(names.len()) {
                    elements.push(part(&index.to_string(), element, Step::Index(index))?);
                }
                Ok(Value::List(elements.into()))
            }
            Type::Tuple(types) => {
                let mut elements = Vec::new();
                for (index, element) in types.iter().enumerate() {
                    elements.push(part(&index.to_string(), element, Step::Index(index))?);
                }
                Ok(Value::List(elements.into()))
            }
            Type::Set(element) => {
                let mut elements = Vec::new();
                for (index, name) in names.iter().enumerate() {
                    elements.push(part(name, element, Step::Index(index))?);
                }
                Ok(Value::set(elements))
            }
            Type::Map(element) => {
                let mut entries = Vec::new();
                for key in names {
                    entries.push((text(key), part(key, element, Step::Key(text(key)))?));
                }
                Ok(Value::map(entries))
            }
            Type::Object(object) => {
                let mut values = Vec::new();
                for (name, attribute) in object.iter() {
                    values.push(part(name, attribute, Step::Attribute(name.clone()))?);
                }
                Ok(Value::Object(Object::new(object.names.clone(), values)))
            }
            _ => Err(ValueError::new(format!("expected {ty}"))),
        }
    }

    /// The distinct indices or keys directly below `prefix`. The keys of a map of primitives may hold dots.
    fn names(&self, prefix: &str, ty: &Type) -> Vec<&'a str> {
        let may_hold_dots = matches!(ty, Type::Map(element) if matches!(**element, Type::Bool | Type::Number | Type::String));
        let name = |rest: &'a str| {
            if may_hold_dots {
                rest
            } else {
                rest.split_once('.').map_or(rest, |(name, _)| name)
            }
        };
        let mut names: Vec<_> = self
            .below(prefix)
            .map(name)
            .filter(|name| !["#", "%"].contains(name))
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    fn below(&self, prefix: &str) -> impl Iterator<Item = &'a str> {
        let from_here = self
            .flatmap
            .range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from_here.map_while(move |(key, _)| key.strip_prefix(prefix))
    }
}
