use crate::{Object, Text, Type, Value, ValueError};
use std::{fmt, ops::Deref, sync::Arc};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    Attribute(Text),
    Key(Text),
    Index(usize),
    /// A set's element is its own address.
    Element(Value),
}

impl Step {
    /// The attribute's name or the map's key.
    pub fn name(&self) -> Option<&Text> {
        if let Self::Attribute(name) | Self::Key(name) = self {
            Some(name)
        } else {
            None
        }
    }
}

/// One place inside a value. It displays as `rules[0].tags["a"]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(pub Vec<Step>);

impl Path {
    pub fn attribute(self, name: impl Into<Text>) -> Self {
        self.join([Step::Attribute(name.into())])
    }

    pub fn key(self, key: impl Into<Text>) -> Self {
        self.join([Step::Key(key.into())])
    }

    pub fn index(self, index: usize) -> Self {
        self.join([Step::Index(index)])
    }

    pub fn element(self, element: impl Into<Value>) -> Self {
        self.join([Step::Element(element.into())])
    }

    pub fn join(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        self.0.extend(steps);
        self
    }

    /// The steps before the first set element, which is as far as the protocol and WIT can point.
    pub fn addressable(&self) -> &[Step] {
        &self[..self
            .iter()
            .position(|step| matches!(step, Step::Element(_)))
            .unwrap_or(self.len())]
    }
}

impl Deref for Path {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

impl From<&str> for Path {
    fn from(attribute: &str) -> Self {
        Self::default().attribute(attribute)
    }
}

impl FromIterator<Step> for Path {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.iter()
            .enumerate()
            .try_for_each(|(position, step)| match step {
                Step::Attribute(name) => {
                    write!(f, "{}{name}", if position == 0 { "" } else { "." })
                }
                Step::Key(key) => write!(f, "[{}]", Value::String(key.clone())),
                Step::Index(index) => write!(f, "[{index}]"),
                Step::Element(_) => f.write_str("[*]"),
            })
    }
}

impl Type {
    /// The type one step further in. Anything may lie inside a dynamic value.
    pub fn step(&self, step: &Step) -> Result<&Self, ValueError> {
        let found = match (self, step) {
            (Self::Dynamic, _) => Some(self),
            (Self::List(element), Step::Index(_))
            | (Self::Set(element), Step::Element(_))
            | (Self::Map(element), Step::Key(_)) => Some(&**element),
            (Self::Tuple(types), Step::Index(index)) => types.get(*index),
            (Self::Object(object), Step::Attribute(name)) => {
                object.position(name).map(|index| &object.types[index])
            }
            _ => None,
        };
        found.ok_or_else(|| ValueError::new("the schema has no such place").under(step.clone()))
    }

    pub fn at(&self, path: &[Step]) -> Result<&Self, ValueError> {
        let Some((step, rest)) = path.split_first() else {
            return Ok(self);
        };
        self.step(step)?
            .at(rest)
            .map_err(|error| error.under(step.clone()))
    }
}

impl Value {
    /// The value one step further in: null if there is none, unknown below an unknown.
    pub fn step<'a>(&'a self, step: &'a Step) -> &'a Self {
        match (self.concrete(), step) {
            (_, Step::Attribute(name) | Step::Key(name)) => self.field(name),
            (Self::Unknown(_), _) => self.field(""),
            (Self::List(elements), Step::Index(index)) => {
                elements.get(*index).unwrap_or(&Self::Null)
            }
            (Self::Set(set), Step::Element(element)) if set.contains(element) => element,
            _ => &Self::Null,
        }
    }

    pub fn at<'a>(&'a self, path: &'a [Step]) -> &'a Self {
        path.iter().fold(self, Self::step)
    }

    /// Writes `new` at `path` in this value of type `ty`, building missing parents. The other attributes of a
    /// parent so built are null, or unknown if it was. A list grows by its next index only; a set gains an
    /// element that it lacks. On an error nothing changes.
    pub fn put(&mut self, ty: &Type, path: &[Step], new: Self) -> Result<(), ValueError> {
        let Some((step, rest)) = path.split_first() else {
            *self = new.convert(ty)?;
            return Ok(());
        };
        if let Self::Dynamic(dynamic) = self {
            let (ty, value) = Arc::make_mut(dynamic);
            return value.put(ty, path, new);
        }
        let mut part = self.step(step).clone();
        if let Step::Element(element) = step {
            part = element.clone();
        }
        part.put(ty.step(step)?, rest, new)
            .map_err(|error| error.under(step.clone()))?;
        match (&mut *self, ty, step) {
            (Self::Object(object), _, Step::Attribute(name)) => {
                *object
                    .get_mut(name)
                    .ok_or_else(|| ValueError::new("no such attribute").under(step.clone()))? =
                    part;
            }
            (_, Type::Object(object), Step::Attribute(name)) => {
                let values = object.names.iter().map(|other| {
                    if other == name {
                        &part
                    } else {
                        self.field(other)
                    }
                });
                *self = Self::Object(Object::new(object.names.clone(), values.cloned()));
            }
            (Self::Map(map), _, Step::Key(key)) => {
                drop(Arc::make_mut(map).insert(key.clone(), part))
            }
            (_, Type::Map(_), Step::Key(key)) => *self = Self::map([(key.clone(), part)]),
            (Self::List(elements), _, &Step::Index(index)) if index < elements.len() => {
                Arc::make_mut(elements)[index] = part;
            }
            (list, Type::List(_), &Step::Index(index)) if index == list.size() => {
                *self = Self::list(self.parts().cloned().chain([part]));
            }
            (list, Type::List(_), _) => {
                let message = format!(
                    "a list of {} can grow only by its next element",
                    list.size()
                );
                return Err(ValueError::new(message).under(step.clone()));
            }
            (_, Type::Set(_), Step::Element(old)) => {
                *self = Self::set(
                    self.parts()
                        .filter(|element| *element != old)
                        .cloned()
                        .chain([part]),
                );
            }
            _ => {
                return Err(
                    ValueError::new("cannot be set before its parent is").under(step.clone())
                );
            }
        }
        Ok(())
    }
}
