use super::Flags;
use std::{ops::Deref, sync::Arc};
use tfwasm_wit::{
    Object, Path, Step, Text, Type, Value,
    schema::{Equality, Node, Presence, Shape, Syntax},
};

/// A schema node that knows its type, and what kinds of rule lie below it.
#[derive(Debug)]
pub struct Schema {
    node: Arc<Node>,
    pub(crate) ty: Type,
    /// A collection's element, a tuple's elements, or an object's attributes in the order of their names.
    pub(crate) parts: Vec<Schema>,
    /// A named part of an object, as opposed to the root or an element.
    pub(crate) is_attribute: bool,
    /// The client applies its plan rules to the parts, not to the whole.
    pub(crate) is_nested: bool,
    /// This, or something around it, is sensitive or write-only.
    pub(crate) is_secret: bool,
    own: Flags,
    below: Flags,
}

impl Schema {
    pub(crate) fn new(root: &Node) -> Self {
        Self::grow(Arc::new(root.clone()), false, true, false)
    }

    fn grow(node: Arc<Node>, is_attribute: bool, is_nested: bool, within_secret: bool) -> Self {
        let is_secret = within_secret || node.sensitive || node.write_only;
        let element =
            |element: &Arc<Node>| Self::grow(element.clone(), false, is_nested, is_secret);
        let attribute = |part: &Arc<Node>| {
            Self::grow(part.clone(), true, part.syntax != Syntax::Value, is_secret)
        };
        let parts: Vec<_> = match &node.shape {
            Shape::List(one) | Shape::Set(one) | Shape::Map(one) => vec![element(one)],
            Shape::Tuple(elements) => elements.iter().map(element).collect(),
            Shape::Object(attributes) => attributes.values().map(attribute).collect(),
            _ => Vec::new(),
        };
        // Built from the parts' types, so that all values of one object share its names.
        let types = parts.iter().map(|part| part.ty.clone());
        let ty = match &node.shape {
            Shape::List(_) => Type::List(parts[0].ty.clone().into()),
            Shape::Set(_) => Type::Set(parts[0].ty.clone().into()),
            Shape::Map(_) => Type::Map(parts[0].ty.clone().into()),
            Shape::Tuple(_) => Type::Tuple(types.collect()),
            Shape::Object(attributes) => Type::object(attributes.keys().cloned().zip(types)),
            _ => node.ty(),
        };
        let own = Flags::of(&node, is_secret);
        let below = parts.iter().map(|part| part.own | part.below).collect();
        Self {
            node,
            ty,
            parts,
            is_attribute,
            is_nested,
            is_secret,
            own,
            below,
        }
    }

    /// Whether this very node has any of `flags`.
    pub(crate) fn is(&self, flags: Flags) -> bool {
        self.own.intersects(flags)
    }

    pub(crate) fn has_below(&self, flags: Flags) -> bool {
        self.below.intersects(flags)
    }

    /// Whether this node, or one below it, has any of `flags`.
    pub(crate) fn contains(&self, flags: Flags) -> bool {
        self.is(flags) || self.has_below(flags)
    }

    pub(crate) fn is_collection(&self) -> bool {
        self.element().is_some()
    }

    pub(crate) fn is_set(&self) -> bool {
        matches!(self.ty, Type::Set(_))
    }

    pub(crate) fn is_list_or_set(&self) -> bool {
        matches!(self.ty, Type::List(_) | Type::Set(_))
    }

    pub(crate) fn is_object(&self) -> bool {
        matches!(self.ty, Type::Object(_))
    }

    pub(crate) fn is_unordered(&self) -> bool {
        self.is_set() || matches!(self.equality, Some(Equality::Unordered))
    }

    /// Whether some of this object's attributes identify it among the elements of a collection.
    pub(crate) fn has_keys(&self) -> bool {
        self.parts.iter().any(|part| part.key)
    }

    /// An attribute that only the provider sets.
    pub(crate) fn is_read_only(&self) -> bool {
        self.is_attribute && !self.is_block() && self.presence == Presence::Computed
    }

    pub(crate) fn allows_null(&self) -> bool {
        let is_required = self.presence == Presence::Required || self.min_items > 0;
        !is_required && !self.refinements.not_null && self.absent().is_null()
    }

    /// The schema of a list's, set's or map's elements.
    pub(crate) fn element_schema(&self) -> &Self {
        &self.parts[0]
    }

    /// The schema of each part of a value in turn; a collection's never ends. A dynamic value has none.
    pub(crate) fn each_part(&self) -> impl Iterator<Item = &Self> + Clone {
        self.parts.iter().cycle()
    }

