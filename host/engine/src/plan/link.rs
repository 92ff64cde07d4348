//! Gives each slot its prior value, and keeps the prior spelling where it means the same and the client allows it.

use super::slot::{Origin, Slot};
use crate::{
    compare::{Mode, Pairs, keeping},
    run::Run,
    schema::{Tree, tree::*},
};
use async_recursion::async_recursion;
use std::collections::BTreeSet;
use tfwasm_wit::{
    Refinements, Type, Value,
    schema::{AttributeModifier, Operation},
};

struct Linker<'r, 'c> {
    run: &'r mut Run<'c>,
    /// Places that were partly unknown in the saved plan, and those that are in this one.
    were_partly_unknown: &'r BTreeSet<String>,
    partly_unknown: BTreeSet<String>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// Outside a set, the client checks a value against the prior one at the same path.
    in_set: bool,
    /// In an element whose unknowns hide, until apply, which prior element it is.
    unidentified: bool,
}

impl<'c> Run<'c> {
    pub(super) async fn link(
        &mut self,
        root: &mut Slot<'c>,
        prior: &Value,
        were_partly_unknown: &BTreeSet<String>,
    ) {
        if prior.is_null() {
            root.reshaped = true;
            return;
        }
        (root.prior, root.held, root.same_thing) = (prior.clone(), prior.clone(), true);
        let mut linker = Linker {
            run: self,
            were_partly_unknown,
            partly_unknown: BTreeSet::new(),
        };
        linker.link_parts(root, Place::default()).await;
        let partly_unknown = linker.partly_unknown;
        self.call.state().private.marks.partly_unknown = partly_unknown;
        self.waive_guesses(root).await;
    }

    /// A mark alone would not do: a plan with no changes never clears it, so the guest must confirm each time.
    async fn waive_guesses(&mut self, root: &mut Slot<'c>) {
        fn waive(slot: &mut Slot) {
            slot.waived |= slot.tree.guessed;
            slot.parts.iter_mut().for_each(waive);
        }
        fn any_guess_changed(slot: &Slot) -> bool {
            slot.tree.guessed && slot.changed() || slot.parts.iter().any(any_guess_changed)
        }
        /// The plan with the prior value for every unknown that is not a guessed setting.
        fn known(slot: &Slot) -> Value {
            match slot.parts.as_slice() {
                [] if slot.tree.guessed && slot.origin != Origin::Open
                    || slot.value.is_wholly_known() =>
                {
                    slot.value.clone()
                }
                [] => slot.prior.clone(),
                parts => slot.value.with_parts(parts.iter().map(known)),
            }
        }
        let Some(satisfied) = self
            .entity
            .satisfied
            .as_ref()
            .filter(|_| self.call.imported())
        else {
            return;
        };
        let planned = known(root);
        if any_guess_changed(root)
            && planned.is_wholly_known()
            && self.holds(satisfied, &root.prior, &planned).await
        {
            waive(root);
        }
    }
}

