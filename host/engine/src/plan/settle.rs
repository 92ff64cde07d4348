//! Makes computed values unknown exactly when something really changes.

use super::{
    draft::unknown,
    slot::{Origin, Slot},
};
use crate::schema::{Tree, tree::*};
use tfwasm_wit::{Text, Type, schema::AttributeModifier};

/// For each object around a slot, which of its attributes will differ after apply.
type Scopes<'t> = Vec<(&'t Tree, Vec<bool>)>;

impl<'t> Slot<'t> {
    /// Returns whether the resource changes.
    pub(super) fn settle(&mut self) -> bool {
        if !self.changed() {
            self.settle_parts(false, &mut Scopes::new());
            // Only the guest can resolve an unknown that remains, such as one in a state-only setting.
            if self.value.is_wholly_known() {
                return false;
            }
        }
        self.settle_parts(true, &mut Scopes::new());
        true
    }

    /// Returns whether any value was touched.
    fn settle_parts(&mut self, changed: bool, scopes: &mut Scopes<'t>) -> bool {
        let outer = scopes.len();
        if changed && self.tree.is_object() && self.tree.has_below(DEPENDS) {
            self.open_scope(scopes);
        }
        let mut touched = false;
        for part in self
            .parts
            .iter_mut()
            .filter(|part| part.tree.holds(COMPUTED))
        {
            if part.origin != Origin::Open {
                touched |= part.settle_parts(changed, scopes);
                continue;
            }
            let forgotten =
                !part.same_thing || changed && part.inputs_differ(scopes).unwrap_or(true);
            if forgotten != part.value.is_unknown() {
                part.value = if forgotten {
                    unknown(part.tree)
                } else {
                    part.prior.clone()
                };
                touched = true;
            }
        }
        scopes.truncate(outer);
        if touched {
            self.reassemble();
        }
        touched
    }

    /// One attribute that depends on another may be an input of a third, so this repeats until nothing is added.
    fn open_scope(&self, scopes: &mut Scopes<'t>) {
        let always_kept = |part: &Self| {
            !part.tree.is(VOLATILE)
                || part
                    .tree
                    .modifiers
                    .contains(&AttributeModifier::KeepNonNullState)
        };
        let differs = |part: &Self, scopes: &Scopes| match part.origin {
            Origin::Open => {
                !part.same_thing || !always_kept(part) && part.inputs_differ(scopes).unwrap_or(true)
            }
            _ => part.changed(),
        };
        scopes.push((self.tree, vec![false; self.parts.len()]));
        loop {
            let flags: Vec<_> = self
                .parts
                .iter()
                .map(|part| differs(part, scopes))
                .collect();
            match scopes.last_mut() {
                Some((_, last)) if *last != flags => *last = flags,
                _ => return,
            }
        }
    }

    /// None unless the slot names its inputs.
    fn inputs_differ(&self, scopes: &Scopes) -> Option<bool> {
        let differs = |name: &Text| {
            scopes
                .iter()
                .rev()
                .find_map(|(tree, flags)| match &tree.ty {
                    Type::Object(object) => Some(flags[object.position(name)?]),
                    _ => None,
                })
        };
        self.tree
            .modifiers
            .iter()
            .find_map(|modifier| match modifier {
                AttributeModifier::KeepStateUnless(inputs) => {
                    Some(inputs.iter().any(|input| differs(input).unwrap_or(true)))
                }
                _ => None,
            })
    }
}
