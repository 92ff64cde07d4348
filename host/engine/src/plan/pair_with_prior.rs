//! Gives each slot its prior value, and finds out whether the two mean the same.

use super::{
    keep_prior::{Choice, Position, choose},
    slot::{PlannedBy, Slot},
};
use crate::{
    compare::{Comparer, Mode, Pairs},
    guest::Session,
    schema::{Cursor, Flags},
};
use async_recursion::async_recursion;
use std::collections::BTreeSet;
use tfwasm_wit::{
    Value,
    schema::{AttributeModifier, DefaultValue, Operation},
};

/// Returns the places that are partly unknown, and might have kept their prior value otherwise.
pub(super) async fn pair_with_prior(
    session: &Session,
    root: &mut Slot<'_>,
    were_partly_unknown: &BTreeSet<String>,
) -> BTreeSet<String> {
    let mut pairing = Pairing {
        session,
        were_partly_unknown,
        partly_unknown: BTreeSet::new(),
    };
    pairing
        .visit_parts(&root.root_cursor(), root, Position::default())
        .await;
    pairing.partly_unknown
}

struct Pairing<'a> {
    session: &'a Session,
    /// In the saved plan, if this one is made during apply.
    were_partly_unknown: &'a BTreeSet<String>,
    partly_unknown: BTreeSet<String>,
}

impl Pairing<'_> {
    #[async_recursion]
    async fn visit_parts(&mut self, at: &Cursor<'_>, slot: &mut Slot<'_>, position: Position) {
        let mut has_unclaimed_prior = false;
        if slot.schema.is_list_or_set() {
            pair_elements(self.session.comparer(at, Mode::Plan), slot).await;
            let claimed = slot
                .parts
                .iter()
                .filter(|part| part.prior_is_same_element)
                .count();
            has_unclaimed_prior = claimed < slot.prior.size();
        } else {
            pair_by_name(slot);
        }
        slot.is_reshaped |= !slot.prior.is_present();

        for part in &mut slot.parts {
            let may_claim_one = has_unclaimed_prior
                && !part.prior_is_same_element
                && !part.config.is_wholly_known();
            let position = Position {
                in_set: position.in_set || slot.schema.is_set(),
                in_unidentified_element: position.in_unidentified_element || may_claim_one,
            };
            part.prior_at_same_path = if position.in_set {
                part.prior.clone()
            } else {
                slot.prior_at_same_path.step(&part.step).clone()
            };
            let has_rules = !part.parts.is_empty()
                || part.schema.contains(Flags::HAS_EQUALITY | Flags::DEFAULT);
            if has_rules && part.planned_by != PlannedBy::Apply {
                self.visit(&part.cursor(at), part, position).await;
            }
        }
        if slot.schema.has_below(Flags::MAY_KEEP_PRIOR) {
            slot.reassemble();
        }
    }

    async fn visit(&mut self, at: &Cursor<'_>, slot: &mut Slot<'_>, position: Position) {
        if !slot.parts.is_empty() {
            self.visit_parts(at, slot, position).await;
        }
        slot.equivalent_to_prior = self.is_equivalent_to_prior(at, slot).await;

        let was_partly_unknown = || {
            !self.were_partly_unknown.is_empty()
                && self.were_partly_unknown.contains(&at.path().to_string())
        };
        match choose(self.session.comparer(at, Mode::KeepPrior), slot, position).await {
            Choice::AsConfigured => {}
            Choice::AsConfiguredEvenOnceKnown => {
                self.partly_unknown.insert(at.path().to_string());
            }
            Choice::Unknown(unknown) => slot.plan_whole(unknown),
            Choice::Prior if was_partly_unknown() => {}
            Choice::Prior => slot.plan_whole(slot.prior_at_same_path.clone()),
        }
    }

    async fn is_equivalent_to_prior(&self, at: &Cursor<'_>, slot: &Slot<'_>) -> bool {
        // Where there are parts, each answers for its own rule.
        let has_equality = if slot.parts.is_empty() {
            slot.schema.contains(Flags::HAS_EQUALITY)
        } else {
            slot.schema.is(Flags::HAS_EQUALITY)
        };
        let is_new_setting = self.is_new_setting(slot);
        if !(has_equality || is_new_setting) || !slot.is_config_known() {
            return false;
        }
        is_new_setting
            || self
                .session
                .comparer(at, Mode::Plan)
                .matches(&slot.planned, &slot.prior)
                .await
    }

    /// Whether this is the default of a setting that an older release or an import lacked, which the object has had
    /// all along. A null that the guest read from the API, or that came from an unset variable, is a real value.
    fn is_new_setting(&self, slot: &Slot) -> bool {
        if slot.planned_by != PlannedBy::Default
            || !slot.prior.is_null()
            || !slot.prior_is_same_element
        {
            return false;
        }
        let default_may_be_null = matches!(
            slot.schema.default,
            Some(DefaultValue::Hook(_) | DefaultValue::Environment { fallback: None, .. })
        );
        let may_have_been_null =
            self.session.definition().can(Operation::Read) || default_may_be_null;
        slot.schema.refinements.not_null || !may_have_been_null
    }
}

