//! Runs each attribute's chain of modifiers, parents before children, and then the resource's own.

use super::slot::{Origin, Slot};
use crate::{
    HookRequest, Reply, Source,
    client_rules::check_plan,
    compare::{Mode, Pairs},
    lifecycle::result::tidy,
    run::Run,
    schema::tree::MODIFIER,
};
use async_recursion::async_recursion;
use tfwasm_wit::{
    Value,
    schema::{AttributeModifier, Hook},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    None,
    KeptState,
    Rewritten,
}

impl<'c> Run<'c> {
    pub(super) async fn modify(&mut self, root: &mut Slot<'c>) {
        self.modify_parts(root).await;
        if !root.tree.modifiers.is_empty() && !self.has_failed() {
            root.settle();
            self.show(Source::Plan, &root.value);
            self.run_chain(root, true).await;
        }
    }

    /// The resource's own hooks may object to a destroy, but not change it.
    pub(super) async fn modify_destroy(&mut self, prior: &Value) {
        for modifier in &self.tree().modifiers {
            if let AttributeModifier::Hook(hook) = modifier
                && !self.has_failed()
            {
                self.hook(
                    hook,
                    HookRequest::Modify {
                        config: &Value::Null,
                        prior,
                        planned: &Value::Null,
                    },
                )
                .await;
            }
        }
    }

    #[async_recursion]
    async fn modify_parts(&mut self, slot: &mut Slot<'c>) -> Effect {
        let mut effect = Effect::None;
        // Below a value that is not configured, the client accepts anything.
        let checked = !slot.config.is_null();
        for part in slot
            .parts
            .iter_mut()
            .filter(|part| part.tree.holds(MODIFIER))
        {
            self.enter(part);
            let errors = self.errors();
            let own = self.run_chain(part, checked).await;
            let descend = self.errors() == errors && part.tree.has_below(MODIFIER);
            let inner = if descend {
                self.modify_parts(part).await
            } else {
                Effect::None
            };
            self.site.leave();
            effect = effect.max(own).max(inner);
        }
        if effect > Effect::None {
            slot.reassemble();
        }
        slot.waived &= effect < Effect::Rewritten;
        effect
    }

    async fn run_chain(&mut self, slot: &mut Slot<'c>, checked: bool) -> Effect {
        let (errors, mut effect) = (self.errors(), Effect::None);
        for modifier in &slot.tree.modifiers {
            let keeps = match modifier {
                AttributeModifier::KeepState => true,
                AttributeModifier::KeepNonNullState => !slot.prior.is_null(),
                AttributeModifier::Hook(hook) if self.errors() == errors => {
                    if self.run_hook(hook, slot, checked).await {
                        effect = Effect::Rewritten;
                    }
                    false
                }
                _ => false,
            };
            if keeps && slot.origin == Origin::Open && slot.same_thing {
                (slot.value, slot.origin, effect) =
                    (slot.prior.clone(), Origin::Modifier, Effect::KeptState);
            }
        }
        effect
    }

    /// Returns whether the hook changed the value.
    async fn run_hook(&mut self, hook: &Hook, slot: &mut Slot<'c>, checked: bool) -> bool {
        let request = HookRequest::Modify {
            config: &slot.config,
            prior: &slot.prior,
            planned: &slot.value,
        };
        let Some(Reply::Modified { planned, replace }) = self.hook(hook, request).await else {
            return false;
        };
        replace.iter().for_each(|path| slot.flag(path));
        let Some(planned) = planned.and_then(|bytes| self.decode(slot.tree, &bytes)) else {
            return false;
        };
        // A typed guest rounds numbers and drops what its model lacks, which is not meant as a change.
        let planned = match planned == slot.prior && slot.parts.is_empty() && !slot.tree.state_only
        {
            true => planned,
            false => {
                self.comparing(Mode::Result)
                    .reconcile(slot.tree, &slot.value, &tidy(slot.tree, &planned))
                    .await
            }
        };
        if checked && let Err(error) = check_plan(slot.tree, &slot.config, &slot.held, &planned) {
            // Keeping a prior value is a wish that the client cannot always grant, and no reason to fail.
            if planned != slot.prior {
                let name = if hook.description.is_empty() {
                    String::new()
                } else {
                    format!(" {:?}", hook.description)
                };
                self.report_invalid_plan(&format!("The plan modifier{name}"), error);
            }
            return false;
        }
        self.overwrite(slot, planned).await
    }

    /// Puts a new value in a slot, and in its parts as far as they can be told apart. Returns whether it differs.
    #[async_recursion]
    pub(super) async fn overwrite(&mut self, slot: &mut Slot<'c>, new: Value) -> bool {
        if new == slot.value {
            return false;
        }
        slot.waived = false;
        match self.align(slot, &new).await {
            Some(aligned) => {
                for (part, new) in slot.parts.iter_mut().zip(aligned) {
                    self.overwrite(part, new).await;
                }
                slot.reassemble();
            }
            None => (slot.value, slot.origin, slot.parts) = (new, Origin::Modifier, Vec::new()),
        }
        true
    }

    /// The parts of `new` in the order of the slot's parts, if they correspond one to one.
    async fn align(&mut self, slot: &Slot<'c>, new: &Value) -> Option<Vec<Value>> {
        if slot.parts.is_empty()
            || new.size() != slot.parts.len()
            || slot.reshaped && *new == slot.prior
        {
            return None;
        } else if !slot.tree.is_set() {
            let same_steps = new
                .entries()
                .zip(&slot.parts)
                .all(|((step, _), part)| step == part.step);
            return same_steps.then(|| new.parts().cloned().collect());
        }
        let wanted: Vec<_> = slot.parts.iter().map(|part| part.value.clone()).collect();
        let mut pairs = Pairs::exact(&wanted, new.sequence());
        let mut comparer = self.comparing(Mode::Plan);
        comparer
            .pair(&slot.tree.parts[0], &mut pairs, |index| {
                Some(slot.parts[index].configured())
            })
            .await;
        (0..wanted.len())
            .map(|index| Some(new.sequence()[pairs.partner(index)?].clone()))
            .collect()
    }
}
