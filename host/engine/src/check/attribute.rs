//! What each node of a schema must be.

use super::{Faults, is_name, validators};
use crate::{
    schema::{Flags, LoadedDefinition, Schema},
    values::validators::passes,
    wording::requirement,
};
use tfwasm_wit::{
    Path, Refinements, Step, Type, Value, limits,
    schema::{AttributeModifier, DefaultValue, Equality, Format, Kind, Presence, Syntax},
};

pub(super) fn faults(definition: &LoadedDefinition) -> Vec<String> {
    let root = Place {
        kind: definition.kind,
        schema: &definition.schema,
        around: Vec::new(),
        path: Path::default(),
    };
    let mut found = Vec::new();
    root.check(&mut found);
    found
}

/// A node, with the nodes around it from the root inwards.
pub(super) struct Place<'s> {
    pub kind: Kind,
    pub schema: &'s Schema,
    pub around: Vec<&'s Schema>,
    path: Path,
}

impl Place<'_> {
    fn check(&self, found: &mut Vec<String>) {
        if self.around.len() > limits::DEPTH {
            return found.push(format!(
                "{}: it nests deeper than {} levels",
                self.path,
                limits::DEPTH
            ));
        }
        let mut faults = Faults::default();
        self.check_syntax(&mut faults);
        self.check_dynamic(&mut faults);
        self.check_computed(&mut faults);
        self.check_write_only(&mut faults);
        self.check_planning_rules(&mut faults);
        self.check_equality(&mut faults);
        self.check_extras(&mut faults);
        self.check_default(&mut faults);
        validators::check_all(self, &self.schema.ty, &self.schema.validators, &mut faults);
        for fault in faults.0 {
            found.push(if self.path.is_empty() {
                fault
            } else {
                format!("{}: {fault}", self.path)
            });
        }

        for (index, schema) in self.schema.parts.iter().enumerate() {
            let step = match &self.schema.ty {
                Type::Object(object) => Step::Attribute(object.names[index].clone()),
                Type::Tuple(_) => Step::Index(index),
                _ => Step::Element(Value::Null),
            };
            let around = [self.around.as_slice(), &[self.schema]].concat();
            Place {
                kind: self.kind,
                schema,
                around,
                path: self.path.clone().join([step]),
            }
            .check(found);
        }
    }

    fn is_within(&self, test: impl Fn(&Schema) -> bool) -> bool {
        self.around.iter().any(|outer| test(outer))
    }

    /// The client knows a plain value only as a whole.
    fn is_in_plain_value(&self) -> bool {
        self.around.last().is_some_and(|parent| !parent.is_nested)
    }

    fn can_have_flags(&self) -> bool {
        self.schema.is_attribute && !self.is_in_plain_value()
    }

    fn has_results(&self) -> bool {
        matches!(
            self.kind,
            Kind::Resource | Kind::DataSource | Kind::Ephemeral
        )
    }

    fn check_syntax(&self, faults: &mut Faults) {
        let schema = self.schema;
        if let Some(name) = self.path.last().and_then(Step::name) {
            faults.add_if(
                !self.is_in_plain_value() && !is_name(name),
                "a name must match [a-z_][a-z0-9_]*",
            );
        }
        let is_of_objects =
            schema.is_object() || (schema.is_collection() && schema.element_schema().is_object());
        faults.add_if(
            schema.syntax != Syntax::Value && !is_of_objects,
            "only an object or a collection of objects can be nested or a block",
        );
        faults.add_if(
            schema.syntax == Syntax::Group && !schema.is_object(),
            "a group block must be one object",
        );
        let has_flags = schema.is_computed()
            || schema.sensitive
            || schema.write_only
            || schema.syntax != Syntax::Value;
        faults.add_if(
            has_flags && !self.can_have_flags(),
            "only an attribute outside a plain value can be computed, sensitive, write-only, nested or a block",
        );
        if schema.is_block() {
            faults.add_if(
                self.is_within(|it| it.syntax == Syntax::Nested),
                "a block cannot lie in a nested attribute",
            );
            faults.add_if(
                schema.sensitive || schema.write_only,
                "a block cannot be sensitive or write-only; mark its attributes",
            );
            faults.add_if(
                self.kind == Kind::ProviderMeta,
                "provider_meta cannot have blocks",
            );
        }

        let limits = (schema.min_items, schema.max_items);
        let is_counted = schema.is_block() && schema.is_list_or_set();
        let is_required_block =
            schema.syntax == Syntax::Block && schema.is_object() && limits == (1, 1);
        faults.add_if(
            limits != (0, 0) && !is_counted && !is_required_block,
            "only a list or set block has item limits",
        );
        faults.add_if(
            schema.max_items > 0 && schema.min_items > schema.max_items,
            "its least number of items is above its greatest",
        );
    }

    fn check_dynamic(&self, faults: &mut Faults) {
        let schema = self.schema;
        if !schema.is_collection() || !schema.ty.contains_dynamic() || self.kind == Kind::Function {
            return;
        }
        if schema.is_nested {
            faults.add_if(schema.is_set(), "a nested set cannot hold a dynamic value");
        } else if schema.element_schema().ty != Type::Dynamic {
            faults.0.push("a dynamic value inside a collection of objects needs a nested attribute or a block".into());
        } else {
            faults.add_if(
                self.kind == Kind::Resource && schema.presence != Presence::Computed,
                "an empty collection of dynamic values loses its type on the wire, and no plan could match it; make \
                 the whole attribute dynamic (`Value`)",
            );
        }
    }

    fn check_computed(&self, faults: &mut Faults) {
        let schema = self.schema;
        faults.add_if(
            schema.is_computed() && !self.has_results(),
            "nothing can be computed here",
        );
        faults.add_if(
            schema.is(Flags::COMPUTED_BLOCK)
                && (schema.syntax == Syntax::Group || schema.min_items > 0),
            "a computed block can be neither a group nor required",
        );
        faults.add_if(
            self.can_have_flags()
                && !schema.is_computed()
                && self.is_within(|it| it.is(Flags::COMPUTED_BLOCK)),
            "everything in a computed block must be computed",
        );
        faults.add_if(
            !refinements_fit(schema),
            "its refinements contradict each other or its type",
        );
    }

    fn check_write_only(&self, faults: &mut Faults) {
        let schema = self.schema;
        // Inside a computed attribute it is not write-only to the client, and the engine keeps it null.
        let is_in_computed_value =
            schema.presence == Presence::Computed && self.is_within(|it| it.is_computed());
        if !schema.write_only || is_in_computed_value {
            return;
        }
        faults.add_if(
            !matches!(self.kind, Kind::Resource | Kind::Action),
            "only a resource or an action has write-only attributes",
        );
        faults.add_if(
            schema.is_computed() || self.is_within(|it| it.is_computed()),
            "a write-only attribute cannot be computed, nor lie in one that is",
        );
        faults.add_if(
            schema.is_set() || self.is_within(Schema::is_set),
            "a write-only attribute cannot be a set, nor lie in one",
        );
        faults.add_if(
            schema.is(Flags::REPLACE | Flags::DEFAULT | Flags::GUESSED),
            "a write-only value is never stored, so it can neither replace nor have a default",
        );
    }

    fn check_planning_rules(&self, faults: &mut Faults) {
        let schema = self.schema;
        let shapes_plans = schema.is(Flags::HAS_MODIFIER | Flags::GUESSED);
        faults.add_if(
            shapes_plans && self.kind != Kind::Resource,
            "only a resource has plan modifiers",
        );
        faults.add_if(
            (shapes_plans || schema.is(Flags::DEFAULT | Flags::STATE_ONLY))
                && self.is_in_plain_value(),
            "a default or modifier cannot lie in a plain value; make its parent nested",
        );
        faults.add_if(
            schema.keeps_state() && !schema.is_computed(),
            "only a computed attribute can keep its state",
        );
        faults.add_if(
            schema.state_only && schema.contains(Flags::REPLACE | Flags::UNKNOWN_ON_UPDATE),
            "a state-only setting can neither replace nor be left to the guest",
        );
        for modifier in &schema.modifiers {
            let AttributeModifier::KeepStateUnless(inputs) = modifier else {
                continue;
            };
            for input in inputs {
                faults.add_if(
                    !self.is_within(|outer| outer.attribute(input).is_some()),
                    &format!("it depends on {input}, but no object around it has that attribute"),
                );
            }
        }
    }

    fn check_equality(&self, faults: &mut Faults) {
        let ty = &self.schema.ty;
        let fits = match &self.schema.equality {
            Some(Equality::Format(_) | Equality::Aliases(_)) => *ty == Type::String,
            Some(Equality::Float32 | Equality::Float64) => *ty == Type::Number,
            Some(Equality::Unordered) => matches!(ty, Type::List(_)),
            Some(Equality::Hook { .. }) | None => true,
        };
        faults.add_if(!fits, "its equality rule does not suit its type");
    }

    fn check_extras(&self, faults: &mut Faults) {
        let schema = self.schema;
        let Some(sibling) = &schema.extras else {
            return;
        };
        let can_be_divided = match &schema.ty {
            Type::Set(_) => {
                !schema.element_schema().is_object() || schema.element_schema().has_keys()
            }
            Type::Map(_) | Type::Dynamic => true,
            _ => schema.equality == Some(Equality::Format(Format::Json)),
        };
        faults.add_if(
            !can_be_divided || !schema.is_attribute || self.kind != Kind::Resource,
            "`extras` needs a resource's attribute that is a map, JSON, a dynamic value, or a set of plain values or \
             of objects with a key",
        );
        if schema.is_set() {
            let is_assigned = |key: &Schema| key.key && key.is_computed() && key.default.is_none();
            faults.add_if(
                schema.element_schema().parts.iter().any(is_assigned),
                "`extras` tells the user's elements by their keys, so no key can be left to the API",
            );
        }
        if !sibling.is_empty() {
            let found = self
                .around
                .last()
                .and_then(|parent| parent.attribute(sibling));
            let can_receive =
                found.is_some_and(|it| it.ty == schema.ty && it.presence == Presence::Computed);
            faults.add_if(
                !can_receive,
                "`extras` needs a computed sibling of the same type",
            );
        }
    }

    fn check_default(&self, faults: &mut Faults) {
        let schema = self.schema;
        let Some(default) = &schema.default else {
            return;
        };
        faults.add_if(
            !schema.is_attribute || schema.is_block(),
            "only an attribute can have a default",
        );
        faults.add_if(
            schema.presence == Presence::Required,
            "a required attribute cannot have a default",
        );
        faults.add_if(
            self.has_results() && schema.presence == Presence::Optional,
            "an attribute with a default must be computed too",
        );
        match default {
            DefaultValue::Static(literal) => check_literal_default(schema, literal, faults),
            DefaultValue::Environment { fallback, .. } => {
                let is_primitive = matches!(schema.ty, Type::Bool | Type::Number | Type::String);
                faults.add_if(
                    !is_primitive,
                    "only a string, number or bool can default from the environment",
                );
                if let Some(literal) = fallback {
                    check_literal_default(schema, literal, faults);
                }
            }
            DefaultValue::Children => {
                let needs_input = schema
                    .parts
                    .iter()
                    .any(|part| part.presence == Presence::Required);
                faults.add_if(
                    !schema.is_object() || !schema.is_nested || needs_input,
                    "only a nested object with no required attribute can default from its children",
                );
            }
            DefaultValue::Hook(_) => {}
        }
    }
}

