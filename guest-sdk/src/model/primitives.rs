use super::{Model, Nulls, otherwise, shape};
use crate::{Equality, Number, Schema, Type, Value, ValueError};
use tfwasm_wit::schema::{Shape, Validator};

macro_rules! primitive {
    ($rust:ty: $shape:ident, $rules:expr, $read:expr, $write:expr) => {
        impl Model for $rust {
            type Plain = Self;
            type Shape = shape::$shape;
            type Presence = shape::Required;

            fn ty() -> Type {
                Type::$shape
            }

            fn schema() -> Schema<Self> {
                let rules: fn(Schema<Self>) -> Schema<Self> = $rules;
                rules(Schema::new(Shape::$shape))
            }

            fn from_value(value: &Value, nulls: Nulls) -> Result<Self, ValueError> {
                let read: fn(&Value) -> Option<Self> = $read;
                match read(value) {
                    Some(primitive) => Ok(primitive),
                    None => otherwise(
                        value,
                        nulls,
                        concat!("a value that fits ", stringify!($rust)),
                    ),
                }
            }

            fn to_value(&self) -> Value {
                let write: fn(&Self) -> Value = $write;
                write(self)
            }
        }
    };
}

primitive!(bool: Bool, |schema| schema, Value::as_bool, |flag| (*flag).into());
primitive!(String: String, |schema| schema, |value| value.as_str().map(Self::from), |text| text.as_str().into());
primitive!(Number: Number, |schema| schema, |value| value.as_number().cloned(), |number| number.clone().into());

macro_rules! integers {
    ($($rust:ty),*) => {$(
        primitive!(
            $rust: Number,
            |schema| schema.validator(Validator::Integer { signed: Self::MIN != 0, bits: Self::BITS as u8 }),
            |value| value.as_number()?.as_i128()?.try_into().ok(),
            |integer| Number::from(*integer as i128).into()
        );
    )*};
}

integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

macro_rules! floats {
    ($($rust:ty: $equality:ident),*) => {$(
        primitive!(
            $rust: Number,
            |schema| schema.validator(Validator::Float { bits: 8 * size_of::<Self>() as u8 }).equality(Equality::$equality),
            |value| {
                let number = value.as_number()?;
                let float = number.to_f64() as Self;
                let overflows = float.is_infinite() && !number.is_infinite();
                if overflows { None } else { Some(float) }
            },
            // By way of its shortest text, so that 0.1f32 stays 0.1. Terraform has no NaN.
            |float| float.to_string().parse().ok().and_then(Number::from_f64).map_or(Value::Null, Value::from)
        );
    )*};
}

floats!(f32: Float32, f64: Float64);

/// A dynamic value, whose type the user chooses.
impl Model for Value {
    type Plain = Self;
    type Shape = shape::Any;
    type Presence = shape::Any;

    fn ty() -> Type {
        Type::Dynamic
    }

    fn schema() -> Schema<Self> {
        Schema::new(Shape::Dynamic).nullable()
    }

    fn from_value(value: &Value, _: Nulls) -> Result<Self, ValueError> {
        Ok(value.clone())
    }

    fn to_value(&self) -> Value {
        self.convert(&Type::Dynamic)
            .expect("a value fits the type inferred from it")
    }
}
