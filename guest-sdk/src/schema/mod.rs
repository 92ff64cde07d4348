//! The schema builder. `#[tf(name = value)]` is `.name(value)`.

mod flatten;
pub mod hooks;
mod plan;
mod planning;
mod rule;
pub mod tree;

pub use plan::Plan;
pub use planning::Names;
pub use rule::{Limits, Rule};

use crate::{Model, Type, Value, shape::*};
use std::{collections::BTreeMap, marker::PhantomData, sync::Arc};
use tfwasm_wit::{
    Bound, Text,
    schema::{Node, Presence, Shape, Syntax, Validator},
};

/// An attribute, block, element or whole object, with its rules. `T` is the model that its hooks get.
///
/// One made at run time starts from [`Schema::object`], [`Schema::string`] and their like, and is required at first.
#[must_use]
pub struct Schema<T = Value> {
    pub(crate) node: Node,
    pub(crate) allows_unknown: bool,
    /// Hooks live in a table of the thread that made them.
    model: PhantomData<*const T>,
}

impl Schema {
    pub fn bool() -> Self {
        Self::new(Shape::Bool).nullable()
    }

    pub fn number() -> Self {
        Self::new(Shape::Number).nullable()
    }

    pub fn string() -> Self {
        Self::new(Shape::String).nullable()
    }

    pub fn dynamic() -> Self {
        Value::schema()
    }

    /// An object with no [`attribute`](Self::attribute) yet.
    pub fn object() -> Self {
        Self::of_struct().nullable()
    }

    pub fn list<E>(element: Schema<E>) -> Self {
        Self::collection(Shape::List, element).nullable()
    }

    pub fn set<E>(element: Schema<E>) -> Self {
        Self::collection(Shape::Set, element).nullable()
    }

    pub fn map<E>(element: Schema<E>) -> Self {
        Self::collection(Shape::Map, element).nullable()
    }

    pub fn tuple(elements: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Shape::Tuple(
            elements
                .into_iter()
                .map(|element| element.plain().node.into())
                .collect(),
        ))
        .nullable()
    }
}

impl<T> Schema<T> {
    pub(crate) fn new(shape: Shape) -> Self {
        Self::from_node(Node {
            presence: Presence::Required,
            ..Node::new(shape)
        })
        .not_null()
    }

    pub(crate) fn from_node(node: Node) -> Self {
        Self {
            node,
            allows_unknown: false,
            model: PhantomData,
        }
    }

    pub(crate) fn collection<E>(shape: fn(Arc<Node>) -> Shape, element: Schema<E>) -> Self {
        let collection = Self::from_node(tree::collection(shape, element.node));
        Self {
            allows_unknown: element.allows_unknown,
            ..collection
        }
        .presence(Presence::Required)
        .not_null()
    }

    #[doc(hidden)]
    pub fn of_struct() -> Self {
        Self::new(Shape::Object(BTreeMap::new())).edit(|node| node.syntax = Syntax::Nested)
    }

    /// An enum that `is_open` has room for other strings too, though only a reply may use them.
    #[doc(hidden)]
    pub fn of_enum(names: &[&str], is_open: bool) -> Self {
        let rule = if is_open {
            Validator::OneOf(names.iter().map(|&name| name.into()).collect())
        } else {
            Validator::Variants(names.iter().map(|&name| name.into()).collect())
        };
        Self::new(Shape::String).validator(rule)
    }

    pub(crate) fn edit(mut self, edit: impl FnOnce(&mut Node)) -> Self {
        edit(&mut self.node);
        self
    }

    pub(crate) fn validator(self, validator: Validator) -> Self {
        self.edit(|node| node.validators.push(validator))
    }

    pub(crate) fn presence(self, presence: Presence) -> Self {
        self.edit(|node| node.presence = presence)
    }

    /// The same schema, for hooks that get a `U`.
    pub fn cast<U>(self) -> Schema<U> {
        Schema {
            node: self.node,
            allows_unknown: self.allows_unknown,
            model: PhantomData,
        }
    }

    pub fn ty(&self) -> Type {
        self.node.ty()
    }

    /// Adds an attribute or block to an object.
    #[track_caller]
    pub fn attribute<A>(mut self, name: &str, attribute: Schema<A>) -> Self {
        tree::attach(&mut self.node, name.into(), attribute.node);
        self
    }

    /// Adds another object's attributes and rules to this one. Its options, such as `sensitive` or `replace`, go to
    /// each of those attributes.
    #[track_caller]
    pub fn flatten<O: Model<Shape: IsObject>>(mut self, other: Schema<O>) -> Self {
        flatten::flatten(&mut self.node, other.node);
        self
    }

    /// A description in plain text.
    pub fn description(self, text: &str) -> Self {
        self.edit(|node| {
            node.description = text.into();
            node.markdown = false;
        })
    }

    /// A description in Markdown, which is what a doc comment gives.
    pub fn markdown(self, text: &str) -> Self {
        self.description(text).edit(|node| node.markdown = true)
    }

    /// Warns whoever sets this, and says what to use instead.
    pub fn deprecated(self, advice: &str) -> Self {
        self.edit(|node| node.deprecated = Some(advice.into()))
    }

    /// Hidden in plans, and masked in the provider's messages and logs.
    pub fn sensitive(self) -> Self {
        self.edit(|node| node.sensitive = true)
    }

    /// The user may leave it out. On a computed attribute: the user may set it.
    pub fn optional(self) -> Self {
        let presence = if self.node.is_computed() {
            Presence::OptionalComputed
        } else {
            Presence::Optional
        };
        self.presence(presence)
    }

