//! Validators that look at other attributes.

use super::survey::{Survey, Surveys, Tally};
use crate::schema::{Cursor, Schema, Source};
use std::slice;
use tfwasm_wit::{
    Value,
    schema::{Count, Relation, Validator},
};

/// Whether the value at the cursor passes. None for a validator that is not about other attributes.
pub(crate) fn is_met(validator: &Validator, at: &Cursor, surveys: &Surveys) -> Option<bool> {
    let is_set = is_set(at.schema, &at.config);
    let is_unset = at.schema.is_unset(&at.config);
    let written = |expressions| {
        surveys
            .others(validator, at, Source::Config, expressions)
            .tally
    };
    let with_own = |expressions| written(expressions).plus(Tally::of(at.schema, &at.config));
    let has_a_listed_value = |attribute| {
        let survey = surveys.others(validator, at, Source::Plan, slice::from_ref(attribute));
        survey.listed > 0
    };
    Some(match validator {
        Validator::NotNull => !is_unset,
        Validator::AlsoRequires(required) => !is_set || written(required).unset == 0,
        Validator::ConflictsWith(banned) => !is_set || written(banned).set == 0,
        Validator::AtLeastOneOf(group) => with_own(group).may_be(Count::AtLeastOne),
        Validator::ExactlyOneOf(group) => with_own(group).may_be(Count::ExactlyOne),
        Validator::RequiredWhen { attribute, .. } => !is_unset || !has_a_listed_value(attribute),
        Validator::ForbiddenWhen { attribute, .. } => !is_set || !has_a_listed_value(attribute),
        Validator::Group { count, of } => {
            !at.config.is_present() || surveys.members(validator, at, of).tally.may_be(*count)
        }
        Validator::Compare { relation, of, .. } => compares(
            &at.planned,
            *relation,
            &surveys.others(validator, at, Source::Plan, of),
        ),
        _ => return None,
    })
}

pub(super) fn is_set(schema: &Schema, value: &Value) -> bool {
    !value.is_unknown() && !schema.is_unset(value)
}

fn compares(value: &Value, relation: Relation, others: &Survey) -> bool {
    let (Some(number), Some(bound)) = (value.as_number(), others.terms.total()) else {
        return true;
    };
    match relation {
        Relation::AtLeast => *number >= bound,
        Relation::AtMost => *number <= bound,
        Relation::Equal => *number == bound,
    }
}
