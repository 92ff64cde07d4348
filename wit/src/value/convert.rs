use crate::{Object, Step, Type, Value, ValueError};

impl Value {
    /// Converts to `ty` as Terraform would: between strings and other primitives, between sequences, and between
    /// maps and objects. Missing attributes become null.
    pub fn convert(&self, ty: &Type) -> Result<Self, ValueError> {
        let mismatch = || ValueError::new(format!("expected {ty}"));
        let part =
            |(step, part): (Step, &Self), ty| part.convert(ty).map_err(|error| error.under(step));
        let parts = |ty| {
            self.entries()
                .map(|entry| part(entry, ty))
                .collect::<Result<Vec<_>, _>>()
        };
        Ok(match (self.concrete(), ty) {
            (_, Type::Dynamic) if matches!(self, Self::Dynamic(_)) => self.clone(),
            (absent @ (Self::Null | Self::Unknown(_)), _) => absent.clone(),
            (value, Type::Dynamic) => {
                let inferred = value.inferred_type();
                Self::dynamic(inferred.clone(), value.convert(&inferred)?)
            }
            (same @ Self::Bool(_), Type::Bool)
            | (same @ Self::Number(_), Type::Number)
            | (same @ Self::String(_), Type::String) => same.clone(),
            (primitive @ (Self::Bool(_) | Self::Number(_)), Type::String) => {
                primitive.to_string().into()
            }
            (Self::String(text), Type::Number) => Self::Number(text.parse()?),
            (Self::String(text), Type::Bool) => match text.as_str() {
                "true" | "1" => true.into(),
                "false" | "0" => false.into(),
                _ => return Err(mismatch()),
            },
            (Self::List(_) | Self::Set(_), Type::List(element)) => Self::list(parts(element)?),
            (Self::List(_) | Self::Set(_), Type::Set(element)) => Self::set(parts(element)?),
            (Self::List(_) | Self::Set(_), Type::Tuple(types)) if types.len() == self.size() => {
                Self::List(
                    self.entries()
                        .zip(types.iter())
                        .map(|(e, ty)| part(e, ty))
                        .collect::<Result<_, _>>()?,
                )
            }
            (map @ Self::Map(_), Type::Map(element)) => map.with_parts(parts(element)?),
            (Self::Object(object), Type::Map(element)) => {
                Self::map(object.names().iter().cloned().zip(parts(element)?))
            }
            (Self::Map(_) | Self::Object(_), Type::Object(object)) => {
                let stray = |(step, _): (Step, _)| {
                    step.name()
                        .filter(|name| object.position(name).is_none())
                        .cloned()
                };
                if let Some(name) = self.entries().find_map(stray) {
                    return Err(ValueError::new("no such attribute").under(Step::Attribute(name)));
                }
                let values = object
                    .iter()
                    .map(|(name, ty)| part((Step::Attribute(name.clone()), self.field(name)), ty));
                Self::Object(Object::new(
                    object.names.clone(),
                    values.collect::<Result<Vec<_>, _>>()?,
                ))
            }
            _ => return Err(mismatch()),
        })
    }

    /// The type that Terraform gives the same literal: sequences are tuples, and maps are objects.
    pub fn inferred_type(&self) -> Type {
        match self {
            Self::Null | Self::Unknown(_) => Type::Dynamic,
            Self::Bool(_) => Type::Bool,
            Self::Number(_) => Type::Number,
            Self::String(_) => Type::String,
            Self::Dynamic(dynamic) => dynamic.0.clone(),
            Self::List(_) | Self::Set(_) => {
                Type::Tuple(self.parts().map(Self::inferred_type).collect())
            }
            Self::Map(_) | Self::Object(_) => Type::object(
                self.entries()
                    .filter_map(|(step, part)| Some((step.name()?.clone(), part.inferred_type()))),
            ),
        }
    }
}