    /// An ordinary object type instead of a nested attribute. Nothing inside can be computed or sensitive on its own.
    pub fn plain(self) -> Self {
        self.edit(tree::make_plain)
    }

    /// Promises that a planned value will not be null, and refuses null as an element. Types without `Option` say so.
    pub fn not_null(self) -> Self {
        self.edit(|node| node.refinements.not_null = true)
    }

    /// Takes back [`not_null`](Self::not_null).
    pub fn nullable(self) -> Self {
        self.edit(|node| node.refinements.not_null = false)
    }

    /// A function is called even while this parameter is unknown. [`Maybe`](crate::Maybe) says so.
    pub fn allow_unknown(self) -> Self {
        Self {
            allows_unknown: true,
            ..self
        }
    }

    /// With the other keys of its object, this attribute identifies an element of a list or set.
    pub fn key(self) -> Self {
        self.edit(|node| node.key = true)
    }

    /// The API knows nothing of this setting, so changing it updates the state alone.
    pub fn state_only(self) -> Self {
        self.edit(|node| node.state_only = true)
    }

    /// The API omits, masks or hashes this value, so the planned or stored one stays whatever comes back.
    pub fn not_returned(self) -> Self {
        self.edit(|node| node.not_returned = true)
    }

    /// Import can only guess this setting. See [`Definition::satisfied`](crate::Definition::satisfied).
    pub fn guessed(self) -> Self {
        self.edit(|node| node.guessed = true)
    }
}

impl<T: Model> Schema<T> {
    /// The user must set it, though the field is an `Option`.
    pub fn required(self) -> Self
    where
        T::Presence: IsConfigured,
    {
        self.presence(Presence::Required)
    }

    /// The provider sets it. For schemas made at run time.
    pub fn computed(self) -> Self
    where
        T::Presence: IsUndecided,
    {
        let settable = matches!(
            self.node.presence,
            Presence::Optional | Presence::OptionalComputed
        );
        self.presence(if settable {
            Presence::OptionalComputed
        } else {
            Presence::Computed
        })
    }

    /// Reaches `create` and `update`, but never a plan or the state.
    pub fn write_only(self) -> Self
    where
        T::Presence: IsConfigured,
    {
        self.edit(|node| node.write_only = true)
    }

    /// Written as a block. A single one is required unless it is an `Option`.
    pub fn block(self) -> Self
    where
        T::Shape: IsNested,
    {
        self.edit(|node| node.syntax = Syntax::Block)
    }

    /// A single block that is an object of nulls when left out.
    pub fn group(self) -> Self
    where
        T::Shape: IsObject,
    {
        self.edit(|node| node.syntax = Syntax::Group)
    }

    /// How many of these blocks there may be, which the client enforces.
    #[track_caller]
    pub fn items(self, limits: impl Limits) -> Self
    where
        T::Shape: IsCollection,
    {
        let (min, max) = rule::counts(limits);
        self.edit(|node| {
            node.min_items = min.unwrap_or(0);
            node.max_items = max.unwrap_or(0);
        })
    }

    /// Options for every element.
    #[track_caller]
    pub fn each<E>(mut self, options: impl FnOnce(Schema<E>) -> Schema<E>) -> Self
    where
        T::Shape: IsCollection<Element = E>,
    {
        let element = tree::element(&mut self.node).expect("`each` is for lists, sets and maps");
        *element = options(Schema::from_node(std::mem::take(element))).node;
        self
    }

    pub fn validate(self, rule: Rule<T>) -> Self {
        self.validator(rule.0)
    }

    /// The server adds elements or keys of its own to this set, map, JSON document or dynamic value. The guest reads
    /// and writes them all here, and the user sees the server's in the computed attribute `sibling`. A set of structs
    /// needs a [`key`](Self::key).
    pub fn extras(self, sibling: &str) -> Self
    where
        T::Shape: HasExtras,
    {
        self.edit(|node| node.extras = Some(sibling.into()))
    }

    /// As [`extras`](Self::extras), but the server's elements are shown nowhere.
    pub fn drop_extras(self) -> Self
    where
        T::Shape: HasExtras,
    {
        self.edit(|node| node.extras = Some(Text::default()))
    }

    /// Promises how a string that is planned as unknown will start.
    pub fn will_start_with(self, prefix: &str) -> Self
    where
        T::Presence: IsComputed,
        T::Shape: IsString,
    {
        self.edit(|node| node.refinements.prefix = Some(prefix.into()))
    }

    /// Promises the range of a number that is planned as unknown.
    pub fn will_be_within(self, limits: impl Limits) -> Self
    where
        T::Presence: IsComputed,
        T::Shape: IsNumber,
    {
        let range = limits.range();
        let bound = |limit| Bound {
            limit,
            inclusive: true,
        };
        self.edit(|node| {
            node.refinements.lower = range.min.map(bound);
            node.refinements.upper = range.max.map(bound);
        })
    }

    /// Promises the size of a collection that is planned as unknown.
    #[track_caller]
    pub fn will_have_size(self, limits: impl Limits) -> Self
    where
        T::Presence: IsComputed,
        T::Shape: IsCollection,
    {
        let (min, max) = rule::counts(limits);
        self.edit(|node| {
            node.refinements.min_size = min.map(u64::from);
            node.refinements.max_size = max.map(u64::from);
        })
    }
}

/// A schema that another tool has already put in the form that the host reads.
impl From<Node> for Schema {
    fn from(node: Node) -> Self {
        Self::from_node(node)
    }
}
