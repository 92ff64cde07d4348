//! Which part of a known value is which part of a value from the API, though that may be reordered, edited or partial.

use super::{Comparer, Pairs};
use crate::schema::{Flags, Schema};
use tfwasm_wit::Value;

/// What the API may leave out, hide or add to, and what the user did not write.
const UNRELIABLE: Flags = Flags::NOT_CONFIGURED
    .union(Flags::SECRET)
    .union(Flags::NOT_RETURNED)
    .union(Flags::EXTRAS);

impl Comparer<'_> {
    /// For each part of `value`, the part of `known` that is the same thing. Unknown where there is none.
    pub async fn counterparts(self, value: &Value, known: &Value) -> Vec<Value> {
        let schema = self.schema();
        if !known.is_present() {
            return vec![Value::UNKNOWN; value.size()];
        }
        if !schema.is_list_or_set() {
            return value
                .entries()
                .map(|(step, _)| known.step(&step).clone())
                .collect();
        }
        let elements = value.sequence();
        let candidates = known.sequence();
        let element = schema.element_schema();
        // A null in place of a value that is not returned may equal another element's real null.
        let hides_values = element.has_below(Flags::NOT_RETURNED);
        let mut pairs = if hides_values {
            Pairs::none(elements.len(), candidates)
        } else {
            Pairs::exact(elements, candidates)
        };
        self.pair_by_key(&mut pairs, elements).await;
        self.pair(&mut pairs, |index| only_id(element, &elements[index]))
            .await;
        // A computed attribute that the user has set may be all that tells two such elements apart.
        let not_in_replies = Flags::NOT_RETURNED | Flags::STATE_ONLY;
        if element.has_below(not_in_replies | Flags::EXTRAS) {
            for ignored in [not_in_replies, not_in_replies | Flags::EXTRAS] {
                let pattern = |index: usize| Some(element.ignoring(ignored, &elements[index]));
                self.pair(&mut pairs, pattern).await;
            }
        }
        for ignored in [Flags::NOT_CONFIGURED | Flags::NOT_RETURNED, UNRELIABLE] {
            let pattern = |index: usize| Some(element.ignoring(ignored, &elements[index]));
            self.pair(&mut pairs, pattern).await;
        }
        if element.has_below(Flags::REPLACE) {
            // An element may have drifted in what can be updated, or have left out what cannot.
            let fixed = |index: usize| only_fixed(element, &elements[index]);
            self.pair(&mut pairs, fixed).await;
            let rest = |index: usize| {
                Some(element.ignoring(UNRELIABLE | Flags::REPLACE, &elements[index]))
            };
            self.pair(&mut pairs, rest).await;
        }

        let has_places = !schema.is_unordered() || elements.len() == 1;
        if has_places && elements.len() == candidates.len() && !element.has_keys() {
            pairs.join_by_position();
        }
        let counterpart = |index| match pairs.partner(index) {
            Some(partner) => candidates[partner].clone(),
            None => Value::UNKNOWN,
        };
        (0..elements.len()).map(counterpart).collect()
    }
}

fn only_id(element: &Schema, value: &Value) -> Option<Value> {
    if !element.is_object() || !value.field("id").is_present() {
        return None;
    }
    let attributes = element.named_parts().map(|(name, _)| match name.as_str() {
        "id" => value.field(name).clone(),
        _ => Value::UNKNOWN,
    });
    Some(element.object_of(attributes))
}

fn only_fixed(element: &Schema, value: &Value) -> Option<Value> {
    let pattern = element.only(&|attribute| attribute.is(Flags::REPLACE), value);
    pattern.is_present().then_some(pattern)
}
