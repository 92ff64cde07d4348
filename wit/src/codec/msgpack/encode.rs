use super::{IS_NULL, LOWER, MAX_SIZE, MIN_SIZE, PREFIX, REFINED, UPPER};
use crate::{Number, Refinements, Text, Value};
use rmp::encode::{self as write, ByteBuf, ValueWriteError};
use std::convert::Infallible;

type Written = Result<(), ValueWriteError<Infallible>>;

/// The client refuses a longer prefix, and longer refinements.
const LONGEST_PREFIX: usize = 256;
const LONGEST_REFINEMENTS: usize = 1024;

pub fn encode(value: &Value) -> Vec<u8> {
    let mut out = ByteBuf::with_capacity(256);
    let Ok(()) = write_value(&mut out, value);
    out.into_vec()
}

fn write_value(out: &mut ByteBuf, value: &Value) -> Written {
    match value {
        Value::Null => {
            let Ok(()) = write::write_nil(out);
        }
        Value::Bool(flag) => {
            let Ok(()) = write::write_bool(out, *flag);
        }
        Value::Unknown(unknown) => write_unknown(out, unknown.refinements())?,
        Value::Number(number) => write_number(out, number)?,
        Value::String(text) => write::write_str(out, text)?,
        Value::List(_) | Value::Set(_) => {
            write::write_array_len(out, value.size() as u32)?;
            value
                .sequence()
                .iter()
                .try_for_each(|element| write_value(out, element))?;
        }
        Value::Map(map) => write_entries(out, map.iter())?,
        Value::Object(object) => write_entries(out, object.names().iter().zip(object.values()))?,
        Value::Dynamic(dynamic) => {
            write::write_array_len(out, 2)?;
            write::write_bin(out, dynamic.0.to_json().to_string().as_bytes())?;
            write_value(out, &dynamic.1)?;
        }
    }
    Ok(())
}

fn write_entries<'a>(
    out: &mut ByteBuf,
    mut entries: impl ExactSizeIterator<Item = (&'a Text, &'a Value)>,
) -> Written {
    write::write_map_len(out, entries.len() as u32)?;
    entries.try_for_each(|(key, value)| {
        write::write_str(out, key)?;
        write_value(out, value)
    })
}

fn write_number(out: &mut ByteBuf, number: &Number) -> Written {
    match number.as_i64() {
        Some(integer) => write::write_sint(out, integer).map(drop),
        None if number.is_wire_float() => write::write_f64(out, number.to_f64()),
        None => write::write_str(out, &number.to_string()),
    }
}

fn write_unknown(out: &mut ByteBuf, refinements: Option<&Refinements>) -> Written {
    let body = refinements
        .map(refinements_body)
        .transpose()?
        .filter(|body| body.len() <= LONGEST_REFINEMENTS);
    let (extension, body) = body
        .as_deref()
        .map_or((0, &[0][..]), |body| (REFINED, body));
    write::write_ext_meta(out, body.len() as u32, extension)?;
    out.as_mut_vec().extend(body);
    Ok(())
}

fn refinements_body(refinements: &Refinements) -> Result<Vec<u8>, ValueWriteError<Infallible>> {
    let bound = |bound: &crate::Bound| {
        Value::list([Value::from(bound.limit.clone()), bound.inclusive.into()])
    };
    let prefix = |prefix: &Text| prefix[..prefix.floor_char_boundary(LONGEST_PREFIX)].into();
    // The client reads a size as a signed integer, and no collection is that large.
    let size = |size: u64| i64::try_from(size).ok().map(Value::from);
    let entries = [
        (IS_NULL, refinements.not_null.then_some(Value::Bool(false))),
        (PREFIX, refinements.prefix.as_ref().map(prefix)),
        (LOWER, refinements.lower.as_ref().map(bound)),
        (UPPER, refinements.upper.as_ref().map(bound)),
        (MIN_SIZE, refinements.min_size.and_then(size)),
        (MAX_SIZE, refinements.max_size.and_then(size)),
    ];
    let entries = entries
        .iter()
        .filter_map(|(key, value)| Some((*key, value.as_ref()?)));
    let mut body = ByteBuf::new();
    write::write_map_len(&mut body, entries.clone().count() as u32)?;
    for (key, value) in entries {
        write::write_uint(&mut body, key.into())?;
        write_value(&mut body, value)?;
    }
    Ok(body.into_vec())
}
