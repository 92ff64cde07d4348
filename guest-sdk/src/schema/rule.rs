use super::{
    Names,
    hooks::{self, Answer},
};
use crate::{Context, Format, Literal, Maybe, Model, Nulls, Result, Value, shape::*};
use std::{
    marker::PhantomData,
    ops::{RangeFrom, RangeInclusive, RangeToInclusive},
    string::String,
};
use tfwasm_wit::{
    Expression,
    schema::{Count, Hook, Range, Relation, Total, Validator},
};

/// A rule on the configuration of a `T`. `#[tf(validate(name = value))]` is `Rule::name(value)`.
///
/// Rules about a value pass null and unknown. Other attributes are named by expressions such as `port`, `../region` or
/// `/rules[*].port`, which start at the object around this attribute.
#[must_use]
pub struct Rule<T>(pub(crate) Validator, PhantomData<*const T>);

/// Each row is a constructor, the class of shapes that it fits, and the validator that it makes.
macro_rules! rules {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $ty:ty),*) $(for $class:ident)? => $validator:expr;)*) => {
        impl<T: Model> Rule<T> {$(
            $(#[$doc])*
            #[track_caller]
            pub fn $name($($argument: $ty),*) -> Self $(where T::Shape: $class)? {
                Self($validator, PhantomData)
            }
        )*}
    };
}

