//! Gives a guest's result the user's spelling and order, wherever that means the same.

use super::{Comparer, Pairs};
use crate::{
    schema::{Flags, Schema},
    values::documents,
};
use async_recursion::async_recursion;
use tfwasm_wit::{Step, Type, Value};

#[derive(Clone, Copy)]
pub(crate) struct Reconciler<'a> {
    pub comparer: Comparer<'a>,
    /// An older client refuses a block that the user did not write.
    pub allows_computed_blocks: bool,
}

impl<'a> Reconciler<'a> {
    /// `have`, spelled as `wanted` is.
    pub async fn reconcile(self, wanted: &Value, have: &Value) -> Value {
        match self.at_a_glance(self.comparer.schema(), wanted, have) {
            Some(settled) => settled.clone(),
            None => self.reconcile_inside(wanted, have).await,
        }
    }

    /// None if it takes a closer look.
    fn at_a_glance<'v>(
        self,
        schema: &Schema,
        wanted: &'v Value,
        have: &'v Value,
    ) -> Option<&'v Value> {
        if wanted.is_unknown() {
            return Some(have);
        }
        let is_unwritten_block = schema.is(Flags::COMPUTED_BLOCK) && *wanted == schema.absent();
        if schema.state_only || (is_unwritten_block && !self.allows_computed_blocks) {
            return Some(wanted);
        }
        let has_rules =
            schema.contains(Flags::HAS_EQUALITY | Flags::STATE_ONLY | Flags::COMPUTED_BLOCK);
        if !has_rules || wanted == have {
            Some(have)
        } else {
            None
        }
    }

    async fn reconcile_part(
        self,
        step: Step,
        schema: &'a Schema,
        wanted: &Value,
        have: &Value,
    ) -> Value {
        if let Some(settled) = self.at_a_glance(schema, wanted, have) {
            return settled.clone();
        }
        let part = self.comparer.enter(step, schema, wanted, have);
        let inner = Reconciler {
            comparer: self.comparer.at(&part),
            allows_computed_blocks: self.allows_computed_blocks,
        };
        inner.reconcile_inside(wanted, have).await
    }

    #[async_recursion]
    async fn reconcile_inside(&self, wanted: &Value, have: &Value) -> Value {
        let schema = self.comparer.schema();
        if schema.is(Flags::HAS_EQUALITY)
            && wanted.is_wholly_known()
            && self.comparer.matches(wanted, have).await
        {
            return wanted.clone();
        }
        if schema.ty == Type::Dynamic {
            return documents::with_type_of(wanted, have);
        }
        if schema.parts.is_empty() || !wanted.is_present() || !have.is_present() {
            return have.clone();
        }
        if schema.is_list_or_set() {
            return have.with_parts(self.reconcile_elements(wanted.sequence(), have).await);
        }
        let mut parts = Vec::with_capacity(have.size());
        for (schema, (step, part)) in schema.each_part().zip(have.entries()) {
            parts.push(
                self.reconcile_part(step.clone(), schema, wanted.step(&step), part)
                    .await,
            );
        }
        have.with_parts(parts)
    }

    async fn reconcile_elements(self, wanted: &[Value], have: &Value) -> Vec<Value> {
        let schema = self.comparer.schema();
        let pairs = self.pair_elements(wanted, have.sequence()).await;
        let mut reconciled = Vec::with_capacity(have.size());
        for (index, (step, element)) in have.entries().enumerate() {
            reconciled.push(match pairs.owner(index) {
                Some(place) => (
                    place,
                    self.reconcile_part(step, schema.element_schema(), &wanted[place], element)
                        .await,
                ),
                None => (usize::MAX, element.clone()),
            });
        }
        // The user's order, and then whatever is new.
        if schema.is_unordered() && !schema.is_set() {
            reconciled.sort_by_key(|(place, _)| *place);
        }
        reconciled.into_iter().map(|(_, element)| element).collect()
    }

    async fn pair_elements<'v>(self, wanted: &[Value], have: &'v [Value]) -> Pairs<'v> {
        let comparer = self.comparer;
        let element = comparer.schema().element_schema();
        let has_places = !comparer.schema().is_unordered() && wanted.len() == have.len();
        let mut pairs = Pairs::none(wanted.len(), have);
        if has_places {
            for index in 0..have.len() {
                if comparer
                    .part_matches(Step::Index(index), element, &wanted[index], &have[index])
                    .await
                {
                    pairs.join(index, index);
                }
            }
        } else {
            pairs = Pairs::exact(wanted, have);
        }
        comparer.pair_by_key(&mut pairs, wanted).await;
        comparer
            .pair(&mut pairs, |index| Some(wanted[index].clone()))
            .await;
        // A default may be all that tells two elements apart, so it is given up last.
        for ignored in [Flags::STATE_ONLY, Flags::NOT_CONFIGURED] {
            if element.has_below(ignored) {
                let pattern = |index: usize| Some(element.ignoring(ignored, &wanted[index]));
                comparer.pair(&mut pairs, pattern).await;
            }
        }
        if has_places {
            pairs.join_by_position();
        }
        pairs
    }
}
