//! Values as the marked JSON of the WIT interface `json`, which has room for unknowns and for numbers of any length.

use crate::{Number, Value};
use serde::{Serialize, Serializer, ser};

const MARK: &str = "\0tfwasm:";
const MARK_IN_JSON: &str = r"\u0000tfwasm:";
const UNKNOWN: &str = "unknown";

/// Up to here, a 64-bit float holds every whole number.
const LARGEST_SAFE_INTEGER: u64 = (1 << 53) - 1;

pub fn encode(value: &Value) -> Result<String, String> {
    serde_json::to_string(&Marked(value)).map_err(|error| error.to_string())
}

/// The result has lists and maps only; [`Value::convert`] gives it a type.
pub fn decode(json: &str) -> Result<Value, String> {
    let value = serde_json::from_str(json).map_err(|error| error.to_string())?;
    if json.contains(MARK_IN_JSON) {
        without_marks(&value)
    } else {
        Ok(value)
    }
}

fn without_marks(value: &Value) -> Result<Value, String> {
    match value.as_str().and_then(|text| text.strip_prefix(MARK)) {
        Some(UNKNOWN) => Ok(Value::UNKNOWN),
        Some(digits) => digits
            .parse()
            .map(Value::Number)
            .map_err(|error| error.to_string()),
        None => {
            let parts: Result<Vec<_>, _> = value.parts().map(without_marks).collect();
            Ok(value.with_parts(parts?))
        }
    }
}

struct Marked<'a>(&'a Value);

impl Serialize for Marked<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0.concrete() {
            Value::Unknown(_) => out.collect_str(&format_args!("{MARK}{UNKNOWN}")),
            Value::Number(number) if !fits_a_float(number) => {
                out.collect_str(&format_args!("{MARK}{number}"))
            }
            Value::String(text) if text.starts_with(MARK) => Err(ser::Error::custom(
                "a string may not start with U+0000 and `tfwasm:`",
            )),
            list @ (Value::List(_) | Value::Set(_)) => out.collect_seq(list.parts().map(Marked)),
            Value::Map(map) => out.collect_map(map.iter().map(|(key, part)| (key, Marked(part)))),
            Value::Object(object) => out.collect_map(
                object
                    .names()
                    .iter()
                    .zip(object.values().iter().map(Marked)),
            ),
            primitive => primitive.serialize(out),
        }
    }
}

fn fits_a_float(number: &Number) -> bool {
    if let Some(integer) = number.as_i64() {
        return integer.unsigned_abs() <= LARGEST_SAFE_INTEGER;
    }
    let float = number.to_f64();
    float.is_finite() && float.fract() != 0.0 && Number::from_f64(float).as_ref() == Some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_float_would_change_is_marked() {
        let plain = "[9007199254740991,9007199254740992,0.1,0.10000000000000000001,1e30,null]";
        let value = Value::list([serde_json::from_str(plain).unwrap(), Value::UNKNOWN]);
        let json = encode(&value).unwrap();
        assert_eq!(
            json.replace(MARK_IN_JSON, "#"),
            r##"[[9007199254740991,"#9007199254740992",0.1,"#0.10000000000000000001","#1000000000000000000000000000000",null],"#unknown"]"##
        );
        assert_eq!(decode(&json), Ok(value));
    }

    #[test]
    fn a_string_cannot_pose_as_a_mark() {
        assert!(encode(&"\0tfwasm:unknown".into()).is_err());
        let near_miss = Value::from("a\0tfwasm:unknown");
        assert_eq!(decode(&encode(&near_miss).unwrap()), Ok(near_miss));
    }
}
