//! Validators that look at other attributes.

use super::values::is_among;
use crate::{Source, run::Run, schema::Tree};
use tfwasm_wit::{
    Expression, Number, Value,
    schema::{Count, Relation, Total, Validator},
};

/// How many of some attributes are set, unset, or not yet known to be either.
#[derive(Default)]
struct Tally {
    set: usize,
    unset: usize,
    unknown: usize,
}

impl Tally {
    fn of<'a>(attributes: impl IntoIterator<Item = (&'a Tree, &'a Value)>) -> Self {
        let mut tally = Self::default();
        for (tree, value) in attributes {
            *match () {
                _ if value.is_unknown() => &mut tally.unknown,
                _ if tree.is_unset(value) => &mut tally.unset,
                _ => &mut tally.set,
            } += 1;
        }
        tally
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

impl Run<'_> {
    /// Whether the value where the walk stands passes. None for a validator that is not about other attributes.
    pub(super) fn relation_holds(
        &self,
        validator: &Validator,
        tree: &Tree,
        value: &Value,
    ) -> Option<bool> {
        let is_set = || !value.is_unknown() && !tree.is_unset(value);
        let others = |expressions| self.others(expressions, false);
        let with_this =
            |expressions| Tally::of(others(expressions).into_iter().chain([(tree, value)]));
        let applies = |attribute, values| {
            others(std::slice::from_ref(attribute))
                .iter()
                .any(|(tree, other)| is_among(tree, other, values))
        };
        Some(match validator {
            Validator::NotNull => !tree.is_unset(value),
            Validator::AlsoRequires(required) => {
                !is_set() || Tally::of(others(required)).unset == 0
            }
            Validator::ConflictsWith(banned) => !is_set() || Tally::of(others(banned)).set == 0,
            Validator::AtLeastOneOf(group) => with_this(group).may_be(Count::AtLeastOne),
            Validator::ExactlyOneOf(group) => with_this(group).may_be(Count::ExactlyOne),
            Validator::RequiredWhen { attribute, values } => {
                !tree.is_unset(value) || !applies(attribute, values)
            }
            Validator::ForbiddenWhen { attribute, values } => {
                !is_set() || !applies(attribute, values)
            }
            Validator::PreferWriteOnly(_) => !is_set() || !self.capabilities.write_only,
            Validator::Group { count, of } => {
                !value.is_present() || Tally::of(self.others(of, true)).may_be(*count)
            }
            Validator::Compare {
                relation,
                total,
                of,
            } => {
                let terms = others(of)
                    .into_iter()
                    .map(|(_, term)| term)
                    .filter(|term| !term.is_null());
                let terms: Option<Vec<_>> = terms.map(Value::as_number).collect();
                let bound = terms
                    .filter(|terms| !terms.is_empty())
                    .and_then(|terms| combine(*total, &terms));
                value
                    .as_number()
                    .zip(bound)
                    .is_none_or(|(number, bound)| match relation {
                        Relation::AtLeast => *number >= bound,
                        Relation::AtMost => *number <= bound,
                        Relation::Equal => *number == bound,
                    })
            }
            _ => return None,
        })
    }

    /// What `expressions` match in the configuration, apart from the current value itself.
    fn others<'a>(
        &'a self,
        expressions: &'a [Expression],
        inside: bool,
    ) -> Vec<(&'a Tree, &'a Value)> {
        let here = self.site.path();
        let matches = expressions.iter().flat_map(|expression| match inside {
            true => self
                .site
                .inside(Source::Config, expression)
                .unwrap_or_default(),
            false => self
                .site
                .beside(Source::Config, expression)
                .unwrap_or_default(),
        });
        // Inside a dynamic value, the nearest place with a schema is that value.
        let tree_at = |path: &[_]| {
            (0..=path.len())
                .rev()
                .find_map(|length| self.tree().at(&path[..length]))
        };
        matches
            .filter(|(path, _)| *path != here)
            .filter_map(|(path, value)| Some((tree_at(&path)?, value)))
            .collect()
    }
}

/// Exact for whole numbers and for one term, and otherwise as near as floats come.
fn combine(total: Total, terms: &[&Number]) -> Option<Number> {
    if let [only] = terms {
        return Some((*only).clone());
    }
    let (mut integers, floats) = (
        terms.iter().map(|term| term.as_i128()),
        terms.iter().map(|term| term.to_f64()),
    );
    let (exact, near) = match total {
        Total::Sum => (
            integers.try_fold(0i128, |sum, term| sum.checked_add(term?)),
            floats.sum::<f64>(),
        ),
        Total::Product => (
            integers.try_fold(1i128, |product, term| product.checked_mul(term?)),
            floats.product(),
        ),
    };
    // Fifteen digits, so that 0.1 and 0.2 make 0.3.
    exact
        .map(Number::from)
        .or_else(|| format!("{near:.14e}").parse().ok())
}
