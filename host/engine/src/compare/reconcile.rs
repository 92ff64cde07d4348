use super::{Comparer, Pairs};
use crate::schema::{Tree, tree::*};
use async_recursion::async_recursion;
use tfwasm_wit::{Step, Type, Value};

impl Comparer<'_, '_> {
    /// What the guest returned, in the wanted spelling and order wherever that means the same.
    pub async fn reconcile(&mut self, tree: &Tree, wanted: &Value, have: &Value) -> Value {
        match self.without_looking_inside(tree, wanted, have) {
            Some(settled) => settled.clone(),
            None => self.reconcile_inside(tree, wanted, have).await,
        }
    }

    fn without_looking_inside<'v>(
        &self,
        tree: &Tree,
        wanted: &'v Value,
        have: &'v Value,
    ) -> Option<&'v Value> {
        // An older client refuses a block that the user did not write.
        let unfillable = tree.is(COMPUTED_BLOCK)
            && !self.run.capabilities.computed_blocks
            && *wanted == tree.absent();
        if wanted.is_unknown() {
            Some(have)
        } else if tree.state_only || unfillable {
            Some(wanted)
        } else {
            (!tree.holds(LOOSE | STATE_ONLY | COMPUTED_BLOCK) || wanted == have).then_some(have)
        }
    }

    async fn reconcile_part(
        &mut self,
        step: Step,
        tree: &Tree,
        wanted: &Value,
        have: &Value,
    ) -> Value {
        if let Some(settled) = self.without_looking_inside(tree, wanted, have) {
            return settled.clone();
        }
        self.enter(step, tree, wanted, have);
        let reconciled = self.reconcile_inside(tree, wanted, have).await;
        self.run.site.leave();
        reconciled
    }

    #[async_recursion]
    async fn reconcile_inside(&mut self, tree: &Tree, wanted: &Value, have: &Value) -> Value {
        if tree.is(LOOSE) && wanted.is_wholly_known() && self.matches(tree, wanted, have).await {
            return wanted.clone();
        } else if tree.parts.is_empty() || !wanted.is_present() || !have.is_present() {
            return have.clone();
        } else if matches!(tree.ty, Type::List(_) | Type::Set(_)) {
            return have.with_parts(self.reconcile_elements(tree, wanted.sequence(), have).await);
        }
        let mut parts = Vec::with_capacity(have.size());
        for (tree, (step, part)) in tree.each_part().zip(have.entries()) {
            parts.push(
                self.reconcile_part(step.clone(), tree, wanted.step(&step), part)
                    .await,
            );
        }
        have.with_parts(parts)
    }

    async fn reconcile_elements(
        &mut self,
        tree: &Tree,
        wanted: &[Value],
        have: &Value,
    ) -> Vec<Value> {
        let (element, elements) = (&tree.parts[0], have.sequence());
        let by_position = !tree.is_unordered() && wanted.len() == elements.len();
        let mut pairs = if by_position {
            Pairs::none(wanted.len(), elements)
        } else {
            Pairs::exact(wanted, elements)
        };
        for (index, (wanted, have)) in wanted
            .iter()
            .zip(elements)
            .enumerate()
            .filter(|_| by_position)
        {
            if self
                .part_matches(Step::Index(index), element, wanted, have)
                .await
            {
                pairs.join(index, index);
            }
        }
        self.pair_by_key(element, &mut pairs, wanted).await;
        self.pair(element, &mut pairs, |index| Some(wanted[index].clone()))
            .await;
        if element.has_below(COMPUTED | STATE_ONLY) {
            self.pair(element, &mut pairs, |index| {
                Some(configured_part(element, &wanted[index]))
            })
            .await;
        }
        let mut reconciled = Vec::with_capacity(elements.len());
        for (index, (step, have)) in have.entries().enumerate() {
            let in_its_place = (by_position && pairs.partner(index).is_none()).then_some(index);
            reconciled.push(match pairs.owner(index).or(in_its_place) {
                Some(place) => (
                    place,
                    self.reconcile_part(step, element, &wanted[place], have)
                        .await,
                ),
                None => (usize::MAX, have.clone()),
            });
        }
        if tree.is_unordered() && !tree.is_set() {
            reconciled.sort_by_key(|(place, _)| *place);
        }
        reconciled.into_iter().map(|(_, element)| element).collect()
    }
}

fn configured_part(tree: &Tree, value: &Value) -> Value {
    if tree.is(COMPUTED | STATE_ONLY) {
        Value::UNKNOWN
    } else if tree.has_below(COMPUTED | STATE_ONLY) {
        tree.map_parts(value, configured_part)
    } else {
        value.clone()
    }
}
