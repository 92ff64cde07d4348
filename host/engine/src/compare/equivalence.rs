use super::{Comparer, Mode, Pairs, is_empty};
use crate::{
    rules::formats,
    schema::{Tree, tree::LOOSE},
};
use async_recursion::async_recursion;
use tfwasm_wit::{Step, Type, Value, schema::Equality};

/// What an equality rule that runs in the host compares in place of the value.
pub(super) fn canonical(equality: &Equality, value: &Value) -> Option<Value> {
    Some(match equality {
        Equality::Format(format) => formats::canonical(*format, value.as_str()?)?.into(),
        // Adding zero makes a negative zero positive.
        Equality::Float32 => u64::from((value.as_number()?.to_f64() as f32 + 0.0).to_bits()).into(),
        Equality::Float64 => ((value.as_number()?.to_f64() + 0.0).to_bits() as i64).into(),
        Equality::Unordered | Equality::Hook { .. } => return None,
    })
}

impl Comparer<'_, '_> {
    /// Whether `have` is a value that `wanted` stands for.
    pub async fn matches(&mut self, tree: &Tree, wanted: &Value, have: &Value) -> bool {
        match self.at_a_glance(tree, wanted, have) {
            Some(verdict) => verdict,
            None => self.matches_inside(tree, wanted, have).await,
        }
    }

    pub async fn part_matches(
        &mut self,
        step: Step,
        tree: &Tree,
        wanted: &Value,
        have: &Value,
    ) -> bool {
        if let Some(verdict) = self.at_a_glance(tree, wanted, have) {
            return verdict;
        }
        self.enter(step, tree, wanted, have);
        let verdict = self.matches_inside(tree, wanted, have).await;
        self.run.site.leave();
        verdict
    }

    fn at_a_glance(&self, tree: &Tree, wanted: &Value, have: &Value) -> Option<bool> {
        let exact = self.mode == Mode::Exact;
        if let Value::Unknown(unknown) = wanted.concrete() {
            Some(
                !exact
                    || unknown
                        .refinements()
                        .is_none_or(|refinements| refinements.allow(have)),
            )
        } else if wanted == have
            || !exact && tree.empty_is_null && is_empty(wanted) && is_empty(have)
        {
            Some(true)
        } else if !wanted.is_present() || !have.is_present() {
            Some(wanted.is_null() && have.is_null())
        } else if (exact || !tree.holds(LOOSE)) && wanted.is_wholly_known() {
            Some(false)
        } else {
            None
        }
    }

    #[async_recursion]
    async fn matches_inside(&mut self, tree: &Tree, wanted: &Value, have: &Value) -> bool {
        let loose = self.mode != Mode::Exact;
        let equal_as_a_whole = match tree
            .equality
            .as_ref()
            .filter(|_| loose && wanted.is_wholly_known())
        {
            Some(Equality::Hook { compare, .. }) => {
                let (old, new) = self.old_and_new(wanted, have);
                have.is_wholly_known() && self.run.holds(compare, old, new).await
            }
            Some(stock) => canonical(stock, wanted)
                .is_some_and(|wanted| Some(wanted) == canonical(stock, have)),
            None => false,
        };
        if equal_as_a_whole || tree.parts.is_empty() {
            // What a partly unknown dynamic value may become is left to the client.
            return equal_as_a_whole || !wanted.is_wholly_known();
        }
        if tree.is_set() || loose && tree.is_unordered() {
            return self
                .same_elements(tree, wanted.sequence(), have.sequence())
                .await;
        }
        let counts = |(_, part): &(Step, &Value)| {
            !(loose && tree.empty_is_null && part.is_null() && matches!(tree.ty, Type::Map(_)))
        };
        let mut others = have.entries().filter(counts);
        for (tree, (step, wanted)) in tree.each_part().zip(wanted.entries().filter(counts)) {
            let Some((_, have)) = others.next().filter(|(other, _)| *other == step) else {
                return false;
            };
            if !self.part_matches(step, tree, wanted, have).await {
                return false;
            }
        }
        others.next().is_none()
    }

    async fn same_elements(&mut self, tree: &Tree, wanted: &[Value], have: &[Value]) -> bool {
        let element = &tree.parts[0];
        // Elements with unknowns may turn out equal, and then need no partner of their own.
        let may_share =
            tree.is_set() && self.mode != Mode::Plan && !wanted.iter().all(Value::is_wholly_known);
        if have.len() > wanted.len() || have.len() < wanted.len() && !may_share {
            return false;
        }
        let mut pairs = Pairs::exact(wanted, have);
        self.pair(element, &mut pairs, |index| Some(wanted[index].clone()))
            .await;
        if pairs.unpaired().next().is_none() || !may_share {
            return pairs.unpaired().next().is_none();
        }
        for index in pairs.unpaired() {
            if !self.any_match(element, &wanted[index..=index], have).await {
                return false;
            }
        }
        for left_over in pairs.left_over() {
            if !self
                .any_match(element, wanted, std::slice::from_ref(left_over))
                .await
            {
                return false;
            }
        }
        true
    }

    async fn any_match(&mut self, element: &Tree, wanted: &[Value], have: &[Value]) -> bool {
        for wanted in wanted {
            for have in have {
                if self
                    .part_matches(Step::Element(Value::Null), element, wanted, have)
                    .await
                {
                    return true;
                }
            }
        }
        false
    }
}
