//! What a validator needs to know of the values that its expressions match.

use super::terms::Terms;
use crate::{
    panics::lock,
    schema::{Cursor, Origin, Schema, Source},
    values::validators::is_among,
};
use foldhash::HashMap;
use std::{ptr, sync::Mutex};
use tfwasm_wit::{
    Expression, Selector, Step, Value,
    schema::{Count, Total, Validator},
};

#[derive(Clone)]
pub(super) struct Survey {
    pub tally: Tally,
    /// How many have one of the values that the validator lists.
    pub listed: usize,
    pub terms: Terms,
}

impl Survey {
    fn of(validator: &Validator, found: &[(&Schema, &Value)]) -> Self {
        let mut tally = Tally::default();
        for (schema, value) in found {
            tally = tally.plus(Tally::of(schema, value));
        }
        let terms = match validator {
            Validator::Compare { total, .. } => {
                Terms::of(*total, found.iter().map(|(_, value)| *value))
            }
            _ => Terms::of(Total::Sum, [].into_iter()),
        };
        let listed = found
            .iter()
            .filter(|(schema, value)| is_listed(validator, schema, value));
        Self {
            tally,
            listed: listed.count(),
            terms,
        }
    }

    fn add(&mut self, other: &Self) {
        self.tally = self.tally.plus(other.tally);
        self.listed += other.listed;
        self.terms.add(&other.terms);
    }

    fn remove(&mut self, validator: &Validator, schema: &Schema, value: &Value) {
        self.tally = self.tally.minus(Tally::of(schema, value));
        self.listed = self
            .listed
            .saturating_sub(is_listed(validator, schema, value).into());
        self.terms.remove(value);
    }
}

fn is_listed(validator: &Validator, schema: &Schema, value: &Value) -> bool {
    match validator {
        Validator::RequiredWhen { values, .. } | Validator::ForbiddenWhen { values, .. } => {
            is_among(schema, value, values)
        }
        _ => false,
    }
}

/// The last survey of each expression, by its address, and the object that it started at. With `/items[*].x` in
/// every item, all items share one.
#[derive(Default)]
pub(crate) struct Surveys(Mutex<HashMap<usize, (Value, Survey)>>);

impl Surveys {
    /// Of what `expressions` match from the object around the cursor, apart from its own value.
    pub(super) fn others(
        &self,
        validator: &Validator,
        at: &Cursor,
        source: Source,
        expressions: &[Expression],
    ) -> Survey {
        let site = at.site();
        let own = if source == Source::Config {
            &at.config
        } else {
            &at.planned
        };
        let mut all = Survey::of(validator, &[]);
        for expression in expressions {
            let Ok(origin) = site.origin_beside(source, expression) else {
                continue;
            };
            let mut survey = self.survey(validator, at, expression, &origin);
            if expression.selects(&site.path[origin.path.len()..]) {
                survey.remove(validator, at.schema, own);
            }
            all.add(&survey);
        }
        all
    }

    /// Of what `expressions` match in the configuration, from the object at the cursor.
    pub(super) fn members(
        &self,
        validator: &Validator,
        at: &Cursor,
        expressions: &[Expression],
    ) -> Survey {
        let site = at.site();
        let mut all = Survey::of(validator, &[]);
        for expression in expressions {
            if let Ok(origin) = site.origin_inside(Source::Config, expression) {
                all.add(&self.survey(validator, at, expression, &origin));
            }
        }
        all
    }

    fn survey(
        &self,
        validator: &Validator,
        at: &Cursor,
        expression: &Expression,
        origin: &Origin,
    ) -> Survey {
        let look = || {
            let matches = origin.matches(expression);
            let found: Vec<_> = matches
                .iter()
                .map(|(path, value)| (nearest_schema(at, path), *value))
                .collect();
            Survey::of(validator, &found)
        };
        if !expression.selectors.contains(&Selector::Every) {
            return look();
        }
        let key = ptr::from_ref(expression).addr();
        if let Some((object, survey)) = lock(&self.0).get(&key)
            && ptr::eq(object.sequence(), origin.object.sequence())
        {
            return survey.clone();
        }
        let survey = look();
        lock(&self.0).insert(key, (origin.object.clone(), survey.clone()));
        survey
    }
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
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub set: usize,
    pub unset: usize,
    unknown: usize,
}

impl Tally {
    pub fn of(schema: &Schema, value: &Value) -> Self {
        let mut tally = Self::default();
        if value.is_unknown() {
            tally.unknown = 1;
        } else if schema.is_unset(value) {
            tally.unset = 1;
        } else {
            tally.set = 1;
        }
        tally
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            set: self.set + other.set,
            unset: self.unset + other.unset,
            unknown: self.unknown + other.unknown,
        }
    }

    fn minus(self, other: Self) -> Self {
        Self {
            set: self.set.saturating_sub(other.set),
            unset: self.unset.saturating_sub(other.unset),
            unknown: self.unknown.saturating_sub(other.unknown),
        }
    }

    /// False only when no outcome of the unknowns could satisfy `count`.
    pub fn may_be(self, count: Count) -> bool {
        match count {
            Count::AtLeastOne => self.set + self.unknown > 0,
            Count::AtMostOne => self.set <= 1,
            Count::ExactlyOne => self.may_be(Count::AtLeastOne) && self.may_be(Count::AtMostOne),
            Count::AllOrNone => self.set == 0 || self.unset == 0,
        }
    }
}
