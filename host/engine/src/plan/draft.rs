//! Builds each planned element from its configured one, with defaults. The prior state plays no part yet, so a
//! default can never overwrite a configured value.

use super::slot::{Origin, Slot};
use crate::{
    lifecycle::result::tidy,
    run::Run,
    schema::{Tree, tree::*},
};
use async_recursion::async_recursion;
use tfwasm_wit::{Refinements, Step, Type, Value, schema::Kind};

const RULES: Traits = COMPUTED
    .or(DEFAULT)
    .or(WRITE_ONLY)
    .or(LOOSE)
    .or(STATE_ONLY)
    .or(MODIFIER)
    .or(GUESSED);

impl<'c> Run<'c> {
    pub async fn draft(&mut self, config: &Value) -> Slot<'c> {
        let mut root = Slot::new(
            self.tree(),
            Step::Index(0),
            config.clone(),
            config.clone(),
            Origin::Config,
        );
        self.draft_parts(&mut root).await;
        root
    }

    #[async_recursion]
    async fn draft_parts(&mut self, slot: &mut Slot<'c>) {
        let mut parts = Vec::with_capacity(slot.value.size());
        let mut filled = false;
        for (tree, (step, given)) in slot.tree.each_part().zip(slot.value.entries()) {
            let config = if slot.origin == Origin::Config {
                given.clone()
            } else {
                Value::Null
            };
            let step = if slot.tree.is_set() {
                Step::Element(Value::Null)
            } else {
                step
            };
            let mut part = Slot::new(tree, step, config, given.clone(), slot.origin);
            let has_inner_rules = tree.is_nested && tree.has_below(RULES);
            if tree.write_only && self.entity.kind == Kind::Resource {
                (part.value, filled) = (Value::Null, true);
            } else if has_inner_rules || given.is_null() && tree.is(DEFAULT | COMPUTED) {
                self.enter(&part);
                if given.is_null() {
                    self.fill(&mut part).await;
                }
                if has_inner_rules {
                    self.draft_parts(&mut part).await;
                }
                self.site.leave();
                filled = true;
            }
            parts.push(part);
        }
        slot.parts = parts;
        if filled {
            slot.reassemble();
        }
    }

    async fn fill(&mut self, slot: &mut Slot<'c>) {
        let tree = slot.tree;
        let default = self.default_for(tree).await;
        if !default.is_null() {
            (slot.value, slot.origin) = (tidy(tree, &default), Origin::Default);
        } else if tree.is_computed() && (!tree.is_block() || self.capabilities.computed_blocks) {
            (slot.value, slot.origin) = (unknown(tree), Origin::Open);
        }
    }
}

/// An unknown with what the schema promises of it.
pub(super) fn unknown(tree: &Tree) -> Value {
    if tree.ty == Type::Dynamic || tree.refinements == Refinements::default() {
        return Value::UNKNOWN;
    }
    Value::Unknown(tree.refinements.clone().into())
}
