use crate::compare::is_empty;
use std::{
    ops::{BitOr, Deref},
    sync::Arc,
};
use tfwasm_wit::{
    Object, Step, Type, Value,
    schema::{AttributeModifier, Equality, Node, Shape, Syntax, Validator},
};

/// A schema node that knows its type and what kinds of rule lie below it, so that walks skip what has none.
#[derive(Debug)]
pub(crate) struct Tree {
    node: Arc<Node>,
    pub ty: Type,
    /// A collection's element, a tuple's elements, or an object's attributes in the order of their names.
    pub parts: Vec<Tree>,
    /// A named part of an object, as opposed to the root or an element.
    pub is_attribute: bool,
    /// The client applies its plan rules to the parts, not to the whole.
    pub is_nested: bool,
    /// This, or something around it, is sensitive or write-only.
    pub is_secret: bool,
    own: Traits,
    below: Traits,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits(u16);

pub(crate) const COMPUTED: Traits = Traits(1);
pub(crate) const DEFAULT: Traits = Traits(1 << 1);
pub(crate) const SECRET: Traits = Traits(1 << 2);
pub(crate) const WRITE_ONLY: Traits = Traits(1 << 3);
pub(crate) const BLOCK: Traits = Traits(1 << 4);
pub(crate) const COMPUTED_BLOCK: Traits = Traits(1 << 5);
/// Values that differ may still be equivalent.
pub(crate) const LOOSE: Traits = Traits(1 << 6);
/// A plan may keep the prior spelling.
pub(crate) const SPELLING: Traits = Traits(1 << 7);
pub(crate) const EMPTY_IS_NULL: Traits = Traits(1 << 8);
pub(crate) const STATE_ONLY: Traits = Traits(1 << 9);
pub(crate) const MODIFIER: Traits = Traits(1 << 10);
/// A change replaces, always or on a condition.
pub(crate) const REPLACE: Traits = Traits(1 << 11);
pub(crate) const DEPENDS: Traits = Traits(1 << 12);
pub(crate) const PLAN_HOOK: Traits = Traits(1 << 13);
pub(crate) const GUESSED: Traits = Traits(1 << 14);
/// Computed, and unknown again in any update.
pub(crate) const VOLATILE: Traits = Traits(1 << 15);

impl BitOr for Traits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl Traits {
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn of(node: &Node) -> Self {
        use AttributeModifier::*;
        let modified = |test: fn(&AttributeModifier) -> bool| node.modifiers.iter().any(test);
        let traits = [
            (COMPUTED, node.is_computed()),
            (DEFAULT, node.default.is_some()),
            (SECRET, node.sensitive || node.write_only),
            (WRITE_ONLY, node.write_only),
            (BLOCK, node.is_block()),
            (COMPUTED_BLOCK, node.is_block() && node.is_computed()),
            (LOOSE, node.equality.is_some() || node.empty_is_null),
            (
                SPELLING,
                !matches!(
                    node.equality,
                    None | Some(Equality::Float32 | Equality::Float64)
                ),
            ),
            (EMPTY_IS_NULL, node.empty_is_null),
            (STATE_ONLY, node.state_only),
            (MODIFIER, !node.modifiers.is_empty()),
            (
                REPLACE,
                modified(|m| matches!(m, Replace | ReplaceIfConfigured | ReplaceIf(_))),
            ),
            (DEPENDS, modified(|m| matches!(m, KeepStateUnless(_)))),
            (
                PLAN_HOOK,
                node.validators
                    .iter()
                    .any(|validator| matches!(validator, Validator::PlanHook(_))),
            ),
            (GUESSED, node.guessed),
            (
                VOLATILE,
                node.is_computed()
                    && node.default.is_none()
                    && !modified(|m| matches!(m, KeepState)),
            ),
        ];
        traits
            .into_iter()
            .filter(|(_, present)| *present)
            .fold(Self::default(), |all, (one, _)| all | one)
    }
}

impl Tree {
    pub fn new(root: &Node) -> Self {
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
        let below = parts
            .iter()
            .fold(Traits::default(), |all, part| all | part.own | part.below);
        Self {
            own: Traits::of(&node),
            node,
            ty,
            parts,
            is_attribute,
            is_nested,
            is_secret,
            below,
        }
    }

    /// Whether this very node has any of `traits`.
    pub fn is(&self, traits: Traits) -> bool {
        self.own.0 & traits.0 != 0
    }

    pub fn has_below(&self, traits: Traits) -> bool {
        self.below.0 & traits.0 != 0
    }

    pub fn holds(&self, traits: Traits) -> bool {
        self.is(traits) || self.has_below(traits)
    }

    pub fn is_collection(&self) -> bool {
        self.element().is_some()
    }

    pub fn is_set(&self) -> bool {
        matches!(self.ty, Type::Set(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.ty, Type::Object(_))
    }

    pub fn is_unordered(&self) -> bool {
        self.is_set() || matches!(self.equality, Some(Equality::Unordered))
    }

    pub fn has_keys(&self) -> bool {
        self.parts.iter().any(|part| part.key)
    }

    /// The schema of each part of a value in turn; a collection's never ends. A dynamic value has none.
    pub fn each_part(&self) -> impl Iterator<Item = &Self> + Clone {
        self.parts.iter().cycle()
    }

    pub fn attribute(&self, name: &str) -> Option<&Self> {
        if let Type::Object(object) = &self.ty {
            Some(&self.parts[object.position(name)?])
        } else {
            None
        }
    }

    pub fn step(&self, step: &Step) -> Option<&Self> {
        self.ty.step(step).ok()?;
        match step {
            Step::Attribute(name) => self.attribute(name),
            Step::Index(index) if !self.is_collection() => self.parts.get(*index),
            _ => self.parts.first(),
        }
    }

    pub fn at(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, Self::step)
    }

    /// Rebuilds `value` with each part passed through `change`.
    pub fn map_parts(
        &self,
        value: &Value,
        mut change: impl FnMut(&Self, &Value) -> Value,
    ) -> Value {
        if self.parts.is_empty() {
            return value.clone();
        }
        value.with_parts(
            self.each_part()
                .zip(value.parts())
                .map(|(tree, part)| change(tree, part)),
        )
    }

    /// What the client sends for this attribute or block when the user leaves it out.
    pub fn absent(&self) -> Value {
        match (self.syntax, &self.ty) {
            (Syntax::Block, Type::List(_)) => Value::List(Arc::default()),
            (Syntax::Block, Type::Set(_)) => Value::Set([].into_iter().collect()),
            (Syntax::Block, Type::Map(_)) => Value::Map(Arc::default()),
            (Syntax::Group, _) => self.blank(),
            _ => Value::Null,
        }
    }

    /// Whether the user left it out, or wrote what means the same.
    pub fn is_unset(&self, value: &Value) -> bool {
        value.is_null()
            || self.is_block() && *value == self.absent()
            || self.empty_is_null && is_empty(value)
    }

    /// This object with every attribute left out.
    pub fn blank(&self) -> Value {
        let Type::Object(object) = &self.ty else {
            return Value::Null;
        };
        Value::Object(Object::new(
            object.names.clone(),
            self.parts.iter().map(Self::absent),
        ))
    }
}

impl Deref for Tree {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.node
    }
}