fn pair_by_name(slot: &mut Slot) {
    for part in &mut slot.parts {
        part.prior = slot.prior.step(&part.step).clone();
        part.prior_is_same_element = slot.prior_is_same_element && slot.prior.is_present();
    }
    if let (Value::Map(prior), Value::Map(planned)) = (&slot.prior, &slot.planned) {
        let removed = prior.iter().filter(|(key, _)| !planned.contains_key(*key));
        slot.removed = removed.map(|(_, value)| value.clone()).collect();
        slot.is_reshaped = !prior.keys().eq(planned.keys());
    }
}

async fn pair_elements(comparer: Comparer<'_>, slot: &mut Slot<'_>) {
    let prior = slot.prior.clone();
    let planned: Vec<_> = slot.parts.iter().map(|part| part.planned.clone()).collect();
    let mut pairs = identify_elements(comparer, slot, &planned, prior.sequence()).await;
    let is_identified: Vec<_> = (0..planned.len())
        .map(|index| pairs.partner(index).is_some())
        .collect();
    pair_likely_counterparts(comparer, &planned, &mut pairs).await;

    slot.removed = pairs.free_values();
    slot.is_reshaped = !slot.removed.is_empty();
    for (index, part) in slot.parts.iter_mut().enumerate() {
        let partner = pairs.partner(index);
        part.prior = partner
            .map(|partner| prior.sequence()[partner].clone())
            .unwrap_or_default();
        part.prior_is_same_element = slot.prior_is_same_element && is_identified[index];
        let has_moved = !slot.schema.is_unordered() && partner != Some(index);
        slot.is_reshaped |= has_moved || !is_identified[index];
    }
}

/// Pairs the elements that are surely the prior ones: by being equal, by declared key, and then by what the user wrote.
async fn identify_elements<'v>(
    comparer: Comparer<'_>,
    slot: &Slot<'_>,
    planned: &[Value],
    prior: &'v [Value],
) -> Pairs<'v> {
    let parts = &slot.parts;
    let element = slot.schema.element_schema();
    if is_in_place(comparer, slot, prior).await {
        let mut pairs = Pairs::none(planned.len(), prior);
        pairs.join_by_position();
        return pairs;
    }
    let mut pairs = Pairs::exact(planned, prior);
    comparer.pair_by_key(&mut pairs, planned).await;
    comparer
        .pair(&mut pairs, |index| {
            parts[index]
                .is_config_known()
                .then(|| planned[index].clone())
        })
        .await;
    // An element is still itself if only a default differs, as when the user removes `admin = true`.
    if element.has_below(Flags::DEFAULT | Flags::STATE_ONLY) {
        comparer
            .pair(&mut pairs, |index| {
                parts[index]
                    .is_config_known()
                    .then(|| parts[index].as_written())
            })
            .await;
    }
    if slot.schema.max_items == 1 && !element.has_keys() {
        comparer.pair(&mut pairs, |_| Some(Value::UNKNOWN)).await;
    }
    pairs
}

/// A list that still matches place by place has not moved, however alike its elements are.
async fn is_in_place(comparer: Comparer<'_>, slot: &Slot<'_>, prior: &[Value]) -> bool {
    if slot.schema.is_set() || slot.parts.len() != prior.len() {
        return false;
    }
    let element = comparer.schema().element_schema();
    for (part, prior) in slot.parts.iter().zip(prior) {
        if !part.is_config_known()
            || !comparer
                .part_matches(part.step.clone(), element, &part.planned, prior)
                .await
        {
            return false;
        }
    }
    true
}

/// An edited element with no key is told from a new one by what cannot change, and in a list by its order. So to
/// resize the disk `{kind = "ssd", size = 1}` is no removal of one disk and addition of another, which would replace.
async fn pair_likely_counterparts(
    comparer: Comparer<'_>,
    planned: &[Value],
    pairs: &mut Pairs<'_>,
) {
    let collection = comparer.schema();
    let element = collection.element_schema();
    if !element.has_below(Flags::HAS_MODIFIER) || element.has_keys() {
        return;
    }
    let fixed_part = |index: usize| {
        let fixed = element.only(
            &|it| it.modifiers.contains(&AttributeModifier::Replace),
            &planned[index],
        );
        let says_nothing = collection.is_set() && fixed.is_unknown();
        if says_nothing { None } else { Some(fixed) }
    };
    comparer.pair(pairs, fixed_part).await;
}