impl<'c> Linker<'_, 'c> {
    #[async_recursion]
    async fn link_parts(&mut self, slot: &mut Slot<'c>, place: Place) {
        let has_elements = matches!(slot.tree.ty, Type::List(_) | Type::Set(_));
        if has_elements {
            self.pair_elements(slot).await;
        } else {
            pair_by_name(slot);
        }
        slot.reshaped |= !slot.prior.is_present();
        let any_unclaimed = has_elements
            && slot.parts.iter().filter(|part| part.same_thing).count() < slot.prior.size();
        for part in &mut slot.parts {
            let place = Place {
                in_set: place.in_set || slot.tree.is_set(),
                unidentified: place.unidentified
                    || any_unclaimed && !part.same_thing && !part.config.is_wholly_known(),
            };
            part.held = if place.in_set {
                &part.prior
            } else {
                slot.held.step(&part.step)
            }
            .clone();
            if part.origin != Origin::Open
                && (!part.parts.is_empty() || part.tree.holds(LOOSE | DEFAULT))
            {
                self.run.enter(part);
                self.link(part, place).await;
                self.run.site.leave();
            }
        }
        if slot.tree.has_below(SPELLING) {
            slot.reassemble();
        }
    }

    async fn link(&mut self, slot: &mut Slot<'c>, place: Place) {
        let tree = slot.tree;
        if !slot.parts.is_empty() {
            self.link_parts(slot, place).await;
        }
        // Without `read`, or where the guest cannot return null, null is not drift: an older release lacked this.
        let cannot_drift = tree.refinements.not_null || !self.run.entity.can(Operation::Read);
        let lacked = slot.origin == Origin::Default
            && slot.prior.is_null()
            && slot.same_thing
            && cannot_drift;
        let is_loose = if slot.parts.is_empty() {
            tree.holds(LOOSE)
        } else {
            tree.is(LOOSE)
        };
        let known = (is_loose || lacked) && slot.is_configuration_known();
        slot.waived = known
            && (lacked
                || self
                    .run
                    .comparing(Mode::Plan)
                    .matches(tree, &slot.value, &slot.prior)
                    .await);

        let whole = tree.is_attribute && !tree.is_block() || tree.is_set() || place.in_set;
        let spelling = if slot.parts.is_empty() {
            tree.holds(SPELLING)
        } else {
            tree.is(SPELLING) && !tree.has_below(VOLATILE)
        };
        if whole && spelling && !tree.state_only && !slot.value.is_null() {
            self.keep_spelling(slot, place, known).await;
        }
    }

    /// The plan made during apply must agree with the saved one, so what is unknown now limits what is kept then.
    async fn keep_spelling(&mut self, slot: &mut Slot<'c>, place: Place, known: bool) {
        let path = || self.run.site.path().to_string();
        if place.in_set && (place.unidentified || !known) || slot.value.is_unknown() {
            // Inside a set the client lets a configured value be unknown. Anywhere, a refinement may be dropped.
            let not_null = slot.value.is_present()
                || matches!(&slot.value, Value::Unknown(unknown) if unknown.refinements().is_some_and(|r| r.not_null));
            let not_null = not_null && slot.tree.ty != Type::Dynamic;
            slot.value = Value::Unknown(
                Refinements {
                    not_null,
                    ..Refinements::default()
                }
                .into(),
            );
            slot.parts.clear();
        } else if !known || place.unidentified && !slot.parts.is_empty() {
            self.partly_unknown.insert(path());
        } else if slot.held.is_present()
            && (!place.in_set || slot.same_thing)
            && (self.were_partly_unknown.is_empty() || !self.were_partly_unknown.contains(&path()))
        {
            let same = match slot.held == slot.prior {
                true => slot.waived,
                false => {
                    self.run
                        .comparing(Mode::Plan)
                        .matches(slot.tree, &slot.value, &slot.held)
                        .await
                }
            };
            if same && (slot.parts.is_empty() || slot.held == slot.prior) {
                (slot.value, slot.parts) = (slot.held.clone(), Vec::new());
            }
        }
    }

    /// By declared key, then by exact match, then by configured fields. What is left may get a likely counterpart.
    async fn pair_elements(&mut self, slot: &mut Slot<'c>) {
        let (tree, element) = (slot.tree, &slot.tree.parts[0]);
        let (parts, prior) = (&slot.parts, slot.prior.sequence());
        let wanted: Vec<_> = parts.iter().map(|part| part.value.clone()).collect();
        let known = |index: usize| parts[index].is_configuration_known();
        let mut comparer = self.run.comparing(Mode::Plan);

        // A list that still matches place by place has not moved, however alike its elements are.
        let mut in_place = !tree.is_set() && wanted.len() == prior.len();
        for (index, part) in parts.iter().enumerate() {
            in_place = in_place
                && known(index)
                && comparer
                    .part_matches(part.step.clone(), element, &part.value, &prior[index])
                    .await;
        }
        let mut pairs = if in_place {
            Pairs::in_place(prior)
        } else {
            Pairs::exact(&wanted, prior)
        };
        comparer.pair_by_key(element, &mut pairs, &wanted).await;
        comparer
            .pair(element, &mut pairs, |index| {
                known(index).then(|| wanted[index].clone())
            })
            .await;
        if element.has_below(DEFAULT | STATE_ONLY) {
            comparer
                .pair(element, &mut pairs, |index| {
                    known(index).then(|| parts[index].configured())
                })
                .await;
        }
        if tree.max_items == 1 && !element.has_keys() {
            comparer
                .pair(element, &mut pairs, |_| Some(Value::UNKNOWN))
                .await;
        }
        let identified: Vec<_> = (0..wanted.len())
            .map(|index| pairs.partner(index).is_some())
            .collect();

        // An edited element with no key is told from a new one by what cannot change, and in a list by its order.
        if element.has_below(MODIFIER) && !element.has_keys() {
            let is_fixed = |tree: &Tree| tree.modifiers.contains(&AttributeModifier::Replace);
            let fixed = |index: usize| Some(keeping(element, &wanted[index], &is_fixed));
            comparer
                .pair(element, &mut pairs, |index| {
                    fixed(index).filter(|it| !tree.is_set() || !it.is_unknown())
                })
                .await;
        }

        slot.removed = pairs.left_over().cloned().collect();
        slot.reshaped = !slot.removed.is_empty();
        for (index, part) in slot.parts.iter_mut().enumerate() {
            let partner = pairs.partner(index);
            part.prior = partner
                .map(|partner| prior[partner].clone())
                .unwrap_or_default();
            part.same_thing = slot.same_thing && identified[index];
            slot.reshaped |= !identified[index] || !tree.is_unordered() && partner != Some(index);
        }
    }
}

fn pair_by_name(slot: &mut Slot) {
    for part in &mut slot.parts {
        part.prior = slot.prior.step(&part.step).clone();
        part.same_thing = slot.same_thing && slot.prior.is_present();
    }
    if let (Value::Map(prior), Value::Map(planned)) = (&slot.prior, &slot.value) {
        slot.removed = prior
            .iter()
            .filter(|(key, _)| !planned.contains_key(*key))
            .map(|(_, gone)| gone.clone())
            .collect();
        slot.reshaped = !prior.keys().eq(planned.keys());
    }
}

impl Slot<'_> {
    /// Whether the only unknowns are those that planning introduced.
    fn is_configuration_known(&self) -> bool {
        match self.parts.as_slice() {
            [] => self.origin == Origin::Open || self.value.is_wholly_known(),
            parts => parts.iter().all(Self::is_configuration_known),
        }
    }

    /// The value with all that the user did not write, or that the API does not see, as unknown.
    pub(super) fn configured(&self) -> Value {
        if self.origin != Origin::Config || self.tree.state_only {
            Value::UNKNOWN
        } else if self.parts.is_empty() {
            self.value.clone()
        } else {
            self.value
                .with_parts(self.parts.iter().map(Self::configured))
        }
    }
}
