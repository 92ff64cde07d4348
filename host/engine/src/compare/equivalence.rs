//! Whether two values mean the same.

use super::{ANY_ELEMENT, Comparer, Mode, Pairs};
use crate::{
    schema::{Flags, Schema, is_empty},
    values::{documents, formats},
};
use async_recursion::async_recursion;
use tfwasm_wit::{Step, Type, Value, schema::Equality};

impl<'a> Comparer<'a> {
    /// Whether `have` is a value that `wanted` stands for.
    pub async fn matches(self, wanted: &Value, have: &Value) -> bool {
        match self.at_a_glance(self.schema(), wanted, have) {
            Some(verdict) => verdict,
            None => self.matches_inside(wanted, have).await,
        }
    }

    /// As [`matches`](Self::matches), one step further in.
    pub async fn part_matches(
        self,
        step: Step,
        schema: &'a Schema,
        wanted: &Value,
        have: &Value,
    ) -> bool {
        if let Some(verdict) = self.at_a_glance(schema, wanted, have) {
            return verdict;
        }
        let part = self.enter(step, schema, wanted, have);
        self.at(&part).matches_inside(wanted, have).await
    }

    pub(super) async fn element_matches(self, wanted: &Value, have: &Value) -> bool {
        self.part_matches(ANY_ELEMENT, self.schema().element_schema(), wanted, have)
            .await
    }

    /// None if it takes a closer look.
    fn at_a_glance(self, schema: &Schema, wanted: &Value, have: &Value) -> Option<bool> {
        if let Value::Unknown(unknown) = wanted.concrete() {
            let keeps_its_promises = unknown
                .refinements()
                .is_none_or(|refinements| refinements.allow(have));
            return Some(self.is_by_meaning() || keeps_its_promises);
        }
        if wanted == have {
            return Some(true);
        }
        if self.is_by_meaning() && schema.empty_is_null && is_empty(wanted) && is_empty(have) {
            return Some(true);
        }
        if !wanted.is_present() || !have.is_present() {
            return Some(wanted.is_null() && have.is_null());
        }
        let has_equality = self.is_by_meaning() && schema.contains(Flags::HAS_EQUALITY);
        if !has_equality && wanted.is_wholly_known() {
            return Some(false);
        }
        None
    }

    #[async_recursion]
    async fn matches_inside(&self, wanted: &Value, have: &Value) -> bool {
        let is_known = wanted.is_wholly_known();
        if is_known && self.is_by_meaning() && self.are_equal_by_own_rule(wanted, have).await {
            return true;
        }
        if self.schema().parts.is_empty() {
            // What a partly unknown dynamic value may become is left to the client.
            return !is_known;
        }
        if self.ignores_order() {
            return self
                .have_same_elements(wanted.sequence(), have.sequence())
                .await;
        }
        self.have_same_parts(wanted, have).await
    }

    async fn are_equal_by_own_rule(self, wanted: &Value, have: &Value) -> bool {
        let schema = self.schema();
        if schema.ty == Type::Dynamic
            && self.mode == Mode::Result
            && documents::with_type_of(wanted, have) == *wanted
        {
            return true;
        }
        match (&schema.equality, self.hooks) {
            (Some(Equality::Hook { compare, .. }), Some(hooks)) => {
                let (old, new) = self.old_and_new(wanted, have);
                have.is_wholly_known() && hooks.are_equivalent(compare, self.at, old, new).await
            }
            (Some(stock), _) => {
                let wanted = self.canonical_value(stock, wanted);
                wanted.is_some() && wanted == self.canonical_value(stock, have)
            }
            (None, _) => false,
        }
    }

    pub(super) fn canonical_value(self, equality: &Equality, value: &Value) -> Option<Value> {
        match equality {
            Equality::Aliases(vocabulary) => Some(
                self.hooks?
                    .canonical_name(vocabulary, value.as_str()?)
                    .into(),
            ),
            stock => formats::canonical_value(stock, value),
        }
    }

    /// Under `empty_is_null`, a map's null entry is as good as none.
    pub(super) fn skips_null_entries(self) -> bool {
        let schema = self.schema();
        self.is_by_meaning() && schema.empty_is_null && matches!(schema.ty, Type::Map(_))
    }

    async fn have_same_parts(self, wanted: &Value, have: &Value) -> bool {
        let skips_nulls = self.skips_null_entries();
        let mut others = have.entries();
        let mut next_other = move || others.find(|(_, part)| !(skips_nulls && part.is_null()));
        for (schema, (step, wanted)) in self.schema().each_part().zip(wanted.entries()) {
            if skips_nulls && wanted.is_null() {
                continue;
            }
            let Some((other_step, have)) = next_other() else {
                return false;
            };
            if other_step != step || !self.part_matches(step, schema, wanted, have).await {
                return false;
            }
        }
        next_other().is_none()
    }

    async fn have_same_elements(self, wanted: &[Value], have: &[Value]) -> bool {
        // The planned set `[(unknown), (unknown)]` may rightly end as `["a"]`, as its elements turn out equal.
        let is_result = matches!(self.mode, Mode::Result | Mode::Exact);
        let may_shrink =
            self.schema().is_set() && is_result && !wanted.iter().all(Value::is_wholly_known);
        if have.len() > wanted.len() || (have.len() < wanted.len() && !may_shrink) {
            return false;
        }
        let mut pairs = Pairs::exact(wanted, have);
        self.pair(&mut pairs, |index| Some(wanted[index].clone()))
            .await;
        let unpaired = pairs.unpaired();
        if unpaired.is_empty() || !may_shrink {
            return unpaired.is_empty();
        }
        for index in unpaired {
            if !self.any_match(&wanted[index..=index], have).await {
                return false;
            }
        }
        for index in pairs.free() {
            if !self.any_match(wanted, &have[index..=index]).await {
                return false;
            }
        }
        true
    }

    async fn any_match(self, wanted: &[Value], have: &[Value]) -> bool {
        for wanted in wanted {
            for have in have {
                if self.element_matches(wanted, have).await {
                    return true;
                }
            }
        }
        false
    }
}
