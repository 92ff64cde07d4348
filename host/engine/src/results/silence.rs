//! Silence destroys nothing: what an API leaves out never erases an ID or a secret, nor replaces an object.

use crate::{
    compare::Comparer,
    schema::{Flags, LoadedDefinition, Schema, is_empty},
    values::validators::passes,
};
use async_recursion::async_recursion;
use tfwasm_wit::{
    Type, Value,
    schema::{Operation, Presence},
};

/// What a value is, which decides how it can be silent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Provenance {
    /// Only its unknowns are filled in.
    Plan,
    /// An unknown keeps what was known.
    Checkpoint,
    /// The API took the request, so whatever its reply omits (an unknown) is as planned.
    ReplyToWrite,
    /// What the reply omits (an unknown) may also be a zero, since many APIs leave those out.
    ReplyToRead,
    /// What a guest returned. It may have had to turn silence into null or `""`.
    Result,
}

/// Whether [`restore`] could change anything. Most results are whole, and need no pairing with what is known.
pub(crate) fn is_silent_anywhere(
    definition: &LoadedDefinition,
    provenance: Provenance,
    reported: &Value,
) -> bool {
    let mut attributes = attributes(definition, provenance).zip(reported.parts());
    attributes.any(|(place, value)| place.is_silent(value) || place.is_silent_inside(value))
}

/// `reported`, with the parts of `known` wherever it is silent about something that must not be lost.
pub(crate) async fn restore(
    comparer: Comparer<'_>,
    definition: &LoadedDefinition,
    provenance: Provenance,
    reported: &Value,
    known: &Value,
) -> Value {
    if !reported.is_present() || !known.is_present() {
        return reported.clone();
    }
    let places: Vec<_> = attributes(definition, provenance).collect();
    restore_parts(&comparer, &places, reported, known).await
}

fn attributes(
    definition: &LoadedDefinition,
    provenance: Provenance,
) -> impl Iterator<Item = Place<'_>> {
    definition
        .schema
        .named_parts()
        .map(move |(name, schema)| Place {
            provenance,
            schema,
            identifies: definition.identifying.contains(name),
            is_fixed: !definition.can(Operation::Update) || schema.is(Flags::REPLACE),
        })
}

#[async_recursion]
async fn restore_parts(
    comparer: &Comparer<'_>,
    places: &[Place<'_>],
    reported: &Value,
    known: &Value,
) -> Value {
    let counterparts = comparer.counterparts(reported, known).await;
    let mut parts = Vec::with_capacity(reported.size());
    for ((place, (step, part)), known) in places.iter().zip(reported.entries()).zip(&counterparts) {
        if place.is_silent(part) && place.keeps(part, known) {
            parts.push(known.clone());
        } else if known.is_present() && part != known && place.is_silent_inside(part) {
            let at = comparer.enter(step, place.schema, known, part);
            let inner: Vec<_> = place.parts().take(part.size()).collect();
            parts.push(restore_parts(&comparer.at(&at), &inner, part, known).await);
        } else {
            parts.push(part.clone());
        }
    }
    reported.with_parts(parts)
}

#[derive(Clone, Copy)]
struct Place<'a> {
    provenance: Provenance,
    schema: &'a Schema,
    /// The object is found by this attribute.
    identifies: bool,
    /// A change here would replace the resource.
    is_fixed: bool,
}

impl<'a> Place<'a> {
    fn parts(self) -> impl Iterator<Item = Place<'a>> {
        self.schema.each_part().map(move |schema| Place {
            schema,
            identifies: false,
            is_fixed: self.is_fixed || schema.is(Flags::REPLACE),
            ..self
        })
    }

    fn is_silent_inside(self, reported: &Value) -> bool {
        let mut parts = self.parts().zip(reported.parts());
        parts.any(|(place, part)| place.is_silent(part) || place.is_silent_inside(part))
    }

    /// Whether this says nothing that could be believed over a known value.
    fn is_silent(self, reported: &Value) -> bool {
        let schema = self.schema;
        if self.provenance == Provenance::Plan {
            // A new `not_returned` value, such as a rotated secret, must not be taken for the old one.
            return reported.is_unknown() && !schema.not_returned;
        }
        if schema.write_only && self.provenance == Provenance::Result {
            return false;
        }
        if schema.not_returned || self.is_omitted(reported) {
            return true;
        }
        if !schema.is_attribute {
            return false;
        }
        if reported.as_str() == Some("") {
            return self.is_vital();
        }
        reported.is_null() && self.outlives_null()
    }

    fn is_omitted(self, reported: &Value) -> bool {
        match self.provenance {
            Provenance::Result => false,
            Provenance::Plan | Provenance::Checkpoint => reported.is_unknown(),
            Provenance::ReplyToWrite | Provenance::ReplyToRead => {
                reported.is_unknown() || (reported.is_null() && !self.schema.allows_null())
            }
        }
    }

    /// Whether `known` takes the place of a silence.
    fn keeps(self, reported: &Value, known: &Value) -> bool {
        if known.is_unknown() {
            return false;
        }
        if known.is_null() {
            // A placeholder such as `"********"` or `""` is no value either.
            let is_placeholder = self.schema.not_returned || !self.schema.refinements.not_null;
            let follows_the_plan =
                !matches!(self.provenance, Provenance::Plan | Provenance::Checkpoint);
            return is_placeholder && follows_the_plan && reported.is_present();
        }
        if self.provenance == Provenance::ReplyToRead && self.is_omitted(reported) {
            return !self.may_be_a_zero(known);
        }
        true
    }

    /// To lose it would lose the object or a secret, or replace the resource.
    fn is_vital(self) -> bool {
        let is_configurable = self.schema.presence != Presence::Computed;
        self.identifies || self.schema.is_secret || (self.is_fixed && is_configurable)
    }

    fn outlives_null(self) -> bool {
        let is_never_null = self.schema.refinements.not_null && self.schema.default.is_none();
        let holds_something_vital = self
            .schema
            .has_below(Flags::COMPUTED_SECRET | Flags::REPLACE);
        self.is_vital() || is_never_null || holds_something_vital
    }

    /// Whether a read that omits this may be telling of drift to null, `""`, `0`, `false` or no elements.
    fn may_be_a_zero(self, known: &Value) -> bool {
        let schema = self.schema;
        if schema.not_returned
            || self.outlives_null()
            || schema.has_below(Flags::SECRET)
            || is_empty(known)
        {
            return false;
        }
        schema.allows_null() || has_valid_zero(schema)
    }
}

/// An enum has none, and nor has a name that must not be empty.
fn has_valid_zero(schema: &Schema) -> bool {
    let zero = match schema.ty {
        Type::Bool => Value::from(false),
        Type::Number => Value::from(0),
        Type::String => Value::from(""),
        Type::List(_) | Type::Set(_) | Type::Map(_) => Value::List(Default::default()),
        Type::Object(_) | Type::Tuple(_) | Type::Dynamic => return false,
    };
    schema
        .validators
        .iter()
        .all(|validator| passes(validator, schema, &zero))
}
