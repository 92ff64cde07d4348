//! State as the client stores it. Like the client, this converts between strings and other primitives.

use serde::{
    Deserialize,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;
use std::fmt;
use tfwasm_wit::{
    Map, Object, Step, Text, Type, Value, ValueError,
    codec::{Budget, text},
};

/// An attribute that the type lacks is dropped, and one that the JSON lacks is null.
pub fn decode(json: &[u8], ty: &Type) -> Result<Value, ValueError> {
    Decoder {
        budget: Budget::default(),
        failure: None,
    }
    .document(json, ty, 0)
}

struct Decoder {
    budget: Budget,
    /// Ours travels beside serde's error, which has no path and may quote a secret.
    failure: Option<ValueError>,
}

impl Decoder {
    fn document(&mut self, json: &[u8], ty: &Type, depth: usize) -> Result<Value, ValueError> {
        let mut parser = serde_json::Deserializer::from_slice(json);
        let value = Typed {
            decoder: self,
            ty,
            depth,
        }
        .deserialize(&mut parser);
        value
            .and_then(|value| parser.end().map(|()| value))
            .map_err(|error| self.explain(&error, ty))
    }

    fn explain(&mut self, error: &serde_json::Error, ty: &Type) -> ValueError {
        let failure = self
            .failure
            .take()
            .unwrap_or_else(|| ValueError::new(format!("expected {ty}")));
        if error.is_data() {
            failure
        } else {
            ValueError {
                message: format!("malformed JSON: {error}"),
                ..failure
            }
        }
    }

    fn check<T, E: de::Error>(&mut self, result: Result<T, ValueError>) -> Result<T, E> {
        result.map_err(|error| {
            self.failure = Some(error);
            E::custom("")
        })
    }

    /// A leaf is read from its raw text, so that a number keeps every digit.
    fn leaf(&mut self, raw: &str, ty: &Type, depth: usize) -> Result<Value, ValueError> {
        #[derive(Deserialize)]
        struct Dynamic<'a> {
            #[serde(borrow)]
            r#type: &'a RawValue,
            value: &'a RawValue,
        }
        let mismatch = |_| ValueError::new(format!("expected {ty}"));
        let value = match (raw.as_bytes()[0], ty) {
            (b'n', _) => Value::Null,
            (_, Type::Dynamic) => {
                let dynamic: Dynamic = serde_json::from_str(raw).map_err(mismatch)?;
                self.budget
                    .spend(dynamic.r#type.get().len() / 8, depth + 1)?;
                let concrete = Type::from_json(dynamic.r#type.get().as_bytes())?;
                let nested = concrete == Type::Dynamic;
                let value = self.document(
                    dynamic.value.get().as_bytes(),
                    &concrete,
                    depth + usize::from(nested),
                )?;
                if nested {
                    value
                } else {
                    Value::dynamic(concrete, value)
                }
            }
            (b'"', _) if !raw.contains('\\') => Value::String(text(&raw[1..raw.len() - 1])),
            (b'"', _) => Value::String(text(
                &serde_json::from_str::<String>(raw).map_err(mismatch)?,
            )),
            (b't' | b'f', _) => Value::Bool(raw == "true"),
            (b'[' | b'{', _) => return Err(ValueError::new(format!("expected {ty}"))),
            (_, Type::String) => raw.into(),
            _ => Value::Number(raw.parse()?),
        };
        match (&value, ty) {
            (Value::String(_), Type::String) | (Value::Number(_), Type::Number) => Ok(value),
            _ => value.convert(ty),
        }
    }
}

struct Typed<'a> {
    decoder: &'a mut Decoder,
    ty: &'a Type,
    depth: usize,
}

impl Typed<'_> {
    fn part<T, E: de::Error>(
        &mut self,
        ty: &Type,
        step: impl FnOnce() -> Step,
        read: impl FnOnce(Typed) -> Result<T, E>,
    ) -> Result<T, E> {
        self.spend(1)?;
        read(Typed {
            decoder: self.decoder,
            ty,
            depth: self.depth + 1,
        })
        .inspect_err(|_| {
            let failure = self
                .decoder
                .failure
                .take()
                .unwrap_or_else(|| ValueError::new(format!("expected {ty}")));
            self.decoder.failure = Some(failure.under(step()));
        })
    }

    fn spend<E: de::Error>(&mut self, values: usize) -> Result<(), E> {
        let spent = self.decoder.budget.spend(values, self.depth + 1);
        self.decoder.check(spent)
    }
}

impl<'de> DeserializeSeed<'de> for Typed<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        if !matches!(
            self.ty,
            Type::Bool | Type::Number | Type::String | Type::Dynamic
        ) {
            return json.deserialize_any(self);
        }
        let leaf = self
            .decoder
            .leaf(<&RawValue>::deserialize(json)?.get(), self.ty, self.depth);
        self.decoder.check(leaf)
    }
}

impl<'de> Visitor<'de> for Typed<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.ty)
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut json: A) -> Result<Value, A::Error> {
        let mut elements = Vec::new();
        loop {
            let index = elements.len();
            let ty = match self.ty {
                Type::List(element) | Type::Set(element) => element,
                Type::Tuple(types) => types.get(index).unwrap_or(&Type::Dynamic),
                _ => return Err(de::Error::custom("")),
            };
            match self.part(
                ty,
                || Step::Index(index),
                |seed| json.next_element_seed(seed),
            )? {
                Some(element) => elements.push(element),
                None => break,
            }
        }
        match self.ty {
            Type::Set(_) => Ok(Value::set(elements)),
            Type::Tuple(types) if types.len() != elements.len() => Err(de::Error::custom("")),
            _ => Ok(Value::List(elements.into())),
        }
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut json: A) -> Result<Value, A::Error> {
        match self.ty {
            Type::Map(element) => {
                let mut map = Map::new();
                while let Some(key) = json.next_key::<Text>()? {
                    let value = self.part(
                        element,
                        || Step::Key(key.clone()),
                        |seed| json.next_value_seed(seed),
                    )?;
                    map.insert(text(&key), value);
                }
                Ok(Value::Map(map.into()))
            }
            Type::Object(ty) => {
                let mut object =
                    Object::new(ty.names.clone(), ty.types.iter().map(|_| Value::Null));
                let values = object.values_mut();
                let mut missing = values.len();
                while let Some(name) = json.next_key::<Text>()? {
                    let step = || Step::Attribute(name.clone());
                    match ty.position(&text(&name)) {
                        Some(index) => {
                            values[index] = self
                                .part(&ty.types[index], step, |seed| json.next_value_seed(seed))?;
                            missing = missing.saturating_sub(1);
                        }
                        None => {
                            json.next_value::<IgnoredAny>()?;
                        }
                    }
                }
                self.spend(missing)?;
                Ok(Value::Object(object))
            }
            _ => Err(de::Error::custom("")),
        }
    }
}
