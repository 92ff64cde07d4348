//! Validators that look at one value.

use super::formats::{canonical, canonical_value, fold_case};
use crate::{panics::lock, schema::Schema};
use regex::Regex;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};
use tfwasm_wit::{
    Number, Text, Value,
    schema::{Range, Validator},
};

pub fn regex(pattern: &str) -> Result<Arc<Regex>, regex::Error> {
    static COMPILED: Mutex<BTreeMap<String, Arc<Regex>>> = Mutex::new(BTreeMap::new());
    let mut compiled = lock(&COMPILED);
    if let Some(regex) = compiled.get(pattern) {
        return Ok(regex.clone());
    }
    Ok(compiled
        .entry(pattern.into())
        .or_insert(Regex::new(pattern)?.into())
        .clone())
}

/// Whether `value` means the same as one of the untyped `literals`.
pub fn is_among(schema: &Schema, value: &Value, literals: &[Value]) -> bool {
    let meaning = |value: &Value| canonical_value(schema.equality.as_ref()?, value);
    let own_meaning = meaning(value);
    literals.iter().any(|literal| {
        if let (Value::String(literal), Value::String(text)) = (literal, value.concrete())
            && literal == text
        {
            return true;
        }
        let Ok(literal) = literal.convert(&schema.ty) else {
            return false;
        };
        literal == *value || (own_meaning.is_some() && own_meaning == meaning(&literal))
    })
}

fn within(range: &Range, number: &Number) -> bool {
    range.min.as_ref().is_none_or(|min| min <= number)
        && range.max.as_ref().is_none_or(|max| number <= max)
}

/// Whether a value that is neither null nor unknown passes. One of another type does, as a dynamic value may be.
pub fn passes(validator: &Validator, schema: &Schema, value: &Value) -> bool {
    let text = |test: &dyn Fn(&str) -> bool| value.as_str().is_none_or(test);
    let counted = |range, count: usize| within(range, &(count as u64).into());
    let is_listed = |text: &str, listed: &[Text]| {
        listed
            .iter()
            .any(|other| fold_case(other) == fold_case(text))
    };
    match validator {
        Validator::Length(range) => text(&|text| counted(range, text.chars().count())),
        Validator::ByteLength(range) => text(&|text| counted(range, text.len())),
        Validator::Matches { pattern, .. } => {
            text(&|text| regex(pattern).is_ok_and(|regex| regex.is_match(text)))
        }
        Validator::Format(format) => text(&|text| canonical(*format, text).is_some()),
        Validator::OneOf(allowed) => !value.is_wholly_known() || is_among(schema, value, allowed),
        Validator::Variants(names) => text(&|text| names.iter().any(|name| name == text)),
        Validator::NoneOf(banned) => !is_among(schema, value, banned),
        Validator::OneOfIgnoringCase(allowed) => text(&|text| is_listed(text, allowed)),
        Validator::NoneOfIgnoringCase(banned) => text(&|text| !is_listed(text, banned)),
        Validator::Range(range) => value.as_number().is_none_or(|number| within(range, number)),
        &Validator::Integer { signed, bits } => value.as_number().is_none_or(|number| {
            let (min, max) = integer_limits(signed, bits);
            number
                .as_i128()
                .is_some_and(|integer| (min..=max).contains(&integer))
        }),
        Validator::Float { bits } => value.as_number().is_none_or(|number| {
            let float = number.to_f64();
            number.is_infinite()
                || if *bits == 32 {
                    (float as f32).is_finite()
                } else {
                    float.is_finite()
                }
        }),
        // A set with unknowns may yet shrink, but never grows.
        Validator::Size(range) if schema.is_set() && !value.is_wholly_known() => counted(
            &Range {
                max: None,
                ..range.clone()
            },
            value.size(),
        ),
        Validator::Size(range) => counted(range, value.size()),
        Validator::NoNullValues => !value.parts().any(Value::is_null),
        _ => true,
    }
}

pub fn integer_limits(signed: bool, bits: u8) -> (i128, i128) {
    let value_bits = if signed { bits.saturating_sub(1) } else { bits };
    let max = i128::MAX >> (127 - value_bits.min(127));
    let min = if signed { -max - 1 } else { 0 };
    (min, max)
}