    /// An object's attributes. Anything else has none.
    pub(crate) fn named_parts(&self) -> impl Iterator<Item = (&Text, &Self)> {
        let names: &[Text] = match &self.ty {
            Type::Object(object) => &object.names,
            _ => &[],
        };
        names.iter().zip(&self.parts)
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&Self> {
        let Type::Object(object) = &self.ty else {
            return None;
        };
        Some(&self.parts[object.position(name)?])
    }

    pub(crate) fn step(&self, step: &Step) -> Option<&Self> {
        self.ty.step(step).ok()?;
        match step {
            Step::Attribute(name) => self.attribute(name),
            Step::Index(index) if !self.is_collection() => self.parts.get(*index),
            _ => self.parts.first(),
        }
    }

    pub(crate) fn at(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, Self::step)
    }

    /// As much of `path` as may be shown. The keys of a sensitive map are as secret as its values.
    pub(crate) fn showable<'p>(&self, path: &'p [Step]) -> &'p [Step] {
        let mut schema = self;
        for (index, step) in path.iter().enumerate() {
            let is_users_text = matches!(step, Step::Key(_)) || schema.ty == Type::Dynamic;
            if schema.is_secret && is_users_text {
                return &path[..index];
            }
            schema = if schema.is_collection() {
                schema.element_schema()
            } else {
                schema.step(step).unwrap_or(schema)
            };
        }
        path
    }

    /// Rebuilds `value` with each part passed through `change`.
    pub(crate) fn map_parts(
        &self,
        value: &Value,
        mut change: impl FnMut(&Self, &Value) -> Value,
    ) -> Value {
        if self.parts.is_empty() {
            return value.clone();
        }
        let parts = self.each_part().zip(value.parts());
        value.with_parts(parts.map(|(schema, part)| change(schema, part)))
    }

    /// `value` with these values written into it. One that has no place there is left out.
    pub(crate) fn with_values(&self, value: &Value, values: &[(Path, Value)]) -> Value {
        let mut written = value.clone();
        for (path, value) in values {
            _ = written.put(&self.ty, path, value.clone());
        }
        written
    }

    /// This object with these values, in the order of the attributes' names.
    pub(crate) fn object_of(&self, attributes: impl IntoIterator<Item = Value>) -> Value {
        match &self.ty {
            Type::Object(object) => Value::Object(Object::new(object.names.clone(), attributes)),
            _ => Value::Null,
        }
    }

    /// This object with every attribute left out.
    pub(crate) fn blank(&self) -> Value {
        self.object_of(self.parts.iter().map(Self::absent))
    }

    /// What the client sends for this attribute or block when the user leaves it out.
    pub(crate) fn absent(&self) -> Value {
        match (self.syntax, &self.ty) {
            (Syntax::Block, Type::List(_)) => Value::List(Arc::default()),
            (Syntax::Block, Type::Set(_)) => Value::Set([].into_iter().collect()),
            (Syntax::Block, Type::Map(_)) => Value::Map(Arc::default()),
            (Syntax::Group, _) => self.blank(),
            _ => Value::Null,
        }
    }

    /// Whether the user left it out, or wrote what means the same.
    pub(crate) fn is_unset(&self, value: &Value) -> bool {
        let has_no_blocks = self.is_block() && *value == self.absent();
        value.is_null() || has_no_blocks || (self.empty_is_null && is_empty(value))
    }

    /// `value` as a pattern: the attributes that have any of `flags`, at any depth, are unknown and match anything.
    pub(crate) fn ignoring(&self, flags: Flags, value: &Value) -> Value {
        if self.is(flags) {
            Value::UNKNOWN
        } else if self.has_below(flags) {
            self.map_parts(value, |schema, part| schema.ignoring(flags, part))
        } else {
            value.clone()
        }
    }

    /// This object as a pattern of only the attributes that `counts` picks, at any depth of objects.
    /// Unknown if there are none.
    pub(crate) fn only(&self, counts: &impl Fn(&Self) -> bool, value: &Value) -> Value {
        if !self.is_object() || !value.is_present() {
            return Value::UNKNOWN;
        }
        let pattern = self.map_parts(value, |schema, part| {
            if counts(schema) {
                part.clone()
            } else {
                schema.only(counts, part)
            }
        });
        if pattern.parts().all(Value::is_unknown) {
            Value::UNKNOWN
        } else {
            pattern
        }
    }

    /// This element as a pattern of its keys. None while one of them is unknown.
    pub(crate) fn keys_of(&self, element: &Value) -> Option<Value> {
        let mut attributes = self.parts.iter().zip(element.parts());
        let has_unknown_key =
            attributes.any(|(schema, value)| schema.key && !value.is_wholly_known());
        if !element.is_present() || has_unknown_key {
            return None;
        }
        Some(self.map_parts(element, |schema, value| {
            if schema.key {
                value.clone()
            } else {
                Value::UNKNOWN
            }
        }))
    }
}

impl Deref for Schema {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.node
    }
}

/// Whether a value means null to an attribute that declares `empty_is_null`.
pub(crate) fn is_empty(value: &Value) -> bool {
    match value.concrete() {
        Value::Unknown(_) => false,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_i64() == Some(0),
        Value::String(text) => text.is_empty(),
        Value::List(_) | Value::Set(_) => value.size() == 0,
        _ => value.parts().all(Value::is_null),
    }
}
