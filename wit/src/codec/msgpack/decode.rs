use super::{IS_NULL, LOWER, MAX_SIZE, MIN_SIZE, PREFIX, REFINED, UPPER};
use crate::{
    Bound, Number, Object, ObjectType, Refinements, Step, Type, Value, ValueError,
    codec::{Budget, Strays, text},
};
use rmp::{Marker, decode as read};
use std::sync::Arc;

type Result<T> = std::result::Result<T, ValueError>;

/// No bytes at all are null.
pub fn decode(bytes: &[u8], ty: &Type) -> Result<Value> {
    decode_with(bytes, ty, Strays::Refuse)
}

pub fn decode_with(bytes: &[u8], ty: &Type, strays: Strays) -> Result<Value> {
    decode_within(bytes, ty, strays, &mut Budget::default())
}

pub fn decode_within(
    bytes: &[u8],
    ty: &Type,
    strays: Strays,
    budget: &mut Budget,
) -> Result<Value> {
    if bytes.is_empty() {
        return Ok(Value::Null);
    }
    let mut decoder = Decoder {
        rest: bytes,
        strays,
        budget,
    };
    let value = decoder.value(ty, 0)?;
    if decoder.rest.is_empty() {
        Ok(value)
    } else {
        Err(ValueError::new("bytes follow the value"))
    }
}

struct Decoder<'a> {
    rest: &'a [u8],
    strays: Strays,
    budget: &'a mut Budget,
}

fn expected<E>(what: &'static str) -> impl Fn(E) -> ValueError {
    move |_| ValueError::new(format!("expected {what}"))
}

fn cut_short() -> ValueError {
    ValueError::new("the value is cut short")
}

impl<'a> Decoder<'a> {
    fn value(&mut self, ty: &Type, depth: usize) -> Result<Value> {
        match self.peek()? {
            Marker::Null => return self.take(1).map(|_| Value::Null),
            marker if is_extension(marker) => return self.unknown(),
            _ => {}
        }
        Ok(match ty {
            Type::Bool => Value::Bool(self.bool()?),
            Type::Number => Value::Number(self.number()?),
            Type::String => Value::String(text(self.str()?)),
            Type::List(element) => Value::List(self.elements(|_| Some(element), depth)?.into()),
            Type::Set(element) => Value::set(self.elements(|_| Some(element), depth)?),
            Type::Tuple(types) => match self.elements(|index| types.get(index), depth)? {
                elements if elements.len() == types.len() => Value::List(elements.into()),
                _ => return Err(ValueError::new(format!("expected {ty}"))),
            },
            Type::Map(element) => {
                let length = self.map_length()?;
                self.budget.spend(length, depth + 1)?;
                let entries = (0..length).map(|_| {
                    let key = text(self.str()?);
                    let value = self
                        .value(element, depth + 1)
                        .map_err(|error| error.under(Step::Key(key.clone())))?;
                    Ok((key, value))
                });
                Value::Map(Arc::new(entries.collect::<Result<_>>()?))
            }
            Type::Object(object) => self.object(object, depth)?,
            Type::Dynamic => {
                if self.array_length()? != 2 {
                    return Err(ValueError::new("expected a type and a value"));
                }
                let length =
                    read::read_bin_len(&mut self.rest).map_err(expected("a type"))? as usize;
                self.budget.spend(length / 8, depth + 1)?;
                match Type::from_json(self.take(length)?)? {
                    Type::Dynamic => self.value(&Type::Dynamic, depth + 1)?,
                    concrete => self
                        .value(&concrete, depth)
                        .map(|value| Value::dynamic(concrete, value))?,
                }
            }
        })
    }

