//! Whether a validator suits its attribute, and what it names exists.

use super::{Faults, attribute::Place};
use crate::{schema::Schema, values::validators::regex, wording::requirement};
use tfwasm_wit::{
    Expression, Start, Type, Value,
    schema::{Kind, Range, Validator},
};

/// `ty` is the attribute's type, or a string's for the rules on a map's keys.
pub(super) fn check_all(place: &Place, ty: &Type, validators: &[Validator], faults: &mut Faults) {
    for validator in validators {
        if !suits(place, ty, validator, faults) {
            faults.0.push(format!(
                "the rule that it {} cannot apply to this {ty}",
                requirement(validator)
            ));
        }
    }
}

fn suits(place: &Place, ty: &Type, validator: &Validator, faults: &mut Faults) -> bool {
    use Validator::*;
    let is_string = matches!(ty, Type::String | Type::Dynamic);
    let is_number = matches!(ty, Type::Number | Type::Dynamic);
    let is_collection = matches!(
        ty,
        Type::List(_) | Type::Set(_) | Type::Map(_) | Type::Dynamic
    );
    match validator {
        Length(range) | ByteLength(range) => is_string && is_ordered(range),
        Matches { pattern, .. } => {
            if let Err(error) = regex(pattern) {
                faults.0.push(format!("its pattern is not valid: {error}"));
            }
            is_string
        }
        Format(_) | Variants(_) | OneOfIgnoringCase(_) | NoneOfIgnoringCase(_) => is_string,
        OneOf(literals) | NoneOf(literals) => all_fit(literals, ty),
        Range(range) => is_number && is_ordered(range),
        Integer { .. } | Float { .. } => is_number,
        Compare { of, .. } => {
            types_beside(place, of, faults)
                .iter()
                .all(|term| *term == Type::Number)
                && is_number
        }
        Size(range) => is_collection && is_ordered(range),
        NoNullValues | UniqueValues => is_collection,
        Keys(inner) => {
            check_all(place, &Type::String, inner, faults);
            matches!(ty, Type::Map(_))
        }
        AlsoRequires(others)
        | ConflictsWith(others)
        | AtLeastOneOf(others)
        | ExactlyOneOf(others) => {
            types_beside(place, others, faults);
            place.schema.is_attribute
        }
        RequiredWhen { attribute, values } | ForbiddenWhen { attribute, values } => {
            types_beside(place, std::slice::from_ref(attribute), faults)
                .iter()
                .all(|other| all_fit(values, other))
        }
        PreferWriteOnly(other) => {
            types_beside(place, std::slice::from_ref(other), faults);
            place.kind == Kind::Resource
        }
        Group { of, .. } => {
            types_from(
                &[place.around.as_slice(), &[place.schema]].concat(),
                of,
                faults,
            );
            place.schema.is_object()
        }
        All(inner) | Any(inner) | AnyWithAllWarnings(inner) => {
            check_all(place, ty, inner, faults);
            !inner
                .iter()
                .any(|validator| matches!(validator, PlanHook(_)))
        }
        PlanHook(_) => matches!(place.kind, Kind::Resource | Kind::Action),
        NotNull | Hook(_) | ValueHook(_) => true,
    }
}

fn is_ordered(range: &Range) -> bool {
    range
        .min
        .as_ref()
        .zip(range.max.as_ref())
        .is_none_or(|(min, max)| min <= max)
}

fn all_fit(literals: &[Value], ty: &Type) -> bool {
    literals.iter().all(|literal| literal.convert(ty).is_ok())
}

/// The types that expressions match from the object around the place, or from the root itself.
fn types_beside(place: &Place, expressions: &[Expression], faults: &mut Faults) -> Vec<Type> {
    let around = if place.around.is_empty() {
        std::slice::from_ref(&place.schema)
    } else {
        &place.around
    };
    types_from(around, expressions, faults)
}

/// `schemas` go from the root inwards. An expression that matches nothing is a fault.
fn types_from(schemas: &[&Schema], expressions: &[Expression], faults: &mut Faults) -> Vec<Type> {
    let mut types = Vec::new();
    for expression in expressions {
        let mut objects = schemas.iter().filter(|schema| schema.is_object());
        let start = match expression.start {
            Start::Root => objects.next(),
            Start::Outwards(levels) => objects.nth_back(levels),
        };
        match start.map(|start| expression.resolve(&start.ty)) {
            Some(Ok(ty)) => types.push(ty.clone()),
            Some(Err(error)) => faults.0.push(error.message),
            None => faults
                .0
                .push(format!("`{expression}` goes out past the root")),
        }
    }
    types
}