rules! {
    /// In Unicode code points.
    length(limits: impl Limits) for IsString => Validator::Length(limits.range());
    byte_length(limits: impl Limits) for IsString => Validator::ByteLength(limits.range());
    /// A regular expression.
    matches(pattern: &str) for IsString => Validator::Matches { pattern: pattern.into(), message: None };
    /// A regular expression, and what to tell the user instead of it.
    matches_or(pattern: &str, message: &str) for IsString =>
        Validator::Matches { pattern: pattern.into(), message: Some(message.into()) };
    /// Checks the syntax only. [`Schema::format`](crate::Schema::format) also compares by meaning.
    format(format: Format) for IsString => Validator::Format(format);
    one_of(values: impl IntoIterator<Item: Literal<T::Plain>>) => Validator::OneOf(literals(values));
    none_of(values: impl IntoIterator<Item: Literal<T::Plain>>) => Validator::NoneOf(literals(values));
    one_of_ignoring_case(values: impl Names) for IsString =>
        Validator::OneOfIgnoringCase(values.names().into_iter().map(Into::into).collect());
    none_of_ignoring_case(values: impl Names) for IsString =>
        Validator::NoneOfIgnoringCase(values.names().into_iter().map(Into::into).collect());

    range(limits: impl Limits) for IsNumber => Validator::Range(limits.range());
    /// A whole number that fits so many bits. Rust's integer types say so.
    integer(signed: bool, bits: u8) for IsNumber => Validator::Integer { signed, bits };
    at_least_attribute(other: &str) for IsNumber => compare(Relation::AtLeast, Total::Sum, other);
    at_most_attribute(other: &str) for IsNumber => compare(Relation::AtMost, Total::Sum, other);
    at_least_sum_of(others: impl Names) for IsNumber => compare(Relation::AtLeast, Total::Sum, others);
    at_most_sum_of(others: impl Names) for IsNumber => compare(Relation::AtMost, Total::Sum, others);
    equal_to_sum_of(others: impl Names) for IsNumber => compare(Relation::Equal, Total::Sum, others);
    at_least_product_of(others: impl Names) for IsNumber => compare(Relation::AtLeast, Total::Product, others);
    at_most_product_of(others: impl Names) for IsNumber => compare(Relation::AtMost, Total::Product, others);
    equal_to_product_of(others: impl Names) for IsNumber => compare(Relation::Equal, Total::Product, others);

    /// The number of elements.
    size(limits: impl Limits) for IsCollection => Validator::Size(limits.range());
    no_null_values() for IsCollection => Validator::NoNullValues;
    unique_values() for IsList => Validator::UniqueValues;
    keys(rules: impl IntoIterator<Item = Rule<String>>) for IsMap => Validator::Keys(validators(rules));

    /// Set, and for a collection of blocks not empty.
    not_null() => Validator::NotNull;
    also_requires(others: impl Names) => Validator::AlsoRequires(expressions(others));
    conflicts_with(others: impl Names) => Validator::ConflictsWith(expressions(others));
    /// Of this attribute and the others.
    at_least_one_of(others: impl Names) => Validator::AtLeastOneOf(expressions(others));
    /// Of this attribute and the others.
    exactly_one_of(others: impl Names) => Validator::ExactlyOneOf(expressions(others));
    /// When the other attribute has one of the values.
    required_when(other: &str, values: impl IntoIterator<Item: Literal<Value>>) =>
        Validator::RequiredWhen { attribute: expression(other), values: literals(values) };
    /// When the other attribute has one of the values.
    forbidden_when(other: &str, values: impl IntoIterator<Item: Literal<Value>>) =>
        Validator::ForbiddenWhen { attribute: expression(other), values: literals(values) };
    /// Warns that the other, write-only attribute is safer, on clients that have those.
    prefer_write_only(other: &str) => Validator::PreferWriteOnly(expression(other));

    /// Of this object's own attributes.
    at_least_one(attributes: impl Names) for IsObject => group(Count::AtLeastOne, attributes);
    /// Of this object's own attributes.
    at_most_one(attributes: impl Names) for IsObject => group(Count::AtMostOne, attributes);
    /// Of this object's own attributes.
    exactly_one(attributes: impl Names) for IsObject => group(Count::ExactlyOne, attributes);
    /// Of this object's own attributes.
    all_or_none(attributes: impl Names) for IsObject => group(Count::AllOrNone, attributes);

    all(rules: impl IntoIterator<Item = Self>) => Validator::All(validators(rules));
    /// Reports only the warnings of the first rule that passes.
    any(rules: impl IntoIterator<Item = Self>) => Validator::Any(validators(rules));
    any_with_all_warnings(rules: impl IntoIterator<Item = Self>) => Validator::AnyWithAllWarnings(validators(rules));

    /// A custom rule on a value that is set and wholly known.
    check(check: impl Fn(T::Plain, &Context) -> Result<()> + 'static, description: &str) =>
        Validator::ValueHook(hook(check, description));
    /// A custom rule that sees null and unknown too.
    check_always(check: impl Fn(Maybe<T::Plain>, &Context) -> Result<()> + 'static, description: &str) =>
        Validator::Hook(hook(check, description));
    /// As [`check_always`](Self::check_always), but while planning, when the provider is configured.
    check_in_plan(check: impl Fn(Maybe<T::Plain>, &Context) -> Result<()> + 'static, description: &str) =>
        Validator::PlanHook(hook(check, description));
}

fn hook<T: Model>(check: impl Fn(T, &Context) -> Result<()> + 'static, description: &str) -> Hook {
    hooks::new(description, move |values, _, cx| {
        // A value that does not fit its model breaks a rule of the model's own, which the host reports.
        if let Ok(value) = T::from_value(&values[0], Nulls::Blank) {
            check(value, cx)?;
        }
        Ok(Answer::Done)
    })
}

fn literals<T>(values: impl IntoIterator<Item: Literal<T>>) -> Vec<Value> {
    values.into_iter().map(Literal::into_value).collect()
}

fn validators<T>(rules: impl IntoIterator<Item = Rule<T>>) -> Vec<Validator> {
    rules.into_iter().map(|rule| rule.0).collect()
}

#[track_caller]
fn expression(text: &str) -> Expression {
    match text.parse() {
        Ok(expression) => expression,
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
fn expressions(texts: impl Names) -> Vec<Expression> {
    texts.names().iter().map(|text| expression(text)).collect()
}

#[track_caller]
fn compare(relation: Relation, total: Total, others: impl Names) -> Validator {
    Validator::Compare {
        relation,
        total,
        of: expressions(others),
    }
}

#[track_caller]
fn group(count: Count, attributes: impl Names) -> Validator {
    Validator::Group {
        count,
        of: expressions(attributes),
    }
}

/// `1..=64`, `1..` or `..=64`.
#[diagnostic::on_unimplemented(message = "limits are inclusive: write `1..=64`, `1..` or `..=64`")]
pub trait Limits {
    #[doc(hidden)]
    fn range(self) -> Range;
}

fn limit(number: &impl Model<Shape: IsNumber>) -> Option<crate::Number> {
    number.to_value().as_number().cloned()
}

#[diagnostic::do_not_recommend]
impl<N: Model<Shape: IsNumber>> Limits for RangeInclusive<N> {
    fn range(self) -> Range {
        Range {
            min: limit(self.start()),
            max: limit(self.end()),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<N: Model<Shape: IsNumber>> Limits for RangeFrom<N> {
    fn range(self) -> Range {
        Range {
            min: limit(&self.start),
            max: None,
        }
    }
}

#[diagnostic::do_not_recommend]
impl<N: Model<Shape: IsNumber>> Limits for RangeToInclusive<N> {
    fn range(self) -> Range {
        Range {
            min: None,
            max: limit(&self.end),
        }
    }
}

#[track_caller]
pub(super) fn counts(limits: impl Limits) -> (Option<u32>, Option<u32>) {
    let count = |limit: crate::Number| {
        limit
            .as_i64()
            .and_then(|n| n.try_into().ok())
            .expect("a limit here is a count")
    };
    let Range { min, max } = limits.range();
    (min.map(count), max.map(count))
}
