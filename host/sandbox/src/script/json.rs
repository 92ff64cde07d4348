//! The WIT interface `json`.

use crate::{
    bindings::{
        path_out,
        tfwasm::plugin::{
            json::{Host, Utf8},
            types,
        },
    },
    instance::InstanceData,
};
use tfwasm_wit::{
    Path, Step, Type, Value, ValueError,
    codec::{Strays, marked, msgpack},
};

type Answer<T> = wasmtime::Result<Result<T, String>>;

impl Host for InstanceData {
    fn to_json(&mut self, value: Vec<u8>, value_type: Utf8) -> Answer<String> {
        let decode =
            || msgpack::decode_with(&value, &Type::from_json(&value_type)?, Strays::Ignore);
        Ok(decode()
            .map_err(|error| error.to_string())
            .and_then(|value| marked::encode(&value)))
    }

    fn from_json(&mut self, json: Utf8, value_type: Utf8) -> Answer<Vec<u8>> {
        let json = String::from_utf8(json)?;
        let typed = |value: Value| value.convert(&Type::from_json(&value_type)?);
        Ok(marked::decode(&json).and_then(|value| match typed(value) {
            Ok(value) => Ok(msgpack::encode(&value)),
            Err(error) => Err(format!("This value does not fit its schema: {error}")),
        }))
    }

    fn to_plain(&mut self, json: Utf8) -> Answer<String> {
        let json = String::from_utf8(json)?;
        let write = |value| {
            serde_json::to_string(&value)
                .map_err(|_| "A value that is not known yet cannot be JSON".into())
        };
        Ok(marked::decode(&json).and_then(write))
    }

    fn from_plain(&mut self, text: String) -> Answer<String> {
        let value = serde_json::from_str(&text).map_err(|error| error.to_string());
        Ok(value.and_then(|value| marked::encode(&value)))
    }

    fn locate(&mut self, value_type: String, steps: Vec<String>) -> Answer<(types::Path, String)> {
        Ok(match locate(&value_type, &steps) {
            Ok((path, ty)) => Ok((path_out(&path), ty.to_json().to_string())),
            Err(error) => Err(error.to_string()),
        })
    }
}

fn locate(value_type: &str, steps: &[String]) -> Result<(Path, Type), ValueError> {
    let root = Type::from_json(value_type.as_bytes())?;
    let mut path = Path::default();
    for text in steps {
        let step = match (root.at(&path)?, text.parse()) {
            (Type::Set(_), _) => {
                return Err(ValueError::new("the elements of a set have no address"));
            }
            (Type::List(_) | Type::Tuple(_) | Type::Dynamic, Ok(index)) => Step::Index(index),
            (Type::Map(_), _) => Step::Key(text.into()),
            _ => Step::Attribute(text.into()),
        };
        path.0.push(step);
    }
    let ty = root.at(&path)?.clone();
    Ok((path, ty))
}