    fn elements<'t>(
        &mut self,
        type_at: impl Fn(usize) -> Option<&'t Type>,
        depth: usize,
    ) -> Result<Vec<Value>> {
        let length = self.array_length()?;
        self.budget.spend(length, depth + 1)?;
        let mut elements = Vec::with_capacity(length);
        for index in 0..length {
            let ty = type_at(index).ok_or_else(|| ValueError::new("the tuple is too long"))?;
            elements.push(
                self.value(ty, depth + 1)
                    .map_err(|error| error.under(Step::Index(index)))?,
            );
        }
        Ok(elements)
    }

    fn object(&mut self, ty: &ObjectType, depth: usize) -> Result<Value> {
        self.budget.spend(ty.types.len(), depth + 1)?;
        let mut object = Object::new(ty.names.clone(), ty.types.iter().map(|_| Value::Null));
        let values = object.values_mut();
        for arrival in 0..self.map_length()? {
            let name = self.bytes()?;
            let spelled = || text(&String::from_utf8_lossy(name));
            let here = |error: ValueError| error.under(Step::Attribute(spelled()));
            let in_order = ty
                .names
                .get(arrival)
                .is_some_and(|expected| expected.as_bytes() == name);
            match if in_order {
                Some(arrival)
            } else {
                ty.position(&spelled())
            } {
                Some(index) => {
                    values[index] = self.value(&ty.types[index], depth + 1).map_err(here)?
                }
                None if self.strays == Strays::Ignore => self.skip()?,
                None => return Err(here(ValueError::new("no such attribute"))),
            }
        }
        Ok(Value::Object(object))
    }

    fn unknown(&mut self) -> Result<Value> {
        let (extension, body) = self.extension()?;
        if extension != REFINED || body.len() <= 1 {
            return Ok(Value::UNKNOWN);
        }
        let mut body = Decoder {
            rest: body,
            strays: Strays::Ignore,
            budget: self.budget,
        };
        let mut refinements = Refinements::default();
        for _ in 0..body.map_length()? {
            match read::read_int(&mut body.rest).map_err(expected("a refinement"))? {
                IS_NULL => refinements.not_null = !body.bool()?,
                PREFIX => refinements.prefix = Some(body.str()?.into()),
                LOWER => refinements.lower = Some(body.bound()?),
                UPPER => refinements.upper = Some(body.bound()?),
                MIN_SIZE => {
                    refinements.min_size =
                        Some(read::read_int(&mut body.rest).map_err(expected("a size"))?)
                }
                MAX_SIZE => {
                    refinements.max_size =
                        Some(read::read_int(&mut body.rest).map_err(expected("a size"))?)
                }
                _ => body.skip()?,
            }
        }
        Ok(Value::Unknown(refinements.into()))
    }

    fn bound(&mut self) -> Result<Bound> {
        self.array_length()?;
        Ok(Bound {
            limit: self.number()?,
            inclusive: self.bool()?,
        })
    }

    fn number(&mut self) -> Result<Number> {
        let float = match self.peek()? {
            Marker::F32 => read::read_f32(&mut self.rest).map(f64::from),
            Marker::F64 => read::read_f64(&mut self.rest),
            Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
                return self.str()?.parse();
            }
            _ => {
                return read::read_int::<i128, _>(&mut self.rest)
                    .map(Number::from)
                    .map_err(expected("a number"));
            }
        };
        float
            .ok()
            .and_then(Number::from_wire_float)
            .ok_or(())
            .map_err(expected("a number"))
    }

    fn skip(&mut self) -> Result<()> {
        let mut pending = 1usize;
        while let Some(others) = pending.checked_sub(1) {
            let inside = match self.peek()? {
                Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => self.array_length()?,
                Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => 2 * self.map_length()?,
                Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
                    self.bytes().map(|_| 0)?
                }
                Marker::Null | Marker::True | Marker::False => self.take(1).map(|_| 0)?,
                Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => {
                    let length = read::read_bin_len(&mut self.rest).map_err(|_| cut_short())?;
                    self.take(length as usize).map(|_| 0)?
                }
                marker if is_extension(marker) => self.extension().map(|_| 0)?,
                _ => self.number().map(|_| 0)?,
            };
            pending = others.saturating_add(inside);
        }
        Ok(())
    }

    fn extension(&mut self) -> Result<(i8, &'a [u8])> {
        let meta = read::read_ext_meta(&mut self.rest).map_err(|_| cut_short())?;
        Ok((meta.typeid, self.take(meta.size as usize)?))
    }

    fn bool(&mut self) -> Result<bool> {
        read::read_bool(&mut self.rest).map_err(expected("a bool"))
    }

    fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = read::read_str_len(&mut self.rest).map_err(expected("a string"))?;
        self.take(length as usize)
    }

    fn str(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(expected("UTF-8"))
    }

    fn array_length(&mut self) -> Result<usize> {
        let length = read::read_array_len(&mut self.rest).map_err(expected("an array"))?;
        self.plausible(length)
    }

    fn map_length(&mut self) -> Result<usize> {
        let length = read::read_map_len(&mut self.rest).map_err(expected("a map"))?;
        self.plausible(length)
    }

    /// Each part takes a byte at least, so a false length cannot make us allocate.
    fn plausible(&self, length: u32) -> Result<usize> {
        Some(length as usize)
            .filter(|length| *length <= self.rest.len())
            .ok_or_else(cut_short)
    }

    fn peek(&self) -> Result<Marker> {
        self.rest
            .first()
            .map(|byte| Marker::from_u8(*byte))
            .ok_or_else(cut_short)
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(cut_short)
    }
}

fn is_extension(marker: Marker) -> bool {
    use Marker::*;
    matches!(
        marker,
        FixExt1 | FixExt2 | FixExt4 | FixExt8 | FixExt16 | Ext8 | Ext16 | Ext32
    )
}
