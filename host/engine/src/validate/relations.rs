//! Validators that look at other attributes.

use crate::{
    schema::{Cursor, Schema, Source},
    values::validators::is_among,
};
use tfwasm_wit::{
    Expression, Number, Step, Value,
    schema::{Count, Relation, Total, Validator},
};

/// Whether the value at the cursor passes. None for a validator that is not about other attributes.
pub(crate) fn is_met(validator: &Validator, at: &Cursor) -> Option<bool> {
    let is_set = is_set(at.schema, &at.config);
    let is_unset = at.schema.is_unset(&at.config);
    let written = |expressions| Tally::of(others(at, Source::Config, expressions));
    Some(match validator {
        Validator::NotNull => !is_unset,
        Validator::AlsoRequires(required) => !is_set || written(required).unset == 0,
        Validator::ConflictsWith(banned) => !is_set || written(banned).set == 0,
        Validator::AtLeastOneOf(group) => written(group)
            .with(at.schema, &at.config)
            .may_be(Count::AtLeastOne),
        Validator::ExactlyOneOf(group) => written(group)
            .with(at.schema, &at.config)
            .may_be(Count::ExactlyOne),
        Validator::RequiredWhen { attribute, values } => {
            !is_unset || !has_one_of(at, attribute, values)
        }
        Validator::ForbiddenWhen { attribute, values } => {
            !is_set || !has_one_of(at, attribute, values)
        }
        Validator::Group { count, of } => {
            !at.config.is_present() || Tally::of(members(at, of)).may_be(*count)
        }
        Validator::Compare {
            relation,
            total,
            of,
        } => compares(at, *relation, *total, of),
        _ => return None,
    })
}

pub(super) fn is_set(schema: &Schema, value: &Value) -> bool {
    !value.is_unknown() && !schema.is_unset(value)
}

fn has_one_of(at: &Cursor, attribute: &Expression, values: &[Value]) -> bool {
    let found = others(at, Source::Plan, std::slice::from_ref(attribute));
    found
        .iter()
        .any(|(schema, value)| is_among(schema, value, values))
}

fn compares(at: &Cursor, relation: Relation, total: Total, of: &[Expression]) -> bool {
    let mut terms = Vec::new();
    for (_, term) in others(at, Source::Plan, of) {
        match term.as_number() {
            Some(number) => terms.push(number.clone()),
            None if term.is_null() => {}
            None => return true,
        }
    }
    let (Some(number), Some(bound)) = (at.planned.as_number(), combine(total, &terms)) else {
        return true;
    };
    match relation {
        Relation::AtLeast => *number >= bound,
        Relation::AtMost => *number <= bound,
        Relation::Equal => *number == bound,
    }
}

/// Exact for whole numbers and for one term, and otherwise as near as floats come. None for no terms.
fn combine(total: Total, terms: &[Number]) -> Option<Number> {
    if terms.len() <= 1 {
        return terms.first().cloned();
    }
    let mut integers = terms.iter().map(Number::as_i128);
    let exact = match total {
        Total::Sum => integers.try_fold(0i128, |sum, term| sum.checked_add(term?)),
        Total::Product => integers.try_fold(1i128, |product, term| product.checked_mul(term?)),
    };
    if let Some(exact) = exact {
        return Some(exact.into());
    }
    let floats = terms.iter().map(Number::to_f64);
    let near: f64 = match total {
        Total::Sum => floats.sum(),
        Total::Product => floats.product(),
    };
    // Fifteen digits, so that 0.1 and 0.2 make 0.3.
    format!("{near:.14e}").parse().ok()
}

type Found<'a> = Vec<(&'a Schema, Value)>;

/// What `expressions` match from the object around the cursor, apart from its own value.
fn others<'a>(at: &Cursor<'a>, source: Source, expressions: &[Expression]) -> Found<'a> {
    let site = at.site();
    let matches = expressions
        .iter()
        .flat_map(|expression| site.beside(source, expression).unwrap_or_default());
    let others = matches.filter(|(path, _)| *path != site.path);
    others
        .map(|(path, value)| (nearest_schema(at, &path), value.clone()))
        .collect()
}

/// What `expressions` match in the configuration, from the object at the cursor.
fn members<'a>(at: &Cursor<'a>, expressions: &[Expression]) -> Found<'a> {
    let site = at.site();
    let matches = expressions
        .iter()
        .flat_map(|expression| site.inside(Source::Config, expression).unwrap_or_default());
    matches
        .map(|(path, value)| (nearest_schema(at, &path), value.clone()))
        .collect()
}

/// Inside a dynamic value, the nearest place with a schema is that value.
fn nearest_schema<'a>(at: &Cursor<'a>, path: &[Step]) -> &'a Schema {
    let root = at.root_schema();
    (0..=path.len())
        .rev()
        .find_map(|length| root.at(&path[..length]))
        .unwrap_or(root)
}

/// How many of some attributes are set, unset, or not yet known to be either.
#[derive(Default)]
struct Tally {
    set: usize,
    unset: usize,
    unknown: usize,
}

impl Tally {
    fn of(attributes: Found) -> Self {
        let mut tally = Self::default();
        for (schema, value) in attributes {
            tally = tally.with(schema, &value);
        }
        tally
    }

    fn with(mut self, schema: &Schema, value: &Value) -> Self {
        if value.is_unknown() {
            self.unknown += 1;
        } else if schema.is_unset(value) {
            self.unset += 1;
        } else {
            self.set += 1;
        }
        self
    }

    /// False only when no outcome of the unknowns could satisfy `count`.
    fn may_be(&self, count: Count) -> bool {
        match count {
            Count::AtLeastOne => self.set + self.unknown > 0,
            Count::AtMostOne => self.set <= 1,
            Count::ExactlyOne => self.may_be(Count::AtLeastOne) && self.may_be(Count::AtMostOne),
            Count::AllOrNone => self.set == 0 || self.unset == 0,
        }
    }
}
