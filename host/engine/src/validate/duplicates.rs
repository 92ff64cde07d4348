//! Elements that mean the same, where keys or `unique_values` forbid that.

use super::{INVALID, Validation};
use crate::{compare::Comparer, schema::Cursor, wording::requirement};
use tfwasm_wit::{Value, schema::Validator};

impl Validation<'_> {
    pub(super) async fn check_keys(self, comparer: Comparer<'_>, at: &Cursor<'_>) {
        if !at.schema.is_collection() || !at.schema.element_schema().has_keys() {
            return;
        }
        let element = at.schema.element_schema();
        let mut keys: Vec<_> = at
            .planned
            .parts()
            .filter_map(|value| element.keys_of(value))
            .collect();
        // A key that the user leaves to the API cannot clash yet.
        keys.retain(|keys| keys.parts().any(Value::is_present));
        if comparer.has_duplicates(&keys).await {
            let names: Vec<_> = element
                .named_parts()
                .filter(|(_, it)| it.key)
                .map(|(name, _)| name.as_str())
                .collect();
            self.report(
                at,
                INVALID,
                &format!("has two elements with the same {}", names.join(" and ")),
            );
        }
    }

    pub(super) async fn check_unique(self, comparer: Comparer<'_>, at: &Cursor<'_>) {
        let known: Vec<_> = at
            .planned
            .parts()
            .filter(|element| element.is_wholly_known())
            .cloned()
            .collect();
        let has_duplicates = if at.schema.is_collection() {
            comparer.has_duplicates(&known).await
        } else {
            Value::set(known.iter().cloned()).size() < known.len()
        };
        if has_duplicates {
            let value = self.diagnostics.quote(at.schema, &at.planned);
            self.report(
                at,
                INVALID,
                &format!("{}, but is {value}", requirement(&Validator::UniqueValues)),
            );
        }
    }
}