fn check_literal_default(schema: &Schema, literal: &Value, faults: &mut Faults) {
    let value = match literal.convert(&schema.ty) {
        Ok(value) => value,
        Err(error) => {
            return faults
                .0
                .push(format!("its default does not fit its type: {error}"));
        }
    };
    let broken = schema
        .validators
        .iter()
        .find(|validator| value.is_present() && !passes(validator, schema, &value));
    if let Some(validator) = broken {
        faults
            .0
            .push(format!("its default {}", requirement(validator)));
    }
}

fn refinements_fit(schema: &Schema) -> bool {
    let Refinements {
        prefix,
        lower,
        upper,
        min_size,
        max_size,
        ..
    } = &schema.refinements;
    let has_bounds = lower.is_some() || upper.is_some();
    let has_sizes = min_size.is_some() || max_size.is_some();
    let suit_the_type = (prefix.is_none() || schema.ty == Type::String)
        && (!has_bounds || schema.ty == Type::Number)
        && (!has_sizes || schema.is_collection());
    let sizes_are_ordered = min_size.zip(*max_size).is_none_or(|(min, max)| min <= max);
    let bounds_are_ordered = lower
        .as_ref()
        .zip(upper.as_ref())
        .is_none_or(|(lower, upper)| lower.limit < upper.limit);
    suit_the_type && sizes_are_ordered && bounds_are_ordered
}
