//! A plan never has another order than the configured one, since the client marks a list's sensitive elements by
//! index, and a write-only value lies at its element's index in the configuration.

use super::is_configured_part_known;
use crate::schema::{Flags, Schema};
use foldhash::HashSet;
use tfwasm_wit::{Type, Value};

/// Whether planning `kept` in place of `configured` would put an element of a list at another's index.
pub fn displaces_an_element(schema: &Schema, configured: &Value, kept: &Value) -> bool {
    // It may turn out as the same elements in another order, and by then the saved plan has promised `kept`.
    if configured.is_unknown() && kept.is_present() && !schema.is_computed() {
        return has_a_list(schema);
    }
    if schema.is_set() || configured == kept || !configured.is_present() || !kept.is_present() {
        return false;
    }
    if schema.ty == Type::Dynamic {
        return moves_within(configured, kept);
    }
    if let Type::List(_) = schema.ty {
        // Likewise, an element that is partly unknown may turn out as one that has moved.
        if !is_configured_part_known(schema, configured) {
            return true;
        }
        let written = |list: &Value| -> Vec<Value> {
            let ignored = Flags::NOT_CONFIGURED | Flags::WRITE_ONLY;
            list.parts()
                .map(|element| schema.element_schema().ignoring(ignored, element))
                .collect()
        };
        let configured = written(configured);
        let kept = written(kept);
        let pairs_write_only_with_another =
            schema.has_below(Flags::WRITE_ONLY) && configured != kept;
        if pairs_write_only_with_another || has_moved(&configured, &kept) {
            return true;
        }
    }
    let mut parts = schema.each_part().zip(configured.entries());
    parts.any(|(schema, (step, part))| displaces_an_element(schema, part, kept.step(&step)))
}

fn has_a_list(schema: &Schema) -> bool {
    match schema.ty {
        Type::List(_) | Type::Dynamic => true,
        Type::Set(_) => false,
        _ => schema.parts.iter().any(has_a_list),
    }
}

fn moves_within(configured: &Value, kept: &Value) -> bool {
    let is_list = matches!(configured.concrete(), Value::List(_));
    if is_list && has_moved(configured.sequence(), kept.sequence()) {
        return true;
    }
    configured
        .entries()
        .any(|(step, part)| moves_within(part, kept.step(&step)))
}

fn has_moved(configured: &[Value], kept: &[Value]) -> bool {
    let all_kept: HashSet<&Value> = kept.iter().collect();
    let is_elsewhere = |(index, element): (usize, &Value)| {
        kept.get(index) != Some(element) && all_kept.contains(element)
    };
    configured.iter().enumerate().any(is_elsewhere)
}
